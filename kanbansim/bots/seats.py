"""Calling any bot from compiled code, by address, so that adding a bot recompiles nothing else.

A bot is an entry `choose(state, rules, choices, mind, luck, playout)` that returns one of `choices`. It may write only
to `mind`, a record of its own kind. `luck` is its random number for this decision. `playout` differs for each
game or branch, and nothing that a bot remembers may outlast it.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from numba.core import types

from kanbansim.compiler.jit import INTERPRETED, address_of, emit_call, entry, kernel, teach_numba
from kanbansim.compiler.memory import copy_into
from kanbansim.compiler.records import Ints, Long, Record, dtype_of
from kanbansim.engine.actions import Choices
from kanbansim.engine.chance import luck_of
from kanbansim.engine.game import apply
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_PLAYERS

_interpreted: dict[int, Any] = {}


class Seat(Record):
    code: Long
    mind: Long


class Seating(Record):
    playout: Long
    seats: Annotated[Sequence[Seat], MAX_PLAYERS]


SEATING = dtype_of(Seating)


def seat_bot(seat: Seat, choose: Any, minds: Any) -> None:
    """`minds` is an array of one mind, which the caller keeps alive while the seat is in use."""
    if INTERPRETED:
        seat.code, seat.mind = id(choose), id(minds)
        _interpreted.update({id(choose): choose, id(minds): minds})
    else:
        seat.code, seat.mind = address_of(choose), minds.ctypes.data


def _call(choose: int, state: State, rules: Rules, choices: Choices, mind: int, luck: int, playout: int) -> int:
    return _interpreted[choose](state, rules, choices, _interpreted[mind][0], luck, playout)


def _emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    choose, state, rules, choices, mind, luck, playout = values
    callee = types.int64(*signature.args[1:4], types.voidptr, types.int64, types.int64)
    kind = context.call_conv.get_function_type(callee.return_type, callee.args)
    mind = builder.inttoptr(mind, context.get_value_type(types.voidptr))
    return emit_call(
        context,
        builder,
        builder.inttoptr(choose, kind.as_pointer()),
        callee,
        (state, rules, choices, mind, luck, playout),
    )


teach_numba(_call, lambda arguments: types.int64(*arguments), _emit)


@entry
def ask(seating: Seating, state: State, rules: Rules, choices: Choices) -> int:
    """The action that the acting seat's bot takes."""
    seat = seating.seats[state.seat]
    return _call(seat.code, state, rules, choices, seat.mind, luck_of(state), seating.playout)


@kernel
def take_seats(seating: Seating, roster: Sequence[Seat], bots: Ints, players: int) -> None:
    """For a new game."""
    seating.playout += 1
    for seat in range(players):
        copy_into(seating.seats[seat], roster[bots[seat]])


@kernel
def play_on(seating: Seating, state: State, rules: Rules, choices: Choices) -> None:
    while choices.count:
        apply(state, rules, choices, ask(seating, state, rules, choices))
