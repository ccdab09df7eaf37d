"""The forecast of who gets which car. Its kernels run here as plain Python."""

import pytest

from kanbansim.bots.learned import race as racing
from kanbansim.bots.learned.race import OWN, RIVALS, TODAY, TOMORROW, Race
from kanbansim.bots.learned.survey import Survey, survey_position
from kanbansim.compiler.bits import has, lowest
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.state import Phase
from kanbansim.notation.steps import steps_of
from kanbansim.rules.terms import MODELS, WORKSTATION_NAMES
from kanbansim.simulation.match import Match
from tests.rules.scenario import bare


def read(state, rules):
    race, survey = blank(Race), blank(Survey)
    survey_position(survey, state, rules)
    racing.read_race(race, survey, state, rules)
    return race, survey


def cars_of(place, rules):
    return place.conveyor[MODELS : rules.place_count].tolist(), place.queue[: place.queue_length].tolist()


@pytest.fixture(scope="module")
def pushes():
    """From real games: the position before each part was provided, its model, and the position once the push ended."""
    match, found = Match.of(4, "heuristic"), []
    for deal in range(5):
        steps = steps_of(match.rules, 0, deal, match.bots * 4, deal)
        for number, step in enumerate(steps):
            verb, model, _, _ = decode(step.taken)
            if verb == Verb.PROVIDE:
                found.append((step.before, model, next(s.after for s in steps[number:] if s.after.phase != Phase.FORK)))
    assert len(found) > 50
    return match.rules, found


def test_every_push_of_the_engine_is_along_one_of_the_routes(pushes):
    rules, found = pushes
    for before, model, after in found:
        race, foreseen = read(before, rules)[0], []
        for route in rules.routes[: rules.route_count].tolist():
            if lowest(route) == model:
                floor = duplicate(race.floor)
                racing.provide_along(floor, rules, before.seat, route)
                foreseen.append(cars_of(floor, rules))
                for place in range(MODELS, rules.place_count):
                    shown = [car for car in range(MODELS) if has(floor.places[car], place)]
                    assert shown == [floor.conveyor[place]] * has(floor.filled, place)
        assert cars_of(after, rules) in foreseen


def test_the_routes_that_are_passed_over_would_bring_out_nothing(pushes, monkeypatch):
    rules, found = pushes
    races = [(read(before, rules)[0], before) for before, _, _ in found]

    def best():
        return [racing._best_roll_out(race.floor, race, state, rules, state.seat, 3) for race, state in races]

    quickly = best()
    monkeypatch.setattr(racing, "_promising_routes", lambda floor, rules, *_: (1 << int(rules.route_count)) - 1)
    assert quickly == best()
    assert any(pushed for _, pushed, _ in quickly)


@pytest.mark.parametrize(("station", "taker"), [("rnd_top", OWN), ("rnd_bottom", RIVALS), ("design_top", RIVALS)])
def test_a_car_that_two_could_claim_goes_to_the_one_who_works_first(station, taker):
    game = bare(2).set(queue=["truck"])
    game.you.set(desk=["truck/none"])
    game.rival.set(desk=["truck/motor"])
    game.morning("assembly top", "logistics top")
    state, rules = game.record, game.rules
    race, survey = read(state, rules)
    racing.seat_the_rest(race.floor, race, state, rules, WORKSTATION_NAMES.index(station))
    racing.play_out(race.floor, race, survey, state, rules)
    gains = race.floor.gains
    assert gains[taker, TODAY] > 0
    assert gains[1 - taker, TODAY] == gains[1 - taker, TOMORROW] == 0
