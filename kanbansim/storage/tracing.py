"""A run's tables by day and by decision. They are not stored, but made from its moves while they are read."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import polars as pl
from polars.io.plugins import register_io_source

from kanbansim.engine.moves import WrongMoves
from kanbansim.errors import BadInput
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.columns import DAYS, MOVES
from kanbansim.simulation.day_and_move_rows import Tapes, Timeline
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import usable_cores
from kanbansim.storage.calibration import COLUMNS, Calibration
from kanbansim.storage.chunks import Chunk
from kanbansim.storage.manifest import Manifest

BATCH_GAMES = {DAYS: 1000, MOVES: 200}  # some 50,000 and 100,000 rows
_MOST_THREADS = 8  # more would wait for Python, and each holds a batch in memory


class TracedTable:
    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        rule_set: RuleSet,
        read: Callable[[Chunk, str], pl.DataFrame],
        table: str,
        games: range,
        workers: int | None,
        calibration: Callable[[], Calibration] | None = None,
    ) -> None:
        """Without a `calibration`, the win chances are the network's own."""
        self._folder, self._manifest, self._read, self._calibration = folder, manifest, read, calibration
        self._table, self._games, self._chunks = table, games, manifest.chunks_with(games)
        self._threads = min(workers or usable_cores(), _MOST_THREADS)
        match = Match(rule_set, manifest.players, (), (), 1, manifest.seed)
        timeline = Timeline(match, [[manifest.bots[bot]["name"] for bot in seating] for seating in manifest.seatings])
        self._rows = timeline.days if table == DAYS else timeline.moves
        # One game now: an engine that has changed is found out, and any compiling is done where Ctrl-C can stop it.
        first = next(self._tapes(None), None)
        self.schema = self._traced(Tapes.none() if first is None else first[:1], None).schema

    @property
    def game_count(self) -> int:
        games = self._games
        return sum(min(chunk.stop, games.stop) - max(chunk.first, games.start) for chunk in self._chunks)

    def lazy(self) -> pl.LazyFrame:
        return register_io_source(self._for_polars, schema=self.schema, is_pure=True, explain_name=self._table)

    def batches(
        self,
        only: Collection[str] | None = None,
        wanted: pl.Expr | None = None,
        advance: Callable[[int], None] = lambda _: None,
    ) -> Iterator[pl.DataFrame]:
        """The rows of whole games, in order. `only` names the columns, and `wanted` is a condition on `game`."""
        if not (self._calibration and self._table == DAYS and (only is None or "win_chance" in only)):
            yield from self._batches(only, wanted, advance)
            return
        calibration = self._calibration()
        with closing(self._batches(only and list(dict.fromkeys([*only, *COLUMNS])), wanted, advance)) as batches:
            yield from (calibration.applied_to(rows).select(only or pl.all()) for rows in batches)

    def _batches(
        self, only: Collection[str] | None, wanted: pl.Expr | None, advance: Callable[[int], None]
    ) -> Generator[pl.DataFrame, None, None]:
        pending: deque[tuple[int, Future[pl.DataFrame]]] = deque()
        tapes = self._tapes(wanted)
        threads = ThreadPoolExecutor(self._threads, thread_name_prefix="kanbansim")
        try:
            while True:
                while len(pending) < self._threads and (some := next(tapes, None)):
                    pending.append((len(some), threads.submit(self._traced, some, only)))
                if not pending:
                    return
                games, rows = pending.popleft()
                yield rows.result()
                advance(games)
        finally:
            # No waiting: the garbage collector may close an abandoned reader from one of these very threads.
            threads.shutdown(wait=False, cancel_futures=True)

    def _for_polars(
        self, only: list[str] | None, condition: pl.Expr | None, most_rows: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        """`most_rows` counts rows before the condition, so with it no game can be skipped."""
        tested = [] if condition is None else condition.meta.root_names()
        needed = None if only is None else list(dict.fromkeys([*only, *tested])) or ["game"]
        skips_games = set(tested) == {"game"} and most_rows is None
        for rows in self.batches(needed, condition if skips_games else None):
            if most_rows is not None:
                rows, most_rows = rows.head(most_rows), most_rows - len(rows)
            kept = rows if condition is None else rows.filter(condition)
            yield kept.select(only) if only else kept
            if most_rows is not None and most_rows <= 0:
                return

    def _tapes(self, wanted: pl.Expr | None) -> Iterator[Tapes]:
        for chunk in self._chunks:
            numbers = range(max(chunk.first, self._games.start), min(chunk.stop, self._games.stop))
            chosen = pl.select(game=pl.int_range(numbers.start, numbers.stop)).filter(
                True if wanted is None else wanted
            )
            if len(chosen):
                games = self._stored(chunk)[chosen["game"] - chunk.first]
                for batch in games.iter_slices(BATCH_GAMES[self._table]):
                    yield Tapes.of(batch, self._manifest.players)

    def _stored(self, chunk: Chunk) -> pl.DataFrame:
        players = self._manifest.players
        scores = self._read(chunk, "players")["pp"].fill_null(0)
        if len(scores) != chunk.games * players:
            raise BadInput(f"{chunk.path(self._folder, 'players')}: has other games than run.json says")
        return self._read(chunk, "games").select(
            "game",
            "deal",
            "days",
            "moves_hash",
            moves=self._read(chunk, MOVES)["moves"],
            pp=scores.reshape((chunk.games, players)),
        )

    def _traced(self, tapes: Tapes, only: Collection[str] | None) -> pl.DataFrame:
        try:
            return self._rows(tapes, only)
        except WrongMoves:
            raise BadInput(
                f"{self._folder}: its moves do not give the games that it stored: its run.json or the engine has "
                f"changed since the run (made by kanbansim {self._manifest.versions['kanbansim']})"
            ) from None
