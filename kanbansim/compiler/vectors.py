"""Whole rows of a network as single values. A length must be a power of two, or LLVM takes its vectors apart.

In Python a vector is a NumPy array, and in a kernel it lives in vector registers. Both have + - * / and comparisons,
with each other or with one number. Apart from `multiply_add`, every operation gives the same bits on every processor.
"""

import ctypes
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from kanbansim.compiler.jit import teach_numba

Vector = NDArray[Any]
WORD = 64  # the lanes that one set of bits can stand for


def vector(field: NDArray[Any]) -> Vector:
    """A record's field of one dimension."""
    return field.copy()


def row(table: NDArray[Any], number: int) -> Vector:
    """From a record's field of two dimensions."""
    return table[number].copy()


def store(field: NDArray[Any], values: Vector) -> None:
    field[:] = values


def store_row(table: NDArray[Any], number: int, values: Vector) -> None:
    table[number] = values


def zeros_like(values: Vector) -> Vector:
    return np.zeros_like(values)


def clipped(values: Vector, least: float, most: float) -> Vector:
    return np.clip(values, least, most).astype(values.dtype)


def only(condition: Vector, values: Vector) -> Vector:
    """With 0 wherever the condition fails."""
    return values * condition


def as_singles(values: Vector) -> Vector:
    return values.astype(np.float32)


def as_shorts(values: Vector) -> Vector:
    """Rounded to the nearest. They must fit."""
    return np.rint(values).astype(np.int16)


def square_root(values: Vector) -> Vector:
    return np.sqrt(values)


def multiply_add(values: Vector, factor: float, addend: Vector) -> Vector:
    """Fused where the processor can, so it is for training and never for play."""
    return values * np.float32(factor) + addend


def total(values: Vector) -> float:
    """Halves are added until one lane is left, so the length must be a power of two."""
    while len(values) > 1:
        values = values[: len(values) // 2] + values[len(values) // 2 :]
    return values[0]


def as_set(condition: Vector, word: int) -> int:
    """The lanes where it holds, among the 64 that start at `word` times 64."""
    return sum(1 << int(lane) for lane in np.flatnonzero(condition[word * WORD : (word + 1) * WORD]))


def shorts_in(lanes: int, number: int) -> Vector:
    """64 lanes, with `number` in those of a set and 0 in the rest."""
    return np.array([(int(lanes) >> lane & 1) * number for lane in range(WORD)], np.int16)


def cell(grid: tuple[int, ...], *places: int) -> int:
    """The number of a cell. `grid` is that of its first cell, then its sizes. A place beyond an edge is on the edge."""
    first, *sizes = grid
    number = 0
    for place, size in zip(places, sizes, strict=True):
        number = number * size + max(0, min(int(place), size - 1))
    return first + number


def shared_record(address: int, dtype: np.dtype[Any]) -> Any:
    """A record that Python keeps alive. Threads can share a large one this way."""
    memory = (ctypes.c_byte * dtype.itemsize).from_address(int(address))
    return np.frombuffer(memoryview(memory), dtype)[0]


class _VectorType(types.Type):
    def __init__(self, element: Any, length: int) -> None:
        self.element, self.length = element, length
        super().__init__(f"vector({element} x {length})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.element].get_value_type(), kind.length))


_WORD, _LANE = ir.IntType(64), ir.IntType(32)


def _row_type(table: Any) -> _VectorType:
    return _VectorType(table.dtype, table.shape[-1])


def _is_real(kind: _VectorType) -> bool:
    return isinstance(kind.element, types.Float)


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """To a field of one dimension, or to the row that the second argument numbers."""
    table = signature.args[0]
    data = builder.extract_value(values[0], context.data_model_manager[table].get_field_position("data"))
    if table.ndim == 2:
        number = context.cast(builder, values[1], signature.args[1], types.int64)
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", number, _WORD(table.shape[0]))):
                context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        data = builder.gep(data, [builder.mul(number, _WORD(table.shape[1]))], inbounds=True)
    return builder.bitcast(data, context.get_value_type(_row_type(table)).as_pointer())


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_pointer(context, builder, signature, values), align=2)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[-1], _pointer(context, builder, signature, values), align=2)
    return context.get_dummy_value()


def _in_every_lane(context: Any, builder: Any, value: Any, kind: Any, wanted: _VectorType) -> Any:
    if isinstance(kind, _VectorType):
        return value
    number = context.cast(builder, value, kind, wanted.element)
    first = builder.insert_element(context.get_value_type(wanted)(None), number, _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, wanted.length)(None))


