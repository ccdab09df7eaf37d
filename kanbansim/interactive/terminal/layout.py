"""Lines that fit the screen. Users' text passes through here, where its control characters are spelled out."""

import textwrap
from collections.abc import Iterable, Sequence

from kanbansim.errors import printable

WIDTH = 80
_LABEL = 14
_UNBROKEN = "\0"  # stands for a space within an item; `printable` leaves no other


def wrapped(text: str, first: str = "", later: str | None = None) -> list[str]:
    indent = " " * len(first) if later is None else later
    return _filled(printable(text), printable(first), indent)


def _filled(text: str, first: str, later: str) -> list[str]:
    lines = textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
    return [line.replace(_UNBROKEN, " ").rstrip() for line in lines]


def labelled(label: str, items: Iterable[str], between: str = ", ") -> list[str]:
    """A list that breaks between its items, wherever one fits a line."""
    texts = [printable(item) for item in items] or ["none"]
    whole = [text.replace(" ", _UNBROKEN) if len(text) < WIDTH - _LABEL else text for text in texts]
    return _filled(between.join(whole), f"{printable(label):{_LABEL - 1}} ", " " * _LABEL)


def stacked(label: str, items: Iterable[str]) -> list[str]:
    """A list with each item on a line of its own."""
    rows = enumerate(list(items) or ["none"])
    return [line for row, item in rows for line in wrapped(item, f"{label * (not row):{_LABEL}}", " " * (_LABEL + 2))]


def heading(words: str, rule: str = "-") -> str:
    return f"{rule * 2} {printable(words)} ".ljust(WIDTH, rule)[:WIDTH]


def grid(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is as wide as a label, and the others are set to the right."""
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    return [
        f"{printable(name):{_LABEL - 1}.{_LABEL - 1}} "
        + " ".join(cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)).rstrip()
        for name, *cells in rows
    ]
