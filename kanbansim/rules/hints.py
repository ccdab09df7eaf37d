"""Reading the pydantic models that describe users' files: their types, their defaults and their data."""

from collections.abc import Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel

from kanbansim.rules.forms import Option

_forms: dict[int, tuple[Any, list[Any]]] = {}  # by identity, since a type is slow to hash


def forms(hint: Any) -> list[Any]:
    """The types that a value may have, without their limits and without None."""
    if id(hint) not in _forms:
        _forms[id(hint)] = hint, _find_forms(hint)
    return _forms[id(hint)][1]


def _find_forms(hint: Any) -> list[Any]:
    if get_origin(hint) is Annotated:
        return forms(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [form for member in get_args(hint) if member is not NoneType for form in forms(member)]
    return [hint]


def form_for(hint: Any, as_table: bool) -> Any:
    """The one type of most values. Some have two: a single value, and a table."""
    every = forms(hint)
    return every[-1] if as_table and is_table(every[-1]) else every[0]


def is_model(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def is_table(hint: Any) -> bool:
    return is_model(hint) or get_origin(hint) is dict


def is_gain(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Option)


@cache
def defaults(model: type[BaseModel]) -> dict[str, Any]:
    """As data, for the keys that have one."""
    values = {
        key: field.get_default(call_default_factory=True)
        for key, field in model.model_fields.items()
        if not field.is_required()
    }
    return {key: {} if isinstance(value, BaseModel) else value for key, value in values.items()}


def leaves(data: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each single value of some data, by its dotted key."""
    if not isinstance(data, dict | list):
        yield key[1:], data
        return
    for name, inner in data.items() if isinstance(data, dict) else enumerate(data, 1):
        yield from leaves(inner, f"{key}.{name}")
