"""What the Python calls return: named tables, and their figures."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from kanbansim.errors import BadInput, unknown
from kanbansim.paths import Location, settled
from kanbansim.reports.figures import Charts
from kanbansim.reports.finding import Finding
from kanbansim.reports.pages import check_page_path, for_notebook
from kanbansim.reports.report import Report
from kanbansim.stats.table import Table
from kanbansim.storage import store
from kanbansim.storage.envelope import check_resume
from kanbansim.storage.files import Replaceable, write_output
from kanbansim.storage.options import in_folder, remember, reserved

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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
    headlines: list[Finding] = field(default_factory=list)
    printed: list[tuple[Table, tuple[str, ...]]] = field(default_factory=list)  # in a terminal, with their columns

    @classmethod
    def of(cls, report: Report[Any], path: Path | None, /, **about: Any) -> Self:
        """`about` is more for its JSON."""
        document = about | report.document | {"report": path and str(path)}
        tables = {name: report.table(name) for name in report.sections}
        headlines = [replace(finding, figure=None) for finding in report.headlines]  # so that it can be pickled
        return cls(report.summary, document, tables, path, report.notes, report.charts, headlines, report.printed)

    def table(self, name: str | None = None, pandas: bool = False) -> Any:
        """One table as a polars frame, or as a pandas one. Without a name, it is the first."""
        return as_frame(_named("table", self.tables, name), pandas)

    def figure(self, name: str | None = None, ax: "Axes | None" = None) -> "Axes":
        return _named("figure", self.charts, name)().on(ax)

    def __repr__(self) -> str:
        return f"<{self.summary}; tables: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        sentences = [f"{self.summary}.", *self.notes, *(finding.text for finding in self.headlines)]
        return for_notebook(" ".join(sentences), [table for table, _ in self.printed] or list(self.tables.values()))


def _named(what: str, things: dict[str, T], name: str | None) -> T:
    if not things or (name is not None and name not in things):
        raise BadInput(unknown(what, name, things))
    return things[name or next(iter(things))]


class PageOutput:
    """Where a command puts its page: in a folder, with its JSON and any runs, or in one .html file."""

    def __init__(self, out: Location | None, name: str, resume: bool = False) -> None:
        self._out, self._name = None if out is None else settled(out), name
        self._runs = settled(store.RUNS)  # now, since the working folder may change before the page is written
        self.is_folder = self._out is None or self._out.suffix.lower() not in (".html", ".htm")
        if resume and (self._out is None or not self.is_folder):
            raise BadInput("--resume needs the folder of what was begun as --out")
        if self._out is not None:
            check_page_path(self._page_in(self._out), name)
            if resume and not (self._out.is_dir() and store.is_empty(self._out)):
                has_options = in_folder(self._out).exists() and not store.holds_run(self._out)
                is_begun = store.holds_run(self._out / "baseline") or has_options
                check_resume(self._out, "comparison", is_begun, resume)
            elif self.is_folder and self._out.exists() and not store.is_empty(self._out):
                raise BadInput(f"{self._out}: is not empty; --out needs a new or empty folder, or an .html file")

    def _page_in(self, out: Path) -> Path:
        return out / f"{self._name}.html" if self.is_folder else out

    @contextmanager
    def folder_for_runs(self) -> Iterator[Path]:
        """A temporary one, if only a page is wanted."""
        if self.is_folder:
            self._out = self._out or store.fresh_folder(self._runs)
            store.check_holds_no_way_out(self._out)
            with reserved(self._out):
                yield self._out
        else:
            with tempfile.TemporaryDirectory() as folder:
                remember(in_folder(Path(folder)))  # or its first run would get them, and pass them to the cache
                yield Path(folder)

    def write(self, report: Report[Any]) -> Result:
        path = self._page_in(self._out or store.fresh_folder(self._runs))
        report.write(path)
        result = Result.of(report, path)
        if self.is_folder:
            ours = Replaceable("this command's JSON", lambda content: b'"report": ' in content)
            write_output(path.with_suffix(".json"), json.dumps(result.document, indent=1).encode(), ours)
        return result
