"""The samples in the docs run, each page's in a folder of its own. Commands that need more than that only parse."""

import importlib
import io
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import click
import duckdb
import pytest

from kanbansim.bots.loading import PRESETS, load_bot
from kanbansim.cli.main import kanbansim as group
from kanbansim.rules.loading import load_rules
from kanbansim.studies.check.suite import load_suite
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("blank_figures")

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def examples(text):
    """A page's commands, and then its Python, each with its language."""
    lines = re.findall(r"^\w.*", "".join(samples(text, "console")), re.MULTILINE)
    commands = [shlex.join(shlex.split(line, comments=True)) for line in lines]
    code = [(language, each) for language in ("python", "sql") for each in samples(text, language)]
    return [("console", each) for each in commands] + code


def write_named_samples(text):
    for sample in samples(text, "toml"):
        if named := re.match(r"# ([\w-]+\.toml)\b", sample):
            Path(named[1]).write_text(sample, encoding="utf-8")


def small(arguments):
    """The default numbers of games, and those of the study, would take minutes."""
    if arguments[0] == "rebalance":
        return [*arguments, "--games", "100", "--players", "2", "--bots", "greedy", "--most-edits", "1"]
    if arguments[0] == "strategy":
        return [*arguments, "--games", "6"]
    if arguments[0] == "train":
        return [*arguments, "--games", "40", "--test-games", "8"]
    if arguments[0] in ("review", "advise"):
        return [*arguments, "--games", "32"]
    if arguments[0] not in ("balance", "simulate", "compare", "sweep", "check", "tournament"):
        return arguments
    asked = int(arguments[arguments.index("--games") + 1]) if "--games" in arguments else None
    if any(word.partition(":")[0] == "expert" for word in arguments):
        return [*arguments, "--games", "2"]
    return arguments if asked and asked <= 2000 and arguments[0] == "simulate" else [*arguments, "--games", "24"]


def run_example(example, cli):
    language, text = example
    if language == "python":
        exec(text, {})
        return
    if language == "sql":
        with duckdb.connect() as database:
            assert database.sql(text).fetchall()
        return
    program, *arguments = shlex.split(text)
    result = cli(*small(arguments))
    assert (program, result.status in (0, 3)) == ("kanbansim", True), (text, result.err)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page.read_text(encoding="utf-8"))], ids=lambda page: page.name
)
def test_the_samples_run(page, cli, monkeypatch):
    shutil.copytree(ROOT / "data", "data")
    monkeypatch.setattr(sys, "stdin", io.StringIO())  # a person who stops at once
    write_named_samples(page.read_text(encoding="utf-8"))
    for example in examples(page.read_text(encoding="utf-8")):
        run_example(example, cli)


@pytest.mark.parametrize("page", [ROOT / "docs/variants.md", ROOT / "docs/bots.md"], ids=lambda page: page.name)
def test_the_toml_samples_load(page, tmp_path):
    shutil.copytree(ROOT / "data/examples", tmp_path, dirs_exist_ok=True)
    for ours, shipped in (("mine", "learned"), ("mine-solo", "learned-solo")):
        shutil.copy(PRESETS / f"{shipped}.npz", tmp_path / f"{ours}.npz")
    for sample in samples(page.read_text(encoding="utf-8"), "toml"):
        (path := tmp_path / "sample.toml").write_text(sample, encoding="utf-8")
        keys = tomllib.loads(sample).keys()
        if "cases" in keys:
            assert load_suite(path)
        elif keys & {"extends", "kind"}:
            assert load_bot(path, 4)
        else:
            assert load_rules(path)


def test_the_guard_fails_as_the_manual_says(cli):
    write_named_samples((ROOT / "docs/variants.md").read_text(encoding="utf-8"))
    assert cli("check", "guard.toml", "--update", "--games", 2000).status in (0, 3)
    broken = cli("check", "guard.toml", "--set", "setup.seat_bonus.1=8", "--games", 2000)
    assert broken.status == 1 and re.search(r"FAILED.*win_share\.seat_1", broken.out)


def other_commands():
    """Those that need a cluster, rewrite the checkout or stand in a sentence."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        lines = [*"".join(samples(text, "sh")).splitlines(), *re.findall(r"`([^`]+)`", text.replace("```", "` `"))]
        yield from (line for line in lines if re.fullmatch(r"(python scripts/\w+\.py|kanbansim) \S.*", line))


@pytest.mark.parametrize("line", sorted(set(other_commands())))
def test_the_other_commands_parse(line, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    program, *words = shlex.split(line, comments=True)
    name = Path(words.pop(0)).stem if program == "python" else program
    if name == "run":
        name = words.pop(0) if words[0] in importlib.import_module("run").TASKS else "kanbansim"
    if name in ("test", "lint"):
        assert all((ROOT / word).exists() for word in words if not word.startswith("-"))
        return
    command = group if name == "kanbansim" else importlib.import_module(name).main
    while isinstance(command, click.Group):
        command = command.commands[words.pop(0)]
    command.make_context(name, words)


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchors(target).count(anchor) == 1, f"{path}#{anchor}"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module("reference")


def test_the_reference_is_what_the_code_gives(script):
    written = script.PAGE.read_text(encoding="utf-8")
    assert written == script.reference(script.read_meanings()), "run python scripts/reference.py"


def test_the_reference_refuses_a_name_without_a_meaning_and_a_meaning_without_a_name(script):
    words = script.read_meanings()
    words["columns"]["games"]["gone"] = "A column that was removed."
    with pytest.raises(ValueError, match="columns of games that the code lacks: gone"):
        script.reference(words)
    del words["columns"]["games"]["deal"]
    with pytest.raises(ValueError, match="no meaning for these columns of games: deal"):
        script.reference(words)
