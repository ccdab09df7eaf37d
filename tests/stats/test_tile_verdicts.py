"""A Final Goal is judged on its pay, its achievements and how often it decides, and a verdict names its reasons."""

import numpy as np
import polars as pl
import pytest

import kanbansim
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.tile_verdict import MOST_APART, OFTEN, Asked, judge, judge_tiles, pay_tolerance, worst_of
from kanbansim.measures.tile_wording import set_sentence
from kanbansim.reports.tile_cards import final_goal_cards
from kanbansim.rules.loading import load_rules
from kanbansim.stats.estimates import Margins, side_of
from tests.stats.synthetic import assert_calibrated, assert_miscalibrated, by_deal, normal_mean, replicate

pytestmark = pytest.mark.usefixtures("blank_figures")

MARGINS = Margins()
NOBODY = [{"count": "cars", "at_least": 12, "pp": 7}, {"count": "books", "at_least": 15, "pp": 7}]
EXAMPLES = {
    "jackpot": {"achievements": [{"count": "cars", "model": "concept", "at_least": 2, "pp": 60}]},
    "handout": {"achievements": [{"count": "certifications", "at_least": 1, "pp": 8}, *NOBODY]},
    "stingy": load_rules().source["final_goals"]["11"],  # it pays 1.7 PP
}
# Three printed tiles stay, so that the typical pay is the printed game's.
RULES = {"final_goals": {str(tile): {"removed": True} for tile in (1, 2, 4, 5, 8, 9, 10, 11)} | EXAMPLES}


def assert_each_has_its_reason(reasons):
    assert [name for name in reasons if "swings the game too far" in reasons[name]] == ["jackpot"]
    assert reasons["handout"].endswith("gift, rarely met") and "pays" not in reasons["handout"]
    assert [name for name in reasons if "pays too little" in reasons[name]] == ["stingy"]


@pytest.mark.slow
def test_a_report_flags_three_bad_tiles_each_for_its_reason(tmp_path):
    run = kanbansim.simulate(3000, rules=RULES, out=tmp_path / "run", workers=1)
    tiles = run.table("final_goals").filter(pl.col("final_goal").is_in(list(EXAMPLES)))
    assert_each_has_its_reason(dict(run.table("final_goals").select("final_goal", "reasons").rows()))
    assert set(tiles["verdict"]) == {"unbalanced"}
    assert "tile jackpot swings the game too far" in run.table("findings").filter(topic="final_goals")["text"].item()

    players = run.players.join(run.games.filter(final_goal="jackpot"), on="game").filter(pl.col("pp_final_goal") > 0)
    gained = players.select((pl.col("win") - pl.col("win_without_final_goal")).mean()).collect().item()
    assert run.table("achievements").filter(final_goal="jackpot")["swing"].item() == pytest.approx(gained)


@pytest.mark.slow
def test_compare_flags_them_alike(tmp_path):
    result = kanbansim.compare(RULES, games=500, bots="heuristic", out=tmp_path / "page.html", workers=1)
    tiles = result.table("tiles")
    assert_each_has_its_reason({row["tile"].partition(".")[2]: row["reasons"] for row in tiles.to_dicts()})
    assert set(tiles["verdict"]) == {"unbalanced"}


