"""Estimates from the panel. Two trainings differ however many games they play, so an interval covers that luck too.

In a run of the panel every estimate from `Sums` is already `Pooled`, and so is any sum or difference of them.
docs/methods.md gives the method.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from kanbansim.stats.blocks import PanelBlocks
from kanbansim.stats.bounded import Bounded
from kanbansim.stats.estimates import ALPHA, Estimate, Kind, Margins, Vector, added, ratio

_FROM_DEALS = 0.25  # of the variance: without that much, an interval would be only an eighth narrower
_ALIKE = 1e-12  # a design that varies less than this has one table in effect


class Own(NamedTuple):
    """Each member's own figure, which is NaN if it has none, and the luck of the deals in it."""

    values: Vector
    variances: Vector
    counts: Vector

    def plus(self, other: "Own") -> "Own":
        return Own(self.values + other.values, self.variances + other.variances, np.minimum(self.counts, other.counts))


class _Disagreement(NamedTuple):
    """What the members add to a figure's variance."""

    seen: float  # from how their effects differ, which is partly the luck of the deals
    from_deals: float  # that part, on average
    freedom: int  # its degrees of freedom


@dataclass(frozen=True, kw_only=True)
class Pooled(Estimate):
    """Its errors are by block of deals, as ever. Where it combines unpaired runs, it has those of each in turn."""

    design: PanelBlocks
    weights: Vector  # each table's share of what was averaged
    own: Own
    apart: tuple[Estimate, ...] = ()  # any terms that are not this panel's
    peers: tuple[Vector, ...] = ()  # the errors of figures like it: see `sharing_disagreement`

    is_pooled = True

    @property
    def _deals_variance(self) -> float:
        return super().variance

    @cached_property
    def _disagreement(self) -> _Disagreement | None:
        """None if too few tables have played to tell."""
        design, members = self.design, self.design.members
        if not design.tells_members_apart:
            measured = self.own.values[np.isfinite(self.own.values)]
            seen = float(measured.var(ddof=1)) / len(measured) if len(measured) > 1 else 0.0
            return _Disagreement(seen, self._deals_variance, max(1, len(measured) - 1))
        presence, spread = design.centred(self.weights)
        if (size := float(np.square(spread).sum())) < _ALIKE:
            return None
        scale, distances = np.square(design.shares(self.weights)).sum() / size, np.square(presence).sum(axis=1)
        seen = luck = 0.0
        weights = np.array([0.5, *[0.5 / len(self.peers)] * len(self.peers)] if self.peers else [1.0])
        for weight, errors in zip(weights, (self.errors, *self.peers), strict=True):
            # For each member, the errors of its tables add up to `spread` times the members' effects, and some luck.
            seen += weight * scale * np.square(np.einsum("t,tm->m", design.by_table(errors), presence)).sum()
            luck += weight * scale * (design.by_table(np.square(errors)) * distances).sum()
        freedom = min(members - 1, round(size**2 / np.square(np.einsum("ij,jk->ik", spread, spread)).sum()))
        # Peers have a fixed total and need not be quite like it, so they add fewer degrees of freedom than they have.
        return _Disagreement(seen, luck, int(freedom * min(2, (1 + len(self.peers)) / 2)) if self.peers else freedom)

    @property
    def variance(self) -> float:
        if (members := self._disagreement) is None:
            return math.inf
        apart = sum(term.variance for term in self.apart)
        return self._deals_variance + max(0.0, members.seen - members.from_deals) + apart

    @property
    def of_deals(self) -> Estimate:
        return self._with_variance(self._deals_variance + sum(term.of_deals.variance for term in self.apart))

    def reach(self, tests: int = 1) -> float:
        if (members := self._disagreement) is None or self.blocks < 2:
            return math.inf
        own = _reach(self._deals_variance, members, ALPHA / tests / 2)
        own *= special.stdtrit(self.blocks - 1, ALPHA / tests / 2) / special.ndtri(ALPHA / tests / 2)
        return math.hypot(own, *(term.reach(tests) for term in self.apart))

    def interval(self, tests: int = 1) -> tuple[float, float]:
        if self.is_exact or math.isnan(self.value):
            return self.value, self.value
        reach = self.reach(tests)
        error = reach / special.stdtrit(self.blocks - 1, ALPHA / tests / 2) if math.isfinite(reach) else reach
        return self._with_variance(error**2).interval(tests)

    @property
    def members(self) -> tuple[Estimate, ...]:
        if not np.isfinite(self.own.values).any():
            return ()
        least, most = (0.0, 1.0) if self.is_proportion else (-math.inf, math.inf)
        found = []
        for value, variance, count in zip(*self.own, strict=True):
            deals = self.deals * self.design.seats / self.design.members
            own = replace(self._with_variance(variance), value=float(np.clip(value, least, most)), deals=deals)
            found.append(replace(own, count=round(count) if math.isfinite(value) else 0))
        return tuple(found)

    def _with_variance(self, variance: float) -> Estimate:
        blocks = self.blocks if math.isfinite(variance) else min(1, self.blocks)
        errors = np.array([math.sqrt(variance * (blocks - 1) / blocks) if blocks > 1 else 0.0])
        return Estimate(self.kind, self.value, errors, self.count, self.deals, blocks, self.is_proportion)

    def __add__(self, other: Estimate | float) -> Estimate:
        if not isinstance(other, Estimate):
            own = self.own._replace(values=self.own.values + other)
            return replace(self, value=self.value + other, own=own, is_proportion=False, name="")
        if isinstance(other, Bounded):
            return other + self
        if isinstance(other, Pooled) and other.design.is_like(self.design):
            peers = zip(self.peers, other.peers, strict=True) if len(self.peers) == len(other.peers) else ()
            return Pooled(
                **vars(super().__add__(other)),
                peers=tuple(added(ours, theirs) for ours, theirs in peers),
                design=self.design,
                weights=self.weights + other.weights,
                own=self.own.plus(other.own),
                apart=self.apart + other.apart,
            )
        count, deals = min(self.count, other.count), min(self.deals, other.deals)
        return replace(self + other.value, apart=(*self.apart, other), count=count, deals=deals)  # type: ignore[call-arg]

    __radd__ = __add__

    def __mul__(self, factor: float) -> Estimate:
        variances = self.own.variances * factor**2 if factor else np.zeros_like(self.own.variances)  # some are infinite
        own = Own(self.own.values * factor, variances, self.own.counts)
        apart = tuple(term * factor for term in self.apart)
        peers = tuple(errors * factor for errors in self.peers)
        return replace(super().__mul__(factor), own=own, apart=apart, peers=peers)  # type: ignore[call-arg]

    def minus_unpaired(self, other: Estimate) -> Estimate:
        """The deals differ, but each member is still set against itself."""
        if isinstance(other, Pooled) and other.design.is_like(self.design):
            errors, *peers = (np.pad(each, (len(self.errors), 0)) for each in (other.errors, *other.peers))
            other = replace(other, errors=errors, peers=tuple(peers))
        return self - other


