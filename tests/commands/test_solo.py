import json
from pathlib import Path

import polars as pl
import pytest

import kanbansim
from kanbansim.experiments.difficulty import Difficulty
from kanbansim.simulation.match import Match
from kanbansim.simulation.mixing import GAMES_AT_A_TABLE

pytestmark = pytest.mark.usefixtures("blank_figures")

SOLO = ("--players", 1)


def test_a_solo_row_has_its_win_its_rank_and_the_day_of_any_firing(tmp_path):
    run = kanbansim.simulate(600, 1, "heuristic,random", out=tmp_path / "run")
    rows = run.players.join(run.games, on="game").collect()
    won, fired = rows.filter(win=1), rows.filter(win=0)
    assert len(won) > 50 and len(won) + len(fired) == 600
    assert (won["pp"] > 0).all() and won["fired_day"].is_null().all() and "fired" not in won["solo_rank"]
    assert (fired["pp"] <= 0).all() and (fired["fired_day"] == fired["days"]).all()
    assert set(fired["solo_rank"]) == {"fired"}
    assert rows.select(pl.sum_horizontal("^pp_.*$") == pl.col("pp")).to_series().all()
    assert run.table("solo_wins").filter(bot="heuristic")["win_share"][0] == len(won.filter(bot="heuristic")) / 300


@pytest.mark.draws
def test_the_solo_report_replaces_seats_and_names_its_one_source(cli):
    options = ("--games", 3000, "--set", "solo.cards.week_pp=[40]", "--out", "run", "--json")
    document = json.loads(cli("balance", *SOLO, *options).out)
    assert document["seats"] == []
    assert (len(document["difficulty_cards"]), len(document["difficulty_pairs"])) == (9, 36)
    assert min(document["difficulty_cards"], key=lambda row: row["win_change"])["cards"] == "8"
    assert len(document["solo_final_goals"]) == 11 and document["firings"] and document["solo_ranks"]
    assert "one source" in Path("run/report.html").read_text(encoding="utf-8")


def test_each_member_of_a_panel_tries_the_difficulty_cards_on_its_own_deals():
    panel, *members = (
        Difficulty(Match.of(1, bots)).play(GAMES_AT_A_TABLE - 2, 4)["pp"].tolist()
        for bots in ("panel:heuristic+random", "heuristic", "random")
    )
    assert panel == members[0][:2] + members[1][2:] != members[0]


def test_the_other_commands_play_solo(cli):
    Path("suite.toml").write_text(
        'players = 1\ngames = 200\n[[cases]]\nname = "a"\nchecks = [{metric = "solo_rank.fired", at_most = 0.9}]'
    )
    for command in (
        ("simulate", *SOLO, "--games", 20, "--rules", "planner", "--out", "run"),
        ("replay", "run", 3),
        ("compare", *SOLO, "--games", 100, "--set", "solo.difficulty=[1,6]"),
        ("sweep", "solo.pp", 10, 20, *SOLO, "--games", 100),
        ("check", "suite.toml"),
        ("tune", *SOLO, "--out", "bot.toml", "--generations", 2, "--games", 64, "--test-games", 20),
    ):
        result = cli(*command)
        assert (result.status, "one source" in " ".join(result.out.split())) == (0, True), command
