"""Playing a suite's cases, and judging their measures against its bounds and baselines."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import Totals
from kanbansim.measures.catalogue import Catalogue
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Measure
from kanbansim.measures.games import MEDIAN_DAYS
from kanbansim.rules.phrases import amount
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import SHARES, Estimate, Kind, side_of, unmeasured
from kanbansim.stats.margins import level
from kanbansim.stats.table import Row, Table, shown
from kanbansim.studies.check.baselines import BASELINE_DIGITS, Baseline, WhoPlayed, read_baselines, write_baselines
from kanbansim.studies.check.suite import Case, Check
from kanbansim.studies.unstored_games import PlayedEvidence, blank_evidence

VERDICTS = {"inside": "passed", "outside": "failed", "across": "inconclusive"}
MOST_RULES = 10_000  # in one case, once its wildcards are spelled out


@dataclass(frozen=True)
class _Rule:
    measure: Measure
    least: float
    most: float
    is_drift: bool

    @property
    def must(self) -> str:
        number = partial(_as_written, self.measure.blank.kind, self.is_difference)
        if self.is_drift:
            return f"drift within ±{number(self.most)}"
        bounds = (("at least", self.least), ("at most", self.most))
        return " and ".join(f"{words} {number(bound)}" for words, bound in bounds if math.isfinite(bound))

    @property
    def is_difference(self) -> bool:
        blank = self.measure.blank
        return self.is_drift or (blank.kind in SHARES and not blank.is_proportion)


def _as_written(kind: Kind, is_difference: bool, number: float) -> str:
    """With all its digits, so that a bound reads as in the suite."""
    return f"{number * 100:g}{' pts' if is_difference else '%'}" if kind in SHARES else f"{number:g}"


def _rules_of(check: Check, measure: Measure) -> Iterator[_Rule]:
    name = measure.name
    least, most, drift = (
        absent if written is None else level(written, measure.blank, f"{name}: {key}")
        for key, written, absent in (
            ("at_least", check.at_least, -math.inf),
            ("at_most", check.at_most, math.inf),
            ("drift", check.drift, math.inf),
        )
    )
    if least > most:
        raise BadInput(f"{name}: at_least is above at_most")
    if drift < 0:
        raise BadInput(f"{name}: drift should not be negative")
    if math.isfinite(least) or math.isfinite(most):
        yield _Rule(measure, least, most, False)
    if math.isfinite(drift) and name != MEDIAN_DAYS:
        yield _Rule(measure, -drift, drift, True)
    elif math.isfinite(drift) and name in check.metric:  # a wildcard passes over it
        raise BadInput(f"{MEDIAN_DAYS} moves in whole days, so it takes bounds only; use days.mean for drift")


class CaseCheck:
    """Making one checks all that the case asks, and plays nothing."""

    def __init__(self, case: Case, match: Match, games: int, has_other_table: bool = False) -> None:
        """With `has_other_table`, options have replaced the case's own players or bots."""
        self.name, self.games, self._has_other_table = case.name, games, has_other_table
        self._catalogue = Catalogue(blank_evidence(match), also_main=[MEDIAN_DAYS])
        self.rules: list[_Rule] = []
        self._idle_checks = 0
        for check in case.checks:
            before = len(self.rules)
            for pattern in check.metric:
                self.rules += [rule for each in self._catalogue.matching(pattern) for rule in _rules_of(check, each)]
                if len(self.rules) > MOST_RULES:
                    raise BadInput(f"checks more than the limit of {MOST_RULES:,} figures")
            self._idle_checks += len(self.rules) == before
        self.evidence = PlayedEvidence(match, (rule.measure.family.needs for rule in self.rules))

    @property
    def has_drift(self) -> bool:
        return any(rule.is_drift for rule in self.rules)

    @property
    def notes(self) -> list[str]:
        idle = [f"{self._idle_checks} of its checks name no measure that they can check."] * bool(self._idle_checks)
        return self.evidence.match.notes + [f"{self.name}: {note}" for note in (*idle, *self.evidence.cautions)]

    @property
    def digest(self) -> str:
        return f"{self.evidence.tallies.digest:016x}"

    def check_is_like(self, baseline: Baseline, path: Path) -> None:
        """Drift from what other bots did says nothing of the rules."""
        then, now = baseline.played, WhoPlayed.of(self.evidence.match)
        if then is None and self._has_other_table:
            cause = "does not say who played it, so --bots and --players cannot replace the suite's own"
        elif then is None or then.identity == now.identity:
            return
        elif (then.players, then.bots) == (now.players, now.bots):
            cause = f"was played by {then.bots:.200}, which has changed since"
        else:
            cause = f"had {amount(then.players, 'player')} and {then.bots:.200}, not {now.players} and {now.bots:.200}"
        raise BadInput(f"{path}: the baseline of {self.name!r} {cause}; --update writes new ones")

    def figures_to_keep(self) -> dict[str, Estimate]:
        """The main ones too, so that a suite can come to check their drift without an update."""
        kept = [*self._catalogue.main, *(rule.measure for rule in self.rules if rule.is_drift)]
        return {measure.name: measure.of(self.evidence) for measure in kept if measure.name != MEDIAN_DAYS}

    def judge(self, evidence: Evidence, baseline: Baseline | None, tests: int) -> Iterator[Row]:
        for rule in self.rules:
            name, estimate = rule.measure.name, rule.measure.of(evidence)
            advice = ""
            if rule.is_drift and baseline:
                if estimate.count and name not in baseline.metrics:
                    advice = "; the baselines lack it, and --update writes them"
                estimate = self._drift(rule.measure, estimate, baseline)
            value, interval = shown(estimate, estimate.interval(tests), rule.is_difference)
            excess = max(estimate.value - rule.most, rule.least - estimate.value, 0.0) if estimate.count else None
            side, beyond = side_of(estimate, rule.least, rule.most, tests), ""
            if side == "across":
                beyond = ", which these games cannot settle"
            elif excess:
                beyond = f", beyond it by {_as_written(estimate.kind, True, float(f'{excess:.3g}'))}"
            yield {
                "case": self.name,
                "metric": name,
                "must": rule.must,
                "value": estimate,
                "excess": excess,
                "verdict": VERDICTS[side],
                "message": (
                    f"{name} {'moved' if rule.is_drift else 'is'} {value} ({interval or 'not measured'}); wanted "
                    f"{rule.must}{beyond}{advice}"
                ),
            }

    def _drift(self, measure: Measure, now: Estimate, baseline: Baseline) -> Estimate:
        if measure.name not in baseline.metrics:
            return unmeasured(now.kind)
        then = baseline.estimate(measure.name, now.kind)
        moved = round(now.value, BASELINE_DIGITS) - then.value
        # The very same games leave no luck in the difference. But the digest does not cover an experiment's games.
        if baseline.digest == self.digest and not (moved and isinstance(measure.family.needs, Totals)):
            return replace(now * 0.0, value=moved, is_exact=True)
        return now.minus_unpaired(then)


