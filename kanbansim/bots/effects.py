"""What effects are about to give, and roughly what they will give in the rest of the game. All the bots share this."""

import numpy as np

from kanbansim.bots.restating import restate
from kanbansim.compiler.bits import below, bit, has, members, set_of, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, copy_into, local
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.counts import OF_CARS, OF_UPGRADES, count_of, meets
from kanbansim.engine.design import design_at
from kanbansim.engine.effects import add_gain, is_named, is_set_off, may_use, times_given, uses_left
from kanbansim.engine.layout import ACHIEVEMENT, GAIN, STATIONS_EACH, UNBOUNDED, Achievement, Count, Effect, Gain, Rules
from kanbansim.engine.state import State
from kanbansim.rules.terms import (
    DEPARTMENTS,
    EVENTS_WITHOUT_ACTOR,
    MODELS,
    NONE,
    PARTS,
    Counted,
    Department,
    Event,
    Who,
)

# How often each event comes in a day of the printed game, to one player if one acts, and the counts that it raises.
_EVENTS = {
    Event.TURN_START: (1.0, 0),
    Event.TURN_END: (1.0, 0),
    Event.MEETING_START: (0.25, 0),
    Event.MEETING_END: (0.25, 0),
    Event.DAY_END: (1.0, 0),
    Event.WEEK_END: (0.2, 0),
    Event.FINAL_SCORING: (0.0, 0),
    Event.CLAIM: (0.25, OF_CARS),
    Event.UPGRADE: (0.35, OF_UPGRADES),
    Event.ROLL_OUT: (0.3, set_of(Counted.CARS_ROLLED_OUT)),
    Event.PROVIDE: (0.5, 0),
    Event.SELECT_DESIGN: (0.65, set_of(Counted.DESK_DESIGNS)),
    Event.ORDER: (0.15, 0),
    Event.COLLECT: (0.2, set_of(Counted.STORED_PARTS)),
    Event.TRAIN: (1.3, set_of(Counted.TRAINING_STEPS)),
    Event.CERTIFY: (0.3, set_of(Counted.CERTIFICATIONS, Counted.TRAINING_STEPS)),
    Event.EXPERT: (0.12, set_of(Counted.EXPERT_DEPARTMENTS, Counted.TRAINING_STEPS)),
    Event.SPEECH: (0.5, set_of(Counted.SPEECHES)),
    Event.PENALTY: (0.12, set_of(Counted.PENALTIES)),
}
_RATES, _RAISED = (np.array(column) for column in zip(*(_EVENTS[event] for event in Event), strict=True))
_WITHOUT_ACTOR = set_of(*(Event[name.upper()] for name in EVENTS_WITHOUT_ACTOR))
# Bots plan for these through their wishes for things, and add what the others give to the action itself.
WISHED_EVENTS = set_of(Event.CLAIM, Event.UPGRADE, Event.TRAIN, Event.CERTIFY, Event.EXPERT, Event.SPEECH)
_TASKS = (  # of each department from R&D to Design
    set_of(Event.CLAIM, Event.UPGRADE),
    set_of(Event.PROVIDE, Event.ROLL_OUT),
    set_of(Event.ORDER, Event.COLLECT),
    set_of(Event.SELECT_DESIGN),
)
_THING_PP = 2  # for a Book, a step or any other single thing
_POWER_PP = 4  # for a power that an effect itself grants
_LATER_CHANCE = 0.3  # that a player who does not qualify for an effect now will do so when it comes
_MOST_WISHED_PP = 40
DEMANDS = 3  # the things that an effect can ask of a player
CONDITION, STANDING, MULTIPLIER = range(DEMANDS)


@kernel
def rough_pp(gain: Gain) -> int:
    things = gain.shifts + gain.books + gain.vouchers + gain.speech + gain.training + gain.parts + gain.designs
    return gain.pp + _THING_PP * (things + int(gain.option_count > 0))


@kernel
def add_best_gain(total: Gain, rules: Rules, gain: Gain, times: int) -> None:
    """With the option that seems best in place of a choice between gains."""
    add_gain(total, gain, times)
    best = gain.first_option
    for option in range(gain.first_option, gain.first_option + gain.option_count):
        best = option if rough_pp(rules.gain_options[option]) > rough_pp(rules.gain_options[best]) else best
    add_gain(total, rules.gain_options[best], times * (gain.option_count > 0))
    total.needs_choices = total.training + total.parts + total.designs > 0


@kernel
def effect_pp(rules: Rules, effect: Effect) -> int:
    """Of its gain, given once."""
    total = local(GAIN)
    clear(total)
    add_best_gain(total, rules, effect.gain, 1)
    return rough_pp(total) + _POWER_PP * size(total.powers)


