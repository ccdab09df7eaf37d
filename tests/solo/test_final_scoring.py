"""Final scoring and the ranks."""

import pytest

from tests.rules.scenario import DEPARTMENTS, MODELS, PARTS
from tests.solo.scenario import bare, card


def test_only_the_leader_of_a_track_scores_and_it_is_5_pp():
    game = bare().train("lacerda", rnd=1, assembly=2, design=1).train("turczi", assembly=1, logistics=2)
    game.train("you", rnd=1, assembly=1, logistics=1, design=2).score()
    assert (game.you.pp_from("training"), game.colleagues_pp) == (10, 10)


@pytest.mark.parametrize("cards", [(), (6,)], ids=["printed", "card 6"])
def test_unscored_upgrades_and_the_pile_score_2_each(cards):
    game = bare(card(*cards)).set(unscored=["city/motor"], pile=["suv/motor", "suv/body"])
    assert game.score().colleagues_pp == 6


def test_the_colleagues_cars_score_their_value():
    game = bare().set(queue=["city", "concept"]).works("turczi", "rnd").works("lacerda", "rnd")
    assert game.train("turczi").train("lacerda").score().colleagues_pp == 8


def test_kept_parts_score_their_value_and_at_least_2():
    assert bare().set(kept={"motor": 2, "body": 1}, values={"motor": 5}).score().colleagues_pp == 12


@pytest.mark.parametrize(("shifts", "fired", "place"), [(3, "final scoring", 2), (4, None, 1)])
def test_the_player_wins_unless_on_0_or_less_after_final_scoring(shifts, fired, place):
    game = bare().yours(pp=-1, shifts=shifts).set(pile=["city/motor"]).score()
    assert (game.fired, game.you.rank, game.title, game.phase) == (fired, place, None, "over")


def title(pp, cars, tested, shifts=0, certified=0, value=6, motor=None, peak=20):
    """The rank of a player who ends on `pp`."""

    def position():
        game = bare().yours(cars=cars, upgraded=tested, shifts=shifts, certified=DEPARTMENTS[:certified])
        game.you.record.highest_pp = peak
        return game.set(values=dict.fromkeys(PARTS, value) | {"motor": motor or value})

    return position().yours(pp=pp + position().score().lost).score().title


TWO = ["city/motor", "city/body"]
FIVE = [f"city/{part}" for part in PARTS[:5]]
EACH = [f"{model}/motor" for model in MODELS]
INTERN = {"pp": 1, "cars": ["city"], "tested": TWO}
ASSISTANT = INTERN | {"pp": 15, "shifts": 2, "certified": 2}
MANAGER = ASSISTANT | {"pp": 30, "cars": ["city"] * 3, "shifts": 5, "certified": 4}
CEO = {"pp": 50, "cars": MODELS, "tested": FIVE, "shifts": 8, "certified": 5}
ONE_MODEL = {"pp": 50, "cars": ["city"] * 5, "tested": [f"city/{part}" for part in PARTS], "peak": 19}
EVERY_MODEL = {"pp": 50, "cars": MODELS, "tested": EACH, "peak": 19}


@pytest.mark.parametrize(
    ("rank", "least", "below", "shortfalls"),
    [
        ("intern", INTERN, None, [{"pp": 0}, {"tested": ["city/motor", "suv/motor"]}]),
        ("assistant_supervisor", ASSISTANT, "intern", [{"pp": 14}, {"shifts": 1}, {"certified": 1}]),
        ("assistant_supervisor", ASSISTANT, None, [{"tested": TWO[:1]}]),
        (
            "factory_manager",
            MANAGER,
            "assistant_supervisor",
            [{"pp": 29}, {"cars": ["city"] * 2}, {"motor": 5}, {"shifts": 4}, {"certified": 3}],
        ),
        (
            "ceo",
            CEO,
            "factory_manager",
            [{"pp": 49}, {"cars": ["city"] * 5}, {"motor": 5}, {"shifts": 7}, {"certified": 4}],
        ),
        (
            "musk_a_tier",
            ONE_MODEL,
            "intern",
            [{"pp": 49}, {"peak": 20}, {"cars": ["city"] * 4 + ["suv"]}, {"tested": FIVE}],
        ),
        ("musk_a_tier", EVERY_MODEL, "intern", [{"peak": 20}, {"tested": EACH[1:]}, {"cars": MODELS[1:]}]),
        ("musk_a_tier", CEO | EVERY_MODEL, "ceo", [{"peak": 20}]),
    ],
)
def test_a_rank_needs_every_one_of_its_conditions(rank, least, below, shortfalls):
    assert title(**least) == rank
    assert [title(**least | short) for short in shortfalls] == [below] * len(shortfalls)


@pytest.mark.parametrize(("pp", "rank"), [(9, "musk_a_tier"), (10, "intern")])
def test_a_musk_a_tier_was_never_on_20_even_between_the_players_week_and_the_colleagues(pp, rank):
    game = bare().train("you", administration=1).yours(pp=pp, cars=MODELS, upgraded=EACH)
    game.set(values={"motor": 6}, unscored=["city/body"]).week().score()
    assert game.title == rank
