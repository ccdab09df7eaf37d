"""The runs of a comparison. A baseline's is kept in the cache too, and a variant's replays what it can of that."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kanbansim.bots.user.functions import not_fully_known
from kanbansim.compiler.cache import cache_folder
from kanbansim.engine.moves import WrongMoves
from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import Experiment, scaled
from kanbansim.measures.evidence import SECOND_OPINION, RunEvidence
from kanbansim.measures.family import Need
from kanbansim.measures.tallies import CORE_TABLES
from kanbansim.rules.hints import leaves
from kanbansim.rules.loading import identity_of, plain
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.columns import STORED_MOVES
from kanbansim.simulation.fingerprint import code_identity, digest_of
from kanbansim.simulation.match import Match, Recording
from kanbansim.simulation.replaying import Following, replayed
from kanbansim.simulation.workers import Workers
from kanbansim.stats.differences import FIRST_LOOK
from kanbansim.stats.estimates import Margins
from kanbansim.storage import store
from kanbansim.storage.envelope import digest
from kanbansim.storage.files import make_folder
from kanbansim.storage.manifest import read_manifest
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import games_asked_for, open_run

_SAMPLES = {"random": 400, "greedy": 200, "heuristic": 400}  # games, to tell whether two rule sets are one game


class ComparedRun:
    """One rule set's games, in a folder that grows with each look at the verdicts."""

    def __init__(self, match: Match, folder: Path, pool: Workers) -> None:
        self.match, self.folder, self.pool = match, folder, pool

    def play_up_to(
        self,
        games: int,
        experiments: Iterable[type[Experiment]] = (),
        like: "ComparedRun | None" = None,
        is_same: bool = False,
    ) -> None:
        """`like` has played as many. With `is_same`, it is the same game, and every deal goes as it did there."""
        make_folder(self.folder)
        asked = max(games, games_asked_for(None, self.folder, True, games))
        with open_run(self.match, asked, self.folder, True, self.pool) as writer:
            if not writer.manifest.chunks:
                writer.manifest.chunk_games = min(
                    writer.manifest.chunk_games, FIRST_LOOK
                )  # so that no look replays one
            if writer.manifest.played < games:
                writer.manifest.games = games
            writer.play(
                games, f"Playing {self.match.rule_set.name}", self._following(like, games, is_same) if like else None
            )
            for kind in experiments:
                writer.experiment(kind(self.match), scaled(games, kind.share))

    def _following(self, other: "ComparedRun", games: int, is_same: bool) -> Following | None:
        same = (
            list(in_box(self.match.rule_set.final_goals)) if is_same else tiles_that_go_alike(other.match, self.match)
        )
        if not same:
            return None
        run = StoredRun(other.folder, verify=False)
        tiles = run.scan("games", range(games)).select("final_goal").collect().to_series()
        moves = run.scan(STORED_MOVES, range(games)).collect()["moves"].to_list()
        return Following(self.match, moves, [tile if tile in same else None for tile in tiles])

    def second_opinion(self) -> "ComparedRun":
        """The hand-written bot's games under the same rules, which lie among the run's reruns."""
        with open_run(self.match, read_manifest(self.folder).games, self.folder, True, self.pool) as writer:
            folder = writer.add_rerun(SECOND_OPINION, f"{SECOND_OPINION} bots")
        return ComparedRun(self.match.with_bots(SECOND_OPINION), folder, self.pool)

    def evidence(self, games: int, needs: Iterable[Need], margins: Margins) -> RunEvidence:
        tables = [*CORE_TABLES, "goals", *(need for need in needs if isinstance(need, str))]
        return RunEvidence(StoredRun(self.folder, verify=False), tables, games, margins)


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


def is_same_game(one: Match, other: Match) -> bool:
    """Whether the rules differ only in where their PP are written. Random play tries what good bots would never do."""
    if one.plays_like(other):
        return True
    old, new = (dict(leaves(each.rule_set.model_dump(exclude={"name"}))) for each in (one, other))
    is_of_pp = all(_holds_pp(key) for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    for bot, games in _SAMPLES.items() if is_of_pp else ():
        played = Recording(one.with_bots(bot)).play(0, games)
        try:
            again, _ = replayed(other.with_bots(bot), 0, played.moves, games)
        except WrongMoves:
            return False
        if digest_of(again) != digest_of(played.outcomes):
            return False
    return is_of_pp


def _holds_pp(key: str) -> bool:
    """A tile or an effect may reward what no bot does until it has practised."""
    return key.endswith(".pp") and not key.startswith(("final_goals.", "performance_goals.", "effects."))


@contextmanager
def cached(run: ComparedRun, most: int) -> Iterator[None]:
    """Start from the cache's copy of a run, and leave it with whatever more has been played."""
    match, bots = run.match, [bot.stored() for bot in run.match.bots]
    identity = [
        code_identity(),
        plain(match.rule_set),
        identity_of(match.rule_set),
        bots,
        match.seatings,
        match.seed,
        most,
    ]
    kept = cache_folder() / "baselines" / digest(identity)
    if not_fully_known(bots):
        yield
        return
    if not store.holds_run(run.folder):
        with suppress(BadInput):  # not there, or damaged
            StoredRun(kept)
            shutil.copytree(kept, run.folder, dirs_exist_ok=True)
    before = set(run.folder.rglob("*.parquet"))
    yield
    if set(run.folder.rglob("*.parquet")) != before:
        with suppress(OSError):
            make_folder(kept.parent)
            with tempfile.TemporaryDirectory(dir=kept.parent) as spare:
                copy = shutil.copytree(run.folder, Path(spare, "new"))
                shutil.rmtree(kept, ignore_errors=True)
                copy.rename(kept)
