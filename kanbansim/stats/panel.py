"""Estimates from the panel. Two trainings differ however many games they play, so the member is the unit.

In a run of the panel every estimate from `Sums` is already `Pooled`, and so is any sum or difference of them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kanbansim.stats.bounded import Bounded
from kanbansim.stats.estimates import Estimate, Margins, block_of, unmeasured

_FROM_DEALS = 0.25  # of the variance: without that much, an interval would be only an eighth narrower


def member_blocks(deals: NDArray[np.integer], members: int) -> NDArray[np.int64]:
    """Each member's own blocks, interleaved: block b is of member b % members."""
    return block_of(deals // members) * members + deals % members


@dataclass(frozen=True)
class Pooled(Estimate):
    """Its blocks are the members. A member's own figure holds the luck of its deals, so their spread covers both."""

    members: tuple[Estimate, ...] = ()  # each with an interval for its deals alone
    apart: float = 0.0  # the variance of any term that is not the panel's

    is_pooled = True

    @property
    def variance(self) -> float:
        return super().variance + self.apart

    @property
    def of_deals(self) -> Estimate:
        """The same figure with only the luck of the deals in its interval, as if no other bot could be trained."""
        measured = [member for member in self.members if member.count]
        if not measured:
            return unmeasured(self.kind)
        variance = sum(member.variance for member in measured) / len(measured) ** 2 + self.apart
        blocks = sum(member.blocks for member in measured) if math.isfinite(variance) else 1
        errors = np.array([math.sqrt(variance * (blocks - 1) / blocks) if blocks > 1 else 0.0])
        return Estimate(self.kind, self.value, errors, self.count, self.deals, blocks, self.is_proportion)

    def interval(self, tests: int = 1) -> tuple[float, float]:
        """Never narrower than the deals allow, though a few members may agree by luck."""
        low, high = super().interval(tests)
        if self.is_exact or math.isnan(self.value) or (deals := self.of_deals).blocks < 2:
            return low, high
        least, most = deals.interval(tests)
        return min(low, least), max(high, most)

    def __add__(self, other: Estimate | float) -> Estimate:
        if isinstance(other, Bounded):
            return other + self
        if not isinstance(other, Estimate):
            members = tuple(member + other for member in self.members)
            return replace(self, value=self.value + other, members=members, is_proportion=False, name="")
        if self._is_like(other):
            assert isinstance(other, Pooled)
            return self._with(other, [ours + theirs for ours, theirs in zip(self.members, other.members, strict=True)])
        shifted = self + other.value
        assert isinstance(shifted, Pooled)
        least = {name: min(getattr(self, name), getattr(other, name)) for name in ("count", "deals", "blocks")}
        return replace(shifted, apart=self.apart + other.variance, **least)

    __radd__ = __add__

    def __mul__(self, factor: float) -> Estimate:
        members = tuple(member * factor for member in self.members)
        return replace(super().__mul__(factor), members=members, apart=self.apart * factor**2)  # type: ignore[call-arg]

    def minus_unpaired(self, other: Estimate) -> Estimate:
        """The deals differ, but each member is still set against itself."""
        if not self._is_like(other):
            return self - other
        assert isinstance(other, Pooled)
        gaps = [ours.minus_unpaired(theirs) for ours, theirs in zip(self.members, other.members, strict=True)]
        return self._with(other * -1.0, gaps)

    def _is_like(self, other: Estimate) -> bool:
        return isinstance(other, Pooled) and len(other.members) == len(self.members)

    def _with(self, other: Estimate, members: list[Estimate]) -> "Pooled":
        assert isinstance(other, Pooled)
        return Pooled(**vars(Estimate.__add__(self, other)), members=tuple(members), apart=self.apart + other.apart)


def pooled(members: Sequence[Estimate], weights: Sequence[float] | None = None) -> Estimate:
    """The panel's figure from its members' own, in their order. Each counts alike, or by its weight."""
    if len(members) == 1:
        return members[0]
    measured = np.array([bool(member.count) for member in members])
    first = members[0]
    if not measured.any():
        return Pooled(**vars(replace(unmeasured(first.kind), is_proportion=first.is_proportion)), members=(*members,))
    shares = measured * (1.0 if weights is None else np.asarray(weights, float))
    values = np.where(measured, [member.value for member in members], 0.0)
    value = float((shares * values).sum() / shares.sum())
    errors = shares * (values - value) / shares.sum()
    count, deals = sum(member.count for member in members), sum(member.deals for member in members)
    blocks = int(measured.sum())
    return Pooled(first.kind, value, errors, count, deals, blocks, first.is_proportion, members=tuple(members))


def members_of(estimate: Estimate) -> tuple[Estimate, ...]:
    """Each member's own figure; none unless it is the panel's."""
    return estimate.members if isinstance(estimate, Pooled) else ()


def agreeing(estimate: Estimate, least: float, most: float) -> int | None:
    """How many members' own figures lie where the panel's does: below a range, in it, or above it."""

    def place(value: float) -> int:
        return (value > most) - (value < least)

    members = members_of(estimate)
    return sum(bool(m.count) and place(m.value) == place(estimate.value) for m in members) if members else None


def is_mostly_disagreement(estimate: Estimate) -> bool:
    """Whether more games could hardly narrow its interval, and only more members could."""
    return isinstance(estimate, Pooled) and estimate.of_deals.variance < _FROM_DEALS * estimate.variance


def agreement(estimate: Estimate, par: float, margins: Margins) -> dict[str, int | None]:
    """The column for a table whose verdicts are against par and its margin; none unless the figure is a panel's."""
    margin = getattr(margins, estimate.kind)
    return {"members_agree": agreeing(estimate, par - margin, par + margin)} if members_of(estimate) else {}
