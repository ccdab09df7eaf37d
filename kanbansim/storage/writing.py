"""Playing games into a run's folder: a new one, or one to resume."""

import platform
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numba
import numpy as np
import polars as pl

from kanbansim.bots.loading import with_its_preset
from kanbansim.errors import BadInput
from kanbansim.paths import settled
from kanbansim.rules.loading import plain
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import Match, Recording
from kanbansim.simulation.outcomes import Recorded, Records
from kanbansim.simulation.polars_after_fork import check_polars_works
from kanbansim.simulation.progress import progress, say
from kanbansim.simulation.tables import recorded_tables
from kanbansim.simulation.workers import Job, Played, Workers, joined
from kanbansim.storage import store
from kanbansim.storage.chunks import sweep, write_chunk
from kanbansim.storage.envelope import check_resume
from kanbansim.storage.files import make_folder
from kanbansim.storage.manifest import (
    FORMAT,
    MOST_CHUNK_GAMES,
    Manifest,
    Series,
    checksum_of,
    experiment_table,
    log_chunk,
    read_manifest,
    write_log,
    write_manifest,
)
from kanbansim.storage.options import in_folder, remember, reserved
from kanbansim.storage.resuming import check_same_games, games_to_resume_to
from kanbansim.storage.stored import StoredRun
from kanbansim.version import VERSION

_CHUNK_COST = 200_000  # under a minute of one core, which is the most that an interruption loses
_CHUNK_STEP = 24

Tables = dict[str, pl.DataFrame]


class Storable(Job[Records], Protocol):
    """An experiment, as far as a run needs to know it."""

    name: ClassVar[str]

    @property
    def details(self) -> dict[str, Any]: ...

    def rows(self, first: int, results: Records, /) -> pl.DataFrame: ...


