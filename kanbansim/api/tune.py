from dataclasses import asdict
from typing import Any

from kanbansim.api.results import Result
from kanbansim.bots.heuristic.saving import bot_file
from kanbansim.bots.loading import STYLES, BotSpec, BotSpecs, load_bot, split_specs
from kanbansim.errors import BadInput
from kanbansim.paths import Location, settled
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import real_number, whole_number
from kanbansim.rules.phrases import amount
from kanbansim.simulation.forking import check_polars_works
from kanbansim.simulation.match import MOST_GAMES, Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.storage.files import write_outputs
from kanbansim.studies.tuning_gain import gain_of
from kanbansim.training.bot_files import check_new_bot_file
from kanbansim.training.cma.checkpoint import Checkpoint
from kanbansim.training.cma.tuning import Budget, Tuner

SELF = "self"
DEFAULT_POOL = (*[SELF] * 10, "heuristic", *STYLES)


def tune(
    out: Location,
    start: BotSpec = "heuristic",
    bots: BotSpecs | None = None,
    players: int = 4,
    seed: int = 0,
    rules: Variants = None,
    *,
    set: Settings = None,
    generations: int = 60,
    population: int = 64,
    games: int = 4000,
    step: float = 0.2,
    test_games: int = 20_000,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Fit the weights of the heuristic bot `start` to a rule set, and write them to the bot file `out`.

    Each of the `generations` tries `population` candidates in `games` games. Their opponents are drawn from `bots`,
    where "self" stands for another candidate. `step` is how far the first candidates stray from `start`. The result's
    table gives the gain, measured in `test_games` games on fresh deals. After a stop, `resume=True` continues.
    """
    out = settled(out)
    check_new_bot_file(out)
    match = Match.of(players, "random", seed, rules, set)
    first = load_bot(start, match.players)
    if not first.kind.can_be_tuned:
        raise BadInput(f"only a heuristic bot can be tuned, and {first.name!r} is of kind {first.parameters.kind!r}")
    pool = [
        None if isinstance(spec, str) and spec.strip().lower() == SELF else load_bot(spec, match.players)
        for spec in split_specs(DEFAULT_POOL if bots is None else bots)
    ]
    budget = _budget(generations, population, games, step)
    test_games = whole_number("--test-games", test_games, 1, MOST_GAMES)
    check_polars_works()  # now, and not in the match after all the tuning
    tuner = Tuner(match, first, pool, budget)
    checkpoint = Checkpoint(out.with_name(f"{out.name}.tuning.json"), tuner)
    with Workers(workers, scheduler) as working:
        checkpoint.restore(resume, working)
        match.with_bots(first).play(0, 0)
        with progress("Tuning", budget.generations, len(tuner.history), "generations") as advance:
            for _ in tuner.generations(working):
                checkpoint.save()
                advance(1)
        tuned = tuner.result().changed(name=out.stem)
        gain, cautions = gain_of(match, first, tuned, pool, test_games, working)
    played = f"{budget.generations} generations of {budget.games:,} games, with {budget.population} candidates each"
    remark = f"From `kanbansim tune` for {amount(match.players, 'player')}: {played}."
    write_outputs({out: bot_file(tuned, first, match.players, remark).encode()})
    checkpoint.path.unlink()
    notes = match.notes + cautions
    document = {"out": str(out), "start": first.name, **asdict(budget), "gain": gain.records, "notes": notes}
    return Result(f"Tuned {first.name} for {played}", document, {"gain": gain}, out, notes)


def _budget(generations: int, population: int, games: int, step: float) -> Budget:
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
