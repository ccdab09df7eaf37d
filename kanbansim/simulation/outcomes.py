"""Playing a batch of games, and what is kept of each."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.seats import SEATING, Seat, ask, take_seats
from kanbansim.compiler.bits import size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Bytes, Ints, Long, Record, Shorts
from kanbansim.engine.actions import CHOICES
from kanbansim.engine.counts import tested
from kanbansim.engine.game import new_game
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.moves import CURSOR, Move, write_move
from kanbansim.engine.scoring import achievements_met, standing
from kanbansim.engine.state import STATE, Ledger, State
from kanbansim.rules.limits import MAX_EFFECTS, MAX_FACTORY_DEALT, MAX_FACTORY_GROUPS, MAX_FINAL_GOALS, MAX_PLAYERS
from kanbansim.rules.terms import MODELS, PARTS, SOURCES, Source


class SeatOutcome(Record):
    pp: int
    rank: int
    win: float
    win_without_final_goal: float
    pp_from: Annotated[Ints, SOURCES]
    cars: Annotated[Bytes, MODELS]
    upgrades: Annotated[Bytes, PARTS]
    tested: int
    certifications: int
    expert_departments: int
    double_upgraded: bool
    factory_goals: int
    met: Annotated[Bytes, MAX_FINAL_GOALS]  # each tile's achievements, as a set
    powers: int


class Outcome(Record):
    """The caller fills in `deal` and `bots`."""

    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    finished: bool
    final_goal: int
    days: int
    weeks: int
    meetings: int
    cut_off: bool
    fired: int
    solo_rank: int
    decisions: int
    part_values: Annotated[Ints, PARTS]
    factory_numbers: Annotated[Bytes, MAX_FACTORY_GROUPS, MAX_FACTORY_DEALT]
    seats: Annotated[Sequence[SeatOutcome], MAX_PLAYERS]
    effects_used: Annotated[Shorts, MAX_PLAYERS, MAX_EFFECTS]
    ledger: Ledger


Records = NDArray[np.void]  # of any one kind, with a row for each game
Outcomes = Records  # of `Outcome`


class Recorded(NamedTuple):
    outcomes: Outcomes
    moves: bytes  # of one game after another; each has as many as its `decisions`


@entry
def play_games(
    rules: Rules, roster: Sequence[Seat], seed: int, outcomes: Sequence[Outcome], moves: Sequence[Move]
) -> None:
    """`moves` takes as many of the games' moves as it has room for, which may be none."""
    state, choices, seating, cursor = local(STATE), local(CHOICES), local(SEATING), local(CURSOR)
    seating.playout = cursor.at = 0
    for number in range(len(outcomes)):
        outcome = outcomes[number]
        take_seats(seating, roster, outcome.bots, rules.player_count)
        new_game(state, rules, choices, seed, outcome.deal)
        play(state, rules, choices, ask, seating, write_move, (moves, cursor))
        record_outcome(outcome, state, rules)


@entry
def record_outcome(outcome: Outcome, state: State, rules: Rules) -> None:
    outcome.final_goal, outcome.cut_off = state.final_goal, state.cut_off
    outcome.days, outcome.weeks, outcome.meetings = state.day, state.weeks, state.meetings
    outcome.fired, outcome.solo_rank = state.players[0].fired, state.solo.rank
    copy_into(outcome.ledger, state.ledger)
    for part in range(PARTS):
        outcome.part_values[part] = rules.part_values[state.part_steps[part]]
    for group in range(MAX_FACTORY_GROUPS):
        for place in range(MAX_FACTORY_DEALT):
            outcome.factory_numbers[group, place] = state.factory_numbers[group, place]
    outcome.decisions = 0
    for seat in range(state.player_count):
        player, result = state.players[seat], outcome.seats[seat]
        outcome.decisions += player.decisions
        result.pp, result.rank = player.pp, player.rank
        result.win = win_share(state, seat)
        result.win_without_final_goal = _win_without_final_goal(state, rules, seat)
        for source in range(SOURCES):
            result.pp_from[source] = player.pp_from[source]
        for model in range(MODELS):
            result.cars[model] = player.cars[model]
        for part in range(PARTS):
            result.upgrades[part] = size(player.upgraded & rules.part_designs[part])
        result.tested, result.double_upgraded = size(tested(player)), player.double_upgraded
        result.certifications, result.expert_departments = size(player.certified), size(player.expert)
        result.factory_goals, result.powers = player.factory_goals, player.powers
        for number in range(rules.effect_count):
            outcome.effects_used[seat, number] = state.effects.uses[seat, number]
        for tile in range(rules.final_goal_count):
            result.met[tile] = achievements_met(state, rules, seat, tile)
    outcome.finished = True


@kernel
def win_share(state: State, seat: int) -> float:
    winners = 0
    for other in range(state.player_count):
        winners += state.players[other].rank == 1
    return (state.players[seat].rank == 1) / max(1, winners)


@kernel
def _win_without_final_goal(state: State, rules: Rules, seat: int) -> float:
    own, winners = _standing_without_final_goal(state, rules, seat), 0
    if state.player_count == 1:
        return 1.0 if own[0] > 0 else 0.0
    for other in range(state.player_count):
        theirs = _standing_without_final_goal(state, rules, other)
        if theirs > own:
            return 0.0
        winners += theirs == own
    return 1 / winners


@kernel
def _standing_without_final_goal(state: State, rules: Rules, seat: int) -> tuple[int, int, int, int]:
    player = state.players[seat]
    tokens_back = size(state.ledger.seats[seat].achievements_scored) * rules.scoring.speech
    return standing(player, player.pp - player.pp_from[Source.FINAL_GOAL] + tokens_back)
