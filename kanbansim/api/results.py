"""What the Python calls return: named tables, and their figures."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from kanbansim.errors import BadInput, unknown
from kanbansim.paths import Location, settled
from kanbansim.reports.figures import Charts
from kanbansim.stats.table import Table
from kanbansim.storage import store
from kanbansim.storage.files import write_output

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from kanbansim.reports.pages import Page

T = TypeVar("T")


def as_frame(table: Table, pandas: bool) -> Any:
    return table.frame.to_pandas() if pandas else table.frame


@dataclass(frozen=True, repr=False)
class Result:
    """What a call such as `compare`, `sweep`, `check` or `train` found.

    `table` and `figure` give its parts by name, and `document` is all of it as plain data. `notes` are what you should
    know before you trust it, and `path` is the page or file that it wrote.
    """

    summary: str
    document: dict[str, Any]  # what --json prints
    tables: dict[str, Table]
    path: Path | None = None  # the page or file written
    notes: list[str] = field(default_factory=list)
    charts: Charts = field(default_factory=dict)

    def table(self, name: str | None = None, pandas: bool = False) -> Any:
        """One table as a polars frame, or as a pandas one. Without a name, it is the first."""
        return as_frame(_named("table", self.tables, name), pandas)

    def figure(self, name: str | None = None, ax: "Axes | None" = None) -> "Axes":
        return _named("figure", self.charts, name)().on(ax)

    def __repr__(self) -> str:
        return f"<{self.summary}; tables: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        from kanbansim.reports.pages import for_notebook

        return for_notebook(" ".join([f"{self.summary}.", *self.notes]), list(self.tables.values()))


def _named(what: str, things: dict[str, T], name: str | None) -> T:
    if not things or (name is not None and name not in things):
        raise BadInput(unknown(what, name, things))
    return things[name or next(iter(things))]


class PageOutput:
    """Where a command that stores no games puts its page: in a folder, with its JSON, or in one .html file."""

    def __init__(self, out: Location | None, name: str) -> None:
        from kanbansim.reports.pages import check_page_path

        self._out, self._name = None if out is None else settled(out), name
        self._runs = settled(store.RUNS)  # now, since the working folder may change before the page is written
        self._is_file = self._out is not None and self._out.suffix.lower() in (".html", ".htm")
        if self._out is not None:
            check_page_path(self._out if self._is_file else self._out / f"{name}.html", name)
            if not self._is_file and self._out.exists() and not store.is_empty(self._out):
                raise BadInput(f"{self._out}: is not empty; --out needs a new or empty folder, or an .html file")

    def write(self, page: "Page", document: dict[str, Any]) -> Path:
        out = self._out or store.fresh_folder(self._runs)
        path = out if self._is_file else out / f"{self._name}.html"
        page.write(path, self._name)
        document["report"] = str(path)
        if not self._is_file:
            write_output(path.with_suffix(".json"), json.dumps(document, indent=1).encode())
        return path
