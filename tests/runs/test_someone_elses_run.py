"""A run from someone else is only data."""

import contextlib
import copy
import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest

import kanbansim
from kanbansim.storage.files import write_file
from tests.conftest import ROOT, same_rows

needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")


@pytest.fixture
def released(cli):
    with tarfile.open(ROOT / "tests/released/e58ca69/stored.tar.xz") as archive:
        archive.extractall(members=[each for each in archive if "thorough" not in each.name], filter="data")


@pytest.fixture
def run(cli):
    return kanbansim.simulate(8, 2, "random,heuristic", out="run")


@contextlib.contextmanager
def manifest_of(folder):
    manifest = json.loads(Path(folder, "run.json").read_text())
    yield manifest
    Path(folder, "run.json").write_text(json.dumps(manifest))


def test_a_format_1_replay_runs_a_file_only_when_the_user_names_it(cli, released, monkeypatch):
    from kanbansim.bots.user.functions import UserFunction

    with monkeypatch.context() as patch:
        patch.setattr(UserFunction, "from_file", lambda *_: pytest.fail("it ran the file that run.json names"))
        refused = cli("replay", "own-bot", 0)
        with pytest.raises(kanbansim.BadInput, match="never runs code"):
            kanbansim.load("own-bot").game(0)
    assert (refused.status, "--bots FILE.py:builder" in refused.err) == (2, True)
    assert "Result" in cli("replay", "own-bot", 0, "--bots", "my_bot.py:builder").out


def test_a_resumed_format_1_run_has_moves_for_its_new_games_only(released):
    options = {"rules": ["house-rules.toml", "promo-pack.toml"], "seed": 4}
    run = kanbansim.simulate(out="stopped", resume=True, **options)
    assert [("moves" in chunk.sha256) for chunk in run.manifest.chunks] == [False, True, True]
    assert same_rows(run, kanbansim.simulate(72, **options))
    assert [run.game(game).over for game in (0, 71)] == [True, True]
    with pytest.raises(kanbansim.BadInput, match="kept no moves"):
        run.scan("moves")


def test_a_chunk_listed_twice_counts_once(released, run):
    with manifest_of("solo") as manifest:
        manifest["parts"] *= 2
    Path("run/chunks.jsonl").write_bytes(Path("run/chunks.jsonl").read_bytes() * 2)
    for folder, games in (("solo", 24), ("run", 8)):
        opened = kanbansim.load(folder)
        assert opened.game_count == len(opened.games.collect()) == games


def test_chunks_that_overlap_are_refused(released):
    with manifest_of("solo") as manifest:
        manifest["parts"].append(manifest["parts"][0] | {"first": 12, "games": 12})
    with pytest.raises(kanbansim.BadInput, match="game 12 is listed twice"):
        kanbansim.load("solo")


def test_a_last_line_that_was_cut_short_does_not_count(run):
    with Path("run/chunks.jsonl").open("ab") as log:
        log.write(b'{"first": 24000, "ga')
    assert same_rows(kanbansim.load("run"), run)
    assert kanbansim.simulate(10, 2, "random,heuristic", out="run", resume=True).game_count == 10


def test_a_run_copied_without_its_list_of_chunks_says_so(run):
    Path("run/chunks.jsonl").unlink()
    with pytest.raises(kanbansim.BadInput, match=r"chunks\.jsonl is missing"):
        kanbansim.simulate(8, 2, "random,heuristic", out="run", resume=True)


def places_in(value, path=()):
    yield path
    if isinstance(value, dict | list) and len(path) < 3 and path[:1] != ("rules",):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        for key in keys[: 2 if path else None]:
            yield from places_in(value[key], (*path, key))


@pytest.mark.parametrize("file", ["run.json", "chunks.jsonl"])
def test_any_value_may_be_wrong_and_the_run_is_either_refused_or_read_rightly(run, file):
    whole, refusals = json.loads(Path("run", file).read_text()), 0
    right = run.players.collect()
    for *parents, key in list(places_in(whole))[1:]:
        for wrong in (..., None, -1, 3, 10**30, "../x", "\ud800", [[]], {"../x": "x"}):
            changed = inner = copy.deepcopy(whole)
            for parent in parents:
                inner = inner[parent]
            inner.pop(key) if wrong is ... else inner.__setitem__(key, wrong)
            Path("run", file).write_text(json.dumps(changed) + "\n")
            try:
                opened = kanbansim.Run("run")
                json.dumps(opened.document, ensure_ascii=False).encode()
                assert opened.players.collect().equals(right), (parents, key, wrong)
            except kanbansim.BadInput:
                refusals += 1
    assert refusals > 30


@pytest.mark.parametrize("text", ["", "[]", "null", '{"format_version": "2"}', "[" * 100_000, '{"format_version": 1}'])
def test_a_malformed_manifest_is_bad_input_to_every_command(cli, run, text):
    Path("run/run.json").write_text(text)
    for command in (["report", "run"], ["replay", "run", 0], ["simulate", "--out", "run", "--resume"]):
        result = cli(*command)
        assert (result.status, "run.json: damaged" in result.err) == (2, True), result.err


@pytest.mark.parametrize("key", ["reruns", "experiments"])
def test_a_manifest_cannot_name_a_folder_outside_the_run(run, key):
    with manifest_of("run") as manifest:
        manifest[key] = {"../../other": "x" if key == "reruns" else {"games": 1, "chunk_games": 1, "columns": {}}}
    with pytest.raises(kanbansim.BadInput, match=f"damaged: {key}"):
        kanbansim.load("run")


@pytest.mark.parametrize(
    "changes", [{"players": 1, "seatings": [[0], [1]]}, {"seatings": [[1, 0], [0, 1]]}, {"games_a_deal": 1}]
)
def test_a_manifest_at_odds_with_the_rows_is_refused(run, changes):
    with manifest_of("run") as manifest:
        manifest.update(changes)
    with pytest.raises(kanbansim.BadInput, match="not those of its games"):
        kanbansim.load("run")


@needs_links
def test_links_in_a_run_never_lead_a_write_outside_it(cli, run):
    Path("precious").write_text("mine")
    for name in (".report.html.unfinished", ".run.json.unfinished"):
        Path("run", name).symlink_to("../precious")
    log = Path("run/chunks.jsonl").rename("log").read_bytes()
    Path("run/chunks.jsonl").symlink_to("../log")
    resume = ("simulate", "--players", 2, "--bots", "random,heuristic", "--out", "run", "--resume", "--games")
    assert cli(*resume, 10).status == 0
    write_file(Path("run/report.html"), b"page")
    assert (Path("precious").read_text(), Path("log").read_bytes()) == ("mine", log)

    shutil.move("run/games", "elsewhere")
    Path("run/games").symlink_to("../elsewhere")
    before = list(Path("elsewhere").iterdir())
    refused = cli(*resume, 12)
    assert (refused.status, "is a link" in refused.err) == (2, True)
    assert list(Path("elsewhere").iterdir()) == before
