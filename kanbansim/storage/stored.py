"""Reading a stored run."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from kanbansim.errors import BadInput, unknown
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.columns import TABLES
from kanbansim.storage.store import Part, Series, damage, read_manifest

if TYPE_CHECKING:
    from kanbansim.simulation.match import Match

_TYPES = {str(kind()): kind for kind in (pl.Boolean, pl.Int32, pl.Int64, pl.Float64, pl.String)}


class StoredRun:
    """The tables of a run's folder. Only the parts that run.json lists are read, so the tables always agree."""

    def __init__(self, folder: str | os.PathLike[str], verify: bool = True) -> None:
        self.path = Path(folder)
        self.manifest = read_manifest(self.path)
        for series in (self.manifest, *self.manifest.experiments.values()) if verify else ():
            for part in series.parts:
                self.verify(part)

    def verify(self, part: Part) -> None:
        if problem := damage(self.path, part):
            raise BadInput(f"{problem}; run the same command with --resume to make it again")

    @property
    def games(self) -> pl.LazyFrame:
        """A row for each game."""
        return self.scan("games")

    @property
    def players(self) -> pl.LazyFrame:
        """A row for each seat of each game."""
        return self.scan("players")

    @property
    def game_count(self) -> int:
        return self.manifest.played

    @property
    def player_count(self) -> int:
        return self.manifest.players

    @property
    def partial(self) -> bool:
        """Whether it was stopped before all its games were played."""
        return any(series.played < series.games for series in (self.manifest, *self.manifest.experiments.values()))

    @cached_property
    def rule_set(self) -> RuleSet:
        return load_rules(self.manifest.rules).at(self.manifest.players)

    @property
    def bot_names(self) -> list[str]:
        return [bot["name"] for bot in self.manifest.bots]

    @property
    def summary(self) -> str:
        played = f"{amount(self.game_count, 'game')} of {amount(self.player_count, 'player')}"
        return f"{played}, by {listing(self.bot_names)} bots, from seed {self.manifest.seed}"

    @property
    def cautions(self) -> list[str]:
        """What whoever reads its figures should know first."""
        deal, found = self.rule_set.deal, []
        if self.player_count == 1:
            found.append(SOLO_SOURCE)
        if self.partial:
            found.append(
                f"This run is partial: it was stopped early, and has {self.game_count:,} of "
                f"{self.manifest.games:,} games."
            )
        if deal.final_goal != "any":
            found.append(
                f"Final Goal {deal.final_goal} was put into {deal.final_goal_percent}% of the games, so figures "
                "over all games lean on it."
            )
        return found

    def scan(self, table: str) -> pl.LazyFrame:
        """Any stored table, such as `awards` or `experiments/awards`."""
        series = self._series(table)
        paths = [part.path(self.path, table) for part in series.parts]
        if not paths:
            return pl.LazyFrame(schema={name: _TYPES[kind] for name, kind in series.columns.get(table, {}).items()})
        return pl.scan_parquet(paths, glob=False, hive_partitioning=False)

    def parts(self, *tables: str) -> Iterator[list[pl.DataFrame]]:
        """These tables a part at a time, which bounds the memory that an analysis takes."""
        for part in self._series(tables[0]).parts:
            yield [self.read(part, table) for table in tables]

    def read(self, part: Part, table: str) -> pl.DataFrame:
        return pl.read_parquet(part.path(self.path, table), glob=False)

    def match(self, bots: Any = None) -> "Match":
        """What was played. `bots` gives again any that were functions in a script or notebook."""
        from kanbansim.bots.loading import load_bots, restore_bot
        from kanbansim.simulation.match import Match

        manifest = self.manifest
        given = {bot.name: bot for bot in load_bots(bots, manifest.players)} if bots is not None else {}
        restored = tuple(given.get(bot["name"]) or restore_bot(bot) for bot in manifest.bots)
        seatings = tuple(map(tuple, manifest.seatings))
        return Match(self.rule_set, manifest.players, restored, seatings, manifest.games_a_deal, manifest.seed)

    def _series(self, table: str) -> Series:
        if table in TABLES:
            return self.manifest
        tables = {f"experiments/{name}": series for name, series in self.manifest.experiments.items()}
        if table not in tables:
            raise BadInput(f"{self.path}: {unknown('table', table, [*TABLES, *tables])}")
        return tables[table]
