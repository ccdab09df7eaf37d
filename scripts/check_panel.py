"""Whether the panel's intervals hold for its own members, and whether its halves ever contradict each other."""

import itertools
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
from scipy import stats

import kanbansim
from kanbansim.reports.sections.members import main_figures
from kanbansim.stats.estimates import ALPHA, Estimate, Margins, side_of
from kanbansim.stats.measures import assignments, final_goals, gains, seats
from kanbansim.stats.panel import members_of, pooled
from kanbansim.stats.table import estimate_in
from kanbansim.stats.tile_verdicts import OFTEN, SELDOM, pay_tolerance
from kanbansim.stats.tiles import GIFT, RARE

Judged = tuple[Estimate, float, float]  # a figure, and the range in which it is fine


def predicted(figure: Estimate) -> Iterable[bool]:
    """For each member, whether it lies in the 95% range that the others predict for one more member."""
    values = np.array([member.value for member in members_of(figure)])
    for place, value in enumerate(values):
        others = np.delete(values, place)
        reach = stats.t.ppf(1 - ALPHA / 2, len(others) - 1) * others.std(ddof=1) * np.sqrt(1 + 1 / len(others))
        yield abs(value - others.mean()) <= reach


def halves(what: str, tables: list[list[Judged]]) -> None:
    """Opposite is inside against outside, or outside on either side."""
    decided = opposite = count = 0
    for table in tables:
        for figure, least, most in table:
            members = members_of(figure)
            for first in itertools.combinations(range(1, len(members)), len(members) // 2):
                verdicts = []
                for half in (first, [place for place in range(len(members)) if place not in first]):
                    own = pooled([members[place] for place in half])
                    side = side_of(own, least, most, len(table))
                    verdicts.append((side, side == "outside" and own.value > most))
                both = all(side != "across" for side, _ in verdicts)
                count, decided, opposite = count + 1, decided + both, opposite + (both and verdicts[0] != verdicts[1])
    click.echo(f"{what}: of {count} pairs of halves' verdicts, both decide in {decided}, and {opposite} are opposite")


@click.command()
@click.argument("folder", metavar="RUN")
@click.option("--lap-games", default=18_000, help="For each arm of the comparison with a Pace Car lap of 6.")
def main(folder: str, lap_games: int) -> None:
    """RUN is the folder of a plain `balance`."""
    evidence, margins = kanbansim.load(folder).analysis.evidence, Margins()
    for family, figures in itertools.groupby(main_figures(evidence), lambda figure: figure.name.split(".")[0]):
        inside = [each for figure in figures for each in predicted(figure)]
        click.echo(f"{family}: {sum(inside)} of {len(inside)} members' figures lie in the range that the rest predict")
    par, tiles, pay = 1 / evidence.players, final_goals.dealt(evidence), pay_tolerance(margins)
    fair, asked = (par - margins.win_share, par + margins.win_share), list(final_goals.achievements(evidence))
    awards = [gains.above_others(evidence, kind)["above_others"] for kind in gains.awards_tried(evidence)]
    tables: list[list[Judged]] = [
        *(
            [(measure(evidence, seat)["win_share"], *fair) for seat in seats.seats(evidence)]
            for measure in (assignments.with_best_picks, seats.of_seat)
        ),
        [(final_goals.above_typical(evidence, tile)["above_typical"], -pay, pay) for tile in tiles],
        [(final_goals.effects(evidence, tile)["changes_winner"], SELDOM, OFTEN) for tile in tiles],
        [(final_goals.met(evidence, *each)["met"], RARE, 1) for each in asked],
        [(final_goals.earning(evidence, *each)["met_otherwise"], 0, GIFT) for each in asked],
        [(gap, -margins.pp, margins.pp) for gap in awards],
    ]
    halves("balance", tables)
    with tempfile.TemporaryDirectory() as scratch:
        lap = kanbansim.compare(set="test_track.lap=6", games=lap_games, out=Path(scratch) / "lap.html")
    gaps = [estimate_in(row, "difference") for row in lap.tables["metrics"].rows]
    halves("a lap of 6", [[(gap, -getattr(margins, gap.kind), getattr(margins, gap.kind)) for gap in gaps]])
    click.echo(lap.table().select("metric", "difference", "low", "high", "verdict", "heuristic").head(4))


if __name__ == "__main__":
    main()
