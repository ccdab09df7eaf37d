"""What a search aims at, and how far a rule set falls short of that.

An achievement that is a gift has a shortfall of 1, and every other fault is put on that scale.
"""

import copy
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

import numpy as np

from kanbansim.experiments.awards_and_garages import AWARDS
from kanbansim.measures import awards
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Need
from kanbansim.measures.seat_verdict import judge_seats
from kanbansim.measures.tile_verdict import GIFT, MOST_SWING, OFTEN, RARE, SELDOM, judge_tiles, pay_tolerance, worst_of
from kanbansim.measures.tile_wording import set_sentence
from kanbansim.rules.by_players import players_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.match import Match
from kanbansim.stats.estimates import BALANCE, Estimate, Kind, Margins
from kanbansim.stats.table import phrase
from kanbansim.studies.check.cases import CaseCheck
from kanbansim.studies.rebalance.bench import Trial
from kanbansim.studies.rebalance.edits import Edit, Part, edited
from kanbansim.studies.rebalance.rescoring import Array, TileFigures, version_of

FAILING = ("unbalanced", "failed")
GIFT_ROOM, RARE_ROOM = 0.03, 0.02  # how far from its limit a share should stay
_MARGINS_A_FAULT = 3  # so many margins beyond a limit count as much as a gift
_FIRST_MARGIN = 1 / 3  # more for a tile's first margin of excess, since that is where it stops being even
_CUT_OFF_COST = 20  # for games that never end, which no aim wants


class Miss(NamedTuple):
    """A figure that is not a tile's, and its shortfall."""

    about: str
    size: float
    estimate: Estimate
    part: Part = "numbers"
    is_sure: bool = False  # luck cannot well explain it


class Finding(NamedTuple):
    topic: str
    verdict: str
    text: str
    part: Part = "numbers"


def _beyond(values: Array | float, least: float, most: float) -> Array:
    """What could not be measured is beyond nothing."""
    return np.fmax(np.fmax(np.subtract(least, values), np.subtract(values, most)), 0)


def _step(values: Array | float, limit: float, room: float) -> Array:
    """From 0 to 1 as a limit is crossed, so that a figure well clear of it beats one that only just passes."""
    return np.clip(np.nan_to_num((np.subtract(values, limit) + room) / (2 * room)), 0, 1)


class Aim(ABC):
    """A table is one of the matches at which it must hold, and is given by its number."""

    tables: list[Match]
    names: list[str]
    needs: list[list[Need]]
    judges_tiles: bool

    def matches(self, edits: Sequence[Edit], seed: int) -> list[Match]:
        return [replace(match, rule_set=edited(match.rule_set, edits), seed=seed) for match in self.tables]

    @abstractmethod
    def of_ask(self, table: int, tile: str, place: int, met: Array | float, otherwise: Array | float) -> Array: ...

    @abstractmethod
    def of_scoring(self, table: int, tile: str, figures: TileFigures) -> Array: ...

    @abstractmethod
    def of_pay(self, table: int, tile: str, pay: Array, typical: float) -> Array: ...

    @abstractmethod
    def misses(self, table: int, evidence: Evidence) -> dict[str, Miss]:
        """The figures that are not the tiles', by name."""

    @abstractmethod
    def findings(self, table: int, evidence: Evidence) -> list[Finding]: ...

    @abstractmethod
    def tiles_are_sound(self, trials: Sequence[Trial]) -> bool:
        """Sound tiles are left alone, even if an edit could improve them a little."""

    def of_tile(self, table: int, tile: str, figures: TileFigures) -> Array:
        """A tile's shortfall, apart from how its pay compares with that of the others."""
        asks = zip(figures.met.T, figures.otherwise.T, strict=True)
        return self.of_scoring(table, tile, figures) + sum(
            self.of_ask(table, tile, place, *shares) for place, shares in enumerate(asks)
        )

    def of_tiles(self, tables: Sequence[dict[str, TileFigures]]) -> float:
        total = 0.0
        for table, tiles in enumerate(tables):
            typical = median_low([each.pay.item() for each in tiles.values()])
            for name, each in tiles.items():
                total += (self.of_tile(table, name, each) + self.of_pay(table, name, each.pay, typical)).item()
        return total / len(tables)

    def of_the_rest(self, trials: Sequence[Trial]) -> float:
        sizes = [miss.size for table, each in enumerate(trials) for miss in self.misses(table, each.evidence).values()]
        cut_off = [each.evidence.games_cut_off for each in trials]
        return (sum(sizes) + _CUT_OFF_COST * sum(cut / games for cut, games in cut_off)) / len(trials)

    def shortfall(self, trials: Sequence[Trial]) -> float:
        return self.of_the_rest(trials) + (self.of_tiles(tiles_in(trials)) if self.judges_tiles else 0.0)


