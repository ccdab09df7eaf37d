"""A script: the actions that a seat means to take in a row, before anybody else acts. A bot does the rest."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Any

from kanbansim.bots.seats import Seating, ask
from kanbansim.compiler.bits import below, bit, has, members
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Bits, Ints, Record, blanks, dtype_of
from kanbansim.engine.actions import Choices, Verb, decode
from kanbansim.engine.design import design_at
from kanbansim.engine.layout import Rules
from kanbansim.engine.phases import in_meeting, in_orientation, in_selection, in_turn, is_automatic
from kanbansim.engine.state import Phase, State
from kanbansim.rules.terms import NONE

MOST_STEPS = 60  # a turn of the printed game has under 30
LEFT_OPEN = NONE  # in a script: a step that turns on a design not yet seen, which the bot chooses

Actions = tuple[int, ...]


class Stage(IntEnum):
    SETUP = 0
    WORKSTATION = 1
    WORK = 2
    MEETING = 3
    OTHER = 4  # a gain between turns, or the solo game's swap in Recycling


class Script(Record):
    count: int
    actions: Annotated[Ints, MOST_STEPS]


class Cursor(Record):
    """How far a script has been followed. All 0 is its start."""

    taken: Bits
    has_begun: bool
    has_ended: bool


CURSOR = dtype_of(Cursor)
Scripted = tuple[Script, Cursor, State, Seating]  # with the position that the script starts from


def packed(scripts: Sequence[Actions]) -> Any:
    records = blanks(Script, len(scripts))
    for record, actions in zip(records, scripts, strict=True):
        record.count = min(len(actions), MOST_STEPS)
        record.actions[: record.count] = actions[:MOST_STEPS]
    return records


@kernel
def stage_of(state: State) -> int:
    if in_orientation(state):
        return Stage.SETUP.value
    if in_selection(state):
        return Stage.WORKSTATION.value
    if in_turn(state):
        return Stage.WORK.value
    return Stage.MEETING.value if in_meeting(state) else Stage.OTHER.value


@kernel
def goes_on(start: State, state: State) -> bool:
    """Whether a later position is still in the script's reach. Others act after a workstation or a speech."""
    stage = stage_of(start)
    if stage == Stage.WORKSTATION or stage == Stage.MEETING or is_automatic(state):
        return False
    return state.seat == start.seat and state.day == start.day and stage_of(state) == stage


@kernel
def is_unseen_award(start: State, state: State) -> bool:
    """A choice from a stack that the seat had not looked at. No script holds it."""
    return state.phase == Phase.AWARD and not has(start.players[start.seat].awards_seen, state.turn.department)


@kernel
def takes_unseen_design(start: State, state: State, action: int) -> bool:
    verb, place, _, _ = decode(action)
    takes = verb == Verb.SELECT_DESIGN or verb == Verb.GAIN_DESIGN or verb == Verb.STARTING_DESIGN
    return takes and design_at(state, place) != design_at(start, place)


@kernel
def next_in_script(script: Script, cursor: Cursor, start: State, state: State, choices: Choices) -> int:
    """The first of its remaining actions that is legal, or LEFT_OPEN."""
    cursor.has_ended = cursor.has_ended or (cursor.has_begun and not goes_on(start, state))
    cursor.has_begun = True
    if cursor.has_ended or is_unseen_award(start, state):
        return LEFT_OPEN
    for place in members(below(script.count) & ~cursor.taken):
        action = int(script.actions[place])
        is_legal = action == LEFT_OPEN
        for number in range(choices.count):
            is_legal |= choices.actions[number] == action
        if is_legal:
            cursor.taken |= bit(place)
            return action
    return LEFT_OPEN


@kernel
def ask_unless_scripted(scripted: Scripted, state: State, rules: Rules, choices: Choices) -> int:
    """A chooser for the game loop."""
    script, cursor, start, seating = scripted
    action = next_in_script(script, cursor, start, state, choices)
    return ask(seating, state, rules, choices) if action == LEFT_OPEN else action
