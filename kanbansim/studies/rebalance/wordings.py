"""The other ways in which a tile's achievements could be worded and priced."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from kanbansim.rules.forms import Achievement
from kanbansim.rules.overlay import Overlay
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, FILTERS
from kanbansim.studies.rebalance.edits import Edit
from kanbansim.studies.rebalance.rescoring import Ask, ask_of, key_of, price_of
from kanbansim.studies.rebalance.varying import Dial, Freedom

_PAIRS = (
    ("certifications", "expert_departments"),
    ("upgraded_designs", "tested_designs"),
    ("upgraded_different_parts", "tested_different_parts"),
)
NEIGHBOURS = dict(_PAIRS) | {harder: easier for easier, harder in _PAIRS}  # each pair takes the same filters
_BOUNDS = (
    "at_least",
    "at_most",
    "up_to",
    *(f"{pair}.{n}.{end}" for pair in ("all_of", "any_of") for n in (1, 2) for end in ("at_least", "at_most")),
)
_NEW_COUNT, _NEW_DEPARTMENT = 2, 10  # as sizes: a third department changes a tile's character the most
_MOST_VALUES = 16  # of a wide range, which is tried evenly and near the present value


@dataclass(frozen=True)
class Wording:
    edits: tuple[Edit, ...]
    achievements: tuple[Achievement, ...]  # at each table
    asks: tuple[Ask, ...]


@dataclass(frozen=True)
class Pricing:
    edits: tuple[Edit, ...]
    prices: tuple[int, ...]  # at each table


@dataclass(frozen=True)
class Leeway:
    """How one achievement may change. The first entry of each list changes nothing."""

    wordings: list[Wording]
    pricings: list[Pricing]


Leeways = dict[str, list[Leeway]]  # by tile


def can_be_rescored(tables: Sequence[RuleSet]) -> bool:
    """Only with rivals, and where every table has the same tiles, with as many achievements."""
    shapes = [{name: len(tile.achievements) for name, tile in in_box(each.final_goals).items()} for each in tables]
    return all(
        each.players > 1 and each.source["final_goals"] == tables[0].source["final_goals"] and shape == shapes[0]
        for each, shape in zip(tables, shapes, strict=True)
    )


def leeways_of(tables: Sequence[RuleSet], freedom: Freedom) -> Leeways:
    leeways: Leeways = {}
    for name, tile in in_box(tables[0].final_goals).items():
        is_one_list = isinstance(tables[0].source["final_goals"][name]["achievements"], list)
        free = freedom if is_one_list else Freedom({}, set(), set())
        leeways[name] = []
        for place in range(len(tile.achievements)):
            key = f"final_goals.{name}.achievements.{place + 1}"
            printed = [each.final_goals[name].achievements[place] for each in tables]
            pricings = _pricings(key, printed, [each.players for each in tables], free)
            leeways[name].append(Leeway(list(_wordings(key, printed, free)), list(pricings)))
    return leeways


def wordings_in(leeways: Leeways) -> Iterator[Achievement]:
    wordings = (wording for tile in leeways.values() for leeway in tile for wording in leeway.wordings)
    return (achievement for wording in wordings for achievement in wording.achievements)


def _values(dial: Dial) -> list[int]:
    stride = -(-len(dial.values) // _MOST_VALUES)
    near = [value for value in dial.values if abs(value - dial.value) <= 2]
    return sorted({*dial.values[::stride], dial.values[-1], *near} - {dial.value})


def _turned(dial: Dial) -> list[Edit]:
    return [Edit("tiles", dial.key, dial.value, value, abs(value - dial.value)) for value in _values(dial)]


def _wordings(key: str, printed: list[Achievement], freedom: Freedom) -> Iterator[Wording]:
    first, bounds = printed[0], [freedom.dials[f"{key}.{end}"] for end in _BOUNDS if f"{key}.{end}" in freedom.dials]
    counts: list[Edit] = []
    is_uniform = all(key_of(each) == key_of(first) for each in printed)
    if f"{key}.count" in freedom.words and first.count in NEIGHBOURS and is_uniform:
        filters = tuple((f"{key}.{name}", getattr(first, name)) for name in FILTERS if getattr(first, name))
        counts = [Edit("tiles", f"{key}.count", first.count, NEIGHBOURS[first.count], _NEW_COUNT, filters)]
    amounts = [edit for dial in bounds for edit in _turned(dial)]
    if f"{key}.department" in freedom.words and bounds and is_uniform:
        amounts += _with_a_department_more(key, first)
    for chosen in itertools.product([None, *counts], [None, *amounts]):
        edits = tuple(filter(None, chosen))
        try:
            achievements = tuple(_reworded(each, key, edits) for each in printed)
        except ValidationError:
            continue
        yield Wording(edits, achievements, tuple(map(ask_of, achievements)))


def _with_a_department_more(key: str, achievement: Achievement) -> list[Edit]:
    """Edits that add a department to an achievement that asks for every department in its list."""
    asked = achievement.department or []
    if not asked or achievement.at_least != len(asked):
        return []
    also = ((f"{key}.at_least", len(asked) + 1),)
    more = (name for name in DEPARTMENT_NAMES if name not in asked)
    return [Edit("tiles", f"{key}.department", asked, [*asked, name], _NEW_DEPARTMENT, also) for name in more]


def _reworded(achievement: Achievement, key: str, edits: Sequence[Edit]) -> Achievement:
    overlay = Overlay(Achievement, achievement.model_dump(exclude_defaults=True))
    for edit in edits:
        for setting, value in ((edit.key, edit.now), *edit.also):
            overlay.assign(setting.removeprefix(f"{key}."), value, key)
    return Achievement.model_validate(overlay.data)


def _pricings(key: str, printed: list[Achievement], counts: list[int], freedom: Freedom) -> Iterator[Pricing]:
    key, prices = f"{key}.{'pp_each' if printed[0].pp_each else 'pp'}", tuple(map(price_of, printed))
    yield Pricing((), prices)
    for dial in filter(None, map(freedom.dials.get, [key, *(f"{key}.{count}" for count in sorted(set(counts)))])):
        for edit in _turned(dial):
            if 1 <= edit.now <= 100:
                changed = [dial.players in (None, count) for count in counts]
                yield Pricing(
                    (edit,), tuple(edit.now if each else old for each, old in zip(changed, prices, strict=True))
                )
