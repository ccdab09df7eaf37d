"""Editing numbers whose effect only play can show. Every candidate plays the same deals, and CMA-ES picks them."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from cmaes import CMAwM

from kanbansim.errors import BadInput
from kanbansim.measures.family import Need
from kanbansim.rules.phrases import amount
from kanbansim.simulation.progress import say
from kanbansim.studies.rebalance.aims import Aim, Miss
from kanbansim.studies.rebalance.bench import Bench
from kanbansim.studies.rebalance.edits import Edit, cost_of
from kanbansim.studies.rebalance.varying import Dial

MOST_DIALS = 40
_LEAST_TRIES, _TRIES_A_DIAL = 50, 8
_FINALISTS = 4
_FINAL_FACTOR = 6  # they play so many times as many games, since the best of many owes much to luck
_MOST_GENERATIONS = 100  # the last ones mostly repeat candidates, which costs nothing
_FIRST_STEP = 0.25  # of each range

_Values = tuple[int, ...]  # one for each dial


class NumberSearch:
    def __init__(
        self, aim: Aim, needs: Sequence[Sequence[Need]], dials: list[Dial], most_edits: int, bench: Bench, seed: int
    ) -> None:
        self.aim, self.needs, self.dials, self.most_edits = aim, needs, dials, most_edits
        self.bench, self.seed = bench, seed
        self.misses: dict[_Values, list[dict[str, Miss]]] = {}  # of each candidate, at each table
        self._own = tuple(dial.value for dial in dials)
        self._budget = _LEAST_TRIES + _TRIES_A_DIAL * len(dials)
        self._costs: dict[tuple[_Values, int], float] = {}
        every = list(itertools.islice(self._all_within_cap(), self._budget + 1))
        self._all = every if len(every) <= self._budget else []

    @property
    def tried_all(self) -> bool:
        return bool(self._all)

    def run(self, games: int) -> list[Edit]:
        """The edits, each the most useful after those before it."""
        say(f"Trying up to {len(self._all) or self._budget} settings of {amount(len(self.dials), 'number')}.")
        for values in self._all or (self._own, *self._single_steps()):
            self._cost(values, games)
        if not self._all:
            self._evolve(games)
        more = games * _FINAL_FACTOR
        finalists = sorted(self.misses, key=lambda values: self._cost(values, games))[:_FINALISTS]
        best = min((self._own, *finalists), key=lambda values: self._cost(values, more))
        while (smaller := min((best, *self._smaller(best)), key=lambda values: self._cost(values, more))) != best:
            best = smaller
        so_far, edits = self._own, []
        while steps := [_with(so_far, place, value) for place, value in enumerate(best) if value != so_far[place]]:
            so_far = min(steps, key=lambda values: self._cost(values, games))
            edits += [edit for edit in self.edits(so_far) if edit not in edits]
        return edits

    def edits(self, values: _Values) -> list[Edit]:
        changed = ((dial, value) for dial, value in zip(self.dials, values, strict=True) if value != dial.value)
        return [Edit("numbers", dial.key, dial.value, value, abs(value - dial.value)) for dial, value in changed]

    def _cost(self, values: _Values, games: int) -> float:
        if (values, games) not in self._costs:
            edits = self.edits(values)
            try:
                matches = self.aim.matches(edits, self.seed)
            except BadInput:  # no game can be played by these rules
                self._costs[values, games] = math.inf
                return math.inf
            trials = self.bench.trials(f"Setting {len(self._costs) + 1}", matches, games, self.needs)
            self._costs[values, games] = self.aim.shortfall(trials) + cost_of(edits)
            self.misses[values] = [self.aim.misses(table, trial.evidence) for table, trial in enumerate(trials)]
            if len(self._costs) % 10 == 0:
                say(f"Tried {len(self._costs)} settings.")
        return self._costs[values, games]

    def _all_within_cap(self) -> Iterator[_Values]:
        for count in range(min(self.most_edits, len(self.dials)) + 1):
            for places in itertools.combinations(range(len(self.dials)), count):
                yield from itertools.product(
                    *(
                        [value for value in dial.values if (value != dial.value) == (place in places)]
                        for place, dial in enumerate(self.dials)
                    )
                )

    def _single_steps(self) -> Iterator[_Values]:
        """The smallest edits, which a search in many directions at once would seldom try alone."""
        for place, dial in enumerate(self.dials):
            own = dial.values.index(dial.value)
            yield from (_with(self._own, place, value) for value in dial.values[max(0, own - 1) : own + 2])

    def _smaller(self, values: _Values) -> Iterator[_Values]:
        """With one edit undone, or one step nearer to that."""
        for place, (dial, value) in enumerate(zip(self.dials, values, strict=True)):
            if value != dial.value:
                nearer = dial.values[dial.values.index(value) + (1 if value < dial.value else -1)]
                yield from (_with(values, place, each) for each in (dial.value, nearer))

    def _evolve(self, games: int) -> None:
        """Each range is scaled to run from 0 to 1. It starts from the best single step."""
        steps = np.array([len(dial.values) - 1 for dial in self.dials])

        def point_of(values: _Values) -> np.ndarray:
            return np.array([dial.values.index(value) for dial, value in zip(self.dials, values, strict=True)]) / steps

        start = point_of(min(self.misses, key=lambda values: self._cost(values, games)))
        bounds = np.array([[0.0, 1.0]] * len(steps))
        search = CMAwM(start, _FIRST_STEP, bounds, 1 / steps, seed=self.seed % 2**32)
        for _ in range(_MOST_GENERATIONS):
            if len(self.misses) + search.population_size > self._budget or search.should_stop():
                return
            told = []
            for _ in range(search.population_size):
                point, raw = search.ask()
                places = np.rint(point * steps).astype(int).clip(0, steps)
                kept = np.argsort(-np.abs(point - point_of(self._own)), kind="stable")[: self.most_edits]
                values = tuple(
                    dial.values[places[each]] if each in kept else dial.value for each, dial in enumerate(self.dials)
                )
                told.append((raw, min(self._cost(values, games), 1e9)))
            search.tell(told)


def _with(values: _Values, place: int, value: int) -> _Values:
    return (*values[:place], value, *values[place + 1 :])
