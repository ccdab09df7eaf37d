"""The one game loop. Runs, experiments, replays and the Python API differ only in who chooses and what they record.

From a kernel, pass kernels: each pair is compiled into a loop of its own. From Python, pass any functions.
"""

from collections.abc import Callable
from typing import TypeVar

from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import legal_actions, record_decision, step
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State

Chooser = TypeVar("Chooser")
Recorder = TypeVar("Recorder")


@kernel
def play(
    state: State,
    rules: Rules,
    choices: Choices,
    choose: Callable[[Chooser, State, Rules, Choices], int],
    chooser: Chooser,
    record: Callable[[Recorder, State, Rules, Choices, int], bool],
    recorder: Recorder,
) -> None:
    """Play on from a position whose legal actions are in `choices`.

    `choose` makes each decision. `record` is shown every action before it is taken, forced ones too, and says whether
    to go on. Each gets its own data, `chooser` or `recorder`, as its first argument.
    """
    while choices.count:
        is_decision = choices.count > 1
        action = choose(chooser, state, rules, choices) if is_decision else int(choices.actions[0])
        if not record(recorder, state, rules, choices, action):
            return
        if is_decision:
            record_decision(state, action)
        step(state, rules, action)
        legal_actions(state, rules, choices)


@kernel
def record_nothing(recorder: None, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    return True
