"""Playing what `balance` planned into its run's folder: the games, the experiments and the reruns."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from kanbansim.errors import BadInput
from kanbansim.rules.phrases import listing
from kanbansim.simulation.match import MOST_SEED, Match
from kanbansim.simulation.progress import say
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evidence import LEVELLED, OUTSIDERS, OUTSIDERS_LEVELLED, PLAYERS, Evidence, RunEvidence
from kanbansim.stats.experiments import ASSIGNED_SPACES
from kanbansim.stats.measures import final_goals, gains, seats
from kanbansim.stats.measures.family import with_rivals
from kanbansim.stats.measures.games import ending
from kanbansim.stats.panel import is_mostly_disagreement
from kanbansim.stats.seat_verdict import bonus_to_try, present_bonus
from kanbansim.stats.tallies import CORE_TABLES
from kanbansim.storage.manifest import Series
from kanbansim.storage.store import RERUNS
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import RunWriter, as_begun, check_resumable, games_asked_for, open_run
from kanbansim.studies.branching import Branching, Subject
from kanbansim.studies.sizes import Sizes, sizes_by_kind
from kanbansim.studies.study import AWARD_SHARE, SEATS_SHARE, Rerun, Study, scaled

# The least and the most in one round towards a precision. A small run's widths are rough, and a panel's may not shrink.
_GROWTH, _PANEL_GROWTH = (1, 16), (1.5, 4)
_NO_LONGER_PLAYED = ["levelled_picks"]  # an experiment that a run of release 7b72370 may have been stopped in

# By kind of measure: the figures that --precision narrows, which are one table of the report.
_Narrowed = dict[str, Callable[[Evidence], list[Estimate]]]
_OF_GAMES: _Narrowed = {
    "win_share": lambda evidence: [seats.of_seat(evidence, seat)["win_share"] for seat in seats.seats(evidence)],
    "pp": lambda evidence: list(final_goals.payouts(evidence).values()),
    "rate": lambda evidence: [final_goals.met(evidence, *each)["met"] for each in final_goals.achievements(evidence)],
    "days": lambda evidence: [ending(evidence)["days.mean"]],
}
_OF_AWARDS: _Narrowed = {
    "pp": lambda evidence: [gains.award_worth(evidence, kind)["value_pp"] for kind in gains.awards_tried(evidence)]
}


@dataclass(frozen=True)
class Precision:
    widths: dict[str, float]  # by kind of measure: how far an interval may reach to either side
    most_games: int

    def reach(self, narrowed: _Narrowed, writer: RunWriter, series: Series, play: Callable[[int], None]) -> None:
        """Play more of a series until its intervals are narrow enough."""
        kinds = [kind for kind in self.widths if kind in narrowed]
        while kinds:
            evidence = _evidence(writer)
            wide = [each for kind in kinds for each in _too_wide(narrowed[kind](evidence), self.widths[kind])]
            if not wide:
                return
            width = f"with intervals up to {max(excess for excess, _ in wide):.1f} times as wide as --precision asks"
            helped = [excess for excess, estimate in wide if not is_mostly_disagreement(estimate)]
            if not helped:
                say(
                    f"Stopped at {series.games:,} games, {width}. That width is the members' disagreement, which no "
                    "number of games removes: only more members could narrow it."
                )
                return
            if series.games >= self.most_games:
                say(f"Stopped at --games {self.most_games:,}, {width}.")
                return
            least, most = _PANEL_GROWTH if evidence.members else _GROWTH
            play(min(self.most_games, math.ceil(series.games * min(most, max(least, 1.05 * max(helped) ** 2)))))


def widths_of(precision: Sizes) -> dict[str, float]:
    widths = sizes_by_kind("--precision", precision)
    if not set(widths) <= set(_OF_GAMES):
        raise BadInput(f"--precision applies to {listing(_OF_GAMES)}")
    return widths


def _too_wide(estimates: list[Estimate], width: float) -> list[tuple[float, Estimate]]:
    """Those that reach further than `width`, when their intervals hold all at once, and by how many times."""
    measured = [estimate for estimate in estimates if estimate.count]
    excesses = ((high - low) / 2 / width for low, high in (each.interval(len(measured)) for each in measured))
    return [(excess, estimate) for excess, estimate in zip(excesses, measured, strict=True) if excess > 1]


def _evidence(writer: RunWriter) -> RunEvidence:
    return RunEvidence(StoredRun(writer.folder), CORE_TABLES)


def check_reruns(study: Study, folder: Path) -> None:
    """Refuse any rerun already in the folder that cannot be resumed."""
    for rerun in study.reruns:
        check_resumable(folder / RERUNS / rerun.name, rerun.match)


def play_study(study: Study, writer: RunWriter, games: int, precision: Precision, margins: Margins) -> None:
    writer.play(games)
    precision.reach(_OF_GAMES, writer, writer.manifest, writer.play)
    for name, (experiment, share) in study.experiments.items():
        writer.experiment(name, experiment, scaled(writer.manifest.games, share))
    if "awards" in study.experiments:
        more_awards = partial(writer.experiment, "awards", study.experiments["awards"][0])
        precision.reach(_OF_AWARDS, writer, writer.manifest.experiments["awards"], more_awards)
    for rerun in study.reruns:
        _play_rerun(rerun, writer)
    base = _evidence(writer)
    _try_bonus(study.match, base, base, writer, margins)
    for rerun in study.reruns:
        if rerun.name.startswith(PLAYERS):
            _try_bonus(rerun.match, base.reruns[rerun.name], base, writer, margins)
    writer.end_early(_NO_LONGER_PLAYED)


def _play_rerun(rerun: Rerun, writer: RunWriter) -> None:
    games = scaled(writer.manifest.games, rerun.share)
    folder = writer.add_rerun(rerun.name, rerun.description)
    games = max(games, games_asked_for(None, folder, True, games))
    match = as_begun(rerun.match, folder, bots_are_named=not rerun.name.startswith(OUTSIDERS))
    with open_run(match, games, folder, True, writer.workers) as inner:
        inner.play(games, f"Rerun with {rerun.description}")
        if rerun.with_awards:
            inner.experiment("awards", Branching(match, Subject.AWARDS), scaled(games, AWARD_SHARE))
        inner.end_early([ASSIGNED_SPACES.experiment, *_NO_LONGER_PLAYED])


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


def duration(study: Study, games: int, pool: Workers) -> timedelta:
    trial = math.ceil(1000 * pool.count / study.match.cost)
    started = time.monotonic()
    pool.play(study.match, 0, trial)
    seconds = (time.monotonic() - started) / (trial * study.match.cost) * study.cost(games)
    return timedelta(seconds=round(seconds, -1 if seconds > 60 else 0))
