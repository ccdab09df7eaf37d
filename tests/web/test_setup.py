"""Setting up a position, without the browser."""

import json
import random

import pytest

from kanbansim import Game
from kanbansim.engine.state import Phase
from kanbansim.interactive.web.setup.answers import answers_in
from kanbansim.interactive.web.setup.draft import Draft, Setup
from kanbansim.notation.actions import Notation
from kanbansim.notation.position import view_of
from kanbansim.simulation.match import Match
from tests.conftest import ROOT

EXAMPLES = ROOT / "data/examples"
TABLES = [(4, []), (1, []), (2, ["delayed-tuning"]), (3, [EXAMPLES / "powers.toml", EXAMPLES / "new-forms.toml"])]


def setup_of(players, rules=(), day=7):
    match = Match.of(players, "random", 0, rules)
    setup = Setup(match, Notation(match.rule_set, match.rules), Draft(players=players, variants=list(map(str, rules))))
    if day:
        setup.begin(day, 1)
    return setup


def choose(setup, key, *values):
    for value in values:
        setup.answer(key, [each.value for each in setup.form.questions[key].answers].index(value), None)


@pytest.mark.parametrize(("players", "rules"), TABLES, ids=["four", "solo", "delayed", "powers"])
def test_any_turn_workstation_or_meeting_can_be_entered(players, rules):
    setup, seen = setup_of(players, rules, None), set()
    steps = [step for step in Game(players, 3, rules=rules).play_out("learned").steps() if step.is_decision]
    for step in [step for step in steps if step.before.phase in (Phase.TURN, Phase.SELECTION, Phase.MEETING)][::11]:
        view = view_of(step.before, int(step.before.seat) + 1, setup.notation)
        if view["pause"] or view["owed"] or (view["turn"] and view["turn"]["just_parked"]):
            continue
        answers = answers_in(view, setup.notation)
        answers["moved"] = view["order"][: view["order"].index(view["seat"])]
        answers["rnd.test_track"] = [car or "gap" for car in view["rnd"]["test_track"]]
        answers |= {f"speakers.{at}": goal["speakers"] for at, goal in enumerate(view["meeting"]["table"])}
        entered = Setup(setup.match, setup.notation, setup.draft.model_copy(update={"answers": answers}))
        game = Game.from_state(json.loads(json.dumps(entered.file)))
        assert game.legal_actions() == [setup.notation.action(step.before, code) for code in step.legal]
        seen.add(view["phase"])
    assert len(seen) == 3


def test_a_guess_gives_way_and_a_slip_is_named():
    setup = setup_of(2)
    design = setup.form["display"][0]
    choose(setup, "players.2.desk", design)
    assert design not in setup.form["display"] and setup.shown("")["problem"] is None
    choose(setup, "players.1.desk", design)
    shown = setup.shown("Seat 1")
    assert shown["problem"].startswith("Seat 2, desk: the design") and "also at Seat 1, desk" in shown["problem"]
    assert not {"{", "_"} & set(shown["problem"]) and len(shown["board"]) == 9
    setup.answer("players.1.desk", None, 0)
    assert setup.shown("")["problem"] is None
    assert [each["name"] for each in setup.shown("")["sections"] if not each["is_guess"]] == [
        "The moment",
        "Seat 1",
        "Seat 2",
    ]


def test_of_markers_on_one_step_the_last_clicked_is_on_top():
    setup = setup_of(2, day=2)
    for seats in ((1, 2), (2, 1)):
        for seat in seats:
            choose(setup, f"players.{seat}.training.administration", 2)
        lower, upper = (setup.load().state.players[seat - 1].arrival[4] for seat in seats)
        assert lower < upper


@pytest.mark.parametrize(("players", "rules"), TABLES, ids=["four", "solo", "delayed", "powers"])
def test_whatever_is_clicked_the_board_is_drawn(players, rules):
    setup, luck = setup_of(players, rules, 5), random.Random(players)
    assert setup.shown("")["problem"] is None
    for _ in range(25):
        question = luck.choice(list(setup.form.questions.values()))
        setup.answer(question.key, luck.choice([None, *range(len(question.answers))]), None)
        shown = setup.shown(question.section)
        assert shown["questions"] and "None" not in (shown["problem"] or "")
    junk = {key: luck.choice([None, "<b>", -5, 1e99, [[]], {"a": 1}, True]) for key in setup.draft.answers}
    assert Setup(setup.match, setup.notation, Draft(players=players, answers=junk)).shown("Design")["problem"]


def test_a_variants_position_is_saved_with_its_rules_advised_on_and_played(client):
    draft = client.post("setup", draft={"players": 2, "variants": ["nice-sandra"]}, day=9, seat=2)["draft"]
    saved = json.loads(client.post("setup/file", draft=draft)["text"])
    assert saved["rules"]["sandra"]["nice"] and Game.from_state(saved).seat == 2
    assert client.finish(client.post("setup/advice", draft=draft))["result"]["plans"]
    table = client.get("table", run=client.post("setup/play", draft=draft, strength="Casual")["run"])
    assert (table["seat"], table["rules"], table["figures"]["1"]["name"]) == (2, "Nice Sandra", "Casual")
