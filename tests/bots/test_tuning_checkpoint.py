import json
from importlib.metadata import version

import numpy as np
import pytest
from cmaes import SepCMA

import kanbansim
from kanbansim.storage.envelope import Envelope
from kanbansim.training.cma.checkpoint import Checkpoint

TINY = {"players": 2, "bots": "self, heuristic", "generations": 3, "population": 4, "games": 16, "test_games": 4}


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    """The checkpoint of a tuning that was stopped after two generations."""
    save = Checkpoint.save

    def save_and_stop(checkpoint):
        save(checkpoint)
        if len(checkpoint.tuner.history) == 2:
            raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_and_stop)
        kanbansim.tune("bot.toml", **TINY)
    return tmp_path / "bot.toml.tuning.json"


def resume_with(checkpoint, **changes):
    """With a checksum that fits, as if it had been written so."""
    saved = json.loads(checkpoint.read_text()) | changes
    envelope = Envelope(checkpoint, "tuning", 2, saved["envelope"]["identity"])
    envelope.write(lambda label: json.dumps(saved | {"envelope": json.loads(label)}).encode())
    return kanbansim.tune("bot.toml", **TINY, resume=True)


def test_another_cmaes_that_draws_the_same_candidates_resumes(stopped):
    assert json.loads(stopped.read_text())["versions"]["cmaes"] == version("cmaes")
    assert resume_with(stopped, versions={"cmaes": "0.1"}).path.exists()


@pytest.mark.parametrize(
    ("versions", "cause"), [({"cmaes": "0.1"}, "started with cmaes 0.1"), ({}, "version of cmaes")]
)
def test_one_that_draws_others_is_refused_and_nothing_is_lost(stopped, monkeypatch, versions, cause):
    ask, history = SepCMA.ask, json.loads(stopped.read_text())["history"]
    monkeypatch.setattr(SepCMA, "ask", lambda search: ask(search)[::-1])
    with pytest.raises(kanbansim.BadInput, match=f"cannot be resumed.*{cause}"):
        resume_with(stopped, versions=versions)
    assert json.loads(stopped.read_text())["history"] == history


@pytest.mark.parametrize("history", [[], [[1, 2]], [[float("nan")] * 4], [[10**400] * 4], "text", None])
def test_a_damaged_history_is_refused(stopped, history):
    with pytest.raises(kanbansim.BadInput, match="damaged"):
        resume_with(stopped, history=history)


def test_a_changed_figure_in_an_early_generation_is_noticed(stopped):
    first = json.loads(stopped.read_text())["history"][0][0]
    stopped.write_text(stopped.read_text().replace(str(first), str(first + 1e-6), 1))
    with pytest.raises(kanbansim.BadInput, match="damaged"):
        kanbansim.tune("bot.toml", **TINY, resume=True)


def test_numpy_numbers_tune_the_same_bot(tmp_path):
    numbers = {key: np.int64(value) for key, value in TINY.items() if key != "bots"}
    plain = kanbansim.tune(tmp_path / "a.toml", **TINY, step=0.25, seed=1)
    arrays = kanbansim.tune(
        tmp_path / "b.toml", bots=np.array(["Self", "heuristic"]), **numbers, step=np.float32(0.25), seed=np.uint8(1)
    )
    assert plain.path.read_text().replace('"a"', '"b"') == arrays.path.read_text()
    assert json.dumps(plain.document | {"out": ""}) == json.dumps(arrays.document | {"out": ""})


def test_a_name_too_long_for_a_bot_is_refused_before_any_game(tmp_path):
    with pytest.raises(kanbansim.BadInput, match="at most 200 characters"):
        kanbansim.tune(tmp_path / f"{'n' * 201}.toml")
    assert not list(tmp_path.iterdir())
