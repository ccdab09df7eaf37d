"""R&D: the test track, claiming cars, and upgrading designs."""

from kanbansim.compiler.bits import below, bit, has, members
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Choices, Verb, offer, offer_if
from kanbansim.engine.chance import put_under
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import can_pay, receive, score, spend_part, spend_shifts
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import CENTRAL, Phase, Player, State
from kanbansim.rules.terms import NONE, Department, Event, Source


@kernel
def offer_rnd(state: State, rules: Rules, choices: Choices, shifts: int) -> None:
    player = state.players[state.seat]
    if usable_garages(player, rules):
        for place in range(state.queue_length):
            needed = rules.claim_shifts[place]
            if state.queue[place] != NONE and shifts >= needed and can_pay(state, rules.claim_gain, needed):
                for design in members(player.desk & rules.model_designs[state.queue[place]]):
                    offer(choices, Verb.CLAIM, place, design, 0)
    if shifts < rules.upgrade_shifts:
        return
    for design in members(player.desk & rules.designs_with_parts):
        part = rules.design_part[design]
        if free_upgrade_spaces(state, rules, rules.design_model[design]):
            by_voucher = (player.vouchers > 0) & (state.part_supply[part] > 0)
            for double in range(1 + may_double(state, player, part)):
                offer_if(player.parts[part] > 0, choices, Verb.UPGRADE, design, 0, double)
                offer_if(by_voucher, choices, Verb.UPGRADE, design, 1, double)


@kernel
def claim(state: State, rules: Rules, place: int, design: int) -> None:
    spend_shifts(state, rules.claim_shifts[place])
    state.players[state.seat].desk &= ~bit(design)
    put_under(state.stacks[CENTRAL], design)
    state.turn.car = state.queue[place]
    state.turn.claims += 1
    state.queue[place] = NONE
    receive(state, rules, rules.claim_gain, Source.BONUSES)
    state.phase = Phase.PARKING


@kernel
def join_queue(state: State, rules: Rules, model: int) -> None:
    if state.queue_length == rules.queue_limit:
        state.car_supply[state.queue[0]] += 1
        state.queue[0] = NONE
        close_queue(state)
    state.queue[state.queue_length] = model
    state.queue_length += 1


@kernel
def close_queue(state: State) -> None:
    length = 0
    for place in range(state.queue_length):
        if state.queue[place] != NONE:
            state.queue[length] = state.queue[place]
            length += 1
    state.queue_length = length


@kernel
def advance_pace_car(state: State, rules: Rules, spaces: int) -> None:
    state.pace_car += spaces
    if state.pace_car >= rules.lap:
        state.pace_car %= rules.lap
        state.meeting_due = True  # R6


@kernel
def may_double(state: State, player: Player, part: int) -> bool:
    return has(player.certified, Department.RND) and not player.double_upgraded and not has(state.doubled_parts, part)


@kernel
def raised_step(state: State, rules: Rules, part: int, double: int) -> int:
    return min(state.part_steps[part] + (rules.double_steps if double else rules.upgrade_steps), rules.top_step)  # R7


@kernel
def upgrade(state: State, rules: Rules, design: int, with_voucher: int, double: int) -> None:
    player, part, model = state.players[state.seat], rules.design_part[design], rules.design_model[design]
    spend_shifts(state, rules.upgrade_shifts)
    spend_part(state, part, with_voucher)
    player.desk &= ~bit(design)
    player.upgraded |= bit(design)
    state.upgraded_parts[model] |= bit(part)
    state.part_steps[part] = raised_step(state, rules, part, double)
    score(player, rules, Source.UPGRADES, rules.upgrade_pp)
    if double:
        player.double_upgraded = True
        state.doubled_parts |= bit(part)
        score(player, rules, Source.UPGRADES, rules.part_values[state.part_steps[part]])
    state.turn.model = model
    state.phase = Phase.UPGRADE_SPACE
    fire(state, rules, Event.UPGRADE, state.seat, model, part, NONE)


@kernel
def free_upgrade_spaces(state: State, rules: Rules, model: int) -> int:
    return below(rules.models[model].upgrade_space_count) & ~state.covered_spaces[model]


@kernel
def offer_upgrade_spaces(state: State, rules: Rules, choices: Choices) -> None:
    free = free_upgrade_spaces(state, rules, state.turn.model)
    for space in members(free):
        if not rules.models[state.turn.model].upgrade_twins[space] & free:
            offer(choices, Verb.UPGRADE_SPACE, space, 0, 0)


@kernel
def cover_upgrade_space(state: State, rules: Rules, space: int) -> None:
    state.covered_spaces[state.turn.model] |= bit(space)
    receive(state, rules, rules.models[state.turn.model].upgrade_spaces[space], Source.UPGRADES)
