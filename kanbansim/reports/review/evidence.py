"""What a review's report is made from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from kanbansim.engine.state import Phase
from kanbansim.simulation.scripts import Stage
from kanbansim.stats.table import Plain, Row
from kanbansim.studies.coach.habits import Lesson, lessons_in
from kanbansim.studies.coach.review import Review, Turn
from kanbansim.studies.coach.turning_points import Passage


@dataclass(frozen=True)
class ReviewedGame:
    review: Review
    names: Sequence[str]  # the players', by seat, if they are known
    identity: Mapping[str, Plain]  # its `run` and its `game` there
    label: str  # what it is called among several
    passages: Sequence[Passage]  # none if several games are reviewed

    @property
    def is_over(self) -> bool:
        return bool(self.review.steps[-1].after.phase == Phase.OVER)

    def who(self, seat: int) -> str:
        return f"Seat {seat} ({self.names[seat - 1]})" if self.names else f"Seat {seat}"


@dataclass(frozen=True, eq=False)
class ReviewEvidence:
    games: Sequence[ReviewedGame]

    @property
    def is_one_game(self) -> bool:
        return len(self.games) == 1

    @cached_property
    def lessons(self) -> list[Lesson]:
        """Across games, a player is known by name, whatever their seat."""
        return lessons_in([(game.review, self._players(game)) for game in self.games])

    def _players(self, game: ReviewedGame) -> Sequence[str]:
        by_seat = [game.who(seat + 1) for seat in range(game.review.analyser.match.players)]
        return by_seat if self.is_one_game else game.names or by_seat

    def rows(self, rows_of: Callable[[ReviewedGame], Sequence[Row]]) -> list[Row]:
        """Among several games, each row says whose it is."""
        return [{**({} if self.is_one_game else game.identity), **row} for game in self.games for row in rows_of(game)]

    def when(self, game: ReviewedGame, turn: Turn) -> str:
        names = {Stage.SETUP: "the setup", Stage.MEETING: f"the meeting of day {turn.day}"}
        return names.get(turn.stage, f"day {turn.day}") + f" of {game.label}" * (not self.is_one_game)
