"""A replay lists what an action cost apart from what it gave."""

import json

import pytest

import kanbansim
from kanbansim import Game
from kanbansim.notation.costs_and_gains import costs_and_gains
from kanbansim.notation.narration import deed_lines
from tests.positions.conftest import table

DESIGN = {
    "players.1.workstation": "Design top",
    "players.1.desk": [],
    "turn.shifts_spent": 2,
}


def last_decision(game):
    return [step for step in game._history.steps(game._match.rules) if step.is_decision][-1]


@pytest.mark.parametrize(
    ("changes", "settings", "action", "costs", "gains", "told"),
    [
        (
            DESIGN,
            None,
            "take the Sports Battery design from row 1, column 3",
            {"shifts": 1},
            {"shifts": 1, "designs": 1},
            "costs 1 Banked Shift; gains 1 Banked Shift",
        ),
        (
            {},
            {"test_track.claim_shifts": [3], "test_track.claim_gain": {"pp": -2, "books": -1, "vouchers": 1}},
            "claim car 1 on the test track with the SUV Drivetrain design",
            {"workstation_shifts": 2, "shifts": 1, "books": 1, "designs": 1},
            {"pp": -2, "vouchers": 1},
            "costs 2 shifts, 1 Banked Shift and 1 Book; gains 1 Voucher; loses 2 PP",
        ),
        (
            {"phase": "parking", "turn.car": "suv", "rnd.test_track": [None], "players.1.garages": ["Truck"]},
            {"garages.sets.basic.padlock": {"speech": -1}},
            "park in garage 5 (a cost of 1 Speech token)",
            {"speech": 1},
            {"speech": 1},
            "costs 1 Speech token; gains 1 Speech token; reaches a Factory Goal",
        ),
        (
            {"players.1.banked_shifts": 9, "turn.waiting.shifts": 3},
            None,
            "end the turn",
            {},
            {},
            "loses 2 Banked Shifts, as the bank is full",
        ),
    ],
    ids=["a Banked Shift each way", "a claim with a cost", "a token each way", "a full bank"],
)
def test_costs_and_gains_are_not_netted(changes, settings, action, costs, gains, told):
    game = Game.from_state(table(changes), set=settings).apply(action)
    step = last_decision(game)
    assert costs_and_gains(step, game._match.rules) == (costs, gains)
    assert next(deed_lines(step, game._notation)).endswith(told)


def test_a_starting_gain_is_told_apart_from_its_cost():
    game = Game(2, set={"setup.seat_bonus": [{"vouchers": -1, "pp": 1}]})
    step = last_decision(game.apply("take space 3 of section 0 (1 Voucher)"))
    assert costs_and_gains(step, game._match.rules) == ({"vouchers": 1}, {"pp": 1, "vouchers": 1})


def test_in_json_lines_they_add_up_to_what_each_seat_ends_with(trials, tmp_path):
    run = kanbansim.simulate(1, 2, rules=[trials.CHOICES, {"end": {"last_day": 8}}], out=tmp_path / "run", workers=1)
    header, *lines = map(json.loads, kanbansim.replay(run, 0, "jsonl").splitlines())
    steps = [step for line in lines for step in (*line["forced"], line) if "action" in step]

    def held(player):
        speech = player["speech"]["slotted"] + player["speech"]["generic"]
        counted = {name: sum(player[name].values()) for name in ("parts", "training")}
        return counted | {name: player[name] for name in ("books", "vouchers")} | {"speech": speech}

    for first, last in zip(header["position"]["players"], lines[-1]["position"]["players"], strict=True):
        own = [step for step in steps if step["seat"] == first["seat"]]
        for name, start in held(first).items():
            gained, spent = (sum(step[side].get(name, 0) for step in own) for side in ("gains", "costs"))
            assert gained and start + gained - spent == held(last)[name], name
