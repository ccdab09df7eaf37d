"""A colleague's turn. Lacerda's card shows a Motor and Turczi's a Battery, unless a test says otherwise."""

import pytest

from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS
from tests.solo.scenario import bare, card

STEERED = ["concept", "suv", "city", "truck", "sports"]  # by Sandra's department
DISPLAY = [[f"{model}/{part}" for part in ("motor", "body", "battery", "autopilot")] for model in ("city", "suv")]
STACKS = {
    "top": ["truck/motor", "truck/body", "truck/battery"],
    "bottom": ["sports/motor", "sports/body", "sports/battery"],
    "central": ["concept/motor", "concept/body"],
}


def extra(department, *settings):
    return bare(*settings).train("lacerda", **{department: 3})


def designs(game):
    return game.set(display=DISPLAY, stacks=STACKS)


def without(part):
    return dict.fromkeys(set(PARTS) - {part}, 5)


@pytest.mark.parametrize("name", ["lacerda", "turczi"])
@pytest.mark.parametrize("department", DEPARTMENTS[:4])
def test_he_first_trains_one_step_where_he_stands(name, department):
    assert bare().works(name, department).who(name).training == {department: 1}


@pytest.mark.parametrize(
    ("name", "step", "upgrades"), [("lacerda", 1, 1), ("lacerda", 2, 2), ("lacerda", 5, 2), ("turczi", 3, 1)]
)
def test_the_extra_is_lacerdas_alone_if_he_is_certified_after_training(name, step, upgrades):
    game = bare().train(name, rnd=step, design=3).set(pile=["city/motor", "suv/body", "truck/body"])
    assert len(game.works(name, "rnd").unscored) == upgrades


def test_he_upgrades_the_piles_top_design_from_the_supply_and_scores_the_new_value():
    game = bare().set(pile=["city/motor", "suv/body"], values={"motor": 3}).works("turczi", "rnd")
    assert (game.pile, game.unscored, game.values) == (["suv/body"], {"city/motor"}, {"motor": 4})
    assert (game.lost, game.part_supply["motor"]) == (4, 4)


def test_a_part_at_the_top_value_scores_6():
    assert bare().set(pile=["city/motor"], values={"motor": 6}).works("turczi", "rnd").lost == 6


def test_he_covers_most_pp_then_shifts_then_the_book_then_blanks_and_ignores_the_benefit():
    game, order = bare().set(pile=[f"suv/{part}" for part in PARTS]), []
    for space in ("3 pp", "2 pp", "shift", "shift", "book", "nothing"):
        order.append(space)
        assert game.train("turczi").works("turczi", "rnd").covered("suv") == sorted(order)
    assert (game.lost, game.turczi.holdings, game.you.shifts, game.you.books) == (12, "nothing", 0, 0)


def test_an_upgrade_without_its_part_is_lost_and_the_pile_stays():
    game = extra("rnd").set(pile=["city/motor", "suv/body"], part_supply=without("motor")).works("lacerda", "rnd")
    assert (game.pile, game.lost, game.values) == (["city/motor", "suv/body"], 0, {})


@pytest.mark.parametrize(
    ("name", "car", "left"),
    [("lacerda", "city", ["truck", "suv", "truck"]), ("turczi", "truck", ["city", "suv", "truck"])],
)
def test_lacerda_claims_the_front_car_and_turczi_the_foremost_of_the_most_valuable(name, car, left):
    game = bare().train(name, rnd=3).set(queue=["city", "truck", "suv", "truck"]).works(name, "rnd")
    assert (game.cars_of(name), game.queue, game.pace_car, game.lost) == ({car: 1}, left, 1, 0)


def test_with_no_design_and_no_car_nothing_happens():
    game = bare().works("lacerda", "rnd")
    assert (game.lost, game.pace_car) == (0, 0)


def test_a_colleagues_claim_can_call_a_meeting():
    assert bare().set(queue=["city"], pace_car=3).works("turczi", "rnd").meeting_due


@pytest.mark.parametrize(("sandra", "model"), list(zip(DEPARTMENTS, STEERED, strict=True)))
@pytest.mark.parametrize(("name", "part"), [("lacerda", "motor"), ("turczi", "battery")])
def test_he_provides_his_part_from_the_supply_to_sandras_model(name, part, sandra, model):
    game = bare().works(name, "assembly", sandra)
    assert (game.assembly, game.part_supply[part]) == ({model: {part}}, 4)


