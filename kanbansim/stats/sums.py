"""Totals by block of deals, from which any mean and its error follow."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from kanbansim.bots.panel import Panel
from kanbansim.stats.blocks import blocks_of
from kanbansim.stats.estimates import MOST_IN_A_DEAL, SINGLE_DEALS, Estimate, Kind, Vector, ratio
from kanbansim.stats.panel import pooled_ratio

Key = str | int
Keys = Key | list[str] | list[int]  # one value of a key, or any of several

_LONG = 100_000  # rows, from which streaming is three times as fast
# Polars adds in any order, which would change a float's last digits. So fractions are added as whole numbers of these.
_PARTS_OF_ONE = 2.0**64
_SELECTIONS_KEPT = 8  # the figures of one row mostly ask for the same keys


class _Selection:
    def __init__(self, rows: pl.DataFrame, blocks: int) -> None:
        self.rows, self._blocks, self._places = rows, blocks, rows["block"].to_numpy()
        self._totals: dict[str, Vector] = {}

    def totals(self, column: str) -> Vector:
        if column not in self._totals:
            self._totals[column] = np.bincount(self._places, self.rows[column].to_numpy(), self._blocks).astype(float)
            self._totals[column].flags.writeable = False  # every caller gets the same array
        return self._totals[column]


class Sums:
    """The rows' blocks are from `cells_of`. With a panel, every estimate is pooled over its members."""

    def __init__(
        self, *keys: str, singles: int = SINGLE_DEALS, most_in_a_deal: int = MOST_IN_A_DEAL, panel: Panel | None = None
    ) -> None:
        self.keys, self.singles, self.most_in_a_deal, self.panel = keys, singles, most_in_a_deal, panel
        self.design = blocks_of(panel) if panel else None
        self._pieces: list[pl.DataFrame] = []
        self._selections: dict[str, _Selection] = {}

    def add(self, rows: pl.DataFrame, columns: Sequence[str]) -> None:
        """`rows` has a `block` column, the keys, and the columns to total."""
        fractions = [name for name in columns if rows.schema[name].is_float()]
        whole = [name for name in columns if name not in fractions]
        query = (
            rows.lazy()
            .with_columns((pl.col(fractions) * _PARTS_OF_ONE).cast(pl.Int128))
            .group_by("block", *self.keys)
            .agg(pl.col(columns).sum(), rows=pl.len())
            .with_columns(pl.col(*whole, "rows").cast(pl.Int64))
        )
        self._extend([query.collect(engine="streaming" if len(rows) > _LONG else "in-memory")])

    def absorb(self, other: "Sums") -> None:
        self._extend(other._pieces)

    def _extend(self, pieces: list[pl.DataFrame]) -> None:
        self._pieces += pieces
        self._selections.clear()
        self.__dict__.pop("_frame", None)

    @cached_property
    def _frame(self) -> pl.DataFrame:
        # Sorted, so that `totals` adds the rows of a block in the same order each time.
        totals = pl.concat(self._pieces).group_by("block", *self.keys).sum().sort("block", *self.keys)
        self._pieces = [totals]
        return totals.with_columns(pl.col(pl.Int128).cast(pl.Float64) / _PARTS_OF_ONE)

    def names(self, key: str, **where: Keys) -> list[str]:
        """The values that a key of words takes, in order."""
        return self._values(key, where).to_list()

    def numbers(self, key: str, **where: Keys) -> list[int]:
        """The values that a key of numbers takes, in order."""
        return self._values(key, where).to_list()

    def _values(self, key: str, where: dict[str, Keys]) -> pl.Series:
        return self._where(where).rows[key].unique().sort() if self._pieces else pl.Series()

    def totals(self, column: str, **where: Keys) -> Vector:
        """The total of a column in each block, over the rows with these keys."""
        if not self._pieces:
            return np.zeros(len(self.design.owners) if self.design else 0)
        return self._where(where).totals(column)

    def ratio(self, kind: Kind, totals: Vector, counts: Vector) -> Estimate:
        if self.design:
            return pooled_ratio(kind, totals, counts, self.design, self.singles, self.most_in_a_deal)
        return ratio(kind, totals, counts, self.singles, self.most_in_a_deal)

    def mean(self, kind: Kind, column: str, per: str = "rows", /, **where: Keys) -> Estimate:
        return self.ratio(kind, self.totals(column, **where), self.totals(per, **where))

    def share(self, **where: Keys) -> Estimate:
        """Of all rows, those with these keys."""
        return self.ratio("rate", self.totals("rows", **where), self.totals("rows"))

    def _where(self, where: dict[str, Keys]) -> _Selection:
        name = repr(where)
        if name not in self._selections:
            if len(self._selections) > _SELECTIONS_KEPT:
                self._selections.clear()
            frame = self._frame
            tests = [pl.col(key).is_in(to) if isinstance(to, list) else pl.col(key) == to for key, to in where.items()]
            blocks = len(self.design.owners) if self.design else frame["block"][-1] + 1 if len(frame) else 0
            self._selections[name] = _Selection(frame.filter(*tests) if tests else frame, blocks)
        return self._selections[name]
