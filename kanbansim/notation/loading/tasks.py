"""The turn under way, and the choices that gains still owe."""

from kanbansim.compiler.bits import bit, has, set_of, size
from kanbansim.engine import phases
from kanbansim.engine.layout import STATIONS_EACH
from kanbansim.engine.state import MAX_OWED_CHOICES, Phase
from kanbansim.notation.actions import place_spelling
from kanbansim.notation.loading.entries import Entry
from kanbansim.notation.loading.spellings import gain_in
from kanbansim.notation.loading.table import Table
from kanbansim.rules.phrases import amount
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, NONE, SOURCE_NAMES, Department, Source, title

_WORK_OF = {Phase.PARKING: Department.RND, Phase.UPGRADE_SPACE: Department.RND, Phase.FORK: Department.ASSEMBLY}
_PHASES_OF = {
    "award_department": (Phase.AWARD,),
    "model": (Phase.UPGRADE_SPACE, Phase.FORK),
    "car": (Phase.PARKING, Phase.FORK),
    "car_at": (Phase.FORK,),
}
_OF_GAINS = set_of(
    Source.START, Source.CERTIFICATION, Source.AWARDS, Source.UPGRADES, Source.ASSEMBLY, Source.BONUSES, Source.EFFECTS
)
_MAY_OWE = phases.GAINS | phases.TASKS & ~bit(Phase.TURN)


def read_turn(table: Table) -> None:
    state, entry, early = table.state, table["turn"], table["owed"]["before_day_1"]
    entry.require(phases.in_turn(state) or not entry.given, "no turn is under way in this phase")
    if phases.in_turn(state):
        _read_work(table, entry)
        _read_task(table, entry)
    if phases.in_pause(state):
        _read_task(table, table["pause"])
    if phases.at_task(state) and phases.in_orientation(state):
        _read_task(table, early.needed("the gains that wait").table(("waiting", "award_department")))
    else:
        early.require(not early.given, "belongs only to a starting gain")
    _read_owed(table, table["owed"])


def _read_work(table: Table, entry: Entry) -> None:
    rules, turn, station = table.rules, table.state.turn, table.state.workstations[table.state.seat]
    own = int(station) // STATIONS_EACH
    turn.departments = bit(own) | entry["departments"].names("department", DEPARTMENT_NAMES)
    where = title(DEPARTMENT_NAMES[own])
    most = 1 + (own == Department.ADMINISTRATION)
    entry["departments"].require(
        size(turn.departments) <= most, f"from {where} one works in {amount(most, 'department')}"
    )

    shifts, left = int(rules.workstation_shifts[station]), entry["workstation_shifts_left"]
    turn.shifts_spent = entry["shifts_spent"].number(0, rules.most_shifts, shifts - left.number(0, shifts, shifts))
    turn.workstation_shifts = max(0, shifts - turn.shifts_spent)
    why = f"the workstation gave {amount(shifts, 'shift')}, and the turn has spent {turn.shifts_spent}"
    left.agrees(Entry.number, turn.workstation_shifts, why)
    turn.swaps = entry["swaps"].number(0, rules.recycling_swaps)
    turn.ordered, turn.took_voucher = entry["ordered"].switch(), entry["took_voucher"].switch()
    for key in ("ordered", "took_voucher"):
        entry[key].require(
            has(turn.departments, Department.LOGISTICS) or not entry[key].value, "needs work in Logistics"
        )
    turn.just_parked = entry["just_parked"].set_of(lambda garage: garage.number(1, rules.open_garages + 1) - 1)
    if (department := _WORK_OF.get(table.phase)) is not None:
        needs = f"needs a turn in {title(DEPARTMENT_NAMES[department])}"
        table.position["phase"].require(has(turn.departments, department), needs)


def _read_task(table: Table, entry: Entry) -> None:
    turn, waiting = table.state.turn, entry["waiting"].table(("shifts", "books", "vouchers"))
    turn.waiting_shifts = waiting["shifts"].number()
    turn.waiting_books, turn.waiting_vouchers = waiting["books"].number(), waiting["vouchers"].number()
    for key, its_phases in _PHASES_OF.items():
        if table.phase in its_phases:
            entry[key].needed(f"it in the phase {table.phase.name.lower()}")
        else:
            entry[key].require(not entry[key].given, f"does not belong in the phase {table.phase.name.lower()}")
    turn.department = max(0, entry["award_department"].among("department", DEPARTMENT_NAMES))
    turn.model, turn.car = (max(0, entry[key].among("model", MODEL_NAMES)) for key in ("model", "car"))
    if table.phase == Phase.FORK:
        turn.car_place = entry["car_at"].among("plate", table.notation.plates, place_spelling)
        entry["car_at"].require(table.rules.turning[turn.car_place] != NONE, "the conveyor has no fork there")


def _read_owed(table: Table, entry: Entry) -> None:
    """Choices between gains are made first, then steps, parts and designs."""
    state, owed = table.state, table.state.turn.owed
    if phases.in_gain(state):
        entry.needed("what the gain has yet to give")
    if not entry.given:
        owed.anything = bool(phases.at_task(state) and state.effects.owed[state.seat].any())
        return
    entry.require(table.rules.gains_need_choices, "by these rules no gain needs a choice")
    entry.require(has(_MAY_OWE, state.phase) or table.broke_off, "nothing can be owed in this phase")
    owed.anything = True
    owed.training, owed.parts, owed.designs = (entry[key].number() for key in ("training", "parts", "designs"))

    room = MAX_OWED_CHOICES if state.phase in (Phase.GAIN_CHOICE, Phase.OVER) else int(state.phase == Phase.PARKING)
    written, choices = entry["choices"].items(room, "choices"), table.notation.rule_set.choices()
    sources = [source.one_of("source of PP", SOURCE_NAMES) for source in entry["sources"].items(len(written))]
    owed.choice_count = len(written)
    for place, choice in enumerate(written):
        options = [gain_in(option, table.notation.gain_options) for option in choice.items()]
        choice.require(options in choices, "no gain of these rules offers this choice")
        packed = owed.choices[len(written) - 1 - place]
        packed.first_option, packed.option_count = sum(map(len, choices[: choices.index(options)])), len(options)
        packed.source = sources[place] if place < len(sources) else Source.BONUSES
        entry["sources"].require(has(_OF_GAINS, packed.source), "no gain's PP have this source")

    numbers = {
        Phase.GAIN_CHOICE: owed.choice_count,
        Phase.GAIN_TRAINING: owed.training,
        Phase.GAIN_PART: owed.parts,
        Phase.GAIN_DESIGN: owed.designs,
    }
    if phases.in_gain(state):
        first = next((phase for phase, number in numbers.items() if number), None)
        entry.require(first == table.phase, f"what is owed first does not fit the phase {table.phase.name.lower()}")
