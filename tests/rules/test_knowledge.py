"""What a player can and cannot see."""

import pytest

from tests.rules.scenario import DEPARTMENTS, Game, bare


def public(game):
    shared = "display table conveyor queue demand warehouses recycling factory_goals final_goal award_tokens"
    own = "holdings desk upgraded cars garage_tiles parts training position"
    return (
        [getattr(game, name) for name in shared.split()],
        [getattr(player, name) for player in game.players for name in own.split()],
        [(stack[0], len(stack)) for stack in game.stacks.values()],
    )


def after_an_award():
    game = bare()
    game.you.training = {"rnd": 4}
    return game.work("rnd").do("train rnd").do_any()


def after_one_pick():
    return bare().meet().finish_meeting().do_any()


def test_a_player_sees_their_own_hands_and_all_that_is_public():
    game = Game().run_to("selection")
    before = public(game), game.rival.goals, game.rival.kanban
    assert (public(game.mask(2)), game.rival.goals, game.rival.kanban) == before


def test_rivals_hands_and_every_deck_are_hidden():
    game = Game().mask(2)
    assert not any(game.seat(seat).goals or game.seat(seat).kanban for seat in (1, 3, 4))
    below_the_top = [stack[1:] for stack in game.stacks.values()]
    for deck in (game.goal_deck, game.kanban_deck, game.demand_stack, *below_the_top, *game.awards.values()):
        assert set(deck) == {None}


def test_an_award_stack_is_seen_only_by_a_player_who_has_looked_at_it():
    stack = after_an_award().awards["rnd"]
    seen = after_an_award().mask(1).awards
    assert seen == dict.fromkeys(DEPARTMENTS, [None] * 3) | {"rnd": stack}
    assert after_an_award().mask(2).awards["rnd"] == [None, None]


def test_a_pick_for_the_next_meeting_is_hidden_from_rivals():
    assert after_one_pick().mask(1).you.pick is not None
    assert after_one_pick().mask(2).you.pick is None


@pytest.mark.parametrize("position", [Game, after_an_award, after_one_pick])
@pytest.mark.parametrize("seat", [1, 2])
def test_dealing_the_hidden_things_again_changes_nothing_that_a_player_sees(position, seat):
    assert not position().reshuffle(seat, 5).same_as(position())
    assert position().reshuffle(seat, 5).mask(seat).same_as(position().mask(seat))


@pytest.mark.parametrize("position", [Game, after_an_award, after_one_pick])
def test_a_new_deal_of_the_hidden_things_owes_nothing_to_the_old_one(position):
    def secrets(game):
        hands = [(player.goals, player.kanban, player.pick) for player in game.players]
        return hands, game.goal_deck, game.kanban_deck, game.demand_stack, game.stacks, game.awards

    assert secrets(position().reshuffle(2, 1).reshuffle(2, 9)) == secrets(position().reshuffle(2, 9))


def test_whether_an_expert_had_a_choice_of_awards_is_hidden_from_rivals():
    def seen_by_a_rival(stack):
        game = bare().set(awards={"rnd": stack})
        game.you.training = {"rnd": 4}
        game.work("rnd").decide("train rnd")
        if game.phase == "award":
            game.decide("award book")
        return game.mask(2)

    assert seen_by_a_rival(["book", "book"]).same_as(seen_by_a_rival(["book", "shift"]))
