"""A table of estimates: a polars frame, with what is needed to show it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from kanbansim.stats.estimates import SHARES, Estimate

Plain = str | int | float | None
Cell = Estimate | Plain
Row = Mapping[str, Cell]


def estimate_in(row: Row, column: str) -> Estimate:
    cell = row[column]
    if not isinstance(cell, Estimate):
        raise TypeError(f"the column {column!r} holds {cell!r}, not an estimate")
    return cell


def number_in(row: Row, column: str) -> int:
    cell = row[column]
    if not isinstance(cell, int):
        raise TypeError(f"the column {column!r} holds {cell!r}, not a whole number")
    return cell


@dataclass(frozen=True)
class Table:
    """A row's first estimate has the columns `low`, `high` and `n`; any other, `<name>_low` and so on."""

    title: str
    note: str
    rows: Sequence[Row]
    tests: int = 1  # the first estimate's intervals hold for this many at once
    signed: tuple[str, ...] = ()  # the columns that are differences
    headings: dict[str, str] = field(default_factory=dict)
    judged: str = ""  # another estimate that a verdict rests on, whose intervals are as wide as the verdict's
    band: tuple[float, float] | None = None  # par and its margin, where verdicts are against one

    @cached_property
    def records(self) -> list[dict[str, Plain]]:
        """As plain data, with None for what could not be measured."""
        records = []
        for row in self.rows:
            record: dict[str, Plain] = {}
            for name, cell in row.items():
                if isinstance(cell, Estimate):
                    prefix = f"{name}_" if "n" in record else ""
                    low, high = self.interval(row, name)
                    numbers = {name: cell.value, f"{prefix}low": low, f"{prefix}high": high}
                    record |= {key: value + 0.0 if math.isfinite(value) else None for key, value in numbers.items()}
                    record[f"{prefix}n"] = cell.count
                else:
                    record[name] = _plain(cell)
            records.append(record)
        return records

    @property
    def frame(self) -> pl.DataFrame:
        measured = [name for row in self.rows[:1] for name, cell in row.items() if isinstance(cell, Estimate)]
        reals = [
            *measured,
            *(["low", "high"] if measured else []),
            *(f"{name}_{end}" for name in measured[1:] for end in ("low", "high")),
        ]
        return pl.DataFrame(self.records, schema_overrides=dict.fromkeys(reals, pl.Float64), infer_schema_length=None)

    def interval(self, row: Row, name: str) -> tuple[float, float]:
        first = next(key for key, cell in row.items() if isinstance(cell, Estimate))
        return estimate_in(row, name).interval(self.tests if name in (first, self.judged) else 1)

    def shown(self, row: Row, name: str) -> tuple[str, str]:
        """A cell as its value and, for an estimate, its interval."""
        cell = row[name]
        if isinstance(cell, Estimate):
            return shown(cell, self.interval(row, name), name in self.signed)
        if (cell := _plain(cell)) is None:
            return "", ""
        return f"{cell:,}" if type(cell) is int and name != "game" else str(cell), ""

    def without(self, *names: str) -> "Table":
        return replace(
            self, rows=[{name: cell for name, cell in row.items() if name not in names} for row in self.rows]
        )


def _plain(cell: object) -> Plain:
    """Anything else would show as Python's words for it."""
    if cell is not None and not isinstance(cell, str | int | float):
        raise TypeError(f"a table cannot hold {cell!r}")
    return str(cell) if isinstance(cell, str) else cell


NO_TABLE = Table("", "", [])


def number(value: float, signed: bool = False, digits: int = 1) -> str:
    return f"{round(value, digits) + 0.0:{'+' if signed else ''}.{digits}f}".replace("-", "−")


def shown(estimate: Estimate, interval: tuple[float, float], signed: bool = False) -> tuple[str, str]:
    """With as many decimals as the interval bears. A difference of shares is in points."""
    if not estimate.count:
        return "–", ""
    scale, unit = (100, " pts" if signed else "%") if estimate.kind in SHARES else (1, "")
    width = (interval[1] - interval[0]) * scale
    digits = 1 + sum(0 < width < limit for limit in (0.5, 0.02, 0.002))
    value, low, high = (number(each * scale, signed, digits) for each in (estimate.value, *interval))
    return value + unit, f"{low} to {high}" if math.isfinite(width) else "no interval"


def phrase(estimate: Estimate, tests: int = 1, signed: bool = False) -> str:
    value, interval = shown(estimate, estimate.interval(tests), signed)
    return f"{value}{ {'pp': ' PP', 'days': ' days'}.get(estimate.kind, '') } ({interval})"


def rounded_up(bound: float) -> str:
    """To one decimal. Rounded down, a bound would claim to rule out more than it does."""
    return f"{math.ceil(bound * 10) / 10:.1f}" if math.isfinite(bound) else "any number of"
