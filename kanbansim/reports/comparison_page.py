"""The page of a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kanbansim.reports.figures import Chart, Charts, Series, dots
from kanbansim.reports.finding import to_narrow, who_agrees
from kanbansim.reports.pages import Chapter, Exhibit, Page
from kanbansim.reports.plain_names import chart_name, in_plain_names, plain_name
from kanbansim.reports.wording import margins_phrase
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import as_toml
from kanbansim.stats.estimates import Kind, Margins
from kanbansim.stats.evidence import SECOND_OPINION
from kanbansim.stats.table import Row, Table, estimate_in, phrase
from kanbansim.studies.comparing import Arm, Comparison

_AXES: dict[Kind, str] = {
    "win_share": "Change in win share, points",
    "pp": "Change in PP",
    "rate": "Change in rate, points",
    "days": "Change in days",
    "count": "Change in count",
    "rating": "Change in rating",
}
_MOST_FINDINGS = 6
_MOST_OPEN = 20  # rows


def _of_kind(rows: Sequence[Row], kind: Kind) -> list[Row]:
    return [row for row in rows if estimate_in(row, "difference").kind == kind]


def difference_charts(metrics: Table, margins: Margins) -> Charts:
    """One for each kind of measure in the table."""
    return {kind: partial(_chart, metrics, kind, margins) for kind in _AXES if _of_kind(metrics.rows, kind)}


def _chart(metrics: Table, kind: Kind, margins: Margins) -> Chart:
    rows = _of_kind(metrics.rows, kind)
    series: Series = {
        str(name): ("difference", [row for row in rows if row.get("name", "") == name])
        for name in dict.fromkeys(row.get("name", "") for row in rows)
    }
    band = 0, getattr(margins, kind)
    return dots(metrics, lambda row: chart_name(str(row["metric"])), series, _AXES[kind], band)


def comparison_page(comparison: Comparison, margins: Margins) -> Page:
    chapters, findings = [], []
    listings = {f"Baseline: {comparison.baseline.name}": _changes(comparison.baseline)}
    for number, arm in enumerate(comparison.arms, 1):
        kinds = [kind for kind in _AXES if len(_of_kind(arm.metrics.rows, kind)) > 1]  # one dot adds nothing to its row
        charts = [_chart(arm.metrics, kind, margins) for kind in kinds]
        table = replace(in_plain_names(arm.metrics), title=f"Differences, from {arm.games:,} games each")
        differences = Exhibit(table, charts, folded=len(table.rows) > _MOST_OPEN)
        exhibits = [Exhibit(arm.tiles), differences] if arm.tiles.rows else [differences]
        chapters.append(Chapter(f"variant-{number}", arm.name, exhibits))
        findings += _findings(arm, margins, f"{arm.name}: " * (len(comparison.arms) > 1))
        listings[f"Variant {number}: {arm.name}"] = _changes(arm.rule_set)
    method = {
        "Margins": margins_phrase(margins),
        "Stopping": "It may stop early once every verdict is settled. The intervals allow for that.",
    }
    return Page("Comparison of rule sets", comparison.summary, chapters, method, findings, comparison.notes, listings)


def _changes(rule_set: RuleSet) -> str:
    return as_toml(rule_set, only_changes=True).strip() or "The printed game."


def _findings(arm: Arm, margins: Margins, prefix: str) -> list[Row]:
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
        found.append(("changed", text, who_agrees(difference, row.get("members_agree"), row.get(SECOND_OPINION), True)))
    verdicts = [row["verdict"] for row in rows]
    overall = next(verdict for verdict in ("changed", "inconclusive", "equivalent") if verdict in verdicts)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("changed", "equivalent", "inconclusive"))
    found.append((overall, f"Of {amount(len(verdicts), 'measure')}: {counts}.", _ruled_out(arm)))
    return [{"verdict": verdict, "text": prefix + text, "holds": holds} for verdict, text, holds in found]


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
