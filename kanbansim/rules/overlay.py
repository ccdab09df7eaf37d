"""Laying changes over plain data, guided by the pydantic model that the data must fit in the end."""

from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from kanbansim.errors import BadInput, unknown
from kanbansim.rules.files import canonical
from kanbansim.rules.ruleset import Count, Gain
from kanbansim.rules.terms import FILTERS

KeyPath = tuple[str, ...]
M = TypeVar("M", bound=BaseModel)


class Overlay:
    """Tables merge, and lists and gains are replaced whole. It remembers where each change came from."""

    def __init__(self, model: type[BaseModel], data: dict[str, Any]) -> None:
        self.model = model
        self.data = data
        self._origins: dict[KeyPath, str] = {}
        self._origin = ""

    def merge(self, changes: dict[str, Any], origin: str) -> None:
        self._origin = origin
        self.data = self._merge(self.data, changes, self.model, ())

    def assign(self, key: str, value: Any, origin: str) -> None:
        """Change the value at a dotted key, in which lists count from 1."""
        self._origin = origin
        self.data = self._assign(self.data, key.split("."), value, self.model, ())

    def validated(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data)
        except ValidationError as errors:
            error = errors.errors()[0]
        path = tuple(str(step + 1) if isinstance(step, int) else step for step in error["loc"] if step != "[key]")
        cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ").replace(" after validation", "")
        if error["type"] == "missing":
            cause = "is missing"
        elif not isinstance(error["input"], dict | list):
            cause += f", not {error['input']!r:.60}"
        raise self.error(path, cause[0].lower() + cause[1:])

    def error(self, path: KeyPath, cause: str) -> BadInput:
        """Blame the last change at, above or below `path`, or failing that, all of them."""
        blamed = [origin for changed, origin in self._origins.items() if _overlap(changed, path)]
        blamed = blamed or [origin for changed, origin in self._origins.items() if _overlap(changed, path[:-1])]
        return _error(
            blamed[-1] if blamed else ", ".join(dict.fromkeys([*self._origins.values(), self._origin])), path, cause
        )

    def _merge(self, old: Any, new: Any, hint: Any, path: KeyPath) -> Any:
        hint = _bare(hint)
        if _is_table(hint):
            return self._merge_table(old, new, hint, path)
        self._origins.pop(path, None)
        self._origins[path] = self._origin
        if get_origin(hint) is list:
            item = get_args(hint)[0]
            if isinstance(new, list | tuple):
                return [self._merge(None, each, item, (*path, str(place))) for place, each in enumerate(new, 1)]
            return self._merge(None, new, item, path) if get_origin(_bare(item)) is Literal else new
        if get_origin(hint) is Literal:
            return self._word(new, get_args(hint), "name", path)
        if hint is str and path[-1] != "name" and type(new) in (str, int):
            return canonical(str(new))
        if hint is int and isinstance(new, float) and new.is_integer():
            return int(new)
        return new

    def _merge_table(self, old: Any, new: Any, hint: Any, path: KeyPath) -> dict[str, Any]:
        if not isinstance(new, dict):
            raise _error(self._origin, path, f"should be a table such as {{ key = value }}, not {new!r:.60}")
        merged = dict(old) if old and hint is not Gain else {}
        spellings: dict[str, str] = {}
        for written in new:
            key, _ = self._child(hint, written, path)
            if spellings.setdefault(key, written) != written:
                raise _error(self._origin, path, f"{spellings[key]!r} and {written!r} are the same key")
        if "count" in spellings and _is_model(hint) and issubclass(hint, Count):
            # The old filters belonged to the old count.
            merged = {key: value for key, value in merged.items() if key not in FILTERS}
        for key, written in spellings.items():
            merged[key] = self._merge(merged.get(key), new[written], self._child(hint, key, path)[1], (*path, key))
        return merged

    def _assign(self, old: Any, steps: list[str], value: Any, hint: Any, path: KeyPath) -> Any:
        hint = _bare(hint)
        if not steps:
            return self._merge(old, value, hint, path)
        step, *rest = steps
        if get_origin(hint) is list:
            items = list(old) if isinstance(old, list) else [] if old is None else [old]
            if not (step.isdecimal() and 1 <= int(step) <= len(items)):
                raise _error(self._origin, path, f"is a list whose items count from 1 to {len(items)}, not {step!r}")
            place = int(step) - 1
            items[place] = self._assign(items[place], rest, value, get_args(hint)[0], (*path, step))
            return items
        if not _is_table(hint):
            raise _error(self._origin, path, f"is a single value, with no {step!r} inside it")
        key, child = self._child(hint, step, path)
        if not rest and hint is not Gain:
            return self._merge_table(old, {key: value}, hint, path)
        return {**(old or {}), key: self._assign((old or {}).get(key), rest, value, child, (*path, key))}

    def _child(self, hint: Any, written: object, path: KeyPath) -> tuple[str, Any]:
        if _is_model(hint):
            key = self._word(written, tuple(hint.model_fields), "key", path)
            return key, hint.model_fields[key].annotation
        keys, child = get_args(hint)
        if get_origin(keys) is Literal:
            return self._word(written, get_args(keys), "key", path), child
        key = canonical(str(written))
        if "." in key or not key.isprintable():
            raise _error(self._origin, path, f"the name {written!r} may not hold a dot or a control character")
        return key, child

    def _word(self, written: object, valid: tuple[str, ...], what: str, path: KeyPath) -> str:
        word = canonical(str(written))
        if word not in valid:
            raise _error(self._origin, path, unknown(what, written, valid))
        return word


def _error(origin: str, path: KeyPath, cause: str) -> BadInput:
    return BadInput(": ".join(filter(None, (origin, ".".join(path), cause))))


def _overlap(one: KeyPath, other: KeyPath) -> bool:
    return all(a == b for a, b in zip(one, other, strict=False))


def _bare(hint: Any) -> Any:
    """A type without its limits, and without `| None`."""
    while get_origin(hint) in (Annotated, Union, UnionType):
        hint = get_args(hint)[0]
    return hint


def _is_model(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def _is_table(hint: Any) -> bool:
    return _is_model(hint) or get_origin(hint) is dict
