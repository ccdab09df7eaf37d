"""Playing what `balance` planned into its run's folder: the games, the experiments and the reruns."""

import math
import time
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from kanbansim.experiments.awards_and_garages import Awards
from kanbansim.experiments.experiment import declared_experiments, scaled
from kanbansim.measures.evidence import LEVELLED, OUTSIDERS, OUTSIDERS_LEVELLED, PLAYERS, Evidence, RunEvidence
from kanbansim.measures.family import with_rivals
from kanbansim.measures.seat_verdict import bonus_to_try, present_bonus
from kanbansim.measures.tallies import CORE_TABLES
from kanbansim.simulation.columns import MOST_GAMES, MOST_SEED
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import say
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Margins
from kanbansim.storage.store import RERUNS
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import RunWriter, as_begun, check_resumable, games_asked_for, open_run
from kanbansim.studies.balance.plan import SEATS_SHARE, Plan, Rerun, plan_of
from kanbansim.studies.balance.precision import OF_AWARDS, OF_GAMES, Precision

# The work of a default run, in games of heuristic bots. A panel's is less, since it has more experiments.
_DEFAULT_COST, _PANEL_COST = 360_000, 90_000
FIRST_LOOK = 24_000  # on the way to a precision


def _evidence(writer: RunWriter) -> RunEvidence:
    return RunEvidence(StoredRun(writer.folder), CORE_TABLES)


def balance_run(
    match: Match,
    games: int | None,
    out: Path | None,
    thorough: bool,
    focus: str | None,
    widths: dict[str, float],
    margins: Margins,
    resume: bool,
    pool: Workers,
) -> Path:
    """Returns the run's folder. With `widths`, `games` is the most that may be played."""
    usual = FIRST_LOOK if widths else _PANEL_COST if match.members else _DEFAULT_COST
    default = math.ceil(usual / max(1, match.cost))
    precision = Precision(widths, games or MOST_GAMES)
    games = games_asked_for(None if widths else games, out, resume, min(default, precision.most_games))
    plan = plan_of(match, thorough, focus)
    if resume and out is not None:  # whatever would be refused later is refused before anything changes
        for rerun in plan.reruns:
            check_resumable(out / RERUNS / rerun.name, rerun.match)
    with open_run(plan.match, games, out, resume, pool, [job for job, _ in plan.experiments]) as writer:
        if thorough:
            duration = _duration(plan, games, pool)
            say(f"This will take about {duration}. If it is stopped, add --resume --out {writer.folder}")
        with writer.more_planned():
            _play(plan, writer, games, precision, margins)
    return writer.folder


def _play(plan: Plan, writer: RunWriter, games: int, precision: Precision, margins: Margins) -> None:
    measure = partial(_evidence, writer)
    writer.play(games)
    precision.reach(OF_GAMES, measure, writer.manifest, writer.play)
    for job, share in plan.experiments:
        writer.experiment(job, scaled(writer.manifest.games, share))
        if isinstance(job, Awards):
            precision.reach(OF_AWARDS, measure, writer.manifest.experiments[job.name], partial(writer.experiment, job))
    for rerun in plan.reruns:
        _play_rerun(rerun, writer)
    base = _evidence(writer)
    _try_bonus(plan.match, base, base, writer, margins)
    for rerun in plan.reruns:
        if rerun.name.startswith(PLAYERS):
            _try_bonus(rerun.match, base.reruns[rerun.name], base, writer, margins)
    writer.end_all_but(kind.name for kind in declared_experiments())


def _play_rerun(rerun: Rerun, writer: RunWriter) -> None:
    games = scaled(writer.manifest.games, rerun.share)
    folder = writer.add_rerun(rerun.name, rerun.description)
    games = max(games, games_asked_for(None, folder, True, games))
    match = as_begun(rerun.match, folder, bots_are_named=not rerun.name.startswith(OUTSIDERS))
    with open_run(match, games, folder, True, writer.workers) as inner:
        inner.play(games, f"Rerun with {rerun.description}")
        if rerun.with_awards:
            inner.experiment(Awards(match), scaled(games, Awards.share))
        inner.end_all_but([Awards.name])


def _try_bonus(match: Match, evidence: Evidence, base: RunEvidence, writer: RunWriter, margins: Margins) -> None:
    """On fresh deals, which owe nothing to the games that suggested it. A resumed run keeps the bonus that it began."""
    if not with_rivals(evidence):
        return
    name, players = f"{LEVELLED}-{match.players}", f"{match.players} players"
    begun = base.reruns.get(name)
    if not (bonus := present_bonus(begun) if begun else bonus_to_try(evidence, margins)):
        writer.manifest.reruns.pop(name, None)  # it may have been stopped before its first game
        return
    fresh = replace(match, seed=(match.seed + 1) % MOST_SEED)
    setting, described = {"setup.seat_bonus": match.rule_set.setup.seat_bonus_with(bonus)}, f"a seat bonus of {bonus}"
    tables = {LEVELLED: (f"{described} for {players}", fresh.with_settings(setting))}
    if evidence.is_mixed_panel and (outsiders := fresh.at_outsiders_table()):
        tables[OUTSIDERS] = f"outsiders for {players}", outsiders
        tables[OUTSIDERS_LEVELLED] = f"outsiders and {described} for {players}", outsiders.with_settings(setting)
    for kind, (description, table) in tables.items():
        _play_rerun(Rerun(f"{kind}-{match.players}", description, table, SEATS_SHARE, False), writer)


def _duration(plan: Plan, games: int, pool: Workers) -> timedelta:
    trial = math.ceil(1000 * pool.count / plan.match.cost)
    started = time.monotonic()
    pool.play(plan.match, 0, trial)
    seconds = (time.monotonic() - started) / (trial * plan.match.cost) * plan.cost(games)
    return timedelta(seconds=round(seconds, -1 if seconds > 60 else 0))
