from typing import Annotated

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanbansim.compiler.jit import entry
from kanbansim.compiler.lanes import (
    LANES,
    LaneField,
    common,
    greater,
    greatest,
    lanes,
    lesser,
    look_up,
    put,
    spread,
    where,
)
from kanbansim.compiler.records import Bytes, Longs, Reals, Record, blank


class Sums(Record):
    one: LaneField
    other: LaneField
    short: Annotated[Bytes, 5]
    after_short: Annotated[Bytes, 3]
    sets: Annotated[Longs, 6]
    table: Annotated[Reals, 3, LANES]
    results: Annotated[Reals, 12, LANES]


@entry
def work_out(sums: Sums, bits: int, place: int) -> float:
    one, other, results = lanes(sums.one), lanes(sums.other), sums.results
    put(results[0], (one + other) * 3 - one / 7)
    put(results[1], 2 - one * (one < other) + other * (one >= 0.5) + (one == other))
    put(results[2], greater(one, other))
    put(results[3], lesser(1, one))
    put(results[4], where(one > other, one, 4))
    put(results[5], spread(bits))
    put(results[6], common(sums.sets, bits))
    put(results[7], common(sums.sets, sums.sets))
    put(results[8], lanes(sums.short))
    put(results[9], lanes((bits & 7, 0.5, True)))
    put(results[10], look_up(sums.table, lanes(sums.short) + place))
    return greatest(one) + other[3]


rows = st.lists(st.floats(-1e6, 1e6) | st.sampled_from([0.0, 0.5, 1.0]), min_size=LANES, max_size=LANES)
words = st.integers(-(2**63), 2**63 - 1)


@settings(deadline=None)
@given(rows, rows, st.lists(st.integers(0, 15), min_size=5, max_size=5), st.lists(words, min_size=6, max_size=6), words)
def test_compiled_lanes_give_what_numpy_gives(one, other, short, sets, bits):
    results = []
    for function in (work_out, work_out.__wrapped__):
        sums = blank(Sums)
        sums.one, sums.other, sums.short, sums.after_short, sums.sets = one, other, short, 99, sets
        sums.table = np.arange(3 * LANES).reshape(3, LANES) / 3
        results.append((function(sums, bits, 2), sums.results.tolist()))
    assert results[0] == results[1]
    assert results[0][1][8] == [*short, 0, 0, 0]


@pytest.mark.parametrize("place", [-1, 3 * LANES])
def test_bounds_checks_cover_a_look_up(place):
    with pytest.raises(IndexError):
        work_out(blank(Sums), 0, place)
