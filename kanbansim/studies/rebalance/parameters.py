"""What --vary lets change: from keys, wildcards and ranges to the numbers of a rule set and the values to try."""

import fnmatch
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from kanbansim.errors import BadInput, clipped, unknown
from kanbansim.measures.catalogue import MOST_PATTERN_LENGTH, Patterns, listed_patterns
from kanbansim.rules.by_players import ByPlayerCount
from kanbansim.rules.files import canonical
from kanbansim.rules.hints import leaves
from kanbansim.rules.numbers import quoted, whole_number
from kanbansim.rules.ruleset import RuleSet, in_box

MOST_PATTERNS = 200
_FURTHEST = 1000  # no number in a rule set is further from 0
_USUAL_PRICES = range(4, 13)
_USUAL_THRESHOLDS = range(1, 9)
_ACHIEVEMENT = re.compile(r"final_goals\.[^.]+\.achievements\.\d+\.(?:(?:all|any)_of\.\d\.)?(\w+)(?:\.\d)?")


@dataclass(frozen=True)
class Parameter:
    """A number that may change."""

    key: str
    value: int
    values: tuple[int, ...]  # in order, with its own among them
    has_range: bool


@dataclass(frozen=True)
class Freedom:
    parameters: dict[str, Parameter]
    words: set[str]  # the keys of achievements' counts and departments that may change
    whole: set[str]  # the sections of which every number may change, with no range given


def freedom_of(vary: Patterns, rule_set: RuleSet, counts: Collection[int]) -> Freedom:
    """`counts` are the player counts that matter: no other's own values are varied."""
    patterns = [piece for written in listed_patterns(vary) for piece in _pieces(written)]
    if not 1 <= len(patterns) <= MOST_PATTERNS:
        raise BadInput(f"--vary takes from 1 to {MOST_PATTERNS} keys, such as final_goals or test_track.lap=3..7")
    numbers = dict(_numbers(rule_set.source, counts))
    numbers = {f"awards.{name}.gain.pp": 0 for name in _without_pp(rule_set, numbers)} | numbers
    # A gain's zeros are not stored. They vary only when named in full.
    unstored = {key: 0 for key, value in leaves(rule_set.model_dump()) if type(value) is int and not value}
    words = [
        f"final_goals.{name}.achievements.{number}.{word}"
        for name, tile in in_box(rule_set.final_goals).items()
        for number, _ in enumerate(tile.achievements, 1)
        for word in ("count", "department")
    ]
    parameters: dict[str, Parameter] = {}
    free_words: set[str] = set()
    for written in patterns:
        pattern, span = _parsed(written)
        found = {key: numbers[key] for key in _matching(pattern, numbers)}
        found = found or ({pattern: unstored[pattern]} if pattern in unstored else {})
        found_words = [] if span else _matching(pattern, words)
        if not found and not found_words:
            raise BadInput(f"--vary: {_nothing_to_vary(pattern, rule_set, numbers)}")
        free_words.update(found_words)
        for key, value in found.items():
            if span or key not in parameters:
                values = sorted({value, *(span or _usual_values(key, value))})
                parameters[key] = Parameter(key, value, tuple(values), bool(span))
    sections = {".".join(key.split(".")[:2]) for key in parameters}
    whole = {
        section
        for section in sections
        if all(key in parameters and not parameters[key].has_range for key in _matching(section, numbers))
    }
    return Freedom(parameters, free_words, whole)


def _pieces(written: object) -> list[str]:
    if not isinstance(written, str) or len(written) > MOST_PATTERN_LENGTH:
        raise BadInput(f"--vary: a key is text of at most {MOST_PATTERN_LENGTH} letters, not {quoted(written)}")
    return [piece for piece in re.split(r",(?!\s*[-−+]?\d)", written) if piece.strip()]


def _parsed(written: str) -> tuple[str, range | None]:
    key, equals, span = written.partition("=")
    pattern = ".".join(map(canonical, key.split(".")))
    if not equals:
        return pattern, None
    where, ends = f"--vary {clipped(written.strip())}", span.split("..")
    if len(ends) != 2:
        raise BadInput(f"{where}: a range is written LOW..HIGH, such as test_track.lap=3..7")
    low, high = (whole_number(f"{where}: each end", end, -_FURTHEST, _FURTHEST) for end in ends)
    if low > high:
        raise BadInput(f"{where}: the lower end comes first")
    return pattern, range(low, high + 1)


def _matching(pattern: str, keys: Collection[str]) -> list[str]:
    """A key stands for all that is inside it too."""
    wanted = re.compile("|".join(fnmatch.translate(pattern.replace("[", "[[]") + end) for end in ("", ".*")))
    return [key for key in keys if wanted.match(key)]


def _numbers(data: Any, counts: Collection[int], key: str = "") -> Iterator[tuple[str, int]]:
    if type(data) is int and ".garage." not in key:  # a garage's number is a name
        yield key[1:], data
    elif isinstance(data, ByPlayerCount):
        for count, inner in data.items():
            if int(count) in counts:
                yield from _numbers(inner, counts, f"{key}.{count}")
    elif isinstance(data, list):
        for place, inner in enumerate(data, 1):
            yield from _numbers(inner, counts, f"{key}.{place}")
    elif isinstance(data, dict) and data.get("removed") is not True and (key != ".solo" or 1 in counts):
        for name, inner in data.items():
            yield from _numbers(inner, counts, f"{key}.{name}")


def _without_pp(rule_set: RuleSet, numbers: Collection[str]) -> list[str]:
    """Adding PP is the finest way to change what an Award is worth."""
    plain = (name for name, award in in_box(rule_set.awards).items() if not award.gain.one_of)
    return [name for name in plain if not _matching(f"awards.{name}.gain.pp", numbers)]


def _usual_values(key: str, value: int) -> Collection[int]:
    field = found[1] if (found := _ACHIEVEMENT.fullmatch(key)) else None
    if field == "pp":
        return [*_USUAL_PRICES, *range(max(2, value - 2), min(100, value + 2) + 1), max(2, value // 2)]
    if field in ("at_least", "at_most", "up_to"):
        return [*_USUAL_THRESHOLDS, *range(max(field != "at_most", value - 3), value + 4)]
    if field == "pp_each":
        return range(1, min(100, value + 2) + 1)
    reach = max(2, abs(value) // 2)
    if key.startswith(("awards.", "effects.")) and ".gain." in key and value >= 0:
        return range(value + reach + 1)
    return range(value - reach if value < 0 else max(0, value - reach), value + reach + 1)


def _nothing_to_vary(pattern: str, rule_set: RuleSet, numbers: Collection[str]) -> str:
    if _matching(pattern, [key for data in (rule_set.source, rule_set.model_dump()) for key, _ in leaves(data)]):
        return f"{clipped(pattern)} holds no number that matters at these player counts; `compare` can try a switch"
    depth = pattern.count(".") + 1
    return unknown("key", pattern, dict.fromkeys(".".join(key.split(".")[:depth]) for key in numbers))
