"""Final Goals. Every player shares the tile, so it has no win rate: its balance is in what it pays and asks."""

from functools import cache

from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import achievement_phrase, tile_phrase
from kanbansim.rules.ruleset import FinalGoal
from kanbansim.stats.estimates import BALANCE, Estimate, Margins, ratio, side_of
from kanbansim.stats.seats import seat_numbers
from kanbansim.stats.table import Row, Table
from kanbansim.stats.tallies import Tallies

FREE, GIFT, RARE, IMPOSSIBLE = 0.99, 0.75, 0.1, 0.01


@cache
def printed_tiles() -> dict[str, FinalGoal]:
    return load_rules().final_goals


def payouts(tallies: Tallies) -> dict[str, Estimate]:
    """What each tile that came into play pays a player, less the tokens spent."""
    dealt = tallies.games.values("final_goal")
    return {name: tallies.achievements.mean("pp", "net_pp", final_goal=name) for name in tallies.tiles if name in dealt}


def against_range(
    payout: Estimate, others: list[Estimate], margins: Margins, tests: int
) -> tuple[str, Estimate | None]:
    """Which side of the others' range, widened by the margin, a tile is on; and its distance from the nearer end."""
    if not others:
        return "across", None
    gaps = [payout - other for other in others]
    # Beyond the range means beyond every one of them, which needs no further correction. Within it, any one will do.
    over = [side_of(gap, float("-inf"), margins.pp, tests) for gap in gaps]
    under = [side_of(gap, -margins.pp, float("inf"), tests) for gap in gaps]
    above, below = min(gaps, key=lambda gap: gap.value), max(gaps, key=lambda gap: gap.value)
    nearer = above if above.value > -below.value else below
    if set(over) == {"outside"} or set(under) == {"outside"}:
        return "outside", nearer
    strict = tests * len(others)
    sides = side_of(above, float("-inf"), margins.pp, strict), side_of(below, -margins.pp, float("inf"), strict)
    return "inside" if set(sides) == {"inside"} else "across", nearer


def judged_payouts(tallies: Tallies, margins: Margins) -> dict[str, tuple[Estimate, str, Estimate | None]]:
    paid = payouts(tallies)
    printed = [name for name in paid if printed_tiles().get(name) == tallies.tiles[name]]
    return {
        name: (payout, *against_range(payout, [paid[other] for other in printed if other != name], margins, len(paid)))
        for name, payout in paid.items()
    }


def final_goals(tallies: Tallies, margins: Margins) -> Table:
    games, rows = tallies.games, []
    judged = judged_payouts(tallies, margins)
    for name, (payout, side, _) in judged.items():
        others = [other for other in judged if other != name]
        days = games.mean("days", "days", final_goal=name) - games.mean("days", "days", final_goal=others)
        rows.append(
            {
                "final_goal": name,
                "asks": tile_phrase(tallies.tiles[name]),
                "pp": payout,
                "verdict": BALANCE[side],
                "changes_winner": games.mean("rate", "decided_by_tile", final_goal=name),
                "extra_days": days,
            }
        )
    note = (
        "PP is what the tile pays a player, less the Speech tokens spent, and is judged against the range of the "
        "other printed tiles, widened by the margin. It changes the winner when the same moves, scored without it, "
        "give another. Extra days are against the other tiles, and are a cause, since the tile is dealt at random."
    )
    return Table("Final Goal tiles", note, rows, tests=len(rows), signed=("extra_days",))


def achievements(tallies: Tallies, margins: Margins, chased: dict[tuple[str, int], Estimate] | None = None) -> Table:
    sums, rows = tallies.achievements, []
    dealt = list(payouts(tallies))
    tests = sum(len(tallies.tiles[name].achievements) for name in dealt)
    for name in dealt:
        others = [other for other in dealt if other != name]
        for number, achievement in enumerate(tallies.tiles[name].achievements, 1):
            column, seats = f"met_{name}_{number}", sums.totals("rows", final_goal=name)
            met, scored = (sums.totals(each, final_goal=name) for each in (column, f"scored_{number}"))
            row: Row = {
                "final_goal": name,
                "achievement": number,
                "asks": achievement_phrase(achievement),
                "printed_pp": achievement.pp_each or achievement.pp,
            }
            row["met"], row["label"] = ratio("rate", met, seats), None
            row["met_otherwise"] = sums.mean("rate", column, final_goal=others)
            row["effort"] = row["met"] - row["met_otherwise"]
            row["scored"], row["unscored"] = ratio("rate", scored, seats), ratio("rate", met - scored, seats)
            paid = sums.totals(f"pp_{number}", final_goal=name) if achievement.pp is None else scored * achievement.pp
            row["pp"] = ratio("pp", paid - scored * tallies.rule_set.scoring.speech, seats)
            row["label"] = label_of(row["met"], row["met_otherwise"], (chased or {}).get((name, number)), tests)
            rows.append(row)
    note = (
        "Shares of players. Met is with the tile in play, and met otherwise with another; effort is their difference. "
        "Unscored is met with no token to spend. PP is for the mean player, less the token. An achievement is free or "
        f"a gift if over {FREE:.0%} or {GIFT:.0%} meet it with another tile in play, and rare if under {RARE:.0%} meet "
        "it with its own (out of reach, if even when chasing it). It is impossible if none of these bots ever met it, "
        f"in enough games to put the share under {IMPOSSIBLE:.0%}."
    )
    if tallies.player_count == 1:
        note += " A player fired before final scoring is judged as they then stood, and all that they met is unscored."
    return Table("Achievements", note, rows, tests=tests, signed=("effort",), judged="met_otherwise")


def label_of(met: Estimate, otherwise: Estimate, chased: Estimate | None, tests: int) -> str:
    def under(estimate: Estimate, limit: float) -> str:
        return side_of(estimate, 0, limit, tests) if estimate.count else "across"

    never = all(not each.value > 0 for each in (met, otherwise, chased or met))
    if never and under(met, IMPOSSIBLE) == "inside":
        return "impossible"
    if under(met, RARE) == "inside":
        return "out of reach" if chased and under(chased, RARE) == "inside" else "rare"
    if under(otherwise, GIFT) == "outside":
        return "free" if under(otherwise, FREE) == "outside" else "gift"
    return "earned" if (under(met, RARE), under(otherwise, GIFT)) == ("outside", "inside") else "inconclusive"


def favours(tallies: Tallies, margins: Margins, key: str) -> Table:
    """Whether a tile favours a seat, or a bot."""
    dealt = list(payouts(tallies))
    groups = list(seat_numbers(tallies)) if key == "seat" else tallies.bots if len(tallies.bots) > 1 else []
    tests, rows = max(1, len(dealt) * len(groups)), []
    for name in dealt if len(dealt) > 1 else ():
        others = [other for other in dealt if other != name]
        for group in groups:
            here, elsewhere = (
                tallies.seats.mean("win_share", "win", final_goal=tiles, **{key: group}) for tiles in (name, others)
            )
            verdict = BALANCE[margins.side(here - elsewhere, 0, tests)]
            rows.append({"final_goal": name, key: group, "extra_win_share": here - elsewhere, "verdict": verdict})
    note = f"The {key}'s win share with this tile, less its win share with the others."
    return Table(f"Final Goal tiles by {key}", note, rows, tests=tests, signed=("extra_win_share",))