def test_full_models_are_cleared_once():
    game = extra("assembly").set(assembly={"city": {"body", "autopilot"}, "truck": {"body", "motor", "battery"}})
    game.works("lacerda", "assembly", "logistics")
    assert game.assembly == {"city": {"body", "autopilot", "motor"}, "truck": {"battery"}}


def test_his_second_part_is_the_one_on_the_others_card():
    assert extra("assembly").works("lacerda", "assembly").assembly == {"sports": {"motor", "battery"}}
    assert bare().set(part_supply=without("battery")).works("turczi", "assembly").assembly == {"sports": {"motor"}}


def test_later_parts_come_from_fresh_cards_which_are_discarded():
    game = extra("assembly").set(
        part_supply=without("motor"), selection_deck=["motor bottom", "body top", "body bottom"]
    )
    assert game.works("lacerda", "assembly").assembly == {"sports": {"battery", "body"}}
    assert (game.selection_deck, game.selection_discards) == (["body bottom"], ["body top", "motor bottom"])


def test_each_turn_starts_again_from_his_own_card():
    game = extra("assembly").works("lacerda", "assembly").works("turczi", "assembly", "rnd")
    assert game.assembly["concept"] == {"battery"}


@pytest.mark.parametrize("department", ["assembly", "logistics"])
def test_he_draws_no_cards_when_no_part_can_be_had(department):
    game = bare().set(part_supply={}).works("turczi", department)
    assert (len(game.selection_deck), game.assembly, game.kept) == (18, {}, {})


@pytest.mark.parametrize(
    ("sandra", "refuses", "takes"),
    list(zip(DEPARTMENTS, STEERED, STEERED[1:] + STEERED[:1], strict=True)),
)
def test_a_refused_part_goes_to_the_next_model(sandra, refuses, takes):
    game = bare().set(assembly={refuses: {"motor"}}).works("lacerda", "assembly", sandra)
    assert game.assembly == {refuses: {"motor"}, takes: {"motor"}}


def test_a_model_that_waits_for_an_upgraded_part_refuses_others():
    assert bare().yours(upgraded=["sports/body"]).works("lacerda", "assembly").assembly == {"concept": {"motor"}}


def test_a_part_that_no_model_takes_is_lost():
    before = {model: {"motor"} for model in MODELS}
    game = bare().set(assembly=before).works("lacerda", "assembly")
    assert (game.assembly, game.part_supply["motor"]) == (before, 5)


@pytest.mark.parametrize(("name", "car", "pp"), [("lacerda", "concept", 2), ("turczi", "sports", 1)])
def test_lacerda_turns_at_forks_and_turczi_goes_straight_on_scoring_the_exit(name, car, pp):
    line = {"suv_start": "suv", "suv_1": "suv", "suv_2": "sports", "city_1": "city", "city_2": "concept"}
    game = bare().set(conveyor=line, demand={"city": 3, "suv": 3}).works(name, "assembly", "assembly")
    assert (game.queue, game.lost, game.conveyor["suv_start"]) == ([car], pp, "suv")


@pytest.mark.parametrize(("cards", "pp"), [((), 1), ((2,), 2)], ids=["printed", "card 2"])
def test_a_demand_token_scores_and_goes_to_the_supply(cards, pp):
    game = bare(card(*cards)).set(conveyor=dict.fromkeys(["city_start", "city_1", "city_2"], "city"))
    game.set(demand={"city": 3, "suv": 3}).works("turczi", "assembly", "logistics")
    assert (game.lost, game.demand["city"], game.generic_supply) == (2 + pp, 2, 6)


@pytest.mark.parametrize("sandra", DEPARTMENTS)
@pytest.mark.parametrize(
    ("kanban", "two_above", "one_above"),
    [
        (6, {"battery": 2, "motor": 1, "electronics": 1}, {"battery": 2, "drivetrain": 1, "electronics": 1}),
        (8, {"body": 2, "motor": 1, "autopilot": 1}, {"body": 2, "drivetrain": 1, "autopilot": 1}),
    ],
)
def test_lacerda_plays_the_top_kanban_card_with_its_pair_by_its_warehouse(sandra, kanban, two_above, one_above):
    game = bare().set(kanban_deck=[kanban, 1]).set(cards=["motor top", "drivetrain top"])
    game.works("lacerda", "logistics", sandra)
    stocked = two_above if sandra in ("rnd", "assembly", "logistics") else one_above
    assert (game.warehouses | game.kept, game.kanban_deck) == (stocked, [1, kanban])


