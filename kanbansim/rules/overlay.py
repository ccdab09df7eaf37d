"""Laying changes over plain data, guided by the pydantic model that the data must fit in the end."""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from kanbansim.errors import BadInput, clipped, unknown
from kanbansim.rules.by_players import PLAYER_COUNTS, ByPlayerCount, KeyPath, for_every_count
from kanbansim.rules.files import canonical
from kanbansim.rules.forms import SINGLE, TABLE
from kanbansim.rules.hints import defaults, form_for, forms, is_gain, is_model, is_table
from kanbansim.rules.sizes import checked_value

M = TypeVar("M", bound=BaseModel)


class Overlay:
    """Tables merge, and lists and gains are replaced whole. It remembers where each change came from.

    With `by_players`, a number, a switch or a list may be given as a table by player count.
    """

    def __init__(self, model: type[BaseModel], data: dict[str, Any], by_players: bool = False) -> None:
        self.model = model
        self.data = data
        self.by_players = by_players
        self._origins: dict[KeyPath, str] = {}
        self._origin = ""

    def merge(self, changes: dict[str, Any], origin: str) -> None:
        self._origin = origin
        self.data = self._merge(self.data, checked_value(changes, origin), self.model, ())

    def assign(self, key: str, value: Any, origin: str) -> None:
        """Change the value at a dotted key, in which lists count from 1."""
        self._origin = origin
        self.data = self._assign(self.data, key.split("."), checked_value(value, origin), self.model, ())

    def validated(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data)
        except ValidationError as errors:
            raise self.error(*first_fault(errors)) from None

    def error(self, path: KeyPath, cause: str) -> BadInput:
        """Blame the last change at, above or below `path`, or failing that, all of them."""
        if cause.startswith("should be a valid list") and self._goes_by_count(path[:-1]):
            cause += f"; this goes by player count, so item 1 with 4 players is {'.'.join(path[:-1])}.4.1"
        blamed = [origin for changed, origin in self._origins.items() if _overlap(changed, path)]
        blamed = blamed or [origin for changed, origin in self._origins.items() if _overlap(changed, path[:-1])]
        return _error(
            blamed[-1] if blamed else ", ".join(dict.fromkeys([*self._origins.values(), self._origin])), path, cause
        )

    def _goes_by_count(self, path: KeyPath) -> bool:
        value: Any = self.data
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return isinstance(value, ByPlayerCount)

    def _merge(self, old: Any, new: Any, hint: Any, path: KeyPath) -> Any:
        by_count = isinstance(new, dict) and self._takes_counts(hint, new)
        form = form_for(hint, isinstance(new, dict) and not by_count)
        if by_count:
            return self._merge_counts(old, new, hint, path)
        if is_table(form):
            return self._merge_table(old, new, form, path)
        self._origins.pop(path, None)
        self._origins[path] = self._origin
        if get_origin(form) is list:
            item = get_args(form)[0]
            if isinstance(new, list | tuple):
                return [self._merge(None, each, item, (*path, str(place))) for place, each in enumerate(new, 1)]
            is_name = forms(item)[0] is str or get_origin(forms(item)[0]) is Literal
            return self._merge(None, new, item, path) if is_name else new
        if get_origin(form) is Literal:
            return self._word(new, get_args(form), "name", path)
        if form is str and path[-1] != "name" and type(new) in (str, int):
            return canonical(str(new))
        if form is int and isinstance(new, float) and new.is_integer():
            return int(new)
        return new

    def _takes_counts(self, hint: Any, keys: Iterable[object]) -> bool:
        """Whether these keys, at a value of this type, are to be read as player counts."""
        first, *others = forms(hint)
        if not self.by_players or not (first in (int, bool) or get_origin(first) is list):
            return False
        return any(str(key).isdecimal() for key in keys) or not (others or get_origin(first) is list)

    def _merge_counts(self, old: Any, new: dict[Any, Any], hint: Any, path: KeyPath) -> ByPlayerCount:
        """A count that is left out keeps the value that it had."""
        merged = for_every_count(old)
        for written, value in new.items():
            players = self._player_count(written, path)
            if isinstance(value, dict) and self._takes_counts(hint, value):
                raise _error(self._origin, (*path, players), "is for one player count, so it cannot be such a table")
            merged[players] = self._merge(merged.get(players), value, hint, (*path, players))
        return ByPlayerCount(sorted(merged.items()))

    def _player_count(self, written: object, path: KeyPath) -> str:
        if (players := canonical(str(written))) not in PLAYER_COUNTS:
            cause = f"has no {written!r:.60} inside it, and can only go by player count, from 1 to {PLAYER_COUNTS[-1]}"
            raise _error(self._origin, path, cause)
        return players

    def _merge_table(self, old: Any, new: Any, hint: Any, path: KeyPath) -> dict[str, Any]:
        if not isinstance(new, dict):
            raise _error(self._origin, path, f"should be a table such as {{ key = value }}, not {new!r:.60}")
        old = old if isinstance(old, dict) and not is_gain(hint) else None
        spellings: dict[str, str] = {}
        for written in new:
            key, _ = self._child(hint, written, path)
            if spellings.setdefault(key, written) != written:
                raise _error(self._origin, path, f"{spellings[key]!r:.60} and {written!r:.60} are the same key")
        merged = _without_displaced(old or {}, hint, spellings)
        for key, written in spellings.items():
            before = None if old is None else _value_in(merged, hint, key)
            merged[key] = self._merge(before, new[written], self._child(hint, key, path)[1], (*path, key))
        return merged

    def _assign(self, old: Any, steps: list[str], value: Any, hint: Any, path: KeyPath) -> Any:
        if not steps:
            return self._merge(old, value, hint, path)
        step, *rest = steps
        if self._names_a_count(old, steps, value, hint):
            if not rest:
                return self._merge_counts(old, {step: value}, hint, path)
            players, table = self._player_count(step, path), for_every_count(old)
            table[players] = self._assign_inside(table.get(players), rest, value, hint, (*path, players))
            return table
        return self._assign_inside(old, steps, value, hint, path)

    def _names_a_count(self, old: Any, steps: list[str], value: Any, hint: Any) -> bool:
        """A number after a list names an item, unless the list goes by player count or the value is a whole list."""
        if isinstance(old, ByPlayerCount):
            return True
        form = forms(hint)[0]
        if get_origin(form) is list:
            holds_lists = get_origin(forms(get_args(form)[0])[0]) is list
            if len(steps) > 1 or holds_lists or not isinstance(value, list | tuple):
                return False
        return self._takes_counts(hint, steps[:1])

    def _assign_inside(self, old: Any, steps: list[str], value: Any, hint: Any, path: KeyPath) -> Any:
        (step, *rest), hint = steps, form_for(hint, True)
        if get_origin(hint) is list:
            items = list(old) if isinstance(old, list) else [] if old is None else [old]
            if step.lstrip("0") not in map(str, range(1, len(items) + 1)):
                cause = f"is a list whose items count from 1 to {len(items)}, not {step!r:.60}"
                raise _error(self._origin, path, cause)
            place = int(step.lstrip("0")) - 1
            items[place] = self._assign(items[place], rest, value, get_args(hint)[0], (*path, step))
            return items
        if not is_table(hint):
            raise _error(self._origin, path, f"is a single value, with no {step!r:.60} inside it")
        if is_gain(hint) and isinstance(old, int):  # a seat's bonus, which was PP alone
            old = {"pp": old}
        elif isinstance(old, str):  # a count that stood as its name alone, or a word that a table replaces
            old = {"count": old} if "count" in hint.model_fields else None
        key, child = self._child(hint, step, path)
        table = _without_displaced(old or {}, hint, [] if rest and key in (old or {}) else [key])
        before = None if old is None else _value_in(table, hint, key)
        return table | {key: self._assign(before, rest, value, child, (*path, key))}

    def _child(self, hint: Any, written: object, path: KeyPath) -> tuple[str, Any]:
        if is_model(hint):
            key = self._word(written, tuple(hint.model_fields), "key", path)
            return key, hint.model_fields[key].annotation
        keys, child = get_args(hint)
        if get_origin(keys) is Literal:
            return self._word(written, get_args(keys), "key", path), child
        key = canonical(str(written))
        if "." in key or not key.isprintable():
            raise _error(self._origin, path, f"the name {written!r:.60} may not hold a dot or a control character")
        return key, child

    def _word(self, written: object, valid: tuple[str, ...], what: str, path: KeyPath) -> str:
        word = canonical(str(written))
        if word not in valid:
            raise _error(self._origin, path, unknown(what, written, valid))
        return word


