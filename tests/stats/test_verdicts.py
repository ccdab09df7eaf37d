"""With the truth at the margin, a table holds a wrong verdict no more often than it claims."""

import itertools

import numpy as np
import pytest

from kanbansim.measures.tile_verdict import GIFT, RARE, label_of
from kanbansim.reports.guide.prices import NO_DIFFERENCE, best_of
from kanbansim.stats.bounded import corrected
from kanbansim.stats.differences import FIRST_LOOK, against_range, looks, splits_for_discoveries
from kanbansim.stats.estimates import Margins, ratio, side_of, unmeasured
from kanbansim.stats.table import Table
from kanbansim.studies.check.baselines import Baseline, WhoPlayed, read_baselines, write_baselines
from tests.stats.synthetic import (
    MixedGames,
    assert_calibrated,
    assert_found,
    assert_miscalibrated,
    assert_unbiased,
    block_sizes,
    by_deal,
    misses,
    normal_mean,
    replicate,
)

MARGINS = Margins(win_share=0.01)
SCHEDULE = looks(100_000)

PLAYED = WhoPlayed(players=4, bots="heuristic", identity="0")


def _seat_shares(rng, shares, deals):
    sizes = block_sizes(deals)
    return [ratio("win_share", wins, sizes.astype(float)) for wins in rng.multinomial(sizes, shares).T]


def test_seats_that_are_all_at_the_margin():
    """There, any verdict but inconclusive is as good as wrong."""

    def trial(rng):
        seats = _seat_shares(rng, [0.26, 0.24, 0.26, 0.24], 3000)
        return [any(MARGINS.side(seat, 0.25, tests) != "across" for seat in seats) for tests in (4, 1)]

    rightly, uncorrected = zip(*replicate(trial), strict=True)
    assert_calibrated("wrong tables", rightly)
    assert_miscalibrated("uncorrected", uncorrected)


def test_a_seat_that_is_ahead_is_flagged():
    firsts = replicate(lambda rng: _seat_shares(rng, [0.31, 0.23, 0.23, 0.23], 2000)[0])
    assert_found("flagged", (MARGINS.side(seat, 0.25, 4) == "outside" for seat in firsts))
    assert_unbiased((seat.value for seat in firsts), 0.31)


def test_a_table_of_precise_measures_at_the_margin():
    """Precise enough that both wrong verdicts can be given."""

    def trial(rng):
        gaps = [normal_mean(rng, 1000, MARGINS.pp, 3) for _ in range(5)]
        return [any(MARGINS.side(gap, 0, tests) != "across" for gap in gaps) for tests in (5, 1)]

    rightly, uncorrected = zip(*replicate(trial), strict=True)
    assert_calibrated("wrong tables", rightly)
    assert_miscalibrated("uncorrected", uncorrected)


@pytest.mark.parametrize("most", [10, 2400, 3300, 100_000])
def test_the_schedule_of_looks(most):
    schedule = looks(most)
    assert schedule[-1] == most and schedule == sorted(set(schedule))
    assert all(games % FIRST_LOOK == 0 for games in schedule[:-1])


def test_few_of_the_details_that_are_called_changed_are_false():
    """Of 40 details, 30 lie at the margin and 10 are well beyond it."""

    def trial(rng):
        gaps = [normal_mean(rng, 1000, MARGINS.pp + 1.0 * (place < 10), 10) for place in range(40)]
        shared = splits_for_discoveries([(gap, (-MARGINS.pp, MARGINS.pp)) for gap in gaps])
        found = [[MARGINS.side(gap, 0, tests) == "outside" for gap in gaps] for tests in (shared, 40)]
        return sum(found[0][10:]) / max(1, sum(found[0])), sum(found[0][:10]), sum(found[1][:10])

    rng = np.random.default_rng(0)
    false_share, true, true_by_bonferroni = np.mean([trial(rng) for _ in range(150)], axis=0)
    assert false_share < 0.05 and true > true_by_bonferroni + 0.5


def _looks_at(draw):
    """The estimate at each look of a default comparison. `draw` gives the totals of so many more deals by block."""
    totals, before = np.zeros(0), np.zeros(0, int)
    for games in SCHEDULE:
        sizes = block_sizes(games)
        kept = max(len(before) - 1, 0)
        more = sizes[kept:].copy()
        more[: len(before) - kept] -= before[kept:]
        totals = np.concatenate([totals, np.zeros(len(sizes) - len(totals))])
        totals[kept:] += draw(more)
        before = sizes
        yield ratio("win_share", totals, sizes.astype(float)) + 0.0


def _first_verdict(estimates, tests, margins=MARGINS):
    return next((side for each in estimates if (side := margins.side(each, 0, tests)) != "across"), "across")


def _paired_wins(rng, gained, lost):
    return lambda deals: rng.multinomial(deals, [gained, lost, 1 - gained - lost]) @ [1, -1, 0]


def test_stopping_early_at_the_margin():
    def trial(rng):
        estimates = list(_looks_at(_paired_wins(rng, 0.06, 0.05)))
        return [_first_verdict(estimates, tests) != "across" for tests in (len(SCHEDULE), 1)]

    rightly, uncorrected = zip(*replicate(trial), strict=True)
    assert_calibrated("wrong verdicts", rightly)
    assert_miscalibrated("uncorrected for the looks", uncorrected)


def test_stopping_early_on_a_rare_effect_at_a_narrow_margin():
    """One deal in 2,000 changes, so the first look often sees only zeros."""

    def trial(rng):
        estimates = list(_looks_at(lambda deals: rng.binomial(deals, 0.0005)))
        return _first_verdict(estimates, len(SCHEDULE), Margins(win_share=0.0005)) != "across", not estimates[
            0
        ].variance

    wrong, naive = zip(*replicate(trial), strict=True)
    assert_calibrated("wrong verdicts", wrong)
    assert_miscalibrated("an interval of no width at the first look", naive)


