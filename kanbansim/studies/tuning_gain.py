"""The match that closes a tuning."""

from dataclasses import replace

from kanbansim.bots.loading import Bot
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Kind
from kanbansim.stats.table import Row, Table
from kanbansim.studies.playing import evidence_from


def gain_of(
    match: Match, first: Bot, tuned: Bot, pool: list[Bot | None], games: int, workers: Workers
) -> tuple[Table, list[str]]:
    """Each bot takes one seat against the same opponents, on the same deals, which tuning never saw.

    With the table come any reasons to doubt it.
    """
    rivals = [
        bot.changed(name=f"rival {number}") for number, bot in enumerate(filter(None, pool) if any(pool) else [first])
    ]
    count = match.players
    seatings = tuple(
        tuple(0 if seat == own else 1 + (turn + seat) % len(rivals) for seat in range(count))
        for turn in range(len(rivals))
        for own in range(count)
    )
    results = []
    cautions = [caution for bot in filter(None, pool) if (caution := bot.kind.caution(bot, match.rule_set))]
    with progress("Testing", 2 * games) as advance:
        for bot in (first, tuned):
            trial = replace(match, bots=(bot.changed(name="tried"), *rivals), seatings=seatings, games_a_deal=count)
            evidence = evidence_from(trial, games, workers, advance)
            results.append(evidence.tallies.players)
            cautions += evidence.cautions
    rows: list[Row] = []
    columns: dict[Kind, str] = {"win_share": "win", "pp": "pp"}
    for kind, column in columns.items():
        before, after = (sums.mean(kind, column, bot="tried") for sums in results)
        rows.append({"metric": kind, "gain": after - before, "before": before, "after": after})
    table = Table("The gain on fresh deals", "One seat against the pool's bots.", rows, signed=("gain",))
    return table, list(dict.fromkeys(cautions))
