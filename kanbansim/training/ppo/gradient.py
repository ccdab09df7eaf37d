"""What a game teaches: the gradient of the PPO loss, written by hand because that is several times as fast.

A decision's loss is the sum of five terms, all in PP:

    - the advantage, times the ratio of the action's chance now to its chance when played, clipped as in PPO
    - the entropy of the chances, times a bonus for that sort of decision
    + half the squared error of the expected reward, times `value_weight`
    + the cross-entropy of the win chance, times `win_weight`
    + the first layer's activity, times `sparsity`: a unit at rest takes no time
"""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from kanbansim.bots.learned.action_features import ACTION_ROWS
from kanbansim.bots.learned.network import (
    CORRECTION,
    CORRECTION_PP,
    FIRST,
    KEY,
    LARGE,
    OUTPUTS,
    SECOND,
    UNITS,
    VALUES,
    WIN_BASE,
    WIN_SLOPE,
    Outputs,
    Units,
)
from kanbansim.bots.learned.position import SLOTS
from kanbansim.bots.learned.position_features import POSITION_ROWS
from kanbansim.bots.learned.sheet import FLAG
from kanbansim.compiler.bits import members
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Reals, Record, Shorts, Singles, dtype_of
from kanbansim.compiler.vectors import (
    WORD,
    Vector,
    as_set,
    clipped,
    multiply_add,
    only,
    row,
    store,
    store_row,
    total,
    vector,
    zeros_like,
)
from kanbansim.engine.actions import MAX_ACTIONS
from kanbansim.training.ppo.trajectory import Decision, Trajectory


class Weights(Record):
    """A Network before its features' rows are rounded. A gradient has the same shape."""

    position: Annotated[Singles, POSITION_ROWS, FIRST]
    action: Annotated[Singles, ACTION_ROWS, KEY]
    second: Annotated[Singles, FIRST + 1, SECOND]
    query: Annotated[Singles, SECOND + 1, KEY]
    values: Annotated[Singles, SECOND + 1, VALUES]


class Objective(Record):
    entropy_pp: Annotated[Reals, 3]  # by what the decision is about
    trust: float  # how far an action's chance may move, as a share of itself
    value_weight: float
    win_weight: float
    sparsity: float


class Totals(Record):
    """Over decisions."""

    decisions: float
    loss: float
    entropy: float
    squared_error: float
    clipped: float
    active_units: float


class _Thread(Record):
    """One seat's way through a game.

    A feature stays active for many decisions in a row. So its row of the gradient gets the running total of the first
    layer's errors when it leaves, less that total when it came, in place of an addition at every decision.
    """

    sums: Annotated[Singles, FIRST]
    errors: Annotated[Singles, FIRST]
    rows: Annotated[Shorts, SLOTS]


class _Actions(Record):
    keys: Annotated[Singles, MAX_ACTIONS, KEY]
    scores: Annotated[Reals, MAX_ACTIONS]
    chances: Annotated[Reals, MAX_ACTIONS]
    errors: Annotated[Reals, MAX_ACTIONS]  # the loss's slope in each score


_THREAD, _ACTIONS = dtype_of(_Thread), dtype_of(_Actions)


@entry
def add_gradient(
    gradient: Weights,
    totals: Totals,
    weights: Weights,
    objective: Objective,
    trajectories: Sequence[Trajectory],
    first: int,
    step: int,
) -> None:
    """Of every `step`th trajectory, so that several threads can share them."""
    for number in range(first, len(trajectories), step):
        _learn_from(gradient, totals, weights, objective, trajectories[number])


@kernel
def _learn_from(
    gradient: Weights, totals: Totals, weights: Weights, objective: Objective, trajectory: Trajectory
) -> None:
    thread, units, outputs, errors, actions = (
        local(_THREAD),
        local(UNITS),
        local(OUTPUTS),
        local(OUTPUTS),
        local(_ACTIONS),
    )
    for seat in range(trajectory.player_count):
        clear(thread)
        for number in range(trajectory.decision_count):
            decision = trajectory.decisions[number]
            if decision.seat == seat:
                _move_on(thread, gradient, weights, trajectory, number)
                _forward(outputs, units, thread, weights)
                _score(actions, outputs, weights, trajectory, decision)
                _policy_errors(actions, totals, objective, decision)
                _value_errors(errors, totals, outputs, objective, decision, trajectory.wins[seat])
                _back_through_actions(gradient, errors, actions, outputs, trajectory, decision)
                _back_through_layers(gradient, thread, totals, errors, units, weights, objective.sparsity)
        for slot in range(SLOTS):
            if thread.rows[slot]:
                _add_to_row(gradient.position, thread.rows[slot], vector(thread.errors), 1.0)


@kernel
def _add_to_row(table: Singles, number: int, values: Vector, factor: float) -> None:
    store_row(table, number, multiply_add(values, factor, row(table, number)))