@cache
def _understatements(freedom: int) -> tuple[Vector, Vector]:
    """How many times too small a variance with these degrees of freedom may have come out, and the chance of each."""
    below = special.expit(np.linspace(-28, 10, 153))  # far into the tail, where corrected intervals end
    chances = below * (1 - below)
    return freedom / (2 * special.gammaincinv(freedom / 2, below)), chances / chances.sum()


@lru_cache(maxsize=4096)  # a report asks for most intervals several times
def _reach(deals: float, members: _Disagreement, tail: float) -> float:
    """Weerahandi's generalised interval: it weighs every disagreement that could have shown as this one did.

    Satterthwaite's degrees of freedom would be simpler. But a few members at shared tables often seem to agree by luck,
    and with six of them that interval misses up to 14% of the time.
    """
    from scipy.optimize import brentq  # slow to import

    if not deals > 0:
        return 0.0
    factors, chances = _understatements(members.freedom)
    errors = np.sqrt(deals + np.maximum(0, members.seen * factors - members.from_deals))
    least, most = -special.ndtri(tail) * np.array([errors.min() / 2, errors.max() * 2])

    def excess(log_reach: float) -> float:
        return (chances * special.ndtr(-math.exp(log_reach) / errors)).sum() - tail

    return math.exp(brentq(excess, math.log(least), math.log(most), xtol=1e-7))


def pooled(estimate: Estimate, counts: Vector, design: PanelBlocks, own: Own | None = None) -> Pooled:
    """From its figure for the deals alone, and what it counted in each block."""
    nobody = Own(*np.full((3, design.members), math.nan))
    weights = design.by_table(counts) / (counts.sum() or 1)
    return Pooled(**vars(estimate), design=design, weights=weights, own=own or nobody)


