"""Measure `review` and `play` for docs/review.md, on a seed that no setting was chosen on.

python scripts/review_quality.py planted bots terminal
"""

import itertools
import random
import re
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import pexpect
import polars as pl
from scipy.stats import binomtest
from scipy.stats import t as student

import kanbansim
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import apply
from kanbansim.notation.steps import Step, steps_from, steps_of
from kanbansim.simulation.match import Match
from kanbansim.stats.estimates import Estimate
from kanbansim.storage.stored_game import StoredGame
from kanbansim.studies.coach.analyser import MARGIN_PP, Analyser, gap
from kanbansim.studies.coach.review import MARKS, cost_of

BOTS = ("random", "greedy", "heuristic", "learned")
BLUNDER_PP = MARKS["blunder"][0]
GLANCE, TRUTH = 50, 400  # playouts, to drop a harmless move at once, and to size the others
OTHER_BOTS, OTHER_PLAYOUTS = "heuristic", 400
PROMPT = "Your move .*: $"


def share(hits: int, count: int) -> str:
    if not count:
        return "none of 0"
    low, high = binomtest(hits, count).proportion_ci()
    return f"{hits} of {count}, {hits / count:.0%} ({low:.0%} to {high:.0%})"


def mean(values: list[float]) -> str:
    if len(values) < 2:
        return f"{values[0]:.1f}" if values else "none"
    reach = student.ppf(0.975, len(values) - 1) * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.1f} ± {reach:.1f}"


def measured(analyser: Analyser, step: Step, better: int, worse: int, numbers: range) -> Estimate:
    leads = analyser.decision(step.before, step.legal).fresh([better, worse], numbers)["lead"]
    return gap("pp", leads[:, 0], leads[:, 1])


def planted(seed: int, sizes: dict[str, Any]) -> None:
    """In a game of four `learned`, one random decision gets a random move that other playouts put at 5 PP."""
    match, luck = Match.of(4, "learned", seed), random.Random(seed)
    analyser, truth = (Analyser.of(match, None, sizes["playouts"], each) for each in (0, seed))
    roster, found, tried = Roster(match.bots, 4), [], 0
    for deal in itertools.count():
        decisions = [step for step in steps_of(match.rules, seed, deal, match.bots * 4, deal) if step.is_decision]
        number = luck.randrange(len(decisions))
        step, tried = decisions[number], tried + 1
        move = luck.choice([action for action in step.legal if action != step.taken])
        glance = measured(truth, step, step.taken, move, range(GLANCE))
        if glance.value + 2 * glance.standard_error < BLUNDER_PP:
            continue
        size = measured(truth, step, step.taken, move, range(GLANCE, GLANCE + TRUTH)).value
        if size < BLUNDER_PP:
            continue
        after = duplicate(step.before)
        apply(after, match.rules, blank(Choices), move)
        game = [*decisions[: number + 1], *steps_from(after, match.rules, ask, roster.seating([0] * 4))]
        own = sum(each.is_decision and each.before.seat == step.before.seat for each in game)
        # This is the verdict that a review of the whole game gives the decision.
        cost = cost_of(analyser.decision(step.before, step.legal, number), move, own, analyser.games)
        found.append((size, bool(cost and cost.mark)))
        if not found[-1][1]:
            seen = f"measured at {cost.pp.value:.1f} in {cost.pp.count} playouts" if cost else "not suspected"
            click.echo(f"  missed: {size:.1f} PP on day {step.before.day}, {seen}")
        if len(found) == sizes["plants"]:
            break
    click.echo(f"Of {tried} random moves, {len(found)} cost {BLUNDER_PP:g} PP or more. Marked:")
    for least, most in ((BLUNDER_PP, 1000), (BLUNDER_PP, 7), (7, 10), (10, 1000)):
        marks = [marked for size, marked in found if least <= size < most]
        click.echo(f"  from {least:g} PP{f' to {most}' * (most < 1000)}: {share(sum(marks), len(marks))}")


