"""Ratings from games between several bots."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from kanbansim.stats.blocks import PanelBlocks
from kanbansim.stats.bounded import Bounded
from kanbansim.stats.estimates import ALPHA, SINGLE_DEALS, Estimate, Vector, unmeasured
from kanbansim.stats.panel import pooled
from kanbansim.stats.sums import Sums

ELO = 400 / math.log(10)


def ratings(sums: Sums, bots: list[str]) -> dict[str, Estimate]:
    """From the totals of who finished ahead of whom."""
    won, met = (
        np.array([[sums.totals(name, bot=bot, rival=rival) for rival in bots] for bot in bots])
        for name in ("ahead", "rows")
    )
    if not met.any():
        return dict.fromkeys(bots, unmeasured("rating"))
    if sums.design:
        won, met = (np.apply_along_axis(sums.design.by_block, 2, cells) for cells in (won, met))
    return dict(zip(bots, fit_ratings(won, met, sums.design), strict=True))


def fit_ratings(won: Vector, met: Vector, design: PanelBlocks | None = None) -> list[Estimate]:
    """Bradley and Terry's model of who finishes ahead, on the Elo scale with a mean of 0.

    Both arrays are by bot, rival and block. Each pair gets one drawn game more, which keeps the rating of a bot that
    never loses finite.
    """
    others = 1 - np.eye(len(met))
    all_won, all_met = won.sum(axis=2) + others / 2, met.sum(axis=2) + others
    centre = np.eye(len(met)) - 1 / len(met)

    def slope_and_curvature(strength: Vector) -> tuple[Vector, Vector]:
        """Only differences of strength count, so a further term pins their sum at 0."""
        expected = special.expit(strength[:, None] - strength)
        weight = all_met * expected * (1 - expected)
        slope = (all_met * expected - all_won).sum(axis=1) + strength.sum()
        return slope, np.diag(weight.sum(axis=1)) - weight + 1

    strength = optimize.root(slope_and_curvature, np.zeros(len(met)), jac=True, method="lm", tol=1e-12).x
    expected = special.expit(strength[:, None] - strength)
    inverse = centre @ np.linalg.inv(slope_and_curvature(strength)[1]) @ centre
    surprises = (won - met * expected[:, :, None]).sum(axis=1)
    errors = inverse @ (surprises - surprises.mean(axis=1, keepdims=True))
    blocks = int(np.count_nonzero(met.sum(axis=(0, 1))))
    found: list[Estimate] = []
    most_in_a_deal = met[:, :, :SINGLE_DEALS].max(axis=2)
    for place in range(len(met)):
        # Where one bot always wins, the deals show no spread at all; the model's own variance is the floor.
        shortfall = max(0.0, inverse[place, place] - errors[place] @ errors[place])
        # And where upsets are few, one deal more of them would move it far.
        upset = math.log1p((np.abs(inverse[place][:, None] - inverse[place]) * most_in_a_deal).max())
        variance = float(np.square(errors[place]).sum() + shortfall + upset**2) * blocks / max(1, blocks - 1)
        # As this rating moves, the others follow as their errors do.
        way = inverse[place] / inverse[place, place]
        likelihood = _Likelihood(all_won, strength[:, None] - strength, way[:, None] - way)
        value, count = ELO * float(strength[place] - strength.mean()), int(met[place].sum())
        luck = Estimate("rating", 0.0, errors[place], count, blocks, blocks)
        found.append(
            _Rating(
                "rating",
                value,
                np.zeros(0),
                count,
                blocks,
                blocks,
                fit=likelihood,
                between_deals=variance,
                in_the_model=inverse[place, place],
                luck=pooled(luck, met.sum(axis=(0, 1)), design) if design else luck,
            )
        )
    return found


@dataclass(frozen=True)
class _Likelihood:
    """Of all the results, as one rating moves from its fit. The arrays are by bot and rival."""

    won: Vector
    gaps: Vector
    slopes: Vector

    def shift_that_loses(self, loss: float, guess: float) -> float:
        """On the side of the guess. The loss is convex, so Newton's method finds it from anywhere on that side."""

        def excess(shift: float) -> float:
            fits = special.log_expit(self.gaps) - special.log_expit(self.gaps + shift * self.slopes)
            return (self.won * fits).sum() - loss

        def slope(shift: float) -> float:
            return -(self.won * self.slopes * special.expit(-self.gaps - shift * self.slopes)).sum()

        return float(optimize.newton(excess, guess, slope, tol=1e-6, maxiter=100, disp=False))


@dataclass(frozen=True, kw_only=True)
class _Rating(Bounded):
    """Its interval is the ratings that fit nearly as well: a bot that always wins may be far better, not far worse."""

    fit: _Likelihood
    between_deals: float  # its variance, in the model's own units
    in_the_model: float  # which is less, since the model knows nothing of deals
    luck: Estimate  # its errors by block, which show how a panel's members differ

    def interval(self, tests: int = 1) -> tuple[float, float]:
        if not math.isfinite(with_members := self.luck.reach(tests)):
            return -math.inf, math.inf
        t = -float(special.stdtrit(self.blocks - 1, ALPHA / tests / 2))
        reach = math.sqrt(t * t * self.between_deals + max(0.0, with_members**2 - self.luck.of_deals.reach(tests) ** 2))
        loss = reach**2 / self.in_the_model / 2
        down, up = (self.fit.shift_that_loses(loss, side * reach) for side in (-1, 1))
        return self.value + ELO * down, self.value + ELO * up
