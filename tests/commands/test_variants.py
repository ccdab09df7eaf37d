import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import kanbansim
from kanbansim.training.cma.tuning import Budget
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("blank_figures")

FAST = ("--bots", "random", "--players", 2)
SUITE = """
name = "A <suite>"
games = 1500
players = 2
bots = "random"

[[checks]]
metric = "win_share.seat_*"
at_most = "60%"

[[checks]]
metric = "pp.mean"
drift = 2

[[cases]]
name = "Printed"

[[cases]]
name = "Règles"
rules = "règles.toml"
checks = [{ metric = "days.median", at_least = 5, at_most = 50 }]
"""


def metrics_of(document, variant=0):
    return {row["metric"]: row for row in document["variants"][variant]["metrics"]}


@pytest.mark.slow
@pytest.mark.draws
def test_compare_finds_a_change_and_stops_early(cli):
    Path("bonus.toml").write_text("[setup]\nseat_bonus = [9, 0]")
    document = json.loads(cli("compare", "bonus.toml", "printed", *FAST, "--json").out)
    assert metrics_of(document)["win_share.seat_1"]["verdict"] == "changed"
    assert metrics_of(document)["pp.seat_1"]["difference"] == pytest.approx(9)
    assert {row["difference"] for row in metrics_of(document, 1).values()} == {0}
    assert document["variants"][1]["games"] < 20_000
    assert Path(document["report"]).stat().st_size > 10_000


def test_a_setting_alone_is_a_variant_of_the_baseline(cli):
    out = cli("compare", "--baseline", "nice-sandra", "--set", "setup.pp=3", *FAST, "--games", 500).out
    assert "Against Nice Sandra" in out
    assert any(line.startswith("Mean score") and "+3.0" in line for line in out.splitlines())


def test_compare_names_the_promo_tile_that_pays_too_much(tmp_path):
    tiles = kanbansim.compare(
        ROOT / "data/examples/promo-pack.toml", games=3000, bots="heuristic", out=tmp_path / "page.html"
    ).table("tiles")
    assert tiles["tile"].to_list() == ["final_goals.12", "final_goals.13", "final_goals.14", "awards.overtime"]
    verdict, reasons = tiles.filter(tile="final_goals.14").select("verdict", "reasons").row(0)
    assert verdict == "unbalanced" and "pays too much" in reasons and "gift" in reasons


@pytest.mark.draws
def test_new_performance_goals_and_garage_tiles_are_put_into_play(tmp_path):
    rich = {"performance_goals": {"33": {"count": "certifications", "pp": 30, "multipliers": [3, 2]}}}
    result = kanbansim.compare(
        rich, set="garages.sets.basic.tiles.1={pp=40}", games=600, bots="heuristic", out=tmp_path / "page.html"
    )
    assert result.table("tiles").select("tile", "reasons").rows() == [
        ("performance_goals.33", "pays too much for its kind"),
        ("garage_tiles.40 PP", "pays too much for its kind"),
    ]
    assert result.figure("pp").has_data()


def test_stored_runs_are_paired_only_on_one_seed(cli):
    for name, options in (
        ("base", ()),
        ("same", ("--set", "setup.pp=17")),
        ("other", ("--set", "setup.pp=17", "--seed", 1)),
    ):
        cli("simulate", *FAST, "--games", 400, "--out", name, *options)
    document = json.loads(cli("compare", "same", "other", "--baseline", "base", "--json").out)
    paired, unpaired = (metrics_of(document, variant)["pp.mean"] for variant in (0, 1))
    assert paired["difference"] == pytest.approx(2)
    assert unpaired["high"] - unpaired["low"] > 5 * (paired["high"] - paired["low"])
    assert [variant["paired"] for variant in document["variants"]] == [True, False]
    assert "other cannot be paired" in document["notes"][0]


def test_retuning_adds_its_own_noise(tmp_path, monkeypatch):
    monkeypatch.setattr("kanbansim.training.cma.retuning.TUNING", Budget(2, 8, 16, 1.0))

    def width(retune):
        result = kanbansim.compare(
            set="models.city.value=3",
            games=1200,
            bots="heuristic",
            players=2,
            retune=retune,
            out=tmp_path / "page.html",
        )
        row = metrics_of(result.document)["pp.mean"]
        return row["high"] - row["low"]

    assert width(True) > 1.5 * width(False)


@pytest.mark.draws
def test_sweep_finds_the_value_that_hits_a_target(cli):
    arguments = (
        "sweep",
        "setup.seat_bonus.1",
        -6,
        0,
        6,
        "--set",
        "setup.seat_bonus.2=3",
        *FAST,
        "--games",
        4000,
        "--json",
    )
    target = json.loads(cli(*arguments, "--target", "win_share.seat_1=50%").out)["target"]
    assert target["low"] < target["value"] < target["high"]
    assert target["value"] == pytest.approx(3, abs=1.5)


def test_sweep_flags_a_price_outside_the_printed_range(cli):
    assert (
        "printed range of this price, 2 to 6: 9" in cli("sweep", "models.truck.value", 4, 9, *FAST, "--games", 50).out
    )


@pytest.fixture
def suite(cli):
    Path("suites").mkdir()
    Path("suites/règles.toml").write_text("[models.truck]\nvalue = 5")
    Path("suites/suite.toml").write_bytes(SUITE.replace("\n", "\r\n").encode("utf-16"))
    assert "--update writes" in cli("check", "suites/suite.toml").err
    assert cli("check", "suites/suite.toml", "--update").status == 0
    return lambda *options: cli("check", "suites/suite.toml", *options)


def test_a_suite_passes_on_the_same_games_and_on_fresh_ones(suite):
    assert suite().status == suite("--seed", 1).status == 0


def test_a_suite_says_what_failed_and_by_how_much(suite):
    result = suite("--set", "setup.seat_bonus=[30,0]", "--junit", "junit.xml")
    assert result.status == 1
    assert "FAILED Printed: pp.mean moved +15.0" in result.out
    assert "beyond it by 13 " in " ".join(result.out.split())
    root = ElementTree.parse("junit.xml").getroot()
    assert (root.get("name"), root.get("tests"), root.get("failures")) == ("A <suite>", "7", "4")
    assert len(root.findall(".//failure")) == 4


def test_too_few_games_are_inconclusive(suite):
    assert suite("--games", 20).status == 3


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("pp.mean", "pp.mena", "did you mean 'pp.mean'"),
        ("drift = 2", "drfit = 2", "did you mean 'drift'"),
        ('"60%"', "60", "fraction"),
        ("drift = 2", "", "needs at_least, at_most or drift"),
        ('"Règles"', '"Printed"', "another case's name"),
    ],
)
def test_a_bad_suite_is_refused(suite, old, new, words):
    Path("suites/suite.toml").write_text(SUITE.replace(old, new), encoding="utf-8")
    result = suite()
    assert (result.status, words in result.err, "suite.toml" in result.err) == (2, True, True)
