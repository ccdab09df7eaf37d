"""Designs, tiles and plates, as data or in the words of the board's picture."""

from collections.abc import Sequence
from typing import TypeVar

from kanbansim.errors import unknown
from kanbansim.notation.actions import gains, short_gain
from kanbansim.notation.loading.entries import Entry
from kanbansim.rules.files import canonical
from kanbansim.rules.forms import Option
from kanbansim.rules.numbers import quoted
from kanbansim.rules.phrases import gain_phrase
from kanbansim.rules.terms import MODEL_NAMES, NONE, PART_NAMES

AnyGain = TypeVar("AnyGain", bound=Option)
_NO_PART = ("", "none", "no_part", "blank")


def design_in(entry: Entry) -> tuple[str, str]:
    """A design's model and part, from `{"model": "suv", "part": "motor"}`, `SUV Motor`, or `SUV` if it has no part."""
    if isinstance(entry.value, dict):
        table = entry.table(("model", "part"))
        model, part = table["model"], table["part"]
    else:
        entry.require(
            isinstance(entry.value, str), f'should be a design such as "SUV Motor", not {quoted(entry.value)}'
        )
        first, _, rest = canonical(entry.word().translate({ord(mark): " " for mark in "(),"})).partition("_")
        rest = f"_{rest}".removeprefix("_car").removesuffix("_design").lstrip("_")
        model, part = Entry(first, entry.path), Entry(rest, entry.path)
    number = NONE if part.given and canonical(part.word()) in _NO_PART else part.among("part", PART_NAMES)
    return MODEL_NAMES[model.one_of("model", MODEL_NAMES)], "none" if number == NONE else PART_NAMES[number]


def gain_in(entry: Entry, possible: Sequence[AnyGain]) -> AnyGain:
    """Which of the possible gains is meant by `{"shifts": 2}`, `2 Banked Shifts` or `2 Shifts`."""
    for gain in possible:
        if _spells(entry, gain):
            return gain
    entry.refuse(unknown("gain", entry.value, dict.fromkeys(map(gain_phrase, possible))))


def _spells(entry: Entry, gain: Option) -> bool:
    if isinstance(entry.value, dict):
        return {canonical(str(key)): number for key, number in entry.value.items() if number != 0} == gains(gain)
    phrases = gain_phrase(gain), short_gain(gain)
    return isinstance(entry.value, str) and canonical(entry.word()) in map(canonical, phrases)
