"""Providing parts, the conveyor, and Demand tiles."""

import pytest

from tests.rules.scenario import MODELS, PARTS, bare

CITY_LINE = {"city_start": "city", "city_1": "city", "city_2": "truck"}


def at_work(parts=PARTS[:5], **position):
    game = bare().work("assembly").set(**{"demand": {"sports": 1, "concept": 1}} | position)
    game.you.parts = parts
    return game


def accepted(game, model):
    game.you.parts = PARTS
    return {words.split()[1] for words in game.offers("provide") if words.endswith(model)}


@pytest.mark.parametrize("start", [("assembly",), ("administration", "name assembly")])
def test_full_models_return_their_parts_when_work_starts(start):
    three = {"motor", "body", "battery"}
    game = bare().set(part_supply={}, assembly={"city": three, "sports": three, "concept": three | {"autopilot"}})
    game.work(start[0]).do(*start[1:])
    assert game.assembly == {"sports": three}
    assert game.part_supply == {"motor": 2, "body": 2, "battery": 2, "autopilot": 1}


@pytest.mark.parametrize("start", [("logistics",), ("administration",), ("administration", "name design")])
def test_work_elsewhere_leaves_full_models_alone(start):
    full = {"city": {"motor", "body", "battery"}}
    assert bare().set(assembly=full).work(start[0]).do(*start[1:], "end turn").assembly == full


def test_a_model_that_fills_up_takes_no_more_parts_in_that_turn():
    game = at_work(assembly={"city": {"body", "battery"}}).do("provide motor to city")
    assert accepted(game, "city") == set()
    assert len(game.do("end turn").assembly["city"]) == 3


def test_providing_costs_a_shift_and_the_part():
    game = bare()
    game.you.parts = ["motor", "body"]
    game.work("administration", "top").do("name assembly", "provide motor to city")
    assert (game.you.parts, game.assembly, game.offers("provide")) == (["body"], {"city": {"motor"}}, set())


def test_only_a_stored_part_can_be_provided_and_to_any_model():
    assert at_work(["body"]).offers("provide") == {f"provide body to {model}" for model in MODELS}


def test_a_part_must_differ_from_those_already_there():
    game = at_work(assembly={"city": {"motor", "body"}})
    assert accepted(game, "city") == set(PARTS) - {"motor", "body"}
    assert accepted(game, "suv") == set(PARTS)


@pytest.mark.parametrize(
    ("present", "allowed"),
    [
        (set(), {"motor", "body"}),
        ({"motor"}, {"body"}),
        ({"battery"}, {"motor", "body"}),
        ({"motor", "body"}, {"autopilot", "battery", "drivetrain", "electronics"}),
    ],
)
def test_a_models_upgraded_parts_come_first(present, allowed):
    game = at_work(assembly={"city": present})
    game.rival.upgraded = ["city/motor", "city/body", "suv/battery"]
    assert accepted(game, "city") == allowed


def test_an_upgrade_made_in_play_binds_assembly_and_vouchers_too():
    game = bare()
    game.rival.set(desk=["city/body"], parts=["body"])
    game.you.set(parts=["motor"], vouchers=1)
    game.work("rnd", seat=2).do("upgrade city/body", "cover book", "end turn").work("assembly")
    assert {words for words in game.offers("provide") if "city" in words} == {"provide body to city with voucher"}


def test_the_start_car_pushes_those_in_its_way_and_a_new_car_fills_the_start():
    game = at_work()
    before = game.conveyor
    game.do("provide motor to city")
    assert (game.conveyor, game.car_supply["city"], game.you.pp) == (before | {"city_2": "city"}, 5, 0)


def test_a_push_stops_at_the_first_empty_plate():
    game = at_work(conveyor={"city_start": "city", "city_2": "truck"}).do("provide motor to city")
    assert (game.conveyor, game.queue) == (CITY_LINE, [])


def test_the_player_chooses_at_each_fork():
    line = {"concept_start": "concept", "concept_1": "sports", "suv_1": "suv", "suv_2": "truck", "city_2": "city"}
    game = at_work(conveyor=line).do("provide motor to concept")
    assert game.offers() == {"straight on", "turn off"}
    game.do("straight on", "turn off")
    assert game.conveyor == line | {"concept_1": "concept", "suv_1": "sports", "suv_2": "suv", "city_2": "truck"}
    assert (game.queue, game.you.pp) == (["city"], 2)


