"""Recycling: swapping a stored part for one of the pool's."""

from kanbansim.compiler.bits import below, bit, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.actions import Choices, Verb, encode
from kanbansim.engine.chance import draw, next_key, shuffle_under
from kanbansim.engine.gains import store_parts
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import DECK, State, Stream
from kanbansim.rules.terms import PARTS


@kernel
def deal_recycling(state: State, rules: Rules) -> None:
    deck = local(DECK)
    deck.height = 0
    shuffle_under(deck, below(PARTS), next_key(state, Stream.RECYCLING), rules.numbered)
    for _ in range(rules.setup.recycling_parts):
        part = draw(deck)
        if state.part_supply[part] > 0:
            state.part_supply[part] -= 1
            state.recycling |= bit(part)


@kernel
def offer_recycling(state: State, rules: Rules, choices: Choices) -> None:
    if state.turn.swaps >= rules.recycling_swaps:  # R5
        return
    parts, pool, count = state.players[state.seat].parts, state.recycling, int(choices.count)
    for given in members(below(PARTS) & ~pool):  # as `offer_if` does, but a part's swaps at a time
        place = count
        for taken in members(pool):
            choices.actions[place], place = encode(Verb.RECYCLE, given, taken, 0), place + 1
        count += size(pool) * (parts[given] > 0)
    choices.count = count


@kernel
def recycle(state: State, given: int, taken: int) -> None:
    player = state.players[state.seat]
    store_parts(player, given, -1)
    store_parts(player, taken, 1)
    state.recycling ^= bit(given) | bit(taken)
    state.turn.swaps += 1
