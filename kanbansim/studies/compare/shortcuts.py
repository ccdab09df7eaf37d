"""Games that a comparison need not play: those of a variant that is the same game, and a baseline played before."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kanbansim.bots.user.functions import not_fully_known
from kanbansim.compiler.cache import cache_folder
from kanbansim.engine.moves import WrongMoves
from kanbansim.errors import BadInput
from kanbansim.rules.hints import leaves
from kanbansim.rules.loading import identity_of, plain
from kanbansim.simulation.fingerprint import code_identity, digest_of
from kanbansim.simulation.match import Match, Recording
from kanbansim.simulation.replaying import replayed
from kanbansim.storage import store
from kanbansim.storage.envelope import digest
from kanbansim.storage.files import make_folder
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.kept_run import KeptRun

_SAMPLES = {"random": 400, "greedy": 200, "heuristic": 400}  # games, to tell whether two rule sets are one game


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
def cached(run: KeptRun, most: int) -> Iterator[None]:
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
