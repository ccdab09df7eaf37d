"""What a chapter of the guide is made of, and what it is made from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from kanbansim.reports.figures import Chart
from kanbansim.stats.estimates import Estimate, Margins, side_of
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.strategy.course import Course
from kanbansim.stats.table import Table
from kanbansim.storage.stored import StoredRun

Basis = Literal["experiment", "correlation"]
EXPERIMENT: Basis = "experiment"
CORRELATION: Basis = "correlation"


class GuideEvidence(RunEvidence):
    def __init__(self, run: StoredRun, margins: Margins) -> None:
        super().__init__(run)
        self.margins = margins

    @cached_property
    def course(self) -> Course:
        return Course(self.run)

    @cached_property
    def usual_days(self) -> int:
        """The median length of a game."""
        return round(self.run.games.select("days").median().collect().item() or 0)

    @property
    def third(self) -> int:
        """Of a usual game, in days."""
        return max(1, round(self.usual_days / 3))

    @property
    def result(self) -> str:
        """What a value in PP is a change in."""
        return "your final score" if self.players == 1 else "your final lead over the average rival"


@dataclass(frozen=True)
class Claim:
    case: str
    text: str  # whole sentences, with intervals
    basis: Basis
    is_headline: bool = False


@dataclass(frozen=True)
class Exhibit:
    """A table under its public name. On the page, `instead` stands in for it, and `hidden` columns are left out."""

    name: str
    table: Table
    basis: Basis
    charts: Sequence[Chart] = ()  # the first is the table's figure
    folded: bool = False
    hidden: tuple[str, ...] = ()
    instead: "Sequence[Exhibit] | None" = None

    @property
    def shown(self) -> Table:
        rows = [{name: cell for name, cell in row.items() if name not in self.hidden} for row in self.table.rows]
        return replace(self.table, rows=rows)


@dataclass(frozen=True)
class Chapter:
    anchor: str
    heading: str
    claims: list[Claim]
    exhibits: list[Exhibit]
    crib: list[Claim] = field(default_factory=list)  # the same advice in a few words

    @property
    def on_page(self) -> list[Exhibit]:
        each = (shown for one in self.exhibits for shown in ([one] if one.instead is None else one.instead))
        return [exhibit for exhibit in each if exhibit.table.rows]


def is_above(estimate: Estimate, level: float, tests: int = 1) -> bool:
    return side_of(estimate, -math.inf, level, tests) == "outside"


def is_below(estimate: Estimate, level: float, tests: int = 1) -> bool:
    return side_of(estimate, level, math.inf, tests) == "outside"


def share(estimate: Estimate) -> str:
    return f"{estimate.value:.0%}"