def test_turczi_plays_no_card_empties_his_warehouse_and_keeps_one_part():
    game = bare().set(warehouses={"battery": 3, "motor": 2}, kanban_deck=[6, 1]).works("turczi", "logistics")
    assert (game.warehouses, game.kept, game.part_supply["battery"]) == ({"motor": 2}, {"battery": 1}, 7)
    assert game.kanban_deck == [6, 1]


def test_he_chooses_again_if_the_warehouse_is_empty():
    assert bare().set(warehouses={"body": 1}).works("turczi", "logistics").kept == {"body": 1}


def test_lacerdas_extra_is_a_second_warehouse_and_no_second_card():
    game = extra("logistics").set(kanban_deck=[6, 1, 2]).works("lacerda", "logistics", "rnd")
    assert (game.kept, game.kanban_deck) == ({"motor": 1, "battery": 1}, [1, 2, 6])


@pytest.mark.parametrize(
    ("bodies", "battery", "kept"),
    [
        (2, 4, {"motor": 3, "body": 2, "battery": 1}),
        (3, 4, {"motor": 3, "body": 2, "battery": 1}),
        (3, 2, {"motor": 3, "body": 3}),
    ],
)
def test_on_a_seventh_part_the_lowest_valued_goes_back(bodies, battery, kept):
    game = bare().set(kept={"motor": 3, "body": bodies}, values={"motor": 5, "body": 3, "battery": battery})
    game.set(warehouses={"battery": 1}).works("turczi", "logistics")
    assert (game.kept, sum(game.part_supply.values())) == (kept, 30 + (bodies == 3))


def test_a_tie_for_the_lowest_value_is_settled_at_random():
    returned = set()
    for key in range(20):
        game = bare().reshuffle(1, key).set(kept={"motor": 3, "body": 3}, values={"battery": 2})
        game.set(warehouses={"battery": 1}).works("turczi", "logistics")
        returned |= {part for part, number in game.part_supply.items() if number == 6}
    assert returned == {"motor", "body"}


@pytest.mark.parametrize("column", [1, 2, 3, 4])
def test_he_puts_sandras_column_under_the_pile_top_row_first_and_the_display_refills(column):
    game = designs(bare()).set(pile=["city/electronics"]).works("turczi", "design", DEPARTMENTS[column])
    assert game.pile == ["city/electronics", DISPLAY[0][column - 1], DISPLAY[1][column - 1]]
    assert [row[0] for row in game.display] == ["truck/motor", "sports/motor"]
    assert (game.lost, game.turczi.holdings) == (0, "nothing")


def test_with_sandra_in_rnd_he_takes_the_first_office_tops():
    game = designs(bare()).works("turczi", "design", "rnd")
    assert (game.pile, game.display) == (["truck/motor", "sports/motor"], DISPLAY)


def test_a_first_office_stack_that_he_empties_gets_centrals_top():
    game = designs(bare()).set(stacks={"top": ["truck/motor"]}).works("turczi", "design", "rnd")
    assert (game.stacks["top"], game.stacks["central"]) == (["concept/motor"], ["concept/body"])


def test_an_empty_first_office_stack_gives_him_nothing():
    assert designs(bare()).set(stacks={"top": []}).works("turczi", "design", "rnd").pile == ["sports/motor"]


def test_lacerdas_extra_is_centrals_top():
    game = designs(extra("design")).works("lacerda", "design", "assembly")
    assert game.pile == ["city/motor", "suv/motor", "concept/motor"]


def test_a_design_with_no_part_goes_under_central_for_2_pp():
    game = designs(bare()).set(display=[["city/none", *DISPLAY[0][1:]], DISPLAY[1]])
    game.works("turczi", "design", "assembly")
    assert (game.pile, game.stacks["central"][-1], game.lost) == (["suv/motor"], "city/none", 2)


def test_in_administration_he_trains_again_in_sandras_department():
    assert bare().works("turczi", "administration", "design").turczi.training == {"administration": 1, "design": 1}
    assert bare().works("turczi", "administration").turczi.training == {"administration": 2}


def test_lacerdas_extra_is_two_steps():
    game = extra("administration").works("lacerda", "administration", "design")
    assert game.lacerda.training == {"administration": 4, "design": 2}


