"""Sharing what is learned among the cells of a grid, as Stockfish's trainer does with its feature factoriser.

A factor is all the cells that have one value on one axis, such as holding 3 Books at any stage of the game. It takes a
step of Adam like a weight of its own, which moves all its cells alike. So a cell learns from the games of the others.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from kanbansim.bots.learned.action_features import ACTION_BLOCKS
from kanbansim.bots.learned.network import FIRST, KEY, VALUES
from kanbansim.bots.learned.position_features import POSITION_BLOCKS, POSITION_ROWS
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import seen_as
from kanbansim.compiler.records import Record, blanks
from kanbansim.compiler.vectors import multiply_add, row, square_root, store_row, zeros_like
from kanbansim.training.ppo.optimiser import AS_LINES, Learner, Step


class Axis(Record):
    """Of a grid, which lies in the lines of the weights from `start` to `end`."""

    start: int
    end: int
    length: int
    stride: int  # the lines from one of its values to the next
    width: int  # the lines of a cell


@cache
def axes_in_shares(shares: int) -> list[Any]:
    """An array of Axis for each thread. A grid's axes stay together, since they move the same weights."""
    grids = []
    for blocks, first, units in ((POSITION_BLOCKS, 0, FIRST), (ACTION_BLOCKS, POSITION_ROWS * FIRST // VALUES, KEY)):
        for block in blocks.values():
            sizes, width = list(block.axes.values()), units // VALUES
            start, end = first + block.rows.start * width, first + block.rows.stop * width
            axes = [(start, end, size, width * math.prod(sizes[n + 1 :]), width) for n, size in enumerate(sizes)]
            grids.append(axes if len(axes) > 1 else [])
    return [_as_records([axis for axes in grids[share::shares] for axis in axes]) for share in range(shares)]


def _as_records(axes: list[tuple[int, ...]]) -> Any:
    records = blanks(Axis, len(axes))
    records[:] = axes
    return records


@entry
def descend_factors(learner: Learner, axes: Sequence[Axis], step: Step) -> None:
    """A factor's running means are the sums of its cells', so it needs no memory of its own."""
    weights, means = seen_as(learner.weights, AS_LINES).lines, seen_as(learner.mean_slope, AS_LINES).lines
    squares, unbias = seen_as(learner.mean_square, AS_LINES).lines, 1 / step.square_bias
    for number in range(len(axes)):
        axis = axes[number]
        for value in range(axis.length):
            for offset in range(axis.width):
                start = axis.start + value * axis.stride + offset
                mean = square = zeros_like(row(means, start))
                for run in range(start, axis.end, axis.length * axis.stride):
                    for line in range(run, run + axis.stride, axis.width):
                        mean, square = mean + row(means, line), square + row(squares, line)
                direction = mean / (square_root(square * unbias) + step.floor)
                for run in range(start, axis.end, axis.length * axis.stride):
                    for line in range(run, run + axis.stride, axis.width):
                        store_row(weights, line, multiply_add(direction, -step.factor_rate, row(weights, line)))
