"""The end of a day and of a week, meetings, and being fired."""

import pytest

from tests.rules.scenario import PARTS
from tests.solo.scenario import SoloGame, bare, card

POOL = {"motor", "battery", "body"}
BOTH = "assembly electronics drivetrain"


def dusk(plan, drawn, *settings, sandra="rnd top", **values):
    game = bare(*settings).set(column=[plan], selection_deck=[f"{drawn} top"], recycling=POOL)
    return game.stand(sandra=sandra).set(**values).dusk()


def test_a_plain_plan_card_draws_no_selection_card():
    game = dusk("rnd", "autopilot")
    assert (game.offers(), game.selection_deck) == ({"proceed"}, ["autopilot top"])


@pytest.mark.parametrize(("plan", "drawn"), [("rnd motor", "autopilot"), ("administration autopilot", "motor")])
def test_the_part_that_recycling_lacks_replaces_the_one_that_it_has(plan, drawn):
    game = dusk(plan, drawn)
    assert game.offers() == {"replace motor with autopilot"}
    assert game.do_any().recycling == {"autopilot", "battery", "body"}
    assert (game.part_supply["motor"], game.part_supply["autopilot"]) == (6, 4)


@pytest.mark.parametrize(
    ("plan", "drawn"), [("rnd motor", "body"), ("rnd motor", "motor"), ("administration autopilot", "drivetrain")]
)
def test_no_swap_when_recycling_has_both_or_neither(plan, drawn):
    assert dusk(plan, drawn).do("proceed").recycling == POOL


def test_no_swap_when_the_supply_lacks_the_part():
    assert dusk("rnd motor", "autopilot", part_supply={"motor": 5}).offers() == {"proceed"}


def test_the_player_chooses_between_the_two_swaps_of_assemblys_card():
    game = dusk(BOTH, "motor")
    assert (game.to_act, game.offers()) == (1, {"replace motor with electronics", "replace motor with drivetrain"})
    game = dusk(BOTH, "motor", recycling={"electronics", "drivetrain", "body"})
    assert game.offers() == {"replace electronics with motor", "replace drivetrain with motor"}


@pytest.mark.parametrize(
    ("option", "sandra", "swaps"), [("false", "desk", 1), ("true", "desk", 1), ("true", "rnd top", 0)]
)
def test_the_swap_can_be_kept_to_days_with_sandra_at_her_desk(option, sandra, swaps):
    game = dusk("rnd motor", "autopilot", f"solo.swap_only_at_desk={option}", sandra=sandra)
    assert len(game.offers("replace")) == swaps


def test_the_swap_comes_before_the_meeting():
    assert dusk("rnd motor", "autopilot", meeting_due=True).do("replace motor with autopilot").phase == "meeting"


def test_the_cards_of_the_day_are_discarded():
    game = SoloGame().set(column=["rnd", "assembly", "design"], selection_deck=["body top", "motor bottom"])
    game.do("space 4").run_to("end of day")
    assert (game.cards, game.selection_discards) == ([None, None], ["body top", "motor bottom"])
    assert (game.column, game.plan_discards) == (["assembly"], {"rnd", "design"})


@pytest.mark.parametrize(("cards", "pp"), [((), 4), ((6,), 6)], ids=["printed", "card 6"])
def test_upgraded_designs_score_at_one_end_of_week(cards, pp):
    game = bare(card(*cards)).set(unscored=["city/motor", "suv/body"])
    assert (game.week().colleagues_pp, game.unscored, game.week().colleagues_pp) == (pp, set(), pp)


def test_the_players_cars_score_for_the_colleagues_upgrades_even_after_the_tiles_have_gone():
    game = bare().yours(cars=["city", "city"]).set(pile=["city/motor"]).works("turczi", "rnd")
    assert game.week().week().you.pp_from("weeks") == 4


@pytest.mark.parametrize(("week", "pp"), [(1, 2), (2, 4), (3, 6), (4, 8), (5, 8), (12, 8)])
def test_card_8_scores_more_each_week(week, pp):
    assert bare(card(8)).set(weeks=week - 1).week().colleagues_pp == pp


def meeting(*settings, number=1, table=(1, 3, 22, 29)):
    """The order is the player, Turczi, Lacerda. The goals pay 2 x 3/2/1, 4 x 2/1, 4 x 1 and 3 x 3/2/1."""
    game = bare(*settings).set(meetings=number - 1).deal_goals(list(table), [2, 14, 27, 28], [], [])
    return game.meet()


