"""Setting up, and orientation."""

from collections import Counter

import pytest

from tests.rules.printed import DEMAND_TOKENS, KANBAN_CARDS
from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS, Game

PLAYER_COUNTS = pytest.mark.parametrize("players", [2, 3, 4])


@pytest.fixture(scope="module")
def deals():
    return [Game(deal=deal) for deal in range(60)]


def test_recycling_starts_with_three_different_parts_from_the_supply(deals):
    for game in deals:
        assert len(game.recycling) == 3
        for part in PARTS:
            assert game.part_supply[part] == 10 - game.warehouses.get(part, 0) - (part in game.recycling)


@pytest.mark.parametrize(("players", "tokens"), [(2, [1, 1]), (3, [2, 1]), (4, [2, 2])])
@pytest.mark.parametrize("deal", range(3))
def test_each_factory_goal_group_has_two_tiles_with_tokens_by_player_count(players, tokens, deal):
    groups = Game(players, deal=deal).factory_goals
    assert set(groups) == {"cars", "upgrades", "certifications"}
    for tiles in groups.values():
        assert [tiles[number] for number in sorted(tiles)] == tokens


def test_designs_fill_the_display_and_three_stacks_of_nine():
    game = Game()
    assert [len(stack) for stack in game.stacks.values()] == [9, 9, 9]
    dealt = [design for pile in (*game.display, *game.stacks.values()) for design in pile]
    assert sorted(dealt) == sorted(f"{model}/{part}" for model in MODELS for part in (*PARTS, "none"))


def test_every_model_starts_with_a_car_on_its_start_space_and_its_first_plate():
    game = Game()
    assert game.conveyor == {f"{model}_{place}": model for model in MODELS for place in ("start", "1")}
    assert game.car_supply == dict.fromkeys(MODELS, 6)


def test_the_tracks_and_markers_start_at_nothing():
    game = Game()
    assert (game.queue, game.pace_car, game.values, game.assembly) == ([], 0, {}, {})
    assert (game.weeks, game.meetings, game.meeting_due, game.sandra) == (0, 0, False, "desk")


def test_two_demand_tiles_are_face_up_with_their_tokens(deals):
    for game in deals:
        assert len(game.demand) == 2
        assert game.demand == {model: DEMAND_TOKENS[model] for model in game.demand}
        assert sorted([*game.demand, *game.demand_stack]) == sorted(MODELS)


def test_the_top_kanban_card_stocks_the_warehouses_and_goes_underneath(deals):
    for game in deals:
        pair, *others = KANBAN_CARDS[game.kanban_deck[-1]]
        assert game.warehouses == Counter([pair, pair, "drivetrain", "motor", *others])


@PLAYER_COUNTS
def test_cards_are_dealt_to_the_room_and_the_hands(players):
    game = Game(players)
    assert len(game.table) == 4
    assert {(len(player.goals), len(player.kanban)) for player in game.players} == {(3, 2)}
    goals = [*game.table, *game.goal_deck, *(goal for player in game.players for goal in player.goals)]
    cards = [*game.kanban_deck, *(card for player in game.players for card in player.kanban)]
    assert (sorted(goals), sorted(cards)) == (list(range(1, 33)), list(range(1, 13)))


@pytest.mark.parametrize(("players", "tiles"), [(2, 2), (3, 2), (4, 3)])
def test_each_department_has_a_stack_of_awards_under_one_token(players, tiles):
    game = Game(players)
    assert [len(game.awards[department]) for department in DEPARTMENTS] == [tiles] * 5
    assert game.award_tokens == dict.fromkeys(DEPARTMENTS, 1)


@PLAYER_COUNTS
def test_what_each_player_starts_with(players):
    for player in Game(players).players:
        assert (player.pp, player.shifts, player.books, player.vouchers) == (15, 0, 0, 1)
        assert (player.slotted, player.aside, player.generic) == (1, 4, 0)
        assert (player.training, player.parts, player.desk, player.cars) == ({}, [], set(), {})


