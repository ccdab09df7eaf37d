"""The panel as the default of balance, compare and sweep."""

import json
import re
import shutil
from unittest.mock import Mock

import numpy as np
import polars as pl
import pytest
from scipy import stats

import kanbansim
from kanbansim.bots.panel import PANEL
from kanbansim.bots.roster import Roster
from kanbansim.compiler.records import blanks
from kanbansim.engine.moves import Move
from kanbansim.reports import answers
from kanbansim.reports.analysis import sections_by_name
from kanbansim.reports.large_effects import WATCHED
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcome, play_games
from kanbansim.simulation.steering import Steer, Steering
from kanbansim.stats.estimates import ratio
from kanbansim.stats.panel import pooled
from kanbansim.studies import balancing, study

pytestmark = pytest.mark.usefixtures("blank_figures")

HALF = "panel:learned-1+learned-2+learned-3"
PLANTED = {"players": 2, "set": "setup.seat_bonus=[25,0]", "workers": 1}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kanbansim.reports.figures.Chart.as_uri", lambda _: "")
        return kanbansim.balance(600, out=tmp_path_factory.mktemp("panel") / "run", **PLANTED)


def test_the_members_take_turns_and_are_the_unit_of_an_interval(planted):
    firsts = planted.players.filter(seat=1).collect()
    assert firsts["bot"].to_list() == [*PANEL] * 100
    own = firsts.group_by("bot").agg(pl.col("pp").mean())["pp"]
    row = planted.table("seats").row(0, named=True)
    assert row["pp"] == pytest.approx(own.mean())
    assert row["pp_high"] - row["pp"] >= stats.t.ppf(0.975, 5) * own.std() / 6**0.5
    assert planted.table("habits")["bot"].to_list() == ["panel"]
    members = planted.table("members").filter(metric="win_share.seat_1")
    assert members["value"].to_list() == pytest.approx(
        firsts.group_by("bot", maintain_order=True).agg(pl.col("win").mean())["win"].to_list()
    )


def test_three_answers_come_first_with_who_agrees_and_what_to_do(planted):
    findings = planted.table("findings")
    assert findings["topic"][:3].to_list() == ["seats", "final_goals", "awards"]
    assert findings["topic"].to_list().count("seats") == 1
    for row in findings[:3].to_dicts():
        assert f"{row['members_agree']} of 6 members agree" in row["holds"]
        assert row["heuristic_low"] <= row["heuristic"] <= row["heuristic_high"]
        assert row["question"] and row["next"]
    seat = planted.table("findings").row(0, named=True)
    assert re.search("seat (1 is ahead|2 is behind)", seat["text"].lower())[0] in seat["holds"]


def test_a_run_too_small_to_tell_does_not_advise_leaving_things_alone(tmp_path):
    seats = kanbansim.simulate(240, 2, bots="panel", out=tmp_path / "run").table("findings").row(0, named=True)
    assert seats["verdict"] == "inconclusive" and "too few games" in seats["next"]


def test_a_planted_seat_bonus_is_flagged_taken_back_and_confirmed_on_fresh_deals(planted):
    seats = planted.table("findings").row(0, named=True)
    assert (seats["verdict"], seats["members_agree"]) == ("unbalanced", 6)
    assert "on fresh deals" in seats["next"].lower()
    assert "25 and 0 PP" in seats["next"] and "extra" not in seats["next"]
    first, second = planted.table("levelling").to_dicts()
    assert abs(first["seat_bonus"] - second["seat_bonus"]) < 20
    assert abs(first["levelled_win_share"] - 0.5) < abs(seats["value"] - 0.5) / 2
    seeds = [each.details.get("seed", 0) for each in planted.manifest.experiments.values()]
    assert len(set(seeds)) == 3


def test_unbalanced_seats_are_not_left_alone_for_want_of_a_bonus(planted, monkeypatch):
    monkeypatch.setattr(answers, "seat_bonus", lambda *_: [25, 0])
    (seats,) = answers.seats(planted.analysis.evidence, planted.analysis.margins)
    assert seats.verdict == "unbalanced" and "setup.seat_bonus" in seats.next


