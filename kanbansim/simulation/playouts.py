"""Playing out each legal action of one position, many times, on reshuffles of what the acting seat cannot see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seating, play_on
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Reals, Record, blanks
from kanbansim.engine.actions import CHOICES, MAX_ACTIONS, Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.game import apply
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import STATE, State
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records, win_share


class Sample(Record):
    win: Annotated[Reals, MAX_ACTIONS]
    pp: Annotated[Reals, MAX_ACTIONS]


@entry
def _play_out(
    state: State, rules: Rules, choices: Choices, seating: Seating, seed: int, first: int, samples: Sequence[Sample]
) -> None:
    line, following = local(STATE), local(CHOICES)
    for number in range(len(samples)):
        for choice in range(choices.count):
            copy_into(line, state)
            reshuffle(line, rules, state.seat, mix(mix(1, seed), first + number))
            apply(line, rules, following, choices.actions[choice])
            seating.playout += 1
            play_on(seating, line, rules, following)
            samples[number].win[choice] = win_share(line, state.seat)
            samples[number].pp[choice] = line.players[state.seat].pp


@dataclass(frozen=True)
class Playouts:
    match: Match  # its first seating plays
    state: State
    choices: Choices

    @property
    def cost(self) -> float:
        return self.match.cost * int(self.choices.count)

    def play(self, first: int, count: int) -> Records:
        match, samples = self.match, blanks(Sample, count)
        roster = Roster(match.bots, match.players)
        with roster.blaming_guests(lambda: "a playout"):
            _play_out(
                self.state, match.rules, self.choices, roster.seating(match.seatings[0]), match.seed, first, samples
            )
        return samples
