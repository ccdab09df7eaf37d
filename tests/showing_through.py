"""Finds Python in what users read. `conftest` looks at every page and every command's output with it."""

import html
import re

_PYTHON = re.compile(
    r" object at 0x|\bnp\.\w+\(|\barray\(\[|\b[A-Z][A-Za-z]+\(\w+=|<(?:class|function|bound method) "
    r"|<[A-Z]\w+\.[A-Z_]+: |(?<![\w./-])(?:nan|None(?! [a-z])|[-+−]?inf)(?![\w/-])"
)
_NOT_READ = re.compile(r"<(script|style)\b.*?</\1>|<[^>]*>", re.DOTALL)


def python_in(text):
    """Each with what stands round it."""
    return [text[max(0, found.start() - 60) : found.end() + 40] for found in _PYTHON.finditer(text)]


def text_of(page):
    return html.unescape(_NOT_READ.sub("\n", page))
