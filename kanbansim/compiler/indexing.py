"""Plain indexing of a record's arrays, inside kernels only.

Numba lets a negative index count from the end, at a cost on every access. In a kernel a negative index is always a
mistake, such as NONE used as a model, so with bounds checks on it is an error instead. Other numba code in the
process, which counts references where kernels do not, is left as it was.

Without it, a game between heuristic bots takes 5% longer, and one between random bots 7%.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin
from numba.np import arrayobj

_WORD = ir.IntType(64)


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """To the one element indexed, or None if this is not such an access."""
    array, index = signature.args[:2]
    kinds = list(index) if isinstance(index, types.BaseTuple) else [index]
    if context.enable_nrt or len(kinds) != array.ndim or not all(isinstance(kind, types.Integer) for kind in kinds):
        return None
    indices = cgutils.unpack_tuple(builder, values[1]) if isinstance(index, types.BaseTuple) else [values[1]]
    offset = _WORD(0)
    for value, kind, length in zip(indices, kinds, array.shape, strict=True):
        value = context.cast(builder, value, kind, types.int64)
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", value, _WORD(length))):
                context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        offset = builder.add(builder.mul(offset, _WORD(length)), value)
    data = builder.extract_value(values[0], context.data_model_manager[array].get_field_position("data"))
    return builder.gep(data, [offset], inbounds=True)


@lower_builtin(operator.getitem, types.NestedArray, types.Integer)
@lower_builtin(operator.getitem, types.NestedArray, types.BaseTuple)
def _get(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _pointer(context, builder, signature, values)
    if pointer is not None:
        return arrayobj.load_item(context, builder, signature.args[0], pointer)
    usual = (
        arrayobj.getitem_array_tuple
        if isinstance(signature.args[1], types.BaseTuple)
        else arrayobj.getitem_arraynd_intp
    )
    return usual(context, builder, signature, values)


@lower_builtin(operator.setitem, types.NestedArray, types.Any, types.Any)
def _set(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _pointer(context, builder, signature, values)
    if pointer is None:
        return arrayobj.setitem_array(context, builder, signature, values)
    array = signature.args[0]
    arrayobj.store_item(
        context, builder, array, context.cast(builder, values[2], signature.args[2], array.dtype), pointer
    )
    return context.get_dummy_value()
