"""Effects and powers, with a worked example of each event, and rulings V13 to V20."""

import json
import re
from collections import Counter

import pytest

from kanbansim.engine.state import Phase
from kanbansim.rules.terms import EVENTS
from tests.rules.scenario import Game, bare


def settings(**effects):
    """As --set takes them. `when_` and so on stand for the keys that Python reserves."""
    lines = (f"effects.{name}={json.dumps(effect)}" for name, effect in effects.items())
    return [re.sub(r'"(\w+?)_?": ', r"\1 = ", line) for line in lines]


def game_with(*others, players=4, **effect):
    return bare(players, settings=[*settings(rule=effect), *others])


def effects_pp(game):
    return [player.pp_from("effects") for player in game.players]


def claims(game, model="truck"):
    game.you.desk, game.queue = [f"{model}/none"], [model]
    return game.work("rnd").do(f"claim 1 with {model}/none").do(min(game.offers("park")))


def upgrades(game, design="suv/motor"):
    game.you.set(desk=[design], parts=[design.split("/")[1]])
    return game.work("rnd").do(f"upgrade {design}")


def provides(game, model="city"):
    game.you.parts, game.conveyor = ["body"], {f"{model}_start": model}
    return game.work("assembly").do(f"provide body to {model}")


def rolls_out(game):
    """A full line, so that the push brings out the Truck at its end."""
    game.you.parts = ["body"]
    game.conveyor = dict.fromkeys(game._places, "truck")
    game.set(demand={"city": 0, "suv": 0}).work("assembly").do("provide body to truck")
    while game.phase == "fork":
        game.do("straight on")
    return game


def selects(game, design="suv/motor"):
    game.work("design").display = [[design, None, None, None], [None] * 4]
    return game.do("select top 1")


def trains(game, from_step=0, department="design"):
    game.you.training = {department: from_step}
    return game.work(department).do(f"train {department}")


def speaks(game):
    game.deal_goals([1, 2, 3, 4], [5, 6, 7]).you.speak_with(1)
    return game.meet().do("speak 1")


def is_penalised(game):
    """Seat 1 alone is the least trained in Design."""
    for rival in game.players[1:]:
        rival.training = {"design": 1}
    return game.sandra_works("design")


def ends_the_game(game):
    game.set(weeks=3, meetings=2).record.phase = Phase.END_OF_DAY
    return game.do("proceed")


ACTOR, EVERYONE = [3, 0, 0, 0], [3, 3, 3, 3]
EXAMPLES = {
    "turn_start": (lambda game: game.work("rnd", "top"), ACTOR),
    "turn_end": (lambda game: game.work("rnd", "top").do("end turn"), ACTOR),
    "meeting_start": (lambda game: game.meet(), EVERYONE),
    "meeting_end": (lambda game: game.meet().run_to("end of day"), EVERYONE),
    "day_end": (lambda game: game.sandra_works("rnd"), EVERYONE),
    "week_end": (lambda game: game.sandra_works("administration"), EVERYONE),
    "final_scoring": (ends_the_game, EVERYONE),
    "claim": (claims, ACTOR),
    "upgrade": (upgrades, ACTOR),
    "roll_out": (rolls_out, ACTOR),
    "provide": (provides, ACTOR),
    "select_design": (selects, ACTOR),
    "order": (lambda game: game.work("logistics").do(min(game.offers("order"))), ACTOR),
    "collect": (lambda game: game.set(warehouses={"motor": 2}).work("logistics").do("collect 2 motor"), ACTOR),
    "train": (trains, ACTOR),
    "certify": (lambda game: trains(game, 2), ACTOR),
    "expert": (lambda game: trains(game, 4), ACTOR),
    "speech": (speaks, ACTOR),
    "penalty": (is_penalised, ACTOR),
}


@pytest.mark.parametrize("event", EVENTS)
def test_each_event_pays_whoever_acts_or_everyone(event):
    play, paid = EXAMPLES[event]
    assert effects_pp(play(game_with(when=event, gain={"pp": 3}))) == paid


@pytest.mark.parametrize(
    ("event", "play"),
    [
        ("turn_end", EXAMPLES["turn_start"][0]),
        ("meeting_end", lambda game: game.meet().finish_meeting()),
        ("week_end", lambda game: game.sandra_works("design")),
        ("final_scoring", lambda game: game.evening()),
        ("roll_out", provides),
        ("certify", lambda game: trains(game, 3)),
        ("expert", lambda game: trains(game, 2)),
        ("speech", lambda game: game.meet().finish_meeting()),
    ],
)
def test_nothing_is_paid_short_of_the_event(event, play):
    assert effects_pp(play(game_with(when=event, gain={"pp": 3}))) == [0] * 4


