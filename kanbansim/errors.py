"""The errors that users can mend, as opposed to bugs."""

import difflib
from collections.abc import Iterable


class BadInput(ValueError):
    """An option or a file cannot be used. The message is one line that names the cause."""


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, and offer the nearest valid name."""
    names = list(valid)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.3)
    guess = f"; did you mean {nearest[0]!r}?" if nearest else ""
    listed = names and (len(names) <= 10 or not nearest)
    choices = f" (one of: {', '.join(names[:20])}{', ...' * (len(names) > 20)})" if listed else ""
    return f"unknown {what} {name!r}{guess}{choices}"


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
