"""The errors that users can mend, as opposed to bugs."""

import difflib
from collections.abc import Iterable

_LIKENESS = 0.7  # two letters swapped in a word of four give 0.75
_LONGEST = 120


class BadInput(ValueError):
    """An option or a file cannot be used. The message is one line that names the cause."""


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, and offer a valid name if one is close."""
    names = list(valid)
    nearest = _close_to(str(name)[:_LONGEST].lower(), names)
    guess = f"; did you mean {nearest!r}?" if nearest else ""
    listed = names and (len(names) <= 10 or not nearest)
    choices = f" (one of: {', '.join(names[:20])}{', ...' * (len(names) > 20)})" if listed else ""
    return f"unknown {what} {clipped(repr(name))}{guess}{choices}"


def _close_to(written: str, names: list[str]) -> str | None:
    """A name that is a slip of the fingers away, or failing that, one of which `written` is the start or the end."""
    by_lower_case = {name.lower(): name for name in names}
    longer = [
        name for name in by_lower_case if len(written) >= 3 and written in (name[: len(written)], name[-len(written) :])
    ]
    close = difflib.get_close_matches(written, by_lower_case, n=1, cutoff=_LIKENESS) or sorted(longer, key=len)
    return by_lower_case[close[0]] if close else None


def clipped(text: str) -> str:
    """Users' text at a length that fits in a message."""
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
