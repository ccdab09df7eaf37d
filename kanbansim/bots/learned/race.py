"""The race for cars, played out roughly to tomorrow's claims.

Cars decide most games, and who gets one turns on the order of work. So the bot asks what each of its actions does to
this forecast, in which everyone simply takes the best car that they can: it is no search, and uses no network.
"""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.learned.position import display_of
from kanbansim.bots.learned.survey import TENTHS, Survey
from kanbansim.bots.learned.wishes import CAR
from kanbansim.bots.learned.worth import wished_pp
from kanbansim.compiler.bits import below, bit, has, highest, lowest, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import clear
from kanbansim.compiler.records import Bits, Bytes, Ints, Long, Longs, Record, dtype_of
from kanbansim.engine.assembly import parts_accepted
from kanbansim.engine.chance import mix
from kanbansim.engine.day import figures_today, stations_of
from kanbansim.engine.layout import DESK, FIRST_EXIT, STATIONS_EACH, Rules
from kanbansim.engine.phases import after_work
from kanbansim.engine.sandra import sandra_next_department
from kanbansim.engine.scoring import week_pp_per_car
from kanbansim.engine.state import SANDRA, State
from kanbansim.rules.limits import MAX_PLAYERS, MAX_QUEUE
from kanbansim.rules.terms import MODELS, NONE, PARTS, Department

OWN, RIVALS = range(2)
TODAY, TOMORROW, LATER = range(3)  # when a car is claimed. A later one is brought out tomorrow.
IDLE = Department.LOGISTICS * STATIONS_EACH  # a workstation that has no part in the race
_REMEMBERED = 62  # as many as a set holds
_GARAGE_PP, _PUSH_PP = 3, 3  # roughly: what a garage's tile gives, and what a part and a shift cost
_RND, _ASSEMBLY = Department.RND.value, Department.ASSEMBLY.value
_DESIGN, _ADMINISTRATION = Department.DESIGN.value, Department.ADMINISTRATION.value


class Floor(Record):
    """All that changes as the race is played out."""

    pushed: Long  # a hash of the pushes so far
    filled: Bits  # the places of the conveyor that hold a car
    on_display: Bits  # the models with a design there
    shifts: int  # that the player at work may still use
    queue_length: int
    places: Annotated[Longs, MODELS]  # of the conveyor, that hold each model
    gains: Annotated[Ints, 2, 3]  # in PP, by whose and when
    holds: Annotated[Bytes, MAX_PLAYERS, MODELS]  # designs
    garages: Annotated[Bytes, MAX_PLAYERS]  # that are free
    banked: Annotated[Bytes, MAX_PLAYERS]
    parts: Annotated[Bytes, MAX_PLAYERS]  # with Vouchers
    stations: Annotated[Bytes, MAX_PLAYERS]  # today's
    room: Annotated[Bytes, 2, MODELS]  # the parts that could go to each model, by whose
    conveyor: Annotated[Bytes, FIRST_EXIT]
    queue: Annotated[Bytes, MAX_QUEUE]


class _RollOut(Record):
    question: Long
    route: int
    pushes: int
    pp: int


class _RollOuts(Record):
    """Most actions leave the same players wanting the same cars, so the same questions come up again and again."""

    answers: Annotated[Sequence[_RollOut], _REMEMBERED]
    known: Bits


class Race(Record):
    floor: Floor  # as things stand
    expected: Floor  # played out from there
    worth: Annotated[Ints, MAX_PLAYERS, MODELS]  # of a car, in PP
    is_run: bool
    has_tomorrow: bool
    roll_outs: _RollOuts


FLOOR, RACE = dtype_of(Floor), dtype_of(Race)


@kernel
def read_race(race: Race, survey: Survey, state: State, rules: Rules) -> None:
    floor, shown = race.floor, display_of(state, rules)
    clear(floor)
    floor.shifts, race.has_tomorrow = survey.shifts, survey.calendar.days_left > 0.4
    for place in range(rules.place_count):
        car = floor.conveyor[place] = state.conveyor[place]
        floor.filled |= int(car != NONE) << place
        floor.places[max(0, car)] |= int(car != NONE) << place
    floor.queue_length = state.queue_length
    for place in range(state.queue_length):
        floor.queue[place] = state.queue[place]
    for seat in range(state.player_count):
        _read_player(race, survey, state, rules, seat)
    for model in range(MODELS):
        floor.on_display |= int(shown & rules.model_designs[model] != 0) << model
        race.worth[state.seat, model] += wished_pp(survey, CAR + model)
    _read_room(floor, survey, state, rules)
    race.roll_outs.known = 0


