"""A Final Goal drawn as a card: what it asks, how often that is met, what it pays, and its verdict."""

from dataclasses import dataclass

from kanbansim.rules.phrases import achievement_phrase, pay_phrase
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evidence import Evidence
from kanbansim.stats.measures import final_goals as measured
from kanbansim.stats.measures.family import with_rivals
from kanbansim.stats.table import shown
from kanbansim.stats.tile_verdicts import Judgement, judge_tiles, tests_of


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    value: str
    interval: str

    @classmethod
    def of(cls, estimate: Estimate, tests: int = 1, signed: bool = False) -> "Figure":
        return cls(estimate, *shown(estimate, estimate.interval(tests), signed))

    @property
    def percent(self) -> float:
        return round(100 * self.estimate.value, 1) if self.estimate.count else 0.0


@dataclass(frozen=True)
class Line:
    """One achievement."""

    asks: str
    price: str
    label: str
    met: Figure
    otherwise: Figure
    more: dict[str, Figure]
    is_edited: bool = False


@dataclass(frozen=True)
class Card:
    title: str
    judgement: Judgement
    pp: Figure
    gap: Figure
    decides: Figure
    extra_days: Figure
    lines: list[Line]


def final_goal_cards(evidence: Evidence, margins: Margins) -> list[Card]:
    """One for each tile that came into play, with the intervals that its verdict used."""
    tests, cards = tests_of(evidence), []
    for name, judgement in judge_tiles(evidence, margins).items():
        effects = measured.effects(evidence, name)
        cards.append(
            Card(
                f"Tile {name}",
                judgement,
                Figure.of(measured.payout(evidence, name)["pp"], tests),
                Figure.of(measured.above_typical(evidence, name)["above_typical"], tests, signed=True),
                Figure.of(effects["changes_winner"], tests),
                Figure.of(effects["extra_days"], signed=True),
                [_line(evidence, name, number, label, tests) for number, label in enumerate(judgement.labels, 1)],
            )
        )
    return cards


def _line(evidence: Evidence, tile: str, number: int, label: str, tests: int) -> Line:
    achievement = evidence.rule_set.final_goals[tile].achievements[number - 1]
    met = Figure.of(measured.met(evidence, tile, number)["met"], tests)
    earning = measured.earning(evidence, tile, number)
    otherwise = Figure.of(earning["met_otherwise"], tests)
    more = {
        "Met with this tile": met,
        "Met with another": otherwise,
        "The gap": Figure.of(earning["effort"], signed=True),
        "Scored": Figure.of(earning["scored"]),
        "Met, but not scored": Figure.of(earning["unscored"]),
        "PP to the average player": Figure.of(earning["pp"]),
    }
    if with_rivals(evidence):
        more["Win share that its scorer gains"] = Figure.of(
            measured.swing(evidence, tile, number)["swing"], tests, True
        )
    return Line(achievement_phrase(achievement), pay_phrase(achievement), label, met, otherwise, more)
