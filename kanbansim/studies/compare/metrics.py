"""Which measures a variant is compared on, and their verdicts: a few headlines first, and then the details."""

import fnmatch
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from kanbansim.errors import BadInput
from kanbansim.measures.catalogue import Catalogue
from kanbansim.measures.evidence import SECOND_OPINION, Evidence
from kanbansim.measures.family import Measure, Need
from kanbansim.stats.bounded import corrected
from kanbansim.stats.differences import splits_for_discoveries
from kanbansim.stats.estimates import CHANGE, Margins
from kanbansim.stats.panel import agreeing
from kanbansim.stats.table import Row, Table

MOST_HEADLINES = 12
# These are of the game as a whole, so a rule set that only renames its PP or moves them about changes none.
_HEADLINES = (
    "win_share.*",
    "pp.mean",
    "pp.margin",
    "days.mean",
    "cut_off.rate",
    "comeback.rate",
    "final_goals.decides",
)
_TOTAL_SCORES = ("pp.mean", "pp.winner", "pp.margin", "pp.seat_*", "pp.bot_*", "bots.*.seat_*.pp")


def _is_among(measure: Measure, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(measure.name, pattern) for pattern in patterns)


def margins_for(measure: Measure, margins: Margins) -> Margins:
    return replace(margins, pp=margins.score) if _is_among(measure, _TOTAL_SCORES) else margins


@dataclass(frozen=True)
class Metrics:
    measures: list[Measure]
    headlines: set[str]
    margins: Margins

    @classmethod
    def shared_by(cls, baseline: Evidence, variant: Evidence, patterns: list[str], margins: Margins) -> "Metrics":
        """A few that are named are all headlines."""
        ours, theirs = Catalogue(baseline), Catalogue(variant)
        if patterns:
            found = {
                each.name: each for pattern in patterns for each in _in_both(pattern, baseline, variant, ours, theirs)
            }
        else:
            more = [ours.matching(name)[0] for name in _HEADLINES if name in ours]
            sources = [each for each in theirs.main if each.name.startswith("pp.")]  # it may have one of its own
            usual = (
                each for each in (*ours.main, *sources, *more) if each.name in theirs or each.name.startswith("pp.")
            )
            found = {each.name: each for each in usual if _can_occur(each, baseline, variant)}
        headlines = [name for name, each in found.items() if _is_among(each, _HEADLINES)][:MOST_HEADLINES]
        return cls(
            list(found.values()), set(found if patterns and len(found) <= MOST_HEADLINES else headlines), margins
        )

    @property
    def needs(self) -> list[Need]:
        return list(dict.fromkeys(each.family.needs for each in self.measures if each.family.needs))

    @property
    def headlines_alone(self) -> "Metrics":
        return replace(self, measures=[each for each in self.measures if each.name in self.headlines])

    def table(self, baseline: Evidence, variant: Evidence, chances: float, paired: bool = True) -> Table:
        """The error rate is split `chances` times more, for the looks and the variants."""
        before, after = ({each.name: each.of(arm) for each in self.measures} for arm in (baseline, variant))
        gaps = {name: after[name] - old if paired else after[name].minus_unpaired(old) for name, old in before.items()}
        margins = {each.name: margins_for(each, self.margins) for each in self.measures}
        details = [(gap, margins[name].around(0, gap.kind)) for name, gap in gaps.items() if name not in self.headlines]
        tests = {True: math.ceil(len(self.headlines) * chances), False: splits_for_discoveries(details, chances)}
        rows: list[Row] = []
        for name, gap in gaps.items():
            is_headline = name in self.headlines
            rows.append(
                {
                    "metric": name,
                    "difference": corrected(gap, tests[is_headline]),
                    "verdict": CHANGE[margins[name].side(gap, 0, tests[is_headline])],
                    "baseline": before[name],
                    "variant": after[name],
                    "headline": is_headline,
                    "members_agree": agreeing(gap, *margins[name].around(0, gap.kind)),
                }
            )
        return Table("", "", rows, signed=("difference",))

    def with_second_opinion(self, table: Table, baseline: Evidence, variant: Evidence) -> Table:
        gaps = (measure.of(variant) - measure.of(baseline) for measure in self.measures)
        rows = [{**row, SECOND_OPINION: gap} for row, gap in zip(table.rows, gaps, strict=True)]
        return replace(table, rows=rows, signed=(*table.signed, SECOND_OPINION))


def _in_both(pattern: str, baseline: Evidence, variant: Evidence, ours: Catalogue, theirs: Catalogue) -> list[Measure]:
    try:
        shared = [each for each in ours.matching(pattern) if each.name in theirs]
    except BadInput as error:
        raise BadInput(f"the baseline, {baseline.rule_set.name}: {error}") from None
    if not shared:
        raise BadInput(f"{variant.rule_set.name}: has no measure {pattern!r} in common with the baseline")
    return shared


def _can_occur(measure: Measure, *arms: Evidence) -> bool:
    """A measure of one Final Goal cannot occur where another is always dealt."""
    always_dealt = {arm.rule_set.deal.final_goal for arm in arms if arm.rule_set.deal.final_goal_percent == 100}
    return not (measure.name.startswith("final_goals.") and measure.item) or always_dealt <= {"any", measure.item[0]}
