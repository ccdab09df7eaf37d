import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from kanbansim.api.report import report
from kanbansim.api.results import Location
from kanbansim.api.run import Run
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.rules.loading import Settings, Variants
from kanbansim.simulation.match import MOST_GAMES, MOST_SEED, Match, whole_number
from kanbansim.simulation.progress import say
from kanbansim.simulation.workers import Workers
from kanbansim.stats.analysis import RERUNS, Analysis
from kanbansim.stats.estimates import Margins, Sizes, sizes_by_kind
from kanbansim.stats.robustness import LEVELLED, PLAYERS
from kanbansim.stats.seats import levelling_bonus
from kanbansim.stats.table import Table
from kanbansim.stats.tallies import CORE_TABLES
from kanbansim.storage import store
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import RunWriter, games_asked_for, open_run
from kanbansim.studies.branching import Branching, Subject
from kanbansim.studies.study import AWARD_SHARE, LEVELLED_SHARE, Rerun, Study, plan_study, scaled

DEFAULT_GAMES = 360_000  # of heuristic bots; slower bots play fewer
_FIRST_LOOK = 24_000
_MOST_GROWTH = 16  # in one round towards a precision, since a small run's widths are rough
_PRECISE = {"win_share": "seats", "pp": "final_goals", "rate": "achievements", "days": "endings"}


def balance(
    games: int | None = None,
    players: int = 4,
    bots: BotSpecs = "heuristic",
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    thorough: bool = False,
    focus: str | None = None,
    precision: Sizes = None,
    margin: Sizes = None,
    fixed_seats: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Run:
    """Play a run and its experiments, and write report.html into its folder. With `precision`, `games` is the most."""
    margins, widths = Margins.of(margin), sizes_by_kind("--precision", precision)
    if "count" in widths:
        raise BadInput("--precision applies to win_share, pp, rate and days")
    match = Match.of(players, bots, seed, rules, set, fixed_seats)
    default = math.ceil((_FIRST_LOOK if widths else DEFAULT_GAMES) / max(1, match.cost))
    most = MOST_GAMES if games is None else whole_number("--games", games, 1, MOST_GAMES)
    games = (
        games_asked_for(None, out, resume, min(default, most))
        if widths
        else games_asked_for(games, out, resume, default)
    )
    study = plan_study(match, thorough, focus)
    with Workers(workers, scheduler) as pool, open_run(study.match, games, out, resume, pool) as writer:
        if thorough:
            say(
                f"This will take about {_duration(study, games, pool)}. If it is stopped, add --resume --out "
                f"{writer.folder}"
            )
        writer.play(games)
        player = _StudyPlayer(writer, margins)
        player.narrow(widths, most, writer.play, writer.manifest, lambda analysis: _base_width(analysis, widths))
        for name, (experiment, share) in study.experiments.items():
            writer.experiment(name, experiment, scaled(writer.manifest.games, share))
        if "awards" in study.experiments and "pp" in widths:
            player.narrow(
                widths,
                most,
                lambda more: writer.experiment("awards", study.experiments["awards"][0], more),
                writer.manifest.experiments["awards"],
                lambda analysis: _widest(analysis.table("award_values"), "pp") / widths["pp"],
            )
        for rerun in study.reruns:
            player.rerun(rerun)
        if study.levels_seats:
            player.level_seats(study)
    run = Run(writer.folder, margin)
    report(run)
    return run


@dataclass(frozen=True)
class _StudyPlayer:
    writer: RunWriter
    margins: Margins

    def _analysis(self) -> Analysis:
        return Analysis(StoredRun(self.writer.folder), self.margins, CORE_TABLES)

    def narrow(
        self,
        widths: dict[str, float],
        most: int,
        play: Callable[[int], None],
        series: store.Series,
        excess: Callable[[Analysis], float],
    ) -> None:
        """`excess` is how many times too wide the widest interval is."""
        while widths and (factor := excess(self._analysis())) > 1:
            if series.games >= most:
                say(
                    f"Stopped at --games {most:,}, with intervals up to {factor:.1f} times as wide as --precision asks."
                )
                return
            play(min(most, math.ceil(series.games * min(_MOST_GROWTH, 1.05 * factor**2))))

    def rerun(self, rerun: Rerun) -> None:
        writer, games = self.writer, scaled(self.writer.manifest.games, rerun.share)
        writer.manifest.reruns[rerun.name] = rerun.description
        store.write_manifest(writer.folder, writer.manifest)
        folder = writer.folder / RERUNS / rerun.name
        games = max(games, games_asked_for(None, folder, True, games))
        with open_run(rerun.match, games, folder, True, writer.workers) as inner:
            inner.play(games, f"Rerun with {rerun.description}")
            if rerun.with_awards:
                inner.experiment("awards", Branching(rerun.match, Subject.AWARDS), scaled(games, AWARD_SHARE))

    def level_seats(self, study: Study) -> None:
        """On fresh deals, so that the check owes nothing to the games that suggested the bonus."""
        base = self._analysis()
        counts = [
            (study.match, base),
            *((rerun.match, base.reruns[rerun.name]) for rerun in study.reruns if rerun.name.startswith(PLAYERS)),
        ]
        for match, analysis in counts:
            name = f"{LEVELLED}-{match.players}"
            begun = base.reruns.get(name)
            bonus = begun.run.rule_set.setup.seat_pp[: match.players] if begun else levelling_bonus(analysis.tallies)
            levelled = replace(
                match.with_settings({"setup.seat_bonus": match.rule_set.setup.seat_bonus_with(bonus)}),
                seed=(match.seed + 1) % MOST_SEED,
            )
            self.rerun(
                Rerun(name, f"a seat bonus of {bonus} for {match.players} players", levelled, LEVELLED_SHARE, False)
            )


def _widest(table: Table, kind: str) -> float:
    """The greatest half-width among a table's first estimates."""
    firsts = (
        next(cell for cell in row.values() if hasattr(cell, "interval"))
        for row in table.rows
        if row.get("metric") != "days.median"
    )
    ends = [estimate.interval(table.tests) for estimate in firsts if estimate.kind == kind and estimate.count]
    return max(((high - low) / 2 for low, high in ends), default=0.0)


def _base_width(analysis: Analysis, widths: dict[str, float]) -> float:
    return max(_widest(analysis.table(_PRECISE[kind]), kind) / width for kind, width in widths.items())


def _duration(study: Study, games: int, pool: Workers) -> timedelta:
    trial = math.ceil(1000 * pool.count / study.match.cost)
    started = time.monotonic()
    pool.play(study.match, 0, trial)
    seconds = (time.monotonic() - started) / (trial * study.match.cost) * study.cost(games)
    return timedelta(seconds=round(seconds, -1 if seconds > 60 else 0))
