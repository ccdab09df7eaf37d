"""The tables and figures of one stored run by name, each worked out when first asked for."""

import pkgutil
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from importlib import import_module

from kanbansim.errors import BadInput, unknown
from kanbansim.reports import sections
from kanbansim.reports.figures import Chart
from kanbansim.reports.section import Section, Topic
from kanbansim.stats.estimates import Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.table import Table
from kanbansim.storage.stored import TABLES, StoredRun


@cache
def topics() -> list[Topic]:
    """The `TOPIC` of each file in sections/."""
    files = (import_module(f"{sections.__name__}.{file.name}") for file in pkgutil.iter_modules(sections.__path__))
    return sorted((file.TOPIC for file in files), key=lambda topic: topic.place)


def sections_by_name() -> dict[str, Section]:
    return {section.name: section for topic in topics() for section in topic.sections}


class Analysis:
    def __init__(self, run: StoredRun, margins: Margins, tables: Collection[str] = TABLES) -> None:
        self.run, self.margins, self.evidence = run, margins, RunEvidence(run, tables)
        self._tables: dict[str, Table] = {}

    @property
    def names(self) -> list[str]:
        return list(sections_by_name())

    def table(self, name: str) -> Table:
        if name not in self.names:
            raise BadInput(unknown("table", name, self.names))
        if name not in self._tables:
            table = sections_by_name()[name](self.evidence, self.margins)
            self._tables[name] = _without_verdicts(table) if self.evidence.is_mostly_cut_off else table
        return self._tables[name]

    def chart(self, name: str) -> Chart:
        charts = {each: section.chart for each, section in sections_by_name().items() if section.chart}
        if name not in charts:
            raise BadInput(unknown("figure", name, charts))
        if not self.table(name).rows:
            raise BadInput(f"{self.run.path}: has no rows for the figure {name!r}")
        return charts[name](self.table(name))


def _without_verdicts(table: Table) -> Table:
    rows = [{**row, **{name: "inconclusive" for name in ("verdict", "label") if row.get(name)}} for row in table.rows]
    return replace(table, rows=rows)
