"""Reading what a player types, so that no move is made that they did not mean."""

import re
import signal
import sys
from collections.abc import Container, Mapping

from kanbansim.notation.actions import Action

try:
    import readline  # once it is imported, `input` edits the line with it
except ImportError:  # as on Windows, whose console edits the line itself
    readline = None  # type: ignore[assignment]

# These name no move by themselves, and nor does any word of one or two letters.
_FILLERS = {"and", "for", "from", "into", "the", "then", "with", "turn", "shift", "shifts"}


def read_line(prompt: str, recalled: Container[str]) -> str:
    """In lower case. Only a line in `recalled` joins the history: a move's number names another move next time."""
    if sys.platform != "win32":
        import termios

        signal.siginterrupt(signal.SIGINT, True)  # polars' handler of Ctrl-C would let the prompt wait for Enter
        if sys.stdin.isatty():  # what was typed before the moves were shown cannot have meant one of them
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
    earlier = readline.get_current_history_length() if readline else 0
    try:
        typed = " ".join(input(prompt).lower().split())
    except EOFError:
        return "quit"
    except UnicodeDecodeError:
        return "help"
    if readline and typed not in recalled and readline.get_current_history_length() > earlier:
        readline.remove_history_item(earlier)
    return typed


def moves_meant(typed: str, actions: Mapping[int, Action]) -> list[int]:
    """The moves that fit a number, a whole name, its first word, or several of its words in their order."""
    if re.search(r"\?|[-.]\d", typed):  # a question, or a number that no move has
        return []
    if not any(map(str.isalpha, typed)):
        return [number for number in actions if str(number) == typed.strip("#.) ").lstrip("0")]
    words, names = _words(typed), {number: _words(action.name) for number, action in actions.items()}
    if whole := [number for number in names if words == names[number]]:
        return whole
    telling = [word for word in words if word.isdigit() or (len(word) > 2 and word not in _FILLERS)]
    if not typed.isprintable() or all(map(str.isdigit, telling)):
        return []
    fitting = [number for number in names if _come_in_order(words, names[number])]
    return [number for number in fitting if len(telling) > 1 or telling == names[number][:1]]


def _come_in_order(words: list[str], name: list[str]) -> bool:
    """Or "body for motor" would name the swap of a Motor for a Body.

    A number must be the next one in the name, or "space 1" would name "take space 2 of section 0 (1 Book)".
    """
    rest = iter(name)
    return all(word == next(filter(str.isdigit, rest), "") if word.isdigit() else word in rest for word in words)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w&]+", text.lower())
