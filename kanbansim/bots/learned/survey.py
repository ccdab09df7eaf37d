"""What the features of a position and of its actions share, worked out once for each decision."""

from typing import Annotated

from kanbansim.bots.expert.network import network_calendar
from kanbansim.bots.heuristic.calendar import Calendar, figures_moved
from kanbansim.bots.learned.wishes import Wishes
from kanbansim.compiler.bits import has, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.lanes import LANES, greater, lanes, lesser, put
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Bits, Ints, Reals, Record, dtype_of
from kanbansim.engine.gains import shifts_available
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import DESK, STATIONS_EACH, Rules
from kanbansim.engine.phases import in_turn
from kanbansim.engine.scoring import place_pp
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Department

NEAR = 4  # as the cost of a car: it is not on the test track, but next to an exit
TENTHS = 10
_ARRIVALS = 1000  # more than all the training steps of a game


class Survey(Record):
    wishes: Wishes
    calendar: Calendar
    stage: int
    soon: int
    weeks_left: int  # in tenths
    in_turn: bool
    shifts: int  # that the turn may still use
    can_assemble: bool
    moved: Bits  # the figures that stand where they work today
    forecast: float  # of the final lead, in PP
    achievements_met: int

    # By model
    designs: Annotated[Ints, MODELS]  # on the desk
    untested: Annotated[Ints, MODELS]
    cost: Annotated[Ints, MODELS]  # of claiming the cheapest, in shifts up to 3; or NEAR; or 0
    queued: Annotated[Ints, MODELS]
    rivals: Annotated[Ints, MODELS]  # who could claim one
    rivals_cars: Annotated[Ints, MODELS]
    rivals_upgrades: Annotated[Ints, MODELS]  # the most that one of those who could claim has made
    queued_designs: Bits
    rivals_desks: Bits
    early_desks: Bits  # of the rivals who would reach a new car first

    # By part
    needed: Annotated[Ints, PARTS]  # desk designs that show it
    lacking: Bits  # needed more often than stored
    stored: Bits

    # By department
    best_rival: Annotated[Ints, DEPARTMENTS]  # the step of the most trained
    clear_by: Annotated[Ints, DEPARTMENTS]  # steps, of being evaluated by Sandra: 0 or less if they would be
    visits_before: Annotated[Ints, DEPARTMENTS]
    at_stake: Annotated[Ints, DEPARTMENTS]  # the PP that hang on being evaluated there, if she comes in time
    place: Annotated[Ints, DEPARTMENTS]  # on the training track, from 0

    # By seat
    tracks_pp: Annotated[Ints, MAX_PLAYERS]  # what their places would score now
    effects_pp: Annotated[Reals, MAX_PLAYERS]  # what effects are yet to give them


class _Tracks(Record):
    """With a lane for each department."""

    progress: Annotated[Reals, MAX_PLAYERS, LANES]  # the greater is ahead: by step, and then by the later arrival
    ahead: Annotated[Reals, LANES]
    most: Annotated[Reals, LANES]
    clear_by: Annotated[Reals, LANES]


SURVEY, _TRACKS = dtype_of(Survey), dtype_of(_Tracks)


@kernel
def survey_position(survey: Survey, state: State, rules: Rules) -> None:
    clear(survey)
    calendar = survey.calendar
    network_calendar(calendar, state, rules)
    days, soon = calendar.days_left, calendar.meeting_soon
    survey.stage = int(days > 0.75) + int(days > 2.5) + int(days > 5.5) + int(days > 9)
    survey.soon = int(soon > 0.35) + int(soon > 0.6) + int(soon > 0.95)
    survey.weeks_left = int(min(calendar.weeks_left, 5.0) * TENTHS)
    survey.in_turn = in_turn(state)
    survey.shifts = shifts_available(state, rules) if survey.in_turn else 0
    survey.can_assemble = survey.shifts > 0 and has(state.turn.departments, Department.ASSEMBLY)
    survey.moved = figures_moved(state)
    _survey_models(survey, state, rules)
    player = state.players[state.seat]
    for part in range(PARTS):
        survey.needed[part] = size(player.desk & rules.part_designs[part])
        survey.lacking |= int(survey.needed[part] > player.parts[part]) << part
        survey.stored |= int(player.parts[part] > 0) << part
    _survey_training(survey, state, rules)


