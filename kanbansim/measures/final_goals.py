"""Final Goals. Every player shares the tile, so it has no win rate: its balance is in what it pays and asks."""

from collections.abc import Iterator

from kanbansim.experiments.chasing_achievements import EFFORTS, TRYING
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Figures, each, measures, pairs, with_rivals
from kanbansim.measures.seats import bots, seats
from kanbansim.rules.ruleset import in_box
from kanbansim.stats.bounded import above_middle, spread
from kanbansim.stats.estimates import Estimate, Kind, mean_of, unmeasured
from kanbansim.stats.sums import Keys


def tiles(evidence: Evidence) -> list[str]:
    return list(in_box(evidence.rule_set.final_goals))


def achievements(evidence: Evidence) -> Iterator[tuple[str, int]]:
    for name, tile in in_box(evidence.rule_set.final_goals).items():
        yield from ((name, number) for number, _ in enumerate(tile.achievements, 1))


def dealt(evidence: Evidence, but: str | None = None) -> list[str]:
    """The tiles that came into play."""
    seen = evidence.tallies.games.names("final_goal")
    return [name for name in tiles(evidence) if name in seen and name != but]


def payouts(evidence: Evidence) -> dict[str, Estimate]:
    return {name: payout(evidence, name)["pp"] for name in dealt(evidence)}


@measures("final_goals.{tile}.{figure}", each(tiles))
def payout(evidence: Evidence, tile: str) -> Figures:
    """What the tile pays a player, less the Speech tokens spent on it."""
    return {"pp": evidence.tallies.achievements.mean("pp", "net_pp", final_goal=tile)}


@measures("final_goals.{figure}")
def as_a_set(evidence: Evidence) -> Figures:
    paid = list(payouts(evidence).values())
    return {"mean_pp": mean_of(paid) if paid else unmeasured("pp"), "spread": spread("pp", paid)}


@measures("final_goals.{figure}", applies=with_rivals)
def deciding(evidence: Evidence) -> Figures:
    return {"decides": evidence.tallies.games.mean("rate", "decided_by_tile")}


@measures("final_goals.{tile}.{figure}", each(tiles), applies=with_rivals)
def setting_apart(evidence: Evidence, tile: str) -> Figures:
    """What it pays the player who gets most from it, less the one who gets least."""
    apart = {name: evidence.tallies.games.mean("pp", "apart", final_goal=name) for name in {tile, *dealt(evidence)}}
    own, others = apart.pop(tile), [apart[name] for name in dealt(evidence, but=tile)]
    return {
        "apart": own,
        "apart_above_typical": above_middle(own, others) if own.count and others else unmeasured("pp"),
    }


@measures("final_goals.{tile}.{figure}", each(tiles))
def above_mean(evidence: Evidence, tile: str) -> Figures:
    return {"above_mean": payout(evidence, tile)["pp"] - as_a_set(evidence)["mean_pp"]}


