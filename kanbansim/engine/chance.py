"""Random numbers as a function of the deal, and the decks that they order."""

from typing import Annotated

import numpy as np

from kanbansim.compiler.bits import bit, members
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Longs, Record, dtype_of
from kanbansim.engine.layout import MAX_DECK, Identities
from kanbansim.engine.state import Deck, State

_CARD_BITS = 63


class _Lots(Record):
    drawn: Annotated[Longs, MAX_DECK]


_LOTS = dtype_of(_Lots)


@kernel
def mix(key: int, number: int) -> int:
    """The SplitMix64 output `number` places on from `key`, as 63 random bits."""
    x = np.uint64(key) + (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((x ^ x >> np.uint64(31)) >> np.uint64(1)))


@kernel
def next_key(state: State, stream: int) -> int:
    state.shuffles[stream] += 1
    return mix(mix(state.chance_key, stream), state.shuffles[stream])


@kernel
def luck_of(state: State) -> int:
    """The random number for the decision at hand, from the acting seat's own stream."""
    return mix(mix(state.bot_key, state.seat), state.players[state.seat].decisions)


@kernel
def shuffle_under(deck: Deck, cards: int, key: int, identities: Identities) -> None:
    """Shuffle a set of cards and put them under a deck. Two cards' order depends on no third card."""
    lots = local(_LOTS)
    count = 0
    for card in members(cards):
        lots.drawn[count] = mix(key, identities[card]) & ~_CARD_BITS | card
        count += 1
    for place in range(deck.height - 1, -1, -1):
        deck.cards[place + count] = deck.cards[place]
    deck.height += count
    for one in range(count):
        lower = 0
        for other in range(count):
            lower += lots.drawn[other] < lots.drawn[one]
        deck.cards[lower] = lots.drawn[one] & _CARD_BITS


@kernel
def put_under(deck: Deck, card: int) -> None:
    for place in range(deck.height, 0, -1):
        deck.cards[place] = deck.cards[place - 1]
    deck.cards[0] = card
    deck.height += 1


@kernel
def put_on(deck: Deck, card: int) -> None:
    deck.cards[deck.height] = card
    deck.height += 1


@kernel
def draw(deck: Deck) -> int:
    deck.height -= 1
    return int(deck.cards[deck.height])


@kernel
def draw_set(deck: Deck, count: int) -> int:
    cards = 0
    for _ in range(count):
        cards |= bit(draw(deck))
    return cards
