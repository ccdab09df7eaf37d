"""A run's folder. run.json lists the parts that count, and is replaced only after they are safe on disk."""

import hashlib
import io
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, ValidationError

from kanbansim.errors import BadInput

FORMAT = 1
MANIFEST = "run.json"
_LOCK = ".lock"
_UNFINISHED = ".unfinished"
_PAUSES = (0.02, 0.1, 0.4, 1.5)  # seconds


class _Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Part(_Stored):
    """A range of games, as one file in the folder of each table."""

    first: int
    games: int
    sha256: dict[str, str]  # by table

    def path(self, folder: Path, table: str) -> Path:
        return folder / table / f"{self.first:012d}-{self.first + self.games - 1:012d}.parquet"


class Series(_Stored):
    """Games played in parts: those of the run itself, or of one experiment."""

    games: int  # asked for
    part_games: int
    columns: dict[str, dict[str, str]] = {}  # by table, so that a run stopped before its first part still opens
    parts: list[Part] = []
    details: dict[str, Any] = {}

    @property
    def played(self) -> int:
        return sum(part.games for part in self.parts)

    def ranges(self) -> Iterator[range]:
        for first in range(0, self.games, self.part_games):
            yield range(first, min(first + self.part_games, self.games))


class Manifest(Series):
    format_version: int
    versions: dict[str, str]
    engine_fingerprint: str
    seed: int
    players: int
    bots: list[dict[str, Any]]
    seatings: list[list[int]]
    games_a_deal: int
    rules: dict[str, Any]
    experiments: dict[str, Series] = {}
    reruns: dict[str, str] = {}  # the folders under reruns/, each with what it changes


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise BadInput(f"{folder}: {'holds no run (no run.json)' if folder.is_dir() else 'no such folder'}")
    try:
        data = json.loads(path.read_bytes())
        version = data["format_version"]
        if version > FORMAT:
            raise BadInput(
                f"{path}: format version {version} is newer than this kanbansim reads ({FORMAT}); upgrade it"
            )
        return Manifest.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{path}: damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except BadInput:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{path}: damaged, or not a kanbansim run: {error!r:.100}") from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_file(folder / MANIFEST, manifest.model_dump_json(indent=1).encode())


def write_part(folder: Path, games: range, tables: dict[str, pl.DataFrame]) -> Part:
    part = Part(first=games.start, games=len(games), sha256={})
    for table, rows in tables.items():
        buffer = io.BytesIO()
        rows.write_parquet(buffer, compression="zstd", compression_level=1)
        part.sha256[table] = hashlib.sha256(buffer.getbuffer()).hexdigest()
        (folder / table).mkdir(parents=True, exist_ok=True)
        write_file(part.path(folder, table), buffer.getbuffer())
    return part


def write_file(path: Path, content: bytes | memoryview) -> None:
    """All or nothing, even if the power fails."""
    unfinished = path.with_name(f".{path.name}{_UNFINISHED}")
    try:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(unfinished, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        unfinished.unlink(missing_ok=True)


def _replace(new: Path, path: Path) -> None:
    """Windows refuses while a reader, or a virus scanner, has either file open."""
    for pause in _PAUSES:
        try:
            new.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    new.replace(path)


def damage(folder: Path, part: Part) -> str | None:
    """What is wrong with a part's files, if anything."""
    for table, checksum in part.sha256.items():
        path = part.path(folder, table)
        if not path.is_file():
            return f"{path} is missing"
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                return f"{path} is damaged"
    return None


def sweep(folder: Path, series: Series) -> None:
    """Delete the files of parts that an interruption or a longer part left behind."""
    for table in series.columns:
        kept = {part.path(folder, table) for part in series.parts}
        ours = "[0-9]" * 12 + "-" + "[0-9]" * 12 + ".parquet"
        for path in (*(folder / table).glob(ours), *(folder / table).glob(f".{ours}{_UNFINISHED}")):
            if path not in kept:
                path.unlink()


def fresh_folder() -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S")
    for attempt in count(1):
        folder = Path("runs") / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            _make(folder, exist_ok=False)
        except FileExistsError:
            continue
        return folder
    raise AssertionError("unreachable")


def _make(folder: Path, exist_ok: bool) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=exist_ok)
    except (NotADirectoryError, PermissionError, FileNotFoundError) as error:
        raise BadInput(f"{folder}: cannot be created: {error.strerror}") from None


def check_unused(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise BadInput(f"{folder}: already holds a run; choose another --out, or add --resume to continue it")
    if blocker := next((parent for parent in folder.parents if parent.is_file()), None):
        raise BadInput(f"{folder}: cannot be created, because {blocker} is a file")
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: is a file, and --out needs a folder")
    if folder.exists() and any(path.name != _LOCK and path.suffix != _UNFINISHED for path in folder.iterdir()):
        raise BadInput(f"{folder}: is not empty; --out needs a new or empty folder")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    _make(folder, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInput(f"{folder}: another process is writing to this run") from None
    except PermissionError as error:
        raise BadInput(f"{folder}: cannot be written: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
