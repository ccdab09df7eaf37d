"""Where every design is, and what the upgraded ones have done to R&D."""

from collections.abc import Sequence
from itertools import permutations

from kanbansim.compiler.bits import has, members, size
from kanbansim.engine.gains import capacity
from kanbansim.engine.state import CENTRAL, Phase
from kanbansim.notation.loading.entries import Box, Entry, as_set, stack
from kanbansim.notation.loading.spellings import design_in
from kanbansim.notation.loading.table import Table
from kanbansim.rules.forms import Gain
from kanbansim.rules.limits import MAX_DESIGNS
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.terms import MODEL_NAMES, NONE, PART_NAMES, Department, title


def read_designs(table: Table) -> None:
    state, rules, design, solo = table.state, table.rules, table["design"], table["solo"]
    box = Box("design", table.notation.designs, design_in, table.chance)

    def with_parts(entry: Entry, designs: list[int]) -> list[int]:
        entry.require(not as_set(set(designs) - {NONE}) & ~rules.designs_with_parts, "holds a design with no part")
        return designs

    for _, entry, player in table.each_player():
        player.desk = as_set(box.take_seen(entry["desk"]))
        room = capacity(player, rules.desk, Department.DESIGN)
        entry["desk"].require(size(player.desk) <= room, f"has {size(player.desk)} designs, and the desk holds {room}")
        player.upgraded = as_set(with_parts(entry["upgraded"], box.take_seen(entry["upgraded"])))
    state.solo.upgraded = as_set(with_parts(solo["upgraded"], box.take_seen(solo["upgraded"])))
    state.solo.retired = as_set(with_parts(solo["retired"], box.take_seen(solo["retired"])))

    rows = design["display"].needed("its rows of designs, each from left to right").items()
    design["display"].require(len(rows) == rules.rows, f"should have {amount(rules.rows, 'row')}")
    for number, row in enumerate(rows):
        row.require(len(row.items()) == rules.columns, f"should have {rules.columns} designs, with null for a gap")
        state.display[number, : rules.columns] = box.take_each(row)

    offices = design["first_office"].items(rules.rows, "stacks")
    design["first_office"].require(
        len(offices) in (0, rules.rows), "should have a stack for each row, with [] for an empty one"
    )
    written = [_stack_in(entry, box) for entry in (*offices, design["central"])]
    pile = with_parts(solo["pile"], _stack_in(solo["pile"], box))
    stack(state.solo.pile, box.deal(solo["pile"], pile, among=rules.designs_with_parts))
    if not offices:
        written[:0] = _likely_offices(table, len(box.left) - written[0].count(NONE))
    dealt = [box.deal(design["first_office"], cards) for cards in written[:-1]]
    dealt.append(box.deal_the_rest(design["central"], written[-1]))
    for number, cards in zip((*range(rules.rows), CENTRAL), dealt, strict=True):
        stack(state.stacks[number], cards)
    if any(cards and cards[:1] != known[:1] for cards, known in zip(dealt, written, strict=True)):
        table.assume(design, "a stack's top design is left out, and is dealt at random")


def _stack_in(entry: Entry, box: Box) -> list[int]:
    """A number stands for so many designs that cannot be seen."""
    cards = []
    for item in entry.items() if isinstance(entry.value, list | tuple | None) else [entry]:
        cards += [NONE] * item.number(0, MAX_DESIGNS) if isinstance(item.value, int | float) else [box.take(item)]
    return cards


