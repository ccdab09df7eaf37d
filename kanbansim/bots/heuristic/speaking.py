"""The heuristic in a meeting."""

from kanbansim.bots.heuristic.outlook import Mind
from kanbansim.bots.heuristic.wishes import is_stock
from kanbansim.compiler.bits import below, bit, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.counts import count_of
from kanbansim.engine.layout import PerformanceGoal, Rules
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.state import State

_NEVER = -1e6
_ANY_COUNT = 100


@kernel
def token_worth(mind: Mind, state: State, rules: Rules) -> float:
    """Of keeping one Speech token: for a later meeting, for an achievement, or for its own PP."""
    player, w, calendar = state.players[state.seat], mind.outlooks[state.seat].w, mind.outlooks[state.seat].calendar
    tokens = player.slotted_speech + player.generic_speech
    tile = rules.final_goals[state.final_goal]
    in_reach, least = 0, 1e6
    for number in range(tile.achievement_count):
        achievement = tile.achievements[number]
        have = count_of(player, rules, achievement.count)
        if achievement.at_least - (calendar.days_left > 0) <= have <= achievement.at_most:
            in_reach += 1
            pp = max(0, achievement.pp - rules.scoring.speech) * min(1.0, mind.effort[number])
            least = min(least, pp if have >= achievement.at_least else pp * calendar.future / 2)
    for_goal = least if tokens <= in_reach else 0.0
    if calendar.days_left == 0:
        return rules.scoring.speech + for_goal * (w.keep_for_goal != 0)
    later = calendar.meeting_chance * (w.keep_token - w.keep_glut * (tokens - 1))
    return rules.scoring.speech + max(0.0, later, w.keep_for_goal * for_goal)


@kernel
def _pp(state: State, rules: Rules, seat: int, goal: PerformanceGoal, spoken: int) -> int:
    """What a seat would gain after `spoken` others."""
    if spoken >= goal.multiplier_count:
        return 0
    return goal.pp * min(goal.multipliers[spoken], speaker_count(state.players[seat], rules, goal))


@kernel
def _best_rival_count(state: State, rules: Rules, goal: PerformanceGoal, silent: int) -> int:
    best = _ANY_COUNT * (state.player_count == 1)  # a colleague needs nothing to speak
    for rival in members(below(state.player_count) & ~silent & ~bit(state.seat)):
        if state.players[rival].slotted_speech > 0:
            best = max(best, speaker_count(state.players[rival], rules, goal))
    return best


@kernel
def meeting_score(mind: Mind, state: State, rules: Rules, action: int, token: float) -> float:
    verb, first, second, _ = decode(action)
    w, seat = mind.outlooks[state.seat].w, state.seat
    if verb == Verb.PASS or verb == Verb.RESTOCK:
        return 0.0
    goal = rules.goals[state.table.goals[first] if verb == Verb.SPEAK else first]
    if verb == Verb.NEXT_GOAL:
        rivals = goal.pp * goal.multipliers[0] * (state.player_count == 1)
        for rival in members(below(state.player_count) & ~bit(seat)):
            rivals += _pp(state, rules, rival, goal, 0)
        own = w.pick_own * _pp(state, rules, seat, goal, 0) + w.pick_lasting * (not is_stock(goal.count))
        return own - w.pick_rivals * rivals / max(1, state.player_count - 1)

    speakers = int(state.table.speakers[first]) if verb == Verb.SPEAK else 0
    spoken = size(speakers)
    pp = _pp(state, rules, seat, goal, spoken)
    if verb == Verb.SPEAK and pp == 0:
        return _NEVER
    rival = _best_rival_count(state, rules, goal, speakers)
    top = goal.multipliers[spoken]
    following = goal.multipliers[spoken + 1] if spoken + 1 < goal.multiplier_count else 0
    if verb == Verb.SPEAK:
        net = pp - token + w.speak_denies * goal.pp * (min(rival, top) - min(rival, following))
        return net + w.speak_first * (rival > 0) * (pp - min(pp, goal.pp * following)) if net > 0 else _NEVER
    rival *= state.player_count > 1 or rules.solo.speak_on_played_goal
    cost = w.play_rivals * goal.pp * min(rival, following if second else top)
    cost += w.play_keeps * pp * mind.outlooks[state.seat].calendar.meeting_chance
    cost += w.play_late * (state.players[seat].slotted_speech > 1)
    return pp - token - cost if second else -cost
