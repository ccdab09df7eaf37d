"""The report of a sweep."""

from dataclasses import asdict
from functools import partial

from kanbansim.reports.figures import Chart, curves
from kanbansim.reports.measure_names import chart_name, plain_name
from kanbansim.reports.report import Report, Shown, Topic
from kanbansim.rules.phrases import amount
from kanbansim.simulation.match import Match
from kanbansim.stats.table import Row, Table
from kanbansim.studies.compare.sweep import Swept

RESPONSE, EVERYTHING = Topic[Swept]("response", "The response"), Topic[Swept]("all", "The main measures")
_AXES = {"win_share": "Win share", "met": "Players who meet it"}


def _charts(table: Table, column: str = "estimate", prefix: str = "") -> dict[str, Chart]:
    """Win shares share one figure, and achievements another. Any other measure has its own."""
    families: dict[str, dict[str, list[Row]]] = {}
    for row in sorted(table.rows, key=lambda row: row["value"] if isinstance(row["value"], int | float) else 0):
        name = str(row["metric"])
        family = "win_share" if name.startswith("win_share.") else "met" if name.endswith(".met") else name
        families.setdefault(family, {}).setdefault(chart_name(name), []).append(row)
    return {
        prefix + family: curves(
            {name: ([row["value"] for row in rows], table, rows) for name, rows in lines.items()},
            column,
            (table.headings["value"], ("Change: " if prefix else "") + (_AXES.get(family) or plain_name(family))),
            table.band[0] if table.band and chart_name(str(table.rows[0]["metric"])) in lines else None,
        )
        for family, lines in families.items()
    }


@RESPONSE.section(_charts, shown=Shown.FOLDED, printed=())
def response(swept: Swept) -> Table:
    """The measure that has a target comes first."""
    band = (swept.crossing.target, 0.0) if swept.crossing else None
    return Table(f"The response to {swept.key}", "", swept.response, headings={"value": swept.key}, band=band)


@RESPONSE.section(partial(_charts, column="difference", prefix="change_in_"), shown=Shown.FOLDED, printed=())
def differences(swept: Swept) -> Table:
    note = "Each value against the present one, or else the first, on the same deals."
    return Table("The differences", note, swept.differences, signed=("difference",), headings={"value": swept.key})


@EVERYTHING.section(shown=Shown.FOLDED)
def metrics(swept: Swept) -> Table:
    return Table(EVERYTHING.heading, "", swept.everything)


def sweep_report(swept: Swept, match: Match, games: int) -> Report[Swept]:
    summary = f"{swept.key} at {swept.value_count} values, {amount(games, 'game')} each: {match.summary}"
    about = {
        "key": swept.key,
        "games": games,
        "members": len(match.members),
        "target": swept.crossing and asdict(swept.crossing),
        "printed_range": swept.printed_range and list(swept.printed_range),
        "outside_printed_range": swept.outside_printed_range,
    }
    topics, method = [RESPONSE, EVERYTHING], {"Rules": match.rule_set.name, "Games": summary}
    return Report("sweep", f"Sweep of {swept.key}", summary, topics, swept, swept.notes, about, method)
