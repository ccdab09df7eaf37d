"""The network's forecast of a game: each seat's expected result, and from those a first estimate of the win chances.

The network knows only the view of a seat that is about to choose. So each seat is shown the position in turn as if it
were to act, with its own hand of goals. With rivals, the results that the seats expect are then turned into chances.
That foretells the winner better than the network's own win chance, which serves only the solo game.
`scripts/win_chance.py` fits `SHARPNESS`. The estimate is never shown as it is: see `storage/calibration.py`.
"""

import math
from functools import cache
from typing import Annotated

import numpy as np

from kanbansim.bots.learned.forecast import reward
from kanbansim.bots.learned.network import CORRECTION_PP, WIN_BASE, WIN_SLOPE
from kanbansim.bots.learned.policy import THOUGHT, LearnedMind, Thought, expected_reward, think
from kanbansim.bots.learned.seating import learned_minds
from kanbansim.bots.loading import Bot, load_bot
from kanbansim.compiler.bits import bit
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, copy_into, local
from kanbansim.compiler.records import Reals, Record, dtype_of
from kanbansim.engine.actions import Verb
from kanbansim.engine.gains import release_gains
from kanbansim.engine.game import step
from kanbansim.engine.layout import STATIONS_EACH, Rules
from kanbansim.engine.phases import at_task, in_orientation, in_turn, is_automatic
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.simulation.outcomes import win_share

_MOST_ODDS = 300.0  # as a logarithm

# By player count: what one more expected PP adds to the logarithm of a seat's odds, at the start and at the end.
SHARPNESS = np.array([(0.0, 0.0), (0.0, 0.0), (0.024, 0.061), (0.04, 0.077), (0.039, 0.084)])


class Forecast(Record):
    """By seat."""

    rewards: Annotated[Reals, MAX_PLAYERS]
    chances: Annotated[Reals, MAX_PLAYERS]  # solo, of not being fired


FORECAST = dtype_of(Forecast)


@cache
def _learned(players: int) -> Bot:
    """Kept for good, since a mind holds only the address of its network."""
    return load_bot("learned", players)


def new_judge(players: int) -> LearnedMind:
    """For `read_forecast`, on one thread at a time."""
    bot = _learned(players)
    return learned_minds(bot.name, bot.parameters, players)[1][0]


@entry
def read_forecast(forecast: Forecast, state: State, rules: Rules, judge: LearnedMind) -> None:
    """Steps in which no player acts are taken first, on a copy. A finished game gives its result."""
    now, view, thought = local(STATE), local(STATE), local(THOUGHT)
    copy_into(now, state)
    while is_automatic(now) and now.phase != Phase.OVER:
        step(now, rules, Verb.PROCEED.value)
    if now.phase == Phase.OVER:
        for seat in range(now.player_count):
            forecast.rewards[seat], forecast.chances[seat] = reward(now, rules, seat), win_share(now, seat)
        return
    # The network takes little notice of early PP, so a variant's head start is hidden from it, and added afterwards.
    for seat in range(now.player_count):
        now.players[seat].pp -= _head_start(rules, seat)
    thought.candidates.count, total = 0, 0.0
    for seat in range(now.player_count):
        copy_into(view, now)
        _hand_over(view, rules, seat)
        think(thought, view, rules, judge)
        forecast.rewards[seat] = expected_reward(thought) + _head_start(rules, seat)
        for rival in range(now.player_count):
            forecast.rewards[seat] -= (rival != seat) * _head_start(rules, rival) / max(1, now.player_count - 1)
        log_odds = _log_odds(thought, forecast.rewards[seat], now, rules)
        forecast.chances[seat] = math.exp(max(-_MOST_ODDS, min(log_odds, _MOST_ODDS)))
        total += forecast.chances[seat]
    for seat in range(now.player_count):
        forecast.chances[seat] /= total + (now.player_count == 1)  # solo, the odds are against being fired


@kernel
def _head_start(rules: Rules, seat: int) -> int:
    """In PP, over the seat that starts with least."""
    least = own = rules.setup.pp[seat] + rules.setup.seat_gains[seat].pp
    for rival in range(rules.player_count):
        least = min(least, rules.setup.pp[rival] + rules.setup.seat_gains[rival].pp)
    return own - least


@kernel
def _hand_over(view: State, rules: Rules, seat: int) -> None:
    """During the day's work, another seat is at the start of its turn, or at the end if it has had it."""
    if seat == view.seat:
        return
    if at_task(view):
        release_gains(view, rules)
    if in_turn(view):
        turn, workstation, claims = view.turn, view.workstations[seat], view.turn.claims
        clear(turn)
        turn.claims, turn.departments = claims, bit(workstation // STATIONS_EACH)
        if workstation > view.workstations[view.seat]:
            turn.workstation_shifts = rules.workstation_shifts[workstation]
        else:
            turn.shifts_spent = rules.most_shifts
        view.phase = Phase.TURN
    elif in_orientation(view):
        view.phase = Phase.STARTING_SPACE
    view.seat = seat


@kernel
def _log_odds(thought: Thought, expected: float, state: State, rules: Rules) -> float:
    if state.player_count == 1:
        values = thought.outputs.values
        return float(values[WIN_BASE] + thought.forecast / CORRECTION_PP * values[WIN_SLOPE])
    first, last = SHARPNESS[state.player_count, 0], SHARPNESS[state.player_count, 1]
    return float(first + (last - first) * progress_of(rules, state.weeks, state.meetings)) * expected


@kernel
def progress_of(rules: Rules, weeks: int, meetings: int) -> float:
    """From 0 to 1: how far the markers are on their way to ending the game."""
    moved = min(max(weeks, meetings), rules.end_leading) + min(min(weeks, meetings), rules.end_trailing)
    return moved / max(1, rules.end_leading + rules.end_trailing)
