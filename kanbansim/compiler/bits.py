"""Sets of small numbers, one bit each. The functions work the same in Python and inside a kernel."""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable


def bit(number: int) -> int:
    return 1 << int(number)


def set_of(*numbers: int) -> int:
    """For constants: kernels cannot call it."""
    return sum({bit(number) for number in numbers})


def below(number: int) -> int:
    """The set of all numbers less than `number`."""
    return (1 << int(number)) - 1


def has(bits: int, number: int) -> bool:
    return bool(int(bits) >> int(number) & 1)


def size(bits: int) -> int:
    return int(bits).bit_count()


def lowest(bits: int) -> int:
    """The least member of a set that is not empty."""
    return (int(bits) & -int(bits)).bit_length() - 1


def highest(bits: int) -> int:
    """The greatest member, or -1 if there is none."""
    return int(bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    """From the least to the greatest."""
    return (number for number in range(int(bits).bit_length()) if has(bits, number))


class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    """A pointer to the members not yet visited."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


_WORD = ir.IntType(64)
_ZERO, _ONE, _DEFINED_AT_ZERO = _WORD(0), _WORD(1), ir.IntType(1)(0)


def _compile_as(function: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
    """Emit the instructions in place: a kernel for each would add to the compile time of every caller."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, value, kind, types.int64) for value, kind in pairs))

    arity = function.__code__.co_argcount
    type_callable(function)(lambda _: (lambda a: result) if arity == 1 else (lambda a, b: result))
    lower_builtin(function, *[types.Any] * arity)(lower)


_compile_as(bit, types.int64, lambda b, number: b.shl(_ONE, number))
_compile_as(below, types.int64, lambda b, number: b.sub(b.shl(_ONE, number), _ONE))
_compile_as(has, types.boolean, lambda b, bits, number: b.trunc(b.lshr(bits, number), ir.IntType(1)))
_compile_as(size, types.int64, lambda b, bits: b.ctpop(bits))
_compile_as(lowest, types.int64, lambda b, bits: b.cttz(bits, _DEFINED_AT_ZERO))
_compile_as(highest, types.int64, lambda b, bits: b.sub(_WORD(63), b.ctlz(bits, _DEFINED_AT_ZERO)))
_compile_as(members, _Members(), cgutils.alloca_once_value)


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(builder.icmp_signed("!=", left, _ZERO))
    result.yield_(builder.cttz(left, _DEFINED_AT_ZERO))
    builder.store(builder.and_(left, builder.sub(left, _ONE)), values[0])
