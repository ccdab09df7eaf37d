"""Set up a virtual environment in .venv if need be, and run something in it. It needs only Python 3.11 or later.

python scripts/run.py balance          any kanbansim command, with its options
python scripts/run.py test             the tests on all cores, with any pytest options
python scripts/run.py lint             ruff, mypy and import-linter
python scripts/run.py benchmark        scripts/benchmark.py
"""

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_LINT_IMPORTS = ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()", "--no-cache"]

# Each task's extras, and its commands.
TASKS = {
    "test": ("dev", [["-m", "pytest", "--numprocesses", "auto", "--dist", "loadfile", "--no-loadscope-reorder"]]),
    "lint": (
        "dev",
        [["-m", "ruff", "check", "."], ["-m", "ruff", "format", "--check", "."], ["-m", "mypy"], _LINT_IMPORTS],
    ),
    "benchmark": ("benchmark", [["scripts/benchmark.py"]]),
}


def install(extra: str) -> None:
    """Once for each extra, and again when the requirements change or the checkout moves."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'base'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing kanbansim and its libraries into {ENVIRONMENT} ...", file=sys.stderr, flush=True)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        venv.create(ENVIRONMENT, with_pip=True)
    project = f".[{extra}]" if extra else "."
    command = ["-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", project]
    command += ["--only-binary", "numba,llvmlite"]  # building them needs LLVM, and fails only after minutes
    if subprocess.run([PYTHON, *command], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; pip's own message is above. The README lists the systems that will do.")
    for installed in {stamp, ENVIRONMENT / "installed-base"}:  # every extra brings the base with it
        installed.write_text(wanted)


def call(arguments: "list[str]", folder: "Path | None") -> int:
    with subprocess.Popen([PYTHON, *arguments], cwd=folder) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # the child gets Ctrl-C too, and says what became of its work


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python would run
        sys.exit(f"kanbansim needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("numba has no build for Intel Macs. If this Mac has an Apple processor, use a Python built for arm64.")
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    if arguments[0] not in TASKS:
        install("")
        return call(["-m", "kanbansim", *arguments], None)
    extra, commands = TASKS[arguments[0]]
    install(extra)
    return max(call([*command, *arguments[1:]], ROOT) for command in commands)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
