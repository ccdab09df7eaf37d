"""review and advise, on games in which a rule change plants a move whose cost is known."""

import json
import pickle
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import kanbansim
from kanbansim import BadInput, Game
from kanbansim.compiler.records import blanks
from kanbansim.simulation.match import Match
from kanbansim.simulation.playouts import Result, Story
from kanbansim.simulation.workers import Workers
from kanbansim.studies.coach.advice import advice_on
from kanbansim.studies.coach.analyser import PLAYOUT_BOTS, Analyser, Loss
from kanbansim.studies.coach.reasons import reasons_for
from kanbansim.studies.coach.review import mark_of, reviewed
from kanbansim.studies.coach.search import Decision
from kanbansim.studies.coach.turning_points import passages_of
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("blank_figures")

# Not taking space 3 gives its 30 PP to the rival, which is nearly 60 PP of lead. Two days keep playouts short.
GIFT = {"certification_track.0.3": {"pp": 30}, "end.last_day": 2}
NAME = "<b>me</b>"


def blundered():
    game = Game(2, seed=3, set=GIFT)
    return game.apply(game.legal_actions()[0]).play_out("learned")


@pytest.fixture(scope="module")
def true_cost():
    """Of space 1 against space 3, from games that share no code with the review's playouts."""
    game, leads = Game(2, seed=3, set=GIFT), {}
    for space in (1, 3):
        action = game.legal_actions()[space - 1]
        ends = [game.copy().reshuffle(seed=seed).apply(action).play_out(PLAYOUT_BOTS).scores for seed in range(300)]
        leads[space] = np.mean([own - rival for own, rival in ends])
    assert 45 < leads[3] - leads[1] < 65
    return leads[3] - leads[1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review") / "run"
    bots = [{"name": NAME, "kind": "random"}, "learned"]
    return kanbansim.simulate(2, 2, bots, 3, out=folder, set=GIFT, fixed_seats=True)


def test_a_planted_blunder_is_marked_at_its_size_with_the_better_move_and_its_source(true_cost):
    result = blundered().review(1, games=200)
    worst = result.document["mistakes"][0]
    assert (worst["decision"], worst["mark"], worst["best"]) == (0, "blunder", "take space 3 of section 0 (30 PP)")
    assert worst["low"] < true_cost < worst["high"] < worst["low"] + 20
    from_track = re.search(r"\+([\d.]+) PP from the Certification Track", worst["gain_from"])[1]
    assert worst["loss_win"] > 0.9 and float(from_track) == pytest.approx(30, abs=2)  # its later spaces pay too
    assert result.path is None and "Blunders" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).table("decisions")["seat"].unique().to_list() == [1]


@pytest.mark.draws
def test_the_command_gives_every_turn_and_decision_and_a_page(run, cli):
    document = json.loads(cli("review", run.path, 1, "--games", 128, "--json").out)
    replay = [json.loads(line) for line in kanbansim.replay(run, 1, "jsonl").splitlines()[1:-1]]
    decisions, turns = document["decisions"], document["turns"]
    assert [(row["decision"], row["seat"]) for row in decisions] == [(row["decision"], row["seat"]) for row in replay]
    assert sorted((row["seat"], row["day"]) for row in turns) == [(seat, day) for seat in (1, 2) for day in (0, 1, 2)]
    assert all(row["low"] <= row["loss_pp"] <= row["high"] and bool(row["why"]) == bool(row["mark"]) for row in turns)
    marks = [
        sorted((row["seat"], row["day"], row["loss_pp"]) for row in rows if row["mark"])
        for rows in (turns, decisions, document["mistakes"])
    ]
    assert marks[0] and marks[0] == marks[1] == marks[2]
    for player in document["players"]:
        total = sum(row["loss_pp"] for row in decisions if row["seat"] == player["seat"])
        assert (player["turns"], player["loss_a_turn"]) == (2, pytest.approx(total / 2))
    assert document["players"][0]["loss_a_turn"] > document["players"][1]["loss_a_turn"]
    assert [row["win_chance"] for row in document["win_chances"][-2:]] == run.players.filter(game=1).collect()[
        "win"
    ].to_list()
    page = Path(document["report"]).read_text(encoding="utf-8")
    assert Path(document["report"]) == run.path / "review-1.html"
    assert NAME not in page and page.count('class="kanban-board"') == len(marks[0])

    alone = kanbansim.review(run.game(1), seat=1, games=128, workers=1).document["turns"]
    assert alone == [row for row in turns if row["seat"] == 1]
    printed = cli("review", run.path, 1, "--seat", 1, "--games", 128, "--out", "page.html").out
    assert (
        re.search(r"1\. \[(blunder|mistake)\] ", printed) and "Better: " in printed and "Review: page.html" in printed
    )


