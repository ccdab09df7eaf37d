"""Meetings, and every Performance Goal."""

import pytest

from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS, bare

HANDS = [5, 6, 7], [8, 9, 10], [11, 12, 13], [15, 16, 17]


def meeting(players=2, tokens=2, table=(1, 2, 28, 22)):
    game = bare(players).deal_goals(table, *HANDS[:players])
    for player in game.players:
        player.speak_with(tokens)
    return game.meet()


def test_turns_go_round_in_certification_order():
    game = bare()
    game.seat(2).set(certified=["rnd"], space=1)
    game.seat(3).set(certified=["rnd", "design"], space=1)
    game.seat(4).set(certified=["rnd"], space=3)
    game.meet()
    turns = []
    while game.phase == "meeting":
        turns.append(game.to_act)
        game.do_any()
    assert turns == [3, 4, 2, 1] * 2


def test_a_player_may_play_or_speak_and_may_pass_only_after_playing():
    game = meeting()
    speeches = {"speak 1", "speak 2", "speak 28", "speak 22"}
    assert game.offers() == speeches | {f"play {goal}{more}" for goal in (5, 6, 7) for more in ("", " and speak")}
    game.do("play 5", "play 8")
    assert game.offers() == speeches | {"speak 5", "speak 8", "pass"}


def test_playing_and_speaking_on_that_goal_is_one_turn():
    game = meeting()
    game.you.cars = ["concept"]
    game.do("play 5 and speak")
    assert (game.you.pp, game.you.slotted, game.you.goals, game.to_act) == (4, 1, {6, 7}, 2)


def test_the_meeting_ends_when_all_pass_in_a_row_and_one_who_passed_may_act_again():
    game = meeting(3).do("play 5", "play 8", "play 11", "pass", "pass", "speak 1", "speak 2", "pass", "pass")
    assert (game.phase, game.to_act) == ("meeting", 1)
    assert game.do("pass").phase == "next goal"


def test_playing_a_goal_breaks_a_run_of_passes():
    game = meeting().do("play 5", "speak 1", "pass", "play 8", "pass")
    assert (game.phase, game.do("pass").phase) == ("meeting", "next goal")


def test_one_token_per_player_per_goal():
    game = meeting(tokens=3).do("speak 1", "play 8", "play 5 and speak", "speak 1")
    assert game.offers("speak") == {"speak 2", "speak 28", "speak 22", "speak 8"}


def test_speaking_for_0_pp_is_allowed_and_takes_the_multiplier():
    game = meeting()
    game.rival.books = 3
    game.do("speak 28", "speak 28")
    assert (game.you.pp, game.you.slotted, game.rival.pp, game.rival.books) == (0, 1, 4, 3)


def test_generic_tokens_cannot_speak():
    game = meeting(tokens=0)
    game.you.generic = 2
    assert game.offers() == {"play 5", "play 6", "play 7"}


def test_figure_goal_14_spoken_on_by_players_with_5_1_and_3_upgraded_designs():
    game = meeting(3, table=[14])
    for player, model, number in zip(game.players, MODELS, [5, 1, 3], strict=False):
        player.upgraded = [f"{model}/{part}" for part in PARTS[:number]]
    assert [player.pp for player in game.do(*["speak 14"] * 3).players] == [6, 2, 2]


def test_spoken_tokens_are_set_aside_and_unspoken_ones_stay_in_their_slots():
    game = meeting(tokens=3).do("speak 1", "play 8", "play 5 and speak").finish_meeting()
    assert [(player.slotted, player.aside) for player in game.players] == [(1, 4), (3, 2)]


@pytest.mark.parametrize(("generic", "after"), [(1, (3, 2, 0, 6)), (2, (4, 1, 0, 7)), (3, (4, 1, 1, 7))])
def test_r11_generic_tokens_are_exchanged_unasked_while_slots_are_free(generic, after):
    game = meeting(tokens=4)
    game.you.generic = generic
    game.do("speak 1", "play 8", "play 5 and speak").finish_meeting()
    assert (game.you.slotted, game.you.aside, game.you.generic, game.generic_supply) == after


def test_each_picks_one_of_two_goals_in_seat_order_and_they_are_revealed_together():
    game = bare(2).deal_goals([1, 2, 3, 4], *HANDS[:2])
    game.rival.certified = ["rnd"]
    game.meet().do("play 8", "play 5", "pass", "pass")
    assert (game.to_act, game.offers(), game.goal_discards) == (1, {"pick 6", "pick 7"}, {1, 2, 3, 4, 5, 8})
    game.do("pick 7")
    assert (game.to_act, game.offers(), game.table) == (2, {"pick 9", "pick 10"}, [])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_deck_fills_the_room_to_4_and_then_each_draws_2_in_seat_order(players):
    game = meeting(players).do(*(f"play {hand[0]}" for hand in HANDS[:players]), *["pass"] * players)
    deck = iter(game.goal_deck)
    game.do(*(f"pick {hand[1]}" for hand in HANDS[:players]))
    assert set(game.table) == {hand[1] for hand in HANDS[:players]} | {next(deck) for _ in range(4 - players)}
    for player, hand in zip(game.players, HANDS, strict=False):
        assert player.goals == {hand[2], next(deck), next(deck)}
    assert (game.meetings, game.meeting_due, game.phase) == (1, False, "end of day")


def test_each_plays_a_goal_again_at_the_next_meeting():
    game = meeting().do("speak 1").run_to("end of day").meet()
    assert (len(game.offers("play")), game.can("pass"), len(game.offers("speak"))) == (6, False, 4)


