"""Kanban orders, collecting parts, and taking a Voucher."""

import pytest

from tests.rules.scenario import bare


def with_card_6(**position):
    game = bare().set(kanban_deck=[1, 2, 3], **position)
    game.you.kanban = [6, 7]
    return game


def test_figure_card_6_pair_up_with_two_rows_above_the_line():
    game = with_card_6().work("logistics").do("order 6 pair up 2 above")
    assert game.warehouses == {"battery": 2, "motor": 1, "electronics": 1}


def test_figure_card_6_pair_up_with_one_row_above_the_line():
    game = with_card_6().work("logistics").do("order 6 pair up 1 above")
    assert game.warehouses == {"battery": 2, "drivetrain": 1, "electronics": 1}


def test_either_card_may_be_laid_either_way_up_with_one_row_or_two_above():
    assert with_card_6().work("logistics").offers("order") == {
        f"order {card} pair {way} {rows} above" for card in (6, 7) for way in ("up", "down") for rows in (1, 2)
    }


def test_an_order_costs_a_shift_and_banks_one_for_later():
    game = with_card_6().work("administration", "top").do("name logistics", "order 6 pair up 1 above")
    assert game.offers() == {"end turn"}
    assert game.do("end turn").you.holdings == "shift"


def test_one_order_a_turn():
    game = with_card_6().work("logistics").do("order 6 pair up 1 above")
    assert not game.offers("order")
    assert game.do("end turn").work("logistics").offers("order")


def test_the_card_goes_under_the_deck_and_the_player_draws_the_top_one():
    game = with_card_6().work("logistics").do("order 6 pair up 1 above")
    assert (game.you.kanban, game.kanban_deck) == ({1, 7}, [2, 3, 6])


def test_an_order_adds_only_the_parts_that_the_supply_has():
    game = with_card_6(part_supply={"battery": 1, "motor": 4}, warehouses={"motor": 2})
    game.work("logistics").do("order 6 pair up 2 above")
    assert (game.warehouses, game.part_supply) == ({"battery": 1, "motor": 3}, {"motor": 3})


@pytest.mark.parametrize(("stored", "certified", "room"), [(0, [], 5), (3, [], 2), (5, [], 0), (0, ["logistics"], 6)])
def test_any_number_may_be_collected_from_one_warehouse_as_far_as_storage_allows(stored, certified, room):
    game = bare().set(warehouses={"motor": 8, "body": 1})
    game.you.set(parts=["battery"] * stored, certified=certified)
    motors = {f"collect {number} motor" for number in range(1, room + 1)}
    assert game.work("logistics").offers("collect") == motors | ({"collect 1 body"} if room else set())


def test_collecting_costs_one_shift_however_many_parts():
    game = bare().set(warehouses={"motor": 4, "body": 2}).work("logistics", "top")
    game.do("collect 3 motor", "collect 1 body")
    assert (game.you.parts, game.warehouses) == (["body"] + ["motor"] * 3, {"motor": 1, "body": 1})
    assert not game.offers("collect")


@pytest.mark.parametrize(("supply", "gain"), [(3, "voucher"), (0, "nothing")])
def test_taking_a_voucher_is_once_a_turn_and_legal_with_an_empty_supply(supply, gain):
    game = bare().set(voucher_supply=supply)
    game.you.certified = ["logistics"]
    assert not game.work("logistics").do("take voucher").can("take voucher")
    assert game.do("end turn").you.holdings == gain
    assert game.work("logistics").can("take voucher")


def test_taking_a_voucher_costs_a_shift():
    game = bare()
    game.you.certified = ["logistics"]
    assert game.work("administration", "top").do("name logistics", "take voucher").offers() == {"end turn"}
    assert not game.work("administration", "top").do("name logistics", "train logistics").can("take voucher")
