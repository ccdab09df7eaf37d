"""The bots, the experiments and the replays under tiles and house rules that the printed game does not have."""

import json

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.bots.expert.features import FEATURES, describe
from kanbansim.bots.expert.network import Inputs, network_calendar, read_inputs
from kanbansim.bots.heuristic.calendar import Calendar
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import apply, new_game
from kanbansim.engine.packing import pack
from kanbansim.engine.state import State
from kanbansim.experiments.awards_and_garages import Awards
from kanbansim.rules.forms import Gain
from kanbansim.rules.loading import load_rules
from kanbansim.rules.terms import COUNT_NAMES
from kanbansim.simulation.match import Match
from tests.conftest import ROOT
from tests.invariants import play_checked

pytestmark = pytest.mark.usefixtures("blank_figures")

NEW_FORMS = ROOT / "data/examples/new-forms.toml"
CHOICE = {"one_of": [{"training": 1}, {"parts": 2}, {"designs": 1, "shifts": -1}, {"pp": 3, "speech": -1}]}
EVERYWHERE = {
    "setup": {"seat_bonus": [{"training": 3, "parts": 1, "designs": 1}, CHOICE]},
    "certification_track": {section: [CHOICE] * 4 for section in "01"},
    "garages": {"sets": {"basic": {"tiles": [CHOICE, {"training": 2}]}}},
    "test_track": {"claim_gain": CHOICE | {"vouchers": -1}},
    "models": {"city": {"upgrade_spaces": [CHOICE] * 3}},
    "training": {"awards_face_up": True},
    "sandra": {"direction": "up", "start": "logistics", "skips_full": False, "skips": "assembly"},
}


def pinned(*achievements, percent=100):
    deal = {"final_goal": "new", "final_goal_percent": percent}
    return {"final_goals": {"new": {"achievements": list(achievements)}}, "deal": deal}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_example_plays_at_each_of_its_player_counts(players):
    rules = [NEW_FORMS, {"deal": {"final_goal": "promo"}}]
    assert not play_checked(load_rules(rules), players, 0, 0).state.cut_off
    for bot, games in (("heuristic", 50), ("expert:budget=20", 1)):
        outcomes = Match.of(players, bot, rules=rules).play(0, games)
        assert outcomes["ledger"]["seats"]["achievements_scored"].any()
        assert not outcomes["cut_off"].any()


@pytest.mark.parametrize("players", [1, 2, 4])
def test_choices_everywhere_hold_under_the_invariants_and_the_heuristic_outplays_chance(players):
    for deal in range(2):
        play_checked(load_rules([EVERYWHERE, {"end": {"last_day": 25}}]), players, 0, deal)
    clever, blind = (Match.of(players, bot, rules=EVERYWHERE).play(0, 30) for bot in ("heuristic", "random"))
    assert clever["seats"]["pp"][:, 0].mean() > blind["seats"]["pp"][:, 0].mean() + 10


def test_the_bots_handle_every_count():
    for first in range(0, len(COUNT_NAMES), 4):
        rules = pinned(*({"count": count, "pp_each": 2} for count in COUNT_NAMES[first : first + 4]))
        assert Match.of(2, ["heuristic", "expert:budget=1"], rules=rules).play(0, 1)["finished"].all()


@pytest.mark.parametrize(
    "achievement",
    [
        {"count": "cars_rolled_out", "at_least": 5},
        {"count": "penalties", "at_most": 3},
        {"count": "speeches", "at_least": 6},
        {"count": "awards_taken", "at_least": 2},
        {"count": "vouchers", "most": True, "at_least": 2},
        {"all_of": [{"count": "cars", "at_least": 2}, {"count": "books", "at_least": 2}]},
    ],
    ids=lambda achievement: achievement.get("count", "all_of"),
)
def test_the_heuristic_works_for_an_achievement_of_each_form(achievement):
    outcomes = Match.of(3, rules=pinned(achievement | {"pp": 12}, percent=50)).play(0, 1000)
    met, in_play = outcomes["seats"]["met"][:, :3, 11].mean(axis=1), outcomes["final_goal"] == 11
    error = np.hypot(*(met[games].std() / np.sqrt(games.sum()) for games in (in_play, ~in_play)))
    assert met[in_play].mean() - met[~in_play].mean() > 3 * error


@pytest.mark.parametrize("bot", ["heuristic", "expert"])
@pytest.mark.parametrize(
    ("options", "best"),
    [
        ([{"books": 1}, {"pp": 9}], {"pp": 9}),
        ([{"pp": 1}, {"training": 4}], {"training": 4}),
        ([{"pp": 1, "vouchers": -1}, {"pp": 1, "designs": 2}], {"pp": 1, "designs": 2}),
    ],
)
def test_a_bot_takes_the_plainly_better_option(bot, options, best):
    game = kanbansim.Game(2, set={"setup.seat_bonus": [{"one_of": options}]})
    game.apply(game.legal_actions()[0])
    assert game.state["owed"]["choices"] == [options]
    assert game.suggest(bot).as_dict() == {"verb": "choose_gain", "gain": best}


