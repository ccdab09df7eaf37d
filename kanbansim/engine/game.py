"""Kanban EV as a state machine: `new_game`, `legal_actions` and `apply`.

Modelling decisions:
- A task whose later choices follow from its earlier ones is several actions: a claim and then its garage, an
  upgrade and then its space, a part and then each fork.
- Choices that cannot be told apart are offered once: equal upgrade spaces, garage tiles or Award tiles.
- Sandra and the end of a day are steps with one action, PROCEED, so that a replay can show them one by one.
- Randomness is a function of the seed and the deal's number, kept in the state.

R1 to R20, V1 to V20 and S1 to S16 in comments are the rulings of docs/rules.md.
"""

from kanbansim.compiler.jit import entry, kernel
from kanbansim.engine.actions import Choices, Verb, decode, offer
from kanbansim.engine.chance import mix
from kanbansim.engine.day import (
    call_next_to_work,
    end_day,
    end_meeting,
    end_players_turn,
    go_on_after,
    move_figure,
    offer_workstations,
)
from kanbansim.engine.effects import first_in_order, seats_owed_choices
from kanbansim.engine.gains import release_gains
from kanbansim.engine.garages import offer_parking, offer_tiles_to_place
from kanbansim.engine.layout import Rules
from kanbansim.engine.meeting import meeting_turn, offer_meeting, offer_next_goals, pick_next_goal
from kanbansim.engine.owed import ask_for_owed, offer_owed
from kanbansim.engine.phases import at_task, in_gain, in_orientation, in_pause, is_automatic
from kanbansim.engine.rnd import offer_upgrade_spaces
from kanbansim.engine.sandra import sandra_destination, sandra_works
from kanbansim.engine.scoring import final_scoring
from kanbansim.engine.setup import finish_starting_space, offer_starting_items, orientation_step, set_up
from kanbansim.engine.solo.cards import offer_restocking
from kanbansim.engine.solo.scoring import end_solo_game
from kanbansim.engine.solo.steps import solo_step
from kanbansim.engine.state import SANDRA, Pause, Phase, State
from kanbansim.engine.training import offer_awards, offer_certification_spaces
from kanbansim.engine.turn import do_task, offer_tasks, settle_gains


@entry
def new_game(state: State, rules: Rules, choices: Choices, seed: int, deal: int) -> None:
    set_up(state, rules, seed, deal)
    run_on(state, rules, choices)


@entry
def legal_actions(state: State, rules: Rules, choices: Choices) -> None:
    """There is at least one until the game is over."""
    choices.count = choices.picked = 0
    phase = state.phase
    if phase == Phase.TURN:
        offer_tasks(state, rules, choices)
    elif phase == Phase.SELECTION:
        offer_workstations(state, rules, choices)
    elif phase == Phase.MEETING:
        offer_meeting(state, rules, choices)
    elif phase == Phase.CERTIFICATION or phase == Phase.STARTING_SPACE:
        offer_certification_spaces(state, rules, choices)
    elif phase == Phase.AWARD:
        offer_awards(state, rules, choices)
    elif phase == Phase.PARKING:
        offer_parking(state, rules, choices)
    elif phase == Phase.UPGRADE_SPACE:
        offer_upgrade_spaces(state, rules, choices)
    elif phase == Phase.FORK:
        offer(choices, Verb.FORK, 0, 0, 0)
        offer(choices, Verb.FORK, 1, 0, 0)
    elif phase == Phase.NEXT_GOAL:
        offer_next_goals(state, choices)
    elif phase == Phase.GARAGE_PLANNING:
        offer_tiles_to_place(state, rules, choices)
    elif phase == Phase.STARTING_PART or phase == Phase.STARTING_DESIGN:
        offer_starting_items(state, rules, choices)
    elif phase == Phase.RESTOCKING:
        offer_restocking(state, rules, choices)
    elif is_automatic(state):
        if phase != Phase.OVER:
            offer(choices, Verb.PROCEED, 0, 0, 0)
    elif in_gain(state):
        offer_owed(state, rules, choices)
    else:
        raise NotImplementedError("a phase that nobody handles")


@entry
def step(state: State, rules: Rules, action: int) -> None:
    """Carry out one legal action and nothing more."""
    verb, first, second, third = decode(action)
    phase = state.phase
    if verb == Verb.END_TURN or phase == Phase.SANDRA_WORKS:
        if verb == Verb.END_TURN:
            end_players_turn(state, rules)
        else:
            sandra_works(state, rules)
        call_next_to_work(state, rules)
    elif at_task(state):
        do_task(state, rules, verb, first, second, third)
    elif phase == Phase.SELECTION:
        move_figure(state, rules, state.seat, first)
    elif phase == Phase.SANDRA_MOVES:
        move_figure(state, rules, SANDRA, sandra_destination(state, rules))
    elif phase == Phase.MEETING:
        meeting_turn(state, rules, verb, first, second)
    elif phase == Phase.NEXT_GOAL:
        if pick_next_goal(state, rules, first):
            end_meeting(state, rules)
    elif phase == Phase.END_OF_DAY:
        end_day(state, rules)
    elif phase == Phase.FINAL_SCORING:
        final_scoring(state, rules)
    elif in_orientation(state):
        orientation_step(state, rules, verb, first)
    else:
        solo_step(state, rules, verb, first, second)
    if in_orientation(state) | in_pause(state) | (not rules.gains_wait):
        _release_early(state, rules)
    if state.player_count == 1 and (state.phase == Phase.OVER or state.players[0].fired):
        end_solo_game(state, rules)


@entry  # to keep it out of the code for an ordinary turn
def _release_early(state: State, rules: Rules) -> None:
    """Where gains do not wait for a turn to end. Outside a turn, the phase TURN means that a player has chosen all."""
    if not rules.gains_wait:
        release_gains(state, rules)
    if in_orientation(state) and state.phase == Phase.TURN:
        finish_starting_space(state, rules)
    while in_pause(state) and state.phase == Phase.TURN and not state.players[0].fired:
        settle_gains(state, rules)
        seats = seats_owed_choices(state, rules)
        if seats:
            state.seat = first_in_order(state, seats)
            ask_for_owed(state, rules)
        else:
            pause, state.pause = state.pause, Pause.NOT_PAUSED
            go_on_after(state, rules, pause)


@entry
def record_decision(state: State, action: int) -> None:
    state.players[state.seat].decisions += 1
    state.ledger.moves = mix(state.ledger.moves, action)


@kernel
def run_on(state: State, rules: Rules, choices: Choices) -> None:
    """Take every forced step, and leave in `choices` the actions of the next decision: none if the game is over."""
    legal_actions(state, rules, choices)
    while choices.count == 1:
        step(state, rules, choices.actions[0])
        legal_actions(state, rules, choices)


@entry
def apply(state: State, rules: Rules, choices: Choices, action: int) -> None:
    """Make a decision, and run on to the next."""
    record_decision(state, action)
    step(state, rules, action)
    run_on(state, rules, choices)
