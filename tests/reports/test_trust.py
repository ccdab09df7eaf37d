"""A result says when it cannot be trusted."""

import json
from pathlib import Path

import numpy as np
import pytest

import kanbansim
from kanbansim.reports.report import Report
from kanbansim.stats.ratings import fit_ratings
from kanbansim.storage.stored import StoredRun

pytestmark = pytest.mark.usefixtures("blank_figures")
FAST = ("--players", 2, "--bots", "random", "--workers", 1)
SHORT = ("--set", "end.last_day=3")


def document(cli, *arguments):
    return json.loads(cli(*arguments, "--json").out)


def test_a_run_of_games_that_were_cut_off_gives_no_verdict(cli):
    report = document(cli, "balance", *FAST, *SHORT, "--set", "setup.seat_bonus=[30,0]", "--games", 300, "--out", "run")
    (finding,) = report["findings"]
    assert (finding["metric"], finding["value"], finding["verdict"]) == ("cut_off.rate", 1, "inconclusive")
    assert "300 of 300 games did not end by day 3" in report["notes"][0]
    assert "300 of 300 games" in Path("run/report.html").read_text(encoding="utf-8")
    tables = (report[name] for name in kanbansim.Run("run").table_names)
    assert {row.get(key) for rows in tables for row in rows for key in ("verdict", "label")} == {"inconclusive", None}
    assert report["levelling"] == []


def test_a_few_games_cut_off_get_a_caution_and_keep_their_findings(small_run, tmp_path):
    assert small_run.cautions == []
    last_day = int(small_run.games.collect()["days"].quantile(0.8))
    run = kanbansim.simulate(200, set={"end.last_day": last_day}, out=tmp_path / "run")
    assert "cut off" in run.cautions[0]
    assert "seats" in run.table("findings")["topic"]


def test_a_warning_shows_a_command_as_code_and_nothing_else_as_markup(tmp_path):
    Report("report", "", "", [], None, ["Run `train <b>`, and mind the lone `."]).write(page := tmp_path / "page.html")
    assert "Run <code>train &lt;b&gt;</code>, and mind the lone `." in page.read_text(encoding="utf-8")


def test_every_command_says_that_games_were_cut_off(cli):
    Path("suite.toml").write_text('[[cases]]\nname = "a"\nchecks = [{ metric = "days.mean", at_most = 20 }]')
    for command in (
        ("simulate", "--out", "run", *FAST, *SHORT),
        ("compare", *FAST, *SHORT),
        ("sweep", "end.last_day", 3, 100, *FAST),
        ("check", "suite.toml", *FAST, *SHORT),
        ("tournament", "--bots", "random,greedy", "--players", 2, *SHORT),
    ):
        assert "40 of 40 games did not end" in " ".join(cli(*command, "--games", 40).out.split()), command
    assert "40 of 40 games did not end" in document(cli, "compare", "run", "--baseline", "run")["notes"][0]


def test_compare_says_how_stored_runs_differ_besides_their_rules(cli, monkeypatch):
    def notes(run):
        return " ".join(document(cli, "compare", run, "--baseline", "base")["notes"])

    for name, bots, *more in (
        ("base", "greedy,random"),
        ("listed", "random,greedy"),
        ("fixed", "greedy,random", "--fixed-seats"),
    ):
        cli("simulate", "--games", 48, "--players", 2, "--bots", bots, "--out", name, *more)
    assert notes("listed") == ""
    assert "fixed seats its bots otherwise than base" in notes("fixed")
    monkeypatch.setattr(StoredRun, "partial", property(lambda run: run.path.name == "listed"))
    assert "listed: This run is partial" in notes("listed")
    assert cli("compare", "listed", "--baseline", "base", "--fixed-seats").status == 2


def test_a_change_that_cannot_touch_the_game_is_not_just_called_equivalent(cli):
    options = (*FAST, "--games", 20)
    assert "the same game as the baseline" in str(document(cli, "compare", "--set", "solo.pp=30", *options))
    assert "make no difference" in document(cli, "sweep", "solo.pp", 10, 30, *options)["notes"][0]
    (note,) = document(cli, "compare", "--set", "setup.pp=30", *options)["notes"]
    assert "the random bot's own" in note


@pytest.mark.parametrize("check", ["{ metric = [], at_most = 1 }", '{ metric = "days.med*", drift = 1 }'])
def test_a_suite_that_checks_nothing_does_not_pass(cli, check):
    Path("suite.toml").write_text(f'[[cases]]\nname = "a"\nchecks = [{check}]')
    refused = cli("check", "suite.toml", *FAST)
    assert (refused.status, "checks nothing" in refused.err) == (2, True)
    Path("suite.toml").write_text(
        f'[[cases]]\nname = "a"\nchecks = [{check}, {{ metric = "days.mean", at_least = 2 }}]'
    )
    assert "1 of its checks name no measure" in cli("check", "suite.toml", *FAST, "--games", 40).out


@pytest.mark.parametrize(("deals", "meetings_a_deal"), [(100, 1), (50, 2), (50, 8)])
def test_a_bot_that_wins_100_of_100_games_is_rated_above_the_loser(deals, meetings_a_deal):
    met = meetings_a_deal * np.repeat(1 - np.eye(2)[:, :, None], deals, axis=2)
    winner, loser = fit_ratings(met * np.array([[0, 1], [0, 0]])[:, :, None], met)
    assert winner.interval()[0] > loser.interval()[1] + 400


def test_a_tournament_tells_a_sure_winner_from_the_loser(tmp_path):
    result = kanbansim.tournament("heuristic,random", 100, 2, out=tmp_path / "run")
    winner, loser = result.document["bots"]
    assert winner["win_share"] == 1
    assert winner["rating_low"] > loser["rating_high"]


def test_precision_narrows_a_solo_win_rate(tmp_path, monkeypatch):
    monkeypatch.setattr("kanbansim.studies.balance.play.FIRST_LOOK", 40)
    (wins,) = (
        kanbansim.balance(players=1, precision="win_share=6", focus="awards.book", out=tmp_path / "run")
        .table("solo_wins")
        .to_dicts()
    )
    assert wins["high"] - wins["low"] <= 0.12


def test_tune_says_that_its_games_were_cut_off(tmp_path):
    sizes = {"generations": 1, "population": 4, "games": 4, "test_games": 4}
    result = kanbansim.tune(tmp_path / "bot.toml", bots="self", set="end.last_day=3", **sizes)
    assert any("had to be cut off" in note for note in result.document["notes"])
