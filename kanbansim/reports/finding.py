"""One thing that a report found, in plain words, and the figure that it rests on."""

from collections.abc import Callable
from dataclasses import dataclass

from kanbansim.measures.evidence import SECOND_OPINION, Evidence
from kanbansim.reports.answer_bars import Sketch
from kanbansim.stats.estimates import Estimate, Margins, unmeasured
from kanbansim.stats.panel import agreeing, is_mostly_disagreement
from kanbansim.stats.table import phrase


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    tests: int = 1  # as in the table that it comes from
    even: tuple[float, float] | None = None  # the range that it is judged against
    of: Callable[[Evidence], Estimate] | None = None  # the same figure from other games, such as a rerun's
    claim: str = ""  # what the members agree on, to follow "agree that"
    signed: bool = False

    @property
    def members_agree(self) -> int | None:
        return agreeing(self.estimate, *self.even) if self.even else None

    def size(self, margins: Margins) -> float:
        """In margins, which puts PP and shares on one scale."""
        return margins.multiples(self.estimate, sum(self.even) / 2) if self.even else 0.0

    def in_other(self, evidence: Evidence | None) -> Estimate:
        return self.of(evidence) if self.of and evidence else unmeasured(self.estimate.kind)

    def who_agrees(self, second_opinion: Estimate) -> str:
        said = []
        if (agree := self.members_agree) is not None:
            claim = f" that {self.claim}" if self.claim else ""
            measured = sum(bool(own.count) for own in self.estimate.members)  # a short run does not seat them all
            said.append(f"{agree} of {measured} members agree{claim}.")
        if second_opinion.count:
            playing = ", among copies of itself," if second_opinion.kind == "win_share" else ""  # which tilts the seats
            said.append(f"The {SECOND_OPINION} bot{playing} gives {phrase(second_opinion, signed=self.signed)}.")
        return " ".join(said)


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str  # whole sentences, with intervals
    verdict: str  # the word on its badge
    figure: Figure | None = None
    support: str = ""
    is_headline: bool = True  # it stands on the first screen and in the terminal
    anchor: str = ""  # of the part of the page that has more
    # One that answers a question gets a card, with these.
    question: str = ""
    next: str = ""
    sketch: Sketch | None = None


def in_words(estimate: Estimate, even: tuple[float, float], below: str, within: str, above: str) -> str:
    """Where the figure lies against a range, which is what the members are counted for."""
    return below if estimate.value < even[0] else above if estimate.value > even[1] else within


def to_narrow(estimate: Estimate) -> str:
    """What would settle an inconclusive figure."""
    if is_mostly_disagreement(estimate):
        return "It turns on which members play, so only more members would narrow this."
    return "More games would narrow this."
