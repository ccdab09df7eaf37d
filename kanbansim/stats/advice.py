"""The crib for players. It recommends only what an experiment showed to be better."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import title
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.stats.table import Row, Table

if TYPE_CHECKING:
    from kanbansim.stats.analysis import Analysis

NO_DIFFERENCE = "no measurable difference"


def crib(analysis: "Analysis") -> Table:
    rows = [*_openings(analysis), *_awards(analysis), *_achievements(analysis)]
    return Table("A crib for players", "From bots' games, which are not people's.", rows)


def _is_positive(gain: Estimate, tests: int) -> bool:
    return side_of(gain, float("-inf"), 0, tests) == "outside"


def _best(options: dict[str, Estimate], groups: int) -> str:
    """The best, with any that cannot be told from it. `groups` is how many such choices share the error rate."""
    options = {name: worth for name, worth in options.items() if worth.count}
    tests = max(1, groups * len(options) * (len(options) - 1) // 2)
    ranked = sorted(options, key=lambda name: -options[name].value)
    tied = [name for name in ranked if not _is_positive(options[ranked[0]] - options[name], tests)]
    if len(tied) == len(options):
        return NO_DIFFERENCE
    runner_up = next(name for name in ranked if name not in tied)
    gap = options[ranked[0]].value - options[runner_up].value
    among = f", with {NO_DIFFERENCE} between them" if len(tied) > 1 else ""
    return f"{listing(tied, 'or')}{among}; {runner_up} is {gap:.1f} PP behind"


def _openings(analysis: "Analysis") -> Iterator[Row]:
    seats = range(1, analysis.run.player_count + 1)
    for name, topic in (("starting_spaces", "Starting space"), ("first_workstations", "Day-1 workstation")):
        for seat in seats:
            options = {
                f"space {row['space']} ({row['gain']})"
                if "space" in row
                else " ".join(map(title, row["workstation"].split("_"))): row["lead"]
                for row in analysis.table(name).rows
                if row["seat"] == seat
            }
            if options:
                yield {"topic": topic, "case": f"Seat {seat}", "advice": _best(options, len(seats))}


def _awards(analysis: "Analysis") -> Iterator[Row]:
    rows = analysis.table("award_values").rows
    for when in ("early", "late") if len(rows) > 1 else ():
        yield {
            "topic": "Award",
            "case": f"{when.capitalize()} in the game",
            "advice": _best({row["gain"]: row[f"{when}_pp"] for row in rows}, 2),
        }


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
