"""Whether the findings hold with other bots, and other readings of the rules."""

import itertools

from kanbansim.reports.headlines import headlines
from kanbansim.reports.section import Shown, Topic
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evidence import BONUS_TRIALS, PLAYERS, RunEvidence
from kanbansim.stats.measures import final_goals, gains, seats
from kanbansim.stats.measures.family import solo
from kanbansim.stats.measures.solo import tile_against_others
from kanbansim.stats.table import NO_TABLE, Row, Table

TOPIC = Topic("robustness", "Does it hold?", place=80)
HOLDS = {"inside": "holds", "outside": "depends", "across": "not measured precisely enough"}


def _comparable(evidence: RunEvidence) -> dict[str, Estimate]:
    """The figures of findings that a rerun can check.

    A tile's pay is taken against other tiles', as better bots earn more on all.
    """
    dealt = final_goals.dealt(evidence)
    found = [
        *(seats.of_seat(evidence, seat) for seat in seats.seats(evidence)),
        *(tile_against_others(evidence, tile) for tile in dealt if solo(evidence)),
        *(final_goals.above_mean(evidence, tile) for tile in dealt),
        *(final_goals.above_tile(evidence, *pair) for pair in itertools.permutations(dealt, 2)),
        *(final_goals.met(evidence, *each) for each in final_goals.achievements(evidence) if each[0] in dealt),
        *(gains.above_others(evidence, kind) for kind in gains.awards_tried(evidence)),
    ]
    return {estimate.name: estimate for figures in found for estimate in figures.values()}


@TOPIC.section(shown=Shown.FOLDED)
def robustness(evidence: RunEvidence, margins: Margins) -> Table:
    reruns = {
        name: _comparable(rerun)
        for name, rerun in evidence.reruns.items()
        if not name.startswith((*BONUS_TRIALS, PLAYERS))
    }
    if not reruns:
        return NO_TABLE
    ours = _comparable(evidence)
    wanted = [finding.estimate.name for finding in headlines(evidence, margins) if finding.estimate.name in ours]
    checks = [(metric, name) for metric in wanted for name, theirs in reruns.items() if metric in theirs]
    rows: list[Row] = []
    for metric, name in checks:
        difference = reruns[name][metric] - ours[metric]
        is_unsound = evidence.reruns[name].is_mostly_cut_off
        rows.append(
            {
                "metric": metric,
                "rerun": evidence.run.manifest.reruns[name],
                "difference": difference,
                "value": reruns[name][metric],
                "verdict": HOLDS["across" if is_unsound else margins.side(difference, 0, len(checks))],
            }
        )
    note = (
        "The same deals were played again with other bots, or other readings of the rules. The difference is how far "
        "that moved a figure. A finding holds if the move is surely too small to matter."
    )
    return Table("Does it hold?", note, rows, tests=max(1, len(rows)), signed=("difference",))