def made_up(pays):
    """Tiles that are sound but for their pay, with the same luck whatever they pay."""
    names, deals, rng = [str(number) for number in range(len(pays))], 600 * len(pays), np.random.default_rng(0)
    tile = {"achievements": [{"count": "cars", "at_least": 3, "pp": 7}]}
    rule_set = load_rules().model_copy(
        update={"final_goals": dict.fromkeys(names, load_rules({"final_goals": {"1": tile}}).final_goals["1"])}
    )
    evidence, dealt = Evidence(rule_set, 4, ["bot"]), np.arange(deals) % len(pays)
    rows = pl.DataFrame(
        {
            "block": np.arange(deals),
            "final_goal": np.array(names)[dealt],
            "net_pp": np.array(pays)[dealt] + (np.arange(deals) // len(pays) % 2 - 0.5),
            "decided_by_tile": rng.random(deals) < 0.1,
            **dict.fromkeys(("days", "cut_off", "won_scored_1"), 0),
            **{name: rng.random(deals) < 0.4 for name in ("scored_1", *(f"met_{name}_1" for name in names))},
        }
    )
    for sums in (evidence.tallies.games, evidence.tallies.achievements):
        sums.add(rows, rows.columns[2:])
    return evidence


def badness(pays):
    verdicts = [tile.verdict for tile in judge_tiles(made_up(pays), MARGINS).values()]
    return np.array([["balanced", "inconclusive", "unbalanced"].index(verdict) for verdict in verdicts])


@pytest.mark.parametrize("pays", [(1.7, 1.9, 6.5, 7, 7.9, 9.7, 10.1), (2, 2, 9, 9), (3.9, 4, 5.8, 5.9, 5.9, 9)])
def test_making_the_tiles_more_even_never_makes_a_verdict_worse(pays):
    """One at a time, or all at once. Against the others' range, a tile would get worse once its twin was mended."""
    pays = np.array(pays, float)
    before, typical = badness(pays), np.sort(pays)[(len(pays) - 1) // 2]
    assert before.max() == 2
    for place in (0, 1, -2, -1):
        mended = pays.copy()
        mended[place] = typical
        assert (badness(mended) <= before).all()
    assert (badness((pays + pays.mean()) / 2) <= before).all()
    assert not badness(np.full(len(pays), typical)).any()


@pytest.mark.parametrize(
    ("pays", "verdict", "words"),
    [
        ((2, 2, 9, 9), "unbalanced", "2 of the 4 Final Goals have a fault: tiles 2 and 3 pay too much."),
        ((7, 7, 7.2), "balanced", "The Final Goals are balanced"),
        ((7, 7, 8.5), "inconclusive", "cannot settle tile 2."),
        ((7,), "inconclusive", "no other Final Goal was in play"),
    ],
)
def test_the_set_is_as_good_as_its_worst_tile(pays, verdict, words):
    judged = judge_tiles(evidence := made_up(pays), MARGINS)
    assert worst_of(judged) == verdict
    assert words in set_sentence(evidence, judged)


@pytest.mark.parametrize(
    ("decides", "reasons"), [(0.002, "decides too seldom"), (0.1, ""), (0.3, "decides too often"), (OFTEN, "")]
)
def test_a_tile_should_decide_some_games_but_not_too_many(decides, reasons):
    rng = np.random.default_rng(0)
    judged = judge(normal_mean(rng, 3000, 0, 3), by_deal("rate", 1.0 * (rng.random(3000) < decides)), [], MARGINS, 2)
    assert (", ".join(judged.reasons), judged.verdict == "inconclusive") == (reasons, decides == OFTEN)


def test_tiles_whose_pay_is_at_the_limit_are_seldom_given_a_verdict():
    """Four tiles tie for typical, so the one that measures in the middle is above its truth."""
    limit = pay_tolerance(MARGINS)

    def trial(rng):
        paid = [normal_mean(rng, 300, 7 + limit * (tile > 3), 6) for tile in range(7)]
        gaps = [each - sorted(paid, key=lambda each: each.value)[3] for each in paid[4:]]
        return [any(side_of(gap, -limit, limit, tests) != "across" for gap in gaps) for tests in (4 * len(paid), 1)]

    corrected, uncorrected = zip(*replicate(trial), strict=True)
    assert_calibrated("wrong tables", corrected)
    assert_miscalibrated("uncorrected", uncorrected)


def test_a_tile_that_forces_one_plan_is_unbalanced_for_that():
    rng = np.random.default_rng(0)
    met, otherwise = (by_deal("rate", 1.0 * (rng.random(3000) < share)) for share in (0.97, 0.08))
    judged = judge(normal_mean(rng, 3000, 0, 3), None, [Asked("no speeches", met, otherwise)], MARGINS, 2)
    assert (judged.reasons, judged.labels) == (["forces one plan"], ("forced",))


def test_a_tile_that_pays_for_each_is_judged_by_how_far_apart_it_puts_the_players(tmp_path):
    tiles = {
        "alike": {"achievements": [{"count": "training_steps", "pp_each": 5, "up_to": 6}]},
        "apart": {"achievements": [{"count": "cars", "pp_each": 12}]},
    }
    kept = {str(tile): {"removed": True} for tile in (1, 2, 4, 5, 8, 9, 10, 11)}
    run = kanbansim.simulate(1500, rules={"final_goals": kept | tiles}, out=tmp_path / "run", workers=1)
    rows = {row["final_goal"]: row for row in run.table("final_goals").to_dicts()}
    assert (
        rows["alike"]["pp"] > 25
        and "too much" not in rows["alike"]["reasons"]
        and "apart" not in rows["alike"]["reasons"]
    )
    assert "puts players too far apart" in rows["apart"]["reasons"]
    cards = {card.title: card for card in final_goal_cards(run.report.evidence)}
    assert cards["Tile apart"].apart.estimate.value > MOST_APART and cards["Tile 3"].apart is None
