"""How a better move goes on: one action alone, such as naming a department, often says little."""

from itertools import takewhile

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import Choices, Verb
from kanbansim.engine.game import apply
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.phases import in_turn
from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.studies.coach.analyser import Analyser

_RESHUFFLES = 6


def continuation(analyser: Analyser, notation: Notation, state: State, action: int) -> list[str]:
    """The rest of the turn as the network would play it, as far as that is the same whatever is hidden."""
    lines = [_rest_of_turn(analyser, notation, state, action, key) for key in range(_RESHUFFLES)]
    return [names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*lines, strict=False))]


def _rest_of_turn(analyser: Analyser, notation: Notation, start: State, action: int, key: int) -> list[str]:
    state, choices, rules, names = duplicate(start), blank(Choices), analyser.match.rules, []
    roster = Roster([analyser.network.changed(noise=0.0, budget=0)], analyser.match.players)
    seating = roster.seating([0] * analyser.match.players)
    reshuffle(state, rules, start.seat, key)
    apply(state, rules, choices, action)
    while in_turn(start) and in_turn(state) and (state.day, state.seat) == (start.day, start.seat):
        action = ask(seating, state, rules, choices)
        names += [] if action == Verb.END_TURN else [notation.action(state, action).name]
        apply(state, rules, choices, action)
    return names
