"""A fix as an ordinary variant, with a comment above each edit."""

from collections.abc import Sequence
from typing import Any

from kanbansim.rules.loading import plain
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import KeyPath, changes, toml_text
from kanbansim.studies.rebalance.edits import Edit


def variant_text(fixed: RuleSet, remarks: Sequence[tuple[Edit, str]], heading: Sequence[str]) -> str:
    """It holds the changes of the rules that it began from too, so it stands alone."""
    data, whole = changes(fixed), plain(fixed)
    comments: dict[KeyPath, list[str]] = {(): list(heading)}
    for edit, remark in remarks:
        paths = [_keep(data, whole, key.split(".")) for key, _ in edit.changes]
        comments.setdefault(paths[0], []).append(remark)
    return toml_text(data, lambda path, value: _is_section(path[-1], value), comments)


def _keep(data: dict[str, Any], whole: dict[str, Any], steps: list[str]) -> KeyPath:
    """Write an edited value even if it is back at the printed one. Lists and gains can only be written whole."""
    key, *rest = steps
    if rest and _is_section(key, whole[key]) and rest[0] in whole[key]:
        return key, *_keep(data.setdefault(key, {}), whole[key], rest)
    data[key] = whole[key]
    return (key,)


def _is_section(key: str, value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and not key.endswith(("gain", "padlock"))
