"""Teaching a network by self-play, with proximal policy optimisation (PPO).

Each round plays a batch of games with the network as it stands, and then takes a few steps through them.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from kanbansim.bots.learned.files import LAYERS
from kanbansim.bots.learned.network import FIRST, STEPS, Network
from kanbansim.bots.learned.policy import OPENING_PP
from kanbansim.compiler.records import blank, blanks
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.simulation.workers import Workers, cut
from kanbansim.training.ppo.curriculum import LEARNER, Batch, Curriculum
from kanbansim.training.ppo.feature_factoriser import axes_in_shares, descend_factors
from kanbansim.training.ppo.gradient import Objective, Totals, Weights, add_gradient
from kanbansim.training.ppo.optimiser import LINES, Learner, Step, descend, round_weights
from kanbansim.training.ppo.soap import Soap
from kanbansim.training.ppo.trajectory import OPENING, TASK, WORKSTATION, Trajectory

_MOST_STEP_GAMES = 96
_MOST_SHARES = 8  # of a step, each with a gradient of its own to be added up


@dataclass(frozen=True)
class Recipe:
    """A pair is a value at the start of the training and at its end. The defaults suit a new network."""

    rate: tuple[float, float] = (1.25e-3, 1.5e-5)  # for the features' rows
    layer_rate: float = 0.9  # for the other layers, as a share of that
    factor_rate: float = 0.9  # for the grids' factors, likewise
    first_step_games: int = 4  # steps then grow with the square root of the games played, as gains get finer
    round_steps: int = 6  # in each pass
    passes: int = 2  # over a round's games, which cost more to play than to learn from
    warm_up_steps: int = 30
    entropy_pp: tuple[float, float] = (0.6, 0.12)  # the bonus for exploring; it falls fastest at first
    workstation_entropy: float = 2.0  # times that for tasks
    memories: tuple[float, float] = (0.87, 0.82)  # λ, for advantages and for values
    trust: float = 0.2  # PPO's clip
    value_weight: float = 0.3
    win_weight: float = 0.3
    sparsity: float = 0.00015
    mean_memory: float = 0.9
    square_memory: float = 0.998
    floor: float = 1.0
    decay: float = 0.04


FROM_NOTHING = Recipe()
# At a new network's rate, the noise of the steps undoes as much of a trained one as they teach it.
FROM_A_NETWORK = Recipe(
    rate=(3.5e-4, 1e-5),
    layer_rate=1.0,
    first_step_games=18,
    round_steps=4,
    entropy_pp=(0.18, 0.1),
    memories=(0.79, 0.79),
    decay=0.08,
)


def new_learner(start: Network | None, seed: int) -> Any:
    """An array of one Learner, with a network's weights or with random ones."""
    learners = blanks(Learner, 1)
    weights, chance = learners[0].weights, np.random.default_rng([seed, 0])
    if start is None:
        weights.position[1:] = chance.normal(0, 0.015, weights.position[1:].shape)
        weights.action[1:] = chance.normal(0, 0.05, weights.action[1:].shape)
        weights.second[:-1] = chance.normal(0, np.sqrt(2 / FIRST), weights.second[:-1].shape)
        weights.query[:] = chance.normal(0, 0.05, weights.query.shape)
    else:
        weights.position[:], weights.action[:] = start.position / STEPS, start.action / STEPS
        weights.second[:], weights.query[:], weights.values[:] = start.second, start.query, start.values
    return learners


