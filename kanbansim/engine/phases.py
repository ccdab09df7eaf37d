"""What kind of moment a game is at. Ask these, and never compare phases by their numbers."""

from kanbansim.compiler.bits import has, set_of
from kanbansim.compiler.jit import kernel
from kanbansim.engine.state import Pause, Phase, State

# Each phase is in exactly one of these.
ORIENTATION = set_of(Phase.GARAGE_PLANNING, Phase.STARTING_SPACE, Phase.STARTING_PART, Phase.STARTING_DESIGN)
SELECTION = set_of(Phase.SELECTION, Phase.SANDRA_MOVES, Phase.COLLEAGUE_MOVES)
TASKS = set_of(Phase.TURN, Phase.CERTIFICATION, Phase.AWARD, Phase.PARKING, Phase.UPGRADE_SPACE, Phase.FORK)
GAINS = set_of(Phase.GAIN_CHOICE, Phase.GAIN_TRAINING, Phase.GAIN_PART, Phase.GAIN_DESIGN)
OTHERS_WORK = set_of(Phase.SANDRA_WORKS, Phase.COLLEAGUE_WORKS)
SOLO_EVENING = set_of(Phase.SOLO_EVENING, Phase.RESTOCKING)
MEETING = set_of(Phase.MEETING, Phase.COLLEAGUE_SPEAKS, Phase.NEXT_GOAL)
NIGHT = set_of(Phase.END_OF_DAY, Phase.FINAL_SCORING, Phase.OVER)

_COLLEAGUES = set_of(Phase.COLLEAGUE_MOVES, Phase.COLLEAGUE_WORKS, Phase.COLLEAGUE_SPEAKS)
_EVENING_PAUSES = set_of(Pause.BEFORE_MEETING, Pause.AFTER_MEETING, Pause.END_OF_DAY, Pause.BEFORE_SCORING)
_AUTOMATIC = _COLLEAGUES | NIGHT | set_of(Phase.SANDRA_MOVES, Phase.SANDRA_WORKS, Phase.SOLO_EVENING)


@kernel
def in_orientation(state: State) -> bool:
    """Before day 1. That includes any choices that a starting gain leads to."""
    return state.day == 0


@kernel
def in_selection(state: State) -> bool:
    """The figures are moving to their workstations."""
    return has(SELECTION, state.phase)


@kernel
def at_task(state: State) -> bool:
    """A player is choosing a task, or finishing a task or a gain. A gain can come outside a turn too."""
    return has(TASKS | GAINS, state.phase)


@kernel
def in_turn(state: State) -> bool:
    """A player is at work."""
    return at_task(state) and not in_orientation(state) and not in_pause(state)


@kernel
def in_pause(state: State) -> bool:
    """The day waits for the choices of effects."""
    return state.pause != Pause.NOT_PAUSED


@kernel
def in_gain(state: State) -> bool:
    return has(GAINS, state.phase)


@kernel
def in_work(state: State) -> bool:
    """A player, a colleague or Sandra is at work."""
    return in_turn(state) or has(OTHERS_WORK, state.phase)


@kernel
def in_meeting(state: State) -> bool:
    """Until the goals for the next one have been picked."""
    return has(MEETING, state.phase)


@kernel
def after_work(state: State) -> bool:
    """Everyone has worked today."""
    return has(SOLO_EVENING | MEETING | NIGHT, state.phase) or has(_EVENING_PAUSES, state.pause)


@kernel
def day_is_over(state: State) -> bool:
    return has(NIGHT, state.phase)


@kernel
def colleague_acts(state: State) -> bool:
    return has(_COLLEAGUES, state.phase)


@kernel
def is_automatic(state: State) -> bool:
    """No player acts."""
    return has(_AUTOMATIC, state.phase)
