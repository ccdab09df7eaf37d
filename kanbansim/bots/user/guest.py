"""Seating a user's function: it gets copies of what its seat may see, and its answer is checked."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from kanbansim.bots.user.functions import UserFunction
from kanbansim.compiler.jit import INTERPRETED, code_address, emit_call, entry, numba_type, teach_numba
from kanbansim.compiler.memory import copy_into
from kanbansim.compiler.records import Long, Longs, Record, blanks
from kanbansim.engine.actions import MAX_ACTIONS, Choices
from kanbansim.engine.hidden import mask
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State
from kanbansim.errors import BadInput

_Callback = ctypes.CFUNCTYPE(ctypes.c_int64)
_callbacks: dict[int, Callable[[], int]] = {}
_FAILED = -1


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
        mind.answer = _call_compiled(mind.code, mind.seen, mind.rules, mind.actions[: choices.count])
    else:
        mind.answer = _call_back(mind.callback)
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
        if is_jitted(function.call):
            mind.code = _compiled(function.call, function.name)[1]
        elif INTERPRETED:
            mind.callback = id(self)
            _callbacks[id(self)] = self._ask_python
        else:
            self._callback = _Callback(self._ask_python)
            mind.callback = ctypes.cast(self._callback, ctypes.c_void_p).value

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


@cache
def _compiled(function: Any, name: str) -> tuple[Any, int]:
    """Compiled anew with bounds checks, so that a stray index is an error and never a look at the real game."""
    signature = types.int64(numba_type(State), numba_type(Rules), types.int64[::1])
    try:
        dispatcher = numba.njit(signature, boundscheck=True, nogil=True)(function.py_func)
    except NumbaError as error:
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        cause = next((line for line in lines if not line.startswith("Failed in")), lines[0])
        raise BadInput(f"numba cannot compile the bot {name!r}: {cause:.300}") from error
    return dispatcher, code_address(dispatcher, signature)


def _call_compiled(code: int, view: State, rules: Rules, actions: Any) -> int:
    raise NotImplementedError("only compiled code has an address")


def _call_back(callback: int) -> int:
    return _callbacks[callback]()


def _emit_compiled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    callee = types.int64(*signature.args[1:])
    kind = context.call_conv.get_function_type(callee.return_type, callee.args)
    return emit_call(context, builder, builder.inttoptr(values[0], kind.as_pointer()), callee, values[1:])


def _emit_back(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.call(builder.inttoptr(values[0], ir.FunctionType(ir.IntType(64), []).as_pointer()), [])


teach_numba(_call_compiled, lambda arguments: types.int64(*arguments), _emit_compiled)
teach_numba(_call_back, lambda arguments: types.int64(*arguments), _emit_back)
