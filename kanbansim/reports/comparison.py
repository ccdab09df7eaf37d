"""The page of a comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kanbansim.measures.evidence import SECOND_OPINION
from kanbansim.reports.figures import Chart, Series, dots
from kanbansim.reports.finding import Figure, Finding, to_narrow
from kanbansim.reports.plain_names import chart_name, plain_name
from kanbansim.reports.report import Report, Shown, Topic
from kanbansim.reports.wording import margins_phrase
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import as_toml
from kanbansim.stats.estimates import Kind, Margins, unmeasured
from kanbansim.stats.table import Row, Table, estimate_in, phrase
from kanbansim.studies.compare.comparison import Arm, Comparison

_AXES: dict[Kind, str] = {
    "win_share": "Change in win share, points",
    "pp": "Change in PP",
    "rate": "Change in rate, points",
    "days": "Change in days",
    "count": "Change in count",
    "rating": "Change in rating",
}
_MOST_FINDINGS = 6
TOPIC = Topic[Comparison]("differences", "Differences")


def _of_kind(rows: Sequence[Row], kind: Kind) -> list[Row]:
    return [row for row in rows if estimate_in(row, "difference").kind == kind]


def _charts(table: Table) -> dict[str, Chart]:
    """One for each kind of measure."""
    charts = {}
    for kind, axis in _AXES.items():
        if rows := _of_kind(table.rows, kind):
            names = dict.fromkeys(row.get("name", "") for row in rows)
            series: Series = {
                str(name): ("difference", [row for row in rows if row.get("name", "") == name]) for name in names
            }
            charts[str(kind)] = dots(table, lambda row: chart_name(str(row["metric"])), series, axis, (0, 0))
    return charts


def _by_variant(comparison: Comparison, table: Table) -> Iterator[Table]:
    for arm, own in zip(comparison.arms, table.own.values(), strict=True):  # type: ignore[attr-defined]
        yield replace(own, title=f"{arm.name}, from {arm.games:,} games")


@TOPIC.section(_charts, shown=Shown.FOLDED, split=_by_variant, printed=("metric", "difference", "verdict"))
def metrics(comparison: Comparison) -> Table:
    return comparison.table([arm.metrics for arm in comparison.arms])


@TOPIC.section(split=_by_variant, printed=("tile", "pp", "verdict", "reasons"))
def tiles(comparison: Comparison) -> Table:
    return comparison.table([arm.tiles for arm in comparison.arms])


def comparison_report(comparison: Comparison) -> Report[Comparison]:
    listings = {f"Baseline: {comparison.baseline.name}": _changes(comparison.baseline)}
    listings |= {
        f"Variant {number}: {arm.name}": _changes(arm.rule_set) for number, arm in enumerate(comparison.arms, 1)
    }
    method = {
        "Margins": margins_phrase(comparison.margins),
        "Stopping": "It may stop early once every verdict is settled. The intervals allow for that.",
    }
    variants = [
        {
            "name": arm.name,
            "games": arm.games,
            "paired": arm.paired,
            "metrics": [row | {"measure": plain_name(str(row["metric"]))} for row in arm.metrics.records],
            "tiles": arm.tiles.records,
        }
        for arm in comparison.arms
    ]
    about = {"baseline": comparison.baseline.name, "members": comparison.members, "variants": variants}
    title = "Comparison of rule sets"
    return Report("compare", title, comparison.summary, [TOPIC], comparison, comparison.notes, about, method, listings)


@TOPIC.findings
def _all_findings(comparison: Comparison) -> Iterator[Finding]:
    for arm in comparison.arms:
        yield from _findings(arm, comparison.margins, f"{arm.name}: " if len(comparison.arms) > 1 else "")


def _changes(rule_set: RuleSet) -> str:
    return as_toml(rule_set, only_changes=True).strip() or "The printed game."


def _findings(arm: Arm, margins: Margins, prefix: str) -> list[Finding]:
    rows, tests = arm.metrics.rows, arm.metrics.tests
    found = [
        (tile["verdict"], f"{plain_name(str(tile['tile']))} is unbalanced. {tile['why']}", "")
        for tile in arm.tiles.rows
        if tile["reasons"]
    ]
    changed = [row for row in rows if row["verdict"] == "changed"]
    for row in sorted(changed, key=lambda row: -margins.multiples(estimate_in(row, "difference")))[:_MOST_FINDINGS]:
        difference = estimate_in(row, "difference")
        text = f"{plain_name(str(row['metric']))}: {phrase(difference, tests, signed=True)}."
        figure = Figure(difference, tests, margins.around(0, difference.kind), signed=True)
        second_opinion = estimate_in(row, SECOND_OPINION) if SECOND_OPINION in row else unmeasured("pp")
        found.append(("changed", text, figure.who_agrees(second_opinion)))
    verdicts = [row["verdict"] for row in rows]
    overall = next(verdict for verdict in ("changed", "inconclusive", "equivalent") if verdict in verdicts)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("changed", "equivalent", "inconclusive"))
    found.append((overall, f"Of {amount(len(verdicts), 'measure')}: {counts}.", _ruled_out(arm)))
    return [Finding("metrics", prefix + text, str(verdict), support=holds) for verdict, text, holds in found]


def _ruled_out(arm: Arm) -> str:
    """What the inconclusive win shares still say, or failing those the first inconclusive kind of measure."""
    unsettled = [row for row in arm.metrics.rows if row["verdict"] == "inconclusive"]
    rows = next(filter(None, (_of_kind(unsettled, kind) for kind in _AXES)), [])
    if not (rows := [row for row in rows if estimate_in(row, "difference").count]):
        return ""
    widest = max(rows, key=lambda row: max(map(abs, arm.metrics.interval(row, "difference"))))
    difference = estimate_in(widest, "difference")
    return (
        f"One that is still open is “{plain_name(str(widest['metric']))}”, at "
        f"{phrase(difference, arm.metrics.tests, signed=True)}. {to_narrow(difference)}"
    )
