"""Claiming cars, the Pace Car, and upgrades."""

import pytest

from tests.rules.scenario import PARTS, bare

QUEUE = ["city", "suv", "truck", "sports"]


def on_the_track(players=4, half="bottom", **player):
    game = bare(players).set(queue=QUEUE)
    game.you.set(desk=[f"{model}/none" for model in QUEUE], **player)
    return game.work("rnd", half)


def claim(game, *places):
    """Park on tiles that pay no shifts."""
    for place, tile in zip(places, ["2 books", "2 vouchers", "speech"], strict=False):
        game.do(f"claim {place} with {QUEUE[place - 1]}/none", f"park {game.you.garage_with(tile)}")
    return game


@pytest.mark.parametrize(("place", "cost"), [(1, 1), (2, 2), (3, 2), (4, 3)])
def test_a_claim_costs_shifts_by_its_place_behind_the_pace_car(place, cost):
    game = bare().set(queue=QUEUE)
    game.you.set(desk=[f"{model}/none" for model in QUEUE], shifts=5)
    game.work("administration", "top").do("name rnd")
    assert claim(game, place).you.shifts == 5 - (cost - 1)


def test_a_claim_needs_all_its_shifts():
    assert {words.split()[1] for words in on_the_track(half="top").offers("claim")} == {"1", "2", "3"}
    assert not claim(on_the_track(shifts=10), 2).offers("claim 4")


def test_figure_claiming_the_1st_and_2nd_cars_costs_3_shifts_and_the_pace_car_moves_2():
    game = claim(on_the_track(half="top", shifts=1), 1, 2)
    assert (game.you.shifts, game.pace_car) == (0, 0)
    assert (game.do("end turn").pace_car, game.queue, game.meeting_due) == (2, ["truck", "sports"], False)


def test_gaps_stay_until_the_turn_ends():
    game = claim(on_the_track(half="top"), 1)
    assert (game.queue, game.offers("claim")) == ([None, "suv", "truck", "sports"], set())
    assert claim(on_the_track(), 3, 1).do("end turn").queue == ["suv", "sports"]


def test_a_claim_takes_any_desk_design_of_the_cars_model():
    game = bare().set(queue=["city", "suv"])
    game.you.set(desk=["city/none", "city/body", "truck/body"], upgraded=["suv/motor"])
    assert game.work("rnd").offers("claim") == {"claim 1 with city/none", "claim 1 with city/body"}


def test_the_design_goes_under_central_and_the_car_into_a_garage_of_the_players_choice():
    game = bare().set(queue=["city"], stacks={"central": ["suv/body", "suv/motor"]})
    game.you.set(desk=["city/body", "city/none"], cars={2: "truck"})
    assert game.work("rnd").do("claim 1 with city/body").offers() == {"park 1", "park 3", "park 4"}
    game.do("park 4")
    assert (game.you.cars, game.you.desk) == ({2: "truck", 4: "city"}, {"city/none"})
    assert game.stacks["central"] == ["suv/body", "suv/motor", "city/body"]


def test_no_claim_without_an_empty_garage():
    assert not on_the_track(cars=["city"] * 4).offers("claim")
    assert not on_the_track(cars=["city"] * 5, certified=["assembly"]).offers("claim")


@pytest.mark.parametrize(("start", "end", "due"), [(2, 4, False), (3, 0, True), (4, 1, True), (0, 2, False)])
def test_a_meeting_is_due_when_the_pace_car_reaches_or_passes_a_striped_space(start, end, due):
    game = claim(on_the_track().set(pace_car=start), 1, 2).do("end turn")
    assert (game.pace_car, game.meeting_due) == (end, due)
    assert game.phase == "turn"  # the others work first
    while game.phase == "turn":
        game.do("end turn")
    assert game.phase == ("meeting" if due else "end of day")


def test_r6_passing_two_striped_spaces_in_a_day_makes_one_meeting():
    game = bare(2).set(queue=QUEUE, pace_car=2).morning("design top", "design bottom")
    game.rival.set(desk=["city/none", "suv/none"], shifts=1)
    game.you.desk = ["truck/none", "sports/none"]
    game.do("go rnd bottom", "go rnd top", "proceed")
    game.do("claim 1 with city/none", "park 1", "claim 2 with suv/none", "park 2", "end turn")
    game.do("claim 1 with truck/none", "park 1", "claim 2 with sports/none", "park 2", "end turn")
    game.run_to("end of day")
    assert (game.pace_car, game.meetings) == (0, 1)
    assert game.do("proceed").run_to("end of day").meetings == 1