def _error(origin: str, path: KeyPath, cause: str) -> BadInput:
    return BadInput(": ".join(filter(None, (origin, ".".join(map(clipped, path)), cause))))


def _overlap(one: KeyPath, other: KeyPath) -> bool:
    return all(a == b for a, b in zip(one, other, strict=False))


def _without_displaced(table: dict[str, Any], hint: Any, given: Iterable[str]) -> dict[str, Any]:
    displaced = {key for each in given for key in getattr(hint, "displaces", {}).get(each, ())}
    return {key: value for key, value in table.items() if key not in displaced}


def _value_in(table: dict[str, Any], hint: Any, key: str) -> Any:
    return table.get(key, defaults(hint).get(key) if is_model(hint) else None)


def first_fault(errors: ValidationError) -> tuple[KeyPath, str]:
    """Its key, in which lists count from 1, and its cause."""
    error = errors.errors()[0]
    steps = [step for step in error["loc"] if step not in ("[key]", SINGLE.tag, TABLE.tag)]
    cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ").replace(" after validation", "")
    if error["type"] == "missing":
        cause = "is missing"
    elif not isinstance(error["input"], dict | list):
        cause += f", not {error['input']!r:.60}"
    return tuple(str(step + 1) if isinstance(step, int) else step for step in steps), cause[0].lower() + cause[1:]
