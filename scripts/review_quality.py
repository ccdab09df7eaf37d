"""Measure `review`, the hints and `play` for docs/methods.md, on a seed that no setting was chosen on.

python scripts/review_quality.py bots planted follower reasons chances terminal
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
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State
from kanbansim.notation.steps import Step, dealt, steps_from, steps_of
from kanbansim.reports.review.evidence import ReviewedGame, ReviewEvidence
from kanbansim.reports.review.report import TEMPLATE, review_report
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import win_share
from kanbansim.simulation.playouts import Playouts
from kanbansim.simulation.scripts import Actions, Cursor, Stage, ask_unless_scripted, goes_on, packed, stage_of
from kanbansim.simulation.workers import Workers
from kanbansim.studies.coach.advice import HINT_PLANS, advice_on, choose_plans
from kanbansim.studies.coach.analyser import HINT_GAMES, MARGIN_PP, MARGIN_WIN, Analyser, Loss
from kanbansim.studies.coach.plans import turn_of
from kanbansim.studies.coach.review import MARKS, Choice, Review, Turn, by_turn, choices_in, judge, reviewed
from kanbansim.studies.coach.search import Decision
from kanbansim.studies.coach.turning_points import FIRST_RESHUFFLE, chances_at, passages_of, playouts_a_point

BOTS = ("random", "greedy", "heuristic", "learned")
BLUNDER_PP = MARKS["blunder"][0]
GLANCE, TRUTH = 50, 400  # playouts, to drop a harmless plan at once, and to size the others
CHECK_TIMES, LEAST_CHECK = 3, 1000  # a longer check has so many times a mark's playouts, and at least so many
HINTS_A_REVIEW, MARKS_READ, POSITIONS = 3, 30, 30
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


def measured(decision: Decision, better: Actions, worse: Actions, numbers: range, seed: int) -> Loss:
    """On the reshuffles of another seed than the review's."""
    other = replace(decision, analyser=Analyser.of(decision.analyser.match, seed=seed))
    return Loss.of(*other.fresh([worse, better], numbers).T)


def with_a_slip(match: Match, steps: list[Step], choice: Choice, luck: random.Random) -> list[Step]:
    """The same game, but one decision of the choice gets a random other move, and the bots play on from there."""
    slip = [at for at, step in enumerate(steps) if step.is_decision][luck.choice(choice.numbers)]
    move = [luck.choice([action for action in steps[slip].legal if action != steps[slip].taken])]
    roster = Roster(match.bots, 4)
    seating = roster.seating([0] * 4)

    def choose(_: None, state: State, rules: Rules, choices: Choices) -> int:
        return move.pop() if move else ask(seating, state, rules, choices)

    return [*steps[:slip], *steps_from(steps[slip].before, match.rules, choose, None)]


def planted(seed: int, sizes: dict[str, Any]) -> None:
    """In a game of four `learned`, one turn goes wrong at a random step, by 5 PP or more in other playouts."""
    match, luck = Match.of(4, "learned", seed), random.Random(seed)
    analyser, found = Analyser.of(match, games=sizes["playouts"]), []
    for deal in itertools.count():
        steps, seat = steps_of(match.rules, seed, deal, match.bots * 4, deal), luck.randint(1, 4)
        sound = luck.choice(choices_in(analyser, steps, seat))
        choices = choices_in(analyser, with_a_slip(match, steps, sound, luck), seat)
        bad = next(each for each in choices if each.decision.number == sound.decision.number)
        glance = measured(bad.decision, sound.script, bad.script, range(GLANCE), seed).pp
        if glance.value + 1.5 * glance.standard_error < BLUNDER_PP or bad.script == sound.script:
            continue
        size = measured(bad.decision, sound.script, bad.script, range(GLANCE, GLANCE + TRUTH), seed).pp.value
        if size < BLUNDER_PP:
            continue
        # These are the verdicts that a review of the whole game gives the turn's choices.
        state = bad.decision.state
        judged = judge(by_turn(choices)[turn_of(state)], len(choices))
        turn = Turn(*turn_of(state), (), (), tuple(each.cost for each in judged if each.cost))
        is_there = bool(turn.mark and turn.cost and turn.cost.decision == bad.decision.number)
        found.append({"size": size, "stage": Stage(stage_of(state)).name, "marked": bool(turn.mark), "there": is_there})
        if not turn.mark:
            click.echo(f"  missed: {size:.1f} PP on day {state.day}, {found[-1]['stage']}, put at {turn.loss_pp:.1f}")
        if len(found) == sizes["plants"]:
            break
    plants = pl.DataFrame(found)
    click.echo(f"Of {deal + 1} slips, {len(found)} cost {BLUNDER_PP:g} PP or more. Their turn was marked:")
    groups = {"all": plants, "under 7 PP": plants.filter(pl.col("size") < 7)}
    for name, own in (groups | {str(key[0]).lower(): own for key, own in plants.group_by("stage")}).items():
        click.echo(f"  {name}: {share(int(own['marked'].sum()), len(own))}")
    click.echo(f"The mark was for the very choice that slipped: {share(int(plants['there'].sum()), len(plants))}")


