"""A stored strategy guide, with its tables and figures."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kanbansim.api.results import as_frame
from kanbansim.api.run import Run
from kanbansim.errors import BadInput
from kanbansim.paths import Location
from kanbansim.reports.guide.contents import CRIB, PAGE, Contents
from kanbansim.stats.strategy.terms import EXPERIMENTS
from kanbansim.studies.sizes import Sizes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Guide(Run):
    """The run that `strategy` made in a folder. Its `table` and `figure` are the guide's, not the balance report's."""

    def __init__(self, folder: Location, margin: Sizes = None) -> None:
        super().__init__(folder, margin)
        if not set(EXPERIMENTS) & set(self.manifest.experiments):
            raise BadInput(f"{self.path}: holds none of the experiments of `kanbansim strategy`")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "contents"}

    @cached_property
    def contents(self) -> Contents:
        return Contents(self, self.analysis.margins)

    @property
    def page(self) -> Path:
        return self.path / PAGE

    @property
    def crib(self) -> Path:
        return self.path / CRIB

    @property
    def table_names(self) -> list[str]:
        return list(self.contents.tables)

    @property
    def document(self) -> dict[str, Any]:
        """What --json prints."""
        tables = {name: table.records for name, table in self.contents.tables.items()}
        return super().document | {"report": str(self.page), "crib_page": str(self.crib), **tables}

    def table(self, name: str, pandas: bool = False) -> Any:
        """One table of the guide, as a polars frame or a pandas one."""
        return as_frame(self.contents.table(name), pandas)

    def figure(self, name: str, ax: "Axes | None" = None) -> "Axes":
        """Draw the figure of one table."""
        return self.contents.chart(name).on(ax)

    def _repr_html_(self) -> str:
        from kanbansim.reports.pages import for_notebook

        return for_notebook(" ".join([f"{repr(self)[1:-1]}.", *self.cautions]), [self.contents.table("advice")])
