"""Playing batches on a Dask cluster. A worker is sent each job once, so workers share no disk."""

import asyncio
import contextlib
import functools
import hashlib
import logging
import math
import os
import pickle
import secrets
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from typing import Any

from kanbansim.errors import BadInput
from kanbansim.simulation.fingerprint import code_identity
from kanbansim.simulation.progress import say

WAIT_VARIABLE = "KANBANSIM_WAIT_FOR_WORKERS"
_WAIT_SECONDS = 600  # for a worker, unless that variable says otherwise
_CONNECT_SECONDS = 10
_ANSWER_SECONDS = 60  # a scheduler that is silent for longer counts as lost
SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_REMINDERS = 2, 60


class ClusterFailed(ConnectionError):
    """A failure of the machines, like a full disk."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]}. Once the cluster is back, run the command again; if it takes --resume, add that and it "
            "keeps what it has stored."
        )


class Cluster:
    def __init__(self, scheduler: Any) -> None:
        try:
            import cloudpickle
            import distributed
        except ImportError:
            raise BadInput('--scheduler needs Dask: install the cluster extra, with pip install ".[cluster]"') from None
        self._client: Any = scheduler
        if not isinstance(scheduler, str | distributed.Client):
            raise BadInput(f"scheduler should be an address or a distributed.Client, not {scheduler!r:.60}")
        self._most_wait = _most_wait()
        self._closing = contextlib.ExitStack()
        if isinstance(scheduler, str):
            try:
                self._client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise BadInput(f"--scheduler {scheduler}: cannot connect: {error}") from None
            self._closing.enter_context(_without_dasks_tracebacks())
            self._closing.callback(self._close_client)
        if self._client.status != "running":
            raise BadInput(f"the distributed.Client given as scheduler is {self._client.status}")
        self._address = self._client.scheduler.address
        self._dump, self._killed_worker = cloudpickle.dumps, distributed.KilledWorker
        self._job: Any = None
        self._command = secrets.token_hex()  # a user's bot is loaded afresh for each, with any files that it reads
        self._pickled, self._digest = b"", ""
        self._last_look = time.monotonic()

    @property
    def threads(self) -> int:
        """It waits until there is one."""
        started, reminded = time.monotonic(), -math.inf
        while True:
            with self._naming_failures():
                threads = self._client.sync(self._client.nthreads, callback_timeout=_ANSWER_SECONDS)
            now = self._last_look = time.monotonic()
            if threads:
                return sum(threads.values())
            if now - started >= self._most_wait:
                raise ClusterFailed(f"the scheduler at {self._address} had no worker for {self._most_wait:g} seconds")
            if now - reminded >= _SECONDS_BETWEEN_REMINDERS:
                reminded = now
                say(
                    f"The cluster has no workers. Waiting up to {self._most_wait - (now - started):.0f} seconds for "
                    f"one; start it with: dask worker {self._address}"
                )
            time.sleep(0.2)

    def look_after(self) -> None:
        """While a batch is awaited: its workers, or the scheduler, may have gone."""
        if time.monotonic() - self._last_look >= SECONDS_BETWEEN_LOOKS:
            _ = self.threads

    def submit(self, job: Any, batch: range) -> Future[bytes]:
        if self._job is not job:
            try:
                self._job, self._pickled = job, self._dump(job)
            except (pickle.PicklingError, TypeError) as error:
                raise BadInput(f"a bot cannot be sent to the cluster: {error}") from error
            self._digest = hashlib.sha256(self._pickled).hexdigest() + self._command
        send = functools.partial(self._client.submit, _checked_play(), code_identity(), batch, self._digest, pure=False)
        with self._naming_failures():
            task, pickled = send(b""), self._pickled  # the panel's networks are too large to go with every batch

        async def fetch() -> bytes:
            with self._naming_failures(batch):
                if isinstance(result := await task, str):
                    return await send(pickled, workers=[result], allow_other_workers=True)
                return result

        return asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)

    def close(self) -> None:
        self._closing.close()

    def _close_client(self) -> None:
        with contextlib.suppress(OSError):  # it has nobody left to take leave of
            self._client.close(timeout=2)

    @contextlib.contextmanager
    def _naming_failures(self, batch: range = range(0)) -> Iterator[None]:
        lost = ClusterFailed(f"the scheduler at {self._address} was lost")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except self._killed_worker as error:
            raise ClusterFailed(
                f"workers kept dying while they played games {batch.start} to {batch.stop - 1}, the last of them "
                f"{error.last_worker.address}; they may be short of memory, or a bot may crash them"
            ) from None
        except ImportError as error:  # the refusal that even a worker without kanbansim can raise
            raise BadInput(str(error)) from None
        except (OSError, CancelledError):
            raise lost from None
        except Exception:
            if self._client.status != "running":
                raise lost from None
            raise


def _most_wait() -> float:
    written = os.environ.get(WAIT_VARIABLE) or str(_WAIT_SECONDS)
    with contextlib.suppress(ValueError):
        if float(written) >= 0:
            return float(written)
    raise BadInput(f"{WAIT_VARIABLE} should be a number of seconds, not {written!r:.60}")


@contextlib.contextmanager
def _without_dasks_tracebacks() -> Iterator[None]:
    """Dask logs several for one lost connection, which ClusterFailed names in a line."""
    levels = {logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@functools.cache
def _checked_play() -> Callable[[str, range, str, bytes], bytes | str]:
    """An inner function travels as its code, so it runs whichever kanbansim a worker has, or none."""

    def play(identity: str, batch: range, digest: str, job: bytes) -> bytes | str:
        """A worker that has yet to be sent the job gives its own address."""
        from distributed import get_worker

        try:
            from kanbansim.simulation.cluster import play_sent
            from kanbansim.simulation.fingerprint import code_identity

            own = code_identity()
        except ImportError as error:
            own = f"none, or an older one: {error}"
        worker = get_worker().address
        if own != identity:  # checked with every batch, since a worker may join at any time
            raise ImportError(f"the worker {worker} has another kanbansim ({own}) than this one ({identity})")
        try:
            return play_sent(batch, digest, job) or worker
        except (ImportError, OSError) as error:  # or the second would be taken for a lost connection
            raise ImportError(f"the worker {worker} lacks something that a bot needs: {error}") from None

    return play


def play_sent(batch: range, digest: str, job: bytes) -> bytes | None:
    if not (kept := _kept(digest)):
        if not job:
            return None
        kept.append(pickle.loads(job))
    return zlib.compress(pickle.dumps(kept[0].play(batch.start, len(batch))), 1)  # mostly zeros


def unpacked(result: bytes) -> Any:
    return pickle.loads(zlib.decompress(result))


@functools.lru_cache(maxsize=8)
def _kept(digest: str) -> list[Any]:
    """A place for the job with this digest, which is empty until the job has come."""
    return []
