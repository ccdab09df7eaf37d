"""Playing batches on a Dask cluster. A batch carries all that it needs, so workers share no disk."""

import functools
import pickle
import zlib
from concurrent.futures import Future
from typing import Any

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.simulation.fingerprint import code_identity

_CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, scheduler: Any) -> None:
        try:
            import cloudpickle
            import distributed
        except ImportError:
            raise BadInput('--scheduler needs Dask: install the cluster extra, with pip install ".[cluster]"') from None
        self._client: Any
        self._owns_client = isinstance(scheduler, str)
        if not isinstance(scheduler, str | distributed.Client):
            raise BadInput(f"scheduler should be an address or a distributed.Client, not {scheduler!r:.60}")
        try:
            self._client = (
                distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
                if self._owns_client
                else scheduler
            )
        except (OSError, ValueError) as error:
            raise BadInput(f"--scheduler {scheduler}: cannot connect: {error}") from None
        self._dump = cloudpickle.dumps
        self._executor = self._client.get_executor(pure=False)
        self._sent: tuple[Any, bytes] = None, b""

    @property
    def threads(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, job: Any, batch: range) -> Future[Any]:
        if self._sent[0] is not job:
            self._sent = job, self._dump(job)
        return self._executor.submit(_play, code_identity(), self._sent[1], batch.start, len(batch))

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        if self._owns_client:
            self._client.close()


def unpacked(result: bytes, like: Any) -> Any:
    """`like` is the job's result for no games, which gives the dtype and the shape of a row."""
    return np.frombuffer(zlib.decompress(result), like.dtype).reshape(-1, *like.shape[1:])


def _play(identity: str, job: bytes, first: int, count: int) -> bytes:
    """On a worker. Checked with every batch, since a worker may join at any time."""
    if identity != code_identity():
        from distributed import get_worker

        raise BadInput(
            f"the worker {get_worker().address} has another kanbansim ({code_identity()}) than this one ({identity})"
        )
    return zlib.compress(_loaded(job).play(first, count).tobytes(), 1)  # mostly zeros


@functools.lru_cache(maxsize=8)
def _loaded(job: bytes) -> Any:
    return pickle.loads(job)
