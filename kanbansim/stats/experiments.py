"""The totals of experiments. What they show are causes: the copies of a game differ only in the thing forced."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from kanbansim.rules.ruleset import RuleSet
from kanbansim.stats.blocks import cells_of
from kanbansim.stats.sums import Sums

_RESULTS = ("pp", "lead", "win")


@dataclass(frozen=True)
class Totals:
    """One way to total the rows of an experiment."""

    experiment: str
    keys: tuple[str, ...]
    columns: tuple[str, ...]
    prepare: Callable[[pl.DataFrame, RuleSet], pl.DataFrame]

    def add(self, sums: Sums, rows: pl.DataFrame, rule_set: RuleSet, block: int | None = None) -> None:
        """`block` is as for `Tallies.add`."""
        deals, bots = rows["deal"].to_numpy(), rows.get_column("bot", default=None)
        blocks = cells_of(sums.panel, deals, bots) if block is None else pl.lit(block, pl.Int64)
        sums.add(self.prepare(rows.with_columns(block=blocks), rule_set), self.columns)


def branches(experiment: str) -> Totals:
    """Each branch less its moment's reference branch."""
    return Totals(experiment, ("arm", "seat", "early"), (*_RESULTS, "reference"), _less_reference)


def _less_reference(rows: pl.DataFrame, rule_set: RuleSet) -> pl.DataFrame:
    results = pl.col(_RESULTS)
    differences = results - (results * pl.col("reference")).sum().over("game", "moment")
    early = 2 * pl.col("markers") < rule_set.end.leading_marker + rule_set.end.trailing_marker
    return rows.with_columns(differences, early=early)


def duels(experiment: str) -> Totals:
    """For a seat and two choices, in alphabetical order: the first's lead over the second's, where both were open."""
    return Totals(experiment, ("seat", "arm", "arm_right"), ("lead",), _less_rival)


def _less_rival(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    pairs = rows.join(rows.select("game", "moment", "arm", "lead"), on=["game", "moment"], maintain_order="left")
    return pairs.filter(pl.col("arm") < pl.col("arm_right")).with_columns(pl.col("lead") - pl.col("lead_right"))


def as_played(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    return rows


def _firing_as_0_pp(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    return rows.with_columns(pl.col("pp") * pl.col("win"))


ASSIGNED_SPACES = Totals("assigned_spaces", ("space",), _RESULTS, as_played)
AWARDS = branches("awards")
GARAGE_TILES = branches("garage_tiles")
CHASES = Totals("chasing", ("final_goal", "achievement", "arm"), (*_RESULTS, "met"), as_played)
DIFFICULTY = Totals("difficulty", ("cards",), ("pp", "win"), _firing_as_0_pp)

SUBJECTS = {
    "difficulty": "difficulty cards",
    "awards": "the worth of Awards",
    "chasing": "the worth of chasing achievements",
    "starting_spaces": "each seat's pick of a starting space",
    "first_workstations": "day-1 workstations",
    "garage_tiles": "garage tiles",
    "assigned_spaces": "starting spaces dealt out",
}
