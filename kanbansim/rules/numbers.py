"""Numbers as people type them, and as NumPy holds them. What could be read in two ways is refused."""

import math
import re
from decimal import Decimal
from numbers import Integral, Real

from kanbansim.errors import BadInput
from kanbansim.rules.sizes import checked_value

_MOST_DIGITS = 30  # far beyond every limit, and few enough to work with at once
_EXACT_IN_A_FLOAT = 2**53
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6}
_DECIMAL = r"[+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,9})?"
_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,\s'’])\d{3}(?:(?P=mark)\d{3})*[km]?")
_DOTTED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+")
_COMMA = re.compile(r"[+-]?\d+,\d+")


def quoted(value: object) -> str:
    """For a message. Python refuses to print a number of thousands of digits."""
    try:
        text = repr(value)
    except ValueError:
        return "a number of thousands of digits"
    return text if len(text) <= 60 else f"{text[:57]}..."


def _tidy(text: str) -> str:
    return text.strip().lower().replace("−", "-")  # the minus sign that reports print


def count_in(text: str) -> int:
    """Such as `1000000`, `1,000,000`, `1e6` or `1M`. A ValueError says what it should be."""
    tidy = _tidy(text)
    if len(tidy) > 2 * _MOST_DIGITS:
        raise ValueError(f"should be far smaller than {quoted(text)}")
    if _DOTTED_THOUSANDS.fullmatch(tidy):
        raise ValueError(
            f"should have no dots between its thousands: write {tidy.replace('.', '')}, not {quoted(text)}"
        )
    if thousands := _IN_THOUSANDS.fullmatch(tidy):
        tidy = tidy.replace(thousands["mark"], "")
    if parts := re.fullmatch(rf"({_DECIMAL})\s*([km]?)", tidy):
        number = Decimal(parts[1])
        if number and number.adjusted() > _MOST_DIGITS:
            raise ValueError(f"should be far smaller than {quoted(text)}")
        if number.adjusted() > -_MOST_DIGITS:
            top, bottom = number.as_integer_ratio()
            count, left_over = divmod(top * _MULTIPLES[parts[2]], bottom)
            if not left_over:
                return count
    raise ValueError(f"should be a whole number, such as 5000, 5,000, 5e3 or 5k, not {quoted(text)}")


def count_if_text(value: object) -> object:
    """For a file's field: in quotes, a count may be written as on the command line."""
    try:
        return count_in(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError('should be a whole number, such as 5000, 5e3, "5,000" or "5k"') from None


def whole_number(name: str, value: object, least: int, most: int) -> int:
    number = checked_value(value, name)
    if isinstance(number, str):
        try:
            number = count_in(number)
        except ValueError as error:
            raise BadInput(f"{name} {error}") from None
    elif isinstance(number, float) and number.is_integer() and abs(number) <= _EXACT_IN_A_FLOAT:
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, Integral) or not least <= int(number) <= most:
        raise BadInput(f"{name} should be a whole number from {least:,} to {most:,}, not {quoted(number)}")
    return int(number)


def share_of(where: str, value: object) -> float:
    """A fraction, or a percentage with its sign."""
    number, is_percentage = number_or_percentage(where, value)
    return number / 100 if is_percentage else number


def number_or_percentage(where: str, value: object) -> tuple[float, bool]:
    """And whether it had a percent sign."""
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return real_number(where, value.rstrip()[:-1]), True
    return real_number(where, value), False


def real_number(where: str, value: object) -> float:
    value = checked_value(value, where)
    if isinstance(value, str):
        tidy = _tidy(value)
        if _COMMA.fullmatch(tidy):
            raise BadInput(f"{where}: {quoted(value)} has a comma; write a decimal with a point, and no thousands mark")
        number = float(tidy) if re.fullmatch(_DECIMAL, tidy) else math.nan
    elif isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
    else:
        number = math.nan
    if not math.isfinite(number):
        raise BadInput(f"{where}: {quoted(value)} {'should be a number' if math.isnan(number) else 'is too large'}")
    return number
