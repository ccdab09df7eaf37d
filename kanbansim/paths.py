"""Every path that a user gives is settled here, once, where it comes in."""

import os
import re
from pathlib import Path

from kanbansim.errors import BadInput

Location = str | os.PathLike[str]

_ADDRESS = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


def settled(written: Location, beside: Path | None = None) -> Path:
    """The whole path, which no later change of working folder, home folder or link to a folder can move.

    `~` is the home folder. A relative path starts from `beside`, or else from the working folder. A link to a file
    keeps its own name and place, since other files are found beside it.
    """
    text = os.fspath(written) if isinstance(written, os.PathLike) else written
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise BadInput(f"{written!r:.60} is not the name of a file or folder")
    if _ADDRESS.match(text):
        raise BadInput(f"{text:.200}: is an address, and kanbansim reads and writes only local files")
    path = (beside or Path()) / os.path.expanduser(text)  # noqa: PTH111 - Path's own raises for a file named ~x
    try:
        if path.is_dir() or path.name == "..":
            return Path(os.path.realpath(path))
        return Path(os.path.realpath(path.parent), path.name)
    except OSError as error:
        raise BadInput(f"{text:.200}: cannot be used: {error.strerror}") from None


def shortened(path: Path) -> str:
    """A settled path from the working folder, if it lies within. It is for names and pages, never for reading."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)
