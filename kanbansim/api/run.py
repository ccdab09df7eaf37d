"""A stored run, with its tables, figures and games."""

import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from kanbansim.api.results import as_frame
from kanbansim.measures.evidence import RunEvidence
from kanbansim.paths import Location
from kanbansim.reports.balance.report import balance_report
from kanbansim.reports.pages import for_notebook
from kanbansim.reports.report import Report
from kanbansim.rules.phrases import amount
from kanbansim.stats.margins import Sizes, margins_of, sizes_by_kind
from kanbansim.storage.options import option_of_run
from kanbansim.storage.stored import StoredRun

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from kanbansim.api.game import Game


class Run(StoredRun):
    """A folder of played games, as `simulate`, `balance` and `load` return it.

    `games` and `players` are its rows, as polars LazyFrames, and `scan` opens any other stored table. `table` and
    `figure` give the parts of its report, whose names are in `table_names`. Read `cautions` before you trust them.
    """

    _IN_NOTEBOOKS: ClassVar[tuple[str, ...]] = "seats", "bots", "solo_wins"

    def __init__(self, folder: Location, margin: Sizes = None) -> None:
        super().__init__(folder)
        is_given = sizes_by_kind("--margin", margin)
        self.margins = margins_of(margin if is_given else option_of_run(self.path, "margin"))

    def __getstate__(self) -> dict[str, Any]:
        """Without the tables worked out so far, which are made again when asked for."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(Run, name, None), cached_property)
        }

    @cached_property
    def report(self) -> Report[RunEvidence]:
        return balance_report(RunEvidence(self, margins=self.margins))

    @property
    def table_names(self) -> list[str]:
        return list(self.report.sections)

    @property
    def cautions(self) -> list[str]:
        return self.report.notes

    @property
    def document(self) -> dict[str, Any]:
        """What every --json says of the run."""
        played = {"games": self.game_count, "players": self.player_count, "seed": self.manifest.seed}
        return {
            "run": str(self.path),
            **played,
            "partial": self.partial,
            "notes": self.cautions,
            "rules": self.rule_set.name,
            "bot_names": self.bot_names,
        }

    def table(self, name: str, pandas: bool = False) -> Any:
        """One table of the report, as a polars frame or a pandas one."""
        return as_frame(self.report.table(name), pandas)

    def figure(self, name: str, ax: "Axes | None" = None) -> "Axes":
        """Draw the figure of one table of the report, on `ax` or on new matplotlib axes."""
        return self.report.chart(name).on(ax)

    def game(self, number: int, decision: int | None = None, bots: Any = None) -> "Game":
        """One of the run's games, to look at or to play on from. By default it is at its end.

        With `decision`, it is just before that decision. Games and decisions count from 0.
        """
        from kanbansim.api.game import Game

        return Game.stored(self, number, decision, bots)

    def __repr__(self) -> str:
        partial = f" (partial: it {self.shortfall})" if self.partial else ""
        bots = ", ".join(self.bot_names)
        return (
            f"<Run {self.path}: {amount(self.game_count, 'game')}{partial}, {amount(self.player_count, 'player')}, "
            f"{bots}, {self.rule_set.name}>"
        )

    def _repr_html_(self) -> str:
        return for_notebook(
            " ".join([f"{repr(self)[1:-1]}.", *self.cautions]),
            [self.report.table(name) for name in self._IN_NOTEBOOKS],
        )


def load(folder: Location, margin: Sizes = None) -> Run:
    """Open a run that was stored earlier. `margin` is the least difference that its verdicts take to matter.

    It warns if the run was stopped early, and raises BadInput if one of its files is damaged or missing.
    """
    run = Run(folder, margin)
    if run.partial:
        warnings.warn(f"{run.path} is partial: it {run.shortfall}; resume=True finishes it", stacklevel=2)
    return run
