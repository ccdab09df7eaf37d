"""Playing batches of games side by side, and handing them back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol, Self

import numpy as np

from kanbansim.runs.match import Outcomes, whole_number

MOST_WORKERS = 1024
_BATCH_COST = 500  # about a tenth of a second, so that Ctrl-C is answered at once
_BATCHES_AHEAD = 12  # for each worker: enough to keep it busy while a part is written


class Job(Protocol):
    @property
    def cost(self) -> float: ...

    def play(self, first: int, count: int) -> Outcomes: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, workers: int | None = None, scheduler: Any = None) -> None:
        self.count = usable_cores() if workers is None else whole_number("--workers", workers, 1, MOST_WORKERS)
        self._threads = ThreadPoolExecutor(self.count, thread_name_prefix="kanbansim")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def play(self, job: Job, first: int, count: int, advance: Callable[[int], None] = lambda _: None) -> Outcomes:
        return next(self.play_ranges(job, [range(first, first + count)], advance))

    def play_ranges(self, job: Job, ranges: Iterable[range], advance: Callable[[int], None]) -> Iterator[Outcomes]:
        """The results for each range of game numbers. Later ranges are played while the caller handles earlier ones."""
        job.play(0, 0)  # compile here, where Ctrl-C can interrupt it
        pending: deque[tuple[Future[Any], range, range]] = deque()
        batches = ((batch, games) for games in ranges for batch in self._batches(job, games))
        results: Any = None
        try:
            while True:
                while len(pending) < self.count * _BATCHES_AHEAD and (following := next(batches, None)):
                    pending.append((self._submit(job, following[0]), *following))
                if not pending:
                    return
                future, batch, games = pending.popleft()
                while not wait([future], timeout=0.1).done:  # on Windows, Ctrl-C cannot end an untimed wait
                    pass
                played = future.result()
                if batch.start == games.start:
                    results = np.empty((len(games), *played.shape[1:]), played.dtype)
                # As bytes: NumPy would copy records field by field.
                results[batch.start - games.start : batch.stop - games.start].view(np.uint8)[...] = played.view(
                    np.uint8
                )
                advance(len(batch))
                if batch.stop == games.stop:
                    yield results
        finally:
            for future, _, _ in pending:
                future.cancel()

    def _submit(self, job: Job, batch: range) -> Future[Any]:
        return self._threads.submit(job.play, batch.start, len(batch))

    def _batches(self, job: Job, games: range) -> Iterator[range]:
        size = max(1, min(int(_BATCH_COST / job.cost), len(games) // (4 * self.count)))
        return (games[start : start + size] for start in range(0, len(games), size))
