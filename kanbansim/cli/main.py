"""The `kanbansim` command, and its exit statuses. Each command imports its work only when it runs."""

import codecs
import contextlib
import errno
import io
import os
import sys
import traceback
import warnings
from typing import Any, NoReturn, TextIO

import click

from kanbansim.cli import bots, coaching, playing, rebalance, rules, runs, strategy, variants
from kanbansim.cli.printing import in_ascii
from kanbansim.errors import BadInput, printable
from kanbansim.version import VERSION

BAD_INPUT, MACHINE_FAILED, BUG, INTERRUPTED = 2, 4, 70, 130
_IN_ASCII = "kanbansim-ascii"
_OLD_PROCESSOR = "Missing required CPU features"  # polars warns so, and then crashes


# Every command, under the job that it does. This registers it, and gives its place in --help.
JOBS: dict[str, list[click.Command]] = {
    "Check a game's balance": [
        runs.balance,
        runs.report,
    ],
    "Test and fix a variant": [
        rules.rules,
        variants.compare,
        variants.sweep,
        variants.check,
        rebalance.rebalance,
    ],
    "Improve your play": [
        strategy.strategy,
        playing.serve,
        playing.play,
        coaching.review,
        coaching.advise,
        runs.replay,
    ],
    "Get data to analyse": [
        runs.simulate,
        runs.export,
    ],
    "Rate and train bots": [
        bots.tournament,
        bots.train,
        bots.tune,
    ],
}


class _ByJob(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands])


@click.group(
    cls=_ByJob,
    commands=[command for commands in JOBS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Run `kanbansim COMMAND --help` for a command's options.",
)
@click.version_option(VERSION, prog_name="kanbansim")
def kanbansim() -> None:
    """Bots play Kanban EV many thousands of times, to show what is unbalanced and what wins.

    Start with `kanbansim balance`, which reports on the printed game.
    """


class _Piped(io.FileIO):
    """A reader such as `head` may leave early. The command still finishes, and exits with its own status."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
                raise
            return len(data)


def for_any_reader(stream: TextIO) -> TextIO:
    """The stream, made safe for a console that lacks some characters, or a pipe that closes early."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        codecs.register_error(_IN_ASCII, in_ascii)
        stream.reconfigure(errors=_IN_ASCII)
        return stream
    piped = io.BufferedWriter(_Piped(os.dup(stream.fileno()), "w"))
    return io.TextIOWrapper(piped, "utf-8", "backslashreplace", line_buffering=stream.line_buffering)


def main() -> NoReturn:
    # Small matrices gain nothing from BLAS threads, which would only compete with the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MPLBACKEND", None)  # no command opens a window, and an unknown one would be an error
    warnings.formatwarning = lambda message, *_, **__: f"kanbansim: warning: {printable(str(message))}\n"
    warnings.filterwarnings("error", _OLD_PROCESSOR)
    sys.stdout, sys.stderr = for_any_reader(sys.stdout), for_any_reader(sys.stderr)
    if sys.stdout and sys.stderr and not sys.stdout.isatty():
        os.dup2(2, 1)  # results have a copy of their own, so not even a bot's C library or child process can spoil them
    status = run(sys.argv[1:])
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    if status == INTERRUPTED:
        os._exit(status)  # without waiting for the batches under way
    sys.exit(status)


def run(arguments: list[str]) -> int:
    try:
        status = kanbansim.main(arguments, "kanbansim", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return BAD_INPUT
    except click.ClickException as error:
        return _fail(" ".join(error.format_message().split()), BAD_INPUT)
    except BadInput as error:
        return _fail(str(error), BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        return _fail(f"interrupted.{resuming_advice(arguments)}", INTERRUPTED)
    except (OSError, MemoryError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        return _fail(cause or "out of memory", MACHINE_FAILED)
    except Exception as error:
        if isinstance(error, RuntimeWarning) and str(error).startswith(_OLD_PROCESSOR):
            return _fail('this processor lacks AVX2; run `pip install "polars[rtcompat]"`', MACHINE_FAILED)
        traceback.print_exc()
        return _fail("this is a bug in kanbansim. Please report it, with the lines above.", BUG)


def resuming_advice(arguments: list[str]) -> str:
    """Nothing, for a command that cannot resume."""
    command = kanbansim.commands.get(arguments[0]) if arguments else None
    if not command or "resume" not in (option.name for option in command.params):
        return ""
    if any(word.lower().endswith((".html", ".htm")) for word in arguments):  # a page alone keeps no games
        return ""
    has_out = any(word.partition("=")[0] == "--out" for word in arguments)
    folder = "" if has_out else ", and its folder under runs/ as --out"
    return f" What was stored is kept. To continue, run the same command with --resume{folder}."


def _fail(message: str, status: int) -> int:
    click.echo(f"kanbansim: {printable(message)}", err=True)
    return status
