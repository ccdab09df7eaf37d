import hashlib
import io
import json
import pickle
import shutil
import zipfile

import numpy as np
import pytest

import kanbansim
from kanbansim import BadInput
from kanbansim.bots.learned.files import NetworkFile
from kanbansim.bots.loading import PRESETS, load_bot
from kanbansim.bots.panel import PANEL
from kanbansim.simulation.fingerprint import digest_of
from kanbansim.simulation.match import Match


def games_of(bot, players=4):
    return digest_of(Match.of(players, [bot]).play(0, 4))


@pytest.fixture
def altered(tmp_path):
    """Write the shipped network again after a change to its arrays or to what it says about itself."""

    def write(change):
        with np.load(PRESETS / "learned.npz") as stored:
            arrays = dict(stored)
        about = json.loads(arrays["about"].tobytes())
        change(arrays, about)
        np.savez(tmp_path / "net.npz", **arrays | {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)})
        return {"kind": "learned", "network": str(tmp_path / "net.npz")}

    return write


def test_the_shipped_networks_are_small_and_all_different():
    files = sorted(PRESETS.glob("*.npz"))
    assert sum(path.stat().st_size for path in files) < 37_000_000
    assert len(PANEL) >= 24
    rows = [load_bot(name, 4).parameters.network.networks[0].position.ravel() for name in ("learned", *PANEL)]
    # Forks of one network would share its hidden units, and so be strongly correlated.
    assert np.abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 0.3


def test_a_bot_file_finds_its_network_beside_it_and_the_run_records_its_hash(tmp_path):
    shutil.copy(PRESETS / "learned-2.npz", tmp_path / "Two Net.npz")
    (tmp_path / "two.toml").write_text('extends = "learned"\nnetwork = "Two Net.npz"')
    assert games_of(tmp_path / "two.toml") == games_of("learned-2") != games_of("learned")
    assert games_of(tmp_path / "two.toml", 1) == games_of("learned", 1)
    run = kanbansim.simulate(4, bots=[tmp_path / "two.toml", "learned"], out=tmp_path / "run")
    stored = json.loads((run.path / "run.json").read_text())["bots"][0]["network"]
    assert stored["sha256"] == hashlib.sha256((tmp_path / "Two Net.npz").read_bytes()).hexdigest()
    shutil.copy(PRESETS / "learned-3.npz", tmp_path / "Two Net.npz")
    with pytest.raises(BadInput, match=r"network\.sha256"):
        kanbansim.simulate(8, bots=[tmp_path / "two.toml", "learned"], out=run.path, resume=True)
    (tmp_path / "Two Net.npz").unlink()
    assert "Result" in kanbansim.replay(run, 0)


def test_features_are_found_by_name_in_any_order(altered):
    def reverse(arrays, about):
        about["features"] = dict(reversed(about["features"].items()))

    assert games_of(altered(reverse)) == games_of("learned")


def test_a_feature_that_is_newer_than_the_file_counts_for_nothing(altered):
    def zero(arrays, about):
        arrays["action.claim"] = arrays["action.claim"] * 0

    def drop(arrays, about):
        del arrays["action.claim"], about["features"]["action.claim"]

    assert games_of(altered(zero)) == games_of(altered(drop)) != games_of("learned")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda arrays, about: about.update(format_version=2), "format version 2 is newer"),
        (lambda arrays, about: about["features"].update({"action.bid": {"pp": 3}}), "'action.bid'.*does not know"),
        (lambda arrays, about: about["features"]["action.claim"].update(model=6), "'action.claim' has the axes"),
        (lambda arrays, about: arrays.update(second=arrays["second"][:, :32]), r"'second' is float32 \(129, 32\)"),
        (lambda arrays, about: arrays.update(query=arrays["query"] * np.nan), "not a number"),
        (lambda arrays, about: arrays.update(query=arrays["query"] * 1e30), "beyond the limit"),
        (lambda arrays, about: arrays.update(query=np.array([{}], object)), "damaged"),
        (lambda arrays, about: arrays.pop("values"), "damaged"),
        (lambda arrays, about: about.pop("reach"), "damaged"),
    ],
)
def test_a_network_is_checked_on_loading(change, cause, altered):
    with pytest.raises(BadInput, match=cause):
        load_bot(altered(change), 4)


def test_other_files_are_refused(tmp_path):
    whole, bomb = (PRESETS / "learned.npz").read_bytes(), io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("about.npy", bytes(17_000_000))
    flipped = whole[:50_000] + bytes([whole[50_000] ^ 1]) + whole[50_001:]
    listed = whole.index(b"PK\x01\x02", len(whole) - 20_000)  # the first entry of the zip's directory
    locked, other_method = (
        whole[: listed + at] + byte + whole[listed + at + 1 :] for at, byte in ((8, b"\1"), (10, b"\11"))
    )
    for content in (
        b"",
        whole[:100_000],
        flipped,
        locked,
        other_method,
        pickle.dumps({}),
        (PRESETS / "expert.npz").read_bytes(),
    ):
        with pytest.raises(BadInput, match="damaged, or not a network"):
            NetworkFile(tmp_path / "net.npz", content)
    with pytest.raises(BadInput, match="unpacks to more than the limit"):
        NetworkFile(tmp_path / "net.npz", bomb.getvalue())


@pytest.mark.parametrize(
    ("bot", "players", "cause"),
    [
        ({"kind": "learned"}, 4, "network"),
        ({"kind": "learned", "network": str(PRESETS / "learned.npz")}, 1, "solo_network"),
        ({"extends": "learned", "network": "nowhere.npz"}, 4, "nowhere.npz: cannot be read"),
        ({"extends": "learned", "network": 3}, 4, "should name a file"),
        ({"network": str(PRESETS / "learned.npz")}, 4, "does not apply to a bot of kind 'heuristic'"),
        ("learned:weights.shift=2", 4, "does not apply to a bot of kind 'learned'"),
        ("learned:noise=1:budget=50", 4, "noise and budget"),
    ],
)
def test_a_bot_without_a_usable_network_or_setting_is_refused(bot, players, cause):
    with pytest.raises(BadInput, match=cause):
        Match.of(players, [bot]).play(0, 0)


def test_a_budget_is_a_count_as_people_type_it():
    bots = ("learned:budget=1k", "learned:budget=1e3", {"extends": "learned", "budget": "1,000"})
    assert [load_bot(bot, 4).parameters.budget for bot in bots] == [1000] * 3


def test_an_empty_bot_file_is_said_to_be_the_heuristic(tmp_path):
    (tmp_path / "lost.toml").touch()
    with pytest.warns(UserWarning, match=r"lost\.toml is empty, so this bot plays as `heuristic`"):
        load_bot(tmp_path / "lost.toml", 4)
