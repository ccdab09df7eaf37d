"""Totals of how a run's own games went, day by day. Nothing was forced in them, so they show only correlations."""

import polars as pl

from kanbansim.experiments.openings import OPENING_DAYS
from kanbansim.rules.terms import DEPARTMENT_NAMES, title
from kanbansim.simulation.columns import DAYS
from kanbansim.stats.blocks import cells_of
from kanbansim.stats.sums import Sums
from kanbansim.storage.stored import StoredRun

WINNER, LAST = "winner", "last"
COUNTS = ("cars", "tested", "upgrades", "training", "certifications")
CLEAR_CHANCE = 0.8  # a favourite with this much is a clear one
_SEAT = ("game", "seat")


class DayTallies:
    def __init__(self, run: StoredRun) -> None:
        self._panel, self._players = run.panel, run.player_count
        self._sources = run.rule_set.pp_sources()
        self._certified_step = run.rule_set.training.certified_step
        self.by_day = self._sums("day", "place")  # without the last day, which holds final scoring
        self.at_end = self._sums("place")
        self.certified = self._sums("place", "department")
        self.orders = self._sums("order")  # of a seat's first two certifications, or "" if it has fewer
        self.lines = self._sums("starting_space", "line")  # the departments of its first days
        self.race = self._sums("day")
        self.games = self._sums("settled_day")
        self.deciles = self._sums("decile")
        for chunk in run.manifest.chunks:
            results = self._results(run.read(chunk, "games"), run.read(chunk, "players"))
            for days in run.traced(DAYS, range(chunk.first, chunk.stop)).batches():
                # Where the win chance is withheld, the totals that rest on it are not shown.
                self._add(
                    days.join(results, on=_SEAT, maintain_order="left").with_columns(pl.col("win_chance").fill_null(0))
                )

    def _sums(self, *keys: str) -> Sums:
        return Sums(*keys, panel=self._panel)

    def _results(self, games: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
        blocks = games.select("game", block=cells_of(self._panel, games["deal"].to_numpy()))
        rank, pp = pl.col("rank"), pl.col("pp")
        is_last = rank == rank.max().over("game")
        return players.join(blocks, on="game").select(
            *_SEAT,
            "block",
            "win",
            "starting_space",
            lead=pp - (pp.sum().over("game") - pp) / max(1, self._players - 1),
            place=pl.when(rank == 1).then(pl.lit(WINNER)).when(is_last).then(pl.lit(LAST)).otherwise(pl.lit("")),
        )

    def _add(self, days: pl.DataFrame) -> None:
        evenings, ends = days.filter(~pl.col("is_last_day")), days.filter("is_last_day")
        self.by_day.add(evenings, (*COUNTS, "pp", "win_chance"))
        self.at_end.add(ends, (*COUNTS, "pp", "penalties", *(f"pp_{name}" for name in self._sources)))
        decile = (pl.col("win_chance") * 10).cast(pl.Int32).clip(upper_bound=9)
        self.deciles.add(evenings.with_columns(decile=decile), ("win", "win_chance"))
        self._add_certifications(days)
        self._add_lines(days)
        self._add_race(days)

    def _add_certifications(self, days: pl.DataFrame) -> None:
        first_days = (
            pl.col("day").filter(pl.col(f"training_{name}") >= self._certified_step).min().alias(name)
            for name in DEPARTMENT_NAMES
        )
        seats = days.group_by(*_SEAT, "block", "place", "win").agg(first_days)
        each = seats.unpivot(DEPARTMENT_NAMES, index=[*_SEAT, "block", "place", "win"], variable_name="department")
        day = pl.col("value")
        is_first = (day == day.min().over(_SEAT)).fill_null(False)
        self.certified.add(
            each.with_columns(certified=day.is_not_null(), day=day.fill_null(0), first=is_first),
            ("certified", "day", "first"),
        )
        titles = pl.col("department").replace_strict({name: title(name) for name in DEPARTMENT_NAMES})
        by_day = each.sort("value", nulls_last=True, maintain_order=True)
        two = by_day.group_by(_SEAT, maintain_order=True).head(2)
        joint = pl.when(day.first() == day.last()).then(pl.lit(" and ")).otherwise(pl.lit(", then "))
        order = pl.when(day.count() == 2).then(titles.first() + joint + titles.last()).otherwise(pl.lit(""))
        self.orders.add(two.group_by(*_SEAT, "block", "win").agg(order=order), ["win"])

    def _add_lines(self, days: pl.DataFrame) -> None:
        titles = {f"{name}_{end}": title(name) for name in DEPARTMENT_NAMES for end in ("top", "bottom")}
        opening = days.filter(pl.col("day") <= OPENING_DAYS).group_by(*_SEAT, "block", "starting_space", "lead")
        line = pl.col("workstation").replace_strict(titles, default=None).str.join(", ")
        self.lines.add(opening.agg(line=line), ["lead"])

    def _add_race(self, days: pl.DataFrame) -> None:
        chance, pp = pl.col("win_chance"), pl.col("pp")
        has_most = pp == pp.max()
        race = days.group_by("game", "day", "block", "is_last_day", maintain_order=True).agg(
            favourite=pl.col("seat").get(chance.arg_max()),
            favourite_wins=pl.col("win").get(chance.arg_max()),
            is_clear=chance.max() >= CLEAR_CHANCE,
            leader=pl.when(has_most.sum() == 1).then(pl.col("seat").get(pp.arg_max())),
            leader_wins=pl.col("win").filter(has_most).mean(),
        )
        self.race.add(race.filter(~pl.col("is_last_day")), ("favourite_wins", "leader_wins", "is_clear"))
        last_doubt = pl.col("day").filter(pl.col("favourite_wins") == 0).max().fill_null(0)
        games = race.group_by("game", "block").agg(
            settled_day=last_doubt + 1,
            settled_last=last_doubt + 1 == pl.col("day").max(),
            **{f"{name}_changes": (pl.col(name).drop_nulls().diff() != 0).sum() for name in ("favourite", "leader")},
        )
        self.games.add(games, ("settled_last", "favourite_changes", "leader_changes"))
