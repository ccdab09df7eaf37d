"""The learned bot with search: it tries its likelier actions on copies of the game with all hidden things reshuffled.

The network plays every seat along a line, and its own expected rewards there judge the line. Its first thought still
counts: the search must find an action clearly better before it overrules a much likelier one.
"""

from typing import Annotated

from kanbansim.bots.learned.candidates import Swaps, remember
from kanbansim.bots.learned.forecast import reward
from kanbansim.bots.learned.policy import (
    THOUGHT,
    LearnedMind,
    Thought,
    best_action,
    choose_learned,
    expected_reward,
    is_opening,
    list_candidates,
    think,
    weigh,
)
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Ints, Reals, Record, dtype_of
from kanbansim.engine.actions import CHOICES, Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.game import apply
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import STATE, State

_MOST_TRIED = 4
_TEMPERATURE, _LEAST_CHANCE = 1.5, 0.04  # an action is tried if it is that likely at that temperature
_DAYS = 2  # that a line looks ahead
_MEMORY = 0.7  # the weight that each judgement along a line leaves for the later ones
_SCORE_PP = 0.4  # what one point of an action's first score counts against its lines
_SWAPS = dtype_of(Swaps)


class SearchingMind(Record):
    mind: LearnedMind
    budget: int
    nodes: int  # the positions judged for this decision


class _Trials(Record):
    count: int
    candidates: Annotated[Ints, _MOST_TRIED]
    totals: Annotated[Reals, _MOST_TRIED]


_TRIALS = dtype_of(_Trials)


@entry
def choose_searching(state: State, rules: Rules, choices: Choices, own: SearchingMind, luck: int, playout: int) -> int:
    thought, trials, mind = local(THOUGHT), local(_TRIALS), own.mind
    list_candidates(thought, state, rules, choices, mind, playout)
    if thought.candidates.count == 1 or is_opening(state):
        return choose_learned(state, rules, choices, mind, luck, playout)
    think(thought, state, rules, mind)
    _pick_trials(trials, thought)
    sample, line, swaps = local(STATE), local(STATE), local(_SWAPS)
    copy_into(swaps, mind.swaps)
    own.nodes, rounds = 0, 0
    while trials.count > 1 and own.nodes < own.budget:
        copy_into(sample, state)
        reshuffle(sample, rules, state.seat, mix(luck, rounds))
        for number in range(trials.count):
            copy_into(line, sample)
            own.nodes += 1  # even if the game ends with this action
            trials.totals[number] += follow(
                line, rules, own, thought.candidates.actions[trials.candidates[number]], playout
            )
            copy_into(mind.swaps, swaps)
        rounds += 1
    best, best_worth = 0, -1e18
    for number in range(trials.count):
        candidate = trials.candidates[number]
        worth = trials.totals[number] / max(1, rounds) + _SCORE_PP * float(thought.scores[candidate])
        best, best_worth = candidate if worth > best_worth else best, max(worth, best_worth)
    remember(mind.swaps, state, thought.candidates.actions[best], playout)
    return thought.candidates.actions[best]


@kernel
def _pick_trials(trials: _Trials, thought: Thought) -> None:
    weigh(thought, _TEMPERATURE)
    trials.count = 0
    while trials.count < _MOST_TRIED:
        best = 0
        for number in range(thought.candidates.count):
            best = number if thought.chances[number] > thought.chances[best] else best
        if trials.count and thought.chances[best] < _LEAST_CHANCE:
            return
        trials.candidates[trials.count], trials.totals[trials.count], thought.chances[best] = best, 0.0, 0.0
        trials.count += 1


@kernel
def follow(state: State, rules: Rules, own: SearchingMind, action: int, playout: int) -> float:
    """The seat's expected reward after this action, as a running mean of its judgements on later days."""
    thought, choices, mind = local(THOUGHT), local(CHOICES), own.mind
    seat, today, worth, weight = state.seat, max(1, state.day), 0.0, 1.0
    while True:
        remember(mind.swaps, state, action, playout)
        apply(state, rules, choices, action)
        if choices.count == 0:
            return worth + weight * reward(state, rules, seat)
        list_candidates(thought, state, rules, choices, mind, playout)
        action, judges = thought.candidates.actions[0], state.seat == seat and state.day > today
        if thought.candidates.count > 1 or judges:
            think(thought, state, rules, mind)
            own.nodes += 1
            action = thought.candidates.actions[best_action(thought)]
        if judges:
            if state.day >= today + _DAYS:
                return worth + weight * expected_reward(thought)
            worth, weight = worth + weight * (1 - _MEMORY) * expected_reward(thought), weight * _MEMORY
