"""Nice Sandra, The Planner, Expert Tuning and Delayed Tuning."""

import pytest

from tests.rules.printed import BASIC_TILES, EXPERT_TILES
from tests.rules.scenario import DEPARTMENTS, Game, bare
from tests.rules.test_sandra import counting, verdict


def test_nice_sandra_players_start_on_0_pp():
    assert [player.pp for player in Game(variants="nice-sandra").players] == [0] * 4


def test_figure_nice_sandra_pays_the_most_trained_2_pp_for_7_banked_shifts():
    game = bare(variants="nice-sandra")
    game.you.set(training={"design": 1}, shifts=7, **counting("design", 2))
    assert game.sandra_works("design").you.pp == 2


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_nice_sandra_needs_a_count_of_2_or_more(department):
    assert [verdict(department, count, 8, variants="nice-sandra") for count in range(4)] == [0, 0, 3, 3]


def test_nice_sandra_pays_for_each_banked_shift_above_5_and_never_penalises():
    assert [verdict("design", 2, shifts, variants="nice-sandra") for shifts in (0, 5, 6, 10)] == [0, 0, 1, 5]
    assert verdict("design", 0, 0, variants="nice-sandra") == 0


def rewards(steps, settings=()):
    game = bare(variants="nice-sandra", settings=settings)
    for player, step in zip(game.players, steps, strict=True):
        player.set(training={"logistics": step}, shifts=6, parts=["motor", "body"])
    return [player.pp for player in game.sandra_works("logistics").players]


def test_nice_sandra_evaluates_all_who_tie_for_the_most_training():
    assert rewards([2, 1, 2, 0]) == [1, 0, 1, 0]


def test_r14_players_tied_on_step_0_count_as_most_trained():
    assert rewards([0, 0, 0, 0]) == [1, 1, 1, 1]


def test_r14_option_players_on_step_0_do_not_count():
    assert rewards([0, 0, 0, 0], "sandra.nice_counts_step_0=false") == [0, 0, 0, 0]
    assert rewards([0, 1, 0, 0], "sandra.nice_counts_step_0=false") == [0, 1, 0, 0]


def test_r14_option_has_no_bearing_on_the_usual_sandra():
    assert verdict("rnd", 0, 0, settings="sandra.nice_counts_step_0=false") == -6


def test_nice_sandra_still_does_her_tasks():
    game = bare(variants="nice-sandra")
    assert (game.sandra_works("rnd").pace_car, game.sandra_works("administration").weeks) == (1, 1)


@pytest.mark.parametrize(("more", "tiles"), [([], BASIC_TILES), (["expert-tuning"], EXPERT_TILES)])
def test_r15_planners_order_their_four_free_tiles_in_seat_order_and_the_padlock_stays_on_garage_5(more, tiles):
    game = Game(2, ["planner", *more])
    for seat, order in [(1, tiles[3::-1]), (2, tiles[:4])]:
        for placed, tile in enumerate(order):
            assert (game.to_act, game.offers()) == (seat, {f"place {left}" for left in order[placed:]})
            game.do(f"place {tile}")
        assert game.seat(seat).garage_tiles == [*order, tiles[4]]
    assert (game.phase, game.to_act) == ("starting space", 1)


def claimed(variants, settings=(), **player):
    game = bare(variants=variants, settings=settings).set(queue=["suv", "city"])
    game.you.set(desk=["suv/none", "city/none"], **player)
    return game.work("rnd").do("claim 1 with suv/none")


@pytest.mark.parametrize("parked", range(5))
def test_a_planners_car_goes_in_the_leftmost_empty_garage(parked):
    game = claimed("planner", cars=["truck"] * parked, certified=["assembly"])
    assert game.offers() == {f"park {parked + 1}"}
    assert game.do_any().do("end turn").you.holdings == game.you.garage_tiles[parked]


def test_a_planners_garage_5_is_still_locked():
    game = bare(variants="planner").set(queue=["suv"])
    game.you.set(desk=["suv/none"], cars=["truck"] * 4)
    assert not game.work("rnd").offers("claim")


def test_expert_tuning_replaces_the_basic_tiles():
    for player in Game(variants="expert-tuning").players:
        assert (set(player.garage_tiles[:4]), player.garage_tiles[4]) == (set(EXPERT_TILES[:4]), "speech")


def test_expert_tuning_is_chosen_seat_by_seat():
    game = bare(3, settings="garages.seats.2=expert").set(queue=["suv"])
    assert [set(player.garage_tiles) for player in game.players] == [{*BASIC_TILES}, {*EXPERT_TILES}, {*BASIC_TILES}]
    game.rival.set(desk=["suv/none"], certified=["assembly"])
    assert game.work("rnd", seat=2).do("claim 1 with suv/none", "park 5", "end turn").rival.holdings == "speech"


def test_delayed_tuning_starts_with_the_free_tiles_beside_the_board():
    assert Game(variants="delayed-tuning").you.garage_tiles == [None] * 4 + BASIC_TILES[4:]


def test_delayed_tuning_chooses_a_garage_and_an_unused_tile_on_parking():
    game = claimed("delayed-tuning")
    assert game.offers() == {f"park {garage} on {tile}" for garage in (1, 2, 3, 4) for tile in BASIC_TILES[:4]}
    game.do("park 3 on speech", "claim 2 with city/none")
    assert game.offers() == {f"park {garage} on {tile}" for garage in (1, 2, 4) for tile in BASIC_TILES[1:4]}


@pytest.mark.parametrize("tile", BASIC_TILES[:4])
def test_a_delayed_tile_pays_once_when_flipped_in_a_later_turn(tile):
    game = claimed("delayed-tuning").do(f"park 2 on {tile}")
    assert not game.offers("flip")
    assert game.do("end turn").you.holdings == "nothing"
    assert not game.work("design", seat=2).offers("flip")
    assert not game.work("design").do("flip 2").offers("flip")
    assert game.do("end turn").you.holdings == tile
    assert not game.work("logistics").offers("flip")


def test_flipping_is_free_and_its_gain_waits():
    game = claimed("delayed-tuning").do("park 2 on 2 books", "end turn")
    game.work("administration", "top").do("train administration", "flip 2")
    assert not game.offers("train")


def test_a_tile_cannot_be_flipped_in_a_meeting_and_unflipped_is_worth_nothing():
    game = claimed("delayed-tuning").do("park 2 on 2 books", "end turn")
    assert not game.meet().offers("flip")
    assert game.score().you.pp == 3  # the SUV


def test_r16_the_padlock_tile_pays_at_once():
    game = claimed("delayed-tuning", certified=["assembly"]).do("park 5", "end turn")
    assert (game.you.holdings, game.work("design").offers("flip")) == (BASIC_TILES[4], set())


def test_r16_option_the_padlock_tile_is_delayed_too():
    game = claimed("delayed-tuning", "garages.padlock_delayed=true", certified=["assembly"]).do("park 5", "end turn")
    assert game.you.holdings == "nothing"
    assert game.work("design").do("flip 5", "end turn").you.holdings == BASIC_TILES[4]


@pytest.mark.parametrize(("more", "tiles"), [([], BASIC_TILES), (["expert-tuning"], EXPERT_TILES)])
def test_delayed_tuning_with_the_planner_has_no_order_to_choose_and_parks_from_the_left(more, tiles):
    variants = ["planner", "delayed-tuning", *more]
    assert Game(variants=variants).phase == "starting space"
    assert claimed(variants).offers() == {f"park 1 on {tile}" for tile in tiles[:4]}
