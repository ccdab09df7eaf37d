"""Each experiment forces what it says, and nothing else."""

import polars as pl
import pytest

from kanbansim.experiments.bans import BANS, NO_BAN, Bans
from kanbansim.experiments.branching import MOST_MOMENTS
from kanbansim.experiments.chasing_achievements import Efforts
from kanbansim.experiments.openings import Openings
from kanbansim.experiments.prices import GIFTS, NO_GIFT, Prices
from kanbansim.experiments.rematches import Rematches
from kanbansim.experiments.starting_spaces import Spaces
from kanbansim.simulation.match import Match

MOMENT = ["game", "day", "seat"]


def rows_of(job, games, first=0):
    return job.rows(first, job.play(first, games))


def gains_from(item, match, games):
    """In the seat's own PP, with no other gift in any copy."""
    pp, is_gift = pl.col("pp"), pl.col("item") == item
    by_moment = rows_of(Prices(match, item), games).group_by(*MOMENT, "is_last_day")
    return by_moment.agg(gain=pp.filter(is_gift).first() - pp.filter(~is_gift).median())


def test_5_pp_are_worth_exactly_5_on_every_day_to_a_bot_that_ignores_the_score():
    gains = gains_from("five_pp", Match.of(3, "random", settings={"setup.pp": 99}), 4)
    assert gains["gain"].unique().to_list() == [5] and gains["day"].min() <= 2
    assert (
        gains.group_by("game", "seat")
        .agg(pl.len() <= MOST_MOMENTS, pl.sum("is_last_day") == 1)
        .select(pl.all_horizontal("len", "is_last_day").all())
        .item()
    )


@pytest.mark.parametrize(("item", "scores"), [("book", 3), ("shift", 1), ("part", 0)])
def test_on_the_last_day_a_thing_is_mostly_worth_what_it_scores(item, scores):
    gains = gains_from(item, Match.of(2, settings={"scoring.book": 3}), 5)
    assert gains.filter("is_last_day")["gain"].median() == scores
    assert gains.filter(pl.col("day") < 5)["gain"].n_unique() > 5  # earlier, it changes the game


@pytest.mark.parametrize("players", [1, 4])
def test_every_seat_gets_every_gift_on_every_day(players):
    rows = rows_of(Prices(Match.of(players)), 2)
    given = rows.group_by(MOMENT).agg(pl.col("item").sort())["item"].to_list()
    assert given == [sorted([*GIFTS, NO_GIFT, NO_GIFT])] * len(given) and len(given) >= 10 * players
    if players > 1:
        assert rows.group_by("game", "day", "copy").agg(pl.n_unique("item"))["item"].mean() > 3


@pytest.mark.parametrize("bots", ["panel", "heuristic"])
def test_a_ban_on_what_no_bot_does_changes_nothing(bots):
    match = Match.of(4, bots, settings={"recycling.swaps": 0})
    rows = rows_of(Bans(match), 6)
    free, banned = rows.filter(ban=NO_BAN), rows.filter(ban="recycle")
    assert banned["pp", "lead", "win"].equals(free["pp", "lead", "win"]) and not banned["changed"].any()
    seats = match.play(0, 6)["seats"]["pp"]
    assert free["pp"].to_list() == [seats[game, seat - 1] for game, seat in free["game", "seat"].rows()]
    changed = set(rows.filter("changed")["ban"])
    assert changed >= set(BANS) - {"recycle", "empty_speech", "certify_administration"}


def test_a_banned_seat_never_does_the_thing():
    """A Final Goal's achievements count what was done, since the seats' results hold those that they met."""
    asks = {
        "claim": {"count": "cars"},
        "upgrade": {"count": "upgraded_designs"},
        "speak": {"count": "speeches"},
        "expert": {"count": "expert_departments"},
        "certify_rnd": {"count": "certifications", "department": "rnd"},
        "work_assembly": {"count": "cars_rolled_out"},
    }
    for ban, count in asks.items():
        tile = {"final_goals": {"1": {"achievements": [count | {"at_least": 1, "pp": 1}]}}, "deal": {"final_goal": "1"}}
        seats = Bans(Match.of(2, rules=tile)).play(0, 8)["seats"]["met"]
        free, banned = (sum(seats[game, arm, game % 2] for game in range(8)) for arm in (0, 1 + list(BANS).index(ban)))
        assert free >= 4 and banned == 0, ban


def test_spaces_are_drawn_evenly_and_nothing_else_is_forced():
    job = Spaces(Match.of(2, "greedy"))
    games = job.play(0, 600)
    assert job.rows(0, games)["starting_space"].value_counts()["count"].to_list() == pytest.approx([300] * 4, rel=0.2)
    assert not games["seats"]["open_workstations"].any()  # which is noted only where one is drawn


def test_openings_are_drawn_evenly_among_those_that_are_open():
    rows = rows_of(Openings(Match.of(2, "greedy")), 600)
    assert all(
        chosen in each.split(",") and drawn in each.split(",")
        for each, chosen, drawn in rows["open", "chosen", "drawn"].rows()
    )
    for column, kinds in (("starting_space", 4), ("day", 3)):
        assert rows[column].value_counts()["count"].to_list() == pytest.approx([1200 / kinds] * kinds, rel=0.2)
    by_chance = (1 / rows["open"].str.split(",").list.len()).mean()
    assert (rows["chosen"] == rows["drawn"]).mean() == pytest.approx(by_chance, abs=0.04)


def test_a_bot_meets_an_achievement_more_often_the_more_it_is_told_that_it_pays():
    tile = {
        "achievements": [{"count": "books", "at_least": 3, "pp": 12}, {"count": "vouchers", "at_least": 3, "pp": 12}]
    }
    match = Match.of(4, "learned", rules={"final_goals": {"1": tile}, "deal": {"final_goal": "1"}})
    rows = rows_of(Efforts(match), 90)
    met = dict(rows.filter(achievement=1).group_by("effort").agg(pl.mean("met")).rows())
    assert len(rows) == 90 * 4 * 2 and met["ignore"] + 0.25 < met["usual"] < met["chase"] - 0.1


def test_a_rematch_changes_who_is_casual():
    rows = rows_of(Rematches(Match.of(3, "learned")), 60)
    assert rows.group_by("game", "seat").agg(pl.sum("casual"))["casual"].unique().to_list() == [1]
    leads = dict(rows.group_by("casual").agg(pl.mean("lead")).rows())
    assert leads[False] > leads[True] + 3


@pytest.mark.parametrize("experiment", [Prices, Bans, Openings, Efforts, Rematches])
def test_rows_do_not_depend_on_the_batches(experiment):
    job = experiment(Match.of(2, "heuristic,greedy", seed=3))
    assert rows_of(job, 3).equals(pl.concat([rows_of(job, 1), rows_of(job, 2, first=1)]))
