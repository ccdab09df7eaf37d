"""Effects planted in the rules come back at their size, from real games through the Python calls."""

import itertools
import math

import polars as pl
import pytest

import kanbansim
from kanbansim.measures.first_workstations import above_workstation

pytestmark = pytest.mark.usefixtures("blank_figures")

SLACK = 3.3  # standard errors: a sound figure is further out once in a thousand times
PLANTED = {
    "setup": {"seat_bonus": [5, 0, 0, 0]},
    "awards": {"pp": {"gain": {"pp": 10}}, "twin": {"tiles": 5, "gain": {"books": 1}}},
    "deal": {"final_goal": "1", "final_goal_percent": 25},
    "final_goals": {
        "1": {
            "achievements": [
                {"count": "cars", "at_least": 30, "pp": 7},
                {"count": "cars", "at_most": 30, "pp": 20},
            ]
        }
    },
}


def by(key, table):
    return {row[key]: row for row in table.to_dicts()}


def estimates(run, table, key, column):
    return {row[key]: row[column] for row in run.report.table(table).rows}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return kanbansim.balance(
        12_000, bots="heuristic", rules=PLANTED, out=tmp_path_factory.mktemp("planted") / "run", workers=1
    )


@pytest.mark.slow
def test_an_award_of_10_pp_measures_about_10(planted):
    award = by("award", planted.table("award_values"))["pp"]
    print(award["value_pp"], award["low"], award["high"])
    assert award["value_pp"] == pytest.approx(10, abs=0.5)
    assert award["lead"] == pytest.approx(10, abs=0.5)
    assert award["verdict"] == "unbalanced"
    assert by("metric", planted.table("findings"))["awards.pp.above_others"]["verdict"] == "unbalanced"


def test_two_awards_with_the_same_gain_measure_the_same(planted):
    awards = by("award", planted.table("award_values"))
    for column in ("value_pp", "low", "high", "lead", "win_share", "early_pp", "late_pp"):
        assert awards["twin"][column] == pytest.approx(awards["book"][column], abs=1e-9)


def test_a_seat_given_5_pp_is_flagged(planted):
    seat = by("seat", planted.table("seats"))[1]
    print(seat)
    assert seat["verdict"] == "unbalanced"
    assert seat["low"] > 0.26
    assert (
        "For the heuristic bot, seat 1 is ahead" in by("metric", planted.table("findings"))["win_share.seat_1"]["text"]
    )


def test_levelling_takes_back_the_5_pp(planted, tmp_path):
    """Against the same rules with no bonus, since the seats need not be level to begin with."""
    plain = kanbansim.simulate(
        12_000, bots="heuristic", rules=PLANTED, set={"setup.seat_bonus": [0]}, out=tmp_path / "run", workers=1
    )
    with_bonus, without = (estimates(run, "levelling", "seat", "pp_to_par")[1] for run in (planted, plain))
    taken = with_bonus - without
    print(taken.value, taken.interval())
    # Against the mean seat, 5 PP for one of four is 3.75. The formula is allowed 5% at that size.
    assert taken.value == pytest.approx(-3.75, abs=0.2 + SLACK * math.sqrt(taken.variance))


def test_an_impossible_achievement_and_a_free_one_are_named(planted):
    impossible, free = planted.table("achievements").filter(final_goal="1").to_dicts()
    assert (impossible["label"], impossible["met"]) == ("impossible", 0)
    assert (free["label"], free["met"], free["effort"]) == ("free", 1, 0)
    why = planted.table("final_goals").filter(final_goal="1")["why"].item()
    assert f"“{impossible['asks']}” is rarely met" in why
    assert f"“{free['asks']}” is a gift" in why


def test_a_tile_pays_its_pp_less_the_token(planted):
    scored = planted.table("achievements").filter(final_goal="1", achievement=2)["scored"].item()
    assert by("final_goal", planted.table("final_goals"))["1"]["pp"] == pytest.approx(19 * scored)


def test_headline_figures_equal_those_from_the_parquet_files(planted):
    def read(table):
        return pl.read_parquet(planted.path / table / "*.parquet")

    seats = read("players").group_by("seat").agg(pl.col("win", "pp").mean()).sort("seat")
    assert planted.table("seats")["win_share"].to_list() == pytest.approx(seats["win"].to_list(), abs=1e-12)
    assert planted.table("seats")["pp"].to_list() == pytest.approx(seats["pp"].to_list(), abs=1e-9)

    endings, days = by("metric", planted.table("endings")), read("games")["days"]
    assert endings["days.mean"]["value"] == pytest.approx(days.mean(), abs=1e-9)
    assert endings["days.median"]["value"] == days.quantile(0.5, "lower")
    width = endings["days.mean"]["high"] - endings["days.mean"]["low"]
    assert width == pytest.approx(2 * 1.96 * days.std() / math.sqrt(len(days)), rel=0.1)

    arms = read("experiments/awards").pivot("arm", index=["game", "moment"], values="pp")
    worth = (arms["shift"] - arms["(nothing)"]).mean()
    assert by("award", planted.table("award_values"))["shift"]["value_pp"] == pytest.approx(worth, abs=1e-9)


