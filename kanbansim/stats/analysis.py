"""Every table of one stored run, each worked out when first asked for."""

from collections.abc import Callable
from functools import cached_property, partial

from kanbansim.errors import BadInput, unknown
from kanbansim.stats import advice, components, final_goals, findings, robustness, seats, solo
from kanbansim.stats.estimates import Margins
from kanbansim.stats.experiments import Experiments
from kanbansim.stats.table import Row, Table
from kanbansim.stats.tallies import CORE_TABLES, Tallies
from kanbansim.storage.store import MANIFEST
from kanbansim.storage.stored import TABLES, StoredRun

RERUNS = "reruns"
SOLO_TABLES = (
    "solo_wins",
    "solo_ranks",
    "firings",
    "firing_days",
    "solo_final_goals",
    "difficulty_cards",
    "difficulty_pairs",
)
_WITH_RIVALS = (
    "seats",
    "seats_by_player_count",
    "levelling",
    "bots",
    "seats_by_bot",
    "styles",
    "final_goals_by_seat",
    "final_goals_by_bot",
    "winning_margins",
)


class Analysis:
    def __init__(self, run: StoredRun, margins: Margins, tables: tuple[str, ...] = TABLES) -> None:
        self.run, self.margins, self._tallied = run, margins, tables
        self.experiments = Experiments(run, margins)
        self._tables: dict[str, Table] = {}

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies.of(self.run, self._tallied)

    @cached_property
    def reruns(self) -> dict[str, "Analysis"]:
        """The runs that `balance --thorough` made beside this one, by what they change."""
        folders = {name: self.run.path / RERUNS / name for name in self.run.manifest.reruns}
        return {
            name: Analysis(StoredRun(folder), self.margins, CORE_TABLES)
            for name, folder in folders.items()
            if (folder / MANIFEST).exists()
        }

    @cached_property
    def headline_findings(self) -> list[Row]:
        return findings.headline_findings(self)

    @cached_property
    def _makers(self) -> dict[str, Callable[[], Table]]:
        def of_tallies(make: Callable[..., Table], *more: object) -> Callable[[], Table]:
            return lambda: make(self.tallies, self.margins, *more)

        return {
            "findings": partial(findings.findings, self),
            "seats": of_tallies(seats.seats),
            "seats_by_player_count": partial(robustness.seats_by_player_count, self),
            "levelling": partial(robustness.levelling, self),
            "bots": of_tallies(seats.bots),
            "seats_by_bot": of_tallies(seats.seats_by_bot),
            "styles": partial(robustness.styles, self),
            "solo_wins": of_tallies(solo.wins),
            "solo_ranks": of_tallies(solo.ranks),
            "firings": of_tallies(solo.firings),
            "firing_days": of_tallies(solo.firing_days),
            "solo_final_goals": of_tallies(solo.final_goals),
            "difficulty_cards": partial(solo.difficulty, self.experiments, pairs=False),
            "difficulty_pairs": partial(solo.difficulty, self.experiments, pairs=True),
            "final_goals": of_tallies(final_goals.final_goals),
            "achievements": self._achievements,
            "chasing": self.experiments.chasing,
            "final_goals_by_seat": of_tallies(final_goals.favours, "seat"),
            "final_goals_by_bot": partial(robustness.final_goals_by_bot, self),
            "award_values": self.experiments.award_values,
            "awards": of_tallies(components.awards),
            "awards_by_department": of_tallies(components.awards_by_department),
            "starting_spaces": partial(self.experiments.openings, "starting_spaces"),
            "first_workstations": partial(self.experiments.openings, "first_workstations"),
            "garage_values": self.experiments.garage_values,
            "performance_goals": of_tallies(components.performance_goals),
            "factory_goals": of_tallies(components.factory_goals),
            "models": of_tallies(components.models),
            "parts": of_tallies(components.parts),
            "pp_sources": of_tallies(seats.pp_sources),
            "habits": of_tallies(components.habits),
            "endings": of_tallies(components.endings),
            "game_length": of_tallies(components.game_length),
            "winning_margins": of_tallies(components.winning_margins),
            "extreme_games": self._extreme_games,
            "robustness": partial(robustness.robustness, self),
            "crib": partial(advice.crib, self),
        }

    @property
    def names(self) -> list[str]:
        return list(self._makers)

    def table(self, name: str) -> Table:
        if name not in self._makers:
            raise BadInput(unknown("table", name, self._makers))
        if name not in self._tables:
            applies = name not in (_WITH_RIVALS if self.run.player_count == 1 else SOLO_TABLES)
            self._tables[name] = self._makers[name]() if applies else Table("", "", [])
        return self._tables[name]

    def _achievements(self) -> Table:
        chased = {(row["final_goal"], row["achievement"]): row["met_chase"] for row in self.table("chasing").rows}
        return final_goals.achievements(self.tallies, self.margins, chased)

    def _extreme_games(self) -> Table:
        folder = str(self.run.path)
        folder = folder if all(char.isalnum() or char in "_-./\\:" for char in folder) else f'"{folder}"'
        rows = [
            {"extreme": name, "value": value, "game": game, "command": f"kanbansim replay {folder} {game}"}
            for name, (value, game) in self.tallies.extremes.items()
        ]
        return Table(
            "Extreme games", "In PP or days. A comeback is the winner's deficit after the first meeting.", rows
        )
