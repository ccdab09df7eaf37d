"""Bot files, options and dictionaries at and past their limits."""

import json

import numpy as np
import pytest

import kanbansim
from kanbansim.bots.loading import MOST_EXTENDS, MOST_NAME, load_bot, load_bots, restore_bot


def write_chain(folder, files):
    """The last of them extends nothing."""
    folder.mkdir()
    for number in range(1, files):
        (folder / f"{number}.toml").write_text(f'extends = "{number + 1}.toml"')
    (folder / f"{files}.toml").write_text('kind = "heuristic"\nnoise = 3')
    return str(folder / "1.toml")


def test_a_chain_may_be_as_long_as_the_limit(tmp_path):
    assert load_bot(write_chain(tmp_path / "chain", MOST_EXTENDS), 4).parameters.noise == 3


def test_a_name_that_is_made_for_a_bot_fits_the_limit(tmp_path):
    def function(view, rules, actions):
        return actions[0]

    function.__name__ = "f" * 300
    file = tmp_path / f"{'n' * 240}.toml"
    file.write_text("")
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
