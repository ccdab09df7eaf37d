"""The features of a meeting's actions."""

from typing import Annotated

from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned import wishes as thing
from kanbansim.bots.learned.firing import colleagues_speeches_pp
from kanbansim.bots.learned.sheet import Sheet, amount, flag, spent, wished
from kanbansim.bots.learned.survey import Survey
from kanbansim.bots.learned.wishes import kind_of
from kanbansim.compiler.bits import below, bit, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Ints, Record, dtype_of
from kanbansim.compiler.vectors import cell
from kanbansim.engine.counts import achievement_pp
from kanbansim.engine.day import ends_game
from kanbansim.engine.layout import PerformanceGoal, Rules
from kanbansim.engine.meeting import may_speak, speaker_count
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_ACHIEVEMENTS
from kanbansim.rules.terms import NONE


class _Pays(Record):
    pp: Annotated[Ints, MAX_ACHIEVEMENTS]


_PAYS = dtype_of(_Pays)


@kernel
def _pp(goal: PerformanceGoal, spoken: int, have: int) -> int:
    """For a count of `have`, after so many other speakers."""
    return goal.pp * min(have, goal.multipliers[spoken]) if spoken < goal.multiplier_count else 0


@kernel
def best_on_table(state: State, rules: Rules) -> int:
    """The most that a speech could earn the player now."""
    player, best = state.players[state.seat], 0
    for place in range(state.table.count):
        if may_speak(state, rules, state.seat, place):
            goal = rules.goals[state.table.goals[place]]
            best = max(best, _pp(goal, size(state.table.speakers[place]), speaker_count(player, rules, goal)))
    return best


@kernel
def _rivals_counts(state: State, rules: Rules, goal: PerformanceGoal, silent: int) -> tuple[int, int]:
    """The two greatest among those who could still speak on it. A colleague needs nothing to speak."""
    first = second = goal.multipliers[0] * int(state.player_count == 1)
    for seat in members(below(state.player_count) & ~silent & ~bit(state.seat)):
        have = speaker_count(state.players[seat], rules, goal) * (state.players[seat].slotted_speech > 0)
        first, second = max(first, have), max(second, min(first, have))
    return first, second


@kernel
def _token_pp(state: State, rules: Rules) -> int:
    """What the player's last token would score if the game ended now: the best achievement that the others leave."""
    player, tile, pays = state.players[state.seat], rules.final_goals[state.final_goal], local(_PAYS).pp
    tokens = player.slotted_speech + player.generic_speech
    if not 0 < tokens <= tile.achievement_count:
        return rules.scoring.speech
    for number in range(tile.achievement_count):
        pays[number] = achievement_pp(state, rules, state.seat, tile.achievements[number])
    best = rules.scoring.speech
    for number in range(tile.achievement_count):
        as_good = 0
        for other in range(tile.achievement_count):
            as_good += pays[other] >= pays[number]
        best = max(best, pays[number]) if as_good >= tokens else best
    return best


@kernel
def describe_speech(
    sheet: Sheet, survey: Survey, state: State, rules: Rules, card: int, speakers: int, from_hand: bool, best: int
) -> None:
    player, goal, spoken = state.players[state.seat], rules.goals[card], size(speakers)
    have, rival = speaker_count(player, rules, goal), _rivals_counts(state, rules, goal, speakers)[0]
    pp = _pp(goal, spoken, have)
    at_risk = (pp - _pp(goal, spoken + 1, have)) * (rival > 0) * (not from_hand)
    flag(sheet, cell(f.SPEAK, (pp + 1) // 2, player.slotted_speech - 1, from_hand))
    flag(sheet, cell(f.SPEAK_SOON, (at_risk + 2) // 3, (best - pp + 2) // 3, from_hand))
    spare = player.slotted_speech + player.generic_speech - survey.achievements_met
    flag(sheet, cell(f.SPEAK_TOKEN, spare, survey.stage, player.generic_speech))
    amount(sheet, cell(f.SPEAK_PP, 0), pp)
    amount(sheet, cell(f.SPEAK_PP, 1), at_risk)
    amount(sheet, cell(f.SPEAK_PP, 2), _pp(goal, spoken, rival) - _pp(goal, spoken + 1, rival))
    token_pp, is_last = _token_pp(state, rules), ends_game(rules, state.weeks, state.meetings + 1)
    amount(sheet, cell(f.SPOKEN_TOKEN_PP, is_last, survey.stage), token_pp - rules.scoring.speech)
    if is_last:
        flag(sheet, cell(f.LAST_SPEECH, pp - token_pp + 3))
    spent(sheet, survey, thing.SPEECH)
    wished(sheet, survey, cell(f.STOCK_WISH, 0), thing.SPEAKING)


@kernel
def describe_blocking(sheet: Sheet, state: State, rules: Rules, place: int) -> None:
    lost = colleagues_speeches_pp(state, rules, NONE)
    left = state.players[0].pp - lost
    amount(sheet, cell(f.BLOCKING_PP, (left + 15) // 8), lost - colleagues_speeches_pp(state, rules, place))


@kernel
def describe_playing(
    sheet: Sheet, survey: Survey, state: State, rules: Rules, card: int, speaks: int, best: int
) -> None:
    player, goal = state.players[state.seat], rules.goals[card]
    have = speaker_count(player, rules, goal)
    first, second = _rivals_counts(state, rules, goal, 0)
    pp = _pp(goal, 0, have)
    flag(sheet, cell(f.PLAY_GOAL, speaks, (pp + 1) // 2, player.slotted_speech, (best + 2) // 4))
    flag(sheet, cell(f.PLAY_GOAL_KIND, kind_of(goal.count), have))
    amount(sheet, cell(f.PLAY_GOAL_PP, 0), pp)
    amount(sheet, cell(f.PLAY_GOAL_PP, 1), _pp(goal, speaks, first) + _pp(goal, speaks + 1, second))
    amount(sheet, cell(f.PLAY_GOAL_PP, 2), _pp(goal, 0, goal.multipliers[0]))
    if speaks:
        describe_speech(sheet, survey, state, rules, card, 0, True, best)


@kernel
def describe_picking(sheet: Sheet, state: State, rules: Rules, card: int) -> None:
    goal, first, total = rules.goals[card], 0, 0
    have = speaker_count(state.players[state.seat], rules, goal)
    for seat in members(below(state.player_count) & ~bit(state.seat)):
        pp = _pp(goal, 0, speaker_count(state.players[seat], rules, goal))
        first, total = max(first, pp), total + pp
    flag(sheet, cell(f.NEXT_GOAL, kind_of(goal.count), have, goal.multipliers[0] - 1))
    amount(sheet, cell(f.NEXT_GOAL_PP, 0), _pp(goal, 0, have))
    amount(sheet, cell(f.NEXT_GOAL_PP, 1), first)
    amount(sheet, cell(f.NEXT_GOAL_PP, 2), total - first)
    amount(sheet, cell(f.NEXT_GOAL_PP, 3), _pp(goal, 0, goal.multipliers[0]))
