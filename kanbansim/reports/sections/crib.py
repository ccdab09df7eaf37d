"""The `crib` table, which released programs read. The crib that people see is the strategy guide's.

It recommends only what an experiment showed to be better.
"""

import itertools
from collections.abc import Callable, Iterator

from kanbansim.reports.section import Shown, Topic
from kanbansim.reports.sections.final_goals import achievements, chasing
from kanbansim.reports.sections.openings import space_gain
from kanbansim.rules.phrases import gain_phrase, listing
from kanbansim.rules.terms import title
from kanbansim.stats.estimates import Estimate, Margins, side_of
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures import gains
from kanbansim.stats.measures.openings import FIRST_WORKSTATIONS, STARTING_SPACES, Opening
from kanbansim.stats.measures.seats import seats
from kanbansim.stats.table import Row, Table, estimate_in

TOPIC = Topic("crib", "A crib for players", place=90)
NO_DIFFERENCE = "no measurable difference"
_OFTEN_OPEN = 0.1  # of a seat's games: advice to take what is hardly ever left would hide the real choice


@TOPIC.section(applies=lambda evidence: not evidence.is_mostly_cut_off, shown=Shown.NOT)
def crib(evidence: RunEvidence, margins: Margins) -> Table:
    rows = [
        *_openings(evidence, STARTING_SPACES, "Starting space", lambda at: f"space {at} ({space_gain(evidence, at)})"),
        *_openings(evidence, FIRST_WORKSTATIONS, "Day-1 workstation", lambda at: " ".join(map(title, at.split("_")))),
        *_awards(evidence),
        *_achievements(evidence, margins),
    ]
    return Table("A crib for players", "From bots' games, which are not people's.", rows)


def _is_positive(gain: Estimate, tests: int) -> bool:
    return side_of(gain, float("-inf"), 0, tests) == "outside"


def best_of(gaps: dict[tuple[str, str], Estimate], groups: int) -> str:
    """The options that no other measurably beats, from each one's gap over each other.

    `groups` is how many such choices share the error rate.
    """
    tests = max(1, groups * len(gaps) // 2)
    wins = {pair: gap.value for pair, gap in gaps.items() if _is_positive(gap, tests)}
    beaten = {loser for _, loser in wins}
    tied = [name for name in dict.fromkeys(name for name, _ in gaps) if name not in beaten]
    leads = {pair: gap for pair, gap in wins.items() if pair[0] in tied}
    if not leads:
        return NO_DIFFERENCE
    (winner, runner_up), gap = min(leads.items(), key=lambda lead: lead[1])
    among, behind = (f", with {NO_DIFFERENCE} between them", f" {winner}") if len(tied) > 1 else ("", "")
    return f"{listing(tied, 'or')}{among}; {runner_up} is {gap:.1f} PP behind{behind}"


def _openings(evidence: RunEvidence, opening: Opening, topic: str, in_words: Callable[[str], str]) -> Iterator[Row]:
    tried = opening.tried(evidence)
    for seat in seats(evidence):
        leads = {choice: opening.worth(evidence, seat, choice)["lead"] for whose, choice in tried if whose == seat}
        if leads:
            games = max(lead.count for lead in leads.values())
            often_open = [choice for choice, lead in leads.items() if lead.count >= _OFTEN_OPEN * games]
            gaps = {
                (in_words(choice), in_words(rival)): opening.duel(evidence, seat, choice, rival)["lead"]
                for choice, rival in itertools.permutations(sorted(often_open, key=lambda each: -leads[each].value), 2)
            }
            yield {"topic": topic, "case": f"Seat {seat}", "advice": best_of(gaps, evidence.players)}


def _awards(evidence: RunEvidence) -> Iterator[Row]:
    tried = gains.awards_tried(evidence)
    kinds = {gain_phrase(evidence.rule_set.awards[kind].gain): kind for kind in tried}
    for when in ("early", "late") if len(tried) > 1 else ():
        worths = {gain: gains.award_worth(evidence, kind)[f"{when}_pp"].value for gain, kind in kinds.items()}
        gaps = {
            (gain, other): gains.above_award(evidence, kinds[gain], kinds[other])[f"{when}_pp"]
            for gain, other in itertools.permutations(sorted(worths, key=lambda gain: -worths[gain]), 2)
        }
        yield {"topic": "Award", "case": f"{when.capitalize()} in the game", "advice": best_of(gaps, 2)}


def _achievements(evidence: RunEvidence, margins: Margins) -> Iterator[Row]:
    table = chasing(evidence, margins)
    labels = {(row["final_goal"], row["achievement"]): row["label"] for row in achievements(evidence, margins).rows}
    for tile, rows in itertools.groupby(table.rows, lambda row: row["final_goal"]):
        advice = []
        for row in rows:
            worth, label = estimate_in(row, "value_pp"), labels.get((tile, row["achievement"]))
            if _is_positive(worth, table.tests):
                verdict = f"chase ({worth.value:+.1f} PP)"
            elif label in ("free", "gift"):
                verdict = "comes by itself"
            elif _is_positive(worth * -1, table.tests) or label in ("impossible", "out of reach"):
                verdict = "skip"
            else:
                verdict = NO_DIFFERENCE
            advice.append(f"{row['asks']}: {verdict}")
        yield {"topic": "Final Goal", "case": f"Tile {tile}", "advice": "; ".join(advice)}
