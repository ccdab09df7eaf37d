"""Self-contained HTML pages. Everything put into a template is escaped."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from kanbansim.reports.columns import WIDTHS, columns, tone, width_class
from kanbansim.stats.table import Table
from kanbansim.storage.files import Replaceable, check_free, write_output

_GENERATOR = re.compile(rb'<meta name="generator" content="kanbansim (\w+)">')
_FOOTER = b"Made by kanbansim, an unofficial project."


def write_page(path: Path, command: str, html: str) -> None:
    write_output(path, html.encode(), _page_of(command))


def check_page_path(path: Path, command: str) -> None:
    check_free(path, _page_of(command))


def _page_of(command: str) -> Replaceable:
    """Another command's page may be the only record of its games. Pages of the first releases name no command."""

    def recognises(page: bytes) -> bool:
        named = _GENERATOR.search(page)
        return named[1] == command.encode() if named else _FOOTER in page

    return Replaceable(f"a kanbansim page that `{command}` made", recognises)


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


def render(template: str, **values: object) -> Markup:
    return Markup(_templates().get_template(template).render(**values))


def for_notebook(title: str, tables: Sequence[Table]) -> str:
    return str(render("notebook.html", title=title, tables=[table for table in tables if table.rows]))
