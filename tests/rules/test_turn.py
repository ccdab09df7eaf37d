"""What holds in every department: shifts, waiting gains, supplies, Speech tokens, recycling and Factory Goals."""

import pytest

from tests.rules.scenario import DEPARTMENTS, bare


def about_to_park(tile, **player):
    game = bare().set(queue=["suv"])
    game.you.set(desk=["suv/none"], **player)
    return game.work("rnd").do("claim 1 with suv/none"), f"park {game.you.garage_with(tile)}"


def test_banked_shifts_are_spent_only_when_the_workstations_run_out():
    game = bare()
    game.you.shifts = 5
    game.work("design", "top")
    assert [game.do(f"select {place}").you.shifts for place in ("top 1", "top 2", "bottom 1")] == [5, 5, 4]


@pytest.mark.parametrize(
    ("department", "half", "left"), [("rnd", "top", 8), ("rnd", "bottom", 9), ("administration", "top", 7)]
)
def test_a_turn_has_at_most_4_shifts(department, half, left):
    game = bare()
    game.you.shifts = 10
    train = f"train {department}"
    game.work(department, half).do(train, train, train, "space 1", train)
    assert not game.can(train)
    assert game.you.shifts == left


def test_a_turn_may_end_at_any_point_and_unused_shifts_are_lost():
    game = bare().work("rnd").do("train rnd", "end turn")
    assert game.you.shifts == 0
    game.work("administration", "top").do("train administration")
    assert not game.offers("train")


def test_a_banked_shift_cannot_be_spent_in_the_turn_that_gained_it():
    game = bare().work("design", "top").do("select top 3", "select top 1")
    assert game.offers() == {"end turn"}
    assert game.do("end turn").you.shifts == 1


def test_a_book_cannot_be_spent_in_the_turn_that_gained_it():
    game = bare().work("design").do("select top 4")
    assert not game.can("train design with book")
    assert game.do("end turn").work("rnd").can("train rnd with book")


def test_a_voucher_cannot_be_spent_in_the_turn_that_gained_it():
    game, park = about_to_park("2 vouchers")
    game.you.desk = ["city/body"]
    assert not game.do(park).offers("upgrade")
    assert game.do("end turn").work("rnd").can("upgrade city/body with voucher")


@pytest.mark.parametrize(("spent", "left"), [(0, 10), (1, 10), (2, 9)])
def test_r19_the_bank_is_capped_at_10_when_the_turn_ends(spent, left):
    game = bare()
    game.you.shifts = 10
    game.work("design", "top").do("select top 3", "select top 1", *["train design"] * spent, "end turn")
    assert game.you.shifts == left


def test_books_and_vouchers_have_no_limit_per_player():
    game, park = about_to_park("shift + book + voucher + speech", certified=["assembly"], books=15, vouchers=10)
    game.do(park, "end turn")
    assert (game.you.books, game.you.vouchers) == (16, 11)


@pytest.mark.parametrize(("noun", "supply"), [("books", "book_supply"), ("vouchers", "voucher_supply")])
@pytest.mark.parametrize(("stock", "gained"), [(0, 0), (1, 1), (3, 2)])
def test_books_and_vouchers_that_the_supply_lacks_are_not_gained(noun, supply, stock, gained):
    game, park = about_to_park(f"2 {noun}")
    game.set(**{supply: stock}).do(park, "end turn")
    assert (getattr(game.you, noun), getattr(game, supply)) == (gained, stock - gained)


def test_a_spent_book_returns_to_the_supply_and_can_be_gained_again():
    game = bare().set(book_supply=0)
    game.you.books = 1
    assert game.work("design").do("train design with book").book_supply == 1
    assert game.do("select top 4", "end turn").you.books == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param((1, 4, 5), (2, 3, 0, 5), id="a free slot"),
        pytest.param((1, 4, 0), (2, 3, 0, 0), id="a free slot needs no supply"),
        pytest.param((4, 1, 5), (4, 1, 1, 4), id="no free slot"),
        pytest.param((2, 0, 5), (2, 0, 1, 4), id="none set aside"),
        pytest.param((4, 1, 0), (4, 1, 0, 0), id="lost"),
    ],
)
def test_r2_a_speech_token_from_a_benefit(before, after):
    slotted, aside, supply = before
    game, park = about_to_park("speech", slotted=slotted, aside=aside)
    game.set(generic_supply=supply).do(park)
    assert (game.you.slotted, game.you.aside, game.you.generic, game.generic_supply) == after


