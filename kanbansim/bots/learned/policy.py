"""The learned bot without search: it thinks once, and takes the action with the best score."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.learned.actions import describe_actions
from kanbansim.bots.learned.candidates import Swaps, remember, shortlist
from kanbansim.bots.learned.network import (
    CORRECTION,
    CORRECTION_PP,
    NETWORK,
    FirstLayer,
    Outputs,
    read_position,
    score_actions,
)
from kanbansim.bots.learned.position import Slots, describe_position
from kanbansim.bots.learned.race import RACE
from kanbansim.bots.learned.race_features import describe_race
from kanbansim.bots.learned.sheet import Sheet
from kanbansim.bots.learned.survey import SURVEY, survey_position
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Long, Reals, Record, Singles, dtype_of
from kanbansim.compiler.vectors import shared_record
from kanbansim.engine.actions import MAX_ACTIONS, Choices
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import Phase, State
from kanbansim.rules.limits import MAX_PLAYERS

# Training keeps an opening's odds falling by a factor of e for each OPENING_PP that it loses. Play is twice as choosy.
OPENING_PP = 0.8
_OPENING_TEMPERATURE = 0.5


class LearnedMind(Record):
    layers: Annotated[Sequence[FirstLayer], MAX_PLAYERS]  # one mind may play several seats
    network: Long  # its address
    noise: float
    swaps: Swaps


class Thought(Record):
    """All that went into one decision. Only `candidates` is filled in when there is just one."""

    outputs: Outputs
    slots: Slots
    forecast: float
    candidates: Choices
    scores: Annotated[Singles, MAX_ACTIONS]
    chances: Annotated[Reals, MAX_ACTIONS]
    sheet: Sheet


THOUGHT = dtype_of(Thought)


@entry
def choose_learned(state: State, rules: Rules, choices: Choices, mind: LearnedMind, luck: int, playout: int) -> int:
    thought, chosen = local(THOUGHT), 0
    list_candidates(thought, state, rules, choices, mind, playout)
    if thought.candidates.count > 1:
        think(thought, state, rules, mind)
        temperature = max(mind.noise, _OPENING_TEMPERATURE * is_opening(state))
        if temperature > 0:
            weigh(thought, temperature)
            chosen = draw_action(thought, luck)
        else:
            chosen = best_action(thought)
    remember(mind.swaps, state, thought.candidates.actions[chosen], playout)
    return thought.candidates.actions[chosen]


@entry
def list_candidates(
    thought: Thought, state: State, rules: Rules, choices: Choices, mind: LearnedMind, playout: int
) -> None:
    shortlist(thought.candidates, state, rules, choices, mind.swaps, playout)


@entry
def think(thought: Thought, state: State, rules: Rules, mind: LearnedMind) -> None:
    """Judge the position, and score its candidates."""
    network, survey = shared_record(mind.network, NETWORK), local(SURVEY)
    race = local(RACE)
    survey_position(survey, state, rules)
    describe_position(thought.slots, survey, state, rules)
    thought.forecast, race.is_run = survey.forecast, not network.ignores_race
    if race.is_run:
        describe_race(thought.slots, race, survey, state, rules)
    read_position(thought.outputs, network, mind.layers[state.seat], thought.slots)
    describe_actions(thought.sheet, survey, race, state, rules, thought.candidates)
    score_actions(thought.scores, thought.candidates.count, network, thought.outputs, thought.sheet)


@kernel
def expected_reward(thought: Thought) -> float:
    return thought.forecast + CORRECTION_PP * float(thought.outputs.values[CORRECTION])


@kernel
def is_opening(state: State) -> bool:
    return state.phase == Phase.STARTING_SPACE or (state.phase == Phase.SELECTION and state.day == 1)


@kernel
def best_action(thought: Thought) -> int:
    """Its number among the candidates."""
    best = 0
    for number in range(1, thought.candidates.count):
        best = number if thought.scores[number] > thought.scores[best] else best
    return best


@kernel
def _exponential(power: float) -> float:
    """For a power of at most 0, by arithmetic alone: the C library's differs from one machine to another."""
    small = max(power, -40.0) / 256
    result = 1 + small * (1 + small / 2)
    for _ in range(8):
        result *= result
    return result


@kernel
def weigh(thought: Thought, temperature: float) -> None:
    """Turn the scores into chances."""
    top, total = float(thought.scores[best_action(thought)]), 0.0
    for number in range(thought.candidates.count):
        thought.chances[number] = _exponential((float(thought.scores[number]) - top) / temperature)
        total += thought.chances[number]
    for number in range(thought.candidates.count):
        thought.chances[number] /= total


@kernel
def draw_action(thought: Thought, luck: int) -> int:
    """By the chances, from the high bits of `luck`."""
    left = (luck >> 31) / (1 << 32)
    for number in range(thought.candidates.count - 1):
        left -= thought.chances[number]
        if left < 0:
            return number
    return thought.candidates.count - 1
