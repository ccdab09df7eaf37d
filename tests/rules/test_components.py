"""Every printed value, as it shows in play. The goals have files of their own."""

from collections import Counter

import pytest

from kanbansim.rules.loading import printed_file
from tests.rules import printed
from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS, Game, bare


@pytest.mark.parametrize("players", [2, 3, 4])
def test_16_books_11_vouchers_and_23_generic_tokens(players):
    game = Game(players)
    factory = sum(sum(tiles.values()) for tiles in game.factory_goals.values())
    assert (game.book_supply, game.voucher_supply) == (16, 11 - players)
    assert game.generic_supply + factory + sum(game.demand.values()) + 5 == 23


@pytest.mark.parametrize(("players", "lap"), [(2, 3), (3, 4), (4, 5)])
def test_spaces_from_one_striped_space_to_the_next(players, lap):
    game = bare(players)
    assert [game.sandra_works("rnd").phase == "meeting" for _ in range(lap)] == [False] * (lap - 1) + [True]


def test_part_values_rise_2_3_4_5_6_and_stop():
    game = bare()
    values = []
    for model in (*MODELS, "city"):
        game.you.set(desk=[f"{model}/body"], parts=["body"])
        values.append(game.work("rnd").do(f"upgrade {model}/body").do_any().values["body"])
    assert values == [2, 3, 4, 5, 6, 6]


@pytest.mark.parametrize("model", MODELS)
def test_final_pp_of_a_car(model):
    game = bare()
    game.you.cars = [model]
    assert game.score().you.pp == printed.MODEL_TABLE[model][0]


@pytest.mark.parametrize("model", MODELS)
def test_tokens_on_a_demand_tile(model):
    one, other = [name for name in MODELS if name != model][:2]
    game = bare().work("rnd").set(demand={one: 0, other: 1}, demand_stack=[model])
    assert game.do("end turn").demand[model] == printed.MODEL_TABLE[model][1]


@pytest.mark.parametrize("model", MODELS)
def test_assembly_spaces(model):
    game = bare().set(conveyor={}, car_supply={})
    game.you.set(parts=PARTS[:5], shifts=1)
    game.work("assembly")
    spaces = printed.MODEL_TABLE[model][2]
    game.do(*(f"provide {part} to {model}" for part in PARTS[:spaces]), "end turn")
    assert game.work("assembly").assembly == {}


@pytest.mark.parametrize("model", MODELS)
def test_the_six_upgrade_spaces(model):
    game = bare()
    left = list(printed.MODEL_TABLE[model][3])
    for part in PARTS:
        game.you.set(desk=[f"{model}/{part}"], parts=[part], pp=-2, shifts=0, books=0)  # the upgrade itself pays 2
        game.work("rnd").do(f"upgrade {model}/{part}")
        assert game.offers() == {f"cover {space}" for space in left}
        space = left.pop()
        assert game.do(f"cover {space}", "end turn").you.holdings == space


@pytest.mark.parametrize(("plate", "way"), [(p, way) for p, ends in printed.ARROWS.items() for way in range(len(ends))])
def test_conveyor_arrow(plate, way):
    model, number = plate.split("_")
    pushed = "city" if model != "city" else "suv"
    behind = {f"{model}_start": model} | ({f"{model}_1": model} if number == "2" else {})
    game = bare().set(conveyor=behind | {plate: pushed}, demand={"sports": 1, "concept": 1})
    game.you.parts = ["motor"]
    game.work("assembly").do(f"provide motor to {model}")
    if number == "2" and len(printed.ARROWS[f"{model}_1"]) == 2:
        game.do("straight on")
    if len(printed.ARROWS[plate]) == 2:
        game.do(["straight on", "turn off"][way])
    end = printed.ARROWS[plate][way]
    assert game.phase == "turn"
    if isinstance(end, int):
        assert (game.you.pp, game.queue, game.conveyor) == (end, [pushed], behind | {plate: model})
    else:
        assert (game.you.pp, game.queue, game.conveyor) == (0, [], behind | {plate: model, end: pushed})


