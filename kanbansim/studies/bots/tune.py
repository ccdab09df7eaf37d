"""What `tune` does: its generations, and the match that closes them."""

from dataclasses import replace
from pathlib import Path

from kanbansim.bots.heuristic.saving import bot_file
from kanbansim.bots.loading import STYLES, Bot, BotSpecs, load_bot, split_specs
from kanbansim.errors import BadInput
from kanbansim.rules.numbers import real_number, whole_number
from kanbansim.rules.phrases import amount
from kanbansim.simulation.match import Match
from kanbansim.simulation.polars_after_fork import check_polars_works
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Kind
from kanbansim.stats.table import Row, Table
from kanbansim.storage.files import write_outputs
from kanbansim.storage.options import kept_with, of_tune
from kanbansim.studies.unstored_games import evidence_from
from kanbansim.training.cma.checkpoint import Checkpoint
from kanbansim.training.cma.tuning import Budget, Tuner

SELF = "self"
DEFAULT_POOL = (*[SELF] * 10, "heuristic", *STYLES)


def checked_budget(generations: int, population: int, games: int, step: float) -> Budget:
    population = whole_number("--population", population, 4, 1000)
    step = real_number("--step", step)
    if not 0 < step <= 5:
        raise BadInput(f"--step should be a number above 0 and at most 5, not {step!r}")
    return Budget(
        whole_number("--generations", generations, 1, 100_000),
        population,
        whole_number("--games", games, population, 100_000),
        step,
    )


def tune_bot(
    out: Path,
    match: Match,
    first: Bot,
    bots: BotSpecs | None,
    budget: Budget,
    test_games: int,
    resume: bool,
    workers: Workers,
) -> tuple[Table, list[str]]:
    """Write the tuned bot to `out`. Returns its gain, and any reasons to doubt that."""
    if not first.kind.can_be_tuned:
        raise BadInput(f"only a heuristic bot can be tuned, and {first.name!r} is of kind {first.parameters.kind!r}")
    pool = [
        None if isinstance(spec, str) and spec.strip().lower() == SELF else load_bot(spec, match.players)
        for spec in split_specs(DEFAULT_POOL if bots is None else bots)
    ]
    check_polars_works()  # now, and not in the match after all the tuning
    tuner = Tuner(match, first, pool, budget)
    checkpoint = Checkpoint(out.with_name(f"{out.name}.tuning.json"), tuner)
    checkpoint.restore(resume, workers)
    match.with_bots(first).play(0, 0)
    with (
        kept_with(checkpoint.path, of_tune(out)),
        progress("Tuning", budget.generations, len(tuner.history), "generations") as advance,
    ):
        for _ in tuner.generations(workers):
            checkpoint.save()
            advance(1)
    tuned = tuner.result().changed(name=out.stem)
    gain, cautions = _gain_of(match, first, tuned, pool, test_games, workers)
    remark = f"From `kanbansim tune` for {amount(match.players, 'player')}: {budget}."
    write_outputs({out: bot_file(tuned, first, match.players, remark).encode()})
    checkpoint.path.unlink()
    of_tune(out).unlink(missing_ok=True)
    return gain, cautions


def _gain_of(
    match: Match, first: Bot, tuned: Bot, pool: list[Bot | None], games: int, workers: Workers
) -> tuple[Table, list[str]]:
    """Each bot takes one seat against the same opponents, on the same deals, which tuning never saw.

    With the table come any reasons to doubt it.
    """
    rivals = [
        bot.changed(name=f"rival {number}") for number, bot in enumerate(filter(None, pool) if any(pool) else [first])
    ]
    count = match.players
    seatings = tuple(
        tuple(0 if seat == own else 1 + (turn + seat) % len(rivals) for seat in range(count))
        for turn in range(len(rivals))
        for own in range(count)
    )
    results = []
    cautions = [caution for bot in filter(None, pool) if (caution := bot.kind.caution(bot, match.rule_set))]
    with progress("Testing", 2 * games) as advance:
        for bot in (first, tuned):
            trial = replace(match, bots=(bot.changed(name="tried"), *rivals), seatings=seatings, games_a_deal=count)
            evidence = evidence_from(trial, games, workers, advance)
            results.append(evidence.tallies.players)
            cautions += evidence.cautions
    rows: list[Row] = []
    columns: dict[Kind, str] = {"win_share": "win", "pp": "pp"}
    for kind, column in columns.items():
        before, after = (sums.mean(kind, column, bot="tried") for sums in results)
        rows.append({"metric": kind, "gain": after - before, "before": before, "after": after})
    table = Table("The gain on fresh deals", "One seat against the pool's bots.", rows, signed=("gain",))
    return table, list(dict.fromkeys(cautions))
