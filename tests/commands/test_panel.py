"""The panel as the default of balance, compare and sweep."""

import itertools
import json
import re
import shutil

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.bots.panel import MOST_MEMBERS, OUTSIDERS, PANEL
from kanbansim.compiler.records import blanks
from kanbansim.experiments.chasing_achievements import Efforts
from kanbansim.experiments.starting_spaces import Spaces
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcome
from kanbansim.studies.balance.precision import Precision
from tests.stats.synthetic import MixedGames

pytestmark = pytest.mark.usefixtures("blank_figures")

HALF = "panel:learned-1+learned-2+learned-3"
PLANTED = {"players": 2, "set": "setup.seat_bonus=[25,0]", "workers": 1}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kanbansim.reports.figures.Chart.as_uri", lambda _: "")
        return kanbansim.balance(720, out=tmp_path_factory.mktemp("panel") / "run", **PLANTED)


def test_different_members_share_each_game_and_each_has_its_own_figures(planted):
    players = planted.players.collect()
    assert set(players.group_by("game").agg(pl.n_unique("bot"))["bot"]) == {2}
    assert planted.table("habits")["bot"].to_list() == ["panel"]
    wins = players.group_by("bot").agg(pl.col("win").filter(seat=1).mean() - pl.col("win").mean() + 0.5)
    members = planted.table("members").filter(metric="win_share.seat_1")
    assert dict(members["member", "value"].rows()) == pytest.approx(dict(wins.rows()))
    awards = planted.scan("experiments/awards").collect()
    arms = awards.pivot("arm", index=["game", "moment", "bot"], values="pp")
    worths = arms.group_by("bot").agg((pl.col("book") - pl.col("(nothing)")).mean())
    members = planted.table("members").filter(metric="awards.book.value_pp").drop_nulls("value")
    assert dict(members["member", "value"].rows()) == pytest.approx(dict(worths.rows()))


def test_a_seat_has_one_figure_which_is_its_share_of_the_games_played(planted):
    played = planted.players.group_by("seat").agg(pl.col("win").mean()).sort("seat").collect()["win"].to_list()
    seats, finding = planted.table("seats"), planted.table("findings").row(0, named=True)
    assert seats["win_share"].to_list() == pytest.approx(played)
    row = seats.row(int(finding["metric"][-1]) - 1, named=True)
    assert (finding["value"], finding["low"], finding["high"]) == (row["win_share"], row["low"], row["high"])


def test_the_starting_spaces_are_a_tip_and_no_verdict(planted):
    (tip,) = planted.table("findings").filter(topic="starting_spaces").to_dicts()
    assert (tip["verdict"], tip["next"]) == ("measured", "")
    assert tip["value"] == planted.table("assigned_spaces").sort("lead")["win_share"][-1]


def test_three_answers_come_first_with_who_agrees_and_what_to_do(planted):
    findings = planted.table("findings")
    assert findings["topic"][:3].to_list() == ["seats", "final_goals", "awards"]
    assert findings["topic"].to_list().count("seats") == 1
    for row in findings[:3].to_dicts():
        assert re.search(rf"{row['members_agree']} of \d+ members agree", row["holds"])
        assert row["heuristic_low"] <= row["heuristic"] <= row["heuristic_high"]
        assert row["question"] and row["next"]
    seat = planted.table("findings").row(0, named=True)
    assert f"of {len(PANEL)} members agree" in seat["holds"]
    assert re.search("seat (1 is ahead|2 is behind)", seat["text"].lower())[0] in seat["holds"]


def test_the_report_says_which_way_stronger_play_moves_a_figure(planted, tmp_path):
    assert "stronger_play" not in planted.table("findings")["topic"]
    shutil.copytree(planted.path, tmp_path / "copy")
    shutil.rmtree(folder := tmp_path / "copy/reruns/learned")
    kanbansim.simulate(60, 2, "heuristic", set=["end.trailing_marker=1", "end.leading_marker=1"], out=folder, workers=1)
    run = kanbansim.Run(tmp_path / "copy")
    assert run.table("stronger_play").filter(metric="days.mean")["verdict"].item() == "lower"
    assert "in days: lower" in run.table("findings").filter(topic="stronger_play")["text"].item()


