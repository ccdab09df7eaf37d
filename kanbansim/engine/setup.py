"""Setting up, and the choices before day 1."""

from kanbansim.compiler.bits import below, bit, members
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.assembly import place_new_car, reveal_demand
from kanbansim.engine.chance import draw, draw_set, mix, next_key, put_under, shuffle_under
from kanbansim.engine.day import start_day
from kanbansim.engine.design import deal_designs, free_desk, offer_designs, refill_display, take_design
from kanbansim.engine.effects import deal_powers
from kanbansim.engine.factory_goals import deal_factory_goals
from kanbansim.engine.gains import receive, release_gains, score
from kanbansim.engine.garages import deal_garage_tiles, place_tile, tiles_placed
from kanbansim.engine.layout import FIRST_EXIT, Rules
from kanbansim.engine.logistics import free_storage, stock, take_parts
from kanbansim.engine.meeting import fill_room_and_hands, lay_goal
from kanbansim.engine.owed import ask_for_owed
from kanbansim.engine.recycling import deal_recycling
from kanbansim.engine.solo.colleagues import take_colleagues_space
from kanbansim.engine.solo.setup import set_up_solo
from kanbansim.engine.state import DECK, LACERDA, SANDRA, Phase, State, Stream
from kanbansim.engine.training import deal_awards, line_up_by_certification, take_certification_space
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Source


@entry
def set_up(state: State, rules: Rules, seed: int, deal: int) -> None:
    clear(state)
    key = mix(mix(0, seed), deal)
    state.chance_key, state.bot_key = mix(key, 0), mix(key, 1)
    state.player_count = state.worker_count = rules.player_count
    state.book_supply, state.voucher_supply = rules.book_supply, rules.voucher_supply
    state.generic_supply = rules.generic_supply
    for part in range(PARTS):
        state.part_supply[part] = rules.part_supply[part]
    state.workstations[SANDRA] = rules.sandra.start
    state.occupied = bit(rules.sandra.start)

    deal_recycling(state, rules)
    deal_factory_goals(state, rules)
    deal_designs(state, rules)
    _set_up_assembly(state, rules)
    stocking_card = state.ledger.kanban_card = _set_up_logistics(state, rules)
    _deal_goals(state, rules)
    deal_awards(state, rules)
    for seat in range(state.player_count):
        _set_up_player(state, rules, seat)
    if rules.effect_count:
        deal_powers(state, rules)
    if state.player_count == 1:
        set_up_solo(state, rules, stocking_card)
    state.ledger.recycling = state.recycling
    state.phase = Phase.GARAGE_PLANNING if rules.planner and not rules.delayed else Phase.STARTING_SPACE


@kernel
def _set_up_assembly(state: State, rules: Rules) -> None:
    for place in range(FIRST_EXIT):
        state.conveyor[place] = NONE
    for model in range(MODELS):
        state.car_supply[model] = rules.models[model].cars
        place_new_car(state, model, model)
        place_new_car(state, model, rules.straight[model])
    shuffle_under(state.demand_stack, below(MODELS), next_key(state, Stream.DEMAND), rules.numbered)
    for place in range(rules.demand_face_up):
        reveal_demand(state, rules, place)
        state.ledger.demand |= bit(state.demand[place])


@kernel
def _set_up_logistics(state: State, rules: Rules) -> int:
    """Returns the card that stocked the warehouses."""
    deck = state.kanban_deck
    shuffle_under(deck, below(rules.kanban_card_count), next_key(state, Stream.KANBAN), rules.kanban_identities)
    card = draw(deck)
    for part in range(PARTS):
        stock(state, part, rules.kanban_symbols[card, part])
    put_under(deck, card)
    return card


