"""Time kanbansim beside OpenSpiel's hearts and Catanatron, and print the ratios.

    python scripts/run.py benchmark [--cold] [--memory GAMES [--copies N]]

Each side is timed by CPU time in several interleaved turns, and its best turn counts. A decision is a choice among two
or more actions. Timings vary with the machine's load, so compare only ratios from one run.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import polars as pl

import kanbansim
from kanbansim.runs import store
from kanbansim.runs.match import Match

HEARTS_GAMES, CATAN_GAMES, RANDOM_GAMES, HEURISTIC_GAMES, EXPERT_GAMES = 20_000, 40, 20_000, 12_000, 16


def hearts() -> tuple[Callable[[], object], float]:
    """A turn's work, and the decisions in a game, which are counted apart since that needs Python."""
    import pyspiel

    game, bots = pyspiel.load_game("hearts"), [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    chance, decisions, samples = random.Random(0), 0, 500
    for _ in range(samples):
        state = game.new_initial_state()
        while not state.is_terminal():
            actions = state.legal_actions()
            decisions += not state.is_chance_node() and len(actions) > 1
            state.apply_action(chance.choice(actions))
    return lambda: [
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) for seed in range(HEARTS_GAMES)
    ], decisions / samples


def catanatron() -> tuple[Callable[[], object], float]:
    from catanatron import Color, Game, RandomPlayer

    decisions = 0

    class Counting(RandomPlayer):
        def decide(self, game: object, actions: list[object]) -> object:
            nonlocal decisions
            decisions += len(actions) > 1
            return super().decide(game, actions)

    def play(player: type) -> None:
        for seed in range(1, CATAN_GAMES + 1):
            Game([player(colour) for colour in Color], seed=seed).play()

    play(Counting)
    return lambda: play(RandomPlayer), decisions / CATAN_GAMES


def in_batches(match: Match, games: int) -> None:
    for first in range(0, games, 1000):
        match.play(first, min(1000, games - first))


def stored(folder: str, games: int, workers: int) -> kanbansim.Run:
    return kanbansim.simulate(games, out=tempfile.mkdtemp(dir=folder), workers=workers)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    started = clock()
    work()
    return clock() - started


def command(*arguments: object, cache: str | None = None) -> tuple[float, float]:
    """Its wall seconds, and its peak memory in MB where the system tells."""
    environment = os.environ | ({"KANBANSIM_CACHE": cache} if cache else {})
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "kanbansim", *map(str, arguments)],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    megabytes = float("nan")
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    if process.wait():
        raise click.ClickException(f"kanbansim {arguments[0]} failed")
    return time.perf_counter() - started, megabytes


def speeds(folder: str, turns: int) -> None:
    matches = {bot: Match.of(bots=bot) for bot in ("random", "expert")}
    sample = stored(folder, 24_000, 2)
    per_game = {"heuristic": sample.games.select(pl.col("decisions", "days").mean()).collect().row(0)}
    for bot, games in (("random", RANDOM_GAMES), ("expert", EXPERT_GAMES)):
        outcomes = matches[bot].play(0, games)
        per_game[bot] = outcomes["decisions"].mean(), outcomes["days"].mean()
    (play_hearts, hearts_decisions), (play_catan, catan_decisions) = hearts(), catanatron()
    per_game |= {"hearts": (hearts_decisions, 0), "catanatron": (catan_decisions, 0)}
    sides: dict[str, tuple[int, Callable[[], object]]] = {
        "hearts": (HEARTS_GAMES, play_hearts),
        "catanatron": (CATAN_GAMES, play_catan),
        "random": (RANDOM_GAMES, lambda: in_batches(matches["random"], RANDOM_GAMES)),
        "heuristic": (HEURISTIC_GAMES, lambda: stored(folder, HEURISTIC_GAMES, 1)),
        "expert": (EXPERT_GAMES, lambda: in_batches(matches["expert"], EXPERT_GAMES)),
    }
    rates, wall = dict.fromkeys(sides, 0.0), {1: float("inf"), 2: float("inf")}
    for _ in range(turns):
        for name, (games, work) in sides.items():
            rates[name] = max(rates[name], games / seconds(work))
        for workers in wall:
            took = seconds(partial(stored, folder, 2 * HEURISTIC_GAMES, workers), time.perf_counter)
            wall[workers] = min(wall[workers], took)
    click.echo(f"{'One core, a second':20}{'games':>10}{'decisions':>12}{'game-days':>12}")
    for name, rate in rates.items():
        decisions, days = per_game[name]
        click.echo(f"{name:20}{rate:10,.1f}{rate * decisions:12,.0f}{f'{rate * days:,.0f}' if days else '':>12}")
    ours = rates["random"] * per_game["random"][0]
    for name in ("hearts", "catanatron"):
        click.echo(f"random, decisions a second: {ours / (rates[name] * per_game[name][0]):.2f} x {name}")
    click.echo(f"heuristic with Parquet, games a second: hearts / {rates['hearts'] / rates['heuristic']:.1f}")
    click.echo(f"two workers against one: {wall[1] / wall[2]:.2f} x")
    click.echo(
        "Parquet: "
        f"{sum(path.stat().st_size for path in sample.path.rglob('*.parquet')) / sample.game_count:.0f} bytes a game"
    )


def repeated(source: Path, folder: Path, copies: int) -> None:
    """A run's rows several times over, renumbered: as much to report on as a longer run, without playing it."""
    run = kanbansim.load(source)
    manifest = run.manifest.model_copy(update={"games": copies * run.game_count, "parts": []})
    for part in run.manifest.parts:
        tables = {table: run.read(part, table) for table in part.sha256}
        for shift in range(0, manifest.games, run.game_count):
            moved = {name: rows.with_columns(pl.col("^(game|deal)$") + shift) for name, rows in tables.items()}
            first = part.first + shift
            manifest.parts.append(store.write_part(folder, range(first, first + part.games), moved))
    manifest.parts.sort(key=lambda part: part.first)
    shutil.copytree(source / "experiments", folder / "experiments")
    store.write_manifest(folder, manifest)


@click.command(help=__doc__)
@click.option("--turns", default=3, show_default=True, help="0 skips the comparison of speeds.")
@click.option("--cold", is_flag=True, help="Also time the first compile.")
@click.option("--memory", type=int, metavar="GAMES", help="Also time `balance` of so many games, with its peak memory.")
@click.option("--copies", type=int, metavar="N", help="Then time `report` on N copies of that run.")
def main(turns: int, cold: bool, memory: int | None, copies: int | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if turns:
            speeds(folder, turns)
            click.echo(f"--help: {min(command('--help')[0] for _ in range(turns)):.2f} s")
            warm = min(
                command("simulate", "--games", 1000, "--out", tempfile.mkdtemp(dir=folder))[0] for _ in range(turns)
            )
            click.echo(f"simulate --games 1000: {warm:.2f} s")
        if cold:
            took, _ = command(
                "balance", "--games", 100, "--out", Path(folder) / "cold", cache=str(Path(folder) / "cache")
            )
            click.echo(f"balance --games 100 with the first compile: {took:.0f} s")
        if memory:
            run, longer = Path(folder) / "run", Path(folder) / "copies"
            took, megabytes = command("balance", "--games", memory, "--out", run)
            click.echo(f"balance --games {memory}: {took:.0f} s, {megabytes:.0f} MB at most")
            if copies:
                repeated(run, longer, copies)
                took, megabytes = command("report", longer)
                click.echo(f"report on {copies * memory:,} games: {took:.0f} s, {megabytes:.0f} MB at most")


if __name__ == "__main__":
    main()
