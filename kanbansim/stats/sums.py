"""Totals by block of deals, from which any mean and its error follow."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from kanbansim.stats.estimates import MOST_IN_A_DEAL, SINGLE_DEALS, Estimate, Vector, ratio

_LONG = 100_000


class Sums:
    def __init__(self, *keys: str, singles: int = SINGLE_DEALS, most_in_a_deal: int = MOST_IN_A_DEAL) -> None:
        self.keys, self.singles, self.most_in_a_deal = keys, singles, most_in_a_deal
        self._pieces: list[pl.DataFrame] = []
        self._rows: dict[Any, Any] = {}

    def add(self, rows: pl.DataFrame, columns: Sequence[str]) -> None:
        """`rows` has a `block` column, the keys, and the columns to total."""
        query = rows.lazy().group_by("block", *self.keys).agg(pl.col(columns).sum(), rows=pl.len())
        # Streaming is three times as fast on long tables, but adds in any order, which only whole numbers can bear.
        streams = len(rows) > _LONG and not any(rows.schema[name].is_float() for name in columns)
        totals = query.collect(engine="streaming" if streams else "in-memory")
        self._extend([totals.with_columns(pl.col(*columns, "rows").cast(pl.Float64))])

    def absorb(self, other: "Sums") -> None:
        self._extend(other._pieces)

    def _extend(self, pieces: list[pl.DataFrame]) -> None:
        self._pieces += pieces
        self._rows.clear()
        self.__dict__.pop("_frame", None)

    @cached_property
    def _frame(self) -> pl.DataFrame:
        # Sorted, so that the order of the floating-point additions, and so every digit, is the same each time.
        totals = pl.concat(self._pieces).group_by("block", *self.keys).sum().sort("block", *self.keys)
        self._pieces = [totals]
        return totals

    def values(self, key: str, **where: Any) -> list[Any]:
        """Those that a key takes."""
        return self._where(where)[key].unique().sort().to_list() if self._pieces else []

    def totals(self, column: str, **where: Any) -> Vector:
        """By block. A key is matched against a value or a list of values."""
        if not self._pieces:
            return np.zeros(0)
        rows, blocks = self._where(where), self._frame["block"]
        return np.bincount(
            rows["block"].to_numpy(), rows[column].to_numpy(), blocks[-1] + 1 if len(blocks) else 0
        ).astype(float)

    def mean(self, kind: str, column: str, per: str = "rows", /, **where: Any) -> Estimate:
        return ratio(kind, self.totals(column, **where), self.totals(per, **where), self.singles, self.most_in_a_deal)

    def share(self, **where: Any) -> Estimate:
        """Of all rows, those with these keys."""
        return ratio("rate", self.totals("rows", **where), self.totals("rows"), self.singles, self.most_in_a_deal)

    def _where(self, where: dict[str, Any]) -> pl.DataFrame:
        name = repr(where)
        if name not in self._rows:
            if len(self._rows) > 8:
                self._rows.clear()
            tests = (pl.col(key).is_in(value if isinstance(value, list) else [value]) for key, value in where.items())
            self._rows[name] = self._frame.filter(*tests) if where else self._frame
        return self._rows[name]
