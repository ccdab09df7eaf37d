"""The small picture beside an answer: a row of bars with their intervals, laid out for templates/answers.html."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kanbansim.stats.estimates import Estimate

WIDTH = 340  # as in the template's viewBox
_TOP, _BOTTOM = 12, 62  # the figures stand above these, and the labels below
_LEGEND = 44  # at the right, for the name of the line
_LETTER = 5.4  # its rough width


@dataclass(frozen=True)
class Bar:
    label: str
    estimate: Estimate
    figure: str
    verdict: str


@dataclass(frozen=True)
class Sketch:
    description: str
    bars: Sequence[Bar]
    tests: int
    line: tuple[float, str]  # what the bars are judged against, and its name
    base: float = 0.0  # where they start
    is_captioned: bool = False  # with its description, where the bars do not speak for themselves

    def _ends(self, bar: Bar) -> tuple[float, float]:
        low, high = bar.estimate.interval(self.tests)
        return (low, high) if math.isfinite(high - low) else (bar.estimate.value,) * 2

    @cached_property
    def _range(self) -> tuple[float, float]:
        ends = [self.base, self.line[0], *(end for bar in self.bars for end in self._ends(bar))]
        return min(ends), max(ends)

    def y(self, value: float) -> float:
        least, most = self._range
        return round(_BOTTOM - (value - least) / ((most - least) or 1) * (_BOTTOM - _TOP), 1)

    @property
    def right(self) -> int:
        return WIDTH - _LEGEND

    @property
    def laid_out(self) -> list[dict[str, float | str]]:
        room = self.right / len(self.bars)
        letters = int(room / _LETTER)
        shapes: list[dict[str, float | str]] = []
        for place, bar in enumerate(self.bars):
            top, bottom = sorted((self.y(bar.estimate.value), self.y(self.base)))
            low, high = map(self.y, self._ends(bar))
            shapes.append(
                {
                    "x": round((place + 0.5) * room, 1),
                    "width": round(min(34, 0.7 * room), 1),
                    "top": top,
                    "height": round(max(bottom - top, 0.5), 1),
                    "low": low,
                    "high": high,
                    "figure_y": min(top, high) - 2.5,
                    "figure": bar.figure if len(bar.figure) <= letters else "",
                    "label": bar.label if len(bar.label) <= letters else bar.label[: max(0, letters - 1)] + "…",
                    "verdict": bar.verdict,
                }
            )
        return shapes
