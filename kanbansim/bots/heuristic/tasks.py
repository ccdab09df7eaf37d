"""The net worth of each task, before the shifts that it takes."""

from kanbansim.bots.heuristic.gains import gain_worth
from kanbansim.bots.heuristic.outlook import Outlook, Stock, price
from kanbansim.bots.heuristic.worth import (
    collection_worths,
    design_worth,
    double_worth,
    part_worths,
    rivals_with_designs,
    upgrade_worth,
)
from kanbansim.compiler.bits import members, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.lanes import Lanes, greatest, lanes, lesser
from kanbansim.engine.actions import FIRST_STACK
from kanbansim.engine.design import design_at
from kanbansim.engine.layout import Rules
from kanbansim.engine.logistics import free_storage
from kanbansim.engine.owed import open_design_places, open_tracks
from kanbansim.engine.state import Player, State
from kanbansim.rules.limits import MAX_COLUMNS


@kernel
def claim_task(outlook: Outlook, state: State, rules: Rules, design: int) -> float:
    player, w = state.players[state.seat], outlook.w
    worth = outlook.cars[rules.design_model[design]] - price(outlook, Stock.DESIGNS, size(player.desk) - 1)
    worth -= w.design_spent * design_worth(outlook, state, rules, design)
    model, queued = rules.design_model[design], 0
    for place in range(state.queue_length):
        queued += state.queue[place] == model
    worth += w.claim_denies * (queued <= rivals_with_designs(state, rules)[model])
    best_rival, tokens = 0, 0
    for seat in range(state.player_count):
        tokens += player.slotted_speech - state.players[seat].slotted_speech
        if seat != state.seat:
            best_rival = max(best_rival, state.players[seat].pp)
    if 0 < rules.lap - state.pace_car - state.turn.claims * rules.pace_per_claim <= rules.pace_per_claim:
        worth += w.trigger_meeting * (
            tokens / (state.player_count - 1) if state.player_count > 1 else player.slotted_speech - 2
        )
    return worth + w.hurry * max(-2.0, min(2.0, (player.pp - best_rival) / 10))


@kernel
def upgrade_task(outlook: Outlook, state: State, rules: Rules, design: int, with_voucher: int, double: int) -> float:
    player = state.players[state.seat]
    worth = upgrade_worth(outlook, player, rules, design) - price(outlook, Stock.DESIGNS, size(player.desk) - 1)
    worth -= outlook.w.design_upgraded * design_worth(outlook, state, rules, design)
    if double:
        worth += double_worth(outlook, state, rules, design)
    if with_voucher:
        return worth - price(outlook, Stock.VOUCHERS, player.vouchers - 1)
    return worth - price(outlook, Stock.PARTS, player.stored - 1) - outlook.wishes.parts[rules.design_part[design]]


@kernel
def part_costs(outlook: Outlook, player: Player) -> Lanes:
    """Of spending one of each type."""
    return price(outlook, Stock.PARTS, player.stored - 1) + part_worths(outlook, lanes(player.parts) - 1)


@kernel
def select_task(outlook: Outlook, state: State, rules: Rules, place: int) -> float:
    """Above the price of any design."""
    worth = design_worth(outlook, state, rules, design_at(state, place))
    if place < FIRST_STACK and state.day > 0:
        worth += gain_worth(outlook, state, rules, rules.column_gains[place % MAX_COLUMNS])
    return worth


@kernel
def step_worth(outlook: Outlook, state: State, rules: Rules, department: int, reach: int) -> float:
    """The best average over the steps within reach, since a step may be the way to a certification."""
    now, steps = state.players[state.seat].training[department], outlook.steps[:, department]
    worth = steps[now + 1] - steps[now]
    for taken in range(2, min(reach, rules.expert_step - now) + 1):
        worth = max(worth, (steps[now + taken] - steps[now]) / taken)
    return worth


@entry  # to keep it out of the printed game's code
def appraise_open_gains(outlook: Outlook, state: State, rules: Rules) -> None:
    """Once steps, parts and designs have been appraised."""
    best = outlook.open_gains
    best.step = best.design = 0.0
    for department in members(open_tracks(state)):
        best.step = max(best.step, step_worth(outlook, state, rules, department, 1))
    best.part = greatest(part_worths(outlook, lanes(state.players[state.seat].parts)) * (lanes(state.part_supply) > 0))
    for place in members(open_design_places(state, rules)):
        best.design = max(best.design, design_worth(outlook, state, rules, design_at(state, place)))


@kernel
def order_adds(outlook: Outlook, state: State, rules: Rules, card: int, way: int) -> float:
    """The best collection among the warehouses that a Kanban order adds to."""
    player = state.players[state.seat]
    room = free_storage(player, rules)
    waiting, added = lanes(state.warehouses), lesser(lanes(rules.kanban_orders[card, way]), lanes(state.part_supply))
    numbers = lesser(room, waiting + added) * (added > 0) * (waiting < room)
    return greatest(collection_worths(outlook, player, numbers))
