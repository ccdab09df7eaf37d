from functools import partial
from typing import Any

from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpec, BotSpecs
from kanbansim.errors import BadInput
from kanbansim.paths import Location, settled, shortened
from kanbansim.reports.figures import Charts, learning_curve
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import share_of, whole_number
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.player_counts import Players, player_counts
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.polars_after_fork import check_polars_works
from kanbansim.simulation.workers import Workers
from kanbansim.storage.options import of_train, resumable
from kanbansim.storage.store import locked_file
from kanbansim.studies.bots.train import closing_match, opponents_matches, other_tables, starting_bot
from kanbansim.training.ppo.curriculum import WITH_OPPONENTS, Curriculum, for_practice
from kanbansim.training.ppo.training import NetworkTraining

DEFAULT_GAMES = 50_000


@resumable(of_train)
def train(
    out: Location,
    start: BotSpec | None = "learned",
    against: BotSpec | None = None,
    games: int | None = None,
    players: Players = 4,
    seed: int = 0,
    rules: Variants = None,
    *,
    set: Settings = None,
    bots: BotSpecs | None = None,
    variety: float = 0.0,
    test_games: int = 4000,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Train a learned bot by letting it practise, and then test it on deals that it has not seen.

    It writes a bot file to `out`, with the network and the learning curve beside it. It goes on from the bot `start`,
    or from nothing if that is None. It plays against itself, or with `bots`, against those in half of its games. With
    `against`, all its games are against that one bot. `players` may list several counts. `variety` is the share of the
    games that get random house rules. After a stop, `resume=True` continues the training.
    """
    if against is not None and bots is not None:
        raise BadInput("--against and --bots cannot be combined: --against names the only opponent")
    games = None if games is None else whole_number("--games", games, 1, MOST_GAMES)
    test_games, counts = whole_number("--test-games", test_games, 1, MOST_GAMES), player_counts(players)
    opponents = [against] if against is not None else "heuristic" if bots is None else bots
    matches, first = opponents_matches(counts, opponents, seed, rules, set), starting_bot(start, max(counts))
    share, with_opponents = share_of("--variety", variety), 0.0 if bots is None else WITH_OPPONENTS
    curriculum = Curriculum(for_practice(matches), games or DEFAULT_GAMES, share, against is not None, with_opponents)
    training = NetworkTraining(settled(out), curriculum, first)
    check_polars_works()  # now, and not in the match after all the training
    with locked_file(training.files.bot), Workers(workers, scheduler) as pool:
        training.restore(resume, games)
        training.run(pool)
        match, cautions, weaker_at = closing_match(
            [*matches, *other_tables(matches, first)], training.bot(), first, test_games, pool
        )
        training.write()
    files, curve = training.files, training.curve.table
    doubts = list(dict.fromkeys([*(note for each in matches for note in each.notes + each.cautions), *cautions]))
    document = {
        "out": str(files.bot),
        "network": str(files.network),
        "curve_file": str(files.curve),
        "start": first.name if first else "none",
        "games": curriculum.games,
        "players": counts,
        "weaker_at": weaker_at,
        "notes": doubts,
        "match": match.records,
        "curve": curve.records,
    }
    summary = f"Trained from {first.name if first else 'nothing'} for {amount(curriculum.games, 'game')}"
    if first and weaker_at:
        where = listing("in the solo game" if count == 1 else f"with {count} players" for count in weaker_at)
        summary += f". The result is weaker than {first.name} {where}: keep {first.name}, or train for longer."
    notes = [*doubts, f"The learning curve is in {shortened(files.curve)}."]
    charts: Charts = {"curve": partial(learning_curve, curve)}
    return Result(summary, document, {"match": match, "curve": curve}, files.bot, notes, charts, printed=[(match, ())])
