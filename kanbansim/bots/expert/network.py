"""The expert's value network: a seat's final lead over its rivals' mean, in PP. scripts/fit_expert.py fits it."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from kanbansim.bots.expert.features import FEATURE_COUNT, FEATURES, describe
from kanbansim.bots.heuristic.calendar import Calendar, read_calendar
from kanbansim.bots.heuristic.weights import WEIGHTS
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local, seen_as
from kanbansim.compiler.records import Ints, Record, Singles, blanks, dtype_of
from kanbansim.compiler.row_sums import sum_rows
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State

FIRST, SECOND = 64, 32  # the units in each hidden layer
OUTPUT_PP = 10
_FIRED, _RANK_PP = -40.0, 10


class Network(Record):
    """Each layer's last row is its bias."""

    first: Annotated[Singles, FEATURE_COUNT + 1, FIRST]
    second: Annotated[Singles, FIRST + 1, SECOND]
    output: Annotated[Singles, SECOND + 1, 1]


class Inputs(Record):
    """The same memory as `Features`."""

    numbers: Annotated[Singles, FEATURE_COUNT]


class _Layers(Record):
    first: Annotated[Singles, FIRST]
    second: Annotated[Singles, SECOND]
    output: Annotated[Singles, 1]
    active: Annotated[Ints, FEATURE_COUNT + 1]


INPUTS, _LAYERS, CALENDAR = dtype_of(Inputs), dtype_of(_Layers), dtype_of(Calendar)


def network_file(solo: bool) -> Path:
    return Path(__file__).parents[1] / "presets" / ("expert-solo.npz" if solo else "expert.npz")


@cache
def shipped_network(solo: bool) -> Any:
    network = blanks(Network, 1)
    with np.load(network_file(solo)) as layers:
        for name in network.dtype.names or ():
            network[name] = layers[name]
    return network[0]


@kernel
def final_lead(state: State, rules: Rules, seat: int) -> float:
    """What the network forecasts, once the game is over. Solo, that is the score, with the win and the rank added."""
    player = state.players[seat]
    if state.player_count == 1:
        return _FIRED if player.fired else player.pp + _RANK_PP * (state.solo.rank + 1.0)
    total = 0
    for other in range(state.player_count):
        total += state.players[other].pp
    return (player.pp * state.player_count - total) / (state.player_count - 1)


@kernel
def network_calendar(calendar: Calendar, state: State, rules: Rules) -> None:
    """With fixed guesses, so that retuning the heuristic leaves the network's inputs as they were."""
    guesses = local(WEIGHTS)
    guesses.claim_rate, guesses.queue_pace, guesses.patience, guesses.meeting_fade = 0.7, 0.4, 2.0, 0.4
    read_calendar(calendar, state, rules, guesses)


@entry
def read_inputs(inputs: Inputs, state: State, rules: Rules, seat: int) -> float:
    """Returns the lead in banked PP."""
    calendar = local(CALENDAR)
    network_calendar(calendar, state, rules)
    return describe(seen_as(inputs, FEATURES), state, rules, calendar, seat)


@kernel
def expected_lead(network: Network, state: State, rules: Rules, seat: int) -> float:
    inputs, layers = local(INPUTS), local(_LAYERS)
    lead = read_inputs(inputs, state, rules, seat)
    _layer(layers.first, inputs.numbers, network.first, layers.active, -1e30)
    _layer(layers.second, layers.first, network.second, layers.active, 0.0)
    _layer(layers.output, layers.second, network.output, layers.active, 0.0)
    return lead + OUTPUT_PP * float(layers.output[0])


@kernel
def _layer(outputs: Singles, inputs: Singles, weights: Singles, active: Ints, floor: float) -> None:
    """Inputs at or below `floor` count as 0: that is the rectifier, and it skips half the rows."""
    count = 0
    for row in range(len(inputs)):
        active[count] = row
        count += (inputs[row] > floor) & (inputs[row] != 0)
    sum_rows(outputs, inputs, weights, active, count)
