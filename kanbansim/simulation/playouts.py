"""Playing out each legal action of one position, many times, on reshuffles of what the acting seat cannot see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seating, play_on
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Ints, Record, blank, blanks
from kanbansim.engine.actions import CHOICES, Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.game import apply
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import STATE, State
from kanbansim.notation.history import bytes_of, state_from
from kanbansim.rules.terms import SOURCES
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records, win_share


class Sample(Record):
    """How one playout ended for the acting seat."""

    win: float
    pp: float
    lead: float  # over the rivals' mean; solo, the score
    pp_from: Annotated[Ints, SOURCES]


@entry
def _play_out(
    state: State, rules: Rules, choices: Choices, seating: Seating, seed: int, first: int, samples: Sequence[Sample]
) -> None:
    line, following = local(STATE), local(CHOICES)
    for number in range(len(samples) // choices.count):
        for choice in range(choices.count):
            copy_into(line, state)
            reshuffle(line, rules, state.seat, mix(mix(1, seed), first + number))
            apply(line, rules, following, choices.actions[choice])
            seating.playout += 1
            play_on(seating, line, rules, following)
            sample, player, everyone = samples[number * choices.count + choice], line.players[state.seat], 0
            for seat in range(line.player_count):
                everyone += line.players[seat].pp
            sample.win, sample.pp = win_share(line, state.seat), player.pp
            sample.lead = player.pp - (everyone - player.pp) / max(1, line.player_count - 1)
            for source in range(SOURCES):
                sample.pp_from[source] = player.pp_from[source]


@dataclass(frozen=True)
class Playouts:
    match: Match  # its first seating plays
    state: State
    choices: Choices

    @property
    def actions(self) -> list[int]:
        return self.choices.actions[: self.choices.count].tolist()

    def only(self, actions: Sequence[int]) -> Self:
        return replace(self, choices=choices_of(actions))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled record would lose its type."""
        return _unpickled, (self.match, bytes_of(self.state), self.actions)

    @property
    def cost(self) -> float:
        return self.match.cost * int(self.choices.count)

    def play(self, first: int, count: int) -> Records:
        """A row for each reshuffle, and a column for each action."""
        match, samples = self.match, blanks(Sample, count * int(self.choices.count))
        roster = Roster(match.bots, match.players)
        with roster.blaming_guests(lambda: "a playout"):
            _play_out(
                self.state, match.rules, self.choices, roster.seating(match.seatings[0]), match.seed, first, samples
            )
        return samples.reshape(count, self.choices.count)


def choices_of(actions: Sequence[int]) -> Choices:
    choices = blank(Choices)
    choices.count, choices.actions[: len(actions)] = len(actions), actions
    return choices


def _unpickled(match: Match, state: bytes, actions: list[int]) -> Playouts:
    return Playouts(match, state_from(state), choices_of(actions))
