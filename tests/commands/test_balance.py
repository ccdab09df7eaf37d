import json
import re
from pathlib import Path

import matplotlib.pyplot
import pytest

import kanbansim
from kanbansim.experiments.awards_and_garages import Awards
from kanbansim.reports.balance import solo
from kanbansim.simulation.match import Match

pytestmark = pytest.mark.usefixtures("blank_figures")

PANEL_TABLES = ("assigned_spaces", "members")
SOLO_TABLES = [section.name for section in solo.TOPIC.sections]
HOSTILE = "<script>alert(1)</script> [bold]$x^$ \x1b[31m"


def test_simulate_ends_with_a_table_by_seat_and_bot(cli):
    result = cli("simulate", "--games", 60, "--bots", "greedy,random")
    assert len(re.findall(r"^ +[1-4] +(greedy|random) ", result.out, re.MULTILINE)) == 8
    (folder,) = Path("runs").iterdir()
    assert str(folder) in result.out


def test_balance_prints_findings_what_it_left_out_and_the_path(cli):
    result = cli("balance", "--games", 100, "--out", "run")
    assert all(
        words in result.out for words in ("Are the seats fair?", "Next:", "Left out", str(Path("run/report.html")))
    )
    assert max(map(len, result.out.splitlines())) <= 80


@pytest.mark.slow
def test_report_gives_every_table_as_json_and_plays_no_games(cli, small_run, monkeypatch):
    monkeypatch.setattr(Match, "play_onto", None)
    document = json.loads(cli("report", small_run.path, "--json", "--out", "page.html").out)
    assert set(small_run.table_names) <= set(document)
    assert {"seat", "win_share", "low", "high", "verdict"} <= set(document["seats"][0])
    assert {"award", "value_pp", "low", "high"} <= set(document["award_values"][0])
    assert document["seats"] == small_run.table("seats").to_dicts()


def test_every_table_and_figure_is_a_call(small_run):
    assert list(small_run.table("seats", pandas=True)["seat"]) == [1, 2, 3, 4]
    drawn = [
        name for name, section in small_run.report.sections.items() if section.chart and small_run.table(name).height
    ]
    assert {"seats", "achievements", "awards", "award_values", "pp_sources", "game_length"} <= set(drawn)
    for name in drawn:
        figure, ax = matplotlib.pyplot.subplots()
        assert small_run.figure(name, ax=ax) is ax
        assert ax.has_data()
        matplotlib.pyplot.close(figure)
    assert "Win share" in small_run._repr_html_()


def test_extreme_games_come_with_a_command_that_replays_them(cli, small_run):
    extreme = small_run.table("extreme_games").row(0, named=True)
    assert f": {extreme['value']} PP" in cli(*extreme["command"].replace('"', "").split()[1:]).out


def test_thorough_fills_every_table_and_resumes(cli, monkeypatch):
    play = Match.play_onto

    def stopping(match, moves, first, count):
        if count and match.players == 3:
            raise KeyboardInterrupt
        return play(match, moves, first, count)

    options = ("balance", "--games", 150, "--bots", "heuristic", "--thorough", "--out", "run", "--json")
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play_onto", stopping)
        stopped = cli(*options)
    assert (stopped.status, "will take about" in stopped.err) == (130, True)
    first = {path: path.stat().st_mtime_ns for path in Path("run").rglob("*.parquet")}
    document = json.loads(cli(*options, "--resume").out)
    assert all(path.stat().st_mtime_ns == written for path, written in first.items())
    assert {name for name, rows in document.items() if rows == []} <= {
        "stronger_play",
        "notes",
        "bots",
        "effects",
        "power_values",
        *SOLO_TABLES,
        *PANEL_TABLES,
    }
    assert {row["players"] for row in document["levelling"]} == {2, 3, 4}
    assert {"greedy bots", "mixed styles", "expert bots"} < {row["rerun"] for row in document["robustness"]}


def test_focus_spends_the_games_on_one_tile(tmp_path):
    run = kanbansim.balance(800, bots="heuristic", focus="final_goals.7", out=tmp_path / "run")
    assert 0.75 < run.games.collect()["final_goal"].eq("7").mean() < 0.9
    assert run.table("chasing").filter(final_goal="7")["achievement"].to_list() == [1, 2, 3]
    assert "awards" not in run.manifest.experiments
    answer = run.table("findings").filter(question="Is Final Goal 7 balanced?").row(0, named=True)
    assert answer["verdict"] == "unbalanced" and "is a gift" in answer["text"]
    assert "--vary final_goals.7" in answer["next"]


def test_focus_does_not_thin_out_a_tile_that_the_rules_put_into_every_game(tmp_path):
    run = kanbansim.balance(60, 2, "random", set="deal.final_goal=7", focus="final_goals.7", out=tmp_path / "run")
    assert run.games.collect()["final_goal"].eq("7").all()


def test_precision_plays_until_the_intervals_are_narrow(tmp_path, monkeypatch):
    monkeypatch.setattr("kanbansim.studies.balance.play.FIRST_LOOK", 200)
    monkeypatch.setattr(Awards, "share", 0.001)
    run = kanbansim.balance(bots="heuristic", precision="win_share=3", out=tmp_path / "run")
    seats = run.table("seats")
    assert 0.02 < ((seats["high"] - seats["low"]) / 2).max() <= 0.03


@pytest.mark.parametrize("players", [1, 4])
@pytest.mark.draws
def test_users_text_stays_text(cli, players):
    Path("v.toml").write_text(f'name = {json.dumps(HOSTILE)}\n[awards."<b>$x^$"]\ntiles = 9\ngain = {{ pp = 1 }}')
    Path("b.toml").write_text(f"name = {json.dumps(HOSTILE)}")
    outputs = [
        cli(
            "balance",
            "--games",
            120,
            "--players",
            players,
            "--rules",
            "v.toml",
            "--bots",
            "b.toml,greedy",
            "--out",
            "run",
        ),
        cli("compare", "v.toml", "--games", 20, "--players", players, "--out", "compare.html"),
        cli("replay", "run", 0),
    ]
    for result in outputs:
        assert result.status == 0
        assert "\x1b" not in result.out
        assert "[bold]" in result.out
    pages = [Path(name).read_text(encoding="utf-8") for name in ("run/report.html", "compare.html")]
    for page in [*pages, cli("replay", "run", 0, "--format", "html").out, kanbansim.load("run")._repr_html_()]:
        assert "<script>alert" not in page and "<b>$" not in page
        assert "&lt;script&gt;" in page
