"""What users stored with a release opens whole. Never remake a release's folder: mend whatever broke the promise."""

import json
import shutil
import tarfile
import tomllib
from pathlib import Path
from unittest import mock

import pytest

import kanbansim
from kanbansim.simulation.fingerprint import digest_of, engine_fingerprint
from kanbansim.simulation.match import Match
from kanbansim.storage.manifest import whole_fingerprint
from tests.conftest import rows_of
from tests.released import contents

pytestmark = pytest.mark.usefixtures("blank_figures")

HERE = Path(__file__).parent
RESULTS = {release: json.loads((HERE / release / "results.json").read_text()) for release in contents.RUNS}
FINGERPRINTS = {release: json.loads((HERE / release / "fingerprints.json").read_text()) for release in contents.RUNS}
RUNS = [(release, name) for release, runs in contents.RUNS.items() for name in runs]
# `learned` means our best, and may improve.
NAMED_BOTS = {
    (name, digest)
    for fingerprints in FINGERPRINTS.values()
    for name, digest in fingerprints.items()
    if name != "engine" and not name.startswith(("learned,", "learned:"))
}


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Work in a copy of what a release stored."""
    monkeypatch.chdir(tmp_path)

    def into_working_folder(release, part="stored"):
        with tarfile.open(HERE / release / f"{part}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")

    return into_working_folder


@pytest.mark.parametrize(("name", "digest"), sorted(NAMED_BOTS))
def test_the_released_bots_play_the_same_games_for_good(name, digest):
    bot, players = name.split(", ")
    games = {"random": 300, "greedy": 100, "heuristic": 300, "expert": 2, "learned": 3}.get(bot.partition("-")[0], 30)
    assert digest_of(Match.of(int(players), bot).play(0, games)) == digest


@pytest.mark.parametrize("release", FINGERPRINTS)
def test_the_engine_is_known_for_the_releases(release):
    assert whole_fingerprint(FINGERPRINTS[release]["engine"]) == engine_fingerprint()


def test_a_users_bot_is_shown_the_same_things():
    assert contents.bots_view() == RESULTS["7b72370"]["bots_view"]


@pytest.mark.parametrize(("release", "name"), [*RUNS, ("7b72370", "finished-game")])
def test_a_run_opens_whole_and_replays(unpack, release, name):
    unpack(release)
    expected = RESULTS[release][name]
    assert contents.results_of(kanbansim.Run(name), [-1]) == expected | {"replays": expected["replays"][-1:]}


@pytest.mark.parametrize(("release", "name"), RUNS)
def test_a_run_reports(unpack, release, name):
    unpack(release)
    run = kanbansim.Run(name)
    assert run.rule_set.name in kanbansim.report(run).read_text(encoding="utf-8")
    tables = {
        "thorough": ("award_values", "chasing", "garage_values", "starting_spaces", "levelling", "styles"),
        "panel": ("award_values", "members"),
    }
    assert [table for table in tables.get(name, ()) if not run.table(table).height] == []


def test_a_guide_has_its_tables(unpack):
    unpack("7b72370")
    guide = kanbansim.Guide("guide")
    assert (
        guide.table("prices").height
        and guide.table("bans").height
        and guide.scan("experiments/prices").collect().height
    )


@pytest.mark.parametrize(("release", "name"), RUNS)
def test_a_run_resumes_with_its_rows_and_compares_with_what_it_was(unpack, release, name):
    unpack(release)
    shutil.copytree(name, "before")
    command, games, options = contents.RUNS[release][name]
    if release != "e58ca69":  # since then, a run goes on with its own bots
        options = {option: value for option, value in options.items() if option != "bots"}
    getattr(kanbansim, command)(games=games + games // 2, out=name, resume=True, **options)

    before, after = kanbansim.Run("before"), kanbansim.Run(name)
    assert (after.game_count, after.partial) == (games + games // 2, False)
    for old, new in zip(rows_of(before).values(), rows_of(after).values(), strict=True):
        assert new.head(len(old)).select(old.columns).equals(old)

    comparison = kanbansim.compare(after, before)
    assert set(comparison.table("metrics")["difference"].drop_nulls()) == {0}
    assert not [note for note in comparison.notes if "engine" in note or "other bots" in note]


def test_a_run_among_copies_says_so_and_advises_nothing(unpack):
    unpack("7b72370")
    copies = kanbansim.balance(60, out="panel", resume=True)
    assert len(copies.member_names) == 6 and any("copies of itself" in caution for caution in copies.cautions)
    seats = copies.table("findings").row(0, named=True)
    assert seats["text"].startswith("Among copies of one bot") and seats["next"].startswith("Change nothing")
    assert set(copies.table("levelling")["seat_bonus"]) == {None}


def test_a_panel_that_is_named_again_keeps_its_seating(unpack):
    unpack("7b72370")
    named = "panel:" + "+".join(kanbansim.Run("stopped-simulate").member_names)
    run = kanbansim.simulate(bots=named, rules="nice-sandra", seed=2, out="stopped-simulate", resume=True)
    assert run.players.collect()["bot"].to_list() == [f"learned-{game % 6 + 1}" for game in range(72) for _ in range(4)]


def test_a_run_that_was_stopped_in_an_experiment_that_has_gone_can_be_finished(unpack):
    unpack("7b72370")
    manifest = json.loads(Path("panel/run.json").read_text())
    stopped = manifest["experiments"]["assigned_spaces"] | {"columns": {"experiments/levelled_picks": {}}}
    manifest["experiments"]["levelled_picks"] = stopped
    Path("panel/run.json").write_text(json.dumps(manifest))
    assert kanbansim.Run("panel").partial
    assert not kanbansim.balance(out="panel", resume=True).partial


def test_a_persons_game_goes_on_against_the_same_rival(unpack):
    unpack("7b72370")
    assert contents.moves_of("unfinished-game", 0) == RESULTS["7b72370"]["unfinished-game"]
    with mock.patch("builtins.input", return_value="1"):  # as in the finished game, of which it is the beginning
        run = kanbansim.play(out="unfinished-game", resume=True)
    assert contents.results_of(run) == RESULTS["7b72370"]["finished-game"]


@pytest.mark.parametrize("file", contents.POSITIONS)
def test_a_position_file_is_the_same_position(unpack, file):
    unpack("7b72370")
    assert contents.position_of(file) == RESULTS["7b72370"]["positions"][file]


def test_a_network_plays_the_same_games(unpack):
    unpack("7b72370", "networks")
    assert contents.games_of("trained.toml") == RESULTS["7b72370"]["bots"]["trained.toml"]


def test_a_stopped_training_goes_on(unpack):
    """It need not end as it would have then, since the recipe may improve. It began from `learned`."""
    unpack("7b72370", "networks")
    with pytest.raises(kanbansim.BadInput, match="unfinished training"):
        kanbansim.train("stopped.toml", **contents.TRAINING)
    assert kanbansim.train("stopped.toml", games=4, resume=True, **contents.TRAINING).table("curve")["games"][-1] == 4
    played = kanbansim.simulate(8, 2, "stopped.toml,greedy").players.filter(bot="stopped").collect()
    assert played["win"].mean() > 0.75  # weights that were read into the wrong rows would play at random


def test_a_run_compares_with_one_played_today(unpack):
    unpack("e58ca69")
    _, games, options = contents.RUNS["e58ca69"]["solo"]
    comparison = kanbansim.compare(kanbansim.simulate(games, **options), "solo")
    assert set(comparison.table("metrics")["difference"].drop_nulls()) == {0}
    assert not [note for note in comparison.notes if "engine" in note or "other bots" in note]


@pytest.mark.parametrize("file", RESULTS["e58ca69"]["bots"])
def test_a_bot_file_plays_the_same_games(unpack, file):
    unpack("e58ca69")
    assert contents.games_of(file) == RESULTS["e58ca69"]["bots"][file]


def test_a_stopped_tuning_resumes_to_the_bot_of_an_unbroken_one(unpack):
    unpack("e58ca69")
    with pytest.raises(kanbansim.BadInput, match="unfinished tuning"):
        kanbansim.tune("stopped.toml", **contents.TUNING)
    kanbansim.tune("stopped.toml", **contents.TUNING, resume=True)
    resumed, unbroken = (tomllib.loads(Path(file).read_text()) for file in ("stopped.toml", "tuned.toml"))
    assert resumed | {"name": "tuned"} == unbroken


def test_a_suite_still_meets_its_baselines_exactly(unpack):
    unpack("e58ca69")
    checks = kanbansim.check("suite.toml").document["checks"]
    assert {check["verdict"] for check in checks} == {"passed"}
    assert [check["value"] for check in checks if "drift" in check["must"]] == [0] * 8


def test_a_json_lines_replay_keeps_its_values_and_can_be_played_through(unpack):
    unpack("e58ca69")

    def keeps(old, new):
        if isinstance(old, dict):
            return all(key in new and keeps(value, new[key]) for key, value in old.items())
        return len(old) == len(new) and all(map(keeps, old, new)) if isinstance(old, list) else old == new

    records = [json.loads(line) for line in Path("game.jsonl").read_text().splitlines()]
    assert keeps(records, [json.loads(line) for line in kanbansim.replay("solo", 0, "jsonl").splitlines()])
    first, *decisions, last = records
    game = kanbansim.Game(1, first["seed"], first["deal"], first["rules"])
    for decision in decisions:
        game.apply(decision["action"])
    assert keeps(last["position"], game.state)
