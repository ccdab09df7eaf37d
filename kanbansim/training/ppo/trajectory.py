"""A game in which the network explores, with a record of its decisions to learn from."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.learned.candidates import remember
from kanbansim.bots.learned.forecast import reward
from kanbansim.bots.learned.policy import (
    THOUGHT,
    LearnedMind,
    Thought,
    best_action,
    draw_action,
    expected_reward,
    is_opening,
    list_candidates,
    think,
    weigh,
)
from kanbansim.bots.learned.position import SLOTS
from kanbansim.bots.seats import SEATING, Seat, play_on, take_seats
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Ints, Long, Reals, Record, Shorts, dtype_of
from kanbansim.compiler.vectors import shared_record, store_row, vector
from kanbansim.engine.actions import CHOICES, Choices
from kanbansim.engine.game import new_game
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.simulation.outcomes import win_share

_DECISIONS, _ACTIONS, _FEATURES = 448, 2048, 24_576  # a game's later ones are not learned from
_SURE = 0.97  # a decision with an action this likely teaches little,
_SURE_KEPT = 8  # so only one in so many is recorded
_UNLIKELY = 0.002  # and an action less likely than this is left out of the record

TASK, WORKSTATION, OPENING = range(3)  # what a decision is about; each needs its own amount of exploring


class Decision(Record):
    seat: int
    about: int
    first_action: int
    action_count: int
    chosen: int  # counted from the first
    chance: float  # that it had of being chosen
    forecast: float
    expected: float  # reward
    advantage: float
    target: float  # for the expected reward


class Trajectory(Record):
    """One game. The caller fills in `deal` and `bots`."""

    slots: Annotated[Shorts, _DECISIONS, SLOTS]
    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    player_count: int
    pp: Annotated[Ints, MAX_PLAYERS]
    wins: Annotated[Reals, MAX_PLAYERS]
    decision_count: int
    action_count: int
    decisions: Annotated[Sequence[Decision], _DECISIONS]
    starts: Annotated[Ints, _ACTIONS + 1]  # of each action's features, and so the end of the last action's
    rows: Annotated[Shorts, _FEATURES]
    amounts: Annotated[Shorts, _FEATURES]


class Sampler(Record):
    mind: LearnedMind
    trajectory: Long  # the address of the one being written
    memory: float  # λ: how far a decision is judged by what follows the next one
    value_memory: float  # the same for the expected reward's target


TRAJECTORY = dtype_of(Trajectory)


@entry
def choose_exploring(state: State, rules: Rules, choices: Choices, sampler: Sampler, luck: int, playout: int) -> int:
    thought, chosen = local(THOUGHT), 0
    list_candidates(thought, state, rules, choices, sampler.mind, playout)
    if thought.candidates.count > 1:
        think(thought, state, rules, sampler.mind)
        weigh(thought, 1.0)
        chosen = best_action(thought)
        if thought.chances[chosen] < _SURE or luck % _SURE_KEPT == 0:
            chosen = draw_action(thought, luck)
            _record(shared_record(sampler.trajectory, TRAJECTORY), thought, state, chosen)
    remember(sampler.mind.swaps, state, thought.candidates.actions[chosen], playout)
    return thought.candidates.actions[chosen]


@kernel
def _record(trajectory: Trajectory, thought: Thought, state: State, chosen: int) -> None:
    sheet, actions, written = thought.sheet, trajectory.action_count, int(trajectory.starts[trajectory.action_count])
    is_full = actions + thought.candidates.count > _ACTIONS or written + sheet.count > _FEATURES
    if is_full or trajectory.decision_count == _DECISIONS:
        return
    decision, kept_chance, start = trajectory.decisions[trajectory.decision_count], 0.0, 0
    decision.seat, decision.first_action = state.seat, actions
    decision.about = OPENING if is_opening(state) else WORKSTATION if state.phase == Phase.SELECTION else TASK
    decision.forecast, decision.expected = thought.forecast, expected_reward(thought)
    store_row(trajectory.slots, trajectory.decision_count, vector(thought.slots.rows))
    for number in range(thought.candidates.count):
        if number == chosen:
            decision.chosen = actions - decision.first_action
        if number == chosen or thought.chances[number] > _UNLIKELY or thought.candidates.count == 2:
            for feature in range(start, sheet.ends[number]):
                trajectory.rows[written], trajectory.amounts[written] = sheet.rows[feature], sheet.amounts[feature]
                written += 1
            actions += 1
            trajectory.starts[actions], kept_chance = written, kept_chance + thought.chances[number]
        start = int(sheet.ends[number])
    decision.action_count, decision.chance = actions - decision.first_action, thought.chances[chosen] / kept_chance
    trajectory.action_count, trajectory.decision_count = actions, trajectory.decision_count + 1


@kernel
def _judge(trajectory: Trajectory, state: State, rules: Rules, sampler: Sampler) -> None:
    """Generalised advantage estimation, along each seat's own decisions and with no discount."""
    trajectory.player_count = state.player_count
    for seat in range(state.player_count):
        trajectory.pp[seat], trajectory.wins[seat] = state.players[seat].pp, win_share(state, seat)
        later = target = reward(state, rules, seat)
        for number in range(trajectory.decision_count - 1, -1, -1):
            decision = trajectory.decisions[number]
            if decision.seat == seat:
                decision.advantage, decision.target = later - decision.expected, target
                later = decision.expected + sampler.memory * decision.advantage
                target = decision.expected + sampler.value_memory * (target - decision.expected)


@entry
def play_trajectory(rules: Rules, roster: Sequence[Seat], sampler: Sampler, seed: int, trajectory: Trajectory) -> None:
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = trajectory.deal
    trajectory.decision_count = trajectory.action_count = trajectory.starts[0] = 0
    take_seats(seating, roster, trajectory.bots, rules.player_count)
    new_game(state, rules, choices, seed, trajectory.deal)
    play_on(seating, state, rules, choices)
    _judge(trajectory, state, rules, sampler)
