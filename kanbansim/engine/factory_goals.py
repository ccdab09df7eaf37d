"""Factory Goals: Speech tokens for the first players to reach a number."""

from kanbansim.compiler.bits import below, bit, has
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.chance import next_key, shuffle_under
from kanbansim.engine.counts import count_of
from kanbansim.engine.gains import take_token, tokens_from_supply
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import DECK, State, Stream
from kanbansim.rules.limits import MAX_FACTORY_DEALT


@kernel
def deal_factory_goals(state: State, rules: Rules) -> None:
    key = next_key(state, Stream.FACTORY_GOALS)
    deck = local(DECK)
    for number in range(rules.factory_group_count):
        group = rules.factory_groups[number]
        deck.height = 0
        shuffle_under(deck, below(group.tile_count), key, group.identities)
        dealt = 0
        for place in range(rules.factory_dealt):
            dealt |= bit(deck.cards[place])
        place = 0
        for tile in range(group.tile_count):  # a group's tiles are packed lowest first
            if has(dealt, tile):
                state.factory_numbers[number, place] = group.tiles[tile]
                state.factory_tokens[number, place] = tokens_from_supply(state, rules.factory_tokens[place])
                place += 1


@kernel
def open_to(state: State, seat: int, group: int, place: int) -> bool:
    """Whether a tile has a token that this player has yet to earn."""
    earned = has(state.players[seat].factory_goals, group * MAX_FACTORY_DEALT + place)
    return state.factory_tokens[group, place] > 0 and not earned


@kernel
def earn_factory_goals(state: State, rules: Rules) -> None:
    player = state.players[state.seat]
    for group in range(rules.factory_group_count):
        reached = count_of(player, rules, rules.factory_groups[group].count)
        for place in range(rules.factory_dealt):
            if reached >= state.factory_numbers[group, place] and open_to(state, state.seat, group, place):
                state.factory_tokens[group, place] -= 1
                player.factory_goals |= bit(group * MAX_FACTORY_DEALT + place)
                take_token(state, rules, player)
