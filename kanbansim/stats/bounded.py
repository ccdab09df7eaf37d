"""Estimates that are not means, such as a median or the widest of several gaps. Each has its own kind of interval."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy import special

from kanbansim.stats.estimates import ALPHA, Estimate, Kind, Vector, ratio, unmeasured


@dataclass(frozen=True)
class Bounded(Estimate):
    """It cannot be paired by block. So a sum's interval adds up those of its terms, which share the error rate."""

    @property
    def members(self) -> tuple[Estimate, ...]:
        return () if isinstance(simple := self.simplified, Bounded) else simple.members

    def interval(self, tests: int = 1) -> tuple[float, float]:
        raise NotImplementedError

    @property
    def standard_error(self) -> float:
        """One that gives an interval at least as wide on both sides."""
        return max(abs(end - self.value) for end in self.interval()) / -float(special.ndtri(ALPHA / 2))

    def __add__(self, other: Estimate | float) -> Estimate:
        if not isinstance(other, Estimate):
            return _combined(_terms(self), self.value + other)
        return _combined((*_terms(self), *_terms(other)), self.value + other.value)

    __radd__ = __add__

    def __mul__(self, factor: float) -> Estimate:
        return _combined(tuple((weight * factor, term) for weight, term in _terms(self)), self.value * factor)


_Terms = tuple[tuple[float, Estimate], ...]


@dataclass(frozen=True)
class _Combined(Bounded):
    terms: _Terms = ()

    @property
    def simplified(self) -> Estimate:
        first, *others = parts = [term.simplified * weight for weight, term in self.terms]
        if any(isinstance(part, Bounded) for part in parts):
            return self
        total = sum(others, first)
        return total + (self.value - total.value)

    def interval(self, tests: int = 1) -> tuple[float, float]:
        if self.is_exact or math.isnan(self.value):
            return self.value, self.value
        reaches = [
            sorted(weight * (end - term.value) for end in term.interval(tests * len(self.terms)))
            for weight, term in self.terms
            if weight
        ]
        return self.value + sum(down for down, _ in reaches), self.value + sum(up for _, up in reaches)


def _terms(estimate: Estimate) -> _Terms:
    return estimate.terms if isinstance(estimate, _Combined) else ((1.0, estimate),)


def _combined(terms: _Terms, value: float) -> Estimate:
    parts = [term for _, term in terms]
    return _Combined(parts[0].kind, value, np.zeros(0), *_least(parts), terms=terms)


def _least(parts: Sequence[Estimate]) -> tuple[int, float, int]:
    return min(part.count for part in parts), min(part.deals for part in parts), min(part.blocks for part in parts)


@dataclass(frozen=True)
class _Median(Bounded):
    """Its interval is the lengths that might have half the games on either side (Francisco and Fuller)."""

    up_to: tuple[tuple[int, Estimate], ...] = ()

    def interval(self, tests: int = 1) -> tuple[float, float]:
        bounds = [(days, *share.interval(tests)) for days, share in self.up_to]
        high = next((days for days, least, _ in bounds if least >= 0.5), None)
        if high is None:  # so few games that the median may lie beyond them all, on either side
            return -math.inf, math.inf
        return next(days for days, _, most in bounds if most >= 0.5), high


def median(games: dict[int, Vector], mean: Callable[[Kind, Vector, Vector], Estimate] = ratio) -> Estimate:
    """From the games of each length, by block."""
    if not games:
        return unmeasured("days")
    lengths = sorted(games)
    running = np.cumsum([games[days] for days in lengths], axis=0)
    up_to = [(days, mean("rate", some, running[-1])) for days, some in zip(lengths, running, strict=True)]
    days, share = next((days, share) for days, share in up_to if share.value >= 0.5)
    return _Median("days", float(days), share.errors, *_least([share]), up_to=tuple(up_to))


@dataclass(frozen=True)
class _Spread(Bounded):
    """Any two may truly be the furthest apart, so its interval rests on those of all the gaps at once."""

    parts: tuple[Estimate, ...] = ()

    def interval(self, tests: int = 1) -> tuple[float, float]:
        pairs = list(itertools.combinations(self.parts, 2))
        ends = [(one - other).interval(tests * len(pairs)) for one, other in pairs]
        return max(max(0.0, low, -high) for low, high in ends), max(max(high, -low) for low, high in ends)


@dataclass(frozen=True)
class _AboveMiddle(Bounded):
    """Luck had a say in which one is the middle, so its interval rests on its gaps to all of them at once."""

    gaps: tuple[Estimate, ...] = ()  # to each of the others
    to_middle: Estimate | None = None  # the gap to the one that measured so

    @property
    def simplified(self) -> Estimate:
        return self.to_middle or self

    def interval(self, tests: int = 1) -> tuple[float, float]:
        # An end is wrong only if that of some gap on one side of the true middle is, which is about half of them.
        middle = (len(self.gaps) + 1) // 2
        ends = [(0.0, 0.0), *(gap.interval(tests * min(len(self.gaps), middle + 1)) for gap in self.gaps)]
        low, high = (sorted(each)[middle] for each in zip(*ends, strict=True))
        return low, high


def above_middle(one: Estimate, others: Sequence[Estimate]) -> Estimate:
    """How far it lies above the middle one of them all, or the lower of the middle two."""
    gaps = tuple(one - other for other in others)
    gap = sorted([one - one, *gaps], key=lambda each: each.value)[(len(gaps) + 1) // 2]
    return _AboveMiddle(one.kind, gap.value, np.zeros(0), *_least([gap]), gaps=gaps, to_middle=gap)


def spread(kind: Kind, parts: Sequence[Estimate]) -> Estimate:
    """The greatest less the least."""
    if len(parts) < 2 or not all(part.count for part in parts):
        return unmeasured(kind)
    values = [part.value for part in parts]
    return _Spread(kind, max(values) - min(values), np.zeros(0), *_least(parts), parts=tuple(parts))


@dataclass(frozen=True, kw_only=True)
class _Corrected(Bounded):
    plain: Estimate
    tests: int

    @property
    def simplified(self) -> Estimate:
        return self.plain.simplified

    def interval(self, tests: int = 1) -> tuple[float, float]:
        return self.plain.interval(tests * self.tests)


def corrected(estimate: Estimate, tests: int) -> Estimate:
    """With the interval that holds for so many at once, wherever it is shown."""
    plain = {each.name: getattr(estimate, each.name) for each in fields(Estimate)}
    return _Corrected(**plain, plain=estimate, tests=tests)