@kernel
def _survey_models(survey: Survey, state: State, rules: Rules) -> None:
    player, own = state.players[state.seat], state.workstations[state.seat]
    survey.wishes.usable_garages = usable_garages(player, rules)
    for seat in range(state.player_count):
        rival, theirs = state.players[seat], state.workstations[seat]
        if seat != state.seat:
            desk = rival.desk * (usable_garages(rival, rules) != 0)
            later_today = (theirs >= DESK - STATIONS_EACH) & (theirs > own)
            survey.rivals_desks |= desk
            survey.early_desks |= desk * (later_today | ((theirs >= STATIONS_EACH) & (theirs < own)))
            for model in range(MODELS):
                can_claim = desk & rules.model_designs[model] != 0
                upgrades = size(rival.upgraded & rules.model_designs[model]) * can_claim
                survey.rivals[model] += can_claim
                survey.rivals_upgrades[model] = max(survey.rivals_upgrades[model], upgrades)
                survey.rivals_cars[model] += rival.cars[model]
    for model in range(MODELS):
        survey.designs[model] = size(player.desk & rules.model_designs[model])
        survey.untested[model] = size(player.upgraded & ~player.testable & rules.model_designs[model])
        survey.wishes.owned |= int(player.cars[model] > 0) << model
    for place in range(MODELS, rules.place_count):
        if has(rules.last_plates, place) and state.conveyor[place] != NONE:
            survey.cost[state.conveyor[place]] = NEAR
    for place in range(state.queue_length - 1, -1, -1):
        car = state.queue[place]
        if car != NONE:
            survey.cost[car] = min(rules.claim_shifts[place], NEAR - 1)
            survey.queued[car] += 1
            survey.queued_designs |= rules.model_designs[car]


@kernel
def _survey_training(survey: Survey, state: State, rules: Rules) -> None:
    """All departments at once. An empty seat is on step 0, and so never ahead."""
    tracks, least, most = local(_TRACKS), lanes(rules.expert_step), lanes(0)
    for seat in range(MAX_PLAYERS):
        steps = lanes(state.players[seat].training)
        put(tracks.progress[seat], steps * _ARRIVALS + lanes(state.players[seat].arrival))
        if seat != state.seat and seat < state.worker_count:
            least, most = lesser(least, steps), greater(most, steps)
    for seat in range(state.player_count):
        own, ahead, pp = lanes(tracks.progress[seat]), lanes(0), lanes(0)
        for rival in range(MAX_PLAYERS):
            ahead = ahead + (lanes(tracks.progress[rival]) > own)
        for place in range(MAX_PLAYERS):
            pp = pp + (ahead == place) * place_pp(rules, place)
        pp = pp * (own >= _ARRIVALS)
        survey.tracks_pp[seat] = int(pp[0] + pp[1] + pp[2] + pp[3] + pp[4])
        if seat == state.seat:
            put(tracks.ahead, ahead)
    steps = lanes(state.players[state.seat].training)
    put(tracks.most, most)
    put(tracks.clear_by, most - steps if rules.sandra.nice else steps - least)
    for department in range(DEPARTMENTS):
        survey.best_rival[department], survey.place[department] = tracks.most[department], tracks.ahead[department]
        survey.clear_by[department] = tracks.clear_by[department]


@kernel
def standing(rules: Rules, step: int) -> int:
    """A training step as one of the printed track's: 3 is certified and 5 Expert, however long the track is."""
    if step >= rules.expert_step:
        return 5
    if step >= rules.certified_step:
        return max(3, 5 - (rules.expert_step - step))
    return max(0, 3 - (rules.certified_step - step))


@kernel
def wanted(survey: Survey, model: int) -> int:
    """Of a new car: 1 if the player could claim it, and 2 if that would also test a design or pay for a week."""
    if survey.designs[model] <= survey.queued[model] or not survey.wishes.usable_garages:
        return 0
    return 1 + int(survey.untested[model] > 0 or survey.designs[model] > survey.queued[model] + 1)


@kernel
def threat(survey: Survey, rules: Rules, model: int) -> int:
    """Of a new car: 1 if a rival could claim it, and 2 if before the player."""
    return int(survey.rivals[model] > 0) + int(survey.early_desks & rules.model_designs[model] != 0)
