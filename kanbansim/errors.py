"""The errors that users can mend, as opposed to bugs."""

import difflib
from collections.abc import Iterable


class BadInput(ValueError):
    """An option or a file cannot be used. The message is one line that names the cause."""


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, and offer the nearest valid name."""
    names = list(valid)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0)
    message = f"unknown {what} {name!r}"
    if not nearest:
        return message
    others = f" (one of: {', '.join(names)})" if 1 < len(names) <= 10 else ""
    return f"{message}; did you mean {nearest[0]!r}?{others}"


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
