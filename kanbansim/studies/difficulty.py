"""The solo experiment on difficulty cards: each deal with none, with each card, and with each pair."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from kanbansim.rules.difficulty import HAND_NAMES, HANDS
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import frame, named

_RESULT = np.dtype([("pp", np.int32), ("win", float)], align=True)


@dataclass(frozen=True)
class Difficulty:
    """A panel's members take turns, and otherwise the first bot plays. The cards replace any in the rule set."""

    match: Match

    @cached_property
    def _matches(self) -> list[Match]:
        alone = self.match.alone()
        return [alone.with_settings({"solo.difficulty": list(hand)}) for hand in HANDS]

    @property
    def details(self) -> dict[str, Any]:
        return {"cards": HAND_NAMES}

    @property
    def cost(self) -> float:
        return len(HANDS) * self.match.cost / 4  # long batches, since each sets up every hand

    def play(self, first: int, count: int) -> Records:
        results = np.zeros((count, len(HANDS)), _RESULT)
        for hand, match in enumerate(self._matches):
            seats = match.play(first, count)["seats"][:, 0]
            results["pp"][:, hand], results["win"][:, hand] = seats["pp"], seats["win"]
        return results

    def rows(self, first: int, results: Records) -> pl.DataFrame:
        deal, hand = np.indices(results.shape)
        return frame(
            {"deal": np.add(first, deal), "cards": named(HAND_NAMES, hand), "pp": results["pp"], "win": results["win"]}
        )
