"""Seats and bots: who wins."""

from dataclasses import replace

import numpy as np

from kanbansim.rules.terms import SOURCE_NAMES
from kanbansim.stats.estimates import BALANCE, Estimate, Margins
from kanbansim.stats.table import Table
from kanbansim.stats.tallies import NUDGE, Tallies


def seat_numbers(tallies: Tallies) -> range:
    return range(1, tallies.player_count + 1)


def seats(tallies: Tallies, margins: Margins, tests: int = 0) -> Table:
    count, rows = tallies.player_count, []
    tests = tests or count
    for seat in seat_numbers(tallies):
        share, pp = (tallies.seats.mean(kind, name, seat=seat) for kind, name in (("win_share", "win"), ("pp", "pp")))
        rows.append(
            {"seat": seat, "win_share": share, "verdict": BALANCE[margins.side(share, 1 / count, tests)], "pp": pp}
        )
    return Table("Win share by seat", f"Par is {1 / count:.1%}. A shared win is split.", rows, tests=tests)


def bots(tallies: Tallies, margins: Margins) -> Table:
    count, rows = len(tallies.bots), []
    for bot in tallies.bots if count > 1 else ():
        share = tallies.players.mean("win_share", "win", bot=bot)
        verdict = BALANCE[margins.side(share, 1 / tallies.player_count, count)]
        rows.append(
            {"bot": bot, "win_share": share, "verdict": verdict, "pp": tallies.players.mean("pp", "pp", bot=bot)}
        )
    return Table("Win share by bot", "For each seat played.", rows, tests=count)


def seats_by_bot(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {
            "seat": seat,
            "bot": bot,
            "win_share": tallies.seats.mean("win_share", "win", seat=seat, bot=bot),
            "pp": tallies.seats.mean("pp", "pp", seat=seat, bot=bot),
        }
        for bot in tallies.bots
        for seat in tallies.seats.values("seat", bot=bot)
    ]
    return Table("Win share by seat and bot", "", rows)


def pp_sources(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {"bot": bot, "source": source, "pp": tallies.players.mean("pp", f"pp_{source}", bot=bot)}
        for bot in tallies.bots
        for source in SOURCE_NAMES
    ]
    return Table("PP by source", "For one player in one game. They add up to the final score.", rows)


def levelling_pp(tallies: Tallies) -> list[Estimate]:
    """The PP that would bring each seat to par, from how often a few PP change the winner. They sum to 0."""
    count = tallies.player_count
    share_per_pp = tallies.seats.mean("win_share", "nudged").value / (2 * NUDGE)
    # A seat's rivals lose what it gains, so moving it against their mean is count / (count - 1) times as strong.
    scale = (count - 1) / count / share_per_pp if share_per_pp > 0 else np.nan
    gaps = [(tallies.seats.mean("win_share", "win", seat=seat) - 1 / count) * -scale for seat in seat_numbers(tallies)]
    return [replace(gap, kind="pp") for gap in gaps]


def levelling_bonus(tallies: Tallies) -> list[int]:
    """As a value for setup.seat_bonus: whole PP, the least of them 0."""
    current = np.array([*tallies.rule_set.setup.seat_bonus, 0, 0, 0][: tallies.player_count])
    wanted = current + np.nan_to_num([gap.value for gap in levelling_pp(tallies)])
    roundings = [np.round(wanted + shift) for shift in np.linspace(0, 1, 20, endpoint=False)]
    best = min(roundings, key=lambda bonus: float(np.var(bonus - wanted)))
    return np.minimum(best - best.min(), 100).astype(int).tolist()
