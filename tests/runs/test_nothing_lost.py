import errno
import json
import os
import random
import shutil
import signal
import time
import warnings
from pathlib import Path

import pytest

import kanbansim
from kanbansim.storage import writing
from kanbansim.storage.files import write_file
from kanbansim.storage.manifest import FORMAT, read_manifest
from tests.conftest import same_rows, start

GAMES, CHUNK_GAMES = 19_200, 480  # small chunks, so that a kill often falls within a write
PLAY = ("simulate", "--bots", "random", "--players", 2, "--games", GAMES)
STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "MOST_CHUNK_GAMES", CHUNK_GAMES)
        return kanbansim.simulate(GAMES, 2, "random", out=tmp_path_factory.mktemp("unbroken") / "run")


@pytest.fixture
def short(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "MOST_CHUNK_GAMES", 48)
    return kanbansim.simulate(100, out=tmp_path / "short")


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


def opened(folder):
    """Whatever was stored is whole."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run = kanbansim.load(folder)
    assert run.partial == any("partial" in str(warning.message) for warning in caught)
    games = run.games.select("game").collect()["game"]
    assert len(games) == run.game_count
    assert run.players.select("game").collect()["game"].unique().sort().equals(games)
    return run


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing(cli, tmp_path, unbroken):
    folder, chance = tmp_path / "run", random.Random(0)
    small_chunks = f"from kanbansim.storage import writing; writing.MOST_CHUNK_GAMES = {CHUNK_GAMES}"
    process = start(*PLAY, "--out", folder, first=small_chunks)
    wait_for(folder / "run.json", process)
    process.kill()
    process.communicate()
    assert opened(folder).partial
    for _ in range(3):
        before = opened(folder).game_count
        process = start(*PLAY, "--out", folder, "--resume")
        while read_manifest(folder).played == before and process.poll() is None:
            time.sleep(0.01)
        time.sleep(chance.uniform(0, 0.2))
        process.kill()
        process.communicate()
    assert cli(*PLAY, "--out", folder, "--resume").status == 0
    assert not opened(folder).partial
    assert same_rows(opened(folder), unbroken)
    assert len(list((folder / "games").iterdir())) == len(unbroken.manifest.chunks)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_with_status_130_and_a_second_process_is_refused(cli, tmp_path):
    folder, endless = tmp_path / "run", ("simulate", "--bots", "random", "--games", 10**9)
    process = start(
        *endless, "--out", folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    )
    try:
        wait_for(folder / "games", process)
        second = cli(*endless, "--out", folder, "--resume")
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=30)
    finally:
        process.kill()
    assert (second.status, "another process" in second.err) == (2, True)
    assert (process.returncode, "--resume" in err) == (130, True)
    assert opened(folder).partial


@pytest.mark.slow
@pytest.mark.parametrize("failing_write", range(6, 46, 3))
def test_a_full_disk_at_any_write_leaves_a_run_that_resumes(cli, short, monkeypatch, failing_write):
    writes = iter(range(1, 1000))

    def sync(_):
        if next(writes) >= failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        result = cli("simulate", "--games", 100, "--out", "run")
    assert (result.status, "No space left" in result.err) == (4, True)
    assert opened("run").partial
    assert cli("simulate", "--out", "run", "--resume").status == 0
    assert same_rows(opened("run"), short)


def test_more_games_extend_a_finished_run(tmp_path, short):
    kanbansim.simulate(60, out=tmp_path / "run")
    assert same_rows(kanbansim.simulate(100, out=tmp_path / "run", resume=True), short)
    assert len(list((tmp_path / "run/games").iterdir())) == 3


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"seed": 1}, "seed was 0 and is now 1"),
        ({"players": 3}, "players was 4"),
        ({"set": "models.truck.value=5"}, "rules.models.truck.value was 4 and is now 5"),
        ({"bots": "greedy"}, "bots.names"),
        ({"bots": {"name": "heuristic", "weights": {"car": 50}}}, "bots.heuristic.weights.car"),
        ({"games": 50}, "fewer"),
    ],
)
def test_resuming_with_something_else_names_the_difference(short, options, named):
    before = (short.path / "run.json").read_bytes()
    with pytest.raises(kanbansim.BadInput, match=named):
        kanbansim.simulate(**{"games": 200} | options, out=short.path, resume=True)
    assert (short.path / "run.json").read_bytes() == before


def edit_manifest(folder, change):
    manifest = json.loads((folder / "run.json").read_text())
    change(manifest)
    (folder / "run.json").write_text(json.dumps(manifest))


def test_another_engine_neither_resumes_nor_shows_a_different_game(short):
    # As if an engine that dealt differently had played the run.
    edit_manifest(short.path, lambda manifest: manifest.update(engine_fingerprint="0" * 16, seed=5))
    with pytest.raises(kanbansim.BadInput, match="engine_fingerprint"):
        kanbansim.simulate(200, seed=5, out=short.path, resume=True)
    with pytest.raises(kanbansim.BadInput, match="the engine has changed"):
        kanbansim.replay(short.path, 0)


@pytest.mark.parametrize("harm", ["damaged", "missing"])
def test_a_harmed_part_is_named_and_made_again(tmp_path, short, harm):
    folder = shutil.copytree(short.path, tmp_path / "copy")
    path = sorted((folder / "players").iterdir())[1]
    path.unlink() if harm == "missing" else path.write_bytes(path.read_bytes()[:-9] + b"x" * 9)
    with pytest.raises(kanbansim.BadInput, match=f"{path.name} is {harm}"):
        kanbansim.load(folder)
    assert same_rows(kanbansim.simulate(out=folder, resume=True), short)


def test_a_newer_format_is_refused(short):
    edit_manifest(short.path, lambda manifest: manifest.update(format_version=FORMAT + 1, parts="unknown"))
    with pytest.raises(kanbansim.BadInput, match="newer"):
        kanbansim.load(short.path)


@pytest.mark.parametrize("folder", sorted(STORED.glob("format-*")), ids=lambda folder: folder.name)
def test_runs_stored_by_earlier_releases_open_whole(folder, tmp_path):
    """Never remake these folders. Add one for each new format version."""
    run = opened(folder)
    assert run.game_count == 48
    assert run.table("award_values").height == 4
    assert kanbansim.report(run, tmp_path / "report.html").stat().st_size > 10_000
    assert run.match().rule_set.models["truck"].value == 5


def test_a_file_that_another_program_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "in use")] * 2, Path.replace

    def busy(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", busy)
    write_file(tmp_path / "run.json", b"new")
    assert (tmp_path / "run.json").read_bytes() == b"new"
