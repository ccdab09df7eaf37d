"""Steering any bot for an experiment: giving it a starting space, or letting it believe other rules."""

from collections.abc import Sequence
from typing import NamedTuple

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seat, seat_bot
from kanbansim.compiler.calls import call_at, record_address, record_at
from kanbansim.compiler.jit import entry
from kanbansim.compiler.records import Long, Record, blanks
from kanbansim.engine.actions import Choices, decode
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import Phase, State
from kanbansim.rules.terms import NONE


class _Steered(Record):
    bot: Seat
    believed: Long  # the address of the rules that it is shown
    space: int


@entry
def _choose_steered(state: State, rules: Rules, choices: Choices, own: _Steered, luck: int, playout: int) -> int:
    if state.phase == Phase.STARTING_SPACE:
        for number in range(choices.count):
            if decode(choices.actions[number])[1] == own.space:
                return choices.actions[number]
    return call_at(own.bot.code, state, record_at(own.believed), choices, record_at(own.bot.mind), luck, playout)


class Steer(NamedTuple):
    bot: int  # its number in the roster
    believed: Rules  # these may differ from the game's in prices alone
    space: int = NONE


class Steering:
    """`seats` has one for each steer, and stands in for a roster's while this object lives."""

    def __init__(self, roster: Roster, steers: Sequence[Steer]) -> None:
        self.seats = blanks(Seat, len(steers))
        self._roster, self._minds, self._rules = roster, blanks(_Steered, len(steers)), blanks(Rules, len(steers))
        for number, steer in enumerate(steers):
            own = slice(number, number + 1)
            self._rules[number] = steer.believed
            self._minds[number] = roster.seats[steer.bot], record_address(self._rules[own]), steer.space
            seat_bot(self.seats[number], _choose_steered, self._minds[own])
