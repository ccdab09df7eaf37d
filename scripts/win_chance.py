"""How well the win chance in `days` comes true, by decile, and the `SHARPNESS` that would fit these games best.

    python scripts/win_chance.py --bots panel --players 4 --games 12000 --seed 1

After `learned` changes, put the fitted numbers into simulation/win_chance.py, and measure again on another seed.
"""

import tempfile

import click
import numpy as np
import polars as pl
from scipy import optimize, special

import kanbansim
from kanbansim.engine.packing import pack
from kanbansim.reports.guide.evidence import GuideEvidence
from kanbansim.reports.guide.shape import calibration
from kanbansim.simulation.win_chance import SHARPNESS, progress_of


def best_sharpness(run: kanbansim.Run) -> list[float]:
    """By maximum likelihood. The seats' expected results follow from their chances, but for a term that they share."""
    players, rules = run.player_count, pack(run.rule_set, run.player_count)
    evenings = run.scan("days").filter(~pl.col("is_last_day")).select("game", "seat", "weeks", "meetings", "win_chance")
    rows = evenings.join(
        run.players.select("game", "seat", "win"), on=["game", "seat"], maintain_order="left"
    ).collect()
    progress = np.array([progress_of(rules, *markers) for markers in rows["weeks", "meetings"][::players].rows()])
    weights = np.column_stack([1 - progress, progress])
    chances, wins = (rows[name].to_numpy().reshape(-1, players) for name in ("win_chance", "win"))
    expected = np.log(chances) / (weights @ SHARPNESS[players])[:, None]

    def surprise(sharpness: np.ndarray) -> float:
        return -(wins * special.log_softmax(expected * (weights @ sharpness)[:, None], axis=1)).mean()

    return optimize.minimize(surprise, SHARPNESS[players], method="Nelder-Mead").x.round(4).tolist()


@click.command(help=__doc__)
@click.option("--bots", default="panel", show_default=True)
@click.option("--players", default=4, show_default=True)
@click.option("--games", default=12_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(bots: str, players: int, games: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = kanbansim.simulate(games, players, bots, seed, out=folder)
        for row in calibration(GuideEvidence(run)).frame.iter_rows(named=True):
            error = 100 * (row["won"] - row["foretold"])
            click.echo(f"{row['decile']:12} foretold {row['foretold']:6.1%}, off by {error:+.1f}, of {row['n']:,}")
        if players > 1:
            click.echo(f"SHARPNESS is {SHARPNESS[players].tolist()}, and would best be {best_sharpness(run)}")


if __name__ == "__main__":
    main()