@kernel
def _raised(effect: Effect, count: Count, seat: int, actor: int) -> int:
    """The engine counts after the event, and a bot has to look before it."""
    return int(seat == actor and has(_RAISED[effect.event], count.counted))


@entry  # to keep it out of the printed game's code, as are the other entries here
def times_if_now(state: State, rules: Rules, number: int, seat: int, actor: int) -> int:
    """How many times an effect would give its gain to a seat, if its event came now."""
    effect, player = rules.effects[number], state.players[seat]
    if not (may_use(state, rules, number, seat) and is_named(state, rules, effect, seat, actor)):
        return 0
    if effect.has_condition:
        condition = local(ACHIEVEMENT)
        copy_into(condition, effect.condition)
        first, second = (
            _raised(effect, condition.count, seat, actor),
            _raised(effect, condition.second_count, seat, actor),
        )
        condition.at_least, condition.at_most = condition.at_least - first, condition.at_most - first
        condition.second_at_least -= second
        condition.second_at_most -= second
        if not meets(state, rules, seat, condition):
            return 0
    count = count_of(player, rules, effect.multiplier) + _raised(effect, effect.multiplier, seat, actor)
    return times_given(player, effect, count)


@entry
def pp_if_now(state: State, rules: Rules, number: int) -> int:
    """What an effect would give the acting player, if they set it off today."""
    effect = rules.effects[number]
    if not effect.from_day <= max(1, state.day) <= effect.to_day:
        return 0
    pp = times_if_now(state, rules, number, state.seat, state.seat) * effect_pp(rules, effect)
    return max(-_MOST_WISHED_PP, min(pp, _MOST_WISHED_PP))


@entry
def add_triggered(own: Gain, state: State, rules: Rules, event: int, model: int, part: int, department: int) -> int:
    """Add what the acting player would get by setting off an event. Returns the rough PP that their rivals get."""
    rivals_pp = 0
    for number in members(rules.effects_on[event]):
        effect = rules.effects[number]
        for seat in range(state.player_count if is_set_off(effect, state.day, model, part, department) else 0):
            times = times_if_now(state, rules, number, seat, state.seat)
            if seat == state.seat:
                add_best_gain(own, rules, effect.gain, times)
            else:
                rivals_pp += times * effect_pp(rules, effect)
    return rivals_pp


@kernel
def event_of(state: State, rules: Rules, action: int) -> tuple[int, int, int, int]:
    """The event that an action is or leads to, or NONE, with its model, part and department."""
    verb, first, second, _ = decode(action)
    if verb == Verb.WORKSTATION:
        return Event.TURN_START.value, NONE, NONE, first // STATIONS_EACH
    if verb == Verb.CLAIM:
        return Event.CLAIM.value, int(rules.design_model[second]), NONE, NONE
    if verb == Verb.UPGRADE:
        return Event.UPGRADE.value, int(rules.design_model[first]), int(rules.design_part[first]), NONE
    if verb == Verb.PROVIDE:
        return Event.PROVIDE.value, first, second, NONE
    if verb == Verb.SELECT_DESIGN:
        design = design_at(state, first)
        return Event.SELECT_DESIGN.value, int(rules.design_model[design]), int(rules.design_part[design]), NONE
    if verb == Verb.KANBAN_ORDER:
        return Event.ORDER.value, NONE, NONE, NONE
    if verb == Verb.COLLECT:
        return Event.COLLECT.value, NONE, first, NONE
    if verb == Verb.TRAIN:
        return Event.TRAIN.value, NONE, NONE, first
    if verb == Verb.SPEAK or (verb == Verb.PLAY_GOAL and second):
        return Event.SPEECH.value, NONE, NONE, NONE
    return NONE, NONE, NONE, NONE


@kernel
def add_triggered_by(own: Gain, state: State, rules: Rules, action: int) -> tuple[int, int]:
    """As `add_triggered`, for an action. Returns its event too. A workstation stands for both ends of the turn."""
    event, model, part, department = event_of(state, rules, action)
    rivals_pp = 0
    if event != NONE and rules.effects_on[event]:
        rivals_pp += add_triggered(own, state, rules, event, model, part, department)
    if event == Event.TURN_START and rules.effects_on[Event.TURN_END.value]:
        rivals_pp += add_triggered(own, state, rules, Event.TURN_END.value, model, part, department)
    return event, rivals_pp


@kernel
def _share_let_through(effect: Effect) -> float:
    """Of its event's occasions, by its filters."""
    return size(effect.models) * size(effect.parts) * size(effect.departments) / (MODELS * PARTS * DEPARTMENTS)


