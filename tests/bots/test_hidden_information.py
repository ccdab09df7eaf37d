from functools import cache

import pytest

from kanbansim.bots.loading import load_bots, presets
from kanbansim.bots.panel import PANEL
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import Choices
from kanbansim.engine.hidden import reshuffle
from kanbansim.notation.steps import steps_of
from kanbansim.simulation.match import Match

WITH_SETTINGS = ("heuristic:noise=3", "learned:noise=2", "learned:budget=1")


def nosy(view, rules, actions):
    """It chooses by every byte that it is shown."""
    return actions[sum(view.tobytes()) % len(actions)]


@cache
def heuristic_game(players, deal):
    match = Match.of(players, "heuristic", settings="solo.pp=60")
    return match, [step for step in steps_of(match.rules, 0, deal, match.bots * players, deal) if step.is_decision]


def choices_made(bot, players, deal, peek=False):
    """At each decision of a heuristic game: the bot's choice as dealt, and after a reshuffle."""
    match, decisions = heuristic_game(players, deal)
    roster = Roster(load_bots(bot, players), players)
    seating, choices = roster.seating([0] * players), blank(Choices)
    for number, step in enumerate(decisions):
        choices.count = len(step.legal)
        choices.actions[: choices.count] = step.legal
        other = duplicate(step.before)
        reshuffle(other, match.rules, (other.seat + peek) % players, number)
        other.bot_key = step.before.bot_key  # the seat keeps its own luck
        assert other.tobytes() != step.before.tobytes()
        pair = []
        for state in (step.before, other):
            seating.playout += 1
            pair.append(ask(seating, state, match.rules, choices))
        yield pair


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("bot", [*(name for name in presets() if name not in PANEL[1:]), *WITH_SETTINGS, nosy])
def test_reshuffling_what_a_seat_cannot_see_never_changes_its_choice(bot, players):
    pairs = [pair for deal in range(2) for pair in choices_made(bot, players, deal)]
    assert len(pairs) > 100
    assert all(dealt == reshuffled for dealt, reshuffled in pairs)


def test_reshuffling_its_own_hand_does_change_it():
    assert any(dealt != reshuffled for dealt, reshuffled in choices_made("heuristic", 4, 0, peek=True))
