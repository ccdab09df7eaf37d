"""Bot files, options and dictionaries at and past their limits."""

import json
import subprocess
import sys

import numpy as np
import pytest

import kanbansim
from kanbansim.bots.loading import MOST_EXTENDS, load_bot, load_bots, restore_bot
from kanbansim.bots.settings import MOST_NAME

HUGE = "0x" + "f" * 20_000
CAPPED = """
import json, resource, sys
from kanbansim.bots.loading import load_bots
from kanbansim.errors import BadInput

used = resource.getrusage(resource.RUSAGE_SELF)
resource.setrlimit(resource.RLIMIT_CPU, (int(used.ru_utime + used.ru_stime) + 10,) * 2)
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 100 * 2**20,) * 2)
for spec in json.load(sys.stdin):
    try:
        load_bots(spec, 4)
        print("accepted")
    except BadInput as error:
        print(error)
"""


def write_chain(folder, files):
    """The last of them extends nothing."""
    folder.mkdir()
    for number in range(1, files):
        (folder / f"{number}.toml").write_text(f'extends = "{number + 1}.toml"')
    (folder / f"{files}.toml").write_text('kind = "heuristic"\nnoise = 3')
    return str(folder / "1.toml")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the size of its process from /proc")
def test_what_is_past_a_limit_is_refused_at_once_and_in_a_line(tmp_path):
    files = {
        f"noise = {HUGE}": "digits",
        f"noise = {10**400}": "digits",
        "noise = 1e999": "noise",
        f"noise = {'9' * 20_000}": "digits",
        f"kind = 'expert'\nbudget = {HUGE}": "digits",
        "kind = 'expert'\nbudget = 1e300": "digits",
        f"weights.car = [1, {HUGE}]": "digits",
        f"effort = [{'1, ' * 50_000}]": "effort",
        f"name = {HUGE}": "digits",
        f"kind = {HUGE}": "digits",
        f"extends = {HUGE}": "digits",
        f"extends = [{HUGE}]": "digits",
        f"players = {HUGE}": "digits",
        f"name = '{'n' * (MOST_NAME + 1)}'": "at most 200",
        f"extends = '{'n' * 100_000}'": "extends",
        f"extends = '{'n' * 100_000}.toml'": "extends",
        'extends = "a\\u0000.toml"': "extends",
        f"noise = {'[' * 50_000}": "nested",
    }
    cases = {
        write_chain(tmp_path / "long", MOST_EXTENDS + 1): "limit of 100 files",
        write_chain(tmp_path / "longer", 2000): "limit of 100 files",
        f"heuristic:noise={'9' * 5000}": "digits",
        f"heuristic:noise={HUGE[:9000]}": "digits",
        "expert:budget=1e30": "budget",
        f"heuristic:effort.{'9' * 5000}=1": "effort",
        "heuristic" + ":noise=1" * 1200 + ":": "heuristic:noise",
        "heuristic" + ":noise=1" * 100_000: "limit of 10,000 characters",
        "n" * 300: "nnn",
        "n" * 300 + ".py:play": "too long",
    }
    for number, (text, words) in enumerate(files.items()):
        (tmp_path / f"{number}.toml").write_text(text)
        cases[str(tmp_path / f"{number}.toml")] = words
    finished = subprocess.run(
        [sys.executable, "-c", CAPPED], input=json.dumps(list(cases)), capture_output=True, text=True, timeout=300
    )
    assert not finished.returncode, finished.stderr[-2000:]
    for words, line in zip(cases.values(), finished.stdout.splitlines(), strict=True):
        assert words in line and len(line) < 700, line[:1000]


def test_a_chain_may_be_as_long_as_the_limit(tmp_path):
    assert load_bot(write_chain(tmp_path / "chain", MOST_EXTENDS), 4).parameters.noise == 3


def test_a_name_that_is_made_for_a_bot_fits_the_limit(tmp_path):
    def function(view, rules, actions):
        return actions[0]

    function.__name__ = "f" * 300
    file = tmp_path / f"{'n' * 240}.toml"
    file.write_text("noise = 1")
    twins = [{"name": "t" * MOST_NAME, "noise": noise} for noise in (1, 2)]
    bots = load_bots([function, file, "heuristic" + ":noise=1" * 40, *twins], 4)
    assert len({bot.name for bot in bots}) == 5
    assert {len(bot.name) for bot in bots} == {MOST_NAME}
    assert [restore_bot(bot.stored()) for bot in bots[1:]] == bots[1:]


@pytest.mark.filterwarnings("error::UserWarning")
def test_bots_with_the_longest_names_get_their_pages(tmp_path):
    bots = [{"name": letter * MOST_NAME, "kind": "random"} for letter in "WM"]
    result = kanbansim.tournament(bots, games=8, players=2, out=tmp_path / "run")
    assert "W" * MOST_NAME in result.path.read_text(encoding="utf-8")


def test_numpy_numbers_and_arrays_make_the_same_bot():
    plain = {"noise": 0.5, "effort": [0, 1, 4], "weights": {"car": [1, 2], "train": 3}, "players": {2: {"car": 7}}}
    arrays = {
        "name": np.str_("bot"),
        "noise": np.float32(0.5),
        "effort": np.array([0, 1, 4]),
        "weights": {"car": (np.int8(1), np.float64(2)), np.str_("train"): np.array(3)},
        "players": {np.int64(2): {"car": np.uint8(7)}},
    }
    for players in (2, 4):
        assert json.dumps(load_bot(arrays, players).stored()) == json.dumps(load_bot(plain, players).stored())
    assert load_bot({"extends": "expert", "budget": np.int64(5)}, 4).stored()["budget"] == 5
    assert load_bots(np.array(["greedy", "random"]), 2) == load_bots("greedy,random", 2)


def test_a_bot_keeps_every_player_count_as_its_file_stood(tmp_path):
    (tmp_path / "bot.toml").write_text("[players.2]\ncar = 7")
    bot = load_bot(f"{tmp_path / 'bot.toml'}:weights.train=5", 4)
    (tmp_path / "bot.toml").unlink()
    weights = bot.at(2).parameters.weights
    assert (weights["car"], weights["train"]) == ([7, 7], [5, 5])
