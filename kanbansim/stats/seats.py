"""Seats and bots: who wins."""

import math
from dataclasses import replace

import numpy as np

from kanbansim.rules.terms import sources_of
from kanbansim.stats.estimates import BALANCE, Estimate, Margins, mean_of, side_of, unmeasured
from kanbansim.stats.table import Table
from kanbansim.stats.tallies import NUDGE, Tallies

_FORMULA_ERROR = 0.05  # of the levelling PP, as a standard error: scores follow its formula only roughly


def seat_numbers(tallies: Tallies) -> range:
    return range(1, tallies.player_count + 1)


def confounding(tallies: Tallies) -> str:
    """A warning to append, if some bot never sat in some seat."""
    rotated = all(len(tallies.seats.values("seat", bot=bot)) == tallies.player_count for bot in tallies.bots)
    return "" if rotated else " The bots did not play every seat, so a seat's effect cannot be told from its bot's."


def seats(tallies: Tallies, margins: Margins, tests: int = 0) -> Table:
    count, rows = tallies.player_count, []
    tests = tests or count
    for seat in seat_numbers(tallies):
        share, pp = (tallies.seats.mean(kind, name, seat=seat) for kind, name in (("win_share", "win"), ("pp", "pp")))
        rows.append(
            {"seat": seat, "win_share": share, "verdict": BALANCE[margins.side(share, 1 / count, tests)], "pp": pp}
        )
    note = f"Par is {1 / count:.1%}. A shared win is split.{confounding(tallies)}"
    return Table("Win share by seat", note, rows, tests=tests)


def bots(tallies: Tallies, margins: Margins) -> Table:
    count, rows = len(tallies.bots), []
    for bot in tallies.bots if count > 1 else ():
        share = tallies.players.mean("win_share", "win", bot=bot)
        verdict = BALANCE[margins.side(share, 1 / tallies.player_count, count)]
        rows.append(
            {"bot": bot, "win_share": share, "verdict": verdict, "pp": tallies.players.mean("pp", "pp", bot=bot)}
        )
    return Table("Win share by bot", f"For each seat played.{confounding(tallies)}", rows, tests=count)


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
        for source in sources_of(tallies.player_count)
    ]
    return Table("PP by source", "For one player in one game. They add up to the final score.", rows)


def pp_to_par(shares: list[Estimate], nudged: Estimate) -> list[Estimate]:
    """The PP that would bring each seat to par, if each PP multiplies a seat's odds by the same factor. They sum to 0.

    `nudged` is the win share between a seat with NUDGE PP more and with NUDGE PP less.
    """
    if not all(each.value > 0 for each in (*shares, nudged)):
        return [unmeasured("pp")] * len(shares)
    # A share of w then rises by w (1 - w) / scale for each PP.
    spread = mean_of(share * (1 - 2 * share.value) + share.value**2 for share in shares)
    log_scale = _log(spread) - _log(nudged * (1 / (2 * NUDGE)))
    scale, logs = math.exp(log_scale.value), [_log(share) for share in shares]
    gaps = [(mean_of(logs) - log) * scale for log in logs]
    scale_error = replace(log_scale, value=0.0, errors=np.append(log_scale.errors, _FORMULA_ERROR))
    return [replace(gap + scale_error * gap.value, kind="pp") for gap in gaps]


def _log(estimate: Estimate) -> Estimate:
    """With its errors to first order."""
    return replace(estimate * (1 / estimate.value), value=math.log(estimate.value))


def levelling_pp(tallies: Tallies) -> list[Estimate]:
    shares = [tallies.seats.mean("win_share", "win", seat=seat) for seat in seat_numbers(tallies)]
    return pp_to_par(shares, tallies.seats.mean("win_share", "nudged"))


def levelling_bonus(tallies: Tallies) -> list[int]:
    """As a value for setup.seat_bonus: whole PP, the least of them 0. No change unless a seat is measurably off par."""
    wanted = np.array(tallies.rule_set.setup.seat_pp[: tallies.player_count], float)
    gaps = levelling_pp(tallies)
    if any(side_of(gap, 0, 0, len(gaps)) == "outside" for gap in gaps):
        wanted += [gap.value for gap in gaps]
    roundings = [np.round(wanted + shift) for shift in np.linspace(0, 1, 20, endpoint=False)]
    best = min(roundings, key=lambda bonus: float(np.var(bonus - wanted)))
    return np.minimum(best - best.min(), 100).astype(int).tolist()
