"""A table's columns as people see them, on a page or in a terminal."""

from dataclasses import dataclass

from kanbansim.reports.measure_names import plain_name
from kanbansim.rules.terms import DEPARTMENT_NAMES, title
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.table import Row, Table

WIDTHS = (18, 22, 30, 38, 48, 60, 200)  # all of these are in rem, as in style.css
_PADDING, _LETTER, _SMALL_LETTER, _LONG_WIDTH = 1.1, 0.58, 0.42, 12
_LONG = 30  # letters, from which a cell is a sentence
_COUNT = "n"
_TITLED = ("source", "model", "part", "department", "rank", "fired_after")
_HEADINGS = {
    "final_goal": "Tile",
    "metric": "Measure",
    "achievement": "No.",
    "value_pp": "Value, PP",
    "lead": "Lead, PP",
    "takers_win_share": "Takers' win share",
    "met_ignore": "Met ignoring",
    "met_usual": "Met as usual",
    "met_chase": "Met chasing",
    "members_agree": "Members who agree",
    "heuristic": "The heuristic bot",
    "pp_to_par": "PP that would level it",
    _COUNT: "Counted",
}
_BAD = (
    "unbalanced",
    "not met",
    "depends",
    "failed",
    "dead",
    "free",
    "gift",
    "rare",
    "out of reach",
    "impossible",
    "trap",
    "backfires",
    "blunder",
    "forced",
    "change",
)
_NOTABLE = ("changed", "experiment", "mistake")
_GOOD = (
    "met",
    "balanced",
    "equivalent",
    "holds",
    "passed",
    "live",
    "earned",
    "strong",
    "chase",
    "ship",
    "best turn",
    "tip",
)


@dataclass(frozen=True)
class Column:
    table: Table
    name: str
    is_number: bool

    @property
    def heading(self) -> str:
        words = title(self.name).replace(" pp", " PP").replace("Pp ", "PP ")
        return self.table.headings.get(self.name) or _HEADINGS.get(self.name, words)

    def shown(self, row: Row) -> tuple[str, str]:
        if self.name == _COUNT:
            return f"{next(cell.count for cell in row.values() if isinstance(cell, Estimate)):,}", ""
        if self.name == "metric" and "measure" not in row:
            return plain_name(str(row[self.name])), ""
        if self.name in _TITLED:
            return title(str(row[self.name])), ""
        if self.name == "workstation" and str(row[self.name]).startswith(DEPARTMENT_NAMES):
            return ", ".join(map(title, str(row[self.name]).split("_"))), ""
        return self.table.shown(row, self.name)

    def measure(self, row: Row) -> str:
        """The name of a cell's measure, if it has one."""
        cell = row.get(self.name)
        return cell.name if isinstance(cell, Estimate) else ""


def columns(table: Table, only: tuple[str, ...] = ()) -> list[Column]:
    first: Row = table.rows[0] if table.rows else {}
    found = [Column(table, name, isinstance(cell, Estimate | int | float)) for name, cell in first.items()]
    if any(isinstance(cell, Estimate) for cell in first.values()):
        found.append(Column(table, _COUNT, True))
    return [column for column in found if not only or column.name in only]


def width_class(table: Table) -> int:
    """The least of `WIDTHS` that is sure to hold the table. With less room, a page stacks each row's cells."""
    needed = 0.0
    for column in columns(table):
        cells = [column.shown(row) for row in table.rows]
        words = [word for value, _ in cells for word in ([value] if column.is_number else value.split())]
        letters = max(map(len, [*column.heading.split(), *words]), default=0)
        is_long = any(len(value) > _LONG for value, _ in cells)
        intervals = max((len(interval) for _, interval in cells), default=0)
        needed += _PADDING + max(_LETTER * letters, _SMALL_LETTER * intervals, _LONG_WIDTH * is_long)
    return next((width for width in WIDTHS if needed <= width), WIDTHS[-1])


def tone(verdict: str) -> str:
    """A change is neither good nor bad, but it stands out."""
    return "bad" if verdict in _BAD else "good" if verdict in _GOOD else "notable" if verdict in _NOTABLE else ""
