"""What the solo game's colleagues are about to take off the player's score, which is how a player gets fired."""

from kanbansim.compiler.bits import bit
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import copy_into, local
from kanbansim.engine.layout import Rules
from kanbansim.engine.solo.colleagues import colleague_speaks
from kanbansim.engine.state import LACERDA, STATE, State
from kanbansim.rules.terms import NONE


@kernel
def colleagues_speeches_pp(state: State, rules: Rules, blocked: int) -> int:
    """On the goals now in the room, if the player speaks only on the one at `blocked`, which may be NONE."""
    meeting, has_spoken = local(STATE), True
    copy_into(meeting, state)
    if blocked != NONE:
        meeting.table.speakers[blocked] |= bit(0)
    while has_spoken:
        has_spoken = False
        for seat in range(LACERDA, state.worker_count):
            meeting.seat = seat
            has_spoken |= colleague_speaks(meeting, rules)
    return state.players[0].pp - meeting.players[0].pp
