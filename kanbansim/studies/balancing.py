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
from kanbansim.simulation.match import MOST_SEED
from kanbansim.simulation.progress import say
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.evidence import LEVELLED, PLAYERS, Evidence, RunEvidence
from kanbansim.stats.experiments import ASSIGNED_SPACES, LEVELLED_PICKS
from kanbansim.stats.levelling import levelling_bonus
from kanbansim.stats.measures import final_goals, gains, seats
from kanbansim.stats.measures.assignments import space_worths
from kanbansim.stats.measures.games import ending
from kanbansim.stats.panel import is_mostly_disagreement
from kanbansim.stats.seat_verdict import has_picks, present_bonus, seat_bonus
from kanbansim.stats.tallies import CORE_TABLES
from kanbansim.storage.manifest import Series
from kanbansim.storage.store import MANIFEST, RERUNS
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import RunWriter, check_resumable, games_asked_for, open_run
from kanbansim.studies.assigning import LevelledPicks
from kanbansim.studies.branching import Branching, Subject
from kanbansim.studies.sizes import Sizes, sizes_by_kind
from kanbansim.studies.study import AWARD_SHARE, LEVELLED_SHARE, Rerun, Study, assigning, scaled

# The least and the most in one round towards a precision. A small run's widths are rough, and a panel's may not shrink.
_GROWTH, _PANEL_GROWTH = (1, 16), (1.5, 4)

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
    if ASSIGNED_SPACES.experiment in study.experiments:
        _confirm_bonus(writer, margins)
    for rerun in study.reruns:
        _play_rerun(rerun, writer, margins)
    if study.levels_seats:
        _level_seats(study, writer, margins)


def _confirm_bonus(writer: RunWriter, margins: Margins) -> None:
    """A run that is resumed goes on with the bonus and the picks that it began to try."""
    evidence = _evidence(writer)
    bonus, worths = seat_bonus(evidence, margins), space_worths(evidence)
    if bonus == present_bonus(evidence) or not has_picks(evidence) or evidence.is_mostly_cut_off:
        return
    best = [list(worths.picks(member)) for member in range(len(evidence.members))]
    picks = evidence.details(LEVELLED_PICKS).get("picks", best)
    job = LevelledPicks(writer.match, picks, bonus)
    if not isinstance(picks, list) or not job.is_sound:
        raise BadInput(f"{writer.folder / MANIFEST}: damaged: the picks of its experiment on the seat bonus")
    writer.experiment(LEVELLED_PICKS.experiment, job, scaled(writer.manifest.games, LEVELLED_SHARE))


def _play_rerun(rerun: Rerun, writer: RunWriter, margins: Margins) -> None:
    games = scaled(writer.manifest.games, rerun.share)
    folder = writer.add_rerun(rerun.name, rerun.description)
    games = max(games, games_asked_for(None, folder, True, games))
    with open_run(rerun.match, games, folder, True, writer.workers) as inner:
        inner.play(games, f"Rerun with {rerun.description}")
        if rerun.with_awards:
            inner.experiment("awards", Branching(rerun.match, Subject.AWARDS), scaled(games, AWARD_SHARE))
        if rerun.settles_seats:
            for name, (experiment, share) in assigning(rerun.match).items():
                inner.experiment(name, experiment, scaled(games, share))
            _confirm_bonus(inner, margins)


def _level_seats(study: Study, writer: RunWriter, margins: Margins) -> None:
    """On fresh deals, so that the check owes nothing to the games that suggested the bonus."""
    base = _evidence(writer)
    counts = [
        (study.match, base),
        *((rerun.match, base.reruns[rerun.name]) for rerun in study.reruns if rerun.name.startswith(PLAYERS)),
    ]
    for match, evidence in counts:
        name = f"{LEVELLED}-{match.players}"
        begun = base.reruns.get(name)
        bonus = begun.rule_set.setup.seat_pp[: match.players] if begun else levelling_bonus(evidence.tallies)
        with_bonus = match.with_settings({"setup.seat_bonus": match.rule_set.setup.seat_bonus_with(bonus)})
        levelled = replace(with_bonus, seed=(match.seed + 1) % MOST_SEED)
        description = f"a seat bonus of {bonus} for {match.players} players"
        _play_rerun(Rerun(name, description, levelled, LEVELLED_SHARE, False), writer, margins)


def duration(study: Study, games: int, pool: Workers) -> timedelta:
    trial = math.ceil(1000 * pool.count / study.match.cost)
    started = time.monotonic()
    pool.play(study.match, 0, trial)
    seconds = (time.monotonic() - started) / (trial * study.match.cost) * study.cost(games)
    return timedelta(seconds=round(seconds, -1 if seconds > 60 else 0))
