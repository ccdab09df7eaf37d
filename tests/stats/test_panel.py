"""The panel's statistics, on made-up members that truly disagree, at the tables that a panel really gets."""

import itertools
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kanbansim.bots.panel import Panel
from kanbansim.reports.finding import Figure
from kanbansim.simulation.mixing import GAMES_AT_A_TABLE, mixed_deals
from kanbansim.stats.blocks import blocks_of
from kanbansim.stats.bounded import above_middle
from kanbansim.stats.estimates import Margins, mean_of, ratio, unmeasured
from kanbansim.stats.levelling import helps, least_bonus
from kanbansim.stats.panel import agreeing, is_mostly_disagreement, sharing_disagreement
from kanbansim.stats.ratings import ELO, fit_ratings
from kanbansim.stats.table import rounded_up
from tests.stats.synthetic import (
    MixedGames,
    assert_calibrated,
    assert_found,
    assert_miscalibrated,
    assert_unbiased,
    misses,
    normal_mean,
    replicate,
)

mixed = cache(MixedGames)
BLOCKS = 40


def share(rng, truth, games=4000):
    return ratio("win_share", rng.binomial(games // BLOCKS, truth, BLOCKS) * 1.0, np.full(BLOCKS, games / BLOCKS), 0, 1)


@pytest.mark.parametrize(("members", "seats"), [*itertools.product([4, 5, 6, 7, 24], [2, 3, 4]), (64, 4), (6, 1)])
def test_every_member_gets_each_seat_and_each_rival_equally_often(members, seats):
    deals = mixed_deals(members, seats)
    assert all(len(set(deal)) == seats for deal in deals)
    seated = Counter(each for deal in deals for each in enumerate(deal))
    assert len(seated) == members * seats and len(set(seated.values())) == 1
    met = Counter(pair for deal in deals for pair in itertools.permutations(deal, 2))
    assert seats == 1 or (len(met) == members * (members - 1) and len(set(met.values())) == 1)


@pytest.mark.parametrize(("members", "seats"), [(2, 3), (2, 4), (3, 4)])
def test_a_panel_smaller_than_the_table_has_every_member_in_every_game(members, seats):
    deals = mixed_deals(members, seats)
    assert all(len(set(deal)) == members for deal in deals)
    assert len(set(Counter(each for deal in deals for each in enumerate(deal)).values())) == 1


@pytest.mark.parametrize("members", [6, 24])
def test_a_table_stays_for_some_deals_and_a_short_run_is_still_even(members):
    deals = np.array(mixed_deals(members, 4))
    for table in deals.reshape(-1, GAMES_AT_A_TABLE, 4):
        assert len(np.unique(table)) == 4
    for square in deals.reshape(-1, 4, 4):
        assert all(len(set(seat)) == 4 for seat in square.T)
    tables_played = np.cumsum(np.eye(members)[deals[::GAMES_AT_A_TABLE]].sum(axis=1), axis=0)
    assert np.ptp(tables_played, axis=1).max() <= 2


def check_misses(found, truth):
    """Neither too narrow nor too wide, where an interval that ignores the members is far too narrow."""
    assert_unbiased([each.value for each in found], truth)
    missed = [misses(each, truth) for each in found]
    assert_calibrated("misses", missed)
    assert 0.03 <= np.mean(missed) <= 0.07
    assert_miscalibrated("with the deal as the unit", (misses(each.of_deals, truth) for each in found))


@pytest.mark.slow
@pytest.mark.parametrize(("members", "seats"), [(6, 4), (24, 4)])
def test_a_seats_interval_covers_members_that_differ_in_strength_and_by_seat(members, seats):
    def trial(rng):
        edges, strengths = rng.normal(0, 0.015, (2, members)), rng.normal(0, 0.03, members)
        return mixed(members, seats).seat_1(rng, 1 / seats, edges, strengths)

    check_misses(replicate(trial), 1 / seats)


@pytest.mark.slow
def test_seats_that_share_what_they_know_of_the_members_are_covered_though_they_are_not_alike():
    def trial(rng):
        raw = [mixed(6).of_games(rng, rng.normal(0, spread, 6)) for spread in (2.4, 1.2, 1.2, 0.6)]
        mean = mean_of(raw)
        return sharing_disagreement([each - mean for each in raw])[rng.integers(4)]

    found = replicate(trial)
    check_misses(found, 0)
    assert np.median([each.reach(4) / replace(each, peers=()).reach(4) for each in found[:100]]) < 0.9


@pytest.mark.slow
@pytest.mark.parametrize(("members", "deals", "disagreement"), [(6, 30_000, 5), (24, 30_000, 5), (24, 600, 8)])
def test_the_interval_of_a_figure_of_whole_games_covers_the_members(members, deals, disagreement):
    games = mixed(members, 4, deals)
    found = replicate(lambda rng: games.of_games(rng, rng.normal(100, disagreement, members)))
    check_misses(found, 100)
    if deals > 1000:
        assert_found("blamed on the members", map(is_mostly_disagreement, found))


def test_members_that_are_all_alike_are_seldom_blamed():
    found = replicate(lambda rng: mixed(6).of_games(rng, np.full(6, 100.0)))
    assert_calibrated("misses", (misses(each, 100) for each in found))
    assert sum(map(is_mostly_disagreement, found)) < 0.02 * len(found)
    assert all(each.reach() >= each.of_deals.reach() * 0.999 for each in found)


def test_a_difference_pairs_the_members_even_on_other_deals():
    def trial(rng):
        own = rng.normal(100, 10, 6)
        return mixed(6).of_games(rng, own + rng.normal(3, 0.8, 6)).minus_unpaired(mixed(6).of_games(rng, own))

    found = replicate(trial)
    assert_calibrated("misses", (misses(each, 3) for each in found))
    assert_found("changes", (Margins().side(each, 0, 1) == "outside" for each in found))


@pytest.mark.slow
def test_a_difference_from_one_bot_or_another_panel_keeps_the_luck_of_both():
    def trial(rng):
        six = mixed(6).of_games(rng, rng.normal(100, 2, 6))
        return normal_mean(rng, 400, 90, 20) - six, mixed(24).of_games(rng, rng.normal(90, 2, 24)) - six

    for what, found in zip(("one bot", "another panel"), zip(*replicate(trial), strict=True), strict=True):
        assert_calibrated(what, (misses(each, -10) for each in found))


def test_a_panel_that_is_always_all_at_the_table_is_judged_by_its_members_own_rows():
    found = replicate(lambda rng: mixed(4).seat_1(rng, 0.25, [rng.normal(0, 0.03, 4), 0]))
    assert_calibrated("misses", (misses(each, 0.25) for each in found))
    assert_miscalibrated("with the deal as the unit", (misses(each.of_deals, 0.25) for each in found))


def test_one_table_says_nothing_of_the_members():
    assert mixed(24, 4, 12).of_games(np.random.default_rng(0), np.zeros(24)).interval() == (-np.inf, np.inf)


def test_each_members_own_figure_is_found_and_agreement_counts_those_on_the_panels_side():
    rng, truths = np.random.default_rng(0), np.array([0.4, 0.4, 0.4, 0.4, 0.25, 0.1])
    by_seat, by_game = mixed(6).seat_1(rng, 0, [truths, 0]), mixed(6).of_games(rng, truths, spread=0.1)
    for found in (by_seat, by_game):
        assert [own.value for own in found.members] == pytest.approx(truths, abs=0.03)
        assert agreeing(found, 0.2, 0.3) == 4
    assert agreeing(share(rng, 0.4), 0.2, 0.3) is None


def test_members_that_never_played_are_not_said_to_disagree():
    three_tables = mixed(24, 4, 3 * GAMES_AT_A_TABLE).seat_1(np.random.default_rng(0), 1, [0, 0])
    said = Figure(three_tables, even=(0.2, 0.3)).who_agrees(unmeasured("win_share"))
    assert said == "12 of 12 members agree."


@pytest.mark.slow
def test_a_members_own_interval_covers_the_luck_of_its_deals():
    truths = np.linspace(0.2, 0.3, 6)
    found = replicate(lambda rng: (mixed(6).seat_1(rng, 0, [truths, 0]), mixed(6).of_games(rng, truths)))
    for what, figures in zip(("its own rows", "whole games"), zip(*found, strict=True), strict=True):
        assert_calibrated(what, (misses(each.members[0], 0.2) for each in figures))


@pytest.mark.slow
def test_the_panels_rating_covers_how_its_members_differ():
    design = blocks_of(Panel.of(list("abcdef"), [(member, 6) for (member,) in mixed_deals(6, 1)], 1))
    games = design.by_block(np.bincount(design.cells(np.arange(6000)), minlength=len(design.owners)))
    member, met = design.owners[::2], np.multiply.outer(1 - np.eye(2), games)

    def trial(rng):
        wins = rng.binomial(games, rng.normal(0.5, 0.05, 6)[member])
        won = np.array([[0 * games, wins], [games - wins, 0 * games]]) + 0.0
        return fit_ratings(won, met, design)[0], fit_ratings(won, met)[0]

    found, of_deals = zip(*replicate(trial), strict=True)
    assert_calibrated("misses", (misses(each, 0) for each in found))
    assert_found("within about 50", (each.interval()[1] - each.value < 0.3 * ELO for each in found))
    assert_miscalibrated("with the deal as the unit", (misses(each, 0) for each in of_deals))


@pytest.mark.parametrize("truths", [[0, 7.5, 7.6, 7.7, 12], [7.5, 7.5, 7.5, 12, 12]])
def test_the_gap_to_the_typical_tile_allows_for_the_luck_that_made_it_typical(truths):
    gaps = np.subtract(truths, truths[2])

    def trial(rng):
        pays = [ratio("count", rng.normal(truth, 3, 100), np.ones(100)) for truth in truths]
        middle = np.argsort([pay.value for pay in pays])[2]
        own, last = (above_middle(pays[tile], pays[:tile] + pays[tile + 1 :]) for tile in (middle, 4))
        assert own.value == 0
        return misses(own, gaps[middle]), misses(last, gaps[4]), misses(pays[middle] - pays[middle], gaps[middle]), last

    own, last, naive, found = zip(*replicate(trial), strict=True)
    assert_calibrated("the typical tile's own", own)
    assert_calibrated("another's", last)
    assert_found("a tile that pays too much", (each.interval()[0] > 1.5 for each in found))
    if len(set(truths)) == len(truths):
        assert_miscalibrated("with the typical tile taken as known", naive)


def test_the_least_bonus_takes_back_a_planted_one():
    rng, planted, scale = np.random.default_rng(0), np.array([6, 2, 0, 0]), 12
    truths = np.exp(planted / scale) / np.exp(planted / scale).sum()
    shares = [share(rng, truth, 2_400_000) for truth in truths]
    nudged = share(rng, (truths * (1 - truths)).mean() * 4 / scale, 2_400_000)
    assert least_bonus(shares, nudged, [0, 0, 0, 0], 0.01) == [0, 4, 6, 6]
    assert least_bonus(shares, nudged, [6, 2, 0, 0], 0.01) == [0, 0, 0, 0]
    assert sum(least_bonus(shares, nudged, [0, 0, 0, 0], 0.05)) < 16


def test_a_bonus_helps_only_if_the_seats_are_measurably_more_level():
    def trial(before, after):
        def seats(rng, chance):
            first = share(rng, chance, 16_000)
            return [first, first * -1 + 1]

        return replicate(lambda rng: helps(seats(rng, before), seats(rng, after)))

    assert_calibrated("as uneven, the other way", trial(0.52, 0.48))
    assert_found("levelled", trial(0.54, 0.5))


def test_what_is_ruled_out_is_never_rounded_down():
    assert [rounded_up(bound) for bound in (0.5, 0.51, 0.59)] == ["0.5", "0.6", "0.6"]
