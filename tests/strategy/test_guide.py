import json
import pickle
import re
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.experiments.bans import BANS
from kanbansim.experiments.experiment import declared_experiments
from kanbansim.experiments.prices import GIFTS
from kanbansim.experiments.tips import TIPS, Tips
from kanbansim.measures.day_tallies import DayTallies
from kanbansim.reports.figures import Chart
from kanbansim.reports.guide.final_goals import chasing_verdict
from kanbansim.reports.guide.openings import opening_verdict
from kanbansim.reports.guide.tips import tip_verdict
from kanbansim.simulation.match import Match
from kanbansim.stats.estimates import Estimate, unmeasured
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.writing import RunWriter
from tests.conftest import ROOT

EXPERIMENTS = [kind.name for kind in declared_experiments() if kind.guide_share]
NAME = "<b>mine</b>"
PLAYED = {"players": 2, "bots": "heuristic", "seed": 2, "set": {"name": NAME}}


@pytest.fixture(scope="module", autouse=True)
def without_drawing():
    """The docs' sample draws every chart."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Chart, "as_uri", lambda _: "")
        yield


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    return kanbansim.strategy(160, out=tmp_path_factory.mktemp("guide") / "run", **PLAYED)


def test_the_json_has_a_price_for_every_item_and_day(guide):
    document = json.loads(json.dumps(guide.document, allow_nan=False))
    assert set(guide.table_names) < set(document) and all(document[name] for name in guide.table_names)
    prices = pl.DataFrame(document["prices"])
    assert prices.filter(day=1)["item"].to_list() == list(GIFTS) and prices["day"].max() > 10
    assert (
        prices.select((pl.col("low") <= pl.col("value_pp")) & (pl.col("value_pp") <= pl.col("high"))).to_series().all()
    )


def test_a_price_is_what_the_stored_rows_give(guide):
    rows = guide.scan("experiments/prices").filter(day=3).collect()
    plain = rows.filter(item="book")["lead"].mean() - rows.filter(item="nothing")["lead"].mean()
    assert guide.table("prices").filter(item="book", day=3)["value_pp"].item() == pytest.approx(plain)


def test_a_spaces_worth_comes_from_games_in_which_the_bots_play_freely(guide):
    rows = guide.scan("experiments/spaces").collect()
    plain = rows.filter(starting_space=1)["lead"].mean() - rows["lead"].mean()
    assert guide.table("starting_spaces").filter(starting_space=1)["value_pp"].item() == pytest.approx(plain)


def test_every_ban_is_judged(guide):
    bans = guide.table("bans")
    assert set(bans["ban"]) == set(BANS) and bans.filter(ban="work_rnd")["verdict"].item() == "costly"


def test_winners_are_those_of_the_players_table(guide):
    players, cars = guide.players.collect(), guide.table("winners_at_the_end").filter(count="cars").row(0, named=True)
    assert [cars["winner"], cars["last"]] == pytest.approx(
        [players.filter(rank=rank)["cars"].mean() for rank in (1, 2)]
    )
    certified = guide.table("certifications").filter(place="winner")["certified"].sum()
    assert certified == pytest.approx(players.filter(rank=1)["certifications"].mean())


def test_an_order_of_certifications_is_a_share_of_all_players_certified_or_not(tmp_path):
    run = kanbansim.simulate(40, 2, "heuristic,random", out=tmp_path / "run")
    counts, orders = run.players.collect()["certifications"], DayTallies(StoredRun(tmp_path / "run")).orders
    assert counts.min() == 0 and orders.totals("rows").sum() == len(counts)
    assert orders.share(order="").value == pytest.approx((counts < 2).mean())


def test_the_race_is_what_the_days_give(guide):
    chances = guide.scan("days").filter(seat=1).select("game", "day", "win_chance").collect()
    changes, decided = [], []
    for _, days in chances.group_by("game"):
        favourites = [chance >= 0.5 for chance in days["win_chance"]]
        changes.append(sum(today != tomorrow for today, tomorrow in pairwise(favourites)))
        decided.append(len(set(favourites[5:])) == 1)
    found = guide.table("lead_changes").filter(figure="favourite_changes")["value"].item()
    assert found == pytest.approx(sum(changes) / 160)
    assert guide.table("race").filter(day=6)["decided"].item() == pytest.approx(sum(decided) / 160, abs=0.01)


def test_every_claim_is_on_the_page_with_its_basis_and_users_text_stays_text(guide):
    page, crib, advice = guide.page.read_text("utf-8"), guide.crib.read_text("utf-8"), guide.table("advice")
    assert dict(advice.filter(pl.col("topic") != "shape")["topic", "basis"].unique().rows()) == {
        **dict.fromkeys(("tips", "prices", "bans", "openings", "final-goals"), "experiment"),
        "winners": "correlation",
    }
    assert page.count('class="verdict') > len(advice) and "Tile 11" in crib
    assert NAME not in page + crib and "&lt;b&gt;mine" in page


def test_only_what_helped_a_weaker_bot_is_a_tip(guide):
    tips, advice = guide.table("tips"), guide.table("advice")
    assert set(tips["tip"]) == set(TIPS) and set(advice["kind"]) <= {"tip", "description"}
    assert set(advice.filter(kind="tip")["case"]) == set(tips.filter(verdict="tip")["tip"])
    rows = guide.scan("experiments/tips").filter(follower="casual").collect()
    plain = rows.filter(tip="claim")["lead"].mean() - rows.filter(tip="nothing")["lead"].mean()
    assert tips.filter(tip="claim")["gain_pp"].item() == pytest.approx(plain)
    assert guide.table("prices_by_stage").filter(item="design")["shifts"].item() == 1


def test_no_python_object_is_printed(guide):
    text = "".join(page.read_text("utf-8").partition("</style>")[2] for page in (guide.page, guide.crib))
    assert not re.findall(r"\b(?:Pooled|Estimate)\(|\bNone\b|\bnan\b", text)


def test_a_tip_is_kept_to_and_a_planted_cost_is_found():
    """Space 1 keeps its Banked Shift, and comes with a loss that a bot would avoid."""
    match = Match.of(2, "heuristic", settings={"certification_track.0.1": {"shifts": 1, "pp": -12}, "end.last_day": 2})
    job = Tips(match)
    rows = job.rows(0, job.play(0, 3000)).filter(follower="greedy", seat=1)
    forced, free = rows.filter(tip="start_with_shifts"), rows.filter(tip="nothing")
    assert forced["pp"].mean() - free["pp"].mean() == pytest.approx(-12, abs=4)
    assert (forced["overruled"].min(), free["overruled"].max()) == (1, 0)


def test_a_rule_that_forbids_one_thing_leaves_the_rest_alone():
    """Nobody speaks or is certified in R&D on day 1, when bots do take designs."""
    job = Tips(Match.of(4, "heuristic", settings={"end.last_day": 1, "training.certified_step": 4}))
    rows = job.rows(0, job.play(0, 300)).filter(pl.col("tip").is_in(["no_cheap_speech", "keep_double_upgrade"]))
    assert len(rows) > 50 and rows["overruled"].max() == 0


def test_it_works_like_a_run(guide):
    assert guide.figure("prices").get_ylabel() == "Worth, in PP"
    assert guide.table("bans", pandas=True).shape == guide.table("bans").shape
    assert pickle.loads(pickle.dumps(guide)).game(3).over
    with pytest.raises(kanbansim.BadInput, match="prices"):
        guide.table("price")
    assert "crib" not in kanbansim.report(guide.path).read_text("utf-8").partition("</style>")[2]


def test_the_docs_name_every_table_and_stored_column(guide):
    docs = (ROOT / "docs/reference.md").read_text("utf-8")
    columns = {column for name in EXPERIMENTS for column in guide.scan(f"experiments/{name}").collect_schema()}
    assert not [name for name in {*guide.table_names, *columns, *GIFTS} if f"`{name}`" not in docs]


def test_a_stopped_guide_resumes_to_the_rows_of_an_unbroken_one(guide, cli, monkeypatch):
    options, experiment = ["--players", 2, "--bots", "heuristic", "--seed", 2, "--out", "stopped"], RunWriter.experiment

    def stop_at_openings(writer, job, games):
        if job.name == "openings":
            raise KeyboardInterrupt
        experiment(writer, job, games)

    with monkeypatch.context() as patch:
        patch.setattr(RunWriter, "experiment", stop_at_openings)
        assert cli("strategy", *options, "--games", 6).status == 130
    partial = kanbansim.Guide("stopped")
    assert partial.partial and len(partial.table("bans")) and partial.table("openings").is_empty()
    assert "cannot be resumed" in cli("strategy", *options, "--resume", "--set", "setup.pp=1").err
    resumed = cli("strategy", *options, "--resume")
    assert resumed.status == 0 and "The price list" in resumed.out
    for name in EXPERIMENTS:
        rows = kanbansim.Guide("stopped").scan(f"experiments/{name}").collect()
        assert len(rows) and rows.equals(guide.scan(f"experiments/{name}").head(len(rows)).collect())


def test_one_solo_game_gives_a_guide_that_claims_no_difference(cli):
    document = json.loads(cli("strategy", "--players", 1, "--games", 1, "--json").out)
    verdicts = {row["verdict"] for table in ("bans", "openings", "final_goals") for row in document[table]}
    assert verdicts <= {"", "inconclusive", "never done"} and document["race"] == []


def test_a_plain_run_is_no_guide(tmp_path):
    with pytest.raises(kanbansim.BadInput, match="none of the experiments"):
        kanbansim.Guide(kanbansim.simulate(1, out=tmp_path / "run").path)


def known(kind, value):
    """To within about half a PP, or a point."""
    errors = np.full(100, 0.02 if kind == "pp" else 0.0005)
    return unmeasured(kind) if value is None else Estimate(kind, value, errors, 10_000, 10_000, 100)


@pytest.mark.parametrize(
    ("worth", "when_chosen", "verdict"),
    [(0, 0, "trap"), (0, 4, "situational"), (0, None, ""), (-4, None, "weak"), (4, 4, "strong")],
)
def test_a_trap_is_often_chosen_and_worth_little(worth, when_chosen, verdict):
    assert opening_verdict(known("pp", worth), [known("pp", 8)], known("pp", when_chosen), 0.5) == verdict
    assert opening_verdict(known("pp", worth), [known("pp", worth)], known("pp", when_chosen), 0.5) != "trap"


@pytest.mark.parametrize(
    ("gain", "ignoring", "chasing", "verdict"),
    [
        (3, 0.1, 0.6, "chase"),
        (0, 0.1, 0.6, "within reach"),
        (0, 0.9, 0.95, "comes by itself"),
        (-3, 0.1, 0.6, "skip"),
        (0, 0.02, 0.15, "skip"),
        (0, 0.3, 0.4, "inconclusive"),
    ],
)
def test_an_achievement_is_chased_only_if_that_measurably_pays(gain, ignoring, chasing, verdict):
    assert chasing_verdict(known("pp", gain), known("rate", ignoring), known("rate", chasing), 3) == verdict


@pytest.mark.parametrize(
    ("casual", "greedy", "verdict"),
    [(3, -0.1, "tip"), (0.1, 3, "tip"), (3, -3, "depends"), (0.1, -3, "backfires"), (0.1, 0.1, "not shown")],
)
def test_a_tip_helps_one_weaker_bot_and_hurts_neither(casual, greedy, verdict):
    assert tip_verdict(known("pp", casual), known("pp", greedy), 64) == verdict
