"""How a game came to its position, kept small: where it began, and a byte for each decision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kanbansim.engine.actions import Choices
from kanbansim.engine.layout import Rules
from kanbansim.engine.moves import WrongMoves
from kanbansim.engine.state import STATE, State
from kanbansim.notation.steps import Step, steps_from
from kanbansim.rules.terms import NONE


@dataclass(frozen=True)
class History:
    stretches: tuple[tuple[bytes, bytes], ...] = ()  # each a position and the moves from it; a reshuffle starts one

    def going_on_from(self, state: State) -> "History":
        played = (stretch for stretch in self.stretches if stretch[1])
        return History((*played, (bytes_of(state), b"")))

    def after(self, moves: Iterable[int]) -> "History":
        *earlier, (start, made) = self.stretches
        return History((*earlier, (start, made + bytes(moves))))

    def steps(self, rules: Rules) -> list[Step]:
        return [step for start, moves in self.stretches for step in steps_so_far(state_from(start), rules, moves)]


def steps_so_far(start: State, rules: Rules, moves: bytes) -> list[Step]:
    """Of a game that need not be over. It raises WrongMoves unless all the moves are legal."""
    left = iter(moves)
    steps = steps_from(start, rules, next_move, left)
    if next(left, None) is not None:
        raise WrongMoves
    return steps


def next_move(left: Iterator[int], state: State, rules: Rules, choices: Choices) -> int:
    """A chooser for `steps_from`, which stops when the moves run out."""
    place = next(left, NONE)
    if place >= choices.count:
        raise WrongMoves
    return NONE if place == NONE else int(choices.actions[place])


def moves_of(steps: Iterable[Step]) -> bytes:
    return bytes(step.legal.index(step.taken) for step in steps if step.is_decision)


def bytes_of(state: State) -> bytes:
    record: Any = state
    return record.tobytes()


def state_from(stored: bytes) -> State:
    return np.frombuffer(bytearray(stored), STATE)[0]
