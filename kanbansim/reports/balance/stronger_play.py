"""Whether a bot that plays better than the panel finds what the members predict, and if not, which way it differs."""

import math
from collections.abc import Iterator

from kanbansim.measures import awards, final_goals
from kanbansim.measures.evidence import STRONGER, Evidence, RunEvidence
from kanbansim.measures.games import ending
from kanbansim.reports.finding import Finding
from kanbansim.reports.measure_names import plain_name
from kanbansim.reports.report import Shown, Topic
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.stats.panel import range_for_another
from kanbansim.stats.table import Row, Table, estimate_in, phrase

TOPIC = Topic[RunEvidence]("stronger_play", "Would stronger play differ?", place=82)
_AS_PREDICTED = {"inside": "as predicted", "across": "may be as predicted"}


def _figures(evidence: Evidence) -> dict[str, Estimate]:
    """The seats are left out, since a bot's copies share their habits of opening."""
    worths = (awards.award_worth(evidence, kind)["value_pp"] for kind in awards.awards_tried(evidence))
    figures = ending(evidence)["days.mean"], *final_goals.payouts(evidence).values(), *worths
    return {figure.name: figure for figure in figures if figure.count}


def _was_played(evidence: RunEvidence) -> bool:
    return evidence.is_panel and STRONGER in evidence.reruns


@TOPIC.section(applies=_was_played, shown=Shown.FOLDED)
def stronger_play(evidence: RunEvidence) -> Table:
    ours, theirs = _figures(evidence), _figures(evidence.reruns[STRONGER])
    names = [name for name in ours if name in theirs]
    rows: list[Row] = []
    for name in names:
        least, most = range_for_another(ours[name])
        way = "higher" if theirs[name].value > most else "lower"
        rows.append(
            {
                "measure": plain_name(name),
                STRONGER: theirs[name],
                "panel": ours[name],
                "predicted": f"{least:.1f} to {most:.1f}" if math.isfinite(most) else "",
                "verdict": _AS_PREDICTED.get(side_of(theirs[name], least, most, len(names)), way),
                "metric": name,
            }
        )
    note = (
        f"The bot {STRONGER} is stronger than any member, and played some of the same deals. The members predict a "
        "range for one more bot like them. A figure outside it shows which way better players would move the panel's."
    )
    return Table("The panel beside a stronger bot", note, rows, tests=len(rows))


@TOPIC.findings
def _on_stronger_play(evidence: RunEvidence) -> Iterator[Finding]:
    if not _was_played(evidence):
        return
    table = stronger_play(evidence)
    moved = [
        f"{row['measure']}: {row['verdict']}, at {phrase(estimate_in(row, STRONGER), table.tests)} against the "
        f"panel's {estimate_in(row, 'panel').value:.1f}."
        for row in table.rows
        if row["verdict"] not in _AS_PREDICTED.values()
    ]
    if moved:
        text = " ".join([f"Stronger play, by the bot {STRONGER}, differs.", *moved])
        yield Finding("stronger_play", text, "measured")