class SelfPlay:
    def __init__(self, curriculum: Curriculum, recipe: Recipe, learners: Any) -> None:
        self.curriculum, self.recipe, self.learners = curriculum, recipe, learners
        self.games = self.steps = 0  # so far
        self._networks, self._trajectories = (
            blanks(Network, 1),
            blanks(Trajectory, _MOST_STEP_GAMES * recipe.round_steps),
        )
        self.layers = [Soap(learners[0], layer) for layer in LAYERS]
        self._gradients = blanks(Weights, _MOST_SHARES)  # memory is taken only for those that are used

    def network(self) -> Network:
        round_weights(self._networks[0], self.learners[0].weights)
        return self._networks[0]

    def compile(self) -> None:
        """In this thread, where Ctrl-C can interrupt it."""
        learner, gradients = self.learners[0], self._gradients[:1]
        self.network()
        Batch(self._networks, self.curriculum.matches, np.full((1, MAX_PLAYERS), LEARNER), 0, (0, 0)).play(0, 1)
        add_gradient(gradients[0], blank(Totals), learner.weights, blank(Objective), self._trajectories[:0], 0, 1)
        descend(learner, gradients, blank(Step), 0, 0)
        descend_factors(learner, axes_in_shares(1)[0][:0], blank(Step))

    def play_round(self, workers: Workers) -> dict[str, float]:
        """Returns its totals, for the learning curve."""
        step_games = min(_MOST_STEP_GAMES, self.recipe.first_step_games + math.isqrt(self.games) // 14)
        count = min(step_games * self.recipe.round_steps, self.curriculum.games - self.games)
        chance = np.random.default_rng([self.curriculum.matches[0].seed, 1, self.games])
        self.network()
        practice = Batch(self._networks, *self.curriculum.draw(count, chance), self.games, self.recipe.memories)
        if workers.is_cluster:
            trajectories = workers.play(practice, 0, count)
        else:  # straight into the last round's memory, since a game's record is large
            trajectories, shares = self._trajectories[:count], cut(range(count), -(-count // workers.local_count))
            workers.side_by_side([partial(practice.play_into, trajectories[s.start : s.stop], s.start) for s in shares])
        totals = blanks(Totals, min(_MOST_SHARES, workers.local_count))
        for _ in range(self.recipe.passes):
            for games in cut(range(count), step_games):
                self._take_step(trajectories[games.start : games.stop], totals, workers)
        self.games += count
        return {name: float(totals[name].sum()) for name in totals.dtype.names} | _results(
            trajectories, practice.seatings
        )

    def _take_step(self, trajectories: Any, totals: Any, workers: Workers) -> None:
        recipe, learner, shares = self.recipe, self.learners[0], len(totals)
        objective, step, gradients = blank(Objective), blank(Step), self._gradients[:shares]
        done, (first, last) = self.games / self.curriculum.games, recipe.entropy_pp
        entropy = first * (last / first) ** math.sqrt(done)
        objective.entropy_pp[[TASK, WORKSTATION, OPENING]] = entropy, entropy * recipe.workstation_entropy, OPENING_PP
        objective.trust, objective.sparsity = recipe.trust, recipe.sparsity
        objective.value_weight, objective.win_weight = recipe.value_weight, recipe.win_weight

        def learn(share: int) -> None:
            add_gradient(gradients[share], totals[share], learner.weights, objective, trajectories, share, shares)

        workers.side_by_side([partial(learn, share) for share in range(shares)])
        self.steps += 1
        first, last = recipe.rate
        step.rate = (first + (last - first) * done) * min(1, self.steps / recipe.warm_up_steps)
        step.layer_rate, step.floor, step.decay = step.rate * recipe.layer_rate, recipe.floor, recipe.decay
        step.factor_rate = step.rate * recipe.factor_rate
        step.mean_memory, step.square_memory = recipe.mean_memory, recipe.square_memory
        step.square_bias = 1 - recipe.square_memory**self.steps
        ranges = cut(range(LINES), -(-LINES // shares))
        workers.side_by_side([partial(descend, learner, gradients, step, lines.start, lines.stop) for lines in ranges])
        for layer in self.layers:
            layer.descend(gradients, step, self.steps)
        workers.side_by_side([partial(descend_factors, learner, axes, step) for axes in axes_in_shares(shares)])


def _results(trajectories: Any, seatings: Any) -> dict[str, float]:
    """The learner's PP in every game, and its wins where it had opponents or played solo."""
    players = trajectories["player_count"][:, None]
    seated = np.arange(seatings.shape[1]) < players
    own = seated & (seatings == LEARNER)
    tested = own & ((seated & ~own).any(axis=1, keepdims=True) | (players == 1))
    return {
        "seats": own.sum(),
        "pp": trajectories["pp"][own].sum(),
        "tested_seats": tested.sum(),
        "wins": trajectories["wins"][tested].sum(),
        "par": (tested / players).sum(),
    }
