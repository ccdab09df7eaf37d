"""Self-contained HTML pages. Everything put into a template is escaped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from kanbansim.errors import BadInput
from kanbansim.reports.columns import WIDTHS, columns, tone, width_class
from kanbansim.reports.figures import Chart
from kanbansim.reports.tile_cards import Card
from kanbansim.stats.table import Row, Table
from kanbansim.storage.store import make_folder, write_file

_OURS = b"Made by kanbansim, an unofficial project."


@dataclass(frozen=True)
class Exhibit:
    table: Table
    charts: Sequence[Chart] = ()
    folded: bool = False
    cards: Sequence[Card] = ()  # shown in place of the table


@dataclass(frozen=True)
class Chapter:
    anchor: str
    heading: str
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class Page:
    title: str
    summary: str
    chapters: list[Chapter]
    method: dict[str, str]
    findings: Sequence[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    listings: dict[str, str] = field(default_factory=dict)
    caveat: str = "These are findings about bots, which are not people."
    answers: Sequence[Mapping[str, object]] = ()  # findings with a question and a sketch, for the first screen

    def write(self, path: Path) -> None:
        write_page(path, "page.html", **vars(self))


def write_page(path: Path, template: str, **values: object) -> None:
    check_page_path(path)
    make_folder(path.parent)
    write_file(path, render(template, **values).encode())


def check_page_path(path: Path) -> None:
    """An earlier page of ours can be made again, so it may be replaced. Nothing else may."""
    if path.is_dir():
        raise BadInput(f"{path}: is a folder, and the page needs a file name")
    if path.exists() and (not path.is_file() or path.stat().st_size > 50_000_000 or _OURS not in path.read_bytes()):
        raise BadInput(f"{path}: already exists, and is not a kanbansim page")
    if blocker := next((parent for parent in path.parents if parent.is_file()), None):
        raise BadInput(f"{path}: cannot be written, because {blocker} is a file")


def _with_code(text: str) -> Markup:
    """Notes are shared with the terminal, where what you would type stands in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("kanbansim.reports")
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.globals |= {"columns": columns, "tone": tone, "width_class": width_class, "widths": WIDTHS}
    templates.filters["with_code"] = _with_code
    return templates


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(**values)


def for_notebook(title: str, tables: Sequence[Table]) -> str:
    return render("notebook.html", title=title, tables=[table for table in tables if table.rows])
