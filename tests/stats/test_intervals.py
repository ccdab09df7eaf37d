"""Intervals cover the truth as often as they claim, and estimates centre on it. `pytest -s` prints the rates."""

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

from kanbansim.stats.bounded import median, spread
from kanbansim.stats.estimates import SINGLE_DEALS, block_of, ratio
from kanbansim.stats.levelling import NUDGE, pp_to_par
from kanbansim.stats.ratings import ELO, fit_ratings
from kanbansim.stats.sums import Sums
from kanbansim.stats.target_crossing import crossing
from tests.stats.synthetic import (
    assert_calibrated,
    assert_found,
    assert_miscalibrated,
    assert_unbiased,
    by_deal,
    misses,
    naive_misses,
    normal_mean,
    replicate,
)


def test_blocks_start_as_single_deals_and_stay_few():
    places = block_of(np.arange(100_000))
    assert (places[:SINGLE_DEALS] == np.arange(SINGLE_DEALS)).all()
    assert set(np.diff(places)) == {0, 1}
    assert block_of(np.array([10**12]))[0] < 20_000


def test_sums_give_the_estimate_that_the_other_tests_build_by_hand():
    pp = np.random.default_rng(0).normal(80, 10, (3000, 4))
    rows = pl.DataFrame({"block": block_of(np.arange(3000)).repeat(4), "seat": [1, 2, 3, 4] * 3000, "pp": pp.ravel()})
    sums = Sums("seat")
    for part in (rows[:5002], rows[5002:]):
        sums.add(part, ["pp"])
    assert sums.mean("pp", "pp").interval() == pytest.approx(by_deal("pp", pp.sum(axis=1), 4).interval())
    assert sums.mean("pp", "pp", seat=2).interval() == pytest.approx(by_deal("pp", pp[:, 1]).interval())


@pytest.mark.parametrize("deals", [10, 30, 2000])
def test_a_mean_over_seats_that_share_a_deal(deals):
    def trial(rng):
        pp = 80 + rng.normal(0, 12, (deals, 1)) + rng.normal(0, 12, (deals, 4))
        estimate = by_deal("pp", pp.sum(axis=1), 4)
        return estimate.value, misses(estimate, 80), naive_misses(pp, 80)

    values, missed, naive = zip(*replicate(trial), strict=True)
    assert_calibrated("misses", missed)
    assert_miscalibrated("with the seat as the unit", naive)
    assert_unbiased(values, 80)


@pytest.mark.parametrize("deals", [30, 1000])
def test_a_rate_over_seats_that_share_a_deal(deals):
    def trial(rng):
        met = rng.random((deals, 4)) < rng.beta(0.6, 1.4, (deals, 1))
        estimate = by_deal("rate", met.sum(axis=1), 4)
        return estimate.value, misses(estimate, 0.3), naive_misses(met, 0.3)

    values, missed, naive = zip(*replicate(trial), strict=True)
    assert_calibrated("misses", missed)
    assert_miscalibrated("with the seat as the unit", naive)
    assert_unbiased(values, 0.3)


def test_a_long_run_in_unequal_blocks():
    estimates = replicate(lambda rng: normal_mean(rng, 300_000, 80, 15))
    assert_calibrated("misses", (misses(each, 80) for each in estimates))
    assert_unbiased((each.value for each in estimates), 80)
    widths = [np.ptp(each.interval()) for each in estimates]
    assert np.mean(widths) == pytest.approx(2 * 1.96 * 15 / np.sqrt(300_000), rel=0.01)


@pytest.mark.parametrize("deals", [50, 2000])
def test_a_mean_over_moments_whose_number_goes_with_their_value(deals):
    def trial(rng):
        moments = rng.poisson(3, deals)
        return by_deal("pp", moments * (moments + rng.normal(0, 8, deals)), moments)

    estimates = replicate(trial)
    assert_calibrated("misses", (misses(each, 4) for each in estimates))  # E[m²] / E[m]
    assert_unbiased((each.value for each in estimates), 4, bias=1 / deals)


