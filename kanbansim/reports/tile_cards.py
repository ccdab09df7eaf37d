"""A Final Goal drawn as a card: what it asks, how often that is met, what it pays, and its verdict."""

from dataclasses import dataclass

from kanbansim.measures import final_goals as measured
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.tile_verdict import Judgement, apart_if_judged, judge_tiles
from kanbansim.measures.tile_wording import why
from kanbansim.rules.phrases import achievement_phrase, pay_phrase
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.table import shown


@dataclass(frozen=True)
class Printed:
    """A figure as it stands on a card."""

    estimate: Estimate
    value: str
    interval: str

    @classmethod
    def of(cls, estimate: Estimate, tests: int = 1, signed: bool = False) -> "Printed":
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
    met: Printed
    otherwise: Printed
    more: dict[str, Printed]
    is_edited: bool = False


@dataclass(frozen=True)
class Card:
    title: str
    judgement: Judgement
    pp: Printed
    gap: Printed
    apart: Printed | None  # which is judged in place of the gap, if the tile pays for each of something
    decides: Printed
    extra_days: Printed
    lines: list[Line]

    @property
    def why(self) -> str:
        return why(self.judgement)


def final_goal_cards(evidence: Evidence) -> list[Card]:
    """One for each tile that came into play."""
    judged = judge_tiles(evidence, evidence.margins)
    return [final_goal_card(evidence, name, judgement) for name, judgement in judged.items()]


def final_goal_card(evidence: Evidence, name: str, judgement: Judgement) -> Card:
    """With the intervals that its verdict used."""
    effects, tests, apart = measured.effects(evidence, name), judgement.tests, apart_if_judged(evidence, name)
    return Card(
        f"Tile {name}",
        judgement,
        Printed.of(measured.payout(evidence, name)["pp"], tests),
        Printed.of(measured.above_typical(evidence, name)["above_typical"], tests, signed=True),
        Printed.of(apart, tests, signed=True) if apart else None,
        Printed.of(effects["changes_winner"], tests),
        Printed.of(effects["extra_days"], signed=True),
        [_line(evidence, name, number, label, tests) for number, label in enumerate(judgement.labels, 1)],
    )


def _line(evidence: Evidence, tile: str, number: int, label: str, tests: int) -> Line:
    achievement = evidence.rule_set.final_goals[tile].achievements[number - 1]
    met = Printed.of(measured.met(evidence, tile, number)["met"], tests)
    earning = measured.earning(evidence, tile, number)
    otherwise = Printed.of(earning["met_otherwise"], tests)
    more = {
        "Met with this tile": met,
        "Met with another": otherwise,
        "The gap": Printed.of(earning["effort"], signed=True),
        "Scored": Printed.of(earning["scored"]),
        "Met, but not scored": Printed.of(earning["unscored"]),
        "PP to the average player": Printed.of(earning["pp"]),
    }
    if with_rivals(evidence):
        more["Win share that its scorer gains"] = Printed.of(
            measured.swing(evidence, tile, number)["swing"], tests, True
        )
    if achievement.pp_each and label == "earned":  # however many meet it
        label = "pays for each"
    return Line(achievement_phrase(achievement), pay_phrase(achievement), label, met, otherwise, more)
