"""polars waits for ever in a process that was forked after polars had started its threads."""

import multiprocessing
import os
import threading

import polars as pl

from kanbansim.errors import BadInput

TRIAL_SECONDS = 10
polars_has_run_in: list[int] = []  # the process in which polars is known to have run


def check_polars_works() -> None:
    known = polars_has_run_in[:]  # another thread may be checking too
    if os.getpid() in known:
        return
    if known or (multiprocessing.parent_process() and not polars_answers()):
        raise BadInput(
            "this process was forked from one that had already used kanbansim or polars, and would hang; start it with "
            'multiprocessing.get_context("spawn")'
        )
    polars_has_run_in.append(os.getpid())


def polars_answers() -> bool:
    """The parent may have used polars by itself."""
    query = pl.LazyFrame({"game": [0, 1]}).group_by("game").len()
    trial = threading.Thread(target=query.collect, daemon=True)
    trial.start()
    trial.join(TRIAL_SECONDS)
    return not trial.is_alive()
