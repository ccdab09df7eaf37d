import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from kanbansim.api.results import Location, Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.reports.junit import check_junit_path, write_junit
from kanbansim.rules.loading import Settings, Variants, listed
from kanbansim.simulation.match import MOST_GAMES, Match, whole_number
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import SHARES, Estimate, side_of
from kanbansim.stats.measures import MEDIAN_DAYS, level, matching, measures, median_days
from kanbansim.stats.table import Row, Table, shown
from kanbansim.stats.tallies import Tallies
from kanbansim.studies.playing import empty_tallies, play_into
from kanbansim.studies.suite import BASELINE_DIGITS, Baseline, Case, load_suite, read_baselines, write_baselines

DEFAULT_GAMES = 20_000
VERDICTS = {"inside": "passed", "outside": "failed", "across": "inconclusive"}


@dataclass(frozen=True)
class _Rule:
    metric: str
    least: float
    most: float
    is_drift: bool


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
    """Run a suite. `result.document["verdict"]` is passed, failed or inconclusive.

    `rules` and `set` are laid over every case, and the other options replace the suite's own.
    """
    path = Path(suite)
    loaded = load_suite(path)
    if junit is not None:
        check_junit_path(Path(junit))
    plans = []
    for case in loaded.cases:
        try:
            match = Match.of(
                _first(players, case.players, 4),
                _first(bots, case.bots),
                _first(seed, case.seed, 0),
                case.rules,
                case.set,
            )
            match = match.with_variants(listed(rules), set)
            plans.append(
                (
                    case,
                    match,
                    whole_number("--games", _first(games, case.games, DEFAULT_GAMES), 1, MOST_GAMES),
                    list(_rules(case, match)),
                )
            )
        except BadInput as error:
            raise BadInput(f"{path}: case {case.name!r}: {error}") from None
    drifting = [(case, rule) for case, _, _, wanted in plans for rule in wanted if rule.is_drift]
    needed = bool(drifting) and (not update or loaded.baselines.exists())  # an update replaces only a file that is ours
    baselines = read_baselines(loaded.baselines) if needed else {}
    for case, _ in () if update else drifting:
        if case.name not in baselines:
            raise BadInput(f"{loaded.baselines}: has no baseline for the case {case.name!r}; --update writes it")

    with Workers(workers, scheduler) as pool:
        plans[0][1].play(0, 0)
        with progress("Checking", sum(count for _, _, count, _ in plans)) as advance:
            played = {
                case.name: play_into(empty_tallies(match), match, range(count), pool, advance)
                for case, match, count, _ in plans
            }
    if update and drifting:
        write_baselines(
            loaded.baselines, {name: (f"{tallies.digest:016x}", measures(tallies)) for name, tallies in played.items()}
        )
        baselines = read_baselines(loaded.baselines)

    tests = sum(len(wanted) for _, _, _, wanted in plans)
    rows = [
        row
        for case, _, _, wanted in plans
        for row in _judge(case.name, wanted, played[case.name], baselines.get(case.name), tests)
    ]
    table = Table(loaded.name, "", rows, tests)
    verdicts = [row["verdict"] for row in rows]
    verdict = next((word for word in ("failed", "inconclusive") if word in verdicts), "passed")
    summary = ", ".join(f"{verdicts.count(word)} {word}" for word in VERDICTS.values())
    if junit is not None:
        write_junit(Path(junit), loaded.name, table.records)
    notes = [f"Wrote the baselines to {loaded.baselines}."] if update and drifting else []
    notes += dict.fromkeys(note for _, match, _, _ in plans for note in match.notes)
    return Result(
        f"{loaded.name}: {summary}",
        {"suite": loaded.name, "verdict": verdict, "checks": table.records},
        {"checks": table},
        notes=notes,
    )


def _first(*choices: Any) -> Any:
    return next(choice for choice in choices if choice is not None)


def _measures(tallies: Tallies) -> dict[str, Estimate]:
    return measures(tallies) | {MEDIAN_DAYS: median_days(tallies)}


def _rules(case: Case, match: Match) -> Iterator[_Rule]:
    known = _measures(empty_tallies(match))
    for each in case.checks:
        for name in (name for pattern in each.metric for name in matching(pattern, list(known))):
            least, most, drift = (
                None if written is None else level(written, known[name].kind, f"{name}: {key}")
                for key, written in (("at_least", each.at_least), ("at_most", each.at_most), ("drift", each.drift))
            )
            if least is not None or most is not None:
                if _first(least, -math.inf) > _first(most, math.inf):
                    raise BadInput(f"{name}: at_least is above at_most")
                yield _Rule(name, _first(least, -math.inf), _first(most, math.inf), False)
            if drift is not None and name in each.metric and name == MEDIAN_DAYS:
                raise BadInput(f"{MEDIAN_DAYS} moves in whole days, so it takes bounds only; use days.mean for drift")
            if drift is not None and drift < 0:
                raise BadInput(f"{name}: drift should not be negative")
            if drift is not None and name != MEDIAN_DAYS:
                yield _Rule(name, -drift, drift, True)


def _as_written(kind: str, is_difference: bool, number: float) -> str:
    """With all its digits, so that a bound reads as in the suite."""
    return f"{number * 100:g}{' pts' if is_difference else '%'}" if kind in SHARES else f"{number:g}"


def _judge(case: str, wanted: list[_Rule], tallies: Tallies, baseline: Baseline | None, tests: int) -> Iterator[Row]:
    found = _measures(tallies)
    for rule in wanted:
        estimate = found[rule.metric]
        if rule.is_drift and baseline:
            if baseline.digest == f"{tallies.digest:016x}":  # the very same games, so no luck is in the difference
                stored = baseline.metrics[rule.metric].value if rule.metric in baseline.metrics else math.nan
                estimate = replace(estimate * 0.0, value=round(estimate.value, BASELINE_DIGITS) - stored, is_exact=True)
            elif rule.metric in baseline.metrics:
                estimate = estimate.minus_unpaired(baseline.estimate(rule.metric, estimate.kind))
            else:
                estimate = replace(estimate, value=math.nan, count=0, deals=0)

        number = partial(_as_written, estimate.kind, rule.is_drift)
        bounds = [
            f"{word} {number(bound)}"
            for word, bound in (("at least", rule.least), ("at most", rule.most))
            if math.isfinite(bound)
        ]
        must = f"drift within ±{number(rule.most)}" if rule.is_drift else " and ".join(bounds)
        value, interval = shown(estimate, estimate.interval(tests), rule.is_drift)
        excess = max(estimate.value - rule.most, rule.least - estimate.value, 0.0) if estimate.count else None
        beyond = f", beyond it by {_as_written(estimate.kind, True, float(f'{excess:.3g}'))}" if excess else ""
        yield {
            "case": case,
            "metric": rule.metric,
            "must": must,
            "value": estimate,
            "excess": excess,
            "verdict": VERDICTS[side_of(estimate, rule.least, rule.most, tests)],
            "message": (
                f"{rule.metric} {'moved' if rule.is_drift else 'is'} {value} ({interval or 'not measured'}); wanted "
                f"{must}{beyond}"
            ),
        }
