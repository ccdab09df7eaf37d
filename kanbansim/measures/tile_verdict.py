"""Judging a Final Goal as a designer would: on its pay, on what it asks, and on how often it decides the game."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple

from kanbansim.measures import final_goals as measured
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import with_rivals
from kanbansim.rules.phrases import achievement_phrase
from kanbansim.stats.estimates import Estimate, Margins, Side, Verdict, is_above, side_of, worst

FREE, GIFT, RARE, IMPOSSIBLE = 0.99, 0.75, 0.1, 0.01  # shares of the players who meet an achievement
SELDOM, OFTEN = 0.02, 0.2  # of the games. The printed tiles decide from 4% to 13%.
MOST_SWING = 0.25  # of win share, for whoever scores an achievement. A printed one gives about 0.1.
FORCED, FORCED_EFFORT = 0.85, 0.5  # so many meet it, and so many more than would with another tile
MOST_APART = 6  # PP more than the typical tile puts between its best paid player and its worst
_PAY_MARGINS = 3  # everyone shares the tile, so a gap in its pay matters less than a gap between players

Label = Literal["free", "gift", "earned", "forced", "rare", "out of reach", "impossible", "inconclusive"]


class Reason(StrEnum):
    """Why a tile is unbalanced, with the gravest first."""

    FORCED = "forces one plan"
    APART = "puts players too far apart"
    SWINGS = "swings the game too far"
    TOO_OFTEN = "decides too often"
    TOO_LITTLE = "pays too little"
    TOO_MUCH = "pays too much"
    TOO_SELDOM = "decides too seldom"
    GIFT = "gift"
    RARE = "rarely met"
    # Of other things than Final Goals.
    ABOVE_ALL = "pays too much for its kind"
    BELOW_ALL = "pays too little for its kind"
    TOO_STRONG = "too strong"
    TOO_WEAK = "too weak"
    SELDOM_PAYS = "hardly ever pays"


class Question(Enum):
    """What the games may leave open."""

    PAY = auto()
    DECIDING = auto()
    SWING = auto()
    EFFORT = auto()
    APART = auto()
    RANGE = auto()
    STRENGTH = auto()
    UNFINISHED = auto()  # everything, since most games were cut off


@dataclass(frozen=True)
class Asked:
    """An achievement in words, and the shares of players who meet it."""

    asks: str
    met: Estimate
    otherwise: Estimate  # with another tile in play
    chased: Estimate | None = None
    swing: Estimate | None = None  # the win share that the tile adds for those who score it
    pays_for_each: bool = False  # so nearly everyone meets it, and that says nothing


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
    if is_above(met, FORCED, tests) and is_above(met - otherwise, FORCED_EFFORT, tests):
        return "forced"
    return "earned" if (under(met, RARE), under(otherwise, GIFT)) == ("outside", "inside") else "inconclusive"


def _label(asked: Asked, tests: int) -> Label:
    if asked.pays_for_each and is_above(asked.met, RARE, tests):
        return "earned"
    return label_of(asked.met, asked.otherwise, asked.chased, tests)


def judge(
    gap: Estimate,
    decides: Estimate | None,
    asked: Sequence[Asked],
    margins: Margins,
    tests: int,
    apart: Estimate | None = None,
) -> Judgement:
    """`gap` is its pay above the typical tile's. `decides` is None in the solo game.

    A tile that pays for each of a thing may pay everyone much. So it is judged by `apart`, in place of `gap`.
    """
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
    if apart:
        check(Question.APART, apart, {Reason.TOO_LITTLE: -math.inf, Reason.APART: MOST_APART})
    else:
        check(Question.PAY, gap, {Reason.TOO_LITTLE: -tolerance, Reason.TOO_MUCH: tolerance})
    if decides:
        check(Question.DECIDING, decides, {Reason.TOO_SELDOM: SELDOM, Reason.TOO_OFTEN: OFTEN})
    for one in asked:
        if one.swing and one.swing.count:
            check(Question.SWING, one.swing, {Reason.TOO_SELDOM: -1, Reason.SWINGS: MOST_SWING}, one)
    labels = tuple(_label(one, tests) for one in asked)
    for one, label in zip(asked, labels, strict=True):
        if label in ("free", "gift"):
            faults.append(Fault(Reason.GIFT, one.otherwise, one))
        elif label == "forced":
            faults.append(Fault(Reason.FORCED, one.met, one))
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
            judged[name] = judge(gap, decides, asked, margins, tests, apart_if_judged(evidence, name))
    return judged


def apart_if_judged(evidence: Evidence, tile: str) -> Estimate | None:
    if with_rivals(evidence) and any(each.pp_each for each in evidence.rule_set.final_goals[tile].achievements):
        return measured.setting_apart(evidence, tile)["apart_above_typical"]
    return None


def asked_by(evidence: Evidence, tile: str) -> Iterator[Asked]:
    for number, achievement in enumerate(evidence.rule_set.final_goals[tile].achievements, 1):
        met, chased = measured.met(evidence, tile, number), measured.chasing(evidence, tile, number)["met_chase"]
        otherwise = measured.earning(evidence, tile, number)["met_otherwise"]
        swing = measured.swing(evidence, tile, number)["swing"] if with_rivals(evidence) else None
        words, for_each = achievement_phrase(achievement), bool(achievement.pp_each)
        yield Asked(words, met["met"], otherwise, chased if chased.count else None, swing, for_each)


def worst_of(judged: dict[str, Judgement]) -> Verdict:
    """The set is as good as its worst tile."""
    return worst(tile.verdict for tile in judged.values())