@kernel
def _read_player(race: Race, survey: Survey, state: State, rules: Rules, seat: int) -> None:
    floor, player = race.floor, state.players[seat]
    floor.garages[seat] = rules.open_garages + has(player.certified, Department.ASSEMBLY) - size(player.parked)
    floor.banked[seat], floor.parts[seat] = min(player.banked_shifts, 99), min(player.stored + player.vouchers, 99)
    floor.stations[seat] = IDLE if state.workstations[seat] == NONE else state.workstations[seat]
    for model in range(MODELS):
        floor.holds[seat, model] = size(player.desk & rules.model_designs[model])
        weeks = week_pp_per_car(state, rules, player, model) * survey.weeks_left // TENTHS
        race.worth[seat, model] = rules.models[model].value + weeks + _GARAGE_PP
    for design in members(player.upgraded & ~player.testable):
        race.worth[seat, rules.design_model[design]] += rules.part_values[state.part_steps[rules.design_part[design]]]


@kernel
def _read_room(floor: Floor, survey: Survey, state: State, rules: Rules) -> None:
    """Only for the acting player does it matter which parts they have."""
    vouchers = min(state.players[state.seat].vouchers, PARTS)
    at_hand = survey.stored | state.recycling * (survey.stored & ~state.recycling != 0)
    for model in range(MODELS):
        spaces, present = rules.models[model].assembly_spaces, state.assembly[model]
        is_full = size(present) == spaces
        present *= not is_full  # it is emptied when anyone begins work there
        accepted, room = parts_accepted(state, model, present), spaces - size(present)
        fitting = size(accepted & at_hand) + vouchers
        floor.room[RIVALS, model] = room
        floor.room[OWN, model] = room if fitting >= size(accepted) else min(room, fitting)
        floor.room[OWN, model] *= not (is_full and survey.can_assemble)


@kernel
def push_along(floor: Floor, rules: Rules, car: int, places: int) -> None:
    floor.pushed = mix(floor.pushed, places * MODELS + car)
    for place in members(places):
        floor.places[car] ^= bit(place)
        car, floor.conveyor[place] = int(floor.conveyor[place]), car
        if car == NONE:
            floor.filled |= bit(place)
            return
        floor.places[car] ^= bit(place)
    if floor.queue_length == rules.queue_limit:
        floor.queue[0] = NONE
        _close_queue(floor)
    floor.queue[floor.queue_length] = car
    floor.queue_length += 1


@kernel
def _close_queue(floor: Floor) -> None:
    length = 0
    for place in range(floor.queue_length):
        floor.queue[length] = floor.queue[place]
        length += floor.queue[place] != NONE
    floor.queue_length = length


@kernel
def provide_along(floor: Floor, rules: Rules, seat: int, route: int) -> None:
    model = lowest(route)
    floor.pushed = mix(floor.pushed, model)
    floor.parts[seat] -= 1
    floor.room[OWN, model] -= 1
    floor.room[RIVALS, model] -= 1
    if has(floor.filled, model):
        push_along(floor, rules, model, route & ~bit(model))


@kernel
def take_car(floor: Floor, race: Race, state: State, seat: int, place: int, when: int) -> None:
    model = floor.queue[place]
    floor.gains[int(seat != state.seat), when] += race.worth[seat, model]
    floor.holds[seat, model] -= 1
    floor.garages[seat] -= 1
    floor.queue[place] = NONE


@kernel
def _best_claim(floor: Floor, race: Race, rules: Rules, seat: int, shifts: int) -> int:
    """Its place in the queue, or NONE."""
    best, best_pp = NONE, -1
    for place in range(floor.queue_length if floor.garages[seat] > 0 else 0):
        model = floor.queue[place]
        affordable = model != NONE and floor.holds[seat, model] > 0 and rules.claim_shifts[place] <= shifts
        if affordable and race.worth[seat, model] > best_pp:
            best, best_pp = place, race.worth[seat, model]
    return best


@kernel
def _claim(floor: Floor, race: Race, state: State, rules: Rules, seat: int, shifts: int, when: int) -> bool:
    place = _best_claim(floor, race, rules, seat, shifts)
    if place == NONE:
        return False
    while place != NONE:
        take_car(floor, race, state, seat, place, when)
        shifts -= rules.claim_shifts[place]
        place = _best_claim(floor, race, rules, seat, shifts)
    _close_queue(floor)
    return True


