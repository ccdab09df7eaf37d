"""The findings, each with what the reruns say of it."""

from collections.abc import Sequence

from kanbansim.reports.headlines import headlines
from kanbansim.reports.section import Shown, Topic
from kanbansim.reports.sections.robustness import HOLDS, robustness
from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import Margins, unmeasured
from kanbansim.stats.evidence import SECOND_OPINION, RunEvidence
from kanbansim.stats.table import Row, Table

TOPIC = Topic("findings", "Findings", place=0)
_WORDING = {
    HOLDS["outside"]: "The figure differs with {}.",
    HOLDS["inside"]: "The figure holds with {}.",
    HOLDS["across"]: "Not measured precisely enough with {}.",
}


@TOPIC.section(shown=Shown.NOT)  # the page opens with them
def findings(evidence: RunEvidence, margins: Margins) -> Table:
    shown_apart = evidence.run.manifest.reruns.get(SECOND_OPINION) if evidence.is_panel else None
    checks = [check for check in robustness(evidence, margins).rows if check["rerun"] != shown_apart]
    rows: list[Row] = []
    for finding in headlines(evidence, margins):
        holds = _holds([check for check in checks if check["metric"] == finding.estimate.name])
        # Plain numbers, since each finding's interval is that of its own table.
        figures = {"value": finding.estimate, SECOND_OPINION: finding.second_opinion or unmeasured("pp")}
        (numbers,) = Table("", "", [figures], finding.tests).records
        rows.append(
            {
                "topic": finding.topic,
                "metric": finding.estimate.name,
                "text": finding.text,
                **numbers,
                "verdict": finding.verdict,
                "size": finding.size,
                "holds": f"{finding.support} {holds}".strip(),
                "question": finding.question,
                "next": finding.next,
                "members": len(evidence.members),
                "members_agree": finding.members_agree,
            }
        )
    return Table("Findings", whose_findings(evidence), rows)


def whose_findings(evidence: RunEvidence) -> str:
    if evidence.is_panel:
        seated = "They share tables." if evidence.is_mixed_panel else "Each played against copies of itself."
        return (
            f"The panel is {len(evidence.members)} bots, its members, that each learned the game apart. {seated} "
            f"Intervals cover the luck of the deals and the members' disagreement. The {SECOND_OPINION} bot is "
            "hand-written, and so a check of another kind. None of them is a person."
        )
    return f"These are findings about {listing(evidence.bots)} bots, which are not people."


def _holds(checks: Sequence[Row]) -> str:
    reruns = {verdict: [str(check["rerun"]) for check in checks if check["verdict"] == verdict] for verdict in _WORDING}
    return " ".join(_WORDING[verdict].format(_reruns(names)) for verdict, names in reruns.items() if names)


def _reruns(names: list[str]) -> str:
    """Readings are named by their settings, and several of those are easier counted."""
    readings = [name for name in names if "=" in name]
    if len(readings) < 3:
        return listing(names)
    return listing([*(name for name in names if name not in readings), f"{len(readings)} other readings of the rules"])
