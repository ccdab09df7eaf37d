"""Final scoring, every Final Goal achievement, and the tie-breaks."""

import pytest

from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS, bare

# Each of these gives a player who just meets an achievement, and then players who just miss it.


def but(things, *excluded):
    return [thing for thing in things if thing not in excluded]


def three_of_one_model():
    return {"cars": ["suv"] * 3}, {"cars": ["suv", "suv", "city", "city", "truck"]}


def two_cars(model):
    return {"cars": [model] * 2}, {"cars": MODELS}, *({"cars": [other] * 2} for other in but(MODELS, model))


def models(number):
    return {"cars": MODELS[:number]}, {"cars": [*MODELS[: number - 1], "city"]}


def upgrades(number):
    designs = [f"{model}/{part}" for model in MODELS for part in ("motor", "body")]
    return {"upgraded": designs[:number]}, {"upgraded": designs[: number - 1], "desk": designs[number:][:4]}


def two_upgrades(part):
    others = [f"{model}/{other}" for model in ("city", "suv") for other in but(PARTS, part)]
    return {"upgraded": [f"city/{part}", f"suv/{part}"]}, {"upgraded": [f"city/{part}", *others]}


def steps(step, number):
    """So many markers on this step, and the rest one short."""
    return {"training": dict.fromkeys(DEPARTMENTS, step - 1) | dict.fromkeys(DEPARTMENTS[:number], step)}


def certified_in(*departments):
    return {"certified": departments}, *({"certified": but(DEPARTMENTS, one)} for one in departments)


def city(*parts):
    return [f"city/{part}" for part in parts]


ACHIEVEMENTS = {
    (1, 1): (7, *three_of_one_model()),
    (1, 2): (6, {"upgraded": city(*PARTS[:3])}, {"upgraded": [*city("motor", "body"), "suv/motor", "suv/body"]}),
    (1, 3): (8, steps(3, 5), steps(3, 4)),
    (2, 1): (8, {"cars": ["city", "city", "suv", "suv", "truck"]}, {"cars": MODELS[:4]}),
    (2, 2): (6, *upgrades(4)),
    (2, 3): (7, steps(3, 4), steps(3, 3)),
    (3, 1): (8, *models(4)),
    (3, 2): (7, {"upgraded": ["city/body", "suv/body", "truck/body"]}, {"upgraded": [*city(*PARTS), "suv/body"]}),
    (3, 3): (6, *certified_in("logistics", "assembly")),
    (4, 1): (6, {"shifts": 7}, {"shifts": 6}),
    (4, 2): (8, {"books": 3}, {"books": 2, "vouchers": 3}),
    (4, 3): (7, steps(5, 2), steps(5, 1)),
    (5, 1): (8, *two_cars("city")),
    (5, 2): (7, *two_upgrades("battery")),
    (5, 3): (6, *certified_in("rnd", "assembly")),
    (6, 1): (8, *two_cars("suv")),
    (6, 2): (7, *two_upgrades("drivetrain")),
    (6, 3): (6, *certified_in("logistics", "design")),
    (7, 1): (8, *two_cars("truck")),
    (7, 2): (7, *two_upgrades("electronics")),
    (7, 3): (6, *certified_in("assembly", "design")),
    (8, 1): (7, *two_cars("sports")),
    (8, 2): (8, *upgrades(5)),
    (8, 3): (6, *certified_in("administration")),
    (9, 1): (8, *two_cars("concept")),
    (9, 2): (7, *two_upgrades("body")),
    (9, 3): (6, *certified_in("rnd", "design")),
    (10, 1): (7, *three_of_one_model()),
    (10, 2): (
        7,
        {"cars": ["city", "suv"], "upgraded": [*city(*PARTS[:4]), "suv/motor"]},
        {"cars": ["city", "city"], "upgraded": [*city(*PARTS[:4]), "suv/motor"]},
    ),
    (10, 3): (7, steps(3, 3), steps(3, 4), steps(3, 5)),
    (11, 1): (8, *models(5)),
    (11, 2): (
        8,
        {"cars": ["city", "suv"], "upgraded": [*city(*PARTS[:4]), "suv/body"]},
        {"cars": ["city", "suv"], "upgraded": [*city(*PARTS[:4]), "suv/motor", "truck/body"]},
    ),
    (11, 3): (8, steps(5, 1), steps(5, 2)),
}


def final_goal_pp(tile, **owned):
    game = bare().set(final_goal=tile)
    game.you.speak_with(3).set(**owned)
    return game.score().you.pp_from("final_goal")


@pytest.mark.parametrize(("tile", "achievement"), [(tile, number) for tile in range(1, 12) for number in (1, 2, 3)])
def test_final_goal_achievement(tile, achievement):
    pp, meeting, *missing = ACHIEVEMENTS[tile, achievement]
    too_trained = steps(5, 5) if tile >= 10 else {}  # so that "at most" is not met by the way
    assert final_goal_pp(tile, **too_trained | meeting) == pp
    for owned in missing:
        assert final_goal_pp(tile, **too_trained | owned) == 0


def test_counts_are_at_least_unless_they_say_at_most():
    assert final_goal_pp(4, shifts=10, books=9, **steps(5, 5)) == 21
    assert (final_goal_pp(10), final_goal_pp(11)) == (7, 8)


def test_an_achievement_met_twice_over_scores_once():
    assert final_goal_pp(5, cars=["city"] * 4) == 8


ALL_OF_GOAL_1 = {"cars": ["suv"] * 3, "upgraded": city(*PARTS[:3]), "certified": DEPARTMENTS}


