"""`Game.suggest` reads a bot once, and a `Game` knows how it came to its position."""

import pickle

import pytest

from kanbansim import BadInput, Game
from kanbansim.bots import loading
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import position
from kanbansim.simulation.match import Match


def test_a_bot_is_read_once_for_many_moves(monkeypatch):
    game, read = Game(seed=4), []
    game.suggest("greedy")
    monkeypatch.setattr(loading, "read_toml", read.append)
    for _ in range(20):
        game.apply(game.suggest("greedy"))
    assert not read


def test_an_edited_bot_file_or_parent_is_read_again(tmp_path):
    game, child, parent = Game(seed=4), tmp_path / "child.toml", tmp_path / "parent.toml"
    game.apply(game.suggest())
    while game.suggest("random") == game.suggest("heuristic"):
        game.apply(game.suggest())
    child.write_text('extends = "parent.toml"')
    for name in ("random", "heuristic"):
        parent.write_text(f'extends = "{name}"')
        assert game.suggest(child) == game.suggest(name)
    child.write_text('extends = "random"')
    assert game.suggest(child) == game.suggest("random")
    child.unlink()
    with pytest.raises(BadInput, match="no such file"):
        game.suggest(child)


def test_the_history_leads_to_the_position_through_copies_reshuffles_and_pickles():
    game = Game(players=2, seed=4)
    for number in range(40):
        game.apply(game.suggest())
        game = game.reshuffle(seed=number) if number % 10 == 0 else game
    earlier, match = game.copy(), Match.of(2)
    game = pickle.loads(pickle.dumps(game.play_out()))
    for each in (game, earlier):
        assert position(each.steps()[-1].after, Notation(match.rule_set, match.rules)) == each.state
    assert sum(step.is_decision for step in earlier.steps()) == 40
