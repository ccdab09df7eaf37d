"""How near a player is to an achievement, whatever its form."""

from kanbansim.bots.restating import shortfall
from kanbansim.compiler.jit import kernel
from kanbansim.engine.counts import best_rival_count, count_of, pp_at
from kanbansim.engine.layout import Achievement, Rules
from kanbansim.engine.state import State


@kernel
def least_needed(state: State, rules: Rules, seat: int, achievement: Achievement) -> int:
    """Of its first count."""
    if achievement.most:
        return max(achievement.at_least, best_rival_count(state, rules, seat, achievement.count))
    return achievement.at_least


@kernel
def second_shortfall(state: State, rules: Rules, seat: int, achievement: Achievement) -> int:
    if not achievement.has_second:
        return 0
    have = count_of(state.players[seat], rules, achievement.second_count)
    return shortfall(have, achievement.second_at_least, achievement.second_at_most)


@kernel
def net_pp(rules: Rules, achievement: Achievement, have: int) -> int:
    """What it pays once it is met, above what the token would score by itself."""
    return max(0, pp_at(achievement, max(have, achievement.at_least)) - rules.scoring.speech)
