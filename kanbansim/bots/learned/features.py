"""What a feature is: one cell in a small grid of categories, such as a model by my cars and my designs of it.

Each cell has a row of weights in the network. A network's file stores each grid under its name, with its axes, so a
released grid must never be renamed, resized or given another meaning. New grids may be added: in an older file they
are 0.
"""

import math
from typing import Any, NamedTuple

Grid = tuple[int, ...]  # its first row, then the size of each axis

STAGES = 5  # of the game, from its last day to its opening
KINDS = 18  # of count
EVENTS = 19  # that can set off an effect
SOON = 4  # how near the next meeting is


class Block(NamedTuple):
    """A grid, as a network's file knows it."""

    rows: slice
    axes: dict[str, int]


class Catalogue:
    """The grids that share one table of weights. Row 0 stands for no feature, and stays 0."""

    def __init__(self) -> None:
        self.row_count = 1
        self._blocks: dict[Grid, Block] = {}

    def grid(self, **axes: int) -> Grid:
        first = self.row_count
        self.row_count += math.prod(axes.values())
        grid = (first, *axes.values())
        self._blocks[grid] = Block(slice(first, self.row_count), axes)
        return grid

    def named(self, declared: dict[str, Any]) -> dict[str, Block]:
        """Each grid by the name that its module gave it."""
        return {
            name.lower(): self._blocks[grid]
            for name, grid in declared.items()
            if isinstance(grid, tuple) and grid in self._blocks
        }
