"""What a bot prints goes to stderr, since stdout carries results.

`contextlib.redirect_stdout` would divert every thread, and batches may still be playing while a result is printed.
"""

import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.Lock()
_diverted: Counter[int] = Counter()  # by thread


class _Stdout:
    def __init__(self, usual: Any) -> None:
        self.usual = usual

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if threading.get_ident() in _diverted else self.usual, name)


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """For this thread alone."""
    global _diverted
    thread = Counter([threading.get_ident()])
    with _lock:
        _diverted += thread
        if not isinstance(sys.stdout, _Stdout):
            sys.stdout = _Stdout(sys.stdout)
    try:
        yield
    finally:
        with _lock:
            _diverted -= thread
            if not _diverted and isinstance(sys.stdout, _Stdout):
                sys.stdout = sys.stdout.usual
