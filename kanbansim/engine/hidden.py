"""What a seat cannot see: rivals' hands and picks, the order of every deck, unseen Awards, and future chance."""

from kanbansim.compiler.bits import below, bit, has, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.engine.chance import draw, draw_set, mix, shuffle_under
from kanbansim.engine.layout import MAX_DECK, Identities, Rules
from kanbansim.engine.state import CENTRAL, DECK, Deck, State, Stream
from kanbansim.rules.terms import DEPARTMENTS, NONE

_FUTURE_CHANCE, _FUTURE_LUCK = (
    12,
    13,
)  # beside the streams that are reshuffled here. Searching bots' games rest on them.


@entry
def reshuffle(state: State, rules: Rules, seat: int, key: int) -> None:
    """Deal again all that `seat` cannot see. How the game goes on depends only on what it can see, and on `key`."""
    state.chance_key, state.bot_key = mix(key, _FUTURE_CHANCE), mix(key, _FUTURE_LUCK)
    pool = local(DECK)

    goals, cards = _contents(state.goal_deck, 0), _contents(state.kanban_deck, 0)
    for rival in range(state.player_count):
        player = state.players[rival]
        if rival != seat:
            goals |= player.goal_hand | (0 if player.next_goal == NONE else bit(player.next_goal))
            cards |= player.kanban_hand
    _pool(pool, goals, mix(key, Stream.PERFORMANCE_GOALS), rules.goal_identities)
    for rival in range(state.player_count):
        player = state.players[rival]
        if rival != seat:
            player.goal_hand = draw_set(pool, size(player.goal_hand))
            player.next_goal = NONE if player.next_goal == NONE else draw(pool)
    _redeal(state.goal_deck, 0, pool)
    _pool(pool, cards, mix(key, Stream.KANBAN), rules.kanban_identities)
    for rival in range(state.player_count):
        if rival != seat:
            state.players[rival].kanban_hand = draw_set(pool, size(state.players[rival].kanban_hand))
    _redeal(state.kanban_deck, 0, pool)

    solo = state.solo
    designs = _contents(solo.pile, 0)
    for stack in range(CENTRAL + 1):
        designs |= _contents(state.stacks[stack], 1)
    if state.player_count == 1:
        _pool(pool, designs & rules.designs_with_parts, mix(mix(key, Stream.DESIGNS), 0), rules.design_identities)
        _redeal(solo.pile, 0, pool)
        designs &= ~_contents(solo.pile, 0)
        _reshuffle_plans(state, rules, mix(key, Stream.PLAN))
        _pool(pool, _contents(solo.selection_deck, 0), mix(key, Stream.SELECTION), rules.numbered)
        _redeal(solo.selection_deck, 0, pool)
    _pool(pool, designs, mix(key, Stream.DESIGNS), rules.design_identities)
    for stack in range(CENTRAL + 1):
        _redeal(state.stacks[stack], 1, pool)

    _pool(pool, _contents(state.demand_stack, 0), mix(key, Stream.DEMAND), rules.numbered)
    _redeal(state.demand_stack, 0, pool)

    _reshuffle_awards(state, rules, seat, mix(key, Stream.AWARDS))


@kernel
def _reshuffle_plans(state: State, rules: Rules, key: int) -> None:
    """Until it first turns up, everyone knows that the Reshuffle card is at the bottom."""
    deck, pool = state.solo.plan_deck, local(DECK)
    at_bottom = state.shuffles[Stream.PLAN] == 1
    _pool(pool, _contents(deck, 0) & ~(bit(rules.solo.plan_card_count) * at_bottom), key, rules.numbered)
    for place in range(int(at_bottom), deck.height):
        deck.cards[place] = draw(pool)


@kernel
def _reshuffle_awards(state: State, rules: Rules, seat: int, key: int) -> None:
    """Tiles of a kind look alike, so the unseen ones are pooled by kind: which copy was taken is no clue."""
    seen = state.players[seat].awards_seen
    unseen = state.award_box
    for department in range(DEPARTMENTS):
        if not has(seen, department):
            unseen |= _contents(state.award_stacks[department], 0)
    pool, order = local(DECK), local(DECK)
    _pool(order, below(size(unseen)), key, rules.numbered)
    pool.height = order.height
    for tile in range(rules.award_tile_count):  # packed kind by kind
        if has(unseen, tile):
            pool.cards[draw(order)] = tile
    for department in range(DEPARTMENTS):
        if not has(seen, department):
            _redeal(state.award_stacks[department], 0, pool)
    state.award_box = draw_set(pool, pool.height)


@entry
def mask(state: State, seat: int) -> None:
    """Blank all that `seat` cannot see. The result is for reading: it cannot be played on."""
    state.chance_key = state.bot_key = state.award_box = 0
    clear(state.ledger)
    for rival in range(state.player_count):
        if rival != seat:
            player = state.players[rival]
            player.goal_hand = player.kanban_hand = 0
            player.decisions = 0  # or it would show whether an Award stack gave them a choice
            player.next_goal = NONE
    _blank(state.goal_deck, 0)
    _blank(state.kanban_deck, 0)
    _blank(state.demand_stack, 0)
    _blank(state.solo.pile, 0)
    _blank(state.solo.plan_deck, 0)
    _blank(state.solo.selection_deck, 0)
    for stack in range(CENTRAL + 1):
        _blank(state.stacks[stack], 1)
    for department in range(DEPARTMENTS):
        _blank(state.award_stacks[department], MAX_DECK if has(state.players[seat].awards_seen, department) else 0)


@kernel
def _contents(deck: Deck, face_up: int) -> int:
    cards = 0
    for place in range(deck.height - face_up):
        cards |= bit(deck.cards[place])
    return cards


@kernel
def _pool(pool: Deck, cards: int, key: int, identities: Identities) -> None:
    pool.height = 0
    shuffle_under(pool, cards, key, identities)


@kernel
def _redeal(deck: Deck, face_up: int, pool: Deck) -> None:
    for place in range(deck.height - face_up):
        deck.cards[place] = draw(pool)


@kernel
def _blank(deck: Deck, face_up: int) -> None:
    for place in range(MAX_DECK):
        if not deck.height - face_up <= place < deck.height:
            deck.cards[place] = NONE
