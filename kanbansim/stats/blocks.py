"""A panel's deals in blocks, each of which was played by one table."""

import math
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.panel import Panel
from kanbansim.stats.estimates import SINGLE_DEALS, Vector, block_of

_LATER_BLOCKS = 512  # at the least, for the deals that are not blocks by themselves


class PanelBlocks:
    """A deal's block depends on its number and the tables alone, so runs of one seed are paired block by block.

    A block has a cell for the rows of each member at its table, and a last one for the rest, such as whole games.
    """

    def __init__(self, panel: Panel) -> None:
        self._panel, self.members, self.seats = panel, len(panel.members), len(panel.tables[0])
        tables = np.array(panel.tables)
        self._later = len(tables) * math.ceil(_LATER_BLOCKS / len(tables))
        turns = np.concatenate([np.arange(SINGLE_DEALS) // panel.deals_at_a_table, np.arange(self._later)])
        self._tables = turns % len(tables)  # of each block
        self._presence = np.zeros((len(tables), self.members))
        np.put_along_axis(self._presence, tables, 1.0, axis=1)
        self._places = np.full((len(tables), self.members + 1), self.seats)  # of each member's cell, at each table
        np.put_along_axis(self._places, tables, np.arange(self.seats), axis=1)
        self.owners = np.column_stack([tables, np.full(len(tables), self.members)])[self._tables].ravel()  # by cell

    @property
    def tells_members_apart(self) -> bool:
        """Whether a table's totals can: they cannot if every member is at every table."""
        return self.members > self.seats

    def is_like(self, other: "PanelBlocks") -> bool:
        return other is self or (self.members == other.members and np.array_equal(self.owners, other.owners))

    def cells(self, deals: NDArray[np.integer], bots: pl.Series | None = None) -> NDArray[np.int64]:
        """For rows of these deals, and of these bots if each row is a player's."""
        later = SINGLE_DEALS + deals // self._panel.deals_at_a_table % self._later
        blocks = np.where(deals < SINGLE_DEALS, deals, later).astype(np.int64)
        if self.seats == 1:  # all that happens at the table is its one member's
            return 2 * blocks
        if bots is None:
            return blocks * (self.seats + 1) + self.seats
        numbers = {name: number for number, name in enumerate(self._panel.members)}
        members = bots.replace_strict(numbers, default=self.members, return_dtype=pl.Int64).to_numpy()
        return blocks * (self.seats + 1) + self._places[self._tables[blocks], members]

    def by_block(self, cells: Vector) -> Vector:
        return cells.reshape(-1, self.seats + 1).sum(axis=1)

    def by_member(self, cells: NDArray[np.generic]) -> Vector:
        return np.bincount(self.owners, cells, self.members + 1)[:-1].astype(float)

    def by_table(self, blocks: Vector) -> Vector:
        """The blocks may be those of several runs, one after another."""
        return np.bincount(self._tables, blocks.reshape(-1, len(self._tables)).sum(axis=0)).astype(float)

    def shares(self, weights: Vector) -> Vector:
        """Each member's share of the seats, if the tables count with these weights."""
        return np.einsum("t,tm->m", weights / (weights.sum() or 1), self._presence) / self.seats

    def centred(self, weights: Vector) -> tuple[Vector, Vector]:
        """Who is at each table less who is on average, and the covariance of that for each seat.

        Here and in `Pooled`, einsum stands for a matrix product, whose last digit would depend on BLAS's threads.
        """
        presence = self._presence - self.seats * self.shares(weights)
        weighted = presence * (weights / (weights.sum() or 1))[:, None]
        return presence, np.einsum("ti,tj->ij", weighted, presence) / self.seats


@lru_cache(maxsize=16)
def blocks_of(panel: Panel) -> PanelBlocks:
    return PanelBlocks(panel)


def cells_of(panel: Panel | None, deals: NDArray[np.integer], bots: pl.Series | None = None) -> NDArray[np.int64]:
    """The column `block` of rows that are to be added to `Sums`."""
    return blocks_of(panel).cells(deals, bots) if panel else block_of(deals)
