"""What a solo player asks: how often one wins, why one is fired, and what each tile and difficulty card costs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import polars as pl

from kanbansim.rules.difficulty import HAND_NAMES, NO_CARDS
from kanbansim.rules.phrases import tile_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import FIRING_NAMES
from kanbansim.stats.estimates import BALANCE, CHANGE, Estimate, Margins, ratio
from kanbansim.stats.sums import Sums
from kanbansim.stats.table import Row, Table
from kanbansim.stats.tallies import Tallies

if TYPE_CHECKING:
    from kanbansim.stats.experiments import Experiments

CARD_EFFECTS = {
    "1": "Lacerda always has his extra",
    "2": "Speech tokens pay colleagues more",
    "3": "colleagues score certification spaces",
    "4": "colleagues score upgrade spaces",
    "5": "colleagues score Shift and Book spaces",
    "6": "upgrades score more each week",
    "7": "training past Expert takes Banked Shifts",
    "8": "colleagues score a bonus each week",
    "9": "fired at once on 0 PP",
}


def rank_names(tallies: Tallies) -> list[str]:
    return ["fired", "unranked", *in_box(tallies.rule_set.solo.ranks)]


def share(tallies: Tallies, bot: str, **where: object) -> Estimate:
    return ratio("rate", tallies.solo.totals("rows", bot=bot, **where), tallies.solo.totals("rows", bot=bot))


def wins(tallies: Tallies, margins: Margins) -> Table:
    sums = tallies.solo
    rows = [
        {
            "bot": bot,
            "win_share": sums.mean("win_share", "win", bot=bot),
            "winning_pp": sums.mean("pp", "won_pp", "win", bot=bot),
        }
        for bot in tallies.bots
    ]
    return Table("Win rate", "A game is won by not being fired.", rows, headings={"win_share": "Win rate"})


def ranks(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {"bot": bot, "rank": rank, "share": share(tallies, bot, solo_rank=rank)}
        for bot in tallies.bots
        for rank in rank_names(tallies)
    ]
    return Table("Ranks", "Shares of all games. A winner who meets no rank's conditions is unranked.", rows)


def firings(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {
            "bot": bot,
            "fired_after": when,
            "share": share(tallies, bot, fired_after=when),
            **{
                name: tallies.solo.mean(kind, column, bot=bot, fired_after=when)
                for name, kind, column in (
                    ("day", "days", "fired_day"),
                    ("sandra_pp", "pp", "pp_sandra"),
                    ("colleagues_pp", "pp", "pp_colleagues"),
                )
            },
        }
        for bot in tallies.bots
        for when in FIRING_NAMES
        if when in tallies.solo.values("fired_after", bot=bot)
    ]
    return Table(
        "When and why players are fired",
        "Shares of all games, with what Sandra and the colleagues had taken by then.",
        rows,
    )


def firing_days(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {"days": day, "share": tallies.firing_days.share(fired_day=day)}
        for day in tallies.firing_days.values("fired_day")
        if day
    ]
    return Table("The day of a firing", "Shares of all games.", rows)


def final_goals(tallies: Tallies, margins: Margins) -> Table:
    dealt, rows = [name for name in tallies.tiles if name in tallies.games.values("final_goal")], []
    for name in dealt:
        here, elsewhere = (
            tallies.seats.mean("win_share", "win", final_goal=tiles)
            for tiles in (name, [each for each in dealt if each != name])
        )
        verdict = BALANCE[margins.side(here - elsewhere, 0, len(dealt))]
        rows.append(
            {
                "final_goal": name,
                "asks": tile_phrase(tallies.tiles[name]),
                "against_others": here - elsewhere,
                "verdict": verdict,
                "win_share": here,
            }
        )
    note = "The win rate with each tile, against that with the others. The tile is dealt at random, so this is a cause."
    return Table(
        "Each Final Goal's difficulty",
        note,
        rows,
        tests=len(rows),
        signed=("against_others",),
        headings={"win_share": "Win rate"},
    )


def difficulty(experiments: "Experiments", pairs: bool) -> Table:
    sums = Sums("cards")
    for part in experiments.parts_in_blocks("difficulty"):
        sums.add(part.with_columns(pl.col("pp") * pl.col("win")), ["pp", "win"])
    hands = [
        hand for hand in HAND_NAMES if hand in sums.values("cards") and hand != NO_CARDS and ("+" in hand) == pairs
    ]
    rows = list(_difficulty_rows(sums, hands, experiments.margins))
    note = "Against the same deals with no cards. A firing counts as 0 PP."
    title = "What each pair of difficulty cards costs" if pairs else "What each difficulty card costs"
    return Table(
        title,
        note,
        rows,
        tests=max(1, len(rows)),
        signed=("win_change", "pp_change"),
        headings={"win_share": "Win rate"},
    )


def _difficulty_rows(sums: Sums, hands: list[str], margins: Margins) -> Iterator[Row]:
    for hand in hands:
        win, pp = (sums.mean(kind, column, cards=hand) for kind, column in (("win_share", "win"), ("pp", "pp")))
        change = win - sums.mean("win_share", "win", cards=NO_CARDS)
        yield (
            {"cards": hand}
            | ({"effect": CARD_EFFECTS[hand]} if hand in CARD_EFFECTS else {})
            | {"win_change": change, "verdict": CHANGE[margins.side(change, 0, len(hands))]}
            | {"pp_change": pp - sums.mean("pp", "pp", cards=NO_CARDS), "win_share": win}
        )
