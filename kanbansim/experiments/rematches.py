"""How much of a result is the deal, and how much is skill?

A deal is played twice. Every other seat is a casual player's, and in the second game they change places.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot, load_bot
from kanbansim.experiments.experiment import Totals
from kanbansim.experiments.orders import UnderOrders
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.outcomes import Records
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.sums import Sums

_CASUAL_NOISE = 2.0


def casual(bot: Bot, players: int) -> Bot:
    """The same bot with a shaky hand, if it can have one."""
    if "noise" in bot.kind.settings and not bot.parameters.budget:
        return bot.changed(noise=bot.parameters.noise + _CASUAL_NOISE)
    return load_bot("greedy", players)


class Rematches(UnderOrders):
    name, subject, guide_share = "rematches", "rematches", 1 / 2
    arms = 2

    @property
    def bots(self) -> list[Bot]:
        return [*self.match.bots, *(casual(bot, self.match.players) for bot in self.match.bots)]

    def give_orders(self, games: Records, numbers: NDArray[np.int_]) -> None:
        _, arm, seat = where = self.every_seat(games)
        games["bots"][where] += len(self.match.bots) * ((arm + seat) % 2).astype(np.int32)

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        _, arm, seat = where = self.every_seat(games)
        return self.ordered_rows(first, games, where, play=arm.astype(np.int32) + 1, casual=(arm + seat) % 2 == 1)


def _both_plays(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    """A row for each seat of a deal, with the careful player's result and the casual one's."""
    casual = rows.filter("casual").select("game", "seat", "lead", "win")
    both = rows.filter(~pl.col("casual")).join(casual, on=["game", "seat"], suffix="_casual", maintain_order="left")
    ours, theirs = pl.col("lead"), pl.col("lead_casual")
    return both.with_columns(product=ours * theirs, square=(ours * ours + theirs * theirs) / 2)


REMATCHES = Totals(Rematches, (), ("lead", "lead_casual", "win", "win_casual", "product", "square"), _both_plays)


def shares_of_a_result(rematches: Sums) -> dict[str, Estimate]:
    """The variance of a seat's lead, split into three parts that add up to 1.

    What two plays of one deal have in common is the deal's, and the steady gap between the two players is skill.
    """
    careful, casual, product, square = (
        rematches.mean("rate", column) for column in ("lead", "lead_casual", "product", "square")
    )
    mean, half_gap = (careful + casual) * 0.5, (careful - casual) * 0.5
    whole = square - mean.times(mean)
    if not whole.value > 0:
        return {}
    deal, skill = product - careful.times(casual), half_gap.times(half_gap)
    return {"deal": deal.over(whole), "skill": skill.over(whole), "play": (whole - deal - skill).over(whole)}