def check_cases(
    name: str, cases: list[CaseCheck], baselines_file: Path, update: bool, pool: Workers
) -> tuple[Table, list[str]]:
    """A row for each rule of each case, and notes."""
    drifting = [case.name for case in cases if case.has_drift]
    # An update replaces only a file that is ours.
    baselines = read_baselines(baselines_file) if drifting and (not update or baselines_file.exists()) else {}
    if not update and (missing := [case for case in drifting if case not in baselines]):
        raise BadInput(f"{baselines_file}: has no baseline for the case {missing[0]!r}; --update writes it")
    for case in cases:
        if case.has_drift and not update:
            case.check_is_like(baselines[case.name], baselines_file)
    if update and drifting and not baselines_file.parent.is_dir():
        raise BadInput(f"{baselines_file.parent}: no such folder")
    cases[0].evidence.match.play(0, 0)  # compile before the progress is timed
    with progress("Checking", sum(case.evidence.work(case.games) for case in cases)) as advance:
        for case in cases:
            case.evidence.play_up_to(case.games, pool, advance)
    notes = []
    if update and drifting:
        for case in cases:  # any other cases stay, since they may be another suite's
            baselines[case.name] = Baseline.of(case.digest, WhoPlayed.of(case.evidence.match), case.figures_to_keep())
        write_baselines(baselines_file, baselines)
        notes.append(f"Wrote the baselines to {baselines_file}.")
    notes += dict.fromkeys(note for case in cases for note in case.notes)
    tests = sum(len(case.rules) for case in cases)
    rows = [row for case in cases for row in case.judge(case.evidence, baselines.get(case.name), tests)]
    return Table(name, "", rows, tests), notes
