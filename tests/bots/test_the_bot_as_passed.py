"""A user's bot is exactly the bot that they passed."""

import functools
import json
import operator
import os
import pickle
import re
import shutil
import subprocess
import sys
import threading
from types import ModuleType

import cloudpickle
import numba
import pytest

import kanbansim
from kanbansim.bots.loading import load_bot, load_bots
from kanbansim.bots.user.functions import as_compared, not_fully_known
from kanbansim.bots.user.identity import first_change, uses_of
from kanbansim.bots.user.printing import printing_to_stderr
from kanbansim.simulation.fingerprint import digest_of
from kanbansim.simulation.match import Match
from tests.conftest import finish

pytestmark = pytest.mark.usefixtures("blank_figures")

PLAY = "def play(view, rules, actions):\n"
PICK = "def pick(actions):\n    return actions[{}]\n"
# Each way to reach a helper: the bot's file, the helper's name, and any further files.
LAYOUTS = {
    "import": (f"import policy\n{PLAY}    return policy.pick(actions)", "policy.py", {}),
    "relative": (f"from .policy import pick\n{PLAY}    return pick(actions)", "policy.py", {}),
    "during play": (f"{PLAY}    from policy import pick\n    return pick(actions)", "policy.py", {}),
    "importlib": (
        f"import importlib\npolicy = importlib.import_module('policy')\n{PLAY}    return policy.pick(actions)",
        "policy.py",
        {},
    ),
    "package": (
        f"import policy\n{PLAY}    return policy.pick(actions)",
        "policy/inner.py",
        {"policy/__init__.py": "from . import inner\nfrom policy.inner import *"},
    ),
    "bare folder": (f"import policy.inner\n{PLAY}    return policy.inner.pick(actions)", "policy/inner.py", {}),
    "added folder": (
        "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/lib')\n"
        f"import policy\n{PLAY}    return policy.pick(actions)",
        "lib/policy.py",
        {},
    ),
    "pickle": (
        f"import pickle\npick = pickle.loads(b'cpolicy\\npick\\n.')\n{PLAY}    return pick(actions)",
        "policy.py",
        {},
    ),
}


def write_bot(folder, place, layout="import"):
    bot, helper, others = LAYOUTS[layout]
    for name, text in {"bot.py": bot, helper: PICK.format(place), **others}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return f"{folder / 'bot.py'}:play"


def picked(bot):
    return bot.function.call(None, None, [0, 1, 2])


def notebook(text):
    """A module whose globals a test can change."""
    module = ModuleType("notebook")
    exec("import functools, numba, numpy as np\n" + text, vars(module))
    return module


def games(bot):
    return digest_of(Match.of(2, [bot, "random"]).play(0, 2))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_has_its_own_helpers_and_leaves_the_users_alone(tmp_path, monkeypatch, layout):
    own = notebook(PICK.format(0))
    monkeypatch.setitem(sys.modules, "policy", own)
    path, finders = sys.path[:], sys.meta_path[:]
    one, two = load_bots([write_bot(tmp_path / name, place, layout) for place, name in ((1, "a"), (2, "b"))], 2)
    assert (picked(one), picked(two), one.name, two.name) == (1, 2, "play", "play (2)")
    assert (sys.modules["policy"], sys.path, sys.meta_path) == (own, path, finders)
    assert not [name for name in sys.modules if name.startswith("policy.")]

    edited = load_bot(write_bot(tmp_path / "a", 2, layout), 2)
    assert (picked(one), picked(edited)) == (1, 2)
    assert first_change(one.function.uses, edited.function.uses).startswith("the module policy")
    assert edited.function.uses == two.function.uses  # the same bot in another folder

    sent = pickle.dumps(one)
    shutil.rmtree(tmp_path / "a")
    assert picked(pickle.loads(sent)) == 1


def test_data_that_a_file_loads_is_read_afresh_and_is_part_of_the_bot(tmp_path):
    (tmp_path / "bot.py").write_text(f"PLACE = int(open(__file__ + '.txt').read())\n{PLAY}    return actions[PLACE]")
    bots = []
    for place in "12":
        (tmp_path / "bot.py.txt").write_text(place)
        bots.append(load_bot(f"{tmp_path / 'bot.py'}:play", 2))
    assert [picked(bot) for bot in bots] == [1, 2]
    with pytest.raises(kanbansim.BadInput, match="not the same in the process that it was sent to: PLACE differs"):
        pickle.loads(pickle.dumps(bots[0]))


def test_a_file_with_chance_of_its_own_can_still_be_sent_to_a_worker(tmp_path):
    header = "import numpy, random\ndraw, rng = random.Random().random, numpy.random.default_rng()\n"
    (tmp_path / "bot.py").write_text(f"{header}{PLAY}    return actions[int(draw() * rng.random())]")
    assert picked(pickle.loads(pickle.dumps(load_bot(f"{tmp_path / 'bot.py'}:play", 2)))) == 0


