import graphlib
import subprocess
import sys
import tomllib

import grimp
from importlinter.cli import lint_imports

import kanbansim
from kanbansim.compiler.sources import imports_in, module_name
from tests.conftest import ROOT

SOURCES = sorted((ROOT / "kanbansim").rglob("*.py"))


def imports_of(path):
    package = module_name(path.with_name("__init__.py"))
    return set(imports_in(path.read_bytes(), package, in_functions=True))


def test_every_way_of_writing_an_import_is_seen():
    text = b"""
import a.b as c, d
from . import e
from ..f import (
    g,  # (h)
)
try:
    from i import j
finally:
    def later():
        import k
"""
    at_import = {"a.b", "d", "top.inner", "top.inner.e", "top.f", "top.f.g", "i", "i.j"}
    assert set(imports_in(text, "top.inner", in_functions=False)) == at_import
    assert set(imports_in(text, "top.inner", in_functions=True)) == at_import | {"k"}


def test_the_layers_hold():
    assert lint_imports(config_filename=str(ROOT / "pyproject.toml"), no_cache=True) == 0


def test_no_files_import_each_other():
    """import-linter takes a folder for one module, and so has to skip those that use their own subfolders."""
    graph = grimp.build_graph("kanbansim", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert "kanbansim.bots.kinds" in imports["kanbansim.bots.loading"]
    graphlib.TopologicalSorter(imports).prepare()


def test_no_folder_hides_a_public_call():
    """Importing `kanbansim.play.x` would put a module in the place of the function `kanbansim.play`."""
    assert {path.stem for path in (ROOT / "kanbansim").iterdir()} & set(kanbansim.__all__) == {"botkit", "rules"}


def test_only_the_compiler_imports_the_internals_of_numba_and_llvm():
    public = {"numba", "numba.njit"}
    found = [
        (path.name, name)
        for path in [*SOURCES, *(ROOT / "scripts").glob("*.py")]
        if path.parent.name != "compiler"
        for name in imports_of(path) - public
        if name.partition(".")[0] in ("numba", "llvmlite")
    ]
    assert not found


def test_help_imports_no_heavy_library():
    script = "import sys; from kanbansim.cli.main import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "numpy", "polars", "matplotlib", "scipy", "pydantic", "rich"} & set(loaded)


def test_every_command_has_a_python_call_with_its_options():
    import inspect

    from kanbansim.cli.main import kanbansim as group

    for name, command in group.commands.items():
        if name == "rules":
            assert all(callable(getattr(kanbansim.rules, each)) for each in command.commands)
        else:
            options = {option.name for option in command.params} - {"as_json", "folder"}
            assert options <= set(inspect.signature(getattr(kanbansim, name)).parameters), name


def test_a_wheel_takes_every_kind_of_file_that_the_package_holds():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = settings["tool"]["setuptools"]["package-data"]["*"]
    files = [path for path in (ROOT / "kanbansim").rglob("[!.]*") if path.is_file() and path.suffix != ".pyc"]
    assert [path for path in files if not any(map(path.match, ["*.py", *patterns]))] == []
