"""How the race for cars stands, and what each action would do to it."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned import position_features
from kanbansim.bots.learned.position import SLOTS, Slots
from kanbansim.bots.learned.race import (
    FLOOR,
    LATER,
    OWN,
    RIVALS,
    TODAY,
    TOMORROW,
    Floor,
    Race,
    finish_turn,
    play_out,
    provide_along,
    push_along,
    read_race,
    seat_the_rest,
    take_car,
    work_in,
)
from kanbansim.bots.learned.sheet import Sheet, amount
from kanbansim.bots.learned.survey import Survey
from kanbansim.compiler.bits import below, bit, has, lowest
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Bits, Record, dtype_of
from kanbansim.compiler.vectors import cell
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.design import design_at
from kanbansim.engine.layout import FIRST_EXIT, Rules
from kanbansim.engine.state import Phase, State
from kanbansim.rules.terms import MODELS, NONE

_MOVE, _END, _WAIT, _PROVIDE, _FORK, _CLAIM, _UPGRADE, _SELECT, _NAME = range(9)  # what an action does, for the race
_STOP, _GO_ON = range(2)  # after a push


class Outcomes(Record):
    """Of a decision's actions. Those that do the same, such as providing one part or another, share theirs."""

    known: Bits
    floors: Annotated[Sequence[Floor], MODELS + 2]


OUTCOMES = dtype_of(Outcomes)


@kernel
def describe_race(slots: Slots, race: Race, survey: Survey, state: State, rules: Rules) -> None:
    read_race(race, survey, state, rules)
    expected = race.expected
    copy_into(expected, race.floor)
    if state.phase == Phase.SELECTION:
        seat_the_rest(expected, race, state, rules, NONE)
    elif state.phase == Phase.FORK:
        _take_fork(expected, race, survey, state, rules, 0)
    elif survey.in_turn:
        finish_turn(expected, race, state, rules)
    if state.phase != Phase.FORK:
        play_out(expected, race, survey, state, rules)
    own, rivals = expected.gains[OWN], expected.gains[RIVALS]
    soon, later = (own[TODAY] + own[TOMORROW] + 4) // 5, (own[LATER] + 7) // 8
    slots.rows[SLOTS - 2] = cell(position_features.OWN_RACE, soon, later, survey.stage)
    soon, later = (rivals[TODAY] + rivals[TOMORROW] + 7) // 8, (rivals[LATER] + 11) // 12
    slots.rows[SLOTS - 3] = cell(position_features.RIVALS_RACE, soon, later, survey.stage)


@kernel
def describe_racing(
    sheet: Sheet, outcomes: Outcomes, race: Race, survey: Survey, state: State, rules: Rules, action: int
) -> None:
    verb, first, second, _ = decode(action)
    what, detail, shared = NONE, first, NONE
    if verb == Verb.WORKSTATION:
        what = _MOVE
    elif verb == Verb.END_TURN:
        what = _END
    elif verb == Verb.TRAIN and not second:
        what, shared = _WAIT, MODELS + 1
    elif verb == Verb.PROVIDE:
        what, shared = _PROVIDE, first
    elif verb == Verb.FORK:
        what = _FORK
    elif verb == Verb.CLAIM:
        what = _CLAIM
    elif verb == Verb.UPGRADE:
        what, detail = _UPGRADE, rules.design_model[first]
        shared = detail
    elif verb == Verb.SELECT_DESIGN or verb == Verb.STARTING_DESIGN or verb == Verb.GAIN_DESIGN:
        what, detail = _SELECT, rules.design_model[design_at(state, first)]
        shared = detail
    elif verb == Verb.NAME_DEPARTMENT:
        what = _NAME
    if what == NONE:
        return
    floor = outcomes.floors[MODELS if shared == NONE else shared]
    if shared == NONE or not has(outcomes.known, shared):
        outcomes.known |= 0 if shared == NONE else bit(shared)
        _play(floor, race, survey, state, rules, what, detail)
    for whose in range(2):
        for when in range(LATER + 1):
            change = floor.gains[whose, when] - race.expected.gains[whose, when]
            amount(sheet, cell(f.RACE_PP, what, whose, when), change)


