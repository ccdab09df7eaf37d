"""Playing games and counting what each player ends with, so that any achievement can be scored on them later."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import SEATING, Seat, play_on, take_seats
from kanbansim.compiler.bits import size
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Record, blanks, sequence
from kanbansim.engine import layout, packing
from kanbansim.engine.actions import CHOICES
from kanbansim.engine.counts import count_of
from kanbansim.engine.game import new_game
from kanbansim.engine.scoring import standing
from kanbansim.engine.state import STATE
from kanbansim.rules.forms import Count
from kanbansim.rules.terms import Source
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcome, Outcomes, Records, record_outcome

# A player's amounts: Speech tokens, PP without the Final Goal, the tie-breaks as one number, and then each count.
TOKENS, OTHER_PP, TIE_BREAK, FIRST_COUNT = range(4)
_TIE_STEP = 256  # more than any tie-break counts
TIE_BREAKS = _TIE_STEP**3


class Amount(Record):
    amount: int


@entry
def _play_and_count(
    rules: layout.Rules,
    roster: Sequence[Seat],
    seed: int,
    outcomes: Sequence[Outcome],
    counts: Sequence[layout.Count],
    amounts: Sequence[Amount],
) -> None:
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = 0
    for number in range(len(outcomes)):
        outcome = outcomes[number]
        take_seats(seating, roster, outcome.bots, rules.player_count)
        new_game(state, rules, choices, seed, outcome.deal)
        play_on(seating, state, rules, choices)
        record_outcome(outcome, state, rules)
        for seat in range(state.player_count):
            player, first = state.players[seat], (number * state.player_count + seat) * (FIRST_COUNT + len(counts))
            tokens_back = size(state.ledger.seats[seat].achievements_scored) * rules.scoring.speech
            pp, cars, tested, shifts = standing(player, player.pp - player.pp_from[Source.FINAL_GOAL] + tokens_back)
            amounts[first + TOKENS].amount = player.slotted_speech + player.generic_speech
            amounts[first + OTHER_PP].amount = pp
            amounts[first + TIE_BREAK].amount = (cars * _TIE_STEP + tested) * _TIE_STEP + shifts
            for place in range(len(counts)):
                amounts[first + FIRST_COUNT + place].amount = count_of(player, rules, counts[place])


class Finals(NamedTuple):
    outcomes: Outcomes
    amounts: NDArray[np.int32]  # a row for each game, with one player's after another


@dataclass(frozen=True)
class Counting:
    """The job of playing a match and counting its final positions."""

    match: Match
    counts: Sequence[Count]

    @property
    def cost(self) -> float:
        return self.match.cost

    @cached_property
    def _packed(self) -> Records:
        packed = blanks(layout.Count, len(self.counts))
        for record, count in zip(packed, self.counts, strict=True):
            packing.pack_count(record, count, self.match.rule_set)
        return packed

    def __getstate__(self) -> dict[str, Any]:
        """Without the packed counts: a pickled record loses its type."""
        return {"match": self.match, "counts": self.counts}

    def play(self, first: int, count: int) -> Finals:
        match, width = self.match, self.match.players * (FIRST_COUNT + len(self.counts))
        outcomes, amounts = match.dealt(blanks(Outcome, count), first), blanks(Amount, count * width)
        roster = Roster(match.bots, match.players)
        with roster.blaming_guests(lambda: f"game {first + outcomes['finished'].sum()}"):
            _play_and_count(
                match.rules, roster.seats, match.seed, sequence(outcomes), sequence(self._packed), sequence(amounts)
            )
        return Finals(outcomes, np.array(amounts["amount"]).reshape(count, width))
