"""Editing Final Goals: choose the best fix by its forecasts, play it, and go round again with what the bots did."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanbansim.measures.tile_verdict import GIFT, RARE, judge_tiles
from kanbansim.rules.phrases import amount
from kanbansim.rules.prices import printed_range
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.progress import say
from kanbansim.studies.rebalance.achievement_edits import Rewording, price_key, prices, rewordings
from kanbansim.studies.rebalance.achievement_forecast import Forecaster, Place
from kanbansim.studies.rebalance.aims import GIFT_ROOM, RARE_ROOM, Aim, Bound
from kanbansim.studies.rebalance.edits import Edit
from kanbansim.studies.rebalance.parameters import Freedom
from kanbansim.studies.rebalance.tile_constraints import ask_of, is_harder, price_of
from kanbansim.studies.rebalance.trials import Trial, Trials

MOST_ROUNDS = 6
_CAUTION = 0.05  # what an ask that was never played costs for each round gone, so that the search settles
_SECOND_THOUGHTS = 0.03  # what it costs to depart from the fix that was played last
_ODD_PRICE_COST, _ODDEST = 0.025, 8  # for each PP outside the printed prices, up to so many
_TEMPERATURES = np.geomspace(0.4, 0.004, 120)  # of simulated annealing: one for each sweep over the achievements
_MOST_FAULTY = 1 / 3  # of the tiles. With no more than so many at fault, the others are left alone.


@dataclass
class _Slot:
    """An achievement, and every way to print it. The arrays have a row for each way, and the first changes nothing."""

    place: Place
    edits: list[Edit | None]
    asks: NDArray[Any]  # by number
    prices: NDArray[Any]
    costs: NDArray[Any]  # infinite for a way that would make a new gift or a new rarity
    shortfalls: dict[str, NDArray[Any]]  # by the name of one of its own measures
    pay: NDArray[Any]  # with a column for each table
    variance: NDArray[Any]


def can_search_tiles(aim: Aim) -> bool:
    """Only with rivals, and where every table has the same tiles, with as many achievements."""
    shapes = [
        {name: len(tile.achievements) for name, tile in in_box(each.rule_set.final_goals).items()}
        for each in aim.tables
    ]
    return (
        aim.bears_on("tiles")
        and all(each.players > 1 for each in aim.tables)
        and shapes.count(shapes[0]) == len(shapes)
    )


class TileSearch:
    def __init__(self, aim: Aim, freedom: Freedom, survey: Trial) -> None:
        self.aim, self._survey, self._freedom = aim, survey, freedom
        boxes = [in_box(run.match.rule_set.final_goals) for run in survey.runs]
        self._tiles, self._open = list(boxes[0]), self._open_tiles(list(boxes[0]))
        self._own = {
            (tile, number): list(each)
            for tile in self._tiles
            for number, each in enumerate(zip(*(box[tile].achievements for box in boxes), strict=True), 1)
        }
        self._rewordings = {
            place: rewordings(_key(place), own[0], freedom) if self._may_edit(place) else [Rewording(own[0])]
            for place, own in self._own.items()
        }
        asks = {ask_of(each.achievement): each.achievement for ways in self._rewordings.values() for each in ways}
        self._ask_numbers = {ask: number for number, ask in enumerate(asks)}
        self._harder = np.array([[is_harder(one, other) for other in asks.values()] for one in asks.values()])
        self._counts = np.unique([str(each.count) for each in asks.values()], return_inverse=True)[1]
        everything = [*asks.values(), *(each for own in self._own.values() for each in own)]
        self._forecasters = [Forecaster(everything) for _ in boxes]
        self._slots: list[_Slot] = []
        self._tile_of = np.array([self._tiles.index(tile) for tile, _ in self._own])

    def _open_tiles(self, tiles: list[str]) -> Collection[str]:
        if self.aim.cases is not None:
            return tiles
        judged = [judge_tiles(each, self.aim.margins) for each in self._survey.evidence]
        faulty = {name for each in judged for name, tile in each.items() if tile.faults}
        return faulty if len(faulty) <= max(1, _MOST_FAULTY * len(tiles)) else tiles

    def _may_edit(self, place: Place) -> bool:
        """One that differs between player counts is left to be edited by hand."""
        own = self._own[place]
        return place[0] in self._open and own.count(own[0]) == len(own)

    def run(self, trials: Trials, others: Sequence[Edit], most: int, seed: int) -> list[Edit]:
        """`others` are the edits that it plays under. Each edit gains most after those before it."""
        played, chosen = self._survey, np.zeros(len(self._own), int)
        for number in range(MOST_ROUNDS + 1):
            for forecaster, run, evidence in zip(self._forecasters, played.runs, played.evidence, strict=True):
                forecaster.learn(run, evidence)
            caution = _CAUTION * number if number < MOST_ROUNDS else math.inf
            self._slots = [self._slot(place, caution, way) for place, way in zip(self._own, chosen, strict=True)]
            last, chosen = chosen, self._annealed(chosen, most, np.random.default_rng([seed, number]))
            if (chosen == last).all() or number == MOST_ROUNDS:
                break
            edits = [edit for slot, way in zip(self._slots, chosen, strict=True) if (edit := slot.edits[way])]
            say(f"Round {number + 1} of at most {MOST_ROUNDS}: trying {amount(len(edits), 'edit')} to the Final Goals.")
            played = trials.play(self.aim.matches([*others, *edits], seed), self._survey.games, (), played)
        return list(self._by_gain(chosen))

    def _slot(self, place: Place, caution: float, last: int) -> _Slot:
        key, printed = _key(place), self._own[place][0]
        allowed = np.array(prices(key, printed, self._freedom) if self._may_edit(place) else [price_of(printed)])
        edits: list[Edit | None] = []
        for wording, price in itertools.product(self._rewordings[place], allowed.tolist()):
            step = abs(price - price_of(printed))
            changes = wording.changes + ((price_key(key, printed), price),) * bool(step)
            edits.append(Edit("tiles", key, changes, wording.size + step) if changes else None)
        asks = [ask_of(each.achievement) for each in self._rewordings[place]]
        by_table = []
        for forecaster, own in zip(self._forecasters, self._own[place], strict=True):
            own_asks, own_prices = ([ask_of(own)], np.array([price_of(own)])) if own != printed else (asks, allowed)
            each = [forecaster.figures(place, ask, own_prices) for ask in own_asks]
            by_table.append({name: np.concatenate([one[name] for one in each]) for name in each[0]})
        is_unplayed = np.repeat([not self._forecasters[0].has_seen(place, ask) for ask in asks], len(allowed))
        all_prices, (low, high) = np.tile(allowed, len(asks)), printed_range(price_key(key, printed)) or (0, 100)
        costs = np.array([edit.cost if edit else 0 for edit in edits]) + np.where(is_unplayed, caution, 0)
        costs += _ODD_PRICE_COST * np.clip(np.maximum(low - all_prices, all_prices - high), 0, _ODDEST)
        costs += _SECOND_THOUGHTS * (np.arange(len(edits)) != last) * bool(caution)
        shortfalls: dict[str, Any] = defaultdict(float)
        for figures, bounds in zip(by_table, self.aim.bounds, strict=True):
            for bound in (each for each in bounds if each.area == "tiles" and each.measure.item == place):
                shortfalls[bound.measure.name] += bound.shortfall(figures[bound.measure.figure]) / len(by_table)
            for is_faulty in (figures["met_otherwise"] > GIFT - GIFT_ROOM, figures["met"] < RARE + RARE_ROOM):
                costs[is_faulty & ~is_faulty[0]] = math.inf
        costs[0] = min(costs[0], _ODD_PRICE_COST * _ODDEST)  # what is printed is always allowed
        numbers = np.repeat([self._ask_numbers[ask] for ask in asks], len(allowed))
        pay, variance = (np.column_stack([each[name] for each in by_table]) for name in ("pp", "variance"))
        return _Slot(place, edits, numbers, all_prices, costs, shortfalls, pay, variance)

    def _shortfalls(self, chosen: NDArray[Any], free: int) -> dict[str, NDArray[Any]]:
        """By measure, for each way to print the slot `free`. The other slots' own measures are left out."""
        slot, totals = self._slots[free], {}
        for name in ("pay", "variance"):
            each = np.array([getattr(other, name)[way] for other, way in zip(self._slots, chosen, strict=True)])
            each[free], by_tile = 0, np.zeros((len(self._tiles), len(self._forecasters)))
            np.add.at(by_tile, self._tile_of, each)
            totals[name] = np.repeat(by_tile[None], len(slot.edits), axis=0)
            totals[name][:, self._tile_of[free]] += getattr(slot, name)
        pay = totals["pay"]  # by way, tile and table
        of_set = {"spread": np.ptp(pay, axis=1), "mean_pp": pay.mean(axis=1)}
        of_tile = {
            "pp": pay,
            "above_typical": pay - np.sort(pay, axis=1)[:, [(len(self._tiles) - 1) // 2]],
            "above_mean": pay - of_set["mean_pp"][:, None],
            "changes_winner": np.sqrt(totals["variance"]) * [each.deciding_a_pp for each in self._forecasters],
        }
        found: dict[str, Any] = defaultdict(float, slot.shortfalls)
        for (name, figure, item, bound), tables in self._bounds_of_tiles.items():
            values = of_tile[figure][:, self._tiles.index(item[0])] if item else of_set[figure]
            found[name] = found[name] + bound.shortfall(values[:, tables]).sum(axis=1) / len(self._forecasters)
        return found

    @cached_property
    def _bounds_of_tiles(self) -> dict[tuple[str, str, tuple[Any, ...], Bound], list[int]]:
        """Those on a whole tile or on the set, each with the tables at which it holds."""
        found = defaultdict(list)
        for table, bounds in enumerate(self.aim.bounds):
            for bound in bounds:
                if bound.area == "tiles" and len((measure := bound.measure).item) < 2:
                    found[measure.name, measure.figure, measure.item, bound._replace(measure=None)].append(table)  # type: ignore[arg-type]
        return found

    def _is_allowed(self, chosen: NDArray[Any], free: int) -> NDArray[np.bool_]:
        """The constraints, for each way to print one slot. `breaches` says the same of a whole fix."""
        slot, others = self._slots[free], np.arange(len(chosen)) != free
        asks, prices = (
            np.array([getattr(each, name)[way] for each, way in zip(self._slots, chosen, strict=True)])[others]
            for name in ("asks", "prices")
        )
        own, price = slot.asks[:, None], slot.prices[:, None]
        either_is_edited = (np.arange(len(own)) > 0)[:, None] | (chosen[others] > 0)
        is_misordered = (self._harder[own, asks] & (price < prices)) | (self._harder[asks, own] & (prices < price))
        either_is_reworded = (own != slot.asks[0]) | (asks != np.array([each.asks[0] for each in self._slots])[others])
        commonest = np.bincount(self._counts[[each.asks[0] for each in self._slots]]).max()
        is_too_common = (self._counts[own] == self._counts[asks]).sum(axis=1) >= commonest
        return ~(((own == asks) & either_is_reworded) | (is_misordered & either_is_edited)).any(axis=1) & ~is_too_common

    def _annealed(self, start: NDArray[Any], most: int, chance: np.random.Generator) -> NDArray[Any]:
        """The best fix that it finds. Each slot in turn is drawn anew, with the better ways the likelier."""
        free = [place for place, slot in enumerate(self._slots) if len(slot.edits) > 1]
        cost_of = cache(lambda fix: self._cost(np.array(fix)))  # the same fixes come up over and over

        @cache
        def costs_at(fix: tuple[int, ...], place: int) -> NDArray[Any]:
            costs = sum(self._shortfalls(np.array(fix), place).values()) + self._slots[place].costs
            return np.where(self._is_allowed(np.array(fix), place), costs, math.inf)

        chosen = self._without_breaches(start)
        best = min((tuple(chosen), tuple(0 * start)), key=cost_of)
        for temperature in (*_TEMPERATURES, 0, 0):
            for place in chance.permutation(free).tolist():
                costs = costs_at(tuple(chosen), place)
                if np.count_nonzero(chosen) - bool(chosen[place]) >= most:  # there is room only in another's place
                    other = chosen.copy()
                    other[chance.choice(np.flatnonzero(chosen))], other[place] = 0, np.argmin(costs)
                    if cost_of(tuple(other)) < cost_of(tuple(chosen)) + temperature * chance.exponential():
                        chosen = other
                elif np.isfinite(costs).any():
                    chosen[place] = np.argmin(costs - temperature * chance.gumbel(size=len(costs)))
            best = min((best, tuple(chosen)), key=cost_of)
        return np.array(best)

    def _without_breaches(self, fix: NDArray[Any]) -> NDArray[Any]:
        """Play may show an edit to make a gift or a rarity. It goes, and so does any edit that needed it.

        Annealing could not do this, since it changes one slot at a time and every such step may break a constraint.
        """
        fix = np.where([np.isfinite(slot.costs[way]) for slot, way in zip(self._slots, fix, strict=True)], fix, 0)
        while broken := [
            place for place in np.flatnonzero(fix).tolist() if not self._is_allowed(fix, place)[fix[place]]
        ]:
            fix[broken[0]] = 0
        return fix

    def _all_shortfalls(self, chosen: NDArray[Any]) -> dict[str, float]:
        own = (each[way] for slot, way in zip(self._slots, chosen, strict=True) for each in slot.shortfalls.values())
        names = (name for slot in self._slots for name in slot.shortfalls)
        of_tiles = {name: each[chosen[0]] for name, each in self._shortfalls(chosen, 0).items()}
        return of_tiles | dict(zip(names, own, strict=True))

    def _keeps_constraints(self, chosen: NDArray[Any]) -> bool:
        return all(self._is_allowed(chosen, place)[chosen[place]] for place in np.flatnonzero(chosen).tolist())

    def _cost(self, chosen: NDArray[Any]) -> float:
        costs = sum(slot.costs[way] for slot, way in zip(self._slots, chosen, strict=True))
        return sum(self._all_shortfalls(chosen).values()) + costs if self._keeps_constraints(chosen) else math.inf

    def _by_gain(self, chosen: NDArray[Any]) -> Iterator[Edit]:
        """One that the constraints allow by itself comes before one that needs another."""
        so_far, whole = 0 * chosen, self._all_shortfalls(chosen)
        while (left := np.flatnonzero(chosen != so_far)).size:
            steps = {place: np.where(np.arange(len(chosen)) == place, chosen, so_far) for place in left.tolist()}
            after = {place: sum(self._all_shortfalls(step).values()) for place, step in steps.items()}
            place = min(steps, key=lambda place: (not self._keeps_constraints(steps[place]), after[place]))
            gain, so_far = sum(self._all_shortfalls(so_far).values()) - after[place], steps[place]
            slot, others = self._slots[place], np.where(np.arange(len(chosen)) == place, 0, chosen)
            without = self._all_shortfalls(others)
            mended = {
                name: without[name] - whole[name]
                for name in whole
                if name.startswith(f"final_goals.{slot.place[0]}.") or name.count(".") == 1
            }
            # A fault of its own comes before that of its tile.
            mends = max(mended, key=lambda name: mended[name] * (3 if name in slot.shortfalls else 1), default="")
            edit = slot.edits[chosen[place]]
            assert edit
            is_for_order = not self._keeps_constraints(others)
            yield replace(edit, gain=gain, mends="" if is_for_order and mended.get(mends, 0) < edit.cost else mends)


def _key(place: Place) -> str:
    return f"final_goals.{place[0]}.achievements.{place[1]}"