@pytest.mark.parametrize(
    ("effect", "play", "fits", "misses"),
    [
        ({"when": "claim", "model": ["truck", "suv"]}, claims, ["truck"], ["city"]),
        ({"when": "upgrade", "model": "suv", "part": "motor"}, upgrades, ["suv/motor"], ["suv/body"]),
        ({"when": "provide", "model": "city"}, provides, ["city"], ["suv"]),
        ({"when": "select_design", "part": "motor"}, selects, ["city/motor"], ["city/none"]),
        ({"when": "select_design", "model": "city"}, selects, ["city/none"], ["suv/none"]),
        ({"when": "train", "department": "rnd"}, trains, [0, "rnd"], [0, "design"]),
        ({"when": "turn_start", "department": "design"}, trains, [0, "design"], [0, "rnd"]),
    ],
)
def test_a_filter_narrows_the_event(effect, play, fits, misses):
    paid = [play(game_with(**effect, gain={"pp": 3}), *case).you.pp_from("effects") for case in (fits, misses)]
    assert paid == [3, 0]


def test_days_bound_an_effect_and_both_ends_count():
    games = (game_with(when="day_end", from_day=3, to_day=4, gain={"pp": 1}).set(day=day) for day in (2, 3, 4, 5))
    assert [game.sandra_works("rnd").you.pp_from("effects") for game in games] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("who", "paid"),
    [
        ("rivals", [0, 1, 1, 1]),
        ("everyone", [1, 1, 1, 1]),
        ({"most": "books"}, [0, 1, 0, 1]),
        ({"most": "books", "ties": False}, [0, 0, 0, 0]),
        ({"fewest": "pp"}, [0, 0, 1, 0]),
        ({"fewest": "pp", "ties": False}, [0, 0, 1, 0]),
        ({"most": {"count": "cars", "model": "city"}}, [0, 0, 0, 1]),
    ],
)
def test_who_gets_it(who, paid):
    game = game_with(when="train", who=who, gain={"pp": 1})
    for player, books, pp, cars in zip(
        game.players, (0, 2, 1, 2), (0, -2, -5, 4), ([], ["suv"], [], ["city"]), strict=True
    ):
        player.set(books=books, pp=pp, cars=cars)
    assert effects_pp(trains(game)) == paid


def test_a_claim_counts_the_new_car():
    effect = {"when": "claim", "if_": {"count": "cars", "at_least": 1}, "for_each": {"count": "cars"}}
    assert effects_pp(claims(game_with(**effect, gain={"pp": 2}))) == [2, 0, 0, 0]


def test_the_tidy_desk_pays_for_each_certification_of_those_with_at_most_one_part():
    tidy = {"if_": {"count": "stored_parts", "at_most": 1}, "for_each": {"count": "certifications"}}
    game = game_with(when="final_scoring", **tidy, gain={"pp": 1})
    game.you.set(parts=["motor"], certified=["rnd", "design"])
    game.rival.set(parts=["motor", "body"], certified=["rnd"])
    assert effects_pp(ends_the_game(game)) == [2, 0, 0, 0]


def test_for_each_can_count_in_twos_and_stop():
    game = game_with(when="day_end", for_each={"count": "books", "per": 2, "up_to": 2}, gain={"pp": 1})
    for player, books in zip(game.players, (1, 2, 3, 7), strict=True):
        player.books = books
    assert effects_pp(game.sandra_works("rnd")) == [0, 1, 1, 2]


def test_most_times_is_for_each_player_and_most_times_in_all_for_the_table():
    game = game_with(when="day_end", most_times=2, gain={"pp": 1})
    assert effects_pp(game.sandra_works("rnd").sandra_works("rnd").sandra_works("rnd")) == [2, 2, 2, 2]
    game = trains(game_with(when="train", most_times_in_all=1, gain={"pp": 5}))
    assert effects_pp(game.do("end turn").work("rnd", seat=2).do("train rnd")) == [5, 0, 0, 0]


def test_v13_effects_fire_in_the_order_written_and_see_what_earlier_ones_gave():
    book = {"when": "day_end", "gain": {"books": 1}}
    reader = {"when": "day_end", "for_each": {"count": "books"}, "gain": {"pp": 1}}
    games = bare(settings=settings(a=book, b=reader)), bare(settings=settings(a=reader, b=book))
    assert [game.sandra_works("rnd").you.pp_from("effects") for game in games] == [1, 0]


