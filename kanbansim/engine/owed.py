"""The choices that a gain needs: between gains, and of a training step, a part or a design."""

from kanbansim.compiler.bits import below, bit, has, members
from kanbansim.compiler.jit import entry, kernel
from kanbansim.engine.actions import FIRST_STACK, Choices, Verb, offer
from kanbansim.engine.design import free_desk, refill_display, restock_office, take_design
from kanbansim.engine.effects import owe_next_effect
from kanbansim.engine.gains import can_pay, receive, store_parts
from kanbansim.engine.layout import Rules
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.phases import in_orientation
from kanbansim.engine.state import CENTRAL, Phase, State
from kanbansim.engine.training import take_step
from kanbansim.rules.limits import MAX_COLUMNS
from kanbansim.rules.terms import DEPARTMENTS, NONE, PARTS, Department


@entry  # to keep it out of the printed game's code
def ask_for_owed(state: State, rules: Rules) -> None:
    """After a task, go to the next choice that is owed, and drop whatever cannot be had (V1 to V4, V6)."""
    while not _asks(state, rules):
        if not owe_next_effect(state, rules):
            state.turn.owed.anything = False
            return


@kernel
def _asks(state: State, rules: Rules) -> bool:
    owed = state.turn.owed
    while owed.choice_count > 0:
        if open_options(state, rules):
            state.phase = Phase.GAIN_CHOICE
            return True
        owed.choice_count -= 1
    if owed.training > 0 and open_tracks(state):
        state.phase = Phase.GAIN_TRAINING
        return True
    owed.training = 0
    if owed.parts > 0 and open_parts(state, rules):
        state.phase = Phase.GAIN_PART
        return True
    owed.parts = 0
    if owed.designs > 0 and open_design_places(state, rules):
        state.phase = Phase.GAIN_DESIGN
        return True
    owed.designs = 0
    return False


@kernel
def open_options(state: State, rules: Rules) -> int:
    """Those of the choice at hand that the player can pay for, counted from its first."""
    choice, options = state.turn.owed.choices[state.turn.owed.choice_count - 1], 0
    for option in range(choice.option_count):
        options |= int(can_pay(state, rules.gain_options[choice.first_option + option], 0)) << option
    return options


@kernel
def open_tracks(state: State) -> int:
    return below(DEPARTMENTS) & ~state.players[state.seat].expert


@kernel
def open_parts(state: State, rules: Rules) -> int:
    parts = 0
    for part in range(PARTS):
        parts |= int(state.part_supply[part] > 0) << part
    return parts if free_storage(state.players[state.seat], rules) > 0 else 0


@kernel
def open_design_places(state: State, rules: Rules) -> int:
    player, places = state.players[state.seat], 0
    for row in range(rules.rows):
        for column in range(rules.columns):
            places |= int(state.display[row, column] != NONE) << row * MAX_COLUMNS + column
    for stack in range(CENTRAL + 1):
        if state.stacks[stack].height > 0 and has(player.certified, Department.DESIGN):
            places |= bit(FIRST_STACK + stack)
    return places if free_desk(player, rules) > 0 else 0


@kernel
def offer_owed(state: State, rules: Rules, choices: Choices) -> None:
    first, owed = 0, state.turn.owed
    if state.phase == Phase.GAIN_CHOICE:
        verb, numbers = Verb.CHOOSE_GAIN, open_options(state, rules)
        first = owed.choices[owed.choice_count - 1].first_option
    elif state.phase == Phase.GAIN_TRAINING:
        verb, numbers = Verb.GAIN_STEP, open_tracks(state)
    elif state.phase == Phase.GAIN_PART:
        verb, numbers = Verb.GAIN_PART, open_parts(state, rules)
    elif state.phase == Phase.GAIN_DESIGN:
        verb, numbers = Verb.GAIN_DESIGN, open_design_places(state, rules)
    else:
        raise NotImplementedError("a phase that nobody handles")
    for number in members(numbers):
        offer(choices, verb, first + number, 0, 0)


@kernel
def choose_gain(state: State, rules: Rules, option: int) -> None:
    owed = state.turn.owed
    owed.choice_count -= 1
    receive(state, rules, rules.gain_options[option], owed.choices[owed.choice_count].source)


@kernel
def gain_step(state: State, rules: Rules, department: int) -> None:
    state.turn.owed.training -= 1
    take_step(state, rules, department)


@kernel
def gain_part(state: State, part: int) -> None:
    state.turn.owed.parts -= 1
    state.part_supply[part] -= 1
    store_parts(state.players[state.seat], part, 1)


@kernel
def gain_design(state: State, rules: Rules, place: int) -> None:
    """It pays no column's bonus (V4)."""
    state.turn.owed.designs -= 1
    take_design(state, place)
    if place >= FIRST_STACK:
        restock_office(state, place - FIRST_STACK)
    elif in_orientation(state):  # no turn will end before the draft
        refill_display(state, rules)
