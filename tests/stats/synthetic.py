"""Made-up deals whose truth is known, and the judging of how often a method errs on them."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
import polars as pl
from scipy import stats

from kanbansim.bots.panel import Panel
from kanbansim.simulation.mixing import mixed_deals
from kanbansim.stats.blocks import blocks_of
from kanbansim.stats.estimates import ALPHA, SINGLE_DEALS, Estimate, block_of, ratio
from kanbansim.stats.panel import pooled_ratio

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


class MixedGames:
    """Games at the tables that a panel really gets, drawn a cell of a block at a time."""

    def __init__(self, members: int, seats: int = 4, deals: int = 30_000):
        names, seatings = [f"member-{number}" for number in range(members)], mixed_deals(members, seats)
        self.design = blocks_of(Panel.of(names, seatings, 1))
        numbers = np.arange(deals)
        seated = np.array(seatings)[numbers % len(seatings)]
        self._of_games = self._counted(self.design.cells(numbers), seated)
        self._of_seat_1 = self._counted(self.design.cells(numbers, pl.Series(names)[seated[:, 0]]), seated)

    def _counted(self, cells, seated):
        """For each cell that has rows: their number, and how often each member was in each seat."""
        used, places, counts = np.unique(cells, return_inverse=True, return_counts=True)
        sat = np.zeros((len(used), seated.shape[1], self.design.members))
        np.add.at(sat, (places[:, None], np.arange(seated.shape[1]), seated), 1)
        return used, counts, sat.sum(axis=1), sat[:, 0]

    def _mean(self, kind, used, counts, totals):
        cells = np.zeros((2, len(self.design.owners)))
        cells[:, used] = totals, counts
        return pooled_ratio(kind, *cells, self.design, SINGLE_DEALS, 1)

    def of_games(self, rng, effects, spread=20.0):
        """A game measures the mean of its members' effects, with some luck."""
        used, counts, sat, _ = self._of_games
        expected = (sat * effects).sum(axis=1) * counts / sat.sum(axis=1)
        return self._mean("pp", used, counts, rng.normal(expected, spread * np.sqrt(counts)))

    def seat_1(self, rng, chance, edges, strengths=0.0):
        """Seat 1 wins by its member's strength above the table's, and by its edge in that seat above the others'."""
        used, counts, sat, first = self._of_seat_1
        above = (first - sat / (sat.sum(axis=1) / counts)[:, None]) * strengths
        rivals = (sat - first) / (sat.sum(axis=1) / counts - 1)[:, None]
        extra = (above + first * edges[0] - rivals * edges[1]).sum(axis=1) / counts
        return self._mean("win_share", used, counts, rng.binomial(counts, np.clip(chance + extra, 0, 1)))


def normal_mean(rng: np.random.Generator, deals: int, mean: float, spread: float, kind: str = "pp") -> Estimate:
    """Drawn a block at a time, which is quick for a long run."""
    sizes = block_sizes(deals)
    return ratio(kind, rng.normal(mean * sizes, spread * np.sqrt(sizes)), sizes.astype(float))
