"""The inner loop of the expert's network."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from kanbansim.compiler.jit import teach_numba
from kanbansim.compiler.records import Ints, Singles


def sum_rows(outputs: Singles, inputs: Singles, weights: Singles, active: Ints, count: int) -> None:
    """The last row of `weights`, plus each of the first `count` active rows times its input."""
    outputs[:] = weights[-1]
    for row in active[:count]:
        outputs += inputs[row] * weights[row]


def _emit_sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """As `sum_rows`, in the same order of operations, but with the sums held in vector registers."""
    outputs, inputs, weights, active = (
        context.make_array(kind)(context, builder, value).data
        for kind, value in zip(signature.args, values[:4], strict=False)
    )
    rows, width = signature.args[2].shape
    vector, lane = ir.VectorType(ir.FloatType(), width), ir.IntType(32)

    def row_at(number: Any) -> Any:
        start = builder.gep(weights, [builder.mul(number, lane(width))])
        return builder.load(builder.bitcast(start, vector.as_pointer()), align=4)

    total = cgutils.alloca_once_value(builder, row_at(lane(rows - 1)))
    with cgutils.for_range(builder, values[4]) as loop:
        row = builder.load(builder.gep(active, [loop.index]))
        one = builder.insert_element(vector(ir.Undefined), builder.load(builder.gep(inputs, [row])), lane(0))
        every = builder.shuffle_vector(one, one, ir.VectorType(lane, width)([0] * width))
        builder.store(builder.fadd(builder.load(total), builder.fmul(every, row_at(row))), total)
    builder.store(builder.load(total), builder.bitcast(outputs, vector.as_pointer()), align=4)
    return context.get_dummy_value()


teach_numba(sum_rows, lambda arguments: types.none(*arguments[:4], types.int64), _emit_sum)