def tiles_in(trials: Sequence[Trial]) -> list[dict[str, TileFigures]]:
    """At each table, the figures of the tiles that came into play."""
    return [
        {
            name: trial.shelf.figures_of(name, version_of(tile), alone=True)
            for name, tile in in_box(trial.evidence.rule_set.final_goals).items()
            if name in trial.shelf.played
        }
        for trial in trials
    ]


def spread_of(tiles: dict[str, TileFigures]) -> float:
    return float(np.ptp([each.pay for each in tiles.values()]))


def gifts_or_rare(tiles: dict[str, TileFigures]) -> int:
    """How many achievements measure as gifts or as rare, however near the limits they are."""
    return sum(int(((each.otherwise > GIFT) | (each.met < RARE)).sum()) for each in tiles.values())


class Verdicts(Aim):
    """The aim that `balance` should find no fault in the Final Goals, the Awards or the seats."""

    def __init__(self, tables: list[Match], margins: Margins) -> None:
        self.tables, self.margins, self.judges_tiles = tables, margins, True
        self.names = [players_phrase(match.players) for match in tables]
        self.needs = [[AWARDS] for _ in tables]

    def of_ask(self, table: int, tile: str, place: int, met: Array | float, otherwise: Array | float) -> Array:
        return _step(otherwise, GIFT, GIFT_ROOM) + _step(np.negative(met), -RARE, RARE_ROOM)

    def of_scoring(self, table: int, tile: str, figures: TileFigures) -> Array:
        too_far = (_beyond(figures.swing, -1, MOST_SWING) / 0.05).sum(axis=1)
        return too_far + _beyond(figures.decides, 0, OFTEN) / 0.03 + _beyond(figures.decides, SELDOM, 1) / SELDOM

    def of_pay(self, table: int, tile: str, pay: Array, typical: float) -> Array:
        """Within a margin of the typical tile, which leaves room for the interval that must confirm it."""
        excess = _beyond(pay - typical, -self.margins.pp, self.margins.pp)
        return excess / pay_tolerance(self.margins) + _FIRST_MARGIN * np.minimum(excess / self.margins.pp, 1)

    def of_gap(self, kind: Kind, gap: float) -> float:
        margin = getattr(self.margins, kind)
        return float(_beyond(gap, -margin, margin)) / (_MARGINS_A_FAULT * margin)

    def _others(self, evidence: Evidence) -> Iterator[tuple[Part, str, Estimate, float]]:
        """The figures of the Awards and the seats, each with its part, its name and its par."""
        kinds = awards.awards_tried(evidence)
        for kind in kinds if len(kinds) > 1 else []:
            gap = awards.above_others(evidence, kind)["above_others"]
            yield "awards", f"the {kind} Award's worth beside the others", gap, 0.0
        judged = judge_seats(evidence, self.margins)
        for seat, share in enumerate(judged.shares, 1):
            yield "seats", f"seat {seat}'s win share", share, judged.par

    def misses(self, table: int, evidence: Evidence) -> dict[str, Miss]:
        misses = {}
        for part, name, estimate, par in self._others(evidence):
            tests = evidence.players if part == "seats" else 1  # starting PP are only for a verdict of unbalanced
            is_sure = self.margins.side(estimate, par, tests) == "outside"
            misses[name] = Miss(name, self.of_gap(estimate.kind, estimate.value - par), estimate, part, is_sure)
        return misses

    def findings(self, table: int, evidence: Evidence) -> list[Finding]:
        tiles = judge_tiles(evidence, self.margins)
        findings = [Finding("Final Goals", worst_of(tiles), set_sentence(evidence, tiles), "tiles")]
        for topic in ("awards", "seats"):
            if figures := [each for each in self._others(evidence) if each[0] == topic]:
                sides = [self.margins.side(estimate, par, len(figures)) for _, _, estimate, par in figures]
                side = next(side for side in ("outside", "across", "inside") if side in sides)
                worst = (each for each, own in zip(figures, sides, strict=True) if own == side)
                part, name, estimate, par = max(worst, key=lambda each: abs(each[2].value - each[3]))
                text = f"Furthest from level is {name}, at {phrase(estimate, len(figures), signed=not par)}."
                verdict = "inconclusive" if evidence.is_mostly_cut_off else BALANCE[side]
                findings.append(Finding(topic.capitalize(), verdict, text, part))
        return findings

    def tiles_are_sound(self, trials: Sequence[Trial]) -> bool:
        def measures_sound(table: int, tiles: dict[str, TileFigures]) -> bool:
            scoring = any(self.of_scoring(table, name, each).item() for name, each in tiles.items())
            return spread_of(tiles) <= pay_tolerance(self.margins) and not gifts_or_rare(tiles) and not scoring

        return all(
            measures_sound(table, tiles) or worst_of(judge_tiles(trial.evidence, self.margins)) == "balanced"
            for table, (trial, tiles) in enumerate(zip(trials, tiles_in(trials), strict=True))
        )


