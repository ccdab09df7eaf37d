"""Editing numbers whose effect only play can show. It moves one at a time, and every setting plays the same deals."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.rules.phrases import amount
from kanbansim.simulation.progress import say
from kanbansim.studies.rebalance.edits import Area, Edit
from kanbansim.studies.rebalance.parameters import Parameter
from kanbansim.studies.rebalance.trials import Trials

MOST_NUMBERS = 40
_POINTS = 5  # that are tried along a range, before it is narrowed round the best of them
_KEPT = 4  # of the numbers, once each has been tried alone
_FINAL_FACTOR = 6  # the best settings play so many times as many games, since the best of many owes much to luck

Setting = tuple[int, ...]  # a value for each number


class NumberSearch:
    def __init__(self, parameters: list[Parameter], areas: Collection[Area], trials: Trials, seed: int) -> None:
        self.parameters, self._areas, self._trials, self._seed = parameters, areas, trials, seed
        self.shortfalls: dict[tuple[Setting, int], dict[str, float] | None] = {}  # by setting and games
        self.failing: dict[Setting, set[str]] = {}  # the aims that each setting surely misses

    @property
    def tried_all(self) -> bool:
        return len(self.failing) == math.prod(len(each.values) for each in self.parameters)

    def run(self, games: int, most: int) -> list[Edit]:
        """The edits, each the most useful after those before it."""
        say(f"Trying settings of {amount(len(self.parameters), 'number')}.")
        best, places = tuple(each.value for each in self.parameters), list(range(len(self.parameters)))
        edits, more = dict[int, Edit](), games * _FINAL_FACTOR
        while places := [place for place in places if len(edits) < most or place in edits]:
            moved = {place: self._best_along(best, place, games) for place in places}
            places = sorted(places, key=lambda place: self._cost(moved[place], games))[:_KEPT]
            place = min(places, key=lambda place: self._cost(moved[place], more))
            if self._cost(moved[place], more) >= self._cost(best, more):
                break
            before, after = (self._shortfalls(each, more) or {} for each in (best, moved[place]))
            gains = {name: before[name] - after[name] for name in before}
            best = moved[place]
            edit = replace(
                self._edit(place, best[place]), gain=sum(gains.values()), mends=max(gains, key=gains.__getitem__)
            )
            edits[place] = replace(edits.get(place, edit), changes=edit.changes, size=edit.size)
        return [edit for edit in edits.values() if edit.size]

    def _best_along(self, start: Setting, place: int, games: int) -> Setting:
        settings = [(*start[:place], value, *start[place + 1 :]) for value in self.parameters[place].values]
        own, low, high = settings.index(start), 0, len(settings) - 1
        tried = {max(low, own - 1), own, min(high, own + 1)}
        while True:
            tried |= set(np.linspace(low, high, _POINTS).round().astype(int).tolist())
            best = min(sorted(tried), key=lambda number: self._cost(settings[number], games))
            low = max((each for each in tried if each < best), default=best)
            high = min((each for each in tried if each > best), default=best)
            if set(range(low, high + 1)) <= tried:
                return settings[best]

    def _edit(self, place: int, value: int) -> Edit:
        parameter = self.parameters[place]
        return Edit("numbers", parameter.key, ((parameter.key, value),), abs(value - parameter.value))

    def edits(self, setting: Setting) -> list[Edit]:
        return [edit for place, value in enumerate(setting) if (edit := self._edit(place, value)).size]

    def _cost(self, setting: Setting, games: int) -> float:
        if (shortfalls := self._shortfalls(setting, games)) is None:
            return math.inf
        return sum(shortfalls.values()) + sum(each.cost for each in self.edits(setting))

    def _shortfalls(self, setting: Setting, games: int) -> dict[str, float] | None:
        """None if no game can be played by those rules."""
        aim = self._trials.aim
        if (setting, games) not in self.shortfalls:
            try:
                matches = aim.matches(self.edits(setting), self._seed)
            except BadInput:
                self.shortfalls[setting, games] = None
                return None
            evidence = self._trials.play(matches, games, self._areas).evidence
            self.shortfalls[setting, games] = aim.shortfalls(evidence, with_ends=True)
            self.failing[setting] = {
                each.topic for table in enumerate(evidence) for each in aim.judged(*table) if each.fails
            }
        return self.shortfalls[setting, games]