@kernel
def _deal_goals(state: State, rules: Rules) -> None:
    for seat in range(state.player_count):
        state.players[seat].next_goal = NONE
    for goal in members(rules.pinned_goals):
        lay_goal(state.table, goal)
    state.goal_discards = below(rules.goal_count) & ~rules.pinned_goals  # the first draw shuffles them
    fill_room_and_hands(state, rules)
    for place in range(state.table.count):
        state.ledger.room |= bit(state.table.goals[place])
    deck = local(DECK)
    deck.height = 0
    shuffle_under(deck, below(rules.final_goal_count), next_key(state, Stream.FINAL_GOAL), rules.final_goal_identities)
    pinned = rules.pinned_final_goal != NONE and next_key(state, Stream.FINAL_GOAL) % 100 < rules.pinned_share
    state.final_goal = rules.pinned_final_goal if pinned else draw(deck)


@kernel
def _set_up_player(state: State, rules: Rules, seat: int) -> None:
    player, setup = state.players[seat], rules.setup
    score(player, rules, Source.START, setup.pp[seat])
    player.banked_shifts = setup.shifts
    player.books = min(setup.books, state.book_supply)
    player.vouchers = min(setup.vouchers, state.voucher_supply)
    state.book_supply -= player.books
    state.voucher_supply -= player.vouchers
    player.slotted_speech = setup.slotted_speech
    player.aside_speech = setup.speech_tokens - setup.slotted_speech
    player.kanban_hand = draw_set(state.kanban_deck, setup.kanban_hand)
    player.certification_space = state.workstations[seat] = NONE
    deal_garage_tiles(state, rules, seat)
    for department in range(DEPARTMENTS):
        state.ledger.seats[seat].award_taken[department] = NONE


@kernel
def offer_starting_items(state: State, rules: Rules, choices: Choices) -> None:
    player = state.players[state.seat]
    if state.phase == Phase.STARTING_DESIGN:
        if free_desk(player, rules) > 0:
            offer_designs(state, rules, choices, Verb.STARTING_DESIGN, True)
    elif free_storage(player, rules) > 0:
        for part in range(PARTS):
            if state.warehouses[part] > 0:
                offer(choices, Verb.STARTING_PART, part, 0, 0)
    if choices.count == 0:  # a variant may leave nothing to take, or no room for it (V7)
        offer(choices, Verb.PROCEED, 0, 0, 0)


@kernel
def orientation_step(state: State, rules: Rules, verb: int, first: int) -> None:
    if state.phase == Phase.GARAGE_PLANNING:
        place_tile(state.players[state.seat], tiles_placed(state, rules), first)
        if tiles_placed(state, rules) == rules.open_garages:
            state.seat = (state.seat + 1) % state.player_count
            if state.seat == 0:
                state.phase = Phase.STARTING_SPACE
    elif state.phase == Phase.STARTING_SPACE:
        take_certification_space(state, rules, first)
        receive(state, rules, rules.setup.seat_gains[state.seat], Source.START)  # V7
        state.ledger.seats[state.seat].starting_space = first
        state.phase = Phase.TURN  # as after a task
        ask_for_owed(state, rules)
    elif state.phase == Phase.STARTING_PART:
        if verb == Verb.STARTING_PART:
            take_parts(state, first, 1)
        state.phase = Phase.STARTING_DESIGN
    elif state.phase == Phase.STARTING_DESIGN:
        if verb == Verb.STARTING_DESIGN:
            take_design(state, first)
        state.order_index += 1
        if state.order_index < state.player_count:
            state.seat = state.order[state.order_index]
            state.phase = Phase.STARTING_PART
        else:
            refill_display(state, rules)
            start_day(state, rules)
    else:
        raise NotImplementedError("a phase that nobody handles")


@kernel
def finish_starting_space(state: State, rules: Rules) -> None:
    """Once the player has made every choice that their starting gains need."""
    release_gains(state, rules)
    state.seat += 1
    state.phase = Phase.STARTING_SPACE
    if state.player_count == 1:  # there is no draft
        for colleague in range(LACERDA, state.worker_count):
            take_colleagues_space(state, rules, colleague)
        start_day(state, rules)
    elif state.seat == state.player_count:
        line_up_by_certification(state)
        state.phase = Phase.STARTING_PART
