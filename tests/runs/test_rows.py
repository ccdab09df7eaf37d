import polars as pl
import pytest

import kanbansim
from kanbansim.simulation import workers
from kanbansim.storage import writing
from tests.conftest import ROOT, finish, rows_of, same_rows

MIXED = {"games": 500, "bots": "heuristic,random", "seed": 9}


def test_the_rows_are_the_same_for_any_workers_batch_size_or_process(tmp_path, monkeypatch):
    one = kanbansim.simulate(**MIXED, out=tmp_path / "one", workers=1)
    assert (
        finish("simulate", *(f"--{key}={value}" for key, value in MIXED.items()), "--out", tmp_path / "process").status
        == 0
    )
    monkeypatch.setattr(workers, "BATCH_COST", 7)
    monkeypatch.setattr(writing, "MOST_CHUNK_GAMES", 96)
    many = kanbansim.simulate(**MIXED, out=tmp_path / "many", workers=5)
    assert len(many.manifest.chunks) == 6
    assert same_rows(one, many) and same_rows(one, kanbansim.load(tmp_path / "process"))
    assert not same_rows(one, kanbansim.simulate(**MIXED | {"seed": 10}, out=tmp_path / "other"))


def test_the_experts_rows_do_not_depend_on_its_batches(tmp_path):
    runs = [
        kanbansim.simulate(8, bots="expert:budget=20,heuristic", out=tmp_path / str(count), workers=count)
        for count in (1, 2)
    ]
    assert same_rows(*runs)


def test_the_tables_agree_with_each_other(small_run):
    rows = rows_of(small_run)
    games, players = rows["games"], rows["players"]
    assert games["game"].to_list() == list(range(1500))
    assert players["seat"].to_list() == [1, 2, 3, 4] * 1500
    assert players.select(pl.sum_horizontal("^pp_.*$") == pl.col("pp")).to_series().all()
    assert players.group_by("game").agg(pl.col("win").sum())["win"].round(9).eq(1).all()
    assert ((players["rank"] == 1) == (players["win"] > 0)).all()
    assert len(rows["awards"]) == players["awards"].sum()
    assert rows["goals"]["pp"].sum() == players["pp_meetings"].sum()
    assert rows["goals"]["plays"].sum() == 4 * games["meetings"].sum()


def test_the_files_open_without_kanbansim_with_plain_types(small_run):
    import pandas

    assert len(pandas.read_parquet(small_run.path / "players")) == 6000
    for table in ("games", "players", "achievements", "awards", "goals", "experiments/awards"):
        kinds = set(pl.read_parquet(small_run.path / table / "*.parquet").schema.values())
        assert kinds <= {pl.Int32(), pl.Int64(), pl.Float64(), pl.Boolean(), pl.String()}


def test_every_column_is_documented(small_run):
    page = "".join((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("reference.md", "data.md"))
    for table, columns in (small_run.manifest.columns | small_run.manifest.experiments["awards"].columns).items():
        undocumented = [name for name in columns if f"`{name}`" not in page and f"`{name.split('_')[0]}_<" not in page]
        assert not undocumented, table


@pytest.mark.parametrize(
    ("bots", "seatings"),
    [("random", 1), ("random,greedy", 6), ("greedy,random,random,random", 4), ("random,greedy,cars,heuristic", 24)],
)
def test_each_deal_is_played_in_every_distinct_seating(tmp_path, bots, seatings):
    run = kanbansim.simulate(48, bots=bots, out=tmp_path / "run")
    tables = run.players.group_by("game").agg(pl.col("bot").str.join(",")).join(run.games, on="game").collect()
    by_deal = tables.group_by("deal").agg(pl.len(), pl.col("bot", "final_goal").n_unique())
    assert by_deal.drop("deal").unique().rows() == [(seatings, seatings, 1)]


def test_fixed_seats_follow_the_list(tmp_path):
    run = kanbansim.simulate(3, bots="greedy,random", fixed_seats=True, out=tmp_path / "run")
    assert run.players.collect()["bot"].to_list() == ["greedy", "random"] * 6


def test_adding_a_tile_leaves_the_other_deals_as_they_were(tmp_path):
    tile = {"final_goals": {"0": {"achievements": [{"count": "books", "at_least": 1, "pp": 5}]}}}
    before, after = (
        kanbansim.simulate(300, rules=rules, out=tmp_path / name).games.collect()
        for name, rules in (("a", None), ("b", tile))
    )
    untouched = after["final_goal"] != "0"
    assert 10 < (~untouched).sum() < 50
    assert after.filter(untouched).equals(before.filter(untouched))


def test_part_of_the_deal_can_be_pinned(tmp_path):
    run = kanbansim.simulate(
        50, bots="random", rules=ROOT / "data/examples/always-final-goal-7.toml", out=tmp_path / "run"
    )
    assert run.games.collect()["final_goal"].unique().to_list() == ["7"]
    assert run.scan("goals").filter(goal="1", dealt_to_room=True).collect().height == 50