def speeches(game):
    """The player passes until the meeting ends. Returns the goals that Lacerda and Turczi spoke on."""
    while game.phase in ("meeting", "colleague speaks"):
        spoken = game.spoken("lacerda"), game.spoken("turczi")
        game.do("pass" if game.can("pass") else "proceed")
    return spoken


def test_colleagues_take_turns_in_certification_order_with_one_token_a_turn():
    game = meeting(number=2).do("play 2", "proceed")
    assert (game.spoken("turczi"), game.spoken("lacerda"), game.lost) == ([29], [], 3)
    assert (game.do("proceed").spoken("lacerda"), game.lost, game.to_act) == ([1], 9, 1)
    assert game.table == [1, 3, 22, 29, 2]


@pytest.mark.parametrize(
    ("number", "goals", "pp"), [(1, [1], 6), (2, [1, 3], 14), (3, [1, 3, 29], 20), (4, [1, 3, 29], 20)]
)
def test_lacerda_has_the_meetings_number_of_tokens_and_turczi_three(number, goals, pp):
    """Turczi has closed goal 22, and has the best multiplier of goal 29."""
    game = meeting(number=number).do("play 2")
    assert speeches(game) == (goals, [3, 22, 29])
    assert game.lost == pp + 11


def test_lacerda_has_four_tokens_in_a_fourth_meeting():
    assert speeches(meeting(number=4, table=(1, 30, 31, 29)).do("play 2"))[0] == [1, 30, 31, 29]


def test_turczi_covers_the_highest_free_multiplier():
    game = meeting().yours(certified=["rnd", "design", "assembly"]).do("play 2", "proceed", "proceed")
    game.you.speak_with(1)
    assert game.do("speak 29").you.pp_from("meetings") == 6


@pytest.mark.parametrize(("option", "goals"), [("false", [3, 22, 29]), ("true", [22, 29, 2])])
def test_colleagues_speak_on_the_players_goal_only_by_option(option, goals):
    assert speeches(meeting(f"solo.speak_on_played_goal={option}").do("play 2"))[1] == goals


def test_the_player_picks_two_goals_for_the_room_and_draws_back_to_four():
    game = meeting().set(goal_deck=[4, 5, 6, 7, 8, 9]).do("play 2").finish_meeting()
    assert game.offers() == {"pick 14", "pick 27", "pick 28"}
    game.do("pick 14", "pick 28")
    assert (sorted(game.table), game.you.goals, game.meetings) == ([4, 5, 14, 28], {27, 6, 7, 8}, 1)


def test_the_new_room_is_shuffled():
    games = (meeting().reshuffle(1, key).do("play 2").finish_meeting().do("pick 14", "pick 28") for key in range(24))
    assert {game.table.index(14) for game in games} == {0, 1, 2, 3}


@pytest.mark.parametrize(("pp", "fired"), [(1, "week"), (2, "week"), (3, None)])
def test_the_player_is_fired_on_0_or_less_after_a_week(pp, fired):
    game = bare().train("you", administration=1).yours(pp=pp).set(unscored=["city/motor"]).week()
    assert (game.fired, game.phase == "over", game.you.pp) == (fired, bool(fired), pp - 2)


@pytest.mark.parametrize(("pp", "fired"), [(17, "meeting"), (18, None)])
def test_the_player_is_fired_on_0_or_less_after_a_meeting(pp, fired):
    game = meeting().yours(pp=pp).do("play 2")
    speeches(game)
    assert (game.fired, game.phase) == (fired, "over" if fired else "next goal")


def test_a_player_below_0_can_recover_before_the_week_ends():
    game = bare().train("you", administration=1).yours(pp=1, cars=["city"] * 3, upgraded=["city/body"])
    game.set(pile=["suv/motor"]).works("turczi", "rnd")
    assert (game.you.pp, game.fired) == (-1, None)
    assert (game.week().you.pp, game.fired) == (3, None)


@pytest.mark.parametrize(("pp", "fired"), [(2, "at once"), (3, None)])
def test_card_9_fires_the_player_at_once(pp, fired):
    game = bare(card(9)).yours(pp=pp).set(pile=[f"suv/{PARTS[0]}"]).works("turczi", "rnd")
    assert (game.fired, game.phase == "over") == (fired, bool(fired))


def test_card_9_fires_for_sandras_penalty_before_the_week_scores():
    game = bare(card(9)).yours(pp=6, cars=["city"], upgraded=["city/body"]).week()
    assert (game.fired, game.you.pp) == ("at once", 0)
