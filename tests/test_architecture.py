import ast
import subprocess
import sys

import kanbansim
from tests.conftest import ROOT

LAYERS = [
    "version",
    "errors",
    "compiler",
    "rules",
    "engine",
    "bots",
    "botkit",
    "notation",
    "simulation",
    "storage",
    "stats",
    "training",
    "studies",
    "reports",
    "api",
    "cli",
]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("kanbansim."):
            yield node.module.split(".")[1]


def test_a_layer_imports_only_from_those_before_it():
    backwards = []
    for path in (ROOT / "kanbansim").rglob("*.py"):
        layer = path.relative_to(ROOT / "kanbansim").parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            backwards += [(path.name, other) for other in imports_of(path) if LAYERS.index(other) > LAYERS.index(layer)]
    assert not backwards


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
