"""Logistics: Kanban orders, the warehouses, and Vouchers."""

from kanbansim.compiler.bits import bit, has, members
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Choices, Verb, offer, offer_if
from kanbansim.engine.chance import draw, put_under
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import can_pay, capacity, receive, spend_shifts, store_parts
from kanbansim.engine.layout import KANBAN_WAYS, Rules
from kanbansim.engine.state import Player, State
from kanbansim.rules.terms import NONE, PARTS, Department, Event, Source


@kernel
def free_storage(player: Player, rules: Rules) -> int:
    return capacity(player, rules.storage, Department.LOGISTICS) - player.stored


@kernel
def offer_logistics(state: State, rules: Rules, choices: Choices, shifts: int) -> None:
    player = state.players[state.seat]
    if shifts >= rules.order_shifts and not state.turn.ordered and can_pay(state, rules.order_gain, rules.order_shifts):
        for card in members(player.kanban_hand):
            for way in range(KANBAN_WAYS):
                offer(choices, Verb.KANBAN_ORDER, card, way, 0)
    if shifts >= rules.collect_shifts:
        room = free_storage(player, rules)
        for part in range(PARTS):
            for number in range(1, room + 1):
                offer_if(number <= state.warehouses[part], choices, Verb.COLLECT, part, number, 0)
    may_take = has(player.certified, Department.LOGISTICS) and not state.turn.took_voucher
    if shifts >= rules.voucher_shifts and may_take and can_pay(state, rules.voucher_gain, rules.voucher_shifts):
        offer(choices, Verb.TAKE_VOUCHER, 0, 0, 0)


@kernel
def stock(state: State, part: int, wanted: int) -> None:
    number = min(wanted, state.part_supply[part])
    state.part_supply[part] -= number
    state.warehouses[part] += number


@kernel
def kanban_order(state: State, rules: Rules, card: int, way: int) -> None:
    player = state.players[state.seat]
    spend_shifts(state, rules.order_shifts)
    state.turn.ordered = True
    receive(state, rules, rules.order_gain, Source.BONUSES)
    lay_kanban_card(state, rules, card, way)
    player.kanban_hand = player.kanban_hand & ~bit(card) | bit(draw(state.kanban_deck))
    fire(state, rules, Event.ORDER, state.seat, NONE, NONE, NONE)


@kernel
def lay_kanban_card(state: State, rules: Rules, card: int, way: int) -> None:
    for part in range(PARTS):
        stock(state, part, rules.kanban_orders[card, way, part])
    put_under(state.kanban_deck, card)


@kernel
def collect(state: State, rules: Rules, part: int, number: int) -> None:
    spend_shifts(state, rules.collect_shifts)
    take_parts(state, part, number)
    fire(state, rules, Event.COLLECT, state.seat, NONE, part, NONE)


@kernel
def take_parts(state: State, part: int, number: int) -> None:
    state.warehouses[part] -= number
    store_parts(state.players[state.seat], part, number)


@kernel
def take_voucher(state: State, rules: Rules) -> None:
    spend_shifts(state, rules.voucher_shifts)
    state.turn.took_voucher = True
    receive(state, rules, rules.voucher_gain, Source.BONUSES)
