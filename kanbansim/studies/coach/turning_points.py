"""How each seat's win chance moved through a game, and where it moved most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from kanbansim.engine.layout import STATIONS_EACH
from kanbansim.engine.phases import in_meeting, in_orientation, in_selection, in_turn, is_automatic
from kanbansim.engine.state import Phase, State
from kanbansim.notation.history import bytes_of
from kanbansim.notation.steps import Step
from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import DEPARTMENT_NAMES, title
from kanbansim.simulation.playouts import Playouts
from kanbansim.simulation.workers import Workers
from kanbansim.studies.coach.analyser import LEAST_GAMES, Analyser, Watcher, watched

_SHARE, _SHARE_AGAIN = 12, 5  # of the most playouts: for each position, and to measure a large swing again
FIRST_RESHUFFLE = 10**12  # of the reshuffles, beyond those of any decision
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
    is_turning_point: bool

    @property
    def day(self) -> int:
        return int(self.steps[0].before.day)

    def most_moved(self, seats: Sequence[int]) -> int:
        return max(seats, key=self.swing)

    def swing(self, seat: int) -> float:
        return abs(self.after[seat - 1] - self.before[seat - 1])


def chances_at(analyser: Analyser, state: State, seat: int | None) -> Playouts:
    """The bots play on, with what `seat` cannot see dealt again, or else what the seat to act cannot."""
    viewer = min(int(state.seat), analyser.match.players - 1) if seat is None else seat - 1
    return Playouts(analyser.match, bytes_of(state), viewer, ((),))


def playouts_a_point(analyser: Analyser) -> int:
    return max(LEAST_GAMES, analyser.games // _SHARE)


def passages_of(
    analyser: Analyser, steps: Sequence[Step], workers: Workers, seat: int | None = None, watcher: Watcher | None = None
) -> list[Passage]:
    """A win chance is the share of playouts won, on what `seat` could see, or else the seat that was to act."""
    keys: list[tuple[int, str]] = []
    for step in steps:
        keys.append(keys[-1] if keys and is_automatic(step.before) else (int(step.before.day), _name(step.before)))
    groups = [[step for _, step in group] for _, group in groupby(zip(keys, steps, strict=True), lambda each: each[0])]
    players, positions = analyser.match.players, [steps[0].before, *(own[-1].after for own in groups)]
    seats = range(players) if seat is None else [seat - 1]
    playouts = [chances_at(analyser, state, seat) for state in positions]
    few, more = playouts_a_point(analyser), max(LEAST_GAMES, analyser.games // _SHARE_AGAIN)
    with watched(watcher, "Win chances", len(playouts) + 2 * _MOST_POINTS, "positions") as advance:

        def measure(places: Sequence[int], numbers: range) -> dict[int, list[float]]:
            job = _Chances([playouts[place] for place in places], numbers)
            batches = [list(each) for _, each in workers.play_batches(job, [range(len(places))], advance)]
            return dict(zip(places, (each for batch in batches[0] for each in batch), strict=True))

        chances = measure(range(len(playouts)), range(FIRST_RESHUFFLE, FIRST_RESHUFFLE + few))
        swings = [max(abs(chances[at + 1][each] - chances[at][each]) for each in seats) for at in range(len(groups))]
        largest = sorted(range(len(groups)), key=lambda at: -swings[at])[:_MOST_POINTS]
        # The largest swings are partly luck, so they are measured again.
        ends = sorted({at + end for at in largest for end in (0, 1)})
        chances |= measure(ends, range(FIRST_RESHUFFLE + few, FIRST_RESHUFFLE + few + more))
    passages = []
    for at, own in enumerate(groups):
        before, after = chances[at], chances[at + 1]
        afterwards = (_AFTERWARDS[Phase(step.before.phase)] for step in own if step.before.phase in _AFTERWARDS)
        name = listing([_name(own[0].before), *dict.fromkeys(afterwards)])
        turns = at in largest and any(_is_sure_swing(before[each], after[each], more) for each in seats)
        passages.append(Passage(name, own, before, after, turns))
    return passages


@dataclass(frozen=True)
class _Chances:
    """A job whose games are positions."""

    playouts: list[Playouts]
    numbers: range
    cost: float = math.inf  # so that a batch is one position

    def play(self, first: int, count: int) -> list[list[float]]:
        if not count:  # to compile
            self.playouts[0].play(0, 0)
        return [
            each.play(self.numbers.start, len(self.numbers))["wins"][:, 0, : each.match.players].mean(axis=0).tolist()
            for each in self.playouts[first : first + count]
        ]


def _is_sure_swing(before: float, after: float, playouts: int) -> bool:
    error = math.sqrt((before * (1 - before) + after * (1 - after)) / playouts)
    return abs(after - before) >= max(_LEAST_SWING, 2.5 * error)


def _name(state: State) -> str:
    if in_orientation(state):
        return "The orientation"
    if in_turn(state):
        department = DEPARTMENT_NAMES[state.workstations[state.seat] // STATIONS_EACH]
        return f"Seat {state.seat + 1}'s turn in {title(department)}"
    if in_selection(state):
        return "The choice of workstations"
    return "The meeting" if in_meeting(state) else "The evening"
