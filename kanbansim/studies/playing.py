"""Playing games straight into totals, for the commands that store none."""

from collections.abc import Callable

from kanbansim.simulation.match import Match
from kanbansim.simulation.tables import tables_of
from kanbansim.simulation.workers import Workers, cut
from kanbansim.stats.tallies import CORE_TABLES, Tallies
from kanbansim.storage.writing import part_games


def empty_tallies(match: Match, **options: int) -> Tallies:
    bots = [bot.name for bot in match.bots]
    return Tallies(match.rule_set, match.players, bots, most_in_a_deal=match.games_a_deal * match.players, **options)


def play_into(
    tallies: Tallies,
    match: Match,
    games: range,
    workers: Workers,
    advance: Callable[[int], None],
    tables: tuple[str, ...] = CORE_TABLES,
    block: int | None = None,
) -> Tallies:
    ranges = list(cut(games, part_games(match)))
    for played, outcomes in zip(ranges, workers.play_ranges(match, ranges, advance), strict=False):
        tallies.add(tables_of(match, played.start, outcomes, tables), block)
    return tallies
