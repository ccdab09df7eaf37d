"""The crib for players. It recommends only what an experiment showed to be better."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import title
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.stats.table import Row, Table

if TYPE_CHECKING:
    from kanbansim.stats.analysis import Analysis

NO_DIFFERENCE = "no measurable difference"
_OFTEN_OPEN = 0.1  # of a seat's games: advice to take what is hardly ever left would hide the real choice


def crib(analysis: "Analysis") -> Table:
    rows = [*_openings(analysis), *_awards(analysis), *_achievements(analysis)]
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


def _openings(analysis: "Analysis") -> Iterator[Row]:
    seats = range(1, analysis.run.player_count + 1)
    for name, topic in (("starting_spaces", "Starting space"), ("first_workstations", "Day-1 workstation")):
        duel = analysis.experiments.duels(name)
        for seat in seats:
            rows = [row for row in analysis.table(name).rows if row["seat"] == seat]
            games = max((row["lead"].count for row in rows), default=0)
            rows = [row for row in rows if row["lead"].count >= _OFTEN_OPEN * games]
            arms = dict(map(_opening, sorted(rows, key=lambda row: -row["lead"].value)))
            gaps = {(arms[arm], arms[rival]): duel(seat, arm, rival) for arm, rival in itertools.permutations(arms, 2)}
            if arms:
                yield {"topic": topic, "case": f"Seat {seat}", "advice": best_of(gaps, len(seats))}


def _opening(row: Row) -> tuple[str, str]:
    """As its arm in the experiment, and in words."""
    if "space" in row:
        return str(row["space"]), f"space {row['space']} ({row['gain']})"
    return row["workstation"], " ".join(map(title, row["workstation"].split("_")))


def _awards(analysis: "Analysis") -> Iterator[Row]:
    rows = analysis.table("award_values").rows
    for when in ("early", "late") if len(rows) > 1 else ():
        worths = {row["gain"]: row[f"{when}_pp"] for row in rows}
        ranked = sorted(worths, key=lambda gain: -worths[gain].value)
        gaps = {(one, other): worths[one] - worths[other] for one, other in itertools.permutations(ranked, 2)}
        yield {"topic": "Award", "case": f"{when.capitalize()} in the game", "advice": best_of(gaps, 2)}


def _achievements(analysis: "Analysis") -> Iterator[Row]:
    table = analysis.table("chasing")
    labels = {(row["final_goal"], row["achievement"]): row["label"] for row in analysis.table("achievements").rows}
    for tile in dict.fromkeys(row["final_goal"] for row in table.rows):
        advice = []
        for row in (row for row in table.rows if row["final_goal"] == tile):
            worth, label = row["value_pp"], labels.get((tile, row["achievement"]))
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
