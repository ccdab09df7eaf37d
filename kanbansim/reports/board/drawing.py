"""Panels, cells and text that fits. Every word on the board passes through `text` or `tip`, which escape it."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from kanbansim.errors import printable

WIDTH = 360  # of a panel: a phone shows it at its true size
MARGIN = 8
INNER = WIDTH - 2 * MARGIN
GAP = 3
LINE = 15

# As in board.css.
_FONT_SIZES = {"tiny": 9.5, "small": 11, "big": 16}
_FONT_SIZE = 12
_BOLD_IS_WIDER_BY = 1.08
_MOST_SQUEEZED = 0.75
_EMS = {
    **dict.fromkeys("ijl'", 0.23),
    **dict.fromkeys(" .,:;/ftI", 0.28),
    **dict.fromkeys("r()-", 0.34),
    **dict.fromkeys("cksvxyz", 0.5),
    **dict.fromkeys("mMW…", 0.9),
}


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Cell(NamedTuple):
    """The least that can be marked as changed. It has not changed if a cell of its `group` showed the same before."""

    box: Box
    style: str
    content: str  # from the box's own corner
    group: Hashable
    place: str = ""  # what a click on it points at

    def svg(self, mark: str = "", with_place: bool = False) -> str:
        x, y, width, height = self.box
        marked = f' class="{mark}"' if mark else ""
        marked += f' data-place="{escape(self.place)}"' if with_place and self.place else ""
        styled = f' class="{self.style}"' if self.style else ""
        frame = f'<rect{styled} width="{width}" height="{height}" rx="4"/>'
        return f'<g{marked} transform="translate({x} {y})">{frame}{self.content}</g>'


class Panel:
    """It is filled from the top. What can grow in a game comes last, so that nothing moves about in a replay."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cells: list[Cell] = []
        self.y = MARGIN

    @property
    def height(self) -> int:
        return self.y + MARGIN - GAP

    def put(self, box: Box, style: str, *content: str, group: str = "", place: str = "") -> None:
        self.cells.append(Cell(box, style, "".join(content), group or box, place))

    def note(self, box: Box, *content: str) -> None:
        """A cell that is never marked, such as a label."""
        self.cells.append(Cell(box, "bare", "".join(content), None))

    def band(self, tone: str, height: int = 31) -> None:
        """A strip of colour across the top."""
        outline = f"M0 {height}V8q0-8 8-8H{WIDTH - 8}q8 0 8 8V{height}z"
        self.note(Box(0, 0, WIDTH, height), f'<path class="tone-{tone}" d="{outline}"/>')
        self.y = height + 4

    def heading(self, words: str, tone: str, width: int) -> None:
        self.band(tone, 28)
        self.note(Box(MARGIN, 4, width, 20), text(words, 0, 16, width, "big left light"))

    def row(self, count: int, height: int, across: int = 0, left: int = 0, right: int = 0) -> list[Box]:
        """Boxes of one size, `across` to a line, with `left` and `right` units kept free beside them."""
        across = across or max(count, 1)
        pitch = (INNER - left - right + GAP) // across
        boxes = [
            Box(MARGIN + left + place % across * pitch, self.y + place // across * (height + GAP), pitch - GAP, height)
            for place in range(count)
        ]
        self.y += -(-count // across) * (height + GAP)
        return boxes

    def label(self, words: str, width: int, height: int) -> None:
        """To the left of the next row."""
        self.note(Box(MARGIN, self.y, width - GAP, height), lines(words, width - GAP, height, "small left"))

    def caption(self, words: str) -> None:
        self.note(Box(MARGIN, self.y, INNER, LINE), text(words, 0, 10, INNER, "small left"))
        self.y += LINE

    def line(self, words: str, style: str = "", group: str = "") -> None:
        self.put(Box(MARGIN, self.y, INNER, LINE), "bare", text(words, 2, 11, INNER - 4, f"left {style}"), group=group)
        self.y += LINE + 1

    def changed_since(self, earlier: "Panel") -> set[Cell]:
        """Designs that only slid along a desk are not among them."""
        shown = Counter((cell.group, cell.style, cell.content) for cell in earlier.cells)
        changed = set()
        for cell in reversed(self.cells):  # so that of several empty spaces, the first is the new one
            shown[cell.group, cell.style, cell.content] -= 1
            if cell.group is not None and shown[cell.group, cell.style, cell.content] < 0:
                changed.add(cell)
        return changed


def place_of(*names: object) -> str:
    """Such as `step:design:3`."""
    return ":".join(map(str, names))


@lru_cache(8192)
def width_of(words: str, style: str) -> float:
    """Near enough for Arial and its like. No browser is at hand to measure it."""
    styles = style.split()
    size = next((_FONT_SIZES[name] for name in styles if name in _FONT_SIZES), _FONT_SIZE)
    ems = sum(
        _EMS.get(char) or (1 if unicodedata.east_asian_width(char) in "WF" else 0.7 if char.isupper() else 0.56)
        for char in words
    )
    return ems * size * (_BOLD_IS_WIDER_BY if {"bold", "big"} & set(styles) else 1)


@lru_cache(8192)
def text(words: str, x: float, y: float, room: float, style: str = "") -> str:
    """Words too long for their `room` are squeezed, and then cut short, with the whole as their tooltip."""
    shown = whole = printable(words)
    shown = shown[: int(room)]
    while len(shown) > 1 and width_of(shown, style) * _MOST_SQUEEZED > room:
        shown = shown[:-2] + "…"
    styled = f' class="{style.strip()}"' if style.strip() else ""
    squeezed = f' textLength="{room:g}" lengthAdjust="spacingAndGlyphs"' if width_of(shown, style) > room else ""
    cut = tip(words) if shown != whole else ""
    return f'<text{styled} x="{x:g}" y="{y:g}"{squeezed}>{cut}{escape(shown)}</text>' if words else ""


@lru_cache(4096)
def tip(words: str) -> str:
    return f"<title>{escape(printable(words))}</title>"


@lru_cache(4096)
def lines(words: str, width: int, height: int, style: str = "", top: int = 0) -> str:
    """Wrapped, and centred from top to bottom."""
    leading = 10 if "tiny" in style else 12 if "small" in style else 13
    left = "left" in style
    room = width if left else width - 4
    wrapped = list(_wrapped(words.split(" "), room, max(1, height // leading), style))
    first = top + (height - leading * (len(wrapped) - 1)) // 2 + 4
    return "".join(
        text(line, 0 if left else width / 2, first + leading * number, room, style)
        for number, line in enumerate(wrapped)
    )


def _wrapped(words: Sequence[str], room: int, most_lines: int, style: str) -> Iterator[str]:
    count = len(words)
    while most_lines > 1 and count > 1 and width_of(" ".join(words[:count]), style) > room:
        count -= 1
    yield " ".join(words[:count])
    if words[count:]:
        yield from _wrapped(words[count:], room, most_lines - 1, style)
