"""Progress on stderr: a bar in a terminal or a notebook, and an occasional line anywhere else."""

import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from tqdm import tqdm

from kanbansim.compiler.cache import compile_listeners
from kanbansim.errors import printable

SECONDS_BETWEEN_LINES = 10
SECONDS_BETWEEN_REDRAWS = 0.2
_PACE = "{n:,}/{total:,}, {rate_noinv_fmt}, {remaining} left{postfix}"


class _Bar(tqdm):
    """Without tqdm's own thread and its lock between processes, which would outlast our call in a user's program."""

    monitor_interval = 0


_Bar.set_lock(threading.RLock())


class _Log(io.StringIO):
    """tqdm only redraws one line, which a file would hold as one endless line."""

    def write(self, text: str) -> int:
        if text.strip():
            print(text.strip(), file=sys.stderr, flush=True)
        return len(text)


Advance = Callable[[int], None]  # is told each further amount done


def say(message: str) -> None:
    _Bar.write(printable(message), file=sys.stderr)
    sys.stderr.flush()


@cache
def _announce_compiling() -> None:
    say("Compiling, for up to a minute. Each bot and experiment needs this only once.")


compile_listeners.append(_announce_compiling)


@contextmanager
def progress(
    label: str, total: int, done: int = 0, unit: str = "games", remark: Callable[[], str] = str
) -> Iterator[Advance]:
    """`remark` gives a few words to add."""
    is_watched = sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel.")
    pause = SECONDS_BETWEEN_REDRAWS if is_watched else SECONDS_BETWEEN_LINES
    with _Bar(
        desc=printable(label),
        total=total,
        initial=done,
        unit=f" {unit}",
        bar_format=f"{{desc:.24}} |{{bar}}| {_PACE}" if is_watched else f"{{desc}}: {_PACE}",
        file=sys.stderr if is_watched else _Log(),
        dynamic_ncols=is_watched,
        delay=pause,
        mininterval=pause,
        miniters=0,
        smoothing=0,
        position=0,
        leave=False,
    ) as bar:

        def advance(amount: int) -> None:
            bar.set_postfix_str(remark(), refresh=False)
            bar.update(amount)

        yield advance