def test_a_page_works_out_its_headlines_once(planted, tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "seats", asked := Mock(wraps=answers.seats))
    kanbansim.report(planted.path, tmp_path / "page.html")
    assert asked.call_count == 1


def test_every_assignment_is_played_by_every_member(planted):
    rows = planted.scan("experiments/assigned_spaces").collect()
    assignments = rows.group_by("deal", "bot").agg(pl.col("space").sort_by("seat"))
    assert assignments.n_unique(["bot", "space"]) == 6 * 12


def test_a_steered_bot_takes_its_space_and_otherwise_plays_as_ever():
    match = Match.of(2, "learned-1")
    steering = Steering(
        Roster(match.bots, 2), [Steer(0, match.rules, 3), Steer(0, match.rules, 1), Steer(0, match.rules)]
    )
    outcomes = match.dealt(blanks(Outcome, 3), 0)
    outcomes["bots"][:, :2] = [0, 1], [1, 0], [2, 2]
    play_games(match.rules, steering.seats, 0, outcomes, blanks(Move, 0))
    assert outcomes["ledger"]["seats"]["starting_space"][:2, :2].tolist() == [[3, 1], [1, 3]]
    assert outcomes["ledger"]["moves"][2] == match.play(2, 1)["ledger"]["moves"][0]


def test_a_resume_goes_on_with_the_runs_own_bots_and_its_bonus(planted, tmp_path):
    kanbansim.simulate(24, 2, "greedy,random", out=tmp_path / "own")
    assert kanbansim.balance(48, 2, out=tmp_path / "own", resume=True).bot_names == ["greedy", "random"]
    shutil.copytree(planted.path, tmp_path / "copy")
    again = kanbansim.balance(out=tmp_path / "copy", resume=True, **PLANTED)
    assert again.table("levelling").equals(planted.table("levelling"))


def test_stored_picks_that_no_game_has_are_refused(planted, tmp_path):
    shutil.copytree(planted.path, tmp_path / "copy")
    manifest = json.loads((tmp_path / "copy/run.json").read_text())
    manifest["experiments"]["levelled_picks"]["details"]["picks"][0] = [1, 900]
    (tmp_path / "copy/run.json").write_text(json.dumps(manifest))
    with pytest.raises(kanbansim.BadInput, match="damaged"):
        kanbansim.balance(out=tmp_path / "copy", resume=True, **PLANTED)


def test_one_bots_seats_are_its_own_and_get_no_bonus(tmp_path):
    run = kanbansim.simulate(400, bots="random", out=tmp_path / "run", **PLANTED)
    seats = run.table("findings").row(0, named=True)
    assert seats["text"].startswith("For the random bot, seat")
    assert "PP" not in seats["next"]


def test_a_large_effect_in_a_folded_table_reaches_the_findings(tmp_path):
    # Seat 2 starts so far ahead in Books that it nearly always has the most.
    tile = {"achievements": [{"count": "books", "most": True, "pp": 90}]}
    rules = {"final_goals": {"1": tile}, "setup": {"seat_bonus": [70, {"books": 15}]}}
    run = kanbansim.simulate(1500, 2, rules=rules, out=tmp_path / "run")
    (text,) = run.table("findings").filter(topic="final_goals_by_seat")["text"]
    assert text.startswith("Final Goal 1 moves seat")


def test_every_table_that_can_say_unbalanced_is_in_the_findings(planted, small_run):
    answered = {"findings", "seats", "seat_picks", "levelling", "final_goals", "award_values", "robustness"}
    judged = {
        name for run in (planted, small_run) for name in sections_by_name() if "verdict" in run.table(name).columns
    }
    assert judged <= answered | {watched.section.name for watched in WATCHED}


