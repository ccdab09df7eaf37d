"""Paired differences between two arms, and looking at them repeatedly as games come in."""

import math

from kanbansim.stats.estimates import CHANGE, Margins
from kanbansim.stats.measures import measures
from kanbansim.stats.table import Table
from kanbansim.stats.tallies import Tallies

FIRST_LOOK = 2000  # games; with fewer, a rare effect could hide
_GROWTH = 1.6


def looks(most_games: int, games_a_deal: int) -> list[int]:
    """The numbers of games at which verdicts are tried. Each look takes an equal share of the error rate."""
    games, found = float(most_games), {most_games}
    while (games := games / _GROWTH) >= FIRST_LOOK:
        found.add(math.ceil(games / games_a_deal) * games_a_deal)
    return sorted(found)


def compared(
    name: str, baseline: Tallies, variant: Tallies, margins: Margins, chances: int = 1, paired: bool = True
) -> Table:
    """`chances` is the looks times the variants, all of which share the error rate."""
    before, after = measures(baseline), measures(variant)
    names = [
        metric for metric in before if metric in after and _can_occur(metric, baseline) and _can_occur(metric, variant)
    ]
    tests, rows = len(names) * chances, []
    for metric in names:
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
    return Table(
        name,
        f"The variant less the baseline, on {'the same' if paired else 'different'} deals.",
        rows,
        tests,
        ("difference",),
    )


def _can_occur(metric: str, tallies: Tallies) -> bool:
    deal = tallies.rule_set.deal
    always_another = deal.final_goal not in ("any", metric.split(".")[1]) and deal.final_goal_percent == 100
    return not (metric.startswith("final_goals.") and always_another)


def is_settled(table: Table) -> bool:
    return all(row["verdict"] != CHANGE["across"] for row in table.rows)
