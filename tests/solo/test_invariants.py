"""Random solo games, checked after every step."""

import pytest

from kanbansim.compiler.jit import INTERPRETED
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices, Verb
from kanbansim.engine.game import new_game
from kanbansim.engine.invariants import check_invariants
from kanbansim.engine.packing import pack
from kanbansim.engine.state import Firing, State
from kanbansim.errors import BadInput
from kanbansim.rules.loading import load_rules
from tests.invariants import play_checked
from tests.solo.scenario import card
from tests.test_invariants import MIXES

ALL = tuple(range(1, 10))
OPTIONS = [
    "spaces_from_right=true",
    "swap_only_at_desk=true",
    "speak_on_played_goal=true",
    "player_scores_firsts=false",
]
DEALS = 1 if INTERPRETED else 3
SHORT = ["end.last_day=7"] if INTERPRETED else []

# Random play is fired in the first week unless it starts with plenty.
PLENTY = ["solo.pp=100", "setup.seat_bonus=[100, 0, 0, 0]"]


@pytest.mark.parametrize("cards", [(), *((number,) for number in ALL), ALL], ids=str)
def test_random_games_with_difficulty_cards_keep_the_invariants(cards):
    for start in ([], PLENTY):
        rule_set = load_rules(None, [card(*cards), *start, *SHORT])
        for deal in range(DEALS):
            play_checked(rule_set, 1, sum(cards), deal)


@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: "+".join(mix) or "printed")
def test_random_games_with_variants_cards_and_options_keep_the_invariants(mix):
    number = MIXES.index(mix)
    options = [f"solo.{option}" for place, option in enumerate(OPTIONS) if number >> place & 1]
    rule_set = load_rules(mix, [card(*ALL[number % 3 :: 1 + number % 2]), *options, *PLENTY, *SHORT])
    for deal in range(DEALS):
        play_checked(rule_set, 1, number, deal)


@pytest.mark.skipif(INTERPRETED, reason="needs many whole games")
def test_random_play_reaches_every_ending():
    starts = (
        [],
        [card(9)],
        ["solo.pp=100"],
        PLENTY,
        [*PLENTY, "solo.track_pp=100"],
        [*PLENTY, "sandra.penalty=0", "sandra.shift_pp=0"],
    )
    games = [
        play_checked(rules, 1, 0, deal) for rules in (load_rules(None, start) for start in starts) for deal in range(8)
    ]
    assert {game.state.players[0].fired for game in games} == set(Firing)
    assert any(game.verbs[Verb.RESTOCK] for game in games)


@pytest.mark.parametrize(
    ("path", "change", "complaint"),
    [
        ("solo.pile.height", -1, "designs are not conserved"),
        ("solo.kept_parts.0", 1, "parts are not conserved"),
        ("solo.kept_parts.0", 7, "keep too many"),
        ("solo.plan_deck.height", -1, "Plan cards are not conserved"),
        ("solo.selection_deck.height", -1, "Selection cards are not conserved"),
        ("players.1.cars.0", 1, "cars are not conserved"),
        ("players.2.books", 1, "a colleague holds something"),
        ("players.1.training.0", 2, "certification disagrees"),
        ("players.0.fired", 1, "fired without cause"),
        ("solo.rank", 1, "a rank without a win"),
    ],
)
def test_the_checker_notices_a_corrupted_solo_state(path, change, complaint):
    rules, state, choices = pack(load_rules(), 1), blank(State), blank(Choices)
    new_game(state, rules, choices, 0, 0)
    check_invariants(state, rules, choices)
    *steps, last = (int(step) if step.isdecimal() else step for step in path.split("."))
    holder = state
    for step in steps:
        holder = holder[step]
    holder[last] += change
    with pytest.raises(AssertionError, match=complaint):
        check_invariants(state, rules, choices)


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        (card(1, 1), "names a card twice"),
        ("solo.goals_picked=4", "must be fewer"),
        ("solo.certification_spaces=[[1, 2], [2, 3]]", "four different spaces"),
        ("solo.steering.rnd.model=city", "a different model"),
        ('solo.ranks.intern.needs=[{count="cars", garage=[7], at_least=1}]', "past the last"),
    ],
)
def test_unplayable_solo_rules_are_refused(setting, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_rules(None, [setting])


def test_card_9_is_refused_if_the_player_would_start_on_0():
    with pytest.raises(BadInput, match="before day 1"):
        load_rules(None, [card(9), "setup.seat_bonus=[-15]"])
