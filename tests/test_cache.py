"""The compile cache, tried on a copy of the package with one small entry."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT

CALLEE = """
from kanbansim.compiler.jit import kernel


@kernel
def stepped(key: int) -> int:
    return key + 10
"""
ENTRY = """
from kanbansim.compiler.jit import entry

from .callee import stepped


@entry
def probe(key: int) -> int:
    return stepped(key)
"""
SCRIPT = """
from kanbansim.compiler import cache
from kanbansim.engine.probe import probe

compiles = []
cache.compile_listeners.append(lambda: compiles.append(1))
print(probe(1), "compiled" if compiles else "cached")
"""
SLOWLY = """
import os, pathlib, time
from kanbansim.compiler import cache

save = cache._SourceCache.save_overload


def save_slowly(*arguments):
    pathlib.Path(f"compiled-by-{os.getpid()}").touch()
    time.sleep(1)
    save(*arguments)


cache._SourceCache.save_overload = save_slowly
"""
EDIT = """
from pathlib import Path
callee = Path("kanbansim/engine/callee.py")
callee.write_text(callee.read_text().replace("10", "20"))
"""


@pytest.fixture
def package(tmp_path):
    shutil.copytree(ROOT / "kanbansim", tmp_path / "kanbansim", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "kanbansim/engine/probe.py").write_text(ENTRY)
    (tmp_path / "kanbansim/engine/callee.py").write_text(CALLEE)
    return tmp_path


def start(package, cache="cache", script=SCRIPT, **variables):
    environment = os.environ | {
        "PYTHONPATH": str(package),
        "KANBANSIM_CACHE": str(package / cache),
        "NUMBA_DISABLE_JIT": "0",
        **variables,
    }
    return subprocess.Popen(
        [sys.executable, "-B", "-c", script], cwd=package, env=environment, stdout=subprocess.PIPE, text=True
    )


def probe(package, **options):
    return start(package, **options).communicate()[0].split()


def test_editing_a_callee_in_another_file_invalidates_the_cache(package):
    assert probe(package) == ["11", "compiled"]
    assert probe(package) == ["11", "cached"]
    (package / "kanbansim/engine/callee.py").write_text(CALLEE.replace("10", "20"))
    assert probe(package) == ["21", "compiled"]


@pytest.mark.parametrize(("imported", "value"), [("kanbansim.engine.callee", "11"), ("kanbansim", "21")])
def test_an_edit_while_a_process_is_open_misleads_no_later_one(package, imported, value):
    assert probe(package, script=f"import {imported}{EDIT}{SCRIPT}") == [value, "compiled"]
    assert not list(package.rglob("*.nbc"))


def test_numbas_own_choice_of_cache_is_not_followed(package):
    assert probe(package, NUMBA_CACHE_LOCATOR_CLASSES="InTreeCacheLocator") == ["11", "compiled"]
    assert not list(package.rglob("*.nbc"))


@pytest.mark.parametrize("hook", ["codegen.CPUCodeLibrary._optimize_final_module", "caching.Cache.load_overload"])
def test_a_hook_that_numba_has_lost_is_an_error(hook):
    owner, _, name = hook.rpartition(".")
    script = f"""
from numba.core import caching, codegen
for owner in {owner}.__mro__:
    if "{name}" in vars(owner):
        del owner.{name}
import kanbansim.compiler.jit
"""
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert f".{name}, which kanbansim relies on" in error


def test_an_unwritable_cache_costs_only_a_compile(package):
    (package / "file").write_text("")
    assert [probe(package, cache="file/cache")[1] for _ in range(2)] == ["compiled", "compiled"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no flock")
def test_a_kill_on_a_disk_without_locks_holds_up_no_later_run(package):
    no_locks = """
import errno, fcntl, os, pathlib
def flock(*_):
    raise OSError(errno.ENOSYS, "no locks here")
fcntl.flock = flock
"""
    start(package, script=no_locks + SCRIPT.replace("compiles.append(1)", "os._exit(9)")).communicate()
    assert [path for path in (package / "cache").rglob("*.lock") if path.read_bytes()] == []  # a marker names its owner
    assert start(package, script=no_locks + SCRIPT).communicate()[0].split() == ["11", "compiled"]


def test_of_two_first_runs_at_once_only_one_compiles(package):
    processes = [start(package, script=SLOWLY + SCRIPT) for _ in range(2)]
    assert [process.communicate()[0].split()[0] for process in processes] == ["11", "11"]
    assert len(list(package.glob("compiled-by-*"))) == 1
    assert probe(package) == ["11", "cached"]


def test_an_entry_changes_the_record_that_it_is_given_and_refuses_one_of_another_kind():
    from kanbansim.compiler.jit import INTERPRETED
    from kanbansim.compiler.records import blank, blanks
    from kanbansim.engine.actions import Choices
    from kanbansim.engine.game import new_game
    from kanbansim.engine.state import State
    from kanbansim.simulation.match import Match

    rules, several = Match.of(bots="random").rules, blanks(Choices, 3)
    new_game(blank(State), rules, several[1], 0, 0)
    assert (several["count"] > 0).tolist() == [False, True, False]
    with pytest.raises(AttributeError if INTERPRETED else TypeError):
        new_game(blank(Choices), rules, blank(Choices), 0, 0)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_cache_is_made_again(package, suffix):
    value, _ = probe(package)
    (path,) = (package / "cache").rglob(f"*{suffix}")
    path.write_bytes(path.read_bytes()[:50])
    assert probe(package) == [value, "compiled"]
    assert probe(package) == [value, "cached"]
