"""A section or a measure is declared in one place, and every figure of a report is a measure."""

import itertools
import json
import re
import shutil
import tarfile

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.measures.catalogue import Catalogue, all_measures
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import FAMILIES, measures_in
from kanbansim.reports.report import topics_in
from kanbansim.reports.tournament import tournament_report
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.sums import Sums
from tests.conftest import ROOT, finish

SECTIONS = [section.name for topic in topics_in("kanbansim.reports.balance") for section in topic.sections]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(ROOT / "tests/released/e58ca69/stored.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def runs(stored):
    """They are tiny, so findings are allowed on any number of deals."""
    runs = [kanbansim.Run(stored / name) for name in ("thorough", "solo", "tournament")]
    runs.append(kanbansim.balance(300, 2, out=stored / "panel", set="setup.seat_bonus=[60,0]", workers=1))
    runs.append(kanbansim.simulate(60, 2, rules=ROOT / "data/examples/powers.toml", out=stored / "powers"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kanbansim.reports.balance.findings.LEAST_DEALS", 1)
        for run, name in itertools.product(runs, SECTIONS):
            run.report.table(name)
    return runs


def nameless(table, evidence):
    """The columns with an estimate that no measure gives, for the run or for one of its reruns."""
    sources = [(all_measures(each), each) for each in (evidence, *evidence.reruns.values())]

    def is_named(cell):
        return any(cell.name in known and known[cell.name].of(each).value == cell.value for known, each in sources)

    return {
        column
        for row in table.rows
        for column, cell in row.items()
        if isinstance(cell, Estimate) and cell.count and not is_named(cell)
    }


@pytest.mark.parametrize("name", SECTIONS)
def test_every_estimate_in_a_section_is_a_measure(runs, name):
    filled = [run for run in runs if run.report.table(name).rows]
    assert filled, "no run here fills this section, so its figures would go unchecked"
    for run in filled:
        table, evidence = run.report.table(name), run.report.evidence
        # What a rerun changes in a row's measure is that measure's difference, as in `compare`.
        # And a member's own figure is its part of the measure that its row names.
        assert nameless(table, evidence) == {"robustness": {"difference"}, "members": {"value"}}.get(name, set())
        known = {name for each in (evidence, *evidence.reruns.values()) for name in all_measures(each)}
        assert {row["metric"] for row in table.rows if "metric" in row} <= known


def test_a_figure_worked_out_in_a_section_is_caught(runs):
    table = runs[0].report.table("seats")
    rows = [
        {**row, "doubled": row["pp"] * 2, "raw": runs[0].report.evidence.tallies.seats.mean("pp", "pp")}
        for row in table.rows
    ]
    assert nameless(type(table)("", "", rows), runs[0].report.evidence) == {"doubled", "raw"}


def test_a_finding_gives_the_value_of_the_measure_that_it_names(runs, small_run):
    for run in (*runs, small_run):
        evidence = run.report.evidence
        for row in run.report.table("findings").rows:
            source = evidence.reruns.get("styles", evidence) if row["topic"] == "bots" else evidence
            assert all_measures(source)[row["metric"]].of(source).value == row["value"]


def test_a_tournaments_figures_are_measures(runs):
    report = tournament_report(runs[2])
    assert [nameless(report.table(name), report.evidence) for name in report.sections] == [set(), set()]


@pytest.mark.parametrize("players", [1, 4])
def test_each_name_stands_for_one_measure(runs, players):
    blank = Evidence(runs[0].rule_set.at(players), players, ["one", "other"])
    names = [measure.name for family in FAMILIES if family.applies(blank) for measure in measures_in(family, blank)]
    assert len(set(names)) == len(names) > 500
    menu = Catalogue(blank)
    assert all([each.name for each in menu.matching(name)] == [name] for name in names[::97])


def test_sums_give_the_same_digits_in_whatever_order_and_parts_the_rows_come():
    rng = np.random.default_rng(0)
    rows = pl.DataFrame({"block": rng.integers(0, 5, 120_000), "lead": rng.integers(-90, 90, 120_000) / 3})

    def totals(rows, part):
        sums = Sums()
        for each in rows.iter_slices(part):
            sums.add(each, ["lead"])
        return sums.totals("lead").tolist()

    assert totals(rows, 120_000) == totals(rows.reverse(), 120_000) == totals(rows.sort("lead"), 7001)
    assert totals(rows, 120_000) == pytest.approx(np.bincount(rows["block"], rows["lead"]))


def test_the_samples_of_the_docs_add_an_experiment_its_measure_and_its_section_as_new_files(tmp_path):
    shutil.copytree(ROOT / "kanbansim", tmp_path / "kanbansim")
    text = (ROOT / "docs/developing.md").read_text(encoding="utf-8")
    samples = re.findall(r"^```py\n# (kanbansim/\S+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(samples) == 3 and not any((ROOT / path).exists() for path, _ in samples)
    for path, source in samples:
        (tmp_path / path).write_text(source, encoding="utf-8")
    name = "no_upgrades.seat_1.lead"
    (tmp_path / "suite.toml").write_text(f'[[cases]]\nname = "a"\nchecks = [{{ metric = "{name}", at_most = 0 }}]')

    def result_of(*command):
        options = "--games", 400, "--players", 2, "--bots", "heuristic", "--workers", 1, "--json"
        return json.loads(finish(*command, *options, cwd=tmp_path).out)

    row = result_of("balance", "--out", "run")["no_upgrades"][0]
    stored = pl.read_parquet(tmp_path / "run/experiments/no_upgrades/*.parquet").filter(seat=1)
    assert row["lead"] == pytest.approx(stored["lead"].mean()) and row["high"] < 0
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    assert page.index('id="games"') < page.index('id="upgrades"') < page.index(f'title="{name}"')
    (checked,) = result_of("check", "suite.toml")["checks"]
    assert (checked["verdict"], checked["value"]) == ("passed", row["lead"])
    (compared,) = result_of("compare", "--set", "upgrades.pp=9", "--metric", name)["variants"][0]["metrics"]
    assert compared["baseline"] == row["lead"] and compared["high"] < 0


def test_reruns_check_the_finding_on_final_goals(runs):
    (finding,) = runs[3].table("findings").filter(topic="final_goals").to_dicts()
    checked = runs[3].table("robustness").filter(metric=finding["metric"], rerun="heuristic bots")
    assert checked["value"].item() == finding["heuristic"]
