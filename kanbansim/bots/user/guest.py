"""Seating a user's function: it gets copies of what its seat may see, and its answer is checked."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from kanbansim.bots.user.functions import UserFunction
from kanbansim.bots.user.identity import first_change, uses_of
from kanbansim.compiler.calls import Callback, call_at, call_back
from kanbansim.compiler.foreign import Compiled, NotCompilable
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import copy_into
from kanbansim.compiler.records import Long, Longs, Record, blanks
from kanbansim.engine.actions import MAX_ACTIONS, Choices
from kanbansim.engine.hidden import mask
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State
from kanbansim.errors import BadInput

_FAILED = -1
_frozen: dict[int, tuple[Any, dict[str, str]]] = {}  # what each helper that is compiled only once read at the time


class GuestMind(Record):
    code: Long  # of a compiled function, or
    callback: Long  # of a way back into Python
    playout: Long
    asked: bool  # and not yet answered with a legal action
    answer: Long
    action_count: int
    actions: Annotated[Longs, MAX_ACTIONS]
    seen: State
    rules: Rules


class IllegalAction(Exception):
    pass


@entry
def choose_guest(state: State, rules: Rules, choices: Choices, mind: GuestMind, luck: int, playout: int) -> int:
    if mind.playout != playout:  # whatever it wrote in its copy of the rules ends with the game
        mind.playout = playout
        copy_into(mind.rules, rules)
    copy_into(mind.seen, state)
    mask(mind.seen, state.seat)
    mind.seen.luck = luck
    mind.action_count = choices.count
    for number in range(choices.count):
        mind.actions[number] = choices.actions[number]
    mind.asked = True
    if mind.code:
        mind.answer = call_at(mind.code, mind.seen, mind.rules, mind.actions[: choices.count])
    else:
        mind.answer = call_back(mind.callback)
    for number in range(choices.count):
        if choices.actions[number] == mind.answer:
            mind.asked = False
            return mind.answer
    raise IllegalAction


class Guest:
    """One thread's instance of a user's function."""

    def __init__(self, function: UserFunction) -> None:
        self.function = function
        self.minds = blanks(GuestMind, 1)
        self.error: BaseException | None = None
        mind = self.minds[0]
        if function.is_compiled:
            self._code = _compiled(function)
            mind.code = self._code.address
        else:
            self._callback = Callback(self._ask_python)
            mind.callback = self._callback.address

    def _ask_python(self) -> int:
        mind = self.minds[0]
        try:
            answer = self.function.call(mind.seen, mind.rules, mind.actions[: mind.action_count].copy())
            if not isinstance(answer, int | np.integer) or not 0 <= answer < 1 << 31:
                raise IllegalAction(answer)
        except BaseException as error:  # nothing can be raised through the compiled loop
            self.error = error
            return _FAILED
        return int(answer)

    def failure(self, raised: BaseException) -> tuple[str, BaseException] | None:
        """Why the loop stopped, if this bot stopped it."""
        mind, error = self.minds[0], self.error or raised
        if not mind.asked:
            return None
        if isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, IllegalAction):
            answer = error.args[0] if error.args else int(mind.answer)
            fault = f"returned {answer!r:.60}, which is not one of the legal actions"
        else:
            fault = f"raised {type(error).__name__}: {error}"
        return f"the bot {self.function.name!r} {fault}", error


@lru_cache(maxsize=64)
def _compiled(function: UserFunction) -> Compiled:
    """Again whenever a value that it reads has changed, since that makes it another `UserFunction`."""
    try:
        compiled = Compiled(function.call, State, Rules)
    except NotCompilable as error:
        raise BadInput(f"numba cannot compile the bot {function.name!r}: {error!s:.300}") from error
    for helper in compiled.not_renewed:
        uses = uses_of(helper)
        if changed := first_change(_frozen.setdefault(id(helper), (helper, uses))[1], uses):
            raise BadInput(
                f"the bot {function.name!r} would play with the old value of {changed}, which numba has compiled into "
                f"{getattr(helper, '__name__', 'a helper')}; define that again, or restart Python"
            )
    return compiled
