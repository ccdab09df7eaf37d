"""The conversation of `play`: showing the game, reading what is typed, and doing it."""

import re
import signal
import sys
from collections.abc import Callable, Iterable

from kanbansim.engine.phases import in_gain, in_meeting, in_turn
from kanbansim.errors import clipped
from kanbansim.notation.actions import Action
from kanbansim.notation.narration import result_lines
from kanbansim.notation.position import view_of
from kanbansim.notation.summary import waiting_for
from kanbansim.reports.screen.board import TextBoard
from kanbansim.reports.screen.layout import heading, wrapped
from kanbansim.reports.screen.moves import Menu, news
from kanbansim.rules.phrases import listing
from kanbansim.simulation.workers import Workers
from kanbansim.stats.table import estimate_in
from kanbansim.studies.advising import BELOW_ZERO, ranked_moves
from kanbansim.studies.judging import Judge
from kanbansim.studies.sitting import Sitting

_HINT_MOVES, _HINT_GAMES = 4, 200
_TO_YOU = {"is": "are", "has": "have", "their": "your"}
_SHORT = {"h": "hint", "u": "undo", "b": "board", "?": "help", "q": "quit", "exit": "quit"}
_HELP = {
    "3": "Make move 3. You can also type words from a move, such as: end turn",
    "hint": "The likeliest good moves, with what each would cost against the best.",
    "undo": "Take back your last move, and the replies to it.",
    "board": "Show the whole board again.",
    "quit": "Stop here. The game is saved after every move.",
}


def show(lines: Iterable[str]) -> None:
    print("\n".join(lines), flush=True)


class Dialogue:
    def __init__(self, sitting: Sitting, workers: Workers, save: Callable[[], None]) -> None:
        self._sitting, self._workers, self._save = sitting, workers, save
        self._commands = {"hint": self._hint, "undo": self._undo, "board": self._show, "help": self._help}

    def run(self) -> None:
        """Until the game is over, or the person leaves."""
        sitting = self._sitting
        if sys.platform != "win32":  # polars' handler of Ctrl-C would let the prompt go on waiting for Enter
            signal.siginterrupt(signal.SIGINT, True)
        self._save()
        self._show()
        while not sitting.over:
            try:
                typed = " ".join(input("Your move (a number, hint, undo, board, help or quit): ").lower().split())
            except EOFError:
                typed = "quit"
            except UnicodeDecodeError:
                typed = "help"
            print()
            typed = _SHORT.get(typed, typed)
            if typed == "quit":
                return
            if typed in self._commands:
                self._commands[typed]()
            elif typed:
                self._move(typed)

    def _menu(self) -> Menu:
        return Menu(self._sitting.state, self._sitting.legal, self._sitting.notation)

    def _move(self, typed: str) -> None:
        actions = self._menu().actions
        meant = _meant(typed, actions)
        if len(meant) != 1:
            fault = f"could be move {listing(map(str, meant), 'or')}" if meant else "is not one of the moves"
            show(wrapped(f"{clipped(typed)!r} {fault}. Type a number from 1 to {len(actions)}, or help."))
            return
        sitting, before = self._sitting, self._sitting.state
        sitting.move(actions[meant[0]].code)
        self._save()
        now = sitting.state
        goes_on = now.day == before.day and any(at(before) and at(now) for at in (in_turn, in_meeting))
        self._show(whole=not goes_on or in_gain(now))

    def _show(self, whole: bool = True) -> None:
        """Later in a turn or a meeting, only the part of the board that is in use."""
        sitting = self._sitting
        view = view_of(sitting.state, sitting.seat, sitting.notation)
        board = TextBoard(view, sitting.match.rule_set, sitting.seat, sitting.names)
        if whole:
            show(board.shared())
        elif view["turn"]:
            show(line for name in view["turn"]["departments"] for line in board.department(name))
        else:
            show([*board.meeting_room(), *board.standings()])
        if happened := list(news(sitting.news, sitting.notation, sitting.seat)):
            show([heading("What has just happened"), *happened])
        if sitting.over:
            result = result_lines(sitting.state, sitting.notation, sitting.names)
            show(part for line in result for part in wrapped(line, "", "     ") or [""])
            return
        task = waiting_for(view).removeprefix(f"Seat {sitting.seat} ")
        task = " ".join(_TO_YOU.get(word, word) for word in task.split())
        show([*board.own(), "", *wrapped(f"You {task}."), *self._menu().lines()])

    def _undo(self) -> None:
        undone = self._sitting.undo()
        if undone is None:
            show(["You have made no move to take back."])
            return
        self._save()
        self._show()
        show(wrapped(f"Taken back: {self._sitting.notation.action(undone.before, undone.taken)}."))

    def _hint(self) -> None:
        sitting, numbers = self._sitting, {action.name: number for number, action in self._menu().actions.items()}
        judge = Judge.of(sitting.match, None, _HINT_GAMES, 0)
        table = ranked_moves(judge, sitting.state, sitting.legal, self._workers, _HINT_MOVES)
        for row in table.rows:
            name, (cost, interval) = str(row["action"]), table.shown(row, "loss_pp")
            verdict = "the best found" if row["verdict"] == "best" else f"costs {cost} PP ({interval})"
            chance = "win chance {} ({})".format(*table.shown(row, "win_chance"))
            show([*wrapped(name, f"{numbers[name]:3}. "), *wrapped(f"{verdict}; {chance}".replace("−", "-"), " " * 7)])
        if any(estimate_in(row, "loss_pp").value < 0 for row in table.rows):
            show(wrapped(BELOW_ZERO))

    def _help(self) -> None:
        show(line for typed, meaning in _HELP.items() for line in wrapped(meaning, f"  {typed:7}"))


def _meant(typed: str, actions: dict[int, Action]) -> list[int]:
    """The moves that fit a number, a whole name, or some of a name's words."""
    words, names = _words(typed), {number: _words(action.name) for number, action in actions.items()}
    if not any(map(str.isalpha, typed)):
        return [number for number in actions if str(number) == typed.strip("#.) ").lstrip("0")]
    return [number for number in names if words == names[number]] or [
        number for number in names if {*words} <= {*names[number]}
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"[\w&]+", text.lower())