@kernel
def _play(floor: Floor, race: Race, survey: Survey, state: State, rules: Rules, what: int, detail: int) -> None:
    seat = state.seat
    if what == _PROVIDE:
        _provide(floor, race, survey, state, rules, detail)
        return
    if what == _FORK:
        _take_fork(floor, race, survey, state, rules, detail)
        return
    copy_into(floor, race.floor)
    if what == _MOVE:
        seat_the_rest(floor, race, state, rules, detail)
    elif what == _NAME:
        work_in(floor, race, state, rules, seat, bit(detail), floor.shifts)
    elif what != _END:
        if what == _WAIT:
            _spend(floor, state, rules.train_shifts)
        elif what == _CLAIM:
            take_car(floor, race, state, seat, detail, TODAY)
            _spend(floor, state, rules.claim_shifts[detail])
        elif what == _UPGRADE:
            floor.holds[seat, detail] -= 1
            _spend(floor, state, rules.upgrade_shifts)
        else:
            floor.holds[seat, detail] += 1
            _spend(floor, state, rules.select_shifts * (state.phase == Phase.TURN))
        if survey.in_turn:
            finish_turn(floor, race, state, rules)
    play_out(floor, race, survey, state, rules)


@kernel
def _spend(floor: Floor, state: State, shifts: int) -> None:
    floor.shifts -= shifts
    floor.banked[state.seat] -= max(0, shifts - state.turn.workstation_shifts)


@kernel
def _provide(best: Floor, race: Race, survey: Survey, state: State, rules: Rules, model: int) -> None:
    floor, tried = local(FLOOR), 0
    for number in range(rules.route_count):
        route = int(rules.routes[number])
        moved = _moved(race.floor, route)
        if has(route, model) and (tried == 0 or moved != tried):
            copy_into(floor, race.floor)
            provide_along(floor, rules, state.seat, route)
            _spend(floor, state, rules.provide_shifts)
            _keep_best(best, floor, race, survey, state, rules, tried == 0)
            tried = moved


@kernel
def _take_fork(best: Floor, race: Race, survey: Survey, state: State, rules: Rules, turning: int) -> None:
    floor, fork, tried = local(FLOOR), state.turn.car_place, 0
    to = rules.turning[fork] if turning else rules.straight[fork]
    copy_into(best, race.floor)  # in case the way is not among the routes that were listed
    for number in range(rules.route_count):
        route = int(rules.routes[number])
        rest = route & ~below(fork + 1)
        is_that_way = (
            has(route, fork) and has(route, state.turn.model) and lowest(rest | bit(FIRST_EXIT)) == min(to, FIRST_EXIT)
        )
        if is_that_way and (tried == 0 or _moved(race.floor, rest) | 1 != tried):
            copy_into(floor, race.floor)
            floor.filled |= bit(state.turn.model)  # its new car comes when the push is over
            push_along(floor, rules, state.turn.car, rest)
            _keep_best(best, floor, race, survey, state, rules, tried == 0)
            tried = _moved(race.floor, rest) | 1


@kernel
def _moved(floor: Floor, route: int) -> int:
    """The places that a push along it changes: those up to its first empty one."""
    holes = route & ~floor.filled
    return route & (holes ^ holes - 1)


@kernel
def _keep_best(
    best: Floor, floor: Floor, race: Race, survey: Survey, state: State, rules: Rules, is_first: bool
) -> None:
    """Of stopping after a push, and of going on to bring out a car."""
    trial = local(FLOOR)
    for then in range(_GO_ON + 1):
        copy_into(trial, floor)
        if then == _GO_ON:
            finish_turn(trial, race, state, rules)
            if trial.parts[state.seat] == floor.parts[state.seat]:
                return
        play_out(trial, race, survey, state, rules)
        if (is_first and then == _STOP) or _lead(trial, state) > _lead(best, state):
            copy_into(best, trial)


@kernel
def _lead(floor: Floor, state: State) -> int:
    """In sixths of a PP. A later car counts half, and a part that is kept as much as 2 PP."""
    own, rivals = floor.gains[OWN], floor.gains[RIVALS]
    theirs = (2 * (rivals[TODAY] + rivals[TOMORROW]) + rivals[LATER]) * 3 // max(1, state.player_count - 1)
    return 6 * (own[TODAY] + own[TOMORROW]) + 3 * own[LATER] - theirs + 12 * int(floor.parts[state.seat])