def test_v13_who_is_settled_before_anyone_gains():
    game = game_with(when="day_end", who={"fewest": "pp"}, gain={"pp": 9})
    for player, pp in zip(game.players, (50, 50, 52, 53), strict=True):
        player.set(pp=pp, shifts=5, training={"rnd": 1})
    assert effects_pp(game.sandra_works("rnd")) == [9, 9, 0, 0]


def test_v14_the_player_furthest_on_the_certification_track_is_served_first():
    game = game_with(when="day_end", gain={"books": 1}).set(book_supply=1)
    game.seat(3).certified = ["design"]
    assert [player.books for player in game.sandra_works("rnd").players] == [0, 0, 1, 0]


def test_v15_a_cost_is_paid_as_often_as_it_can_be_and_an_unpaid_effect_is_not_used_up():
    effect = {"for_each": {"count": "vouchers"}, "gain": {"pp": 3, "books": -1}, "most_times": 1}
    game = game_with(when="day_end", **effect)
    game.you.set(vouchers=3, books=2)
    game.rival.vouchers = 1
    assert (effects_pp(game.sandra_works("rnd")), game.you.books) == ([6, 0, 0, 0], 0)
    game.rival.books = 1
    assert effects_pp(game.sandra_works("rnd")) == [6, 3, 0, 0]


def test_v16_what_a_task_sets_off_waits_for_the_turns_end_but_not_for_a_rival():
    game = trains(game_with(when="train", who="everyone", gain={"books": 1}))
    assert (game.you.books, game.rival.books) == (0, 1)
    assert game.do("end turn").you.books == 1


def test_v16_what_comes_before_a_turn_can_be_spent_in_it():
    game = game_with(when="turn_start", gain={"one_of": [{"books": 1}, {"pp": 1}]}).work("rnd", "top")
    assert game.do("choose book").can("train rnd with book")


def test_v16_the_actor_chooses_once_the_task_is_finished():
    game = upgrades(game_with(when="upgrade", gain={"parts": 1}))
    assert game.phase == "upgrade space"
    assert (game.do_any().do("take body").phase, game.you.parts) == ("turn", ["body"])


def test_v16_rivals_choose_when_the_turn_is_over_and_then_work_goes_on():
    game = trains(game_with(players=3, when="train", who="rivals", gain={"parts": 1}))
    assert (game.phase, game.to_act) == ("turn", 1)
    assert (game.do("end turn").to_act, game.do("take body").to_act, game.phase) == (2, 3, "gain part")
    assert (game.do("take motor").phase, game.rival.parts, game.seat(3).parts) == ("end of day", ["body"], ["motor"])


def test_v16_a_choice_is_made_for_each_time_that_the_gain_is_given():
    gain = {"one_of": [{"pp": 2}, {"vouchers": 1}]}
    game = game_with(when="final_scoring", for_each={"count": "books"}, gain=gain)
    game.you.books = 2
    assert ends_the_game(game).do("choose 2 pp", "choose voucher").phase == "final scoring"
    assert (game.do("proceed").you.pp_from("effects"), game.you.pp_from("leftovers")) == (2, 3)


def test_v16_a_step_gained_before_a_meeting_counts_for_its_order():
    game = game_with(when="meeting_start", who={"most": "books"}, gain={"training": 1})
    game.seat(4).set(books=1, training={"design": 2})
    game.meet().do("step design", "space 1")
    assert (game.phase, game.to_act) == ("meeting", 4)


def test_v17_a_gained_step_is_no_training_but_it_can_certify():
    more = {"when": "train", "gain": {"training": 1}}
    game = trains(bare(settings=settings(more=more, proud={"when": "certify", "gain": {"pp": 4}})), 1)
    game.do("step design", "space 4")
    assert (game.phase, game.you.training, game.you.pp_from("effects")) == ("turn", {"design": 3}, 4)


def test_v17_effects_that_feed_each_other_end_with_the_tracks():
    events = {name: {"when": name, "gain": {"training": 10}} for name in ("train", "certify", "expert")}
    game = trains(bare(settings=settings(**events))).run_to("turn")
    assert set(game.you.training.values()) == {5}