def bots(seed: int, sizes: dict[str, Any]) -> None:
    """Games with one of each bot, which move round the seats. Each seat is reviewed, and some marks checked."""
    rows, marks = [], []
    with tempfile.TemporaryDirectory() as folder:
        for game in range(sizes["games"]):
            table = [BOTS[(seat + game) % 4] for seat in range(4)]
            run = kanbansim.simulate(1, 4, table, seed + game, out=Path(folder, str(game)), fixed_seats=True, workers=1)
            stored = StoredGame(run, 0)
            decisions = [step for step in stored.steps if step.is_decision]
            if not game:
                kanbansim.review(run, 0, 4, games=32, workers=1)  # so that no compiling is timed
            for seat in range(1, 5):
                started = time.process_time()
                review = kanbansim.review(run, 0, seat, games=sizes["playouts"], workers=1).document
                rows.append(review["players"][0] | {"seconds": time.process_time() - started})
                marks += [(stored, decisions[row["decision"]], row) for row in review["mistakes"]]
                click.echo(f"  game {game}: {rows[-1]}")
    for (bot,), own in pl.DataFrame(rows).group_by("player", maintain_order=True):
        marked = (own["blunders"] + own["mistakes"] + own["inaccuracies"]).to_list()
        click.echo(
            f"{bot}: loses {mean(own['loss_a_turn'].to_list())} PP a turn, with {mean(marked)} marks a game; "
            f"{mean(own['seconds'].to_list())} s of CPU, and at most {max(own['seconds']):.1f}"
        )
    for worse, better in itertools.pairwise(BOTS):
        losses = [[row["loss_a_turn"] for row in rows if row["player"] == bot] for bot in (worse, better)]
        click.echo(f"{worse} less {better}, game by game: {mean([a - b for a, b in zip(*losses, strict=True)])}")
    _check(random.Random(seed).sample(marks, min(len(marks), sizes["marks"])), len(marks), seed)


def _check(marks: list[tuple[StoredGame, Step, dict[str, Any]]], all_marks: int, seed: int) -> None:
    """A mark fails unless ten times its playouts, on other reshuffles, put its whole 95% interval above the margin."""
    failed = covered = agreed = 0
    excesses = []
    for stored, step, row in marks:
        best = next(code for code in step.legal if stored.notation.action(step.before, code).name == row["best"])
        analyser = Analyser.of(stored.match, None, None, seed)
        check = measured(analyser, step, best, step.taken, range(10 * row["n"]))
        failed += check.interval()[0] <= MARGIN_PP
        covered += row["low"] <= check.value <= row["high"]
        excesses.append(row["loss_pp"] - check.value)
        others = replace(analyser, match=analyser.match.with_bots(OTHER_BOTS))
        agreed += measured(others, step, best, step.taken, range(OTHER_PLAYOUTS)).value > 0
    click.echo(f"Of {all_marks} marks, {len(marks)} were checked. Failed: {share(failed, len(marks))}.")
    click.echo(f"  Within the interval shown: {share(covered, len(marks))}. Shown less checked: {mean(excesses)} PP.")
    click.echo(f"  The better move is ahead when {OTHER_BOTS} finishes the games: {share(agreed, len(marks))}.")


def terminal(seed: int, sizes: dict[str, Any]) -> None:
    """A whole game through a pseudo-terminal of 80 columns, with a hint, an undo, a Ctrl-C and a --resume."""
    luck, screens, typed = random.Random(seed), [], 0
    with tempfile.TemporaryDirectory() as folder:
        for options, most in ((["--seed", str(seed), "--seat", "2"], 20), (["--resume"], 10_000)):
            command = ["-m", "kanbansim", "play", "--workers", "1", *options]
            child = pexpect.spawn(sys.executable, command, 300, cwd=folder, encoding="utf-8", dimensions=(50, 80))
            while child.expect([PROMPT, pexpect.EOF]) == 0:
                screens.append(str(child.before))
                typed += 1
                if typed == most:
                    time.sleep(1)  # as a person would, by when the prompt is reading
                    child.sendintr()
                    continue
                moves = max(map(int, re.findall(r" (\d+)\. ", screens[-1])), default=1)
                child.sendline({10: "hint", 12: "undo"}.get(typed) or str(luck.randint(1, moves)))
            screens.append(str(child.before))
            child.close()
            click.echo(f"play {' '.join(options)}: exit status {child.exitstatus} after {typed} prompts")
        run = kanbansim.Run(next(Path(folder, "runs").iterdir()))
        lines = re.sub(r"\x1b\[[\d;?]*\w", "", "".join(screens)).splitlines()
        widest = max(len(line) for line in lines if "interrupted" not in line)
        click.echo(
            f"The widest line has {widest} columns. The scores are {run.game(0).scores}; over: {not run.partial}."
        )


PARTS = {each.__name__: each for each in (planted, bots, terminal)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, required=True, type=click.Choice(list(PARTS)))
@click.option("--seed", default=2026, show_default=True)
@click.option("--plants", default=60, show_default=True)
@click.option("--games", default=4, show_default=True, help="Between the four bots.")
@click.option("--marks", default=40, show_default=True, help="To check.")
@click.option("--playouts", type=int, help="As review's --games.")
def main(parts: tuple[str, ...], seed: int, **sizes: Any) -> None:
    for name in parts:
        PARTS[name](seed, sizes)


if __name__ == "__main__":
    main()
