"""From the names and wildcards that users write to the measures that they stand for."""

import fnmatch
from collections.abc import Iterable

from kanbansim.errors import BadInput, unknown
from kanbansim.rules.numbers import quoted
from kanbansim.stats.evidence import Evidence
from kanbansim.stats.measures.catalogue import catalogue, main_names
from kanbansim.stats.measures.family import Measure

Patterns = str | Iterable[str]
MOST_PATTERN_LENGTH = 500


class Menu:
    """The measures of one rule set, player count and set of bots."""

    def __init__(self, evidence: Evidence, also_main: Iterable[str] = ()) -> None:
        self._all = catalogue(evidence)
        self.main = [self._all[name] for name in (*main_names(evidence), *also_main)]

    def matching(self, pattern: str) -> list[Measure]:
        """`*` is any text. It stands for main measures if it matches any, so that new measures change no suite."""
        if not isinstance(pattern, str) or len(pattern) > MOST_PATTERN_LENGTH:
            raise BadInput(f"a measure's name is text of at most {MOST_PATTERN_LENGTH} letters, not {quoted(pattern)}")
        wanted = pattern.strip().lower().replace("[", "[[]")
        for measures in (self.main, self._all.values()):
            if found := [measure for measure in measures if fnmatch.fnmatchcase(measure.name.lower(), wanted)]:
                return found
        raise BadInput(unknown("measure", pattern, self._all))

    def chosen(self, patterns: Iterable[str]) -> dict[str, Measure]:
        return {measure.name: measure for pattern in patterns for measure in self.matching(pattern)}

    def __contains__(self, name: str) -> bool:
        return name in self._all


def listed_patterns(patterns: Patterns | None) -> list[str]:
    if patterns is None:
        return []
    return [patterns] if isinstance(patterns, str) or not isinstance(patterns, Iterable) else list(patterns)
