"""Paired differences between two arms, and looking at them repeatedly as games come in."""

import math
from collections.abc import Mapping

from kanbansim.stats.estimates import CHANGE, Estimate, Margins, Side, side_of
from kanbansim.stats.panel import agreement
from kanbansim.stats.table import Row, Table

FIRST_LOOK = 2000  # games; with fewer, a rare effect could hide
_GROWTH = 1.6
_LAST_LOOK_SHARE = 0.9


def looks(most_games: int, games_a_deal: int) -> list[int]:
    """The numbers of games at which verdicts are tried."""
    games, found = float(most_games), {most_games}
    while (games := games / _GROWTH) >= FIRST_LOOK:
        found.add(math.ceil(games / games_a_deal) * games_a_deal)
    return sorted(found)


def chances_by_look(schedule: list[int], is_panel: bool) -> dict[int, float]:
    """For each look, the number by which the error rate is divided.

    A panel's intervals widen fast as their share shrinks, and it seldom settles early, so its last look gets the most.
    """
    *early, last = schedule
    if not is_panel or not early:
        return dict.fromkeys(schedule, len(schedule))
    return dict.fromkeys(early, len(early) / (1 - _LAST_LOOK_SHARE)) | {last: 1 / _LAST_LOOK_SHARE}


def compared(
    name: str,
    before: Mapping[str, Estimate],
    after: Mapping[str, Estimate],
    margins: Margins,
    chances: float = 1,
    paired: bool = True,
) -> Table:
    """A row for each measure. The error rate is split between them, and `chances` times more for looks and variants."""
    tests = math.ceil(len(before) * chances)
    rows: list[Row] = []
    for metric in before:
        difference = after[metric] - before[metric] if paired else after[metric].minus_unpaired(before[metric])
        rows.append(
            {
                "metric": metric,
                "difference": difference,
                "verdict": CHANGE[margins.side(difference, 0, tests)],
                "baseline": before[metric],
                "variant": after[metric],
                **agreement(difference, 0, margins),
            }
        )
    if any("members_agree" in row for row in rows):  # a median, say, has no figure for each member
        rows = [{**row, "members_agree": row.get("members_agree")} for row in rows]
    note = f"The variant less the baseline, on {'the same' if paired else 'different'} deals."
    return Table(name, note, rows, tests, ("difference",))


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
