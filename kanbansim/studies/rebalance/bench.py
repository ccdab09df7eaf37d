"""Where the search plays. All that it plays is kept on disk, so a search that starts again soon catches up."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import Experiment, Totals, scaled
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Need
from kanbansim.rules.forms import Count
from kanbansim.rules.loading import identity_of
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import Advance, progress
from kanbansim.simulation.tables import tables_of
from kanbansim.simulation.workers import Workers, cut, joined
from kanbansim.storage import store
from kanbansim.storage.envelope import Envelope, check_resume, digest
from kanbansim.storage.writing import chunk_games
from kanbansim.studies.played_evidence import PlayedEvidence
from kanbansim.studies.rebalance.finals import Counting
from kanbansim.studies.rebalance.rescoring import Shelf, key_of, version_of

_FORMAT = 2
_POSITIONS = "positions"
_KEPT = ".played"  # Parquet, under an ending of its own, since these files are deleted in the end
_OF_EXPERIMENTS = 0.5  # of the share that `balance` gives them, and of the games at most
_LEAST_EXPERIMENT = 120  # games: fewer could not tell two settings apart

Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Trial:
    """The games of one rule set at one table."""

    evidence: Evidence
    shelf: Shelf


@contextmanager
def kept_in(folder: Path, resume: bool) -> Iterator[None]:
    """Hold the folder, and clear it away once the search is done."""
    if folder.is_symlink() or folder.is_file():
        raise BadInput(f"{folder}: is in the way: the search keeps its games in a folder of that name")
    has_games = any(folder.glob(f"*{_KEPT}"))
    if folder.is_dir() and not has_games and not store.is_empty(folder):
        raise BadInput(f"{folder}: is in the way: the search keeps its games there, and it holds other files")
    if has_games or not folder.exists():  # an empty folder is what a stop at the very start leaves
        check_resume(folder, "search", has_games, resume)
    store.check_holds_no_way_out(folder)
    with store.locked(folder):
        yield
        for path in folder.glob(f"*{_KEPT}"):
            path.unlink()
    if store.is_empty(folder):
        for path in folder.iterdir():
            path.unlink()
        folder.rmdir()


class Bench:
    def __init__(self, folder: Path, counts: Sequence[Count], workers: Workers) -> None:
        """`counts` are what it counts in each final position."""
        self.folder, self.counts, self.workers = folder, counts, workers
        self.games = 0  # that it has played, or read back; a branched game counts once

    def trials(self, label: str, matches: Sequence[Match], games: int, needs: Sequence[Sequence[Need]]) -> list[Trial]:
        """Play each match, with the tables and experiments that its measures need."""
        experiments = [
            {need: self._experiment(need, match, games) for need in wanted if isinstance(need, Totals)}
            for match, wanted in zip(matches, needs, strict=True)
        ]
        total = games * len(matches) + sum(size for each in experiments for _, size in each.values())
        trials = []
        with progress(label, total) as advance:
            for match, wanted, jobs in zip(matches, needs, experiments, strict=True):
                evidence = PlayedEvidence(match, wanted)
                shelf = Shelf(self.counts, match.players, match.rule_set.scoring.speech)
                for tables in self._play(match, range(games), evidence.tallies.tables, shelf, advance):
                    evidence.tallies.add(tables)
                for totals, (job, size) in jobs.items():
                    for chunk in cut(range(size), chunk_games(job)):
                        make = partial(self._branched, job, job.name, chunk, advance)
                        (rows,) = self._kept(match, chunk, [job.name], make, advance).values()
                        totals.add(evidence.sums(totals), rows, match.rule_set)
                trials.append(Trial(evidence, shelf))
        return trials

    def shelve(self, label: str, wanted: Sequence[tuple[Match, str, range, Shelf]]) -> None:
        """Play each match with one Final Goal in every game, and keep only the final positions."""
        with progress(label, sum(len(games) for _, _, games, _ in wanted)) as advance:
            for match, tile, games, shelf in wanted:
                for _ in self._play(match.with_final_goal(tile), games, [], shelf, advance):
                    pass

    @staticmethod
    def _experiment(totals: Totals, match: Match, games: int) -> tuple[Experiment, int]:
        job, share = totals.experiment(match), totals.experiment.share
        return job, max(scaled(games, min(1, share) * _OF_EXPERIMENTS), min(games // 4, _LEAST_EXPERIMENT))

    def _play(self, match: Match, games: range, names: list[str], shelf: Shelf, advance: Advance) -> Iterator[Tables]:
        job = Counting(match, self.counts)
        for chunk in cut(games, chunk_games(match)):
            make = partial(self._counted, job, chunk, names, advance)
            tables = self._kept(match, chunk, [*names, _POSITIONS], make, advance)
            for (tile,), rows in tables.pop(_POSITIONS).group_by("final_goal", maintain_order=True):
                shelf.add(str(tile), version_of(match.rule_set.final_goals[str(tile)]), rows["amounts"].to_numpy())
            yield tables

    def _counted(self, job: Counting, chunk: range, names: list[str], advance: Advance) -> Tables:
        _, batches = next(self.workers.play_batches(job, [chunk], advance))
        outcomes, amounts = joined([each.outcomes for each in batches]), [each.amounts for each in batches]
        tables = tables_of(job.match, chunk.start, outcomes, names or ["games"])
        positions = tables["games"].select("final_goal", amounts=pl.Series(np.concatenate(amounts)))
        return {name: tables[name] for name in names} | {_POSITIONS: positions}

    def _branched(self, job: Experiment, name: str, chunk: range, advance: Advance) -> Tables:
        return {name: job.rows(chunk.start, self.workers.play(job, chunk.start, len(chunk), advance))}

    def _kept(
        self, match: Match, chunk: range, names: list[str], make: Callable[[], Tables], advance: Advance
    ) -> Tables:
        """A file is named by all that decides its games, so it can never be taken for those of another search."""
        identity = {
            "games": [engine_fingerprint(), match.players, match.seed, chunk.start, chunk.stop],
            "rules": digest(identity_of(match.rule_set)),
            "bots": digest([match.seatings, *(bot.stored() for bot in match.bots)]),
            "counts": digest([key_of(count) for count in self.counts] if _POSITIONS in names else []),
        }
        stem = digest([_FORMAT, identity])
        envelopes = {
            name: Envelope(self.folder / f"{stem}-{name}{_KEPT}", "search", _FORMAT, identity | {"table": name})
            for name in names
        }
        self.games += len(chunk)
        try:
            tables = {name: pl.read_parquet(envelope.read()[1]) for name, envelope in envelopes.items()}
            advance(len(chunk))
        except BadInput:  # not played yet, or damaged since
            tables = make()
            for name, envelope in envelopes.items():
                envelope.write(partial(_as_parquet, tables[name]))
        return tables


def _as_parquet(rows: pl.DataFrame, label: str) -> bytes:
    content = io.BytesIO()
    rows.write_parquet(content, metadata={"envelope": label})
    return content.getvalue()
