"""The starting PP that would bring every seat to par."""

import itertools
import math
from dataclasses import replace

import numpy as np

from kanbansim.stats.estimates import LEAST_DEALS, Estimate, mean_of, unmeasured

MOST_BONUS = 100
NUDGE = 2  # PP either way, to measure what a PP is worth in win share
_FORMULA_ERROR = 0.05  # of the levelling PP, as a standard error: scores follow its formula only roughly


def pp_to_par(shares: list[Estimate], nudged: Estimate) -> list[Estimate]:
    """The PP that would bring each seat to par, if each PP multiplies a seat's odds by the same factor. They sum to 0.

    `nudged` is the win share between a seat with NUDGE PP more and with NUDGE PP less.
    """
    if not all(each.value > 0 for each in (*shares, nudged)):
        return [unmeasured("pp")] * len(shares)
    # A share of w then rises by w (1 - w) / scale for each PP.
    spread = mean_of(share * (1 - 2 * share.value) + share.value**2 for share in shares)
    log_scale = _log(spread) - _log(nudged * (1 / (2 * NUDGE)))
    scale, logs = math.exp(log_scale.value), [_log(share) for share in shares]
    gaps = [(mean_of(logs) - log) * scale for log in logs]
    formula = Estimate("pp", 0.0, np.array([_FORMULA_ERROR]), log_scale.count, log_scale.deals, log_scale.blocks)
    scale_error = (log_scale - log_scale.value).minus_unpaired(formula)
    return [replace(gap + scale_error * gap.value, kind="pp") for gap in gaps]


def _log(estimate: Estimate) -> Estimate:
    """With its errors to first order."""
    return estimate * (1 / estimate.value) + (math.log(estimate.value) - 1)


def unevenness(shares: list[Estimate]) -> Estimate:
    """The mean of the seats' squared gaps from par, with its errors to first order."""
    gaps = [share - 1 / len(shares) for share in shares]
    return mean_of(gap * (2 * gap.value) - gap.value**2 for gap in gaps)


def helps(without: list[Estimate], with_bonus: list[Estimate]) -> bool:
    """Whether the seats are measurably more level with a bonus than on the same deals without it."""
    change = unevenness(with_bonus) - unevenness(without)
    return change.deals >= LEAST_DEALS and change.value + change.reach() < 0


def least_bonus(shares: list[Estimate], nudged: Estimate, present: list[int], margin: float) -> list[int]:
    """The smallest of the bonuses that should level the seats.

    They aim within half the margin of par, which leaves the other half for the error of the shares.
    """
    gaps = np.array([gap.value for gap in pp_to_par(shares, nudged)])
    if not np.isfinite(gaps).all():
        return present
    values, wanted = np.array([share.value for share in shares]), present + gaps
    scale = (values * (1 - values)).mean() / (nudged.value / (2 * NUDGE))  # as in `pp_to_par`

    def miss(bonus: tuple[int, ...]) -> float:
        odds = values * np.exp(np.subtract(bonus, present) / scale)
        return float(np.abs(odds / odds.sum() - 1 / len(shares)).max())

    nearest = np.minimum(np.round(wanted - wanted.min()), MOST_BONUS - 1).astype(int).tolist()
    near = [bonus for bonus in itertools.product(*(range(pp - 2, pp + 2) for pp in nearest)) if min(bonus) == 0]
    allowed = max(margin / 2, min(map(miss, near)))
    level = [bonus for bonus in near if miss(bonus) <= allowed]
    return list(min(level, key=lambda bonus: (sum(bonus), miss(bonus))))