def test_a_file_that_exits_is_an_error(cli, tmp_path):
    (tmp_path / "bot.py").write_text("import sys\nsys.exit(0)")
    finished = cli("simulate", "--bots", "bot.py:play")
    assert (finished.status, "bot.py: failed to load: SystemExit" in finished.err) == (2, True)


def test_compiled_helpers_in_files_of_one_name_are_kept_apart(tmp_path):
    played = []
    for place in (0, -1):
        spec = write_bot(tmp_path / str(place), place)
        plain = games(spec)
        for name in ("bot.py", "policy.py"):
            path = tmp_path / str(place) / name
            path.write_text("import numba\n" + path.read_text().replace("def ", "@numba.njit(cache=True)\ndef "))
        played.append(games(spec))
        assert played[-1] == plain
    assert played[0] != played[1]


COMPILED = """
PLACE, PLACES, helpers = 0, np.zeros(1, int), type(np)("helpers")
helpers.PLACE = 0
exec("def place():\\n    return PLACE", vars(helpers))
helpers.place = numba.njit(helpers.place)

@numba.njit("int64(int64)")
def place(extra):
    return PLACE + extra

@numba.njit
def play(view, rules, actions, extra=0):
    return actions[(place(extra) + helpers.place() + PLACES[0]) % len(actions)]
"""


def test_a_compiled_bot_plays_with_the_present_value_of_every_global():
    cells = notebook(COMPILED)
    assert games(cells.play) == games(lambda view, rules, actions: actions[0])
    cells.PLACE, cells.helpers.PLACE, cells.PLACES[0] = 1, 2, 4
    seventh = games(lambda view, rules, actions: actions[7 % len(actions)])
    assert games(cells.play) == seventh
    assert games(cloudpickle.loads(cloudpickle.dumps(load_bot(cells.play, 2)))) == seventh


def test_a_value_that_numba_will_not_read_again_is_refused():
    helper = "PLACE = 0\n@numba.extending.register_jitable\ndef place():\n    return PLACE\n"
    cells = notebook(f"{helper}@numba.njit\n{PLAY}    return actions[place()]")
    games(cells.play)
    cells.PLACE = -1
    with pytest.raises(kanbansim.BadInput, match="old value of PLACE, which numba has compiled into place"):
        games(cells.play)


SETTINGS = """
import dataclasses, enum, logging, re, threading
LIMIT, WEIGHTS, TABLE, WORDS = 1, {"car": [1.0]}, np.zeros(2000), {"a", "b", "c", frozenset("xyz")}
CACHE, CALLS, UNUSED = {}, 0, 0
OTHERS = logging.getLogger("bot"), re.compile("a"), threading.Lock(), np.random.default_rng(1), open, np.argmax
helpers = type(np)("helpers")
helpers.depth, helpers.unused = 1, 0

class Mood(enum.Enum):
    CALM = 1

@dataclasses.dataclass
class Style:
    greed: float = 1.0
    scale = 1
    @property
    def worth(self):
        return self.greed * self.scale * LIMIT

STYLE = Style()

def closure(bias):
    return lambda: bias

BIASED = closure(1)

@functools.cache
def cached(number, power=2):
    return number**power + WEIGHTS["car"][0]

def play(view, rules, actions):
    global CALLS
    CALLS += 1
    CACHE[CALLS] = cached(CALLS), STYLE.worth, BIASED(), helpers.depth, [TABLE[0] for _ in WORDS], OTHERS, Mood.CALM
    return actions[0]
"""


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ("LIMIT = 2", "LIMIT"),
        ("LIMIT = 1.0", "LIMIT"),
        ("WEIGHTS['car'][0] = 2.0", "WEIGHTS"),
        ("TABLE[1000] = 1", "TABLE"),
        ("WORDS.add('d')", "WORDS"),
        ("helpers.depth = 2", "depth"),
        ("STYLE.greed = 2.0", "STYLE"),
        ("Style.scale = 2", "STYLE"),
        ("BIASED = closure(2)", "bias"),
        ("cached.__wrapped__.__defaults__ = (3,)", "cached"),
        ("play(0, 0, [0]); UNUSED = helpers.unused = 1", None),
    ],
)
def test_a_bots_identity_covers_what_it_reads_but_not_what_it_remembers(change, name):
    cells = notebook(SETTINGS)
    before = uses_of(cells.play)
    exec(change, vars(cells))
    assert first_change(before, uses_of(cells.play)) == name


def test_a_bots_identity_is_the_same_in_another_process():
    script = f"{SETTINGS}\nfrom kanbansim.bots.user.identity import uses_of\nprint(json.dumps(uses_of(play)))"
    command = [sys.executable, "-c", "import functools, json, numpy as np\n" + script]
    found = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, stdout=subprocess.PIPE, check=True)
    assert json.loads(found.stdout) == uses_of(notebook(SETTINGS).play)


