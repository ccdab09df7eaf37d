"""What does each solo difficulty card cost? Every deal is played with none, with each card, and with each pair."""

import itertools
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from kanbansim.experiments.experiment import Experiment, Totals
from kanbansim.rules.limits import DIFFICULTY_CARDS
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import frame, named

NO_CARDS = "none"
_CARDS = range(1, DIFFICULTY_CARDS + 1)
HANDS = {
    "+".join(map(str, hand)) or NO_CARDS: hand for count in range(3) for hand in itertools.combinations(_CARDS, count)
}
_RESULT = np.dtype([("pp", np.int32), ("win", float)], align=True)


class Difficulty(Experiment):
    """A panel's members take turns, and otherwise the first bot plays. The cards replace any in the rule set."""

    name, subject, share = "difficulty", "difficulty cards", 1 / 30

    @classmethod
    def can_be_played(cls, match: Match) -> bool:
        return match.players == 1

    @classmethod
    def is_routine(cls, match: Match) -> bool:
        return True

    @cached_property
    def _matches(self) -> list[Match]:
        return [self.match.alone().with_settings({"solo.difficulty": list(hand)}) for hand in HANDS.values()]

    @property
    def details(self) -> dict[str, Any]:
        return {"cards": list(HANDS)}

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
            {"deal": np.add(first, deal), "cards": named(list(HANDS), hand), "pp": results["pp"], "win": results["win"]}
        )


def _firing_as_0_pp(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    return rows.with_columns(pl.col("pp") * pl.col("win"))


DIFFICULTY = Totals(Difficulty, ("cards",), ("pp", "win"), _firing_as_0_pp)
