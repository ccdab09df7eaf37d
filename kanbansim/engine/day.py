"""The shape of a day: selection, work from top to bottom, and the evening."""

from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.effects import fire, fire_for_all, pauses
from kanbansim.engine.layout import DESK, STATIONS_EACH, Rules
from kanbansim.engine.meeting import open_meeting
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.solo.cards import deal_plan_column
from kanbansim.engine.state import SANDRA, Pause, Phase, State
from kanbansim.engine.training import line_up_by_certification
from kanbansim.engine.turn import end_turn, start_turn
from kanbansim.rules.terms import NONE, Event


@kernel
def start_day(state: State, rules: Rules) -> None:
    state.day += 1
    if state.day == 1:
        line_up_by_certification(state)
    else:
        line_up_from_the_top(state)
        if state.player_count == 1:
            deal_plan_column(state, rules)
    call_to_select(state)


@kernel
def line_up_from_the_top(state: State) -> None:
    """On day 1 Sandra does nothing, and comes last. Beside a workstation, she comes after whoever is on it."""
    hers = state.workstations[SANDRA]
    workers = state.occupied if state.sandra_beside else state.occupied & ~bit(hers)
    before_her = workers & below(hers + 1) if state.day > 1 else workers
    state.order[size(before_her)] = SANDRA
    for seat in range(state.worker_count):
        workstation = state.workstations[seat]
        state.order[size(workers & below(workstation)) + (not has(before_her, workstation))] = seat
    state.order_index = 0


@kernel
def figures_today(state: State) -> int:
    """Sandra does nothing on day 1."""
    return state.worker_count + (state.day > 1)


@kernel
def call_to_select(state: State) -> None:
    if state.order[state.order_index] == SANDRA:
        state.phase = Phase.SANDRA_MOVES
    else:
        state.seat = state.order[state.order_index]
        state.phase = Phase.SELECTION if state.seat < state.player_count else Phase.COLLEAGUE_MOVES


@kernel
def offer_workstations(state: State, rules: Rules, choices: Choices) -> None:
    closed = state.occupied
    if state.workstations[state.seat] != NONE:
        closed |= stations_of(state.workstations[state.seat] // STATIONS_EACH)
    if rules.sandra.bars_department:  # R18
        closed |= stations_of(sandra_department(state))
    for workstation in members(below(DESK) & ~closed):
        offer(choices, Verb.WORKSTATION, workstation, 0, 0)


@kernel
def stations_of(department: int) -> int:
    return below(STATIONS_EACH) << int(department) * STATIONS_EACH


@kernel
def move_figure(state: State, rules: Rules, figure: int, workstation: int) -> None:
    if state.workstations[figure] == NONE:
        state.ledger.seats[figure].first_workstation = workstation
    elif figure != SANDRA or not state.sandra_beside:
        state.occupied &= ~bit(state.workstations[figure])
    if figure == SANDRA:
        state.sandra_beside = has(state.occupied, workstation)
    state.occupied |= bit(workstation)
    state.workstations[figure] = workstation
    state.order_index += 1
    if state.order_index < figures_today(state):
        call_to_select(state)
        return
    line_up_from_the_top(state)
    call_to_work(state, rules)


@kernel
def call_to_work(state: State, rules: Rules) -> None:
    if state.order_index == figures_today(state):
        if state.player_count == 1:
            state.phase = Phase.SOLO_EVENING
        else:
            hold_any_meeting(state, rules)
    elif state.order[state.order_index] == SANDRA:
        state.phase = Phase.SANDRA_WORKS
    else:
        state.seat = state.order[state.order_index]
        if state.seat >= state.player_count:
            start_turn(state, rules)
            state.phase = Phase.COLLEAGUE_WORKS
            return
        _fire_for_turn(state, rules, Event.TURN_START)
        if not pauses(state, rules, Pause.BEFORE_TURN):
            start_turn(state, rules)


@kernel
def _fire_for_turn(state: State, rules: Rules, event: int) -> None:
    fire(state, rules, event, state.seat, NONE, NONE, state.workstations[state.seat] // STATIONS_EACH)


@kernel
def end_players_turn(state: State, rules: Rules) -> None:
    end_turn(state, rules)
    _fire_for_turn(state, rules, Event.TURN_END)


@kernel
def call_next_to_work(state: State, rules: Rules) -> None:
    if not pauses(state, rules, Pause.AFTER_WORK):
        state.order_index += 1
        call_to_work(state, rules)


@kernel
def hold_any_meeting(state: State, rules: Rules) -> None:
    if not state.meeting_due:
        close_day(state, rules)
        return
    fire_for_all(state, rules, Event.MEETING_START)
    if not pauses(state, rules, Pause.BEFORE_MEETING):
        open_meeting(state)


@kernel
def end_meeting(state: State, rules: Rules) -> None:
    fire_for_all(state, rules, Event.MEETING_END)
    if not pauses(state, rules, Pause.AFTER_MEETING):
        close_day(state, rules)


@kernel
def close_day(state: State, rules: Rules) -> None:
    fire_for_all(state, rules, Event.DAY_END)
    if not pauses(state, rules, Pause.END_OF_DAY):
        state.phase = Phase.END_OF_DAY


@kernel
def go_on_after(state: State, rules: Rules, pause: int) -> None:
    """Take up the day where it paused."""
    if pause == Pause.BEFORE_TURN:
        state.seat = state.order[state.order_index]
        start_turn(state, rules)
    elif pause == Pause.AFTER_WORK:
        call_next_to_work(state, rules)
    elif pause == Pause.BEFORE_MEETING:
        open_meeting(state)
    elif pause == Pause.AFTER_MEETING:
        close_day(state, rules)
    elif pause == Pause.END_OF_DAY:
        state.phase = Phase.END_OF_DAY
    elif pause == Pause.BEFORE_SCORING:
        state.phase = Phase.FINAL_SCORING
    else:
        raise NotImplementedError("a pause that nobody handles")


@kernel
def ends_game(rules: Rules, weeks: int, meetings: int) -> bool:
    return max(weeks, meetings) >= rules.end_leading and min(weeks, meetings) >= rules.end_trailing


@kernel
def end_day(state: State, rules: Rules) -> None:
    is_ended = ends_game(rules, state.weeks, state.meetings)
    if not is_ended and state.day < rules.last_day:
        start_day(state, rules)
        return
    state.cut_off = not is_ended  # R17
    fire_for_all(state, rules, Event.FINAL_SCORING)
    if not pauses(state, rules, Pause.BEFORE_SCORING):
        state.phase = Phase.FINAL_SCORING
