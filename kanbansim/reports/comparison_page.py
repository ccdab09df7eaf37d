"""The page of a comparison."""

from collections.abc import Sequence
from dataclasses import replace

from kanbansim.reports.balance_page import margins_phrase
from kanbansim.reports.figures import Chart, dots
from kanbansim.reports.pages import Exhibit, Page, Section
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import as_toml
from kanbansim.stats.estimates import Margins
from kanbansim.stats.table import Row, Table, phrase

_AXES = {
    "win_share": "Change in win share, points",
    "pp": "Change in PP",
    "rate": "Change in rate, points",
    "days": "Change in days",
}
_MOST_FINDINGS = 6


def difference_chart(metrics: Table, kind: str, margins: Margins) -> Chart:
    series: dict[str, tuple[str, Sequence[Row]]] = {}
    for name in dict.fromkeys(row.get("name", "") for row in metrics.rows):
        series[name] = (
            "difference",
            [row for row in metrics.rows if row.get("name", "") == name and row["difference"].kind == kind],
        )
    return dots(
        metrics, lambda row: row["metric"].replace(".achievements", ""), series, _AXES[kind], 0, getattr(margins, kind)
    )


def comparison_page(
    summary: str, baseline: RuleSet, arms: list[tuple[RuleSet, int, Table, Table]], notes: list[str], margins: Margins
) -> Page:
    sections, findings = [], []
    for number, (rule_set, games, metrics, tiles) in enumerate(arms, 1):
        charts = [difference_chart(metrics, kind, margins) for kind in ("win_share", "pp", "rate")]
        exhibits = [Exhibit(tiles)] * bool(tiles.rows) + [
            Exhibit(replace(metrics, title=f"Differences, from {games:,} games each"), charts)
        ]
        sections.append(Section(f"variant-{number}", rule_set.name, exhibits))
        findings += _findings(rule_set.name, metrics, tiles, margins)
    method = {
        "Margins": margins_phrase(margins),
        "Stopping": "Every look at the results shares the error rate, so stopping early costs no validity.",
    }
    listings = {f"Baseline: {baseline.name}": as_toml(baseline, only_changes=True).strip() or "The printed game."}
    listings |= {
        f"Variant {number}: {arm[0].name}": as_toml(arm[0], only_changes=True).strip() or "The printed game."
        for number, arm in enumerate(arms, 1)
    }
    return Page("Comparison of rule sets", summary, sections, method, findings, notes, listings)


def _findings(name: str, metrics: Table, tiles: Table, margins: Margins) -> list[Row]:
    texts = [
        (
            tile["verdict"],
            (
                f"{name}: {tile['tile']} pays {tile['pays']}, {phrase(tile['pp'], tiles.tests)}, where the printed "
                f"tiles pay {tile['printed_low']:.1f} to {tile['printed_high']:.1f}."
            ),
        )
        for tile in tiles.rows
        if tile["pays"]
    ]
    changed = sorted(
        (row for row in metrics.rows if row["verdict"] == "changed"),
        key=lambda row: -margins.multiples(row["difference"]),
    )
    texts += [
        ("changed", f"{name}: {row['metric']} moves by {phrase(row['difference'], metrics.tests, signed=True)}.")
        for row in changed[:_MOST_FINDINGS]
    ]
    verdicts = [row["verdict"] for row in metrics.rows]
    overall = next(verdict for verdict in ("changed", "inconclusive", "equivalent") if verdict in verdicts)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("changed", "equivalent", "inconclusive"))
    return [
        {"verdict": verdict, "text": text, "holds": ""}
        for verdict, text in [*texts, (overall, f"{name}: of {len(verdicts)} measures, {counts}.")]
    ]
