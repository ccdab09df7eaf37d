"""A game's moves: a byte for each decision, which is the chosen action's place among the legal ones.

With its seed and deal they give the whole game. So the order in which actions are offered is part of a run's format.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Long, Record, dtype_of, sequence
from kanbansim.engine.actions import MAX_ACTIONS, Choices
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State

assert MAX_ACTIONS <= 256  # a place must fit a byte


class Move(Record):
    place: Annotated[int, np.uint8]


class Cursor(Record):
    at: Long  # the next move to write or read


CURSOR = dtype_of(Cursor)
Tape = tuple[Sequence[Move], Cursor]


class WrongMoves(Exception):
    """They are not the moves of this game."""


def moves_from(stored: bytes) -> Sequence[Move]:
    """As a kernel takes them."""
    return sequence(np.frombuffer(bytearray(stored), dtype_of(Move)))


@kernel
def write_move(tape: Tape, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    """A recorder for `loop.play`. Past the end of the tape it only counts, which tells how long a tape is needed."""
    moves, cursor = tape
    if choices.count > 1:
        if cursor.at < len(moves):
            moves[cursor.at].place = _place_of(choices, action)
        cursor.at += 1
    return True


@kernel
def _place_of(choices: Choices, action: int) -> int:
    if choices.actions[choices.picked] == action:
        return choices.picked
    for place in range(choices.count):
        if choices.actions[place] == action:
            return place
    raise WrongMoves


@kernel
def read_move(tape: Tape, state: State, rules: Rules, choices: Choices) -> int:
    """A chooser for `loop.play`. Stored moves may be anyone's, so each is checked."""
    moves, cursor = tape
    if cursor.at >= len(moves) or moves[cursor.at].place >= choices.count:
        raise WrongMoves
    cursor.at += 1
    return int(choices.actions[moves[cursor.at - 1].place])
