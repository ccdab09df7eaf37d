"""How each seat's win chance moved through a game, and where it moved most."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from kanbansim.engine.layout import STATIONS_EACH, Rules
from kanbansim.engine.phases import in_meeting, in_orientation, in_selection, in_turn, is_automatic
from kanbansim.engine.state import Phase, State
from kanbansim.notation.steps import Step
from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import DEPARTMENT_NAMES, title
from kanbansim.simulation.win_chance import win_chances

_MOST_POINTS, _LEAST_SWING = 5, 0.05
_AFTERWARDS = {
    Phase.SANDRA_WORKS: "Sandra's evaluation",
    Phase.COLLEAGUE_WORKS: "a colleague's work",
    Phase.FINAL_SCORING: "final scoring",
}


@dataclass(frozen=True)
class Passage:
    """A turn, a meeting or a round of choosing workstations, with whatever follows it that nobody chooses."""

    name: str
    steps: Sequence[Step]
    before: list[float]  # the win chances, by seat
    after: list[float]

    @property
    def day(self) -> int:
        return int(self.steps[0].before.day)

    def most_moved(self, seats: Sequence[int]) -> int:
        return max(seats, key=self.swing)

    def swing(self, seat: int) -> float:
        return abs(self.after[seat - 1] - self.before[seat - 1])


def passages_of(steps: Sequence[Step], rules: Rules) -> list[Passage]:
    keys: list[tuple[int, str]] = []
    for step in steps:
        keys.append(keys[-1] if keys and is_automatic(step.before) else (int(step.before.day), _name(step.before)))
    passages, before = [], win_chances(steps[0].before, rules)
    for (_, name), group in groupby(zip(keys, steps, strict=True), lambda each: each[0]):
        own = [step for _, step in group]
        afterwards = dict.fromkeys(
            _AFTERWARDS[Phase(step.before.phase)] for step in own if step.before.phase in _AFTERWARDS
        )
        passages.append(Passage(listing([name, *afterwards]), own, before, win_chances(own[-1].after, rules)))
        before = passages[-1].after
    return passages


def turning_points(passages: Sequence[Passage], seats: Sequence[int]) -> list[Passage]:
    """The passages that moved the chance of one of these seats most, in the order of play."""
    swings = {number: passage.swing(passage.most_moved(seats)) for number, passage in enumerate(passages)}
    largest = sorted(swings, key=lambda number: -swings[number])[:_MOST_POINTS]
    return [passages[number] for number in sorted(largest) if swings[number] >= _LEAST_SWING]


def _name(state: State) -> str:
    if in_orientation(state):
        return "The orientation"
    if in_turn(state):
        department = DEPARTMENT_NAMES[state.workstations[state.seat] // STATIONS_EACH]
        return f"Seat {state.seat + 1}'s turn in {title(department)}"
    return (
        "The choice of workstations" if in_selection(state) else "The meeting" if in_meeting(state) else "The evening"
    )
