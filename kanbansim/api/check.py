from typing import Any, TypeVar

from kanbansim.api.results import Result
from kanbansim.bots.loading import BotSpecs, split_specs
from kanbansim.errors import BadInput
from kanbansim.paths import Location, settled
from kanbansim.reports.junit import check_junit_path, write_junit
from kanbansim.rules.loading import Settings, Variants, listed
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.studies.check.cases import VERDICTS, CaseCheck, check_cases
from kanbansim.studies.check.suite import load_suite

T = TypeVar("T")

DEFAULT_GAMES = 20_000


def check(
    suite: Location,
    games: int | None = None,
    players: int | None = None,
    bots: BotSpecs | None = None,
    seed: int | None = None,
    rules: Variants = None,
    *,
    set: Settings = None,
    update: bool = False,
    junit: Location | None = None,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Play each case of a suite file, and check its figures against the suite's bounds and baselines.

    `result.document["verdict"]` is "passed", "failed" or "inconclusive", and `result.table()` has a row for each check.
    `rules` and `set` apply on top of every case. `games`, `players`, `bots` and `seed` replace the suite's own.
    `update` rewrites the baselines from these games, and `junit` names a file to write the results to as JUnit XML.
    """
    path, junit = settled(suite), None if junit is None else settled(junit)
    loaded = load_suite(path)
    if junit is not None:
        check_junit_path(junit)
    cases = []
    for case in loaded.cases:
        try:
            table = _first(players, case.players, 4), _first(bots, case.bots), _first(seed, case.seed, 0)
            match = Match.of(*table, case.rules, case.set).with_variants(listed(rules), set)
            count = whole_number("--games", _first(games, case.games, DEFAULT_GAMES), 1, MOST_GAMES)
            is_other = players not in (None, case.players or 4) or (bots is not None and split_specs(bots) != case.bots)
            cases.append(CaseCheck(case, match, count, is_other))
        except BadInput as error:
            raise BadInput(f"{path}: case {case.name!r}: {error}") from None
    if not any(case.rules for case in cases):
        raise BadInput(f"{path}: checks nothing: no metric names a measure that its check applies to")
    with Workers(workers, scheduler) as pool:
        checks, notes = check_cases(loaded.name, cases, loaded.baselines, update, pool)
    if junit is not None:
        write_junit(junit, loaded.name, checks.records)
    verdicts = [row["verdict"] for row in checks.rows]
    verdict = next((word for word in ("failed", "inconclusive") if word in verdicts), "passed")
    summary = ", ".join(f"{verdicts.count(word)} {word}" for word in VERDICTS.values())
    document = {"suite": loaded.name, "verdict": verdict, "checks": checks.records, "notes": notes}
    return Result(f"{loaded.name}: {summary}", document, {"checks": checks}, notes=notes)


def _first(*choices: T | None) -> T:
    return next(choice for choice in choices if choice is not None)
