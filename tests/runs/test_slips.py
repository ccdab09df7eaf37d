"""A refusal changes nothing, a slip can be undone, and a stopped study says that it was stopped."""

import os
import stat
from contextlib import contextmanager
from pathlib import Path

import pytest

import kanbansim
from kanbansim.storage import writing
from kanbansim.storage.files import make_folder, write_file
from kanbansim.storage.writing import RunWriter
from tests.conftest import contents, same_rows

pytestmark = pytest.mark.usefixtures("blank_figures")


@contextmanager
def stopped_at(monkeypatch, owner, name, call=1):
    """Ctrl-C as a function is called for the so-manyth time."""
    function, calls = getattr(owner, name), iter(range(1, call + 1))

    def stop(*arguments, **options):
        if next(calls) == call:
            raise KeyboardInterrupt
        return function(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, name, stop)
        yield


def stopped_study(monkeypatch, call, **options):
    """It has not reached its report, which takes longer than all its games."""
    with stopped_at(monkeypatch, RunWriter, "add_rerun", call):
        kanbansim.balance(8, 2, "random", out="run", focus="seats", **options)


def test_another_focus_is_refused_before_the_run_is_extended(cli, monkeypatch):
    with stopped_at(monkeypatch, writing, "write_chunk", 2):
        kanbansim.balance(8, 2, "random", out="run", focus="awards.book")
    before = contents("run")
    table = ("--games", 48, "--players", 2, "--bots", "random")
    refused = cli("balance", *table, "--focus", "awards", "--out", "run", "--resume")
    assert (refused.status, "another --focus" in refused.err) == (2, True)
    assert contents("run") == before


@pytest.mark.parametrize(
    ("file", "cause"), [("report.html", "not a kanbansim page"), ("reruns/players-3/run.json", "damaged")]
)
def test_what_a_study_would_refuse_last_is_refused_first(cli, monkeypatch, file, cause):
    stopped_study(monkeypatch, 2)
    Path("run", file).write_text("mine")
    before = contents("run")
    with pytest.raises(kanbansim.BadInput, match=cause):
        kanbansim.balance(48, 2, "random", out="run", focus="seats", resume=True)
    assert contents("run") == before


def test_a_tournament_does_not_play_if_it_could_not_write_its_page(cli):
    kanbansim.simulate(2, 2, "random,greedy", out="run")
    Path("run/tournament.html").write_text("mine")
    before = contents("run")
    with pytest.raises(kanbansim.BadInput, match="not a kanbansim page"):
        kanbansim.tournament("random,greedy", 8, 2, out="run", resume=True)
    assert contents("run") == before


@pytest.mark.parametrize(("chunks_stored", "games"), [(0, 30), (2, 72)])
def test_a_mistyped_number_of_games_is_undone_by_the_right_one(cli, monkeypatch, chunks_stored, games):
    monkeypatch.setattr(writing, "MOST_CHUNK_GAMES", 24)
    kanbansim.simulate(30, 2, "random", out="run")
    with stopped_at(monkeypatch, writing, "write_chunk", chunks_stored + 1):
        kanbansim.simulate(100_000_000, 2, "random", out="run", resume=True)
    assert kanbansim.Run("run").partial
    undone = cli("simulate", "--games", 30, "--players", 2, "--bots", "random", "--out", "run", "--resume")
    assert (undone.status, "They are kept" in undone.err) == (0, games > 30)
    assert not kanbansim.Run("run").partial
    assert same_rows(kanbansim.Run("run"), kanbansim.simulate(games, 2, "random"))


@pytest.mark.parametrize("rerun", [1, 2])
def test_a_study_stopped_between_its_reruns_is_partial(cli, monkeypatch, rerun):
    stopped_study(monkeypatch, rerun)
    with pytest.warns(UserWarning, match="has not finished its experiments and reruns"):
        run = kanbansim.load("run")
    assert run.document["partial"] is True
    assert any("partial" in note for note in run.document["notes"])
    assert kanbansim.simulate(8, 2, "random", out="run", resume=True).partial


def test_a_run_is_partial_while_one_of_its_reruns_is(cli, monkeypatch):
    """Format 1 does not say that more was planned, so there only the reruns can tell."""
    with stopped_at(monkeypatch, writing, "write_chunk", 3):
        kanbansim.balance(8, 2, "random", out="run", focus="seats")
    manifest = Path("run/run.json")
    manifest.write_text(manifest.read_text().replace('"more_planned": true', '"more_planned": false'))
    with pytest.warns(UserWarning, match="has not finished the rerun players-3"):
        assert kanbansim.load("run").partial


@pytest.mark.parametrize("name", [".DS_Store", "Thumbs.db", "desktop.ini", "Desktop.ini", "._games"])
def test_a_folder_with_only_what_a_file_manager_left_is_empty(cli, name):
    from kanbansim.api.results import PageOutput

    Path("run").mkdir()
    Path("run", name).write_text("theirs")
    PageOutput("run", "compare")
    assert kanbansim.simulate(1, 2, "random", out="run").game_count == 1
    assert Path("run", name).read_text() == "theirs"


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder")
def test_a_file_is_synced_before_it_gets_its_name_and_its_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "new/file", []

    def sync(descriptor):
        status = os.fstat(descriptor)
        synced.append((status.st_ino if stat.S_ISDIR(status.st_mode) else status.st_size, path.exists()))

    monkeypatch.setattr(os, "fsync", sync)
    make_folder(path.parent)
    write_file(path, b"whole")
    assert synced == [(tmp_path.stat().st_ino, False), (5, False), (path.parent.stat().st_ino, True)]
