"""Nothing is assumed or lost in silence: not on --resume, not in training, and not on the way through a position."""

import io
import json
import pickle
from pathlib import Path

import pytest

import kanbansim
from kanbansim.rules.loading import load_rules
from kanbansim.simulation.match import Match, Recording
from kanbansim.storage.store import locked_file
from kanbansim.training.ppo.selfplay import SelfPlay
from tests.conftest import ROOT, contents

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


@pytest.mark.parametrize(
    ("begun", "resumed", "cause"),
    [
        ("simulate --games 4", "compare planner", "there is no comparison here"),
        ("simulate --games 4 --fixed-seats", "tournament", "do not have every seat alike"),
        ("simulate --games 4", "simulate --games 8 --fixed-seats", "started without --fixed-seats"),
        ("play", "simulate", "holds a person's game"),
    ],
)
def test_other_work_is_not_taken_for_what_was_begun(cli, monkeypatch, begun, resumed, cause):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    bots = "random" if begun == "play" else "random,greedy"
    assert cli(*begun.split(), "--players", 2, "--bots", bots, "--out", "run").status == 0
    before = contents("run")
    refused = cli(*resumed.split(), "--resume", "--out", "run")
    assert (refused.status, cause in " ".join(refused.err.split())) == (2, True), refused.err
    assert contents("run") == before


def test_a_run_is_judged_by_its_own_margins_unless_others_are_given(tmp_path):
    run = kanbansim.balance(8, 2, "random", out=tmp_path / "run", margin="win_share=10", focus="garages")
    assert kanbansim.load(run.path).margins.win_share == 0.1
    assert kanbansim.load(run.path, margin="win_share=1").margins.win_share == 0.01


def test_a_run_whose_rules_were_altered_is_refused(tmp_path):
    run = kanbansim.simulate(2, 2, "random", set="scoring.book=9", out=tmp_path / "run")
    manifest = json.loads((run.path / "run.json").read_text(encoding="utf-8"))
    manifest["rules"]["scoring"]["book"] = 3
    (run.path / "run.json").write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(kanbansim.BadInput, match="its seed or rules are not those of its games"):
        kanbansim.load(run.path)


@pytest.mark.parametrize("command", ["tune", "train"])
def test_a_bot_is_made_by_one_process_at_a_time_and_only_as_a_bot_file(cli, command):
    with locked_file(Path("mine.toml").resolve()):
        assert "another process is writing" in cli(command, "--out", "mine.toml").err
    assert "should name a bot file" in cli(command, "--out", "cars").err
    assert not list(Path().iterdir())


def test_tune_leaves_the_weights_of_other_player_counts_alone(tmp_path):
    options = {"generations": 1, "population": 4, "games": 4, "test_games": 4, "workers": 1}
    tuned = kanbansim.tune(tmp_path / "mine.toml", "greedy", **options).path

    def plays_as_before(players):
        before, after = (Match.of(players, bot).play(0, 4)["ledger"]["moves"].tolist() for bot in ("greedy", tuned))
        return before == after

    assert [plays_as_before(players) for players in (2, 3, 4)] == [True, True, False]


def test_an_update_keeps_another_suites_baselines(cli):
    for name in ("one", "two"):
        case = f'[[cases]]\nname = "{name}"\nchecks = [{{ metric = "days.mean", drift = 1 }}]'
        Path(f"{name}.toml").write_text(f'baselines = "shared.json"\nbots = "random"\ngames = 40\n{case}')
        assert cli("check", f"{name}.toml", "--update").status == 0
    assert cli("check", "one.toml").status == 0


@pytest.mark.parametrize("table", ["days", "moves"])
def test_the_tables_by_day_and_by_move_can_be_pickled(tmp_path, table):
    rows = kanbansim.simulate(2, 2, out=tmp_path / "run").scan(table)
    assert pickle.loads(pickle.dumps(rows)).collect().equals(rows.collect())


def test_a_setting_from_python_is_named_as_it_would_be_typed():
    settings = {"turn.gains_wait": False, "awards.book.gain": {"books": 2}, "sandra.skips": ("design",)}
    named = 'turn.gains_wait=false + awards.book.gain={ books = 2 } + sandra.skips=["design"]'
    assert load_rules(None, settings).name == named