_OF_TILES = re.compile(
    r"final_goals\.(spread|mean_pp|[^.]+\.(pp|changes_winner|above_typical|above_mean|achievements\.\d+\.met(_otherwise)?))"
)


class Bounds(Aim):
    """The aim of meeting the bounds in a suite."""

    def __init__(self, cases: list[CaseCheck], margins: Margins, can_rescore: bool) -> None:
        self.cases, self.margins = cases, margins
        self.tables, self.names = [case.evidence.match for case in cases], [case.name for case in cases]
        self.needs = [list(dict.fromkeys(filter(None, (r.measure.family.needs for r in case.rules)))) for case in cases]
        self._of_tiles: list[dict[str, tuple[float, float]]] = [{} for _ in cases]  # bounds that rescoring can meet
        for case, bounds in zip(cases, self._of_tiles, strict=True):
            for rule in case.rules:
                if can_rescore and _OF_TILES.fullmatch(rule.measure.name):
                    name = rule.measure.name.removeprefix("final_goals.")
                    least, most = bounds.get(name, (-math.inf, math.inf))
                    bounds[name] = max(least, rule.least), min(most, rule.most)
        self.judges_tiles = any(self._of_tiles)

    def _of(self, table: int, name: str, values: Array | float, margin: float) -> Array:
        """It aims half a margin inside the bounds, so that a check can pass."""
        least, most = self._of_tiles[table].get(name, (-math.inf, math.inf))
        room = min(margin / 2, max(0, most - least) / 4)
        return _beyond(values, least + room, most - room) / margin

    def of_ask(self, table: int, tile: str, place: int, met: Array | float, otherwise: Array | float) -> Array:
        name, margin = f"{tile}.achievements.{place + 1}.met", self.margins.rate
        return np.log1p(self._of(table, name, met, margin) + self._of(table, f"{name}_otherwise", otherwise, margin))

    def of_scoring(self, table: int, tile: str, figures: TileFigures) -> Array:
        decides = self._of(table, f"{tile}.changes_winner", figures.decides, self.margins.rate)
        return decides + self._of(table, f"{tile}.pp", figures.pay, self.margins.pp)

    def of_pay(self, table: int, tile: str, pay: Array, typical: float) -> Array:
        """The typical tile stands in for the mean one, and a spread is shared equally between its two sides."""
        gap, tiles = pay - typical, len(in_box(self.tables[table].rule_set.final_goals))
        figures = {f"{tile}.above_typical": gap, f"{tile}.above_mean": gap, "spread": 2 * np.abs(gap)}
        level = self._of(table, "mean_pp", typical, self.margins.pp) / tiles
        return level + sum(self._of(table, name, each, self.margins.pp) for name, each in figures.items())

    def misses(self, table: int, evidence: Evidence) -> dict[str, Miss]:
        misses: dict[str, Miss] = {}
        for rule in self.cases[table].rules:
            name, estimate = rule.measure.name, rule.measure.of(evidence)
            if name.removeprefix("final_goals.") not in self._of_tiles[table]:
                # A value that only just passes would fail about half the time on other deals.
                error = estimate.standard_error if math.isfinite(estimate.standard_error) else 0.0
                excess = _beyond(estimate.value + np.array([0, -error, error]), rule.least, rule.most)
                size = math.log1p(excess.mean() / getattr(self.margins, estimate.kind))
                misses[f"{name} {rule.must}"] = Miss(name, size, estimate, is_sure=bool(excess[0]))
        return misses

    def findings(self, table: int, evidence: Evidence) -> list[Finding]:
        case = copy.copy(self.cases[table])
        case.evidence = evidence  # type: ignore[assignment]
        findings = []
        for row in case.judge(None, sum(len(each.rules) for each in self.cases)):
            name = str(row["metric"])
            part: Part = "tiles" if name.removeprefix("final_goals.") in self._of_tiles[table] else "numbers"
            findings.append(Finding(f"{name} {row['must']}", str(row["verdict"]), f"{row['message']}.", part))
        return findings

    def tiles_are_sound(self, trials: Sequence[Trial]) -> bool:
        return not any(
            _beyond(rule.measure.of(trial.evidence).value, rule.least, rule.most)
            for case, trial in zip(self.cases, trials, strict=True)
            for rule in case.rules
            if _OF_TILES.fullmatch(rule.measure.name)
        )
