"""The picture of the board."""

import random
import re
from xml.etree import ElementTree

import pytest

from kanbansim import BadInput, Game
from kanbansim.engine.state import Phase
from kanbansim.notation.position import position
from kanbansim.notation.summary import waiting_for
from kanbansim.reports.board import board_svg, panels
from kanbansim.reports.board.drawing import WIDTH
from kanbansim.rules.loading import load_rules
from kanbansim.rules.terms import names
from tests.conftest import ROOT
from tests.positions.conftest import TABLE, one_of_each_phase, table
from tests.test_random_rules import accepted, new_conveyor, the_greatest, the_least

PRINTED = load_rules()


def words(element):
    return " ".join(element.itertext())


def shown(svg):
    return [words(text) for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def marked(before, after):
    svg = ElementTree.fromstring(board_svg(after, PRINTED, before=before))
    return sorted(map(words, svg.iterfind(".//{*}g[@class='changed']")))


def check_that_cells_fit(board, rule_set):
    for panel in panels(board, rule_set):
        boxes = [cell.box for cell in panel.cells]
        assert all(x >= 0 and x + width <= WIDTH and y + height <= panel.height for x, y, width, height in boxes)
        boxes = [cell.box for cell in panel.cells if cell.style != "bare"]
        for place, (x, y, width, height) in enumerate(boxes):
            for other in boxes[:place]:
                apart = x >= other.x + other.width or other.x >= x + width
                assert apart or y >= other.y + other.height or other.y >= y + height, panel.name


def test_the_picture_in_the_docs_is_that_of_the_typed_table(request):
    picture, svg = ROOT / "docs/table.svg", Game.from_state(TABLE).svg(seat=1, columns=3)
    if request.config.getoption("--update-golden"):
        picture.write_text(svg, encoding="utf-8")
    assert picture.read_text(encoding="utf-8") == svg


def test_every_phase_is_drawn_in_the_games_words(games):
    for game in games[:7]:
        for state in one_of_each_phase(game):
            board = position(state, game.notation)
            assert not re.search(r"_|None|\brnd\b|\bsuv\b", " ".join(shown(board_svg(board, game.match.rule_set))))
        check_that_cells_fit(board, game.match.rule_set)
    solo = " ".join(shown(Game(1).svg()))
    assert "Lacerda" in solo and "Plan column" in solo and "SUV plate" in solo


def test_a_phase_that_is_added_needs_its_words():
    board = Game.from_state(TABLE).state
    assert len({waiting_for(board | {"phase": phase}) for phase in names(Phase)}) == len(Phase)


def test_any_rule_set_fits():
    conveyors = [rules for seed in range(6) if (rules := accepted([], new_conveyor(random.Random(seed))))]
    assert conveyors
    for rule_set in (load_rules([], the_least()), load_rules(["planner"], the_greatest()), *conveyors[:2]):
        for players in (1, 4):
            game = Game(players, rules=rule_set)
            check_that_cells_fit(game.state, rule_set)
    assert any("An arrow with a letter" in line for line in shown(Game(rules=conveyors[0]).svg()))


def test_only_what_changed_is_marked():
    game = Game.from_state(TABLE)
    before = game.state
    assert marked(before, before) == []
    # The design goes under Central, and the four that only slide along the desk are not marked.
    after = game.copy().apply("claim car 1 on the test track with the SUV Drivetrain design").state
    assert marked(before, after) == ["1 shift", "A stack of 11 designs Sports Motor 11", "desk"]
    richer = Game.from_state(table({"players.2.pp": 21, "players.2.training.R&D": 4})).state
    assert marked(before, richer) == ["21 PP", "4 2", "Certified"]  # the step that it left, and its new one


def test_a_view_shows_no_hidden_card():
    game = Game.from_state(TABLE)
    other = game.copy().reshuffle(seat=1, seed=1)
    assert game.svg(seat=1) == other.svg(seat=1)
    assert game.svg() != other.svg()


def test_one_column_is_as_wide_as_a_phone():
    game = Game(2)
    assert ElementTree.fromstring(game.svg(columns=1)).get("width") == "360"
    assert sorted(shown(game.svg(columns=1))) == sorted(shown(game.svg()))
    with pytest.raises(BadInput, match="columns should be a whole number from 1 to 4"):
        game.svg(columns=0)


def test_users_text_stays_text():
    hostile = "</text><b a='&\">{0}"
    rules = {
        "final_goals": {hostile: {"achievements": [{"count": "cars", "at_least": 1, "pp": 1}]}},
        "performance_goals": {hostile: {"count": "cars", "pp": 1, "multipliers": [1]}},
        "conveyor": {"plates": {hostile: {"straight": "city_1"}}},
        "deal": {"final_goal": hostile, "performance_goals": [hostile]},
    }
    game = Game(2, rules=rules)
    svg = board_svg(game.state, load_rules(rules), names=[hostile + "\x1b", "x" * 5000])
    tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "style", "g", "rect", "path", "text", "title"}
    assert sum("</text><b" in line for line in shown(svg)) == 3
    assert "<b a" not in game._repr_html_()


def test_a_notebook_shows_the_board_and_any_guess():
    page = Game.from_state(table({"day": None}))._repr_html_()
    assert page.count("<svg") == 11 and "Assumed: day" in page and "<li>end the turn</li>" in page


def test_a_fork_is_named_in_words_and_its_released_name_still_works():
    game = Game.from_state(table({"players.1.workstation": "Assembly bottom"})).apply(
        "provide Body to SUV with a Voucher"
    )
    assert list(map(str, game.legal_actions())) == [
        "push the SUV car to SUV plate 2",
        "turn the SUV car to City plate 1",
    ]
    assert game.copy().apply("turn the SUV car to city_1").state == game.apply(game.legal_actions()[1]).state