def test_several_games_give_the_habits_of_their_marked_turns(run, cli):
    document = json.loads(cli("review", run.path, 0, 1, "--seat", 1, "--games", 128, "--json").out)
    marked, habits = [row for row in document["turns"] if row["mark"]], document["habits"]
    assert {row["game"] for row in marked} == {0, 1} and {row["player"] for row in habits} == {NAME}
    assert sum(row["turns"] for row in habits) == len(marked)
    assert sum(row["loss_pp"] for row in habits) == pytest.approx(sum(row["loss_pp"] for row in marked))
    widest = max(row["high"] - row["low"] for row in marked)
    assert max(row["high"] - row["low"] for row in habits) >= 0.9 * widest  # a sum is no surer than one of its turns
    assert Path(document["report"]).match(f"{run.path.name}/review-habits-*.html") and document["lessons"][0]["why"]


def at_work(workstation, **rules):
    """The first turn of day 1, loaded as a position. The rival has gone to Design's bottom workstation."""
    game = Game(2, seed=1, set=rules)
    while game.state["phase"] != "selection":
        game.apply(game.suggest())
    for place in (workstation, "Design, bottom"):
        game.apply(next(action for action in game.legal_actions() if place in action.name))
    return Game.from_state(game.state, set=rules)


def test_the_same_tasks_in_another_order_are_one_plan():
    game = at_work("Design, top", **{"end.last_day": 3, "workstations.design": [3, 3]})
    advice = game.advise(games=32).document
    ends = []
    for plan in advice["plans"]:
        played = game.copy()
        for move in plan["moves"]:
            played.apply(move)
        ends.append(json.dumps([played.state[key] for key in ("players", "design")]))
    assert 3 <= len(ends) == len(set(ends)) <= 5
    moves, best = {row["action"]: row for row in advice["moves"]}, advice["plans"][0]["steps"]
    assert set(moves) == {action.name for action in game.legal_actions()} and advice["best"] == best[0]
    in_any_order = [step for step in best if step in moves and step != "end the turn" and "Book" not in step]
    assert len(in_any_order) > 1 and {moves[step]["loss_pp"] for step in in_any_order} == {0}


def test_a_turn_that_goes_wrong_at_its_first_step_is_marked_there_once_with_its_reason():
    """Only training can spare the player Sandra's huge penalty tomorrow, and they take designs instead."""
    rules = {"sandra.penalty": 40, "sandra.at_most": 20, "sandra.start": "logistics", "end.last_day": 2}
    rules |= {"workstations.design": [2, 1], "setup.vouchers": 0, "design.columns": [{}] * 4}
    rules |= {"certification_track.0": [{}] * 4, "sandra.skips_full": False}
    game = at_work("Design, top", **rules)
    seat = game.seat
    game.apply(next(action for action in game.legal_actions() if action.verb == "select_design"))
    while game.state["day"] == 1:
        game.apply(game.legal_actions()[0])
    document = game.review(seat, games=128).document
    (mistake,) = document["mistakes"]
    assert mistake["decision"] == 0 and mistake["best"].startswith("train")
    assert re.search("Sandra reaches Design tomorrow and (you are|Seat 2 is) last there", mistake["why"])
    assert document["lessons"][0]["habit"] == "Not preparing for Sandra"


def test_a_reason_must_hold_on_playouts_that_did_not_choose_it():
    step, notation = blundered().steps()[0], Analyser.of(Match.of(2)).notation
    stories = blanks(Story, 400).reshape(200, 2)
    stories["last_day"] = 12
    books = stories["evenings"]["players"]["books"][:, 0, :, 0]
    books[:100] = 3
    assert reasons_for(stories, step.before, notation) == ()
    books[100:] = 2
    (reason,) = reasons_for(stories, step.before, notation)
    assert reason.sentence("this", "that") == "With this, you end day 1 with 2 Books, against 0 with that."


def test_a_plan_that_wins_beats_one_that_scores_more():
    game = Game.from_state(ROOT / "tests/coaching/last_meeting.json")
    best, *others = game.advise(games=64).document["plans"]
    assert best["win_chance"] > 0.9 and any(row["loss_pp"] < 0 and row["verdict"] == "worse" for row in others)
    (turn,) = game.apply("play goal 30 (Vouchers)").review(games=128).document["turns"]
    assert turn["mark"] == "blunder" and turn["loss_win"] > 0.5


def test_the_work_can_be_watched_and_cancelled():
    game, seen = blundered(), []
    analyser, steps = Analyser.of(game.match, games=32), game.steps()

    def cancel(done, total):
        seen.append((done, total))
        if done:
            raise InterruptedError

    with Workers(1) as workers:
        for work in (
            lambda: advice_on(analyser, steps[0].before, steps[0].legal, workers, watcher=cancel),
            lambda: reviewed(analyser, steps, [1], workers, cancel),
            lambda: passages_of(analyser, steps, workers, 1, cancel),
        ):
            with pytest.raises(InterruptedError):
                work()
            assert seen[-2][0] == 0 < seen[-1][0] < seen[-1][1]


