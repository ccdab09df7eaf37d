"""The features of the effects that an action sets off."""

from kanbansim.bots.effects import WISHED_EVENTS, add_triggered, add_triggered_by, rough_pp, tasks_pp
from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned.conveyor import Lines, along_arrow
from kanbansim.bots.learned.sheet import FLAG, Sheet, amount
from kanbansim.bots.learned.survey import Survey
from kanbansim.bots.learned.tasks import describe_gain
from kanbansim.compiler.bits import has, lowest
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.vectors import cell
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.layout import GAIN, STATIONS_EACH, Gain, Rules
from kanbansim.engine.state import State
from kanbansim.rules.terms import NONE, Event


@entry  # to keep it out of the printed game's code
def describe_effects(sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, action: int) -> None:
    gain, (verb, first, _, _) = local(GAIN), decode(action)
    clear(gain)
    event, rivals_pp = add_triggered_by(gain, state, rules, action)
    if event != NONE:
        amount(sheet, cell(f.EFFECT_PP, event), rough_pp(gain))
    models = _rolling_out(lines, state, rules, verb, first)
    if models and rules.effects_on[Event.ROLL_OUT.value]:
        before = rough_pp(gain)
        rivals_pp += add_triggered(gain, state, rules, Event.ROLL_OUT.value, lowest(models), NONE, NONE)
        amount(sheet, cell(f.EFFECT_PP, Event.ROLL_OUT.value), rough_pp(gain) - before)
    amount(sheet, cell(f.EFFECT_RIVALS_PP, 0), rivals_pp)
    if event != NONE and has(WISHED_EVENTS, event):
        _describe_kinds(sheet, gain)
    else:
        describe_gain(sheet, survey, state, rules, gain)
    unwished_pp, is_workstation = tasks_pp(state, rules, action, ~WISHED_EVENTS), verb == Verb.WORKSTATION
    amount(sheet, cell(f.GAIN_PP, 0), unwished_pp)
    department = first // STATIONS_EACH if is_workstation else first
    amount(sheet, cell(f.STATION_EFFECT_PP, department, is_workstation), tasks_pp(state, rules, action, -1))


@kernel
def _rolling_out(lines: Lines, state: State, rules: Rules, verb: int, first: int) -> int:
    """The models of which the action could bring out a car."""
    if verb == Verb.PROVIDE:
        return lines.fronts[first] * (lines.holes[first] == 0)
    if verb != Verb.FORK:
        return 0
    place = state.turn.car_place
    holes, fronts = along_arrow(lines, state, state.turn.car, rules.turning[place] if first else rules.straight[place])
    return fronts * (holes == 0)


@kernel
def _describe_kinds(sheet: Sheet, gain: Gain) -> None:
    """A wish prices all things alike, and this lets the network know better."""
    numbers = gain.pp, gain.shifts, gain.books, gain.vouchers, gain.speech, gain.training, gain.parts, gain.designs
    for what in range(len(numbers)):
        amount(sheet, cell(f.EFFECT_GAIN, what), numbers[what] * (FLAG if what else 1))
