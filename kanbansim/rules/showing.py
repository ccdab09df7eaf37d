"""A rule set as TOML that loads back, whole or as its differences from the printed game."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kanbansim.rules.by_players import for_every_count
from kanbansim.rules.confidence import confidence_of
from kanbansim.rules.loading import load_rules, plain, printed_file
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import FILTERS, GAIN_NAMES

_LINE = 100


def differences(old: Any, new: Any, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted key at which two documents differ, with its two values."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from differences(old.get(name), new.get(name), f"{key}.{name}" if key else name)
    elif old != new:
        yield key, old, new


def changes(rule_set: RuleSet) -> dict[str, Any]:
    """The least variant that gives this rule set."""
    return _changes(plain(load_rules()), plain(rule_set))


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    changed = {}
    for key, value in new.items():
        if value != old.get(key):
            merges = isinstance(value, dict) and key in old and not _is_gain(key)
            changed[key] = _changes(_as_table(old[key]), value) if merges else value
    if any(old.get(key) != new.get(key) for key in ("count", *FILTERS)) and "count" in new:
        changed |= {key: new[key] for key in ("count", *FILTERS) if key in new}  # a count brings its filters along
    return changed


def _as_table(old: Any) -> dict[str, Any]:
    """A plain value that a table has replaced held for every player count."""
    return old if isinstance(old, dict) else for_every_count(old)


def _is_gain(key: str) -> bool:
    return key.endswith("gain") or key == "padlock"


def as_toml(rule_set: RuleSet, only_changes: bool = False) -> str:
    """A printed value carries its confidence as a comment."""
    data = changes(rule_set) if only_changes else _with_every_option(plain(rule_set))
    return "\n".join(_table(data, _with_every_option(plain(load_rules())), ())).lstrip() + "\n"


def _with_every_option(data: dict[str, Any]) -> dict[str, Any]:
    """Stored data leaves out an option that is at its default, and a reader wants to see it."""
    return {name: printed_file()[name] | each if isinstance(each, dict) else each for name, each in data.items()}


def _table(data: dict[str, Any], printed: Any, path: tuple[str, ...]) -> Iterator[str]:
    printed = _as_table(printed)
    nested = {key: value for key, value in data.items() if _is_section(key, value, path)}
    if path and len(nested) < len(data):
        yield f"\n[{'.'.join(map(_key, path))}]"
    for key, value in data.items():
        if key not in nested:
            yield (f"{_key(key)} = {toml_value(value, wrap=True)}{_remark(value, printed.get(key), (*path, key))}")
    for key, value in nested.items():
        yield from _table(value, printed.get(key), (*path, key))


def _is_section(key: str, value: Any, path: tuple[str, ...]) -> bool:
    if not isinstance(value, dict) or not value or (_is_gain(key) and set(value) <= {*GAIN_NAMES, "one_of"}):
        return False
    in_doubt = len({_level((*path, key, inner)) for inner in value}) > 1
    return not path or in_doubt or len(toml_value(value)) > _LINE - 20


def _level(path: tuple[str, ...]) -> str:
    confidence = confidence_of(".".join(path))
    return f"{confidence.level}{'. ' + confidence.note if confidence.note else ''}" if confidence else ""


def _remark(value: Any, printed: Any, path: tuple[str, ...]) -> str:
    if path == ("name",):
        return ""
    inner = (*path, next(iter(value))) if isinstance(value, dict) and value else path
    return f"  # {_level(inner) if value == printed else 'new' if printed is None else 'changed'}"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any, wrap: bool = False) -> str:
    if isinstance(value, dict):
        return (
            f"{{ {', '.join(f'{_key(key)} = {toml_value(inner)}' for key, inner in value.items())} }}"
            if value
            else "{}"
        )
    if isinstance(value, list):
        line = f"[{', '.join(map(toml_value, value))}]"
        return (
            "[\n" + "".join(f"  {toml_value(item)},\n" for item in value) + "]" if wrap and len(line) > _LINE else line
        )
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
