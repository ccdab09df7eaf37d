"""A stored run, with its tables, figures and games."""

import warnings
from typing import TYPE_CHECKING, Any

from kanbansim.api.results import as_frame
from kanbansim.paths import Location
from kanbansim.reports.analysis import Analysis
from kanbansim.rules.phrases import amount
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.sizes import Sizes, margins_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from kanbansim.api.game import Game


class Run(StoredRun):
    """A folder of played games, as `simulate`, `balance` and `load` return it.

    `games` and `players` are its rows, as polars LazyFrames, and `scan` opens any other stored table. `table` and
    `figure` give the parts of its report, whose names are in `table_names`. Read `cautions` before you trust them.
    """

    def __init__(self, folder: Location, margin: Sizes = None) -> None:
        super().__init__(folder)
        self.analysis = Analysis(self, margins_of(margin))

    def __getstate__(self) -> dict[str, Any]:
        """Without the tables worked out so far, which are made again when asked for."""
        return vars(self) | {"analysis": self.analysis.margins}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.analysis = Analysis(self, state["analysis"])

    @property
    def table_names(self) -> list[str]:
        return self.analysis.names

    @property
    def cautions(self) -> list[str]:
        return super().cautions + self.analysis.evidence.cautions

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
        return as_frame(self.analysis.table(name), pandas)

    def figure(self, name: str, ax: "Axes | None" = None) -> "Axes":
        """Draw the figure of one table of the report, on `ax` or on new matplotlib axes."""
        return self.analysis.chart(name).on(ax)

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
        from kanbansim.reports.pages import for_notebook

        return for_notebook(
            " ".join([f"{repr(self)[1:-1]}.", *self.cautions]),
            [self.analysis.table(name) for name in ("seats", "bots", "solo_wins")],
        )


def load(folder: Location, margin: Sizes = None) -> Run:
    """Open a run that was stored earlier. `margin` is the least difference that its verdicts take to matter.

    It warns if the run was stopped early, and raises BadInput if one of its files is damaged or missing.
    """
    run = Run(folder, margin)
    if run.partial:
        warnings.warn(f"{run.path} is partial: it {run.shortfall}; resume=True finishes it", stacklevel=2)
    return run
