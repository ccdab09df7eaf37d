"""What the bots must respond to. Their strength is measured by scripts/strength.py, not here."""

import numpy as np
import pytest

from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.rules.terms import MODEL_NAMES, SOURCE_NAMES
from kanbansim.simulation.match import Match


def seats_of(bots, games=600, **options):
    """The results of the first bot named."""
    outcomes = Match.of(bots=bots, **options).play(0, games)
    return outcomes["seats"][outcomes["bots"] == 0]


def test_random_is_uniform_over_the_legal_actions():
    from kanbansim.bots.uniform import NoMind, choose_random
    from kanbansim.engine.chance import mix
    from kanbansim.engine.state import State

    choices, arguments = blank(Choices), (blank(State), Match.of().rules)
    choices.count, choices.actions[:7] = 7, range(7)
    counts = np.bincount([choose_random(*arguments, choices, blank(NoMind), mix(5, draw), 0) for draw in range(7000)])
    assert len(counts) == 7
    assert abs(counts - 1000).max() < 4 * np.sqrt(1000)


@pytest.mark.parametrize(
    ("better", "worse", "games"), [("greedy", "random", 200), ("heuristic", "greedy", 200), ("expert", "heuristic", 40)]
)
def test_each_rung_of_the_ladder_beats_the_one_below(better, worse, games):
    assert seats_of([better, worse, worse, worse], games)["win"].mean() > 0.5


def test_noise_makes_a_weaker_player():
    assert seats_of("heuristic:noise=8,heuristic,heuristic,heuristic")["win"].mean() < 0.15


def test_raising_a_models_value_raises_its_claims():
    sports = MODEL_NAMES.index("sports")
    before, after = (
        seats_of("heuristic", 1500, settings={"models.sports.value": value})["cars"][:, sports]
        .reshape(-1, 4)
        .sum(axis=1)
        for value in (5, 20)
    )
    by_deal = after - before
    assert by_deal.mean() > 4 * by_deal.std() / np.sqrt(len(by_deal))


@pytest.mark.parametrize(
    "achievement", [{"count": "vouchers", "at_least": 2}, {"count": "upgraded_designs", "model": "suv", "at_least": 2}]
)
def test_the_heuristic_chases_an_achievement_invented_in_a_variant(achievement):
    rules = {"final_goals": {"new": {"achievements": [achievement | {"pp": 12}]}}}
    in_play, otherwise = (
        seats_of("heuristic", rules=rules, settings={"deal.final_goal": tile})["met"][:, 11].mean()
        for tile in ("new", "2")
    )
    assert in_play > otherwise + 0.05


@pytest.mark.parametrize("style", ["cars", "upgrades", "training", "meetings"])
def test_a_style_earns_more_from_its_own_source(style):
    own, usual = (
        seats_of([bot, "heuristic", "heuristic", "heuristic"])["pp_from"][:, SOURCE_NAMES.index(style)].mean()
        for bot in (style, "heuristic")
    )
    assert own > usual + 1
