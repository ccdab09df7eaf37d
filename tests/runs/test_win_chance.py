"""The win chance of the table `days`."""

import polars as pl
import pytest

import kanbansim
from kanbansim.storage import calibration

BONUS = {"setup.seat_bonus": [0, 30, 0, 0]}


def first_evening(run, games=None, **who):
    """The mean chance of these players after day 1, and how often they won."""
    days = run.scan("days", games=games).filter(**who).collect()
    return days.filter(day=1)["win_chance"].mean(), days.filter("is_last_day")["win_chance"].mean()


@pytest.mark.parametrize(
    ("played", "who"),
    [({"set": BONUS}, {"seat": 2}), ({"bots": "heuristic,greedy"}, {"bot": "heuristic"})],
    ids=["seat bonus", "unequal players"],
)
def test_it_comes_true_in_games_that_it_was_not_fitted_to(played, who, tmp_path, monkeypatch):
    monkeypatch.setattr(calibration, "FITTED_GAMES", 400)
    run = kanbansim.simulate(1000, 2, out=tmp_path / "run", **played)
    said, won = first_evening(run, range(400, 1000), **who)
    assert won > 0.65 and said == pytest.approx(won, abs=0.07)
    whole, part = run.scan("days").collect(), kanbansim.Run(run.path).scan("days", games=range(990, 1000))
    assert part.select("win_chance").collect().equals(whole.filter(pl.col("game") >= 990).select("win_chance"))
    assert whole.group_by("game", "day").agg(pl.sum("win_chance"))["win_chance"].to_numpy() == pytest.approx(1)


def test_solo_it_comes_true_for_a_player_who_is_often_fired(tmp_path):
    said, won = first_evening(kanbansim.simulate(400, 1, "heuristic,random", out=tmp_path / "run"), bot="random")
    assert won < 0.2 and said == pytest.approx(won, abs=0.05)


def test_a_small_run_among_equals_still_counts_a_head_start(tmp_path):
    run = kanbansim.simulate(20, 2, set={"setup.seat_bonus": [0, 4, 0, 0]}, out=tmp_path / "run")
    plain = kanbansim.simulate(20, 2, out=tmp_path / "plain")
    assert first_evening(run, seat=2)[0] > first_evening(plain, seat=2)[0] + 0.03


@pytest.mark.parametrize(
    ("played", "reason"),
    [
        ({"bots": "heuristic,learned"}, "differ in strength"),
        ({"bots": "random"}, "differ in strength"),
        ({"set": {"upgrades.pp": 40}}, "new to the network"),
    ],
)
def test_a_run_too_small_to_fit_withholds_it_with_the_reason(played, reason, tmp_path):
    run = kanbansim.simulate(4, 2, out=tmp_path / "run", **played)
    with pytest.warns(UserWarning, match=reason):
        days = run.scan("days").collect()
    assert days["win_chance"].is_not_null().equals(days["is_last_day"], check_names=False)
