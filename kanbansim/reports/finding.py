"""One thing that a run found, in plain words, and who agrees with it."""

from dataclasses import dataclass

from kanbansim.reports.sketch import Sketch
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.evidence import SECOND_OPINION
from kanbansim.stats.panel import is_mostly_disagreement
from kanbansim.stats.table import phrase

ORDER = ("unbalanced", "inconclusive", "balanced")


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    estimate: Estimate
    tests: int  # as in the table that it comes from
    verdict: str
    size: float = 0.0  # in margins, which puts PP and shares on one scale
    claim: str = ""  # what the members agree on, to follow "agree that"
    members_agree: int | None = None
    second_opinion: Estimate | None = None  # the hand-written bot's figure for the same thing
    signed: bool = False
    # Those of the first screen have these too.
    question: str = ""
    next: str = ""
    sketch: Sketch | None = None

    @property
    def support(self) -> str:
        return who_agrees(self.estimate, self.members_agree, self.second_opinion, self.signed, self.claim)


def who_agrees(estimate: Estimate, agree: object, second_opinion: object, signed: bool, claim: str = "") -> str:
    said = []
    if members := estimate.members:
        said.append(f"{agree} of {len(members)} members agree{f' that {claim}' * bool(claim)}.")
    if isinstance(second_opinion, Estimate) and second_opinion.count:
        playing = ", among copies of itself," * (second_opinion.kind == "win_share")  # which can tilt the seats
        said.append(f"The {SECOND_OPINION} bot{playing} gives {phrase(second_opinion, signed=signed)}.")
    return " ".join(said)


def in_words(estimate: Estimate, least: float, most: float, below: str, within: str, above: str) -> str:
    """Where the figure lies against a range, which is what `agreeing` counts the members for."""
    return below if estimate.value < least else above if estimate.value > most else within


def to_narrow(estimate: Estimate) -> str:
    """What would settle an inconclusive figure."""
    if is_mostly_disagreement(estimate):
        return "It turns on which members play, so only more members would narrow this."
    return "More games would narrow this."
