import json

import pytest

import kanbansim
from kanbansim import Game


def test_an_action_is_taken_as_itself_by_name_or_as_data():
    game = Game(seed=3)
    action = game.legal_actions()[1]
    states = [game.copy().apply(form).state for form in (action, action.name, action.as_dict())]
    assert states[0] == states[1] == states[2] != game.state
    with pytest.raises(kanbansim.BadInput, match="did you mean 'take space 1"):
        game.apply("take spice 1 of section 0 (1 Banked Shift)")


def test_a_view_hides_what_a_reshuffle_changes():
    game = Game()
    for _ in range(60):
        game.apply(game.suggest())
    other = game.copy().reshuffle(seed=1)
    assert other.state != game.state
    assert other.view() == game.view()
    rival = game.view()["players"][game.seat % 4]
    assert rival["performance_goals"] == rival["kanban_cards"] == []


def test_playing_out_a_deal_gives_the_stored_game(small_run):
    game = Game(deal=7).play_out()
    assert game.over and game.seat is None and not game.legal_actions()
    assert game.scores == small_run.players.filter(game=7).collect()["pp"].to_list() == small_run.game(7).scores


def test_a_json_lines_replay_can_be_followed_through_the_public_api(small_run):
    header, *decisions, result = map(json.loads, kanbansim.replay(small_run, 3, "jsonl").splitlines())
    game = Game(len(header["bots"]), header["seed"], header["deal"], header["rules"])
    for decision in decisions:
        assert game.state == decision["position"]
        assert [action.as_dict() for action in game.legal_actions()] == decision["legal"]
        game.apply(decision["action"])
    assert game.state == result["position"]
    assert len(decisions) == small_run.games.filter(game=3).collect()["decisions"][0]
    assert small_run.game(3, decision=100).state == decisions[100]["position"]


def test_advice_finds_a_planted_best_action():
    game = Game(set={"certification_track.0.3": {"pp": 40}})
    moves = game.advise(games=32, bots="heuristic").table()
    assert moves["action"][0].startswith("take space 3")
    assert set(moves["verdict"][1:]) == {"worse"}
    assert moves.equals(game.advise(games=32, bots="heuristic", workers=1).table())


def test_it_shows_as_text_and_in_a_notebook():
    game = Game(players=1)
    assert "Lacerda" in str(game)
    assert "Legal actions" in game._repr_html_()
