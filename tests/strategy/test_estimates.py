"""The guide's estimators find planted effects at their true size."""

import numpy as np
import polars as pl
import pytest

from kanbansim.experiments.openings import WORKSTATIONS, above_the_lot
from kanbansim.experiments.prices import PRICES
from kanbansim.experiments.rematches import REMATCHES, shares_of_a_result
from kanbansim.simulation.match import Match
from kanbansim.stats.sums import Sums

DEALS = 12_000


def summed(kind, rows, panel=None):
    sums = Sums(*kind.keys, panel=panel)
    kind.add(sums, rows.with_columns(deal="game"), None)
    return sums


def covers(estimate, truth):
    low, high = estimate.interval()
    return low <= truth <= high


def test_a_workstation_is_not_credited_with_the_positions_in_which_it_is_open():
    """`a` is worth 6 more than `b` and `c`. `c` is open only in positions that are 30 PP better anyway."""
    chance = np.random.default_rng(1)
    is_good = chance.random(DEALS) < 0.5
    drawn = np.array(["a", "b", "c"])[chance.integers(0, 2 + is_good)]
    lead = 30.0 * is_good + 6 * (drawn == "a") + chance.normal(0, 5, DEALS)
    columns = {"game": np.arange(DEALS), "open": np.where(is_good, "a,b,c", "a,b"), "drawn": drawn, "lead": lead}
    sums = summed(WORKSTATIONS, pl.DataFrame(columns | {"chosen": "a", "starting_space": 1, "day": 1}))
    for name, truth in {"a": 3.5, "b": -2.5, "c": -2}.items():
        worth = above_the_lot(sums, workstation=name)
        assert worth.value == pytest.approx(truth, abs=0.5) and worth.standard_error < 0.3


def rematches(chance, deals):
    """The variances are 100 for the deal, 25 for skill and 375 for the rest, about a mean of 60."""
    casual = np.tile([False, True], deals)
    lead = 60 + chance.normal(0, 10, deals).repeat(2) + np.where(casual, -5, 5) + chance.normal(0, 375**0.5, 2 * deals)
    return pl.DataFrame({"game": np.arange(deals).repeat(2), "seat": 1, "casual": casual, "lead": lead, "win": 0.0})


def test_a_result_is_split_into_the_deal_skill_and_the_rest():
    chance, truths = np.random.default_rng(2), {"deal": 0.2, "skill": 0.05, "play": 0.75}
    shares = shares_of_a_result(summed(REMATCHES, rematches(chance, DEALS), Match.of(4, "panel").panel))
    assert {name: share.value for name, share in shares.items()} == pytest.approx(truths, abs=0.02)
    repeats = [shares_of_a_result(summed(REMATCHES, rematches(chance, 600))) for _ in range(40)]
    assert np.mean([covers(each[name], truth) for each in repeats for name, truth in truths.items()]) > 0.88


def test_a_gift_is_measured_against_the_same_seats_copies_with_nothing():
    chance, items = np.random.default_rng(3), ["nothing", "book", "nothing"]
    position = chance.normal(0, 100, 2 * 600).repeat(3)
    rows = pl.DataFrame(
        {"game": np.arange(600).repeat(6), "seat": np.tile([1, 1, 1, 2, 2, 2], 600), "item": items * 1200}
    )
    lead = position + 2 * (rows["item"] == "book").to_numpy() + chance.normal(0, 1, 3600)
    sums = summed(PRICES, rows.with_columns(pp=0, lead=lead, win=0.0, day=1, is_last_day=False))
    price = sums.mean("pp", "lead", item="book")
    assert sums.names("item") == ["book"] and covers(price, 2) and price.standard_error < 0.05
