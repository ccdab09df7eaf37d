"""What is known of one rule set: the totals of its games and its experiments, from which every measure follows."""

from collections.abc import Collection, Hashable
from functools import cached_property

import polars as pl

from kanbansim.bots.panel import Panel, as_one
from kanbansim.experiments.awards_and_garages import AWARDS, Awards
from kanbansim.experiments.experiment import Experiment, Totals
from kanbansim.measures.tallies import CORE_TABLES, Tallies
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.columns import TABLES
from kanbansim.stats.estimates import SINGLE_DEALS, Estimate, Margins
from kanbansim.stats.sums import Sums
from kanbansim.storage.manifest import experiment_table
from kanbansim.storage.store import RERUNS, holds_run
from kanbansim.storage.stored import StoredRun

STYLES, PLAYERS = "styles", "players"  # how the names of some reruns begin
LEVELLED, OUTSIDERS, OUTSIDERS_LEVELLED = BONUS_TRIALS = "levelled", "outsiders", "outsiders-levelled"  # and of these
SECOND_OPINION = "heuristic"  # the bot that is shown beside a panel, and the name of its rerun
SECOND_OPINION_SHARE = 1 / 3  # of the panel's games
STRONGER, STRONGER_SHARE = "learned", 1 / 12  # likewise, a bot that plays better than any member
_FEW_CUT_OFF = 0.01  # of the games: up to this, they move no share by more than a point


class Evidence:
    """By itself it holds no games, which is enough to list the measures. Its subclasses hold games."""

    margins = Margins()  # by which its figures are judged

    def __init__(self, rule_set: RuleSet, players: int, bots: list[str], panel: Panel | None = None) -> None:
        self.rule_set, self.players = rule_set, players
        self.panel, self.members = panel, list(panel.members if panel else ())
        self.bots = as_one(bots, self.members)  # a panel counts as one bot
        self.worked_out: dict[Hashable, dict[str, Estimate]] = {}  # so that no measure is worked out twice

    @property
    def is_panel(self) -> bool:
        """Whether a panel had every seat."""
        return bool(self.members) and len(self.bots) == 1

    @property
    def is_mixed_panel(self) -> bool:
        """Whether it had them all, with different members at a table. Only then are the seats' figures the game's."""
        return self.is_panel and self.panel is not None and not self.panel.is_copies

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies(self.rule_set, self.players, self.bots, panel=self.panel)

    def sums(self, totals: Totals) -> Sums:
        return self.empty_sums(totals)

    def empty_sums(self, totals: Totals, singles: int = SINGLE_DEALS) -> Sums:
        return Sums(*totals.keys, singles=singles, panel=self.panel)

    @property
    def games_cut_off(self) -> tuple[int, int]:
        """The number of games that were cut off, and the number played."""
        return round(self.tallies.games.totals("cut_off").sum()), self.tallies.game_count

    @property
    def is_mostly_cut_off(self) -> bool:
        cut_off, games = self.games_cut_off
        return 2 * cut_off > games

    @property
    def cautions(self) -> list[str]:
        """What the games themselves say against trusting their figures."""
        cut_off, games = self.games_cut_off
        if cut_off <= _FEW_CUT_OFF * games:
            return []
        return [
            f"{cut_off:,} of {amount(games, 'game')} did not end by day {self.rule_set.end.last_day} (end.last_day) "
            "and had to be cut off, so the figures are not those of finished games."
        ]


class RunEvidence(Evidence):
    """The evidence of a stored run, or of its first `games`. Each total is read when it is first needed."""

    def __init__(
        self, run: StoredRun, tables: Collection[str] = TABLES, games: int | None = None, margins: Margins | None = None
    ) -> None:
        super().__init__(run.rule_set, run.player_count, run.bot_names, run.panel)
        self.run, self._tables, self._games = run, tables, games
        self._sums: dict[Totals, Sums] = {}
        self.margins = margins or Margins()

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies.of(self.run, self._tables, self._games)

    def stored_as(self, experiment: type[Experiment]) -> str | None:
        """The name of the table that has its rows, if the run has any."""
        stored = self.run.manifest.experiments
        return next((name for name in (experiment.name, *experiment.earlier) if name in stored), None)

    def sums(self, totals: Totals) -> Sums:
        if totals not in self._sums:
            sums, name = self.empty_sums(totals), self.stored_as(totals.experiment)
            if name and not (totals == AWARDS and self._lacks_reference):
                read = totals.experiment.earlier.get(name)
                for (rows,) in self.run.chunks(experiment_table(name)):
                    totals.add(sums, read(rows) if read else rows, self.rule_set)
            self._sums[totals] = sums
        return self._sums[totals]

    @property
    def _lacks_reference(self) -> bool:
        """In a run of format 1, an Award named as the branch with no gain took that branch's place."""
        awards = self.run.manifest.experiments.get(Awards.name)
        arms = awards and awards.details.get("gains")
        return isinstance(arms, list) and any(arms[:1] == [name] for name in self.rule_set.awards)

    @property
    def cautions(self) -> list[str]:
        left_out = (
            "The worth of Awards is left out: one of them has the name that this run gave to the branch with no gain, "
            "so there is nothing to measure from. A new run measures it."
        )
        return self.run.stored_cautions + super().cautions + [left_out] * self._lacks_reference

    @cached_property
    def games_cut_off(self) -> tuple[int, int]:
        """From one column, which is much quicker than the tallies."""
        return self.run.games.select(pl.col("cut_off").cast(pl.Int64).sum()).collect().item(), self.run.game_count

    @cached_property
    def reruns(self) -> dict[str, "RunEvidence"]:
        """The runs that `balance --thorough` made beside this one, by what they change."""
        folders = {name: self.run.path / RERUNS / name for name in self.run.manifest.reruns}
        runs = {name: StoredRun(folder) for name, folder in folders.items() if holds_run(folder)}
        return {name: RunEvidence(run, CORE_TABLES, margins=self.margins) for name, run in runs.items()}

    @property
    def second_opinion(self) -> "RunEvidence | None":
        """For a panel: the hand-written bot's games, which are a check of another kind."""
        return self.reruns.get(SECOND_OPINION) if self.is_panel else None
