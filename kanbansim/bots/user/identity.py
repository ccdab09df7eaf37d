"""What decides a function's play: its code, and each value and function that it reaches, as digests by name.

They hold no address, file name or hash order, so the same function gives the same digests in another process.
"""

import dis
import hashlib
import pickle
import random
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Iterator
from inspect import isroutine
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from kanbansim.compiler.foreign import is_compiled, names_in, options_of

# In place of a digest: a variable that the bot assigns, a collection that starts empty, or a random generator.
MEMORY = "memory"
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"), str(Path(__file__).parents[2]))


def is_library_file(file: str) -> bool:
    path = Path(file)
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or any(map(path.is_relative_to, _LIBRARY_FOLDERS))


def is_library(module: str) -> bool:
    """Whether an imported module is part of Python, of kanbansim or of an installed package."""
    if module == "__main__" or module not in sys.modules:
        return module in sys.builtin_module_names
    file = getattr(sys.modules[module], "__file__", None)
    return is_library_file(file) if isinstance(file, str) else module.partition(".")[0] in sys.stdlib_module_names


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def uses_of(function: Callable[..., Any]) -> dict[str, str]:
    return _Reader(function).uses


def first_change(then: dict[str, str], now: dict[str, str]) -> str | None:
    """A name that is new was reached through another that changed, or through the bot's memory."""
    return next((name for name, value in then.items() if value not in (MEMORY, now.get(name))), None)


class _Reader:
    def __init__(self, function: Any) -> None:
        self.uses = {"its code": ""}
        home = str(getattr(function, "__module__", "")).partition(".")[0]  # the bot may itself be installed
        self._home = None if home in sys.stdlib_module_names or home in ("kanbansim", "numba", "numpy") else home
        self._player = getattr(function, "__self__", function)
        self._read: dict[int, tuple[str, Any]] = {}  # each value is kept, so that no other takes its id
        self._variables: dict[tuple[int, str], str] = {}
        self._pending: list[tuple[str, Any, list[str]]] = []
        self._assigned: set[str] = set()
        self.uses["its code"] = self._whole(function, [])
        for label, value, names in self._pending:
            if label not in self._assigned:
                self.uses[label] = self._whole(value, names)
        self.uses |= dict.fromkeys(sorted(self._assigned), MEMORY)

    def _whole(self, value: Any, names: list[str]) -> str:
        if isinstance(value, list | set | dict | deque) and not value:
            return MEMORY
        if isinstance(value, _GENERATORS) or (
            isroutine(value) and isinstance(getattr(value, "__self__", 0), _GENERATORS)
        ):
            return MEMORY
        try:
            return self._module(value, names) if isinstance(value, ModuleType) else self._digest(value)
        except Exception:  # an object's own methods may raise anything, and the bot must still play
            return "unreadable"

    def _variable(self, owner: Any, name: str, value: Any, names: list[str]) -> str:
        """Give it an entry of its own, so that a message can name it. `names` may be looked up in it."""
        key = id(owner), name
        if isinstance(value, ModuleType):
            self._module(value, names)
        if key not in self._variables:
            namesakes = sum(other == name for _, other in self._variables)
            self._variables[key] = f"{name} ({namesakes + 1})" if namesakes else name
            self._pending.append((self._variables[key], value, names))
        return self._variables[key]

    def _module(self, module: ModuleType, names: list[str]) -> str:
        if self._is_library(module.__name__):
            return module.__name__
        key = id(module), " ".join(["", *names])
        if key not in self._variables:
            self._variables[key] = ""  # modules may import each other
            for name in _among(names, vars(module)):
                self._variable(vars(module), name, vars(module)[name], names)
        return "a module"

    def _is_library(self, module: Any) -> bool:
        return is_library(str(module)) and str(module).partition(".")[0] != self._home

    def _digest(self, value: Any) -> str:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
            return digest(pickle.dumps(value, 4))
        if id(value) not in self._read:
            self._read[id(value)] = "itself", value
            parts = [type(value).__name__, *map(self._digest, self._parts(value))]
            self._read[id(value)] = digest(" ".join(parts).encode()), value
        return self._read[id(value)][0]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) is dict:
            return [part for pair in value.items() for part in pair]
        if type(value) in (set, frozenset):
            return sorted(map(self._digest, value))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, digest(value.tobytes())]
        if isinstance(value, ModuleType):
            return [self._module(value, list(vars(value)))]
        if is_compiled(value):
            return [value.py_func, repr(sorted(options_of(value).items()))]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_freevars]
        if isinstance(value, MethodType | staticmethod | classmethod):
            return [value.__func__, getattr(value, "__self__", None)]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, type):
            return self._class(value)
        if value is self._player and self._is_plain(type(value)):
            return [type(value), self._attributes(value)]
        return self._object(value)

    def _is_plain(self, kind: type) -> bool:
        """Whether its objects hold nothing but their attributes."""
        return not any(self._is_library(base.__module__) or "__slots__" in vars(base) for base in kind.__mro__[:-1])

    def _function(self, function: FunctionType) -> list[Any]:
        if self._is_library(function.__globals__.get("__name__")):
            return [function.__qualname__, getattr(function, "__wrapped__", None)]
        code, scope, names = function.__code__, function.__globals__, names_in(function.__code__)
        labels = {name: self._variable(scope, name, scope[name], names) for name in _among(_globals_in(code), scope)}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            if cell != type(cell)():  # it is not empty
                labels[name] = self._variable(cell, name, cell.cell_contents, names)
        stores = (step.argval for step in _instructions(code) if step.opname in ("STORE_GLOBAL", "STORE_DEREF"))
        self._assigned.update(labels[name] for name in stores if name in labels)
        return [code, function.__defaults__, function.__kwdefaults__, self._attributes(function)]

    def _attributes(self, owner: Any) -> list[str]:
        for name, value in vars(owner).items():
            self._variable(owner, name, value, list(vars(value)) if isinstance(value, ModuleType) else [])
        return list(vars(owner))

    def _class(self, kind: type) -> list[Any]:
        if self._is_library(kind.__module__):
            return [kind.__name__]
        members = {name: value for name, value in vars(kind).items() if callable(value) or not name.startswith("__")}
        return [kind.__name__, kind.__bases__, sorted(members.items())]

    def _object(self, value: Any) -> list[Any]:
        """As pickle would save it. Of an open file or the like, that leaves only its type."""
        inner = [getattr(value, name) for name in ("__wrapped__", "func") if name in dir(value)]
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:
            return [type(value), *inner] if inner else [type(value), getattr(value, "__dict__", None)]
        if isinstance(reduced, str):
            return [reduced, *inner]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _among(names: list[str], scope: dict[str, Any]) -> list[str]:
    return [name for name in names if name in scope and not (name.startswith("__") and name.endswith("__"))]


def _globals_in(code: CodeType) -> list[str]:
    steps = _instructions(code)
    return list(dict.fromkeys(step.argval for step in steps if step.opname.endswith(("_GLOBAL", "LOAD_NAME"))))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
