"""Meetings: playing and speaking on Performance Goals, and setting up the next."""

from kanbansim.compiler.bits import below, bit, has, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.engine.actions import Choices, Verb, offer, offer_if
from kanbansim.engine.chance import draw, next_key, shuffle_under
from kanbansim.engine.counts import count_of
from kanbansim.engine.effects import fire
from kanbansim.engine.gains import fire_if_broke, free_slots, score
from kanbansim.engine.layout import PerformanceGoal, Rules
from kanbansim.engine.state import DECK, Firing, MeetingRoom, Phase, Player, State, Stream
from kanbansim.engine.training import line_up_by_certification
from kanbansim.rules.terms import NONE, Counted, Event, Source


@kernel
def open_meeting(state: State) -> None:
    state.meeting_due = False
    state.table.passes = 0
    line_up_by_certification(state)  # S11
    _give_the_floor(state)


@kernel
def _give_the_floor(state: State) -> None:
    state.seat = state.order[state.order_index]
    state.phase = Phase.MEETING if state.seat < state.player_count else Phase.COLLEAGUE_SPEAKS


@kernel
def may_speak(state: State, rules: Rules, seat: int, place: int) -> bool:
    speakers = state.table.speakers[place]
    return not has(speakers, seat) and size(speakers) < rules.goals[state.table.goals[place]].multiplier_count


@kernel
def offer_meeting(state: State, rules: Rules, choices: Choices) -> None:
    player = state.players[state.seat]
    if player.played_goal:
        offer(choices, Verb.PASS, 0, 0, 0)
    else:
        for goal in members(player.goal_hand):
            offer(choices, Verb.PLAY_GOAL, goal, 0, 0)
            offer_if(player.slotted_speech > 0, choices, Verb.PLAY_GOAL, goal, 1, 0)
    if player.slotted_speech > 0:
        for place in range(state.table.count):
            offer_if(may_speak(state, rules, state.seat, place), choices, Verb.SPEAK, place, 0, 0)


@kernel
def speaker_count(player: Player, rules: Rules, goal: PerformanceGoal) -> int:
    """A player's count if they speak on a goal now."""
    leaving = goal.count.counted == Counted.SPEECH_TOKENS and not rules.spoken_token_counts
    return max(0, count_of(player, rules, goal.count) - leaving)


@kernel
def speak(state: State, rules: Rules, place: int) -> None:
    player, table = state.players[state.seat], state.table
    card = table.goals[place]
    goal = rules.goals[card]
    pp = goal.pp * min(goal.multipliers[size(table.speakers[place])], speaker_count(player, rules, goal))
    score(player, rules, Source.MEETINGS, pp)
    player.slotted_speech -= 1
    player.speeches += 1
    table.speakers[place] |= bit(state.seat)
    state.ledger.seats[state.seat].speeches += 1
    state.ledger.goal_speeches[card] += 1
    state.ledger.goal_pp[card] += pp
    fire(state, rules, Event.SPEECH, state.seat, NONE, NONE, NONE)


@kernel
def lay_goal(table: MeetingRoom, goal: int) -> None:
    table.goals[table.count] = goal
    table.speakers[table.count] = 0
    table.count += 1


@kernel
def meeting_turn(state: State, rules: Rules, verb: int, first: int, second: int) -> None:
    player, table = state.players[state.seat], state.table
    if verb == Verb.PLAY_GOAL:
        player.goal_hand &= ~bit(first)
        player.played_goal = True
        state.ledger.goal_plays[first] += 1
        lay_goal(table, first)
        if second:
            speak(state, rules, table.count - 1)
    elif verb == Verb.SPEAK:
        speak(state, rules, first)
    elif verb != Verb.PASS:
        raise NotImplementedError("a verb that nobody handles")
    end_meeting_turn(state, rules, verb == Verb.PASS)


@kernel
def end_meeting_turn(state: State, rules: Rules, passed: bool) -> None:
    state.table.passes = state.table.passes + 1 if passed else 0
    if state.table.passes == state.worker_count:
        close_meeting(state, rules)
    else:
        state.order_index = (state.order_index + 1) % state.worker_count
        _give_the_floor(state)


@kernel
def close_meeting(state: State, rules: Rules) -> None:
    table = state.table
    for place in range(table.count):
        state.goal_discards |= bit(table.goals[place])
        state.ledger.goal_meetings[table.goals[place]] += 1
        for seat in members(table.speakers[place] & below(state.player_count)):
            state.players[seat].aside_speech += 1
    table.count = 0
    for seat in range(state.player_count):
        player = state.players[seat]
        player.played_goal = False
        exchanged = min(player.generic_speech, free_slots(player, rules))  # R4, R11
        player.generic_speech -= exchanged
        player.aside_speech -= exchanged
        player.slotted_speech += exchanged
        state.generic_supply += exchanged
        if state.meetings == 0:
            state.ledger.seats[seat].pp_at_first_meeting = player.pp
    state.seat = 0
    state.phase = Phase.NEXT_GOAL
    if state.player_count == 1:
        fire_if_broke(state.players[0], Firing.MEETING)
        state.meetings += state.players[0].fired != Firing.NOT_FIRED  # it was held, though no other is set up


@kernel
def offer_next_goals(state: State, choices: Choices) -> None:
    for goal in members(state.players[state.seat].goal_hand):
        offer(choices, Verb.NEXT_GOAL, goal, 0, 0)


@kernel
def pick_next_goal(state: State, rules: Rules, goal: int) -> bool:
    """Returns whether that was the last pick, which ends the meeting."""
    player = state.players[state.seat]
    player.goal_hand &= ~bit(goal)
    if state.player_count == 1:
        lay_goal(state.table, goal)
        if state.table.count < rules.solo.goals_picked:
            return False
    else:
        player.next_goal = goal
        if state.seat + 1 < state.player_count:
            state.seat += 1
            return False
        for seat in range(state.player_count):
            lay_goal(state.table, state.players[seat].next_goal)
            state.players[seat].next_goal = NONE
    fill_room_and_hands(state, rules)
    if state.player_count == 1:
        _shuffle_room(state, rules)
    state.meetings += 1
    return True


@kernel
def _shuffle_room(state: State, rules: Rules) -> None:
    """Solo: the colleagues go by left and right."""
    table, deck, goals = state.table, local(DECK), 0
    for place in range(table.count):
        goals |= bit(table.goals[place])
    deck.height = 0
    shuffle_under(deck, goals, next_key(state, Stream.PERFORMANCE_GOALS), rules.goal_identities)
    for place in range(table.count):
        table.goals[place] = draw(deck)


@kernel
def fill_room_and_hands(state: State, rules: Rules) -> None:
    while state.table.count < rules.room:
        lay_goal(state.table, draw_goal(state, rules))
    for seat in range(state.player_count):
        player = state.players[seat]
        while size(player.goal_hand) < rules.setup.goal_hand:
            player.goal_hand |= bit(draw_goal(state, rules))


@kernel
def draw_goal(state: State, rules: Rules) -> int:
    if state.goal_deck.height == 0:  # R12
        key = next_key(state, Stream.PERFORMANCE_GOALS)
        shuffle_under(state.goal_deck, state.goal_discards, key, rules.goal_identities)
        state.goal_discards = 0
    return draw(state.goal_deck)