@pytest.mark.parametrize("paired", [True, False])
def test_a_difference_between_runs_of_unequal_length(paired):
    def trial(rng):
        luck = rng.normal(0, 15, 2500)
        before = by_deal("pp", luck + rng.normal(80, 5, 2500))
        after = by_deal("pp", (luck[:2001] if paired else rng.normal(0, 15, 2001)) + rng.normal(82, 5, 2001))
        return after - before if paired else after.minus_unpaired(before)

    estimates = replicate(trial)
    assert_calibrated("misses", (misses(each, 2) for each in estimates))
    assert_unbiased((each.value for each in estimates), 2)
    assert np.mean([each.variance for each in estimates]) == pytest.approx(
        np.var([each.value for each in estimates]), rel=0.11
    )


@pytest.mark.parametrize("expected", [0.5, 2, 3.5, 6, 12, 30])
def test_a_difference_that_shows_in_few_deals(expected):
    def trial(rng):
        changed = rng.random(1000) < expected / 1000
        truth = 20 * expected / 1000
        return misses(by_deal("pp", 20.0 * changed), truth), naive_misses(20.0 * changed, truth)

    missed, naive = zip(*replicate(trial), strict=True)
    assert_calibrated("misses", missed)
    if expected <= 2:
        assert_miscalibrated("with no room for the unseen", naive)


@pytest.mark.parametrize("tests", [1, 50, 600])
def test_a_run_of_zeros_leaves_room_for_any_rate_that_might_give_one(tests):
    zeros = by_deal("win_share", np.zeros(2000))
    exact = 1 - (0.025 / tests) ** (1 / 2000)
    assert zeros.interval(tests)[1] >= exact * (1 - 1e-9)
    assert (zeros - zeros).interval(tests)[1] >= exact


@pytest.mark.parametrize(("alone", "together"), [(2, 0), (0, 2), (1, 2), (3, 2.5), (3, 6)])
def test_a_rare_rate_met_by_one_seat_or_by_a_whole_table(alone, together):
    def trial(rng):
        met = rng.choice([0, 1, 4], 500, p=[1 - (alone + together) / 500, alone / 500, together / 500])
        return misses(by_deal("rate", met, 4), (alone + 4 * together) / 2000)

    assert_calibrated("misses", replicate(trial))


def test_the_spread_between_tunings():
    def trial(rng):
        pp = 1 + rng.normal(0, 0.5, (8, 1)) + rng.normal(0, 10, (8, 1000))
        return misses(ratio("pp", pp.sum(axis=1), np.full(8, 1000.0), 0, 1), 1), naive_misses(pp, 1)

    missed, naive = zip(*replicate(trial), strict=True)
    assert_calibrated("misses", missed)
    assert_miscalibrated("with the tunings taken as exact", naive)


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "up_to_14"), [(3, 0.51), (40, 0.51), (1000, 0.501), (1000, 0.499), (1000, 0.6)])
def test_the_median(deals, up_to_14):
    truth = 14 if up_to_14 > 0.5 else 15

    def trial(rng):
        days = rng.choice([13, 14, 15, 16], deals, p=[0.3, up_to_14 - 0.3, 0.8 - up_to_14, 0.2])
        return median({int(length): 6.0 * (days == length) for length in np.unique(days)})  # six seatings, all alike

    estimates = replicate(trial)
    assert_calibrated("misses", (misses(each, truth) for each in estimates))
    if up_to_14 == 0.6:
        assert_found("pinned to the day", (each.interval() == (14, 14) for each in estimates))


@pytest.mark.slow
@pytest.mark.parametrize(("deals", "gap"), [(30, 0.5), (400, 0.5), (30, 2.5)])
def test_ratings(deals, gap):
    """Gumbel noise on each bot's strength gives Bradley and Terry's odds. A deal is played twice, to the same end."""
    strength = gap * np.array([-1.5, -0.5, 0.5, 1.5])
    met = 2 * np.repeat(1 - np.eye(4)[:, :, None], deals, axis=2)

    def trial(rng):
        form = strength[:, None] + rng.gumbel(size=(4, deals))
        return fit_ratings(2.0 * (form[:, None] > form), met)

    fits = replicate(trial)
    for bot in (1, 3):
        assert_calibrated("misses", (misses(fit[bot], ELO * strength[bot]) for fit in fits))
    if deals == 400:
        assert_unbiased((fit[3].value for fit in fits), ELO * strength[3], bias=1)


