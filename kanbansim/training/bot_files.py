"""Where `tune` and `train` may write a bot."""

import os
from pathlib import Path

from kanbansim.bots.settings import MOST_NAME
from kanbansim.errors import BadInput

_MOST_NAME_BYTES = 240  # most disks allow 255, and a checkpoint's name is longer than its bot's


def check_new_bot_file(path: Path) -> None:
    if path.suffix.lower() != ".toml":
        raise BadInput(f"{path}: --out should name a bot file, such as mine.toml")
    if len(path.stem) > MOST_NAME or len(path.name.encode(errors="replace")) > _MOST_NAME_BYTES:
        raise BadInput(
            f"--out names the bot, and may have at most {MOST_NAME} characters, or {_MOST_NAME_BYTES} bytes of UTF-8"
        )
    if not path.parent.is_dir():
        raise BadInput(f"{path.parent}: no such folder")
    if os.path.lexists(path):
        raise BadInput(f"{path}: already exists; choose another --out. To improve that bot, name it as --start")
