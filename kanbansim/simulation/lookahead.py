"""The network's quick opinion: the scripts that it can think of, and what it expects of each on the next evenings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kanbansim.bots.learned.candidates import remember
from kanbansim.bots.learned.policy import (
    THOUGHT,
    LearnedMind,
    Thought,
    best_action,
    draw_action,
    list_candidates,
    think,
    weigh,
)
from kanbansim.bots.learned.seating import learned_minds
from kanbansim.bots.loading import Bot
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seating
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, copy_into, local
from kanbansim.compiler.records import Record, blanks
from kanbansim.engine.actions import CHOICES, Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.game import apply, legal_actions
from kanbansim.engine.hidden import mask, reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.scripts import (
    CURSOR,
    LEFT_OPEN,
    MOST_STEPS,
    Actions,
    Script,
    ask_unless_scripted,
    goes_on,
    is_unseen_award,
    next_in_script,
    packed,
    takes_unseen_design,
)
from kanbansim.simulation.win_chance import Forecast, read_forecast

_LEAST_LOG_ODDS = -12.0  # of one action against the network's favourite, such as one that it would not consider


class Draft(NamedTuple):
    script: Actions
    log_odds: float  # against taking the network's favourite at every step
    end: bytes  # equal for two drafts that end in the same position


class _Draft(Record):
    given: Script
    temperature: float  # at which the network draws the rest; at 0 it takes its favourites
    script: Script
    log_odds: float
    end: State


@entry
def _write_drafts(start: State, rules: Rules, mind: LearnedMind, seed: int, drafts: Sequence[_Draft]) -> None:
    """All on one reshuffle, so that their ends can be compared."""
    sample, choices, cursor, thought = local(STATE), local(CHOICES), local(CURSOR), local(THOUGHT)
    copy_into(sample, start)
    reshuffle(sample, rules, start.seat, seed)
    for number in range(len(drafts)):
        draft = drafts[number]
        state, script = draft.end, draft.script
        copy_into(state, sample)
        legal_actions(state, rules, choices)
        clear(cursor)
        while choices.count and script.count < MOST_STEPS and (script.count == 0 or goes_on(start, state)):
            list_candidates(thought, state, rules, choices, mind, number + 1)
            think(thought, state, rules, mind)
            action = next_in_script(draft.given, cursor, start, state, choices)
            if action == LEFT_OPEN:
                action = thought.candidates.actions[best_action(thought)]
                if draft.temperature > 0 and not is_unseen_award(start, state):
                    weigh(thought, draft.temperature)
                    action = thought.candidates.actions[draw_action(thought, mix(mix(seed, number), script.count))]
            draft.log_odds += _log_odds(thought, action)
            script.actions[script.count] = LEFT_OPEN if takes_unseen_design(start, state, action) else action
            script.count += not is_unseen_award(start, state)
            remember(mind.swaps, state, action, number + 1)
            apply(state, rules, choices, action)
        mask(state, start.seat)


@kernel
def _log_odds(thought: Thought, action: int) -> float:
    for number in range(thought.candidates.count):
        if thought.candidates.actions[number] == action:
            return max(_LEAST_LOG_ODDS, float(thought.scores[number] - thought.scores[best_action(thought)]))
    return _LEAST_LOG_ODDS


@entry
def _look_ahead(
    start: State,
    rules: Rules,
    scripts: Sequence[Script],
    seating: Seating,
    judge: LearnedMind,
    seed: int,
    days: int,
    forecasts: Sequence[Forecast],
) -> None:
    state, choices, cursor = local(STATE), local(CHOICES), local(CURSOR)
    for line in range(len(forecasts) // days):
        copy_into(state, start)
        reshuffle(state, rules, start.seat, mix(seed, line // len(scripts)))
        legal_actions(state, rules, choices)
        clear(cursor)
        seating.playout += 1
        scripted = scripts[line % len(scripts)], cursor, start, seating
        for day in range(days):
            play(state, rules, choices, ask_unless_scripted, scripted, _until_evening, max(1, start.day) + day)
            read_forecast(forecasts[line * days + day], state, rules, judge)


@kernel
def _until_evening(day: int, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    return state.phase != Phase.END_OF_DAY or state.day < day


class Lookahead:
    """Of one position, by a learned bot's network, which sees only what the acting seat may see."""

    def __init__(self, bot: Bot, state: State, rules: Rules) -> None:
        self._bot, self._state, self._rules = bot, state, rules  # a mind holds only the address of the bot's network
        self._players = int(state.player_count)

    def _mind(self) -> LearnedMind:
        return learned_minds(self._bot.name, self._bot.parameters, self._players)[1][0]

    def drafts(self, beginnings: Sequence[tuple[Actions, float]], seed: int) -> list[Draft]:
        """The network finishes each beginning, drawing its actions at the temperature beside it."""
        drafts = blanks(_Draft, len(beginnings))
        drafts["given"] = packed([actions for actions, _ in beginnings])
        drafts["temperature"] = [temperature for _, temperature in beginnings]
        _write_drafts(self._state, self._rules, self._mind(), seed, drafts)
        # These tell only the order in which things were done.
        ends, players = drafts["end"], drafts["end"]["players"]
        players["arrival"] = np.minimum(players["arrival"], self._state.arrivals + 1)
        players["decisions"] = players["highest_pp"] = ends["turn"] = ends["effects"]["given"] = 0
        return [
            Draft(tuple(each.script.actions[: each.script.count].tolist()), float(each.log_odds), each.end.tobytes())
            for each in drafts
        ]

    def forecasts(self, scripts: Sequence[Actions], seed: int, reshuffles: int, days: int) -> Records:
        """A `Forecast` for each reshuffle, script and evening, while the bot plays every seat."""
        forecasts, roster = blanks(Forecast, reshuffles * len(scripts) * days), Roster([self._bot], self._players)
        seating = roster.seating([0] * self._players)
        _look_ahead(self._state, self._rules, packed(scripts), seating, self._mind(), seed, days, forecasts)
        return forecasts.reshape(reshuffles, len(scripts), days)
