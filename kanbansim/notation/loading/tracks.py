"""The training tracks, the Certification Track and the Awards."""

from itertools import groupby

from kanbansim.compiler.bits import below, has, members, size
from kanbansim.engine.state import LACERDA, Phase
from kanbansim.engine.training import free_certification_spaces
from kanbansim.notation.loading.entries import Box, Entry, as_set, stack
from kanbansim.notation.loading.table import Table
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.terms import DEPARTMENT_NAMES, DEPARTMENTS, NONE, title


def read_training(table: Table) -> None:
    rules = table.rules
    for _, worker, player in table.each_worker():
        steps = worker["training"].table(DEPARTMENT_NAMES)
        player.training[:] = [steps[name].number(0, rules.expert_step) for name in DEPARTMENT_NAMES]
        player.certified = as_set(place for place, step in enumerate(player.training) if step >= rules.certified_step)
        player.expert = as_set(place for place, step in enumerate(player.training) if step == rules.expert_step)
    for department in range(DEPARTMENTS):
        _read_arrivals(table, department)
    _read_certification_spaces(table)


def _read_arrivals(table: Table, department: int) -> None:
    """Only the order of the markers on one step matters, so a person need number only those."""
    state, name, markers = table.state, DEPARTMENT_NAMES[department], []
    entries = [worker["arrivals"].table(DEPARTMENT_NAMES)[name] for worker in table.workers]
    for seat, _, player in table.each_worker():
        if player.training[department]:
            markers.append((int(player.training[department]), entries[seat].number(), seat))
        else:
            entries[seat].require(not entries[seat].number(), "a marker on step 0 has not arrived anywhere")
    markers.sort()
    for (step, arrival), group in groupby(markers, lambda marker: marker[:2]):
        if len(tied := [seat for _, _, seat in group]) > 1:
            shared = f"{listing(map(table.name, tied))} share step {step} of {title(name)}"
            entries[tied[-1]].require(not arrival, f"{shared}, and need different numbers: the greater is on top")
            table.assume(entries[tied[-1]], f"{shared}, and {table.name(tied[-1])} is taken to be on top")
    all_numbered = all(arrival for _, arrival, _ in markers)
    for place, (_, arrival, seat) in enumerate(markers, 1):
        state.players[seat].arrival[department] = arrival if all_numbered else place
        state.arrivals = max(state.arrivals, state.players[seat].arrival[department])


def _read_certification_spaces(table: Table) -> None:
    state, left_out = table.state, []
    for _, _, player in table.each_worker():
        player.certification_space = NONE
    for seat, worker, player in table.each_worker():
        entry, section = worker["certification"].table(("section", "space")), size(player.certified)
        entry["section"].agrees(Entry.number, section, f"the training shows {amount(section, 'certification')}")
        if reason := _off_the_track(table, seat):
            entry["space"].require(not entry["space"].given, f"{table.name(seat)} {reason}")
        elif entry["space"].given:
            space = entry["space"].number(1, int(table.rules.certification_space_counts[section])) - 1
            entry["space"].require(has(_open_spaces(table, seat), space), _why_not_open(table, seat, space))
            player.certification_space = space
        elif not table.broke_off:
            left_out.append((seat, entry["space"]))
    for seat, entry in left_out:
        spaces = list(members(_open_spaces(table, seat)))
        state.players[seat].certification_space = spaces[0]
        table.assume(entry, f"{table.name(seat)} is taken to be on space {spaces[0] + 1}")
    if state.phase == Phase.CERTIFICATION:
        table.position["phase"].require(state.players[state.seat].certified, "the seat to act is not certified")


def _off_the_track(table: Table, seat: int) -> str:
    state = table.state
    if state.phase == Phase.CERTIFICATION and seat == state.seat:
        return "is about to choose a space"
    if state.day > 0 or state.phase in (Phase.STARTING_PART, Phase.STARTING_DESIGN, Phase.OVER):
        return ""
    has_started = state.phase != Phase.GARAGE_PLANNING and seat < state.seat + (state.phase != Phase.STARTING_SPACE)
    return "" if has_started else "has not taken a space yet"


def _open_spaces(table: Table, seat: int) -> int:
    solo, section = table.rules.solo, size(table.state.players[seat].certified)
    free = int(free_certification_spaces(table.state, table.rules, section))
    if seat < len(table.players):
        return free
    last = table.rules.certification_space_counts[section] - 1
    return free & as_set(
        last - space if solo.spaces_from_right else space for space in solo.certification_spaces[seat - LACERDA]
    )


