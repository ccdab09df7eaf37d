"""Gains that the printed game does not have: steps, parts, designs, choices and costs. Rulings V1 to V7."""

import pytest

from tests.rules.scenario import DEPARTMENTS, PARTS, Game, bare


def ordering(gain, *settings):
    """A game in which a Kanban order pays this gain."""
    return bare(settings=[f"logistics.order_gain={gain}", *settings])


def order(game):
    game.work("logistics")
    return game.do(min(game.offers("order")))


def upgrade_for(gain, **holdings):
    """Cover an upgrade space with this gain. The upgrade itself pays nothing."""
    game = bare(settings=[f"models.city.upgrade_spaces=[{gain}]", "upgrades.pp=0"])
    game.you.set(desk=["city/motor"], parts=["motor"], **holdings)
    return game.work("rnd").do("upgrade city/motor").do_any()


def ready_to_claim(gain, *settings, **holdings):
    game = bare(settings=[f"test_track.claim_gain={gain}", *settings]).set(queue=["city", "suv", "truck", "sports"])
    game.you.set(desk=["city/none", "sports/none"], **holdings)
    return game.work("rnd", "top")


def test_v2_a_step_goes_to_any_track_that_is_not_finished_and_costs_no_shift():
    game = ordering("{training=1}")
    game.you.training = {"rnd": 5}
    assert order(game).offers() == {f"step {department}" for department in DEPARTMENTS[1:]}
    game.do("step design", "train logistics", "train logistics")
    assert game.you.training == {"rnd": 5, "design": 1, "logistics": 2}


def test_v2_an_expert_in_everything_loses_the_step():
    game = ordering("{training=1, pp=2}")
    game.you.training = dict.fromkeys(DEPARTMENTS, 5)
    assert (order(game).phase, game.you.pp) == ("turn", 2)


def test_v2_a_step_that_certifies_takes_its_space_and_so_gains_again():
    game = ordering("{training=2}", "certification_track.1.1={training=1, pp=3}")
    game.you.training = {"design": 2}
    assert order(game).do("step design").phase == "certification"
    game.do("space 1", "step rnd", "step rnd")
    assert (game.phase, game.you.pp, game.you.training) == ("turn", 3, {"design": 3, "rnd": 2})


def test_v2_a_step_that_makes_an_expert_takes_an_award_of_that_department():
    game = ordering("{training=1}").set(awards={"design": ["2 pp"], "logistics": ["book"]})
    game.you.training = {"design": 4}
    assert order(game).do("step design").offers() == {"award 2 pp"}
    assert (game.do_any().phase, game.you.awards_taken) == ("turn", 1)


def test_v2_a_step_that_certifies_earns_a_factory_goal():
    game = ordering("{training=1}").set(factory_goals={"certifications": {1: 1, 5: 1}})
    game.you.training = {"design": 2}
    assert order(game).do("step design").you.slotted == 1


def test_v3_parts_come_from_the_supply_one_at_a_time():
    game = upgrade_for("{parts=2}").set(part_supply={"body": 1, "battery": 3})
    assert game.offers() == {"take body", "take battery"}
    assert game.do("take body").offers() == {"take battery"}
    game.do("take battery")
    assert (game.phase, game.you.parts, game.part_supply) == ("turn", ["battery", "body"], {"battery": 2})


def test_v3_a_part_that_does_not_fit_is_lost():
    game = ordering("{parts=3}")
    game.you.parts = PARTS[:4]
    assert (order(game).do("take motor").phase, len(game.you.parts)) == ("turn", 5)
    assert game.do("end turn").phase != "gain part"


def test_v4_a_design_pays_no_column_bonus_and_its_gap_is_filled_when_the_turn_ends():
    game = order(ordering("{designs=1}"))
    design = game.display[0][3]
    assert game.offers() == {f"select {row} {column}" for row in ("top", "bottom") for column in (1, 2, 3, 4)}
    assert game.do("select top 4").display[0][3] is None
    game.do("end turn")
    assert (game.you.desk, game.you.holdings, None in game.display[0]) == ({design}, "nothing", False)


def test_v4_a_full_desk_loses_the_design():
    game = ordering("{designs=1}")
    game.you.desk = [f"city/{part}" for part in PARTS[:4]]
    assert (order(game).phase, len(game.you.desk)) == ("turn", 4)


def test_v1_steps_come_first_so_certifying_makes_room_for_a_design_and_opens_the_stacks():
    game = ordering("{designs=1, parts=1, training=1}")
    game.you.set(desk=[f"city/{part}" for part in PARTS[:4]], training={"design": 2})
    game.stacks = {"central": ["suv/none", "suv/body"]}
    order(game).do("step design", "space 1", "take motor", "select stack central")
    assert (game.phase, len(game.you.desk), "suv/none" in game.you.desk) == ("turn", 5, True)


def test_v1_a_choice_gives_one_option_beside_the_fixed_amounts():
    game = upgrade_for("{pp=1, one_of=[{pp=9}, {books=1}, {}]}")
    assert (game.you.pp, game.offers()) == (1, {"choose 9 pp", "choose book", "choose nothing"})
    game.do("choose 9 pp", "end turn")
    assert (game.you.holdings, game.you.pp_from("upgrades")) == ("10 pp", 10)


