"""All the measures of one rule set, player count and set of bots, by name."""

import pkgutil
from importlib import import_module

from kanbansim.rules.ruleset import in_box
from kanbansim.stats import measures
from kanbansim.stats.evidence import Evidence
from kanbansim.stats.measures.family import FAMILIES, Measure, members
from kanbansim.stats.measures.seats import seats
from kanbansim.stats.measures.solo import ranks

for _topic in pkgutil.iter_modules(measures.__path__):
    import_module(f"{measures.__name__}.{_topic.name}")


def catalogue(evidence: Evidence) -> dict[str, Measure]:
    blank = Evidence(evidence.rule_set, evidence.players, evidence.bots)
    families = (family for family in FAMILIES if family.applies(evidence))
    return {measure.name: measure for family in families for measure in members(family, blank)}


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
