"""The findings, each with what the reruns say of it."""

from collections.abc import Sequence

from kanbansim.reports.headlines import headlines
from kanbansim.reports.section import Shown, Topic
from kanbansim.reports.sections.robustness import HOLDS, robustness
from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.table import Row, Table

TOPIC = Topic("findings", "Findings", place=0)
_UNCHECKED_SEAT = "Seats depend much on how bots open, and this was not checked with others."
_WORDING = {
    HOLDS["outside"]: "The figure differs with {}.",
    HOLDS["inside"]: "The figure holds with {}.",
    HOLDS["across"]: "Not measured precisely enough with {}.",
}


@TOPIC.section(shown=Shown.NOT)  # the page opens with them, as a list
def findings(evidence: RunEvidence, margins: Margins) -> Table:
    checks = robustness(evidence, margins).rows
    rows: list[Row] = []
    for finding in headlines(evidence, margins):
        holds = _holds([check for check in checks if check["metric"] == finding.estimate.name])
        unchecked = finding.topic == "seats" and finding.verdict == "unbalanced" and not holds
        # Plain numbers, since each finding's interval is that of its own table.
        (numbers,) = Table("", "", [{"value": finding.estimate}], finding.tests).records
        rows.append(
            {
                "topic": finding.topic,
                "metric": finding.estimate.name,
                "text": finding.text,
                **numbers,
                "verdict": finding.verdict,
                "size": finding.size,
                "holds": _UNCHECKED_SEAT if unchecked else holds,
            }
        )
    return Table("Findings", f"They are about {listing(evidence.bots)} bots, not people.", rows)


def _holds(checks: Sequence[Row]) -> str:
    reruns = {verdict: [str(check["rerun"]) for check in checks if check["verdict"] == verdict] for verdict in _WORDING}
    return " ".join(_WORDING[verdict].format(_reruns(names)) for verdict, names in reruns.items() if names)


def _reruns(names: list[str]) -> str:
    """Readings are named by their settings, and several of those are easier counted."""
    readings = [name for name in names if "=" in name]
    if len(readings) < 3:
        return listing(names)
    return listing([*(name for name in names if name not in readings), f"{len(readings)} other readings of the rules"])