def test_a_bot_is_the_same_after_it_is_sent_to_a_worker():
    cells = notebook(SETTINGS.replace("threading.Lock(), ", "").replace("@functools.cache", ""))
    assert picked(pickle.loads(cloudpickle.dumps(load_bot(cells.play, 2)))) == 0


PLACE = 0


def imported_by_name(view, rules, actions):
    return actions[PLACE]


def test_a_worker_whose_module_holds_another_value_refuses(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(globals(), "PLACE", 1)
        sent = cloudpickle.dumps(load_bot(imported_by_name, 2))
    with pytest.raises(kanbansim.BadInput, match="PLACE differs"):
        pickle.loads(sent)


class Player:
    def __init__(self, place):
        self.place, self.seen = place, []

    def __call__(self, view, rules, actions):
        self.seen.append(actions)
        return actions[self.place]


def test_an_object_may_remember_but_not_change_its_settings():
    player = Player(0)
    before = uses_of(player)
    player(None, None, [0, 1])
    assert first_change(before, uses_of(player)) is None
    player.place = 1
    assert first_change(before, uses_of(player)) == "place"


def test_a_value_that_cannot_be_read_does_not_stop_the_bot():
    cells = notebook(f"class Odd:\n    __dir__ = None\nODD = Odd()\n{PLAY}    return ODD and actions[1]")
    assert picked(load_bot(cells.play, 2)) == 1


@pytest.mark.parametrize(
    "make",
    [
        Player,
        lambda place: Player(place).__call__,
        lambda place: functools.partial(lambda view, rules, actions, place: actions[place], place=place),
        lambda place: numba.njit(lambda view, rules, actions: actions[place]),
    ],
)
def test_any_callable_is_known_by_its_settings(make):
    first, same, other = (load_bot(make(place), 2).stored() for place in (0, 0, 1))
    assert first == same != other


def test_resume_and_compare_see_a_changed_value_but_not_a_filled_cache(tmp_path):
    cells = notebook(f"RARE, SEEN = 1, {{}}\n{PLAY}    SEEN[0] = 1\n    return actions[RARE if view.day > 999 else 0]")

    def run(name, games, resume=False):
        return kanbansim.simulate(games, 2, [cells.play, "random"], out=tmp_path / name, resume=resume)

    def notes(other):
        return " ".join(kanbansim.compare(other, baseline=first).document["notes"])

    run("first", 2)
    first = run("first", 4, resume=True)
    assert "'play' is a user's function" in notes(run("same", 4))
    cells.RARE = 2
    assert "has other bots" in notes(run("changed", 4))
    with pytest.raises(kanbansim.BadInput, match=r"cannot be resumed: bots\.play\.function\.RARE was"):
        run("first", 6, resume=True)


def test_resume_replays_games_to_see_a_file_that_is_read_during_play(tmp_path):
    place = tmp_path / "place"
    cells = notebook(f"{PLAY}    with open({str(place)!r}) as file:\n        return actions[int(file.read())]")
    place.write_text("0")
    kanbansim.simulate(2, 2, [cells.play, "random"], out=tmp_path / "run")
    place.write_text("-1")
    with pytest.raises(kanbansim.BadInput, match="play its games differently"):
        kanbansim.simulate(4, 2, [cells.play, "random"], out=tmp_path / "run", resume=True)


def test_a_function_as_the_first_release_stored_it_is_the_same_bot():
    now = load_bot(imported_by_name, 2).stored()
    then = now | {"function": {key: now["function"][key] for key in ("name", "digest", "file")}}
    assert operator.eq(*as_compared([then], [now]))
    assert not_fully_known([then]) == ["imported_by_name"]


def test_what_a_bot_prints_goes_to_stderr(capsys):
    def chatty(view, rules, actions):
        print("thinking")
        return actions[0]

    stdout = sys.stdout
    for bot in (chatty, numba.njit(chatty)):
        kanbansim.Game().suggest(bot)
        assert tuple(capsys.readouterr()) == ("", "thinking\n")
    assert sys.stdout is stdout


def test_other_threads_print_as_usual_meanwhile(capsys):
    with printing_to_stderr():
        print("bot")
        thread = threading.Thread(target=print, args=["result"])
        thread.start()
        thread.join()
    assert tuple(capsys.readouterr()) == ("result\n", "bot\n")


def test_nothing_that_a_bot_writes_spoils_a_commands_json(tmp_path):
    noise = "print('a'); os.write(1, b'b'); print('c', file=sys.__stdout__, flush=True)"
    (tmp_path / "bot.py").write_text(f"import os, sys\n{noise}\n{PLAY}    {noise}\n    return actions[0]")
    finished = finish("simulate", "--games", 1, "--players", 2, "--bots", "bot.py:play", "--json", cwd=tmp_path)
    assert json.loads(finished.out)["games"] == 1
    assert len(re.findall("bc", finished.err)) > 10
