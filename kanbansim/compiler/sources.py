"""The package's source as it stood when the package was imported, which is the code that this process runs.

It imports nothing heavy, since `kanbansim/__init__.py` imports it.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parents[1]


class _Source(NamedTuple):
    path: Path
    modified: int
    text: bytes


def _read(path: Path) -> _Source | None:
    try:
        return _Source(path, path.stat().st_mtime_ns, path.read_bytes().replace(b"\r\n", b"\n"))
    except OSError:
        return None


def module_name(path: Path) -> str:
    return ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


_sources = {module_name(path): source for path in _PACKAGE.rglob("*.py") if (source := _read(path))}


def remember(module: str, file: str) -> None:
    """For a module outside the package, such as a test, while it is being imported."""
    if module not in _sources and (source := _read(Path(file))):
        _sources[module] = source


def source_digest(module: str) -> str:
    """Of a module and all of ours that it imports, directly or not."""
    return hashlib.sha256(b"\0".join(_sources[name].text for name in _reached_from(module))).hexdigest()


def is_unedited(module: str) -> bool:
    """After an edit there is no telling which text a module was imported from, so its digest names nothing."""
    return module in _sources and all(_read(_sources[name].path) == _sources[name] for name in _reached_from(module))


def imports_in(text: bytes, package: str, in_functions: bool) -> Iterator[str]:
    """The full names that a module of `package` imports. `from a import b` gives a and a.b, which may be a module."""
    pending: list[ast.AST] = [ast.parse(text)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            if package.count(".") + bool(package) >= node.level:
                parent = resolve_name("." * node.level + (node.module or ""), package)
                yield from (parent, *(f"{parent}.{alias.name}" for alias in node.names))
        elif in_functions or not isinstance(node, ast.FunctionDef):
            pending += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))


def _reached_from(module: str) -> list[str]:
    pending, reached = [module], set()
    while pending:
        name = pending.pop()
        if name in _sources and name not in reached:
            reached.add(name)
            pending += _imported_by(name)
    return sorted(reached)


@cache
def _imported_by(module: str) -> tuple[str, ...]:
    """Compiled code sees only a module's globals, so what its functions import for themselves does not count."""
    source = _sources[module]
    package = module if source.path.stem == "__init__" else module.rpartition(".")[0]
    return tuple(imports_in(source.text, package, in_functions=False))
