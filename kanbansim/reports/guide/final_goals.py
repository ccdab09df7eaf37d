"""Each Final Goal: which achievements repay the bots' effort, and which do not."""

import itertools
from collections.abc import Iterator

from kanbansim.experiments.chasing_achievements import TRYING
from kanbansim.measures.final_goals import chasing, from_trying
from kanbansim.reports.figures import Chart, dots, several
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import GuideEvidence, shown_by_experiment
from kanbansim.reports.report import Topic
from kanbansim.rules.phrases import achievement_phrase, pay_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.stats.estimates import Estimate, is_above, is_below, mean_of
from kanbansim.stats.table import Row, Table, estimate_in, phrase

TOPIC = Topic[GuideEvidence]("final-goals", "Each Final Goal", place=50)
CHASE, WITHIN_REACH, COMES, SKIP, UNCLEAR = "chase", "within reach", "comes by itself", "skip", "inconclusive"
_MOSTLY = 2 / 3  # of the players who ignore it
_WORTH_TRYING = 0.1  # the rise in the share who meet it; at the printed prices, less brings in under 1 PP
_LONG_SHOT = 0.25  # of the players who chase it
_NOTE = (
    "Each player drew lots for each achievement: to believe that it pays nothing, what it does pay, or twice that. "
    "Net gain is what trying (either of the last two) added to {result}, after all that it cost. Chase: that gain is "
    "measurable. Comes by itself: two in three who ignore it meet it anyway. Skip: trying measurably loses, or chasing "
    "gets it in under one game in four, or in under one game in ten more than ignoring does. Within reach: chasing "
    "works, but could not be shown to gain more than it costs. Scoring an achievement also takes a Speech token."
)


def _chart(table: Table) -> Chart:
    shares = several(table, met_ignore="Ignoring it", met_chase="Chasing it")
    return dots(table, "{final_goal}: {asks}".format_map, shares, "Players who meet it")


@TOPIC.section(_chart, hidden=("achievement",), basis="experiment")
def final_goals(evidence: GuideEvidence) -> Table:
    dealt, rows = evidence.sums(TRYING).names("final_goal"), []
    tiles = {name: tile for name, tile in in_box(evidence.rule_set.final_goals).items() if name in dealt}
    tests = max((len(tile.achievements) for tile in tiles.values()), default=1)
    for name, tile in tiles.items():
        for place, achievement in enumerate(tile.achievements, 1):
            figures = chasing(evidence, name, place)
            row: Row = {
                "final_goal": name,
                "achievement": place,
                "asks": achievement_phrase(achievement),
                "pays": pay_phrase(achievement),
                "verdict": chasing_verdict(figures["value_pp"], figures["met_ignore"], figures["met_chase"], tests),
                **{key: figure for key, figure in figures.items() if key != "win_share"},
            }
            rows.append(row)
    note = _NOTE.format(result=evidence.result)
    return Table("What chasing each achievement did", note, rows, tests, ("value_pp",), {"value_pp": "Net gain, PP"})


def chasing_verdict(gain: Estimate, ignoring: Estimate, chasing: Estimate, tests: int) -> str:
    """`tests` is the achievements of one tile, which are all that a player chooses among."""
    if not (gain.count and chasing.count):
        return UNCLEAR
    if is_above(gain, 0, tests):
        return CHASE
    if is_above(ignoring, _MOSTLY, tests):
        return COMES
    is_futile = is_below(chasing, _LONG_SHOT, tests) or is_below(chasing - ignoring, _WORTH_TRYING, tests)
    if is_futile or is_below(gain, 0, tests):
        return SKIP
    return WITHIN_REACH if is_above(chasing - ignoring, _WORTH_TRYING, tests) else UNCLEAR


@TOPIC.findings
def _claims(evidence: GuideEvidence) -> Iterator[Finding]:
    leads = {
        CHASE: "In the Final Goal, these measurably repaid the bots' effort",
        WITHIN_REACH: "In the Final Goal, the bots reached these far more often when they worked for them",
        COMES: "These achievements mostly come by themselves",
        SKIP: "Working for these achievements did not pay",
    }
    for verdict, lead in leads.items():
        if rows := [row for row in final_goals(evidence).rows if row["verdict"] == verdict]:
            text = f"{lead}: " + "; ".join(f"{row['asks']} (tile {row['final_goal']})" for row in rows) + "."
            if verdict == WITHIN_REACH:
                gain = mean_of(estimate_in(row, "value_pp") for row in rows)
                text += f" On average, trying for one of them nets {phrase(gain, signed=True)}."
            yield shown_by_experiment(verdict.capitalize(), text)
    if (gain := from_trying(evidence, "pp", "lead")).count:
        yield shown_by_experiment("Trying", f"Over all achievements, trying nets {phrase(gain, signed=True)} each.")


def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    for tile, rows in itertools.groupby(final_goals(evidence).rows, lambda row: row["final_goal"]):
        yield shown_by_experiment(f"Tile {tile}", "; ".join(map(_in_brief, rows)))


def _in_brief(row: Row) -> str:
    ignoring, chasing = estimate_in(row, "met_ignore"), estimate_in(row, "met_chase")
    shares = f" ({ignoring.value:.0%} → {chasing.value:.0%})" if ignoring.count and chasing.count else ""
    return f"{row['asks']}: {'unclear' if row['verdict'] == UNCLEAR else row['verdict']}{shares}"