def test_r8_with_an_empty_start_space_no_car_moves():
    line = {"city_1": "city", "city_2": "truck"}
    game = at_work(conveyor=line, car_supply={}).do("provide motor to city")
    assert (game.conveyor, game.assembly, game.queue) == (line, {"city": {"motor"}}, [])


def test_r8_an_empty_start_space_is_refilled_if_the_supply_now_has_a_car():
    line = {"city_1": "city", "city_2": "truck"}
    game = at_work(conveyor=line, car_supply={"city": 1}).do("provide motor to city")
    assert (game.conveyor, game.car_supply, game.queue) == (CITY_LINE, {}, [])


def test_the_start_space_stays_empty_when_the_supply_has_no_car():
    game = at_work(conveyor={"city_start": "city"}, car_supply={"suv": 3}).do("provide motor to city")
    assert game.conveyor == {"city_1": "city"}


@pytest.mark.parametrize(
    ("demand", "gain", "left"),
    [
        ({"truck": 2, "city": 3}, "2 pp + speech", {"truck": 1, "city": 3}),
        ({"suv": 2, "city": 3}, "2 pp", {"suv": 2, "city": 3}),
        ({"truck": 0, "city": 3}, "2 pp", {"truck": 0, "city": 3}),
    ],
)
def test_a_finished_car_takes_a_token_from_its_own_models_demand_tile(demand, gain, left):
    game = at_work(conveyor=CITY_LINE, demand=demand, queue=["suv"]).do("provide motor to city")
    assert (game.you.holdings, game.demand, game.queue) == (gain, left, ["suv", "truck"])


def test_a_fifth_car_sends_the_front_one_to_the_supply():
    game = at_work(conveyor=CITY_LINE, queue=["sports", "suv", "city", "suv"], car_supply={})
    game.do("provide motor to city", "end turn")
    assert (game.queue, game.car_supply, game.pace_car) == (["suv", "city", "suv", "truck"], {"sports": 1}, 0)


def test_the_front_car_returns_in_time_to_refill_the_start_space():
    game = at_work(conveyor=CITY_LINE, queue=["city", "suv", "suv", "suv"], car_supply={}).do("provide motor to city")
    assert (game.conveyor["city_start"], game.car_supply) == ("city", {})


def test_an_empty_demand_tile_is_replaced_only_when_the_turn_ends():
    game = at_work(conveyor=CITY_LINE, demand={"truck": 1, "sports": 1}, demand_stack=["suv", "city", "concept"])
    assert game.do("provide motor to city").demand == {"truck": 0, "sports": 1}
    assert game.do("end turn").demand == {"suv": 3, "sports": 1}
    assert (sorted(game.demand_stack), game.generic_supply) == (["city", "concept", "truck"], 3)


def test_two_empty_demand_tiles_are_replaced_in_order_before_either_returns():
    game = at_work(demand={"truck": 0, "sports": 0}, demand_stack=["concept", "suv", "city"]).do("end turn")
    assert list(game.demand.items()) == [("concept", 1), ("suv", 3)]
    assert sorted(game.demand_stack) == ["city", "sports", "truck"]


def test_tiles_set_aside_are_shuffled_into_the_whole_stack():
    game = bare()
    orders = set()
    for _ in range(40):
        game.work("assembly").set(demand={"truck": 0, "sports": 1}, generic_supply=5).do("end turn")
        orders.add(tuple(game.demand_stack))
    assert len(orders) == 6


def test_r2_a_demand_tile_gets_as_many_tokens_as_the_supply_has_and_is_replaced_once_a_turn():
    game = at_work(demand={"truck": 0, "sports": 0}, demand_stack=["city", "suv", "concept"], generic_supply=2)
    assert (game.do("end turn").demand, game.generic_supply) == ({"city": 2, "suv": 0}, 0)
    following = game.demand_stack[0]
    assert game.do("end turn").demand == {"city": 2, following: 0}
