"""Judging a set of like figures, such as the seats' shares of the wins, that should all be near one par."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from kanbansim.stats.estimates import BALANCE, Estimate, Margins, Verdict, side_of, worst

K = TypeVar("K")


@dataclass(frozen=True)
class Evenness(Generic[K]):
    figures: Mapping[K, Estimate]
    par: float
    margins: Margins
    tests: int

    @cached_property
    def verdicts(self) -> dict[K, Verdict]:
        return {key: BALANCE[self.margins.side(figure, self.par, self.tests)] for key, figure in self.figures.items()}

    @property
    def verdict(self) -> Verdict:
        """The set is as good as its worst."""
        return worst(self.verdicts.values())

    @property
    def worst_first(self) -> list[K]:
        """Those with the verdict of the whole set, the furthest from par first."""
        alike = (key for key, verdict in self.verdicts.items() if verdict == self.verdict)
        return sorted(alike, key=lambda key: -abs(self.figures[key].value - self.par))

    @property
    def most_gap(self) -> float:
        """A larger gap between any of them and par is ruled out."""
        return max(abs(end - self.par) for figure in self.figures.values() for end in figure.interval(self.tests))

    def is_surely_off(self, key: K) -> bool:
        """Whether it is measurably off par, by however little."""
        return side_of(self.figures[key], self.par, self.par, self.tests) == "outside"
