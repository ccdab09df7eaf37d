"""The Plan and Selection decks: where the colleagues go, which parts they use, and the evening's swap."""

from kanbansim.compiler.bits import bit, has, members
from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Choices, Verb, offer
from kanbansim.engine.chance import draw, draw_set, next_key, shuffle_under
from kanbansim.engine.layout import DESK, MAX_DECK, STATIONS_EACH, Rules
from kanbansim.engine.state import LACERDA, SANDRA, State, Stream
from kanbansim.rules.limits import COLLEAGUES
from kanbansim.rules.terms import NONE


@kernel
def deal_plan_column(state: State, rules: Rules) -> None:
    solo, reshuffle_card = state.solo, rules.solo.plan_card_count
    turned_up = False
    while solo.column_length < rules.solo.plan_column:
        if solo.plan_deck.height == 0:
            _shuffle_plans(state, rules, 0)
        card = draw(solo.plan_deck)
        if card == reshuffle_card:
            turned_up = True
        else:
            solo.column[solo.column_length] = card
            solo.column_length += 1
    if turned_up:
        _shuffle_plans(state, rules, bit(reshuffle_card) | draw_set(solo.plan_deck, solo.plan_deck.height))


@kernel
def _shuffle_plans(state: State, rules: Rules, with_discards: int) -> None:
    solo = state.solo
    shuffle_under(solo.plan_deck, solo.plan_discards | with_discards, next_key(state, Stream.PLAN), rules.numbered)
    solo.plan_discards = 0


@kernel
def _draw_selection(state: State, rules: Rules) -> int:
    solo = state.solo
    if solo.selection_deck.height == 0:
        shuffle_under(solo.selection_deck, solo.selection_discards, next_key(state, Stream.SELECTION), rules.numbered)
        solo.selection_discards = 0
    return draw(solo.selection_deck)


@kernel
def _fresh_part(state: State, rules: Rules) -> int:
    card = _draw_selection(state, rules)
    state.solo.selection_discards |= bit(card)
    return rules.solo.selection_parts[card]


@kernel
def colleagues_destination(state: State, rules: Rules) -> int:
    """He draws his cards of the day to find it."""
    solo, seat = state.solo, state.seat
    card = solo.selections[seat - LACERDA] = _draw_selection(state, rules)
    solo.column_length -= 1
    plan = solo.column[solo.column_length]
    if has(rules.solo.selection_tops, card):
        plan = solo.column[0]
        for place in range(solo.column_length):
            solo.column[place] = solo.column[place + 1]
    solo.plans_taken |= bit(plan)
    workstation = rules.solo.plan_departments[plan] * STATIONS_EACH + (seat == LACERDA)
    while has(state.occupied, workstation):  # by another, or by himself
        workstation = (workstation + STATIONS_EACH) % DESK
    return workstation


@kernel
def next_part(state: State, rules: Rules, acceptable: int) -> int:
    """From his own card, then the other's, then fresh ones, until one is acceptable. NONE if none can be (S5)."""
    solo = state.solo
    for _ in range(2 * MAX_DECK if acceptable else 0):  # twice through any deck
        if solo.parts_asked < COLLEAGUES:
            part = rules.solo.selection_parts[solo.selections[(state.seat - LACERDA + solo.parts_asked) % COLLEAGUES]]
        else:
            part = _fresh_part(state, rules)
        solo.parts_asked += 1
        if has(acceptable, part):
            return part
    return NONE


@kernel
def draw_evening_part(state: State, rules: Rules) -> None:
    solo = state.solo
    marked = solo.column_length > 0 and rules.solo.plan_parts[solo.column[0]] != 0
    today = state.workstations[SANDRA] == DESK or not rules.solo.swap_only_at_desk  # S2
    solo.evening_part = _fresh_part(state, rules) if marked and today else NONE


@kernel
def offer_restocking(state: State, rules: Rules, choices: Choices) -> None:
    drawn = state.solo.evening_part
    for marked in members(0 if drawn == NONE else rules.solo.plan_parts[state.solo.column[0]]):
        if has(state.recycling, marked) != has(state.recycling, drawn):
            leaving, entering = (marked, int(drawn)) if has(state.recycling, marked) else (int(drawn), marked)
            if state.part_supply[entering] > 0:
                offer(choices, Verb.RESTOCK, leaving, entering, 0)
    if choices.count == 0:
        offer(choices, Verb.PROCEED, 0, 0, 0)


@kernel
def restock(state: State, leaving: int, entering: int) -> None:
    state.recycling ^= bit(leaving) | bit(entering)
    state.part_supply[leaving] += 1
    state.part_supply[entering] -= 1


@kernel
def discard_cards_of_the_day(state: State) -> None:
    solo = state.solo
    solo.plan_discards |= solo.plans_taken
    solo.plans_taken, solo.evening_part = 0, NONE
    for number in range(COLLEAGUES):
        solo.selection_discards |= bit(solo.selections[number])
        solo.selections[number] = NONE