def test_figure_final_goal_1_all_three_met_with_2_tokens_pays_15():
    assert final_goal_pp(1, slotted=2, **ALL_OF_GOAL_1) == 15


@pytest.mark.parametrize(
    ("slotted", "generic", "pp", "left"), [(0, 0, 0, 0), (1, 0, 8, 0), (0, 1, 8, 0), (1, 2, 21, 0), (4, 1, 21, 2)]
)
def test_r13_tokens_of_either_kind_are_spent_on_the_most_valuable_achievements_first(slotted, generic, pp, left):
    game = bare().set(final_goal=1)
    game.you.speak_with(slotted).set(generic=generic, **ALL_OF_GOAL_1)
    assert (game.score().you.pp_from("final_goal"), game.you.pp_from("leftovers")) == (pp, left)


def test_r13_a_token_is_kept_where_spending_it_gains_nothing():
    game = bare(settings=["final_goals.1.achievements.1.pp=0", "final_goals.1.achievements.2.pp=1"]).set(final_goal=1)
    game.you.speak_with(3).set(**ALL_OF_GOAL_1)
    assert (game.score().you.pp_from("final_goal"), game.you.pp_from("leftovers")) == (8, 2)


def test_r13_several_players_can_score_the_same_achievement():
    game = bare(3).set(final_goal=4)
    for player in game.players:
        player.speak_with(1).shifts = 7
    assert [player.pp for player in game.score().players] == [6 + 7] * 3


@pytest.mark.parametrize(
    ("owned", "pp"),
    [
        ({"shifts": 4}, 4),
        ({"books": 2}, 2),
        ({"vouchers": 3}, 3),
        ({"slotted": 2, "aside": 3}, 2),
        ({"generic": 2}, 2),
        ({"aside": 5, "parts": PARTS[:3], "desk": city("motor", "none")}, 0),
    ],
)
def test_what_is_left_over(owned, pp):
    game = bare().set(final_goal=1)
    game.you.set(**owned)
    assert game.score().you.pp == pp


def test_figure_2_city_cars_a_truck_and_a_sports_car_pay_13():
    game = bare()
    game.you.cars = ["city", "city", "truck", "sports"]
    assert game.score().you.pp == 13


def test_figure_tested_designs_worth_6_5_and_4_and_one_untested_pay_15():
    game = bare().set(values={"motor": 6, "body": 5, "battery": 4, "autopilot": 3})
    game.you.set(cars=["city", "city", "suv"], upgraded=[*city("motor", "body"), "suv/battery", "truck/autopilot"])
    game.rival.cars = ["truck"]
    assert game.score().you.pp_from("tested") == 15


def test_two_tested_designs_of_one_part_both_pay():
    game = bare().set(values={"body": 3})
    game.you.set(cars=["city", "suv"], upgraded=["city/body", "suv/body"])
    assert game.score().you.pp_from("tested") == 6


@pytest.mark.parametrize("department", DEPARTMENTS)
@pytest.mark.parametrize(
    ("training", "pp"), [([2, 5, 1, 4], [1, 5, 0, 3]), ([0, 1, 0, 0], [0, 5, 0, 0]), ([1, 2], [3, 5])]
)
def test_a_training_track_pays_5_3_and_1_and_nothing_on_step_0(department, training, pp):
    game = bare(len(training))
    for player, step in zip(game.players, training, strict=True):
        player.training = {department: step}
    assert [player.pp for player in game.score().players] == pp


def test_on_one_training_step_the_later_arrival_is_ahead():
    game = bare()
    for seat in (2, 4, 1, 3):
        game.work("design", seat=seat).do("train design", "end turn")
    game.work("rnd", seat=2).do("train rnd", "end turn")  # another track has no bearing
    assert [player.pp for player in game.score().players] == [3, 5, 5, 1]


def test_all_the_parts_of_final_scoring_add_to_the_pp_so_far():
    game = bare().set(final_goal=5, values={"body": 4})
    game.you.set(pp=20, cars=["city"] * 2, upgraded=city("body"), shifts=3, books=1, training={"rnd": 1}).speak_with(2)
    assert game.score().you.pp == 20 + 8 + 3 + (1 + 1) + 4 + 5 + 4


def ranks(*owned):
    """Of players who end on 50 PP unless they say otherwise."""

    def scored(start):
        game = bare(len(owned))
        for player, things, pp in zip(game.players, owned, start, strict=True):
            player.set(**things | {"pp": pp})
        return game.score().players

    gains = [player.pp for player in scored([0] * len(owned))]
    return [player.rank for player in scored([t.get("pp", 50) - gain for t, gain in zip(owned, gains, strict=True)])]


def test_most_pp_wins():
    assert ranks({"pp": 49, "cars": MODELS, "shifts": 9}, {}, {"pp": -3}, {"pp": 60}) == [3, 2, 4, 1]


def test_a_tie_goes_first_to_most_cars():
    assert ranks({"cars": ["concept"], "upgraded": ["concept/body"], "shifts": 9}, {"cars": ["city"] * 2}) == [2, 1]


def test_a_tie_goes_next_to_most_tested_designs():
    untested = {"cars": ["suv"], "upgraded": city("motor", "battery"), "shifts": 9}
    assert ranks(untested, {"cars": ["city"], "upgraded": city("body")}) == [2, 1]


def test_a_tie_goes_last_to_most_banked_shifts():
    assert ranks({"shifts": 2, "books": 5}, {"shifts": 3}) == [2, 1]


def test_a_place_still_tied_is_shared():
    assert ranks({"books": 2}, {"pp": 40}, {"vouchers": 1}, {"pp": 40}) == [1, 3, 1, 3]
