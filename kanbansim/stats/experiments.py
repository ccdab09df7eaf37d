"""What the experiments measured. These are causes: the copies of a game differ only in the thing forced."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any

import polars as pl

from kanbansim.rules.phrases import achievement_phrase, gain_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.stats.estimates import BALANCE, Estimate, Margins, block_of, mean_of, unmeasured
from kanbansim.stats.sums import Sums
from kanbansim.stats.table import Row, Table
from kanbansim.storage.stored import StoredRun

_RESULTS = ("pp", "lead", "win")
_SIGNED = ("value_pp", "lead", "win_share", "early_pp", "late_pp", "above_others")


def branch_differences(parts: Iterable[pl.DataFrame], rule_set: RuleSet) -> Sums:
    """Each branch less its moment's reference branch."""
    sums, results = Sums("arm", "seat", "early"), pl.col(_RESULTS)
    differences = results - (results * pl.col("reference")).sum().over("game", "moment")
    early = 2 * pl.col("markers") < rule_set.end.leading_marker + rule_set.end.trailing_marker
    for rows in parts:
        sums.add(_with_blocks(rows).with_columns(differences, early=early), [*_RESULTS, "reference"])
    return sums


def _with_blocks(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(block=block_of(rows["deal"].to_numpy()))


class Experiments:
    def __init__(self, run: StoredRun, margins: Margins) -> None:
        self.run, self.margins = run, margins
        self._sums: dict[str, Sums] = {}

    def differences(self, name: str) -> Sums:
        if name not in self._sums:
            self._sums[name] = branch_differences(self._parts(name), self.run.rule_set)
        return self._sums[name]

    def _parts(self, name: str) -> Iterator[pl.DataFrame]:
        if name in self.run.manifest.experiments:
            for (rows,) in self.run.parts(f"experiments/{name}"):
                yield rows

    def parts_in_blocks(self, name: str) -> Iterator[pl.DataFrame]:
        return map(_with_blocks, self._parts(name))

    def _worth(self, name: str, **where: Any) -> Row:
        sums = self.differences(name)
        kinds = (("value_pp", "pp", "pp"), ("lead", "pp", "lead"), ("win_share", "win_share", "win"))
        return {label: sums.mean(kind, column, **where) + 0.0 for label, kind, column in kinds}

    def _gain_rows(self, name: str, arms: list[str]) -> list[Row]:
        sums = self.differences(name)
        return [
            self._worth(name, arm=arm)
            | {f"{when}_pp": sums.mean("pp", "pp", arm=arm, early=when == "early") for when in ("early", "late")}
            for arm in arms
        ]

    def award_values(self) -> Table:
        awards = in_box(self.run.rule_set.awards)
        kinds = [kind for kind in awards if kind in self.differences("awards").values("arm")]
        worths, rows = self._gain_rows("awards", kinds), []
        for kind, worth in zip(kinds, worths, strict=True):
            others = [other["value_pp"] for other in worths if other is not worth]
            gap = worth["value_pp"] - mean_of(others) if others else unmeasured("pp")
            verdict = BALANCE[self.margins.side(gap, 0, len(kinds))]
            rows.append(
                {
                    "award": kind,
                    "gain": gain_phrase(awards[kind].gain),
                    **worth,
                    "above_others": gap,
                    "verdict": verdict,
                }
            )
        note = (
            "At each Award taken the game is copied, and each copy grants one kind's gain or nothing. Value is the "
            "taker's final PP above the copy with nothing; lead is over the rivals' mean. Early is the first half of "
            "the Week and Production Cycle markers' way to the end. The verdict is on the gap to the mean of the "
            "other kinds."
        )
        return Table("What each Award is worth", note, rows, tests=len(rows), signed=_SIGNED, judged="above_others")

    def garage_values(self) -> Table:
        sums = self.differences("garage_tiles")
        tiles = [arm for arm in sums.values("arm") if not sums.totals("reference", arm=arm).any()]
        rows = [
            {"tile": tile, **worth} for tile, worth in zip(tiles, self._gain_rows("garage_tiles", tiles), strict=True)
        ]
        note = "As for Awards: whenever a garage tile pays, each copy of the game grants one tile's gain or nothing."
        return Table("What each garage tile is worth", note, rows, tests=len(rows), signed=_SIGNED)

    def openings(self, name: str) -> Table:
        sums, is_space = self.differences(name), name == "starting_spaces"
        tracks: dict[Any, Any] = self.run.rule_set.certification_track
        rows = [
            {"seat": seat}
            | (
                {"space": int(arm), "gain": gain_phrase(tracks["0"][int(arm) - 1])}
                if is_space
                else {"workstation": arm}
            )
            | self._worth(name, arm=arm, seat=seat)
            | {"bot_chose": sums.mean("rate", "reference", arm=arm, seat=seat)}
            for seat in sums.values("seat")
            for arm in sorted(sums.values("arm", seat=seat), key=int if is_space else WORKSTATION_NAMES.index)
        ]
        note = (
            "Each choice open to a seat is forced in a copy of the game, and measured against the bot's own choice "
            "there. Choices are open in different games, so two rows need not compare like with like."
        )
        title = "Starting certification spaces" if is_space else "Day-1 workstations"
        return Table(title, note, rows, tests=max(1, len(rows)), signed=_SIGNED)

    def duels(self, name: str) -> Callable[[int, str, str], Estimate]:
        """For a seat and two choices: the first's lead over the second's, at the moments when both were open."""
        sums = Sums("seat", "arm", "arm_right")
        for rows in self._parts(name):
            rivals = rows.select("game", "moment", "arm", "lead")
            pairs = _with_blocks(rows).join(rivals, on=["game", "moment"], maintain_order="left")
            pairs = pairs.filter(pl.col("arm") < pl.col("arm_right"))
            sums.add(pairs.with_columns(pl.col("lead") - pl.col("lead_right")), ["lead"])

        @cache
        def duel(seat: int, arm: str, rival: str) -> Estimate:
            if arm > rival:
                return duel(seat, rival, arm) * -1
            return sums.mean("pp", "lead", seat=seat, arm=arm, arm_right=rival)

        return duel

    @cached_property
    def _chases(self) -> Sums:
        sums = Sums("final_goal", "achievement", "arm")
        for rows in self.parts_in_blocks("chasing"):
            sums.add(rows, [*_RESULTS, "met"])
        return sums

    def chasing(self) -> Table:
        rows = [
            self._chase_row(name, number)
            for name in self.run.rule_set.final_goals
            for number in self._chases.values("achievement", final_goal=name)
        ]
        note = (
            "One seat plays each deal three ways: as usual, ignoring the achievement, and chasing it four times as "
            "hard. Value and win share are the usual seat's above the one that ignores it."
        )
        return Table("What going for an achievement is worth", note, rows, tests=max(1, len(rows)), signed=_SIGNED)

    def _chase_row(self, name: str, number: int) -> Row:
        def mean(kind: str, column: str, arm: str) -> Estimate:
            return self._chases.mean(kind, column, final_goal=name, achievement=number, arm=arm)

        return {
            "final_goal": name,
            "achievement": number,
            "asks": achievement_phrase(self.run.rule_set.final_goals[name].achievements[number - 1]),
            "value_pp": mean("pp", "pp", "usual") - mean("pp", "pp", "ignore"),
            "win_share": mean("win_share", "win", "usual") - mean("win_share", "win", "ignore"),
            **{f"met_{arm}": mean("rate", "met", arm) for arm in ("ignore", "usual", "chase")},
        }
