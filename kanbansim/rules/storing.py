"""The one form in which a rule set's data is kept, so that equal rule sets have equal data."""

from typing import Any, get_args, get_origin

from kanbansim.rules.by_players import ByPlayerCount
from kanbansim.rules.hints import defaults, form_for, is_gain, is_model


def tidied(data: Any, hint: Any, printed: Any = None) -> Any:
    """Valid data with its keys in order, every list as a list, and no key that loading would fill in the same.

    So a key that a later version adds changes nothing that is stored, for as long as it is at its default.
    """
    if data is None or data is printed:  # most of a rule set is the printed game's, which is tidy
        return data
    if isinstance(data, ByPlayerCount):
        return ByPlayerCount({players: tidied(value, hint) for players, value in data.items()})
    form = form_for(hint, isinstance(data, dict))
    if get_origin(form) is list:
        return [tidied(item, get_args(form)[0]) for item in (data if isinstance(data, list) else [data])]
    if get_origin(form) is dict:
        return {key: tidied(value, get_args(form)[1], (printed or {}).get(key)) for key, value in data.items()}
    if not is_model(form):
        return data
    implied = defaults(form)
    below = {} if is_gain(form) else printed or {}  # what would show through a key that is left out
    table = {}
    for key, field in form.model_fields.items():
        value = tidied(data.get(key, implied.get(key)), field.annotation, below.get(key))
        at_default = key in implied and value == implied[key] == below.get(key, value)
        if value is not None and (not at_default or key in form.always_stored):
            table[key] = value
    return table


def as_plain_data(data: Any) -> Any:
    """A copy made of ordinary dictionaries and lists."""
    if isinstance(data, dict):
        return {key: as_plain_data(value) for key, value in data.items()}
    return [as_plain_data(item) for item in data] if isinstance(data, list) else data
