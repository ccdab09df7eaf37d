"""The network, and how it scores a decision.

The rows of a position's features are summed into a first layer, which feeds a second. From that come the position's
values and a query. The rows of an action's features are summed into a key, and the action's score is the dot product
of the query and its key. Sums of rows are whole numbers, so the first layer can be brought up to date exactly by the
few rows that changed since the seat's last decision.
"""

from typing import Annotated

from kanbansim.bots.learned.action_features import ACTION_ROWS
from kanbansim.bots.learned.position import SLOTS, Slots
from kanbansim.bots.learned.position_features import POSITION_ROWS
from kanbansim.bots.learned.sheet import FLAG, Sheet
from kanbansim.compiler.bits import members
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Record, Shorts, Singles, dtype_of
from kanbansim.compiler.vectors import (
    WORD,
    as_set,
    as_singles,
    clipped,
    row,
    store,
    total,
    vector,
    zeros_like,
)

FIRST, SECOND, KEY, VALUES = 128, 64, 64, 16
STEPS = 256  # a stored weight of a feature is a whole number of these to 1
LARGE = 30_000  # rectifiers have no upper limit that matters

# The values that are in use. The others only fill a vector register.
CORRECTION = 0  # to the forecast of the reward, in units of CORRECTION_PP
WIN_BASE, WIN_SLOPE = 1, 2  # the log odds of winning are the base, and the slope for each CORRECTION_PP forecast
CORRECTION_PP = 10.0


class Network(Record):
    """The last row of `second`, `query` and `values` is that layer's bias."""

    position: Annotated[Shorts, POSITION_ROWS, FIRST]
    action: Annotated[Shorts, ACTION_ROWS, KEY]
    second: Annotated[Singles, FIRST + 1, SECOND]
    query: Annotated[Singles, SECOND + 1, KEY]
    values: Annotated[Singles, SECOND + 1, VALUES]
    ignores_race: bool  # its file has no weights for the race for cars, so that need not be played out


class FirstLayer(Record):
    """The sum of these rows. All 0 is a valid start."""

    sums: Annotated[Shorts, FIRST]
    rows: Annotated[Shorts, SLOTS]


class Outputs(Record):
    query: Annotated[Singles, KEY]
    values: Annotated[Singles, VALUES]


class Units(Record):
    first: Annotated[Singles, FIRST]
    second: Annotated[Singles, SECOND]


NETWORK, OUTPUTS, UNITS = dtype_of(Network), dtype_of(Outputs), dtype_of(Units)


@kernel
def read_position(outputs: Outputs, network: Network, layer: FirstLayer, slots: Slots) -> None:
    sums, changed = vector(layer.sums), vector(slots.rows) != vector(layer.rows)
    for word in range(SLOTS // WORD):
        for lane in members(as_set(changed, word)):
            slot = word * WORD + lane
            sums = sums + row(network.position, slots.rows[slot]) - row(network.position, layer.rows[slot])
    store(layer.sums, sums)
    store(layer.rows, vector(slots.rows))

    units, second = local(UNITS), row(network.second, FIRST)
    store(units.first, as_singles(sums) * (1 / STEPS))
    for word in range(FIRST // WORD):
        for lane in members(as_set(sums > 0, word)):  # the rectifier, which skips most rows
            second = second + row(network.second, word * WORD + lane) * units.first[word * WORD + lane]
    store(units.second, second)

    query, values = row(network.query, SECOND), row(network.values, SECOND)
    for unit in members(as_set(second > 0, 0)):
        query = query + row(network.query, unit) * units.second[unit]
        values = values + row(network.values, unit) * units.second[unit]
    store(outputs.query, query)
    store(outputs.values, values)


@kernel
def score_actions(scores: Singles, count: int, network: Network, outputs: Outputs, sheet: Sheet) -> None:
    """Each score is the logarithm of the action's odds."""
    query, start = vector(outputs.query) * (1 / (STEPS * FLAG)), 0
    for number in range(count):
        key = zeros_like(row(network.action, 0))
        for feature in range(start, sheet.ends[number]):
            key = key + row(network.action, sheet.rows[feature]) * sheet.amounts[feature]
        scores[number], start = total(as_singles(clipped(key, 0, LARGE)) * query), int(sheet.ends[number])
