"""Training tracks, the Certification Track, and Awards."""

from kanbansim.compiler.bits import below, bit, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.actions import Choices, Verb, offer, offer_if
from kanbansim.engine.chance import draw, draw_set, next_key, put_on, shuffle_under
from kanbansim.engine.counts import track_position
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import receive, score, spend_shifts, take_token, tokens_from_supply
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import DECK, Phase, Player, State, Stream
from kanbansim.rules.terms import DEPARTMENTS, NONE, Event, Source


@kernel
def offer_training(state: State, rules: Rules, choices: Choices, shifts: int) -> None:
    player = state.players[state.seat]
    for department in members(state.turn.departments & ~player.expert):
        offer_if(shifts >= rules.train_shifts, choices, Verb.TRAIN, department, 0, 0)
        offer_if(player.books >= rules.train_books, choices, Verb.TRAIN, department, 1, 0)  # R3


@kernel
def train(state: State, rules: Rules, department: int, with_book: int) -> None:
    if with_book:
        state.players[state.seat].books -= rules.train_books
        state.book_supply += rules.train_books
    else:
        spend_shifts(state, rules.train_shifts)
    take_step(state, rules, department)
    fire(state, rules, Event.TRAIN, state.seat, NONE, NONE, department)


@kernel
def take_step(state: State, rules: Rules, department: int) -> None:
    player = state.players[state.seat]
    step_up(state, player, department)
    if rules.solo.player_scores_firsts:  # S4
        score(player, rules, Source.CERTIFICATION, first_there_pp(state, rules, department))
    if player.training[department] == rules.certified_step:
        player.certified |= bit(department)
        player.certification_space = NONE
        state.phase = Phase.CERTIFICATION
        fire(state, rules, Event.CERTIFY, state.seat, NONE, NONE, department)
    elif player.training[department] == rules.expert_step:
        player.expert |= bit(department)
        if state.award_tokens[department] > 0:
            state.award_tokens[department] -= 1
            take_token(state, rules, player)
        if state.award_stacks[department].height > 0:
            player.awards_seen |= bit(department)
            state.turn.department = department
            state.phase = Phase.AWARD
        fire(state, rules, Event.EXPERT, state.seat, NONE, NONE, department)


@kernel
def step_up(state: State, player: Player, department: int) -> None:
    state.arrivals += 1
    player.arrival[department] = state.arrivals
    player.training[department] += 1


@kernel
def first_there_pp(state: State, rules: Rules, department: int) -> int:
    """Solo: what the step just taken pays for being the first certified there, or the first Expert."""
    step, there = state.players[state.seat].training[department], 0
    for seat in range(state.worker_count):
        there += state.players[seat].training[department] >= step
    if there > 1:
        return 0
    return rules.solo.first_certified_pp * (step == rules.certified_step) + rules.solo.first_expert_pp * (
        step == rules.expert_step
    )


@kernel
def ahead(one: Player, other: Player, department: int) -> bool:
    """On the same step, the later arrival is on top."""
    if one.training[department] != other.training[department]:
        return one.training[department] > other.training[department]
    return one.arrival[department] > other.arrival[department]


@kernel
def free_certification_spaces(state: State, rules: Rules, section: int) -> int:
    free = below(rules.certification_space_counts[section])
    for seat in range(state.worker_count):
        player = state.players[seat]
        if size(player.certified) == section and player.certification_space != NONE:
            free &= ~bit(player.certification_space)
    return free


@kernel
def offer_certification_spaces(state: State, rules: Rules, choices: Choices) -> None:
    for space in members(free_certification_spaces(state, rules, size(state.players[state.seat].certified))):
        offer(choices, Verb.CERTIFICATION_SPACE, space, 0, 0)


@kernel
def take_certification_space(state: State, rules: Rules, space: int) -> None:
    player = state.players[state.seat]
    player.certification_space = space
    receive(state, rules, rules.certification_spaces[track_position(player)], Source.CERTIFICATION)


@kernel
def line_up_by_certification(state: State) -> None:
    """The higher section first, and within one, the further right."""
    for seat in range(state.worker_count):
        earlier = 0
        for rival in range(state.worker_count):
            earlier += track_position(state.players[rival]) > track_position(state.players[seat])
        state.order[earlier] = seat
    state.order_index = 0
    state.seat = state.order[0]


@kernel
def deal_awards(state: State, rules: Rules) -> None:
    deck = local(DECK)
    deck.height = 0
    shuffle_under(deck, below(rules.award_tile_count), next_key(state, Stream.AWARDS), rules.award_identities)
    for tile in range(min(rules.award_stack * DEPARTMENTS, deck.height)):
        put_on(state.award_stacks[tile % DEPARTMENTS], draw(deck))
    state.award_box = draw_set(deck, deck.height)
    for department in range(DEPARTMENTS):
        state.award_tokens[department] = tokens_from_supply(state, rules.award_tokens)
    for seat in range(state.player_count):
        state.players[seat].awards_seen = below(DEPARTMENTS) if rules.awards_face_up else 0


@kernel
def award_kinds(state: State, rules: Rules, department: int) -> int:
    stack = state.award_stacks[department]
    kinds = 0
    for place in range(stack.height):
        kinds |= bit(rules.award_kinds[stack.cards[place]])
    return kinds


@kernel
def offer_awards(state: State, rules: Rules, choices: Choices) -> None:
    for kind in members(award_kinds(state, rules, state.turn.department)):
        offer(choices, Verb.TAKE_AWARD, kind, 0, 0)


@kernel
def remove_award(state: State, rules: Rules, kind: int) -> None:
    """Take a tile of this kind out of the game. Its gain is given apart, so that an experiment can give another."""
    department = state.turn.department
    ledger = state.ledger.seats[state.seat]
    ledger.awards_offered[department] = award_kinds(state, rules, department)
    ledger.award_taken[department] = kind
    ledger.award_day[department] = state.day
    state.players[state.seat].awards_taken += 1
    stack = state.award_stacks[department]
    for place in range(stack.height):
        if rules.award_kinds[stack.cards[place]] == kind:
            stack.cards[place] = draw(stack)
            break
    state.phase = Phase.TURN
