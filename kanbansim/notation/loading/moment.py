"""When it is: the phase, the calendar, where the figures stand, and whose go it is."""

from kanbansim.compiler.bits import has, set_of
from kanbansim.engine import phases
from kanbansim.engine.day import call_to_select, ends_game, figures_today, line_up_from_the_top
from kanbansim.engine.layout import DESK, STATIONS_EACH
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.state import LACERDA, SANDRA, Pause, Phase
from kanbansim.engine.training import line_up_by_certification
from kanbansim.notation.actions import workstation_phrase
from kanbansim.notation.loading.entries import as_set
from kanbansim.notation.loading.table import Table
from kanbansim.rules.files import canonical
from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import DEPARTMENT_NAMES, FIRING_NAMES, NONE, WORKSTATION_NAMES, Department, names, title

_PAUSES = names(Pause)[1:]
_AFTER_ANY_MEETING = set_of(Pause.AFTER_MEETING, Pause.END_OF_DAY, Pause.BEFORE_SCORING)
_DRAFT = set_of(Phase.STARTING_PART, Phase.STARTING_DESIGN)
# A gain can lead to these outside a turn: before day 1, or in a pause.
_AFTER_A_GAIN = phases.GAINS | set_of(Phase.CERTIFICATION, Phase.AWARD)


def read_phase(table: Table) -> None:
    state, rules, entry = table.state, table.rules, table.position["phase"]
    state.phase = entry.needed("what the game waits for, such as selection, turn or meeting").among(
        "phase", names(Phase)
    )
    entry.require(table.is_over or not phases.is_automatic(state), "nobody chooses in it: give the next decision")
    entry.require(not has(_DRAFT, state.phase) or not table.is_solo, "the solo game has no draft")
    entry.require(state.phase != Phase.RESTOCKING or table.is_solo, "only the solo game has this phase")
    planning = rules.planner and not rules.delayed
    entry.require(state.phase != Phase.GARAGE_PLANNING or planning, "only a game with The Planner has this phase")

    seat = table.position["seat"]
    if table.is_over:
        seat.require(not seat.given, "nobody acts once the game is over")
    elif state.phase != Phase.SELECTION and not table.is_solo:
        seat.needed("the seat that is to choose")
    state.seat = seat.number(1, len(table.players), default=1) - 1

    if (pause := table["pause"]).given:
        state.pause = pause["moment"].one_of("moment", _PAUSES) + 1
        pause.require(has(_AFTER_A_GAIN, state.phase) or table.is_over, "the day pauses only for a gain's choices")
        pause.require(rules.effect_count, "only effects make the day pause, and these rules have none")

    fired = table["solo"]["fired_after"]
    state.players[0].fired = fired.among("moment", FIRING_NAMES) + 1
    fired.require(table.is_over or not fired.given, "being fired ends the game, so the phase would be over")


def read_figures(table: Table) -> None:
    state, sandra, hers = table.state, table.rules.sandra, table.position["sandra"]
    standing: dict[int, int] = {}
    for seat, worker, _ in table.each_worker():
        entry = worker["workstation"]
        station = state.workstations[seat] = entry.among("workstation", WORKSTATION_NAMES, _station_spelling)
        if station in standing:
            entry.refuse(f"{table.name(standing[station])} is on {workstation_phrase(station)} too")
        if station != NONE:
            standing[station] = seat
        if station != NONE and seat >= len(table.players):
            side = ("top", "bottom")[seat == LACERDA]
            entry.require(
                WORKSTATION_NAMES[station].endswith(side), f"{table.name(seat)} uses only {side} workstations"
            )

    if standing:
        hers.needed("her workstation, or desk")
    station = hers.among("workstation", (*WORKSTATION_NAMES, "desk"), _station_spelling) if hers.given else sandra.start
    state.workstations[SANDRA] = station
    department = sandra_department(state)
    hers.require(station == DESK or department != Department.ADMINISTRATION, "in Administration she takes her desk")
    on_her_round = department in sandra.following or station == sandra.start
    hers.require(on_her_round, f"by these rules she never goes to {title(DEPARTMENT_NAMES[department])}")
    may_stand_beside = not sandra.skips_full and station % STATIONS_EACH == STATIONS_EACH - 1
    beside = table.position["sandra_beside"]
    state.sandra_beside = beside.switch(default=bool(may_stand_beside and station in standing))
    beside.require(may_stand_beside or not state.sandra_beside, "she cannot stand beside this workstation")
    if station in standing and not state.sandra_beside:
        hers.refuse(f"{table.name(standing[station])} is on {workstation_phrase(station)} too")
    state.occupied = as_set(standing if state.sandra_beside else [*standing, station])