def test_a_verdict_depends_only_on_what_the_seat_knew():
    game = Game(3, seed=2, set={"end.last_day": 4})
    for _ in range(50):
        game.apply(game.suggest())
    other = game.copy().reshuffle(seed=9)
    assert other.state != game.state
    assert other.advise(games=32).document == game.advise(games=32).document
    move = game.legal_actions()[-1]
    costs = [
        Game.from_state(each.state, set={"end.last_day": 4}).apply(move).review(games=32) for each in (game, other)
    ]
    assert costs[0].document["decisions"] == costs[1].document["decisions"]


@pytest.mark.parametrize(
    ("pp", "wins", "least", "most"),
    [(0.5, 0, 0, 0), (7, 0, 0.95, 1), (7, -1, 0, 0), (-3, 1, 1, 1)],
    ids=["margin", "blunder", "safer", "lost"],
)
def test_a_mark_needs_a_sure_loss_of_win_chance_or_else_of_pp(pp, wins, least, most):
    """With the spread of an early turn."""
    losses = []
    for seed in range(60):
        better, played = blanks(Result, 800), blanks(Result, 800)
        better["lead"], better["win"], played["win"] = (
            np.random.default_rng(seed).normal(pp, 22, 800),
            wins > 0,
            wins < 0,
        )
        losses.append(Loss.of(played, better, 120))
    assert least <= np.mean([bool(mark_of(loss)) for loss in losses]) <= most
    assert all(low <= pp <= high for low, high in (loss.interval for loss in losses))


def test_the_playouts_that_choose_a_plan_are_not_those_that_measure_it():
    game, seen = blundered(), []
    first = game.steps()[0]
    decision = Decision.of(Analyser.of(game.match, games=100_000), first.before, first.legal)
    candidates = decision.candidates()

    def play(playouts, first, count):
        seen.append(range(first, first + count))
        return pickle.loads(pickle.dumps(playouts)).play(first, 2)

    for each in (decision, replace(decision, number=1)):
        each.best_of(candidates, 25_000, play)
        each.fresh([candidates[0].script], range(200_000), play)
    seen.sort(key=lambda numbers: numbers.start)
    assert len(seen) == 4 and all(one.stop <= other.start for one, other in pairwise(seen))


def test_advice_puts_a_planted_move_first_and_sizes_the_others(cli, true_cost):
    Path("table.json").write_text(json.dumps(Game(2, seed=3, set=GIFT).view()))
    options = ("--set", "certification_track.0.3={pp = 30}", "--set", "end.last_day=2", "--games", 100)
    advice = json.loads(cli("advise", "table.json", *options, "--json").out)
    best, *others = advice["moves"]
    assert (best["move"]["space"], best["verdict"], best["low"], best["high"]) == (3, "best", 0, 0)
    assert len(others) == 3 and all(row["verdict"] == "worse" for row in others)
    assert [row["low"] < true_cost < row["high"] for row in others if row["move"]["space"] == 1] == [True]
    printed = cli("advise", "table.json", *options).out
    assert "best move found is to take space 3" in " ".join(printed.split())


def test_advice_that_the_fresh_playouts_overturn_is_measured_again(monkeypatch):
    monkeypatch.setattr(Decision, "best_of", lambda self, candidates, games, play: candidates[-1])
    moves = Game(2, set=GIFT).advise(games=64).document["moves"]
    assert moves[0]["move"]["space"] == 3 and {row["verdict"] for row in moves[1:]} == {"worse"}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda run: kanbansim.review(run), "give the number of one"),
        (lambda run: kanbansim.review(run, 2), "the game"),
        (lambda run: kanbansim.review(run, 0, 3), "--seat"),
        (lambda run: kanbansim.review(run, 0, games=5), "--games"),
        (lambda run: kanbansim.review(run, 0, bots="panel"), "name a member"),
        (lambda run: kanbansim.review(run, 0, out=run.path / "run.json"), "is not a kanbansim page"),
        (lambda run: kanbansim.review(run, [0, 0]), "named twice"),
        (lambda run: kanbansim.review([]), "no game"),
        (lambda run: kanbansim.review([3]), "takes a run"),
        (lambda run: Game().review(), "nobody has made a move"),
        (lambda run: kanbansim.advise(run.game(0)), "the game is over"),
        (lambda run: kanbansim.advise(Game(), "planner"), "has its rules"),
    ],
)
def test_a_slip_is_named(run, call, cause):
    with pytest.raises(BadInput, match=cause):
        call(run)