def test_goals_are_picked_after_the_last_meeting_too():
    game = meeting().set(weeks=3, meetings=2).finish_meeting()
    assert game.do("pick 6", "pick 9", "proceed").phase == "final scoring"


def test_r12_an_empty_deck_is_remade_from_the_shuffled_discards():
    game = meeting().set(goal_deck=[30], goal_discards=[18, 19, 20, 21, 23, 24])
    game.do("play 5", "play 8", "pass", "pass", "pick 6", "pick 9")
    assert game.table[:3] == [6, 9, 30]
    remade = [game.table[3], *game.you.goals - {7}, *game.rival.goals - {10}, *game.goal_deck]
    assert (sorted(remade), game.goal_discards) == ([1, 2, 5, 8, 18, 19, 20, 21, 22, 23, 24, 28], set())
    assert game.goal_deck not in (sorted(game.goal_deck), sorted(game.goal_deck, reverse=True))


# Each goal's PP, its multipliers, and a player whose count is n and who owns as much else as could be mistaken for it.


def but(things, *excluded):
    return [thing for thing in things if thing not in excluded]


def cars_of(model):
    return lambda n: {"cars": ([model] * n + but(MODELS, model))[:5]}


def upgrades_of(part):
    others = [f"city/{other}" for other in but(PARTS, part)]
    return lambda n: {"upgraded": [f"{model}/{part}" for model in MODELS[:n]] + others, "desk": [f"concept/{part}"]}


def parts_of(*two):
    return lambda n: {"parts": [*two, *two][:n] + but(PARTS, *two)}


def garages(*two):
    return lambda n: {"cars": dict.fromkeys([*two[:n], *but([1, 2, 3, 4, 5], *two)], "city")}


def certified_in(department):
    return lambda n: {"training": dict.fromkeys(DEPARTMENTS, 3) | {department: 3 if n else 2}}


def designs(n, model="city"):
    return [f"{model}/{part}" for part in PARTS[:n]]


GOALS = {
    1: (2, [3, 2, 1], lambda n: {"cars": ["city", "city", "suv", "suv"][:n]}),
    2: (3, [3, 2, 1], lambda n: {"cars": MODELS[:n] + MODELS[:n][:1]}),
    **{
        goal: (4, [2, 1], cars_of(model)) for goal, model in enumerate(["truck", "city", "concept", "sports", "suv"], 3)
    },
    **{
        goal: (4, [2, 1], upgrades_of(part))
        for goal, part in enumerate(["battery", "electronics", "body", "autopilot", "drivetrain", "motor"], 8)
    },
    14: (2, [3, 2, 1], lambda n: {"upgraded": [f"{model}/body" for model in MODELS[:n]], "cars": ["city"]}),
    15: (4, [2, 1], lambda n: {"upgraded": designs(n) + designs(2, "suv"), "cars": ["city", "city", "truck"]}),
    16: (2, [3, 2, 1], parts_of("battery", "electronics")),
    17: (2, [3, 2, 1], parts_of("body", "autopilot")),
    18: (2, [3, 2, 1], parts_of("motor", "drivetrain")),
    19: (4, [2, 1], garages(1, 2)),
    20: (4, [2, 1], garages(2, 3)),
    21: (4, [2, 1], garages(4, 5)),
    **{
        goal: (4, [1], certified_in(department))
        for goal, department in enumerate(["rnd", "assembly", "logistics", "design", "administration"], 22)
    },
    27: (2, [3, 2, 1], lambda n: {"desk": ["suv/none", *designs(3)][:n], "upgraded": designs(2, "suv")}),
    28: (2, [3, 2, 1], lambda n: {"books": n, "vouchers": 5, "shifts": 5}),
    29: (3, [3, 2, 1], lambda n: {"training": dict.fromkeys(DEPARTMENTS, 2) | dict.fromkeys(DEPARTMENTS[:n], 3)}),
    30: (2, [3, 2, 1], lambda n: {"vouchers": n, "books": 5, "parts": PARTS[:5]}),
    31: (2, [3, 2, 1], lambda n: {"shifts": n, "books": 5, "vouchers": 5}),
    32: (3, [3, 2, 1], lambda n: {"slotted": n + 1, "aside": 4 - n, "generic": 3}),
}


def speeches(goal, owned, speakers=1, settings=()):
    """The PP of each speaker in turn, all owning the same, and whether one more could speak."""
    game = bare(settings=settings).deal_goals([goal])
    for player in game.players:
        player.speak_with(1).set(**owned)
        player.space = 4 - player.index
    game.meet().do(*[f"speak {goal}"] * speakers)
    return [player.pp for player in game.players[:speakers]], game.can(f"speak {goal}")


@pytest.mark.parametrize("goal", range(1, 33))
def test_performance_goal_pays_for_its_count_up_to_the_multiplier(goal):
    pp, multipliers, owning = GOALS[goal]
    for count in range(multipliers[0] + 2):
        assert speeches(goal, owning(count))[0] == [pp * min(count, multipliers[0])]


@pytest.mark.parametrize("goal", range(1, 33))
def test_performance_goal_multipliers_go_highest_first_and_run_out(goal):
    pp, multipliers, owning = GOALS[goal]
    assert speeches(goal, owning(3), len(multipliers)) == ([pp * multiplier for multiplier in multipliers], False)


def test_the_other_reading_of_goal_30_counts_stored_parts():
    owned = {"vouchers": 1, "parts": ["motor", "body"]}
    assert speeches(30, owned, settings="performance_goals.30.count=stored_parts")[0] == [4]


def test_the_other_reading_of_goal_32_counts_the_token_being_spoken():
    assert speeches(32, {"slotted": 2}, settings="meeting.spoken_token_counts=true")[0] == [6]
