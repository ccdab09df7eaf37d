"""Running a bot's file with its own copies of the modules beside it.

Python keeps one module of each name for the whole process, so two bots that each `import policy` would share one, and
neither would notice an edit.
"""

import builtins
import hashlib
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from kanbansim.bots.user.identity import is_library, is_library_file
from kanbansim.compiler.sources import imports_in

_lock = threading.RLock()


class Source(NamedTuple):
    file: str | None  # a package without __init__.py has none
    text: bytes
    folders: tuple[str, ...] | None = None  # of a package


class Script(MetaPathFinder, Loader):
    """Its helpers are the modules in its folder, and in any that it adds to `sys.path`."""

    def __init__(self, path: Path, text: bytes, helpers: dict[str, Source]) -> None:
        """`helpers` are taken in place of files, on a machine that may not have them."""
        self.helpers = dict(helpers)
        self._main = Source(str(path), text, ())
        # The same name in every process, which numba's cache=True needs.
        self._prefix = f"kanbansim_bot_{hashlib.sha256(os.fsencode(path) + text).hexdigest()[:12]}"
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._modules: dict[str, ModuleType] = {}
        self._folders = [str(path.parent)]
        self._users_path: list[str] | None = None  # while it loads
        self._displaced: dict[str, ModuleType | None] = {}

    def run(self) -> ModuleType:
        with _lock, self._loading():
            module = self._module("")
            self._read_ahead("", self._main, set())
            return module

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Meanwhile its helpers also stand under their plain names, where `importlib` and `pickle` look."""
        PathFinder.invalidate_caches()
        self._users_path = sys.path[:]
        sys.path.insert(0, self._folders[0])
        sys.meta_path.insert(0, self)
        tops = {name for name in list(sys.modules) if "." not in name and self._find(name)}
        self._displaced = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in tops}
        try:
            yield
        finally:
            self._folders = self._own_folders()
            sys.meta_path.remove(self)
            sys.path[:], self._users_path = self._users_path, None
            for name, module in self._displaced.items():
                sys.modules.pop(name, None)
                if module:
                    sys.modules[name] = module

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if self._find(name) else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """`create_module` has run it."""

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        if level:
            name = resolve_name("." * level + name, globals["__package__"]).partition(".")[2]
        elif not self._find(name.partition(".")[0]):
            return builtins.__import__(name, globals, locals, fromlist)
        with _lock:
            module = self._module(name)
            for child in getattr(module, "__all__", ()) if "*" in (fromlist or ()) else fromlist or ():
                inner = f"{name}.{child}".lstrip(".")
                if hasattr(module, "__path__") and not hasattr(module, child) and self._find(inner):
                    setattr(module, child, self._module(inner))
            return module if fromlist else self._module(name.partition(".")[0])

    def _module(self, name: str) -> ModuleType:
        """The script itself has no name."""
        parent, _, child = name.rpartition(".")
        package = self._module(parent) if parent else None
        if name in self._modules:
            return self._modules[name]
        source, private = self._find(name) if name else self._main, f"{self._prefix}.{name}".rstrip(".")
        if source is None:
            return import_module(private)  # an extension in one of its packages, or an error
        self._modules[name] = sys.modules[private] = module = ModuleType(private)
        vars(module).update(__file__=source.file, __builtins__=self._builtins, __package__=private.rpartition(".")[0])
        if source.folders is not None:
            vars(module).update(__path__=list(source.folders), __package__=private)
        if name:
            self.helpers[name] = source
        if name and self._users_path is not None:
            self._displaced.setdefault(name, sys.modules.get(name))
            sys.modules[name] = module
        try:
            exec(compile(source.text, source.file or name, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del self._modules[name]
            raise
        if package:
            setattr(package, child, module)
        return module

    def _read_ahead(self, name: str, source: Source, seen: set[str]) -> None:
        """A helper that is imported only during play is a part of the bot from the start."""
        package = name if source.folders is not None else name.rpartition(".")[0]
        for imported in imports_in(source.text, f"{self._prefix}.{package}".rstrip("."), in_functions=True):
            parts = imported.removeprefix(f"{self._prefix}.").split(".")
            for helper in (".".join(parts[: end + 1]) for end in range(len(parts))):
                if helper not in seen and (found := self._find(helper)):
                    seen.add(helper)
                    self.helpers[helper] = found
                    self._read_ahead(helper, found, seen)

    def _find(self, name: str) -> Source | None:
        if name in self.helpers:
            return self.helpers[name]
        parent, _, child = name.rpartition(".")
        if parent:
            folders = (package := self._find(parent)) and package.folders
        else:
            folders = None if name == "__main__" or is_library(name) else tuple(self._own_folders())
        spec = PathFinder.find_spec(child, list(folders)) if folders else None
        if spec is None:
            return None
        inside = None if spec.submodule_search_locations is None else tuple(spec.submodule_search_locations)
        if isinstance(spec.loader, SourceFileLoader) and spec.origin and not is_library_file(spec.origin):
            return Source(spec.origin, Path(spec.origin).read_bytes().replace(b"\r\n", b"\n"), inside)
        # A bare folder is a package only if nothing else has its name.
        is_bare = spec.loader is None and (parent or getattr(PathFinder.find_spec(name), "loader", None) is None)
        return Source(None, b"", inside) if is_bare else None

    def _own_folders(self) -> list[str]:
        if self._users_path is None:
            return self._folders
        return [str(folder) for folder in sys.path if folder in self._folders or folder not in self._users_path]
