from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from kanbansim.api.results import PageOutput, Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.paths import Location
from kanbansim.reports.sweep_page import response_charts, sweep_page
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import amount
from kanbansim.simulation.match import MOST_GAMES, Match
from kanbansim.simulation.workers import Workers
from kanbansim.studies.choosing import Patterns, listed_patterns
from kanbansim.studies.sweeping import Sweep

DEFAULT_GAMES = 20_000


def sweep(
    key: str,
    values: Iterable[Any],
    target: str | None = None,
    games: int = DEFAULT_GAMES,
    players: int = 4,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    metrics: Patterns = (),
    fixed_seats: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Show how the game responds to one key of the rules, by playing each of `values` on the same deals.

    With a `target`, such as "win_share.seat_4=0.25", it also estimates the value that would give that result.
    `metrics` names the measures to show.
    """
    output, games = PageOutput(out, "sweep"), whole_number("--games", games, 1, MOST_GAMES)
    match = Match.judging(players, bots, seed, rules, set, fixed_seats)
    planned = Sweep(match, key, values, target, listed_patterns(metrics))
    with Workers(workers, scheduler) as pool:
        swept = planned.play(games, pool)
    document = {
        "key": key,
        "games": games,
        "members": len(match.members),
        "metrics": swept.everything.records,
        "target": swept.crossing and asdict(swept.crossing),
        "printed_range": swept.printed_range and list(swept.printed_range),
        "outside_printed_range": swept.outside_printed_range,
        "notes": swept.notes,
    }
    summary = f"{key} at {len(planned.values)} values, {amount(games, 'game')} each: {match.summary}"
    charts = response_charts(key, swept)
    path = output.write(sweep_page(key, summary, match.rule_set.name, swept), document)
    tables = {"response": swept.response, "metrics": swept.everything}
    return Result(summary, document, tables, path, swept.notes, charts)
