"""What is each starting space worth? They are dealt by lot, and then the bots play freely."""

from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.experiments.experiment import Totals
from kanbansim.experiments.orders import UnderOrders
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records


def _from_first_picks(branches: pl.DataFrame) -> pl.DataFrame:
    """Release e58ca69 branched at every pick. At the first, all the spaces are open, as they are in a lot."""
    return branches.filter(moment=1).with_columns(starting_space=pl.col("arm").cast(pl.Int32))


class Spaces(UnderOrders):
    name, subject, focus = "spaces", "starting spaces dealt by lot", ("seats", "openings")
    share, guide_share = 1 / 2, 2
    earlier: ClassVar = {
        "assigned_spaces": lambda rows: rows.rename({"space": "starting_space"}),
        "starting_spaces": _from_first_picks,
    }

    @classmethod
    def is_routine(cls, match: Match) -> bool:
        return match.is_panel

    def give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        games["seats"]["orders"]["space_by_lot"] = True

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        where = self.every_seat(games)
        return self.ordered_rows(first, games, where, starting_space=games["seats"]["space"][where] + 1)


SPACES = Totals(Spaces, ("seat", "starting_space"))
