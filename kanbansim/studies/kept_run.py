"""A run that a study keeps and extends. It replays the deals that must go as they did in another."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kanbansim.experiments.experiment import Experiment, scaled
from kanbansim.measures.evidence import SECOND_OPINION, RunEvidence
from kanbansim.measures.family import Need, tables_for
from kanbansim.rules.loading import identity_of
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.columns import STORED_MOVES
from kanbansim.simulation.match import Match
from kanbansim.simulation.replaying import Following
from kanbansim.simulation.workers import Workers
from kanbansim.stats.differences import FIRST_LOOK
from kanbansim.stats.estimates import Margins
from kanbansim.storage.files import make_folder
from kanbansim.storage.manifest import read_manifest
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import games_asked_for, open_run

_ENOUGH_TO_JUDGE = 120  # games of an experiment: fewer could not tell two tiles or settings apart


class KeptRun:
    """One rule set's games, in a folder that grows with each look at the verdicts."""

    def __init__(self, match: Match, folder: Path, pool: Workers) -> None:
        self.match, self.folder, self.pool = match, folder, pool

    def play_up_to(
        self,
        games: int,
        experiments: Mapping[type[Experiment], int] | None = None,
        like: "KeptRun | None" = None,
        is_same: bool = False,
    ) -> None:
        """`like` has played as many. With `is_same`, it is the same game, and every deal goes as it did there."""
        make_folder(self.folder)
        asked = max(games, games_asked_for(None, self.folder, True, games))
        with open_run(self.match, asked, self.folder, True, self.pool) as writer:
            if not writer.manifest.chunks:  # so that no look replays a chunk
                writer.manifest.chunk_games = min(writer.manifest.chunk_games, FIRST_LOOK)
            writer.play(
                games, f"Playing {self.match.rule_set.name}", self._following(like, games, is_same) if like else None
            )
            for kind, size in (experiments or {}).items():
                writer.experiment(kind(self.match), size)

    def _following(self, other: "KeptRun", games: int, is_same: bool) -> Following | None:
        same = tiles_that_go_alike(other.match, self.match)
        if is_same:
            same = list(in_box(self.match.rule_set.final_goals))
        if not same:
            return None
        tiles, moves = other.tiles_and_moves(games)
        return Following(self.match, moves, [tile if tile in same else None for tile in tiles])

    def second_opinion(self) -> "KeptRun":
        """The hand-written bot's games under the same rules, which lie among the run's reruns."""
        with open_run(self.match, read_manifest(self.folder).games, self.folder, True, self.pool) as writer:
            folder = writer.add_rerun(SECOND_OPINION, f"{SECOND_OPINION} bots")
        return KeptRun(self.match.with_bots(SECOND_OPINION), folder, self.pool)

    def tiles_and_moves(self, games: int) -> tuple[list[str], list[bytes]]:
        """The Final Goal and the moves of each of its first games."""
        run = StoredRun(self.folder, verify=False)
        tiles = run.scan("games", range(games)).select("final_goal").collect().to_series()
        return tiles.to_list(), run.scan(STORED_MOVES, range(games)).collect()["moves"].to_list()

    def evidence(self, games: int, needs: Iterable[Need | None], margins: Margins) -> RunEvidence:
        return RunEvidence(StoredRun(self.folder, verify=False), tables_for(["goals", *needs]), games, margins)


def tiles_that_go_alike(one: Match, other: Match) -> list[str]:
    """The Final Goals with which a deal is the very same game in both matches, played by the very same bots."""
    rest = [identity_of(each.rule_set) | {"final_goals": None, "deal": _other_dealing(each)} for each in (one, other)]
    if rest[0] != rest[1] or one.seatings != other.seatings:
        return []
    ours, theirs = (
        {
            name: (tile, [bot.network_for(place) or bot for bot in match.bots])
            for place, (name, tile) in enumerate(in_box(match.rule_set.final_goals).items())
        }
        for match in (one, other)
    )
    return [name for name in ours if ours[name] == theirs.get(name)]


def _other_dealing(match: Match) -> dict[str, Any]:
    return match.rule_set.deal.model_dump(exclude={"final_goal", "final_goal_percent"})


def usual_sizes(
    experiments: Iterable[type[Experiment]], games: int, scale: float = 1, least: int = 0
) -> dict[type[Experiment], int]:
    """`scale` times the games that `balance` gives each. A small run's get `least`, up to what a verdict needs."""
    return {kind: max(scaled(games, kind.share * scale), min(least, _ENOUGH_TO_JUDGE)) for kind in experiments}
