"""`any_of` and `fewest` as plain bounds on a count, which is what the bots plan for."""

from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into
from kanbansim.engine.counts import count_of, least_rival_count
from kanbansim.engine.layout import UNBOUNDED, Achievement, FinalGoal, Rules
from kanbansim.engine.state import State

_DAYS_FOR_ONE_MORE = 4.0  # rivals will not stand still, so `fewest` leaves room for what they may yet add


@kernel
def shortfall(have: int, at_least: int, at_most: int) -> int:
    """UNBOUNDED for a count that has gone too far."""
    return max(0, at_least - have) if have <= at_most else UNBOUNDED


@kernel
def final_goal_for(spare: FinalGoal, state: State, rules: Rules, seat: int, days_left: float) -> FinalGoal:
    """The tile in play, or if it needs restating, `spare` with that in it."""
    tile = rules.final_goals[state.final_goal]
    if not tile.has_either_or_fewest:
        return tile
    copy_into(spare, tile)
    for number in range(tile.achievement_count):
        restate(spare.achievements[number], state, rules, seat, days_left)
    return spare


@entry  # to keep it out of the printed game's code
def restate(achievement: Achievement, state: State, rules: Rules, seat: int, days_left: float) -> None:
    """Of two conditions of which either will do, the nearer stands for both."""
    player = state.players[seat]
    if achievement.fewest:
        room = int(days_left / _DAYS_FOR_ONE_MORE)
        achievement.at_most = min(achievement.at_most, least_rival_count(state, rules, seat, achievement.count) + room)
    if achievement.either:
        first = shortfall(count_of(player, rules, achievement.count), achievement.at_least, achievement.at_most)
        second = count_of(player, rules, achievement.second_count)
        if shortfall(second, achievement.second_at_least, achievement.second_at_most) < first:
            copy_into(achievement.count, achievement.second_count)
            achievement.at_least, achievement.at_most = achievement.second_at_least, achievement.second_at_most
        achievement.has_second = False
    achievement.fewest = achievement.either = False
