"""Each Final Goal: which achievements to chase, and which to skip."""

import itertools
from collections.abc import Iterator

from kanbansim.reports.figures import dots, several
from kanbansim.reports.guide.chapter import EXPERIMENT, Chapter, Claim, Exhibit, GuideEvidence, is_above, is_below
from kanbansim.rules.phrases import achievement_phrase, pay_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.stats.estimates import Estimate, mean_of
from kanbansim.stats.strategy.terms import EFFORTS
from kanbansim.stats.strategy.totals import TRYING
from kanbansim.stats.sums import Keys
from kanbansim.stats.table import Row, Table, estimate_in, phrase

CHASE, WITHIN_REACH, COMES, SKIP, UNCLEAR = "chase", "within reach", "comes by itself", "skip", "inconclusive"
_TRIES = [effort for effort, multiple in EFFORTS.items() if multiple]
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


def chapter(evidence: GuideEvidence) -> Chapter:
    table = _achievements(evidence)
    shares = several(table, met_ignore="Ignoring it", met_chase="Chasing it")
    chart = dots(table, "{final_goal}: {asks}".format_map, shares, "Players who meet it")
    exhibit = Exhibit("final_goals", table, EXPERIMENT, [chart], hidden=("achievement",))
    return Chapter("final-goals", "Each Final Goal", list(_claims(evidence, table)), [exhibit], list(_crib(table)))


def _net_gain(evidence: GuideEvidence, **where: Keys) -> Estimate:
    sums = evidence.sums(TRYING)
    return sums.mean("pp", "lead", **where, effort=_TRIES) - sums.mean("pp", "lead", **where, effort="ignore")


def _achievements(evidence: GuideEvidence) -> Table:
    sums, rows = evidence.sums(TRYING), []
    dealt = sums.names("final_goal")
    tiles = {name: tile for name, tile in in_box(evidence.rule_set.final_goals).items() if name in dealt}
    tests = max((len(tile.achievements) for tile in tiles.values()), default=1)
    for name, tile in tiles.items():
        for place, achievement in enumerate(tile.achievements, 1):
            where: dict[str, Keys] = {"final_goal": name, "achievement": place}
            gain = _net_gain(evidence, **where)
            met = {f"met_{effort}": sums.mean("rate", "met", **where, effort=effort) for effort in EFFORTS}
            row: Row = {
                "final_goal": name,
                "achievement": place,
                "asks": achievement_phrase(achievement),
                "pays": pay_phrase(achievement),
                "verdict": _verdict(gain, met["met_ignore"], met["met_chase"], tests),
                "value_pp": gain,
                **met,
            }
            rows.append(row)
    note = _NOTE.format(result=evidence.result)
    return Table("What to chase and what to skip", note, rows, tests, ("value_pp",), {"value_pp": "Net gain, PP"})


def _verdict(gain: Estimate, ignoring: Estimate, chasing: Estimate, tests: int) -> str:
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


def _claims(evidence: GuideEvidence, table: Table) -> Iterator[Claim]:
    leads = {
        CHASE: "In the Final Goal, chase these, which measurably repay the effort",
        WITHIN_REACH: "In the Final Goal, these are within reach if you work for them",
        COMES: "These achievements mostly come by themselves, so just keep a Speech token for them",
        SKIP: "Do not change your plans for these achievements",
    }
    for verdict, lead in leads.items():
        if rows := [row for row in table.rows if row["verdict"] == verdict]:
            text = f"{lead}: " + "; ".join(f"{row['asks']} (tile {row['final_goal']})" for row in rows) + "."
            if verdict == WITHIN_REACH:
                gain = mean_of(estimate_in(row, "value_pp") for row in rows)
                text += f" On average, trying for one of them nets {phrase(gain, signed=True)}."
            yield Claim(verdict.capitalize(), text, EXPERIMENT, verdict in (CHASE, WITHIN_REACH))
    if (gain := _net_gain(evidence)).count:
        yield Claim("Trying", f"Over all achievements, trying nets {phrase(gain, signed=True)} each.", EXPERIMENT)


def _crib(table: Table) -> Iterator[Claim]:
    for tile, rows in itertools.groupby(table.rows, lambda row: row["final_goal"]):
        yield Claim(f"Tile {tile}", "; ".join(map(_in_brief, rows)), EXPERIMENT)


def _in_brief(row: Row) -> str:
    ignoring, chasing = estimate_in(row, "met_ignore"), estimate_in(row, "met_chase")
    shares = f" ({ignoring.value:.0%} → {chasing.value:.0%})" if ignoring.count and chasing.count else ""
    return f"{row['asks']}: {'unclear' if row['verdict'] == UNCLEAR else row['verdict']}{shares}"
