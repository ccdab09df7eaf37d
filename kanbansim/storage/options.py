"""The options that a study was begun with, so that --resume may leave them out.

They are plain values, and are checked again as if they had been typed. None may name a bot or a file, since the folder
may be someone else's.
"""

import json
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from kanbansim.storage.envelope import Envelope

OPTIONS = "options.json"


def _envelope(folder: Path) -> Envelope:
    return Envelope(folder / OPTIONS, "set of options", 1, {})


def remember(folder: Path, options: dict[str, Any]) -> None:
    plain = to_jsonable_python(options, fallback=str)
    _envelope(folder).write(lambda label: json.dumps({"options": plain, "envelope": json.loads(label)}).encode())


def recalled(folder: Path | None, resume: bool, **given: Any) -> dict[str, Any]:
    """Those given, with any that were left out as they were at first."""
    if not (resume and folder and (folder / OPTIONS).is_file()):
        return given
    begun = json.loads(_envelope(folder).read()[1]).get("options")
    if not isinstance(begun, dict):
        raise _envelope(folder).damaged
    is_left_out = {name: value is None or (isinstance(value, tuple) and not value) for name, value in given.items()}
    return {name: begun.get(name, value) if is_left_out[name] else value for name, value in given.items()}