def chunk_games(job: Job[Any]) -> int:
    return _CHUNK_STEP * max(1, int(min(MOST_CHUNK_GAMES, _CHUNK_COST / job.cost)) // _CHUNK_STEP)


class RunWriter:
    def __init__(self, folder: Path, match: Match, manifest: Manifest, workers: Workers) -> None:
        self.folder, self.match, self.manifest, self.workers = folder, match, manifest, workers

    def play(self, games: int, label: str = "Playing", job: Job[Recorded] | None = None) -> None:
        """`job` is a quicker way to the very same games."""
        job = job or Recording(self.match)
        self._fill(None, games, job, lambda first, batches: recorded_tables(self.match, first, batches), label)

    def experiment(self, job: Storable, games: int) -> None:
        name = job.name

        def tabulate(first: int, batches: list[Records]) -> Tables:
            return {experiment_table(name): job.rows(first, joined(batches))}

        _check_experiments(self.folder, self.manifest, [job])
        if name not in self.manifest.experiments:
            self.manifest.experiments[name] = Series(
                games=games, chunk_games=chunk_games(job), columns={}, details=job.details
            )
        self._fill(name, games, job, tabulate, f"Experiment on {name.replace('_', ' ')}")

    def end_all_but(self, experiments: Iterable[str]) -> None:
        """An experiment that an earlier release was stopped in keeps the games that it has, and asks for no more."""
        for name in set(self.manifest.experiments).difference(experiments):
            if (series := self.manifest.experiments[name]).played < series.games:
                if series.chunks:
                    series.games = series.chunks[-1].stop
                else:
                    del self.manifest.experiments[name]
                write_manifest(self.folder, self.manifest)

    def add_rerun(self, name: str, description: str) -> Path:
        self.manifest.reruns[name] = description
        write_manifest(self.folder, self.manifest)
        make_folder(self.folder / store.RERUNS / name)
        return self.folder / store.RERUNS / name

    @contextmanager
    def more_planned(self) -> Iterator[None]:
        """The run is partial until the block ends, even between one experiment or rerun and the next."""
        self.manifest.more_planned = True
        write_manifest(self.folder, self.manifest)
        yield
        self.manifest.more_planned = False
        write_manifest(self.folder, self.manifest)

    def _fill(
        self,
        name: str | None,
        games: int,
        job: Job[Played],
        tabulate: Callable[[int, list[Played]], Tables],
        label: str,
    ) -> None:
        """Play whatever a series lacks of this many games."""
        series = self.manifest.series[name]
        columns = _columns(tabulate(0, [job.play(0, 0)]))
        if not all(stored.items() <= columns[table].items() for table, stored in series.columns.items()):
            raise BadInput(f"{self.folder}: cannot be resumed: it has columns that this kanbansim does not write")
        # A run keeps the columns that it began with, whatever a later release adds, so that its files read as one.
        series.games, series.columns = max(series.games, games), columns | series.columns
        whole = []
        for chunk in series.chunks:
            if problem := chunk.damage(self.folder):
                say(f"{problem}; making it again.")
            else:
                whole.append(chunk)
        if len(whole) < len(series.chunks):
            series.chunks = whole
            write_log(self.folder, self.manifest)
        write_manifest(self.folder, self.manifest)
        kept = sum(chunk.games for chunk in whole if chunk.games == series.chunk_games or chunk.stop == series.games)
        with progress(label, series.games, kept) as advance:
            for played, batches in self.workers.play_batches(job, series.missing(), advance):
                tables = tabulate(played.start, batches)
                tables = {table: rows[list(series.columns[table])] for table, rows in tables.items()}
                chunk = write_chunk(self.folder, played, tables)
                log_chunk(self.folder, name, chunk)
                series.add(chunk)
        sweep(self.folder, series.columns, series.chunks)


def games_asked_for(games: int | None, out: Path | None, resume: bool, default: int) -> int:
    """Resuming without a number of games finishes the run as it was started."""
    if games is None and resume and out is not None and store.holds_run(out):
        return read_manifest(out).games
    return default if games is None else games


def as_begun(match: Match, out: Path | None, bots_are_named: bool, fixed_seats: bool = False) -> Match:
    """To resume a run: with its own bots unless others are named, and with a panel seated as it was.

    They have yet to repeat any practice that the match records.
    """
    if out is None or not store.holds_run(out):
        return match
    run = StoredRun(out, verify=False)
    stored, seatings = run.manifest, tuple(map(tuple, run.manifest.seatings))
    if stored.persons_seat:
        raise BadInput(f"{out}: cannot be resumed: it holds a person's game, which is for `play --resume`")
    if fixed_seats and stored.games_a_deal > 1:
        raise BadInput(f"{out}: cannot be resumed: it was started without --fixed-seats")
    if run.player_count != match.players:
        return match  # which will be refused, for its players
    match = replace(match, practice=stored.practice)
    if not bots_are_named:
        bots = tuple(with_its_preset(bot, stored.players) for bot in run.match().bots)
        return match.seated(bots, seatings, stored.games_a_deal, stored.members)

    def first_deal(seatings: tuple[tuple[int, ...], ...], games: int) -> list[list[int]]:
        """With every member as the same bot."""
        return [[max(bot, stored.members - 1) for bot in seating] for seating in seatings[:games]]

    is_same_panel = stored.members == match.member_count > 0 and run.bot_names == match.bot_names
    if is_same_panel and first_deal(seatings, stored.games_a_deal) == first_deal(match.seatings, match.games_a_deal):
        return replace(match, seatings=seatings)
    return match


def check_resumable(folder: Path, match: Match) -> None:
    """Refuse now what would be refused once `folder` is opened, if it holds a run."""
    if store.holds_run(folder):
        _resumable(folder, match, ())


@contextmanager
def open_run(
    match: Match,
    games: int,
    out: Path | None,
    resume: bool,
    workers: Workers,
    experiments: Sequence[Storable] = (),
) -> Iterator[RunWriter]:
    """`out` is a settled path, and `experiments` are those to come. A refusal leaves the folder as it was."""
    check_polars_works()
    if resume and out is None:
        raise BadInput("--resume needs the run's folder as --out")
    if out is not None:
        if not (resume and store.holds_run(out)):
            store.check_unused(out)
            if not out.exists():  # an empty folder is what a stop at the very start leaves
                check_resume(out, "run", False, resume)
        store.check_holds_no_way_out(out)
    with reserved(out):
        manifest = _describe(match, games)  # a bot that cannot be compiled should leave no folder behind
        _ = workers.count  # nor should a cluster that never gets a worker
    folder = out or store.fresh_folder(settled(store.RUNS))
    with store.locked(folder):
        remember(in_folder(folder))
        if resume and store.holds_run(folder):
            manifest = _resumable(folder, match, experiments)
            manifest.games = games_to_resume_to(folder, manifest, games)
            manifest.format_version = FORMAT
        else:
            store.check_unused(folder)
        write_log(folder, manifest)  # first, since format 1 pays it no heed and format 2 needs it
        write_manifest(folder, manifest)
        yield RunWriter(folder, match, manifest, workers)


def _describe(match: Match, games: int) -> Manifest:
    libraries = {library.__name__: library.__version__ for library in (numba, np, pl)}
    rules = plain(match.rule_set)
    return Manifest(
        format_version=FORMAT,
        versions={"kanbansim": VERSION, "python": platform.python_version(), **libraries},
        engine_fingerprint=engine_fingerprint(),
        seed=match.seed,
        players=match.players,
        bots=[bot.stored() for bot in match.bots],
        seatings=[list(seating) for seating in match.seatings],
        games_a_deal=match.games_a_deal,
        members=match.member_count,
        rules=rules,
        checksum=checksum_of(match.seed, rules),
        cautions=match.cautions,
        practice=match.practice,
        games=games,
        chunk_games=chunk_games(match),
        columns=_columns(recorded_tables(match, 0, [Recording(match).play(0, 0)])),
    )


def _columns(tables: Tables) -> dict[str, Any]:
    return {table: {name: str(kind) for name, kind in rows.schema.items()} for table, rows in tables.items()}


def _resumable(folder: Path, match: Match, experiments: Sequence[Storable]) -> Manifest:
    stored = read_manifest(folder)
    _check_experiments(folder, stored, experiments)
    check_same_games(folder, stored, _describe(match, stored.games), match)
    return stored


def _check_experiments(folder: Path, stored: Manifest, experiments: Sequence[Storable]) -> None:
    for job in experiments:
        if job.name in stored.experiments and stored.experiments[job.name].details != job.details:
            raise BadInput(f"{folder}: cannot be resumed: its {job.name} experiment had another --focus")
