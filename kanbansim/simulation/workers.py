"""Playing batches of games side by side, and handing them back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol, Self

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.cluster import Cluster, unpacked
from kanbansim.simulation.match import Outcomes

MOST_WORKERS = 1024
_BATCH_COST = 500  # about a tenth of a second, so that Ctrl-C is answered at once
_CLUSTER_FACTOR, _CLUSTER_AHEAD = 8, 3  # longer batches, since each costs a scheduler a few milliseconds
_BATCHES_AHEAD = 12  # for each worker: enough to keep it busy while a part is written


class Job(Protocol):
    @property
    def cost(self) -> float: ...

    def play(self, first: int, count: int) -> Outcomes: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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

    def play(self, job: Job, first: int, count: int, advance: Callable[[int], None] = lambda _: None) -> Outcomes:
        return next(self.play_ranges(job, [range(first, first + count)], advance))

    def play_ranges(self, job: Job, ranges: Iterable[range], advance: Callable[[int], None]) -> Iterator[Outcomes]:
        """The results for each range of game numbers. Later ranges are played while the caller handles earlier ones."""
        nothing = job.play(0, 0)  # compile here, where Ctrl-C can interrupt it
        workers = self.count
        size = max(1, int(_BATCH_COST * (_CLUSTER_FACTOR if self._cluster else 1) / job.cost))
        ahead = _CLUSTER_AHEAD if self._cluster else _BATCHES_AHEAD
        pending: deque[tuple[Future[Any], range, range]] = deque()
        batches = ((batch, games) for games in ranges for batch in cut(games, min(size, len(games) // (4 * workers))))
        results: Any = None
        try:
            while True:
                while len(pending) < workers * ahead and (following := next(batches, None)):
                    pending.append((self._submit(job, following[0]), *following))
                if not pending:
                    return
                future, batch, games = pending.popleft()
                while not wait([future], timeout=0.1).done:  # on Windows, Ctrl-C cannot end an untimed wait
                    pass
                played = unpacked(future.result(), nothing) if self._cluster else future.result()
                if batch.start == games.start:
                    results = np.empty((len(games), *nothing.shape[1:]), nothing.dtype)
                rows = results[batch.start - games.start : batch.stop - games.start]
                rows.view(np.uint8)[...] = played.view(np.uint8)  # as bytes: NumPy would copy records field by field
                advance(len(batch))
                if batch.stop == games.stop:
                    yield results
                    workers = self.count  # a cluster may have grown
        finally:
            for future, _, _ in pending:
                future.cancel()

    def _submit(self, job: Job, batch: range) -> Future[Any]:
        if self._cluster:
            return self._cluster.submit(job, batch)
        return self._threads.submit(job.play, batch.start, len(batch))


def cut(games: range, size: int) -> Iterator[range]:
    size = max(1, size)
    return (games[start : start + size] for start in range(0, len(games), size))
