"""Nothing is assumed or lost in silence: not on --resume, not in training, and not on the way through a position."""

import json
import pickle
from pathlib import Path

import pytest

import kanbansim
from kanbansim.simulation.match import Recording
from kanbansim.training.ppo.selfplay import SelfPlay
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("blank_figures")

TABLE = ("--bots", "heuristic", "--players", 2, "--workers", 1)


def stopped(cli, monkeypatch, *command):
    play = Recording.play

    def stop(job, first, count):
        if count:
            raise KeyboardInterrupt
        return play(job, first, count)

    with monkeypatch.context() as patch:
        patch.setattr(Recording, "play", stop)
        assert cli(*command).status == 130


def test_balance_keeps_its_focus(cli, monkeypatch):
    stopped(cli, monkeypatch, "balance", *TABLE, "--out", "run", "--games", 12, "--focus", "seats")
    assert cli("simulate", "--out", "run", "--resume").status == 0
    assert cli("balance", "--out", "run", "--resume").status == 0
    assert "players-3" in kanbansim.load("run").manifest.reruns


@pytest.mark.parametrize("command", ["simulate", "tournament"])
def test_a_run_ends_as_the_unbroken_one_with_every_option_left_out(cli, monkeypatch, command):
    Path("ours.toml").write_text("Name = 'Ours'\nscoring.book = 3\nscoring.voucher = 2")
    options = ("--players", 2, "--seed", 9, "--bots", "heuristic,cars", "--games", 8, "--workers", 1)
    options += ("--set", "scoring.book=4", "--rules", "ours.toml", "--set", "scoring.voucher=5")
    assert cli(command, *options, "--out", "unbroken").status == 0
    stopped(cli, monkeypatch, command, *options, "--out", "run")
    assert cli(command, "--out", "run", "--resume", "--rules", "ours.toml", "--games", 4).status == 0
    Path("ours.toml").unlink()
    assert "seed was 9 and is now 0" in cli(command, "--out", "run", "--resume", "--seed", 0).err
    assert cli(command, "--out", "run", "--resume", "--games", 8).status == 0
    assert kanbansim.load("run").players.collect().equals(kanbansim.load("unbroken").players.collect())


def test_a_run_without_its_options_keeps_its_table_and_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kanbansim.simulate(2, 3, seed=4, rules="planner", out="run")
    Path("run/options.json").unlink()
    run = kanbansim.simulate(4, out="run", resume=True)
    assert (run.game_count, run.player_count, run.manifest.seed, run.rule_set.name) == (4, 3, 4, "The Planner")


def test_a_file_of_code_is_never_run_because_a_folder_names_it(cli, monkeypatch):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef first(view, rules, actions):\n    return actions[0]")
    stopped(cli, monkeypatch, "compare", "planner", "--bots", "mine.py:first", "--games", 2, "--out", "compared")
    Path("ran").unlink()
    assert "give --bots again" in cli("compare", "--out", "compared", "--resume").err
    assert not Path("ran").exists()


def test_someone_elses_options_file_is_left_alone(cli):
    Path("run").mkdir()
    Path("run/options.json").write_text("mine")
    assert cli("simulate", *TABLE, "--games", 1, "--out", "run").status == 2
    assert Path("run/options.json").read_text() == "mine"


def test_train_keeps_its_start_and_its_rules(cli, monkeypatch):
    options = ("--start", "none", "--players", 2, "--seed", 3, "--rules", "planner", "--games", 8, "--test-games", 2)
    assert cli("train", *options, "--out", "unbroken.toml", "--workers", 1).status == 0
    with monkeypatch.context() as patch:
        patch.setattr(SelfPlay, "play_round", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        assert cli("train", *options, "--out", "mine.toml", "--workers", 1).status == 130
    assert cli("train", "--out", "mine.toml", "--resume").status == 0
    assert Path("mine.npz").read_bytes() == Path("unbroken.npz").read_bytes()
    assert not Path("mine.toml.train.json").exists()


def test_compare_keeps_its_games_and_metrics(cli, monkeypatch):
    command = ("compare", "--set", "scoring.book=3", *TABLE, "--out", "compared", "--seed", 77)
    stopped(cli, monkeypatch, *command, "--games", 12, "--metric", "days.mean")
    assert cli("compare", "--out", "compared", "--resume").status == 0
    assert kanbansim.load("compared/variant-1").game_count == 12
    refused = cli("compare", "--set", "scoring.book=1", *command[3:], "--resume", "--games", 24)
    assert refused.status == 2 and "scoring.book was 3 and is now 1" in refused.err
    assert [kanbansim.load(f"compared/{run}").game_count for run in ("baseline", "variant-1")] == [12, 12]


def test_rebalance_keeps_its_options_and_refuses_another_table(cli, monkeypatch):
    command = ("rebalance", "--out", "fix.toml", "--bots", "random", "--workers", 1)
    stopped(cli, monkeypatch, *command, "--players", 2, "--games", 100, "--seed", 5, "--vary", "setup.pp=15..16")
    assert "started with other players" in cli(*command, "--resume", "--players", 3).err
    assert cli(*command[:3], "--resume").status == 0
    assert "100 games each with seed 5" in Path("fix.toml").read_text(encoding="utf-8")


def test_tune_keeps_its_generations_and_says_when_it_did_harm(cli, monkeypatch):
    command = ("tune", "--out", "mine.toml", "--population", 4, "--games", 4, "--step", 5, "--test-games", 200)
    with monkeypatch.context() as patch:
        patch.setattr("kanbansim.studies.bots.tune.evidence_from", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        assert cli(*command, "--generations", 1, "--workers", 1).status == 130
    said = " ".join(cli(*command[:3], "--resume", "--workers", 1).out.split())
    assert "for 1 generation" in said and "weaker than heuristic" in said


def test_train_keeps_the_starts_settings_and_tests_every_count_that_it_takes_over(tmp_path):
    result = kanbansim.train(tmp_path / "mine.toml", "learned:noise=2", games=8, players=2, test_games=4, workers=1)
    assert "noise = 2" in result.path.read_text() and set(result.table("match")["players"]) == {2, 3, 4}


def test_a_position_keeps_the_rules_of_its_game(cli):
    game = kanbansim.Game(2, rules="nice-sandra")
    assert cli("simulate", *TABLE, "--games", 1, "--rules", "nice-sandra", "--out", "run").status == 0
    line = json.loads(cli("replay", "run", 0, "--format", "jsonl").out.splitlines()[9])
    for position in (game.state, game.view(1), line):
        assert kanbansim.Game.from_state(position).match.rule_set.sandra.nice
    assert "rules" not in kanbansim.Game(2).state


def test_a_pickled_game_keeps_what_was_assumed():
    table = json.loads((ROOT / "data/examples/table.json").read_text(encoding="utf-8"))
    game = kanbansim.Game.from_state({key: value for key, value in table.items() if key != "meetings"})
    assert pickle.loads(pickle.dumps(game)).assumed == game.assumed != ()
