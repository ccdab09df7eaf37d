"""Which cars a push would bring out, and how soon."""

from typing import Annotated

from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Ints, Record, dtype_of
from kanbansim.engine.counts import model_set
from kanbansim.engine.layout import FIRST_EXIT, Rules
from kanbansim.engine.state import State
from kanbansim.rules.terms import NONE


class Lines(Record):
    """For each place, along the fullest ways from there to an exit."""

    holes: Annotated[Ints, FIRST_EXIT]  # the empty plates after it: each takes a push that brings nothing out
    fronts: Annotated[Ints, FIRST_EXIT]  # the set of models that could come out first
    moved: Annotated[Ints, FIRST_EXIT]  # the set of models that a push from there could move, by any way


LINES = dtype_of(Lines)


@kernel
def trace_lines(lines: Lines, state: State, rules: Rules) -> None:
    for place in range(rules.place_count - 1, -1, -1):
        holes, fronts = along_arrow(lines, state, state.conveyor[place], rules.straight[place])
        moved = model_set(state.conveyor[place]) | moved_along(lines, state, rules.straight[place])
        if rules.turning[place] != NONE:
            moved |= moved_along(lines, state, rules.turning[place])
            other_holes, others = along_arrow(lines, state, state.conveyor[place], rules.turning[place])
            fronts = fronts * (holes <= other_holes) | others * (other_holes <= holes)
            holes = min(holes, other_holes)
        lines.holes[place], lines.fronts[place], lines.moved[place] = holes, fronts, moved


@kernel
def moved_along(lines: Lines, state: State, to: int) -> int:
    return 0 if to >= FIRST_EXIT or state.conveyor[to] == NONE else int(lines.moved[to])


@kernel
def along_arrow(lines: Lines, state: State, car: int, to: int) -> tuple[int, int]:
    """The holes and the front cars, for a car or an empty place whose arrow leads `to` a place."""
    if to >= FIRST_EXIT:
        return 0, model_set(car)
    return lines.holes[to] + int(state.conveyor[to] == NONE), int(lines.fronts[to]) or model_set(car)
