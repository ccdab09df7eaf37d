"""Results on stdout. Users' text is never read as markup, and its control characters are spelled out."""

import json
import shutil
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from kanbansim.errors import printable
from kanbansim.paths import Location, settled, shortened

if TYPE_CHECKING:
    from kanbansim.api.results import Result
    from kanbansim.reports.finding import Finding
    from kanbansim.stats.table import Table

_STYLES = {"bad": "bold red", "good": "green", "notable": "bold", "": ""}
# Whatever reads our output may not know UTF-8, and a figure must not lose its sign to that.
_SIGNS = str.maketrans({"−": "-", "–": "-", "±": "+/-"})
_PUNCTUATION = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "×": "x"})


def _plain(text: str) -> str:
    return printable(text).translate(_SIGNS)


def in_ascii(error: UnicodeError) -> tuple[str, int]:
    """An error handler for a console that lacks some characters: the nearest in ASCII, or else their codes."""
    assert isinstance(error, UnicodeEncodeError)
    nearest = error.object[error.start : error.end].translate(_SIGNS).translate(_PUNCTUATION)
    return nearest.encode("ascii", "backslashreplace").decode(), error.end


def print_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=1, allow_nan=False))


def print_text(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    # Not click.echo, which writes UTF-8 to a console that asks for ASCII.
    print(textwrap.fill(_plain(text), width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False))


def print_texts(*texts: str) -> None:
    for text in texts:
        print_text(text)


def print_path(label: str, path: Location | None) -> None:
    if path is not None:
        click.echo(f"{label}: {printable(shortened(settled(path)))}")


def print_table(table: "Table", *only: str) -> None:
    from rich.console import Console

    from kanbansim.cli.grids import Cell, grids
    from kanbansim.reports.columns import columns, tone

    def cell(name: str, value: str, interval: str) -> Cell:
        return Cell(_plain(value), interval and f"({_plain(interval)})", _STYLES[tone(value) * (name == "verdict")])

    if not table.rows:
        return
    shown = [
        (_plain(column.heading), column.is_number, [cell(column.name, *column.shown(row)) for row in table.rows])
        for column in columns(table, only)
        if any(column.shown(row)[0] for row in table.rows)
    ]
    click.echo()
    print_text(table.title)
    width = shutil.get_terminal_size().columns
    for number, grid in enumerate(grids(shown, width)):
        click.echo("\n" * bool(number), nl=False)
        Console(width=width).print(grid)


def print_findings(findings: Sequence["Finding"]) -> None:
    """The answers as on the page's first screen, and then the others."""
    others = [finding for finding in findings if not finding.question]
    for answer in (finding for finding in findings if finding.question):
        click.echo()
        print_text(f"{answer.question} [{answer.verdict}]")
        for line in filter(None, (answer.text, answer.next and f"Next: {answer.next}", answer.support)):
            print_text(f"  {line}", "  ")
    if others:
        click.echo("\nFindings" if len(others) == len(findings) else "\nOther findings")
    for number, finding in enumerate(others, 1):
        print_text(f"{number:2}. [{finding.verdict}] {finding.text} {finding.support}".rstrip(), "    ")


def print_result(result: "Result", as_json: bool, written: str = "Report") -> None:
    """`written` says what its path is."""
    if as_json:
        print_json(result.document)
        return
    print_texts(result.summary, *result.notes)
    print_findings(result.headlines)
    for table, columns in result.printed:
        print_table(table, *columns)
    print_path(f"\n{written}", result.path)