@entry
def tasks_pp(state: State, rules: Rules, action: int, events: int) -> int:
    """For a choice of workstation or department: what the tasks there would set off, among some events."""
    verb, first, _, _ = decode(action)
    if verb != Verb.WORKSTATION and verb != Verb.NAME_DEPARTMENT:
        return 0
    department, best = first // STATIONS_EACH if verb == Verb.WORKSTATION else first, 0.0
    for each in members(below(len(_TASKS)) if department == Department.ADMINISTRATION else bit(department)):
        pp = 0.0
        for number in range(rules.effect_count):
            if has(_TASKS[each] & events, rules.effects[number].event):
                pp += pp_if_now(state, rules, number) * _share_let_through(rules.effects[number])
        best = max(best, pp)
    return round(best)


@kernel
def uses_to_come(state: State, rules: Rules, number: int, seat: int, days_left: float) -> float:
    """For a seat that qualified every time."""
    effect, last_day = rules.effects[number], state.day + days_left
    if effect.event == Event.FINAL_SCORING:
        uses = 1.0 if effect.from_day <= last_day + 0.5 and last_day - 0.5 <= effect.to_day else 0.0
    else:
        days = max(0.0, min(last_day, effect.to_day) - max(state.day - 0.5, effect.from_day - 1))
        uses = days * _RATES[effect.event] * _share_let_through(effect)
    if effect.who != Who.ACTOR and not has(_WITHOUT_ACTOR, effect.event):
        uses *= state.player_count - (effect.who == Who.RIVALS)
    return max(0.0, min(uses, uses_left(state, rules, number, seat)))


@entry
def pp_to_come(state: State, rules: Rules, number: int, seat: int, days_left: float) -> float:
    """From one effect, for a seat that holds any power that it takes."""
    effect, player = rules.effects[number], state.players[seat]
    is_in_doubt = effect.who == Who.MOST or effect.who == Who.FEWEST
    is_short = is_in_doubt and not is_named(state, rules, effect, seat, NONE)
    is_short |= effect.has_condition and not meets(state, rules, seat, effect.condition)
    count = count_of(player, rules, effect.multiplier) + _raised(effect, effect.multiplier, seat, seat)
    chance = _LATER_CHANCE * min(1.0, days_left) if is_short else 1.0
    pp = chance * times_given(player, effect, count) * effect_pp(rules, effect)
    return pp * uses_to_come(state, rules, number, seat, days_left)


@entry
def powers_pp(state: State, rules: Rules, powers: int, days_left: float) -> float:
    """What gaining these would be worth to the acting player."""
    pp, new = 0.0, powers & ~state.players[state.seat].powers
    for number in range(rules.effect_count):
        if rules.effects[number].powers & new:
            pp += pp_to_come(state, rules, number, state.seat, days_left)
    return pp


@entry
def as_achievement(wished: Achievement, state: State, rules: Rules, number: int, demand: int, days_left: float) -> bool:
    """One of the `DEMANDS` of an effect, as an achievement that pays the acting player what the effect is yet to.

    Returns whether there is one to plan for. A bot takes a token's PP off any achievement, so those are added.
    """
    effect = rules.effects[number]
    asks = effect.has_condition if demand == CONDITION else effect.has_multiplier
    if demand == STANDING:
        asks = effect.who == Who.MOST or effect.who == Who.FEWEST
    if not (asks and may_use(state, rules, number, state.seat)):
        return False
    pp = effect_pp(rules, effect) * uses_to_come(state, rules, number, state.seat, days_left)
    clear(wished)
    wished.at_least, wished.at_most = -UNBOUNDED, UNBOUNDED
    if demand == MULTIPLIER:
        copy_into(wished.count, effect.multiplier)
        wished.at_least, wished.pp, wished.up_to = 0, rules.scoring.speech, effect.up_to * effect.per
        wished.pp_each = round(max(-_MOST_WISHED_PP, min(pp / effect.per, _MOST_WISHED_PP)))
        return wished.pp_each != 0
    if effect.has_multiplier:
        pp *= max(1, count_of(state.players[state.seat], rules, effect.multiplier) // effect.per)
    if demand == CONDITION:
        copy_into(wished, effect.condition)
    else:
        copy_into(wished.count, effect.standing)
        wished.most, wished.fewest = effect.who == Who.MOST, effect.who == Who.FEWEST
    restate(wished, state, rules, state.seat, days_left)
    if pp < 0 and not _turned_round(wished):
        return False
    wished.at_least = max(0, wished.at_least)
    wished.pp = rules.scoring.speech + round(min(abs(pp), _MOST_WISHED_PP))
    return wished.count.counted != Counted.PP  # no consolation is worth falling behind for


@kernel
def _turned_round(condition: Achievement) -> bool:
    """Into what avoids it, if that is one bound too."""
    if condition.most or condition.has_second or (condition.at_least > 0) == (condition.at_most < UNBOUNDED):
        return False
    if condition.at_least > 0:
        condition.at_least, condition.at_most = 0, condition.at_least - 1
    else:
        condition.at_least, condition.at_most = condition.at_most + 1, UNBOUNDED
    return True