def _station_spelling(written: str) -> str:
    """A workstation's name, from words such as `R&D, top` or `her desk`."""
    department, _, side = canonical(written.replace(",", " ")).rpartition("_")
    return side if side == "desk" else f"{canonical(department)}_{side}"


def read_calendar(table: Table) -> None:
    state, rules, position = table.state, table.rules, table.position
    state.weeks, state.meetings = position["weeks"].number(), position["meetings"].number()
    state.meeting_due, state.cut_off = position["meeting_due"].switch(), position["cut_off"].switch()
    day = position["day"]
    state.day = day.number(0, rules.last_day) if day.given else _likely_day(table)
    if has(phases.ORIENTATION, state.phase):
        day.require(state.day == 0, "the orientation comes before day 1, and is day 0")
    elif phases.in_pause(state) or not (has(_AFTER_A_GAIN, state.phase) or table.broke_off):
        day.require(state.day > 0, "only the orientation is day 0")
    if state.day <= 1:
        start = rules.sandra.start
        stays = state.workstations[SANDRA] == start and not state.sandra_beside
        position["sandra"].require(stays, f"until day 2 her place is {workstation_phrase(start)}")
    if position["weeks"].given and position["meetings"].given:
        check_markers(table)


def check_markers(table: Table) -> None:
    state, rules, position = table.state, table.rules, table.position
    done = max(0, state.day - 1)  # Sandra rests on day 1, and a meeting counts once it is over
    position["weeks"].require(state.weeks <= done, f"{state.weeks} weeks cannot have ended by day {state.day}")
    held = state.meetings <= (state.day if table.is_over or has(_AFTER_ANY_MEETING, state.pause) else done)
    position["meetings"].require(held, f"{state.meetings} meetings cannot have ended by day {state.day}")
    ended = ends_game(rules, state.weeks, state.meetings)
    markers = f"with Weeks on {state.weeks} and Meetings on {state.meetings}"
    position["phase"].require(not ended or not phases.in_selection(state), f"{markers}, the game has ended")
    is_ending = table.is_over or state.pause == Pause.BEFORE_SCORING
    out_of_days = is_ending and not ended and state.day == rules.last_day
    position["cut_off"].require(out_of_days or not state.cut_off, f"a game is cut off only after day {rules.last_day}")
    if is_ending and not state.players[0].fired:
        position["phase"].require(ended or state.cut_off, f"{markers}, the game is not over")
    can_be_due = state.day > 0 and not phases.in_selection(state) and not phases.in_meeting(state)
    can_be_due &= not has(_AFTER_ANY_MEETING, state.pause)
    position["meeting_due"].require(
        state.meeting_due or state.pause != Pause.BEFORE_MEETING, "a meeting is about to start"
    )
    position["meeting_due"].require(can_be_due or not state.meeting_due, "a meeting is due only during the day's work")


def _likely_day(table: Table) -> int:
    """The board has no marker for the day. This counts Sandra's moves, as if she had never skipped a department."""
    state, sandra, entry = table.state, table.rules.sandra, table.position["day"]
    if has(phases.ORIENTATION, state.phase):
        return 0
    if state.workstations[SANDRA] == sandra.start and not state.weeks:
        if state.phase == Phase.SELECTION and NONE in state.workstations[: state.worker_count]:
            return 1
        entry.needed("the day, since Sandra stands where she does on day 1")
    moves = min(sandra.distances[Department.ADMINISTRATION, sandra_department(state)], sandra.stops)
    moves = moves or sandra.stops * phases.at_task(state)  # at her desk, she ends the week after everyone's turn
    day = 1 + state.weeks * sandra.stops + moves + (state.phase == Phase.SELECTION)
    day = min(max(day, state.meetings + 1, 2), table.rules.last_day)
    table.assume(entry, f"taken to be {day}, from the weeks and Sandra's place")
    return int(day)


