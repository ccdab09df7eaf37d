"""The bots, the tables and the replays under effects and powers."""

import json

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.rules.terms import EVENTS
from kanbansim.simulation.match import Match
from tests.conftest import ROOT

EFFECTS, POWERS = (ROOT / f"data/examples/{name}.toml" for name in ("effects", "powers"))
CHOICE = {"one_of": [{"training": 1}, {"parts": 1}, {"designs": 1, "shifts": -1}]}


@pytest.mark.parametrize("players", [1, 3])
def test_every_kind_of_bot_makes_the_choices_of_every_event(players):
    rules = {"effects": {name: {"when": name, "who": "everyone", "gain": CHOICE, "most_times": 2} for name in EVENTS}}
    for bot, games in (("heuristic", 8), ("learned", 8), ("learned:budget=10", 1), ("expert:budget=1", 1)):
        outcomes = Match.of(players, bot, rules=rules).play(0, games)
        assert outcomes["finished"].all() and outcomes["effects_used"][:, 0].any(axis=0).sum() > len(EVENTS) / 2


@pytest.mark.parametrize("bot", ["heuristic", "learned"])
@pytest.mark.parametrize(
    "effect",
    [
        {"when": "claim", "model": "truck"},
        {"when": "upgrade", "part": "battery"},
        {"when": "order"},
        {"when": "select_design", "model": "city"},
        {"when": "turn_end", "department": "logistics"},
        {"when": "final_scoring", "if": {"count": "books", "at_least": 3}},
    ],
    ids=lambda effect: effect["when"],
)
def test_a_bot_goes_for_what_its_power_pays(bot, effect):
    def uses(pp):
        rules = {"effects": {"own": effect | {"power": True, "gain": {"pp": pp}}}, "deal": {"powers": ["own"]}}
        return Match.of(4, bot, rules=rules).play(0, 120)["effects_used"][:, 0, 0].astype(float)

    gained = uses(15) - uses(0)
    assert gained.mean() > 2 * gained.std() / np.sqrt(len(gained))


@pytest.mark.parametrize("bot", ["heuristic", "learned"])
@pytest.mark.parametrize(
    "asked",
    [
        {"any_of": [{"count": "cars", "at_least": 9}, {"count": "books", "at_least": 3}]},
        {"count": "training_steps", "department": "logistics", "fewest": True},
    ],
    ids=["any_of", "fewest"],
)
def test_a_bot_goes_for_an_achievement_of_a_new_form(bot, asked):
    def met(pp):
        rules = {"final_goals": {"1": {"achievements": [asked | {"pp": pp}]}}, "deal": {"final_goal": "1"}}
        outcomes = Match.of(4, [bot, *[{"effort": [0]}] * 3], rules=rules).play(0, 200)
        return outcomes["seats"]["met"][:, :, 0][outcomes["bots"] == 0].mean()

    assert met(30) > met(0) + 0.1


def test_the_tables_hold_what_effects_paid_and_who_held_which_power(tmp_path):
    run = kanbansim.simulate(40, rules=POWERS, out=tmp_path / "run", workers=1)
    players, paid = run.players.collect(), 4 * pl.col("used_truck_fan") + pl.col("used_forgiven")
    sources = pl.sum_horizontal(pl.col("^pp_.*$"))
    assert players.select((sources == pl.col("pp")).all()).item()
    assert players.filter(pl.col("power") != "engineer").select((pl.col("pp_effects") == paid).all()).item()
    assert players.group_by("game").agg(pl.col("power").n_unique())["power"].to_list() == [4] * 40
    assert (players["holds_scholar"] == (players["power"] == "scholar")).all()
    last_days = run.scan("days").filter("is_last_day").collect().sort("game", "seat")
    assert last_days["pp_effects"].to_list() == players["pp_effects"].to_list() and players["pp_effects"].sum() > 0


def test_what_a_day_ends_with_is_in_that_days_row(tmp_path):
    rules = {"effects": {"wage": {"when": "day_end", "gain": {"pp": 1}}}}
    days = kanbansim.simulate(2, rules=rules, out=tmp_path / "run", workers=1).scan("days").collect()
    assert (days["pp_effects"] == days["day"]).all()


def test_a_replay_says_what_each_effect_does_and_names_the_one_that_paid(tmp_path):
    run = kanbansim.simulate(1, rules=[EFFECTS, POWERS], out=tmp_path / "run", workers=1)
    text, players = kanbansim.replay(run, 0), run.players.collect()
    assert "Catch up: At the end of a week, whoever has the fewest PP gains 1 Banked Shift." in text
    for player in players.to_dicts():
        assert text.count(f"Catch up, for seat {player['seat']}: 1 Banked Shift") == player["used_catch_up"]
    assert players["used_catch_up"].sum() >= 2
    first = json.loads(kanbansim.replay(run, 0, "jsonl").splitlines()[0])
    assert [player["powers"] for player in first["position"]["players"]] == [[name] for name in players["power"]]
