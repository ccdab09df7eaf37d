import numpy as np
import pytest

from kanbansim.bots.learned.network import Network
from kanbansim.bots.loading import load_bot
from kanbansim.compiler.records import blank, blanks
from kanbansim.simulation.match import Match
from kanbansim.training.ppo.curriculum import LEARNER, Batch
from kanbansim.training.ppo.gradient import Objective, Totals, Weights, add_gradient
from kanbansim.training.ppo.optimiser import LINES, Step, descend, round_weights
from kanbansim.training.ppo.selfplay import new_learner
from kanbansim.training.ppo.soap import Soap

LAYERS = ("position", "action", "second", "query", "values")


@pytest.fixture(scope="module")
def network():
    return load_bot("learned", 4).parameters.network.networks


@pytest.fixture(scope="module")
def trajectories(network):
    return Batch(network, [Match.of(3)], np.full((1, 4), LEARNER), 0, (0.85, 0.85)).play(0, 1)


def gradient_of(weights, trajectories, trust=100.0):
    objective, gradients, totals = blank(Objective), blanks(Weights, 1), blank(Totals)
    objective.entropy_pp[:], objective.trust = (0.3, 0.6, 0.8), trust
    objective.value_weight, objective.win_weight, objective.sparsity = 0.2, 2.0, 0.05
    add_gradient(gradients[0], totals, weights, objective, trajectories, 0, 1)
    return gradients[0], totals


@pytest.mark.parametrize("trust", [100.0, 0.2])
@pytest.mark.parametrize("layer", LAYERS)
def test_the_gradient_is_the_slope_of_the_loss(layer, trust, network, trajectories):
    """Along a direction of its own in each layer, from weights that are off those that played, as in a later pass."""
    weights, chance = new_learner(network[0], 0)[0].weights, np.random.default_rng(1)
    weights.action[1:] += chance.normal(0, 0.03, weights.action[1:].shape)
    weights.position[1:] += chance.normal(0, 0.003, weights.position[1:].shape)
    gradient, totals = gradient_of(weights, trajectories, trust)
    assert (totals.clipped > 0) == (trust < 1)
    # Unit length, and leaning towards the gradient, so that the slope stands well clear of rounding.
    direction = np.sign(gradient[layer]) * chance.uniform(-0.5, 1.5, gradient[layer].shape)
    direction /= np.linalg.norm(direction)
    start, losses = weights[layer].copy(), []
    for step in (2e-3, -2e-3):
        weights[layer][:] = start + step * direction
        losses.append(gradient_of(weights, trajectories, trust)[1].loss)
    assert (losses[0] - losses[1]) / 4e-3 == pytest.approx((gradient[layer] * direction).sum(), rel=0.02)


def test_training_sees_the_same_chances_and_values_as_play(network, trajectories):
    totals = gradient_of(new_learner(network[0], 0)[0].weights, trajectories, trust=0.02)[1]
    decisions = trajectories[0].decisions[: trajectories[0].decision_count]
    assert totals.decisions == len(decisions) > 100
    assert totals.clipped == 0
    assert totals.squared_error == pytest.approx((decisions["advantage"] ** 2).sum(), rel=1e-3)


def a_step():
    step = blank(Step)
    step.rate, step.layer_rate, step.floor = 0.1, 0.01, 0.5
    step.mean_memory, step.square_memory, step.square_bias = 0.9, 0.99, 0.01
    return step


def random_gradients():
    gradients = blanks(Weights, 2)
    gradients.view(np.float32)[:] = np.random.default_rng(0).normal(size=gradients.view(np.float32).shape)
    return gradients


def test_a_step_of_the_features_is_adams(network):
    learner, gradients, tables = new_learner(network[0], 0)[0], random_gradients(), ("position", "action")
    slopes = {table: gradients[table].sum(axis=0) for table in tables}
    before = {table: learner.weights[table].copy() for table in tables}
    descend(learner, gradients, a_step(), 0, LINES)
    for table in tables:
        moved = 0.1 * 0.1 * slopes[table] / (np.abs(slopes[table]) + 0.5)
        assert np.allclose(learner.weights[table], before[table] - moved, atol=1e-5), table
        assert not gradients[table].any()


@pytest.mark.parametrize("layer", ["second", "query", "values"])
def test_a_layers_first_step_is_adams_along_the_gradients_singular_vectors(network, layer):
    learner, gradients = new_learner(network[0], 0)[0], random_gradients()
    inputs, slopes, outputs = np.linalg.svd(gradients[layer].sum(axis=0), full_matrices=False)
    before = learner.weights[layer].copy()
    Soap(learner, layer).descend(gradients, a_step(), 1)
    moved = 0.01 * 0.1 * (inputs * (slopes / (slopes + 0.5))) @ outputs
    assert np.allclose(before - learner.weights[layer], moved, atol=np.abs(moved).max() / 20)
    assert not gradients[layer].any()


def test_starting_from_a_network_loses_nothing(network):
    again = blanks(Network, 1)
    round_weights(again[0], new_learner(network[0], 0)[0].weights)
    assert [layer for layer in LAYERS if not np.array_equal(again[layer], network[layer])] == []
