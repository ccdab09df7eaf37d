"""The Plan deck, the Selection deck and the pile are hidden."""

import pytest

from tests.solo.scenario import SoloGame, bare

DECKS = ["plan_deck", "selection_deck", "pile"]


def twins():
    """Two games that differ only in what the player cannot see."""
    one, other = SoloGame(), SoloGame()
    stack = other.stacks["top"]
    place = next(place for place in range(1, 9) if not stack[place].endswith("none"))
    pile = other.pile[::-1]
    pile[0], stack[place] = stack[place], pile[0]
    other.set(pile=pile, stacks={"top": stack}, plan_deck=[*other.plan_deck[-2::-1], "reshuffle"])
    cards = other.record.solo.selection_deck.cards
    cards[:18] = cards[:18][::-1].copy()
    assert not one.same_as(other)
    return one, other


@pytest.mark.parametrize("deck", DECKS)
def test_a_mask_shows_only_a_decks_height(deck):
    assert getattr(SoloGame().mask(1), deck) == [None] * len(getattr(SoloGame(), deck))


def test_nothing_hidden_survives_a_mask_or_a_reshuffle():
    one, other = twins()
    assert one.mask(1).same_as(other.mask(1))
    one, other = twins()
    assert one.reshuffle(1, 5).same_as(other.reshuffle(1, 5))


@pytest.mark.parametrize("deck", DECKS)
def test_a_reshuffle_deals_a_deck_again(deck):
    assert len({getattr(SoloGame().reshuffle(1, key), deck)[0] for key in range(12)}) > 2


@pytest.mark.parametrize("key", range(6))
def test_a_reshuffle_keeps_what_the_player_knows(key):
    before, after = (SoloGame().do("space 1").run_to("selection") for _ in range(2))
    after.reshuffle(1, key)
    assert sorted(after.selection_deck) == sorted(before.selection_deck)
    assert sorted(after.plan_deck) == sorted(before.plan_deck) and after.plan_deck[-1] == "reshuffle"
    assert not any(design.endswith("/none") for design in after.pile)
    assert after.mask(1).same_as(before.mask(1))


def test_once_the_reshuffle_card_has_turned_up_it_can_be_anywhere():
    game = bare().set(column=["rnd"], plan_deck=["reshuffle", "design", "assembly", "logistics"]).next_morning()
    assert {game.reshuffle(1, key).plan_deck.index("reshuffle") for key in range(12)} == {0, 1}
