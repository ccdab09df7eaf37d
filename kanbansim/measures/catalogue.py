"""All the measures by name, and the names and wildcards by which users choose among them."""

import fnmatch
import pkgutil
from collections.abc import Iterable
from importlib import import_module

from kanbansim import measures
from kanbansim.errors import BadInput, unknown
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import FAMILIES, Measure, measures_in
from kanbansim.measures.seats import seats
from kanbansim.measures.solo import ranks
from kanbansim.rules.numbers import quoted
from kanbansim.rules.ruleset import in_box

Patterns = str | Iterable[str]
MOST_PATTERN_LENGTH = 500

for _topic in pkgutil.iter_modules(measures.__path__):
    import_module(f"{measures.__name__}.{_topic.name}")


def all_measures(evidence: Evidence) -> dict[str, Measure]:
    blank = Evidence(evidence.rule_set, evidence.players, evidence.bots)
    families = (family for family in FAMILIES if family.applies(evidence))
    return {measure.name: measure for family in families for measure in measures_in(family, blank)}


def main_names(evidence: Evidence) -> list[str]:
    """What `compare` and `sweep` measure unasked, and what a wildcard stands for.

    Never add to these: users' suites would check more, and with wider intervals.
    """
    names = [f"win_share.seat_{seat}" for seat in seats(evidence)]
    names += [f"win_share.bot_{bot}" for bot in evidence.bots if len(evidence.bots) > 1]
    names += ["pp.mean"]
    names += ["pp.winner", "pp.margin"] if evidence.players > 1 else [f"solo_rank.{rank}" for rank in ranks(evidence)]
    names += [f"pp.seat_{seat}" for seat in seats(evidence)]
    names += [f"pp.{source}" for source in evidence.rule_set.pp_sources()]
    names += ["days.mean", "cut_off.rate"]
    for name, tile in in_box(evidence.rule_set.final_goals).items():
        names += [f"final_goals.{name}.pp"]
        names += [f"final_goals.{name}.achievements.{number}.met" for number, _ in enumerate(tile.achievements, 1)]
    return names


class Catalogue:
    """The measures of one rule set, player count and set of bots."""

    def __init__(self, evidence: Evidence, also_main: Iterable[str] = ()) -> None:
        self._all = all_measures(evidence)
        self.main = [self._all[name] for name in (*main_names(evidence), *also_main)]

    def matching(self, pattern: str) -> list[Measure]:
        """`*` is any text. It stands for main measures if it matches any, so that new measures change no suite."""
        if not isinstance(pattern, str) or len(pattern) > MOST_PATTERN_LENGTH:
            raise BadInput(f"a measure's name is text of at most {MOST_PATTERN_LENGTH} letters, not {quoted(pattern)}")
        wanted = pattern.strip().lower().replace("[", "[[]")
        for among in (self.main, self._all.values()):
            if found := [measure for measure in among if fnmatch.fnmatchcase(measure.name.lower(), wanted)]:
                return found
        akin = [name for name in self._all if name.partition(".")[0] == wanted.partition(".")[0]]
        raise BadInput(unknown("measure", pattern, akin or self._all))

    def chosen(self, patterns: Iterable[str]) -> dict[str, Measure]:
        return {measure.name: measure for pattern in patterns for measure in self.matching(pattern)}

    def __contains__(self, name: str) -> bool:
        return name in self._all


def listed_patterns(patterns: Patterns | None) -> list[str]:
    if patterns is None:
        return []
    return [patterns] if isinstance(patterns, str) or not isinstance(patterns, Iterable) else list(patterns)
