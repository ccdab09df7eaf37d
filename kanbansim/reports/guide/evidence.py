"""What the guide is made from, and the kinds of claim that it makes."""

from dataclasses import dataclass
from functools import cached_property

from kanbansim.measures.day_tallies import DayTallies
from kanbansim.measures.evidence import RunEvidence
from kanbansim.reports.finding import Finding
from kanbansim.reports.report import Basis
from kanbansim.stats.estimates import Estimate


class GuideEvidence(RunEvidence):
    @cached_property
    def days(self) -> DayTallies:
        return DayTallies(self.run)

    @property
    def has_win_chance(self) -> bool:
        return not self.run.calibration.withheld

    @property
    def cautions(self) -> list[str]:
        return [*super().cautions, *filter(None, [self.run.calibration.withheld])]

    @cached_property
    def usual_days(self) -> int:
        """The median length of a game."""
        return round(self.run.games.select("days").median().collect().item() or 0)

    @property
    def third(self) -> int:
        """Of a usual game, in days."""
        return max(1, round(self.usual_days / 3))

    @property
    def result(self) -> str:
        """What a value in PP is a change in."""
        return "your final score" if self.players == 1 else "your final lead over the average rival"


DESCRIPTION = "description"


@dataclass(frozen=True)
class Claim(Finding):
    """Its verdict is `tip` if it helped a weaker player who kept to it. Any other only describes the game."""

    basis: Basis = "experiment"


def shown_by_experiment(case: str, text: str, is_headline: bool = False) -> Finding:
    return Claim(case, text, DESCRIPTION, support="Shown by an experiment.", is_headline=is_headline)


def correlation(case: str, text: str, is_headline: bool = False) -> Finding:
    return Claim(case, text, DESCRIPTION, support="A correlation.", is_headline=is_headline, basis="correlation")


def share(estimate: Estimate) -> str:
    return f"{estimate.value:.0%}"
