"""A person at the keyboard."""

import importlib
import io
import json
import random
import re
import sys
from types import SimpleNamespace

import pexpect
import pytest

import kanbansim
from kanbansim.compiler.records import duplicate
from kanbansim.engine.hidden import reshuffle
from kanbansim.interactive.live_game import LiveGame
from kanbansim.interactive.terminal.keyboard import moves_meant
from kanbansim.interactive.terminal.prompt import Prompt
from kanbansim.notation.history import moves_of
from kanbansim.simulation.match import Match
from tests.conftest import ROOT

TABLE = ("--players", 2, "--bots", "heuristic", "--seed", 5, "--seat", 2)
TO_THE_END = ["1"] * 400


@pytest.fixture
def play(cli, monkeypatch):
    def typing(lines, *options):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("play", *options)

    return typing


def saved(folder):
    return kanbansim.Run(folder).manifest.details["moves"]


def test_a_finished_game_is_an_ordinary_run_however_often_it_was_left_or_taken_back(play, cli):
    whole = play(TO_THE_END, *TABLE, "--out", "whole", "--json")
    assert play(["1"] * 9 + ["2", "undo", "quit"], *TABLE).status == 0
    assert play(["1"] * 12, "--resume").status == 0
    pieces = json.loads(play(TO_THE_END, "--resume", "--json").out)
    run, result = kanbansim.load("whole"), json.loads(whole.out)
    assert saved(pieces["run"]) == saved("whole")
    assert result["over"] and result["scores"] == pieces["scores"] == run.game(0).scores
    assert run.players.collect()["bot"].to_list() == ["heuristic", "person"]
    assert run.scan("days").collect()["day"].max() == run.games.collect()["days"][0]
    assert "Seat 2 (person)" in cli("replay", "whole", 0).out and "Result" in whole.err
    assert "no unfinished game" in play([], "--resume").err
    assert "cannot be resumed" in cli("simulate", "--resume", "--out", "whole", *TABLE[:-2]).err

    next((run.path / "players").iterdir()).write_bytes(b"lost")
    assert "Result" in play([], "--resume", "--out", "whole").out
    assert kanbansim.load("whole").game(0).scores == result["scores"]


def test_the_bots_play_as_they_do_without_a_person():
    match = Match.of(3, "heuristic", 8)
    expected, game = kanbansim.Game(3, 8).play_out("heuristic"), LiveGame(match, 2)
    for step in expected.steps():
        if step.is_decision and step.before.seat == 1:
            game.move(game.legal[-1])
            game.undo()
            game.move(step.taken)
        if step.before.day > 4:
            break
    assert len(game.moves) > 60 and moves_of(expected.steps()).startswith(game.moves)


def test_an_unfinished_game_has_no_rows_but_replays_and_is_reviewed(play, cli):
    play([], "--players", 2, "--out", "new")
    assert "no move has been made" in cli("replay", "new", 0).err
    play(["1"] * 5, *TABLE, "--out", "game")
    run = kanbansim.Run("game")
    assert run.partial and run.players.collect().is_empty() and run.game(0).seat == 2
    assert cli("replay", "game", 0).out.endswith("The game is not over yet.\n")
    assert cli("replay", "game", 0, "--format", "html").status == 0
    review = json.loads(cli("review", "game", "--seat", 2, "--games", 32, "--json").out)
    assert (review["over"], len(review["decisions"])) == (False, 5)


