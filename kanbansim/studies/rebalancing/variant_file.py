"""A fix as an ordinary variant, with a comment above each edit."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from kanbansim.errors import printable
from kanbansim.rules.loading import plain
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import changes, toml_value
from kanbansim.studies.rebalancing.proof import Step

_WIDTH = 120
_Path = tuple[str, ...]


def variant_text(fixed: RuleSet, steps: Sequence[Step], heading: Sequence[str]) -> str:
    """It holds the changes of the rules that it began from too, so it stands alone."""
    data, whole = changes(fixed), plain(fixed)
    comments: dict[_Path, list[str]] = {}
    for number, step in enumerate(steps, 1):
        path = _keep(data, whole, step.edit.key.split("."))
        text = f"Edit {number}. {step.what}: was {step.was}, now {step.now}. {step.why}"
        comments.setdefault(path, []).append(text)
    return "\n".join([*_comment(heading), *_table(data, (), comments)]) + "\n"


def _keep(data: dict[str, Any], whole: dict[str, Any], steps: list[str]) -> _Path:
    """Write an edited value even if it is back at the printed one. Lists and gains can only be written whole."""
    key, *rest = steps
    if rest and _is_section(key, whole[key]) and rest[0] in whole[key]:
        return key, *_keep(data.setdefault(key, {}), whole[key], rest)
    data[key] = whole[key]
    return (key,)


def _is_section(key: str, value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and not key.endswith(("gain", "padlock"))


def _comment(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        yield from textwrap.wrap(printable(text), _WIDTH, initial_indent="# ", subsequent_indent="#   ")


def _table(data: dict[str, Any], path: _Path, comments: dict[_Path, list[str]]) -> Iterator[str]:
    sections = {key: value for key, value in data.items() if _is_section(key, value)}
    if path and (len(sections) < len(data) or path in comments):
        yield f"\n[{'.'.join(map(_key, path))}]"
        yield from _comment(comments.get(path, []))
    for key, value in data.items():
        if key not in sections:
            yield from _comment(comments.get((*path, key), []))
            yield f"{_key(key)} = {toml_value(value, wrap=True)}"
    for key, value in sections.items():
        yield from _table(value, (*path, key), comments)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)
