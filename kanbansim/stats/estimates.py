"""Estimates with the deal as their unit, their intervals, and verdicts. docs/methods.md gives the methods."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

ALPHA = 0.05
LEAST_DEALS = 30  # below this no verdict is given
_OCTAVE = 512  # blocks for each doubling of the number of deals
SINGLE_DEALS = 2 * _OCTAVE

Kind = Literal["win_share", "rate", "pp", "days", "count", "rating"]
Side = Literal["inside", "outside", "across"]
Verdict = Literal["unbalanced", "inconclusive", "balanced", "changed", "equivalent", "measured"]  # the last has no par

# By kind of measure: how far one deal in which something rare happens might move it.
_SWING: dict[Kind, float] = {"win_share": 1.0, "rate": 1.0, "pp": 20.0, "days": 5.0, "count": 2.0, "rating": 0.0}
MOST_IN_A_DEAL = 96  # assumed where no block is a single deal: 24 seatings of four seats
SHARES = ("win_share", "rate")

Vector = NDArray[np.float64]


def block_of(deals: NDArray[np.integer]) -> NDArray[np.int64]:
    """Deals are independent, so blocks of them are too, and a run of any size has few enough to keep.

    The blocks depend on the deal's number alone, which lets any two runs of one seed be paired block by block.
    """
    doublings = np.maximum(np.frexp(deals)[1] - _OCTAVE.bit_length(), 0).astype(np.int64)
    return doublings * _OCTAVE + (deals >> doublings)


@dataclass(frozen=True)
class Estimate:
    kind: Kind
    value: float  # NaN if there was nothing to measure
    errors: Vector  # each block's share of the error, which is what lets paired estimates be combined
    count: int  # of the things averaged
    deals: float  # how many independent deals it rests on, at least
    blocks: int
    is_proportion: bool = False
    is_exact: bool = False
    name: str = ""  # of the measure that it estimates; arithmetic gives a figure that has none

    is_pooled: ClassVar[bool] = False  # over the members of a panel

    @property
    def simplified(self) -> "Estimate":
        """The nearest figure that has errors by block, which shows where its luck comes from."""
        return self

    @property
    def members(self) -> "tuple[Estimate, ...]":
        """Each member's own figure, with an interval for its deals alone; none unless it is a panel's."""
        return ()

    @property
    def of_deals(self) -> "Estimate":
        """The same figure with only the luck of the deals in its interval, as if no other bot could be trained."""
        return self

    @property
    def variance(self) -> float:
        squares = float(np.square(self.errors).sum())  # not a dot product, whose last digit depends on BLAS's threads
        return squares * self.blocks / (self.blocks - 1) if self.blocks > 1 else math.inf

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.variance)

    def reach(self, tests: int = 1) -> float:
        """How far its errors alone would take its interval to either side."""
        if self.blocks < 2:
            return math.inf
        return -float(special.stdtrit(self.blocks - 1, ALPHA / tests / 2)) * self.standard_error

    def interval(self, tests: int = 1) -> tuple[float, float]:
        """Wide enough that `tests` such intervals all hold together 95% of the time."""
        if self.is_exact or math.isnan(self.value):
            return self.value, self.value
        if self.blocks < 2:
            return (0.0, 1.0) if self.is_proportion else (-math.inf, math.inf)
        tail = ALPHA / tests / 2
        t = -float(special.stdtrit(self.blocks - 1, tail))
        z, deals = -float(special.ndtri(tail)), max(self.deals, 1)
        if not self.is_proportion:
            # With room for z² deals of a kind too rare to have shown, which would otherwise leave it no width.
            reach = t * math.sqrt(self.variance + (z * _SWING[self.kind] / deals) ** 2)
            # No share differs from another by more than 1.
            most = max(1.0, abs(self.value)) if self.kind in SHARES else math.inf
            return max(-most, self.value - reach), min(most, self.value + reach)
        # Korn and Graubard: Clopper and Pearson's interval at the sample size that would give this variance.
        share = min(1.0, max(0.0, self.value))
        trials = share * (1 - share) / self.variance if self.variance > 1e-24 else self.deals
        trials *= (z / t) ** 2
        hits, misses = share * trials, (1 - share) * trials
        low = special.betaincinv(hits, misses + 1, tail) if hits > 0 else 0.0
        high = special.betaincinv(hits + 1, misses, 1 - tail) if misses > 0 else 1.0
        # A few scattered events say nothing of how often a whole deal goes one way.
        unseen = 1 - tail ** (1 / deals)
        return min(float(low), share * (1 - unseen)), max(float(high), share + (1 - share) * unseen)

    def __add__(self, other: "Estimate | float") -> "Estimate":
        if not isinstance(other, Estimate):
            return replace(self, value=self.value + other, is_proportion=False, name="")
        least = (min(getattr(self, name), getattr(other, name)) for name in ("count", "deals", "blocks"))
        return Estimate(self.kind, self.value + other.value, added(self.errors, other.errors), *least)

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return self + other * -1.0

    def __mul__(self, factor: float) -> "Estimate":
        return replace(self, value=self.value * factor, errors=self.errors * factor, is_proportion=False, name="")

    def times(self, other: "Estimate") -> "Estimate":
        """A product, with its errors to first order."""
        return self * other.value + other * self.value - self.value * other.value

    def over(self, whole: "Estimate") -> "Estimate":
        """A quotient, with its errors to first order."""
        share = self.value / whole.value
        return (self - whole * share) * (1 / whole.value) + share

    def named(self, name: str) -> "Estimate":
        return replace(self, name=name)

    def minus_unpaired(self, other: "Estimate") -> "Estimate":
        """The difference from an estimate that was measured on other deals."""
        if other.is_pooled:
            return self - other
        return self - replace(other, errors=np.concatenate([np.zeros(len(self.errors)), other.errors]))


def added(one: Vector, other: Vector) -> Vector:
    """Block by block, though one may have more blocks."""
    total = np.zeros(max(len(one), len(other)))
    total[: len(one)] += one
    total[: len(other)] += other
    return total


def unmeasured(kind: Kind) -> Estimate:
    return Estimate(kind, math.nan, np.zeros(0), 0, 0, 0, kind in SHARES)


def ratio(
    kind: Kind, totals: Vector, counts: Vector, singles: int = SINGLE_DEALS, most_in_a_deal: int = MOST_IN_A_DEAL
) -> Estimate:
    """The mean of something, from its total and its count in each block.

    The first `singles` blocks are one deal each. Where they count nothing, `most_in_a_deal` says what a deal can.
    """
    count = counts.sum()
    if count == 0:
        return unmeasured(kind)
    value, blocks = totals.sum() / count, int(np.count_nonzero(counts))
    deals = max(blocks, count / (counts[:singles].max(initial=0) or most_in_a_deal))
    return Estimate(kind, float(value), (totals - value * counts) / count, round(count), deals, blocks, kind in SHARES)


def mean_of(estimates: Iterable[Estimate]) -> Estimate:
    first, *others = estimates
    return sum(others, first) * (1 / (1 + len(others)))


def side_of(estimate: Estimate, least: float, most: float, tests: int) -> Side:
    """Whether the interval lies `inside` a range, `outside` it, or `across` its edge."""
    low, high = estimate.interval(tests)
    if estimate.deals < LEAST_DEALS and not estimate.is_exact:
        return "across"
    if low > most or high < least:
        return "outside"
    return "inside" if least <= low and high <= most else "across"


def is_above(estimate: Estimate, level: float, tests: int = 1) -> bool:
    return side_of(estimate, -math.inf, level, tests) == "outside"


def is_below(estimate: Estimate, level: float, tests: int = 1) -> bool:
    return side_of(estimate, level, math.inf, tests) == "outside"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=WORST_FIRST.index)


WORST_FIRST: tuple[Verdict, ...] = ("unbalanced", "changed", "inconclusive", "balanced", "equivalent", "measured")
BALANCE: dict[Side, Verdict] = {"outside": "unbalanced", "inside": "balanced", "across": "inconclusive"}
CHANGE: dict[Side, Verdict] = {"outside": "changed", "inside": "equivalent", "across": "inconclusive"}


@dataclass(frozen=True)
class Margins:
    """The least difference that matters, by kind of measure."""

    win_share: float = 0.02
    pp: float = 0.5
    rate: float = 0.02
    days: float = 0.25
    count: float = 0.1
    rating: float = 10.0
    score: float = 2.0  # PP of a total score, in a comparison

    def side(self, estimate: Estimate, par: float, tests: int) -> Side:
        return side_of(estimate, *self.around(par, estimate.kind), tests)

    def around(self, par: float, kind: Kind) -> tuple[float, float]:
        return par - getattr(self, kind), par + getattr(self, kind)

    def multiples(self, estimate: Estimate, par: float = 0.0) -> float:
        return abs(estimate.value - par) / getattr(self, estimate.kind) if estimate.count else 0.0
