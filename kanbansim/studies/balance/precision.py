"""Playing on until the intervals are as narrow as --precision asks."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from kanbansim.errors import BadInput
from kanbansim.measures import awards, final_goals, seats
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.games import ending
from kanbansim.rules.phrases import listing
from kanbansim.simulation.progress import say
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.margins import Sizes, sizes_by_kind
from kanbansim.stats.panel import is_mostly_disagreement
from kanbansim.storage.manifest import Series

# The least and the most in one round towards a precision. A small run's widths are rough, and a panel's may not shrink.
_GROWTH, _PANEL_GROWTH = (1, 16), (1.5, 4)

# By kind of measure: the figures that --precision narrows, which are one table of the report.
_Narrowed = dict[str, Callable[[Evidence], list[Estimate]]]
OF_GAMES: _Narrowed = {
    "win_share": lambda evidence: [seats.of_seat(evidence, seat)["win_share"] for seat in seats.seats(evidence)],
    "pp": lambda evidence: list(final_goals.payouts(evidence).values()),
    "rate": lambda evidence: [final_goals.met(evidence, *each)["met"] for each in final_goals.achievements(evidence)],
    "days": lambda evidence: [ending(evidence)["days.mean"]],
}
OF_AWARDS: _Narrowed = {
    "pp": lambda evidence: [awards.award_worth(evidence, kind)["value_pp"] for kind in awards.awards_tried(evidence)]
}


@dataclass(frozen=True)
class Precision:
    widths: dict[str, float]  # by kind of measure: how far an interval may reach to either side
    most_games: int

    def reach(
        self, narrowed: _Narrowed, measure: Callable[[], Evidence], series: Series, play: Callable[[int], None]
    ) -> None:
        """Play more of a series until its intervals are narrow enough."""
        kinds = [kind for kind in self.widths if kind in narrowed]
        while kinds:
            evidence = measure()
            wide = [each for kind in kinds for each in _too_wide(narrowed[kind](evidence), self.widths[kind])]
            if not wide:
                return
            width = f"with intervals up to {max(excess for excess, _ in wide):.1f} times as wide as --precision asks"
            helped = [excess for excess, estimate in wide if not is_mostly_disagreement(estimate)]
            if not helped:
                say(
                    f"Stopped at {series.games:,} games, {width}. That width is the members' disagreement, which no "
                    "number of games removes: only more members could narrow it."
                )
                return
            if series.games >= self.most_games:
                say(f"Stopped at --games {self.most_games:,}, {width}.")
                return
            least, most = _PANEL_GROWTH if evidence.members else _GROWTH
            play(min(self.most_games, math.ceil(series.games * min(most, max(least, 1.05 * max(helped) ** 2)))))


def widths_of(precision: Sizes) -> dict[str, float]:
    widths = sizes_by_kind("--precision", precision)
    if not set(widths) <= set(OF_GAMES):
        raise BadInput(f"--precision applies to {listing(OF_GAMES)}")
    return widths


def _too_wide(estimates: list[Estimate], width: float) -> list[tuple[float, Estimate]]:
    """Those that reach further than `width`, when their intervals hold all at once, and by how many times."""
    measured = [estimate for estimate in estimates if estimate.count]
    excesses = ((high - low) / 2 / width for low, high in (each.interval(len(measured)) for each in measured))
    return [(excess, estimate) for excess, estimate in zip(excesses, measured, strict=True) if excess > 1]
