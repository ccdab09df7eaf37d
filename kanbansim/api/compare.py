import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from kanbansim.api.results import PageOutput, Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.measures.catalogue import Patterns, listed_patterns
from kanbansim.paths import Location, settled
from kanbansim.reports.compare.report import comparison_report
from kanbansim.rules.loading import Settings, Variants, listed, load_rules
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.player_counts import Players, player_counts
from kanbansim.rules.sizes import checked_value
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import Sizes, margins_of
from kanbansim.storage.options import resumable
from kanbansim.storage.store import MANIFEST
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.compare.play import compare_matches, pairings_of
from kanbansim.studies.compare.stored_runs import compare_runs
from kanbansim.training.cma.retuning import needs_tuning

DEFAULT_GAMES = 38_400
MOST_VARIANTS = 20


@resumable()
def compare(
    variants: Variants | StoredRun | Iterable[StoredRun] = None,
    baseline: Variants | StoredRun = None,
    games: int | None = None,
    players: Players = 4,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    metrics: Patterns = (),
    retune: bool | None = None,
    margin: Sizes = None,
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Say what variants do to the game and whether to ship them, by playing each and the baseline on the same deals.

    `rules` applies to the baseline and to every variant. `set` applies only to the variants, so with no variant it
    makes one by itself. `metrics` names the measures to compare, in place of the main ones. If the variants and the
    baseline are stored runs, it compares those and plays nothing. `players` may list several counts. Learned bots first
    practise the rules if that helps them; `retune` makes every bot adapt, or none.
    """
    output = PageOutput(out, "compare", resume)
    margins, patterns = margins_of(margin), listed_patterns(metrics)
    given, bases, common, set = _arms(variants), _arms(baseline), listed(rules), checked_value(set, "--set")
    if len(given) > MOST_VARIANTS:
        raise BadInput(f"compare takes at most {MOST_VARIANTS} variants, not {len(given)}")
    if any(map(_is_run, [*bases, *given])):
        chosen = checked_value([games, players, bots, seed], "compare") != [None, 4, None, 0]
        if chosen or common or set or retune or fixed_seats:
            raise BadInput("stored runs are compared as they were played: leave out the options that say what to play")
        base, *runs = _stored_runs(bases, given)
        return output.write(comparison_report(compare_runs(base, runs, patterns, margins)))
    if not given and not set:
        raise BadInput("name at least one variant to compare, or give --set")
    games = whole_number("--games", DEFAULT_GAMES if games is None else games, 1, MOST_GAMES)
    rule_sets = [load_rules([*common, *stack], set) for stack in [[variant] for variant in given] or [bases]]
    counts = dict.fromkeys(player_counts(players))
    matches = (Match.judging(count, bots, seed, [*common, *bases], None, fixed_seats) for count in counts)
    tables = [(match, [replace(match, rule_set=rule_set) for rule_set in rule_sets]) for match in matches]
    pairings = pairings_of(tables, patterns, margins)
    needs_tuning(pairings[0].baseline, retune)  # which refuses bots that cannot adapt
    with Workers(workers, scheduler) as pool, output.folder_for_runs() as folder:
        comparison = compare_matches(pairings, games, retune, folder, output.is_folder, pool)
        return output.write(comparison_report(comparison))


def _arms(given: Any) -> list[Any]:
    return [given] if isinstance(given, StoredRun) else listed(given)


def _is_run(arm: object) -> bool:
    return isinstance(arm, StoredRun) or (isinstance(arm, str | os.PathLike) and (settled(arm) / MANIFEST).is_file())


def _stored_runs(bases: list[Any], variants: list[Any]) -> list[StoredRun]:
    given = [*bases, *variants]
    if not all(map(_is_run, given)) or len(given) < 2 or len(bases) > 1:
        odd = next((f"; {arm} is not a run's folder" for arm in given if not _is_run(arm)), "")
        raise BadInput(f"to compare stored runs, give a baseline run and at least one other{odd}")
    return [arm if isinstance(arm, StoredRun) else StoredRun(arm) for arm in given]
