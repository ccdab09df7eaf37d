"""Selecting designs, and refilling the display."""

import pytest

from tests.rules.scenario import PARTS, bare

A, B, C, D = TOP = [f"city/{part}" for part in PARTS[:4]]
E, F, G, H = BOTTOM = [f"suv/{part}" for part in PARTS[:4]]
T1, T2, T3 = (f"truck/{part}" for part in PARTS[:3])
B1, B2, B3 = (f"sports/{part}" for part in PARTS[:3])
C1, C2, C3 = (f"concept/{part}" for part in PARTS[:3])


def laid_out(players=4, top=(T1, T2, T3), bottom=(B1, B2, B3), central=(C1, C2, C3), certified=()):
    game = bare(players).set(display=[TOP, BOTTOM], stacks={"top": top, "bottom": bottom, "central": central})
    game.you.certified = certified
    return game


@pytest.mark.parametrize(("row", "tiles"), [("top", TOP), ("bottom", BOTTOM)])
@pytest.mark.parametrize(("column", "bonus"), [(1, "nothing"), (2, "nothing"), (3, "shift"), (4, "book")])
def test_a_selected_design_goes_to_the_desk_and_its_column_pays(row, tiles, column, bonus):
    game = laid_out().work("design").do(f"select {row} {column}", "end turn")
    assert (game.you.desk, game.you.holdings) == ({tiles[column - 1]}, bonus)


def test_the_display_keeps_its_gaps_during_the_turn():
    game = laid_out().work("design").do("select top 4")
    assert game.display == [[A, B, C, None], BOTTOM]
    assert len(game.offers("select")) == 7


def test_a_design_needs_a_free_desk_space_and_upgraded_designs_take_none():
    game = laid_out()
    game.you.set(desk=["city/none", "suv/none", "truck/none"], upgraded=["city/body", "suv/body"])
    assert not game.work("design").do("select top 1").offers("select")


def test_the_stacks_are_closed_to_a_player_who_is_not_certified_in_design():
    assert not laid_out(certified=["rnd"]).work("design").offers("select stack")


@pytest.mark.parametrize(("stack", "design"), [("top", T1), ("bottom", B1), ("central", C1)])
def test_an_advanced_design_is_the_top_of_any_stack_for_a_shift_and_no_bonus(stack, design):
    game = laid_out(certified=["design"]).work("administration", "top").do("name design", f"select stack {stack}")
    assert game.offers() == {"end turn"}
    assert (game.do("end turn").you.holdings, game.you.desk, len(game.stacks[stack])) == ("nothing", {design}, 2)


def test_an_advanced_design_that_empties_a_first_office_stack_brings_centrals_top_tile_at_once():
    game = laid_out(top=[T1], certified=["design"]).work("design").do("select stack top")
    assert (game.stacks["top"], game.stacks["central"]) == ([C1], [C2, C3])


def test_an_empty_stack_offers_nothing():
    game = laid_out(top=[T1], central=[C1], certified=["design"]).work("design")
    assert game.do("select stack central", "select stack top").offers("select stack") == {"select stack bottom"}


def test_a_refill_that_empties_a_first_office_stack_brings_nothing_from_central():
    game = laid_out(top=[T1]).work("design").do("select top 1", "end turn")
    assert (game.stacks["top"], game.stacks["central"]) == ([], [C1, C2, C3])


def test_each_row_slides_right_and_fills_from_right_to_left_from_its_own_stack():
    game = laid_out().work("design").do("select top 4", "select top 2", "select bottom 3", "end turn")
    assert game.display == [[T2, T1, A, C], [B1, E, F, H]]


def test_a_row_fills_from_central_when_its_stack_is_empty():
    game = laid_out(top=[T1]).work("design").do("select top 4", "select top 3", "select top 2", "end turn")
    assert game.display == [[C2, C1, T1, A], BOTTOM]


def test_the_top_row_fills_first():
    game = laid_out(top=[], bottom=[], central=[C1]).work("design").do("select bottom 2", "select top 2", "end turn")
    assert game.display == [[C1, A, C, D], [None, E, G, H]]


def test_a_row_never_fills_from_the_other_rows_stack():
    game = laid_out(top=[], central=[]).work("design").do("select top 3", "select top 4", "end turn")
    assert (game.display, game.stacks["bottom"]) == ([[None, None, A, B], BOTTOM], [B1, B2, B3])


def test_r20_a_gap_left_by_a_shortage_fills_after_a_turn_in_rnd():
    game = laid_out(top=[], central=[]).set(display=[[None, B, C, D], BOTTOM], queue=["city"])
    game.you.desk = [A]
    assert game.work("rnd").do(f"claim 1 with {A}", "park 1", "end turn").display == [TOP, BOTTOM]


@pytest.mark.parametrize("players", [3, 4])
def test_sandra_puts_columns_3_and_4_under_central_and_refills(players):
    game = laid_out(players).sandra_works("design")
    assert game.display == [[T2, T1, A, B], [B2, B1, E, F]]
    central = game.stacks["central"]
    assert (central[:3], set(central[3:])) == ([C1, C2, C3], {C, D, G, H})


def test_with_two_players_sandra_clears_the_whole_display():
    game = laid_out(2).sandra_works("design")
    assert game.display == [[C1, T3, T2, T1], [C2, B3, B2, B1]]
    assert (game.stacks["central"][0], set(game.stacks["central"][1:])) == (C3, {*TOP, *BOTTOM})


def test_the_designs_that_sandra_clears_are_shuffled():
    game = laid_out()
    orders = set()
    for _ in range(10):
        game.set(display=[TOP, BOTTOM], stacks={"top": [T1, T2], "bottom": [B1, B2], "central": []})
        orders.add(tuple(game.sandra_works("design").stacks["central"]))
    assert len(orders) > 3
