from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("blank_figures")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("simulate --bots huristic", "did you mean 'heuristic'"),
        ("simulate --bots nowhere.toml", "no such file"),
        ("simulate --bots random,random,random --players 2", "3 bots for 2 players"),
        ("simulate --bots expert:bugdet=5", "did you mean 'budget'"),
        ("simulate --rules nice-sandar", "did you mean 'nice-sandra'"),
        ("simulate --rules broken.toml", "broken.toml: not valid TOML"),
        ("simulate --set models.truck.valeu=5", "did you mean 'value'"),
        ("simulate --set models.truck.value", "KEY=VALUE"),
        ("simulate --set player.desk.certified=9", "less than or equal to 8"),
        ("simulate --set final_goals.7.achievements.0.pp=1", "count from 1 to 3"),
        ("simulate --players 5", "--players should be a whole number from 1 to 4"),
        ("simulate --games 0", "--games"),
        ("simulate --games many", "--games"),
        ("simulate --seed -1", "--seed"),
        ("simulate --workers 0", "--workers"),
        ("simulate --gmaes 5", "--games"),
        ("simulate --resume", "--out"),
        ("simulate --out broken.toml", "is a file"),
        ("simulate --out broken.toml/run", "cannot be created"),
        ("simulate --out .", "not empty"),
        ("simualte", "simulate"),
        ("balance --focus final_goal.7", "did you mean 'final_goals.7'"),
        ("balance --margin win=1", "did you mean 'win_share'"),
        ("balance --precision 0", "above 0"),
        ("report nowhere", "no such folder"),
        ("report .", "holds no run"),
        ("replay . 0", "holds no run"),
        ("compare", "at least one variant"),
        ("compare planer", "did you mean 'planner'"),
        ("compare planner --out broken.toml", "is a file"),
        ("compare planner --retune --bots random", "needs heuristic bots"),
        ("sweep setup.pp 1", "from 2 to"),
        ("sweep setup.pp 1 500", "less than or equal to 100"),
        ("sweep setup.pp 1 2 --target win_share.seat1=0.25", "did you mean 'win_share.seat_1'"),
        ("sweep setup.pp 1 2 --target win_share.seat_1=25", "fraction"),
        ("sweep setup.pp 1 2 --gmaes 5", "--games"),
        ("check nowhere.toml", "cannot be read"),
        ("tournament --bots random,random", "two different bots"),
        ("tune --out broken.toml", "already exists"),
        ("tune --out new.toml --start random", "only a heuristic"),
        ("rules check broken.toml", "not valid TOML"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(cli, command, words):
    Path("broken.toml").write_text("[setup")
    result = cli(*command.split())
    assert (result.status, result.out) == (2, "")
    assert words in result.err
    assert len(result.err.splitlines()) == 1
    assert [path.name for path in Path().iterdir()] == ["broken.toml"]
    assert Path("broken.toml").read_text() == "[setup"


@pytest.mark.parametrize("command", ["simulate", "balance"])
def test_a_folder_that_holds_a_run_is_left_alone(cli, small_run, command):
    before = {path: path.read_bytes() for path in small_run.path.rglob("*") if path.is_file()}
    result = cli(command, "--games", 5, "--out", small_run.path)
    assert (result.status, "already holds a run" in result.err) == (2, True)
    assert before == {path: path.read_bytes() for path in small_run.path.rglob("*") if path.is_file()}


def test_a_report_replaces_only_a_page_of_ours(cli, small_run):
    Path("mine.html").write_text("mine")
    assert cli("report", small_run.path, "--out", "mine.html").status == 2
    assert cli("report", small_run.path, "--out", small_run.path / "run.json").status == 2
    assert Path("mine.html").read_text() == "mine"
    assert [cli("report", small_run.path, "--out", "new.html").status for _ in range(2)] == [0, 0]


def test_a_game_past_the_last_is_refused(cli, small_run):
    assert "from 0 to 1,499" in cli("replay", small_run.path, 1500).err


def test_a_bug_is_status_70(cli, monkeypatch):
    monkeypatch.setattr("kanbansim.rules.commands.load_rules", lambda *_: 1 / 0)
    result = cli("rules", "check")
    assert (result.status, "ZeroDivisionError" in result.err) == (70, True)
