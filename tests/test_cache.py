"""The compile cache, tried on a copy of the package with one small entry."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT

ENTRY = """
from kanbansim.engine.chance import mix
from kanbansim.compiler.jit import entry


@entry
def probe(key: int) -> int:
    return mix(key, 0)
"""
SCRIPT = """
from kanbansim.compiler import cache
from kanbansim.engine.probe import probe

compiles = []
cache.compile_listeners.append(lambda: compiles.append(1))
print(probe(1), "compiled" if compiles else "cached")
"""


@pytest.fixture
def package(tmp_path):
    shutil.copytree(ROOT / "kanbansim", tmp_path / "kanbansim", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "kanbansim/engine/probe.py").write_text(ENTRY)
    return tmp_path


def start(package, cache="cache"):
    environment = os.environ | {
        "PYTHONPATH": str(package),
        "KANBANSIM_CACHE": str(package / cache),
        "NUMBA_DISABLE_JIT": "0",
    }
    return subprocess.Popen(
        [sys.executable, "-B", "-c", SCRIPT], cwd=package, env=environment, stdout=subprocess.PIPE, text=True
    )


def probe(package, **options):
    return start(package, **options).communicate()[0].split()


def test_editing_a_callee_in_another_file_invalidates_the_cache(package):
    first, how = probe(package)
    assert how == "compiled"
    assert probe(package) == [first, "cached"]
    source = package / "kanbansim/engine/chance.py"
    source.write_text(source.read_text().replace("np.uint64(31)", "np.uint64(29)"))
    second, how = probe(package)
    assert how == "compiled"
    assert second != first


def test_an_unwritable_cache_costs_only_a_compile(package):
    (package / "file").write_text("")
    assert [probe(package, cache="file/cache")[1] for _ in range(2)] == ["compiled", "compiled"]


def test_two_first_runs_at_once_leave_a_good_cache(package):
    values = {process.communicate()[0].split()[0] for process in [start(package), start(package)]}
    assert probe(package) == [*values, "cached"]


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_cache_is_made_again(package, suffix):
    value, _ = probe(package)
    (path,) = (package / "cache").rglob(f"*{suffix}")
    path.write_bytes(path.read_bytes()[:50])
    assert probe(package) == [value, "compiled"]
    assert probe(package) == [value, "cached"]