def test_what_is_typed_is_understood_or_explained(play):
    slips = ["0", "9", "-1", "1.5", "1 2", "²", "\x1b[A", "take", "", "undo", "help"]
    result = play([*slips, "quit"], "--seed", 1, "--players", 2, "--out", "slips")
    assert saved("slips") == [] and "\x1b" not in result.out
    assert result.out.count("is not one of the moves") == 7
    assert "could be move 1, 2, 3 or 4" in result.out and "no move to take back" in result.out
    for number, typed in enumerate([" 2 ", "2.", "#2", "02", "TAKE BOOK", "take space 2 of section 0 (1 Book)"]):
        play([typed], "--seed", 1, "--players", 2, "--bots", "random", "--out", number)
        assert saved(str(number))[0] == 1, typed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("train book", [1]),
        ("space 2", [4]),
        *((slip, []) for slip in ("book", "space 1", "train -1", ".2")),
        ("motor body", [2]),
        ("end", [3]),
        ("end turn?", []),
        ("turn", []),
        *((slip, []) for slip in ("a", "with a", "\x1b[a", "^[[a", "\x1boa", "book\x1b[d", "body for motor", "no end")),
    ],
)
def test_words_make_a_move_only_if_they_surely_name_it(typed, meant):
    names = ["train to step 1 in Design with a Book", "recycle Motor for Body", "end turn", "take space 2 (1 Book)"]
    assert moves_meant(typed, {at: SimpleNamespace(name=name) for at, name in enumerate(names, 1)}) == meant


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
def test_the_line_can_be_edited_and_up_recalls_no_move(tmp_path):
    pytest.importorskip("readline")
    command = ["-m", "kanbansim", "play", *map(str, TABLE), "--out", str(tmp_path)]
    with pexpect.spawn(sys.executable, command, 300, encoding="utf-8") as child:

        def answer(keys):
            child.sendline(keys)
            child.expect_exact("Your move (")
            return child.before

        child.expect_exact("Your move (")
        assert "Take back your last move" in answer("hlp\x1b[D\x1b[De")
        answer("1")
        before = saved(tmp_path)
        assert "Take back your last move" in answer("\x1b[A")
        assert saved(tmp_path) == before


def test_a_hint_names_a_move_by_its_number(play):
    result = play(["hint"], "--players", 1, "--seed", 2, "--set", "certification_track.0.3={pp = 40}")
    assert re.search(r"Plan 1, from move 3: take space 3 .*\n +The best found", result.out)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--resume", "--seed", 6), "seed was 5 and is now 6"),
        (("--resume", "--seat", 1), "--seat was 2 and is now 1"),
        (("--resume", "--players", 3), "--players was 2 and is now 3"),
        (("--resume", "--bots", "greedy"), "bots"),
        (("--resume", "--rules", "nice-sandra"), "rules"),
        (("--players", 2), "already holds a run"),
        (("--seat", 5), "--seat"),
        (("--players", 2, "--bots", "random,greedy"), "you have 1 rival"),
    ],
)
def test_a_slip_is_refused_and_leaves_the_game_as_it_was(play, tmp_path, options, cause):
    play(["1"] * 3, *TABLE, "--out", "game")
    before = (tmp_path / "game/run.json").read_bytes()
    result = play(["1"], *options, "--out", "game")
    assert (result.status, cause in result.err) == (2, True), result.err
    assert (tmp_path / "game/run.json").read_bytes() == before


def test_damaged_moves_and_runs_between_bots_are_refused(play, cli, tmp_path):
    play(["1"] * 3, *TABLE, "--out", "game")
    manifest = json.loads((path := tmp_path / "game/run.json").read_text())
    for moves in ([200], [-1], "abc", 10**12, None, [[0]], manifest["details"]["moves"][:-1]):
        path.write_text(json.dumps(manifest | {"details": manifest["details"] | {"moves": moves}}))
        assert "its moves are not those of its game" in cli("replay", "game", 0).err, moves
    assert "its moves are not those of its game" in play(["1"], "--resume", "--out", "game").err
    kanbansim.simulate(1, out="bots")
    assert "games between bots" in play(["1"], "--resume", "--out", "bots").err


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (4, None),
        (2, ["planner", "delayed-tuning", "nice-sandra"]),
        (3, ROOT / "data/examples/new-forms.toml"),
        (1, {"solo": {"pp": 99}}),
    ],
)
def test_every_screen_fits_offers_every_move_and_tells_no_secret(capsys, players, rules):
    name = "\x1b[31m" + "long " * 30
    game = LiveGame(Match.of(players, {"name": name, "kind": "random"}, 3, rules), players)
    prompt, luck, meetings = Prompt(game, None), random.Random(1), 0

    def screen():
        prompt.show_game()
        return capsys.readouterr().out

    while not game.over:
        shown, state = screen(), game.state
        assert max(map(len, shown.splitlines())) <= 80 and "\x1b" not in shown
        numbers = re.findall(r"  (\d+)\. ", shown.rpartition("\n\n")[2])
        assert sorted(map(int, numbers)) == list(range(1, len(game.legal) + 1))
        assert set(re.findall(r"Seat (\d): pick goal", shown)) <= {str(players)}
        meetings += "pick a goal for the next meeting\n" in shown
        game.state = duplicate(state)
        reshuffle(game.state, game.match.rules, players - 1, 7)
        assert screen() == shown
        game.state = state
        game.move(luck.choice(game.legal))
    assert max(map(len, screen().splitlines())) <= 80
    assert meetings or players == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