def bots(seed: int, sizes: dict[str, Any]) -> None:
    """Games with one of each bot, which move round the seats. Each seat is reviewed, and its marks checked."""
    rows, marks, hints, luck = [], [], [], random.Random(seed)
    with Workers(1) as workers:
        for game in range(sizes["games"]):
            table = [BOTS[(seat + game) % 4] for seat in range(4)]
            match = Match.of(4, table, seed, fixed_seats=True)
            steps = steps_of(match.rules, seed, game, [match.bots[bot] for bot in match.seatings[0]], game)
            analyser = Analyser.of(match, games=sizes["playouts"])
            if not game:
                reviewed(replace(analyser, games=32), steps[:9], [1], workers)  # so that no compiling is timed
            for seat in range(1, 5):
                started = time.process_time()
                review, passages = (
                    reviewed(analyser, steps, [seat], workers),
                    passages_of(analyser, steps, workers, seat),
                )
                review_report(ReviewEvidence([ReviewedGame(review, table, {}, "a game", passages)])).html(TEMPLATE)
                row = {"bot": table[seat - 1], "loss": review.loss_a_turn(seat).value, "marks": len(review.mistakes)}
                rows.append(row | {"seconds": time.process_time() - started})
                marks += [(review, turn) for turn in review.mistakes]
                click.echo(f"  game {game}: {rows[-1]}")
                own = [each for each in passages if each.steps[0].is_decision and each.steps[0].before.seat == seat - 1]
                for passage in luck.sample(own, HINTS_A_REVIEW):
                    started, step = time.process_time(), passage.steps[0]
                    best = advice_on(replace(analyser, games=HINT_GAMES), step.before, step.legal, workers).plans[0]
                    apart = 100 * abs(best.worth.win_chance.value - passage.before[seat - 1])
                    hints.append({"seconds": time.process_time() - started, "apart": apart})
    for (bot,), own_rows in pl.DataFrame(rows).group_by("bot", maintain_order=True):
        loss, marked, seconds = (own_rows[name].to_list() for name in ("loss", "marks", "seconds"))
        click.echo(
            f"{bot}: loses {mean(loss)} PP a turn, with {mean(marked)} marks a game; {mean(seconds)} s of CPU, and at "
            f"most {max(seconds):.1f}"
        )
    seconds, gaps = ([hint[name] for hint in hints] for name in ("seconds", "apart"))
    click.echo(f"{len(hints)} hints took {mean(seconds)} s of CPU, and at most {max(seconds):.1f}.")
    click.echo(
        f"Their best plan's win chance and the chart's differ by {mean(gaps)} points, and at most {max(gaps):.0f}."
    )
    luck.shuffle(marks)
    _check(marks[: sizes["marks"]], len(marks), seed)


def _check(marks: list[tuple[Review, Turn]], all_marks: int, seed: int) -> None:
    """A mark fails unless more playouts, on other reshuffles, again put its whole 95% interval above the margin."""
    failed, excesses = 0, []
    for review, turn in marks:
        cost = turn.cost
        assert cost
        choices = choices_in(review.analyser, review.steps, turn.seat)
        played = next(each for each in choices if each.decision.number == cost.decision)
        numbers = range(max(LEAST_CHECK, CHECK_TIMES * cost.loss.pp.count))
        check = measured(played.decision, cost.better.script, played.script, numbers, seed)
        failed += check.pp.interval()[0] <= MARGIN_PP and check.win.interval()[0] <= MARGIN_WIN
        excesses.append(cost.loss.pp.value - check.pp.value)
    click.echo(f"Of {all_marks} marks, {len(marks)} were checked. Failed: {share(failed, len(marks))}.")
    click.echo(f"  Shown less checked: {mean(excesses)} PP.")


