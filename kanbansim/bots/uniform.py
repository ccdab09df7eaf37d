"""The random bot."""

from kanbansim.engine.actions import Choices
from kanbansim.engine.jit import entry
from kanbansim.engine.state import State
from kanbansim.rules.layout import Rules
from kanbansim.rules.records import Record


class NoMind(Record):
    unused: int


@entry
def choose_random(state: State, rules: Rules, choices: Choices, mind: NoMind, luck: int, playout: int) -> int:
    return choices.actions[(luck >> 31) * int(choices.count) >> 32]