def test_a_whole_game_is_played_through_a_terminal(monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    importlib.import_module("review_quality").terminal(1, {})
    printed = capsys.readouterr().out
    assert re.findall(r"exit status (\d+)", printed) == ["130", "0"]
    assert "has 80 columns" in printed and "over: True" in printed


def test_a_stored_game_is_taken_up_and_is_then_a_game_like_any_other(play, cli):
    source = kanbansim.simulate(4, 2, "heuristic,cars", out="bots")
    options = ("--start", "bots", "--game", 3, "--day", 4, "--seat", 2, "--out", "again")
    first = play(["undo", "1", "undo", "undo", "quit"], *options)
    assert "You take up day 4 of game 3 of bots" in first.out and first.out.count("no move to take back") == 2
    begun = kanbansim.Run("again").game(0)
    assert begun.state == source.game(3, decision=len(saved("again"))).state
    assert (begun.seat, begun.state["day"], begun.state["phase"]) == (2, 4, "selection")
    assert "Result" in play(TO_THE_END, "--resume", "--out", "again").out
    run = kanbansim.load("again")
    assert run.players.collect()["bot"].to_list() == [source.players.collect()["bot"][6], "person"]
    assert run.games.collect()["deal"][0] == 1 and len(run.scan("days").collect())
    assert any("taken up on day 4" in caution for caution in run.cautions)
    assert cli("replay", "again", 0).out.startswith("Game 0: taken up on day 4")


@pytest.mark.slow
def test_a_position_is_played_on_saved_resumed_replayed_and_reviewed(play, cli):
    position = ROOT / "data/examples/table.json"
    first = play(["1"] * 3, "--start", position, "--bots", "greedy", "--seed", 3, "--out", "on")
    assert "You take up day 7 of table.json" in first.out
    assert kanbansim.Run("on").game(0, decision=0).state == kanbansim.Game.from_state(position, seed=3).state
    assert cli("review", "on", "--seat", 1, "--games", 32).status == 0
    assert "Result" in play(TO_THE_END, "--resume", "--out", "on").out
    run = kanbansim.load("on")
    assert run.players.collect()["pp"].to_list() == run.game(0).scores
    assert run.players.collect()["first_workstation"].to_list() == [None, None]
    assert "From a position on day 7" in cli("replay", "on", 0).out
    assert cli("replay", "on", 0, "--format", "html").status == cli("report", "on").status == 0
    assert "began from a position" in cli("export", "on").err
    assert play(["1"], "--start", "on", "--day", 8, "--out", "once-more").status == 0
    assert kanbansim.Run("once-more").game(0, decision=0).state == run.game(0, decision=0).state


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--start", "bots", "--day", 3), "give the number of one as --game"),
        (("--start", "bots", "--game", 0), "either --decision or --day"),
        (("--start", "bots", "--game", 0, "--day", 90), "--day should be"),
        (("--start", "bots", "--game", 0, "--decision", 9000), "--decision should be"),
        (("--start", "bots", "--game", 0, "--day", 3, "--rules", "planner"), "--rules cannot change a stored game"),
        (("--start", "bots", "--resume"), "only one of them"),
        (("--day", 3), "--day needs a run's folder"),
        (("--start", "nowhere.json"), "nowhere.json"),
    ],
)
def test_a_start_that_cannot_be_is_refused(play, tmp_path, options, cause):
    kanbansim.simulate(2, 2, out="bots")
    result = play([], *options)
    assert (result.status, cause in result.err, (tmp_path / "runs").exists()) == (2, True, False), result.err
