"""Whether the panel's members predict each other, and whether bots outside it find the same seats."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

import click
import numpy as np
from scipy import stats

import kanbansim
from kanbansim.measures.seat_verdict import seat_shares
from kanbansim.reports.balance.members import main_figures
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import ALPHA
from kanbansim.stats.table import phrase
from kanbansim.studies.unstored_games import evidence_from


def predicted(values: Sequence[float]) -> Iterable[bool]:
    """For each member's figure, whether it lies in the 95% range that the others predict for one more member."""
    for place, value in enumerate(values):
        others = np.delete(values, place)
        reach = stats.t.ppf(1 - ALPHA / 2, len(others) - 1) * others.std(ddof=1) * np.sqrt(1 + 1 / len(others))
        yield abs(value - others.mean()) <= reach


@click.command()
@click.argument("folder", metavar="RUN")
@click.option("--games", default=15_000, help="For the table of outsiders.")
@click.option("--workers", type=int, help="How many cores to use. Default: all.")
def main(folder: str, games: int, workers: int | None) -> None:
    """RUN is the folder of a plain `balance`."""
    run = kanbansim.load(folder)
    evidence, match = run.report.evidence, run.match()
    for family, figures in itertools.groupby(main_figures(evidence), lambda figure: figure.name.split(".")[0]):
        inside = [each for figure in figures for each in predicted([own.value for own in figure.members])]
        click.echo(f"{family}: {sum(inside)} of {len(inside)} members' figures lie in the range that the rest predict")
    if not (outsiders := replace(match, seed=(match.seed + 1) % MOST_SEED).at_outsiders_table()):
        raise click.ClickException("every outsider is a member of this panel")
    with Workers(workers) as pool:
        theirs = seat_shares(evidence_from(outsiders, games, pool, lambda _: None))
    for seat, (ours, other) in enumerate(zip(seat_shares(evidence), theirs, strict=True), 1):
        click.echo(f"Seat {seat}: {phrase(ours, match.players)}; for outsiders, {phrase(other, match.players)}")


if __name__ == "__main__":
    main()
