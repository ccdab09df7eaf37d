"""The files that `tune` and `train` write. Neither overwrites anything."""

import hashlib
import json
from pathlib import Path
from typing import Any

from kanbansim.bots.loading import MOST_NAME
from kanbansim.errors import BadInput
from kanbansim.storage.store import write_file

_MOST_NAME_BYTES = 240  # most disks allow 255, and a checkpoint's name is longer than its bot's


def digest(data: Any) -> str:
    """By which a checkpoint tells that it is resumed with the same rules and bots."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def check_new_bot_file(path: Path) -> None:
    if len(path.stem) > MOST_NAME or len(path.name.encode(errors="replace")) > _MOST_NAME_BYTES:
        raise BadInput(
            f"--out names the bot, and may have at most {MOST_NAME} characters, or {_MOST_NAME_BYTES} bytes of UTF-8"
        )
    if not path.parent.is_dir():
        raise BadInput(f"{path.parent}: no such folder")
    if path.exists():
        raise BadInput(f"{path}: already exists; choose another --out. To improve that bot, name it as --start")


def write_new(files: dict[Path, bytes]) -> None:
    """In order. A file may be there already with this very content, after a stop while they were being written."""
    for path, content in files.items():
        if path.exists() and not (
            path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
        ):
            raise BadInput(f"{path}: was made by something else meanwhile; move it away, and finish with --resume")
    for path, content in files.items():
        write_file(path, content)
