"""The response of measures to one value of the rules, with every value played on the same deals."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import scaled
from kanbansim.measures.catalogue import Catalogue
from kanbansim.measures.evidence import SECOND_OPINION, SECOND_OPINION_SHARE
from kanbansim.measures.family import Measure
from kanbansim.rules.files import parse_value
from kanbansim.rules.numbers import quoted
from kanbansim.rules.phrases import amount
from kanbansim.rules.prices import printed_range
from kanbansim.rules.sizes import checked_value
from kanbansim.rules.toml_values import toml_value
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.bounded import corrected
from kanbansim.stats.estimates import CHANGE, Estimate, Margins
from kanbansim.stats.margins import level
from kanbansim.stats.table import Row
from kanbansim.stats.target_crossing import crossing
from kanbansim.studies.compare.comparison import one_bot_note
from kanbansim.studies.compare.metrics import margins_for
from kanbansim.studies.unstored_games import PlayedEvidence, blank_evidence
from kanbansim.training.practice import practised

MOST_VALUES = 50


@dataclass(frozen=True)
class Crossing:
    """The value at which a measure meets its target, and its interval. None is beyond the values tried."""

    metric: str
    target: float
    value: float | None
    low: float | None
    high: float | None

    def note(self, key: str) -> str:
        if self.value is None:
            reach = "" if self.low is None and self.high is None else ", though its interval reaches it"
            return f"The measured {self.metric} does not cross {self.target:g} between the values tried{reach}."
        low = "below those tried" if self.low is None else f"{self.low:.2f}"
        high = "above those tried" if self.high is None else f"{self.high:.2f}"
        return f"{self.metric} reaches {self.target:g} at {key} = {self.value:.2f} (from {low} to {high})."


@dataclass(frozen=True, eq=False)
class Swept:
    key: str
    value_count: int
    differences: list[Row]  # from the present value, or the first
    response: list[Row]  # of the measures asked for
    everything: list[Row]  # of those and the main ones
    crossing: Crossing | None
    printed_range: tuple[int, int] | None  # if the key is a price
    outside_printed_range: list[float]
    notes: list[str]


class Sweep:
    """Making one checks all that was asked, and plays nothing."""

    def __init__(
        self, match: Match, key: str, values: Iterable[object], target: str | None, patterns: list[str]
    ) -> None:
        if not isinstance(key, str):
            raise BadInput(f"the key should be text, such as models.truck.value, not {quoted(key)}")
        self.match, self.key, self.values = match, key, _values(values)
        arms = [match.with_settings({key: value}) for value in self.values]
        if len({repr(value) for value in self.values}) < len(arms):
            raise BadInput(_NEEDS)
        numbers = [value for value in self.values if isinstance(value, int | float) and not isinstance(value, bool)]
        self._numbers: list[float] = numbers if len(numbers) == len(arms) else []
        self._catalogues = [Catalogue(blank_evidence(arm)) for arm in arms]
        self._aim = None if target is None else self._aim_of(target)
        menu, tile = self._catalogues[0], ".".join(key.split(".")[:2]) + "."
        usual = [
            *(each.name for each in menu.main if each.name.startswith(tile)),
            "win_share.*",
            "pp.mean",
            "days.mean",
        ]
        self._shown = ({self._aim[0].name: self._aim[0]} if self._aim else {}) | menu.chosen(patterns or usual)
        self._seat(arms)

    def _seat(self, matches: list[Match]) -> None:
        self._arms = [PlayedEvidence(arm, (each.family.needs for each in self._shown.values())) for arm in matches]
        self._second_opinions = [other for arm in self._arms if (other := arm.second_opinion())]

    def _aim_of(self, target: str) -> tuple[Measure, float]:
        pattern, equals, number = str(target).rpartition("=")
        if not equals:
            raise BadInput(f"--target {quoted(target)}: should be METRIC=VALUE, such as win_share.seat_4=0.25")
        measure, *others = self._catalogues[0].matching(pattern)
        if others or not self._numbers:
            raise BadInput(f"--target {pattern}: needs one measure, and values that are numbers")
        if not all(measure.name in menu for menu in self._catalogues):
            raise BadInput(f"--target {pattern}: some of the values leave no such measure")
        return measure, level(number, measure.blank, f"--target {pattern}")

    def play(self, games: int, retune: bool | None, margins: Margins, pool: Workers) -> Swept:
        self._seat(practised([arm.match for arm in self._arms], retune, pool))
        self.match.play(0, 0)  # compile before the progress is timed
        sizes = [(arm, games) for arm in self._arms]
        sizes += [(arm, scaled(games, SECOND_OPINION_SHARE)) for arm in self._second_opinions]
        with progress("Sweeping", sum(arm.work(count) for arm, count in sizes)) as advance:
            for arm, count in sizes:
                arm.play_up_to(count, pool, advance)
        main = {measure.name: measure for measure in self._catalogues[0].main}
        everything = self._rows((main | self._shown).values())
        response = self._rows(self._shown.values())
        notes, prices, crossed = self._cautions(), list(self._numbers), None
        if self._aim:
            measure, target = self._aim
            responses = [measure.of(arm) for arm in self._arms]
            crossed = Crossing(measure.name, target, *crossing(self._numbers, responses, target))
            notes.append(crossed.note(self.key) + self._who_agrees(measure, responses, target))
            prices += [] if crossed.value is None else [round(crossed.value, 1)]
        usual = printed_range(self.key)
        outside = sorted({price for price in prices if not usual[0] <= price <= usual[1]}) if usual else []
        if usual and outside:
            flagged = ", ".join(f"{price:g}" for price in outside)
            notes.append(f"Outside the printed range of this price, {usual[0]} to {usual[1]}: {flagged}.")
        return Swept(
            self.key, len(self.values), self._differences(margins), response, everything, crossed, usual, outside, notes
        )

    @property
    def _labels(self) -> Sequence[float | str]:
        return self._numbers or [toml_value(value) for value in self.values]

    def _differences(self, margins: Margins) -> list[Row]:
        """Deal by deal, which leaves out the luck that all the values share."""
        first = next((place for place, arm in enumerate(self._arms) if arm.match.plays_like(self.match)), 0)
        gaps = [
            (measure, place, measure.of(arm) - measure.of(self._arms[first]))
            for measure in self._shown.values()
            for place, arm in enumerate(self._arms)
            if measure.name in self._catalogues[place] and measure.name in self._catalogues[first]
        ]
        tests = max(1, sum(place != first for _, place, _ in gaps))
        return [
            {
                "metric": measure.name,
                "value": self._labels[place],
                "difference": replace(gap, is_exact=True) if place == first else corrected(gap, tests),
                "verdict": "" if place == first else CHANGE[margins_for(measure, margins).side(gap, 0, tests)],
            }
            for measure, place, gap in gaps
        ]

    def _rows(self, measures: Iterable[Measure]) -> list[Row]:
        labels = self._labels
        return [
            {"metric": measure.name, "value": labels[place], "estimate": measure.of(self._arms[place])}
            | ({SECOND_OPINION: measure.of(self._second_opinions[place])} if self._second_opinions else {})
            for measure in measures
            for place, menu in enumerate(self._catalogues)
            if measure.name in menu
        ]

    def _who_agrees(self, measure: Measure, responses: list[Estimate], target: float) -> str:
        """Where a panel's members, and the hand-written bot, meet the target by themselves."""
        said = ""
        if each := list(zip(*(response.members for response in responses), strict=False)):
            met = [value for own in each if (value := crossing(self._numbers, list(own), target)[0]) is not None]
            where = f", at {min(met):.2f} to {max(met):.2f}" if met else ""
            said += f" {len(met)} of {len(each)} members reach it among the values tried{where}."
        if self._second_opinions:
            value = crossing(self._numbers, [measure.of(arm) for arm in self._second_opinions], target)[0]
            said += f" The {SECOND_OPINION} bot " + ("does not." if value is None else f"does at {value:.2f}.")
        return said

    def _cautions(self) -> list[str]:
        practice = [arm.match.practice for arm in self._arms if arm.match.practice]
        notes = self.match.notes + [each.found for each in practice[-1:] if each.found]
        for value, arm in zip(self.values, self._arms, strict=True):
            notes += [f"At {toml_value(value)}: {caution}" for caution in arm.cautions]
        if all(arm.match.plays_like(self._arms[0].match) for arm in self._arms):
            players = amount(self.match.players, "player")
            notes.append(f"These values make no difference to a game of {players}: all give the very same rules.")
        return notes + one_bot_note(self._arms[0])


_NEEDS = f"a sweep needs from 2 to {MOST_VALUES} values, all different"


def _values(given: Iterable[object]) -> list[object]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise BadInput(f"{_NEEDS}, as a list and not {quoted(given)}")
    values = checked_value(list(itertools.islice(given, MOST_VALUES + 1)), "the values to sweep")
    if not 2 <= len(values) <= MOST_VALUES:
        hint = ", with spaces between them" if len(values) == 1 and "," in str(values[0]) else ""
        raise BadInput(_NEEDS + hint)
    return [parse_value(value) if isinstance(value, str) else value for value in values]
