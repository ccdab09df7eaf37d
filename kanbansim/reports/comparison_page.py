"""The page of a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kanbansim.reports.balance_page import margins_phrase
from kanbansim.reports.figures import Chart, Charts, Series, dots
from kanbansim.reports.pages import Chapter, Exhibit, Page
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import as_toml
from kanbansim.stats.estimates import Kind, Margins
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
    return dots(metrics, lambda row: str(row["metric"]).replace(".achievements", ""), series, _AXES[kind], band)


def comparison_page(comparison: Comparison, margins: Margins) -> Page:
    chapters, findings = [], []
    listings = {f"Baseline: {comparison.baseline.name}": _changes(comparison.baseline)}
    for number, arm in enumerate(comparison.arms, 1):
        kinds = [kind for kind in _AXES if len(_of_kind(arm.metrics.rows, kind)) > 1]  # one dot adds nothing to its row
        charts = [_chart(arm.metrics, kind, margins) for kind in kinds]
        differences = Exhibit(replace(arm.metrics, title=f"Differences, from {arm.games:,} games each"), charts)
        exhibits = [Exhibit(arm.tiles), differences] if arm.tiles.rows else [differences]
        chapters.append(Chapter(f"variant-{number}", arm.name, exhibits))
        findings += _findings(arm, margins)
        listings[f"Variant {number}: {arm.name}"] = _changes(arm.rule_set)
    method = {
        "Margins": margins_phrase(margins),
        "Stopping": "Every look at the results shares the error rate, so stopping early costs no validity.",
    }
    return Page("Comparison of rule sets", comparison.summary, chapters, method, findings, comparison.notes, listings)


def _changes(rule_set: RuleSet) -> str:
    return as_toml(rule_set, only_changes=True).strip() or "The printed game."


def _findings(arm: Arm, margins: Margins) -> list[Row]:
    texts = [
        (tile["verdict"], f"{tile['tile']} is unbalanced. {tile['why']}") for tile in arm.tiles.rows if tile["reasons"]
    ]
    changed = {row["metric"]: estimate_in(row, "difference") for row in arm.metrics.rows if row["verdict"] == "changed"}
    texts += [
        ("changed", f"{metric} moves by {phrase(changed[metric], arm.metrics.tests, signed=True)}.")
        for metric in sorted(changed, key=lambda metric: -margins.multiples(changed[metric]))[:_MOST_FINDINGS]
    ]
    verdicts = [row["verdict"] for row in arm.metrics.rows]
    overall = next(verdict for verdict in ("changed", "inconclusive", "equivalent") if verdict in verdicts)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("changed", "equivalent", "inconclusive"))
    texts.append((overall, f"of {amount(len(verdicts), 'measure')}, {counts}."))
    return [{"verdict": verdict, "text": f"{arm.name}: {text}", "holds": ""} for verdict, text in texts]
