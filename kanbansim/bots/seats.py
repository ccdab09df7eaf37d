"""Calling any bot from compiled code, by address, so that adding a bot recompiles nothing else.

A bot is an entry `choose(state, rules, choices, mind, luck, playout)` that returns one of `choices`. Apart from
`actions.pick`, it may write only to `mind`, a record of its own kind. `luck` is its random number for this decision.
`playout` differs for each game or branch, and nothing that a bot remembers may outlast it.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from kanbansim.compiler.calls import call_at, entry_address, record_address, record_at
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into
from kanbansim.compiler.records import Ints, Long, Record, dtype_of
from kanbansim.engine.actions import Choices
from kanbansim.engine.chance import luck_of
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play, record_nothing
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_PLAYERS


class Seat(Record):
    code: Long
    mind: Long


class Seating(Record):
    playout: Long
    seats: Annotated[Sequence[Seat], MAX_PLAYERS]


SEATING = dtype_of(Seating)


def seat_bot(seat: Seat, choose: Any, minds: Any) -> None:
    """`minds` is an array of one mind, which the caller keeps alive while the seat is in use."""
    seat.code, seat.mind = entry_address(choose), record_address(minds)


@entry
def ask(seating: Seating, state: State, rules: Rules, choices: Choices) -> int:
    """The action that the acting seat's bot takes."""
    seat = seating.seats[state.seat]
    return call_at(seat.code, state, rules, choices, record_at(seat.mind), luck_of(state), seating.playout)


@kernel
def take_seats(seating: Seating, roster: Sequence[Seat], bots: Ints, players: int) -> None:
    """For a new game."""
    seating.playout += 1
    for seat in range(players):
        copy_into(seating.seats[seat], roster[bots[seat]])


@kernel
def play_on(seating: Seating, state: State, rules: Rules, choices: Choices) -> None:
    """Let the bots finish the game."""
    play(state, rules, choices, ask, seating, record_nothing, None)
