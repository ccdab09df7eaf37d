"""The examples in each release's manual still run, with that release's own data files.

One that a later manual repeats is left to that manual's test.
"""

import re
import tarfile
from pathlib import Path

import click
import pytest

from kanbansim.cli.main import kanbansim as group
from tests.conftest import ROOT
from tests.released.contents import RUNS
from tests.test_docs import PAGES, examples, run_example

pytestmark = pytest.mark.usefixtures("blank_figures")

# What a user must change in a program, by the name under which CHANGELOG.md tells them so.
UPGRADE_STEPS = {
    "Game.rank_actions": (".rank_actions(games=100)", ".advise(games=100).table()"),
    "avg(cars)": ("avg(cars) FROM 'tables/days.parquet'", "avg(d.cars) FROM 'tables/days.parquet' d"),
}


def manual(release):
    with tarfile.open(Path(__file__).parent / release / "manual.tar.xz") as archive:
        return {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}


def upgraded(text):
    for old, new in UPGRADE_STEPS.values():
        text = text.replace(old, new)
    return text


def gist(example, files):
    """A command is the same whatever its numbers of games and players and its seed, and so long as its files are."""
    text = re.sub(r" --(games|seed) \d+| --players [234]", "", example[1])
    return text, *(files.get(name) for name in re.findall(r"data/[\w/.-]+", text))


def pages_to_run():
    today = {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
        for path in (*PAGES, *ROOT.glob("data/*/*.*"))
    }
    seen = set()
    for release, files in (("today", today), *reversed(MANUALS.items())):
        for page in (name for name in files if name.endswith(".md")):
            listed = examples(upgraded(files[page]))
            new = [each for key, each in {gist(each, files): each for each in listed}.items() if key not in seen]
            seen |= {gist(each, files) for each in listed}
            if new and files is not today:
                needed = [each for each in listed if each in new or "--out" in each[1]]
                yield pytest.param(release, needed, id=f"{release}-{page}")


MANUALS = {release: manual(release) for release in RUNS}


@pytest.mark.parametrize(("release", "needed"), list(pages_to_run()))
def test_the_examples_run(release, needed, cli):
    for name, text in MANUALS[release].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    for example in needed:
        is_by_the_panel = re.match(r"kanbansim (balance|compare) (?!.*--bots)", example[1])  # which is slow
        run_example((example[0], f"{example[1]} --bots heuristic") if is_by_the_panel else example, cli)


def test_the_changelog_gives_each_upgrade_step():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert [name for name in UPGRADE_STEPS if f"`{name}`" not in changelog] == []


def options_of(command):
    yield from (spelling for option in command.params if isinstance(option, click.Option) for spelling in option.opts)
    for inner in getattr(command, "commands", {}).values():
        yield from options_of(inner)


@pytest.mark.parametrize("release", MANUALS)
def test_every_option_that_a_manual_names_is_kept(release):
    named = set(re.findall(r"`(--[a-z-]+)", upgraded("".join(MANUALS[release].values()))))
    assert len(named) > 15
    assert named - {"--help", *options_of(group)} == set()
