import io
import json
import unicodedata
import zipfile

import distributed
import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim import BadInput
from kanbansim.bots.loading import load_bot
from kanbansim.rules.player_counts import player_counts
from kanbansim.storage.envelope import Envelope
from kanbansim.training.ppo import training
from kanbansim.training.ppo.selfplay import Recipe, SelfPlay

pytestmark = pytest.mark.usefixtures("blank_figures")

SMALL = {"games": 120, "test_games": 4, "workers": 1, "start": "none"}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return kanbansim.train(tmp_path_factory.mktemp("unbroken") / "bot.toml", **SMALL)


def network_of(result):
    return result.path.with_suffix(".npz").read_bytes()


def stop_after(rounds, monkeypatch, out, **options):
    play_round, played = SelfPlay.play_round, []

    def stopping(self, workers):
        if len(played) == rounds:
            raise KeyboardInterrupt
        played.append(1)
        return play_round(self, workers)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(SelfPlay, "play_round", stopping)
        kanbansim.train(out, **options)


def test_a_short_training_from_nothing_gains(cli, unbroken):
    done = cli("train", "--out", "new.toml", "--start", "none", "--games", 900, "--test-games", 100, "--bots",
               f"greedy,{unbroken.path}", "--json")  # fmt: skip
    document = json.loads(done.out)
    assert [(row["against"], row["low"] > 0.5) for row in document["match"]] == [("greedy", True), ("bot", True)]
    curve = pl.read_csv("new.curve.csv")
    assert curve["games"][-1] == load_bot("new.toml", 4).parameters.network.about.games == 900
    assert curve["pp"][-1] > curve["pp"][0] + 30
    assert cli("simulate", "--bots", "new.toml", "--players", 1, "--games", 2).status == 0