@kernel
def _move_on(thread: _Thread, gradient: Weights, weights: Weights, trajectory: Trajectory, number: int) -> None:
    sums, errors, changed = (
        vector(thread.sums),
        vector(thread.errors),
        row(trajectory.slots, number) != vector(thread.rows),
    )
    for word in range(SLOTS // WORD):
        for lane in members(as_set(changed, word)):
            old, new = thread.rows[word * WORD + lane], trajectory.slots[number, word * WORD + lane]
            if old:
                sums = sums - row(weights.position, old)
                _add_to_row(gradient.position, old, errors, 1.0)
            if new:
                sums = sums + row(weights.position, new)
                _add_to_row(gradient.position, new, errors, -1.0)
    store(thread.sums, sums)
    store(thread.rows, row(trajectory.slots, number))


@kernel
def _forward(outputs: Outputs, units: Units, thread: _Thread, weights: Weights) -> None:
    second = row(weights.second, FIRST)
    store(units.first, vector(thread.sums))
    for word in range(FIRST // WORD):
        for lane in members(as_set(vector(units.first) > 0, word)):
            second = multiply_add(row(weights.second, word * WORD + lane), units.first[word * WORD + lane], second)
    store(units.second, second)
    query, values = row(weights.query, SECOND), row(weights.values, SECOND)
    for unit in members(as_set(second > 0, 0)):
        query = multiply_add(row(weights.query, unit), units.second[unit], query)
        values = multiply_add(row(weights.values, unit), units.second[unit], values)
    store(outputs.query, query)
    store(outputs.values, values)


@kernel
def _score(actions: _Actions, outputs: Outputs, weights: Weights, trajectory: Trajectory, decision: Decision) -> None:
    for number in range(decision.action_count):
        key, action = zeros_like(vector(outputs.query)), decision.first_action + number
        for feature in range(trajectory.starts[action], trajectory.starts[action + 1]):
            key = multiply_add(row(weights.action, trajectory.rows[feature]), trajectory.amounts[feature], key)
        key = clipped(key * (1 / FLAG), 0, LARGE)
        store_row(actions.keys, number, key)
        actions.scores[number] = total(key * vector(outputs.query))


@kernel
def _policy_errors(actions: _Actions, totals: Totals, objective: Objective, decision: Decision) -> None:
    count, top, odds, entropy = decision.action_count, -1e30, 0.0, 0.0
    for number in range(count):
        top = max(top, actions.scores[number])
    for number in range(count):
        actions.chances[number] = math.exp(actions.scores[number] - top)
        odds += actions.chances[number]
    top += math.log(odds)
    for number in range(count):
        actions.chances[number] /= odds
        entropy -= actions.chances[number] * (actions.scores[number] - top)
    ratio, advantage = actions.chances[decision.chosen] / decision.chance, decision.advantage
    bounded = min(ratio, 1 + objective.trust) if advantage > 0 else max(ratio, 1 - objective.trust)
    pull, bonus = advantage * ratio * (bounded == ratio), objective.entropy_pp[decision.about]
    for number in range(count):
        chance, logarithm = actions.chances[number], actions.scores[number] - top
        actions.errors[number] = pull * (chance - (number == decision.chosen)) + bonus * chance * (logarithm + entropy)
    totals.decisions += 1
    totals.loss -= advantage * bounded + bonus * entropy
    totals.entropy += entropy
    totals.clipped += bounded != ratio


@kernel
def _value_errors(
    errors: Outputs, totals: Totals, outputs: Outputs, objective: Objective, decision: Decision, win: float
) -> None:
    values, lead = outputs.values, decision.forecast / CORRECTION_PP
    error = decision.forecast + CORRECTION_PP * values[CORRECTION] - decision.target
    odds = max(-30.0, min(30.0, values[WIN_BASE] + lead * values[WIN_SLOPE]))
    chance = 1 / (1 + math.exp(-odds))
    store(errors.values, zeros_like(vector(values)))
    errors.values[CORRECTION] = objective.value_weight * CORRECTION_PP * error
    errors.values[WIN_BASE] = objective.win_weight * (chance - win)
    errors.values[WIN_SLOPE] = objective.win_weight * (chance - win) * lead
    totals.loss += objective.value_weight * error * error / 2 + objective.win_weight * (
        odds * (1 - win) - math.log(chance)
    )
    totals.squared_error += error * error


@kernel
def _back_through_actions(
    gradient: Weights, errors: Outputs, actions: _Actions, outputs: Outputs, trajectory: Trajectory, decision: Decision
) -> None:
    for_query = zeros_like(vector(outputs.query))
    for number in range(decision.action_count):
        key, error, action = row(actions.keys, number), actions.errors[number], decision.first_action + number
        for_query = multiply_add(key, error, for_query)
        for_key = only(key > 0, vector(outputs.query)) * np.float32(error / FLAG)
        for feature in range(trajectory.starts[action], trajectory.starts[action + 1]):
            _add_to_row(gradient.action, trajectory.rows[feature], for_key, trajectory.amounts[feature])
    store(errors.query, for_query)


@kernel
def _back_through_layers(
    gradient: Weights, thread: _Thread, totals: Totals, errors: Outputs, units: Units, weights: Weights, sparsity: float
) -> None:
    for_query, for_values, slopes = vector(errors.query), vector(errors.values), local(UNITS)
    store(slopes.second, zeros_like(vector(slopes.second)))
    _add_to_row(gradient.query, SECOND, for_query, 1.0)
    _add_to_row(gradient.values, SECOND, for_values, 1.0)
    for unit in members(as_set(vector(units.second) > 0, 0)):
        _add_to_row(gradient.query, unit, for_query, units.second[unit])
        _add_to_row(gradient.values, unit, for_values, units.second[unit])
        slopes.second[unit] = total(row(weights.query, unit) * for_query) + total(
            row(weights.values, unit) * for_values
        )
    for_second = vector(slopes.second)
    _add_to_row(gradient.second, FIRST, for_second, 1.0)
    for word in range(FIRST // WORD):
        for lane in members(as_set(vector(units.first) > 0, word)):
            unit = word * WORD + lane
            _add_to_row(gradient.second, unit, for_second, units.first[unit])
            thread.errors[unit] += total(row(weights.second, unit) * for_second) + np.float32(sparsity)
            totals.loss += sparsity * units.first[unit]
            totals.active_units += 1