@pytest.mark.parametrize(("slotted", "after"), [(3, (4, 0, 1)), (4, (4, 1, 0))])
def test_r2_a_token_from_the_board_is_kept_or_goes_to_the_supply(slotted, after):
    game = bare().set(generic_supply=0)
    game.you.set(training={"rnd": 4}).speak_with(slotted)
    game.work("rnd").do("train rnd")
    assert (game.you.slotted, game.you.generic, game.generic_supply) == after


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_recycling_is_free_in_any_department(department):
    game = bare().set(recycling={"motor", "battery", "body"})
    game.you.parts = ["autopilot", "autopilot"]
    game.work(department, "top").do(f"train {department}")
    if department != "administration":
        game.do(f"train {department}")
    game.do("recycle autopilot for body")
    assert (game.you.parts, game.recycling) == (["autopilot", "body"], {"motor", "battery", "autopilot"})
    assert game.you.shifts == 0


def test_r5_only_a_type_that_the_pool_lacks_may_be_given():
    game = bare().set(recycling={"motor", "battery", "body"})
    game.you.set(parts=["motor", "autopilot"], vouchers=1)
    assert game.work("rnd").offers("recycle") == {f"recycle autopilot for {part}" for part in game.recycling}


@pytest.mark.parametrize(("settings", "swaps"), [((), 8), ("recycling.swaps=20", 20), ("recycling.swaps=0", 0)])
def test_r5_a_turn_allows_so_many_swaps(settings, swaps):
    game = bare(settings=settings).set(recycling={"motor", "battery", "body"})
    game.you.parts = ["autopilot"]
    for _ in range(2):
        game.work("rnd").do(*["recycle autopilot for body", "recycle body for autopilot"] * (swaps // 2))
        assert not game.offers("recycle")
        game.do("end turn")


def test_there_is_no_recycling_in_a_meeting():
    game = bare().set(recycling={"motor", "battery", "body"})
    game.you.parts = ["autopilot"]
    assert not game.meet().offers("recycle")


@pytest.mark.parametrize(("department", "task"), [("rnd", "upgrade city/body"), ("assembly", "provide body to city")])
def test_a_voucher_brings_a_part_from_the_supply_even_if_the_player_holds_one(department, task):
    game = bare().set(part_supply={"body": 1}, voucher_supply=0)
    game.you.set(desk=["city/body"], parts=["body"], vouchers=1)
    game.work(department).do(f"{task} with voucher")
    assert (game.you.parts, game.you.vouchers, game.voucher_supply, game.part_supply) == (["body"], 0, 1, {})


@pytest.mark.parametrize(("department", "task"), [("rnd", "upgrade"), ("assembly", "provide body")])
def test_a_voucher_is_no_use_for_a_part_that_the_supply_lacks(department, task):
    game = bare().set(part_supply={"motor": 5}, warehouses={"body": 3})
    game.you.set(desk=["city/body"], vouchers=1)
    assert not game.work(department).offers(task)


def test_a_factory_goal_for_cars_pays_at_once():
    game, park = about_to_park("2 books")
    game.you.cars = {game.you.garage_with("2 shifts"): "city"}
    game.set(factory_goals={"cars": {2: 2, 3: 2}}).do(park)
    assert (game.you.slotted, game.factory_goals["cars"], game.generic_supply) == (1, {2: 1, 3: 2}, 6)


def test_a_factory_goal_for_certifications_pays_at_once():
    game = bare().set(factory_goals={"certifications": {3: 2, 5: 2}})
    game.you.training = {"rnd": 2, "design": 3, "logistics": 3}
    game.work("rnd").do("train rnd", "space 1")
    assert (game.you.slotted, game.factory_goals["certifications"]) == (1, {3: 1, 5: 2})


def test_a_factory_goal_pays_a_player_once_and_both_tiles_of_a_pair_can_be_earned():
    game = bare().set(factory_goals={"upgrades": {2: 2, 4: 2}})
    models = ["city", "suv", "truck", "sports"]
    game.you.set(desk=[f"{model}/body" for model in models], parts=["body"] * 4, shifts=1)
    game.work("rnd")
    assert [game.do(f"upgrade {model}/body", "cover book").you.slotted for model in models] == [0, 1, 1, 2]
    assert game.do("end turn").factory_goals["upgrades"] == {2: 1, 4: 1}


def test_a_factory_goal_pays_only_while_it_has_tokens():
    game = bare().set(factory_goals={"upgrades": {2: 2, 5: 1}})
    for seat, model in [(1, "city"), (2, "suv"), (3, "truck")]:
        game.seat(seat).set(upgraded=[f"{model}/motor"], desk=[f"{model}/body"], parts=["body"])
        game.work("rnd", seat=seat).do(f"upgrade {model}/body", "cover book", "end turn")
    assert [player.slotted for player in game.players] == [1, 1, 0, 0]


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_r20_demand_and_the_display_are_made_good_after_a_turn_in_any_department(department):
    game = bare().work(department).set(demand={"city": 0, "suv": 1})
    (_, *rest), bottom = game.display
    top = game.stacks["top"][0]
    game.set(display=[[None, *rest], bottom]).do("end turn")
    assert (game.display, game.demand) == ([[top, *rest], bottom], {"truck": 2, "suv": 1})
