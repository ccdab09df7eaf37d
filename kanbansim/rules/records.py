"""NumPy record types declared as annotated classes, so that mypy checks the fields that kernels use."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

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
_SCALARS = {int: np.int32, bool: np.bool_, float: np.float64}


@cache
def dtype_of(record: Any) -> np.dtype[Any]:
    """An `np.record` dtype, so that fields are attributes in Python as they are in a kernel."""
    aligned = _aligned(record)
    if shadowed := [name for name in aligned.names or () if hasattr(np.record, name)]:
        raise TypeError(f"np.record has attributes of its own named {shadowed}")
    layout: Any = {
        "names": aligned.names,
        "formats": [_format(hint, dtype_of) for hint in get_type_hints(record, include_extras=True).values()],
        "offsets": [field[1] for field in (aligned.fields or {}).values()],  # np.record forgets its alignment
        "itemsize": aligned.itemsize,
    }
    return np.dtype((np.record, np.dtype(layout, align=True)), align=True)


@cache
def _aligned(record: Any) -> np.dtype[Any]:
    hints = get_type_hints(record, include_extras=True)
    return np.dtype([(name, _format(hint, _aligned)) for name, hint in hints.items()], align=True)


def _format(hint: Any, nested: Callable[[Any], np.dtype[Any]]) -> Any:
    if get_origin(hint) is not Annotated:
        return _SCALARS.get(getattr(hint, "__supertype__", hint)) or nested(hint)
    base, *details = get_args(hint)
    if get_origin(base) is Sequence:
        return nested(get_args(base)[0]), tuple(details)
    return details[0], tuple(details[1:])


def blanks(record: Any, count: int) -> Any:
    """An array, which a kernel takes as a Sequence of records."""
    return np.zeros(count, dtype_of(record))


def blank(record: type[R]) -> R:
    return blanks(record, 1)[0]


def duplicate(record: R) -> R:
    source: Any = record
    return np.frombuffer(bytearray(source.tobytes()), source.dtype)[0]