def _lane_wise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """`emit` gets the type of the first vector among the arguments, and all of them as such vectors."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted = next(kind for kind in signature.args if isinstance(kind, _VectorType))
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, wanted, *(_in_every_lane(context, builder, *pair, wanted) for pair in pairs))

    return lower


def _intrinsic(name: str, builder: Any, kind: _VectorType, *vectors: Any) -> Any:
    function = ir.FunctionType(vectors[0].type, [each.type for each in vectors])
    name = f"llvm.{name}.v{kind.length}{vectors[0].type.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, function, name), vectors)


def _arithmetic(whole: str, real: str, builder: Any, kind: _VectorType, one: Any, other: Any) -> Any:
    return getattr(builder, real if _is_real(kind) else whole)(one, other)


def _compare(comparison: str, builder: Any, kind: _VectorType, one: Any, other: Any) -> Any:
    return (builder.fcmp_ordered if _is_real(kind) else builder.icmp_signed)(comparison, one, other)


def _clipped(builder: Any, kind: _VectorType, values: Any, least: Any, most: Any) -> Any:
    values = builder.select(_compare(">", builder, kind, values, least), values, least)
    return builder.select(_compare("<", builder, kind, values, most), values, most)


def _as_singles(builder: Any, kind: _VectorType, values: Any) -> Any:
    return builder.sitofp(values, ir.VectorType(ir.FloatType(), kind.length))


def _as_shorts(builder: Any, kind: _VectorType, values: Any) -> Any:
    whole = builder.fptosi(_intrinsic("rint", builder, kind, values), ir.VectorType(_LANE, kind.length))
    return builder.trunc(whole, ir.VectorType(ir.IntType(16), kind.length))


def _total(builder: Any, kind: _VectorType, values: Any) -> Any:
    while (half := values.type.count // 2) > 0:
        halves = (ir.VectorType(_LANE, half)(list(range(start, start + half))) for start in (0, half))
        values = builder.fadd(*(builder.shuffle_vector(values, values, lanes) for lanes in halves))
    return builder.extract_element(values, _LANE(0))


def _as_set(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = builder.bitcast(values[0], ir.VectorType(_WORD, signature.args[0].length // WORD))
    return builder.extract_element(words, context.cast(builder, values[1], signature.args[1], types.int64))


def _shorts_in(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes = context.cast(builder, values[0], signature.args[0], types.int64)
    number = _in_every_lane(context, builder, values[1], signature.args[1], signature.return_type)
    return builder.select(builder.bitcast(lanes, ir.VectorType(ir.IntType(1), WORD)), number, number.type(None))


def _cell(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first, *sizes = cgutils.unpack_tuple(builder, values[0])
    number = _WORD(0)
    for value, kind, size in zip(values[1:], signature.args[1:], sizes, strict=True):
        place, last = context.cast(builder, value, kind, types.int64), builder.sub(size, _WORD(1))
        place = builder.select(builder.icmp_signed("<", place, last), place, last)
        place = builder.select(builder.icmp_signed(">", place, _WORD(0)), place, _WORD(0))
        number = builder.add(builder.mul(number, size), place)
    return builder.add(first, number)


def _shared_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], context.get_value_type(signature.return_type))


def _teach(function: Callable[..., Any], result: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """`result` gives the type of the result from those of the arguments."""
    teach_numba(function, lambda arguments: result(*arguments)(*map(types.unliteral, arguments)), emit)


def _teach_operator(function: Any, element: Any, emit: Callable[..., Any]) -> None:
    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            kinds = {kind for kind in arguments if isinstance(kind, _VectorType)}
            if len(kinds) != 1:
                return None
            (kind,) = kinds
            return _VectorType(element or kind.element, kind.length)(*map(types.unliteral, arguments))

    templates.infer_global(function, types.Function(Typing))
    for kinds in ((_VectorType, _VectorType), (_VectorType, types.Any), (types.Any, _VectorType)):
        lower_builtin(function, *kinds)(_lane_wise(emit))


def _same(first: Any, *_: Any) -> Any:
    return first


_teach(vector, _row_type, _load)
_teach(row, lambda table, _: _row_type(table), _load)
_teach(store, lambda *_: types.none, _store)
_teach(store_row, lambda *_: types.none, _store)
_teach(zeros_like, _same, _lane_wise(lambda builder, kind, values: values.type(None)))
_teach(clipped, _same, _lane_wise(_clipped))
_teach(only, lambda _, kind: kind, _lane_wise(lambda builder, _, holds, v: builder.select(holds, v, v.type(None))))
_teach(as_singles, lambda kind: _VectorType(types.float32, kind.length), _lane_wise(_as_singles))
_teach(as_shorts, lambda kind: _VectorType(types.int16, kind.length), _lane_wise(_as_shorts))
_teach(square_root, _same, _lane_wise(partial(_intrinsic, "sqrt")))
_teach(multiply_add, _same, _lane_wise(partial(_intrinsic, "fmuladd")))
_teach(total, lambda kind: kind.element, _lane_wise(_total))
_teach(as_set, lambda *_: types.int64, _as_set)
_teach(shorts_in, lambda *_: _VectorType(types.int16, WORD), _shorts_in)
_teach(cell, lambda *_: types.int64, _cell)
_teach(shared_record, lambda _, dtype: dtype.dtype, _shared_record)
for _name, _instructions in {"add": ("add", "fadd"), "sub": ("sub", "fsub"), "mul": ("mul", "fmul")}.items():
    _teach_operator(getattr(operator, _name), None, partial(_arithmetic, *_instructions))
_teach_operator(operator.truediv, None, lambda builder, kind, one, other: builder.fdiv(one, other))
for _name, _comparison in {"lt": "<", "ne": "!=", "gt": ">"}.items():
    _teach_operator(getattr(operator, _name), types.boolean, partial(_compare, _comparison))
