"""The other ways in which an achievement could be printed, all of which keep its character."""

import itertools
import re
from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from kanbansim.rules.forms import Achievement
from kanbansim.rules.overlay import Overlay
from kanbansim.rules.terms import DEPARTMENT_NAMES, FILTERS
from kanbansim.studies.rebalance.edits import Changes
from kanbansim.studies.rebalance.parameters import Freedom, Parameter
from kanbansim.studies.rebalance.tile_constraints import NEIGHBOURS, price_of

_THRESHOLDS = re.compile(r"((all|any)_of\.\d\.)?at_(least|most)")
_NEW_COUNT, _NEW_DEPARTMENT = 4, 6  # as sizes
_MOST_VALUES = 16  # of a wide range, which is tried evenly and near the present value


class Rewording(NamedTuple):
    achievement: Achievement
    changes: Changes = ()
    size: int = 0


def rewordings(key: str, printed: Achievement, freedom: Freedom) -> list[Rewording]:
    """At its printed price. The first changes nothing."""
    counts: list[tuple[Changes, int]] = [((), 0)]
    if f"{key}.count" in freedom.words and printed.count in NEIGHBOURS and not printed.pp_each:
        filters = ((f"{key}.{name}", getattr(printed, name)) for name in FILTERS if getattr(printed, name))
        # A new count drops the old one's filters, so they are set again.
        counts.append((((f"{key}.count", NEIGHBOURS[printed.count]), *filters), _NEW_COUNT))
    amounts: list[tuple[Changes, int]] = [((), 0)]
    for each in freedom.parameters.values():
        if _THRESHOLDS.fullmatch(each.key.removeprefix(f"{key}.")) and not printed.pp_each:
            amounts += [(((each.key, value),), abs(value - each.value)) for value in other_values(each)]
    asked = printed.department or []
    if f"{key}.department" in freedom.words and len(amounts) > 1 and asked and printed.at_least == len(asked):
        for more in (name for name in DEPARTMENT_NAMES if name not in asked):
            amounts.append(
                (((f"{key}.department", [*asked, more]), (f"{key}.at_least", len(asked) + 1)), _NEW_DEPARTMENT)
            )
    found = []
    for (count, count_size), (amount, amount_size) in itertools.product(counts, amounts):
        overlay = Overlay(Achievement, printed.model_dump(exclude_defaults=True))
        changes = tuple(dict(count + amount).items())
        for setting, value in changes:
            overlay.assign(setting.removeprefix(f"{key}."), value, key)
        with suppress(ValidationError):
            found.append(Rewording(Achievement.model_validate(overlay.data), changes, count_size + amount_size))
    return found


def price_key(key: str, printed: Achievement) -> str:
    return f"{key}.{'pp_each' if printed.pp_each else 'pp'}"


def prices(key: str, printed: Achievement, freedom: Freedom) -> list[int]:
    """The printed one comes first."""
    free = freedom.parameters.get(price_key(key, printed))
    return [price_of(printed), *(price for price in (other_values(free) if free else ()) if 1 <= price <= 100)]


def other_values(parameter: Parameter) -> list[int]:
    stride = -(-len(parameter.values) // _MOST_VALUES)
    near = [value for value in parameter.values if abs(value - parameter.value) <= 2]
    return sorted({*parameter.values[::stride], parameter.values[-1], *near} - {parameter.value})
