"""Paired differences between two arms, and looking at them repeatedly as games come in."""

import itertools
import math
from collections.abc import Sequence

from kanbansim.stats.estimates import CHANGE, Estimate, Margins, Side, side_of
from kanbansim.stats.table import Table

FIRST_LOOK = 2400  # games; with fewer, a rare effect could hide. It is whole deals in any seating.
_LAST_LOOK_SHARE = 0.9


def looks(most_games: int) -> list[int]:
    """The numbers of games at which verdicts are tried."""
    doubled = (FIRST_LOOK << times for times in itertools.count())
    return [*itertools.takewhile(lambda games: 1.25 * games <= most_games, doubled), most_games]


def chances_by_look(schedule: list[int], is_panel: bool) -> dict[int, float]:
    """For each look, the number by which the error rate is divided.

    A panel's intervals widen fast as their share shrinks, and it seldom settles early, so its last look gets the most.
    """
    *early, last = schedule
    if not is_panel or not early:
        return dict.fromkeys(schedule, len(schedule))
    return dict.fromkeys(early, len(early) / (1 - _LAST_LOOK_SHARE)) | {last: 1 / _LAST_LOOK_SHARE}


def splits_for_discoveries(figures: Sequence[tuple[Estimate, tuple[float, float]]], chances: float = 1) -> int:
    """How many times to split the error rate, so that it is the rate of false discoveries (Benjamini and Hochberg).

    Each figure comes with the range outside which it is a discovery. The error rate is split `chances` times more.
    """
    found = len(figures)
    while True:
        tests = max(1, math.ceil(chances * len(figures) / max(1, found)))
        outside = sum(side_of(figure, *even, tests) == "outside" for figure, even in figures)
        if outside >= found:
            return tests
        found = outside


def is_settled(table: Table) -> bool:
    return all(row["verdict"] != CHANGE["across"] for row in table.rows)


def against_range(
    payout: Estimate, others: list[Estimate], margins: Margins, tests: int
) -> tuple[Side, Estimate | None]:
    """Which side of the others' range, widened by the margin, a tile is on; and its distance from the nearer end."""
    if not others:
        return "across", None
    gaps = [payout - other for other in others]
    # Beyond the range means beyond every one of them, which needs no further correction. Within it, any one will do.
    over = [side_of(gap, float("-inf"), margins.pp, tests) for gap in gaps]
    under = [side_of(gap, -margins.pp, float("inf"), tests) for gap in gaps]
    above, below = min(gaps, key=lambda gap: gap.value), max(gaps, key=lambda gap: gap.value)
    nearer = above if above.value > -below.value else below
    if set(over) == {"outside"} or set(under) == {"outside"}:
        return "outside", nearer
    strict = tests * len(others)
    sides = side_of(above, float("-inf"), margins.pp, strict), side_of(below, -margins.pp, float("inf"), strict)
    return "inside" if set(sides) == {"inside"} else "across", nearer
