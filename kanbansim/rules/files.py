"""Reading the TOML files that people write, however their editor saved them."""

import json
import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any

from kanbansim.errors import BadInput, clipped
from kanbansim.rules.sizes import MAX_FILE_BYTES, check_toml

_PASTED = {"[“”‘’]": "curly quotes, and TOML needs straight ones", "\u00a0": "no-break spaces", "^```": "a code fence"}
_SPELLINGS = {
    "r&d": "rnd",
    "r_&_d": "rnd",
    "r_and_d": "rnd",
    "rd": "rnd",
    "research_&_development": "rnd",
    "research_and_development": "rnd",
    "admin": "administration",
    "city_car": "city",
    "sports_car": "sports",
    "sport": "sports",
    "concept_car": "concept",
    "drive_train": "drivetrain",
    "auto_pilot": "autopilot",
}


@lru_cache(1024)
def canonical(name: str) -> str:
    """A name in the one spelling that kanbansim compares: `R&D` is `rnd`, `Sports Car` is `sports`."""
    plain = re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().lower())
    return _SPELLINGS.get(plain, plain)


def read_at_most(path: Path, most_bytes: int, limit: str) -> bytes:
    """A larger file is refused without being read whole. `limit` is the size in words."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    if len(raw) > most_bytes:
        raise BadInput(f"{path}: larger than the limit of {limit}")
    return raw


def read_toml(path: Path) -> dict[str, Any]:
    raw = read_at_most(path, MAX_FILE_BYTES, f"{MAX_FILE_BYTES // 1024} KB")
    try:
        text = re.sub(r"\r\n?", "\n", raw.decode(json.detect_encoding(raw)))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}: line {line} is not UTF-8 or UTF-16 text; save the file as UTF-8") from None
    check_toml(text, str(path))
    try:
        return tomllib.loads(unicodedata.normalize("NFC", text))
    except ValueError as error:
        hint = "".join(f"; it has {fault}" for pattern, fault in _PASTED.items() if re.search(pattern, text))
        raise BadInput(f"{path}: not valid TOML: {error}{hint}") from None


def parse_value(text: str) -> Any:
    """A value typed on the command line: TOML if it is that, else a bare word."""
    check_toml(text, clipped(text))
    try:
        document = tomllib.loads(f"value = {text}")
    except ValueError:
        word = text.strip()
        return {"true": True, "false": False}.get(word.lower(), word)
    return document["value"] if len(document) == 1 else text