def test_a_run_too_small_to_tell_does_not_advise_leaving_things_alone(tmp_path):
    seats = kanbansim.simulate(240, 2, bots="panel", out=tmp_path / "run").table("findings").row(0, named=True)
    assert seats["verdict"] == "inconclusive" and "too few games" in seats["next"]


def test_a_planted_seat_bonus_is_flagged_taken_back_and_confirmed_on_fresh_deals_and_with_outsiders(planted):
    seats = planted.table("findings").row(0, named=True)
    assert (seats["verdict"], seats["members_agree"]) == ("unbalanced", len(PANEL))
    assert "on fresh deals" in seats["next"].lower() and "outside the panel" in seats["next"]
    assert "25 and 0 PP" in seats["next"] and "extra" not in seats["next"]
    first, second = planted.table("levelling").to_dicts()
    assert abs(first["seat_bonus"] - second["seat_bonus"]) < 20
    assert abs(first["levelled_win_share"] - 0.5) < abs(seats["value"] - 0.5) / 2
    assert abs(first["outsiders_levelled_win_share"] - 0.5) < abs(first["outsiders_win_share"] - 0.5)
    tried = {name: each.run for name, each in planted.report.evidence.reruns.items() if name.endswith("-2")}
    assert {run.manifest.seed for run in tried.values()} == {planted.manifest.seed + 1}
    assert tried["outsiders-2"].bot_names == tried["outsiders-levelled-2"].bot_names == list(OUTSIDERS)
    assert not set(OUTSIDERS) & set(PANEL)


@pytest.mark.parametrize(
    ("rerun", "bots", "words"),
    [
        ("outsiders-levelled-2", "heuristic", "did not measurably help bots outside"),
        ("levelled-2", "panel", "were tried, and did not help"),
    ],
)
def test_starting_pp_that_fail_their_trial_are_not_offered(planted, tmp_path, rerun, bots, words):
    shutil.copytree(planted.path, tmp_path / "copy")
    shutil.rmtree(folder := tmp_path / "copy/reruns" / rerun)
    kanbansim.simulate(120, 2, bots, seed=1, set="setup.seat_bonus=[0,60]", out=folder, workers=1)
    run = kanbansim.Run(tmp_path / "copy")
    seats = run.table("findings").row(0, named=True)
    assert seats["verdict"] == "unbalanced" and "No starting PP are offered" in seats["next"] and words in seats["next"]
    assert run.table("levelling")["seat_bonus"].to_list() == [None, None]


def test_starting_pp_are_offered_only_for_unbalanced_seats_and_once_they_are_tried(planted, tmp_path):
    lenient = kanbansim.Run(planted.path, margin="win_share=45")
    untried = kanbansim.simulate(720, bots="panel", out=tmp_path / "run", **PLANTED)
    assert lenient.table("findings")["verdict"][0] != "unbalanced" == untried.table("findings")["verdict"][0]
    assert "No starting PP have been tried" in untried.table("findings")["next"][0]
    for run in (lenient, untried):
        assert run.table("levelling")["seat_bonus"].to_list() == [None, None]


def test_the_outsiders_leave_out_any_member():
    assert Match.of(4, "panel:heuristic+learned:noise=1").at_outsiders_table().bot_names == [
        name for name in OUTSIDERS if name not in ("heuristic", "learned")
    ]
    assert Match.of(4, "panel:" + "+".join(OUTSIDERS)).at_outsiders_table() is None


@pytest.mark.parametrize("bots", ["panel", "panel,heuristic"])
def test_experiments_are_played_by_the_table_of_their_deal_in_any_batches(bots):
    match = Match.of(4, bots)
    for job in (Spaces(match), Efforts(match)):
        whole, *parts = (job.rows(first, job.play(first, count)) for first, count in ((22, 4), (22, 1), (23, 3)))
        assert whole.equals(pl.concat(parts))
    job = Spaces(match)
    for (game,), rows in job.rows(22, job.play(22, 4)).group_by("game"):
        assert rows["bot"].to_list() == [match.bot_names[bot] for bot in match.seatings[game]]


