"""Made-up deals whose truth is known, and the judging of how often a method errs on them."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from scipy import stats

from kanbansim.stats.estimates import ALPHA, Estimate, block_of, ratio

REPLICATIONS = 2000
# A method that errs exactly as often as it claims fails one such assertion in a thousand.
MOST_ERRORS = int(stats.binom.ppf(0.999, REPLICATIONS, ALPHA))


def replicate(trial: Callable[[np.random.Generator], object]) -> list:
    """Every test uses this one seed."""
    rng = np.random.default_rng(0)
    return [trial(rng) for _ in range(REPLICATIONS)]


def _count(what: str, events: Iterable[bool]) -> int:
    events = list(events)
    assert len(events) == REPLICATIONS
    print(f"\n  {what}: {np.mean(events):.1%}", end=" ")
    return sum(events)


def assert_calibrated(what: str, errors: Iterable[bool]) -> None:
    assert _count(what, errors) <= MOST_ERRORS


def assert_miscalibrated(what: str, errors: Iterable[bool]) -> None:
    """For a naive method, to show that the trial can tell."""
    assert _count(what, errors) > MOST_ERRORS


def assert_found(what: str, findings: Iterable[bool]) -> None:
    """A method that never commits itself never errs, so each must also find what is plainly there."""
    assert _count(what, findings) >= 0.9 * REPLICATIONS


def assert_unbiased(values: Iterable[float], truth: float, bias: float = 0.0) -> None:
    values = np.array(list(values))
    print(f"\n  mean {values.mean():.4g} for a truth of {truth:.4g}", end=" ")
    assert abs(values.mean() - truth) <= bias + 3.3 * values.std() / np.sqrt(len(values))


def misses(estimate: Estimate, truth: float, tests: int = 1) -> bool:
    low, high = estimate.interval(tests)
    return not low <= truth <= high


def naive_misses(values: np.ndarray, truth: float) -> bool:
    """The textbook interval, with every value taken as independent."""
    return abs(values.mean() - truth) > 1.96 * values.std(ddof=1) / np.sqrt(values.size)


@cache
def blocks(deals: int) -> np.ndarray:
    return block_of(np.arange(deals))


@cache
def block_sizes(deals: int) -> np.ndarray:
    return np.bincount(blocks(deals))


def by_deal(kind: str, totals: np.ndarray, counts: np.ndarray | int = 1) -> Estimate:
    places = blocks(len(totals))
    return ratio(kind, np.bincount(places, totals), np.bincount(places, np.broadcast_to(counts, len(totals))))


def normal_mean(rng: np.random.Generator, deals: int, mean: float, spread: float, kind: str = "pp") -> Estimate:
    """Drawn a block at a time, which is quick for a long run."""
    sizes = block_sizes(deals)
    return ratio(kind, rng.normal(mean * sizes, spread * np.sqrt(sizes)), sizes.astype(float))
