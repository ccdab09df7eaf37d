from dataclasses import asdict
from typing import Any

from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpec, BotSpecs, load_bot
from kanbansim.paths import Location, settled
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import is_below
from kanbansim.stats.table import estimate_in
from kanbansim.storage.options import of_tune, resumable
from kanbansim.storage.store import locked_file
from kanbansim.studies.bots.tune import checked_budget, tune_bot
from kanbansim.training.bot_files import check_new_bot_file


@resumable(of_tune)
def tune(
    out: Location,
    start: BotSpec = "heuristic",
    bots: BotSpecs | None = None,
    players: int = 4,
    seed: int = 0,
    rules: Variants = None,
    *,
    set: Settings = None,
    generations: int = 60,
    population: int = 64,
    games: int = 4000,
    step: float = 0.2,
    test_games: int = 20_000,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Fit the weights of the heuristic bot `start` to a rule set, and write them to the bot file `out`.

    Each of the `generations` tries `population` candidates in `games` games. Their opponents are drawn from `bots`,
    where "self" stands for another candidate. `step` is how far the first candidates stray from `start`. The result's
    table gives the gain, measured in `test_games` games on fresh deals. After a stop, `resume=True` continues.
    """
    out = settled(out)
    check_new_bot_file(out)
    match = Match.of(players, "random", seed, rules, set)
    first = load_bot(start, match.players)
    budget = checked_budget(generations, population, games, step)
    test_games = whole_number("--test-games", test_games, 1, MOST_GAMES)
    with locked_file(out), Workers(workers, scheduler) as pool:
        gain, cautions = tune_bot(out, match, first, bots, budget, test_games, resume, pool)
    notes = match.notes + cautions
    document = {"out": str(out), "start": first.name, **asdict(budget), "gain": gain.records, "notes": notes}
    summary = f"Tuned {first.name} for {budget}"
    if any(is_below(estimate_in(row, "gain"), 0, len(gain.rows)) for row in gain.rows):
        summary += f". The result is weaker than {first.name}: keep {first.name}, or tune for longer."
    return Result(summary, document, {"gain": gain}, out, notes, printed=[(gain, ())])
