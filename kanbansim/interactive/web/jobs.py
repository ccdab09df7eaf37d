"""Work that takes seconds, such as a hint or a review. A page asks how far it is, and may cancel it."""

import secrets
import threading
import traceback
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from kanbansim.errors import BadInput
from kanbansim.notation.position import Data
from kanbansim.simulation.workers import Workers

BUG = "This is a bug in kanbansim. Please report it, with the lines that `kanbansim serve` printed."
_MOST_KEPT = 64

Work = Callable[[Workers, Callable[[int, int], None]], Data]  # it tells the second how much is done, and of how much


class _Cancelled(Exception):
    pass


@dataclass
class Job:
    key: Hashable
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    share: float = 0.0
    result: Data | None = None
    error: str | None = None
    is_cancelled: bool = False

    def watch(self, done: int, total: int) -> None:
        if self.is_cancelled:
            raise _Cancelled
        self.share = done / max(1, total)

    def cancel(self) -> None:
        self.is_cancelled = self.result is None

    def shown(self) -> Data:
        error = "It was cancelled." if self.is_cancelled else self.error
        return {"job": self.name, "share": self.share, "result": self.result, "failure": error}


class Jobs:
    def __init__(self, workers: int | None) -> None:
        with Workers(workers) as checked:
            self._workers = checked.count
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}

    def start(self, key: Hashable, work: Work) -> Job:
        """Or give the job that has this key, so that a page that is loaded again loses nothing."""
        with self._lock:
            for job in self._jobs.values():
                if job.key == key and not (job.is_cancelled or job.error):
                    return job
            job = Job(key)
            self._jobs[job.name] = job
            if len(self._jobs) > _MOST_KEPT:
                self._jobs.pop(next(iter(self._jobs))).cancel()
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def __getitem__(self, name: str) -> Job:
        if job := self._jobs.get(name):
            return job
        raise BadInput("That work is no longer kept. Ask for it again.")

    def cancel_all(self) -> None:
        for job in list(self._jobs.values()):
            job.cancel()

    def _run(self, job: Job, work: Work) -> None:
        try:
            with Workers(self._workers) as workers:
                job.result = work(workers, job.watch)
        except _Cancelled:
            pass
        except BadInput as error:
            job.error = str(error)
        except Exception:
            if not job.is_cancelled:  # or the server is closing under it
                traceback.print_exc()
                job.error = BUG
