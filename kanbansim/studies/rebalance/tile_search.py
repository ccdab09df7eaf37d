"""Editing Final Goals: rescore every likely edit, play the best, and go round again with what the bots did."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from kanbansim.rules.phrases import amount
from kanbansim.rules.prices import printed_range
from kanbansim.simulation.progress import say
from kanbansim.studies.rebalance.aims import Aim
from kanbansim.studies.rebalance.bench import Bench
from kanbansim.studies.rebalance.edits import REPRINT_COST, Edit, cost_of
from kanbansim.studies.rebalance.rescoring import Array, Shelf, TileFigures, Version
from kanbansim.studies.rebalance.wordings import Leeway, Leeways, Pricing, Wording

MOST_ROUNDS = 8
_BATCHES = 3  # that a version of a tile plays before its figures are trusted
_WORDINGS_OF_FAULTY, _WORDINGS_OF_SOUND = 4, 2  # the best few of an achievement's, beside its own
_PRICES_A_TILE = 2  # that may change at once
_ODD_PRICE_COST, _ODDEST = 0.012, 6  # for each PP outside the printed prices, up to so many
_CAUTION = 0.03  # what an unplayed version costs for each round gone, so that the search settles
_LEVELS = (1, 0.9, 1.1, 0.8, 1.2, 0.7, 1.35, 0.55)  # of the typical pay: where to look for a level that suits all
_A_FAULT = 0.5  # the shortfall of a figure that is just at its limit
_NUDGES = (-0.5, -0.25, 0.25, 0.5)  # PP


@dataclass(frozen=True)
class Choice:
    """One way to print a tile."""

    wordings: tuple[Wording, ...]
    pricings: tuple[Pricing, ...]

    @property
    def edits(self) -> list[Edit]:
        return [edit for pair in zip(self.wordings, self.pricings, strict=True) for each in pair for edit in each.edits]

    def version(self, table: int) -> Version:
        asks = tuple(each.asks[table] for each in self.wordings)
        return Version(asks, tuple(each.prices[table] for each in self.pricings))


def choice_of(leeways: Sequence[Leeway], edits: Sequence[Edit]) -> Choice:
    """The tile with those of the edits that are its own."""

    def within(option: Wording | Pricing) -> int:
        return len(option.edits) if all(edit in edits for edit in option.edits) else -1

    wordings = tuple(max(leeway.wordings, key=within) for leeway in leeways)
    return Choice(wordings, tuple(max(leeway.pricings, key=within) for leeway in leeways))


class _Menu:
    """A tile's choices and their forecasts. Choice c has wording c // len(pricings) and pricing c % len(pricings)."""

    def __init__(
        self, tile: str, leeways: Sequence[Leeway], aim: Aim, shelves: Sequence[Shelf], caution: float
    ) -> None:
        self.tile, self._aim, self._shelves = tile, aim, shelves
        shortlists = (self._shortlist(place, leeway.wordings) for place, leeway in enumerate(leeways))
        first, *others = itertools.product(*shortlists)
        self._wordings = [first, *(each for each in others if len({one.asks for one in each}) == len(each))]
        self._pricings = list(_pricings(leeways))
        prices = np.array([[each.prices for each in pricing] for pricing in self._pricings]).transpose(2, 0, 1)
        pay, shortfall = [], []
        for table, shelf in enumerate(shelves):
            asks = (tuple(each.asks[table] for each in wording) for wording in self._wordings)
            forecasts = [shelf.figures(tile, each, prices[table]) for each in asks]
            pay.append(np.concatenate([each.pay for each in forecasts]))
            shortfall.append(np.concatenate([aim.of_tile(table, tile, each) for each in forecasts]))
        self.pay, self.shortfall = np.array(pay), np.array(shortfall)  # by table and choice

        def of_edits(measure: Callable[[list[Edit]], float]) -> Array:
            parts = (
                [measure([edit for one in each for edit in one.edits]) for each in options]
                for options in (self._wordings, self._pricings)
            )
            return np.add.outer(*parts).ravel()

        edits = of_edits(len)
        low, high = printed_range("final_goals.1.achievements.1.pp") or (0, 0)
        is_flat = [not each.achievements[0].pp_each for each in first]
        odd = (np.clip(np.maximum(low - prices, prices - high), 0, _ODDEST) * is_flat).sum(axis=2).mean(axis=0)
        played = {version.asks for version in shelves[0].played[tile]}
        risk = [0 if tuple(one.asks[0] for one in each) in played else caution for each in self._wordings]
        self.cost = of_edits(cost_of) + REPRINT_COST * (edits > 0) + np.add.outer(risk, _ODD_PRICE_COST * odd).ravel()
        self.cost += self.shortfall.mean(axis=0)
        self._by_edits = [np.flatnonzero(edits == count) for count in range(edits.max() + 1)]

    def _shortlist(self, place: int, wordings: list[Wording]) -> list[Wording]:
        def fault(wording: Wording) -> float:
            shares = (
                (shelf.likely_met(self.tile, ask), shelf.otherwise(self.tile, ask))
                for shelf, ask in zip(self._shelves, wording.asks, strict=True)
            )
            return float(
                np.mean([self._aim.of_ask(table, self.tile, place, *each) for table, each in enumerate(shares)])
            )

        own, *others = wordings
        others.sort(key=lambda wording: fault(wording) + cost_of(wording.edits))
        return [own, *others[: _WORDINGS_OF_FAULTY if fault(own) else _WORDINGS_OF_SOUND]]

    def best(self, typical: Array) -> list[tuple[float, int]]:
        """For each number of edits, the least cost and its choice, if the typical tile paid so much at each table."""
        gaps = [self._aim.of_pay(table, self.tile, pay, typical[table]) for table, pay in enumerate(self.pay)]
        cost = self.cost + np.mean(gaps, axis=0)
        chosen = [int(some[cost[some].argmin()]) if len(some) else None for some in self._by_edits]
        return [(np.inf, 0) if each is None else (cost[each], each) for each in chosen]

    def choice(self, number: int) -> Choice:
        wording, pricing = divmod(number, len(self._pricings))
        return Choice(self._wordings[wording], self._pricings[pricing])


