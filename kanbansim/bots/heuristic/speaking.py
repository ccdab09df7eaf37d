"""The heuristic in a meeting."""

from kanbansim.bots.effects import pp_if_now
from kanbansim.bots.heuristic.outlook import Mind
from kanbansim.bots.heuristic.prospects import least_needed, net_pp, second_shortfall
from kanbansim.bots.restating import final_goal_for, shortfall
from kanbansim.compiler.bits import below, bit, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.counts import count_of, counts_stock
from kanbansim.engine.layout import FINAL_GOAL, PerformanceGoal, Rules
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.state import State
from kanbansim.rules.terms import Counted, Event

_NEVER = -1e6
_ANY_COUNT = 100


@kernel
def token_worth(mind: Mind, state: State, rules: Rules) -> float:
    """Of keeping one Speech token: for a later meeting, for an achievement, or for its own PP."""
    player, w, calendar = state.players[state.seat], mind.outlooks[state.seat].w, mind.outlooks[state.seat].calendar
    tokens = player.slotted_speech + player.generic_speech
    tile = final_goal_for(local(FINAL_GOAL), state, rules, state.seat, calendar.days_left)
    in_reach, least = 0, 1e6
    for number in range(tile.achievement_count):
        achievement = tile.achievements[number]
        have = count_of(player, rules, achievement.count)
        needed = least_needed(state, rules, state.seat, achievement)
        missing = shortfall(have, needed, achievement.at_most) + second_shortfall(state, rules, state.seat, achievement)
        if missing <= (calendar.days_left > 0):
            in_reach += 1
            pp = net_pp(rules, achievement, have) * min(1.0, mind.effort[number])
            least = min(least, pp if missing == 0 else pp * calendar.future / 2)
    for_goal = least if tokens <= in_reach else 0.0
    if calendar.days_left == 0:
        return rules.scoring.speech + for_goal * (w.keep_for_goal != 0)
    later = calendar.meeting_chance * (w.keep_token - w.keep_glut * (tokens - 1))
    return rules.scoring.speech + max(0.0, later, w.keep_for_goal * for_goal)


@kernel
def speech_worth(mind: Mind, state: State, rules: Rules) -> float:
    """What one more speech adds, on any goal, by effects and to the achievements that count speeches."""
    tile = final_goal_for(local(FINAL_GOAL), state, rules, state.seat, mind.outlooks[state.seat].calendar.days_left)
    have, worth = state.players[state.seat].speeches, 0.0
    for number in range(tile.achievement_count):
        achievement, gained = tile.achievements[number], 0.0
        pp = net_pp(rules, achievement, have)
        if achievement.count.counted == Counted.SPEECHES:
            gained += _share_gained(have, least_needed(state, rules, state.seat, achievement), achievement.at_most) * pp
            gained += (net_pp(rules, achievement, have + 1) - pp) * (have < achievement.at_most)
        if achievement.has_second and achievement.second_count.counted == Counted.SPEECHES:
            gained += _share_gained(have, achievement.second_at_least, achievement.second_at_most) * pp
        worth += gained * min(1.0, mind.effort[number])
    for number in members(rules.effects_on[Event.SPEECH.value]):
        worth += pp_if_now(state, rules, number)
    return worth


@kernel
def _share_gained(have: int, at_least: int, at_most: int) -> float:
    """Of an achievement, by one more of its count."""
    return 1 / (at_least - have) if have < at_least else -1.0 if have == at_most else 0.0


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
    """`token` is the net cost of speaking."""
    verb, first, second, _ = decode(action)
    w, seat = mind.outlooks[state.seat].w, state.seat
    if verb == Verb.PASS or verb == Verb.RESTOCK:
        return 0.0
    goal = rules.goals[state.table.goals[first] if verb == Verb.SPEAK else first]
    if verb == Verb.NEXT_GOAL:
        rivals = goal.pp * goal.multipliers[0] * (state.player_count == 1)
        for rival in members(below(state.player_count) & ~bit(seat)):
            rivals += _pp(state, rules, rival, goal, 0)
        own = w.pick_own * _pp(state, rules, seat, goal, 0) + w.pick_lasting * (not counts_stock(goal.count))
        return own - w.pick_rivals * rivals / max(1, state.player_count - 1)
    if verb != Verb.SPEAK and verb != Verb.PLAY_GOAL:
        raise NotImplementedError("a verb that nobody handles")

    speakers = int(state.table.speakers[first]) if verb == Verb.SPEAK else 0
    spoken = size(speakers)
    pp = _pp(state, rules, seat, goal, spoken)
    if verb == Verb.SPEAK and pp == 0 and token >= 0:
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