def test_a_bot_that_never_loses_has_a_finite_rating():
    met = np.repeat(1 - np.eye(2)[:, :, None], 500, axis=2)
    winner, loser = fit_ratings(met * np.array([[0, 1], [0, 0]])[:, :, None], met)
    assert winner.value == pytest.approx(-loser.value) == pytest.approx(ELO * special.logit(500.5 / 501) / 2)
    assert 0 < winner.interval()[0] < winner.value - 100


@pytest.mark.slow
@pytest.mark.parametrize("slope", [0.1, 1, 100])
def test_where_a_sweep_crosses_its_target(slope):
    """From a response too faint to bound the crossing, to one so steep that its interval is minute."""
    values, truth = [0.0, 4.0, 8.0], 2.71

    def trial(rng):
        luck = rng.normal(0, 10, 500)
        return crossing(
            values, [by_deal("pp", slope * value + luck + rng.normal(0, 5, 500)) for value in values], slope * truth
        )

    found = replicate(trial)
    assert_calibrated("misses", ((low or -np.inf) > truth or (high or np.inf) < truth for _, low, high in found))
    if slope >= 1:
        assert_found("bounded", (None not in each for each in found))
        assert_unbiased((value for value, _, _ in found), truth, bias=0.02)


def test_a_sweep_of_ten_games_does_not_bound_its_crossing():
    assert crossing([0, 200], [by_deal("pp", np.full(10, pp)) for pp in (0.0, 200.0)], 100) == (100, None, None)


@pytest.mark.slow
@pytest.mark.parametrize("luck", ["normal", "gumbel"])
@pytest.mark.parametrize("edges", [(2, -2), (6, -2, -2, -2)])
def test_the_pp_that_level_the_seats(edges, luck):
    """Scores are luck plus each seat's edge, so taking the edges away levels the seats exactly."""
    count, deals = len(edges), 2000

    def trial(rng):
        pp = np.array(edges)[:, None] + getattr(rng, luck)(0, 14, (count, deals))
        second, best = np.sort(pp, axis=0)[-2:]
        near = np.abs(pp - np.where(pp == best, second, best)) < NUDGE
        return pp_to_par(
            [by_deal("win_share", wins) for wins in pp == best], by_deal("win_share", near.sum(axis=0), count)
        )

    levellings = replicate(trial)
    assert_calibrated("misses", (misses(gaps[0], -edges[0]) for gaps in levellings))
    assert_unbiased((gaps[0].value for gaps in levellings), -edges[0], bias=0.05 * edges[0])  # what the formula claims
    assert sum(gap.value for gap in levellings[0]) == pytest.approx(0, abs=1e-9)


def test_a_win_share_of_independent_deals_has_the_exact_binomial_interval():
    wins = np.arange(1000) % 4 == 0
    exact = stats.binomtest(250, 1000).proportion_ci()
    assert by_deal("win_share", wins).interval() == pytest.approx((exact.low, exact.high), abs=2e-4)


@pytest.mark.parametrize("means", [(5, 5, 5, 5), (3, 3, 5, 5), (1, 4, 5, 9)])
def test_the_interval_of_a_spread(means):
    """With ties the measured spread is too wide, and the interval must allow for that."""
    spreads = replicate(lambda rng: spread("pp", [normal_mean(rng, 500, mean, 3) for mean in means]))
    ends = [each.interval() for each in spreads]
    assert_calibrated("misses", (not low <= max(means) - min(means) <= high for low, high in ends))
    assert_found("narrow", (high - low < 1.5 for low, high in ends))


def test_the_interval_of_a_difference_of_medians():
    def trial(rng):
        before, after = (rng.choice([13, 14, 15], 300, p=[0.3, 0.21, 0.49]) + more for more in (0, 3))
        after, before = (median({int(n): 1.0 * (days == n) for n in np.unique(days)}) for days in (after, before))
        return after - before

    differences = replicate(trial)
    assert_calibrated("misses", (misses(each, 3) for each in differences))
    assert_found("a change", (each.interval()[0] > 0 for each in differences))
