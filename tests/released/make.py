"""Freeze a release: what users may have stored with it, and what their programs may rely on.

Run it once for each release, on that release's code, and never again for a folder that exists:

    PYTHONPATH=RELEASE python tests/released/make.py RELEASE tests/released/COMMIT
"""

import contextlib
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import promises

import kanbansim


def stop_at_write(module, number):
    """Ctrl-C just after a module's so-manyth write."""
    write, writes = module.write_file, iter(range(1, number + 1))

    def write_and_stop(*arguments):
        write(*arguments)
        if next(writes) == number:
            raise KeyboardInterrupt

    return mock.patch.object(module, "write_file", write_and_stop)


def store_everything(release):
    from kanbansim.runs import store, writing

    from kanbansim.api import tune

    for name in ("my_bot.py", "cautious.toml", "house-rules.toml", "promo-pack.toml"):
        shutil.copy(release / "data/examples" / name, name)
    for name, (command, games, options) in promises.RUNS.items():
        if name != "stopped":
            getattr(kanbansim, command)(games=games, out=name, **options)
            continue
        with (
            mock.patch.object(writing, "_MOST_PART_GAMES", 24),
            stop_at_write(store, 10),  # two tables into its second part
            contextlib.suppress(KeyboardInterrupt),
        ):
            kanbansim.simulate(games=games, out=name, **options)
    # A run names a user's file by its whole path, which means nothing on another machine.
    manifest = Path("own-bot/run.json")
    manifest.write_text(manifest.read_text().replace(f"{Path.cwd().resolve()}/", ""))

    kanbansim.tune("tuned.toml", **promises.TUNING)
    with stop_at_write(tune, 2), contextlib.suppress(KeyboardInterrupt):
        kanbansim.tune("stopped.toml", **promises.TUNING)
    Path("suite.toml").write_text(promises.SUITE)
    kanbansim.check("suite.toml", update=True)
    Path("game.jsonl").write_text(kanbansim.replay("solo", 0, "jsonl"))
    for path in (*Path().rglob("*.html"), *Path().rglob(".lock")):
        path.unlink()


def anonymous(member):
    if "__pycache__" in member.name:
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main(release, out):
    out.mkdir()
    shutil.copy(release / "tests/golden/fingerprints.json", out)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        store_everything(release)
        with tarfile.open(out / "stored.tar.xz", "w:xz", format=tarfile.GNU_FORMAT) as archive:
            for path in sorted(Path().iterdir()):
                archive.add(path, filter=anonymous)
        results = {name: promises.results_of(kanbansim.Run(name)) for name in promises.RUNS}
        results["bots"] = {file: promises.games_of(file) for file in promises.BOT_FILES}
        (out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
        listed = [*promises.python_names(), *promises.flags(), *promises.bots_view()]
        listed += [line for name in promises.RUNS for line in promises.outputs(name, promises.resumed(name))]
        listed += [line for name in promises.COMMANDS for line in promises.json_keys(name, promises.command(name))]
    (out / "promises.txt").write_text("".join(f"{line}\n" for line in sorted(set(listed))))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
