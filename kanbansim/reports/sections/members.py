"""What each member of the panel says by itself."""

from kanbansim.reports.plain_names import plain_name
from kanbansim.reports.section import Shown, Topic
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures import assignments, final_goals, gains, seats
from kanbansim.stats.measures.family import with_rivals
from kanbansim.stats.panel import members_of
from kanbansim.stats.seat_verdict import has_picks
from kanbansim.stats.table import Row, Table

TOPIC = Topic("members", "The panel's members", place=85)


def main_figures(evidence: RunEvidence) -> list[Estimate]:
    """Those that the three answers rest on."""
    by_seat = [assignments.with_best_picks] * has_picks(evidence) + [seats.of_seat]
    return [
        *(measure(evidence, seat)["win_share"] for measure in by_seat for seat in seats.seats(evidence)),
        *final_goals.payouts(evidence).values(),
        *(gains.award_worth(evidence, kind)["value_pp"] for kind in gains.awards_tried(evidence)),
    ]


@TOPIC.section(applies=lambda evidence: with_rivals(evidence) and bool(evidence.members), shown=Shown.FOLDED)
def members(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {"measure": plain_name(figure.name), "member": name, "value": own, "metric": figure.name}
        for figure in main_figures(evidence)
        for name, own in zip(evidence.members, members_of(figure), strict=True)
    ]
    return Table("Each member's own figures", "These intervals cover only the luck of a member's deals.", rows)
