"""Sandra's evaluation, her tasks, and the end of a week. Her task in Design is with that department's tests."""

import pytest

from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS, bare


def counting(department, number):
    """What gives a player this count for Sandra there."""
    return {
        "rnd": {"upgraded": [f"city/{part}" for part in PARTS[:number]]},
        "assembly": {"cars": ["truck"] * number},
        "logistics": {"parts": ["motor"] * number},
        "design": {"desk": [f"{model}/none" for model in MODELS[:number]]},
        "administration": {"certified": DEPARTMENTS[:number]},
    }[department]


def verdict(department, count, shifts, pp=15, **rules):
    game = bare(**rules)
    game.you.set(pp=pp, shifts=shifts, **counting(department, count))
    return game.sandra_works(department).you.pp - pp


@pytest.mark.parametrize(("designs", "shifts", "pp"), [(1, 2, -4), (0, 4, -2), (4, 4, 0)])
def test_figure_the_least_trained_in_design(designs, shifts, pp):
    assert verdict("design", designs, shifts) == pp


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_a_count_of_2_or_fewer_is_penalised(department):
    assert [verdict(department, count, 0) for count in range(5)] == [-6, -6, -6, 0, 0]


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_she_counts_only_her_departments_own_thing(department):
    game = bare()
    for other in set(DEPARTMENTS) - {department}:
        game.you.set(**counting(other, 3))
    game.you.set(books=3, vouchers=3)
    for rival in game.players[1:]:
        rival.training = {department: 5}
    assert game.sandra_works(department).you.pp == -6


def test_the_penalty_is_1_and_1_more_for_each_banked_shift_short_of_5():
    assert [verdict("rnd", 0, shifts) for shifts in (0, 1, 4, 5, 6, 10)] == [-6, -5, -2, -1, -1, -1]


def test_she_evaluates_all_who_tie_for_the_least_training_wherever_they_work():
    game = bare().stand("rnd top", "design top", "administration top", "logistics top")
    for player, step in zip(game.players, [1, 2, 1, 4], strict=True):
        player.training = {"design": step, "rnd": 2 - step % 2 * 2}
    assert [player.pp for player in game.sandra_works("design").players] == [-6, 0, -6, 0]


def test_nobody_else_is_evaluated_when_the_least_trained_meets_the_count():
    game = bare(2)
    game.you.parts = ["motor"] * 3
    game.rival.training = {"logistics": 1}
    assert [player.pp for player in game.sandra_works("logistics").players] == [0, 0]


def test_empty_seats_are_not_the_least_trained():
    game = bare(2)
    for player in game.players:
        player.training = {"rnd": 5}
    assert [player.pp for player in game.sandra_works("rnd").players] == [-6, -6]


def test_r10_pp_may_fall_below_0():
    assert verdict("rnd", 0, 0, pp=2) == -6


def test_r10_option_a_floor_at_0():
    assert verdict("rnd", 0, 0, pp=2, settings="scoring.floor_at_0=true") == -2
    assert verdict("rnd", 0, 0, pp=9, settings="scoring.floor_at_0=true") == -6


def test_she_evaluates_before_she_scores_the_week():
    game = bare(settings="scoring.floor_at_0=true")
    game.you.set(cars=["city"], upgraded=["city/body"])
    assert game.sandra_works("administration").you.pp == 2


def test_in_rnd_she_advances_the_pace_car_and_claims_cost_the_same():
    game = bare().set(queue=["city", "suv"]).sandra_works("rnd")
    assert (game.pace_car, game.queue) == (1, ["city", "suv"])
    game.you.desk = ["city/none", "suv/none"]
    assert game.work("administration", "top").do("name rnd").offers("claim") == {"claim 1 with city/none"}


def test_in_assembly_she_empties_every_assembly_space_into_the_supply():
    game = bare().set(assembly={"city": {"motor", "body", "battery"}, "sports": {"motor"}}, part_supply={})
    game.sandra_works("assembly")
    assert (game.assembly, game.part_supply) == ({}, {"motor": 2, "body": 1, "battery": 1})


def test_in_logistics_she_cuts_every_warehouse_to_at_most_1_part():
    game = bare().set(warehouses={"motor": 4, "body": 1, "battery": 2}, part_supply={}).sandra_works("logistics")
    assert game.warehouses == {"motor": 1, "body": 1, "battery": 1}
    assert game.part_supply == {"motor": 3, "battery": 1}


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_she_does_only_her_departments_task(department):
    def position(game):
        return [game.pace_car, game.assembly, game.warehouses, game.display, game.weeks]

    game = bare().set(assembly={"city": {"motor"}}, warehouses={"motor": 3})
    pairs = zip(DEPARTMENTS, position(game), position(game.sandra_works(department)), strict=True)
    assert [name for name, before, after in pairs if before != after] == [department]


def week(game):
    return [player.pp_from("weeks") for player in game.sandra_works("administration").players]


def test_figure_a_week_with_3_city_cars_and_a_sports_car_pays_16():
    game = bare(2)
    game.you.set(cars=["city", "city", "city", "sports"], upgraded=["city/motor", "city/body"])
    game.rival.upgraded = ["city/battery", "sports/motor"]
    assert (week(game), game.weeks) == ([16, 0], 1)


def test_figure_a_week_with_2_sports_cars_pays_8():
    game = bare(2)
    game.rival.set(cars=["sports", "sports"], upgraded=["sports/motor"])
    game.you.upgraded = ["sports/battery", "sports/body"]
    assert week(game) == [0, 8]


def test_a_week_pays_nothing_for_a_car_whose_model_has_no_upgrade():
    game = bare(2)
    game.you.set(cars=["concept"], upgraded=["city/motor"])
    assert week(game) == [0, 0]


def test_a_double_upgrade_counts_as_one_upgrade_in_a_week():
    game = bare(2)
    game.you.set(certified=["rnd"], desk=["city/body"], parts=["body"])
    game.rival.cars = ["city"]
    assert week(game.work("rnd").do("double upgrade city/body", "cover book", "end turn")) == [0, 1]
