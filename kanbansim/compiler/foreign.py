"""Functions that users compiled with numba themselves."""

from collections.abc import Callable
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core import types
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from kanbansim.compiler.jit import code_address, numba_type


class NotCompilable(Exception):
    pass


def is_compiled(function: Any) -> bool:
    return is_jitted(function)


def options_of(function: Any) -> dict[str, Any]:
    """What its decorator was given."""
    return {**function.targetoptions, "locals": dict(function.locals)}


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that some code names, in the functions inside it too."""
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in names_in(constant))
    return list(dict.fromkeys([*code.co_names, *inner]))


def renewed(function: Any) -> Any:
    """A copy that is yet to be compiled, with bounds checks, and so is every compiled function that it calls.

    Numba freezes the globals that a function reads when it compiles it, so the original may hold old values.
    """
    return _renewed(function, [], {})


def _renewed(value: Any, names: list[str], copies: dict[Any, Any]) -> Any:
    """`names` are those that the code which reads this value might look up in it.

    `copies` gains each copy under its original, and each callable that cannot be copied under its id.
    """
    if isinstance(value, ModuleType):
        return _renewed_module(value, names, copies)
    if type(value) is tuple and any(map(is_jitted, value)):
        return tuple(_renewed(each, names, copies) for each in value)
    if not is_jitted(value):
        if callable(value):
            copies[id(value)] = value
        return value
    if value not in copies:
        old, names = value.py_func, names_in(value.py_func.__code__)
        cells = tuple(CellType() for _ in old.__closure__ or ())
        # With no __name__ among its globals, numba does not look for them in a module.
        new = FunctionType(old.__code__, {}, old.__name__, old.__defaults__, cells)
        copies[value] = numba.jit(**options_of(value) | {"boundscheck": True, "nogil": True})(new)
        for name in filter(old.__globals__.__contains__, names):
            new.__globals__[name] = _renewed(old.__globals__[name], names, copies)
        for cell, old_cell in zip(cells, old.__closure__ or (), strict=True):
            cell.cell_contents = _renewed(old_cell.cell_contents, names, copies)
        if value.signatures and not value._can_compile:  # it was declared with its types, which convert its arguments
            for signature in value.nopython_signatures:
                copies[value].compile(signature)
            copies[value].disable_compile()
    return copies[value]


def _renewed_module(module: ModuleType, names: list[str], copies: dict[Any, Any]) -> ModuleType:
    key = module, tuple(names)
    if key not in copies:
        copies[key] = module  # modules may import each other
        used = {name: vars(module)[name] for name in names if name in vars(module)}
        new = {name: _renewed(value, names, copies) for name, value in used.items()}
        if any(new[name] is not used[name] for name in used):
            copies[key] = ModuleType(f"copy of {module.__name__}")
            vars(copies[key]).update(new)
    return copies[key]


class Compiled:
    """The machine code of a function of two records and an array of integers, for `call_at`, while this lives."""

    def __init__(self, function: Callable[..., int], first: type, second: type) -> None:
        signature = types.int64(numba_type(first), numba_type(second), types.int64[::1])
        copies: dict[Any, Any] = {}
        try:
            inner = _renewed(function, [], copies)
            # Through a caller, which fills in any further arguments that have defaults.
            self._dispatcher = numba.njit(signature, nogil=True)(lambda one, two, three: inner(one, two, three))
        except NumbaError as error:
            lines = [line.strip() for line in str(error).splitlines() if line.strip()]
            raise NotCompilable(next((line for line in lines if not line.startswith("Failed in")), lines[0])) from error
        # Such as a jitclass or a function under `register_jitable`, which numba compiles once in a process.
        self.not_renewed = [value for key, value in copies.items() if key == id(value)]
        self.address = code_address(self._dispatcher, signature)
