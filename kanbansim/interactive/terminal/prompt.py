"""The prompt of `play`: showing the game, reading what is typed, and doing it."""

import shlex
from collections.abc import Iterable

from kanbansim.engine.phases import in_gain, in_meeting, in_turn
from kanbansim.errors import clipped, printable
from kanbansim.interactive.live_game import LiveGame
from kanbansim.interactive.saved_game import SavedGame
from kanbansim.interactive.terminal.board import TextBoard
from kanbansim.interactive.terminal.keyboard import moves_meant, read_line
from kanbansim.interactive.terminal.layout import heading, wrapped
from kanbansim.interactive.terminal.moves import Menu, news
from kanbansim.notation.narration import result_lines
from kanbansim.notation.position import view_of
from kanbansim.notation.summary import waiting_for
from kanbansim.paths import shortened
from kanbansim.reports.review.advice import plan_lines, remarks_on
from kanbansim.rules.phrases import listing
from kanbansim.simulation.workers import Workers
from kanbansim.studies.coach.advice import advice_on
from kanbansim.studies.coach.analyser import HINT_GAMES, Analyser

_TO_YOU = {"is": "are", "has": "have", "their": "your"}
_SHORT = {"h": "hint", "u": "undo", "b": "board", "?": "help", "q": "quit", "exit": "quit"}
_RECALLED = ("hint", "h", "board", "b", "help", "?")  # by the Up key. They change nothing in the game.
_HELP = {
    "3": "Make move 3. You can also type words from a move, such as: end turn",
    "hint": "A few good plans for this turn, with what each is worth and why.",
    "undo": "Take back your last move, and the replies to it.",
    "board": "Show the whole board again.",
    "quit": "Stop here. The game is saved after every move.",
}


def show(lines: Iterable[str]) -> None:
    print("\n".join(lines), flush=True)


def say_where_it_is_saved(game: SavedGame) -> None:
    where = printable(shlex.quote(shortened(game.folder)))
    following = f"review {where} 0 --seat {game.seat}" if game.over else f"play --resume --out {where}"
    show([f"The game is saved. To {'see what you could have done better' if game.over else 'go on'}:"])
    show([f"  kanbansim {following}"])


class Prompt:
    def __init__(self, game: LiveGame, workers: Workers) -> None:
        self._game, self._workers = game, workers
        self._commands = {"hint": self._hint, "undo": self._undo, "board": self.show_game, "help": self._help}

    def run(self) -> None:
        """Until the game is over, or the person leaves."""
        self._introduce()
        self.show_game()
        while not self._game.over:
            typed = read_line("Your move (a number, hint, undo, board, help or quit): ", recalled=_RECALLED)
            print()
            typed = _SHORT.get(typed, typed)
            if typed == "quit":
                return
            if typed in self._commands:
                self._commands[typed]()
            elif typed:
                self._move(typed)

    def _introduce(self) -> None:
        game, match = self._game, self._game.match
        rivals = [f"{name} in seat {at}" for at, name in enumerate(game.names, 1) if at != game.seat]
        table = f"You have seat {game.seat}, against {listing(rivals)}." if rivals else "You play solo."
        paragraphs = [f"{match.rule_set.name}, seed {match.seed}. {table}", *match.notes, *match.cautions]
        paragraphs += [f"You take up {game.start.source}."] if game.start.source else []
        paragraphs += [f"Assumed: {guess}" for guess in game.start.assumed]
        show([*(line for paragraph in paragraphs for line in wrapped(paragraph)), ""])

    def _menu(self) -> Menu:
        return Menu(self._game.state, self._game.legal, self._game.notation)

    def _move(self, typed: str) -> None:
        actions = self._menu().actions
        meant = moves_meant(typed, actions)
        if len(meant) != 1:
            fault = f"could be move {listing(map(str, meant), 'or')}" if meant else "is not one of the moves"
            show(wrapped(f"{clipped(typed)!r} {fault}. Type a number from 1 to {len(actions)}, or help."))
            return
        game, before = self._game, self._game.state
        game.move(actions[meant[0]].code)
        now = game.state
        goes_on = now.day == before.day and any(at(before) and at(now) for at in (in_turn, in_meeting))
        self.show_game(whole=not goes_on or in_gain(now))

    def show_game(self, whole: bool = True) -> None:
        """Later in a turn or a meeting, only the part of the board that is in use."""
        game = self._game
        view = view_of(game.state, game.seat, game.notation)
        board = TextBoard(view, game.match.rule_set, game.seat, game.names)
        if whole:
            show(board.shared())
        elif view["turn"]:
            show(line for name in view["turn"]["departments"] for line in board.department(name))
        else:
            show([*board.meeting_room(), *board.standings()])
        if happened := list(news(game.news, game.notation, game.seat)):
            show([heading("What has just happened"), *happened])
        if game.over:
            result = result_lines(game.state, game.notation, game.names)
            show(part for line in result for part in wrapped(line, "", "     ") or [""])
            return
        task = waiting_for(view).removeprefix(f"Seat {game.seat} ")
        task = " ".join(_TO_YOU.get(word, word) for word in task.split())
        show([*board.own(), "", *wrapped(f"You {task}."), *self._menu().lines()])

    def _undo(self) -> None:
        undone = self._game.undo()
        if undone is None:
            show(["You have made no move to take back."])
            return
        self.show_game()
        show(wrapped(f"Taken back: {self._game.notation.action(undone.before, undone.taken)}."))

    def _hint(self) -> None:
        game, numbers = self._game, {action.code: number for number, action in self._menu().actions.items()}
        plans = advice_on(Analyser.of(game.match, games=HINT_GAMES), game.state, game.legal, self._workers).plans
        for number, ranked in enumerate(plans, 1):
            show(wrapped(ranked.plan.words, f"Plan {number}, from move {numbers[ranked.plan.actions[0]]}: ", " " * 8))
            show(part for line in plan_lines(ranked) for part in wrapped(line.replace("−", "-"), " " * 3))
        for remark in remarks_on(plans):
            show(wrapped(remark))

    def _help(self) -> None:
        show(line for typed, meaning in _HELP.items() for line in wrapped(meaning, f"  {typed:7}"))
