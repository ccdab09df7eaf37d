"""A section or a measure is declared in one place, and every figure of a report is a measure."""

import itertools
import json
import re
import shutil
import subprocess
import sys
import tarfile

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.reports.analysis import sections_by_name
from kanbansim.reports.tournament_page import tournament_tables
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.evidence import Evidence, RunEvidence
from kanbansim.stats.measures.catalogue import catalogue
from kanbansim.stats.measures.family import FAMILIES, members
from kanbansim.stats.sums import Sums
from kanbansim.stats.tallies import PAIRS
from kanbansim.studies.choosing import Menu
from tests.conftest import ROOT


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
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kanbansim.reports.headlines.LEAST_DEALS", 1)
        for run, name in itertools.product(runs, sections_by_name()):
            run.analysis.table(name)
    return runs


def nameless(table, evidence):
    """The columns with an estimate that no measure gives, for the run or for one of its reruns."""
    sources = [(catalogue(each), each) for each in (evidence, *evidence.reruns.values())]

    def is_named(cell):
        return any(cell.name in known and known[cell.name].of(each).value == cell.value for known, each in sources)

    return {
        column
        for row in table.rows
        for column, cell in row.items()
        if isinstance(cell, Estimate) and cell.count and not is_named(cell)
    }


@pytest.mark.parametrize("name", sections_by_name())
def test_every_estimate_in_a_section_is_a_measure(runs, name):
    filled = [run for run in runs if run.analysis.table(name).rows]
    assert filled, "no run here fills this section, so its figures would go unchecked"
    for run in filled:
        table, evidence = run.analysis.table(name), run.analysis.evidence
        # What a rerun changes in a row's measure is that measure's difference, as in `compare`.
        # And a member's own figure is its part of the measure that its row names.
        assert nameless(table, evidence) == {"robustness": {"difference"}, "members": {"value"}}.get(name, set())
        known = {name for each in (evidence, *evidence.reruns.values()) for name in catalogue(each)}
        assert {row["metric"] for row in table.rows if "metric" in row} <= known


def test_a_figure_worked_out_in_a_section_is_caught(runs):
    table = runs[0].analysis.table("seats")
    rows = [
        {**row, "doubled": row["pp"] * 2, "raw": runs[0].analysis.evidence.tallies.seats.mean("pp", "pp")}
        for row in table.rows
    ]
    assert nameless(type(table)("", "", rows), runs[0].analysis.evidence) == {"doubled", "raw"}


def test_a_finding_gives_the_value_of_the_measure_that_it_names(runs, small_run):
    for run in (*runs, small_run):
        evidence = run.analysis.evidence
        for row in run.analysis.table("findings").rows:
            source = evidence.reruns.get("styles", evidence) if row["topic"] == "bots" else evidence
            assert catalogue(source)[row["metric"]].of(source).value == row["value"]


def test_a_tournaments_figures_are_measures(runs):
    evidence = RunEvidence(runs[2], ("games", "players", PAIRS))
    assert [nameless(table, evidence) for table in tournament_tables(evidence).values()] == [set(), set()]


@pytest.mark.parametrize("players", [1, 4])
def test_each_name_stands_for_one_measure(runs, players):
    blank = Evidence(runs[0].rule_set.at(players), players, ["one", "other"])
    names = [measure.name for family in FAMILIES if family.applies(blank) for measure in members(family, blank)]
    assert len(set(names)) == len(names) > 500
    menu = Menu(blank)
    assert all([each.name for each in menu.matching(name)] == [name] for name in names[::97])


def test_the_docs_give_the_form_of_every_name(runs):
    text = (ROOT / "docs/statistics.md").read_text(encoding="utf-8")
    forms = []
    for first, figures in re.findall(
        r"^\| (`.*?) \| (.*?) \|", text.partition("## Names of measures")[2], re.MULTILINE
    ):
        for form in re.findall("`(.+?)`", first):
            form = re.escape(form).replace("…", f"({'|'.join(re.findall('`(.+?)`', figures))})")
            forms.append(re.sub("[A-Z]+", "[^.]+", form))
    documented = re.compile("|".join(forms))
    for players in (1, 4):
        names = catalogue(Evidence(runs[0].rule_set.at(players), players, ["one", "other"]))
        assert [name for name in names if not documented.fullmatch(name)] == []


def test_the_samples_of_the_docs_add_a_measure_and_a_section_as_one_file_each(stored, tmp_path):
    shutil.copytree(ROOT / "kanbansim", tmp_path / "kanbansim")
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    samples = re.findall(r"^```py\n# (kanbansim/\S+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(samples) == 2
    for path, source in samples:
        (tmp_path / path).write_text(source, encoding="utf-8")
    games = kanbansim.Run(stored / "tournament").games.collect()
    tile = games["final_goal"][0]
    script = f"""
import json, kanbansim
from kanbansim.api.report import report_document
from kanbansim.studies.choosing import Menu
run = kanbansim.Run({str(stored / "tournament")!r})
page = kanbansim.report(run, "page.html")
(measure,) = Menu(run.analysis.evidence).matching("decisions.{tile}.mean")
assert run.figure("decisions").has_data()
print(json.dumps([report_document(run, page)["decisions"], measure.of(run.analysis.evidence).value]))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows, measured = json.loads(done.stdout)
    truth = games.filter(final_goal=tile)["decisions"].mean()
    assert measured == pytest.approx(truth) == next(row["mean"] for row in rows if row["final_goal"] == tile)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.index('id="games"') < page.index('id="effort"') < page.index(f'title="decisions.{tile}.mean"')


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