def test_v1_a_claims_choice_waits_for_the_parking_and_for_the_garage_tiles_choice():
    tiles = "garages.sets.basic.tiles=[" + "{one_of=[{pp=1}, {pp=2}]}," * 4 + "]"
    game = ready_to_claim("{one_of=[{pp=10}, {pp=20}]}", tiles)
    assert game.do("claim 1 with city/none", "park 1", "choose 2 pp", "choose 10 pp").phase == "turn"
    assert game.you.pp == 12


def test_v5_a_cost_is_paid_at_once_and_goes_back_to_the_supply():
    game = upgrade_for("{pp=7, shifts=-1, books=-2, vouchers=-1}", shifts=1, books=3, vouchers=1)
    assert game.you.holdings == "7 pp + book"
    untouched = upgrade_for("{}")
    assert (game.book_supply - untouched.book_supply, game.voucher_supply - untouched.voucher_supply) == (2, 1)


def test_v5_generic_tokens_pay_before_slotted_ones():
    game = upgrade_for("{pp=7, speech=-2}", slotted=3, aside=2, generic=1)
    assert (game.you.generic, game.you.slotted, game.you.aside, game.generic_supply) == (0, 2, 3, 6)


def test_v5_neither_the_workstations_shifts_nor_those_gained_this_turn_can_pay():
    game = order(ordering("{shifts=2, one_of=[{pp=5, shifts=-1}, {pp=1}]}"))
    assert game.offers() == {"choose 1 pp"}


def test_v6_a_space_whose_cost_cannot_be_paid_takes_nothing_and_gives_nothing():
    game = upgrade_for("{pp=7, training=1, books=-2, vouchers=-1}", books=1, vouchers=1)
    assert (game.phase, game.you.holdings) == ("turn", "book + voucher")


def test_v6_a_choice_with_no_option_that_can_be_paid_is_passed_over():
    assert upgrade_for("{one_of=[{pp=5, books=-1}, {pp=6, speech=-1}]}").phase == "turn"


def test_v6_a_task_whose_cost_cannot_be_paid_is_not_offered():
    game = ordering("{books=-1}", "logistics.voucher_gain={vouchers=2, books=-1}")
    game.you.certified = ["logistics"]
    assert not game.work("logistics").offers("order") | game.offers("take voucher")
    game.you.books = 1
    assert game.offers("order")
    assert game.can("take voucher")
    assert not ready_to_claim("{vouchers=-1}").offers("claim")


def test_a_claim_pays_and_costs_its_gain():
    game = ready_to_claim("{vouchers=-1, pp=3}", vouchers=1).do("claim 1 with city/none")
    assert (game.phase, game.you.holdings, game.you.pp_from("bonuses")) == ("parking", "3 pp", 3)


@pytest.mark.parametrize(("banked", "places"), [(0, []), (1, ["1"]), (2, ["1", "4"])])
def test_a_claims_cost_in_shifts_is_on_top_of_those_that_the_claim_takes_from_the_bank(banked, places):
    offers = ready_to_claim("{shifts=-1}", shifts=banked).offers("claim")
    assert sorted(words.split()[1] for words in offers) == places


def test_v7_a_seats_gain_comes_with_its_starting_space():
    game = Game(settings="setup.seat_bonus=[2, {books=2, pp=1}]")
    assert [player.pp for player in game.players] == [17, 15, 15, 15]
    game.do("space 3", "space 4")
    assert (game.rival.books, game.rival.pp, game.rival.pp_from("start"), game.to_act) == (2, 16, 16, 3)


def test_v7_a_seats_gain_can_need_choices_and_even_certify():
    game = Game(2, settings="setup.seat_bonus=[{one_of=[{training=3, designs=1}, {pp=1}]}]")
    game.do("space 4", "choose 3 steps + design", "step rnd", "step rnd", "step rnd", "space 3", "select top 1")
    assert (game.phase, game.to_act, game.day, None in game.display[0]) == ("starting space", 2, 0, False)
    assert (game.you.certified, game.you.books, len(game.you.desk)) == ({"rnd"}, 1, 1)
    assert (game.do("space 4").phase, game.to_act) == ("starting part", 1)


def test_v7_a_player_with_no_room_left_drafts_nothing():
    room = ["player.storage.uncertified=1", "player.desk.uncertified=1"]
    game = Game(2, settings=["setup.seat_bonus=[{parts=1, designs=1}]", *room])
    game.do("space 4", "take motor", "select top 1").decide("space 3")
    assert (game.phase, game.to_act, game.you.parts, len(game.you.desk)) == ("starting part", 2, ["motor"], 1)


@pytest.mark.parametrize(("face_up", "seen"), [("true", True), ("false", False)])
def test_face_up_awards_are_seen_by_everyone_and_never_dealt_again(face_up, seen):
    dealt, masked, reshuffled = (Game(settings=f"training.awards_face_up={face_up}") for _ in range(3))
    assert (masked.mask(2).awards == dealt.awards) == seen
    assert (reshuffled.reshuffle(2, 7).awards == dealt.awards) == seen
