"""A compile cache that cannot go stale.

Numba's own notices an edit only in a function's own file, although it has compiled the callees in. Here the cache
folder is named after a digest of the function's module and of all that it imports.
"""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from filelock import FileLock, Timeout
from numba.core import caching
from numba.core.registry import CPUDispatcher

from kanbansim.compiler.hooks import overriding, require
from kanbansim.compiler.sources import is_unedited, source_digest

# Called before a function is compiled rather than loaded, so that a command can explain the wait.
compile_listeners: list[Callable[[], None]] = []

_SECONDS_TO_LOAD, _SECONDS_TO_COMPILE = 2, 180  # the most that another process should need for one entry


def cache_folder() -> Path:
    folder = os.environ.get("KANBANSIM_CACHE") or platformdirs.user_cache_dir("kanbansim", appauthor=False)
    return Path(folder).expanduser()


@overriding
class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        versions = numba.__version__, llvmlite.__version__, sys.version
        build = source_digest(function.__module__), versions, bool(numba.config.BOUNDSCHECK)
        self._stamp = hashlib.sha256(repr(build).encode()).hexdigest()[:16]

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._stamp)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        # Machines that share a home folder must not write over each other's code.
        machine = CPUDispatcher.targetdescr.target_context.codegen().magic_tuple()
        return hashlib.sha256(repr(machine).encode()).hexdigest()[:8]


@overriding
class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


@overriding
class _SourceCache(caching.FunctionCache):
    """A cache that is unwritable or damaged costs a compile, and nothing more."""

    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            loaded = super().load_overload(signature, context)
        except Exception:
            loaded = None
            with contextlib.suppress(OSError):
                self.flush()
        if loaded is None:
            _announce_compile()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


def use_cache(dispatcher: Any) -> None:
    """Unless its source has been edited since the import: then it is compiled, and for this process alone."""
    require(dispatcher, "_cache")
    if is_unedited(dispatcher.py_func.__module__):
        cache = _SourceCache(dispatcher.py_func)
        if isinstance(cache._impl.locator, _Locator):  # NUMBA_CACHE_LOCATOR_CLASSES puts others in its place
            dispatcher._cache = cache
            return
    _announce_compile()


@contextlib.contextmanager
def one_at_a_time(dispatcher: Any) -> Iterator[None]:
    """Wait for any process that is compiling the same entry, and so load its work instead of doing it again.

    The cache is safe without the lock, so one that cannot be had is done without.
    """
    with contextlib.ExitStack() as held:
        if isinstance(dispatcher._cache, _SourceCache):
            path = Path(dispatcher._cache.cache_path, f"{dispatcher.py_func.__name__}.lock")
            lock = FileLock(path, fallback_to_soft=False)  # a marker file in its place would outlive a kill
            with contextlib.suppress(OSError, NotImplementedError):
                try:
                    held.enter_context(lock.acquire(_SECONDS_TO_LOAD))
                except Timeout:
                    _announce_compile()
                    held.enter_context(lock.acquire(_SECONDS_TO_COMPILE))
        yield


def _announce_compile() -> None:
    for listener in compile_listeners:
        listener()
