"""`compare` says whether to ship a rule and why, keeps its games, and plays no deal twice to no purpose."""

import json
import pickle
from pathlib import Path
from unittest.mock import Mock

import pytest

import kanbansim
from kanbansim.rules.loading import load_rules
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.studies.compare.metrics import Metrics
from kanbansim.studies.compare.same_game import is_same_game
from kanbansim.studies.kept_run import KeptRun
from tests.conftest import ROOT, same_rows

pytestmark = pytest.mark.usefixtures("blank_figures")
FAST = {"players": 2, "bots": "heuristic", "workers": 1}
ONE_PRICE = {"final_goals.7.achievements.1.pp": 20}


@pytest.fixture
def games_played(monkeypatch):
    """By the bots, as against replayed."""
    counts, play = [], Match.play_onto

    def counting(match, moves, first, count):
        counts.append(count * (match.bot_names == ["heuristic"]))
        return play(match, moves, first, count)

    monkeypatch.setattr(Match, "play_onto", counting)
    return counts


def test_it_says_what_a_rule_does_and_why(tmp_path):
    result = kanbansim.compare(set="sandra.penalty=9", games=1200, out=tmp_path / "out", **FAST)
    (variant,) = result.document["variants"]
    assert 6 <= sum(row["headline"] for row in variant["metrics"]) <= 12
    assert "Scores fall by" in variant["text"] and "from Sandra" in variant["text"]
    assert "penalties from Sandra from" in variant["text"]
    runs = [kanbansim.load(variant[name]) for name in ("baseline_run", "run")]
    old, new = (run.players.collect()["penalties"].mean() for run in runs)
    row = result.table("play").filter(what="penalties from Sandra").row(0, named=True)
    assert (row["baseline"], row["variant"]) == pytest.approx((old, new))
    assert runs[1].game(variant["example_game"]).over
    assert pickle.loads(pickle.dumps(result)).figure("play_count").has_data()


def test_the_days_in_each_department_are_those_of_the_days_table(tmp_path):
    result = kanbansim.compare(set="sandra.penalty=3", games=40, out=tmp_path / "out", **FAST)
    days = kanbansim.load(tmp_path / "out/variant-1").scan("days").collect()
    counted = days["workstation"].str.starts_with("design").sum() / 80
    assert result.table("play").filter(what="days in Design")["variant"].item() == pytest.approx(counted)


@pytest.mark.parametrize(
    ("setting", "verdict", "words"),
    [("setup.seat_bonus=[40,0]", "change", "Level the seats"), ("sandra.penalty=2", "inconclusive", "At worst, seat")],
)
def test_it_says_what_to_do(tmp_path, setting, verdict, words):
    (variant,) = kanbansim.compare(set=setting, games=300, out=tmp_path / "page.html", **FAST).document["variants"]
    assert variant["verdict"] == verdict and words in variant["next"]
    assert [path.name for path in tmp_path.iterdir()] == ["page.html"]


def test_a_gift_that_a_tile_had_already_is_no_fault_of_its_new_price(tmp_path):
    def answer(name, setting):
        result = kanbansim.compare(set=setting, games=1200, out=tmp_path / name, **FAST)
        assert "gift" in result.table("tiles")["reasons"].item()
        return result.document["variants"][0]

    repriced = answer("repriced", "final_goals.7.achievements.1.pp=9")
    assert repriced["verdict"] != "change" and "faults that were there before, in Final Goal 7" in repriced["text"]
    another = answer("another", {"final_goals.7.achievements.3": {"count": "cars", "at_least": 1, "pp": 5}})
    assert another["verdict"] == "change" and "“1 car” is a gift" in another["text"]


def test_a_deal_with_another_tile_is_replayed_and_comes_out_as_if_played(tmp_path, games_played):
    kanbansim.compare(set="setup.pp=16", games=240, seed=5, metrics="pp.mean", out=tmp_path / "first", **FAST)
    games_played.clear()
    run = KeptRun(Match.of(2, seed=5, settings=ONE_PRICE), tmp_path / "second", pool := Workers(1))
    run.play_up_to(240, like=KeptRun(Match.of(2, seed=5), tmp_path / "first/baseline", pool))
    assert sum(games_played) < 60
    whole = kanbansim.simulate(240, seed=5, set=ONE_PRICE, out=tmp_path / "whole", **FAST)
    assert same_rows(kanbansim.load(run.folder), whole)


