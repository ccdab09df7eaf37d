"""Playing batches of games side by side, and handing them back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.cluster import Cluster, unpacked
from kanbansim.simulation.outcomes import Records

MOST_WORKERS = 1024
BATCH_COST = 500  # about a tenth of a second, so that Ctrl-C is answered at once
_CLUSTER_FACTOR, _CLUSTER_AHEAD = 8, 3  # longer batches, since each costs a scheduler a few milliseconds
_BATCHES_AHEAD = 12  # for each worker: enough to keep it busy while a chunk is written


Played = TypeVar("Played")
_Played_co = TypeVar("_Played_co", covariant=True)


class Job(Protocol[_Played_co]):
    """Numbered games that can be played in any batches. On a cluster, the job and what it returns are pickled."""

    @property
    def cost(self) -> float: ...

    def play(self, first: int, count: int) -> _Played_co: ...


def usable_cores() -> int:
    """Those that this process may run on, within any container's quota."""
    import joblib

    return joblib.cpu_count()


class Workers:
    """Threads of this process, or those of a Dask cluster."""

    def __init__(self, workers: int | None = None, scheduler: Any = None) -> None:
        if workers is not None and scheduler is not None:
            raise BadInput("--workers and --scheduler cannot be combined: a cluster has workers of its own")
        self._local = usable_cores() if workers is None else whole_number("--workers", workers, 1, MOST_WORKERS)
        self._threads = ThreadPoolExecutor(self._local, thread_name_prefix="kanbansim")
        self._cluster = None if scheduler is None else Cluster(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._cluster:
            self._cluster.close()

    @property
    def count(self) -> int:
        return self._cluster.threads if self._cluster else self._local

    @property
    def local_count(self) -> int:
        return self._local

    @property
    def is_cluster(self) -> bool:
        return self._cluster is not None

    def side_by_side(self, tasks: Sequence[Callable[[], object]]) -> None:
        """Do short tasks on this process's own threads, even when there is a cluster."""
        others = [self._threads.submit(task) for task in tasks[1:]]
        try:
            tasks[0]()
        finally:
            wait(others)  # they may share memory with the caller
        for other in others:
            other.result()

    def play(
        self, job: Job[Records], first: int, count: int, advance: Callable[[int], None] = lambda _: None
    ) -> Records:
        return next(self.play_ranges(job, [range(first, first + count)], advance))

    def play_ranges(
        self, job: Job[Records], ranges: Iterable[range], advance: Callable[[int], None]
    ) -> Iterator[Records]:
        """The records of each range of game numbers, as one array."""
        return (joined(batches) for _, batches in self.play_batches(job, ranges, advance))

    def play_batches(
        self, job: Job[Played], ranges: Iterable[range], advance: Callable[[int], None]
    ) -> Iterator[tuple[range, list[Played]]]:
        """Each range of game numbers with its batches, in a list that lasts until the next range is asked for.

        Later ranges are played while the caller handles earlier ones.
        """
        job.play(0, 0)  # compile here, where Ctrl-C can interrupt it
        workers = self.count
        size = max(1, int(BATCH_COST * (_CLUSTER_FACTOR if self._cluster else 1) / job.cost))
        ahead = _CLUSTER_AHEAD if self._cluster else _BATCHES_AHEAD
        pending: deque[tuple[Future[Any], range, range]] = deque()
        batches = ((batch, games) for games in ranges for batch in cut(games, min(size, len(games) // (4 * workers))))
        results: list[Played] = []
        try:
            while True:
                while len(pending) < workers * ahead and (following := next(batches, None)):
                    pending.append((self._submit(job, following[0]), *following))
                if not pending:
                    return
                results.append(self._result(pending[0][0]))
                _, batch, games = pending.popleft()
                advance(len(batch))
                if batch.stop == games.stop:
                    yield games, results
                    results.clear()
                    workers = self.count  # a cluster may have grown
        finally:
            for future, _, _ in pending:
                future.cancel()

    def _submit(self, job: Job[Any], batch: range) -> Future[Any]:
        if self._cluster:
            return self._cluster.submit(job, batch)
        return self._threads.submit(job.play, batch.start, len(batch))

    def _result(self, future: Future[Any]) -> Any:
        while not wait([future], timeout=0.1).done:  # on Windows, Ctrl-C cannot end an untimed wait
            if self._cluster:
                self._cluster.look_after()
        return unpacked(future.result()) if self._cluster else future.result()


def joined(batches: list[Records]) -> Records:
    """As bytes, since NumPy would copy records field by field."""
    kind, row = batches[0].dtype, batches[0].shape[1:]
    return np.concatenate([batch.reshape(-1).view(np.uint8) for batch in batches]).view(kind).reshape(-1, *row)


def cut(games: range, size: int) -> Iterator[range]:
    size = max(1, size)
    return (games[start : start + size] for start in range(0, len(games), size))
