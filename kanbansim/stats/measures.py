"""Measures by their stable names, the same in JSON, suites and --target."""

import fnmatch
import math
from dataclasses import dataclass, replace
from typing import Any

from kanbansim.errors import BadInput, unknown
from kanbansim.rules.terms import sources_of
from kanbansim.stats.estimates import SHARES, SINGLE_DEALS, Estimate, Vector, ratio, unmeasured
from kanbansim.stats.solo import rank_names
from kanbansim.stats.tallies import Tallies

MEDIAN_DAYS = "days.median"


def measures(tallies: Tallies) -> dict[str, Estimate]:
    seats, games, players = tallies.seats, tallies.games, tallies.players
    numbers = range(1, tallies.player_count + 1)
    found = {f"win_share.seat_{seat}": seats.mean("win_share", "win", seat=seat) for seat in numbers}
    if len(tallies.bots) > 1:
        found |= {f"win_share.bot_{bot}": players.mean("win_share", "win", bot=bot) for bot in tallies.bots}
    found["pp.mean"] = players.mean("pp", "pp")
    if tallies.player_count > 1:
        found["pp.winner"] = games.mean("pp", "winning_pp")
        found["pp.margin"] = games.mean("pp", "full_margin")
    else:
        found |= {f"solo_rank.{rank}": tallies.solo.share(solo_rank=rank) for rank in rank_names(tallies)}
    found |= {f"pp.seat_{seat}": seats.mean("pp", "pp", seat=seat) for seat in numbers}
    found |= {f"pp.{source}": players.mean("pp", f"pp_{source}") for source in sources_of(tallies.player_count)}
    found["days.mean"] = games.mean("days", "days")
    found["cut_off.rate"] = games.mean("rate", "cut_off")
    for name, tile in tallies.tiles.items():
        found[f"final_goals.{name}.pp"] = tallies.achievements.mean("pp", "net_pp", final_goal=name)
        for number in range(1, len(tile.achievements) + 1):
            met = tallies.achievements.mean("rate", f"met_{name}_{number}", final_goal=name)
            found[f"final_goals.{name}.achievements.{number}.met"] = met
    return found


def matching(pattern: str, names: list[str]) -> list[str]:
    """The measures that a name stands for. It may hold * for any text."""
    wanted = pattern.strip().lower().replace("[", "[[]")
    found = [name for name in names if fnmatch.fnmatchcase(name.lower(), wanted)]
    if not found:
        raise BadInput(unknown("measure", pattern, names))
    return found


def level(written: str | float, kind: str, where: str) -> float:
    """A measure's value as people write it. A share is a fraction, or a percentage with its sign."""
    text = str(written).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (text.endswith("%") and kind not in SHARES):
        raise BadInput(f"{where}: {text!r} should be a number")
    if kind in SHARES and not 0 <= number <= 1:
        raise BadInput(f'{where}: a share is a fraction from 0 to 1, or a percentage such as "27%", not {text}')
    return number


@dataclass(frozen=True)
class _Median(Estimate):
    """Its interval is the lengths that might have half the games on either side (Woodruff's)."""

    up_to: tuple[tuple[int, Estimate], ...] = ()

    def interval(self, tests: int = 1) -> tuple[float, float]:
        bounds = [(days, *share.interval(tests)) for days, share in self.up_to]
        high = next((days for days, least, _ in bounds if least >= 0.5), None)
        if high is None:  # so few games that the median may lie beyond them all, on either side
            return -math.inf, math.inf
        return next(days for days, _, most in bounds if most >= 0.5), high


def median(games: dict[int, Vector], singles: int = SINGLE_DEALS) -> Estimate:
    """From the games of each length, by block."""
    if not games:
        return unmeasured("days")
    every: Any = sum(games.values())
    running, up_to = every * 0, []
    for days in sorted(games):
        running = running + games[days]
        up_to.append((days, ratio("rate", running, every, singles)))
    days, share = next((days, share) for days, share in up_to if share.value >= 0.5)
    return _Median(**vars(replace(share, kind="days", value=float(days), is_proportion=False)), up_to=tuple(up_to))


def median_days(tallies: Tallies) -> Estimate:
    lengths = tallies.lengths
    return median({days: lengths.totals("rows", days=days) for days in lengths.values("days")}, lengths.singles)
