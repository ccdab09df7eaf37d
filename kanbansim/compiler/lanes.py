"""Eight numbers worked on at once: one for each model, part or department, and the rest unused.

In Python they are a NumPy array, and in a kernel a vector register. Both have + - * / and comparisons, with each other
or with one number. A comparison gives 0 or 1 in each lane, to multiply by: NumPy adds two of them as "or".
Each lane gets the same result as scalar arithmetic would, so games do not depend on the processor.

With loops over scalars in their place, a game between heuristic bots takes 33% longer.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from kanbansim.compiler.jit import teach_numba
from kanbansim.compiler.records import Reals

LANES = 8
Lanes = NDArray[Any]
LaneField = Annotated[Reals, LANES]  # a field that holds them


def lanes(values: Any) -> Lanes:
    """From an array or a tuple, with 0 after its end; or one number in every lane."""
    if np.ndim(values) == 0:
        return np.full(LANES, float(values))
    filled = np.zeros(LANES)
    filled[: len(values)] = values[:LANES]
    return filled


def put(row: Reals, values: Lanes) -> None:
    row[:LANES] = values


def spread(bits: int) -> Lanes:
    """1 for each member of a set."""
    return lanes([int(bits) >> lane & 1 for lane in range(LANES)])


def common(sets: Any, others: Any) -> Lanes:
    """How many members each of an array of sets shares with one other set, or with its like in a second array."""
    return lanes(np.bitwise_count((sets & others).view(np.uint64)))


def look_up(table: Any, places: Lanes) -> Lanes:
    """A table of several rows is read as one long row. Unused lanes must be within it too."""
    return lanes(table.reshape(-1)[places.astype(int)])


def greater(one: Any, other: Any) -> Lanes:
    return np.maximum(one, other)


def lesser(one: Any, other: Any) -> Lanes:
    return np.minimum(one, other)


def where(condition: Lanes, then: Any, otherwise: Any) -> Lanes:
    return np.where(condition, then, otherwise)


def greatest(values: Lanes) -> float:
    return float(values.max())


class _LanesType(types.Type):
    pass


_TYPE = _LanesType("lanes")
_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_VECTOR, _WORDS, _MASK = (ir.VectorType(kind, LANES) for kind in (ir.DoubleType(), _WORD, ir.IntType(1)))
_NUMBERS, _ONES = _WORDS(list(range(LANES))), _VECTOR([1.0] * LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _intrinsic(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _as_reals(builder: Any, vector: Any) -> Any:
    return vector if vector.type == _VECTOR else builder.sitofp(vector, _VECTOR)


def _load(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    vector = ir.VectorType(array.data.type.pointee, LANES)
    within = builder.icmp_signed("<", _NUMBERS, _repeated(builder, builder.extract_value(array.shape, 0)))
    name = f"masked.load.v{LANES}{vector.element.intrinsic_name}.p0"
    return _intrinsic(builder, name, vector, array.data, _INDEX(1), within, vector(None))


def _lanes(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _TYPE:
        return value
    if isinstance(kind, types.Array):
        return _as_reals(builder, _load(context, builder, kind, value))
    if not isinstance(kind, types.BaseTuple):
        return _repeated(builder, context.cast(builder, value, kind, types.float64))
    vector = _VECTOR(None)
    for lane, (each, of) in enumerate(zip(cgutils.unpack_tuple(builder, value), kind, strict=True)):
        vector = builder.insert_element(vector, context.cast(builder, each, of, types.float64), _INDEX(lane))
    return vector


def _lane_wise(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: emit(
        builder, *map(partial(_lanes, context, builder), signature.args, values)
    )


def _put(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, values[0])
    _check(context, builder, _NUMBERS, row.nitems)
    builder.store(values[1], builder.bitcast(row.data, _VECTOR.as_pointer()), align=8)
    return context.get_dummy_value()


def _spread(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = context.cast(builder, values[0], signature.args[0], types.uint8)
    return builder.select(builder.bitcast(bits, _MASK), _ONES, _VECTOR(None))


def _common(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if isinstance(signature.args[1], types.Array):
        others = _load(context, builder, signature.args[1], values[1])
    else:
        others = _repeated(builder, context.cast(builder, values[1], signature.args[1], types.int64))
    shared = builder.and_(_load(context, builder, signature.args[0], values[0]), others)
    counts = _intrinsic(builder, f"ctpop.v{LANES}i64", _WORDS, shared)
    return _as_reals(builder, builder.trunc(counts, ir.VectorType(_INDEX, LANES)))


def _look_up(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, values[0])
    places = builder.zext(builder.fptosi(values[1], ir.VectorType(_INDEX, LANES)), _WORDS)
    _check(context, builder, places, table.nitems)
    found = ir.VectorType(table.data.type.pointee, LANES)(None)
    for lane in map(_INDEX, range(LANES)):
        element = builder.load(builder.gep(table.data, [builder.extract_element(places, lane)]))
        found = builder.insert_element(found, element, lane)
    return _as_reals(builder, found)


def _lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lane = context.cast(builder, values[1], signature.args[1], types.int64)
    _check(context, builder, _repeated(builder, lane), _WORD(LANES))
    return builder.extract_element(values[0], lane)


def _check(context: Any, builder: Any, places: Any, length: Any) -> None:
    if context.enable_boundscheck:
        beyond = builder.bitcast(builder.icmp_unsigned(">=", places, _repeated(builder, length)), ir.IntType(LANES))
        with cgutils.if_unlikely(builder, cgutils.is_true(builder, beyond)):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))


def _extreme(comparison: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, other, one), other, one)


def _greatest(builder: Any, vector: Any) -> Any:
    for distance in (4, 2, 1):
        partners = ir.VectorType(_INDEX, LANES)([lane ^ distance for lane in range(LANES)])
        vector = _extreme(">", builder, vector, builder.shuffle_vector(vector, vector, partners))
    return builder.extract_element(vector, _INDEX(0))


def _where(builder: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_unordered("!=", condition, _VECTOR(None)), then, otherwise)


def _compare(comparison: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, one, other), _ONES, _VECTOR(None))


def _signature(result: Any, arguments: Any) -> Any:
    if any(isinstance(kind, types.Array) and kind.layout != "C" for kind in arguments):
        return None
    return result(*map(types.unliteral, arguments))


def _teach_operator(function: Any, result: Any, emit: Callable[..., Any]) -> None:
    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _signature(result, arguments) if _TYPE in arguments else None

    templates.infer_global(function, types.Function(Typing))
    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Any), (types.Any, _LanesType)):
        lower_builtin(function, *kinds)(emit)


for _function, _result, _emit in (
    (lanes, _TYPE, _lane_wise(lambda _, vector: vector)),
    (put, types.none, _put),
    (spread, _TYPE, _spread),
    (common, _TYPE, _common),
    (look_up, _TYPE, _look_up),
    (greater, _TYPE, _lane_wise(partial(_extreme, ">"))),
    (lesser, _TYPE, _lane_wise(partial(_extreme, "<"))),
    (where, _TYPE, _lane_wise(_where)),
    (greatest, types.float64, _lane_wise(_greatest)),
):
    teach_numba(_function, partial(_signature, _result), _emit)

# With no NaN and no care for the sign of 0, multiplying by a comparison is a mask. Nothing is reordered or fused.
for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _prefix in ("", "i"):
        _arithmetic = partial(getattr(ir.IRBuilder, _instruction), flags=("nnan", "nsz"))
        _teach_operator(getattr(operator, _prefix + _name), _TYPE, _lane_wise(_arithmetic))
for _name, _comparison in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _teach_operator(getattr(operator, _name), _TYPE, _lane_wise(partial(_compare, _comparison)))
_teach_operator(operator.getitem, types.float64, _lane)
