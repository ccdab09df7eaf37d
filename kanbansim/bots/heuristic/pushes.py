"""What pushing the conveyor is worth, which depends most on who would get the car that rolls out."""

from typing import Annotated

from kanbansim.bots.heuristic.calendar import figures_moved
from kanbansim.bots.heuristic.gains import gain_worth
from kanbansim.bots.heuristic.outlook import Outlook, speech_price
from kanbansim.compiler.bits import has
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.lanes import LaneField, common, greater, lanes, lesser, put, where
from kanbansim.compiler.records import Reals, Record, dtype_of
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import DESK, FIRST_EXIT, STATIONS_EACH, Rules
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.terms import NONE


class PushWorth(Record):
    out: LaneField  # of rolling out each model, less the exit's gain
    onward: Annotated[Reals, FIRST_EXIT]  # of pushing on the car at each place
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
        return pushes.out[car] + gain_worth(outlook, state, rules, rules.exit_gains[to - FIRST_EXIT])
    return pushes.onward[to] + pushes.advance * pushes.out[car] * (rules.straight[to] >= FIRST_EXIT)


@kernel
def _appraise_cars_out(pushes: PushWorth, outlook: Outlook, state: State, rules: Rules, workstation: int) -> None:
    player, w, designs, moved = state.players[state.seat], outlook.w, rules.model_designs, figures_moved(state)
    today = tomorrow = unknown = anyone = untested = 0  # the desk designs of rivals who could claim before the player
    for seat in range(MAX_PLAYERS):
        rival, theirs = state.players[seat], state.workstations[seat]
        claims = (seat != state.seat) & (seat < state.player_count) & (usable_garages(rival, rules) != 0)
        desk, in_administration = rival.desk * claims, theirs >= DESK - STATIONS_EACH
        anyone |= desk
        untested |= (rival.upgraded & ~rival.testable) * claims
        unknown |= desk * (not has(moved, seat)) * (not in_administration)
        today |= desk * has(moved, seat) * (theirs > workstation) * in_administration
        tomorrow |= desk * has(moved, seat) * (theirs <= workstation) * (theirs >= STATIONS_EACH)
    spare = player.desk  # those not yet spoken for by a car on the test track
    for place in range(state.queue_length):
        matching = spare & designs[state.queue[place]]
        spare ^= matching & -matching
    token, in_time = speech_price(outlook, state), min(1.0, outlook.calendar.days_left)
    reach = in_time * (usable_garages(player, rules) != 0) * max(0.0, 1 - w.long_queue * state.queue_length)
    risk = w.risk_today * (common(designs, today) > 0) + w.risk_tomorrow * (common(designs, tomorrow) > 0) * in_time
    risk = greater(0.0, lesser(1.0, risk + w.risk_unknown * (common(designs, unknown) > 0)))
    wanted = common(designs, spare) > 0
    own = where(wanted, w.own_car_out, w.other_car_out) * lanes(outlook.cars) * reach * (1 - risk)
    unwanted = where(wanted, 0, common(designs, anyone) > 0)
    given = w.rival_car_out * risk + w.spare_car_out * (1 - risk) * in_time * unwanted
    out = own - given * (1 + common(designs, untested) / 4) + token * (lanes(state.demand_tokens) > 0)
    put(pushes.out, out + lanes(outlook.wishes.roll_outs))
