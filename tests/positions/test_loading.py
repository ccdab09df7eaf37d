"""Positions of real games load back, and damaged ones do no harm."""

import json
import random
from collections import Counter

import pytest

import kanbansim
from kanbansim import BadInput, Game
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine import game as engine
from kanbansim.engine.actions import Choices
from kanbansim.engine.phases import is_automatic
from kanbansim.engine.state import Pause, Phase, State, Stream
from kanbansim.notation.position import position
from tests.conftest import ROOT
from tests.positions.conftest import one_of_each_phase, table


def test_every_phase_loads_back_whole_and_as_a_view(trials, games):
    seen = set()
    for game in games:
        for number, state in enumerate(one_of_each_phase(game)):
            trials.check_round_trip(game, state)
            if (state.phase, game.match.players == 1) not in seen:
                trials.check_view(game, state, number % game.match.players)
            seen.add((state.phase, game.match.players == 1))
    state, decisions = blank(State), set()
    for state.phase in Phase:
        decisions |= set() if is_automatic(state) else {state.phase}
    assert {phase for phase, _ in seen} == decisions | {Phase.OVER}
    assert {state.pause for game in games for state in game.states} == set(Pause)


def test_a_position_holds_all_that_decides_how_the_game_goes_on(trials, games):
    """Given the same random numbers, the bots play the loaded game to the very same end."""
    for game in [game for game in games if game.match.players > 1][:7]:
        for state in one_of_each_phase(game)[::2]:
            loaded = game.load(position(state, game.notation))
            for name in ("chance_key", "bot_key", "shuffles"):
                loaded[name] = state[name]
            loaded.players["decisions"] = state.players["decisions"]
            original = duplicate(state)
            for each in (loaded, original):
                trials.play_soundly(game.match, each)
            assert position(loaded, game.notation) == position(original, game.notation)


def test_a_solo_view_knows_whether_the_reshuffle_card_is_still_at_the_bottom(games):
    game = max((game for game in games if game.match.players == 1), key=lambda game: len(game.states))
    known = Counter()
    for state in {int(state.day): state for state in game.states}.values():
        loaded = game.load(game.view(state, 0))
        at_bottom = state.shuffles[Stream.PLAN] == 1
        assert (loaded.shuffles[Stream.PLAN] == 1) == at_bottom
        assert position(loaded, game.notation)["solo"]["plan_deck"][-1] == "reshuffle" or not at_bottom
        known[at_bottom] += 1
    assert len(known) == 2


def test_a_damaged_position_is_refused_or_plays_soundly(trials, games):
    chance = random.Random(0)
    outcomes = Counter(trials.check_damage(game, chance) for game in games for _ in range(12))
    assert outcomes["refused with its place"] > outcomes["played soundly"] > 20


def test_the_reader_refuses_rules_for_another_number_of_players(games):
    game = next(game for game in games if game.match.players == 2)
    data = position(game.states[0], game.notation)
    with pytest.raises(BadInput, match="players: should have 2"):
        game.load(data | {"players": data["players"][:1]})


def test_the_seed_deals_what_is_hidden_and_nothing_else():
    game = Game(3, seed=2)
    for _ in range(25):
        game.apply(game.legal_actions()[-1])
    dealt = [Game.from_state(game.view(), seed=seed) for seed in (0, 0, 1)]
    assert dealt[0].state == dealt[1].state != dealt[2].state
    assert all(each.view() == game.view() and each.legal_actions() == game.legal_actions() for each in dealt)
    assert dealt[0].assumed == ()
    assert dealt[0].play_out().over


def test_a_line_of_a_replay_loads_and_brings_its_rules(tmp_path):
    rules = {"models": {"truck": {"cars": 5}}, "end": {"last_day": 1}}
    run = kanbansim.simulate(1, 2, rules=rules, out=tmp_path / "run", workers=1)
    header, *_, decision, result = map(json.loads, kanbansim.replay(run, 0, "jsonl").splitlines())
    assert Game.from_state(header).state == header["position"] | {"rules": decision["rules"]}
    assert [action.as_dict() for action in Game.from_state(decision, rules).legal_actions()] == decision["legal"]
    assert Game.from_state(result, rules).over
    with pytest.raises(BadInput, match="5 Truck cars, and the game has 8"):
        Game.from_state(decision["position"])
    with pytest.raises(BadInput, match="name a variant with --rules"):
        Game.from_state(header | {"rules": "some-file.toml"})


def test_nothing_compiled_runs_before_a_position_is_accepted(monkeypatch):
    """Not even for the last checks, which are the engine's own."""
    garages = ["City", "City", "City", "City", "City"]
    no_room = {"phase": "parking", "turn": {"car": "suv"}, "rnd.test_track": [None], "players.1.garages": garages}
    monkeypatch.setattr("kanbansim.compiler.jit._Entry.dispatcher", property(lambda _: pytest.fail("compiled code")))
    with pytest.raises(BadInput, match="seat 1 has no legal action"):
        Game.from_state(table(no_room))
    with pytest.raises(pytest.fail.Exception):
        engine.legal_actions(blank(State), Game.__new__(Game), blank(Choices))


POWERS = ROOT / "data/examples/powers.toml"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"powers": None}, "players.1.powers: is missing"),
        ({"powers": ["forgiven"]}, "players.1.powers: Forgiven is no power"),
        ({"effects_used": None}, "players.1.effects_used: is missing"),
        ({"effects_used": {"scholar": 3}}, "players.1.effects_used.scholar: it works at most 2 times"),
        ({"effects_used": {"engineer": 1}}, "seat 1 does not hold the power"),
    ],
)
def test_powers_and_their_uses_are_never_guessed(changes, words):
    data = table()
    for player, power in zip(data["players"], ("Scholar", "Truck fan", "engineer", "favourite"), strict=False):
        player |= {"powers": [power], "effects_used": {power: 1}}
    assert Game.from_state(data, POWERS).state["players"][0]["effects_used"]["scholar"] == 1
    data["players"][0] |= changes
    with pytest.raises(BadInput, match=words):
        Game.from_state(data, POWERS)
