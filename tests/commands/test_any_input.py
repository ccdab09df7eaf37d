"""Whatever passes validation works in every command, and what comes back survives a trip to another process."""

import contextlib
import pickle
import platform
import random
from pathlib import Path

import pytest

import kanbansim
from kanbansim.experiments.experiment import Totals
from kanbansim.measures.catalogue import all_measures
from kanbansim.rules.loading import load_rules
from kanbansim.simulation.match import Match
from kanbansim.studies.unstored_games import blank_evidence
from tests.conftest import finish
from tests.showing_through import python_in, text_of

pytestmark = pytest.mark.usefixtures("blank_figures")

NAMES = ["a", "12", "0", "pp", "seat_1", "mean_pp", "spread", "x-y", "value", "game", "typical", "removed_1", "any_1"]
TITLES = ["baseline", "Größe {0} %s", "<i>a</i> & 'b'", "[bold]x", "$\\alpha$", "1", "a/b\\c", "名前"]
NUMBERS = {"setup.pp": 60, "test_track.lap": 9, "sandra.safe_shifts": 6, "scoring.book": 5, "end.last_day": 30}
TABLE = {"games": 12, "workers": 1}


def any_rules(chance):
    """With a tile, an Award and a power under names that might be taken for something else."""
    tile, award, power = (chance.choice(NAMES) for _ in range(3))
    key = chance.choice(list(NUMBERS))
    return {
        "name": chance.choice(TITLES),
        "final_goals": {tile: {"achievements": [{"count": "cars", "at_least": chance.randint(1, 4), "pp": 7}]}},
        "awards": {award: {"tiles": 2, "gain": {"pp": chance.randint(1, 5)}}},
        "effects": {power: {"when": "day_end", "gain": {"pp": 1}}},
        key: chance.randint(1, NUMBERS[key]),
    }


def drawn(seed):
    chance = random.Random(seed)
    while True:
        with contextlib.suppress(kanbansim.BadInput):
            settings = any_rules(chance)
            sections = {key: settings.pop(key) for key in ("name", "final_goals", "awards", "effects")}
            return chance, load_rules(sections, settings)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.filterwarnings("ignore:.*win chance is left out")
def test_every_command_takes_what_validation_lets_through(seed, cli):
    chance, rules = drawn(seed)
    table = TABLE | {"players": chance.randint(2, 4), "bots": "heuristic", "seed": chance.randrange(2**32)}
    known = all_measures(blank_evidence(Match.of(table["players"], "heuristic", 0)))
    metrics = chance.sample(
        sorted(name for name, each in known.items() if not isinstance(each.family.needs, Totals)), 6
    )
    Path("suite.toml").write_text(f'[[cases]]\nname = "a"\nchecks = [{{ metric = {metrics}, at_least = 0 }}]')
    run = kanbansim.balance(rules=rules, out="run", **table)
    results = [
        run,
        kanbansim.compare(rules, metrics=metrics, out="compared", **table),
        kanbansim.sweep(
            "setup.pp", chance.sample(range(40), 2), rules=rules, metrics=metrics, out="swept", retune=False, **table
        ),
        kanbansim.check("suite.toml", rules=rules, **table),
        kanbansim.rebalance(
            "fix.toml",
            f"final_goals.{list(rules.final_goals)[-1]}",
            most_edits=2,
            rules=rules,
            **table | {"games": 100},
        ),
    ]
    for result in results:
        again = pickle.loads(pickle.dumps(result))
        names = ["seats"] if result is run else list(result.tables)
        assert all(again.table(name).equals(result.table(name)) for name in names)
    assert load_rules("fix.toml").final_goals.keys() == rules.final_goals.keys()
    for command in (("report", "run"), ("replay", "run", 3), ("export", "run", "--out", "tables")):
        assert (done := cli(*command)).status == 0, done.err


@pytest.mark.parametrize(
    "shown", ["<x.Y object at 0x7f>", "nan%", "+inf", "None", "Estimate(kind='pp')", "np.float64(2.0)", "array([1])"]
)
def test_python_showing_through_is_found(shown):
    cell = shown.replace("<", "&lt;")
    assert python_in(text_of(f"<td>{cell}</td>"))
    assert not python_in(text_of(f"<script>{shown}</script><p>None of the finance infers it.</p>"))


@pytest.mark.parametrize("change", [("--bots", "greedy"), ("--players", 3), ("--bots", "mine.toml")])
def test_drift_is_not_judged_against_what_others_played(cli, change):
    Path("mine.toml").write_text('kind = "random"')
    Path("guard.toml").write_text(
        'games = 8\nbots = "mine.toml"\n[[cases]]\nname = "a"\nchecks = [{ metric = "days.mean", drift = 1 }]'
    )
    assert cli("check", "guard.toml", "--update").status == cli("check", "guard.toml").status == 0
    if "mine.toml" in change:
        Path("mine.toml").write_text('kind = "heuristic"')
    refused = cli("check", "guard.toml", *change)
    assert refused.status == 2 and "--update" in refused.err


def test_a_processor_without_avx2_gets_a_line_that_helps(tmp_path):
    old = """
import importlib.util, pathlib, sys
path = pathlib.Path(importlib.util.find_spec("polars").origin).with_name("_cpu_check.py")
check = sys.modules["polars._cpu_check"] = type(sys)("check")
exec(path.read_text(), vars(check))
check._read_cpu_flags = lambda flags=check._read_cpu_flags(): flags | {"avx2": False}
"""
    if platform.machine() not in ("x86_64", "AMD64"):
        pytest.skip("only x86-64 has AVX2")
    done = finish("simulate", "--games", 1, first=old, cwd=tmp_path)
    assert done.status == 4 and "rtcompat" in done.err and "Traceback" not in done.err