def test_v18_a_power_works_only_for_its_holder_with_all_its_parts():
    fan = {"power": True, "when": "day_end", "gain": {"pp": 2}}
    drawback = {"part_of": "fan", "when": "day_end", "gain": {"pp": -1}}
    game = bare(settings=[*settings(fan=fan, drawback=drawback), 'deal.powers=["none", "fan"]'])
    assert effects_pp(game.sandra_works("rnd")) == [0, 1, 0, 0]


def test_v18_an_award_can_grant_a_power_that_lasts():
    game = game_with('awards.pp.gain={ power = "rule" }', power=True, when="train", gain={"pp": 2})
    game.awards = {"design": ["nothing"]}
    assert effects_pp(trains(game, 4)) == [0] * 4
    assert game.do("award nothing").you.powers == {"rule"}
    assert effects_pp(game.do("end turn").work("rnd").do("train rnd")) == [2, 0, 0, 0]


@pytest.mark.parametrize(("names", "players"), [("ab", 4), ("abcde", 3)])
def test_v18_random_powers_are_different_and_fall_evenly(names, players):
    powers = {name: {"power": True, "when": "order", "gain": {"pp": 1}} for name in names}
    held, deals = Counter(), 300
    for deal in range(deals):
        game = Game(players, settings=[*settings(**powers), "deal.powers=random"], deal=deal)
        dealt = [(seat, name) for seat, player in enumerate(game.players) for name in player.powers]
        assert len({name for _, name in dealt}) == len({seat for seat, _ in dealt}) == min(len(names), players)
        held.update(dealt)
    even = deals / max(len(names), players)
    assert len(held) == len(names) * players and all(abs(times - even) < 3.5 * even**0.5 for times in held.values())


def final_goal_pp(game):
    for player in game.players:
        player.speak_with(1)
    game.final_goal = 1
    return [player.pp_from("final_goal") for player in game.score().players]


def asking(achievement, *others):
    return bare(settings=[f"final_goals.1.achievements=[{achievement}]", *others])


def test_any_of_takes_either_condition():
    game = asking('{ any_of = [{ count = "books", at_least = 1 }, { count = "vouchers", at_least = 1 }], pp = 7 }')
    for player, books, vouchers in zip(game.players, (1, 0, 1, 0), (0, 1, 1, 0), strict=True):
        player.set(books=books, vouchers=vouchers)
    assert final_goal_pp(game) == [7, 7, 7, 0]


def test_v20_the_count_of_pp_leaves_out_final_scoring_so_that_no_seat_is_scored_first():
    for end, paid in (("most", [0, 0, 0, 20]), ("fewest", [20, 20, 0, 0])):
        game = asking(f'{{ count = "pp", {end} = true, pp = 20 }}')
        for player, pp in zip(game.players, (-3, -3, 8, 9), strict=True):
            player.set(pp=pp, cars=["concept"] * 2)
        assert final_goal_pp(game) == paid


@pytest.mark.parametrize(
    ("count", "scores"),
    [
        ('"cars", model = "truck"', [3, 2, 0, 2]),
        ('"different_models"', [3, 2, 2, 3]),
        ('"different_models", model = ["truck", "suv"]', [2, 2, 1, 2]),
        ('"cars_of_one_model"', [3, 2, 1, 3]),
    ],
)
def test_v19_a_wild_car_counts_as_whichever_model_helps_most(count, scores):
    game = asking(f"{{ count = {count}, pp_each = 2 }}", "models.concept.wild=true")
    wild = ["concept", "concept"]
    for player, cars in zip(game.players, (["truck", *wild], wild, ["city", "suv"], ["city", *wild]), strict=True):
        player.cars = cars
    assert final_goal_pp(game) == [2 * score for score in scores]


def test_v19_a_wild_car_is_itself_for_an_effect():
    game = game_with("models.concept.wild=true", when="claim", model="truck", gain={"pp": 2})
    assert effects_pp(claims(game, "concept")) == [0] * 4


def test_sandras_penalty_can_be_capped_and_put_off():
    games = [bare(settings=each) for each in ((), "sandra.most_penalty=4", "sandra.first_day=3")]
    assert [is_penalised(game).you.pp_from("sandra") for game in games] == [-6, -4, 0]
    assert is_penalised(games[2].set(day=3)).you.pp_from("sandra") == -6


def test_gains_need_not_wait():
    for waits in (True, False):
        game = bare(settings=f"turn.gains_wait={str(waits).lower()}").work("logistics")
        assert game.do(min(game.offers("order"))).you.shifts == (not waits)
