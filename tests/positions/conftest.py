import importlib
import json

import pytest

from tests.conftest import ROOT

TABLE = ROOT / "data/examples/table.json"


@pytest.fixture(scope="package")
def trials():
    """The script whose checks these tests run at a small size."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "scripts")
        return importlib.import_module("check_positions")


@pytest.fixture(scope="package")
def games(trials):
    """Each of its rule sets, solo and with rivals."""
    return list(trials.games(18, ["heuristic"]))


def one_of_each_phase(game):
    return list({(int(state.phase), int(state.pause)): state for state in game.states}.values())


def table(changes=()):
    """The typed example, with values replaced by their paths. Lists count from 1, and None leaves a key out."""
    data = json.loads(TABLE.read_text(encoding="utf-8"))
    for path, value in dict(changes).items():
        *way, last = (int(key) - 1 if key.isdigit() else key for key in path.split("."))
        holder = data
        for key in way:
            holder = holder.setdefault(key, {}) if isinstance(holder, dict) else holder[key]
        holder[last] = value
        if value is None and isinstance(holder, dict):
            del holder[last]
    return data