def _likely_offices(table: Table, left: int) -> list[list[int]]:
    """A guess at the First Office stacks, which run out before Central is touched."""
    rules = table.rules
    central = max(0, rules.design_count - rules.rows * (rules.columns + rules.office_stack))
    each = int(min(rules.office_stack, max(0, left - central) // rules.rows))
    if left > 0:
        table.assume(table["design"]["first_office"], f"each is taken to hold {amount(each, 'design')}")
    return [[NONE] * each for _ in range(rules.rows)]


def read_upgrades(table: Table) -> None:
    state, rules, rnd = table.state, table.rules, table["rnd"]
    upgraded = state.solo.upgraded | state.solo.retired | sum(player.upgraded for _, _, player in table.each_player())
    models = rnd["upgrades"].table(MODEL_NAMES)
    for model, name in enumerate(MODEL_NAMES):
        entry, designs = models[name].table(("spaces", "parts")), upgraded & rules.model_designs[model]
        parts = state.upgraded_parts[model] = _parts_of(table, designs)
        shown = f"the {title(name)} Upgraded Designs show {_part_names(parts)}"
        entry["parts"].agrees(lambda parts: parts.names("part", PART_NAMES), parts, shown)
        _read_covered_spaces(table, model, entry["spaces"], designs)

    upgrades = [size(upgraded & designs) for designs in rules.part_designs]

    def step(part: int, doubled: bool) -> int:
        return int(min((upgrades[part] - doubled) * rules.upgrade_steps + doubled * rules.double_steps, rules.top_step))

    values, entry = rnd["part_values"].table(PART_NAMES), rnd["double_upgraded_parts"]

    def looks_doubled(part: int) -> bool:
        single, double = (rules.part_values[step(part, doubled)] for doubled in (False, True))
        return single != double and values[PART_NAMES[part]].number(default=NONE) == double

    by_value = as_set(part for part, count in enumerate(upgrades) if count and looks_doubled(part))
    state.doubled_parts = entry.names("part", PART_NAMES) if entry.given else by_value
    _check_double_upgrades(table, entry)
    for part, name in enumerate(PART_NAMES):
        doubled = bool(has(state.doubled_parts, part))
        state.part_steps[part] = step(part, doubled)
        value = rules.part_values[state.part_steps[part]]
        why = (
            f"with {amount(upgrades[part], 'Upgraded Design')}{', one of them doubled,' * doubled} it is worth {value}"
        )
        values[name].agrees(Entry.number, value, why)


def _parts_of(table: Table, designs: int) -> int:
    return as_set({table.rules.design_part[design] for design in members(designs)})


def _part_names(parts: int) -> str:
    return listing([title(PART_NAMES[part]) for part in members(parts)] or ["no part"])


def _read_covered_spaces(table: Table, model: int, entry: Entry, designs: int) -> None:
    state, name = table.state, MODEL_NAMES[model]
    spaces = table.notation.rule_set.models[name].upgrade_spaces
    upgraded = amount(size(designs), f"{title(name)} Upgraded Design")
    entry.require(
        size(designs) <= len(spaces), f"there are {upgraded}, and the model has {amount(len(spaces), 'space')}"
    )
    choosing = table.phase == Phase.UPGRADE_SPACE and state.turn.model == model
    if choosing:
        table["turn"]["model"].require(
            state.players[state.seat].upgraded & designs, "the seat to act has not upgraded this model"
        )
    count = size(designs) - int(choosing)
    if entry.given:
        covered = entry.set_of(lambda space: space.number(1, len(spaces)) - 1)
        entry.require(size(covered) == count, f"lists {size(covered)}, and with {upgraded} there must be {count}")
    else:
        covered = as_set(richest_first(spaces)[:count])
        if 0 < count < len(spaces):
            table.assume(entry, f"taken to be {listing(str(space + 1) for space in members(covered))}, which pay most")
    state.covered_spaces[model] = covered


def richest_first(spaces: Sequence[Gain]) -> list[int]:
    return sorted(range(len(spaces)), key=lambda at: (-spaces[at].pp, -spaces[at].shifts, -spaces[at].books))


def _check_double_upgrades(table: Table, entry: Entry) -> None:
    candidates = []
    for seat, written, player in table.each_player():
        player.double_upgraded = written["double_upgraded"].switch()
        if player.double_upgraded:
            written["double_upgraded"].require(
                has(player.certified, Department.RND), f"{table.name(seat)} is not certified in R&D"
            )
            candidates.append(_parts_of(table, player.upgraded))
    doubled = list(members(table.state.doubled_parts))
    entry.require(
        len(doubled) == len(candidates),
        f"has {amount(len(doubled), 'part')}, and double_upgraded is true of {amount(len(candidates), 'player')}",
    )
    matched = any(all(map(has, candidates, order)) for order in permutations(doubled))
    entry.require(matched, "each must be on an Upgraded Design of a different player who has double_upgraded")