def _pricings(leeways: Sequence[Leeway]) -> Iterator[tuple[Pricing, ...]]:
    for count in range(_PRICES_A_TILE + 1):
        for places in itertools.combinations(range(len(leeways)), count):
            yield from itertools.product(
                *(each.pricings[1:] if place in places else each.pricings[:1] for place, each in enumerate(leeways))
            )


class TileSearch:
    def __init__(self, aim: Aim, leeways: Leeways, shelves: Sequence[Shelf], forgone: Sequence[float]) -> None:
        """`forgone[k]` is what other edits would have gained with the k that the tiles take. No more can be taken."""
        self.aim, self.shelves, self._forgone = aim, shelves, np.array(forgone)
        self.leeways = {tile: each for tile, each in leeways.items() if all(tile in one.played for one in shelves)}
        self._menus: list[_Menu] = []

    def run(self, bench: Bench, others: Sequence[Edit], seed: int, first_game: int, batch: int) -> list[Edit]:
        """`others` are the edits that it plays under. Every wording of every tile plays the same deals."""
        for number in range(MOST_ROUNDS if self.leeways else 0):
            choices = self.best(_CAUTION * number)
            edits = [edit for choice in choices.values() for edit in choice.edits]
            games = {tile: self.shelves[0].games_like(tile, choice.version(0)) for tile, choice in choices.items()}
            untried = [tile for tile in choices if games[tile] < _BATCHES * batch]
            if not edits or not untried:
                return edits
            say(f"Round {number + 1} of at most {MOST_ROUNDS}: trying {amount(len(edits), 'edit')} to the Final Goals.")
            wanted = []
            for table, match in enumerate(self.aim.matches([*others, *edits], seed)):
                for tile in untried:
                    first = first_game + self.shelves[table].games_like(tile, choices[tile].version(table), np.inf)
                    wanted.append((match, tile, range(first, first + batch), self.shelves[table]))
            bench.shelve(f"Round {number + 1}", wanted)
        return [edit for choice in self.best(np.inf).values() for edit in choice.edits] if self.leeways else []

    def best(self, caution: float) -> dict[str, Choice]:
        """Once the typical pay is given, each tile can be chosen alone. So try levels, and follow the best."""
        self._menus = [_Menu(tile, each, self.aim, self.shelves, caution) for tile, each in self.leeways.items()]
        printed = [0] * len(self._menus)
        best = min([printed, *(self._settled(self._typical(printed) * level) for level in _LEVELS)], key=self._cost)
        directions = [np.ones(len(self.shelves)), *np.eye(len(self.shelves))[: 4 * (len(self.shelves) > 1)]]
        while True:
            nudged = (self._at(self._typical(best) + nudge * way) for way in directions for nudge in _NUDGES)
            better = min(nudged, key=self._cost)
            if self._cost(better) >= self._cost(best):
                return {menu.tile: menu.choice(each) for menu, each in zip(self._menus, best, strict=True)}
            best = better

    def by_gain(self, edits: Sequence[Edit]) -> list[tuple[Edit, float]]:
        """Each is the one that is forecast to gain most after those before it."""

        def with_tile(
            tables: list[dict[str, TileFigures]], tile: str, made: list[Edit]
        ) -> list[dict[str, TileFigures]]:
            choice = choice_of(self.leeways[tile], made)
            own = (shelf.figures_of(tile, choice.version(table)) for table, shelf in enumerate(self.shelves))
            return [tiles | {tile: figures} for tiles, figures in zip(tables, own, strict=True)]

        tables: list[dict[str, TileFigures]] = [{} for _ in self.shelves]
        for tile in self.leeways:
            tables = with_tile(tables, tile, [])
        made: list[Edit] = []
        gains = []
        while left := [edit for edit in edits if edit not in made]:
            options = [with_tile(tables, edit.key.split(".")[1], [*made, edit]) for edit in left]
            best = int(np.argmin([self.aim.of_tiles(option) for option in options]))
            gains.append(self.aim.of_tiles(tables) - self.aim.of_tiles(options[best]))
            tables, made = options[best], [*made, left[best]]
        return list(zip(made, gains, strict=True))

    @property
    def torn(self) -> list[str]:
        """The tiles that could be freed of faults at any one table, but not at all of them at once."""
        return [
            menu.tile
            for menu in self._menus
            if menu.shortfall.min(axis=1).max() < _A_FAULT <= menu.shortfall.max(axis=0).min()
        ]

    def _settled(self, typical: Array) -> list[int]:
        first = self._at(typical)
        return min(first, self._at(self._typical(first)), key=self._cost)

    def _at(self, typical: Array) -> list[int]:
        """The best choice for every tile, within the cap on edits: a knapsack."""
        plans: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
        for menu in self._menus:
            before, plans, options = plans, {}, menu.best(typical)
            for (used, (cost, chosen)), (more, (own, choice)) in itertools.product(before.items(), enumerate(options)):
                if used + more < len(self._forgone) and cost + own < plans.get(used + more, (np.inf,))[0]:
                    plans[used + more] = cost + own, [*chosen, choice]
        return plans[min(plans, key=lambda used: plans[used][0] + self._forgone[used])][1]

    def _typical(self, chosen: list[int]) -> Array:
        pays = np.array([menu.pay[:, each] for menu, each in zip(self._menus, chosen, strict=True)])
        return np.array([median_low(each) for each in pays.T])

    def _cost(self, chosen: list[int]) -> float:
        typical, total, edits = self._typical(chosen), 0.0, 0
        for menu, each in zip(self._menus, chosen, strict=True):
            gaps = [self.aim.of_pay(table, menu.tile, pay[each], typical[table]) for table, pay in enumerate(menu.pay)]
            total += menu.cost[each] + sum(gaps) / len(gaps)
            edits += len(menu.choice(each).edits)
        return total + self._forgone[edits]
