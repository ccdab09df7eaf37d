"""What the bot plays for, and a hand-made forecast of it. The network learns only how the forecast is wrong."""

from kanbansim.compiler.bits import size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.counts import achievement_pp, count_of, counts_cars
from kanbansim.engine.layout import Rules
from kanbansim.engine.scoring import cars_pp, leftovers_pp, tested_pp, week_pp
from kanbansim.engine.state import State
from kanbansim.rules.terms import NONE

WIN_PP = 15.0  # the lead is less noisy, but winning is the aim
_FIRED_PP, _DAY_PP, _LONG_GAME = -500.0, 3.0, 15  # solo: a new network is always fired, and must learn from how soon
_RANK_PP = 12.0  # solo, for each rank
_AIM_PP = 40.0  # solo, for reaching the rank aimed at: meeting all its needs is worth more than meeting most
_NEED_PP = 20.0  # solo, for meeting one need of the rank aimed at; a part of it earns a part
_ENOUGH_PP = 70  # solo, PP beyond this count for less, since ranks ask for other things


@kernel
def reward(state: State, rules: Rules, seat: int) -> float:
    """Of a finished game: the lead over the rivals' mean, and the win. Solo, the score and the rank."""
    player = state.players[seat]
    if state.player_count == 1:
        if player.fired:
            return _FIRED_PP + _DAY_PP * min(state.day, _LONG_GAME) + player.pp + rank_progress(state, rules)
        rank_pp = _RANK_PP * (state.solo.rank + 1) + _AIM_PP * (state.solo.rank >= max(0, rank_aimed_at(rules)))
        return _solo_score(player.pp) + rank_pp + rank_progress(state, rules)
    total = winners = 0
    for other in range(state.player_count):
        total += state.players[other].pp
        winners += state.players[other].rank == 1
    lead = (player.pp * state.player_count - total) / (state.player_count - 1)
    return lead + WIN_PP * ((player.rank == 1) / winners - 1 / state.player_count)


@kernel
def _solo_score(pp: int) -> float:
    return min(pp, _ENOUGH_PP) + max(0, pp - _ENOUGH_PP) / 2


@kernel
def rank_aimed_at(rules: Rules) -> int:
    """The highest solo rank that asks for counts, or NONE."""
    for number in range(rules.solo.rank_count - 1, -1, -1):
        if rules.solo.ranks[number].need_count:
            return number
    return NONE


@kernel
def rank_progress(state: State, rules: Rules) -> float:
    aim = rank_aimed_at(rules)
    if aim == NONE:
        return 0.0
    player, rank = state.players[0], rules.solo.ranks[aim]
    progress = min(1.0, tested_pp(state, rules, player) / max(1, rank.tested_pp))
    for number in range(rank.need_count):
        need = rank.needs[number]
        have = count_of(player, rules, need.count)
        empty_garages = rules.open_garages + 1 - size(player.parked)  # a certification unlocks the last one
        if counts_cars(need.count) and have + empty_garages < need.at_least:
            continue
        share = min(1.0, have / max(1, need.at_least))
        progress += share * share
    return _NEED_PP * progress


@kernel
def forecast_pp(state: State, rules: Rules, seat: int, weeks_left: float) -> float:
    """A seat's score if it did nothing more, but for the training tracks."""
    player, tile = state.players[seat], rules.final_goals[state.final_goal]
    pp = player.pp + player.banked_shifts * rules.scoring.shift + leftovers_pp(player, rules, 0)
    pp += cars_pp(player, rules) + tested_pp(state, rules, player)
    for number in range(tile.achievement_count):
        pp += max(0, achievement_pp(state, rules, seat, tile.achievements[number]) - rules.scoring.speech)
    later = week_pp(state, rules, player) * weeks_left if size(player.parked) else 0.0
    return pp + later
