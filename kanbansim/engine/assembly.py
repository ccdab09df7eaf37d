"""Assembly: providing parts, the conveyor, and Demand tiles."""

from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.bits import below, bit, members, size
from kanbansim.engine.chance import draw, draw_set, next_key, shuffle_under
from kanbansim.engine.gains import receive, spend_part, spend_shifts, take_token, tokens_from_supply
from kanbansim.engine.jit import kernel
from kanbansim.engine.rnd import join_queue
from kanbansim.engine.state import Phase, State, Stream
from kanbansim.rules.layout import FIRST_EXIT, Rules
from kanbansim.rules.terms import MODELS, NONE, PARTS, Source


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
        by_voucher |= int(player.vouchers > 0 and state.part_supply[part] > 0) << part
    for model in range(MODELS):
        if not is_full(state, rules, model):
            accepted = parts_accepted(state, model, state.assembly[model])
            for part in members(accepted & stored):
                offer(choices, Verb.PROVIDE, model, part, 0)
            for part in members(accepted & by_voucher):
                offer(choices, Verb.PROVIDE, model, part, 1)


@kernel
def provide(state: State, rules: Rules, model: int, part: int, with_voucher: int) -> None:
    spend_shifts(state, rules.provide_shifts)
    spend_part(state, part, with_voucher)
    state.assembly[model] |= bit(part)
    state.turn.model = model
    state.turn.car = state.conveyor[model]
    state.conveyor[model] = NONE
    push(state, rules, rules.straight[model])


@kernel
def push(state: State, rules: Rules, place: int) -> None:
    """Move the car in hand to `place`, and each car in the way on by one arrow, as far as the next fork."""
    turn = state.turn
    while turn.car != NONE and place < FIRST_EXIT:  # R8: there may be no car to move
        turn.car, state.conveyor[place] = state.conveyor[place], turn.car
        if turn.car != NONE and rules.turning[place] != NONE:
            turn.car_place = place
            state.phase = Phase.FORK
            return
        place = rules.straight[place]
    if turn.car != NONE:
        receive(state, rules, rules.exit_gains[place - FIRST_EXIT], Source.ASSEMBLY)
        if state.demand_tokens[turn.car] > 0:
            state.demand_tokens[turn.car] -= 1
            take_token(state, rules, state.players[state.seat])
        join_queue(state, rules, turn.car)
    place_new_car(state, turn.model, turn.model)
    state.phase = Phase.TURN


@kernel
def take_fork(state: State, rules: Rules, turning: int) -> None:
    place = state.turn.car_place
    push(state, rules, rules.turning[place] if turning else rules.straight[place])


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
