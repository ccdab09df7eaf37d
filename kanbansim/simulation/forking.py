"""polars waits for ever in a process that was forked after polars had started its threads."""

import multiprocessing
import os
import threading

import polars as pl

from kanbansim.errors import BadInput

_TRIAL_SECONDS = 10
_working_in: list[int] = []  # the process in which polars is known to have run


def check_polars_works() -> None:
    known = _working_in[:]  # another thread may be checking too
    if os.getpid() in known:
        return
    if known or (multiprocessing.parent_process() and not _answers()):
        raise BadInput(
            "this process was forked from one that had already used kanbansim or polars, and would hang; start it with "
            'multiprocessing.get_context("spawn")'
        )
    _working_in.append(os.getpid())


def _answers() -> bool:
    """The parent may have used polars by itself."""
    query = pl.LazyFrame({"game": [0, 1]}).group_by("game").len()
    trial = threading.Thread(target=query.collect, daemon=True)
    trial.start()
    trial.join(_TRIAL_SECONDS)
    return not trial.is_alive()
