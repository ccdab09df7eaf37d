"""The kinds of mistake that cost a player most, in one game or in several."""

from collections.abc import Sequence
from dataclasses import dataclass

from kanbansim.stats.bounded import corrected
from kanbansim.stats.estimates import Estimate
from kanbansim.studies.coach.analyser import total
from kanbansim.studies.coach.facts import Habit
from kanbansim.studies.coach.review import Review, Turn


@dataclass(frozen=True)
class Lesson:
    """A player's marked turns that have one main reason."""

    player: str
    habit: Habit
    turns: Sequence[tuple[int, Turn]]  # each with the place of its game among those reviewed, the costliest first

    @property
    def loss_pp(self) -> Estimate:
        """Corrected as its turns are, since they were picked out of all the choices."""
        losses = [turn.cost.loss for _, turn in self.turns if turn.cost]
        return corrected(total([loss.pp for loss in losses]), max(loss.tests for loss in losses))

    @property
    def rank(self) -> tuple[bool, float]:
        """The costliest first, but turns without a reason come last, since they teach least."""
        return self.habit == Habit.UNCLEAR, -sum(turn.weight for _, turn in self.turns)


def lessons_in(games: Sequence[tuple[Review, Sequence[str]]]) -> list[Lesson]:
    """Each review comes with its players' names, by seat. Those of one name are one player."""
    groups: dict[tuple[str, Habit], list[tuple[int, Turn]]] = {}
    marked = [(place, turn) for place, (review, _) in enumerate(games) for turn in review.mistakes]
    for place, turn in sorted(marked, key=lambda each: -each[1].weight):
        groups.setdefault((games[place][1][turn.seat - 1], turn.habit), []).append((place, turn))
    return sorted((Lesson(*key, turns) for key, turns in groups.items()), key=lambda lesson: lesson.rank)
