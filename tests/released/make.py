"""Freeze a release: what users may have stored with it, and the examples of its manual.

Run it once for each release, on that release's code, and never again for a folder that exists. It is written for the
latest release, so bring it and `contents.py` up to date with what the next one stores.

    PYTHONPATH=RELEASE python tests/released/make.py RELEASE tests/released/COMMIT
"""

import contextlib
import itertools
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import contents

import kanbansim
from kanbansim.storage import writing
from kanbansim.training import network_checkpoint


@contextlib.contextmanager
def stopped_after(module, function, calls):
    """Ctrl-C just after a function's so-manyth call."""
    original, numbers = getattr(module, function), itertools.count(1)

    def call_and_stop(*arguments):
        original(*arguments)
        if next(numbers) == calls:
            raise KeyboardInterrupt

    with mock.patch.object(module, function, call_and_stop), contextlib.suppress(KeyboardInterrupt):
        yield


def store_runs(runs):
    chunks_before_the_stop = {"stopped-balance": 3, "stopped-simulate": 1}
    for name, (command, games, options) in runs.items():
        with contextlib.ExitStack() as stack:
            if name in chunks_before_the_stop:
                stack.enter_context(mock.patch.object(writing, "chunk_games", lambda job: 24))
                stack.enter_context(stopped_after(writing, "log_chunk", chunks_before_the_stop[name]))
            getattr(kanbansim, command)(games=games, out=name, workers=1, **options)


def store_games():
    for name, moves in (("unfinished-game", ["1"] * 12 + ["quit"]), ("finished-game", itertools.repeat("1"))):
        with mock.patch("builtins.input", side_effect=moves):
            kanbansim.play(players=2, seat=2, seed=6, out=name, workers=1)


def store_trainings():
    """The stopped one has played a single game, since rows of weights that no game has touched pack small."""
    kanbansim.train("trained.toml", games=40, **contents.TRAINING)
    with stopped_after(network_checkpoint, "write_file", 2):
        kanbansim.train("stopped.toml", games=1, **contents.TRAINING)


def store_positions(release):
    shutil.copy(release / "data/examples/table.json", "table.json")
    Path("state.json").write_text(json.dumps(kanbansim.load("panel").game(0, 150).state))
    Path("solo-view.json").write_text(json.dumps(kanbansim.load("learned-solo").game(0, 40).view()))


def anonymous(member):
    if "__pycache__" in member.name or member.name.endswith((".html", ".lock")):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def pack(archive, paths):
    with tarfile.open(archive, "w:xz", format=tarfile.GNU_FORMAT) as packed:
        for path in paths:
            packed.add(path, filter=anonymous)


def main(release, out):
    out.mkdir()
    shutil.copy(release / "tests/golden/fingerprints.json", out)
    with contextlib.chdir(release):
        pack(out / "manual.tar.xz", ["README.md", *sorted(Path("docs").glob("*.md")), "data"])
    runs = contents.RUNS[out.name]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        store_runs(runs)
        store_games()
        store_trainings()
        store_positions(release)
        networks = sorted([*Path().glob("trained.*"), *Path().glob("stopped.*")])
        pack(out / "networks.tar.xz", networks)
        pack(out / "stored.tar.xz", sorted(set(Path().iterdir()) - set(networks)))
        results = {name: contents.results_of(kanbansim.Run(name)) for name in (*runs, "finished-game")}
        results["unfinished-game"] = contents.moves_of("unfinished-game", 0)
        results["bots"] = {"trained.toml": contents.games_of("trained.toml")}
        results["positions"] = {file: contents.position_of(file) for file in contents.POSITIONS}
        results["bots_view"] = contents.bots_view()
    (out / "results.json").write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