@pytest.mark.parametrize("card", printed.KANBAN_CARDS)
def test_kanban_card_in_each_of_its_four_ways(card):
    pair, *others = printed.KANBAN_CARDS[card]
    upright = [pair, pair, "drivetrain", "motor", *others]
    for way, symbols in (("up", upright), ("down", upright[::-1])):
        for rows in (1, 2):
            game = bare()
            game.you.kanban = [card]
            game.work("logistics").do(f"order {card} pair {way} {rows} above")
            above = [part for part in symbols[: 2 * rows] if part in printed.ABOVE_THE_LINE]
            below = [part for part in symbols[2 * rows :] if part not in printed.ABOVE_THE_LINE]
            assert game.warehouses == Counter(above + below)


@pytest.mark.parametrize("space", [1, 2, 3, 4])
def test_certification_track_section_0(space):
    game = Game()
    game.you.set(pp=0, vouchers=0).speak_with(0)
    assert game.do(f"space {space}").you.holdings == printed.CERTIFICATION_TRACK[0][space - 1]


@pytest.mark.parametrize("space", [1, 2, 3, 4])
@pytest.mark.parametrize("section", [1, 2, 3, 4, 5])
def test_certification_track_sections_1_to_5(section, space):
    game = bare()
    game.you.training = {"rnd": 2} | dict.fromkeys(DEPARTMENTS[1:section], 3)
    game.work("rnd").do("train rnd")
    assert len(game.offers()) == 4
    game.do(f"space {space}", "end turn")
    assert game.you.position == (section, space)
    assert game.you.holdings == printed.CERTIFICATION_TRACK[section][space - 1]


@pytest.mark.parametrize(
    ("variants", "tile"),
    [((), tile) for tile in printed.BASIC_TILES] + [("expert-tuning", tile) for tile in printed.EXPERT_TILES],
)
def test_garage_tile(variants, tile):
    game = bare(variants=variants).set(queue=["suv"])
    game.you.set(desk=["suv/none"], certified=["assembly"])
    game.work("rnd").do("claim 1 with suv/none", f"park {game.you.garage_with(tile)}", "end turn")
    assert game.you.holdings == tile


@pytest.mark.parametrize("tile", ["2 pp", "shift", "book", "voucher"])
def test_award_tile(tile):
    game = bare().set(awards={"design": [tile]}, award_tokens={})
    game.you.training = {"design": 4}
    assert game.work("design").do("train design", f"award {tile}", "end turn").you.holdings == tile


@pytest.mark.parametrize(
    ("settings", "counts"), [((), [5, 5, 5, 5]), (["awards.shift.tiles=3", "awards.book.tiles=7"], [5, 3, 7, 5])]
)
def test_both_readings_of_the_20_award_tiles(settings, counts):
    game = Game(settings=settings)
    tiles = Counter(tile for pile in (*game.awards.values(), game.awards_in_box) for tile in pile)
    assert tiles == dict(zip(["2 pp", "shift", "book", "voucher"], counts, strict=True))


def test_each_factory_goal_group_has_tiles_for_2_3_4_and_5():
    deals = [Game(deal=deal).factory_goals for deal in range(12)]
    for group in ("cars", "upgrades", "certifications"):
        assert {number for deal in deals for number in deal[group]} == {2, 3, 4, 5}


@pytest.mark.parametrize(
    ("level", "keys"),
    [
        ("rulebook", "supply parts models test_track"),
        ("two transcriptions", "player upgrades.part_values training.expert_step models.*.demand_tokens conveyor"),
        ("two transcriptions", "kanban_cards certification_track garages awards factory_goals"),
        ("two transcriptions", "performance_goals final_goals"),
        ("one source", "test_track.lap.2 meeting.spoken_token_counts"),
        ("disputed", "awards.*.tiles performance_goals.30"),
    ],
)
def test_the_data_says_how_far_it_can_be_trusted(level, keys):
    assert {printed_file()["confidence"][key]["level"] for key in keys.split()} == {level}
