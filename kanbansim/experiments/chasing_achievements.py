"""Is an achievement worth going for? For each one, a lot decides what every seat's bot is told that it pays."""

from typing import Any, ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.experiments.experiment import RESULTS, Totals
from kanbansim.experiments.orders import UnderOrders
from kanbansim.rules.limits import MAX_ACHIEVEMENTS
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import named

EFFORTS = {"ignore": 0, "usual": 1, "chase": 2}  # as multiples of the truth, in rising order


class Efforts(UnderOrders):
    name, subject, focus = "efforts", "the worth of chasing achievements", ("final_goals",)
    share, guide_share = 1, 5
    earlier: ClassVar = {"chasing": lambda rows: rows.rename({"arm": "effort"})}

    @classmethod
    def can_be_played(cls, match: Match) -> bool:
        return any(bot.kind.reads_prices for bot in match.bots)

    @property
    def details(self) -> dict[str, Any]:
        return {"efforts": EFFORTS}

    def give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        multiples = np.array(list(EFFORTS.values()))[self.lots(numbers, MAX_ACHIEVEMENTS, len(EFFORTS))]
        games["seats"]["orders"]["zeal"][:, 0, : self.match.players] = multiples - 1

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        tiles, every = in_box(self.match.rule_set.final_goals), self.every_seat(games)
        counts = np.array([len(tile.achievements) for tile in tiles.values()])
        row, number = np.nonzero(np.arange(MAX_ACHIEVEMENTS) < counts[games["final_goal"][every[:2]]][:, None])
        where = tuple(axis[row] for axis in every)
        multiples = 1 + games["seats"]["orders"]["zeal"][(*where, number)]
        return self.ordered_rows(
            first,
            games,
            where,
            final_goal=named(list(tiles), games["final_goal"][where[:2]]),
            achievement=number.astype(np.int32) + 1,
            effort=named(list(EFFORTS), np.searchsorted(list(EFFORTS.values()), multiples)),
            met=(games["seats"]["met"][where] >> number & 1).astype(bool),
        ).filter(pl.col("bot").is_in([bot.name for bot in self.match.bots if bot.kind.reads_prices]))


TRYING = Totals(Efforts, ("final_goal", "achievement", "effort"), (*RESULTS, "met"))
