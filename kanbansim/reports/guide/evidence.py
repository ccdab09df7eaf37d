"""What the guide is made from, and the two kinds of claim that it makes."""

from functools import cached_property

from kanbansim.measures.days import DayTallies
from kanbansim.measures.evidence import RunEvidence
from kanbansim.reports.finding import Finding
from kanbansim.stats.estimates import Estimate


class GuideEvidence(RunEvidence):
    @cached_property
    def days(self) -> DayTallies:
        return DayTallies(self.run)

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


def shown_by_experiment(case: str, text: str, is_headline: bool = False) -> Finding:
    return Finding(case, text, "experiment", is_headline=is_headline)


def correlation(case: str, text: str, is_headline: bool = False) -> Finding:
    return Finding(case, text, "correlation", is_headline=is_headline)


def share(estimate: Estimate) -> str:
    return f"{estimate.value:.0%}"
