"""An action is one integer: a verb, and up to three details of a byte each.

bits 24-30   bits 16-23   bits 8-15   bits 0-7
third        second       first       verb
"""

from enum import IntEnum
from typing import Annotated

from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Ints, Record, dtype_of
from kanbansim.rules.limits import MAX_COLUMNS, MAX_ROWS

# More than the 122 that R&D can offer from Administration at every capacity.
MAX_ACTIONS = 160

# A design is taken from a place: row * MAX_COLUMNS + column in the display, or FIRST_STACK + a stack's number.
FIRST_STACK = MAX_ROWS * MAX_COLUMNS


class Verb(IntEnum):
    PROCEED = 0  # the only action when nobody chooses
    PLACE_TILE = 1  # tile
    CERTIFICATION_SPACE = 2  # space
    STARTING_PART = 3  # part
    STARTING_DESIGN = 4  # place
    WORKSTATION = 5  # workstation
    END_TURN = 6
    TRAIN = 7  # department, with a Book
    TAKE_AWARD = 8  # kind
    NAME_DEPARTMENT = 9  # department
    RECYCLE = 10  # part given, part taken
    FLIP_TILE = 11  # garage
    CLAIM = 12  # place in the queue, design
    PARK = 13  # garage, tile
    UPGRADE = 14  # design, with a Voucher, as the Double Upgrade
    UPGRADE_SPACE = 15  # space
    PROVIDE = 16  # model, part, with a Voucher
    FORK = 17  # turning
    KANBAN_ORDER = 18  # card, way
    COLLECT = 19  # part, number
    TAKE_VOUCHER = 20
    SELECT_DESIGN = 21  # place
    PLAY_GOAL = 22  # goal, speaking on it
    SPEAK = 23  # place on the table
    PASS = 24
    NEXT_GOAL = 25  # goal
    RESTOCK = 26  # part leaving Recycling, part entering
    CHOOSE_GAIN = 27  # its number in rules.gain_options
    GAIN_STEP = 28  # department
    GAIN_PART = 29  # part
    GAIN_DESIGN = 30  # place


class Choices(Record):
    """The legal actions."""

    count: int
    actions: Annotated[Ints, MAX_ACTIONS]
    picked: int  # the place of the chosen one, if its bot said so


CHOICES = dtype_of(Choices)


@kernel
def encode(verb: int, first: int, second: int, third: int) -> int:
    return verb | int(first) << 8 | int(second) << 16 | int(third) << 24


@kernel
def offer(choices: Choices, verb: int, first: int, second: int, third: int) -> None:
    offer_if(True, choices, verb, first, second, third)


@kernel
def offer_if(is_legal: bool, choices: Choices, verb: int, first: int, second: int, third: int) -> None:
    """One that is not legal is overwritten by the next, which is faster than a branch that cannot be foreseen."""
    count = choices.count
    choices.actions[count] = encode(verb, first, second, third)
    choices.count = count + is_legal


@kernel
def pick(choices: Choices, place: int) -> int:
    """The action in that place. A fast bot that takes it this way spares a recorder the search for it."""
    choices.picked = place
    return int(choices.actions[place])


@kernel
def verb_of(action: int) -> int:
    return action & 255


@kernel
def decode(action: int) -> tuple[int, int, int, int]:
    """The verb and its details."""
    return action & 255, action >> 8 & 255, action >> 16 & 255, action >> 24
