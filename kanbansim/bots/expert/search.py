"""The expert bot: it tries its actions on copies of the game with all that it cannot see reshuffled.

Each action is followed along a line. In a line rivals are played by the heuristic, and the expert's own turn is
planned task by task: each likely task is tried, the heuristic finishes the turn, and the value network judges the
result. A line is worth the expert's lead over its strongest rivals, and more the nearer the end that would keep it.
Rounds of lines, each on a new reshuffle, drop the worse half of the actions until the budget of nodes is spent.
A node is one position judged by the network.
"""

import math
from typing import Any

from kanbansim.bots.expert.network import (
    CALENDAR,
    Network,
    expected_lead,
    final_lead,
    network_calendar,
    shipped_network,
)
from kanbansim.bots.heuristic.choosing import SCORES, Scores, choose_heuristic, score_actions
from kanbansim.bots.heuristic.outlook import Mind
from kanbansim.compiler.bits import bit, has, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Long, Record, blanks
from kanbansim.engine.actions import CHOICES, Choices, Verb, verb_of
from kanbansim.engine.chance import mix
from kanbansim.engine.day import ends_game
from kanbansim.engine.game import legal_actions, step
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.phases import in_meeting, in_turn, in_work
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.rules.terms import Department

_BEST_RIVAL = 0.5  # the weight of the strongest rival, against the mean of them all
_SPREAD, _SPREAD_A_DAY = 25.0, 20.0  # the variance of a lead's forecast, in PP², at the end and for each day left
_TRUST = 0.02  # what another action must gain to be preferred to the heuristic's own choice
_TURN_ROUNDS = 2  # within its own turn little is hidden, so further reshuffles tell it nothing new


class ExpertMind(Record):
    network: Network
    heuristic: Mind
    budget: int
    breadth: int  # the tasks tried at each step of a planned turn
    nodes: int
    lines: Long
    luck: Long


def expert_minds(budget: int, players: int) -> Any:
    minds = blanks(ExpertMind, 1)
    copy_into(minds[0].network, shipped_network(players == 1))
    minds[0].budget = budget
    minds[0].breadth = math.isqrt(budget) // 3
    return minds


