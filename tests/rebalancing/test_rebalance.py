"""`rebalance` on small boxes whose right answer is known."""

import json
import tomllib
from pathlib import Path

import distributed
import polars as pl
import pytest

import kanbansim
from kanbansim.rules.loading import load_rules, plain
from kanbansim.simulation.match import Recording
from kanbansim.studies.rebalance.parameters import freedom_of
from kanbansim.studies.rebalance.tile_constraints import breaches
from kanbansim.training.cma.tuning import Budget

pytestmark = pytest.mark.usefixtures("blank_figures")

TWO = {"players": 2, "bots": "heuristic", "workers": 1, "games": 1500}
HOSTILE = '<b>"x"\n# y'


def upgrades(part, pp=7):
    return {"count": "upgraded_designs", "part": part, "at_least": 2, "pp": pp}


def box(*last):
    """Two sound tiles that are alike, and a third with these achievements."""
    tiles = [[upgrades("battery"), upgrades("motor")], [upgrades("body"), upgrades("autopilot")], list(last)]
    removed = {str(tile): {"removed": True} for tile in range(4, 12)}
    return {"final_goals": removed | {str(name): {"achievements": each} for name, each in enumerate(tiles, 1)}}


FAULTY = box({"count": "certifications", "at_least": 1, "pp": 7}, {"count": "cars", "at_least": 6, "pp": 7})


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    rules = [FAULTY, {"name": HOSTILE}]
    return kanbansim.rebalance(tmp_path_factory.mktemp("fixed") / "fix.toml", ["final_goals.3"], rules=rules, **TWO)


def test_it_mends_a_gift_and_a_rare_achievement_and_touches_nothing_else(fixed):
    before, after = fixed.document["before"], fixed.document["after"]
    assert (before["gifts_or_rare"], after["gifts_or_rare"]) == (2, 0)
    assert after["spread"] < 1.5 and after["shortfall"] < before["shortfall"]
    edits = fixed.table("edits")
    assert {key[:28] for key in edits["key"]} == {"final_goals.3.achievements.1", "final_goals.3.achievements.2"}
    assert {"It was a gift", "It was rarely met"} <= {why.partition(":")[0] for why in edits["why"]}
    assert edits["shortfall"][-1] == after["shortfall"]


def test_a_fix_of_one_tile_is_judged_by_that_tile_alone(tmp_path):
    also_faulty = {
        "final_goals": {"4": {"removed": False, "achievements": [{"count": "books", "at_most": 9, "pp": 7}]}}
    }
    result = kanbansim.rebalance(tmp_path / "fix.toml", "final_goals.3", rules=[FAULTY, also_faulty], **TWO)
    assert result.table("tiles").filter(final_goal="4")["verdict"].item() == "unbalanced"
    assert result.table("aims").row(0, named=True).items() >= {"aim": "Final Goal 3", "before": "unbalanced"}.items()
    assert result.document["verdict"] != "not met"
    assert "With 2 players, Final Goal 3 pays a player" in result.path.read_text(encoding="utf-8")


def test_the_variant_is_the_rules_with_the_listed_edits_each_with_its_comment(fixed):
    settings = [setting for edit in fixed.document["edits"] for setting in edit["set"]]
    assert plain(load_rules(fixed.path)) | {"name": ""} == plain(load_rules(FAULTY, settings)) | {"name": ""}
    text = fixed.path.read_text(encoding="utf-8")
    assert tomllib.loads(text)["name"].endswith(f"{HOSTILE}, rebalanced")
    assert all(f"# Edit {edit['edit']}. Tile 3: was {edit['was']}" in text for edit in fixed.document["edits"])
    assert sorted(path.name for path in fixed.path.parent.iterdir()) == ["fix.errata.html", "fix.html", "fix.toml"]


def test_the_proof_is_the_run_of_the_users_seed(fixed, tmp_path):
    run = kanbansim.simulate(rules=fixed.path, out=tmp_path / "run", **TWO)
    assert fixed.table("tiles")["pp"].to_list() == pytest.approx(run.table("final_goals")["pp"].to_list())


def test_the_page_shows_each_tile_before_and_after(fixed):
    page = Path(fixed.document["report"]).read_text(encoding="utf-8")
    assert all(title in page for title in ("Tile 3, before", "Tile 3, after", "Tile 1, unchanged", "&lt;b&gt;"))
    assert '<b>"x"' not in page
    assert fixed.figure("edits").has_data() and fixed.figure("tiles").has_data()


def test_the_errata_give_the_changed_tile_alone_and_no_statistics(fixed):
    page = Path(fixed.document["errata"]).read_text(encoding="utf-8").partition("<body")[2]
    assert "Final Goal 3" in page and "Final Goal 1" not in page and "%" not in page
    assert "&lt;b&gt;" in page and '<b>"x"' not in page


def test_the_fix_breaks_no_constraint(fixed):
    assert breaches(load_rules(FAULTY), load_rules(fixed.path)) == []


