"""What `train` plays: its course of practice, and the match that ends it."""

from dataclasses import replace
from typing import NamedTuple

from kanbansim.bots.loading import Bot, BotSpec, BotSpecs, load_bot, load_bots
from kanbansim.errors import BadInput
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import Advance, progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.table import Row, Table, estimate_in
from kanbansim.studies.unstored_games import evidence_from


def opponents_matches(
    counts: list[int], opponents: BotSpecs, seed: int, rules: Variants, settings: Settings
) -> list[Match]:
    """One for each count in the list. Its bots are the opponents, and it seats nobody yet."""
    if min(counts) == 1 < max(counts):
        raise BadInput(
            "--players cannot mix 1 with other counts, since the solo game has a network of its own. Train for one, "
            "and then for the other with the result as --start"
        )
    matches = {count: Match.of(count, "random", seed, rules, settings) for count in set(counts)}
    seated = {count: replace(match, bots=tuple(load_bots(opponents, count))) for count, match in matches.items()}
    return [seated[count] for count in counts]


def starting_bot(start: BotSpec | None, players: int) -> Bot | None:
    if start is None or (isinstance(start, str) and start.strip().lower() == "none"):
        return None
    bot = load_bot(start, players)
    if not bot.parameters.network:
        raise BadInput(f"--start needs a learned bot or `none`, and {bot.name!r} is of kind {bot.parameters.kind!r}")
    return bot


def other_tables(matches: list[Match], start: Bot | None) -> list[Match]:
    """Without opponents, for the counts that were not practised but at which the new network will play."""
    practised, rules = {match.players for match in matches}, matches[0].rule_set
    counts = [count for count in rules.player_counts if count > 1 and count not in practised]
    return [replace(matches[0].alone(count), bots=()) for count in counts] if start and 1 not in practised else []


class ClosingMatch(NamedTuple):
    table: Table
    cautions: list[str]  # any reasons to doubt it
    weaker_at: list[int]  # the player counts at which the trained bot is measurably behind the one that it started as


def closing_match(matches: list[Match], trained: Bot, start: Bot | None, games: int, workers: Workers) -> ClosingMatch:
    """One seat against a table of each opponent and of the starting bot. Solo, the two bots play the same deals."""
    tables: list[tuple[Match, Bot, Bot | None]] = []
    for match in {match.players: match for match in matches}.values():
        others = [*match.bots] * (match.players > 1) + ([start.at(match.players)] if start else [])
        # Loaded together, bots that differ get names that differ.
        named = load_bots([trained.at(match.players), *others], match.players)
        own, *rivals = {bot.name: bot for bot in named}.values()
        if match.players == 1:
            tables += [(match, bot, None) for bot in (own, *rivals)]
        else:
            tables += [(match, own, rival) for rival in rivals]
    with progress("Testing", games * len(tables)) as advance:
        results = [_one_against(*table, games, workers, advance) for table in tables]
    note = "The bot takes each seat in turn, against copies of one rival."
    rows, cautions = [row for row, _ in results], [caution for _, found in results for caution in found]
    counts = dict.fromkeys(match.players for match in matches if start)
    weaker_at = [count for count in counts if _is_weaker(rows, count, len(counts))]
    return ClosingMatch(Table("The match on fresh deals", note, rows), cautions, weaker_at)


def _is_weaker(match: list[Row], players: int, tests: int) -> bool:
    """Of the rows for a player count, the starting bot's is the last. Solo, the score tells more than the wins."""
    rows = [row for row in match if row["players"] == players]
    if players == 1:
        return (estimate_in(rows[0], "pp") - estimate_in(rows[-1], "pp")).interval(tests)[1] < 0
    return estimate_in(rows[-1], "win_share").interval(tests)[1] < 1 / players


def _one_against(
    match: Match, bot: Bot, rival: Bot | None, games: int, workers: Workers, advance: Advance
) -> tuple[Row, list[str]]:
    trial = match.with_bots([bot, *[rival] * (match.players - 1)] if rival else [bot])
    evidence = evidence_from(trial, games, workers, advance)
    players = evidence.tallies.players
    row: Row = {
        "players": match.players,
        "bot": bot.name,
        "against": rival.name if rival else None,
        "win_share": players.mean("win_share", "win", bot=bot.name),
        "pp": players.mean("pp", "pp", bot=bot.name),
    }
    return row, evidence.cautions
