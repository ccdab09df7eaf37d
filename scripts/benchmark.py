"""Time kanbansim beside OpenSpiel's hearts and Catanatron, and print the ratios.

    python scripts/run.py benchmark [--cold] [--interrupts] [--memory GAMES] [--balance GAMES]

Each side is timed by CPU time in several interleaved turns, and its best turn counts. A decision is a choice among two
or more actions; a move may be forced. Timings vary with the machine's load, so compare only ratios from one run.
"""

import math
import os
import random
import signal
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
from kanbansim.simulation.match import Match

HEARTS_GAMES, CATAN_GAMES, RANDOM_GAMES, HEURISTIC_GAMES, EXPERT_GAMES = 20_000, 40, 20_000, 12_000, 16
STORED, STORED_GAMES = "random with Parquet", 48_000
LEARNED_GAMES, INTERRUPTS = 3000, 8


def hearts() -> tuple[Callable[[], object], float, float]:
    """A turn's work, and the players' decisions and moves in a game, counted apart since that needs Python."""
    import pyspiel

    game, bots = pyspiel.load_game("hearts"), [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    chance, decisions, moves, samples = random.Random(0), 0, 0, 500
    for _ in range(samples):
        state = game.new_initial_state()
        while not state.is_terminal():
            actions = state.legal_actions()
            moves += not state.is_chance_node()
            decisions += not state.is_chance_node() and len(actions) > 1
            state.apply_action(chance.choice(actions))

    def play() -> None:
        for seed in range(HEARTS_GAMES):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)

    return play, decisions / samples, moves / samples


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


def stored(folder: str, games: int, workers: int, bot: str = "heuristic") -> kanbansim.Run:
    return kanbansim.simulate(games, bots=bot, out=tempfile.mkdtemp(dir=folder), workers=workers)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    started = clock()
    work()
    return clock() - started


