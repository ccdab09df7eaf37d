"""Playing games into a run's folder: a new one, or one to resume."""

import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numba
import numpy as np
import polars as pl

from kanbansim.errors import BadInput
from kanbansim.rules.loading import load_rules, plain
from kanbansim.rules.showing import differences
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import Match, Outcomes
from kanbansim.simulation.progress import progress, say
from kanbansim.simulation.tables import tables_of
from kanbansim.simulation.workers import Job, Workers
from kanbansim.storage import store
from kanbansim.storage.store import Manifest, Series
from kanbansim.version import VERSION

_MOST_PART_GAMES = 24_000
_PART_COST = 200_000  # under a minute of one core, which is the most that an interruption loses
_PART_STEP = 24

Tabulate = Callable[[int, Outcomes], dict[str, pl.DataFrame]]


class Experiment(Job, Protocol):
    @property
    def details(self) -> dict[str, Any]: ...

    def rows(self, first: int, results: Outcomes, /) -> pl.DataFrame: ...


def part_games(job: Job) -> int:
    return _PART_STEP * max(1, int(min(_MOST_PART_GAMES, _PART_COST / job.cost)) // _PART_STEP)


class RunWriter:
    def __init__(self, folder: Path, match: Match, manifest: Manifest, workers: Workers) -> None:
        self.folder, self.match, self.manifest, self.workers = folder, match, manifest, workers

    def play(self, games: int, label: str = "Playing") -> None:
        self.fill(self.manifest, games, self.match, lambda first, rows: tables_of(self.match, first, rows), label)

    def experiment(self, name: str, job: Experiment, games: int) -> None:
        series = self.manifest.experiments.setdefault(
            name, Series(games=games, part_games=part_games(job), details=job.details)
        )
        if series.details != job.details:
            raise BadInput(f"{self.folder}: cannot be resumed: its {name} experiment had another --focus")
        label = f"Experiment on {name.replace('_', ' ')}"
        self.fill(series, games, job, lambda first, results: {f"experiments/{name}": job.rows(first, results)}, label)

    def fill(self, series: Series, games: int, job: Job, tabulate: Tabulate, label: str) -> None:
        """Play whatever a series lacks of this many games."""
        series.games = max(series.games, games)
        for part in list(series.parts):
            if problem := store.damage(self.folder, part):
                say(f"{problem}; making it again.")
                series.parts.remove(part)
        series.columns = _columns(tabulate(0, job.play(0, 0)))
        store.write_manifest(self.folder, self.manifest)
        stored = {(part.first, part.games) for part in series.parts}
        missing = [games for games in series.ranges() if (games.start, len(games)) not in stored]
        with progress(label, series.games, series.games - sum(map(len, missing))) as advance:
            for games_played, outcomes in zip(missing, self.workers.play_ranges(job, missing, advance), strict=False):
                part = store.write_part(self.folder, games_played, tabulate(games_played.start, outcomes))
                others = [other for other in series.parts if other.first != part.first]
                series.parts = sorted([*others, part], key=lambda each: each.first)
                store.write_manifest(self.folder, self.manifest)
        store.sweep(self.folder, series)


def games_asked_for(games: int | None, out: str | os.PathLike[str] | None, resume: bool, default: int) -> int:
    """Resuming without a number finishes the run as it was started."""
    if games is None and resume and out is not None and (Path(out) / store.MANIFEST).exists():
        return store.read_manifest(Path(out)).games
    return default if games is None else games


@contextmanager
def open_run(
    match: Match, games: int, out: str | os.PathLike[str] | None, resume: bool, workers: Workers
) -> Iterator[RunWriter]:
    if resume and out is None:
        raise BadInput("--resume needs the run's folder as --out")
    if out is not None and not (resume and (Path(out) / store.MANIFEST).exists()):
        store.check_unused(Path(out))
    match.play(0, 0)  # a bot that cannot be compiled should leave no folder behind
    folder = store.fresh_folder() if out is None else Path(out)
    with store.locked(folder):
        manifest = _describe(match, games)
        if resume and (folder / store.MANIFEST).exists():
            manifest = _resumable(folder, manifest, match)
        else:
            store.check_unused(folder)
            store.write_manifest(folder, manifest)
        yield RunWriter(folder, match, manifest, workers)


def _describe(match: Match, games: int) -> Manifest:
    libraries = {library.__name__: library.__version__ for library in (numba, np, pl)}
    return Manifest(
        format_version=store.FORMAT,
        versions={"kanbansim": VERSION, "python": platform.python_version(), **libraries},
        engine_fingerprint=engine_fingerprint(),
        seed=match.seed,
        players=match.players,
        bots=[bot.stored() for bot in match.bots],
        seatings=[list(seating) for seating in match.seatings],
        games_a_deal=match.games_a_deal,
        rules=plain(match.rule_set),
        games=games,
        part_games=part_games(match),
        columns=_columns(tables_of(match, 0, match.play(0, 0))),
    )


def _columns(tables: dict[str, pl.DataFrame]) -> dict[str, dict[str, str]]:
    return {table: {name: str(kind) for name, kind in rows.schema.items()} for table, rows in tables.items()}


def _resumable(folder: Path, wanted: Manifest, match: Match) -> Manifest:
    stored = store.read_manifest(folder)
    then, now = (_identity(manifest) for manifest in (stored, wanted))
    if found := next(differences(then, now), None):
        key, old, new = found
        raise BadInput(f"{folder}: cannot be resumed: {key} was {old!r:.60} and is now {new!r:.60}")
    if wanted.games < stored.games:
        raise BadInput(f"{folder}: was started with --games {stored.games}, and cannot be resumed with fewer")
    for part in stored.parts:
        if not store.damage(folder, part):
            count = max(1, min(part.games, int(100 / match.cost)))
            hashes = pl.read_parquet(part.path(folder, "games"), glob=False)["moves_hash"][:count]
            if hashes.to_list() != match.play(part.first, count)["ledger"]["moves"].tolist():
                raise BadInput(f"{folder}: cannot be resumed: the engine or the bots now play its games differently")
            break
    return stored


def _identity(manifest: Manifest) -> dict[str, Any]:
    identity = manifest.model_dump(
        include={"seed", "players", "bots", "seatings", "games_a_deal", "engine_fingerprint"}
    )
    for bot in identity["bots"]:
        bot.get("function", {}).pop("file", None)  # it may have moved
    identity["bots"] = {"names": [bot["name"] for bot in identity["bots"]]} | {
        bot["name"]: bot for bot in identity["bots"]
    }
    return {"players": manifest.players, "rules": plain(load_rules(manifest.rules)) | {"name": ""}} | identity
