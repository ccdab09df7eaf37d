"""NumPy record types declared as annotated classes, so that mypy checks the fields that kernels use."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

# A set of small numbers, one bit each.
Bits = Annotated[int, np.int64]
Long = Annotated[int, np.int64]
Single = Annotated[float, np.float32]

# An array field gives its shape: Annotated[Ints, 2, 4].
Ints = Annotated[NDArray[Any], np.int32]
Bytes = Annotated[NDArray[Any], np.int8]
Shorts = Annotated[NDArray[Any], np.int16]
Longs = Annotated[NDArray[Any], np.int64]
Reals = Annotated[NDArray[Any], np.float64]
Singles = Annotated[NDArray[Any], np.float32]


class Record:
    """Subclasses are never instantiated: they describe a dtype."""


R = TypeVar("R", bound=Record)
CACHE_LINE = 64
_SCALARS = {int: np.int32, bool: np.bool_, float: np.float64}


@cache
def dtype_of(record: Any) -> np.dtype[Any]:
    """An `np.record` dtype, so that fields are attributes in Python as they are in a kernel."""
    hints = get_type_hints(record, include_extras=True)
    if shadowed := [name for name in hints if hasattr(np.record, name)]:
        raise TypeError(f"np.record has attributes of its own named {shadowed}")
    formats = [np.dtype(_format(hint)) for hint in hints.values()]
    offsets, end = [], 0
    for kind in formats:
        offsets.append(end + -end % _alignment(kind))
        end = offsets[-1] + kind.itemsize
    size = end + -end % max(map(_alignment, formats))
    layout: Any = {"names": list(hints), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((np.record, np.dtype(layout, align=True)), align=True)


def _format(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return _SCALARS.get(getattr(hint, "__supertype__", hint)) or dtype_of(hint)
    base, *details = get_args(hint)
    if get_origin(base) is Sequence:
        return dtype_of(get_args(base)[0]), tuple(details)
    return details[0], tuple(details[1:])


def _alignment(kind: np.dtype[Any]) -> int:
    """Rows of reals start on a cache line, since they are read and written whole."""
    if kind.base.fields:
        return max(_alignment(field[0]) for field in kind.base.fields.values())
    return CACHE_LINE if kind.base.kind == "f" and kind.itemsize % CACHE_LINE == 0 else kind.base.itemsize


def blanks(record: Any, count: int) -> Any:
    """An array, which a kernel takes as a Sequence of records."""
    kind = dtype_of(record)
    memory = np.zeros(count * kind.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(count, kind, memory, -memory.ctypes.data % CACHE_LINE)


def sequence(records: NDArray[np.void]) -> Sequence[Any]:
    """The same array, for mypy's sake, as a kernel's annotations name it."""
    return cast(Sequence[Any], records)


def blank(record: type[R]) -> R:
    return blanks(record, 1)[0]


def duplicate(record: R) -> R:
    source: Any = record
    return np.frombuffer(bytearray(source.tobytes()), source.dtype)[0]
