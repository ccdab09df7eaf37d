"""The end of a week, final scoring, and the ranking."""

from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.counts import achievement_pp, meets, tested
from kanbansim.engine.effects import fire_for_all
from kanbansim.engine.gains import score
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import Phase, Player, State
from kanbansim.engine.training import ahead
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, Event, Source


@kernel
def week_pp_per_car(state: State, rules: Rules, player: Player, model: int) -> int:
    own = size(player.upgraded & rules.model_designs[model])
    return rules.scoring.week_upgrade * size(state.covered_spaces[model]) + rules.scoring.week_tested * own


@kernel
def week_pp(state: State, rules: Rules, player: Player) -> int:
    pp = 0
    for model in range(MODELS):
        pp += player.cars[model] * week_pp_per_car(state, rules, player, model)
    return pp


@kernel
def end_week(state: State, rules: Rules) -> None:
    for seat in range(state.player_count):
        score(state.players[seat], rules, Source.WEEKS, week_pp(state, rules, state.players[seat]))
    state.weeks += 1
    fire_for_all(state, rules, Event.WEEK_END)


@kernel
def achievements_met(state: State, rules: Rules, seat: int, final_goal: int) -> int:
    tile = rules.final_goals[final_goal]
    met = 0
    for number in range(tile.achievement_count):
        met |= int(meets(state, rules, seat, tile.achievements[number])) << number
    return met


@kernel
def score_final_goal(state: State, rules: Rules, seat: int) -> None:
    """The most valuable achievements, a token each, where that beats keeping the token (R13)."""
    player, ledger, tile = state.players[seat], state.ledger.seats[seat], rules.final_goals[state.final_goal]
    pay, scored = ledger.achievement_pp, 0
    for number in range(tile.achievement_count):
        pay[number] = achievement_pp(state, rules, seat, tile.achievements[number])
    for _ in range(min(tile.achievement_count, player.slotted_speech + player.generic_speech)):
        best, best_pp = NONE, rules.scoring.speech
        for number in members(below(tile.achievement_count) & ~scored):
            if pay[number] > best_pp:
                best, best_pp = number, pay[number]
        if best != NONE:
            scored |= bit(best)
    ledger.achievements_scored = scored
    for number in range(tile.achievement_count):
        if has(scored, number):
            score(player, rules, Source.FINAL_GOAL, pay[number])
        else:
            pay[number] = 0


@kernel
def cars_pp(player: Player, rules: Rules) -> int:
    pp = 0
    for model in range(MODELS):
        pp += player.cars[model] * rules.models[model].value
    return pp


@kernel
def track_pp(state: State, rules: Rules, seat: int, department: int) -> int:
    player = state.players[seat]
    place = 0
    for rival in range(state.worker_count):
        place += ahead(state.players[rival], player, department)
    return place_pp(rules, place) if player.training[department] > 0 else 0


@kernel
def place_pp(rules: Rules, place: int) -> int:
    return rules.solo.track_pp * (place == 0) if rules.player_count == 1 else rules.scoring.training[place]


@kernel
def tested_pp(state: State, rules: Rules, player: Player) -> int:
    pp = 0
    for design in members(tested(player)):
        pp += rules.part_values[state.part_steps[rules.design_part[design]]]
    return pp


@kernel
def leftovers_pp(player: Player, rules: Rules, tokens_spent: int) -> int:
    tokens = player.slotted_speech + player.generic_speech - tokens_spent
    return player.books * rules.scoring.book + player.vouchers * rules.scoring.voucher + tokens * rules.scoring.speech


@kernel
def final_scoring(state: State, rules: Rules) -> None:
    """Spent tokens stay where they are, so that every achievement can still be judged afterwards."""
    for seat in range(state.player_count):
        player = state.players[seat]
        score_final_goal(state, rules, seat)
        scored = state.ledger.seats[seat].achievements_scored
        score(player, rules, Source.BANKED_SHIFTS, player.banked_shifts * rules.scoring.shift)
        score(player, rules, Source.LEFTOVERS, leftovers_pp(player, rules, size(scored)))
        score(player, rules, Source.CARS, cars_pp(player, rules))
        for department in range(DEPARTMENTS):
            score(player, rules, Source.TRAINING, track_pp(state, rules, seat, department))
        score(player, rules, Source.TESTED, tested_pp(state, rules, player))
    for seat in range(state.player_count):
        player = state.players[seat]
        player.rank = 1
        for rival in range(state.player_count):
            player.rank += standing(state.players[rival], state.players[rival].pp) > standing(player, player.pp)
    state.phase = Phase.OVER


@kernel
def standing(player: Player, pp: int) -> tuple[int, int, int, int]:
    """The greater wins: PP, then the tie-breaks."""
    return pp, size(player.parked), size(tested(player)), player.banked_shifts
