import json
from pathlib import Path

import pytest

import kanbansim
from kanbansim.bots.loading import load_bot
from kanbansim.training.cma.tuning import Tuner

TINY = ("--generations", 4, "--population", 8, "--games", 40, "--test-games", 8, "--players", 2)


@pytest.mark.parametrize("bots", ["heuristic,greedy,random", "heuristic,greedy,random,cars,meetings"])
def test_a_tournament_plays_every_bot_in_every_seat_on_the_same_deals(cli, bots):
    document = json.loads(cli("tournament", "--bots", bots, "--games", 149, "--out", "run", "--json").out)
    assert [row["bot"] for row in document["bots"]][-2:] == ["greedy", "random"]
    assert all(
        row["low"] <= row["win_share"] <= row["high"] and row["rating_low"] < row["rating_high"]
        for row in document["bots"]
    )
    count = len(bots.split(","))
    assert len(document["head_to_head"]) == count * (count - 1) // 2
    run = kanbansim.load("run")
    seats = run.players.join(run.games, on="game").group_by("deal", "bot", "seat").len().collect()
    assert (len(seats), set(seats["len"])) == (150 * 4, {1})
    assert "Result" in cli("replay", "run", 77).out


def test_tuning_mends_a_detuned_bot_and_keeps_other_player_counts(tmp_path):
    start = {"weights": {"rnd_top": -4, "rnd_bottom": -4, "train": -1, "car": 0}}
    result = kanbansim.tune(
        tmp_path / "tuned.toml",
        start,
        "heuristic",
        2,
        generations=12,
        population=24,
        games=480,
        step=0.4,
        test_games=1500,
    )
    assert result.table().filter(metric="win_share")["low"][0] > 0
    tuned = {players: load_bot(result.path, players).parameters.weights for players in (2, 3)}
    assert tuned[2] != load_bot(start, 2).parameters.weights
    assert tuned[3] == load_bot(start, 3).parameters.weights


def test_tuning_resumes_to_the_same_bot(cli, monkeypatch):
    assert cli("tune", *TINY, "--out", "whole.toml").status == 0
    try_generation = Tuner.try_generation

    def stopping(tuner, workers):
        if len(tuner.history) == 2:
            raise KeyboardInterrupt
        return try_generation(tuner, workers)

    with monkeypatch.context() as patch:
        patch.setattr(Tuner, "try_generation", stopping)
        assert cli("tune", *TINY, "--out", "broken.toml").status == 130
    assert "--resume" in cli("tune", *TINY, "--out", "broken.toml").err
    assert "other seed" in cli("tune", *TINY, "--out", "broken.toml", "--resume", "--seed", 1).err
    assert cli("tune", *TINY, "--out", "broken.toml", "--resume").status == 0
    assert Path("broken.toml").read_text().replace("broken", "whole") == Path("whole.toml").read_text()
    assert sorted(path.name for path in Path().iterdir()) == ["broken.toml", "whole.toml"]
