"""The panel's statistics, on made-up members that truly disagree."""

from functools import partial

import numpy as np
import polars as pl
import pytest

from kanbansim.stats.estimates import Margins, ratio
from kanbansim.stats.levelling import least_bonus, levelled_members
from kanbansim.stats.panel import agreeing, is_mostly_disagreement, member_blocks, pooled
from kanbansim.stats.picks import FOLDS, SpaceWorths, best_picks
from kanbansim.stats.sums import Sums
from kanbansim.stats.table import rounded_up
from tests.stats.synthetic import (
    assert_calibrated,
    assert_found,
    assert_miscalibrated,
    assert_unbiased,
    misses,
    replicate,
)

MEMBERS, BLOCKS, BLOCK = 6, 40, 100
SIZES = np.full(BLOCKS, float(BLOCK))


def share(rng, truth):
    return ratio("win_share", rng.binomial(BLOCK, truth, BLOCKS).astype(float), SIZES, 0, 1)


def panel_of(rng, truths):
    return pooled([share(rng, truth) for truth in truths])


@pytest.mark.parametrize("disagreement", [0, 0.005, 0.03])
def test_an_interval_covers_the_deals_and_the_members_disagreement(disagreement):
    found = replicate(lambda rng: panel_of(rng, rng.normal(0.25, disagreement, MEMBERS)))
    assert_unbiased([each.value for each in found], 0.25)
    assert_calibrated("misses", (misses(each, 0.25) for each in found))
    if disagreement > 0.01:
        assert_miscalibrated("with the deal as the unit", (misses(each.of_deals, 0.25) for each in found))
        assert_found("blamed on the members", map(is_mostly_disagreement, found))
    if not disagreement:
        assert sum(map(is_mostly_disagreement, found)) < 0.02 * len(found)


def test_a_difference_pairs_the_members_even_on_other_deals():
    def trial(rng):
        own = rng.normal(0.25, 0.04, MEMBERS)
        return panel_of(rng, own + rng.normal(0.04, 0.005, MEMBERS)).minus_unpaired(panel_of(rng, own))

    found = replicate(trial)
    assert_calibrated("misses", (misses(each, 0.04) for each in found))
    assert_found("changes", (Margins().side(each, 0, 1) == "outside" for each in found))


def test_a_difference_from_one_bot_keeps_the_luck_of_both():
    found = replicate(lambda rng: share(rng, 0.2) - panel_of(rng, rng.normal(0.25, 0.01, MEMBERS)))
    assert_calibrated("misses", (misses(each, -0.05) for each in found))


def test_members_that_agree_by_luck_give_no_narrower_an_interval_than_the_deals():
    member = share(np.random.default_rng(0), 0.25)
    low, high = pooled([member] * MEMBERS).interval()
    assert 1 <= (high - low) / 2 / (1.96 * member.standard_error / MEMBERS**0.5) < 1.25


def test_agreement_counts_the_members_on_the_panels_side():
    rng = np.random.default_rng(0)
    assert agreeing(panel_of(rng, [0.4, 0.4, 0.4, 0.4, 0.25, 0.1]), 0.2, 0.3) == 4
    assert agreeing(share(rng, 0.4), 0.2, 0.3) is None


def test_a_seat_picks_knowing_which_space_will_be_left_empty():
    worths = {"1,2": (0.9, 0.1), "1,3": (0.4, 0.6), "2,3": (0.55, 0.45)}

    def worth(space, taken):
        return worths[taken][taken.split(",").index(str(space))]

    assert best_picks(3, 2, worth) == (3, 2)  # space 1 is best on average, but is answered by 3


def dealt_out(rng, chances, games=1200):
    """Two spaces, of which the first wins with each member's chance."""
    deals = np.arange(games)
    wins = (rng.random(games) < np.take(chances, deals % MEMBERS)).astype(float)
    common = {"block": member_blocks(deals, MEMBERS), "fold": deals // MEMBERS % FOLDS, "taken": "1,2"}
    sums = Sums("space", "taken", "fold", members=MEMBERS)
    for space, won in ((1, wins), (2, 1 - wins)):
        sums.add(pl.DataFrame(common | {"space": space, "win": won}), ["win"])
    return SpaceWorths(sums, 2, 2)


def test_working_out_the_picks_gives_seat_1_no_edge_from_luck():
    trial = partial(dealt_out, np.random.default_rng(0), [0.5] * MEMBERS)
    shares = [trial().seat_shares()[0].value for _ in range(40)]
    assert_unbiased(shares, 0.5)  # measured where they were chosen, the picks would give 0.528


def test_each_member_takes_the_space_that_is_best_for_it():
    worths = dealt_out(np.random.default_rng(0), [0.7, 0.3] * 3, 6000)
    assert [worths.picks(member) for member in range(MEMBERS)] == [(1, 2), (2, 1)] * 3
    assert [each.value for each in worths.seat_shares()] == pytest.approx([0.7, 0.3], abs=0.02)


def test_the_least_bonus_takes_back_a_planted_one():
    rng, planted, scale = np.random.default_rng(0), np.array([6, 2, 0, 0]), 12
    truths = np.exp(planted / scale) / np.exp(planted / scale).sum()
    many = np.full(BLOCKS, 10_000.0)

    def measured(truth):
        return pooled([ratio("win_share", rng.binomial(10_000, truth, BLOCKS) * 1.0, many) for _ in range(MEMBERS)])

    shares, nudged = [measured(truth) for truth in truths], measured((truths * (1 - truths)).mean() * 4 / scale)
    assert levelled_members(shares, 0.01) == 0
    assert least_bonus(shares, nudged, [0, 0, 0, 0], 0.01) == [0, 4, 6, 6]
    assert least_bonus(shares, nudged, [6, 2, 0, 0], 0.01) == [0, 0, 0, 0]
    assert sum(least_bonus(shares, nudged, [0, 0, 0, 0], 0.05)) < 16


def test_what_is_ruled_out_is_never_rounded_down():
    assert [rounded_up(bound) for bound in (0.5, 0.51, 0.59)] == ["0.5", "0.6", "0.6"]
