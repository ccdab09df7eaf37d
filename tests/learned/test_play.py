import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import kanbansim
from kanbansim.bots.learned.action_features import ACTION_ROWS
from kanbansim.bots.learned.position_features import POSITION_ROWS
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.state import Phase
from kanbansim.notation.steps import steps_of
from kanbansim.rules.loading import load_rules
from kanbansim.rules.terms import COUNTS
from kanbansim.simulation.fingerprint import digest_of
from kanbansim.simulation.match import Match
from kanbansim.training.ppo.house_rules import random_house_rules
from tests.conftest import ROOT


def wins(bot, rival, games, players=4, **options):
    outcomes = Match.of(players, [bot, *[rival] * (players - 1)], **options).play(0, games)
    return outcomes["seats"]["win"][:, :players][outcomes["bots"][:, :players] == 0].mean()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_beats_the_heuristic(players):
    assert wins("learned", "heuristic", 240, players) > 1 / players + 0.15


def test_it_wins_the_solo_game():
    assert Match.of(1, "learned").play(0, 100)["seats"]["win"][:, 0].mean() > 0.9


def test_noise_makes_a_weaker_player():
    assert wins("learned:noise=3", "learned", 200) < 0.1


def test_search_changes_its_play_and_keeps_it_strong():
    searching, plain = (Match.of(2, [bot, "heuristic"]) for bot in ("learned:budget=30", "learned"))
    assert digest_of(searching.play(0, 4)) != digest_of(plain.play(0, 4))
    assert wins("learned:budget=30", "heuristic", 30, 2) > 0.6


@pytest.mark.parametrize("bot", ["learned", "learned:noise=1", "learned:budget=20"])
def test_a_game_does_not_depend_on_those_played_before_it(bot):
    match = Match.of(3, bot)
    assert digest_of(match.play(0, 3)[2:]) == digest_of(match.play(2, 1))


def test_it_varies_its_opening():
    seats = Match.of(4, "learned").play(0, 300)["ledger"]["seats"]
    openings = Counter(map(tuple, seats[["starting_space", "first_workstation"]].tolist()))
    assert max(openings.values()) < 0.6 * 300


def test_it_never_recycles_in_a_circle():
    match, swaps = Match.of(4, "learned:noise=2"), 0
    for deal in range(4):
        given, taken = set(), set()
        for step in steps_of(match.rules, 0, deal, match.bots * 4, deal):
            verb, gives, takes, _ = decode(step.taken)
            if verb == Verb.RECYCLE:
                assert gives not in taken and takes not in given
                given, taken, swaps = given | {gives}, taken | {takes}, swaps + 1
            elif (
                verb in (Verb.END_TURN, Verb.PROVIDE, Verb.UPGRADE, Verb.COLLECT) or step.before.phase == Phase.MEETING
            ):
                given, taken = set(), set()
    assert swaps > 20


def test_it_chases_an_achievement_that_pays_more():
    def met(pp):
        tile = {"achievements": [{"count": "cars", "model": "truck", "at_least": 2, "pp": pp}]}
        rules = {"final_goals": {"1": tile}, "deal": {"final_goal": "1"}}
        outcomes = Match.of(4, ["learned", *[{"effort": [0]}] * 3], rules=rules).play(0, 600)
        return outcomes["seats"]["met"][:, :, 0][outcomes["bots"] == 0].mean()

    assert met(30) > met(8) + 0.08


def test_it_plays_random_house_rules_and_they_use_the_whole_vocabulary():
    written = ""
    for number in range(48):
        players = number % 4 + 1
        rule_set = random_house_rules(load_rules().at(players), np.random.default_rng(number))
        assert Match.of(players, "learned:noise=1", rules=rule_set).play(0, 3)["finished"].all()
        written += repr(rule_set.model_dump(exclude_defaults=True))
    words = (*COUNTS, "all_of", "most", "pp_each", "one_of", "training", "parts", "designs")
    words += ("any_of", "fewest", "when", "who", "if", "for_each", "power", "powers", "most_times")
    assert [word for word in words if f"'{word}'" not in written] == []


def test_it_takes_a_rich_gain_over_a_poor_one():
    gain = {"one_of": [{"books": 1}, {"pp": 9}]}
    rules = {"awards": {name: {"gain": gain} for name in load_rules().awards}}
    match = Match.of(4, "learned", rules=rules)
    steps = (step for deal in range(3) for step in steps_of(match.rules, 0, deal, match.bots * 4, deal))
    choices = [step.taken == step.legal[1] for step in steps if step.before.phase == Phase.GAIN_CHOICE]
    assert len(choices) > 5
    assert np.mean(choices) > 0.9


def test_it_plays_in_a_game_from_python():
    game = kanbansim.Game(2, rules=ROOT / "data/examples/new-forms.toml")
    assert game.suggest("learned") in game.legal_actions()
    assert game.play_out("learned,learned-1").over


def test_rows_fit_their_type():
    assert max(POSITION_ROWS, ACTION_ROWS) < 2**15


@pytest.mark.slow
@pytest.mark.parametrize(
    "table", [(4, "learned", 0), (3, "learned", 0, "planner"), (2, "learned", 0), (1, "learned", 0)]
)
def test_the_same_game_is_played_without_compiling(table):
    """NumPy's arithmetic knows nothing of this processor's vector instructions, and its integers do not widen."""
    script = (
        "from kanbansim.simulation.fingerprint import digest_of; from kanbansim.simulation.match import Match;"
        f"print(digest_of(Match.of(*{table}).play(0, 1)))"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    interpreted = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert interpreted.stdout.strip() == digest_of(Match.of(*table).play(0, 1)), interpreted.stderr
