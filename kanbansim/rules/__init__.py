"""Rule sets as data: the printed game, its variants, and their validation.

Its public names are the calls behind `kanbansim rules`: list, show, check, vocabulary and schema.
"""

from importlib import import_module
from typing import Any

_CALLS = {"list": "list_variants", "show": "show", "check": "check", "vocabulary": "vocabulary", "schema": "schema"}


def __getattr__(name: str) -> Any:
    if name not in _CALLS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("kanbansim.rules.commands"), _CALLS[name])
