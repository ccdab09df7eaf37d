"""The workstations of day 1, each forced in a copy of the game."""

from collections.abc import Sequence

from kanbansim.experiments.first_workstations import FIRST_WORKSTATIONS, WORKSTATION_PAIRS
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures, pairs, results
from kanbansim.measures.seats import for_each_seat, seats
from kanbansim.rules.terms import WORKSTATION_NAMES


def _workstations(_: Evidence) -> Sequence[str]:
    return WORKSTATION_NAMES


@measures("first_workstations.seat_{seat}.{workstation}.{figure}", each(seats, _workstations), FIRST_WORKSTATIONS)
def workstation_worth(evidence: Evidence, seat: int, workstation: str) -> Figures:
    """Above the bot's own choice."""
    sums = evidence.sums(FIRST_WORKSTATIONS)
    chosen = sums.mean("rate", "reference", arm=workstation, seat=seat)
    return results(sums, arm=workstation, seat=seat) | {"bot_chose": chosen}


@measures(
    "first_workstations.seat_{seat}.{workstation}.above_{other}", for_each_seat(pairs(_workstations)), WORKSTATION_PAIRS
)
def above_workstation(evidence: Evidence, seat: int, workstation: str, other: str) -> Figures:
    """At the moments when both were open."""
    return {"lead": evidence.sums(WORKSTATION_PAIRS).mean("pp", "lead", seat=seat, arm=workstation, arm_right=other)}
