"""Making, clearing and copying records inside a kernel, without the heap."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from kanbansim.compiler.records import CACHE_LINE, R


def local(dtype: np.dtype[Any]) -> Any:
    """A record of undefined content that lasts until the calling kernel returns."""
    return np.zeros(1, dtype)[0]


def clear(record: Any) -> None:
    copy_into(record, local(record.dtype))


def copy_into(target: R, source: R) -> None:
    into: Any = target
    whole: Any = source
    for name in into.dtype.names:
        into[name] = whole[name]


def seen_as(record: Any, dtype: np.dtype[Any]) -> Any:
    """The same memory as another record of the same size."""
    return record.view(dtype)


type_callable(seen_as)(lambda _: lambda record, dtype: dtype.dtype if record.size == dtype.dtype.size else None)
type_callable(local)(lambda _: lambda dtype: dtype.dtype)
type_callable(clear)(lambda _: lambda record: types.none)
type_callable(copy_into)(lambda _: lambda target, source: types.none if target == source else None)


@lower_builtin(local, types.DType)
def _local(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    with builder.goto_entry_block():
        slot = builder.alloca(context.get_data_type(signature.return_type))
        slot.align = CACHE_LINE
    return slot


@lower_builtin(clear, types.Record)
def _clear(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.memset(builder, values[0], ir.IntType(64)(signature.args[0].size), 0)
    return context.get_dummy_value()


@lower_builtin(copy_into, types.Record, types.Record)
def _copy_into(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.raw_memcpy(builder, values[0], values[1], ir.IntType(64)(signature.args[0].size), 1)
    return context.get_dummy_value()


@lower_builtin(seen_as, types.Record, types.DType)
def _seen_as(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(values[0], context.get_value_type(signature.return_type))
