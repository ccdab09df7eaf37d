"""Keeping a baseline's games in the user's cache, so that the next comparison need not play them again."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kanbansim.bots.user.functions import not_fully_known
from kanbansim.compiler.cache import cache_folder
from kanbansim.errors import BadInput
from kanbansim.rules.loading import identity_of, plain
from kanbansim.simulation.fingerprint import code_identity
from kanbansim.storage import store
from kanbansim.storage.envelope import digest
from kanbansim.storage.files import make_folder
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.kept_run import KeptRun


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
