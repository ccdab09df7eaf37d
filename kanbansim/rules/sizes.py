"""The limits on what users give as TOML or as Python values. They are checked first, so a refusal costs no time."""

import math
import re
from collections.abc import Mapping
from itertools import accumulate, count
from typing import Any

from kanbansim.errors import BadInput

MAX_FILE_BYTES = 256 * 1024
MAX_DEPTH = 32  # of lists and tables within each other, and of the parts of a dotted key
MAX_DIGITS = 100
MAX_VALUES = 100_000

_TOO_DEEP = f"lists and tables are nested deeper than the limit of {MAX_DEPTH}"
_TOO_LONG = f"a number is longer than the limit of {MAX_DIGITS} digits"
_TOO_MANY = f"holds more than the limit of {MAX_VALUES:,} values"

# A string that is never closed matches too, which keeps the search linear.
_STRINGS_AND_COMMENTS = re.compile(
    r"""
      "{3} (?: \\. | [^\\] )*? (?: "{3,5} | \\?\Z )
    | '{3} .*? (?: '{3,5} | \Z )
    | " (?: \\. | [^"\\\n] )*+ "?
    | ' [^'\n]* '?
    | \# [^\n]*
    """,
    re.VERBOSE | re.DOTALL,
)


def check_toml(text: str, origin: str) -> None:
    """The parser's memory grows with the square of a key's parts, and Python refuses to print a huge number."""
    bare = _STRINGS_AND_COMMENTS.sub("_", text)
    if any(piece.count(".") >= MAX_DEPTH for piece in re.split(r"[=,\n]", bare)):
        raise BadInput(f"{origin}: a dotted key has more parts than the limit of {MAX_DEPTH}")
    if any(
        depth > MAX_DEPTH for depth in accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", bare))
    ):
        raise BadInput(f"{origin}: {_TOO_DEEP}")
    if re.search(rf"\b\d\w{{{MAX_DIGITS}}}", bare):
        raise BadInput(f"{origin}: {_TOO_LONG}")


def checked_value(value: Any, origin: str) -> Any:
    """A copy within the limits, with NumPy's numbers and arrays turned into Python's own."""
    seen = count(1)

    def copy(inner: Any, depth: int) -> Any:
        is_array = hasattr(inner, "tolist")
        if next(seen) + (getattr(inner, "size", 0) if is_array else 0) > MAX_VALUES:
            raise BadInput(f"{origin}: {_TOO_MANY}")
        if depth > MAX_DEPTH:
            raise BadInput(f"{origin}: {_TOO_DEEP}")
        inner = inner.tolist() if is_array else inner
        if isinstance(inner, Mapping):
            return {copy(key, depth): copy(each, depth + 1) for key, each in inner.items()}
        if isinstance(inner, list | tuple | range):
            items = [copy(each, depth + 1) for each in inner]
            return tuple(items) if isinstance(inner, tuple) else items
        if isinstance(inner, int | float) and 10**MAX_DIGITS <= abs(inner) < math.inf:
            raise BadInput(f"{origin}: {_TOO_LONG}")
        return inner

    return copy(value, 0)
