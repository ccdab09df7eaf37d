"""One value, spelled as TOML."""

import json
import re
from typing import Any

LINE = 100


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any, wrap: bool = False) -> str:
    """tomlkit would leave some characters that steer a terminal in a string as they are."""
    if isinstance(value, dict):
        return (
            f"{{ {', '.join(f'{_key(str(key))} = {toml_value(inner)}' for key, inner in value.items())} }}"
            if value
            else "{}"
        )
    if isinstance(value, list | tuple):
        line = f"[{', '.join(map(toml_value, value))}]"
        return (
            "[\n" + "".join(f"  {toml_value(item)},\n" for item in value) + "]" if wrap and len(line) > LINE else line
        )
    text = json.dumps(value, ensure_ascii=False, default=str)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