@pytest.mark.parametrize(("step", "pp"), [(3, 2), (5, 3)])
@pytest.mark.parametrize("before", [None, "you", "lacerda"])
def test_only_the_first_certified_scores_2_and_only_the_first_expert_3(step, pp, before):
    game = bare().set(award_tokens={}).train("turczi", rnd=step - 1)
    if before:
        game.train(before, rnd=step)
    assert game.works("turczi", "rnd").lost == (0 if before else pp)


@pytest.mark.parametrize(("step", "pp"), [(3, 2), (5, 3)])
@pytest.mark.parametrize(("option", "his", "scores"), [("true", 2, True), ("true", 5, False), ("false", 2, False)])
def test_the_player_too_scores_for_being_first(step, pp, option, his, scores):
    game = bare(f"solo.player_scores_firsts={option}").train("turczi", rnd=his).train("you", rnd=step - 1)
    assert game.turn("you", "rnd").do("train rnd").lost == -pp * scores


@pytest.mark.parametrize(("cards", "pp"), [((), 1), ((2,), 2)], ids=["printed", "card 2"])
def test_a_new_expert_scores_the_speech_token_and_leaves_the_award(cards, pp):
    game = bare(card(*cards)).train("turczi", rnd=4).train("lacerda", rnd=4).works("turczi", "rnd")
    assert (game.lost, "rnd" in game.award_tokens, game.generic_supply) == (3 + pp, False, 6)
    assert (game.works("lacerda", "rnd").lost, len(game.awards["rnd"])) == (3 + pp, 1)


@pytest.mark.parametrize(("turczi", "lost"), [(0, 0), (1, 6), (2, 6)])
def test_sandra_compares_all_three_and_penalises_only_the_player(turczi, lost):
    game = bare().train("you", rnd=1).train("lacerda", rnd=2).train("turczi", rnd=turczi).sandra_works("rnd")
    assert (game.lost, game.turczi.pp) == (lost, 0)


@pytest.mark.parametrize(("lacerda", "gained"), [(1, 2), (2, 0)])
def test_nice_sandra_compares_all_three_and_rewards_only_the_player(lacerda, gained):
    game = bare(variants="nice-sandra").train("you", logistics=1).train("lacerda", logistics=lacerda)
    assert game.yours(shifts=7, parts=["motor"] * 2).sandra_works("logistics").lost == -gained


def test_card_1_gives_lacerda_his_extra_everywhere():
    assert len(bare(card(1)).set(pile=["city/motor", "suv/body"]).works("lacerda", "rnd").unscored) == 2
    assert len(bare(card(1)).works("lacerda", "assembly").assembly["sports"]) == 2
    assert len(bare(card(1)).works("lacerda", "logistics").kept) == 2
    assert len(designs(bare(card(1))).works("lacerda", "design").pile) == 3
    assert bare(card(1)).works("lacerda", "administration", "rnd").lacerda.training["rnd"] == 2
    assert len(designs(bare(card(1))).works("turczi", "design").pile) == 2


@pytest.mark.parametrize(
    ("cards", "name", "held", "pp"),
    [
        ((3,), "lacerda", 0, 3),
        ((3,), "turczi", 0, 0),
        ((3,), "lacerda", 1, 3),
        ((3,), "turczi", 1, 2),
        ((2, 3), "turczi", 1, 3),
        ((), "lacerda", 1, 0),
    ],
)
def test_card_3_scores_the_pp_and_token_of_a_certification_space(cards, name, held, pp):
    game = bare(card(*cards)).train(name, rnd=2, design=3 * held)
    assert game.works(name, "rnd").lost == 2 + pp


@pytest.mark.parametrize(("cards", "pp"), [((4,), [3, 2, 0, 0, 0, 0]), ((5,), [0, 0, 1, 1, 1, 0])], ids=["4", "5"])
def test_cards_4_and_5_score_the_upgrade_space(cards, pp):
    game = bare(card(*cards)).set(pile=[f"suv/{part}" for part in PARTS])
    for more in pp:
        assert game.yours(pp=50).train("turczi").works("turczi", "rnd").lost == 2 + more


@pytest.mark.parametrize(
    ("cards", "step", "banked", "left"), [((7,), 5, 5, 2), ((7,), 4, 5, 3), ((7,), 5, 1, 0), ((), 5, 5, 5)]
)
def test_card_7_takes_a_banked_shift_for_each_step_past_expert(cards, step, banked, left):
    game = bare(card(*cards)).train("lacerda", administration=step).yours(shifts=banked)
    assert game.works("lacerda", "administration").you.shifts == left
    assert game.lacerda.training == {"administration": 5}
