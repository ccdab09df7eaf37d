"""Numbers as people type them, as NumPy holds them, and far too large."""

import itertools
import json
import tracemalloc
from pathlib import Path

import click
import numpy as np
import pytest

import kanbansim
from kanbansim.cli.main import kanbansim as group
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Margins
from kanbansim.stats.margins import margins_of
from kanbansim.studies.unstored_games import in_chunks

pytestmark = pytest.mark.usefixtures("blank_figures")
HUGE = "9" * 5000


@pytest.mark.parametrize(
    "written",
    [
        *("1000000", "1,000,000", "1_000_000", "1 000 000", "1\u202f000\u202f000", "1'000'000", " 1000000.0 "),
        *("1e6", "1E+06", "1M", "1000k", "1,000k", 1e6, np.float32(1e6), np.array(10**6)),
    ],
)
def test_a_million(written):
    assert whole_number("--games", written, 1, MOST_GAMES) == 10**6


@pytest.mark.parametrize(
    "written",
    [
        *("1,5", "1,5k", "10,00", "1.000", "1.000.000", "1.5", "1.0005k", "1e-3", "1e999999999", "1e-999999999"),
        *("nan", "", "k", HUGE, 1.5, True, np.True_, float("inf"), 10**5000, [5]),
    ],
    ids=itertools.count(),
)
def test_what_is_no_count_or_might_be_two(written):
    with pytest.raises(kanbansim.BadInput, match=r"^--games.{,150}$"):
        whole_number("--games", written, 1, MOST_GAMES)


def test_a_seed_is_never_rounded():
    assert whole_number("--seed", "9,007,199,254,740,993", 0, 2**63) == 2**53 + 1
    with pytest.raises(kanbansim.BadInput):
        whole_number("--seed", 2.0**60, 0, 2**63)


def test_no_option_reads_numbers_in_its_own_way():
    options = [option for command in group.commands.values() for option in command.params]
    assert [each.name for each in options if isinstance(each.type, type(click.INT) | type(click.FLOAT))] == []


def test_counts_on_the_command_line_in_python_and_in_a_suite(cli):
    played = json.loads(cli("simulate", "--games", "0.1k", "--seed", "1,000", "--bots", "random", "--json").out)
    assert (played["games"], played["seed"]) == (100, 1000)
    assert kanbansim.balance("1e1", "2", "random").game_count == 10
    Path("suite.toml").write_text(
        'games = "0.1k"\nbots = "random"\n[[cases]]\nname = "a"\nchecks = [{ metric = "days.mean", at_least = "2" }]'
    )
    assert kanbansim.check("suite.toml").document["checks"][0]["n"] == 100


@pytest.mark.parametrize(
    "written",
    [
        "win_share=1.5,pp=2",
        "Win-Share = 1.5%, PP=2",
        "1.5,pp=2",
        "pp=0.5,1.5,pp=2",
        ["1.5", "pp=2"],
        [np.float32(1.5), "pp=2"],
        {"win_share": np.float64(1.5), "pp": np.int8(2)},
        np.array(["1.5", "pp=2"]),
    ],
    ids=itertools.count(),
)
def test_margins(written):
    assert margins_of(written) == Margins(win_share=0.015, pp=2)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("compare planner --margin win_share=1,5", "decimal with a point"),
        ("balance --margin 0,5", "decimal with a point"),
        ("balance --precision rate=2,days=0,1", "decimal with a point"),
        ("balance --margin pp=5%", "cannot be a percentage"),
        ("balance --margin 1e-320", "at least"),
        ("balance --margin 1e999", "too large"),
        ("balance --precision rating=5", "applies to"),
        ("tune --out bot.toml --step 0,5", "decimal with a point"),
        ("tune --out bot.toml --generations 1e30", "--generations"),
        ("simulate --games 1.000", "write 1000"),
        (f"simulate --seed {HUGE}", "--seed"),
        ("replay run 1e400", "far smaller"),
        ("sweep setup.pp 1,2,3", "spaces between them"),
        ("sweep setup.pp 1,5 2", "setup.pp"),
        ("sweep setup.pp 1 1e400", "setup.pp"),
        ("sweep setup.pp 1 2 --target pp.mean=100,5", "decimal with a point"),
        (f"sweep setup.pp 1 2 --target pp.mean={HUGE}", "too large"),
        (f"compare planner --metric {HUGE}", "at most 500"),
    ],
    ids=lambda value: value[:40],
)
def test_a_number_that_cannot_be_used_gets_one_short_line(cli, command, words):
    result = cli(*command.split())
    assert (result.status, words in result.err, len(result.err) < 300) == (2, True, True), result.err[:300]
    assert list(Path().iterdir()) == []


