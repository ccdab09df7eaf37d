"""Fitting the heuristic's weights with CMA-ES, against a pool of opponents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from cmaes import SepCMA

from kanbansim.bots.heuristic.weights import WEIGHT_NAMES, WEIGHT_SCALES
from kanbansim.bots.loading import Bot
from kanbansim.bots.settings import MOST_WEIGHT
from kanbansim.rules.phrases import amount
from kanbansim.rules.terms import SOURCE_NAMES
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.match import Match
from kanbansim.simulation.tables import leads
from kanbansim.simulation.workers import Workers

WIN_PP = 10  # what a win adds to a candidate's lead: the lead is less noisy, but winning is the aim
_AVERAGED = 0.25  # the result is the mean of this last share of the generations, which smooths their noise
_SLOPE_STEP = 0.7  # the difference between early and late weights moves less than their mean


@dataclass(frozen=True)
class Budget:
    generations: int
    population: int
    games: int  # a generation
    step: float

    def __str__(self) -> str:
        generations = amount(self.generations, "generation")
        return f"{generations} of {self.games:,} games, with {self.population} candidates each"


class Tuner:
    """None in the pool stands for another candidate of the same generation, so one game can try several."""

    def __init__(self, match: Match, start: Bot, pool: Sequence[Bot | None], budget: Budget) -> None:
        self.match, self.start, self.pool, self.budget = match, start, pool, budget
        self.history: list[list[float]] = []  # each generation's fitnesses, from which `learn` rebuilds the search
        self._means: list[Any] = []
        self._search = SepCMA(
            np.zeros(2 * len(WEIGHT_NAMES)), budget.step, population_size=budget.population, seed=match.seed % 2**32
        )
        self._points = self._ask()

    def generations(self, workers: Workers) -> Iterator[None]:
        """Learn from the rest of the budget, with a pause after each generation."""
        while len(self.history) < self.budget.generations:
            self.learn(self.try_generation(workers))
            yield

    def try_generation(self, workers: Workers) -> list[float]:
        """The fitness of each candidate."""
        population, players, games = self.budget.population, self.match.players, self.budget.games
        chance = np.random.default_rng([self.match.seed, len(self.history)])
        drawn = chance.integers(len(self.pool), size=(games, players))
        is_candidate = np.array([bot is None for bot in self.pool])[drawn]
        is_candidate[np.arange(games), np.arange(games) // population % players] = True
        seatings = population + drawn
        seatings[is_candidate] = chance.permutation(np.arange(is_candidate.sum()) % population)
        bots = (*map(self._bot, self._points), *(bot or self.start for bot in self.pool))
        seed = int(chance.integers(MOST_SEED // 2, MOST_SEED))  # far from any that people type
        lottery = Match(self.match.rule_set, players, bots, tuple(map(tuple, seatings.tolist())), 1, seed)
        fitness = self._fitness(workers.play(lottery, 0, games)["seats"][:, :players])
        tried = seatings[is_candidate]
        return (np.bincount(tried, fitness[is_candidate]) / np.bincount(tried)).tolist()

    def learn(self, fitness: list[float]) -> None:
        self._search.tell([(point, -worth) for point, worth in zip(self._points, fitness, strict=True)])
        self.history.append(fitness)
        self._points = self._ask()
        self._means.append(np.mean(self._points, axis=0))

    def result(self) -> Bot:
        return self._bot(np.mean(self._means[-max(1, round(_AVERAGED * len(self._means))) :], axis=0))

    def _ask(self) -> list[Any]:
        return [self._search.ask() for _ in range(self.budget.population)]

    def _bot(self, point: Any) -> Bot:
        mean, slope = point.reshape(2, -1, 1)
        weights = self.start.weight_array + np.array(WEIGHT_SCALES)[:, None] * (mean + _SLOPE_STEP * slope * [1, -1])
        pairs = weights.clip(-MOST_WEIGHT, MOST_WEIGHT).round(3).tolist()
        return self.start.changed(weights=dict(zip(WEIGHT_NAMES, pairs, strict=True)))

    def _fitness(self, seats: Any) -> Any:
        # Solo, a loss counts as 0 PP whenever it came, and the win weighs more, since being fired is so common.
        lead = leads(seats["pp"]) if self.match.players > 1 else seats["win"] * (seats["pp"] + 2 * WIN_PP)
        favours = np.array([self.start.parameters.favours.get(source, 0.0) for source in SOURCE_NAMES])
        return lead + WIN_PP * seats["win"] + seats["pp_from"] @ favours
