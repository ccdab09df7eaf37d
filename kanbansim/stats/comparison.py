"""Paired differences between two arms, and looking at them repeatedly as games come in."""

import math
from collections.abc import Mapping

from kanbansim.stats.estimates import CHANGE, Estimate, Margins
from kanbansim.stats.table import Row, Table

FIRST_LOOK = 2000  # games; with fewer, a rare effect could hide
_GROWTH = 1.6


def looks(most_games: int, games_a_deal: int) -> list[int]:
    """The numbers of games at which verdicts are tried. Each look takes an equal share of the error rate."""
    games, found = float(most_games), {most_games}
    while (games := games / _GROWTH) >= FIRST_LOOK:
        found.add(math.ceil(games / games_a_deal) * games_a_deal)
    return sorted(found)


def compared(
    name: str,
    before: Mapping[str, Estimate],
    after: Mapping[str, Estimate],
    margins: Margins,
    chances: int = 1,
    paired: bool = True,
) -> Table:
    """Of the same measures in both arms. `chances` is the looks times the variants, which share the error rate."""
    tests = len(before) * chances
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
            }
        )
    note = f"The variant less the baseline, on {'the same' if paired else 'different'} deals."
    return Table(name, note, rows, tests, ("difference",))


def is_settled(table: Table) -> bool:
    return all(row["verdict"] != CHANGE["across"] for row in table.rows)