SUITE = 'games = 40\nplayers = 2\nbots = "random"\n[[cases]]\nname = "a"\nchecks = [{ metric = "pp.mean", drift = 1 }]'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("games = 40", "games = 1e400"),
        ("games = 40", f"games = {HUGE}"),
        ("games = 40", f"games = 0x{HUGE}"),
        ("games = 40", 'games = "1,5"'),
        ("games = 40", "games = 1,000"),
        ("drift = 1", f"drift = 0x{HUGE}"),
        ("drift = 1", f"drift = {HUGE[:400]}"),
        ("drift = 1", "drift = nan"),
        ("drift = 1", 'drift = "1,5"'),
        ("drift = 1", "drift = true"),
        ('"pp.mean"', json.dumps(["*"] * 500)),
    ],
    ids=lambda value: value[:20],
)
def test_in_a_suite(cli, old, new):
    Path("suite.toml").write_text(SUITE.replace(old, new))
    result = cli("check", "suite.toml", "--update")
    assert (result.status, "suite.toml" in result.err, len(result.err) < 300) == (2, True, True), result.err[-300:]


@pytest.mark.parametrize(
    ("field", "number"),
    [
        ("value", "1e999"),
        ("value", "NaN"),
        ("standard_error", "1e200"),
        ("standard_error", "-1"),
        ("count", HUGE[:400]),
        ("blocks", HUGE),
        ("deals", "[" * 100_000),
        ("deals", " " * 2**24 + "1"),
    ],
    ids=lambda value: value[:20],
)
def test_in_baselines(cli, field, number):
    def check(**changes):
        figure = {"value": 9, "standard_error": 1, "count": 80, "deals": 40, "blocks": 40} | changes
        case = {"digest": "0", "metrics": {"pp.mean": figure}}
        text = json.dumps({"format_version": 1, "cases": {"a": case}}).replace('"?"', number)
        Path("suite.baselines.json").write_text(text)
        return cli("check", "suite.toml")

    Path("suite.toml").write_text(SUITE)
    assert check().status in (1, 3)
    result = check(**{field: "?"})
    assert (result.status, "suite.baselines.json" in result.err, len(result.err) < 300) == (2, True, True)


def test_the_most_games_take_no_memory_before_they_are_played():
    match = Match.of(2, "random")
    match.play(0, 0)
    tracemalloc.start()
    try:
        with Workers(1) as workers, pytest.raises(ZeroDivisionError):
            next(in_chunks(match, range(MOST_GAMES), workers, lambda _: 1 / 0))  # stops after one batch
        assert tracemalloc.get_traced_memory()[1] < 10**8
    finally:
        tracemalloc.stop()


def test_a_game_ranks_its_actions_on_a_count_in_any_form():
    game = kanbansim.Game(np.int8(2), seed=np.uint64(1))
    assert game.advise(games=np.float64(32), bots="random").document == game.advise(games=32, bots="random").document


@pytest.mark.slow
def test_numpy_does_wherever_numbers_and_lists_do(cli):
    def results(number, real, array):
        options = {"games": number(30), "players": number(2), "seed": number(1), "workers": number(1)}
        options |= {"bots": array(["random", "greedy"]), "out": "compare.html"}
        swept = options | {"out": "sweep.html"}
        bonus = {"setup.seat_bonus": array([3, 0])}
        documents = [
            kanbansim.sweep("setup.pp", array([10, 20]), "pp.mean=40", metrics=array(["weeks.mean"]), **swept),
            kanbansim.sweep("setup.seat_bonus", array([[0, 1], [2, 0]]), **swept),
            kanbansim.compare(array(["planner", "nice-sandra"]), set=bonus, margin=real(2), **options),
            kanbansim.compare({"setup": {"pp": number(9)}}, rules=array(["planner", "nice-sandra"]), **options),
            kanbansim.compare(set=array(["setup.pp=9", "sandra.penalty=2"]), **options),
        ]
        return json.dumps([result.document for result in documents])

    assert results(np.int16, np.float32, np.array) == results(int, float, list)


@pytest.mark.parametrize("values", ["123", 5, itertools.count(), range(10**30)], ids=itertools.count())
def test_a_sweep_takes_a_short_list(cli, values):
    with pytest.raises(kanbansim.BadInput, match="from 2 to 50 values"):
        kanbansim.sweep("setup.pp", values)
