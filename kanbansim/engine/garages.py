"""Garages and their tiles, with The Planner and Delayed Tuning. The padlock garage follows the open ones."""

from kanbansim.compiler.bits import below, bit, has, lowest, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.chance import draw, next_key, shuffle_under
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import receive
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import DECK, Player, State, Stream
from kanbansim.rules.limits import MAX_GARAGES
from kanbansim.rules.terms import NONE, Department, Event, Source


@kernel
def deal_garage_tiles(state: State, rules: Rules, seat: int) -> None:
    player = state.players[seat]
    free_tiles = rules.garage_sets[seat].tile_count
    for garage in range(MAX_GARAGES):
        player.garages[garage] = player.garage_tiles[garage] = NONE
    player.garage_tiles[rules.open_garages] = free_tiles  # R15
    if rules.planner or rules.delayed:
        player.spare_tiles = below(free_tiles)
        return
    deck = local(DECK)
    deck.height = 0
    shuffle_under(deck, below(free_tiles), next_key(state, Stream.GARAGES), rules.numbered)  # R1
    for garage in range(rules.open_garages):
        player.garage_tiles[garage] = draw(deck)


@kernel
def distinct_spare_tiles(state: State, rules: Rules) -> int:
    spare = state.players[state.seat].spare_tiles
    distinct = 0
    for tile in members(spare):
        if not rules.garage_sets[state.seat].twins[tile] & spare:
            distinct |= bit(tile)
    return distinct


@kernel
def offer_tiles_to_place(state: State, rules: Rules, choices: Choices) -> None:
    for tile in members(distinct_spare_tiles(state, rules)):
        offer(choices, Verb.PLACE_TILE, tile, 0, 0)


@kernel
def tiles_placed(state: State, rules: Rules) -> int:
    return rules.garage_sets[state.seat].tile_count - size(state.players[state.seat].spare_tiles)


@kernel
def place_tile(player: Player, garage: int, tile: int) -> None:
    player.garage_tiles[garage] = tile
    player.spare_tiles &= ~bit(tile)


@kernel
def usable_garages(player: Player, rules: Rules) -> int:
    empty = below(rules.open_garages + has(player.certified, Department.ASSEMBLY)) & ~player.parked
    return bit(lowest(empty)) if rules.planner and empty else empty


@kernel
def offer_parking(state: State, rules: Rules, choices: Choices) -> None:
    player = state.players[state.seat]
    for garage in members(usable_garages(player, rules)):
        if player.garage_tiles[garage] == NONE:
            for tile in members(distinct_spare_tiles(state, rules)):
                offer(choices, Verb.PARK, garage, tile, 0)
        else:
            offer(choices, Verb.PARK, garage, player.garage_tiles[garage], 0)


@kernel
def park(state: State, rules: Rules, garage: int, tile: int) -> None:
    player, model = state.players[state.seat], state.turn.car
    player.parked |= bit(garage)
    player.garages[garage] = model
    player.cars[model] += 1
    player.testable |= rules.model_designs[model]
    place_tile(player, garage, tile)
    if rules.delayed and (garage < rules.open_garages or rules.padlock_delayed):  # R16
        player.unflipped |= bit(garage)
        state.turn.just_parked |= bit(garage)
    else:
        flip_tile(state, rules, garage)
    fire(state, rules, Event.CLAIM, state.seat, model, NONE, NONE)  # now that the car counts as theirs


@kernel
def flip_tile(state: State, rules: Rules, garage: int) -> None:
    player = state.players[state.seat]
    player.unflipped &= ~bit(garage)
    receive(state, rules, rules.garage_sets[state.seat].tiles[player.garage_tiles[garage]], Source.BONUSES)