def read_order(table: Table) -> None:
    """The Certification Track must have been read, since it gives the order on day 1 and in meetings."""
    state, entry = table.state, table.position["order"]
    seat, written = int(state.seat), [table.figure(item) for item in entry.items()]
    selecting = state.phase == Phase.SELECTION
    has_no_order = table.is_over or (phases.in_pause(state) and phases.after_work(state))
    if has_no_order or state.phase == Phase.NEXT_GOAL or (state.day == 0 and not has(_DRAFT, state.phase)):
        order, rule = [] if has_no_order else list(range(state.player_count)), "the seats go in their order"
        _check_who_is_placed(table, range(state.worker_count * (state.day > 0)))
    elif state.day == 0 or state.phase == Phase.MEETING or (selecting and state.day == 1):
        line_up_by_certification(state)
        order, rule = state.order[: state.worker_count].tolist(), "the Certification Track gives the order"
        if selecting and not table.position["seat"].given:
            seat = next((figure for figure in order if state.workstations[figure] == NONE), order[0])
        _check_who_is_placed(table, order[: order.index(seat)] if selecting else order * int(state.day > 0))
    else:
        _check_who_is_placed(table, range(state.worker_count))
        line_up_from_the_top(state)
        order, rule = state.order[: figures_today(state)].tolist(), "the figures work from the top down"
        if selecting:
            order, seat = _selection_order(table, order, written)
    entry.agrees(lambda _: written, order, f"{rule}: {', '.join(map(table.name, order)) or 'nobody'}")
    state.order[: len(order)] = order
    if has_no_order or state.phase == Phase.RESTOCKING:
        state.order_index = len(order)
    else:
        state.order_index = order.index(_paused_at(table, order) if phases.in_pause(state) else seat)
    if selecting:
        call_to_select(state)
    else:
        state.seat = seat


def _paused_at(table: Table, order: list[int]) -> int:
    entry = table["pause"]["figure"].needed("the figure that is about to work, or has just worked")
    figure = table.figure(entry)
    entry.require(figure in order, "she does not work on day 1")
    entry.require(
        figure < len(table.players) or table.state.pause != Pause.BEFORE_TURN, "only a player's turn can wait"
    )
    return figure


def _selection_order(table: Table, from_the_top: list[int], written: list[int]) -> tuple[list[int], int]:
    """The order is that of last night, which the figures that have moved no longer show."""
    entry, seat = table.position["order"], int(table.state.seat)
    if not table.position["seat"].given:  # the day is just beginning
        return from_the_top, from_the_top[0]
    if not entry.given and from_the_top[-1] == seat:
        return from_the_top, seat
    entry.needed("the order in which the figures stood last night; if nobody has moved yet, leave out seat instead")
    everyone = listing(map(table.name, sorted(from_the_top)))
    entry.require(sorted(written) == sorted(from_the_top), f"should list {everyone}, each once")
    waiting = written[written.index(seat) :]
    in_order = waiting == [figure for figure in from_the_top if figure in waiting]
    entry.require(in_order, f"{listing(map(table.name, waiting))} have yet to move, and do not stand in that order")
    return written, seat


def _check_who_is_placed(table: Table, placed: range | list[int]) -> None:
    for seat, worker, _ in table.each_worker():
        entry = worker["workstation"]
        if seat not in placed:
            entry.require(not entry.given, f"{table.name(seat)} has not chosen a workstation yet")
        elif not (table.broke_off and table.state.day == 1):
            entry.needed(f"where {table.name(seat)} stands, such as design_top")
