"""The random bot."""

from kanbansim.compiler.jit import entry
from kanbansim.compiler.records import Record
from kanbansim.engine.actions import Choices, pick
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State


class NoMind(Record):
    unused: int


@entry
def choose_random(state: State, rules: Rules, choices: Choices, mind: NoMind, luck: int, playout: int) -> int:
    return pick(choices, (luck >> 31) * int(choices.count) >> 32)
