"""What each member of the panel says by itself."""

from collections.abc import Iterator

from kanbansim.measures import awards, final_goals, starting_spaces
from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.seat_verdict import seat_shares
from kanbansim.reports.finding import Finding
from kanbansim.reports.measure_names import plain_name
from kanbansim.reports.report import Shown, Topic
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.table import Row, Table

TOPIC = Topic[RunEvidence]("members", "The panel's members", place=85)


def main_figures(evidence: RunEvidence) -> list[Estimate]:
    """Those that the three answers and the tip on starting spaces rest on."""
    dealt = starting_spaces.spaces(evidence) if starting_spaces.were_dealt(evidence) else ()
    return [
        *seat_shares(evidence),
        *(starting_spaces.space_worth(evidence, space)["win_share"] for space in dealt),
        *final_goals.payouts(evidence).values(),
        *(awards.award_worth(evidence, kind)["value_pp"] for kind in awards.awards_tried(evidence)),
    ]


@TOPIC.section(applies=lambda evidence: with_rivals(evidence) and bool(evidence.members), shown=Shown.FOLDED)
def members(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"measure": plain_name(figure.name), "member": name, "value": own, "metric": figure.name}
        for figure in main_figures(evidence)
        for name, own in zip(evidence.members, figure.members, strict=False)
    ]
    note = (
        "These are from the seats that each member had. Its wins are given as if it were as strong as the rest, so "
        "that they show only what a seat or a space does for it. The intervals cover only the luck of its deals."
    )
    return Table("Each member's own figures", note, rows)


@TOPIC.findings
def _on_practice(evidence: RunEvidence) -> Iterator[Finding]:
    if (practice := evidence.run.manifest.practice) and practice.found:
        yield Finding("practice", practice.found, "measured")