@pytest.mark.slow
def test_3_books_measure_the_same_by_branching_as_by_independent_runs(tmp_path):
    """The box holds one Award tile, and the bots do not look at its gain until they take it.

    So a game has at most one moment, which the gain cannot bring about or prevent, and no later Award to differ in.
    Both methods then measure what the Books add to the final PP of whoever takes that tile.
    """

    def one_award(books):
        kinds = {kind: {"removed": True} for kind in ("pp", "shift", "voucher")}
        return {"awards": kinds | {"book": {"tiles": 1, "gain": {"books": books}}}}

    def takers(run):
        return run.scan("awards").join(run.players, on=["game", "seat"]).select("game", "pp").collect()

    books = kanbansim.balance(
        16_000, 2, "heuristic", rules=one_award(3), out=tmp_path / "books", focus="awards", workers=1
    )
    nothing = kanbansim.simulate(16_000, 2, seed=1, rules=one_award(0), out=tmp_path / "nothing", workers=1)
    unbranched = pl.col("game") >= books.manifest.experiments["awards"].games
    given, withheld = takers(books).filter(unbranched)["pp"], takers(nothing)["pp"]
    independent = given.mean() - withheld.mean()
    branched = estimates(books, "award_values", "award", "value_pp")["book"]
    error = math.sqrt(given.var() / len(given) + withheld.var() / len(withheld) + branched.variance)
    print(branched.value, independent, error)
    assert branched.value == pytest.approx(independent, abs=SLACK * error)
    assert independent > SLACK * error, "the Books do too little for the agreement to mean anything"


def test_a_variant_that_changes_nothing_differs_by_exactly_0(tmp_path):
    result = kanbansim.compare(
        {"setup": {"pp": 15}}, games=2500, bots="heuristic", out=tmp_path / "page.html", workers=1
    )
    metrics = result.table("metrics")
    assert set(metrics["difference"]) == {0}
    assert "changed" not in metrics["verdict"]
    assert by("metric", metrics)["win_share.seat_1"]["verdict"] == "equivalent"
    assert (metrics["high"] > 0).all()


@pytest.mark.slow
def test_compare_measures_a_seat_bonus_and_names_a_tile_that_pays_too_much(tmp_path):
    dear = {"achievements": [{"count": "cars", "at_most": 30, "pp": 60}]}
    variants = [{"setup": {"seat_bonus": [5, 0, 0, 0]}}, {"final_goals": {"dear": dear}}]
    bonus, promo = kanbansim.compare(
        variants, games=2000, bots="heuristic", out=tmp_path / "page.html", workers=1
    ).document["variants"]
    metrics = {row["metric"]: row for row in bonus["metrics"]}
    print(metrics["pp.seat_1"], metrics["win_share.seat_1"])
    assert metrics["pp.seat_1"]["difference"] == pytest.approx(5, abs=0.5)
    assert metrics["win_share.seat_1"]["verdict"] == "changed"
    assert [(tile["tile"], "pays too much" in tile["reasons"]) for tile in promo["tiles"]] == [
        ("final_goals.dear", True)
    ]


@pytest.mark.draws
def test_a_report_on_10_games_cannot_tell(tmp_path):
    run = kanbansim.balance(10, bots="heuristic", rules=PLANTED, out=tmp_path / "run", workers=1)
    (finding,) = run.table("findings").to_dicts()
    assert "cannot tell" in finding["text"]
    assert "cannot tell" in (run.path / "report.html").read_text(encoding="utf-8")
    for name in run.table_names:
        table = run.table(name)
        for column in {"verdict", "label"} & set(table.columns):
            assert set(table[column]) == {"inconclusive"}, name
    assert run.table("levelling")["seat_bonus"].to_list() == [None] * 4


def test_fixed_seats_are_said_to_confound_seat_and_bot(tmp_path):
    for fixed in (True, False):
        run = kanbansim.simulate(100, 2, "heuristic,random", out=tmp_path / str(fixed), fixed_seats=fixed, workers=1)
        seat = run.table("findings").filter(topic="seats")["text"][0]
        assert ("cannot be told from its bot's" in seat) == fixed


def test_openings_are_compared_where_both_were_open(tmp_path):
    run = kanbansim.balance(600, 2, "heuristic", out=tmp_path / "run", focus="openings", workers=1)
    rows = run.scan("experiments/first_workstations").filter(seat=1).collect()
    arms = rows.pivot("arm", index="game", values="lead").drop("game")
    for one, other in itertools.permutations(arms.columns, 2):
        gaps = (arms[one] - arms[other]).drop_nulls()
        duel = above_workstation(run.report.evidence, 1, one, other)["lead"]
        assert duel.count == len(gaps)
        assert duel.value == pytest.approx(gaps.mean() if len(gaps) else math.nan, nan_ok=True)
