import json
import shutil
import threading
from concurrent.futures import Future

import pandas as pd
import polars as pl
import pytest

import kanbansim
from kanbansim.simulation.columns import TRACED
from kanbansim.simulation.day_and_move_rows import Timeline
from kanbansim.storage import tracing, writing
from tests.conftest import ROOT

SEAT = ["game", "seat"]
HELD = ("banked_shifts", "books", "vouchers", "parts", "designs", "training", "cars", "upgrades", "tested")


@pytest.fixture(
    scope="module",
    params=[
        {"players": 4, "bots": "heuristic,random"},
        {"players": 2, "bots": "random", "rules": ["planner", ROOT / "data/examples/new-forms.toml"]},
        {"players": 1, "bots": "heuristic,random", "rules": "delayed-tuning"},
    ],
    ids=["four", "two", "solo"],
)
def run(request, tmp_path_factory):
    return kanbansim.simulate(60, seed=4, out=tmp_path_factory.mktemp("traced") / "run", **request.param)


@pytest.fixture(scope="module")
def chunked(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "MOST_CHUNK_GAMES", 24)
        return kanbansim.simulate(60, out=tmp_path_factory.mktemp("chunked") / "run")


def test_the_last_day_agrees_with_players(run):
    days, players = run.scan("days").collect(), run.players.collect()
    shared = [name for name in days.columns if name in players.columns]
    assert {"bot", "pp", "cars", "upgrades", "tested", "certifications", "awards", "pp_weeks"} <= set(shared)
    last = days.filter("is_last_day")
    assert last[shared].equals(players[shared]) and last["win_chance"].to_list() == players["win"].to_list()
    numbered = days.group_by(SEAT, maintain_order=True).agg("day").join(run.games.collect(), on="game")
    assert all(list(range(1, count + 1)) == each for each, count in numbered["day", "days"].rows())
    assert days.filter(day=1)["workstation"].to_list() == players["first_workstation"].to_list()


@pytest.mark.slow
def test_moves_agree_with_the_replays(run):
    moves = run.scan("moves").collect()  # all at once, so that later games get words that earlier ones found
    assert moves.group_by("game", maintain_order=True).len()["len"].equals(run.games.collect()["decisions"])
    for game in (58, 59):
        lines = [json.loads(line) for line in kanbansim.replay(run, game, "jsonl").splitlines()[1:-1]]
        stepped = run.game(game, 0)
        for row, line in zip(moves.filter(game=game).iter_rows(named=True), lines, strict=True):
            assert {"verb": row["verb"], **json.loads(row["details"])} == line["action"]
            assert (row["decision"], row["seat"], row["options"]) == (
                line["decision"],
                line["seat"],
                len(line["legal"]),
            )
            assert row["day"] == line["position"]["day"]
            action = stepped.legal_actions()[line["legal"].index(line["action"])]
            assert row["action"] == action.name
            stepped.apply(action)


def test_the_moves_of_a_day_add_up_to_its_changes(chunked):
    changes = [f"{name}_change" for name in HELD]
    by_move = chunked.scan("moves").group_by(*SEAT, "day").agg(pl.col("shifts_used", *changes).sum())
    by_day = chunked.scan("days").select(
        *SEAT, "day", "shifts_used", pl.col(HELD).diff().over(SEAT).name.suffix("_change")
    )
    both = by_day.filter(pl.col("day") > 1).join(by_move, on=[*SEAT, "day"], suffix="_summed").collect()
    assert len(both) > 2000
    for name in ("shifts_used", *changes):
        assert both[name].abs().sum() > 0 and both[name].equals(both[f"{name}_summed"]), name


def test_a_move_shows_what_it_cost_and_gained(chunked):
    moves = chunked.scan("moves").collect()
    upgrades, speeches = moves.filter(verb="upgrade"), moves.filter(verb="speak")
    assert upgrades["shifts_used", "designs_change", "upgrades_change"].unique().rows() == [(1, -1, 1)]
    assert upgrades["pp_change"].min() == 2 and upgrades["model", "part"].null_count().row(0) == (0, 0)
    assert speeches["speech_tokens_change"].unique().to_list() == [-1]
    spoken = moves.filter(pl.col("verb").is_in(["speak", "play_goal"]))["pp_change"].sum()
    assert spoken == chunked.players.collect()["pp_meetings"].sum()


