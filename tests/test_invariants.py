"""Random games under every mix of the variants, checked after every step."""

from collections import Counter
from itertools import combinations

import pytest

from kanbansim.compiler.jit import INTERPRETED
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices, Verb
from kanbansim.engine.game import new_game
from kanbansim.engine.invariants import check_invariants
from kanbansim.engine.packing import pack
from kanbansim.engine.state import State
from kanbansim.rules.loading import load_rules
from tests.invariants import BUSY, EVEN, play_checked

VARIANTS = ("nice-sandra", "planner", "expert-tuning", "delayed-tuning")
MIXES = [mix for number in range(len(VARIANTS) + 1) for mix in combinations(VARIANTS, number)]

# Plain Python is a hundred times slower, so there the games are fewer and cut short.
STYLES = [BUSY] if INTERPRETED else [BUSY, BUSY, BUSY, EVEN]
SETTINGS = ["end.last_day=4"] if INTERPRETED else []


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: "+".join(mix) or "printed")
def test_random_games_keep_the_invariants(mix, players):
    rule_set = load_rules(mix, SETTINGS)
    for deal, weights in enumerate(STYLES):
        play_checked(rule_set, players, MIXES.index(mix), deal, weights)


def test_busy_play_takes_every_kind_of_action_and_reaches_rich_positions():
    """The games are made long, so that garages and training tracks fill up."""
    longer = ["end.leading_marker=8", "end.trailing_marker=4"]
    games = [play_checked(load_rules(mix, longer), 4, 0, 0) for mix in ("planner", "delayed-tuning")]
    of_house_rules = {Verb.CHOOSE_GAIN, Verb.GAIN_STEP, Verb.GAIN_PART, Verb.GAIN_DESIGN}  # see test_random_rules.py
    assert set(sum((game.verbs for game in games), Counter())) == set(Verb) - of_house_rules - {Verb.RESTOCK}  # solo
    players = [player for game in games for player in game.state.players]
    assert max(sum(player.cars) for player in players) == 5
    assert max(sum(player.training) for player in players) == 25
    assert any(player.double_upgraded and player.upgraded & player.testable for player in players)
    assert not any(game.state.cut_off for game in games)


@pytest.mark.parametrize(
    ("path", "change", "complaint"),
    [
        ("part_supply.2", -1, "parts are not conserved"),
        ("car_supply.4", 1, "cars are not conserved"),
        ("stacks.0.height", -1, "designs are not conserved"),
        ("stacks.0.height", 1, "in two places"),
        ("goal_deck.height", -1, "Performance Goals are not conserved"),
        ("kanban_deck.height", -1, "Kanban cards are not conserved"),
        ("demand_stack.height", -1, "Demand tiles are not conserved"),
        ("award_stacks.1.height", -1, "Award tiles are not conserved"),
        ("players.0.books", 1, "Books are not conserved"),
        ("voucher_supply", -1, "Vouchers are not conserved"),
        ("players.3.generic_speech", 1, "Generic tokens are not conserved"),
        ("players.3.aside_speech", 1, "Speech tokens are not conserved"),
        ("players.1.banked_shifts", 11, "bank is over capacity"),
        ("players.1.slotted_speech", 4, "slots are over capacity"),
        ("queue_length", 5, "queue is over capacity"),
        ("players.2.pp", 1, "sources do not sum"),
        ("players.2.stored", 1, "number stored disagrees"),
        ("players.2.testable", 1, "testable designs disagree"),
        ("players.2.cars.0", 1, "cars by model disagree"),
        ("players.2.certified", 1, "certification disagrees"),
        ("covered_spaces.0", 1, "covered spaces disagree"),
        ("part_steps.0", 1, "value disagrees"),
        ("occupied", 1, "occupied workstations disagree"),
        ("ledger.goal_speeches.0", 1, "ledger disagrees"),
        ("choices.count", -4, "there is a legal action"),
        ("choices.actions.0", 1 << 8, "offered twice"),
    ],
)
def test_the_checker_notices_a_corrupted_state(path, change, complaint):
    rules, state, choices = pack(load_rules(), 4), blank(State), blank(Choices)
    new_game(state, rules, choices, 0, 0)
    check_invariants(state, rules, choices)
    *steps, last = (int(step) if step.isdecimal() else step for step in path.removeprefix("choices.").split("."))
    holder = choices if path.startswith("choices.") else state
    for step in steps:
        holder = holder[step]
    holder[last] += change
    with pytest.raises(AssertionError, match=complaint):
        check_invariants(state, rules, choices)
