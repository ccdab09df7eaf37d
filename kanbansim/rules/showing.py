"""A rule set as TOML that loads back, whole or as its differences from the printed game."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import tomlkit

from kanbansim.errors import printable
from kanbansim.rules.by_players import for_every_count
from kanbansim.rules.confidence import confidence_of
from kanbansim.rules.loading import load_rules, plain, printed_file
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import FILTERS, GAIN_NAMES
from kanbansim.rules.toml_values import LINE, toml_value

_COMMENT_LINE = 118

KeyPath = tuple[str, ...]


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
    printed = _with_every_option(plain(load_rules()))
    return toml_text(
        data,
        lambda path, value: _is_section(path[-1], value, path[:-1]),
        beside=lambda path, value: _remark(value, printed, path),
    )


def _with_every_option(data: dict[str, Any]) -> dict[str, Any]:
    """Stored data leaves out an option that is at its default, and a reader wants to see it."""
    whole = {name: printed_file()[name] | each if isinstance(each, dict) else each for name, each in data.items()}
    return whole | {"models": {name: printed_file()["models"][name] | each for name, each in data["models"].items()}}


def toml_text(
    data: Mapping[str, Any],
    is_section: Callable[[KeyPath, Any], bool],
    above: Mapping[KeyPath, Sequence[str]] = {},
    beside: Callable[[KeyPath, Any], str] = lambda path, value: "",
) -> str:
    """A document with comments: paragraphs `above` a value or atop a table, and a few words `beside` a value."""

    def filled(table: Any, entries: Mapping[str, Any], path: KeyPath) -> Any:
        sections = {key: value for key, value in entries.items() if is_section((*path, key), value)}
        _add_comments(table, above.get(path, ()))
        for key, value in entries.items():
            if key not in sections:
                _add_comments(table, above.get((*path, key), ()))
                item, remark = tomlkit.value(toml_value(value, wrap=True)), beside((*path, key), value)
                item.trivia.comment_ws, item.trivia.comment = ("  ", f"# {remark}") if remark else ("", "")
                table.add(key, item)
        for key, value in sections.items():
            table.add(key, filled(tomlkit.table(), value, (*path, key)))
        return table

    return tomlkit.dumps(filled(tomlkit.document(), data, ()))


def _add_comments(table: Any, paragraphs: Sequence[str]) -> None:
    for paragraph in paragraphs:
        for line in textwrap.wrap(printable(paragraph), _COMMENT_LINE, subsequent_indent="  "):
            table.add(tomlkit.comment(line))


def _is_section(key: str, value: Any, path: tuple[str, ...]) -> bool:
    if not isinstance(value, dict) or not value or (_is_gain(key) and set(value) <= {*GAIN_NAMES, "power", "one_of"}):
        return False
    if path == ("effects",):
        return True
    in_doubt = len({_level((*path, key, inner)) for inner in value}) > 1
    return not path or in_doubt or len(toml_value(value)) > LINE - 20


def _level(path: tuple[str, ...]) -> str:
    confidence = confidence_of(".".join(path))
    return f"{confidence.level}{'. ' + confidence.note if confidence.note else ''}" if confidence else ""


def _remark(value: Any, printed: Any, path: tuple[str, ...]) -> str:
    if path == ("name",):
        return ""
    for key in path:
        printed = _as_table(printed).get(key)
    inner = (*path, next(iter(value))) if isinstance(value, dict) and value else path
    return _level(inner) if value == printed else "new" if printed is None else "changed"
