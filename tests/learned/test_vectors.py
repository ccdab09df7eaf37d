"""Compiled, each operation gives the very bits that NumPy does, which is why games are the same on every processor."""

from typing import Annotated

import numpy as np

from kanbansim.compiler import vectors as v
from kanbansim.compiler.bits import highest, members
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.records import Longs, Record, Shorts, Singles, blank, duplicate

GRID = (10, 3, 4)


class Bench(Record):
    reals: Annotated[Singles, 8, 128]
    wholes: Annotated[Shorts, 4, 128]
    lanes: Annotated[Shorts, 64]
    sums: Annotated[Singles, 1]
    found: Annotated[Longs, 7]


@kernel
def work(bench: Bench) -> None:
    one, other, whole = v.row(bench.reals, 0), v.row(bench.reals, 1), v.row(bench.wholes, 0)
    v.store_row(bench.reals, 2, one + other * bench.reals[0, 5] - one / other)
    v.store_row(bench.reals, 3, v.square_root(v.clipped(one, 0, 2)))
    v.store_row(bench.reals, 4, v.only(one > 0, v.as_singles(whole)) * (1 / 256) + v.zeros_like(one))
    v.store_row(bench.wholes, 2, whole * bench.wholes[1, 0] - v.row(bench.wholes, 1))  # it wraps around
    v.store_row(bench.wholes, 3, v.as_shorts(one * 256))
    v.store(bench.lanes, v.vector(bench.lanes) + v.shorts_in(0b1011 << 59, 7))
    bench.sums[0] = v.total(one * other)
    for lane in members(v.as_set(one > 0, 1)):
        bench.found[0] += lane * lane
    bench.found[1] = v.as_set(whole != v.row(bench.wholes, 1), 0) & 0b11111
    bench.found[2], bench.found[3], bench.found[4] = v.cell(GRID, 1, 2), v.cell(GRID, -5, 9), v.cell(GRID, 3, True)
    bench.found[5], bench.found[6] = highest(bench.found[1] + 64), highest(bench.found[1] & 0)


@entry
def compiled_work(bench: Bench) -> None:
    work(bench)


def test_compiled_vectors_give_the_same_bits_as_numpy():
    bench, chance = blank(Bench), np.random.default_rng(0)
    bench.reals[:2], bench.wholes[:2] = chance.normal(size=(2, 128)), chance.integers(-3000, 3000, (2, 128))
    bench.reals[0, 127], bench.wholes[1, 3] = 1, bench.wholes[0, 3]  # the sign bit of a set, and one equal lane
    plain = duplicate(bench)
    work(plain)
    compiled_work(bench)
    for name in bench.dtype.names:
        assert np.array_equal(bench[name], plain[name]), name
    assert bench.found[1:].tolist() == [0b10111, 16, 13, 19, 6, -1]
