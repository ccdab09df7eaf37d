"""A game one step at a time, forced steps too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kanbansim.bots.loading import Bot
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import legal_actions
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import Chooser, play
from kanbansim.engine.moves import Cursor, WrongMoves, moves_from, read_move
from kanbansim.engine.setup import set_up
from kanbansim.engine.state import State
from kanbansim.rules.terms import NONE


@dataclass(frozen=True)
class Step:
    before: State
    legal: list[int]
    taken: int
    after: State

    @property
    def is_decision(self) -> bool:
        return len(self.legal) > 1


def steps_of(
    rules: Rules, seed: int, deal: int, bots_by_seat: Sequence[Bot], game: int, last_day: int | None = None
) -> list[Step]:
    """A game between bots."""
    roster = Roster(bots_by_seat, len(bots_by_seat))
    with roster.blaming_guests(lambda: f"game {game}"):
        return _steps(rules, seed, deal, ask, roster.seating(range(len(bots_by_seat))), last_day)


def steps_from_moves(rules: Rules, seed: int, deal: int, moves: bytes) -> list[Step]:
    """A stored game. It raises WrongMoves unless the moves are legal and end with the game."""
    cursor = blank(Cursor)
    steps = _steps(rules, seed, deal, read_move, (moves_from(moves), cursor))
    if cursor.at != len(moves):
        raise WrongMoves
    return steps


def _steps(
    rules: Rules,
    seed: int,
    deal: int,
    choose: Callable[[Chooser, State, Rules, Choices], int],
    chooser: Chooser,
    last_day: int | None = None,
) -> list[Step]:
    return steps_from(dealt(rules, seed, deal), rules, choose, chooser, last_day)


def dealt(rules: Rules, seed: int, deal: int) -> State:
    state = blank(State)
    set_up(state, rules, seed, deal)
    return state


def steps_from(
    start: State,
    rules: Rules,
    choose: Callable[[Chooser, State, Rules, Choices], int],
    chooser: Chooser,
    last_day: int | None = None,
) -> list[Step]:
    """To the end of the game, or to the decision at which `choose` gives NONE."""
    seen: list[tuple[State, list[int], int]] = []

    def record(_: None, state: State, rules: Rules, choices: Choices, action: int) -> bool:
        if action == NONE or (last_day is not None and state.day > last_day):
            return False
        seen.append((duplicate(state), choices.actions[: choices.count].tolist(), int(action)))
        return True

    state, choices = duplicate(start), blank(Choices)
    legal_actions(state, rules, choices)
    play(state, rules, choices, choose, chooser, record, None)
    afters = [*(before for before, _, _ in seen[1:]), state]
    return [Step(*step, after) for step, after in zip(seen, afters, strict=False)]