@kernel
def _wanted_models(floor: Floor, seat: int) -> int:
    """Those for which they hold a design beyond what the queue offers."""
    wanted = 0
    for model in range(MODELS):
        wanted |= int(floor.holds[seat, model] > 0) << model
    for place in range(floor.queue_length):
        model = floor.queue[place]
        if model != NONE and floor.holds[seat, model] == 1:
            wanted &= ~bit(model)
    return wanted * (floor.garages[seat] > 0)


@kernel
def _promising_routes(floor: Floor, rules: Rules, wanted: int, pushes: int) -> int:
    """Those along which so many pushes bring out a wanted car. Few do, and this finds them without a branch."""
    places = promising = 0
    for model in range(MODELS):
        places |= floor.places[model] * has(wanted, model)
    for number in range(rules.route_count):
        route = int(rules.routes[number])
        up_to_car = below(highest(route & places) + 1)
        promising |= int((up_to_car > below(MODELS)) & (size(route & ~(floor.filled & up_to_car)) < pushes)) << number
    return promising


@kernel
def _best_roll_out(floor: Floor, race: Race, state: State, rules: Rules, seat: int, shifts: int) -> tuple[int, ...]:
    """The route that brings out the most for them, the pushes that it takes, and those cars' worth."""
    most = min(int(floor.parts[seat]), shifts if rules.provide_shifts == 1 else shifts // rules.provide_shifts)
    wanted = _wanted_models(floor, seat) if most > 0 else 0
    if not wanted:
        return 0, 0, 0
    question, roll_outs = int(floor.pushed) ^ ((most << MODELS | wanted) * MAX_PLAYERS + seat), race.roll_outs
    place = ((question & 0xFFFF) * 40_503 & 0xFFFF) * _REMEMBERED >> 16  # Fibonacci hashing
    answer = roll_outs.answers[place]
    if not (has(roll_outs.known, place) and answer.question == question):
        answer.route, answer.pushes, answer.pp = _search_routes(floor, race, state, rules, seat, wanted, most)
        answer.question, roll_outs.known = question, roll_outs.known | bit(place)
    return int(answer.route), int(answer.pushes), int(answer.pp)


@kernel
def _search_routes(
    floor: Floor, race: Race, state: State, rules: Rules, seat: int, wanted: int, most: int
) -> tuple[int, int, int]:
    best_route = best_pushes = best_pp = 0
    for number in members(_promising_routes(floor, rules, wanted, most)):
        route = int(rules.routes[number])
        model, cars = lowest(route), route & floor.filled & ~below(MODELS)
        pushes, pp, still_wanted = size(route & ~floor.filled), 0, wanted
        limit = min(most, int(floor.room[int(seat != state.seat), model])) * has(floor.filled, model)
        while cars and pushes < limit:
            front = highest(cars)
            car, cars, pushes = floor.conveyor[front], cars & ~bit(front), pushes + 1
            pp, still_wanted = pp + race.worth[seat, car] * has(still_wanted, car), still_wanted & ~bit(car)
            if pp - _PUSH_PP * pushes > best_pp - _PUSH_PP * best_pushes:
                best_route, best_pushes, best_pp = route, pushes, pp
    return best_route, best_pushes, best_pp


@kernel
def _assemble(floor: Floor, race: Race, state: State, rules: Rules, seat: int, shifts: int) -> None:
    route, pushes, _ = _best_roll_out(floor, race, state, rules, seat, shifts)
    for _ in range(pushes):
        provide_along(floor, rules, seat, route)


@kernel
def _select(floor: Floor, race: Race, seat: int) -> None:
    """A design for the best car in the queue that they have none for."""
    best, best_pp = NONE, -1
    for place in range(floor.queue_length):
        model = floor.queue[place]
        is_new = model != NONE and has(floor.on_display, model) and floor.holds[seat, model] == 0
        if is_new and race.worth[seat, model] > best_pp:
            best, best_pp = model, race.worth[seat, model]
    if best != NONE:
        floor.holds[seat, best] += 1


@kernel
def _shifts_at(floor: Floor, rules: Rules, seat: int, station: int) -> int:
    return min(rules.workstation_shifts[station] + int(floor.banked[seat]), rules.most_shifts)


@kernel
def work_in(floor: Floor, race: Race, state: State, rules: Rules, seat: int, departments: int, shifts: int) -> None:
    """From Administration, a claim comes before any other work."""
    if has(departments, _RND) and _claim(floor, race, state, rules, seat, shifts, TODAY):
        return
    if has(departments, _ASSEMBLY):
        _assemble(floor, race, state, rules, seat, shifts)
    elif has(departments, _DESIGN) and shifts >= rules.select_shifts:
        _select(floor, race, seat)


@kernel
def finish_turn(floor: Floor, race: Race, state: State, rules: Rules) -> None:
    is_unnamed = state.turn.departments == bit(_ADMINISTRATION)
    work_in(floor, race, state, rules, state.seat, bit(_RND) if is_unnamed else state.turn.departments, floor.shifts)


@kernel
def seat_the_rest(floor: Floor, race: Race, state: State, rules: Rules, station: int) -> None:
    """The acting player goes to `station`, and those who have yet to move go where a car is to be had."""
    occupied = state.occupied & ~_as_set(state.workstations[state.seat]) | _as_set(station)
    floor.stations[state.seat] = IDLE if station == NONE else station
    for place in range(state.order_index + 1, figures_today(state)):
        figure = state.order[place]
        here = state.workstations[figure]
        occupied &= ~_as_set(here)
        if figure == SANDRA:
            free = stations_of(sandra_next_department(state, rules)) & ~occupied
            occupied |= (free & -free) * (free < bit(DESK - STATIONS_EACH))
        elif figure < state.player_count:
            free = ~occupied & ~(0 if here == NONE else stations_of(here // STATIONS_EACH))
            chosen = _likely_station(floor, race, state, rules, figure, free)
            floor.stations[figure], occupied = chosen, occupied | bit(chosen)


@kernel
def _as_set(station: int) -> int:
    """Empty for NONE."""
    return bit(station + 1) >> 1


@kernel
def _likely_station(floor: Floor, race: Race, state: State, rules: Rules, seat: int, free: int) -> int:
    for station in members(free & (stations_of(_RND) | stations_of(_ADMINISTRATION))):
        if _best_claim(floor, race, rules, seat, _shifts_at(floor, rules, seat, station)) != NONE:
            return station
    for station in members(free & stations_of(_ASSEMBLY)):
        if _best_roll_out(floor, race, state, rules, seat, _shifts_at(floor, rules, seat, station))[1]:
            return station
    return IDLE


@kernel
def play_out(floor: Floor, race: Race, survey: Survey, state: State, rules: Rules) -> None:
    """From the end of any turn under way."""
    done = int(floor.stations[state.seat]) if survey.in_turn else DESK if after_work(state) or state.day == 0 else NONE
    order = 0  # of work, and so of tomorrow's selection: a set of station * MAX_PLAYERS + seat
    for seat in range(state.player_count):
        order |= bit(int(floor.stations[seat]) * MAX_PLAYERS + seat)
    _close_queue(floor)
    for each in members(order & ~below((done + 1) * MAX_PLAYERS)):
        station, seat = each // MAX_PLAYERS, each % MAX_PLAYERS
        department = station // STATIONS_EACH
        departments = bit(_RND) | bit(_ASSEMBLY) if department == _ADMINISTRATION else bit(department)
        work_in(floor, race, state, rules, seat, departments, _shifts_at(floor, rules, seat, station))
    if race.has_tomorrow:
        _play_tomorrow(floor, race, state, rules, order)


@kernel
def _play_tomorrow(floor: Floor, race: Race, state: State, rules: Rules, order: int) -> None:
    """Nobody stays in a department, so those in R&D today can claim only from Administration."""
    station = _RND * STATIONS_EACH
    for each in members(order & ~_workers_in(_RND) if floor.queue_length else 0):
        seat = each % MAX_PLAYERS
        is_open = station < (_RND + 1) * STATIONS_EACH
        if is_open and _claim(floor, race, state, rules, seat, _shifts_at(floor, rules, seat, station), TOMORROW):
            station, order = station + 1, order & ~bit(each)
    for each in members(order & ~_workers_in(_ADMINISTRATION) if floor.queue_length else 0):
        seat = each % MAX_PLAYERS
        if _claim(floor, race, state, rules, seat, _shifts_at(floor, rules, seat, DESK - 1), TOMORROW):
            order &= ~bit(each)
    for each in members(order & ~_workers_in(_ASSEMBLY)):
        seat = each % MAX_PLAYERS
        shifts = _shifts_at(floor, rules, seat, _ASSEMBLY * STATIONS_EACH)
        _, pushes, pp = _best_roll_out(floor, race, state, rules, seat, shifts)
        if pushes:
            floor.gains[int(seat != state.seat), LATER] += pp - _PUSH_PP * pushes
            return


@kernel
def _workers_in(department: int) -> int:
    """Their bits in an order of work."""
    return below(STATIONS_EACH * MAX_PLAYERS) << department * STATIONS_EACH * MAX_PLAYERS
