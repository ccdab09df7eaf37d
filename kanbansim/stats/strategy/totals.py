"""The totals of the guide's experiments. What they show are causes: every gift, ban and lot was forced."""

import polars as pl

from kanbansim.rules.ruleset import RuleSet
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.experiments import Totals, as_played
from kanbansim.stats.strategy.terms import NOTHING
from kanbansim.stats.sums import Keys, Sums


def _less_nothing(rows: pl.DataFrame, arm: str, results: tuple[str, ...], moment: tuple[str, ...]) -> pl.DataFrame:
    is_reference = pl.col(arm) == NOTHING
    less = (pl.col(name) - pl.col(name).filter(is_reference).mean().over(moment) for name in results)
    return rows.with_columns(less).filter(~is_reference)


def _gifts(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    return _less_nothing(rows, "item", ("lead", "win"), ("game", "day", "seat"))


def _bans(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    return _less_nothing(rows, "ban", ("lead", "win", "penalties"), ("game",))


def _open_workstations(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    """A row for each workstation that was open. The one drawn is weighted by the number in the lot."""
    each = rows.drop_nulls("open").with_columns(workstation=pl.col("open").str.split(","))
    each = each.with_columns(lots=pl.col("workstation").list.len()).explode("workstation")
    weight, wanted = (
        pl.col("lots") * (pl.col("workstation") == pl.col("drawn")),
        pl.col("workstation") == pl.col("chosen"),
    )
    return each.with_columns(weight=weight, weighted_lead=weight * pl.col("lead"), wanted=wanted, chosen=wanted)


def _both_plays(rows: pl.DataFrame, _: RuleSet) -> pl.DataFrame:
    """A row for each seat of a deal, with the careful player's result and the casual one's."""
    casual = rows.filter("casual").select("game", "seat", "lead", "win")
    both = rows.filter(~pl.col("casual")).join(casual, on=["game", "seat"], suffix="_casual", maintain_order="left")
    ours, theirs = pl.col("lead"), pl.col("lead_casual")
    return both.with_columns(product=ours * theirs, square=(ours * ours + theirs * theirs) / 2)


PRICES = Totals("prices", ("item", "day", "is_last_day"), ("lead", "win"), _gifts)
BANNED = Totals("bans", ("ban",), ("lead", "win", "penalties", "changed"), _bans)
SPACES = Totals("spaces", ("starting_space",), ("lead", "win"), as_played)
WORKSTATIONS = Totals(
    "openings",
    ("starting_space", "day", "workstation", "wanted"),
    ("lead", "weight", "weighted_lead", "chosen"),
    _open_workstations,
)
TRYING = Totals("efforts", ("final_goal", "achievement", "effort"), ("lead", "met"), as_played)
REMATCHES = Totals("rematches", (), ("lead", "lead_casual", "win", "win_casual", "product", "square"), _both_plays)


def above_the_lot(workstations: Sums, **where: Keys) -> Estimate:
    """What going to a workstation is worth over drawing one, in the positions where it is open."""
    return workstations.mean("pp", "weighted_lead", "weight", **where) - workstations.mean("pp", "lead", **where)


def shares_of_a_result(rematches: Sums) -> dict[str, Estimate]:
    """The variance of a seat's lead, split into three parts that add up to 1.

    What two plays of one deal have in common is the deal's, and the steady gap between the two players is skill.
    """
    careful, casual, product, square = (
        rematches.mean("rate", column) for column in ("lead", "lead_casual", "product", "square")
    )
    mean, half_gap = (careful + casual) * 0.5, (careful - casual) * 0.5
    whole = square - _times(mean, mean)
    if not whole.value > 0:
        return {}
    deal, skill = product - _times(careful, casual), _times(half_gap, half_gap)
    parts = {"deal": deal, "skill": skill, "play": whole - deal - skill}
    return {name: _over(part, whole) for name, part in parts.items()}


def _times(one: Estimate, other: Estimate) -> Estimate:
    """A product, with its error to the first order."""
    return one * other.value + other * one.value - one.value * other.value


def _over(part: Estimate, whole: Estimate) -> Estimate:
    share = part.value / whole.value
    return (part - whole * share) * (1 / whole.value) + share