def typical_tile(evidence: Evidence) -> str | None:
    """The middle one by pay, or the lower of the middle two. Unlike a mean, it stays put as others near it."""
    paid = payouts(evidence)
    return sorted(paid, key=lambda name: paid[name].value)[(len(paid) - 1) // 2] if len(paid) > 1 else None


@measures("final_goals.{tile}.{figure}", each(tiles))
def above_typical(evidence: Evidence, tile: str) -> Figures:
    pay, others = payout(evidence, tile)["pp"], [each for name, each in payouts(evidence).items() if name != tile]
    return {"above_typical": above_middle(pay, others) if pay.count and others else unmeasured("pp")}


@measures("final_goals.{tile}.above_tile_{other}", pairs(tiles))
def above_tile(evidence: Evidence, tile: str, other: str) -> Figures:
    return {"gap": payout(evidence, tile)["pp"] - payout(evidence, other)["pp"]}


@measures("final_goals.{tile}.{figure}", each(tiles))
def effects(evidence: Evidence, tile: str) -> Figures:
    games = evidence.tallies.games
    return {
        "changes_winner": games.mean("rate", "decided_by_tile", final_goal=tile),
        "extra_days": games.mean("days", "days", final_goal=tile)
        - games.mean("days", "days", final_goal=dealt(evidence, but=tile)),
    }


def extra_win_share(evidence: Evidence, tile: str, **whose: Keys) -> Estimate:
    """The win share with this tile in play, less the win share with the other tiles."""
    sums = evidence.tallies.seats
    return sums.mean("win_share", "win", final_goal=tile, **whose) - sums.mean(
        "win_share", "win", final_goal=dealt(evidence, but=tile), **whose
    )


@measures("final_goals.{tile}.{figure}.seat_{seat}", each(tiles, seats), applies=with_rivals)
def favours_seat(evidence: Evidence, tile: str, seat: int) -> Figures:
    return {"extra_win_share": extra_win_share(evidence, tile, seat=seat)}


@measures("final_goals.{tile}.{figure}.bot_{bot}", each(tiles, bots), applies=with_rivals)
def favours_bot(evidence: Evidence, tile: str, bot: str) -> Figures:
    return {"extra_win_share": extra_win_share(evidence, tile, bot=bot)}


@measures("final_goals.{tile}.achievements.{number}.{figure}", achievements)
def met(evidence: Evidence, tile: str, number: int) -> Figures:
    return {"met": evidence.tallies.achievements.mean("rate", f"met_{tile}_{number}", final_goal=tile)}


@measures("final_goals.{tile}.achievements.{number}.{figure}", achievements)
def earning(evidence: Evidence, tile: str, number: int) -> Figures:
    sums, rule_set, column = evidence.tallies.achievements, evidence.rule_set, f"met_{tile}_{number}"
    players, meeting, scoring = (sums.totals(name, final_goal=tile) for name in ("rows", column, f"scored_{number}"))
    otherwise = sums.mean("rate", column, final_goal=dealt(evidence, but=tile))
    price = rule_set.final_goals[tile].achievements[number - 1].pp
    paid = sums.totals(f"pp_{number}", final_goal=tile) if price is None else scoring * price
    return {
        "met_otherwise": otherwise,
        "effort": met(evidence, tile, number)["met"] - otherwise,
        "scored": sums.ratio("rate", scoring, players),
        "unscored": sums.ratio("rate", meeting - scoring, players),
        "pp": sums.ratio("pp", paid - scoring * rule_set.scoring.speech, players),
    }


@measures("final_goals.{tile}.achievements.{number}.{figure}", achievements, applies=with_rivals)
def swing(evidence: Evidence, tile: str, number: int) -> Figures:
    """The win share of those who score it, less what the same moves would have won them without the tile."""
    gained = evidence.tallies.achievements.mean(
        "win_share", f"won_scored_{number}", f"scored_{number}", final_goal=tile
    )
    return {"swing": gained + 0.0}  # a difference, and no share of anything


def from_trying(evidence: Evidence, kind: Kind, column: str, **where: Keys) -> Estimate:
    """What those who try for an achievement get, above those who ignore it."""
    sums, tries = evidence.sums(TRYING), [effort for effort, multiple in EFFORTS.items() if multiple]
    return sums.mean(kind, column, **where, effort=tries) - sums.mean(kind, column, **where, effort="ignore")


@measures("final_goals.{tile}.achievements.{number}.{figure}", achievements, TRYING)
def chasing(evidence: Evidence, tile: str, number: int) -> Figures:
    sums = evidence.sums(TRYING)
    where: dict[str, Keys] = {"final_goal": tile, "achievement": number}
    return {
        "value_pp": from_trying(evidence, "pp", "lead", **where),
        "win_share": from_trying(evidence, "win_share", "win", **where),
        **{f"met_{effort}": sums.mean("rate", "met", **where, effort=effort) for effort in EFFORTS},
    }
