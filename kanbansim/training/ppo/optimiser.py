"""Adam's step for the features' rows, and rounding the weights into a network that plays."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.learned.action_features import ACTION_ROWS
from kanbansim.bots.learned.network import FIRST, KEY, SECOND, STEPS, VALUES, Network
from kanbansim.bots.learned.position_features import POSITION_ROWS
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import seen_as
from kanbansim.compiler.records import Record, Singles, dtype_of
from kanbansim.compiler.vectors import as_shorts, multiply_add, row, square_root, store_row, zeros_like
from kanbansim.training.ppo.gradient import Weights

LINES = (POSITION_ROWS * FIRST + ACTION_ROWS * KEY) // VALUES  # that the features' rows fill
TINY = 1e-12  # keeps the running means clear of subnormal numbers, which are a hundred times as slow


class _Lines(Record):
    """The same memory as `Weights`."""

    lines: Annotated[Singles, dtype_of(Weights).itemsize // (4 * VALUES), VALUES]


class Learner(Record):
    weights: Weights
    mean_slope: Weights  # of the gradient, lately
    mean_square: Weights


class Step(Record):
    rate: float  # for the features' rows
    layer_rate: float
    factor_rate: float
    mean_memory: float  # β1
    square_memory: float  # β2
    square_bias: float  # the share of `mean_square` that has been filled so far
    floor: float  # ε
    decay: float  # of each weight, times the rate


AS_LINES = dtype_of(_Lines)


@entry
def descend(learner: Learner, gradients: Sequence[Weights], step: Step, first: int, last: int) -> None:
    """Apply the sum of the gradients to a range of the weights' lines, and clear them there."""
    weights, means = seen_as(learner.weights, AS_LINES).lines, seen_as(learner.mean_slope, AS_LINES).lines
    squares = seen_as(learner.mean_square, AS_LINES).lines
    mean_memory, square_memory, unbias = step.mean_memory, step.square_memory, 1 / step.square_bias
    floor, decay, rate = step.floor, step.decay, step.rate
    for line in range(first, last):
        slope = zeros_like(row(weights, line)) + TINY
        for number in range(len(gradients)):
            gradient = seen_as(gradients[number], AS_LINES).lines
            slope = slope + row(gradient, line)
            store_row(gradient, line, zeros_like(slope))
        mean = multiply_add(row(means, line) - slope, mean_memory, slope)
        square = multiply_add(row(squares, line) - slope * slope, square_memory, slope * slope)
        store_row(means, line, mean)
        store_row(squares, line, square)
        direction = mean / (square_root(square * unbias) + floor)
        store_row(weights, line, multiply_add(direction, -rate, row(weights, line) * (1 - rate * decay)))


@entry
def round_weights(network: Network, weights: Weights) -> None:
    for number in range(1, POSITION_ROWS):
        store_row(network.position, number, as_shorts(row(weights.position, number) * STEPS))
    for number in range(1, ACTION_ROWS):
        store_row(network.action, number, as_shorts(row(weights.action, number) * STEPS))
    for number in range(FIRST + 1):
        store_row(network.second, number, row(weights.second, number))
    for number in range(SECOND + 1):
        store_row(network.query, number, row(weights.query, number))
        store_row(network.values, number, row(weights.values, number))
