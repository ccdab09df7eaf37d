"""Whose a file is, and whether it is whole."""

import errno
import os
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest

import kanbansim
from kanbansim import BadInput
from kanbansim.simulation.match import Recording
from kanbansim.storage.envelope import Envelope
from kanbansim.storage.files import write_file

pytestmark = pytest.mark.usefixtures("blank_figures")

QUICK = ("--players", 2, "--bots", "random")


@pytest.fixture
def envelope(tmp_path):
    envelope = Envelope(tmp_path / "work", "tuning", 2, {"--seed": 1})
    envelope.write(lambda label: b"\xff before" + label.encode() + b"after \xff")
    return envelope


def test_any_flipped_bit_and_any_cut_is_noticed(envelope):
    version, whole = envelope.read()
    assert (version, whole) == (2, envelope.path.read_bytes())
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            envelope.path.write_bytes(damaged)
            with pytest.raises(BadInput, match="damaged"):
                envelope.read()


@pytest.mark.parametrize(
    ("reader", "cause"),
    [({"work": "training"}, "other work"), ({"version": 1}, "newer"), ({"identity": {"--seed": 2}}, "other --seed")],
)
def test_a_whole_file_of_other_work_is_refused(envelope, reader, cause):
    with pytest.raises(BadInput, match=cause):
        replace(envelope, **reader).read()


@pytest.mark.parametrize(
    "command",
    ["simulate", "balance", "strategy", "tournament --bots random,greedy", "play", "tune", "train", "rebalance"],
)
def test_resuming_what_was_never_begun_is_refused(cli, command):
    result = cli(*command.split(), "--players", 2, "--resume", "--out", "typo.toml")
    assert (result.status, "here to resume" in result.err) == (2, True), result.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("stop", "status"), [(KeyboardInterrupt, 0), (BadInput("a bad bot"), 2)])
def test_a_stop_while_compiling_can_be_resumed_and_an_error_leaves_nothing(cli, stop, status):
    command = ("simulate", *QUICK, "--games", 2, "--out", "new/run")
    with mock.patch.object(Recording, "play", side_effect=stop):
        assert cli(*command).status != 0
    assert (cli(*command, "--resume").status, Path("new").exists()) == (status, not status)


def test_only_the_command_that_made_a_page_replaces_it(cli):
    kanbansim.simulate(2, 2, "random", out="run")
    compare = ("compare", "planner", *QUICK, "--games", 4, "--out")
    for page, other in [
        ("run/report.html", ("report", "run")),
        ("fix.html", ("rebalance", *QUICK, "--out", "fix.toml")),
        ("page.html", ("review", "run", 0, "--out", "page.html")),
    ]:
        assert [cli(*compare, page).status for _ in range(2)] == [0, 0]
        before, result = Path(page).read_bytes(), cli(*other)
        assert (result.status, "already exists" in result.err, Path(page).read_bytes()) == (2, True, before)


def test_a_page_of_the_first_releases_is_made_again(tmp_path):
    run = kanbansim.simulate(2, 2, "random", out=tmp_path)
    (tmp_path / "report.html").write_text("<footer>Made by kanbansim, an unofficial project.</footer>")
    assert "<h1>" in kanbansim.report(run).read_text(encoding="utf-8")


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP])
def test_a_disk_without_locks_takes_a_run_whatever_a_kill_left_there(tmp_path, monkeypatch, code):
    def unsupported(*_):
        raise OSError(code, os.strerror(code))

    kanbansim.simulate(2, 2, "random", out=tmp_path)
    (tmp_path / ".lock").write_text("1\nanother-host\n")
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    with pytest.warns(UserWarning, match="has no locks"):
        assert kanbansim.simulate(4, 2, "random", out=tmp_path, resume=True).game_count == 4


@pytest.mark.parametrize("is_offered", [True, False])
def test_a_mac_is_asked_to_empty_its_drives_cache(tmp_path, monkeypatch, is_offered):
    fcntl, asked = pytest.importorskip("fcntl"), []

    def control(descriptor, command):
        if not is_offered:
            raise OSError(errno.ENOTSUP, "not on this disk")
        asked.append(command)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
        patch.setattr(fcntl, "fcntl", control)
        patch.setattr(os, "fsync", lambda _: asked.append("plain"))
        write_file(tmp_path / "file", b"whole")
    assert asked == ["full" if is_offered else "plain"] * 2  # the file, and its folder