def test_a_stopped_training_resumes_to_the_same_network(unbroken, tmp_path, monkeypatch):
    out = tmp_path / "bot.toml"
    stop_after(2, monkeypatch, out, **SMALL)
    saved = (tmp_path / "bot.toml.training.npz").read_bytes()
    for changes, cause in [
        ({"resume": False}, "holds an unfinished training"),
        ({"seed": 1}, "other --seed"),
        ({"rules": "planner"}, "other rules"),
        ({"against": "heuristic"}, "other opponents"),
        ({"start": "learned"}, "other --start"),
        ({"games": 10}, "more than --games"),
    ]:
        with pytest.raises(BadInput, match=cause):
            kanbansim.train(out, **SMALL | {"resume": True} | changes)
    assert (tmp_path / "bot.toml.training.npz").read_bytes() == saved
    resumed = kanbansim.train(out, **SMALL | {"games": None}, resume=True)
    assert network_of(resumed) == network_of(unbroken)
    assert resumed.table("curve").equals(unbroken.table("curve"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bot.curve.csv", "bot.npz", "bot.toml"]


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "bot.toml.training.npz").write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(BadInput, match=r"training\.npz: damaged"):
        kanbansim.train(tmp_path / "bot.toml", **SMALL, resume=True)


def save_as_if_written_so(path, arrays):
    def pack(label):
        np.savez(buffer := io.BytesIO(), **arrays)
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.comment = label.encode()
        return buffer.getvalue()

    with zipfile.ZipFile(path) as archive:
        identity = json.loads(archive.comment)["identity"]
    Envelope(path, "training", 2, identity).write(pack)


def test_a_checkpoint_with_a_wrong_value_is_refused(tmp_path, monkeypatch):
    stop_after(1, monkeypatch, tmp_path / "bot.toml", **SMALL)
    path = tmp_path / "bot.toml.training.npz"
    with np.load(path) as stored:
        about, layer = json.loads(stored["about"].tobytes()), stored["weights.second"]
    wrong = [{"games": -5}, {"asked": 0}, {"asked": 1}, {"steps": -1}, {"curve": [3]}, {"curve": [{"games": 1}]}]
    for changes, weights in [*((each, layer) for each in wrong), ({}, layer[:1]), ({}, layer * np.nan)]:
        text = np.frombuffer(json.dumps(about | changes).encode(), np.uint8)
        save_as_if_written_so(path, {"about": text, "weights.second": weights})
        with pytest.raises(BadInput, match=r"training\.npz: damaged"):
            kanbansim.train(tmp_path / "bot.toml", **SMALL | {"games": None}, resume=True)


def test_a_training_goes_on_after_a_feature_has_been_added(tmp_path, monkeypatch):
    stop_after(1, monkeypatch, tmp_path / "bot.toml", **SMALL)
    path = tmp_path / "bot.toml.training.npz"
    with np.load(path) as stored:
        older = {name: stored[name] for name in stored if not name.endswith(".position.solo_pp")}
    save_as_if_written_so(path, older)
    with np.load(kanbansim.train(tmp_path / "bot.toml", **SMALL, resume=True).document["network"]) as network:
        assert network["position.markers"].any() and not network["position.solo_pp"].any()


@pytest.mark.parametrize("name", ["bot.toml", "bot.npz", "bot.curve.csv"])
def test_a_file_that_appears_during_the_training_is_kept(name, tmp_path, monkeypatch):
    out, options, run = tmp_path / "bot.toml", SMALL | {"games": 4}, training.NetworkTraining.run

    def run_and_meddle(*arguments):
        run(*arguments)
        (tmp_path / name).write_text("mine")

    with monkeypatch.context() as patch, pytest.raises(BadInput, match="made by something else meanwhile"):
        patch.setattr(training.NetworkTraining, "run", run_and_meddle)
        kanbansim.train(out, **options)
    with pytest.raises(BadInput, match=name):
        kanbansim.train(out, **options, resume=True)
    assert (tmp_path / name).read_text() == "mine"
    (tmp_path / name).unlink()
    assert kanbansim.train(out, **options, resume=True).document["games"] == 4


def test_an_opponent_that_fails_at_once_leaves_nothing_behind(tmp_path):
    with pytest.raises(BadInput, match="ZeroDivisionError"):
        kanbansim.train(tmp_path / "bot.toml", against=lambda view, rules, actions: 1 // 0, **SMALL)
    assert not list(tmp_path.iterdir())


def test_resuming_checks_the_opponents_at_every_player_count(tmp_path, monkeypatch):
    options = SMALL | {"players": "4,2"}
    stop_after(0, monkeypatch, tmp_path / "bot.toml", **options, bots={"players": {"2": {"sandra": 1}}})
    with pytest.raises(BadInput, match="other opponents"):
        kanbansim.train(tmp_path / "bot.toml", **options, bots={"players": {"2": {"sandra": 2}}}, resume=True)


def test_two_rivals_of_one_name_are_both_played_and_games_that_were_cut_off_are_named(tmp_path):
    namesake = {"name": "learned", "kind": "random"}
    result = kanbansim.train(tmp_path / "bot.toml", bots=namesake, games=2, test_games=4, set="end.last_day=3")
    assert result.table("match").filter(players=4)["against"].to_list() == ["learned", "learned (2)"]
    assert any("had to be cut off" in note for note in result.document["notes"])


def test_a_name_with_its_accent_apart_as_a_mac_writes_it_loads_again(tmp_path):
    out = tmp_path / unicodedata.normalize("NFD", "café.toml")
    kanbansim.train(out, **SMALL | {"games": 2}, variety="20%")
    assert load_bot(out, 4).parameters.network.about.games == 2


def test_a_solo_curve_has_no_par(tmp_path):
    curve = kanbansim.train(tmp_path / "bot.toml", **SMALL | {"games": 2}, players=1).table("curve")
    assert (curve["par"][0], curve["win_share"][0]) == (None, 0)


def test_player_counts_as_people_give_them():
    assert [player_counts(each) for each in ("2, 3", np.array([2, 3]), range(2, 4), iter([2, 3]))] == [[2, 3]] * 4
    assert player_counts(np.array(3)) == player_counts("3.0") == [3]
    with pytest.raises(BadInput, match="limit"):
        player_counts(range(10**12))


def test_a_cluster_plays_the_same_practice(tmp_path, monkeypatch):
    monkeypatch.setattr("kanbansim.simulation.workers.usable_cores", lambda: 1)
    options = {"games": 12, "test_games": 4, "players": [2, 4], "variety": 0.5}
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        there = kanbansim.train(tmp_path / "there.toml", **options, scheduler=client)
    assert network_of(there) == network_of(kanbansim.train(tmp_path / "here.toml", **options))


def test_a_hunt_plays_one_seat_against_its_quarry(tmp_path):
    result = kanbansim.train(tmp_path / "hunter.toml", against="random", games=12, test_games=8, players=3)
    assert result.table("curve").select("win_share", "par").rows() == [(1.0, 0.3333)]
    assert result.table("match").filter(players=3)["against"].to_list() == ["random", "learned"]
    assert result.figure().get_xlabel() == "Games of practice"


def test_results_say_when_the_rules_are_new_to_a_network_until_it_is_trained_on_them(tmp_path):
    setting = "scoring.book=9"
    assert not kanbansim.simulate(1, bots="learned", rules="nice-sandra", out=tmp_path / "known").cautions
    (caution,) = kanbansim.simulate(1, bots="learned,random", set=setting, out=tmp_path / "new").cautions
    assert "scoring.book = 9" in caution
    assert "kanbansim train" in caution
    effect = {"effects": {"bonus": {"when": "claim", "gain": {"pp": 1}}}}
    assert "on the effect bonus, so" in kanbansim.simulate(1, bots="learned", rules=effect).cautions[0]
    compared = kanbansim.compare(set=setting, bots="learned", games=4, retune=False, out=tmp_path / "compared")
    swept = kanbansim.sweep("scoring.book", [1, 9], bots="learned", games=4, retune=False, out=tmp_path / "swept")
    assert [sum(caution in note for note in result.notes) for result in (compared, swept)] == [1, 1]
    trained = kanbansim.train(tmp_path / "books.toml", set=setting, games=4, test_games=1).path
    assert not kanbansim.simulate(1, bots=trained, set=setting, out=tmp_path / "trained").cautions


def test_results_say_when_the_player_count_is_new(unbroken, tmp_path):
    assert "2 players" in kanbansim.simulate(1, 2, unbroken.path, out=tmp_path / "run").cautions[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--out taken.toml", "taken.npz: already exists"),
        ("--out bot.npz", "should name a bot file"),
        ("--out nowhere/bot.toml", "no such folder"),
        ("--out bot.toml --start heuristic", "needs a learned bot"),
        ("--out bot.toml --against greedy --bots random", "cannot be combined"),
        ("--out bot.toml --against greedy --players 1", "two or more players"),
        ("--out bot.toml --players 2,five", "--players should be a whole number"),
        ("--out bot.toml --players 1,4", "a network of its own"),
        ("--out bot.toml --players 2-4", "with commas, such as 2,3,4"),
        ("--out bot.toml --start taken.npz", "is a network; name the bot file"),
        ("--out bot.toml --bots learned:budget=1,000", "commas separate bots"),
        ("--out bot.toml --bots heuristic:noise=0,5", "commas separate bots"),
        ("--out bot.toml --variety 30", "a share from 0 to 1"),
        ("--out bot.toml --variety 130%", "a share from 0 to 1"),
        (f"--out {'b' * 201}.toml", "at most 200 characters"),
        (f"--out {'é' * 125}.toml", "240 bytes"),
        ("--out bot.toml --variety 0,5", "write a decimal with a point"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(arguments, cause, cli, tmp_path):
    (tmp_path / "taken.npz").write_text("mine")
    done = cli("train", *arguments.split())
    assert (done.status, cause in done.err) == (2, True), done.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("taken.npz", "mine")]


def test_it_says_when_the_result_is_weaker_than_its_start(tmp_path, monkeypatch):
    options = {"games": 60, "test_games": 160, "workers": 1}
    assert not kanbansim.train(tmp_path / "same.toml", **options | {"games": 2}).document["weaker_at"]
    monkeypatch.setattr(training, "FROM_A_NETWORK", Recipe(rate=(0.1, 0.1), warm_up_steps=1))
    for players, where in ((4, "with 4 players"), (1, "in the solo game")):
        ruined = kanbansim.train(tmp_path / f"ruined-{players}.toml", players=players, **options)
        assert ruined.document["weaker_at"] == ([1] if players == 1 else [4, 2, 3])
        assert f"The result is weaker than learned {where}" in ruined.summary


def test_training_for_one_kind_of_game_keeps_the_starts_network_for_the_other(unbroken, tmp_path):
    both = kanbansim.train(tmp_path / "both.toml", start=unbroken.path, players=1, games=2, test_games=1).path
    assert load_bot(both, 4).parameters.network == load_bot(unbroken.path, 4).parameters.network
    assert load_bot(both, 1).parameters.network != load_bot("learned", 1).parameters.network


def test_a_training_with_opponents_keeps_them_when_it_is_resumed_without(tmp_path, monkeypatch):
    whole = kanbansim.train(tmp_path / "whole.toml", **SMALL, bots="heuristic")
    stop_after(1, monkeypatch, tmp_path / "bot.toml", **SMALL, bots="heuristic")
    assert network_of(kanbansim.train(tmp_path / "bot.toml", **SMALL, resume=True)) == network_of(whole)
    assert whole.table("curve")["win_share"].is_not_null().all()
