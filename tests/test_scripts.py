"""The scripts that remake the shipped numbers, at the least size that shows them working."""

import importlib
import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from kanbansim.bots import loading
from kanbansim.bots.expert import network
from kanbansim.bots.heuristic.weights import WEIGHT_NAMES
from tests.conftest import ROOT


@pytest.fixture
def script(monkeypatch, tmp_path):
    """Imports a script, which then finds copies of the presets."""
    monkeypatch.syspath_prepend(ROOT / "scripts")
    monkeypatch.setattr(loading, "PRESETS", shutil.copytree(loading.PRESETS, tmp_path / "presets"))
    return importlib.import_module


def run(module, line):
    result = CliRunner().invoke(module.main, line, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def weights(name, players):
    return dict(zip(WEIGHT_NAMES, loading.load_bot(name, players).weight_array.tolist(), strict=True))


def test_tuning_a_preset_changes_only_that_player_count(script, monkeypatch):
    tuning, before = script("tune_presets"), [weights("cars", players) for players in (2, 4)]
    monkeypatch.setattr(tuning, "STYLE", {2: 1})
    run(tuning, "cars")
    assert [weights("cars", players) == old for players, old in zip((2, 4), before, strict=True)] == [False, True]


def test_fitting_the_expert_moves_its_network(script, tmp_path):
    run(script("fit_expert"), ["--bots", "heuristic", "--rounds", "2", "--games", "4", "--out", tmp_path / "new.npz"])
    with np.load(tmp_path / "new.npz") as fitted:
        change = np.abs(fitted["first"] - network.shipped_network(False)["first"]).max()
    assert 0 < change < 0.01


def test_the_win_chance_is_measured_and_its_sharpness_fitted(script):
    result = CliRunner().invoke(script("win_chance").main, "--bots heuristic --players 2 --games 400")
    calibrated, _, fitted = result.stdout.splitlines()
    early, late = json.loads(fitted.partition("best be ")[2])
    assert 0 < float(calibrated.split("at most ")[1].split()[0]) < 12 and 0 < early < late < 0.2
