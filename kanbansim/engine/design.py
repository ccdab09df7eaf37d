"""Design: the display, the three stacks, and selecting designs."""

from kanbansim.compiler.bits import below, bit, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import FIRST_STACK, Choices, offer_if
from kanbansim.engine.chance import draw, next_key, put_on, shuffle_under
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import capacity, receive, spend_shifts
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import CENTRAL, Player, State, Stream
from kanbansim.rules.limits import MAX_COLUMNS
from kanbansim.rules.terms import NONE, Department, Event, Source


@kernel
def deal_designs(state: State, rules: Rules) -> None:
    central = state.stacks[CENTRAL]
    shuffle_under(central, below(rules.design_count), next_key(state, Stream.DESIGNS), rules.design_identities)
    for row in range(rules.rows):
        for column in range(rules.columns):
            state.display[row, column] = draw(central) if central.height else NONE
    for row in range(rules.rows):
        for _ in range(min(rules.office_stack, central.height)):
            put_on(state.stacks[row], draw(central))


@kernel
def free_desk(player: Player, rules: Rules) -> int:
    return capacity(player, rules.desk, Department.DESIGN) - size(player.desk)


@kernel
def offer_designs(state: State, rules: Rules, choices: Choices, verb: int, from_stacks: bool) -> None:
    for row in range(rules.rows):
        for column in range(rules.columns):
            offer_if(state.display[row, column] != NONE, choices, verb, row * MAX_COLUMNS + column, 0, 0)
    if from_stacks:
        for stack in range(CENTRAL + 1):
            offer_if(state.stacks[stack].height > 0, choices, verb, FIRST_STACK + stack, 0, 0)


@kernel
def design_at(state: State, place: int) -> int:
    if place < FIRST_STACK:
        return int(state.display[place // MAX_COLUMNS, place % MAX_COLUMNS])
    stack = state.stacks[place - FIRST_STACK]
    return int(stack.cards[stack.height - 1])


@kernel
def take_design(state: State, place: int) -> None:
    state.players[state.seat].desk |= bit(design_at(state, place))
    if place < FIRST_STACK:
        state.display[place // MAX_COLUMNS, place % MAX_COLUMNS] = NONE
    else:
        state.stacks[place - FIRST_STACK].height -= 1


@kernel
def select_design(state: State, rules: Rules, place: int) -> None:
    design = design_at(state, place)
    spend_shifts(state, rules.select_shifts)
    take_design(state, place)
    if place < FIRST_STACK:
        receive(state, rules, rules.column_gains[place % MAX_COLUMNS], Source.BONUSES)
    else:
        restock_office(state, place - FIRST_STACK)
    fire(state, rules, Event.SELECT_DESIGN, state.seat, rules.design_model[design], rules.design_part[design], NONE)


@kernel
def restock_office(state: State, stack: int) -> None:
    """After a design is taken from the top of a stack."""
    if state.stacks[stack].height == 0 and state.stacks[CENTRAL].height > 0:
        put_on(state.stacks[stack], draw(state.stacks[CENTRAL]))


@kernel
def refill_display(state: State, rules: Rules) -> None:
    for row in range(rules.rows):
        gaps = rules.columns
        for column in range(rules.columns - 1, -1, -1):
            if state.display[row, column] != NONE:
                gaps -= 1
                state.display[row, gaps] = state.display[row, column]
        for column in range(gaps - 1, -1, -1):
            stack = state.stacks[row if state.stacks[row].height else CENTRAL]
            state.display[row, column] = draw(stack) if stack.height else NONE


@kernel
def clear_columns(state: State, rules: Rules, columns: int) -> None:
    """Shuffle the rightmost columns under Central, and refill."""
    removed = 0
    for row in range(rules.rows):
        for column in range(rules.columns - columns, rules.columns):
            if state.display[row, column] != NONE:
                removed |= bit(state.display[row, column])
                state.display[row, column] = NONE
    shuffle_under(state.stacks[CENTRAL], removed, next_key(state, Stream.DESIGNS), rules.design_identities)
    refill_display(state, rules)
