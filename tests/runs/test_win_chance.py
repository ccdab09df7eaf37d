import pytest

from kanbansim.bots.loading import load_bot
from kanbansim.compiler.records import duplicate
from kanbansim.notation.steps import steps_of
from kanbansim.simulation.match import Match
from kanbansim.simulation.win_chance import win_chances


def a_game(players, rules=None):
    match = Match.of(players, rules=rules)
    return match.rules, steps_of(match.rules, 5, 0, [load_bot("heuristic", players)] * players, 0)


@pytest.mark.parametrize(("players", "variant"), [(1, None), (2, "planner"), (4, None)])
def test_every_step_has_chances_and_the_end_has_the_result(players, variant):
    rules, steps = a_game(players, variant)
    for step in steps[::2]:
        untouched, chances = step.before.tobytes(), win_chances(step.before, rules)
        assert all(0 <= chance <= 1 for chance in chances) and step.before.tobytes() == untouched
        assert players == 1 or sum(chances) == pytest.approx(1)
    end = steps[-1].after
    assert win_chances(end, rules) == [float(end.players[seat].rank == 1) for seat in range(players)]


def test_more_pp_raise_a_seats_chance_whoever_is_to_act():
    """In the second half of a game. Early on the network takes little notice of PP, as the docs say."""
    rules, steps = a_game(4)
    for number, step in enumerate(steps[len(steps) // 2 : -60 : 7]):
        seat, richer = number % 4, duplicate(step.before)
        richer.players[seat].pp += 25
        assert win_chances(richer, rules)[seat] > win_chances(step.before, rules)[seat]
