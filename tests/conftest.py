import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import MagicMock

import jinja2
import pytest

from tests.showing_through import python_in, text_of

# Numba checks no bounds unless asked. The tests and the commands that they start all run with the checks on.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("MPLBACKEND", "Agg")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROOT = Path(__file__).parent.parent
os.environ["PYTHONPATH"] = str(ROOT)

# These go first, or one core would play them out at the end while the other idles.
SLOW_FILES = (
    "test_golden",
    "test_docs",
    "test_planted",
    "test_notebooks",
    "test_random_rules",
    "test_balance",
    "test_clicking",
)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Also run the long simulations, notebooks and whole games.")
    parser.addoption(
        "--update-golden", action="store_true", help="Rewrite tests/golden from the present engine and bots."
    )


def pytest_collection_modifyitems(config, items):
    if not (config.getoption("--slow") or any("::" in argument for argument in config.args)):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def brief_practice(tmp_path_factory):
    """Real practice takes minutes. What it makes, and the baselines of comparisons, stay out of the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kanbansim.training.practice.STAGE_GAMES", (8, 8))
        patch.setattr("kanbansim.training.practice.PROBE_GAMES", 12)
        patch.setattr("kanbansim.training.practice.MOST_GAMES", 48)
        patch.setattr("kanbansim.training.practice.LEAST_MEMBERS", 6)
        patch.setattr("kanbansim.training.practice.cache_folder", lambda: folder)
        patch.setattr("kanbansim.studies.compare.baseline_cache.cache_folder", lambda: folder)
        yield


@pytest.fixture(scope="session", autouse=True)
def every_page_is_read():
    render = jinja2.Template.render

    def read(template, *context, **values):
        page = render(template, *context, **values)
        assert python_in(text_of(page)) == []
        return page

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Template, "render", read)
        yield


@pytest.fixture
def blank_figures(request, monkeypatch):
    """For tests of what a page says: laying out its charts takes matplotlib most of such a test's time.

    Our own code for each chart still runs. A test that is marked `draws` gets real charts.
    """

    def blank(chart):
        chart.draw(MagicMock())
        return "data:image/svg+xml,"

    if not request.node.get_closest_marker("draws"):
        monkeypatch.setattr("kanbansim.reports.figures.Chart.as_uri", blank)


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder."""
    from kanbansim.cli.main import run

    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        done = Finished(status, *capsys.readouterr())
        assert python_in(done.out) == []
        return done

    return call


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    import kanbansim

    return kanbansim.balance(1500, bots="heuristic", out=tmp_path_factory.mktemp("small") / "run")


def start(*arguments, first=None, **options):
    """Start a command as a process of its own, after any Python in `first`."""
    program = ["-c", f"{first}\nfrom kanbansim.cli.main import main; main()"] if first else ["-m", "kanbansim"]
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)


def finish(*arguments, **options):
    process = start(*arguments, **options)
    out, err = process.communicate(timeout=600)
    return Finished(process.returncode, out, err)


def rows_of(run):
    tables = ("games", "players", "achievements", "awards", "goals")
    return {table: run.scan(table).collect() for table in tables}


def same_rows(one, other):
    first, second = rows_of(one), rows_of(other)
    return all(first[table].equals(second[table]) for table in first)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Chromium or Chrome, with chromedriver on the PATH."""
    from scripts.check_serve import chromium

    if not shutil.which("chromedriver"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromedriver is not installed")
    with chromium(tmp_path_factory.mktemp("profile")) as chrome:
        yield chrome


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"}
