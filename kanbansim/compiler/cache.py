"""A compile cache that cannot go stale.

Numba's own notices an edit only in a function's own file, although it has compiled the callees in. Here the cache
folder is named after a digest of the function's module and of all that it imports.
"""

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching
from numba.core.registry import CPUDispatcher

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (kanbansim[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)

# Called before a function is compiled rather than loaded, so that a command can explain the wait.
compile_listeners: list[Callable[[], None]] = []


def cache_folder() -> Path:
    return Path(os.environ.get("KANBANSIM_CACHE") or platformdirs.user_cache_dir("kanbansim", appauthor=False))


@cache
def source_digest(module: str) -> str:
    digest = hashlib.sha256()
    pending, seen = [module], set()
    while pending:
        name = pending.pop()
        if name not in seen:
            seen.add(name)
            source, imported = _source(name)
            digest.update(source)
            pending += imported
    return digest.hexdigest()


@cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the names that it imports which may be modules of this package."""
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():
        return b"", []
    source = path.read_bytes().replace(b"\r\n", b"\n")
    imported = []
    for parent, children in _IMPORT.findall(source):
        imported.append(parent.decode())
        if _ROOT.joinpath(*parent.decode().split(".")).is_dir():
            imported += [f"{parent.decode()}.{child.decode()}" for child in re.findall(rb"\w+", children)]
    return source, imported


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        build = (source_digest(function.__module__), numba.__version__, sys.version, numba.config.BOUNDSCHECK)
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


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class SourceCache(caching.FunctionCache):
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
            for listener in compile_listeners:
                listener()
        return loaded

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
