"""The page of a sweep."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kanbansim.reports.figures import Chart, curves
from kanbansim.reports.pages import Exhibit, Page, Section
from kanbansim.stats.table import Table

Charts = dict[str, Callable[[], Chart]]


def response_charts(key: str, response: Table, targets: dict[str, float]) -> Charts:
    """Win shares share one figure, and achievements another. Any other measure has its own."""
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(row["metric"] for row in response.rows):
        family = "win_share" if name.startswith("win_share") else "met" if name.endswith(".met") else name
        families.setdefault(family, []).append(name)
    return {family: partial(_chart, response, (key, family), names, targets) for family, names in families.items()}


def _chart(table: Table, axes: tuple[str, str], names: list[str], targets: dict[str, float]) -> Chart:
    lines: dict[str, Any] = {}
    for name in names:
        rows = [row for row in table.rows if row["metric"] == name]
        rows = rows if isinstance(rows[0]["value"], str) else sorted(rows, key=lambda row: row["value"])
        legend = name.removeprefix("win_share.").replace(".achievements", "")
        lines[legend] = [row["value"] for row in rows], table, rows
    return curves(lines, "estimate", axes, next((targets[name] for name in names if name in targets), None))


def sweep_page(
    key: str, summary: str, rules: str, response: Table, everything: Table, charts: Charts, notes: list[str]
) -> Page:
    sections = [
        Section("response", response.title, [Exhibit(response, [chart() for chart in charts.values()])]),
        Section("all", everything.title, [Exhibit(everything, folded=True)]),
    ]
    return Page(f"Sweep of {key}", summary, sections, {"Rules": rules, "Games": summary}, warnings=notes)
