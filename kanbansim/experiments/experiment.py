"""Declaring an experiment. What one shows is a cause, since its games differ only in the thing that it forces."""

import math
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import Column, frame, leads, named
from kanbansim.stats.blocks import cells_of
from kanbansim.stats.sums import Sums

RESULTS = ("pp", "lead", "win")
_DECLARED: dict[str, type["Experiment"]] = {}


@dataclass(frozen=True)
class Experiment(ABC):
    """A job whose games become rows. A subclass that has a `name` is known to every command."""

    match: Match
    item: str | None = None  # the one thing to try, under --focus

    name: ClassVar[str]  # of its table in a run
    subject: ClassVar[str]  # in words
    # Its games for each game of the run. With 0, that command does not play it.
    share: ClassVar[float] = 0  # in `balance --thorough`, and wherever a measure needs it
    guide_share: ClassVar[float] = 0  # in `strategy`
    focus: ClassVar[tuple[str, ...]] = ()  # the items of --focus that play it
    # The tables in which earlier releases stored this question, each with how to read it as this one's rows.
    earlier: ClassVar[Mapping[str, Callable[[pl.DataFrame], pl.DataFrame]]] = {}

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _DECLARED[cls.name] = cls

    @classmethod
    def can_be_played(cls, match: Match) -> bool:
        return True

    @classmethod
    def is_routine(cls, match: Match) -> bool:
        """Whether `balance` plays it even without --thorough."""
        return False

    @property
    def details(self) -> dict[str, Any]:
        """What must be the same for a stored one to go on."""
        return {}

    @property
    @abstractmethod
    def cost(self) -> float: ...

    @abstractmethod
    def play(self, first: int, count: int) -> Records: ...

    @abstractmethod
    def rows(self, first: int, games: Records, /) -> pl.DataFrame: ...

    def seat_rows(
        self, games: NDArray[Any], seats: NDArray[Any], pp: NDArray[Any], win: NDArray[Any], **columns: Column
    ) -> pl.DataFrame:
        """A row for each game number and seat. `pp` and `win` have a column for every seat of its game."""
        match, each = self.match, np.arange(len(seats))
        pp, bots = pp[:, : match.players], np.array(match.seatings)[games % len(match.seatings), seats]
        return frame(
            {
                "game": games.astype(np.int64),
                "deal": games.astype(np.int64) // match.games_a_deal,
                "seat": seats.astype(np.int32) + 1,
                "bot": named(match.bot_names, bots),
                **columns,
                "pp": pp[each, seats],
                "lead": leads(pp)[each, seats],
                "win": win[each, seats],
            }
        )


@cache
def declared_experiments() -> list[type[Experiment]]:
    for file in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{file.name}")
    return [_DECLARED[name] for name in sorted(_DECLARED)]


def scaled(games: int, share: float) -> int:
    return math.ceil(games * share)


@dataclass(frozen=True)
class Totals:
    """One way to add up the rows of an experiment."""

    experiment: type[Experiment]
    keys: tuple[str, ...]
    columns: tuple[str, ...] = RESULTS
    prepare: Callable[[pl.DataFrame, RuleSet], pl.DataFrame] | None = None

    def add(self, sums: Sums, rows: pl.DataFrame, rule_set: RuleSet, block: int | None = None) -> None:
        """`block` is as for `Tallies.add`."""
        deals, bots = rows["deal"].to_numpy(), rows.get_column("bot", default=None)
        rows = rows.with_columns(block=cells_of(sums.panel, deals, bots) if block is None else pl.lit(block, pl.Int64))
        sums.add(self.prepare(rows, rule_set) if self.prepare else rows, self.columns)


def less_reference(columns: Sequence[str], is_reference: pl.Expr, *moment: str) -> list[pl.Expr]:
    """Each column less its mean in the rows that the others of their moment are measured against."""
    return [pl.col(name) - pl.col(name).filter(is_reference).mean().over(moment) for name in columns]
