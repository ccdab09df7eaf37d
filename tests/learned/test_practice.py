"""Learned bots practise house rules by default, and only if that teaches them something."""

import pytest

import kanbansim
from kanbansim.bots.panel import PANEL
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.training import practice
from kanbansim.training.practice import practised
from tests.conftest import same_rows

pytestmark = pytest.mark.usefixtures("blank_figures")
PAIR = "panel:learned-1+learned-2+learned-3"
SKIP_ASSEMBLY = {
    "final_goals": {
        "12": {"achievements": [{"count": "certifications", "department": "assembly", "at_most": 0, "pp": 60}]}
    }
}


@pytest.fixture
def always_helps(monkeypatch):
    """The tests' practice is too short to teach anything, so any lead is taken for one."""
    monkeypatch.setattr(practice, "is_above", lambda *_: True)


def test_a_bot_learns_a_tile_and_the_report_says_what_it_found(tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "STAGE_GAMES", (1200, 8))
    monkeypatch.setattr(practice, "PROBE_GAMES", 200)
    options = {"games": 300, "players": 2, "bots": "learned", "rules": SKIP_ASSEMBLY, "set": "deal.final_goal=12"}
    unpractised, run = (
        kanbansim.balance(out=tmp_path / str(retune), retune=retune, focus="garages", **options)
        for retune in (False, True)
    )
    assert any("--no-retune" in caution for caution in unpractised.cautions)
    before, after = (each.table("achievements")["met"].item() for each in (unpractised, run))
    assert after > max(0.8, before + 0.3)
    assert "Once they know it" in run.table("findings").filter(topic="practice")["text"].item()


def test_practice_on_a_tile_leaves_the_games_with_other_tiles_alone(always_helps):
    match = Match.of(2, PAIR, rules=SKIP_ASSEMBLY, settings={"deal.final_goal": "12", "deal.final_goal_percent": 50})
    (ready,) = practised([match], None, Workers(1))
    old, new = match.play(0, 24), ready.play(0, 24)
    is_same, has_new_tile = old["ledger"]["moves"] == new["ledger"]["moves"], old["final_goal"] == 11
    assert is_same[~has_new_tile].all() and not is_same[has_new_tile].all()


def test_a_baseline_practises_as_long_as_its_variant(always_helps):
    baseline, variant = practised([Match.of(2, PAIR), Match.of(2, PAIR, settings="sandra.penalty=3")], None, Workers(1))
    assert baseline.practice.games == variant.practice.games > 0
    assert len({bot.practised.network for each in (baseline, variant) for bot in each.bots}) == 6


@pytest.mark.parametrize(
    "settings", [{"name": "Mine"}, {"setup.seat_bonus": [5, 0]}, {"deal.final_goal": "3"}, {"solo.pp": 9}]
)
def test_rules_that_change_no_plan_are_not_practised(settings, always_helps):
    match = Match.of(2, PAIR, settings=settings)
    assert practised([match], None, Workers(1)) == [match]


def test_the_networks_are_the_same_with_or_without_the_cache_on_any_workers(tmp_path, monkeypatch, always_helps):
    def networks(workers):
        (match,) = practised([Match.of(2, PAIR, settings="sandra.penalty=3")], None, Workers(workers))
        return [bot.stored() for bot in match.bots]

    monkeypatch.setattr(practice, "cache_folder", lambda: tmp_path)
    first, kept = networks(1), sorted((tmp_path / "practice").iterdir())
    kept[0].write_bytes(kept[0].read_bytes()[:-99])
    kept[1].unlink()
    assert networks(2) == networks(1) == first


def test_a_practised_run_goes_on_with_the_same_practice(tmp_path, always_helps):
    options = {"players": 2, "set": "sandra.penalty=3", "focus": "final_goals"}
    kanbansim.balance(12, bots=PAIR, out=tmp_path / "grown", **options)
    grown = kanbansim.balance(24, out=tmp_path / "grown", resume=True, retune=False, **options)
    assert same_rows(grown, kanbansim.balance(24, bots=PAIR, out=tmp_path / "whole", **options))
    assert grown.manifest.practice.games and grown.game(3).over


def test_the_more_there_is_to_learn_the_fewer_members_play(monkeypatch, always_helps):
    monkeypatch.setattr(practice, "MOST_GAMES", 8)
    monkeypatch.setattr(practice, "LEAST_MEMBERS", 3)
    (match,) = practised([Match.of(2, "panel", settings="sandra.penalty=3")], None, Workers(1))
    assert match.member_names == list(PANEL[:3]) and match.is_mixed
