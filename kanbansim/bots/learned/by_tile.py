"""A bot that plays with a practised network when certain Final Goals are in play, and as shipped otherwise."""

from kanbansim.bots.seats import Seat
from kanbansim.compiler.bits import has
from kanbansim.compiler.calls import call_at, record_at
from kanbansim.compiler.jit import entry
from kanbansim.compiler.records import Long, Record
from kanbansim.engine.actions import Choices
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State


class ByTile(Record):
    shipped: Seat
    practised: Seat
    tiles: Long  # as a set


@entry
def choose_by_tile(state: State, rules: Rules, choices: Choices, own: ByTile, luck: int, playout: int) -> int:
    seat = own.practised if has(own.tiles, state.final_goal) else own.shipped
    return call_at(seat.code, state, rules, choices, record_at(seat.mind), luck, playout)