def _why_not_open(table: Table, seat: int, space: int) -> str:
    section = size(table.state.players[seat].certified)
    for other, _, player in table.each_worker():
        if (size(player.certified), player.certification_space) == (section, space):
            return f"{table.name(other)} is on space {space + 1} of section {section} too"
    return f"{table.name(seat)} never takes space {space + 1}"


def read_awards(table: Table) -> None:
    """No position says which tiles the Experts took, so those are dealt too."""
    state, rules = table.state, table.rules
    box = Box.of_names("Award", table.notation.award_tiles, table.chance)
    awards = table.position["awards"].table(DEPARTMENT_NAMES)
    entries = [awards[name].table(("tokens", "stack")) for name in DEPARTMENT_NAMES]
    stacks = [box.take_each(entry["stack"]) for entry in entries]
    taken = [
        (seat, department)
        for department, entry in enumerate(entries)
        for seat in _read_award_stack(table, department, entry, box, stacks[department])
    ]
    for seat, entry, player in table.each_player():
        state.ledger.seats[seat].award_taken[:] = NONE
        player.awards_seen |= below(DEPARTMENTS) * bool(rules.awards_face_up)
        seen = listing([title(DEPARTMENT_NAMES[department]) for department in members(player.awards_seen)] or ["none"])
        entry["awards_seen"].agrees(_departments_in, player.awards_seen, f"the training shows {seen}")
        player.awards_taken = sum(taker == seat for taker, _ in taken)
        entry["awards_taken"].agrees(Entry.number, player.awards_taken, f"the training shows {player.awards_taken}")
    for (seat, department), tile in zip(taken, box.deal(awards, [NONE] * len(taken)), strict=True):
        state.ledger.seats[seat].award_taken[department] = rules.award_kinds[tile]
    state.award_box = as_set(box.left)


def _departments_in(entry: Entry) -> int:
    return entry.names("department", DEPARTMENT_NAMES)


def _read_award_stack(table: Table, department: int, entry: Entry, box: Box, known: list[int]) -> list[int]:
    """Returns the seats that have taken a tile from it."""
    state, rules = table.state, table.rules
    experts = [seat for seat, _, player in table.each_worker() if has(player.expert, department)]
    tokens = max(0, rules.award_tokens - len(experts))
    state.award_tokens[department] = entry["tokens"].number(default=tokens)
    why = f"with {amount(len(experts), 'Expert')} here, the stack has at most {amount(tokens, 'token')}"
    entry["tokens"].require(state.award_tokens[department] <= tokens, why)

    dealt = len(range(department, min(rules.award_stack * DEPARTMENTS, rules.award_tile_count), DEPARTMENTS))
    takers = _takers(table, department, experts, dealt, entry["stack"])
    why = f"the stack began with {amount(dealt, 'tile')}, and the Experts have taken {len(takers)}"
    entry["stack"].agrees(lambda written: len(written.value), dealt - len(takers), why)
    tiles = known or [NONE] * (dealt - len(takers))
    stack(state.award_stacks[department], box.deal(entry["stack"], tiles))
    if NONE in tiles and (rules.awards_face_up or _is_choosing(table, department)):
        table.assume(entry["stack"], "the Awards are dealt at random")
    return takers


def _is_choosing(table: Table, department: int) -> bool:
    return table.phase == Phase.AWARD and table.state.turn.department == department


def _takers(table: Table, department: int, experts: list[int], dealt: int, written: Entry) -> list[int]:
    """The seats that have taken a tile here. Each of them has seen the stack, as has a seat that is choosing now."""
    state = table.state
    seats = sorted(
        (seat for seat in experts if seat < len(table.players)),
        key=lambda seat: state.players[seat].arrival[department],
    )
    if _is_choosing(table, department):
        is_last = seats[-1:] == [state.seat] and len(seats) <= dealt
        table.position["phase"].require(is_last, "the seat to act has not just become an Expert with an Award to take")
    for seat in seats[:dealt]:
        state.players[seat].awards_seen |= 1 << department
    fired_first = table.broke_off and len(written.items()) == dealt > 0
    return seats[:dealt][: -1 if _is_choosing(table, department) or fired_first else None]
