"""Where the search plays. Each trial is kept as runs, so a search that starts again soon catches up."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kanbansim.errors import BadInput
from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.family import experiments_for
from kanbansim.rules.loading import identity_of
from kanbansim.simulation.fingerprint import engine_fingerprint
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.storage import store
from kanbansim.storage.envelope import Envelope, check_resume, digest
from kanbansim.storage.manifest import read_manifest
from kanbansim.studies.kept_run import KeptRun, usual_sizes
from kanbansim.studies.rebalance.aims import Aim
from kanbansim.studies.rebalance.edits import Area

_OF_EXPERIMENTS = 0.5  # of the share that `balance` gives them
_OURS, _LABEL = "trial-*", "search.json"
_OUR_FILES = (_LABEL, store.OPTIONS, "*.played")  # the last held the games of release 7b72370


@dataclass(frozen=True)
class Trial:
    """The games of one rule set, at each table of the aim."""

    runs: list[KeptRun]
    evidence: list[RunEvidence]
    games: int


@contextmanager
def kept_in(folder: Path, resume: bool, aim: Aim, seed: int) -> Iterator[None]:
    """Hold the folder, and clear it away once the search is done."""
    if folder.is_symlink() or folder.is_file():
        raise BadInput(f"{folder}: is in the way: the search keeps its games in a folder of that name")
    has_games = any(any(folder.glob(each)) for each in (_OURS, *_OUR_FILES))
    if folder.is_dir() and not has_games and not store.is_empty(folder):
        raise BadInput(f"{folder}: is in the way: the search keeps its games there, and it holds other files")
    if has_games or not folder.exists():  # an empty folder is what a stop at the very start leaves
        check_resume(folder, "search", has_games, resume)
    store.check_holds_no_way_out(folder)
    identity = {
        "seed": seed,
        "players": [match.players for match in aim.tables],
        "rules": digest([identity_of(match.rule_set) for match in aim.tables]),
        "bots": digest([bot.stored() for match in aim.tables for bot in match.bots]),
        "aims": digest([(each.measure.name, each.least, each.most) for bounds in aim.bounds for each in bounds]),
    }
    label = Envelope(folder / _LABEL, "search", 1, identity)
    with store.locked(folder):
        if label.path.exists():
            label.read()
        label.write_after(b"")
        yield
        for path in folder.glob(_OURS):
            shutil.rmtree(path)
        for path in [path for each in _OUR_FILES for path in folder.glob(each)]:
            path.unlink()
    if store.is_empty(folder):
        shutil.rmtree(folder)


class Trials:
    def __init__(self, aim: Aim, folder: Path, workers: Workers) -> None:
        self.aim, self.folder, self.workers = aim, folder, workers
        self.games = 0  # in all the trials so far, without their experiments

    def play(self, matches: Sequence[Match], games: int, areas: Collection[Area], like: Trial | None = None) -> Trial:
        """With the experiments that these areas of the aim need. Deals that must go as in `like` are only replayed."""
        runs, evidence = [], []
        for table, match in enumerate(matches):
            bounds = self.aim.bounds[table] if areas else []
            needs = [bound.measure.family.needs for bound in bounds if bound.area in areas]
            experiments = usual_sizes(experiments_for(needs), games, _OF_EXPERIMENTS, least=games // 4)
            runs.append(KeptRun(match, self._folder_for(match, games), self.workers))
            runs[-1].play_up_to(games, experiments, like.runs[table] if like and like.games >= games else None)
            evidence.append(runs[-1].evidence(games, needs, self.aim.margins))
        self.games += games * len(matches)
        return Trial(runs, evidence, games)

    def _folder_for(self, match: Match, games: int) -> Path:
        """Named by all that decides its games, so that it can never be taken for another's."""
        bots = [bot.stored() for bot in match.bots]
        identity = [engine_fingerprint(), identity_of(match.rule_set), bots, match.seatings, match.seed, games]
        folder = self.folder / f"trial-{digest(identity)}"
        try:
            if store.holds_run(folder):
                read_manifest(folder)
        except BadInput:  # damaged chunks are played again by the run itself
            shutil.rmtree(folder)
        return folder
