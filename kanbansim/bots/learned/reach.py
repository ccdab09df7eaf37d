"""The rule sets that a network was trained on, as the range of every value, and what lies outside that range."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import listing
from kanbansim.rules.ruleset import RuleSet

# The network knows these by what they ask and pay, so it does not matter what they are called or where they stand.
_TILES = ("final_goals", "performance_goals", "awards", "kanban_cards", "groups", "sets", "ranks", "models", "effects")
# These only choose among tiles, or end a game that would not end.
_IGNORED = ("name", "deal", "seats", "last_day", "removed", "part_of")
_MOST_NAMED = 3


class Reach(BaseModel):
    """A key has * for each tile's name and each place in a list."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    players: list[int] = []
    numbers: dict[str, tuple[int, int]] = {}
    words: dict[str, list[str]] = {}

    def including(self, rule_set: RuleSet) -> "Reach":
        numbers, words = dict(self.numbers), dict(self.words)
        for pattern, _, value in _values(rule_set):
            if isinstance(value, str):
                words[pattern] = sorted({*words.get(pattern, []), value})
            else:
                least, most = numbers.get(pattern, (value, value))
                numbers[pattern] = min(least, value), max(most, value)
        return Reach(players=sorted({*self.players, rule_set.players}), numbers=numbers, words=words)

    def outside(self, rule_set: RuleSet) -> str:
        """What in a rule set is new to the network, in words. Empty if nothing is."""
        if rule_set.players not in self.players:
            return "the solo game" if rule_set.players == 1 else f"{rule_set.players} players"
        # A key that is newer than the network was at its printed value, since it did not exist.
        known = self.including(_printed(rule_set.players))
        new = dict.fromkeys(
            _named(key, value) for pattern, key, value in _values(rule_set) if not known._has(pattern, value)
        )
        others = [f"{len(new) - _MOST_NAMED} more values"] * (len(new) > _MOST_NAMED + 1)
        return listing([*list(new)[: _MOST_NAMED + (not others)], *others]) if new else ""

    def _has(self, pattern: str, value: int | str) -> bool:
        if isinstance(value, str):
            return value in self.words.get(pattern, [])
        return pattern in self.numbers and self.numbers[pattern][0] <= value <= self.numbers[pattern][1]


def _named(key: str, value: int | str) -> str:
    """An effect is named whole, since most of its values are defaults that nobody wrote."""
    return f"the effect {key.split('.')[1]}" if key.startswith("effects.") else f"{key} = {value}"


@cache
def _printed(players: int) -> RuleSet:
    return load_rules().at(players)


def _values(rule_set: RuleSet) -> Iterator[tuple[str, str, int | str]]:
    """Each as its pattern, its key and its value."""
    data = rule_set.model_dump(exclude={"solo"} if rule_set.players > 1 else None)
    return _leaves(data, (), ())


def _leaves(data: Any, pattern: tuple[str, ...], key: tuple[str, ...]) -> Iterator[tuple[str, str, int | str]]:
    if isinstance(data, list):
        for place, item in enumerate(data, 1):
            yield from _leaves(item, (*pattern, "*"), (*key, str(place)))
    elif isinstance(data, dict):
        for name, item in {} if data.get("removed") else data.items():
            is_tile = bool(pattern) and pattern[-1] in _TILES
            item = bool(item) if name == "power" and not is_tile else item  # whatever it is called
            if is_tile or name not in _IGNORED:
                yield from _leaves(item, (*pattern, "*" if is_tile else name), (*key, name))
    elif data is not None:
        yield ".".join(pattern), ".".join(key), str(data).lower() if isinstance(data, bool) else data