class Follower:
    """A player who takes the plan that a hint puts first, before the hint's own measuring."""

    def __init__(self, match: Match, seat: int) -> None:
        self._analyser, self._seat, self._roster = Analyser.of(match, games=HINT_GAMES), seat, Roster(match.bots, 4)
        self._seating, self._scripted = self._roster.seating([0] * 4), list[Any]()

    def choose(self, state: State, rules: Rules, choices: Choices) -> int:
        if state.seat != self._seat:
            self._scripted = []
            return ask(self._seating, state, rules, choices)
        if not self._scripted or not goes_on(self._scripted[2], state):
            decision = Decision.of(self._analyser, state, choices.actions[: choices.count].tolist())
            best = choose_plans(decision, decision.candidates(), HINT_PLANS, Playouts.play)[0]
            self._scripted = [packed([best.script])[0], blank(Cursor), decision.state, self._seating]
        return ask_unless_scripted(tuple(self._scripted), state, rules, choices)


def follower(seed: int, sizes: dict[str, Any]) -> None:
    """One follower against three `learned`, in each seat in turn."""
    match, leads, wins = Match.of(4, "learned", seed), [], 0
    for deal in range(sizes["matches"]):
        seat = deal % 4
        end = steps_from(dealt(match.rules, seed, deal), match.rules, Follower.choose, Follower(match, seat))[-1].after
        scores = [int(end.players[each].pp) for each in range(4)]
        leads.append(scores[seat] - (sum(scores) - scores[seat]) / 3)
        wins += win_share(end, seat) == 1
        click.echo(f"  deal {deal}, seat {seat + 1}: {scores}")
    click.echo(f"The follower wins {share(wins, len(leads))}, and leads its rivals' mean by {mean(leads)} PP.")


def reasons(seed: int, sizes: dict[str, Any]) -> None:
    """Marks to read, drawn from a game of the four bots that the other parts do not play."""
    match = Match.of(4, BOTS, seed, fixed_seats=True)
    steps = steps_of(match.rules, seed, 1000, match.bots, 0)
    with Workers(1) as workers:
        marks = reviewed(Analyser.of(match, games=sizes["playouts"]), steps, range(1, 5), workers).mistakes
    for number, turn in enumerate(random.Random(seed).sample(marks, min(len(marks), MARKS_READ)), 1):
        heading = f"{number}. Day {turn.day}, {turn.loss_pp:.1f} PP"
        click.echo(f"{heading}\n  Played: {turn.played}\n  Better: {turn.better}\n  Why: {turn.why}")


def chances(seed: int, sizes: dict[str, Any]) -> None:
    """The chart's win chance against a hint's, among four `learned`, whose games stay open for longer."""
    match, luck, gaps = Match.of(4, "learned", seed), random.Random(seed), []
    analyser = Analyser.of(match, games=sizes["playouts"])
    with Workers(1) as workers:
        for deal in range(POSITIONS):
            steps = [step for step in steps_of(match.rules, seed, deal, match.bots * 4, deal) if step.is_decision]
            seat = luck.randint(1, 4)
            step = steps[luck.choice(choices_in(analyser, steps, seat)).decision.number]
            charted = chances_at(analyser, step.before, seat).play(FIRST_RESHUFFLE, playouts_a_point(analyser))
            best = advice_on(replace(analyser, games=HINT_GAMES), step.before, step.legal, workers).plans[0]
            gaps.append(100 * abs(best.worth.win_chance.value - charted["win"].mean()))
    click.echo(f"At {len(gaps)} positions, they differ by {mean(gaps)} points, and at most {max(gaps):.0f}.")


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


PARTS = {each.__name__: each for each in (bots, planted, follower, reasons, chances, terminal)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, required=True, type=click.Choice(list(PARTS)))
@click.option("--seed", default=2027, show_default=True)
@click.option("--plants", default=60, show_default=True)
@click.option("--games", default=3, show_default=True, help="Between the four bots.")
@click.option("--marks", default=100, show_default=True, help="To check.")
@click.option("--matches", default=16, show_default=True, help="Of the follower.")
@click.option("--playouts", type=int, help="As review's --games.")
def main(parts: tuple[str, ...], seed: int, **sizes: Any) -> None:
    for name in parts:
        PARTS[name](seed, sizes)


if __name__ == "__main__":
    main()
