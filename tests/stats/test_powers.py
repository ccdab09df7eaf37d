"""`balance` says what each dealt power is worth."""

import pytest

import kanbansim

POWERS = {
    "effects": {
        name: {"power": True, "when": "final_scoring", "gain": {"pp": pp}}
        for name, pp in (("rich", 21), ("plain", 1), ("same", 1))
    },
    "deal": {"powers": "random"},
}


@pytest.mark.slow
def test_a_planted_power_reads_true_and_is_named(tmp_path, blank_figures):
    run = kanbansim.balance(1500, 3, "heuristic", rules=POWERS, out=tmp_path / "run")
    worths = {row["power"]: row for row in run.table("power_values").to_dicts()}
    assert worths["rich"]["lead_low"] < 20 < worths["rich"]["lead_high"]
    assert worths["plain"]["lead_low"] < -10 < worths["plain"]["lead_high"]
    (finding,) = run.table("findings").filter(topic="powers").to_dicts()
    assert (
        finding["verdict"] == "unbalanced" and "rich is too strong, and plain and same are too weak" in finding["text"]
    )
    assert run.table("effects")["times"].to_list() == [1, 1, 1]


def test_powers_that_go_with_a_seat_are_not_said_to_cause_anything(tmp_path):
    run = kanbansim.simulate(
        40, 3, rules=POWERS | {"deal": {"powers": ["rich", "plain", "same"]}}, out=tmp_path / "run"
    )
    assert run.table("power_values").is_empty()


def test_sweep_reaches_the_numbers_of_an_effect(tmp_path, blank_figures):
    options = {"games": 600, "players": 3, "bots": "heuristic", "rules": POWERS, "out": tmp_path / "page.html"}
    swept = kanbansim.sweep("effects.rich.gain.pp", [1, 31], metrics="powers.rich.lead", **options)
    level, ahead = swept.table().to_dicts()
    assert level["low"] < 0 < level["high"] and ahead["low"] < 30 < ahead["high"]
