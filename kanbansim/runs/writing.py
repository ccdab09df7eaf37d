"""Playing games into a run's folder: a new one, or one to resume."""

import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
import numpy as np
import polars as pl

from kanbansim.errors import BadInput
from kanbansim.rules.loading import load_rules, plain
from kanbansim.runs import store
from kanbansim.runs.fingerprint import engine_fingerprint
from kanbansim.runs.match import Match, Outcomes
from kanbansim.runs.progress import progress, say
from kanbansim.runs.store import Manifest, Series
from kanbansim.runs.tables import tables_of
from kanbansim.runs.workers import Job, Workers
from kanbansim.version import VERSION

_MOST_PART_GAMES = 24_000
_PART_COST = 200_000  # under a minute of one core, which is the most that an interruption loses
_WHOLE_DEALS = 24  # a multiple of every number of seatings

Tabulate = Callable[[int, Outcomes], dict[str, pl.DataFrame]]


def part_games(job: Job) -> int:
    return _WHOLE_DEALS * max(1, int(min(_MOST_PART_GAMES, _PART_COST / job.cost)) // _WHOLE_DEALS)


class RunWriter:
    def __init__(self, folder: Path, match: Match, manifest: Manifest, workers: Workers) -> None:
        self.folder, self.match, self.manifest, self.workers = folder, match, manifest, workers

    def play(self, games: int) -> None:
        self.fill(self.manifest, games, self.match, lambda first, rows: tables_of(self.match, first, rows), "Playing")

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
    identity = manifest.model_dump(include={"seed", "players", "bots", "seatings", "engine_fingerprint"})
    for bot in identity["bots"]:
        bot.get("function", {}).pop("file", None)  # it may have moved
    identity["bots"] = {"names": [bot["name"] for bot in identity["bots"]]} | {
        bot["name"]: bot for bot in identity["bots"]
    }
    return {"players": manifest.players, "rules": load_rules(manifest.rules).model_dump(exclude={"name"})} | identity


def differences(old: Any, new: Any, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted key at which two documents differ, with its two values."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from differences(old.get(name), new.get(name), f"{key}.{name}" if key else name)
    elif old != new:
        yield key, old, new
