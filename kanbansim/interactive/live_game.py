"""A game between a person and bots, which is always at the person's decision or at the end."""

from collections.abc import Iterator

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import legal_actions
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.notation.history import moves_of, next_move, steps_so_far
from kanbansim.notation.steps import Step, steps_from
from kanbansim.rules.terms import NONE
from kanbansim.simulation.match import Match
from kanbansim.storage.start import Start


class LiveGame:
    def __init__(self, match: Match, seat: int, moves: bytes = b"", start: Start | None = None) -> None:
        """The match has one seating. `seat` counts from 1, and `moves` are everyone's so far."""
        self.match, self.seat, self.start = match, seat, start or Start()
        self.notation = Notation(match.rule_set, match.rules)
        self.names = [match.bots[number].name for number in match.seatings[0]]
        self.first_state = self.start.first_state(match)
        self._inherited = (
            steps_so_far(self.first_state, match.rules, self.start.inherited) if self.start.decision else []
        )
        self._start(moves)

    @property
    def over(self) -> bool:
        return not self.legal

    @property
    def moves(self) -> bytes:
        return moves_of(self.steps)

    @property
    def news(self) -> list[Step]:
        """The person's last decision, and all that has happened since."""
        return self.steps[max(self.decisions, default=len(self._inherited)) :]

    @property
    def decisions(self) -> list[int]:
        """The places among the steps of those that the person has made."""
        own = enumerate(self.steps[len(self._inherited) :], len(self._inherited))
        return [at for at, step in own if step.is_decision and step.before.seat == self.seat - 1]

    def move(self, action: int) -> None:
        self._play(bytes([self.legal.index(action)]))

    def undo(self, count: int = 1) -> Step | None:
        """Take back so many of the person's decisions, if they have made them, and give the earliest."""
        if not 0 < count <= len(self.decisions):
            return None
        place = self.decisions[-count]
        undone = self.steps[place]
        self._start(moves_of(self.steps[:place]))
        return undone

    def _start(self, moves: bytes) -> None:
        match = self.match
        self._roster = Roster(match.bots, match.players)
        self._seating = self._roster.seating(match.seatings[0])
        self.steps = list(self._inherited)
        self.state = self.steps[-1].after if self.steps else self.first_state
        self._play(moves[self.start.decision :])

    def _play(self, moves: bytes) -> None:
        rules, choices = self.match.rules, blank(Choices)
        with self._roster.blaming_guests(lambda: "this game"):
            self.steps += steps_from(self.state, rules, self._choose, iter(moves))
        self.state = self.steps[-1].after if self.steps else self.state
        legal_actions(self.state, rules, choices)
        self.legal: list[int] = choices.actions[: choices.count].tolist()

    def _choose(self, known: Iterator[int], state: State, rules: Rules, choices: Choices) -> int:
        # A bot is asked even for a move that is known, so that after an undo or a pause it has the plans that it had.
        own = NONE if state.seat == self.seat - 1 else ask(self._seating, state, rules, choices)
        made = next_move(known, state, rules, choices)
        return own if made == NONE else made
