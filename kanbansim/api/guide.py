"""A stored strategy guide, with its tables and figures."""

from functools import cached_property
from typing import Any

from kanbansim.api.run import Run
from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import declared_experiments
from kanbansim.paths import Location
from kanbansim.reports.guide.evidence import GuideEvidence
from kanbansim.reports.guide.report import guide_report
from kanbansim.reports.report import Report
from kanbansim.stats.margins import Sizes

PAGE, CRIB = "strategy.html", "crib.html"


class Guide(Run):
    """The run that `strategy` made in a folder. Its `table` and `figure` are the guide's, not the balance report's."""

    _IN_NOTEBOOKS = ("advice",)

    def __init__(self, folder: Location, margin: Sizes = None) -> None:
        super().__init__(folder, margin)
        if not any(kind.name in self.manifest.experiments for kind in declared_experiments() if not kind.share):
            raise BadInput(f"{self.path}: holds none of the experiments of `kanbansim strategy`")
        self.page, self.crib = self.path / PAGE, self.path / CRIB

    @cached_property
    def report(self) -> Report[Any]:
        return guide_report(GuideEvidence(self, margins=self.margins))

    @property
    def document(self) -> dict[str, Any]:
        """What --json prints."""
        return super().document | self.report.document | {"report": str(self.page), "crib_page": str(self.crib)}
