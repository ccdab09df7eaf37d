"""Measure `rebalance` for docs/rebalance.md, each trial on a seed of its own.

python scripts/rebalancing.py five undo balanced shorter
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import kanbansim
from kanbansim.rules.loading import load_rules
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Margins
from kanbansim.studies.rebalance.aims import gifts_or_rare, spread_of, tiles_in
from kanbansim.studies.rebalance.asking import verdicts_aim
from kanbansim.studies.rebalance.bench import Bench
from kanbansim.studies.rebalance.course import NO_CAP, Course, SearchSizes
from kanbansim.studies.rebalance.varying import freedom_of

DATA = Path(__file__).parents[1] / "data"
REBALANCED = DATA / "examples/rebalanced.toml"
GAMES = 15_000
# Chosen from the report's cards: each mends a gift or a rare achievement on one of the five tiles that pay worst.
FIVE_BY_EYE = [
    "final_goals.11.achievements.1.at_least=3",
    "final_goals.10.achievements.1.at_least=2",
    "final_goals.1.achievements.2.at_least=5",
    "final_goals.2.achievements.2.at_least=7",
    "final_goals.8.achievements.2.at_least=7",
]
RAISED = "final_goals.7.achievements.2.pp"


def searched(seed: int, workers: int | None, rules: Any = None, settings: Any = None, most: int = NO_CAP) -> list[str]:
    """The search without its proof."""
    base = load_rules(rules, settings)
    aim, _ = verdicts_aim(base, None, None, Margins())
    course = Course(aim, freedom_of(["final_goals", "awards"], base, [2, 3, 4]), most, SearchSizes.of(GAMES, aim), seed)
    with tempfile.TemporaryDirectory() as folder, Workers(workers) as pool:
        edits = course.search(Bench(Path(folder), course.counts, pool))
    print(f"{len(edits)} edits: {[edit.settings for edit in edits]}")
    return [setting for edit in edits for setting in edit.settings]


def five(workers: int | None) -> None:
    """The best five edits against five chosen by eye, on the same fresh deals."""
    for name, settings in (("found", searched(101, workers, most=5)), ("by eye", FIVE_BY_EYE)):
        base = load_rules(None, settings)
        aim, _ = verdicts_aim(base, None, None, Margins())
        counts = Course(aim, freedom_of("awards", base, [2, 3, 4]), 1, SearchSizes.of(GAMES, aim), 0).counts
        with tempfile.TemporaryDirectory() as folder, Workers(workers) as pool:
            tiles = tiles_in(Bench(Path(folder), counts, pool).trials(name, aim.matches([], 101), 6000, [[]] * 3))
        spreads, faults = [round(spread_of(each), 1) for each in tiles], list(map(gifts_or_rare, tiles))
        print(f"{name}: the tiles' shortfall is {aim.of_tiles(tiles):.2f}; spreads {spreads}; gifts or rare {faults}")


def undo(workers: int | None) -> None:
    price = load_rules(REBALANCED).final_goals["7"].achievements[1].pp or 0
    print(f"{RAISED} is raised from {price} to {price + 6}")
    searched(102, workers, REBALANCED, {RAISED: price + 6})


def balanced(workers: int | None) -> None:
    searched(103, workers, REBALANCED)


def shorter(workers: int | None) -> None:
    keys = ["test_track.lap", "test_track.pace_per_claim", "sandra.pace_car", "end.*_marker"]
    with tempfile.TemporaryDirectory() as folder:
        suite = DATA / "suites/shorter.toml"
        print(kanbansim.rebalance(Path(folder, "fix.toml"), keys, suite=suite, seed=104, workers=workers).document)


PARTS: dict[str, Callable[[int | None], None]] = {each.__name__: each for each in (five, undo, balanced, shorter)}


@click.command()
@click.argument("parts", nargs=-1, required=True, type=click.Choice(list(PARTS)))
@click.option("--workers", type=int)
def main(parts: tuple[str, ...], workers: int | None) -> None:
    for name in parts:
        started = time.process_time()
        PARTS[name](workers)
        print(f"{name} took {time.process_time() - started:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
