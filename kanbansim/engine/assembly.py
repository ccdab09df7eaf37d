"""Assembly: providing parts, the conveyor, and Demand tiles."""

from kanbansim.compiler.bits import below, bit, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.chance import draw, draw_set, next_key, shuffle_under
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import receive, spend_part, spend_shifts, take_token, tokens_from_supply
from kanbansim.engine.layout import FIRST_EXIT, Rules
from kanbansim.engine.rnd import join_queue
from kanbansim.engine.state import Phase, State, Stream
from kanbansim.rules.terms import MODELS, NONE, PARTS, Event, Source


@kernel
def is_full(state: State, rules: Rules, model: int) -> bool:
    return size(state.assembly[model]) == rules.models[model].assembly_spaces


@kernel
def empty_spaces(state: State, model: int) -> None:
    for part in members(state.assembly[model]):
        state.part_supply[part] += 1
    state.assembly[model] = 0


@kernel
def clear_full_models(state: State, rules: Rules) -> None:
    for model in range(MODELS):
        if is_full(state, rules, model):
            empty_spaces(state, model)


@kernel
def parts_accepted(state: State, model: int, present: int) -> int:
    """The parts that a model with room takes next: its upgraded ones come first."""
    missing_upgrades = state.upgraded_parts[model] & ~present
    return missing_upgrades if missing_upgrades else below(PARTS) & ~present


@kernel
def offer_assembly(state: State, rules: Rules, choices: Choices, shifts: int) -> None:
    player = state.players[state.seat]
    if shifts < rules.provide_shifts:
        return
    stored = by_voucher = 0
    for part in range(PARTS):
        stored |= int(player.parts[part] > 0) << part
        by_voucher |= int((player.vouchers > 0) & (state.part_supply[part] > 0)) << part
    ways = 0  # for each model, a set of stored parts and then one by Voucher: one loop is faster than ten short ones
    for model in range(MODELS):
        accepted = parts_accepted(state, model, state.assembly[model]) * (not is_full(state, rules, model))
        ways |= (accepted & stored | (accepted & by_voucher) << PARTS) << model * 2 * PARTS
    for way in members(ways):
        offer(choices, Verb.PROVIDE, way // (2 * PARTS), way % PARTS, way // PARTS % 2)


@kernel
def provide(state: State, rules: Rules, model: int, part: int, with_voucher: int) -> None:
    spend_shifts(state, rules.provide_shifts)
    spend_part(state, part, with_voucher)
    start_car(state, model, part)
    fire(state, rules, Event.PROVIDE, state.seat, model, part, NONE)
    _push_for_player(state, rules, rules.straight[model])


@kernel
def start_car(state: State, model: int, part: int) -> None:
    """Fill an assembly space, and pick up the car on the start space. There may be none (R8)."""
    state.assembly[model] |= bit(part)
    state.turn.model = model
    state.turn.car = state.conveyor[model]
    state.conveyor[model] = NONE


@kernel
def push(state: State, rules: Rules, place: int) -> int:
    """Move the car in hand to `place`, and each car in the way on by one arrow.

    Returns the fork or the exit that a car is left at, or NONE when all have come to rest.
    """
    turn = state.turn
    while turn.car != NONE and place < FIRST_EXIT:
        turn.car, state.conveyor[place] = state.conveyor[place], turn.car
        if turn.car != NONE and rules.turning[place] != NONE:
            return place
        place = rules.straight[place]
    return NONE if turn.car == NONE else place


@kernel
def roll_out(state: State, rules: Rules) -> bool:
    """Put the car in hand on the test track. Returns whether a Demand tile gave up a token for it."""
    in_demand = state.demand_tokens[state.turn.car] > 0
    state.demand_tokens[state.turn.car] -= in_demand
    join_queue(state, rules, state.turn.car)
    return in_demand


@kernel
def _push_for_player(state: State, rules: Rules, place: int) -> None:
    place = push(state, rules, place)
    if NONE < place < FIRST_EXIT:
        state.turn.car_place = place
        state.phase = Phase.FORK
        return
    if place != NONE:
        receive(state, rules, rules.exit_gains[place - FIRST_EXIT], Source.ASSEMBLY)
        state.players[state.seat].rolled_out[state.turn.car] += 1
        if roll_out(state, rules):
            take_token(state, rules, state.players[state.seat])
        fire(state, rules, Event.ROLL_OUT, state.seat, state.turn.car, NONE, NONE)
    place_new_car(state, state.turn.model, state.turn.model)


@kernel
def take_fork(state: State, rules: Rules, turning: int) -> None:
    place = state.turn.car_place
    _push_for_player(state, rules, rules.turning[place] if turning else rules.straight[place])


@kernel
def place_new_car(state: State, model: int, place: int) -> None:
    if state.car_supply[model] > 0:
        state.car_supply[model] -= 1
        state.conveyor[place] = model


@kernel
def reveal_demand(state: State, rules: Rules, place: int) -> None:
    model = draw(state.demand_stack)
    state.demand[place] = model
    state.demand_tokens[model] = tokens_from_supply(state, rules.models[model].demand_tokens)  # R2


@kernel
def replace_demand(state: State, rules: Rules) -> None:
    stack = state.demand_stack
    set_aside = 0
    for place in range(rules.demand_face_up):
        if state.demand_tokens[state.demand[place]] == 0 and stack.height > 0:
            set_aside |= bit(state.demand[place])
            reveal_demand(state, rules, place)
    if set_aside:
        shuffle_under(stack, set_aside | draw_set(stack, stack.height), next_key(state, Stream.DEMAND), rules.numbered)
