"""Rescoring final positions gives what the engine would have paid."""

import pytest

from kanbansim.measures import final_goals
from kanbansim.rules.loading import load_rules
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.studies.played_evidence import PlayedEvidence
from kanbansim.studies.rebalance.bench import Bench
from kanbansim.studies.rebalance.rescoring import Positions, key_of, version_of

GAMES = 150
TILES = {
    "short of tokens": [{"count": "cars", "at_most": 9, "pp": pp} for pp in (5, 9, 7, 1)],
    "every form": [
        {"count": "training_steps", "pp_each": 2, "up_to": 9},
        {"count": "desk_designs", "most": True, "pp": 12},
        {"all_of": [{"count": "books", "at_least": 1}, {"count": "stored_parts", "at_most": 3}], "pp": 8},
        {"count": "certifications", "department": ["design", "rnd"], "at_least": 1, "pp": 6},
    ],
}


@pytest.mark.parametrize("achievements", TILES.values(), ids=TILES)
def test_another_tile_scored_on_the_same_games_pays_what_it_pays_in_play(achievements, tmp_path):
    """Random bots play the same moves whatever the tile."""
    printed = Match.of(3, "random", settings={"deal.final_goal": "1"})
    changed = printed.with_settings({"final_goals.1.achievements": achievements})
    tile = changed.rule_set.final_goals["1"]
    counts = list({key_of(each): each for one in tile.achievements for each in one.conditions}.values())
    truth = PlayedEvidence(changed)
    with Workers(1) as pool:
        truth.play_up_to(GAMES, pool, lambda _: None)
        (trial,) = Bench(tmp_path, counts, pool).trials("", [printed], GAMES, [[]])
    played = trial.shelf.played["1"][version_of(load_rules().final_goals["1"])]
    version, places = version_of(tile), {key_of(count): place for place, count in enumerate(counts)}
    positions = Positions(played.amounts, places, version.prices, token_pp=1)
    assert [positions.met(ask) for ask in version.asks] == pytest.approx(
        [final_goals.met(truth, "1", number)["met"].value for number in (1, 2, 3, 4)]
    )

    trial.shelf.add("1", version, played.amounts)
    figures = trial.shelf.figures_of("1", version, alone=True)
    assert figures.pay.item() == pytest.approx(final_goals.payout(truth, "1")["pp"].value)
    assert figures.decides.item() == pytest.approx(final_goals.effects(truth, "1")["changes_winner"].value)
    assert figures.pay.item() > 1 and figures.decides.item() > 0
