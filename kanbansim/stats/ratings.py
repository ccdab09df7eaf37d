"""Ratings from games between several bots."""

import math

import numpy as np
from scipy import special

from kanbansim.stats.estimates import SINGLE_DEALS, Estimate, Vector, unmeasured
from kanbansim.stats.sums import Sums

ELO = 400 / math.log(10)
_NEWTON_STEPS = 100


def ratings(sums: Sums, bots: list[str]) -> dict[str, Estimate]:
    """From the totals of who finished ahead of whom."""
    won, met = (
        np.array([[sums.totals(name, bot=bot, rival=rival) for rival in bots] for bot in bots])
        for name in ("ahead", "rows")
    )
    if not met.any():
        return dict.fromkeys(bots, unmeasured("rating"))
    return dict(zip(bots, fit_ratings(won, met), strict=True))


def fit_ratings(won: Vector, met: Vector) -> list[Estimate]:
    """Bradley and Terry's model of who finishes ahead, on the Elo scale with a mean of 0.

    Both arrays are by bot, rival and block. Each pair gets one drawn game more, which keeps the rating of a bot that
    never loses finite.
    """
    others = 1 - np.eye(len(met))
    all_won, all_met = won.sum(axis=2) + others / 2, met.sum(axis=2) + others
    strength, centre = np.zeros(len(met)), np.eye(len(met)) - 1 / len(met)
    for _ in range(_NEWTON_STEPS):
        expected = special.expit(strength[:, None] - strength)
        weight = all_met * expected * (1 - expected)
        # Only differences of strength count. Adding a constant pins their mean, and centring takes it out again.
        inverse = centre @ np.linalg.inv(np.diag(weight.sum(axis=1)) - weight + weight.mean()) @ centre
        step = inverse @ (all_won - all_met * expected).sum(axis=1)
        strength += step.clip(-1, 1)
        if np.ptp(step) < 1e-10:
            break
    surprises = (won - met * expected[:, :, None]).sum(axis=1)
    errors = inverse @ (surprises - surprises.mean(axis=1, keepdims=True))
    blocks, found = int(np.count_nonzero(met.sum(axis=(0, 1)))), []
    most_in_a_deal = met[:, :, :SINGLE_DEALS].max(axis=2)
    for place in range(len(met)):
        # Where one bot always wins, the deals show no spread at all; the model's own variance is the floor.
        shortfall = max(0.0, inverse[place, place] - errors[place] @ errors[place])
        # And where upsets are few, one deal more of them would move it far.
        upset = math.log1p((np.abs(inverse[place][:, None] - inverse[place]) * most_in_a_deal).max())
        rating = Estimate(
            "rating",
            float(strength[place] - strength.mean()),
            np.append(errors[place], math.sqrt(shortfall + upset**2)),
            int(met[place].sum()),
            blocks,
            blocks,
        )
        found.append(rating * ELO)
    return found
