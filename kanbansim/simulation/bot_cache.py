"""Bots that are asked move after move. Reading one takes far longer than its move, so it is read once."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from kanbansim.bots.loading import PRESETS, Bot, BotSpecs, preset, split_specs
from kanbansim.paths import settled
from kanbansim.rules.files import read_toml
from kanbansim.simulation.match import Match


@dataclass
class _Kept:
    by_seat: list[Bot] = field(default_factory=list)
    files: dict[Path, bytes | None] = field(default_factory=dict)  # the user's own, as they were read


def bots_by_seat(match: Match, specs: BotSpecs) -> list[Bot]:
    """They are read again if one of their files has changed. A function's file is run every time, as everywhere."""
    listed = split_specs(specs)
    written = tuple(os.fspath(spec).strip() for spec in listed if isinstance(spec, str | os.PathLike))
    kept = _kept(written, match.players, Path.cwd()) if len(written) == len(listed) else _Kept()
    if kept.by_seat and all(_content(path) == content for path, content in kept.files.items()):
        return kept.by_seat
    seated = match.with_bots(listed, fixed_seats=True)
    by_seat = [seated.bots[number] for number in seated.seatings[0]]
    if not any(bot.function for bot in by_seat):
        files = {path for each in written for path in _bot_files(each, Path())}
        files |= {bot.parameters.network.path for bot in by_seat if bot.parameters.network}
        kept.by_seat = by_seat
        kept.files = {path: _content(path) for path in files if not path.is_relative_to(PRESETS.resolve())}
    return by_seat


@lru_cache(maxsize=32)
def _kept(written: tuple[str, ...], players: int, folder: Path) -> _Kept:
    return _Kept()


def _bot_files(written: str, folder: Path) -> Iterator[Path]:
    """A bot file and those that it extends."""
    name = re.sub(r"(:[\w.]+=[^:]+)+$", "", written)
    if not preset(name) and (path := settled(name, folder)).is_file():
        yield path
        if parent := read_toml(path).get("extends"):
            yield from _bot_files(parent, path.parent)


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None