@entry
def choose_expert(state: State, rules: Rules, choices: Choices, mind: ExpertMind, luck: int, playout: int) -> int:
    mind.nodes, mind.luck = 0, luck
    sample, line, tried, totals = local(STATE), local(STATE), local(CHOICES), local(SCORES)
    copy_into(sample, state)
    reshuffle(sample, rules, state.seat, luck)
    working = in_turn(state)
    mind.lines += 1
    _shortlist(tried, sample, rules, choices, mind, 4 + mind.breadth if working else 12)
    for number in range(tried.count):
        totals.worths[number] = -_TRUST * min(number, 1)
    rounds = 0
    while tried.count > 1:
        for number in range(tried.count):
            copy_into(line, sample)
            mind.luck = mix(luck, rounds)
            totals.worths[number] += _follow(line, rules, mind, tried.actions[number], working)
        rounds += 1
        _sort(tried, totals)
        if mind.nodes >= mind.budget or (working and rounds == _TURN_ROUNDS):
            break
        if working or mind.nodes * (1 + tried.count) >= 2 * mind.budget:
            tried.count = max(2, (tried.count + 1) // 2)
        reshuffle(sample, rules, state.seat, mix(luck, rounds))
    return tried.actions[0]


@kernel
def _sort(choices: Choices, totals: Scores) -> None:
    """Best first."""
    for last in range(1, choices.count):
        place = last
        while place > 0 and totals.worths[place] > totals.worths[place - 1]:
            totals.worths[place], totals.worths[place - 1] = totals.worths[place - 1], totals.worths[place]
            choices.actions[place], choices.actions[place - 1] = choices.actions[place - 1], choices.actions[place]
            place -= 1


@kernel
def _shortlist(tried: Choices, state: State, rules: Rules, choices: Choices, mind: ExpertMind, most: int) -> None:
    """The heuristic's favourite of each verb, and its next favourites up to `most` in all."""
    scores = local(SCORES)
    score_actions(scores, state, rules, choices, mind.heuristic, mind.lines)
    every = 0
    for number in range(choices.count):
        tried.actions[number] = choices.actions[number]
        scores.worths[number] += (mix(mind.luck, number) & 1023) * 1e-9  # ties fall at random
        every |= bit(verb_of(choices.actions[number]))
    tried.count = choices.count
    _sort(tried, scores)
    tried.count, seen, spare = 0, 0, most - size(every)
    for number in range(choices.count):
        action = tried.actions[number]
        if not has(seen, verb_of(action)) or spare > 0:
            spare -= has(seen, verb_of(action))
            seen |= bit(verb_of(action))
            tried.actions[tried.count] = action
            tried.count += 1


@kernel
def _follow(state: State, rules: Rules, mind: ExpertMind, action: int, to_end_of_turn: bool) -> float:
    """Play a line to the end of the turn or of the day, and judge it."""
    seat, day, choices = state.seat, max(1, state.day), local(CHOICES)
    mind.lines += 1
    step(state, rules, action)
    while state.phase != Phase.OVER and state.day <= day:
        own_turn = in_turn(state) and state.seat == seat
        if to_end_of_turn and not own_turn and not _ends_today(state, rules):
            break
        legal_actions(state, rules, choices)
        if choices.count > 1 and own_turn and mind.breadth > 0:
            step(state, rules, _best_task(state, rules, choices, mind))
        else:
            step(state, rules, _by_heuristic(state, rules, choices, mind))
    return _worth(state, rules, mind, seat)


@kernel
def _by_heuristic(state: State, rules: Rules, choices: Choices, mind: ExpertMind) -> int:
    if choices.count == 1:
        return choices.actions[0]
    return choose_heuristic(state, rules, choices, mind.heuristic, mix(mind.luck, state.seat), mind.lines)


@kernel
def _ends_today(state: State, rules: Rules) -> bool:
    weeks = state.weeks + (in_work(state) and state.day > 1 and sandra_department(state) == Department.ADMINISTRATION)
    return ends_game(rules, weeks, state.meetings + (state.meeting_due or in_meeting(state)))


@kernel
def _best_task(state: State, rules: Rules, choices: Choices, mind: ExpertMind) -> int:
    if state.phase != Phase.TURN:
        return _by_heuristic(state, rules, choices, mind)
    tried, following, trial = local(CHOICES), local(CHOICES), local(STATE)
    _shortlist(tried, state, rules, choices, mind, mind.breadth)
    best, best_lead = tried.actions[0], -1e18
    for number in range(tried.count):
        copy_into(trial, state)
        action = tried.actions[number]
        step(trial, rules, action)
        while action != Verb.END_TURN and trial.phase != Phase.OVER:
            legal_actions(trial, rules, following)
            action = _by_heuristic(trial, rules, following, mind)
            step(trial, rules, action)
        lead = _lead(trial, rules, mind, state.seat)
        if lead > best_lead:
            best, best_lead = tried.actions[number], lead
    return best


@kernel
def _lead(state: State, rules: Rules, mind: ExpertMind, seat: int) -> float:
    mind.nodes += 1
    return (
        final_lead(state, rules, seat) if state.phase == Phase.OVER else expected_lead(mind.network, state, rules, seat)
    )


@kernel
def _worth(state: State, rules: Rules, mind: ExpertMind, seat: int) -> float:
    """The lead that matters for winning, in units of its own uncertainty."""
    players = state.player_count
    if players == 1:
        return _lead(state, rules, mind, seat) / math.sqrt(_SPREAD + _SPREAD_A_DAY)
    own, total, best = 0.0, 0.0, -1e18
    for other in range(players):
        score = _lead(state, rules, mind, other) * (players - 1) / players + 0.5 * (state.players[other].rank == 1)
        if other == seat:
            own = score
        else:
            total, best = total + score, max(best, score)
    calendar = local(CALENDAR)
    network_calendar(calendar, state, rules)
    days_left = 0.0 if state.phase == Phase.OVER else calendar.days_left
    lead = own - _BEST_RIVAL * best - (1 - _BEST_RIVAL) * total / (players - 1)
    return lead / math.sqrt(_SPREAD + _SPREAD_A_DAY * days_left)