def test_r1_the_four_free_garage_tiles_are_shuffled_for_each_player(deals):
    orders = [[tuple(player.garage_tiles) for player in game.players] for game in deals]
    for tiles in (tiles for order in orders for tiles in order):
        assert set(tiles[:4]) == {"speech", "2 shifts", "2 books", "2 vouchers"}
        assert tiles[4] == "shift + book + voucher + speech"
    assert len({tiles for order in orders for tiles in order}) == 24
    assert any(len(set(order)) == 4 for order in orders)


def test_everything_shared_is_dealt_at_random(deals):
    assert {game.final_goal for game in deals} == set(range(1, 12))
    assert {part for game in deals for part in game.recycling} == set(PARTS)
    assert {model for game in deals for model in game.demand} == set(MODELS)
    for group in ("cars", "upgrades", "certifications"):
        assert len({tuple(game.factory_goals[group]) for game in deals}) == 6
    assert any(game.factory_goals["cars"].keys() != game.factory_goals["upgrades"].keys() for game in deals)
    for pile in ("display", "table", "kanban_deck", "awards"):
        assert len({str(getattr(game, pile)) for game in deals}) > 50


def test_a_deal_is_always_the_same():
    assert Game(deal=7).same_as(Game(deal=7))
    assert not Game(deal=7).same_as(Game(deal=8))


def test_starting_spaces_are_chosen_in_seat_order_from_the_empty_ones():
    game = Game()
    free = {"space 1", "space 2", "space 3", "space 4"}
    for seat, space in enumerate(["space 2", "space 4", "space 1", "space 3"], 1):
        assert (game.to_act, game.offers()) == (seat, free)
        game.do(space)
        free.remove(space)


def test_a_starting_space_pays_in_time_for_day_1():
    game = Game().do("space 2", "space 1", "space 3", "space 4").run_to("selection")
    assert [player.holdings for player in game.players] == [
        "15 pp + book + voucher + speech",
        "15 pp + shift + voucher + speech",
        "15 pp + 2 vouchers + speech",
        "15 pp + voucher + speech",
    ]
    assert game.work("design").can("train design with book")


def test_each_takes_a_part_and_a_design_in_certification_order():
    game = Game().do("space 2", "space 4", "space 1", "space 3")
    game.warehouses = {"motor": 3, "body": 1}
    for seat, part, column in [(2, "body", 1), (4, "motor", 2), (1, "motor", 3), (3, "motor", 4)]:
        assert (game.to_act, game.offers()) == (seat, {f"take {stocked}" for stocked in game.warehouses})
        design = game.display[0][column - 1]
        game.do(f"take {part}", f"select top {column}")
        assert (game.seat(seat).parts, game.seat(seat).desk) == ([part], {design})
    assert (game.day, game.phase, game.warehouses) == (1, "selection", {})


@pytest.mark.parametrize("stack", ["top", "bottom", "central"])
def test_a_starting_design_may_be_the_top_of_any_stack(stack):
    game = Game(2).do("space 4", "space 1", "take motor")
    assert len(game.offers()) == 11
    top, *rest = game.stacks[stack]
    game.do(f"select stack {stack}")
    assert (game.you.desk, game.stacks[stack]) == ({top}, rest)


def test_a_starting_design_pays_no_column_bonus_and_the_display_is_refilled_when_all_have_chosen():
    game = Game(2).do("space 4", "space 3")
    (a, b, _, _), bottom = game.display
    first, second = game.stacks["top"][:2]
    game.do("take motor", "select top 4", "take drivetrain")
    assert not game.can("select top 4")
    game.do("select top 3")
    assert game.display == [[second, first, a, b], bottom]
    game.run_to("end of day")
    assert [(player.shifts, player.books) for player in game.players] == [(0, 0), (0, 0)]
