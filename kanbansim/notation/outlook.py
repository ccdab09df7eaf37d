"""What a player would work out from the board: Sandra's next evaluations, and how they stand on each goal."""

from typing import NamedTuple

from kanbansim.compiler.bits import members
from kanbansim.engine.counts import count_of, meets
from kanbansim.engine.day import ends_game
from kanbansim.engine.layout import Rules
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.phases import after_work, in_selection
from kanbansim.engine.sandra import department_after, is_evaluated, sandra_department, verdict_pp
from kanbansim.engine.state import SANDRA, Pause, Phase, State
from kanbansim.notation.actions import Notation
from kanbansim.notation.quick import quick
from kanbansim.rules.terms import DEPARTMENT_NAMES


class Visit(NamedTuple):
    department: str
    is_today: bool
    pp: int  # what her evaluation would give or cost the seat, as things stand


class Progress(NamedTuple):
    have: int | None  # None for an achievement with two conditions
    is_met: bool


class Outlook(NamedTuple):
    """Of one seat. It rests on nothing that the seat cannot see."""

    seat: int
    visits: list[Visit]  # where she has yet to work today, and her next stop unless she finds it full
    achievements: list[Progress]
    goal_counts: dict[str, int]  # for the goals in the room and in the seat's hand
    is_last_day: bool  # surely

    @property
    def next_stop(self) -> str | None:
        return self.visits[-1].department if self.visits else None


def sandra_has_moved(state: State) -> bool:
    """Today. She rests on day 1."""
    return state.day > 1 and (not in_selection(state) or SANDRA in state.order[: state.order_index])


def sandra_has_worked(state: State) -> bool:
    if state.day <= 1 or in_selection(state):
        return False
    return after_work(state) or SANDRA in state.order[: state.order_index + (state.pause == Pause.AFTER_WORK)]


def outlook_of(record: State, seat: int, notation: Notation) -> Outlook:
    """Seats count from 1."""
    state, rules = quick(record), notation.quick_rules
    player, tile = state.players[seat - 1], rules.final_goals[state.final_goal]
    achievements = [
        Progress(
            None if each.has_second else int(count_of(player, rules, each.count)),
            bool(
                meets(record, notation.rules, seat - 1, notation.rules.final_goals[state.final_goal].achievements[at])
            ),
        )
        for at, each in enumerate(tile.achievements[: tile.achievement_count])
    ]
    goals = [*state.table.goals[: state.table.count], *members(player.goal_hand)]
    counts = {notation.goals[goal]: int(speaker_count(player, rules, rules.goals[goal])) for goal in goals}
    visits = [] if state.phase == Phase.OVER else _visits(state, seat - 1, notation)
    return Outlook(seat, visits, achievements, counts, _is_last_day(state, rules, visits))


def _is_last_day(state: State, rules: Rules, visits: list[Visit]) -> bool:
    """Counting today's end of week and meeting, where they are already sure."""
    week_ends = any(visit.is_today and visit.department == "administration" for visit in visits)
    meets_today = state.meeting_due or state.phase in (Phase.MEETING, Phase.COLLEAGUE_SPEAKS, Phase.NEXT_GOAL)
    return bool(ends_game(rules, state.weeks + week_ends, state.meetings + meets_today) or state.day >= rules.last_day)


def _visits(state: State, seat: int, notation: Notation) -> list[Visit]:
    rules, player, here = notation.quick_rules, state.players[seat], sandra_department(state)

    def visit(department: int, is_today: bool) -> Visit:
        day = state.day if is_today else max(2, state.day + 1)
        judged = day >= rules.sandra.first_day
        judged = judged and is_evaluated(state, rules, seat, department, player.training[department])
        pp = verdict_pp(rules, count_of(player, rules, rules.sandra.counts[department]), player.banked_shifts)
        return Visit(DEPARTMENT_NAMES[department], is_today, int(pp) if judged else 0)

    has_moved = sandra_has_moved(state)
    following = visit(department_after(rules, here), state.day > 1 and not has_moved)
    return [visit(here, True), following] if has_moved and not sandra_has_worked(state) else [following]
