"""`check`, `compare` and `sweep` take any measure, and released suites mean what they meant."""

import json
from pathlib import Path

import pytest

import kanbansim
from kanbansim.experiments.branching import Branching
from kanbansim.measures.catalogue import Catalogue, all_measures
from kanbansim.measures.evidence import Evidence
from kanbansim.rules.loading import load_rules
from kanbansim.stats.estimates import Estimate
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("blank_figures")
FAST = {"players": 2, "bots": "random", "workers": 1}


def by_metric(rows):
    return {row["metric"]: row for row in rows}


def suite_of(folder, *checks, head='players = 2\nbots = "random"\ngames = 400'):
    path = folder / "suite.toml"
    path.write_text(f'{head}\n[[cases]]\nname = "a"\nchecks = [{", ".join(checks)}]', encoding="utf-8")
    return path


def menu(players=4, bots=("heuristic",)):
    return Catalogue(Evidence(load_rules().at(players), players, list(bots)), ["days.median"])


def test_check_gives_the_figures_of_the_report(small_run, tmp_path):
    tables = ("award_values", "awards", "performance_goals", "factory_goals", "endings", "levelling", "final_goals")
    cells = (cell for name in tables for row in small_run.report.table(name).rows for cell in row.values())
    printed = {cell.name: cell.value for cell in cells if isinstance(cell, Estimate) and cell.count}
    assert {"awards.book.value_pp", "performance_goals.1.pp", "comeback.rate", "meetings.mean"} <= set(printed)
    paid = small_run.table("final_goals")["pp"]
    printed["final_goals.spread"] = paid.max() - paid.min()
    suite = suite_of(tmp_path, f"{{ metric = {json.dumps(list(printed))}, at_most = 1 }}", head="games = 1500")
    checked = {row["metric"]: row["value"] for row in kanbansim.check(suite).document["checks"]}
    assert checked == pytest.approx(printed, abs=1e-12)


@pytest.mark.parametrize("players", [1, 2])
def test_every_family_of_measures_can_be_played_for(players, tmp_path):
    known = all_measures(Evidence(load_rules().at(players), players, ["heuristic", "random"]))
    names = list({(each.family.template, each.figure): name for name, each in reversed(known.items())}.values())
    result = kanbansim.compare(
        "printed", games=24, players=players, bots="heuristic,random", metrics=names, out=tmp_path / "page.html"
    )
    rows = by_metric(result.document["variants"][0]["metrics"])
    assert set(rows) == set(names)
    assert {row["difference"] for row in rows.values()} <= {0, None}
    measured = {known[name].family.needs for name, row in rows.items() if row["n"]}
    assert {"awards", "goals"} < measured


def test_a_wildcard_stands_for_what_it_did_in_the_first_release():
    released = json.loads((ROOT / "data/suites/printed.baselines.json").read_text())["cases"]["Printed"]["metrics"]
    assert len(released) == 72

    def names(pattern, **table):
        return [measure.name for measure in menu(**table).matching(pattern)]

    assert names("*") == [*released, "days.median"]
    assert names("*.rate") == ["cut_off.rate"]
    assert names("*.mean") == ["pp.mean", "days.mean"]
    assert names("final_goals.7.*") == [name for name in released if name.startswith("final_goals.7.")]
    assert names("pp.*", bots=("a", "b")) == [name for name in released if name.startswith("pp.")]
    assert names("win_share.*") == [f"win_share.seat_{seat}" for seat in (1, 2, 3, 4)]
    assert names("awards.*.value_pp") == [f"awards.{kind}.value_pp" for kind in load_rules().awards]


@pytest.mark.slow
def test_compare_measures_a_planted_award_and_plays_no_experiment_unasked(tmp_path, monkeypatch):
    options = {"set": "awards.pp.gain.pp=12", "games": 2000, "out": tmp_path / "page.html", "players": 2}
    result = kanbansim.compare(metrics="awards.pp.value_pp", **options)
    (row,) = result.document["variants"][0]["metrics"]
    assert (row["verdict"], row["low"] < 10 < row["high"]) == ("changed", True)
    monkeypatch.setattr(Branching, "play", None)
    plain = kanbansim.compare(set="setup.pp=16", games=50, out=tmp_path / "page.html", **FAST)
    main = [measure.name for measure in menu(2).main[:-1]]
    assert plain.table()["metric"].to_list() == [*main, "comeback.rate", "final_goals.decides"]


def test_compare_prints_the_measures_asked_for(cli):
    options = ("--set", "end.leading_marker=4", "--games", 300, "--players", 2, "--bots", "random")
    out = cli("compare", *options, "--metric", "days.median", "--metric", "meetings.mean").out
    assert "Meetings held" in out and "Median length" in out and "wins" not in out
    refused = cli("compare", *options, "--metric", "final_goals.7.achievements.1.value_pp")
    assert (refused.status, "cannot be played by 'random'" in refused.err) == (2, True)


def test_a_stored_run_says_which_experiment_it_lacks(small_run, tmp_path):
    options = {"baseline": small_run, "out": tmp_path / "page.html"}
    result = kanbansim.compare(small_run, metrics=["awards.book.lead", "performance_goals.1.pp"], **options)
    assert result.table()["difference"].to_list() == [0, 0]
    with pytest.raises(kanbansim.BadInput, match="no experiment on starting spaces"):
        kanbansim.compare(small_run, metrics="starting_spaces.seat_1.1.lead", **options)


def test_sweep_aims_at_the_spread_of_the_final_goals(tmp_path):
    """Two tiles that everyone meets, so the spread is about the difference of their prices."""
    tiles = {str(tile): {"removed": True} for tile in range(1, 12)} | {
        name: {"achievements": [{"count": "cars", "at_most": 30, "pp": 4}]} for name in ("cheap", "dear")
    }
    result = kanbansim.sweep(
        "final_goals.dear.achievements.1.pp",
        [6, 20],
        "final_goals.spread=5",
        games=1500,
        rules={"final_goals": tiles},
        out=tmp_path / "page.html",
        **FAST,
    )
    at_6, at_20 = result.table().filter(metric="final_goals.spread")["estimate"]
    target = result.document["target"]
    assert 0 < at_6 < 5 < at_20
    assert 6 < target["low"] < target["value"] < target["high"] < 20


def test_new_measures_drift_from_their_baselines(cli):
    suite = suite_of(
        Path(),
        '{ metric = ["awards.pp.value_pp", "final_goals.spread", "meetings.mean"], drift = 4 }',
        head="players = 2\ngames = 1000",
    )
    assert [cli("check", suite, *options).status for options in (["--update"], [])] == [0, 0]
    checks = by_metric(json.loads(cli("check", suite, "--set", "awards.pp.gain.pp=30", "--json").out)["checks"])
    assert (checks["awards.pp.value_pp"]["verdict"], checks["meetings.mean"]["verdict"]) == ("failed", "passed")
    suite_of(Path(), '{ metric = "weeks.mean", drift = 1 }', head="players = 2\ngames = 40")
    lacking = cli("check", suite)
    assert (lacking.status, "--update writes" in " ".join(lacking.out.split())) == (3, True)


def test_only_a_difference_of_shares_may_be_bounded_below_0(tmp_path):
    check = '{{ metric = "final_goals.7.achievements.1.{}", at_least = "−50%" }}'.format
    (row,) = kanbansim.check(suite_of(tmp_path, check("effort"))).document["checks"]
    assert row["must"] == "at least -50 pts"
    with pytest.raises(kanbansim.BadInput, match="from 0 to 1"):
        kanbansim.check(suite_of(tmp_path, check("met")))
