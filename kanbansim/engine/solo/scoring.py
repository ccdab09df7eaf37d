"""The solo game's one score: what the colleagues take off it, being fired, and ranks."""

from kanbansim.compiler.bits import size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.counts import meets, tested
from kanbansim.engine.gains import fire_if_broke, score
from kanbansim.engine.layout import Rank, Rules
from kanbansim.engine.scoring import cars_pp, tested_pp, track_pp
from kanbansim.engine.state import LACERDA, Firing, Phase, Player, State
from kanbansim.rules.limits import MAX_WEEK_BONUSES
from kanbansim.rules.terms import DEPARTMENTS, MODELS, PARTS, Source


@kernel
def colleagues_score(state: State, rules: Rules, pp: int) -> None:
    score(state.players[0], rules, Source.COLLEAGUES, -pp)


@kernel
def end_solo_week(state: State, rules: Rules) -> None:
    """After the player has scored, and the Week marker has moved."""
    solo = state.solo
    bonus = rules.solo.week_pp[min(state.weeks, MAX_WEEK_BONUSES) - 1]  # S13
    colleagues_score(state, rules, size(solo.upgraded) * rules.solo.week_upgrade_pp + bonus)
    solo.retired |= solo.upgraded
    solo.upgraded = 0
    fire_if_broke(state.players[0], Firing.WEEK)


@kernel
def colleagues_final_pp(state: State, rules: Rules) -> int:
    solo = state.solo
    pp = size(solo.upgraded) * rules.solo.final_upgrade_pp + solo.pile.height * rules.solo.final_pile_pp
    for seat in range(LACERDA, state.worker_count):
        pp += cars_pp(state.players[seat], rules)
        for department in range(DEPARTMENTS):
            pp += track_pp(state, rules, seat, department)
    for part in range(PARTS):  # S12
        pp += solo.kept_parts[part] * max(rules.solo.least_part_pp, rules.part_values[state.part_steps[part]])
    return pp


@kernel
def end_solo_game(state: State, rules: Rules) -> None:
    """After the player's own final scoring, or on their being fired."""
    player = state.players[0]
    if not player.fired:
        before = player.pp
        colleagues_score(state, rules, colleagues_final_pp(state, rules))
        player.final_pp += player.pp - before
        fire_if_broke(player, Firing.FINAL_SCORING)
    player.rank = 2 if player.fired else 1
    for number in range(0 if player.fired else rules.solo.rank_count):
        if player.pp >= rules.solo.ranks[number].pp and qualifies(state, rules, player, rules.solo.ranks[number]):
            state.solo.rank = number
    state.phase = Phase.OVER


@kernel
def qualifies(state: State, rules: Rules, player: Player, rank: Rank) -> bool:
    """On every condition but the final PP."""
    for number in range(rank.need_count):
        if not meets(state, rules, 0, rank.needs[number]):
            return False
    one_model, models = False, 0
    for model in range(MODELS):
        designs = rules.model_designs[model]
        showing_parts = designs & rules.designs_with_parts
        one_model |= player.cars[model] >= rank.collection and tested(player) & designs == showing_parts
        models += tested(player) & designs != 0
    low_enough = rank.always_below == 0 or player.highest_pp < rank.always_below
    return tested_pp(state, rules, player) >= rank.tested_pp and low_enough and (one_model or models >= rank.collection)
