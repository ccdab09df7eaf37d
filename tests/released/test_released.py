"""The promises made to users of the release e58ca69. Never remake its folder: mend whatever broke the promise."""

import json
import tarfile
import tomllib
from pathlib import Path

import pytest

import kanbansim
from kanbansim.simulation.fingerprint import digest_of, engine_fingerprint
from kanbansim.simulation.match import Match
from kanbansim.storage.manifest import whole_fingerprint
from tests.conftest import rows_of
from tests.released import promises

pytestmark = pytest.mark.usefixtures("blank_figures")

RELEASE = Path(__file__).parent / "e58ca69"
RESULTS = json.loads((RELEASE / "results.json").read_text())
FINGERPRINTS = json.loads((RELEASE / "fingerprints.json").read_text())
LISTED = (RELEASE / "promises.txt").read_text().splitlines()


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Work in a copy of all that the release stored."""
    with tarfile.open(RELEASE / "stored.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def broken(found, *beginnings):
    """The listed promises with these beginnings that no longer hold. The listing may only grow."""
    promised = {line for line in LISTED if line.startswith(beginnings)}
    assert promised
    return sorted(promised - set(found))


@pytest.mark.parametrize("name", [name for name in FINGERPRINTS if name != "engine"])
def test_the_released_bots_play_the_same_games_for_good(name):
    bot, players = name.split(", ")
    games = {"random": 300, "greedy": 100, "heuristic": 300, "expert": 2}.get(bot, 30)
    assert digest_of(Match.of(int(players), bot).play(0, games)) == FINGERPRINTS[name]


def test_the_engine_is_known_for_the_releases():
    assert whole_fingerprint(FINGERPRINTS["engine"]) == engine_fingerprint()


def test_python_names_and_arguments_are_kept():
    # These still take bots="heuristic". Without bots, they now take the panel, or those of a run that they resume.
    defaults = {f"python {call} takes bots='heuristic'" for call in ("balance", "compare", "simulate", "sweep")}
    names = {*promises.python_names()}
    assert {line.replace("'heuristic'", "None") for line in defaults} <= names
    assert not broken(names | defaults, "python ")


def test_commands_and_flags_are_kept():
    assert not broken(promises.flags(), "command ")


def test_a_users_bot_is_shown_the_same_things():
    assert not broken(promises.bots_view(), "bot ")


@pytest.mark.parametrize("name", promises.COMMANDS)
def test_json_keys_are_kept(stored, name):
    assert not broken(promises.json_keys(name, promises.command(name)), f"json {name}: ")


@pytest.mark.parametrize("name", promises.RUNS)
def test_a_run_opens_whole_and_replays(stored, name):
    assert promises.results_of(kanbansim.Run(name), [-1]) == RESULTS[name] | {"replays": RESULTS[name]["replays"][-1:]}


@pytest.mark.parametrize("name", promises.RUNS)
@pytest.mark.draws
def test_a_run_reports(stored, name):
    run = kanbansim.Run(name)
    assert run.rule_set.name in kanbansim.report(run).read_text(encoding="utf-8")
    if name == "thorough":
        for table in ("award_values", "chasing", "garage_values", "starting_spaces", "levelling", "styles"):
            assert run.table(table).height, table


@pytest.mark.parametrize("name", promises.RUNS)
def test_a_run_resumes_with_its_keys_and_columns_and_compares_with_what_it_was(stored, name):
    with tarfile.open(RELEASE / "stored.tar.xz") as archive:
        archive.extractall("before", [each for each in archive if each.name.startswith(name)], filter="data")
    word, games, _ = promises.RUNS[name]
    found = promises.outputs(name, promises.resumed(name))
    assert not broken(found, f"json {word} ({name}): ", f"json replay ({name}): ", f"column ({name}) ")

    before, after = kanbansim.Run(f"before/{name}"), kanbansim.Run(name)
    assert (after.game_count, after.partial) == (games + games // 2, False)
    for old, new in zip(rows_of(before).values(), rows_of(after).values(), strict=True):
        assert new.head(len(old)).select(old.columns).equals(old)

    comparison = kanbansim.compare(after, before)
    assert set(comparison.table("metrics")["difference"].drop_nulls()) == {0}
    assert not [note for note in comparison.notes if "engine" in note or "other bots" in note]


def test_a_run_compares_with_one_played_today(stored):
    _, games, options = promises.RUNS["solo"]
    comparison = kanbansim.compare(kanbansim.simulate(games, **options), "solo")
    assert set(comparison.table("metrics")["difference"].drop_nulls()) == {0}
    assert not [note for note in comparison.notes if "engine" in note or "other bots" in note]


@pytest.mark.parametrize("file", promises.BOT_FILES)
def test_a_bot_file_plays_the_same_games(stored, file):
    assert promises.games_of(file) == RESULTS["bots"][file]


def test_a_stopped_tuning_resumes_to_the_bot_of_an_unbroken_one(stored):
    with pytest.raises(kanbansim.BadInput, match="unfinished tuning"):
        kanbansim.tune("stopped.toml", **promises.TUNING)
    kanbansim.tune("stopped.toml", **promises.TUNING, resume=True)
    resumed, unbroken = (tomllib.loads(Path(file).read_text()) for file in ("stopped.toml", "tuned.toml"))
    assert resumed | {"name": "tuned"} == unbroken


def test_a_suite_still_meets_its_baselines_exactly(stored):
    checks = kanbansim.check("suite.toml").document["checks"]
    assert {check["verdict"] for check in checks} == {"passed"}
    assert [check["value"] for check in checks if "drift" in check["must"]] == [0] * 8


def test_a_json_lines_replay_keeps_its_values_and_can_be_played_through(stored):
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
