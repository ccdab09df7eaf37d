"""The solo setup, the Plan and Selection decks, and where the figures go."""

from collections import Counter

import pytest

from tests.rules.scenario import DEPARTMENTS, PARTS
from tests.solo.scenario import SoloGame, bare

PLANS = {
    *DEPARTMENTS,
    "rnd motor",
    "assembly electronics drivetrain",
    "logistics body",
    "design battery",
    "administration autopilot",
}


@pytest.mark.parametrize("variants", [(), "nice-sandra"])
def test_the_player_starts_on_15_pp_even_with_nice_sandra(variants):
    assert SoloGame(variants=variants).you.pp == 15


@pytest.mark.parametrize(("start", "due"), [(2, False), (3, True)])
def test_the_test_track_has_four_spaces_to_a_stripe(start, due):
    assert bare().set(pace_car=start).sandra_works("rnd").meeting_due == due


def test_one_factory_goal_per_group_with_one_token():
    assert [sorted(tiles.values()) for tiles in SoloGame().factory_goals.values()] == [[0, 1]] * 3


def test_colleagues_never_earn_factory_goals():
    game = bare().set(factory_goals={"cars": {2: 1, 0: 0}}, queue=["city", "suv"])
    assert game.works("turczi", "rnd").works("turczi", "rnd").factory_goals["cars"][2] == 1


def test_one_award_per_department_under_its_token():
    game = SoloGame()
    assert [len(stack) for stack in game.awards.values()] == [1] * 5
    assert game.award_tokens == dict.fromkeys(DEPARTMENTS, 1)


def test_the_player_holds_four_performance_goals():
    game = SoloGame()
    assert (len(game.you.goals), len(game.table)) == (4, 4)


@pytest.mark.parametrize("deal", range(8))
def test_four_designs_with_parts_leave_central_for_the_pile_and_one_for_the_player(deal):
    game = SoloGame(deal=deal)
    assert len(game.pile) == 4 and not any(design.endswith("/none") for design in game.pile)
    assert [len(stack) for stack in game.stacks.values()] == [9, 9, 4]
    assert len(game.you.desk) == 1


@pytest.mark.parametrize("deal", range(4))
def test_the_player_gets_the_part_that_the_stocking_card_lacks_from_the_supply(deal):
    game = SoloGame(deal=deal)
    (part,) = set(PARTS) - set(game.warehouses)
    assert game.you.parts == [part]
    assert game.part_supply[part] == 9 - (part in game.recycling)


def test_there_is_no_draft():
    game = SoloGame().do("space 4")
    assert (game.day, game.phase) == (1, "selection")


def test_lacerda_starts_on_step_1_and_turczi_on_0():
    game = SoloGame()
    assert (game.lacerda.training, game.turczi.training) == (dict.fromkeys(DEPARTMENTS, 1), {})


@pytest.mark.parametrize(
    ("from_right", "yours", "theirs"),
    [
        ("false", 1, (2, 3)),
        ("false", 2, (1, 3)),
        ("false", 3, (1, 4)),
        ("false", 4, (1, 3)),
        ("true", 1, (4, 2)),
        ("true", 2, (4, 1)),
        ("true", 3, (4, 2)),
        ("true", 4, (3, 2)),
    ],
)
def test_the_player_chooses_a_space_first_and_the_colleagues_take_theirs(from_right, yours, theirs):
    game = SoloGame(f"solo.spaces_from_right={from_right}")
    assert len(game.offers("space")) == 4
    game.do(f"space {yours}")
    assert (game.lacerda.space, game.turczi.space) == theirs
    assert game.lacerda.holdings == game.turczi.holdings == "nothing"


@pytest.mark.parametrize(
    ("name", "yours", "his"), [("lacerda", 1, 2), ("lacerda", 3, 1), ("turczi", 3, 4), ("turczi", 1, 3)]
)
def test_colleagues_take_the_same_spaces_in_later_sections_without_the_benefit(name, yours, his):
    game = bare().train("you", rnd=3).yours(space=yours).train(name, rnd=2).works(name, "rnd")
    assert (game.who(name).position, game.who(name).holdings, game.lost) == ((1, his), "nothing", 0)


def test_the_player_cannot_take_a_colleagues_space():
    game = bare().train("lacerda", rnd=3).train("you", design=2).turn("you", "design").do("train design")
    assert game.offers() == {"space 2", "space 3", "space 4"}


