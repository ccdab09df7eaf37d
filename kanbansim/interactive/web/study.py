"""A stored game, to step through. Until a person's game is over, it is seen only from their seat."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from kanbansim.bots.loading import load_bot
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import duplicate
from kanbansim.engine.actions import Choices
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State
from kanbansim.errors import BadInput
from kanbansim.interactive.starting import Table, at_decision
from kanbansim.interactive.web.home import player_name
from kanbansim.interactive.web.tables import stamp_of
from kanbansim.interactive.web.views import GameView
from kanbansim.notation.position import Data
from kanbansim.notation.steps import steps_from
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.terms import NONE
from kanbansim.storage.store import holds_run
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.stored_game import StoredGame
from kanbansim.studies.coach.plans import turn_of


class Study:
    def __init__(self, folder: Path, number: int) -> None:
        self.run = StoredRun(folder, verify=False)
        self.game = StoredGame(self.run, number)
        self.steps, manifest = self.game.steps, self.run.manifest
        self.key = folder, number, stamp_of(folder)
        self.only_seat = manifest.persons_seat if manifest.partial else None

    def seat(self, asked: int | None) -> int:
        seat = self.only_seat or asked or self.run.manifest.persons_seat or 1
        return whole_number("the seat", seat, 1, self.run.player_count)

    def view(self, seat: int | None) -> GameView:
        """Rivals' hands would crowd the board, so they are seen by changing seats."""
        names = [player_name(name) for name in self.game.bot_names]
        return GameView(self.game.notation, names, self.seat(seat), is_secret=bool(self.only_seat))

    def shown(self, seat: int | None) -> Data:
        view = self.view(seat)
        return {
            "seat": view.seat,
            "is_own": view.seat == self.run.manifest.persons_seat,
            "is_under_way": bool(self.only_seat),
            "first_day": int(self.steps[0].before.day),
            "players": self.run.player_count,
            "figures": view.figures,
            "story": view.story(self.steps),
            "result": view.result(self.steps[-1].after),
        }

    def board_after(self, count: int, seat: int | None) -> list[Data]:
        if not whole_number("the step", count, 0, len(self.steps)):
            return self.view(seat).board(self.steps[0].before)
        return self.view(seat).board(self.steps[count - 1].after, self.steps[count - 1].before)

    def _choice_from(self, count: int, seat: int) -> int:
        """The place among the steps of the seat's next decision, once so many steps are made."""
        later = (at for at, step in enumerate(self.steps) if at >= count and step.is_decision)
        if (place := next((at for at in later if self.steps[at].before.seat == seat - 1), None)) is None:
            raise BadInput(f"Seat {seat} has no more choices to make in this game.")
        return place

    def table_at(self, count: int, seat: int | None) -> Table:
        place = self._choice_from(count, self.seat(seat))
        return at_decision(
            self.run, self.game.number, sum(step.is_decision for step in self.steps[:place]), None, None, None
        )

    def played_out(self, count: int, seat: int | None, actions: Sequence[int]) -> list[Data]:
        """The seat's steps in a plan that begins with these actions. `learned` makes every other choice in its turn."""
        view, match = self.view(seat), self.game.match
        start = duplicate(self.steps[self._choice_from(count, view.seat)].before)
        if self.only_seat:
            reshuffle(start, match.rules, view.seat - 1, 0)
        roster = Roster([load_bot("learned", match.players)], match.players)
        seating = roster.seating([0] * match.players)

        def choose(left: Iterator[int], state: State, rules: Rules, choices: Choices) -> int:
            if state.day != start.day or (state.seat == start.seat and turn_of(state) != turn_of(start)):
                return NONE
            planned = next(left, NONE) if state.seat == start.seat else NONE
            return (
                planned if planned in choices.actions[: choices.count].tolist() else ask(seating, state, rules, choices)
            )

        steps = steps_from(start, match.rules, choose, iter(actions))
        own = [(line, steps[line["step"] - 1]) for line in view.story(steps) if line["who"] == view.seat]
        in_plan = [(line, step) for line, step in own if turn_of(step.before) == turn_of(start)]
        return [line | {"board": view.board(step.after, step.before)} for line, step in in_plan]


def study_of(folder: Path, number: int) -> Study:
    return _as_of(folder, number, stamp_of(folder) if holds_run(folder) else ())


@lru_cache(4)
def _as_of(folder: Path, number: int, stamp: tuple[int, ...]) -> Study:
    return Study(folder, number)