def test_a_network_ignores_and_chases_an_achievement(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "_CHASE_SHARE", 4)
    rules = {"final_goals": {"1": {"achievements": [{"count": "books", "at_least": 3, "pp": 8}]}}}
    run = kanbansim.balance(24, 2, HALF, rules=rules, focus="final_goals.1", out=tmp_path / "run")
    (row,) = run.table("chasing").to_dicts()
    assert row["met_chase"] > row["met_ignore"] + 0.3


def test_precision_stops_when_only_more_members_could_help(monkeypatch, capsys):
    rng = np.random.default_rng(0)
    counts = np.full(50, 1000.0)
    share = pooled([ratio("win_share", rng.binomial(1000, truth, 50) * 1.0, counts) for truth in (0.2, 0.25, 0.3)])
    monkeypatch.setattr(balancing, "_evidence", lambda _: None)
    series = type("Series", (), {"games": 150_000})
    balancing.Precision({"win_share": 0.005}, 10**9).reach({"win_share": lambda _: [share]}, None, series, pytest.fail)
    assert "only more members" in capsys.readouterr().err


@pytest.mark.draws
def test_compare_and_sweep_say_who_agrees(cli):
    options = ("--players", 2, "--games", 180, "--workers", 1, "--json")
    compared = json.loads(cli("compare", "--set", "setup.pp=45", "--metric", "pp.mean", *options).out)
    (row,) = compared["variants"][0]["metrics"]
    assert (compared["members"], row["members_agree"], row["verdict"], row["measure"]) == (
        6,
        6,
        "changed",
        "Mean score",
    )
    assert row["heuristic"] == pytest.approx(30, abs=5)
    swept = json.loads(cli("sweep", "setup.pp", 0, 100, "--target", "pp.mean=200", *options).out)
    assert "6 of 6 members reach it" in swept["notes"][-1]
    assert all(row["heuristic"] is not None for row in swept["metrics"] if row["metric"] == "pp.mean")


def test_retuning_trains_each_member_on_each_rule_set(cli, monkeypatch):
    monkeypatch.setattr("kanbansim.studies.retuning.TRAINING_GAMES", 30)
    play, seen = Match.play_onto, set()

    def noting(match, moves, first, count):
        if count and match.members:
            seen.update((match.rule_set.name, bot.parameters.network.sha256) for bot in match.members)
        return play(match, moves, first, count)

    monkeypatch.setattr(Match, "play_onto", noting)
    out = cli("compare", "--set", "models.city.value=3", "--bots", HALF, "--players", 2, "--games", 30, "--retune").out
    shipped = {bot.parameters.network.sha256 for bot in Match.of(2, HALF).members}
    assert len(seen) == len({network for _, network in seen} - shipped) == 2 * 3
    assert "short training" in out


def test_the_panel_can_be_named_wherever_bots_are():
    mixed = Match.of(3, "random,panel:learned-2+greedy,random")
    seated = mixed.dealt(blanks(Outcome, 6), 0)
    assert seated["deal"].tolist() == [0, 0, 0, 1, 1, 1]
    names = [sorted(mixed.bot_names[bot] for bot in bots[:3]) for bots in seated["bots"]]
    assert names == [["learned-2", "random", "random"]] * 3 + [["greedy", "random", "random"]] * 3
    assert Match.of(4, " Panel:noise=1").member_names == [f"{name}:noise=1" for name in PANEL]
    assert Match.of(1, "panel").bot_names == ["learned"]
    assert Match.of(4, "random").in_circles("panel,random").bot_names == [*PANEL, "random"]
    assert not Match.of(4, "random").in_circles("panel").members
    assert Match.judging(1, None).bot_names == ["heuristic"]


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        ("panel:learned-1", "from 2 to 16 members"),
        ("panel:random+random", "twice"),
        ("panel,learned-1", "twice"),
        ("panel,panel:noise=1", "two different panels"),
        ("panel:random+panel", "names several bots"),
        ("pannel", "did you mean 'panel'"),
    ],
)
def test_a_panel_that_cannot_be_is_refused(bots, cause):
    with pytest.raises(kanbansim.BadInput, match=cause):
        Match.of(4, bots)