def test_the_plan_deck_has_ten_cards_three_dealt_and_reshuffle_at_the_bottom():
    game = SoloGame()
    assert (len(game.column), game.plan_deck[-1]) == (3, "reshuffle")
    assert sorted(game.column + game.plan_deck[:-1]) == sorted(PLANS)


def test_the_selection_deck_has_three_cards_for_each_part():
    tops = {"autopilot": 2, "battery": 2, "electronics": 2, "motor": 1, "body": 1, "drivetrain": 1}
    cards = {f"{part} top": n for part, n in tops.items()} | {f"{part} bottom": 3 - n for part, n in tops.items()}
    assert Counter(SoloGame().selection_deck) == cards


def test_an_empty_selection_deck_is_remade_from_its_discards():
    game = bare().set(selection_deck=[], selection_discards=["body top", "motor bottom"]).moves("lacerda")
    assert sorted([game.cards[0], *game.selection_deck]) == ["body top", "motor bottom"]
    assert game.selection_discards == []


def test_the_plan_column_is_dealt_up_to_three_below_the_card_left_over():
    game = bare().set(column=["design"], plan_deck=["rnd", "logistics", "assembly", "reshuffle"]).next_morning()
    assert (game.column, game.plan_deck) == (["design", "rnd", "logistics"], ["assembly", "reshuffle"])


def test_reshuffle_is_set_aside_and_then_shuffled_with_the_deck_and_the_discards():
    game = bare().set(column=["design"], plan_deck=["rnd", "reshuffle", "logistics", "assembly"])
    game.set(plan_discards=["rnd motor"]).next_morning()
    assert game.column == ["design", "rnd", "logistics"]
    assert (sorted(game.plan_deck), game.plan_discards) == (["assembly", "reshuffle", "rnd motor"], set())


def test_a_plan_deck_that_runs_out_is_remade_from_the_discards():
    game = bare().set(column=["design"], plan_deck=["rnd", "reshuffle"], plan_discards=["assembly", "logistics"])
    game.next_morning()
    assert game.column[:2] == ["design", "rnd"] and game.column[2] != "reshuffle"
    assert sorted(game.column[2:] + game.plan_deck) == ["assembly", "logistics", "reshuffle"]


@pytest.mark.parametrize(("name", "half"), [("lacerda", "bottom"), ("turczi", "top")])
@pytest.mark.parametrize(
    ("drawn", "department", "left"),
    [("body top", "rnd", ["assembly", "design"]), ("body bottom", "design", ["rnd", "assembly"])],
)
def test_a_selection_card_names_the_top_or_bottom_plan_card(name, half, drawn, department, left):
    game = bare().set(column=["rnd", "assembly", "design"], selection_deck=[drawn]).moves(name)
    assert (game.who(name).workstation, game.column) == (f"{department} {half}", left)
    assert game.cards[name == "turczi"] == drawn


@pytest.mark.parametrize(
    ("plan", "you", "he", "sandra", "goes"),
    [
        ("rnd", "rnd top", "design top", "desk", "assembly top"),
        ("rnd", "rnd bottom", "design top", "desk", "rnd top"),
        ("design", "rnd top", "design top", "desk", "administration top"),
        ("design", "administration top", "design top", "rnd top", "assembly top"),
        ("assembly", "rnd top", "design top", "assembly bottom", "assembly top"),
        ("administration", "rnd top", "design top", "desk", "administration top"),
    ],
    ids=["taken", "beside the player", "already there", "wrapping round", "joining Sandra", "by her desk"],
)
def test_a_colleague_tries_the_next_department_down(plan, you, he, sandra, goes):
    game = bare().stand(you, "logistics bottom", he, sandra=sandra).set(column=[plan], selection_deck=["body top"])
    assert game.moves("turczi").turczi.workstation == goes


@pytest.mark.parametrize(("sandra", "closed"), [("desk", "administration"), ("design top", "design")])
def test_the_player_may_not_join_sandra(sandra, closed):
    game = bare().morning("rnd top", "assembly bottom", "assembly top", sandra=sandra)
    assert {words.split()[1] for words in game.offers()} == {"logistics", "design", "administration"} - {closed}


def test_sandras_design_task_removes_four_tiles():
    game = bare()
    before = game.display
    game.sandra_works("design")
    assert [row[2:] for row in game.display] == [row[:2] for row in before]
    assert set(game.stacks["central"][-4:]) == {*before[0][2:], *before[1][2:]}
