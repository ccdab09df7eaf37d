"""Things in plain view at a table that a position leaves out. None of them is ever filled in silently."""

from kanbansim.compiler.bits import has, size
from kanbansim.engine import phases
from kanbansim.engine.assembly import empty_spaces, is_full
from kanbansim.engine.layout import STATIONS_EACH
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.state import Phase
from kanbansim.notation.loading.entries import Entry
from kanbansim.notation.loading.moment import check_markers
from kanbansim.notation.loading.table import Table
from kanbansim.notation.outlook import sandra_has_moved, sandra_has_worked
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.terms import COUNTS, MODEL_NAMES, Department, title

_HOLDINGS = ("banked_shifts", "books", "vouchers", "speech", "parts", "desk", "upgraded", "training")


def read_markers(table: Table) -> None:
    """The Week and Production Cycle markers decide when the game ends. The order and the cars must have been read."""
    state, position = table.state, table.position
    if not position["weeks"].given:
        state.weeks = _likely_weeks(table)
    if not position["meeting_due"].given:
        state.meeting_due = _is_meeting_due(table)
    if not position["meetings"].given:
        state.meetings = _likely_meetings(table)
    check_markers(table)


def _sandras_stop(table: Table, department: int) -> int:
    """Its place on her round, which begins and ends at her desk."""
    sandra = table.rules.sandra
    return int(-sandra.distances[department, Department.ADMINISTRATION] % sandra.stops)


def _sandras_moves(table: Table) -> int:
    return max(0, table.state.day - 2) + sandra_has_moved(table.state)


