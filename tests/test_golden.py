"""Fixed games. A change here means that the rules or a bot play differently: if meant, add --update-golden."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import kanbansim
from kanbansim.bots.loading import STYLES
from kanbansim.bots.panel import PANEL
from kanbansim.simulation.fingerprint import digest_of, engine_fingerprint
from kanbansim.simulation.match import Match

GOLDEN = Path(__file__).parent / "golden"
PLAYTHROUGHS = {
    "four-players": {"players": 4},
    "two-players-variants": {"players": 2, "rules": ["nice-sandra", "planner", "expert-tuning", "delayed-tuning"]},
    "solo": {"players": 1, "set": "solo.difficulty=[3]"},
}


@pytest.fixture
def golden(request):
    def compare(name, text):
        if request.config.getoption("--update-golden"):
            (GOLDEN / name).write_text(text, encoding="utf-8", newline="\n")
        assert text == (GOLDEN / name).read_text(encoding="utf-8")

    return compare


def fingerprints():
    games = {"random": 300, "greedy": 100, "heuristic": 300, **dict.fromkeys(STYLES, 30), "expert": 2}
    found = {"engine": engine_fingerprint()}
    networks = (*(f"learned-{number}" for number in range(1, 7)), *PANEL)
    games |= {"learned": 60, "learned:noise=1": 10, "learned:budget=20": 1, **dict.fromkeys(networks, 3)}
    for bot, count in games.items():
        found |= {f"{bot}, {players}": digest_of(Match.of(players, bot).play(0, count)) for players in (1, 2, 3, 4)}
    return json.dumps(found, indent=1) + "\n"


def test_fingerprints(golden):
    golden("fingerprints.json", fingerprints())


def test_the_build_that_users_run_plays_the_same_games(monkeypatch):
    """Without bounds checks, LLVM is given other code to optimise."""
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    script = "from tests.test_golden import fingerprints; print(fingerprints(), end='')"
    found = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert found == (GOLDEN / "fingerprints.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_playthrough(name, golden, tmp_path):
    golden(f"{name}.txt", kanbansim.replay(kanbansim.simulate(1, out=tmp_path / "run", **PLAYTHROUGHS[name]), 0))


def test_the_same_games_are_played_without_compiling(monkeypatch):
    cases = [(4, "random", 3), (2, "heuristic", 1), (1, "heuristic", 1)]
    script = (
        "from kanbansim.simulation.fingerprint import digest_of; from kanbansim.simulation.match import Match;"
        f"print([digest_of(Match.of(players, bot).play(0, games)) for players, bot, games in {cases}])"
    )
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    interpreted = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    monkeypatch.undo()
    assert interpreted.strip() == str(
        [digest_of(Match.of(players, bot).play(0, games)) for players, bot, games in cases]
    )
