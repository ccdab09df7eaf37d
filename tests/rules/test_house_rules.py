"""Achievements, counts and Sandra's round as the printed game does not have them. Rulings V8 to V12."""

import pytest

from tests.rules.scenario import PARTS, Game, bare


def with_goal(*achievements, players=4):
    game = bare(players, settings=f"final_goals.12.achievements=[{','.join(achievements)}]").set(final_goal=12)
    for player in game.players:
        player.speak_with(1)
    return game


def paid(game):
    return [player.pp_from("final_goal") for player in game.score().players]


def test_v8_pp_each_pays_for_every_one_up_to_its_cap():
    game = with_goal("{count='upgraded_designs', pp_each=3, up_to=4}")
    for player, model, number in zip(game.players, ("city", "suv", "truck", "sports"), (0, 1, 4, 5), strict=True):
        player.upgraded = [f"{model}/{part}" for part in PARTS[:number]]
    assert paid(game) == [0, 3, 12, 12]


def test_v8_pp_each_takes_one_token_and_competes_for_it_by_what_it_pays():
    game = with_goal("{count='books', pp_each=1}", "{count='books', at_least=2, pp=4}")
    for player, books in zip(game.players, (1, 3, 5, 5), strict=True):
        player.books = books
    game.seat(4).speak_with(2)
    assert paid(game) == [0, 4, 5, 9]
    assert [player.pp_from("leftovers") for player in game.players] == [2, 3, 5, 5]


@pytest.mark.parametrize(
    ("books", "pp"), [((2, 3, 3, 0), [0, 6, 6, 0]), ((0, 0, 0, 0), [0, 0, 0, 0]), ((1, 0, 0, 2), [0, 0, 0, 0])]
)
def test_v8_the_most_pays_everyone_tied_with_at_least_1_and_a_rival_needs_no_token_to_beat_you(books, pp):
    game = with_goal("{count='books', most=true, pp=6}")
    for player, number in zip(game.players, books, strict=True):
        player.books = number
    game.seat(4).speak_with(0)
    assert paid(game) == pp


def test_v12_the_colleagues_are_no_rivals_for_the_most():
    game = Game(1, settings="final_goals.12.achievements=[{count='training_steps', most=true, pp=6}]")
    game.set(final_goal=12).you.training = {"rnd": 1}
    assert game.record.players[1].training.sum() == 5
    assert paid(game) == [6]


def test_all_of_needs_both_conditions():
    game = with_goal("{all_of=[{count='cars', at_least=2}, {count='penalties', at_most=1}], pp=7}")
    for player, cars, penalties in zip(game.players, (2, 1, 2, 1), (1, 1, 2, 2), strict=True):
        player.set(cars=["city"] * cars, penalties=penalties)
    assert paid(game) == [7, 0, 0, 0]


@pytest.mark.parametrize(("players", "pp"), [(2, 0), (3, 8)])
def test_a_bound_can_go_by_player_count(players, pp):
    game = with_goal("{count='cars', at_least={2=5, 3=4, 4=4}, pp=8}", players=players)
    game.you.cars = ["city"] * 4
    assert paid(game)[0] == pp


def test_each_count_of_the_past_can_be_asked_for():
    counts = ["'cars_rolled_out', model='suv'", "'penalties'", "'speeches'", "'awards_taken'"]
    game = with_goal(*(f"{{count={count}, pp_each={pp}}}" for count, pp in zip(counts, (2, 3, 5, 7), strict=True)))
    game.seat(1).rolled_out, game.seat(2).penalties = {"suv": 2, "city": 1}, 2
    game.seat(3).speeches, game.seat(4).awards_taken = 2, 2
    assert paid(game) == [4, 6, 10, 14]


def test_v9_a_car_counts_as_rolled_out_for_whoever_pushed_it_off_the_conveyor():
    game = bare().set(conveyor={"city_start": "city", "city_1": "truck", "city_2": "suv", "truck_start": "truck"})
    game.you.parts = ["motor", "body"]
    game.work("assembly").do("provide motor to truck", "provide body to city")
    assert [player.rolled_out for player in game.players] == [{"suv": 1}, {}, {}, {}]


@pytest.mark.parametrize(("variants", "penalties"), [((), [1, 0, 1, 1]), ("nice-sandra", [0, 0, 0, 0])])
def test_v9_a_penalty_is_an_evaluation_that_takes_pp(variants, penalties):
    game = bare(variants=variants)
    game.rival.set(cars=["city"] * 3, shifts=8)
    assert [player.penalties for player in game.sandra_works("assembly").players] == penalties


def test_v9_a_goal_for_speeches_does_not_count_the_one_being_made():
    game = bare(settings="performance_goals.1.count=speeches").deal_goals([2, 3, 4, 5], [1, 6, 7])
    game.you.speak_with(1).speeches = 2
    game.meet().do("play 1 and speak")
    assert (game.you.pp, game.you.speeches) == (4, 3)


def round_of(settings):
    """Where Sandra goes on six days running, past two players who keep to Administration."""
    game, stops = bare(2, settings=settings), ["desk"]
    for _ in range(6):
        stops.append(game.stand("administration top", "administration bottom", sandra=stops[-1]).sandra_moves().sandra)
    return [stop.removesuffix(" top") for stop in stops[1:]]


def test_v11_sandra_can_go_up():
    assert round_of("sandra.direction=up") == ["design", "logistics", "assembly", "rnd", "desk", "design"]


def test_sandra_never_visits_a_department_that_she_skips():
    assert round_of("sandra.skips=['rnd', 'logistics']") == ["assembly", "design", "desk"] * 2


def test_v11_going_up_she_passes_over_a_full_department_upwards():
    game = bare(3, settings="sandra.direction=up").morning("rnd top", "assembly top", "assembly bottom")
    game.do("go design top", "go design bottom", "go logistics top", "proceed")
    assert game.sandra == "logistics bottom"


def test_v11_she_can_start_in_a_department_where_she_blocks_a_workstation_and_does_nothing_on_day_1():
    game = bare(3, settings="sandra.start=assembly")
    assert (game.sandra, game.offers("go assembly")) == ("assembly top", {"go assembly bottom"})
    game.do("go design top", "go rnd top", "go assembly bottom")
    order = []
    while game.phase == "turn":
        order.append(game.to_act)
        game.do("end turn")
    assert (order, game.phase, game.you.pp) == ([2, 3, 1], "end of day", 0)
    assert game.do("proceed", "go design bottom", "proceed").sandra == "logistics top"


def test_v10_she_can_visit_a_full_department_and_works_there_after_both_players():
    game = bare(3, settings="sandra.skips_full=false").morning("assembly top", "assembly bottom", "design top")
    game.do("go rnd top", "go rnd bottom", "go logistics top", "proceed")
    order = []
    while game.phase != "end of day":
        order.append(game.to_act)
        game.do_any()
    assert (game.sandra, order, game.pace_car) == ("rnd bottom", [1, 2, "sandra", 3], 1)
    game.do("proceed", "go design top", "go design bottom", "proceed")
    assert (game.sandra, game.offers("go rnd")) == ("assembly top", {"go rnd top", "go rnd bottom"})


def test_v10_beside_a_workstation_she_does_not_block_it():
    game = bare(3, settings="sandra.skips_full=false")
    game.morning("assembly top", "assembly bottom", "design top", sandra="rnd top")
    game.do("proceed", "go rnd top", "go rnd bottom")
    assert (game.sandra, game.offers("go assembly")) == ("assembly bottom", {"go assembly top", "go assembly bottom"})
