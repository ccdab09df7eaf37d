"""The steps that only the solo game has. docs/rules.md gives its rules, which rest on one source."""

from kanbansim.compiler.jit import kernel
from kanbansim.engine.actions import Verb
from kanbansim.engine.day import call_next_to_work, hold_any_meeting, move_figure
from kanbansim.engine.layout import Rules
from kanbansim.engine.meeting import end_meeting_turn
from kanbansim.engine.solo.cards import colleagues_destination, discard_cards_of_the_day, draw_evening_part, restock
from kanbansim.engine.solo.colleagues import colleague_speaks, colleague_works
from kanbansim.engine.state import Phase, State
from kanbansim.engine.turn import end_turn


@kernel
def solo_step(state: State, rules: Rules, verb: int, first: int, second: int) -> None:
    if state.phase == Phase.COLLEAGUE_MOVES:
        move_figure(state, rules, state.seat, colleagues_destination(state, rules))
    elif state.phase == Phase.COLLEAGUE_WORKS:
        colleague_works(state, rules)
        end_turn(state, rules)
        call_next_to_work(state, rules)
    elif state.phase == Phase.COLLEAGUE_SPEAKS:
        end_meeting_turn(state, rules, not colleague_speaks(state, rules))
    elif state.phase == Phase.SOLO_EVENING:
        draw_evening_part(state, rules)
        state.seat, state.phase = 0, Phase.RESTOCKING
    elif state.phase == Phase.RESTOCKING:
        if verb == Verb.RESTOCK:
            restock(state, first, second)
        discard_cards_of_the_day(state)
        hold_any_meeting(state, rules)
    else:
        raise NotImplementedError("a phase that nobody handles")
