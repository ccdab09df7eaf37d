"""A scheduler and its workers on loopback, in this process."""

import logging
import shutil
import sys
import threading
import time
import tomllib
from pathlib import Path

import dask
import distributed
import pytest

import kanbansim
from kanbansim.simulation import cluster, fingerprint
from kanbansim.storage import writing
from tests.conftest import ROOT, same_rows

PLAY = ("simulate", "--bots", "random", "--players", 2, "--games", 2400, "--out", "run")


@pytest.fixture
def local(monkeypatch):
    monkeypatch.setattr(writing, "MOST_CHUNK_GAMES", 48)
    monkeypatch.setattr(cluster, "SECONDS_BETWEEN_LOOKS", 0.1)
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "5s"}),  # which a worker spends on a lost scheduler
        distributed.LocalCluster(n_workers=0, processes=False, threads_per_worker=1, **options) as local,
    ):
        yield local


def after_the_first_chunk(monkeypatch, trouble):
    log, troubles = writing.log_chunk, [trouble]

    def log_and_go_wrong(*arguments):
        log(*arguments)
        while troubles:
            troubles.pop()()

    monkeypatch.setattr(writing, "log_chunk", log_and_go_wrong)


def with_a_worker(local):
    local.scale(1)
    local.wait_for_workers(1, timeout=60)
    return local.scheduler_address


def test_with_no_workers_it_says_what_it_waits_for_and_gives_up(cli, local, monkeypatch):
    monkeypatch.setenv(cluster.WAIT_VARIABLE, "1")
    result = cli(*PLAY, "--scheduler", local.scheduler_address)
    assert result.status == 4
    assert all(words in result.err for words in (f"dask worker {local.scheduler_address}", "no worker", "--resume"))
    assert not Path("run").exists()


def test_a_training_with_no_workers_gives_up_too_and_resumes_elsewhere(cli, local, monkeypatch):
    monkeypatch.setenv(cluster.WAIT_VARIABLE, "0")
    training = ("train", "--out", "bot.toml", "--games", 2, "--test-games", 1)
    result = cli(*training, "--scheduler", local.scheduler_address)
    assert (result.status, "had no worker" in result.err, "--resume" in result.err) == (4, True, True)
    assert cli(*training, "--resume").status == 0


def test_a_worker_that_joins_late_is_used(cli, local):
    threading.Timer(0.5, local.scale, [1]).start()
    assert kanbansim.simulate(48, 2, "random", scheduler=local.scheduler_address).game_count == 48


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["workers", "scheduler"])
def test_a_loss_is_named_in_one_line_and_the_run_resumes(cli, local, monkeypatch, caplog, lost):
    def lose():
        local.scale(0) if lost == "workers" else local.sync(local.scheduler.close)
        time.sleep(0.2)

    address = with_a_worker(local)
    monkeypatch.setenv(cluster.WAIT_VARIABLE, "0.5")
    after_the_first_chunk(monkeypatch, lose)
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
    result = cli(*PLAY, "--scheduler", address)
    assert (result.status, "Traceback" in result.err + caplog.text) == (4, False), result.err
    assert all(words in result.err for words in ("no worker" if lost == "workers" else "was lost", "--resume"))
    assert 0 < kanbansim.Run("run").game_count < 2400
    assert same_rows(kanbansim.simulate(480, 2, "random", out="run", resume=True), kanbansim.simulate(480, 2, "random"))


def test_games_that_kill_their_workers_are_named(cli, local, monkeypatch):
    def drop_this_worker(*_):
        address = distributed.get_worker().address
        local.loop.add_callback(local.scheduler.remove_worker, address, stimulus_id="test")
        time.sleep(1)

    monkeypatch.setattr(local.scheduler, "allowed_failures", 0)
    monkeypatch.setattr(cluster, "play_sent", drop_this_worker)
    monkeypatch.setattr(cluster, "SECONDS_BETWEEN_LOOKS", 60)
    result = cli(*PLAY, "--scheduler", with_a_worker(local))
    assert (result.status, "workers kept dying while they played games 0 to" in result.err) == (4, True), result.err


def test_a_worker_without_this_kanbansim_is_named(cli, local, monkeypatch):
    monkeypatch.setitem(sys.modules, "kanbansim.simulation.cluster", None)
    result = cli(*PLAY, "--scheduler", with_a_worker(local))
    assert (result.status, "has another kanbansim (none" in result.err) == (2, True), result.err


def test_the_identity_covers_every_source_file_preset_and_network(tmp_path):
    package = shutil.copytree(fingerprint.PACKAGE, tmp_path / "kanbansim", ignore=shutil.ignore_patterns("__pycache__"))
    seen = [fingerprint.identity_of(package)]
    assert seen == [fingerprint.code_identity()]
    (package / "bots/new").mkdir()
    for name in ("studies/difficulty.py", "bots/presets/expert.npz", "bots/new/net.npz", "rules/printed.toml"):
        with (package / name).open("ab") as file:
            file.write(b"#")
        seen.append(fingerprint.identity_of(package))
    assert len(set(seen)) == len(seen)

    shipped = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]["*"]
    assert {Path(name).suffix for name in shipped} - set(fingerprint.PLAYED_WITH) <= {".html", ".css", ".js", ".typed"}


def test_a_job_is_not_sent_with_every_batch(local, monkeypatch):
    play, sizes = cluster.play_sent, []
    monkeypatch.setattr(cluster, "play_sent", lambda *sent: sizes.append(len(sent[-1])) or play(*sent))
    monkeypatch.setattr("kanbansim.simulation.workers.BATCH_COST", 0.1)
    assert kanbansim.simulate(24, 2, "random", seed=911, scheduler=with_a_worker(local)).game_count == 24
    assert 0 < sum(map(bool, sizes)) <= 3 < sizes.count(0)
