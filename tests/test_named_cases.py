"""Phases, verbs and counts are told apart by name, and one that nobody handles is an error."""

import ast

import pytest

from kanbansim.bots.heuristic.outlook import Stock
from kanbansim.bots.heuristic.wishes import stock_of
from kanbansim.compiler.bits import members
from kanbansim.compiler.records import duplicate
from kanbansim.engine import counts, layout, phases
from kanbansim.engine.game import step
from kanbansim.engine.state import Phase
from kanbansim.rules import limits, terms
from kanbansim.rules.terms import COUNT_NAMES, COUNTS, Counted
from tests.conftest import ROOT
from tests.rules.scenario import bare

UNKNOWN = 60
ENUMS = {"Phase", "Verb", "Counted", "Source", "Subject", "Firing", "Event", "Who", "Pause"}


def comparisons_by_order(source):
    def is_enum(node):
        if not isinstance(node, ast.Attribute):
            return False
        return getattr(node.value, "id", None) in ENUMS or node.attr in ("phase", "counted") or is_enum(node.value)

    for node in ast.walk(ast.parse(source)):
        operands = []
        if isinstance(node, ast.Compare) and {type(op) for op in node.ops} & {ast.Lt, ast.LtE, ast.Gt, ast.GtE}:
            operands = [node.left, *node.comparators]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
            operands = [node.right]
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("min", "max", "range"):
            operands = node.args
        if any(map(is_enum, operands)):
            yield ast.unparse(node)


def test_no_code_relies_on_the_order_of_an_enum():
    faults = "Phase.TURN <= x; state.phase < 3; min(x, Phase.MEETING.value); x - Counted.BOOKS; x == Phase.TURN"
    assert len(list(comparisons_by_order(faults))) == 4
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "kanbansim").rglob("*.py"))
    assert [found for source in sources for found in comparisons_by_order(source)] == []


@pytest.mark.parametrize(("module", "enum"), [(phases, Phase), (counts, Counted)])
def test_every_phase_and_count_is_of_exactly_one_kind(module, enum):
    own = {
        name: value
        for name, value in vars(module).items()
        if not hasattr(terms, name) and not hasattr(layout, name) and not hasattr(limits, name)
    }
    kinds = [value for name, value in own.items() if name[0] != "_" and type(value) is int]
    assert sorted(number for kind in kinds for number in members(kind)) == list(enum)


def test_each_count_of_a_stock_has_the_heuristics_stock_of_the_same_name():
    for counted in members(counts.OF_STOCKS):
        assert Stock(stock_of(counted)).name in Counted(counted).name


def test_every_count_has_a_meaning():
    assert tuple(COUNTS) == COUNT_NAMES


def test_an_unknown_phase_is_an_error():
    game = bare()
    game.record.phase = UNKNOWN
    with pytest.raises(NotImplementedError, match="a phase"):
        game.offers()
    for day in (0, 1):
        with pytest.raises(NotImplementedError, match="a phase"):
            step(game.set(day=day).record, game.rules, 0)


def test_an_unknown_verb_is_an_error():
    for game in (bare().work("design"), bare().meet()):
        with pytest.raises(NotImplementedError, match="a verb"):
            step(game.record, game.rules, UNKNOWN)


def test_an_unknown_count_is_an_error():
    game = bare()
    game.rules = duplicate(game.rules)
    game.rules.sandra.counts[0].counted = UNKNOWN
    with pytest.raises(NotImplementedError, match="a count"):
        game.sandra_works("rnd")
