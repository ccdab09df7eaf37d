"""Fitting a table into a terminal without ever breaking a figure, which rich alone does when room is short.

First words wrap, then each interval goes under its figure, and last the table is cut into several, one below another.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.table import Table as Grid
from rich.text import Text

_GAP = 2
_LEAST_FOR_WORDS = 18  # a narrower column of sentences is hard to read


class Cell(NamedTuple):
    value: str
    interval: str
    style: str


@dataclass(frozen=True)
class _Column:
    heading: str
    is_number: bool
    cells: Sequence[Cell]
    longest_word: int  # a longer one is cut
    separator: str = " "  # between a figure and its interval

    def text(self, cell: Cell) -> Text:
        return Text.assemble((cell.value, cell.style), (cell.interval and self.separator + cell.interval, "dim"))

    @property
    def unwrapped(self) -> int:
        return _widest(line for cell in self.cells for line in self.text(cell).plain.split("\n"))

    @property
    def least(self) -> int:
        heading = min(_widest(self.heading.split()), self.longest_word)
        if self.is_number or any(cell.interval for cell in self.cells):
            return max(heading, self.unwrapped)
        word = _widest(word for cell in self.cells for word in cell.value.split())
        return max(heading, min(max(word, _LEAST_FOR_WORDS), self.unwrapped, self.longest_word))


def _widest(texts: Iterable[str]) -> int:
    return max(map(cell_len, texts), default=1)


def _least(columns: Sequence[_Column]) -> int:
    return sum(column.least + _GAP for column in columns) - _GAP


def grids(table: Sequence[tuple[str, bool, Sequence[Cell]]], width: int) -> Iterator[Grid]:
    """`table` has each column's heading, whether it holds numbers, and its cells."""
    # The columns before the first estimate say what a row is about, so every part of the table repeats them.
    keys = next((place for place, (*_, cells) in enumerate(table) if any(cell.interval for cell in cells)), 1)
    wordy_keys = sum(not is_number for _, is_number, _ in table[:keys])
    columns = [_Column(*column, longest_word=width // 2 // max(1, wordy_keys)) for column in table]
    if _least(columns) > width:
        columns = [replace(column, separator="\n") for column in columns]
    part = columns[: keys + 1]
    for column in columns[keys + 1 :]:
        if _least([*part, column]) > width:
            yield _grid(part, width)
            part = columns[:keys]
        part.append(column)
    yield _grid(part, width)


def _grid(columns: Sequence[_Column], width: int) -> Grid:
    """Rich shares out the room among the columns of words. It would wrap or crop a figure, so those get their width."""
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
    is_roomy = sum(max(column.unwrapped, cell_len(column.heading)) + _GAP for column in columns) - _GAP <= width
    for column in columns:
        grid.add_column(
            Text(column.heading),
            justify="right" if column.is_number else "left",
            overflow="fold",
            width=column.least if column.least >= column.unwrapped and not is_roomy else None,
        )
    for row in zip(*(map(column.text, column.cells) for column in columns), strict=True):
        grid.add_row(*row)
    return grid
