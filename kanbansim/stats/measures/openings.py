"""Starting spaces and day-1 workstations, each forced in a copy of the game."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.stats.evidence import Evidence
from kanbansim.stats.experiments import branches, duels
from kanbansim.stats.measures.family import Figures, each, measures
from kanbansim.stats.measures.gains import worth
from kanbansim.stats.measures.seats import seats


class Opening:
    """The measures of one experiment on a choice that every seat makes."""

    def __init__(self, experiment: str, choices: Callable[[Evidence], Sequence[str]]) -> None:
        self._branches, self._duels, self._choices = branches(experiment), duels(experiment), choices
        prefix = experiment + ".seat_{seat}.{choice}"
        self.worth = measures(prefix + ".{figure}", each(seats, choices), self._branches)(self._worth)
        self.duel = measures(prefix + ".above_{rival}", self._rivals, self._duels)(self._duel)

    def tried(self, evidence: Evidence) -> list[tuple[int, str]]:
        """The choices that were ever open to each seat."""
        open_to = {seat: evidence.sums(self._branches).names("arm", seat=seat) for seat in seats(evidence)}
        return [(seat, choice) for seat in open_to for choice in self._choices(evidence) if choice in open_to[seat]]

    def _rivals(self, evidence: Evidence) -> Iterator[tuple[int, str, str]]:
        for seat in seats(evidence):
            yield from ((seat, *pair) for pair in itertools.permutations(self._choices(evidence), 2))

    def _worth(self, evidence: Evidence, seat: int, choice: str) -> Figures:
        sums = evidence.sums(self._branches)
        return worth(sums, arm=choice, seat=seat) | {"bot_chose": sums.mean("rate", "reference", arm=choice, seat=seat)}

    def _duel(self, evidence: Evidence, seat: int, choice: str, rival: str) -> Figures:
        """The first's lead over the second's, at the moments when both were open."""
        if choice > rival:
            return {"lead": self.duel(evidence, seat, rival, choice)["lead"] * -1}
        return {"lead": evidence.sums(self._duels).mean("pp", "lead", seat=seat, arm=choice, arm_right=rival)}


def _spaces(evidence: Evidence) -> list[str]:
    return [str(space) for space, _ in enumerate(evidence.rule_set.certification_track["0"], 1)]


STARTING_SPACES = Opening("starting_spaces", _spaces)
FIRST_WORKSTATIONS = Opening("first_workstations", lambda _: WORKSTATION_NAMES)
