"""The network's quick opinion of some actions: its first thought, and what it expects two days on."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.learned.policy import Thought, list_candidates, think
from kanbansim.bots.learned.search import SearchingMind, follow
from kanbansim.bots.learned.seating import learned_minds
from kanbansim.bots.loading import Bot
from kanbansim.compiler.jit import entry
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Reals, Record, blank, blanks
from kanbansim.engine.actions import MAX_ACTIONS, Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import STATE, State
from kanbansim.simulation.playouts import choices_of


class _Lines(Record):
    worth: Annotated[Reals, MAX_ACTIONS]


@entry
def _look_ahead(
    state: State, rules: Rules, tried: Choices, own: SearchingMind, seed: int, lines: Sequence[_Lines]
) -> None:
    sample, line = local(STATE), local(STATE)
    for number in range(len(lines)):
        copy_into(sample, state)
        reshuffle(sample, rules, state.seat, mix(seed, number))
        for choice in range(tried.count):
            copy_into(line, sample)
            playout = 1 + number * MAX_ACTIONS + choice
            lines[number].worth[choice] = follow(line, rules, own, tried.actions[choice], playout)


class Lookahead:
    """Of one position, by a learned bot's network, which sees only what the acting seat may see."""

    def __init__(self, bot: Bot, state: State, rules: Rules) -> None:
        searching = bot.changed(budget=1, noise=0.0)
        self._minds = learned_minds(bot.name, searching.parameters, int(state.player_count))[1]
        self._bot, self._state, self._rules = bot, state, rules  # the mind holds only the address of the bot's network

    def scores(self, legal: Sequence[int]) -> dict[int, float]:
        """The log odds of each action that the network would consider, against its favourite, which comes first."""
        thought, mind = blank(Thought), self._minds[0].mind
        list_candidates(thought, self._state, self._rules, choices_of(legal), mind, 0)
        think(thought, self._state, self._rules, mind)
        count = thought.candidates.count
        actions, scores = thought.candidates.actions[:count], thought.scores[:count]
        return {int(actions[each]): float(scores[each] - scores.max()) for each in np.argsort(-scores, kind="stable")}

    def worths(self, actions: Sequence[int], seed: int, reshuffles: int) -> NDArray[np.float64]:
        """The seat's expected reward in PP, with a row for each reshuffle and a column for each action."""
        lines = blanks(_Lines, reshuffles)
        _look_ahead(self._state, self._rules, choices_of(actions), self._minds[0], seed, lines)
        return lines["worth"][:, : len(actions)]