def test_every_member_is_dealt_every_space(planted):
    assert planted.scan("experiments/spaces").collect().n_unique(["bot", "starting_space"]) == len(PANEL) * 4


def test_every_topic_that_can_say_unbalanced_has_findings(planted, small_run):
    for run, topic in itertools.product((planted, small_run), planted.report.topics):
        has_verdicts = any("verdict" in run.table(section.name).columns for section in topic.sections)
        assert topic.finders or not has_verdicts or topic.anchor == "robustness", topic.anchor


def test_precision_stops_when_only_more_members_could_help(capsys):
    share = MixedGames(6).seat_1(np.random.default_rng(0), 0, [np.linspace(0.15, 0.35, 6), 0])
    series = type("Series", (), {"games": 150_000})
    Precision({"win_share": 0.005}, 10**9).reach({"win_share": lambda _: [share]}, lambda: None, series, pytest.fail)
    assert "only more members" in capsys.readouterr().err


@pytest.mark.slow
def test_a_resume_goes_on_with_the_runs_own_bots_and_its_bonus(planted, tmp_path):
    kanbansim.simulate(24, 2, "greedy,random", out=tmp_path / "own")
    assert kanbansim.balance(48, 2, out=tmp_path / "own", resume=True).bot_names == ["greedy", "random"]
    shutil.copytree(planted.path, tmp_path / "copy")
    again = kanbansim.balance(out=tmp_path / "copy", resume=True, **PLANTED)
    assert again.table("levelling").equals(planted.table("levelling"))


@pytest.mark.parametrize("members", [1, 3, 40, 10**9])
def test_stored_members_that_the_seatings_do_not_have_are_refused(planted, tmp_path, members):
    shutil.copytree(planted.path, tmp_path / "copy")
    manifest = json.loads((tmp_path / "copy/run.json").read_text())
    (tmp_path / "copy/run.json").write_text(json.dumps(manifest | {"members": members}))
    with pytest.raises(kanbansim.BadInput, match="damaged: members"):
        kanbansim.Run(tmp_path / "copy")


@pytest.mark.parametrize("count", [2, 4, MOST_MEMBERS])
def test_a_panel_of_any_size_plays_and_reports(tmp_path, count):
    bots = "panel:" + "+".join(f"greedy:noise={number / 100}" for number in range(count))
    run = kanbansim.simulate(600, 4, bots, out=tmp_path / "run", workers=1)
    assert run.players.collect()["bot"].n_unique() == len(run.member_names) == count
    assert run.table("seats")["low"].is_between(0, 0.4).all() and run.table("seats")["members_agree"].max() <= count
    assert any("in every game" in caution for caution in run.cautions) == (count <= 4)
    assert len(Match.of(4, "random").in_circles(f"{bots},random").bots) == count + 1


def test_the_panels_rating_is_unsure_if_its_members_differ(tmp_path):
    options = {"games": 600, "players": 2, "bots": "panel:random+heuristic+cars+training,greedy", "workers": 1}
    result = kanbansim.sweep("setup.pp", [15, 16], metrics="rating.bot_panel", out=tmp_path / "page.html", **options)
    low, high = result.table().select("low", "high").row(0)
    assert high - low > 200  # one member loses nearly every game and the others win; the deals alone give about 50


def test_one_bots_seats_are_its_own_and_get_no_bonus(tmp_path):
    run = kanbansim.simulate(400, bots="random", out=tmp_path / "run", **PLANTED)
    seats = run.table("findings").row(0, named=True)
    assert seats["text"].startswith("For the random bot, seat")
    assert "PP" not in seats["next"]
    assert run.table("levelling")["seat_bonus"].to_list() == [None, None]