@pytest.mark.parametrize(
    ("last", "words"),
    [
        (upgrades("battery"), "stands twice"),
        (upgrades("battery", 6) | {"at_least": 3}, "pays less than"),
        (upgrades("battery", 6) | {"count": "tested_designs"}, "pays less than"),
        (upgrades("drivetrain"), "upgraded_designs is counted 5 times"),
    ],
)
def test_what_a_designer_would_never_do(last, words):
    edited = box(FAULTY["final_goals"]["3"]["achievements"][0], last)
    assert words in " ".join(breaches(load_rules(FAULTY), load_rules(edited)))


@pytest.mark.parametrize(
    ("planted", "vary", "key", "what"),
    [
        ({"awards.book.gain.pp": 12}, "awards", "awards.book.gain.pp", "The book Award"),
        (
            {"awards.book.gain": {"one_of": [{"books": 1}, {"pp": 14}]}},
            "awards",
            "awards.book.gain.one_of.2.pp",
            "The book Award",
        ),
        (
            {
                f"effects.{name}": {"power": True, "when": "final_scoring", "gain": {"pp": pp}}
                for name, pp in (("a", 3), ("b", 3), ("c", 25))
            }
            | {"deal.powers": "random"},
            "effects",
            "effects.c.gain.pp",
            "The power c",
        ),
    ],
)
def test_it_edits_the_culprit_alone_and_names_it(tmp_path, planted, vary, key, what):
    (edit,) = kanbansim.rebalance(tmp_path / "fix.toml", vary, set=planted, **TWO).document["edits"]
    assert (edit["key"], edit["what"], len(edit["set"])) == (key, what, 1)
    assert int(edit["set"][0].partition("=")[2]) <= 6


def test_it_undoes_a_raised_price_and_leaves_a_balanced_box_alone(tmp_path):
    def edits(name, pp):
        rules = box(upgrades("electronics", pp), upgrades("drivetrain"))
        return kanbansim.rebalance(tmp_path / name, "final_goals", rules=rules, **TWO).document["edits"]

    assert edits("same.toml", 7) == []
    (edit,) = edits("undone.toml", 13)
    assert edit["set"][0] in {f"final_goals.3.achievements.1.pp={pp}" for pp in (6, 7, 8)}


def test_within_a_cap_it_takes_the_worst_first_and_says_what_is_left(tmp_path):
    settings = {"awards.pp.gain.pp": 14, "setup.seat_bonus": [40, 0]}
    result = kanbansim.rebalance(
        tmp_path / "fix.toml", ["awards", "setup.seat_bonus"], 2, rules=FAULTY, set=settings, **TWO | {"games": 600}
    )
    fix = load_rules(result.path).at(2)
    assert fix.awards["pp"].gain.pp in (1, 2, 3) and abs(fix.setup.seat_pp[0] - fix.setup.seat_pp[1]) <= 8
    assert result.document["verdict"] != "not met"
    assert "Out of --vary's reach, and not counted: Final Goals (2 players). Add final_goals to --vary" in " ".join(
        result.notes
    )


@pytest.mark.parametrize("has_outsiders", [True, False])
def test_a_panels_starting_pp_are_offered_only_if_they_help_outsiders(tmp_path, monkeypatch, has_outsiders):
    monkeypatch.setattr("kanbansim.simulation.match.OUTSIDERS", ("heuristic",) * has_outsiders)
    options = {"players": 2, "games": 1500, "bots": "panel:cars+upgrades+training+meetings", "workers": 1}
    result = kanbansim.rebalance(tmp_path / "fix.toml", "setup.seat_bonus", set="setup.seat_bonus=[25,0]", **options)
    assert len(result.document["edits"]) == has_outsiders
    assert any("bots outside it" in note for note in result.notes) != has_outsiders


def suite(*checks):
    Path("suite.toml").write_text(
        f'players = 2\nbots = "random"\n[[cases]]\nname = "a"\nchecks = [{", ".join(checks)}]'
    )
    return "rebalance", "--suite", "suite.toml", "--workers", 1, "--games", 300


@pytest.mark.draws
def test_a_suites_bounds_are_met_by_one_edit_where_one_is_enough(cli):
    command = suite('{ metric = "pp.mean", at_least = 50, at_most = 70 }', '{ metric = "days.mean", drift = 1 }')
    done = cli(*command, "--out", "fix.toml", "--vary", "setup.pp=0..100", "scoring.book", "--json")
    document = json.loads(done.out)
    assert [edit["key"] for edit in document["edits"]] == ["setup.pp"]
    assert (document["verdict"], document["aims"][0]["before"]) == ("met", "failed")
    assert "drift were left out" in document["notes"][0]
    Path("suite.toml").write_text(Path("suite.toml").read_text().replace("drift", "at_least"))
    assert cli("check", "suite.toml", "--rules", "fix.toml", "--games", 600, "--seed", 5).status == 0


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ('{ metric = "pp.mean", at_least = 500 }', "Of all 3 settings that --vary allows, none met it."),
        ('{ metric = "pp.start", at_most = 14 }', "The aims conflict"),
    ],
)
def test_it_says_when_an_aim_cannot_be_met(cli, other, words):
    command = suite('{ metric = "pp.start", at_least = 16 }', other)
    done = cli(*command, "--out", "fix.toml", "--vary=setup.pp=14..16")
    assert done.status == 0 and words in " ".join(done.out.split()), done.out


