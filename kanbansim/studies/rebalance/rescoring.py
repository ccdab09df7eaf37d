"""What a Final Goal would have paid in games already played, and from that, what it would pay if it were dealt."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kanbansim.rules.forms import Achievement, BoundedCount, Count
from kanbansim.rules.ruleset import FinalGoal
from kanbansim.rules.terms import FILTERS
from kanbansim.studies.rebalance.finals import FIRST_COUNT, OTHER_PP, TIE_BREAK, TIE_BREAKS, TOKENS

Array = NDArray[Any]
CountKey = tuple[str, tuple[tuple[str | int, ...], ...]]  # what is counted, and each of its filters

NEAR_IN_PP = 2  # bots play alike for tiles whose prices differ by no more than this in all
_UNBOUNDED = 10**6
_FEW_SCORERS = 30  # added to those counted, so that the swing of a rare achievement is not all luck


class Ask(NamedTuple):
    """An achievement without its price."""

    conditions: tuple[tuple[CountKey, int, int], ...]  # each with its least and its most
    most: bool
    fewest: bool
    either: bool  # of two conditions
    up_to: int  # how many times it can pay


class Version(NamedTuple):
    """One form of a tile: what it asks for, and what it pays."""

    asks: tuple[Ask, ...]
    prices: tuple[int, ...]


def key_of(count: Count) -> CountKey:
    return count.count, tuple(tuple(sorted(getattr(count, name) or ())) for name in FILTERS)


def ask_of(achievement: Achievement) -> Ask:
    def least(condition: BoundedCount) -> int:
        written = -_UNBOUNDED * (condition.count == "pp") if condition.at_least is None else condition.at_least
        return max(1, written) if achievement.most or achievement.pp_each else written

    conditions = tuple(
        (key_of(each), least(each), _UNBOUNDED if each.at_most is None else each.at_most)
        for each in achievement.conditions
    )
    up_to = (achievement.up_to or _UNBOUNDED) if achievement.pp_each else 1
    return Ask(conditions, achievement.most, achievement.fewest, bool(achievement.any_of), up_to)


def price_of(achievement: Achievement) -> int:
    return achievement.pp_each or achievement.pp or 0


def version_of(tile: FinalGoal) -> Version:
    return Version(tuple(map(ask_of, tile.achievements)), tuple(map(price_of, tile.achievements)))


@dataclass(frozen=True)
class TileFigures:
    """A row for each set of prices. The last three have a column for each achievement."""

    pay: Array
    decides: Array
    met: Array
    otherwise: Array
    swing: Array


class _Scored(NamedTuple):
    """Means over the players, by achievement."""

    scored: Array
    paid_for: Array  # the times that its price was paid
    covariance: Array  # of those
    decides: float
    swing: Array


class Positions:
    """The final positions of games that were played with one version of a tile."""

    def __init__(self, amounts: Array, places: dict[CountKey, int], prices: Sequence[int], token_pp: int) -> None:
        self.amounts, self._places, self._token_pp = amounts, places, token_pp
        self.prices = np.array(prices)
        self._met: dict[Ask, float] = {}
        self._scored: dict[tuple[Ask, ...], _Scored] = {}

    def __len__(self) -> int:
        return len(self.amounts)

    def _times(self, ask: Ask) -> Array:
        """By game and seat: how many times it would pay its price."""
        have = [self.amounts[:, :, FIRST_COUNT + self._places[key]] for key, _, _ in ask.conditions]
        met = (np.any if ask.either else np.all)(
            [(least <= each) & (each <= most) for each, (_, least, most) in zip(have, ask.conditions, strict=True)], 0
        )
        if ask.most:
            met &= have[0] == have[0].max(axis=1, keepdims=True)
        if ask.fewest:
            met &= have[0] == have[0].min(axis=1, keepdims=True)
        return met * np.clip(have[0], 1, ask.up_to)

    def met(self, ask: Ask) -> float:
        if ask not in self._met:
            self._met[ask] = float(np.mean(self._times(ask) > 0))
        return self._met[ask]

    def paid_for(self, asks: Sequence[Ask], prices: Array) -> Array:
        """By achievement, game and seat. As in final scoring: the most valuable first, where that beats the token."""
        times = np.array([self._times(ask) for ask in asks])
        pay = times * prices[:, None, None]
        order = pay * len(asks) - np.arange(len(asks))[:, None, None]
        places = (order[:, None] > order).sum(axis=0)
        return times * ((pay > self._token_pp) & (places < self.amounts[:, :, TOKENS]))

    def _wins(self, more_pp: Array | int) -> Array:
        standings = (self.amounts[:, :, OTHER_PP].astype(int) + more_pp) * TIE_BREAKS + self.amounts[:, :, TIE_BREAK]
        first = standings == standings.max(axis=1, keepdims=True)
        return first / first.sum(axis=1, keepdims=True)

    @cached_property
    def _wins_without(self) -> Array:
        return self._wins(0)

    def scored(self, asks: tuple[Ask, ...]) -> _Scored:
        if asks not in self._scored:
            times = self.paid_for(asks, self.prices)
            net = (times * self.prices[:, None, None] - (times > 0) * self._token_pp).sum(axis=0)
            gained = self._wins(net) - self._wins_without
            times = times.reshape(len(asks), -1)
            scorers = (times > 0).sum(axis=1)
            self._scored[asks] = _Scored(
                scorers / times.shape[1],
                times.mean(axis=1),
                np.atleast_2d(np.cov(times)),
                float(gained.any(axis=1).mean()),
                ((times > 0) * gained.ravel()).sum(axis=1) / (scorers + _FEW_SCORERS),
            )
        return self._scored[asks]


class Shelf:
    """All the final positions at one table, by the tile that was in play and its version."""

    def __init__(self, counts: Sequence[Count], players: int, token_pp: int) -> None:
        self._places = {key_of(count): place for place, count in enumerate(counts)}
        self._shape, self._token_pp = (-1, players, FIRST_COUNT + len(counts)), token_pp
        self.played: dict[str, dict[Version, Positions]] = {}  # the latest version of a tile is its last
        self._otherwise: dict[tuple[str, Ask], float] = {}

    def add(self, tile: str, version: Version, amounts: Array) -> None:
        versions, amounts = self.played.setdefault(tile, {}), amounts.reshape(self._shape)
        if (earlier := versions.pop(version, None)) is not None:
            amounts = np.concatenate([earlier.amounts, amounts])
        versions[version] = Positions(amounts, self._places, version.prices, self._token_pp)
        self._otherwise.clear()
        self.__dict__.pop("_efforts", None)

    def games_like(self, tile: str, version: Version, near: float = NEAR_IN_PP) -> int:
        """Those played with the same achievements, at much the same prices."""
        return sum(
            len(positions)
            for played, positions in self.played.get(tile, {}).items()
            if played.asks == version.asks and np.abs(np.subtract(played.prices, version.prices)).sum() <= near
        )

    def otherwise(self, tile: str, ask: Ask) -> float:
        """The share who meet it with another tile in play."""
        if (tile, ask) not in self._otherwise:
            others = [next(reversed(each.values())).met(ask) for name, each in self.played.items() if name != tile]
            self._otherwise[tile, ask] = float(np.mean(others)) if others else np.nan
        return self._otherwise[tile, ask]

    @cached_property
    def _efforts(self) -> dict[object, float]:
        """How far asking for a thing raises the log of its odds: by achievement, by what it counts, and overall."""
        seen: dict[object, list[float]] = defaultdict(list)
        for tile, versions in self.played.items():
            for version, positions in versions.items():
                for ask in version.asks:
                    shares = positions.met(ask), self.otherwise(tile, ask)
                    if all(0.01 < share < 0.97 for share in shares):  # beyond that, odds are too rough
                        for kind in (ask, _counted(ask), None):
                            seen[kind].append(logit(shares[0]) - logit(shares[1]))
        return {kind: float(np.mean(efforts)) for kind, efforts in seen.items()}

    def likely_met(self, tile: str, ask: Ask) -> float:
        """The share who would meet it if the tile asked for it, and players worked for it as for similar ones."""
        otherwise = self.otherwise(tile, ask)
        if np.isnan(otherwise):
            return next(reversed(self.played[tile].values())).met(ask)
        effort = next((self._efforts[kind] for kind in (ask, _counted(ask), None) if kind in self._efforts), 0.0)
        return float(expit(logit(otherwise) + effort))

    def figures(self, tile: str, asks: tuple[Ask, ...], prices: Array) -> TileFigures:
        """From the played versions that ask most nearly the same. Those nearer in price count for more."""
        unlike = {played: sum(map(tuple.__ne__, played.asks, asks)) for played in self.played[tile]}
        sources = [played for played in unlike if unlike[played] == min(unlike.values())]
        distances = np.array([np.abs(prices - played.prices).sum(axis=1) for played in sources])
        weights = 0.5 ** (distances - distances.min(axis=0)) * [[len(self.played[tile][each])] for each in sources]
        weights /= weights.sum(axis=0)
        each = [self._rescored(tile, played, asks, prices) for played in sources]
        return TileFigures(
            *(
                np.einsum("sp,sp...->p...", weights, np.array([getattr(one, field.name) for one in each]))
                for field in fields(TileFigures)
            )
        )

    def figures_of(self, tile: str, version: Version, alone: bool = False) -> TileFigures:
        """`alone` takes the version's own games and no others, which gives a measurement and no forecast."""
        prices = np.array([version.prices])
        return (
            self._rescored(tile, version, version.asks, prices) if alone else self.figures(tile, version.asks, prices)
        )

    def _rescored(self, tile: str, played: Version, asks: tuple[Ask, ...], prices: Array) -> TileFigures:
        """Exact for the version that was played. Other prices are taken to change nobody's play."""
        positions = self.played[tile][played]
        scored, seen = positions.scored(asks), np.array([positions.met(ask) for ask in asks])
        met = np.where([ask in played.asks for ask in asks], seen, [self.likely_met(tile, ask) for ask in asks])
        # Nobody scores what pays less than the token, which says nothing of who would at a higher price.
        more = met - seen * ((scored.scored > 0) | (prices <= positions.prices))
        pay = (scored.paid_for + more) * prices - (scored.scored + more) * self._token_pp

        def deviation(each: Array) -> Array:
            return np.sqrt(np.maximum(((each @ scored.covariance) * each).sum(axis=-1), 1e-9))

        return TileFigures(
            np.maximum(pay, 0).sum(axis=1),
            scored.decides * deviation(prices) / deviation(positions.prices),
            np.broadcast_to(met, prices.shape),
            np.broadcast_to([self.otherwise(tile, ask) for ask in asks], prices.shape),
            scored.swing * prices / np.maximum(positions.prices, 1),
        )


def _counted(ask: Ask) -> tuple[str, bool]:
    """Holding back takes another kind of effort than getting more."""
    (counted, _), _, most = ask.conditions[0]
    return counted, most < _UNBOUNDED