def test_the_baseline_comes_from_the_cache_with_the_same_result(tmp_path, games_played):
    def compare(name):
        games_played.clear()
        result = kanbansim.compare(set="sandra.penalty=4", games=600, seed=6, out=tmp_path / name, **FAST)
        return result.table(), sum(games_played)

    (first, work), (second, less_work) = compare("one"), compare("other")
    assert first.equals(second) and less_work < work - 400


def test_pp_that_are_only_moved_change_no_headline(tmp_path):
    rules = load_rules()
    spaces = {
        name: {
            "upgrade_spaces": [
                gain.model_dump(exclude_defaults=True) | {"pp": gain.pp + 2} for gain in model.upgrade_spaces
            ]
        }
        for name, model in rules.models.items()
    }
    moved = {"upgrades": {"pp": 0}, "models": spaces}
    (variant,) = kanbansim.compare(moved, games=48, players=2, out=tmp_path / "page.html").document["variants"]
    assert {row["difference"] for row in variant["metrics"] if row["headline"]} == {0} and variant["verdict"] == "ship"
    assert not is_same_game(Match.of(2), Match.of(2, rules=moved, settings="upgrades.pp=1"))
    unmet = {"final_goals": {"1": {"achievements": [{"count": "cars", "at_least": 20, "pp": 7}]}}}
    assert not is_same_game(
        *(Match.of(2, rules=unmet, settings=f"final_goals.1.achievements.1.pp={pp}") for pp in (7, 70))
    )


def test_several_player_counts_share_a_page(cli):
    done = cli("compare", "planner", "--players", "2,3", "--games", 30, "--bots", "greedy", "--json")
    variants = json.loads(done.out)["variants"]
    assert [(each["players"], kanbansim.load(each["run"]).player_count) for each in variants] == [(2, 2), (3, 3)]


def test_a_stopped_comparison_ends_as_an_unbroken_one(cli, monkeypatch):
    command = ("compare", "planner", "--players", 2, "--games", 60, "--bots", "greedy", "--json", "--out")
    assert "no comparison here to resume" in cli(*command, "mistyped", "--resume").err
    with monkeypatch.context() as patch:
        patch.setattr(Metrics, "table", Mock(side_effect=KeyboardInterrupt))
        assert cli(*command, "stopped").status == 130
    assert cli(*command, "stopped").status == 2
    resumed, unbroken = (
        json.loads(cli(*command, *more).out)["variants"][0] for more in (("stopped", "--resume"), ("whole",))
    )
    assert resumed["metrics"] == unbroken["metrics"] and Path("stopped/compare.html").exists()


def test_effects_and_powers_get_a_card_each(tmp_path):
    never = {"effects": {"never": {"when": "claim", "from_day": 40, "gain": {"pp": 1}}}}
    variants = [ROOT / "data/examples/powers.toml", never]
    result = kanbansim.compare(variants, games=600, out=tmp_path / "page.html", **FAST)
    tiles = result.table("tiles")
    assert (
        sum(tiles["tile"].str.starts_with("effects.")) == 1 + len(load_rules(variants[0]).effects)
        and tiles["reasons"][-1] == "hardly ever pays"
    )
    assert tiles["times"][-1] == 0 < tiles["times"].max()
    assert "The power engineer" in result.path.read_text(encoding="utf-8")
    assert "pp.effects" in result.table()["metric"]


def test_sweep_gives_paired_differences(tmp_path):
    result = kanbansim.sweep("setup.pp", [5, 15, 45], games=200, metrics="pp.mean", out=tmp_path / "page.html", **FAST)
    differences, levels = result.table("differences"), result.table()
    assert differences["difference"].to_list() == pytest.approx([-10, 0, 30], abs=1)
    assert (differences["high"] - differences["low"])[2] < (levels["high"] - levels["low"])[2]
    assert result.figure("change_in_pp.mean").has_data()