@pytest.mark.parametrize("rules", [None, [NEW_FORMS, {"deal": {"final_goal": "promo"}}]], ids=["printed", "new"])
def test_the_expert_reads_the_same_inputs_without_compiling(rules):
    packed, state, choices = pack(load_rules(rules), 3), blank(State), blank(Choices)
    compiled, interpreted, calendar = blank(Inputs), np.zeros(1, FEATURES), blank(Calendar)
    chance = np.random.default_rng(0)
    for deal in range(8):
        new_game(state, packed, choices, 0, deal)
        for _ in range(30 * deal):
            apply(state, packed, choices, int(chance.choice(choices.actions[: choices.count])))
        state.queue_length, state.queue[:2] = 2, [-1, 2]
        state.players[1].desk = packed.model_designs[4]  # which a gap, read as the last model, would match
        read_inputs(compiled, state, packed, 0)
        network_calendar(calendar, state, packed)
        describe(interpreted[0], state, packed, calendar, 0)  # from Python, a kernel is not compiled
        assert interpreted.view((np.void, FEATURES.itemsize)).view(np.float32) == pytest.approx(
            compiled.numbers, abs=1e-5
        )


def test_replays_tell_of_the_choices_and_a_game_can_follow_them(tmp_path):
    rules = [EVERYWHERE, pinned({"count": "training_steps", "pp_each": 2, "up_to": 9})]
    run = kanbansim.simulate(1, 2, rules=rules, out=tmp_path / "run", workers=1)
    text = kanbansim.replay(run, 0)
    phrases = ("up to 9, for 2 PP each", "Sandra starts in Logistics", "Awards, face up", "gain step 3", "choose ")
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "gain step 1" in kanbansim.replay(run, 0, format="html")
    _, *decisions, result = map(json.loads, kanbansim.replay(run, 0, format="jsonl").splitlines())
    assert {"choose_gain", "gain_step", "gain_part", "gain_design"} <= {line["action"]["verb"] for line in decisions}
    game = kanbansim.Game(2, rules=rules)
    for line in decisions:
        game.apply(line["action"])
    assert game.state == result["position"] | {"rules": result["rules"]}


def test_a_planted_pp_each_is_measured_at_its_worth(tmp_path):
    rules = pinned({"count": "cars", "pp_each": 3, "up_to": 4}, {"count": "books", "at_least": 20, "pp": 9})
    run = kanbansim.simulate(300, 3, rules=rules, out=tmp_path / "run", workers=1)
    seats = run.scan("achievements").join(run.players, on=["game", "seat"]).collect()
    truth = seats.select((3 * pl.col("cars").clip(0, 4) - 1) * pl.col("scored_1")).to_series().mean()
    assert truth > 5
    assert run.table("achievements")["pp"].to_list() == pytest.approx([truth, 0])


def test_a_planted_choice_of_9_pp_or_a_book_is_worth_9_pp_even_if_it_is_named_nothing(tmp_path):
    awards = {kind: {"removed": True} for kind in ("shift", "book", "voucher")}
    awards["(nothing)"] = {"tiles": 5, "gain": {"one_of": [{"pp": 9}, {"books": 1}]}}
    run = kanbansim.balance(4000, 2, "heuristic", rules={"awards": awards}, focus="awards", out=tmp_path / "run")
    worths = dict(run.table("award_values").select("award", "value_pp").rows())
    assert worths == pytest.approx({"pp": 2, "(nothing)": 9}, abs=0.5)


def test_a_stored_experiment_whose_reference_was_an_award_is_left_out_and_named(tmp_path, monkeypatch):
    rules = {"awards": {"(nothing)": {"tiles": 5, "gain": {"pp": 9}}}}
    with monkeypatch.context() as patch:  # as the first release played it
        patch.setattr(Awards, "gains", {"(nothing)": Gain(pp=9), "pp": Gain(pp=2)})
        kanbansim.balance(40, 2, rules=rules, focus="awards", out=tmp_path / "run", workers=1)
    run = kanbansim.load(tmp_path / "run")
    assert run.table("award_values").is_empty()
    assert "worth of Awards is left out" in run.cautions[-1]


def test_a_garage_tile_with_a_choice_is_measured_beside_a_plain_one(tmp_path):
    tiles = {"garages.sets.basic.tiles": [{"pp": 4}, {"one_of": [{"pp": 9}, {"parts": 1}]}]}
    run = kanbansim.balance(2400, 2, "heuristic", set=tiles, focus="garages", out=tmp_path / "run", workers=1)
    worths = dict(run.table("garage_values").select("tile", "value_pp").rows())
    assert (worths["4 PP"], worths["either 9 PP or 1 part"]) == pytest.approx((4, 9), abs=1)
