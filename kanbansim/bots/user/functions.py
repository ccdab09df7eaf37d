"""A user's function as a bot: finding it, and knowing later whether it is still the same."""

import hashlib
import inspect
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kanbansim.errors import BadInput, unknown


@dataclass(frozen=True)
class UserFunction:
    name: str
    digest: str  # of its source
    file: str | None
    call: Callable[..., int] = field(repr=False)
    source: bytes | None = field(default=None, repr=False)  # of the file

    @property
    def is_compiled(self) -> bool:
        return hasattr(self.call, "py_func")

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's workers may not have the file, so its text goes to them."""
        if self.file is None or self.source is None:
            return UserFunction, (self.name, self.digest, None, self.call)
        return UserFunction._from_source, (Path(self.file), self.name, self.source)

    @classmethod
    def from_callable(cls, function: Callable[..., int]) -> "UserFunction":
        plain = getattr(function, "py_func", function)
        name = getattr(plain, "__name__", type(plain).__name__)
        _check_arguments(plain, name)
        try:
            source = inspect.getsource(plain).encode()
        except (OSError, TypeError):
            source = getattr(plain, "__code__", _check_arguments.__code__).co_code
        return cls(name, hashlib.sha256(source).hexdigest(), None, function)

    @classmethod
    def from_file(cls, path: Path, name: str) -> "UserFunction":
        try:
            source = path.read_bytes()
        except OSError as error:
            raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
        return cls._from_source(path, name, source)

    @classmethod
    def _from_source(cls, path: Path, name: str, source: bytes) -> "UserFunction":
        defined = vars(_run(path.resolve(), source))
        functions = [key for key, value in defined.items() if callable(value) and not key.startswith("_")]
        if name not in defined or not callable(defined[name]):
            raise BadInput(f"{path}: {unknown('function', name, functions)}")
        _check_arguments(getattr(defined[name], "py_func", defined[name]), name)
        return cls(name, _digest(source), str(path.resolve()), defined[name], source)

    def stored(self) -> dict[str, Any]:
        return {"name": self.name, "digest": self.digest, "file": self.file}


def _digest(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


@cache
def _run(path: Path, source: bytes) -> types.ModuleType:
    module = types.ModuleType(f"kanbansim_bot_{_digest(source)[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))  # as for a script, so that it can import its neighbours
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise BadInput(f"{path}: failed to load: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(path.parent))
    return module


def _check_arguments(function: Callable[..., Any], name: str) -> None:
    try:
        inspect.signature(function).bind("view", "rules", "actions")
    except (TypeError, ValueError):
        raise BadInput(f"the bot {name!r} must take three arguments: (view, rules, actions)") from None
