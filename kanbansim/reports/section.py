"""Declaring the sections of a run's report. Each gets its JSON, its Python call and its place on the page from that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from kanbansim.reports.figures import Chart
from kanbansim.reports.tile_cards import Card
from kanbansim.stats.estimates import Margins
from kanbansim.stats.evidence import Evidence, RunEvidence
from kanbansim.stats.measures.family import always
from kanbansim.stats.table import NO_TABLE, Table

Tabulate = Callable[[RunEvidence, Margins], Table]
Cards = Callable[[RunEvidence, Margins], Sequence[Card]]


class Shown(Enum):
    """How a section's table stands on the page."""

    OPEN = auto()
    FOLDED = auto()
    NOT = auto()


@dataclass(frozen=True)
class Section:
    name: str
    tabulate: Tabulate
    chart: Callable[[Table], Chart] | None
    applies: Callable[[Evidence], bool]
    shown: Shown
    cards: Cards | None = None  # which stand on the page in place of the table

    def __call__(self, evidence: RunEvidence, margins: Margins) -> Table:
        return self.tabulate(evidence, margins) if self.applies(evidence) else NO_TABLE


@dataclass(frozen=True)
class Topic:
    """A heading of the page, and the sections under it in the order that they are declared."""

    anchor: str
    heading: str
    place: int  # the page runs from the lowest to the highest
    sections: list[Section] = field(default_factory=list)

    def section(
        self,
        chart: Callable[[Table], Chart] | None = None,
        applies: Callable[[Evidence], bool] = always,
        shown: Shown = Shown.OPEN,
        cards: Cards | None = None,
    ) -> Callable[[Tabulate], Section]:
        """Declare a function's table as a section, which takes the function's name."""

        def declare(tabulate: Tabulate) -> Section:
            self.sections.append(Section(tabulate.__name__, tabulate, chart, applies, shown, cards))
            return self.sections[-1]

        return declare