def test_an_upgrade_needs_a_design_that_shows_a_part_and_that_part():
    game = bare()
    game.you.set(desk=["city/none", "city/body", "suv/motor"], parts=["body", "battery"])
    assert game.work("rnd").offers("upgrade") == {"upgrade city/body"}
    game.you.vouchers = 1
    assert game.offers("upgrade") == {
        "upgrade city/body",
        "upgrade city/body with voucher",
        "upgrade suv/motor with voucher",
    }


def test_an_upgrade_costs_a_shift_and_the_part_for_good_and_pays_2_pp_and_its_space():
    game = bare()
    game.you.set(desk=["city/body", "suv/body"], parts=["body", "body"])
    supply = game.part_supply
    game.work("administration", "top").do("name rnd", "upgrade city/body", "cover 4 pp")
    assert (game.you.pp, game.you.parts, game.you.desk, game.you.upgraded) == (6, ["body"], {"suv/body"}, {"city/body"})
    assert (game.values, game.part_supply, game.offers("upgrade")) == ({"body": 2}, supply, set())


def test_upgrade_spaces_are_shared_by_all_players():
    game = bare()
    game.you.set(desk=["city/body"], parts=["body"])
    game.rival.set(desk=["city/motor"], parts=["motor"])
    game.work("rnd").do("upgrade city/body", "cover 4 pp", "end turn")
    assert game.work("rnd", seat=2).do("upgrade city/motor").offers() == {"cover shift", "cover 3 pp", "cover book"}


def test_an_upgrade_needs_an_empty_space():
    game = bare(settings="models.city.upgrade_spaces=[{}]")
    game.rival.upgraded = ["city/motor"]
    game.you.set(desk=["city/body"], parts=["body"])
    assert not game.work("rnd").offers("upgrade")


def double_upgrade(value):
    game = bare().set(values={"body": value})
    game.you.set(certified=["rnd"], desk=["truck/body"], parts=["body"])
    game.work("rnd").do("double upgrade truck/body", "cover nothing")
    return game.values["body"], game.you.pp


def test_figure_a_double_upgrade_of_a_part_worth_3_on_a_blank_space_makes_it_5_and_pays_7():
    assert double_upgrade(3) == (5, 7)


@pytest.mark.parametrize(("value", "after"), [(0, 3), (2, 4), (4, 6)])
def test_a_double_upgrade_rises_two_steps_and_pays_the_new_value(value, after):
    assert double_upgrade(value) == (after, after + 2)


@pytest.mark.parametrize("value", [5, 6])
def test_r7_a_double_upgrade_is_allowed_when_the_value_can_rise_one_step_or_none(value):
    assert double_upgrade(value) == (6, 8)


def test_the_double_upgrade_is_optional_once_a_player_and_once_a_part_type():
    game = bare()
    game.you.set(certified=["rnd"], desk=["city/body", "city/motor", "city/battery"], parts=PARTS)
    game.rival.set(certified=["rnd"], desk=["suv/body", "suv/motor"], vouchers=1)
    game.work("rnd").do("upgrade city/motor", "cover book", "double upgrade city/body", "cover shift")
    assert (game.offers("double"), game.offers("upgrade")) == (set(), {"upgrade city/battery"})
    assert not game.do("end turn").work("rnd").offers("double")
    assert game.work("rnd", seat=2).offers("double") == {"double upgrade suv/motor with voucher"}


@pytest.mark.parametrize("tasks", [("claim", "upgrade"), ("upgrade", "claim")])
def test_a_design_is_tested_whether_the_car_or_the_upgrade_came_first(tasks):
    game = bare().set(queue=["suv"])
    game.you.set(desk=["suv/none", "suv/body"], parts=["body"])
    actions = {"claim": ["claim 1 with suv/none", "park 1"], "upgrade": ["upgrade suv/body", "cover nothing"]}
    game.work("rnd").do(*actions[tasks[0]], *actions[tasks[1]], "end turn")
    assert game.score().you.pp_from("tested") == 2
