import shutil

import numba
import pytest

import kanbansim
from kanbansim.bots.loading import load_bot, load_bots
from kanbansim.compiler.cache import compile_listeners
from kanbansim.simulation.fingerprint import digest_of
from kanbansim.simulation.match import Match
from tests.conftest import ROOT

EXAMPLE = ROOT / "data/examples/my_bot.py"


def lucky(view, rules, actions):
    return actions[view.luck % len(actions)]


def vandal(view, rules, actions):
    action = actions[view.luck % len(actions)]
    view.players[view.seat].pp += 50
    rules.models[0].value = 99
    actions[:] = 0
    return action


def illegal(view, rules, actions):
    return 12345 if view.day == 3 and view.final_goal == 0 else actions[0]


def raising(view, rules, actions):
    if view.day == 3 and view.final_goal == 0:
        raise ValueError("out of coffee")
    return actions[0]


def out_of_bounds(view, rules, actions):
    return actions[len(actions) if view.day == 3 and view.final_goal == 0 else 0]


def digest(bot):
    return digest_of(Match.of(bots=[bot, "random"]).play(0, 6))


def test_a_function_plays_the_same_compiled_or_not_and_cannot_alter_the_game():
    assert (
        len({digest(wrap(function)) for function in (lucky, vandal) for wrap in (numba.njit, lambda plain: plain)}) == 1
    )


def test_a_compiled_function_recompiles_nothing_of_ours():
    digest(lucky)
    compiles = []
    compile_listeners.append(lambda: compiles.append(1))
    digest(numba.njit(lambda view, rules, actions: actions[-1]))
    compile_listeners.pop()
    assert not compiles


@pytest.mark.parametrize("wrap", [numba.njit, lambda plain: plain], ids=["numba", "python"])
@pytest.mark.parametrize(
    ("function", "cause"),
    [(illegal, "returned 12345"), (raising, "ValueError: out of coffee"), (out_of_bounds, "IndexError")],
)
def test_a_failure_stops_the_run_with_the_game_and_the_cause(tmp_path, function, cause, wrap):
    first = int((Match.of(bots="random").play(0, 200)["final_goal"] == 0).argmax())
    with pytest.raises(kanbansim.BadInput, match=f"game {first}: the bot '{function.__name__}' .*{cause}"):
        kanbansim.simulate(200, bots=[wrap(function), "random"], fixed_seats=True, out=tmp_path / "run")


def test_a_function_in_a_file_plays_and_replays_until_it_is_edited(cli, tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "mine.py")
    assert cli("simulate", "--bots", "mine.py:builder,random", "--games", 60, "--out", "run").status == 0
    wins = kanbansim.load("run").table("bots")
    assert wins.filter(bot="builder")["win_share"][0] > 0.4
    assert "builder" in cli("replay", "run", 5).out
    (tmp_path / "mine.py").write_text(EXAMPLE.read_text() + "\n# edited\n")
    assert "builder" in cli("replay", "run", 5).out
    assert "function.digest" in cli("simulate", "--bots", "mine.py:builder,random", "--out", "run", "--resume").err


def test_a_function_from_a_notebook_replays_without_it(tmp_path):
    run = kanbansim.simulate(2, bots=lucky, out=tmp_path / "run")
    assert "Result" in kanbansim.replay(run, 1) == kanbansim.replay(run, 1, bots=lucky)


def test_a_bot_file_extends_a_preset_at_every_player_count(tmp_path):
    (tmp_path / "base.toml").write_bytes(
        'extends = "Cars"\r\n[weights]\r\nCAR = 9\r\n[players.2]\r\ncar = [1, 2]'.encode("utf-16")
    )
    (tmp_path / "mine.toml").write_text('extends = "base.toml"\nnoise = 1')
    for players, car in ((2, [1, 2]), (3, [9, 9])):
        mine, preset = load_bot(tmp_path / "mine.toml", players).parameters, load_bot("cars", players).parameters
        assert (mine.name, mine.noise, mine.weights) == ("mine", 1, preset.weights | {"car": car})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[weights]\nupgrad = 1", "did you mean 'upgrade'"),
        ("[weights]\ncar = nan", "weights.car"),
        ("[weights]\ncar = [1, 2, 3]", "at most 2"),
        ('extends = "hueristic"', "did you mean 'heuristic'"),
        ('extends = "bot.toml"', "extends itself"),
        ("budget = 5", "does not apply"),
    ],
)
def test_a_bad_bot_file_is_refused(tmp_path, content, words):
    (tmp_path / "bot.toml").write_text(content)
    with pytest.raises(kanbansim.BadInput, match=f"bot.toml.*{words}"):
        load_bot(tmp_path / "bot.toml", 4)


def test_different_bots_with_one_name_are_told_apart():
    bots = load_bots([{"name": "a", "noise": 1}, {"name": "a", "noise": 2}, {"name": "a", "noise": 1}], 4)
    assert [bot.name for bot in bots] == ["a", "a (2)", "a"]
