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
from kanbansim.simulation.playouts import Sample
from kanbansim.studies.coach import review
from kanbansim.studies.coach.analyser import PLAYOUT_BOTS, Analyser, Decision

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
    assert result.path is None and "blunder" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).table("decisions")["seat"].unique().to_list() == [1]


def test_the_command_gives_every_decision_and_a_page(run, cli):
    document = json.loads(cli("review", run.path, 1, "--games", 128, "--json").out)
    replay = [json.loads(line) for line in kanbansim.replay(run, 1, "jsonl").splitlines()[1:-1]]
    decisions = document["decisions"]
    assert [(row["decision"], row["seat"]) for row in decisions] == [(row["decision"], row["seat"]) for row in replay]
    assert all(
        row["low"] <= row["loss_pp"] <= row["high"] and (row["low"] > 0.5 or not row["mark"]) for row in decisions
    )
    marked = sorted((row for row in decisions if row["mark"]), key=lambda row: -row["loss_pp"])
    assert marked and [row["decision"] for row in marked] == [row["decision"] for row in document["mistakes"]]
    for player in document["players"]:
        total = sum(row["loss_pp"] for row in decisions if row["seat"] == player["seat"])
        assert (player["turns"], player["loss_a_turn"]) == (2, pytest.approx(total / 2))
    assert document["players"][0]["loss_a_turn"] > document["players"][1]["loss_a_turn"]
    page = Path(document["report"]).read_text(encoding="utf-8")
    assert Path(document["report"]) == run.path / "review-1.html"
    assert NAME not in page and page.count('class="kanban-board"') == len(marked)

    alone = kanbansim.review(run, 1, 1, games=128, workers=1).document["decisions"]
    assert alone == [row for row in decisions if row["seat"] == 1]
    assert kanbansim.review(run.game(1), seat=1, games=128).document["decisions"] == alone
    printed = cli("review", run.path, 1, "--seat", 1, "--games", 128, "--out", "page.html").out
    assert re.search(r"1\. \[\w+\] Seat 1, (day [1-9]|setup)", printed) and "Review: page.html" in printed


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


class Invented(Decision):
    """Playouts in which action 1 is better than action 0 by a known amount, with the spread of an early decision."""

    def screen(self, most, also=None):
        return {1: 5.0, 0: 0.0}

    def fresh(self, actions, numbers, play=None):
        samples = blanks(Sample, 2 * len(numbers)).reshape(-1, 2)
        luck = np.random.default_rng([self.number, numbers.start])
        samples["lead"][:, 0] = luck.normal(self.network["pp"], 22, len(numbers))
        samples["win"][:, 1] = self.network["safer"]
        return samples


@pytest.mark.parametrize(
    ("pp", "safer", "least", "most"),
    [(0.5, 0, 0, 0), (7, 0, 0.95, 1), (7, 1, 0, 0)],
    ids=["margin", "blunder", "safer"],
)
def test_a_mark_needs_a_sure_loss_of_pp_and_no_sure_gain_in_win_chance(pp, safer, least, most):
    costs = [review.cost_of(Invented(None, {"pp": pp, "safer": safer}, each), 0, 100, 800) for each in range(60)]
    assert least <= np.mean([bool(cost.mark) for cost in costs]) <= most
    assert all(low <= pp <= high for low, high in (cost.interval for cost in costs))


def test_the_playouts_that_choose_a_move_are_not_those_that_measure_it():
    first, seen = blundered().steps()[0], []
    decision = Analyser.of(Match.of(2, "random", 3, None, GIFT), None, 100_000, 0).decision(first.before, first.legal)
    actions = decision.playouts.actions

    def play(playouts, first, count):
        seen.append(range(first, first + count))
        return pickle.loads(pickle.dumps(playouts)).play(first, 2)

    for each in (decision, replace(decision, number=1)):
        each.best_of({actions[0]: 1.0, actions[1]: 0.0}, 25_000, play)
        each.fresh(actions, range(300_000), play)
    seen.sort(key=lambda numbers: numbers.start)
    assert all(one.stop <= other.start for one, other in pairwise(seen))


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
    monkeypatch.setattr(Decision, "best_of", lambda self, guesses, games, play: list(guesses)[-1])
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
        (lambda run: Game().review(), "nobody has made a move"),
        (lambda run: kanbansim.advise(run.game(0)), "the game is over"),
        (lambda run: kanbansim.advise(Game(), "planner"), "has its rules"),
    ],
)
def test_a_slip_is_named(run, call, cause):
    with pytest.raises(BadInput, match=cause):
        call(run)
