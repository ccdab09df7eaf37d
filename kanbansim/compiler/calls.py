"""Calling code by its address, so that the caller is compiled once, whatever it will call."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from kanbansim.compiler.jit import INTERPRETED, address_of, emit_call, teach_numba

_Callback = ctypes.CFUNCTYPE(ctypes.c_int64)
_interpreted: dict[int, Any] = {}  # what the addresses stand for when nothing is compiled


def entry_address(function: Callable[..., int]) -> int:
    """For `call_at`. This compiles the entry if need be."""
    return _stand_in(function) if INTERPRETED else address_of(function)


def record_address(records: Any) -> int:
    """For `record_at`: of the first record of an array, which the caller keeps alive."""
    return _stand_in(records) if INTERPRETED else records.ctypes.data


class Callback:
    """A way from compiled code back into Python, for `call_back`, while this object lives. It must not raise."""

    def __init__(self, function: Callable[[], int]) -> None:
        self._pointer = _Callback(function)
        self.address = _stand_in(function) if INTERPRETED else ctypes.cast(self._pointer, ctypes.c_void_p).value


def call_at(code: int, *arguments: Any) -> int:
    """Nothing checks that the arguments have the types that the code was compiled for."""
    return _interpreted[code](*arguments)


def record_at(address: int) -> Any:
    """A record of any type, which is good only as an argument of `call_at`."""
    return _interpreted[address][0]


def call_back(callback: int) -> int:
    return _interpreted[callback]()


def _stand_in(value: Any) -> int:
    _interpreted[id(value)] = value
    return id(value)


def _call_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    callee = types.int64(*signature.args[1:])
    kind = context.call_conv.get_function_type(callee.return_type, callee.args)
    return emit_call(context, builder, builder.inttoptr(values[0], kind.as_pointer()), callee, values[1:])


def _record_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], context.get_value_type(types.voidptr))


def _call_back(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.call(builder.inttoptr(values[0], ir.FunctionType(ir.IntType(64), []).as_pointer()), [])


teach_numba(call_at, lambda arguments: types.int64(*map(types.unliteral, arguments)), _call_at)
teach_numba(record_at, lambda _: types.voidptr(types.int64), _record_at)
teach_numba(call_back, lambda _: types.int64(types.int64), _call_back)