@pytest.mark.parametrize(("gained", "verdict"), [(0.05, "inside"), (0.09, "outside")])
def test_stopping_early_finds_what_is_there(gained, verdict):
    verdicts = replicate(lambda rng: _first_verdict(_looks_at(_paired_wins(rng, gained, 0.05)), len(SCHEDULE)))
    assert_found(verdict, (each == verdict for each in verdicts))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("printed", "tile", "verdict"),
    [
        ((3, 4, 5), 5.5, None),
        ((3, 4, 5), 2.5, None),
        ((5, 5, 5, 5, 5), 5.5, None),  # the highest as measured is above its truth
        ((3, 4, 5), 7, "outside"),
        ((3, 4, 5), 1, "outside"),
        ((3, 4, 5), 4.5, "inside"),
    ],
)
def test_a_tile_against_the_printed_range(printed, tile, verdict):
    def trial(rng):
        payout, *others = (normal_mean(rng, 500, mean, 3) for mean in (tile, *printed))
        return against_range(payout, others, MARGINS, 1)

    judged = replicate(trial)
    if verdict is None:
        assert_calibrated("wrong verdicts", (side != "across" for side, _ in judged))
    else:
        assert_found(verdict, (side == verdict for side, _ in judged))
    if verdict == "outside":
        assert_unbiased((gap.value for _, gap in judged), 2 if tile > 5 else -2)


@pytest.mark.parametrize(
    ("met", "otherwise", "label"),
    [
        (RARE, GIFT, None),
        (0, 0, "impossible"),
        (0.03, 0.01, "rare"),
        (0.5, 0.3, "earned"),
        (0.95, 0.9, "gift"),
        (1, 1, "free"),
    ],
)
def test_the_labels_of_achievements(met, otherwise, label):
    def trial(rng):
        return label_of(*(by_deal("rate", 4 * (rng.random(500) < share), 4) for share in (met, otherwise)), None, 1)

    labels = replicate(trial)
    if label is None:
        assert_calibrated("wrong labels", (each != "inconclusive" for each in labels))
    else:
        assert_found(label, (each == label for each in labels))


def test_drift_from_a_stored_baseline(tmp_path):
    rng, path = np.random.default_rng(1), tmp_path / "baselines.json"
    write_baselines(
        path, {"case": Baseline.of("0", PLAYED, {str(number): normal_mean(rng, 1000, 80, 5) for number in range(2000)})}
    )
    baseline, numbers = read_baselines(path)["case"], itertools.count()
    drifts = replicate(
        lambda rng: normal_mean(rng, 1000, 81, 5).minus_unpaired(baseline.estimate(str(next(numbers)), "pp"))
    )
    assert_calibrated("misses", (misses(drift, 1) for drift in drifts))
    assert_calibrated("wrong verdicts", (side_of(drift, -1, 1, 1) != "across" for drift in drifts))
    assert_unbiased((drift.value for drift in drifts), 1)


def test_a_panels_baseline_comes_back_with_the_error_that_it_had(tmp_path):
    rng, path = np.random.default_rng(1), tmp_path / "baselines.json"
    figure = MixedGames(6).of_games(rng, 80 + np.arange(6.0))
    write_baselines(path, {"case": Baseline.of("0", PLAYED, {"pp.mean": figure})})
    stored = read_baselines(path)["case"].estimate("pp.mean", "pp")
    assert stored.standard_error == pytest.approx(figure.standard_error, abs=1e-6)
    assert stored.reach() == pytest.approx(figure.reach(), rel=0.1)


def test_a_figure_keeps_the_interval_of_its_verdict_in_any_table():
    """Headlines and details, and variants that stop at different looks, have different shares of the error rate."""
    gap = normal_mean(np.random.default_rng(1), 1000, 1, 5)
    records = Table("", "", [{"difference": corrected(gap, tests)} for tests in (100, 2)]).records
    assert [(row["low"], row["high"]) for row in records] == [gap.interval(100), gap.interval(2)]


@pytest.mark.parametrize("edge", [0, 2])
def test_the_crib_recommends_only_what_is_better(edge):
    def trial(rng):
        worths = {name: normal_mean(rng, 1000, edge * (name == "c"), 8) for name in "abcd"}
        return best_of(worths)

    advice = replicate(trial)
    if edge:
        assert_found("recommended", (each.startswith("c;") for each in advice))
    else:
        assert_calibrated("false advice", (each != NO_DIFFERENCE for each in advice))


@pytest.mark.parametrize("games_a_deal", [1, 24])
def test_ten_deals_give_no_verdict_however_plain(games_a_deal):
    always = by_deal("win_share", np.full(10, games_a_deal), games_a_deal)
    assert MARGINS.side(always, 0.25, 1) == "across"
    assert label_of(always, always, None, 1) == "inconclusive"


def test_what_was_not_measured_has_no_verdict_and_no_figure():
    gap = unmeasured("pp") - by_deal("pp", np.ones(100))
    assert MARGINS.side(gap, 0, 1) == "across"
    assert Table("", "", [{"gap": gap}]).records == [{"gap": None, "low": None, "high": None, "n": 0}]


def test_a_table_shows_the_interval_that_its_verdict_used():
    gap = normal_mean(np.random.default_rng(0), 1000, 1, 5)
    (record,) = Table("", "", [{"value": gap, "gap": gap, "aside": gap}], tests=9, judged="gap").records
    assert (record["gap_low"], record["gap_high"]) == (record["low"], record["high"]) == gap.interval(9)
    assert (record["aside_low"], record["aside_high"]) == gap.interval()