@pytest.mark.parametrize("table", TRACED)
def test_any_part_of_a_table_is_that_part_of_the_whole(chunked, table, monkeypatch):
    monkeypatch.setitem(tracing.BATCH_GAMES, table, 7)
    lazy, middle = chunked.scan(table), pl.col("game").is_between(20, 49)
    whole = lazy.collect()
    assert chunked.scan(table, games=range(20, 50)).collect().equals(whole.filter(middle))
    assert lazy.filter(middle).select("day").collect().equals(whole.filter(middle).select("day"))
    assert lazy.filter(seat=2).head(900).collect(engine="streaming").equals(whole.filter(seat=2).head(900))
    assert lazy.head(900).filter(pl.col("game") > 0).collect().equals(whole.head(900).filter(pl.col("game") > 0))
    assert lazy.select(pl.len()).collect().item() == len(whole)
    assert chunked.scan(table, games=range(60, 70)).collect().equals(whole.clear())


def test_a_reader_can_be_closed_by_one_of_its_own_threads(chunked, monkeypatch):
    """The garbage collector does that to one that polars has abandoned."""
    paused, closed, days = threading.Event(), Future(), Timeline.days

    def closing(timeline, tapes, only):
        if tapes.numbers[0] == 7 and paused.wait(30):
            try:
                closed.set_result(reader.close())
            except RuntimeError as error:
                closed.set_exception(error)
        return days(timeline, tapes, only)

    monkeypatch.setitem(tracing.BATCH_GAMES, "days", 7)
    monkeypatch.setattr(Timeline, "days", closing)
    reader = chunked.traced("days", workers=2).batches()
    next(reader)
    paused.set()
    assert closed.result(30) is None


def test_only_the_games_asked_for_are_played(chunked, monkeypatch):
    traced, days = [], Timeline.days
    monkeypatch.setattr(Timeline, "days", lambda *arguments: traced.extend(arguments[1].numbers) or days(*arguments))
    lazy = chunked.scan("days")
    traced.clear()
    assert lazy.filter(game=31).collect()["game"].unique().to_list() == traced == [31]


@pytest.mark.parametrize("games", [5, range(-1, 4), range(0, 9, 2), [1, 2]])
def test_games_must_be_a_range(chunked, games):
    with pytest.raises(kanbansim.BadInput, match="range of game numbers"):
        chunked.scan("days", games=games)


def test_a_stored_table_takes_a_range_too(chunked):
    assert chunked.scan("stored_moves", games=range(22, 26)).collect()["game"].to_list() == [22, 23, 24, 25]


@pytest.mark.parametrize("table", TRACED)
def test_a_run_whose_rules_were_edited_is_refused(chunked, tmp_path, table):
    path = shutil.copytree(chunked.path, tmp_path / "run") / "run.json"
    manifest = json.loads(path.read_bytes())
    manifest["rules"]["setup"]["pp"] += 1  # every move stays legal
    del manifest["checksum"]  # as in a run of an earlier release
    path.write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(kanbansim.BadInput, match="do not give the games"):
        kanbansim.load(path.parent).scan(table)


def test_export_writes_both_tables_and_leaves_the_run_alone(chunked, cli):
    before = {path: path.stat().st_mtime_ns for path in (chunked.path, *chunked.path.rglob("*"))}
    result = cli("export", chunked.path, "--out", "data", "--first", 20, "--games", 30, "--json")
    for table, path in json.loads(result.out).items():
        rows = chunked.scan(table, games=range(20, 50)).collect()
        assert pl.read_parquet(path).equals(rows) and pd.read_parquet(path)["bot"].tolist() == rows["bot"].to_list()
    assert before == {path: path.stat().st_mtime_ns for path in (chunked.path, *chunked.path.rglob("*"))}
    refusals = {
        "already exists": ["--out", "data", "--table", "days"],
        "unknown table": ["--table", "day"],
        "--first": ["--first", 60],
        "is a file": ["--out", "data/days.parquet"],
    }
    for cause, arguments in refusals.items():
        refused = cli("export", chunked.path, *arguments)
        assert refused.status == 2 and cause in refused.err