def pooled_ratio(
    kind: Kind, totals: Vector, counts: Vector, design: PanelBlocks, singles: int, most_in_a_deal: int
) -> Pooled:
    """As `ratio`, from totals by cell."""
    by_block = design.by_block(counts)
    whole = ratio(kind, design.by_block(totals), by_block, singles, most_in_a_deal)
    if not whole.count:
        return pooled(whole, by_block, design)
    if counts[design.owners == design.members].any():
        return pooled(whole, by_block, design, _from_tables(whole, by_block, design))
    return pooled(whole, by_block, design, _from_own_rows(totals, counts, design))


def _from_own_rows(totals: Vector, counts: Vector, design: PanelBlocks) -> Own:
    own_counts, blocks = design.by_member(counts), design.by_member(counts > 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = design.by_member(totals) / own_counts
        squares = design.by_member(np.square(totals - np.append(values, 0)[design.owners] * counts))
        return Own(values, np.where(blocks > 1, squares / own_counts**2 * blocks / (blocks - 1), math.inf), own_counts)


def _from_tables(whole: Estimate, counts: Vector, design: PanelBlocks) -> Own | None:
    """For a figure of whole games: what a table of bots like each member would give, by regression on who sat there."""
    weights = design.by_table(counts) / counts.sum()
    presence, spread = design.centred(weights)
    if np.linalg.matrix_rank(spread, _ALIKE, hermitian=True) < design.members - 1:
        return None
    shares = design.shares(weights)
    effects = np.einsum("ij,tj->ti", np.linalg.inv(spread + 1 / design.members), presence)  # of each table's errors
    effects += 1 - np.einsum("ti,i->t", effects, shares)[:, None]
    values = whole.value + np.einsum("t,tm->m", design.by_table(whole.errors), effects)
    variances = np.einsum("t,tm->m", design.by_table(np.square(whole.errors)), np.square(effects))
    return Own(values, variances, shares * design.seats * whole.count)


def sharing_disagreement(figures: Sequence[Estimate]) -> list[Estimate]:
    """Like figures with a fixed total, such as the seats' wins.

    A few members say little of how far members differ on any one. So half of that is taken from the figure itself, and
    half from the others, as in limma's moderated t.
    """
    if not all(isinstance(figure, Pooled) and figure.count for figure in figures):
        return list(figures)
    errors = [figure.errors for figure in figures]
    return [
        replace(figure, peers=(*errors[place + 1 :], *errors[:place]))  # type: ignore[call-arg]
        for place, figure in enumerate(figures)
    ]


def at_equal_strength(share: Estimate, overall: Estimate) -> Estimate:
    """A share of the wins, with each member's own as if the member won no more than the rest `overall`."""
    if not isinstance(share, Pooled) or not isinstance(overall, Pooled):
        return share
    return replace(share, own=share.own._replace(values=share.own.values - overall.own.values + overall.value))


def agreeing(estimate: Estimate, least: float, most: float) -> int | None:
    """How many members' own figures lie where the panel's does: below a range, in it, or above it."""

    def place(value: float) -> int:
        return (value > most) - (value < least)

    members = estimate.members
    return sum(bool(m.count) and place(m.value) == place(estimate.value) for m in members) if members else None


def range_for_another(estimate: Estimate) -> tuple[float, float]:
    """Where the figure of one more bot like the members should lie: a prediction interval from their own figures."""
    values = np.array([member.value for member in estimate.members if member.count])
    if len(values) < 2:
        return -math.inf, math.inf
    reach = special.stdtrit(len(values) - 1, 1 - ALPHA / 2) * values.std(ddof=1) * math.sqrt(1 + 1 / len(values))
    return float(values.mean() - reach), float(values.mean() + reach)


def is_mostly_disagreement(estimate: Estimate) -> bool:
    """Whether more games could hardly narrow its interval, and only more members could."""
    match estimate.simplified:
        case Pooled() as figure if members := figure._disagreement:
            return members.from_deals < _FROM_DEALS * members.seen
    return False


def agreement(estimate: Estimate, par: float, margins: Margins) -> dict[str, int | None]:
    """The column for a table whose verdicts are against par and its margin; none unless the figure is a panel's."""
    even = margins.around(par, estimate.kind)
    return {"members_agree": agreeing(estimate, *even)} if estimate.simplified.is_pooled else {}
