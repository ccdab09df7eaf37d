"""What an action cost the seat that took it, and what it gave. The two are never netted against each other."""

from typing import NamedTuple

from kanbansim.compiler.bits import size
from kanbansim.compiler.records import duplicate
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.layout import Rules
from kanbansim.engine.phases import at_task, in_orientation, in_pause, is_automatic
from kanbansim.engine.setup import orientation_step
from kanbansim.engine.state import State
from kanbansim.engine.turn import do_task
from kanbansim.notation.quick import quick
from kanbansim.notation.steps import Step


class CostsAndGains(NamedTuple):
    """The keys are those of a gain, and `workstation_shifts`. A 0 is left out. Even lost PP are a gain (V5)."""

    costs: dict[str, int]
    gains: dict[str, int]


def costs_and_gains(step: Step, rules: Rules) -> CostsAndGains:
    before = quick(step.before)
    if is_automatic(before):
        return CostsAndGains({}, {})
    is_task = at_task(before) and step.taken != Verb.END_TURN
    releases = in_orientation(before) or in_pause(before) or (is_task and not rules.gains_wait)
    after = quick(_before_gains_are_released(step, rules) if releases else step.after)
    was, now = before.players[before.seat], after.players[before.seat]
    parts = (now.parts - was.parts).tolist()
    costs = {"parts": -sum(min(0, change) for change in parts), "designs": size(was.desk & ~now.desk)}
    gains = {"pp": now.pp - was.pp}
    if is_task or in_orientation(before):
        # Until the turn ends, what is held can only fall, and what waits can only rise.
        costs = {
            "workstation_shifts": before.turn.workstation_shifts - after.turn.workstation_shifts,
            "shifts": was.banked_shifts - now.banked_shifts,
            "books": was.books - now.books,
            "vouchers": was.vouchers - now.vouchers,
        } | costs
        gains |= {
            "shifts": after.turn.waiting_shifts - before.turn.waiting_shifts,
            "books": after.turn.waiting_books - before.turn.waiting_books,
            "vouchers": after.turn.waiting_vouchers - before.turn.waiting_vouchers,
        }

    # A token from the board is always gained, and a task's own gain either gives tokens or costs them.
    from_board = size(now.factory_goals & ~was.factory_goals)
    if is_task:
        from_board += int((before.demand_tokens - after.demand_tokens).sum())
        from_board += int((before.award_tokens - after.award_tokens).sum())
    own = now.slotted_speech + now.generic_speech - was.slotted_speech - was.generic_speech - from_board
    costs["speech"] = max(0, -own)
    gains |= {
        "speech": from_board + max(0, own),
        "training": int((now.training - was.training).sum()),
        "parts": sum(max(0, change) for change in parts),
        "designs": size(now.desk & ~was.desk),
    }
    return CostsAndGains(*({name: number for name, number in numbers.items() if number} for numbers in (costs, gains)))


def _before_gains_are_released(step: Step, rules: Rules) -> State:
    """Where no turn is to end, or gains do not wait, the step that gives a gain releases it too."""
    state = duplicate(step.before)
    verb, first, second, third = decode(step.taken)
    if at_task(state):
        do_task(state, rules, verb, first, second, third)
    else:
        orientation_step(state, rules, verb, first)
    return state
