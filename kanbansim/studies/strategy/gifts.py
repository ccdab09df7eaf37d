"""Copying a game on each of its days, and giving every seat one thing in each copy."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.seats import SEATING, Seat, Seating, ask, play_on, take_seats
from kanbansim.compiler.bits import below
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.compiler.records import Bytes, Ints, Long, Reals, Record
from kanbansim.engine.actions import CHOICES, Choices, Verb, verb_of
from kanbansim.engine.chance import mix, shuffle_under
from kanbansim.engine.gains import receive
from kanbansim.engine.game import legal_actions, new_game, record_decision, step
from kanbansim.engine.layout import Gain, Rules
from kanbansim.engine.loop import play
from kanbansim.engine.owed import ask_for_owed
from kanbansim.engine.phases import at_task, in_turn
from kanbansim.engine.state import DECK, STATE, Phase, State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.terms import Source
from kanbansim.simulation.outcomes import win_share

COPIES = 10  # of a day: one for each gift
MOST_DAYS = 20  # that are copied; a longer game has every second or third one copied, counting back from its last


class Copy(Record):
    """By seat."""

    gifts: Annotated[Bytes, MAX_PLAYERS]
    pp: Annotated[Ints, MAX_PLAYERS]
    win: Annotated[Reals, MAX_PLAYERS]


class CopiedDay(Record):
    day: int
    copies: Annotated[Sequence[Copy], COPIES]


class CopiedGame(Record):
    """The caller fills in `deal` and `bots`."""

    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    finished: bool
    last_day: int
    day_count: int
    days: Annotated[Sequence[CopiedDay], MOST_DAYS]


@entry
def play_with_gifts(
    rules: Rules,
    gifts: Sequence[Gain],
    roster: Sequence[Seat],
    seed: int,
    mornings: Sequence[State],
    games: Sequence[CopiedGame],
) -> None:
    """`mornings` is room for a position of every day."""
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = 0
    for number in range(len(games)):
        game = games[number]
        for day in range(len(mornings)):
            mornings[day].day = 0
        take_seats(seating, roster, game.bots, rules.player_count)
        new_game(state, rules, choices, seed, game.deal)
        play(state, rules, choices, ask, seating, _keep_mornings, mornings)
        game.last_day, stride = state.day, 1 + max(0, state.day - 1) // MOST_DAYS
        for day in range(1, state.day + 1):
            if (state.day - day) % stride == 0 and mornings[day].day == day:
                _copy_day(game.days[game.day_count], mornings[day], rules, gifts, seating)
                game.day_count += 1
        game.finished = True


@kernel
def _keep_mornings(mornings: Sequence[State], state: State, rules: Rules, choices: Choices, action: int) -> bool:
    """The position as the first player starts work."""
    if in_turn(state) and mornings[state.day].day == 0:
        copy_into(mornings[state.day], state)
    return True


@kernel
def _copy_day(copied: CopiedDay, morning: State, rules: Rules, gifts: Sequence[Gain], seating: Seating) -> None:
    """Each seat gets the gifts in a random order of its own, so what its rivals get tells nothing of what it got.

    One copy thus tests a gift for every seat, and needs a quarter of the games that one gift at a time would.
    """
    state, choices, order = local(STATE), local(CHOICES), local(DECK)
    copied.day = morning.day
    for seat in range(morning.player_count):
        order.height, key = 0, mix(mix(morning.bot_key, MAX_PLAYERS + seat), morning.day)
        shuffle_under(order, below(COPIES), key, rules.numbered)
        for number in range(COPIES):
            copied.copies[number].gifts[seat] = order.cards[number]
    for number in range(COPIES):
        copy = copied.copies[number]
        copy_into(state, morning)
        seating.playout += 1
        legal_actions(state, rules, choices)
        for _ in range(state.player_count):
            play(state, rules, choices, ask, seating, _until_end_of_turn, None)
            if choices.count:  # unless a solo player was fired
                _end_turn_with(gifts[copy.gifts[state.seat]], state, rules, choices, seating)
        play_on(seating, state, rules, choices)
        for seat in range(state.player_count):
            copy.pp[seat], copy.win[seat] = state.players[seat].pp, win_share(state, seat)


@kernel
def _until_end_of_turn(recorder: None, state: State, rules: Rules, choices: Choices, action: int) -> bool:
    return verb_of(action) != Verb.END_TURN


@kernel
def _end_turn_with(gift: Gain, state: State, rules: Rules, choices: Choices, seating: Seating) -> None:
    """The bot has chosen to end its turn. It now gets the gift as it would any gain, and chooses what that needs."""
    if choices.count > 1:
        record_decision(state, Verb.END_TURN.value)
    receive(state, rules, gift, Source.BONUSES)
    ask_for_owed(state, rules)
    while at_task(state) and state.phase != Phase.TURN:
        legal_actions(state, rules, choices)
        step(state, rules, ask(seating, state, rules, choices) if choices.count > 1 else int(choices.actions[0]))
    if state.phase == Phase.TURN:
        step(state, rules, Verb.END_TURN.value)
    legal_actions(state, rules, choices)