def test_a_large_effect_in_a_folded_table_reaches_the_findings(tmp_path):
    # Seat 2 starts so far ahead in Books that it nearly always has the most.
    tile = {"achievements": [{"count": "books", "most": True, "pp": 90}]}
    rules = {"final_goals": {"1": tile}, "setup": {"seat_bonus": [70, {"books": 15}]}}
    run = kanbansim.simulate(1500, 2, rules=rules, out=tmp_path / "run")
    (text,) = run.table("findings").filter(topic="final_goals_by_seat")["text"]
    assert text.startswith("Final Goal 1 moves seat")


def test_a_network_ignores_and_chases_an_achievement(tmp_path):
    rules = {"final_goals": {"1": {"achievements": [{"count": "books", "at_least": 3, "pp": 8}]}}}
    run = kanbansim.balance(60, 2, HALF, rules=rules, focus="final_goals.1", out=tmp_path / "run")
    (row,) = run.table("chasing").filter(final_goal="1").to_dicts()
    assert row["met_chase"] > row["met_ignore"] + 0.3


@pytest.mark.draws
def test_compare_and_sweep_say_who_agrees(cli):
    options = ("--players", 2, "--games", 180, "--workers", 1, "--json")
    compared = json.loads(cli("compare", "--set", "setup.pp=45", "--metric", "pp.mean", *options).out)
    (row,) = compared["variants"][0]["metrics"]
    assert (compared["members"], row["members_agree"], row["verdict"], row["measure"]) == (
        len(PANEL),
        len(PANEL),
        "changed",
        "Mean score",
    )
    assert row["heuristic"] == pytest.approx(30, abs=5)
    swept = json.loads(cli("sweep", "setup.pp", 0, 100, "--target", "pp.mean=200", *options).out)
    assert f"{len(PANEL)} of {len(PANEL)} members reach it" in swept["notes"][-1]
    assert all(row["heuristic"] is not None for row in swept["metrics"] if row["metric"] == "pp.mean")


def test_measures_with_and_without_a_figure_for_each_member_share_a_table(tmp_path):
    names = ["days.mean", "days.median", "final_goals.1.above_typical"]
    options = {"games": 120, "players": 2, "bots": HALF, "out": tmp_path / "page.html", "workers": 1}
    table = kanbansim.compare(set="end.leading_marker=2", metrics=names, **options).table("metrics")
    assert table["members_agree"].is_null().to_list() == [False, True, False]


def test_the_panel_can_be_named_wherever_bots_are():
    mixed = Match.of(3, "random,panel:learned-2+greedy,random")
    seated = mixed.dealt(blanks(Outcome, 24), 0)
    assert seated["deal"].tolist() == [game // 3 for game in range(24)]
    names = [sorted(mixed.bot_names[bot] for bot in bots[:3]) for bots in seated["bots"]]
    assert names == [["learned-2", "random", "random"]] * 12 + [["greedy", "random", "random"]] * 12
    halves = Match.of(4, "panel,random")
    assert all(len(set(seating)) == 3 for seating in halves.seatings) and halves.games_a_deal == 6
    assert Match.of(4, " Panel:noise=1").member_names == [f"{name}:noise=1" for name in PANEL]
    assert Match.of(1, "panel").bot_names == ["learned"]
    assert Match.of(4, "random").in_circles("panel,random").bot_names == [*PANEL, "random"]
    assert not Match.of(4, "random").in_circles("panel").members
    assert Match.judging(1, None, 0, None, None, False).bot_names == ["heuristic"]


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        ("panel:learned-1", "from 2 to 64 members"),
        ("panel:random+random", "twice"),
        ("panel,panel-1", "twice"),
        ("panel,panel:noise=1", "two different panels"),
        ("panel:random+panel", "names several bots"),
        ("pannel", "did you mean 'panel'"),
    ],
)
def test_a_panel_that_cannot_be_is_refused(bots, cause):
    with pytest.raises(kanbansim.BadInput, match=cause):
        Match.of(4, bots)
