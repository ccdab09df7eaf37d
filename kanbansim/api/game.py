"""One game, stepped through from Python."""

import os
from collections.abc import Mapping
from typing import Any, Self

from kanbansim.api.coaching import ToReview, advice_result, review_result
from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seating, ask
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine import game as engine
from kanbansim.engine import hidden
from kanbansim.engine.actions import Choices
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.state import STATE, State
from kanbansim.errors import BadInput, printable, unknown
from kanbansim.notation.actions import Action, Notation, place_spelling
from kanbansim.notation.history import History, bytes_of, moves_of, state_from
from kanbansim.notation.loading import (
    load_position,
    naming,
    player_count,
    position_in,
    read_position,
    rules_entry,
    rules_in,
)
from kanbansim.notation.position import position, view_of
from kanbansim.notation.steps import Step
from kanbansim.notation.summary import board_summary, player_summary
from kanbansim.paths import Location
from kanbansim.rules.loading import Settings, Variants, listed
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.bot_cache import bots_by_seat
from kanbansim.simulation.columns import MOST_GAMES, MOST_SEED
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.stored_game import StoredGame
from kanbansim.studies.coach.analyser import Analyser


class Game:
    """Always at a decision or at the end: Sandra and forced steps are played for you. Seats count from 1."""

    assumed: tuple[str, ...] = ()  # what `from_state` had to guess, a sentence each

    def __init__(
        self, players: int = 4, seed: int = 0, deal: int = 0, rules: Variants = None, set: Settings = None
    ) -> None:
        match, state = Match.of(players, "random", seed, rules, set), blank(State)
        engine.new_game(state, match.rules, blank(Choices), match.seed, whole_number("deal", deal, 0, MOST_GAMES))
        self._open(match, state)

    def _open(self, match: Match, state: State) -> None:
        self._match, self._state, self._choices = match, state, blank(Choices)
        self._notation, self._history = Notation(match.rule_set, match.rules), History().going_on_from(state)
        engine.legal_actions(state, match.rules, self._choices)

    @classmethod
    def stored(cls, run: StoredRun, number: int, decision: int | None = None, bots: BotSpecs | None = None) -> Self:
        stored = StoredGame(run, number, bots)
        positions = [*(step.before for step in stored.steps if step.is_decision), stored.steps[-1].after]
        last = len(positions) - 1
        place = last if decision is None else whole_number("the decision", decision, 0, last)
        game = cls.__new__(cls)
        game._open(stored.match, positions[place])
        game._history = History().going_on_from(positions[0]).after(moves_of(stored.steps)[:place])
        return game

    @classmethod
    def from_state(
        cls, position: Mapping[str, Any] | Location, rules: Variants = None, set: Settings = None, seed: int = 0
    ) -> Self:
        """A game at a position: `game.state`, `game.view(seat)`, a line of a JSON Lines replay, or a JSON file of one.

        Whatever follows from the rest may be left out, and `seed` deals whatever is hidden. `game.assumed` lists any
        guesses. An impossible position is refused with the reason.
        """
        data, origin = position, ""
        if isinstance(position, str | os.PathLike):
            data, origin = read_position(position), str(position)
        with naming(origin):
            written = position_in(data)
            players, own_rules = player_count(written), rules_in(data)
        match = Match.of(players, "random", seed, [*own_rules, *listed(rules)], set)
        with naming(origin):
            state, assumed = load_position(written, Notation(match.rule_set, match.rules), match.seed)
        engine.run_on(state, match.rules, blank(Choices))
        game = cls.__new__(cls)
        game._open(match, state)
        game.assumed = tuple(assumed)
        return game

    @property
    def match(self) -> Match:
        """Its rules and its number of players."""
        return self._match

    @property
    def over(self) -> bool:
        return not self._choices.count

    @property
    def seat(self) -> int | None:
        """The seat to act."""
        return None if self.over else int(self._state.seat) + 1

    @property
    def scores(self) -> list[int]:
        return [int(self._state.players[seat].pp) for seat in range(self._match.players)]

    @property
    def state(self) -> dict[str, Any]:
        """The whole position, hidden cards too, as in a JSON Lines replay. It holds any house `rules`."""
        return position(self._state, self._notation) | rules_entry(self._match.rule_set)

    def steps(self) -> list[Step]:
        """Everything that has happened since it was dealt or loaded, forced steps too."""
        return self._history.steps(self._match.rules)

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """The position as a seat sees it; by default, the seat to act."""
        return view_of(self._state, self._seat_index(seat) + 1, self._notation) | rules_entry(self._match.rule_set)

    def svg(self, seat: int | None = None, columns: int = 4) -> str:
        """A picture of the board: of everything, or of what a seat sees. One column suits a phone."""
        from kanbansim.reports.board import MOST_COLUMNS, board_svg

        shown = self.state if seat is None else self.view(seat)
        return board_svg(shown, self._match.rule_set, columns=whole_number("columns", columns, 1, MOST_COLUMNS))

    def legal_actions(self) -> list[Action]:
        return [self._notation.action(self._state, code) for code in self._choices.actions[: self._choices.count]]

    def apply(self, action: Action | str | dict[str, Any]) -> Self:
        """Take a legal action, given as itself, by its name, or as in a JSON Lines replay."""
        self._check_not_over()
        legal = self.legal_actions()
        chosen = next((each for each in legal if action in (each, each.name, each.as_dict())), None)
        if chosen is None and isinstance(action, str):  # in any case of letters, and with suv_2 for SUV plate 2
            chosen = next((each for each in legal if place_spelling(each.name) == place_spelling(action)), None)
        if chosen is None:
            raise BadInput(unknown("legal action", str(action), [each.name for each in legal]))
        engine.apply(self._state, self._match.rules, self._choices, chosen.code)
        self._history = self._history.after([legal.index(chosen)])
        return self

    def copy(self) -> Self:
        other = type(self).__new__(type(self))
        vars(other).update(vars(self), _state=duplicate(self._state), _choices=duplicate(self._choices))
        return other

    __copy__ = copy

    def __getstate__(self) -> tuple[Match, str, bytes, History, tuple[str, ...]]:
        """A pickled record would lose its type, so the position travels as bytes."""
        return self._match, str(STATE), bytes_of(self._state), self._history, self.assumed

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        match, layout, state, *history = pickled
        if layout != str(STATE) or len(history) != 2:
            raise BadInput("this Game was pickled by another version of kanbansim; to keep a game, store it in a run")
        self._open(match, state_from(state))
        self._history, self.assumed = history

    def reshuffle(self, seat: int | None = None, seed: int = 0) -> Self:
        """Deal again all that a seat cannot see; by default, the seat to act."""
        hidden.reshuffle(
            self._state, self._match.rules, self._seat_index(seat), whole_number("seed", seed, 0, MOST_SEED)
        )
        engine.legal_actions(self._state, self._match.rules, self._choices)
        self._history = self._history.going_on_from(self._state)
        return self

    def suggest(self, bot: BotSpecs = "heuristic") -> Action:
        """What a bot would do here."""
        self._check_not_over()
        roster, seating = self._seated(bot)
        with roster.blaming_guests(lambda: "this position"):
            return self._notation.action(self._state, ask(seating, self._state, self._match.rules, self._choices))

    def play_out(self, bots: BotSpecs = "heuristic") -> Self:
        """Let bots finish the game. A list gives the seats in order."""
        roster, seating = self._seated(bots)
        state, rules, choices = self._state, self._match.rules, self._choices
        with roster.blaming_guests(lambda: f"day {state.day}"):
            play(state, rules, choices, ask, seating, Game._note_move, self)
        return self

    def advise(
        self,
        *,
        games: int | None = None,
        bots: BotSpecs | None = None,
        seed: int = 0,
        workers: int | None = None,
        scheduler: Any = None,
    ) -> Result:
        """The plans and the moves here, best first, as `kanbansim.advise` gives them."""
        self._check_not_over()
        analyser, legal = Analyser.of(self._match, bots, games, seed), [action.code for action in self.legal_actions()]
        with Workers(workers, scheduler) as pool:
            return advice_result(analyser, self._state, legal, self.assumed, pool)

    def review(
        self,
        seat: int | None = None,
        *,
        games: int | None = None,
        bots: BotSpecs | None = None,
        seed: int = 0,
        out: Location | None = None,
        workers: int | None = None,
        scheduler: Any = None,
    ) -> Result:
        """What each turn so far cost, as `kanbansim.review` gives it. It writes a page only to `out`."""
        game = ToReview(Analyser.of(self._match, bots, games, seed), self.steps(), seat)
        with Workers(workers, scheduler) as pool:
            return review_result([game], out, pool)

    def _note_move(self, state: State, rules: Rules, choices: Choices, action: int) -> bool:
        if choices.count > 1:
            self._history = self._history.after([choices.actions.tolist().index(action)])
        return True

    def _seated(self, bots: BotSpecs) -> tuple[Roster, Seating]:
        by_seat = bots_by_seat(self._match, bots)
        distinct = list({bot.name: bot for bot in by_seat}.values())
        roster, names = Roster(distinct, len(by_seat)), [bot.name for bot in distinct]
        return roster, roster.seating([names.index(bot.name) for bot in by_seat])

    def _seat_index(self, seat: int | None) -> int:
        return whole_number("the seat", self.seat if seat is None else seat, 1, self._match.players) - 1

    def _check_not_over(self) -> None:
        if self.over:
            raise BadInput("the game is over")

    def __repr__(self) -> str:
        waiting = "over" if self.over else f"seat {self.seat} to act ({self.state['phase'].replace('_', ' ')})"
        return f"<Game: day {self._state.day}, {waiting}, PP {self.scores}>"

    def __str__(self) -> str:
        board = self.state
        lines = [repr(self)[1:-1], *(f"{name}: {text}" for name, text in board_summary(board, self._notation).items())]
        for player in board["players"]:
            lines += [
                f"Seat {player['seat']}",
                *(f"  {name}: {text}" for name, text in player_summary(player, self._notation).items()),
            ]
        return "\n".join(map(printable, lines))

    def _repr_html_(self) -> str:
        from kanbansim.reports.board import board_css, board_html
        from kanbansim.reports.pages import render

        board, actions = board_html(self.state, self._match.rule_set), self.legal_actions()
        shown = {"title": repr(self)[1:-1], "assumed": self.assumed, "actions": actions}
        return render("game.html", board=board, board_css=board_css(), **shown)