def start(*arguments: object, cache: str | None = None) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "kanbansim", *map(str, arguments)],
        env=os.environ | ({"KANBANSIM_CACHE": cache} if cache else {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # A shell's background jobs inherit an ignored Ctrl-C.
        preexec_fn=None if os.name == "nt" else partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    )


def command(*arguments: object, cache: str | None = None) -> tuple[float, float]:
    """Its wall seconds, and its peak memory in MB where the system tells."""
    started, process = time.perf_counter(), start(*arguments, cache=cache)
    megabytes = float("nan")
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    if process.wait():
        raise click.ClickException(f"kanbansim {arguments[0]} failed")
    return time.perf_counter() - started, megabytes


def speeds(folder: str, turns: int) -> None:
    matches = {bot: Match.of(bots=bot) for bot in ("random", "expert", "learned", "panel")}
    sample = stored(folder, 24_000, 2)
    per_game = {"heuristic": sample.games.select(pl.col("decisions", "days").mean()).collect().row(0)}
    for bot, games in (("random", RANDOM_GAMES), ("expert", EXPERT_GAMES), ("learned", 200), ("panel", 240)):
        outcomes = matches[bot].play(0, games)
        per_game[bot] = outcomes["decisions"].mean(), outcomes["days"].mean()
    (play_hearts, hearts_decisions, hearts_moves), (play_catan, catan_decisions) = hearts(), catanatron()
    per_game |= {"hearts": (hearts_decisions, 0), "catanatron": (catan_decisions, 0), STORED: per_game["random"]}
    sides: dict[str, tuple[int, Callable[[], object]]] = {
        "hearts": (HEARTS_GAMES, play_hearts),
        "catanatron": (CATAN_GAMES, play_catan),
        "random": (RANDOM_GAMES, lambda: in_batches(matches["random"], RANDOM_GAMES)),
        STORED: (STORED_GAMES, lambda: stored(folder, STORED_GAMES, 1, "random")),
        "heuristic": (HEURISTIC_GAMES, lambda: stored(folder, HEURISTIC_GAMES, 1)),
        "learned": (LEARNED_GAMES, lambda: stored(folder, LEARNED_GAMES, 1, "learned")),
        "panel": (LEARNED_GAMES, lambda: stored(folder, LEARNED_GAMES, 1, "panel")),
        "expert": (EXPERT_GAMES, lambda: in_batches(matches["expert"], EXPERT_GAMES)),
    }
    rates, runs = dict.fromkeys(sides, 0.0), dict.fromkeys((1, 2), (math.inf, math.inf))
    for _ in range(turns):
        for name, (games, work) in sides.items():
            rates[name] = max(rates[name], games / seconds(work))
        for workers in runs:
            started = time.perf_counter()
            cpu = seconds(partial(stored, folder, 4 * HEURISTIC_GAMES, workers))
            runs[workers] = min(runs[workers], (time.perf_counter() - started, cpu))
    click.echo(f"{'One core, a second':20}{'games':>10}{'decisions':>12}{'game-days':>12}")
    for name, rate in rates.items():
        decisions, days = per_game[name]
        click.echo(f"{name:20}{rate:10,.1f}{rate * decisions:12,.0f}{f'{rate * days:,.0f}' if days else '':>12}")
    ours = rates["random"] * per_game["random"][0]
    for name in ("hearts", "catanatron"):
        click.echo(f"random, decisions a second: {ours / (rates[name] * per_game[name][0]):.2f} x {name}")
    ratio = rates[STORED] * per_game[STORED][0] / (rates["hearts"] * hearts_moves)
    click.echo(f"{STORED}, decisions a second: {ratio:.2f} x the moves of hearts, which has {hearts_moves:.1f} a game")
    for bot in ("heuristic", "learned", "panel"):
        click.echo(f"{bot} with Parquet, games a second: hearts / {rates['hearts'] / rates[bot]:.1f}")
    busy = " and ".join(f"{cpu / wall:.2f}" for wall, cpu in reversed(runs.values()))
    click.echo(f"two workers against one: {runs[1][0] / runs[2][0]:.2f} x, keeping {busy} cores busy")
    click.echo(
        f"A run's folder: {bytes_a_game(sample):.0f} bytes a game of heuristic bots, and "
        f"{bytes_a_game(stored(folder, 24_000, 2, 'random')):.0f} of random ones"
    )


def bytes_a_game(run: kanbansim.Run) -> float:
    return sum(path.stat().st_size for path in run.path.rglob("*") if path.is_file()) / run.game_count


def interrupts(folder: str, bot: str) -> float:
    """The slowest answer to Ctrl-C, at random moments of a run."""
    slowest = 0.0
    for _ in range(INTERRUPTS):
        process = start("simulate", "--games", 10**7, "--bots", bot, "--out", tempfile.mkdtemp(dir=folder))
        time.sleep(random.uniform(1, 8))
        process.send_signal(signal.SIGINT)
        slowest = max(slowest, seconds(process.wait, time.perf_counter))
    return slowest


def first_use(folder: str) -> None:
    """Time what a new user runs first, from an empty cache."""
    cache = tempfile.mkdtemp(dir=folder)
    took, _ = command("balance", "--games", 100, "--out", tempfile.mkdtemp(dir=folder), cache=cache)
    click.echo(f"balance --games 100, with the first compile: {took:.0f} s")
    took, megabytes = command("balance", "--out", tempfile.mkdtemp(dir=folder), cache=cache)
    click.echo(f"balance after that: {took:.0f} s, {megabytes:.0f} MB at most")


def memory(folder: str, games: int) -> None:
    for count in (games // 10, games):
        run = tempfile.mkdtemp(dir=folder)
        took, megabytes = command("simulate", "--games", count, "--out", run)
        click.echo(f"simulate --games {count}: {took:.0f} s, {megabytes:.0f} MB at most")
    took, megabytes = command("report", run)
    click.echo(f"report on that: {took:.0f} s, {megabytes:.0f} MB at most")


@click.command(help=__doc__)
@click.option("--turns", default=3, show_default=True, help="0 skips the comparison of speeds.")
@click.option("--cold", is_flag=True, help="Also time the first compile, and plain `balance` after it.")
@click.option("--interrupts", "interrupted", is_flag=True, help="Also time the answer to Ctrl-C. Not on Windows.")
@click.option("--memory", "most", type=int, metavar="GAMES", help="Peak memory at so many games, and at a tenth.")
@click.option(
    "--balance", type=int, metavar="GAMES", help="Also time `balance --bots heuristic`, with its peak memory."
)
def main(turns: int, cold: bool, interrupted: bool, most: int | None, balance: int | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if turns:
            speeds(folder, turns)
            click.echo(f"--help: {min(command('--help')[0] for _ in range(turns)):.2f} s")
            warm = min(
                command("simulate", "--games", 1000, "--out", tempfile.mkdtemp(dir=folder))[0] for _ in range(turns)
            )
            click.echo(f"simulate --games 1000: {warm:.2f} s")
        if cold:
            first_use(folder)
        for each in ("heuristic", "expert") if interrupted else ():
            click.echo(f"Ctrl-C with {each} bots, the slowest of {INTERRUPTS}: {interrupts(folder, each):.2f} s")
        if most:
            memory(folder, most)
        if balance:
            took, megabytes = command(
                "balance", "--bots", "heuristic", "--games", balance, "--out", Path(folder) / "balance"
            )
            click.echo(f"balance --games {balance}: {took:.0f} s, {megabytes:.0f} MB at most")


if __name__ == "__main__":
    main()
