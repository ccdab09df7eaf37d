"""Every `console` and `python` sample in the docs runs, each page in a folder of its own."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if samples(page, "(?:console|python)")], ids=lambda page: page.name
)
def test_the_samples_run(page, cli):
    shutil.copytree(ROOT / "data", "data")
    for line in "".join(samples(page, "console")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        # The samples that leave the number of games to its default would take minutes.
        if (
            arguments[0] in ("balance", "simulate", "compare", "sweep", "check", "tournament")
            and "--games" not in arguments
        ):
            arguments += ["--games", "120"]
        result = cli(*arguments)
        assert (program, result.status in (0, 3)) == ("kanbansim", True), (line, result.err)
    for sample in samples(page, "python"):
        exec(sample, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_toml_parses(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / Path(target)).exists(), target
    assert all(tomllib.loads(sample) for sample in samples(page, "toml"))
