import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kanbansim.api.results import Location, Result
from kanbansim.bots.heuristic.saving import bot_file
from kanbansim.bots.loading import STYLES, Bot, BotSpec, BotSpecs, load_bot, split_specs
from kanbansim.errors import BadInput
from kanbansim.paths import settled
from kanbansim.rules.loading import Settings, Variants, plain
from kanbansim.rules.numbers import real_number, whole_number
from kanbansim.rules.phrases import amount
from kanbansim.rules.showing import differences
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import MOST_GAMES, Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Kind
from kanbansim.stats.table import Row, Table
from kanbansim.storage.manifest import whole_fingerprint
from kanbansim.storage.store import write_file
from kanbansim.studies.playing import empty_tallies, play_into
from kanbansim.training.tuning import Budget, Tuner

SELF = "self"
DEFAULT_POOL = (*[SELF] * 10, "heuristic", *STYLES)
_CHECKPOINT_FORMAT = 1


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
    """Fit a heuristic bot's weights and write them to `out`.

    `bots` is the pool of opponents, and `games` is for each generation.
    """
    out = settled(out)
    if out.exists():
        raise BadInput(f"{out}: already exists; choose another --out")
    if not out.parent.is_dir():
        raise BadInput(f"{out.parent}: no such folder")
    match = Match.of(players, "random", seed, rules, set)
    first = load_bot(start, match.players)
    if not first.kind.can_be_tuned:
        raise BadInput(f"only a heuristic bot can be tuned, and {first.name!r} is of kind {first.parameters.kind!r}")
    pool = [
        None if spec == SELF else load_bot(spec, match.players)
        for spec in split_specs(DEFAULT_POOL if bots is None else bots)
    ]
    budget = _budget(generations, population, games, step)
    test_games = whole_number("--test-games", test_games, 1, MOST_GAMES)
    tuner = Tuner(match, first, pool, budget)
    checkpoint = _Checkpoint(out.with_name(f"{out.name}.tuning.json"), tuner)
    checkpoint.restore(resume)
    with Workers(workers, scheduler) as working:
        match.with_bots(first).play(0, 0)
        with progress("Tuning", budget.generations, len(tuner.history), "generations") as advance:
            while len(tuner.history) < budget.generations:
                tuner.learn(tuner.try_generation(working))
                checkpoint.save()
                advance(1)
        tuned = tuner.result().changed(name=out.stem)
        gain = _gain(match, first, tuned, pool, test_games, working)
    played = f"{budget.generations} generations of {budget.games:,} games, with {budget.population} candidates each"
    write_file(
        out,
        bot_file(
            tuned, first, match.players, f"From `kanbansim tune` for {amount(match.players, 'player')}: {played}."
        ).encode(),
    )
    checkpoint.path.unlink()
    document = {"out": str(out), "start": first.name, **asdict(budget), "gain": gain.records}
    return Result(f"Tuned {first.name} for {played}", document, {"gain": gain}, out, match.notes)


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


class _Checkpoint:
    """Each generation's fitnesses. The search is seeded, so they are enough to bring it back to where it stopped."""

    def __init__(self, path: Path, tuner: Tuner) -> None:
        self.path, self.tuner = path, tuner
        match = tuner.match
        self.identity = {
            "format_version": _CHECKPOINT_FORMAT,
            "engine": engine_fingerprint(),
            "players": match.players,
            "seed": match.seed,
            "rules": _digest(plain(match.rule_set)),
            "start": _digest(tuner.start.stored()),
            "bots": _digest([bot and bot.stored() for bot in tuner.pool]),
        } | {name: value for name, value in asdict(tuner.budget).items() if name != "generations"}

    def save(self) -> None:
        write_file(self.path, json.dumps({"identity": self.identity, "history": self.tuner.history}).encode())

    def restore(self, resume: bool) -> None:
        if not self.path.exists():
            return
        if not resume:
            raise BadInput(f"{self.path}: holds an unfinished tuning; add --resume to continue it, or delete it")
        try:
            saved = json.loads(self.path.read_bytes())
            saved["identity"]["engine"] = whole_fingerprint(saved["identity"]["engine"])
            changed = next(differences(saved["identity"], self.identity), None)
            for fitness in () if changed else saved["history"][: self.tuner.budget.generations]:
                self.tuner.learn(fitness)
        except (ValueError, KeyError, TypeError):
            raise BadInput(f"{self.path}: damaged; delete it to start again") from None
        if changed:
            raise BadInput(f"{self.path}: cannot be resumed: it was started with other {changed[0]}")


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def _gain(match: Match, first: Bot, tuned: Bot, pool: list[Bot | None], games: int, workers: Workers) -> Table:
    """Each bot takes one seat against the same opponents, on the same deals, which tuning never saw."""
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
    with progress("Testing", 2 * games) as advance:
        for bot in (first, tuned):
            trial = replace(match, bots=(bot.changed(name="tried"), *rivals), seatings=seatings, games_a_deal=count)
            results.append(play_into(empty_tallies(trial), trial, range(games), workers, advance).players)
    rows: list[Row] = []
    columns: dict[Kind, str] = {"win_share": "win", "pp": "pp"}
    for kind, column in columns.items():
        before, after = (sums.mean(kind, column, bot="tried") for sums in results)
        rows.append({"metric": kind, "gain": after - before, "before": before, "after": after})
    return Table("The gain on fresh deals", "One seat against the pool's bots.", rows, signed=("gain",))
