"""The page of a sweep."""

from collections.abc import Sequence
from functools import partial

from kanbansim.reports.figures import Chart, Charts, curves
from kanbansim.reports.pages import Chapter, Exhibit, Page
from kanbansim.reports.plain_names import chart_name, in_plain_names, plain_name
from kanbansim.stats.table import Cell, Row, Table
from kanbansim.studies.sweeping import Swept

_AXES = {"win_share": "Win share", "met": "Players who meet it"}


def response_charts(key: str, swept: Swept) -> Charts:
    """Win shares share one figure, and achievements another. Any other measure has its own."""
    response, targets = swept.response, {swept.crossing.metric: swept.crossing.target} if swept.crossing else {}
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(str(row["metric"]) for row in response.rows):
        family = "win_share" if name.startswith("win_share.") else "met" if name.endswith(".met") else name
        families.setdefault(family, []).append(name)
    return {
        family: partial(_chart, response, (key, _AXES.get(family) or plain_name(family)), names, targets)
        for family, names in families.items()
    }


def _chart(table: Table, axes: tuple[str, str], names: list[str], targets: dict[str, float]) -> Chart:
    lines: dict[str, tuple[Sequence[Cell], Table, Sequence[Row]]] = {}
    for name in names:
        rows = [row for row in table.rows if row["metric"] == name]
        rows = rows if isinstance(rows[0]["value"], str) else sorted(rows, key=lambda row: float(str(row["value"])))
        lines[chart_name(name)] = [row["value"] for row in rows], table, rows
    return curves(lines, "estimate", axes, next((targets[name] for name in names if name in targets), None))


def sweep_page(key: str, summary: str, rules: str, swept: Swept) -> Page:
    charts = [chart() for chart in response_charts(key, swept).values()]
    chapters = [
        Chapter("response", swept.response.title, [Exhibit(in_plain_names(swept.response), charts)]),
        Chapter("all", swept.everything.title, [Exhibit(in_plain_names(swept.everything), folded=True)]),
    ]
    return Page(f"Sweep of {key}", summary, chapters, {"Rules": rules, "Games": summary}, warnings=swept.notes)
