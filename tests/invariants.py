"""Random play that checks the invariants after every step."""

import random
from collections import Counter
from typing import NamedTuple

from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices, Verb
from kanbansim.engine.game import legal_actions, new_game, step
from kanbansim.engine.invariants import check_invariants
from kanbansim.engine.packing import pack
from kanbansim.engine.state import State

# How likely each kind of action is. Even play spends much of its time ending turns and recycling.
EVEN = dict.fromkeys(Verb, 1)
BUSY = EVEN | {
    Verb.END_TURN: 0.02,
    Verb.RECYCLE: 0.05,
    Verb.KANBAN_ORDER: 0.5,
    Verb.NAME_DEPARTMENT: 5,
    Verb.CLAIM: 100,
    Verb.UPGRADE: 30,
    Verb.PASS: 0.3,
}

# No rule set of these tests allows a longer day: four turns and a meeting, with the choices of its effects.
MOST_STEPS_A_DAY = 2000


class Played(NamedTuple):
    state: State
    verbs: Counter
    pauses: set


def play_checked(rule_set, players, seed, deal, weights=BUSY):
    """Play a game at random to its end, checking after every step, forced ones too."""
    rules, state, choices = pack(rule_set, players), blank(State), blank(Choices)
    chooser, verbs, pauses = random.Random(f"{seed} {deal}"), Counter(), set()
    new_game(state, rules, choices, seed, deal)
    for _ in range(MOST_STEPS_A_DAY * (rules.last_day + 1)):
        check_invariants(state, rules, choices)
        actions = choices["actions"][: choices["count"]].tolist()
        if not actions:
            return Played(state, verbs, pauses)
        (action,) = chooser.choices(actions, [weights[action & 255] for action in actions])
        verbs[Verb(action & 255)] += 1
        pauses.add(int(state["pause"]))
        step(state, rules, action)
        legal_actions(state, rules, choices)
    raise AssertionError("the game does not end")
