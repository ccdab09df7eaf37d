"""How well the win chance in `days` comes true, and the `SHARPNESS` that would fit these games best.

    python scripts/win_chance.py --bots panel --players 4 --games 6000 --seed 1

It judges the games that the run's calibration was not fitted to, if there are any, with and without that calibration.
After `learned` changes, put the fitted numbers into simulation/win_chance.py, and measure again on another seed.
"""

import tempfile

import click
import numpy as np
import polars as pl
from scipy import optimize, special

import kanbansim
from kanbansim.engine.packing import pack
from kanbansim.simulation.columns import DAYS
from kanbansim.simulation.win_chance import SHARPNESS, progress_of
from kanbansim.storage.calibration import COLUMNS, FITTED_GAMES

LEAST_ROWS = 500  # of a group that is judged


def evenings_of(run: kanbansim.Run, calibrated: bool) -> pl.DataFrame:
    games = range(FITTED_GAMES * (run.game_count > FITTED_GAMES), run.game_count)
    days = pl.concat(run.traced(DAYS, games, 1, calibrated).batches(COLUMNS)).filter(~pl.col("is_last_day"))
    return days.join(run.players.select("game", "seat", "win").collect(), on=["game", "seat"], maintain_order="left")


def largest_error(evenings: pl.DataFrame, *by: str | pl.Expr) -> float:
    """In percentage points, between a group's mean chance and how often it won."""
    groups = evenings.group_by(*by).agg(rows=pl.len(), error=(pl.mean("win") - pl.mean("win_chance")).abs())
    return 100 * groups.filter(pl.col("rows") >= LEAST_ROWS)["error"].to_numpy().max(initial=0)


def best_sharpness(run: kanbansim.Run, rows: pl.DataFrame) -> list[float]:
    """By maximum likelihood. The seats' expected results follow from their chances, but for a term that they share."""
    players, rules = run.player_count, pack(run.rule_set, run.player_count)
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
@click.option("--games", default=6000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--rules", multiple=True)
@click.option("--set", "settings", multiple=True)
def main(bots: str, players: int, games: int, seed: int, rules: tuple[str, ...], settings: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = kanbansim.simulate(games, players, bots, seed, list(rules), folder, set=list(settings), workers=1)
        for name, calibrated in (("In days", True), ("The network alone", False)):
            rows = evenings_of(run, calibrated)
            band = largest_error(rows, (pl.col("win_chance") * 10).floor().clip(upper_bound=9).alias("band"))
            first = max(largest_error(rows.filter(day=1), each) for each in ("seat", "bot"))
            click.echo(f"{name}: off by at most {band:.1f} in a band, and {first:.1f} for a seat or bot on day 1")
        if players > 1:
            click.echo(f"SHARPNESS is {SHARPNESS[players].tolist()}, and would best be {best_sharpness(run, rows)}")


if __name__ == "__main__":
    main()
