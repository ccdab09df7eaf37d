"""kanbansim is a guest in the user's Python."""

import copy
import io
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

import kanbansim
from kanbansim.simulation import polars_after_fork, progress
from kanbansim.simulation.workers import Workers


def in_a_forked_child(function, *arguments):
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("nothing is forked on this system")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(function, arguments).get(timeout=60)


def test_a_forked_child_is_told_to_use_spawn_and_does_not_hang(small_run, tmp_path):
    for call in ((kanbansim.simulate, 2, 2, "random", 0, None, tmp_path / "run"), (kanbansim.load, small_run.path)):
        with pytest.raises(kanbansim.BadInput, match="spawn"):
            in_a_forked_child(*call)
    assert not (tmp_path / "run").exists()


def test_so_is_one_whose_parent_used_polars_by_itself(small_run, monkeypatch):
    small_run.players.group_by("bot").len().collect()
    monkeypatch.setattr(polars_after_fork, "polars_has_run_in", [])
    monkeypatch.setattr(polars_after_fork, "TRIAL_SECONDS", 0.5)
    with pytest.raises(kanbansim.BadInput, match="spawn"):
        in_a_forked_child(kanbansim.load, small_run.path)


def test_threads_of_a_spawned_child_may_make_their_first_calls_at_once(monkeypatch):
    both_trying = threading.Barrier(2, timeout=10)
    monkeypatch.setattr(polars_after_fork, "polars_has_run_in", [])
    monkeypatch.setattr(polars_after_fork, "polars_answers", lambda: both_trying.wait() >= 0)
    monkeypatch.setattr(multiprocessing, "parent_process", multiprocessing.current_process)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda _: polars_after_fork.check_polars_works(), range(2)))
    polars_after_fork.check_polars_works()


def test_a_forked_child_can_still_play_a_game(small_run):
    game = kanbansim.Game(2)
    assert in_a_forked_child(kanbansim.Game.play_out, game).scores == game.play_out().scores


def test_a_run_is_pickled_with_its_margins_and_without_its_working(small_run):
    run = kanbansim.Run(small_run.path, margin="win_share=20")
    seats, size = run.table("seats"), len(pickle.dumps(kanbansim.Run(small_run.path)))
    assert not seats.equals(small_run.table("seats"))
    assert pickle.loads(pickle.dumps(run)).table("seats").equals(seats)
    assert len(pickle.dumps(run)) < 2 * size


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_games_copy_plays_on_alike_and_apart(small_run, clone):
    for game in (kanbansim.Game(3, seed=1, rules="planner"), small_run.game(0, 50)):
        before, other = game.state, clone(game)
        assert other.legal_actions() == game.legal_actions()
        other.play_out()
        assert game.state == before
        assert other.state == game.play_out().state


def test_a_notebook_shows_progress_without_ipywidgets(monkeypatch, recwarn):
    cell = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.setattr(sys, "stderr", cell)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_REDRAWS", 0)
    with progress.progress("Playing", 60) as advance:
        advance(20)
        advance(20)
    *_, first, second, cleared, _ = cell.getvalue().split("\r")
    assert ("20/60" in first, "40/60" in second, cleared.strip()) == (True, True, "")
    assert not recwarn


def test_a_log_gets_whole_lines_of_progress_and_no_thread_is_left(monkeypatch, capsys):
    threads = set(threading.enumerate())
    with progress.progress("Quick", 1) as advance:
        advance(1)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    with progress.progress("\x1b[2J{bar}", 3000, 1000, remark=lambda: "140 PP") as advance:
        advance(1000)
    *_, last = lines = capsys.readouterr().err.splitlines()
    assert last.startswith("\\x1b[2J{bar}: 2,000/3,000, ") and last.endswith("left, 140 PP")
    assert all(line.isprintable() and "Quick" not in line for line in lines)
    assert set(threading.enumerate()) <= threads


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")
@pytest.mark.parametrize(("quota", "workers"), [("250000 100000", 3), ("50000 100000", 1), ("max 100000", 64)])
def test_the_default_workers_keep_within_a_containers_quota(quota, workers):
    Workers()  # so that nothing is imported while files are faked
    with (
        mock.patch("os.cpu_count", return_value=64),
        mock.patch("os.sched_getaffinity", return_value=range(64)),
        mock.patch("os.path.exists", lambda path: path == "/sys/fs/cgroup/cpu.max"),
        mock.patch("builtins.open", mock.mock_open(read_data=quota)),
    ):
        assert Workers().count == workers


@pytest.mark.parametrize("call", ["train", "tune"])
def test_a_forked_child_is_refused_before_it_trains(call, tmp_path, monkeypatch):
    monkeypatch.setattr("kanbansim.simulation.polars_after_fork.polars_has_run_in", [-1])  # as a parent leaves it
    with pytest.raises(kanbansim.BadInput, match="spawn"):
        getattr(kanbansim, call)(tmp_path / "bot.toml")
    assert not list(tmp_path.iterdir())
