"""Results hold up in the user's Python, console and CI service."""

import io
import pickle
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import matplotlib.pyplot
import pytest

import kanbansim
from kanbansim.cli import main
from kanbansim.simulation.workers import Workers

FAST = {"games": 40, "players": 2, "workers": 1}
SUITE = """
games = 40
players = 2
bots = "random"
[[cases]]
name = "a"
checks = [{ metric = "pp.sandra", at_least = 0 }, { metric = "win_share.seat_1", at_most = 0.5, drift = 0.1 }]
"""
USERS_STYLE = {
    "text.usetex": True,
    "text.color": "white",
    "axes.labelcolor": "white",
    "savefig.transparent": True,
    "font.size": 30,
    "svg.fonttype": "path",
    "lines.linewidth": 9,
}


def test_a_page_owes_nothing_to_the_users_matplotlibrc(small_run):
    plain = small_run.report.chart("seats").as_uri()
    with matplotlib.rc_context(USERS_STYLE):
        assert small_run.report.chart("seats").as_uri() == plain
        assert matplotlib.rcParams["font.size"] == 30


def test_a_figure_takes_the_users_style_but_not_their_tex(small_run):
    with matplotlib.rc_context(USERS_STYLE | {"font.size": 12}):
        figure, ax = matplotlib.pyplot.subplots()
        small_run.figure("game_length", ax)
        figure.savefig(io.BytesIO(), format="png")
    matplotlib.pyplot.close(figure)
    assert ax.xaxis.label.get_color() == "white"
    assert not any(text.get_usetex() for text in ax.findobj(matplotlib.text.Text))


def test_every_result_survives_pickle(cli, blank_figures):
    Path("suite.toml").write_text(SUITE)
    metrics = ["days.median", "final_goals.spread", "rating.*", "win_share.*"]
    for result in (
        kanbansim.tournament("greedy,random", **FAST),
        kanbansim.compare("planner", bots="greedy,random", metrics=metrics, **FAST),
        kanbansim.sweep("setup.pp", [1, 2], bots="greedy,random", metrics=metrics, **FAST),
        kanbansim.check("suite.toml", update=True),
    ):
        copy = pickle.loads(pickle.dumps(result))
        assert copy.document == result.document and copy._repr_html_() == result._repr_html_()
        assert all(copy.table(name).equals(result.table(name)) for name in result.tables)
        assert all(copy.figure(name).has_data() for name in result.charts)
    matplotlib.pyplot.close("all")


class Console(io.BytesIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("encoding", ["ascii", "cp437", "cp1252"])
def test_figures_stay_readable_on_a_console_that_is_not_utf_8(cli, blank_figures, monkeypatch, encoding):
    Path("suite.toml").write_text(SUITE)
    console = main.for_any_reader(io.TextIOWrapper(Console(), encoding))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", console)
        main.run(["check", "suite.toml", "--update"])
        main.run(["compare", "--set", "setup.pp=5", "--games", "40", "--players", "2", "--bots", "random"])
        main.run(["balance", "--help"])
        print("meet “2 cars” in 東")
    console.flush()
    shown = console.buffer.getvalue().decode(encoding)
    assert "pp.sandra is -" in shown and "-10.0" in shown
    assert shown.count("\\") == 1 and "\\u6771" in shown


def test_junit_has_only_what_its_schema_allows(cli):
    Path("suite.toml").write_text(SUITE)
    cli("check", "suite.toml", "--update", "--junit", "junit.xml")
    root = ElementTree.parse("junit.xml").getroot()
    assert {element.tag: set(element.attrib) for element in root.iter()} == {
        "testsuites": {"name", "tests", "failures", "errors"},
        "testsuite": {"name", "tests", "failures", "errors", "skipped"},
        "testcase": {"classname", "name"},
        "failure": {"message"},
        "skipped": {"message"},
    }
    assert root[0].get("skipped") == str(len(root.findall(".//skipped")))


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("compare planner --out page.html", "interrupted.\n"),
        ("sweep setup.pp 1 2", "interrupted.\n"),
        ("check suite.toml --update", "interrupted.\n"),
        ("simulate --out=run", "with --resume.\n"),
        ("simulate", "under runs/ as --out.\n"),
    ],
)
def test_ctrl_c_advises_only_what_the_command_can_do(cli, monkeypatch, command, advice):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    Path("suite.toml").write_text(SUITE)
    monkeypatch.setattr(Workers, "play_batches", interrupted)
    result = cli(*command.split())
    assert (result.status, result.err.endswith(advice)) == (130, True)
