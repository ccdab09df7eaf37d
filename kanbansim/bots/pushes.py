"""What pushing the conveyor is worth, which depends most on who would get the car that rolls out."""

from typing import Annotated

from kanbansim.bots.calendar import has_moved
from kanbansim.bots.outlook import Outlook, gain_worth, speech_price
from kanbansim.engine.bits import size
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.jit import kernel
from kanbansim.engine.state import State
from kanbansim.rules.layout import FIRST_EXIT, STATIONS_EACH, Rules
from kanbansim.rules.records import Reals, Record, dtype_of
from kanbansim.rules.terms import MODELS, NONE, Department


class PushWorth(Record):
    onward: Annotated[Reals, FIRST_EXIT]  # of pushing on the car at each place
    out: Annotated[Reals, MODELS]  # of rolling out each model, less the exit's gain
    advance: float  # the share of that for moving it next to an exit


PUSH_WORTH = dtype_of(PushWorth)


@kernel
def appraise_pushes(
    pushes: PushWorth, outlook: Outlook, state: State, rules: Rules, workstation: int, again: bool
) -> None:
    """From this workstation, and with or without another part to provide afterwards."""
    _appraise_cars_out(pushes, outlook, state, rules, workstation)
    pushes.advance = outlook.w.car_advance if again else outlook.w.car_left_near
    for place in range(rules.place_count - 1, -1, -1):
        car = state.conveyor[place]
        pushes.onward[place] = 0.0
        if car != NONE:
            pushes.onward[place] = arrow_worth(pushes, outlook, state, rules, car, rules.straight[place])
            if rules.turning[place] != NONE:
                turning = arrow_worth(pushes, outlook, state, rules, car, rules.turning[place])
                pushes.onward[place] = max(pushes.onward[place], turning)


@kernel
def arrow_worth(pushes: PushWorth, outlook: Outlook, state: State, rules: Rules, car: int, to: int) -> float:
    if to >= FIRST_EXIT:
        return pushes.out[car] + gain_worth(outlook, state, rules.exit_gains[to - FIRST_EXIT])
    return pushes.onward[to] + pushes.advance * pushes.out[car] * (rules.straight[to] >= FIRST_EXIT)


@kernel
def _appraise_cars_out(pushes: PushWorth, outlook: Outlook, state: State, rules: Rules, workstation: int) -> None:
    player, w = state.players[state.seat], outlook.w
    today = tomorrow = unknown = anyone = untested = 0  # the desk designs of rivals who could claim before the player
    for seat in range(state.player_count):
        rival, theirs = state.players[seat], state.workstations[seat]
        if seat != state.seat and usable_garages(rival, rules):
            department = theirs // STATIONS_EACH
            anyone |= rival.desk
            untested |= rival.upgraded & ~rival.testable
            if not has_moved(state, seat):
                unknown |= rival.desk * (department != Department.ADMINISTRATION)
            elif theirs > workstation:
                today |= rival.desk * (department == Department.ADMINISTRATION)
            else:
                tomorrow |= rival.desk * (department != Department.RND)
    spare = player.desk  # those not yet spoken for by a car on the test track
    for place in range(state.queue_length):
        matching = spare & rules.models[state.queue[place]].designs
        spare ^= matching & -matching
    token, in_time = speech_price(outlook, state), min(1.0, outlook.calendar.days_left)
    reach = in_time * (usable_garages(player, rules) != 0) * max(0.0, 1 - w.long_queue * state.queue_length)
    for model in range(MODELS):
        designs = rules.models[model].designs
        risk = w.risk_today * (today & designs != 0) + w.risk_tomorrow * (tomorrow & designs != 0) * in_time
        risk = max(0.0, min(1.0, risk + w.risk_unknown * (unknown & designs != 0)))
        wanted = spare & designs != 0
        own = (w.own_car_out if wanted else w.other_car_out) * outlook.cars[model] * reach * (1 - risk)
        given = w.rival_car_out * risk + w.spare_car_out * (1 - risk) * in_time * (
            (anyone & designs != 0) & (not wanted)
        )
        pushes.out[model] = own - given * (1 + size(untested & designs) / 4) + token * (state.demand_tokens[model] > 0)
