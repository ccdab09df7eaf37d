import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

import kanbansim
from kanbansim.engine.moves import WrongMoves
from kanbansim.notation.steps import steps_from_moves
from kanbansim.simulation import fingerprint
from kanbansim.simulation import match as matches
from kanbansim.simulation.match import Match, Recording
from kanbansim.simulation.workers import Workers
from kanbansim.storage import files, writing
from kanbansim.studies.unstored_games import empty_tallies, play_into


def test_a_move_is_the_place_of_the_action_among_the_legal_ones(small_run):
    stored = pl.read_parquet(small_run.path / "moves/*.parquet")
    assert stored["game"].to_list() == list(range(1500))
    assert stored["moves"].bin.size().to_list() == small_run.games.collect()["decisions"].to_list()
    game = kanbansim.Game(deal=1499)
    for place in stored["moves"][1499]:
        game.apply(game.legal_actions()[place])
    assert game.over
    assert game.scores == small_run.players.filter(game=1499).collect()["pp"].to_list()


def test_a_run_costs_under_400_bytes_a_game(small_run):
    files = [path for table in small_run.manifest.columns for path in (small_run.path / table).iterdir()]
    assert sum(path.stat().st_size for path in files) / small_run.game_count < 400


def test_a_game_replays_after_its_bot_has_changed(tmp_path):
    preferred = [0]
    run = kanbansim.simulate(1, 2, lambda view, rules, actions: actions[preferred[0]], out=tmp_path / "run")
    preferred[0] = -1
    assert run.game(0).scores == run.players.collect()["pp"].to_list()


def test_games_that_outgrow_the_tape_lose_no_move(monkeypatch):
    job = Recording(Match.of(2, "random"))
    roomy = job.play(3, 5)
    monkeypatch.setattr(matches, "MOVES_A_GAME", 10)
    monkeypatch.setattr(matches, "SPARE_MOVES", 0)
    assert job.play(3, 5).moves == roomy.moves
    assert roomy.outcomes.tobytes() == job.match.play(3, 5).tobytes()


@pytest.mark.parametrize("harm", [lambda moves: moves[:-1], lambda moves: moves + b"\0", lambda moves: b"\xff" + moves])
def test_moves_that_are_too_few_too_many_or_illegal_are_refused(harm):
    match = Match.of(2, "random")
    moves = Recording(match).play(0, 1).moves
    assert sum(step.is_decision for step in steps_from_moves(match.rules, 0, 0, moves)) == len(moves)
    with pytest.raises(WrongMoves):
        steps_from_moves(match.rules, 0, 0, harm(moves))


def test_what_is_written_for_a_chunk_does_not_grow_with_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "MOST_CHUNK_GAMES", 24)
    written = []

    def counted(write):
        return lambda path, content: (written.append(len(content)), write(path, content))

    for name in ("write_file", "append_to"):
        monkeypatch.setattr(f"kanbansim.storage.manifest.{name}", counted(getattr(files, name)))
    totals = []
    for chunks in (5, 10, 15):
        written.clear()
        kanbansim.simulate(24 * chunks, 2, "random", out=tmp_path / str(chunks))
        totals.append(sum(written))
    assert totals[2] - totals[1] == pytest.approx(totals[1] - totals[0], abs=20)
    assert totals[2] - totals[1] < 5 * 1000


@pytest.mark.parametrize("stored", [True, False])
def test_memory_does_not_grow_with_the_games_asked_for(tmp_path, monkeypatch, stored):
    def stop(*_):
        raise KeyboardInterrupt

    match = Match.of(2, "random")
    kanbansim.simulate(1, 2, "random", out=tmp_path / "loaded")
    monkeypatch.setattr(ThreadPoolExecutor, "submit", stop)
    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt), Workers(1) as workers:
            if stored:
                kanbansim.simulate(10**10, 2, "random", out=tmp_path / "run")
            else:
                play_into(empty_tallies(match), match, range(10**10), workers, print)
        assert tracemalloc.get_traced_memory()[1] < 10e6  # a list of its chunks would take 45 MB
    finally:
        tracemalloc.stop()


def test_the_fingerprint_notices_a_change_to_the_solo_games_final_scoring(monkeypatch):
    before, usual = fingerprint.engine_fingerprint(), Match.of
    monkeypatch.setattr(
        Match, "of", lambda *given, **named: usual(*given, **named).with_settings("solo.final_pile_pp=9")
    )
    assert fingerprint.engine_fingerprint.__wrapped__() != before
