"""A guess at how much of the game is left."""

from kanbansim.bots.heuristic.weights import Weights
from kanbansim.compiler.bits import has
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Record
from kanbansim.engine.day import ends_game
from kanbansim.engine.layout import UNBOUNDED, Rules
from kanbansim.engine.phases import after_work, in_meeting, in_selection
from kanbansim.engine.sandra import sandra_department, sandra_next_department
from kanbansim.engine.state import SANDRA, Phase, State
from kanbansim.rules.terms import DEPARTMENTS, Department

NEVER = 1000.0
_WEEK = 4.6  # five days, less the departments that Sandra finds full


class Calendar(Record):
    """Days are counted from today, which is 0."""

    days_left: float
    future: float  # from 0 on the last day towards 1: how far plans for later turns count
    weeks_left: float
    meeting_chance: float  # that there is another
    meeting_soon: float  # from 1 tonight towards 0
    sandra_next: int  # the department that she evaluates next
    sandra_wait: int


@kernel
def figures_moved(state: State) -> int:
    """Those that stand where they will work today."""
    if not in_selection(state):
        return -1
    moved = 0
    for place in range(SANDRA + 1):
        moved |= int(place < state.order_index) << (state.order[place] & 7)
    return moved


@kernel
def read_calendar(calendar: Calendar, state: State, rules: Rules, w: Weights) -> None:
    here = sandra_department(state)
    calendar.sandra_next, calendar.sandra_wait = sandra_next_department(state, rules), 1
    if state.day > 1 and not after_work(state):
        if not has(figures_moved(state), SANDRA):
            calendar.sandra_wait = 0
        elif (
            state.phase == Phase.SELECTION
            or state.workstations[SANDRA] >= state.workstations[state.order[state.order_index]]
        ):
            calendar.sandra_next, calendar.sandra_wait = here, 0
    whole_round = _WEEK if rules.sandra.skips_full else float(DEPARTMENTS)
    week = whole_round * (rules.sandra.stops / DEPARTMENTS)
    to_desk = rules.sandra.distances[calendar.sandra_next, Department.ADMINISTRATION.value]
    week_end = calendar.sandra_wait + to_desk * whole_round / DEPARTMENTS
    visits_rnd = rules.sandra.distances[Department.ADMINISTRATION.value, Department.RND.value] != UNBOUNDED

    pace = (
        state.worker_count * max(w.claim_rate, 0.05) / 4 * rules.pace_per_claim
        + visits_rnd * rules.sandra.pace_car / week
    )
    pace = max(pace, 1 / NEVER)
    spaces = rules.lap - state.pace_car - state.turn.claims * rules.pace_per_claim
    if calendar.sandra_next == Department.RND and calendar.sandra_wait == 0:
        spaces -= rules.sandra.pace_car
    to_stripe = max(0.25, (spaces - w.queue_pace * state.queue_length) / pace) if spaces > 0 else 0.0
    meetings = state.meetings + in_meeting(state)
    due = state.meeting_due
    meeting = 0.0 if due else to_stripe
    second_meeting = to_stripe if due else to_stripe + rules.lap / pace

    days_left = NEVER
    for weeks_needed, meetings_needed in (
        (rules.end_leading, rules.end_trailing),
        (rules.end_trailing, rules.end_leading),
    ):
        by_weeks = _day_of(weeks_needed - state.weeks, week_end, week_end + week, week)
        by_meetings = _day_of(meetings_needed - meetings, meeting, second_meeting, rules.lap / pace)
        days_left = min(days_left, max(by_weeks, by_meetings))
    calendar.days_left = days_left = min(days_left, float(rules.last_day - state.day))
    calendar.future = days_left / (days_left + max(w.patience, 0.01))
    calendar.weeks_left = _expected_by(days_left, week_end) + max(0.0, (days_left - week_end) / week - 0.25)
    needed = not ends_game(rules, rules.end_leading, meetings)
    calendar.meeting_chance = 1.0 if needed else _expected_by(days_left, meeting)
    calendar.meeting_soon = calendar.meeting_chance / (1 + max(w.meeting_fade, 0.0) * meeting)


@kernel
def _day_of(number: int, first: float, second: float, gap: float) -> float:
    """The day of the `number`th event from now."""
    if number <= 0:
        return 0.0
    return first if number == 1 else second + (number - 2) * gap


@kernel
def _expected_by(deadline: float, day: float) -> float:
    """The chance that something expected on `day` comes in time."""
    return min(1.0, max(0.0, 1 + (deadline - day) / (0.5 + deadline / 2)))