def _stops_this_week(table: Table) -> int:
    """Less those before her starting place. A week is not over until she has worked at her desk."""
    state, sandra = table.state, table.rules.sandra
    ends_today = sandra_has_moved(state) and not sandra_has_worked(state)
    stop = _sandras_stop(table, sandra_department(state)) or sandra.stops * ends_today
    return stop - _sandras_stop(table, min(sandra.start // STATIONS_EACH, Department.ADMINISTRATION))


def _likely_weeks(table: Table) -> int:
    """Each of her moves takes her one stop on, and further only past departments that are full."""
    sandra, entry, moves = table.rules.sandra, table.position["weeks"], _sandras_moves(table)
    if not moves or "administration" in table.notation.rule_set.sandra.skips:
        return 0
    if not table.position["day"].given:
        entry.require(not table.state.meetings, "is missing, and cannot be worked out without the day: give either")
        table.assume(entry, "taken to be 0, since the day is left out too")
        return 0
    furthest = moves * (1 + sandra.skips_full * (len(table.workers) // STATIONS_EACH))
    weeks = max(0, -((_stops_this_week(table) - moves) // sandra.stops))
    if (weeks + 1) * sandra.stops + _stops_this_week(table) <= furthest:
        skips_often = len(table.workers) == MAX_PLAYERS  # then the least is too few for about one position in ten
        entry.require(
            not (weeks and skips_often), f"is missing, and by now it is {weeks} or more: give the Week marker"
        )
        table.assume(entry, f"taken to be {weeks}, from the day and Sandra's place")
    return int(weeks)


def _is_meeting_due(table: Table) -> bool:
    """One is due if the Pace Car has reached a striped space today."""
    state, rules = table.state, table.rules
    if not phases.in_work(state):
        return False
    by_sandra = rules.sandra.pace_car * (sandra_has_worked(state) and sandra_department(state) == Department.RND)
    if table["rnd"]["pace_car"].given and state.pace_car < by_sandra:
        return True
    could_claim = [
        state.players[seat].cars.sum()
        for seat in state.order[: state.order_index]
        if seat < state.worker_count
        and state.workstations[seat] // STATIONS_EACH in (Department.RND, Department.ADMINISTRATION)
    ]
    if state.pace_car < by_sandra + sum(could_claim) * rules.pace_per_claim:
        table.assume(table.position["meeting_due"], "taken to be false, though the Pace Car may have moved today")
    return False


def _likely_meetings(table: Table) -> int:
    state, rules, entry = table.state, table.rules, table.position["meetings"]
    if state.day <= 1:
        return 0
    if discards := len(table["meeting"]["discards"].items()):
        meetings = max(1, discards // (rules.room + len(table.players)) - (table.phase == Phase.NEXT_GOAL))
        table.assume(entry, f"taken to be {meetings}, from the {amount(discards, 'goal')} discarded")
        return meetings
    claims = sum(int(player.cars.sum()) for _, _, player in table.each_worker()) - state.turn.claims
    moved, visits = claims * rules.pace_per_claim, state.weeks + 1
    if moved + visits * rules.sandra.pace_car < rules.lap:
        return 0
    laps = (moved + state.weeks * rules.sandra.pace_car - state.pace_car + rules.lap // 2) // rules.lap
    under_way = state.meeting_due or phases.in_meeting(state)
    meetings = int(min(max(0, laps - under_way), state.day - 1))
    table.assume(entry, f"taken to be {meetings}, from the cars claimed and the Pace Car")
    return meetings


def start_work(table: Table) -> None:
    """A turn in Assembly begins by emptying the full models, which a player at a table may not have done yet."""
    state, rules = table.state, table.rules
    if table.phase == Phase.TURN and has(state.turn.departments, Department.ASSEMBLY) and not state.turn.shifts_spent:
        for model, name in enumerate(MODEL_NAMES):
            if state.assembly[model] and is_full(state, rules, model):
                empty_spaces(state, model)
                table.assume(table["assembly"]["spaces"], f"{title(name)} is full, so it is emptied as the turn begins")


def note_the_rest(table: Table) -> None:
    """Whatever else is left out is 0, empty or false."""
    if table.is_over:
        return
    for seat, entry, player in table.each_player():
        for key in table.notation.counts_of_the_past if table.state.day else ():
            entry[key].needed(f"{table.name(seat)}'s {COUNTS[key].phrase}, since these rules count them")
        may_have_doubled = (
            has(player.certified, Department.RND) and player.upgraded and not table["rnd"]["part_values"].given
        )
        _note(table, entry, *_HOLDINGS, *["double_upgraded"] * bool(may_have_doubled))
        if table.rules.delayed and player.parked and not any(map(_says_unflipped, entry["garages"].items())):
            table.assume(entry["garages"], "every tile under a car is taken to have been flipped")
    if table.state.day:
        _note(table, table["rnd"], "pace_car", "test_track")
        _note(table, table["assembly"], "spaces")
    _note(table, table["logistics"], "warehouses")
    _note_the_turn(table)
    if table.rules.factory_counts_vary and table.state.day:
        for tile in table.position["factory_goals"].items():
            if not tile.table(("group", "number", "tokens", "earned_by"))["earned_by"].given:
                table.assume(tile, "taken to have been earned by those who reach it now")
    if table.is_solo:
        _note(table, table["solo"], "pile", "upgraded", "retired", "kept_parts")
        for colleague in table.workers[1:]:
            _note(table, colleague, "training", "cars")


def _says_unflipped(garage: Entry) -> bool:
    return garage.table_or_its("car", ("tile", "unflipped"))["unflipped"].given


def _note_the_turn(table: Table) -> None:
    state, turn = table.state, table.state.turn
    if phases.in_turn(state) and turn.shifts_spent:
        keys = ["waiting", *["ordered", "took_voucher"] * has(turn.departments, Department.LOGISTICS)]
        could_name = has(turn.departments, Department.ADMINISTRATION) and size(turn.departments) == 1
        _note(table, table["turn"], *keys, *["departments"] * could_name)
    if table.phase == Phase.MEETING:
        last = state.order[(state.order_index - 1) % state.worker_count]
        if last >= state.player_count or state.players[last].played_goal:
            _note(table, table["meeting"], "passes")


def _note(table: Table, entry: Entry, *keys: str) -> None:
    if missing := [key for key in keys if not entry[key].given]:
        table.assume(entry, f"{listing(missing)} {'is' if len(missing) == 1 else 'are'} left out, and taken to be none")
