"""Where should a player work on the first days? On one of them, each seat's workstation is drawn by lot.

The starting spaces are drawn too. These games cannot value those: a forced workstation changes what a gain is worth.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.experiments.experiment import Totals
from kanbansim.experiments.orders import UnderOrders
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.tables import named, named_sets
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.sums import Keys, Sums

OPENING_DAYS = 3


class Openings(UnderOrders):
    name, subject, guide_share = "openings", "openings by lot", 6

    @property
    def details(self) -> dict[str, Any]:
        return {"days": OPENING_DAYS}

    def give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        orders = games["seats"]["orders"][:, 0, : self.match.players]
        orders["space_by_lot"], orders["day_by_lot"] = True, 1 + self.lots(numbers, 1, OPENING_DAYS)[..., 0]

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        where = self.every_seat(games)
        seats = games["seats"][where]
        had_no_choice = pl.Series(seats["open_workstations"] == 0)
        return self.ordered_rows(
            first,
            games,
            where,
            starting_space=seats["space"] + 1,
            day=seats["orders"]["day_by_lot"],
            open=named_sets(WORKSTATION_NAMES, seats["open_workstations"]).set(had_no_choice, None),
            **{name: named(WORKSTATION_NAMES, seats[name]).set(had_no_choice, None) for name in ("chosen", "drawn")},
        )


def _open_workstations(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    """A row for each workstation that was open. The one drawn is weighted by the number in the lot."""
    each = rows.drop_nulls("open").with_columns(workstation=pl.col("open").str.split(","))
    each = each.with_columns(lots=pl.col("workstation").list.len()).explode("workstation")
    weight = pl.col("lots") * (pl.col("workstation") == pl.col("drawn"))
    wanted = pl.col("workstation") == pl.col("chosen")
    return each.with_columns(weight=weight, weighted_lead=weight * pl.col("lead"), wanted=wanted, chosen=wanted)


WORKSTATIONS = Totals(
    Openings,
    ("starting_space", "day", "workstation", "wanted"),
    ("lead", "weight", "weighted_lead", "chosen"),
    _open_workstations,
)


def above_the_lot(workstations: Sums, **where: Keys) -> Estimate:
    """What going to a workstation is worth over drawing one, in the positions where it is open."""
    return workstations.mean("pp", "weighted_lead", "weight", **where) - workstations.mean("pp", "lead", **where)
