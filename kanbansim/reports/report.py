"""The one way to report. A `Report` gives a command's page, its terminal output, its JSON and its Python result.

It is made of topics. A topic declares sections, which are tables, and findings, which are sentences. Both are functions
of the report's evidence.
"""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar
from weakref import WeakKeyDictionary

from markupsafe import Markup

from kanbansim.errors import BadInput, unknown
from kanbansim.reports.figures import Chart, Charts
from kanbansim.reports.finding import Finding
from kanbansim.reports.pages import render, write_page
from kanbansim.stats.table import NO_TABLE, Table

E = TypeVar("E")  # the evidence: any object that is compared by identity
Basis = Literal["experiment", "correlation"]


class Shown(Enum):
    """How a section's table stands on the page."""

    OPEN = auto()
    FOLDED = auto()
    NOT = auto()


@dataclass(frozen=True, eq=False)
class Section(Generic[E]):
    """A table under the name of its function. Call it for the table, which is worked out once."""

    tabulate: Callable[[E], Table]
    chart: Callable[[Table], Chart | dict[str, Chart]] | None  # its figure, or several with names of their own
    applies: Callable[[E], bool] | None
    shown: Shown
    hidden: tuple[str, ...]  # columns that are only for programs
    split: Callable[[E, Table], Iterable[Table]] | None  # into the tables that people see
    drawn: Callable[[E], Markup] | None  # stands on the page in place of the table
    printed: tuple[str, ...] | None  # its columns in a terminal, if it is printed there; () for all
    basis: Basis | None
    _tables: WeakKeyDictionary[E, Table] = field(default_factory=WeakKeyDictionary)

    @property
    def name(self) -> str:
        return self.tabulate.__name__

    def __call__(self, evidence: E) -> Table:
        if evidence not in self._tables:
            self._tables[evidence] = (
                NO_TABLE if self.applies and not self.applies(evidence) else self.tabulate(evidence)
            )
        return self._tables[evidence]

    def charts(self, table: Table) -> dict[str, Chart]:
        charts = self.chart(table) if self.chart and table.rows else {}
        return charts if isinstance(charts, dict) else {self.name: charts}

    def figure(self, table: Table, name: str) -> Chart:
        return self.charts(table)[name]

    def __reduce__(self) -> tuple[Any, ...]:
        """By name, so that a result's figures can go to another process."""
        return pkgutil.resolve_name, (f"{self.tabulate.__module__}:{self.name}",)


@dataclass(frozen=True, eq=False)
class Topic(Generic[E]):
    """A heading of the page, with its sections and findings in the order that they are declared."""

    anchor: str
    heading: str
    place: int = 0  # the page runs from the lowest to the highest
    sections: list[Section[E]] = field(default_factory=list)
    finders: list[Callable[[E], Iterable[Finding]]] = field(default_factory=list)

    def section(
        self,
        chart: Callable[[Table], Chart | dict[str, Chart]] | None = None,
        applies: Callable[[E], bool] | None = None,
        shown: Shown = Shown.OPEN,
        *,
        hidden: tuple[str, ...] = (),
        split: Callable[[E, Table], Iterable[Table]] | None = None,
        drawn: Callable[[E], Markup] | None = None,
        printed: tuple[str, ...] | None = None,
        basis: Basis | None = None,
    ) -> Callable[[Callable[[E], Table]], Section[E]]:
        def declare(tabulate: Callable[[E], Table]) -> Section[E]:
            self.sections.append(Section(tabulate, chart, applies, shown, hidden, split, drawn, printed, basis))
            return self.sections[-1]

        return declare

    def findings(self, finder: Callable[[E], Iterable[Finding]]) -> Callable[[E], Iterable[Finding]]:
        self.finders.append(finder)
        return finder


@cache
def topics_in(package: str) -> list[Topic[Any]]:
    """The `TOPIC` of each file in a folder."""
    files = (import_module(f"{package}.{file.name}") for file in pkgutil.iter_modules(import_module(package).__path__))
    return sorted((file.TOPIC for file in files if hasattr(file, "TOPIC")), key=lambda topic: topic.place)


def findings_of(topics: Iterable[Topic[E]], evidence: E) -> list[Finding]:
    return [replace(each, anchor=topic.anchor) for topic in topics for find in topic.finders for each in find(evidence)]


@dataclass(frozen=True, eq=False)
class Report(Generic[E]):
    """Nothing is worked out until it is asked for."""

    command: str  # only that command may replace its page
    title: str
    summary: str
    topics: Sequence[Topic[E]]
    evidence: E
    notes: list[str]  # what to know before trusting it
    about: dict[str, Any] = field(default_factory=dict)  # what its JSON holds besides the tables
    method: dict[str, str] = field(default_factory=dict)
    listings: dict[str, str] = field(default_factory=dict)  # such as the house rules, under their headings
    caveat: str = "These are findings about bots, which are not people."
    find: Callable[[E], list[Finding]] | None = None  # if its findings are not simply those of its topics
    gives_verdicts: bool = True
    has_own_json: bool = False  # `about` already holds its tables, arranged in its own way

    @cached_property
    def sections(self) -> dict[str, Section[E]]:
        return {section.name: section for topic in self.topics for section in topic.sections}

    @cached_property
    def findings(self) -> list[Finding]:
        return self.find(self.evidence) if self.find else findings_of(self.topics, self.evidence)

    @property
    def headlines(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_headline]

    def table(self, name: str) -> Table:
        if name not in self.sections:
            raise BadInput(unknown("table", name, self.sections))
        table = self.sections[name](self.evidence)
        if self.gives_verdicts:
            return table
        withheld = ({key: "inconclusive" for key in ("verdict", "label") if row.get(key)} for row in table.rows)
        return replace(table, rows=[{**row, **each} for row, each in zip(table.rows, withheld, strict=True)])

    def for_people(self, section: Section[E]) -> list[Table]:
        """Its tables that have rows, with their hidden columns still in them."""
        table = self.table(section.name)
        parts = section.split(self.evidence, table) if section.split and table.rows else [table]
        return [part for part in parts if part.rows]

    @property
    def printed(self) -> list[tuple[Table, tuple[str, ...]]]:
        """The tables for a terminal, each with its columns."""
        sections = (section for section in self.sections.values() if section.printed is not None)
        return [(each.without(*one.hidden), one.printed or ()) for one in sections for each in self.for_people(one)]

    @property
    def charts(self) -> Charts:
        tables = {section: self.table(name) for name, section in self.sections.items() if section.chart}
        return {name: partial(one.figure, table, name) for one, table in tables.items() for name in one.charts(table)}

    def chart(self, name: str) -> Chart:
        """The figure of the table of that name, for which no other table is worked out."""
        drawn = [each for each, section in self.sections.items() if section.chart]
        if name not in drawn:
            raise BadInput(unknown("figure", name, drawn))
        if not (table := self.table(name)).rows:
            raise BadInput(f"there are no rows for the figure {name!r}")
        return self.sections[name].figure(table, name)

    @property
    def document(self) -> dict[str, Any]:
        tables = {} if self.has_own_json else {name: self.table(name).records for name in self.sections}
        return {"notes": self.notes} | tables | self.about

    def html(self, template: str = "report.html") -> str:
        return render(template, report=self, Shown=Shown)

    def write(self, path: Path, template: str = "report.html") -> None:
        write_page(path, self.command, self.html(template))
