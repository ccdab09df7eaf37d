"""Judging a Final Goal as a designer would: on its pay, on what it asks, and on how often it decides the game."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple

from kanbansim.measures import final_goals as measured
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import with_rivals
from kanbansim.rules.phrases import achievement_phrase
from kanbansim.stats.estimates import Estimate, Margins, Side, Verdict, side_of, worst

FREE, GIFT, RARE, IMPOSSIBLE = 0.99, 0.75, 0.1, 0.01  # shares of the players who meet an achievement
SELDOM, OFTEN = 0.02, 0.2  # of the games. The printed tiles decide from 4% to 13%.
MOST_SWING = 0.25  # of win share, for whoever scores an achievement. A printed one gives about 0.1.
_PAY_MARGINS = 3  # everyone shares the tile, so a gap in its pay matters less than a gap between players

Label = Literal["free", "gift", "earned", "rare", "out of reach", "impossible", "inconclusive"]


class Reason(StrEnum):
    """Why a tile is unbalanced, with the gravest first."""

    SWINGS = "swings the game too far"
    TOO_OFTEN = "decides too often"
    TOO_LITTLE = "pays too little"
    TOO_MUCH = "pays too much"
    TOO_SELDOM = "decides too seldom"
    GIFT = "gift"
    RARE = "rarely met"


class Question(Enum):
    """What the games may leave open."""

    PAY = auto()
    DECIDING = auto()
    SWING = auto()
    EFFORT = auto()
    UNFINISHED = auto()  # everything, since most games were cut off


@dataclass(frozen=True)
class Asked:
    """An achievement in words, and the shares of players who meet it."""

    asks: str
    met: Estimate
    otherwise: Estimate  # with another tile in play
    chased: Estimate | None = None
    swing: Estimate | None = None  # the win share that the tile adds for those who score it


class Fault(NamedTuple):
    reason: Reason
    figure: Estimate
    asked: Asked | None = None


class Doubt(NamedTuple):
    question: Question
    figure: Estimate
    asked: Asked | None = None


@dataclass(frozen=True)
class Judgement:
    faults: tuple[Fault, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    labels: tuple[Label, ...] = ()  # of its achievements
    tests: int = 1

    @property
    def verdict(self) -> Verdict:
        return "unbalanced" if self.faults else "inconclusive" if self.doubts else "balanced"

    @property
    def reasons(self) -> list[Reason]:
        return list(dict.fromkeys(fault.reason for fault in self.faults))


def pay_tolerance(margins: Margins) -> float:
    return _PAY_MARGINS * margins.pp


def label_of(met: Estimate, otherwise: Estimate, chased: Estimate | None, tests: int) -> Label:
    def under(estimate: Estimate, limit: float) -> Side:
        return side_of(estimate, 0, limit, tests) if estimate.count else "across"

    never = all(not each.value > 0 for each in (met, otherwise, chased or met))
    if never and under(met, IMPOSSIBLE) == "inside":
        return "impossible"
    if under(met, RARE) == "inside":
        return "out of reach" if chased and under(chased, RARE) == "inside" else "rare"
    if under(otherwise, GIFT) == "outside":
        return "free" if under(otherwise, FREE) == "outside" else "gift"
    return "earned" if (under(met, RARE), under(otherwise, GIFT)) == ("outside", "inside") else "inconclusive"


def judge(gap: Estimate, decides: Estimate | None, asked: Sequence[Asked], margins: Margins, tests: int) -> Judgement:
    """`gap` is its pay above the typical tile's. `decides` is None in the solo game."""
    faults, doubts = [], []

    def check(question: Question, figure: Estimate, limits: dict[Reason, float], one: Asked | None = None) -> None:
        """`limits` has the least and the most that are sound, each under what it is to go beyond it."""
        (below, least), (above, most) = limits.items()
        side = side_of(figure, least, most, tests)
        if side == "outside":
            faults.append(Fault(above if figure.value > most else below, figure, one))
        elif side == "across":
            doubts.append(Doubt(question, figure, one))

    tolerance = pay_tolerance(margins)
    check(Question.PAY, gap, {Reason.TOO_LITTLE: -tolerance, Reason.TOO_MUCH: tolerance})
    if decides:
        check(Question.DECIDING, decides, {Reason.TOO_SELDOM: SELDOM, Reason.TOO_OFTEN: OFTEN})
    for one in asked:
        if one.swing and one.swing.count:
            check(Question.SWING, one.swing, {Reason.TOO_SELDOM: -1, Reason.SWINGS: MOST_SWING}, one)
    labels = tuple(label_of(one.met, one.otherwise, one.chased, tests) for one in asked)
    for one, label in zip(asked, labels, strict=True):
        if label in ("free", "gift"):
            faults.append(Fault(Reason.GIFT, one.otherwise, one))
        elif label in ("rare", "out of reach", "impossible"):
            faults.append(Fault(Reason.RARE, one.met, one))
        elif label == "inconclusive":
            doubts.append(Doubt(Question.EFFORT, one.met, one))
    return Judgement(tuple(faults), tuple(doubts), labels, tests)


def tests_of(evidence: Evidence, tiles: Collection[str] | None = None) -> int:
    """The questions that share the error rate: each tile's pay and deciding, each achievement's label and swing."""
    names = measured.dealt(evidence) if tiles is None else tiles
    return max(1, sum(2 + 2 * len(evidence.rule_set.final_goals[name].achievements) for name in names))


def judge_tiles(evidence: Evidence, margins: Margins, tests: int | None = None) -> dict[str, Judgement]:
    """Each tile that came into play."""
    tests, judged = tests or tests_of(evidence), {}
    for name in measured.dealt(evidence):
        asked, gap = list(asked_by(evidence, name)), measured.above_typical(evidence, name)["above_typical"]
        if evidence.is_mostly_cut_off:
            labels: list[Label] = ["inconclusive"] * len(asked)
            judged[name] = Judgement((), (Doubt(Question.UNFINISHED, gap),), tuple(labels), tests)
        else:
            decides = measured.effects(evidence, name)["changes_winner"] if with_rivals(evidence) else None
            judged[name] = judge(gap, decides, asked, margins, tests)
    return judged


def asked_by(evidence: Evidence, tile: str) -> Iterator[Asked]:
    for number, achievement in enumerate(evidence.rule_set.final_goals[tile].achievements, 1):
        met, chased = measured.met(evidence, tile, number), measured.chasing(evidence, tile, number)["met_chase"]
        otherwise = measured.earning(evidence, tile, number)["met_otherwise"]
        swing = measured.swing(evidence, tile, number)["swing"] if with_rivals(evidence) else None
        yield Asked(achievement_phrase(achievement), met["met"], otherwise, chased if chased.count else None, swing)


def worst_of(judged: dict[str, Judgement]) -> Verdict:
    """The set is as good as its worst tile."""
    return worst(tile.verdict for tile in judged.values())
