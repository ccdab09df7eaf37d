"""A real scheduler and workers, on loopback."""

import subprocess
import sys
import threading
import time

import distributed
import pytest

import kanbansim
from kanbansim.bots.loading import load_bot
from kanbansim.simulation import cluster
from kanbansim.storage.manifest import read_manifest
from tests.conftest import ROOT, same_rows

pytestmark = pytest.mark.usefixtures("blank_figures")


@pytest.fixture
def client(tmp_path):
    kanbansim.simulate(1, bots="random,heuristic", out=tmp_path / "compiled")  # once here, not on each worker at once
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler,
        distributed.Client(scheduler) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        options = ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        (tmp_path / "elsewhere").mkdir()
        client.processes = [
            subprocess.Popen([*command, *options], cwd=tmp_path / "elsewhere", stderr=subprocess.DEVNULL)
            for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client
        finally:
            for process in client.processes:
                process.kill()
                process.wait()


@pytest.mark.slow
def test_the_rows_are_those_of_a_local_run_though_a_worker_is_killed(client, tmp_path, monkeypatch):
    monkeypatch.setattr("kanbansim.storage.writing.MOST_CHUNK_GAMES", 2400)
    folder, killed_at = tmp_path / "cluster", []

    def kill_after_the_first_part():
        while not (folder / "run.json").exists() or not read_manifest(folder).chunks:
            time.sleep(0.01)
        client.processes[0].kill()
        killed_at.append(read_manifest(folder).played)

    threading.Thread(target=kill_after_the_first_part, daemon=True).start()
    remote = kanbansim.simulate(24_000, 2, "random", out=folder, scheduler=client)
    assert 0 < killed_at[0] < 24_000
    assert same_rows(remote, kanbansim.simulate(24_000, 2, "random", out=tmp_path / "local"))


@pytest.mark.slow
def test_other_commands_and_a_users_file_work_without_a_shared_disk(client, cli, tmp_path, monkeypatch):
    address = client.scheduler.address
    for where, options in (("remote", ["--scheduler", address]), ("local", [])):
        assert cli("balance", "--games", 60, "--out", where, *options).status == 0
    assert kanbansim.load("remote").table("award_values").equals(kanbansim.load("local").table("award_values"))

    (tmp_path / "mine.py").write_bytes((ROOT / "data/examples/my_bot.py").read_bytes())
    bot = load_bot(tmp_path / "mine.py:builder", 4)
    (tmp_path / "mine.py").unlink()
    runs = [
        kanbansim.simulate(20, bots=bot, out=f"own-{number}", scheduler=each)
        for number, each in enumerate((client, None))
    ]
    assert same_rows(*runs)

    monkeypatch.setattr(cluster, "code_identity", lambda: "0.0.0+another")
    refused = cli("simulate", "--games", 10, "--out", "refused", "--scheduler", address)
    assert (refused.status, "has another kanbansim" in refused.err) == (2, True)
