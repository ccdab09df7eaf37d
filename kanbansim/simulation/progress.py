"""Progress on stderr: a bar on a terminal, one changing line in a notebook, and an occasional line anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache

from kanbansim.compiler.cache import compile_listeners
from kanbansim.errors import printable

_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_REDRAWS = 0.5


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@cache
def _announce_compiling() -> None:
    say("Compiling, for up to a minute. Each bot and experiment needs this only once.")


compile_listeners.append(_announce_compiling)


@contextmanager
def progress(
    label: str, total: int, done: int = 0, unit: str = "games", remark: Callable[[], str] = str
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each further amount done. `remark` gives a few words to add."""
    started = last_line = time.monotonic()
    already = done

    def status() -> str:
        rate = (done - already) / max(time.monotonic() - started, 1e-9)
        left = timedelta(seconds=round((total - done) / rate)) if rate else "?"
        pace = f"{done:,}/{total:,} {unit}, {rate:,.{0 if rate >= 10 else 1}f} a second, {left} left"
        return "; ".join(filter(None, (pace, remark())))

    if type(sys.stderr).__module__.startswith("ipykernel."):  # a notebook, where rich's bar would need ipywidgets
        width = 0

        def redraw_line(amount: int) -> None:
            nonlocal done, last_line, width
            done += amount
            if time.monotonic() - last_line >= _SECONDS_BETWEEN_REDRAWS:
                last_line, line = time.monotonic(), printable(f"{label}: {status()}")
                width = max(width, len(line))
                print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)

        try:
            yield redraw_line
        finally:
            if width:
                print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
        return

    if not sys.stderr.isatty():

        def print_line(amount: int) -> None:
            nonlocal done, last_line
            done += amount
            if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                say(f"{label}: {status()}")

        yield print_line
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(None), TextColumn("{task.fields[status]}")
    with Progress(
        *columns, console=Console(stderr=True, force_jupyter=False), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(printable(label)[:24], total=total, completed=done, status="")

        def move_bar(amount: int) -> None:
            nonlocal done
            done += amount
            bar.update(task, completed=done, status=status())

        yield move_bar