def test_a_suite_may_bound_the_tiles(cli):
    command = suite('{ metric = "final_goals.3.pp", at_least = 2, at_most = 6 }')
    rules = "final_goals.3.achievements=[{count='cars', at_most=9, pp=30}]"
    done = cli(*command, "--out", "fix.toml", "--set", rules, "--vary", "final_goals.3.*.pp", "--json")
    document = json.loads(done.out)
    assert [edit["key"] for edit in document["edits"]] == ["final_goals.3.achievements.1.pp"]
    (tile,) = (row for row in document["tiles"] if row["final_goal"] == "3")
    assert 2 < tile["pp"] < 6 < tile["pp_before"]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_stopped_search_resumes_to_the_same_fix_and_plays_only_damaged_games_again(cli, monkeypatch, is_damaged):
    command = (*suite('{ metric = "pp.start", at_least = 17 }'), "--vary", "setup.pp=15..18")
    assert cli(*command, "--out", "whole.toml").status == 0
    play, played = Recording.play, []

    def stop_at_the_proof(job, first, count):
        played.extend([job.match.seed] * count)
        if job.match.seed == 0 and not Path("stopped").exists():
            raise KeyboardInterrupt
        return play(job, first, count)

    monkeypatch.setattr(Recording, "play", stop_at_the_proof)
    assert cli(*command, "--out", "fix.toml").status == 130
    Path("stopped").touch()
    assert "add --resume" in cli(*command, "--out", "fix.toml").err
    played.clear()
    for path in Path("fix.toml.search").glob("trial-*/players/*.parquet") if is_damaged else ():
        pl.read_parquet(path.read_bytes()).with_columns(pl.col("pp") + 1).write_parquet(path)
    assert cli(*command, "--out", "fix.toml", "--resume").status == 0
    assert (set(played) != {0}) == is_damaged
    assert Path("fix.toml").read_text() == Path("whole.toml").read_text()
    assert not Path("fix.toml.search").exists()


def test_a_cluster_and_retuned_bots_prove_it_too(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "kanbansim.training.cma.retuning.TUNING", Budget(generations=1, population=4, games=8, step=0.2)
    )
    options = {
        "vary": "final_goals.3",
        "most_edits": 1,
        "rules": FAULTY,
        "players": 2,
        "bots": "heuristic",
        "games": 100,
    }
    here = kanbansim.rebalance(tmp_path / "here.toml", workers=1, **options)
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        there = kanbansim.rebalance(
            tmp_path / "there.toml", retune=True, scheduler=cluster.scheduler_address, **options
        )
    assert there.document["edits"] == here.document["edits"] != []
    assert there.document["retuned_verdict"] and there.table("aims")["retuned"].null_count() == 0


def test_what_vary_stands_for():
    def values(*keys):
        return {key: each.values for key, each in freedom_of(keys, load_rules(), [2, 4]).parameters.items()}

    assert values("Test_Track.lap") == {"test_track.lap.2": (1, 2, 3, 4, 5), "test_track.lap.4": (3, 4, 5, 6, 7)}
    assert values("end.*_marker=4..5, end.last_day = 100..100") == {
        "end.leading_marker": (3, 4, 5),
        "end.trailing_marker": (2, 4, 5),
        "end.last_day": (100,),
    }
    assert set(values("awards.book")) == {"awards.book.tiles", "awards.book.gain.books", "awards.book.gain.pp"}
    assert values("test_track.claim_gain.pp=-1..0") == {"test_track.claim_gain.pp": (-1, 0)}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--vary final_goal", "did you mean 'final_goals'"),
        ("--vary sandra.nice", "holds no number"),
        ("--vary setup.pp=3", "LOW..HIGH"),
        ("--vary setup.pp=9..3", "lower end comes first"),
        ("--vary setup.pp=0..1e9", "from -1,000 to 1,000"),
        ("--vary *", "the most is 40"),
        ("--most-edits 0", "--most-edits should be"),
        ("--players 1,2", "--suite"),
        ("--games 5", "--games should be"),
        ("--bots random --retune", "--retune needs"),
        ("--suite drift.toml", "nothing to aim at"),
        ("--out mine.toml", "already exists"),
        ("--out notes.toml", "notes.html: already exists"),
        ("--out fix", "such as fix.toml"),
    ],
)
def test_bad_input_is_named_before_anything_is_played_or_written(cli, arguments, words):
    Path("drift.toml").write_text('[[cases]]\nname = "a"\nchecks = [{ metric = "days.mean", drift = 1 }]')
    for name in ("mine.toml", "notes.html"):
        Path(name).write_text("mine")
    refused = cli("rebalance", "--out", "fix.toml", "--bots", "random", *arguments.split())
    assert (refused.status, words in refused.err) == (2, True), refused.err
    assert sorted(path.name for path in Path().iterdir()) == ["drift.toml", "mine.toml", "notes.html"]
