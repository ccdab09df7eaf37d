"""Folders and files: finding an unused one, locking it, and writing so that nothing is half written."""

import errno
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from kanbansim.errors import BadInput

RUNS = "runs"  # in the working folder: where results go without --out
MANIFEST = "run.json"
CHUNK_LOG = "chunks.jsonl"
RERUNS = "reruns"
UNFINISHED = ".unfinished"
_LOCK = ".lock"
_LEFT_BY_FILE_MANAGERS = (".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", ".directory", ".localized", "icon\r")
_PAUSES = (0.02, 0.1, 0.4, 1.5)  # seconds


def write_file(path: Path, content: bytes | memoryview) -> None:
    with writing_whole(path) as file:
        file.write(content)


@contextmanager
def writing_whole(path: Path) -> Iterator[IO[bytes]]:
    """Write all of a file or none of it, even if the power fails. A link at `path` is replaced, not followed."""
    # Nobody can have left a link under this name, and "x" would refuse one.
    unfinished = path.with_name(f".{path.name:.40}.{secrets.token_hex(8)}{UNFINISHED}")
    with _naming(path):
        try:
            with _through_to_disk(unfinished, "xb") as file:
                yield file
            _replace(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)
        _sync_folder(path.parent)


def append_to(path: Path, content: bytes) -> None:
    """The content is on disk when this returns. If the power fails first, only its beginning may be."""
    with _naming(path), _through_to_disk(path, "ab") as file:
        file.write(content)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def _through_to_disk(path: Path, mode: str) -> Iterator[IO[bytes]]:
    with path.open(mode) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _replace(new: Path, path: Path) -> None:
    """Windows refuses while a reader, or a virus scanner, has either file open."""
    for pause in _PAUSES:
        try:
            new.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    new.replace(path)


def _sync_folder(folder: Path) -> None:
    """A new name is on disk only once its folder is. Windows and some network disks have no way to ask for that."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP):
            raise


def make_folder(folder: Path, exist_ok: bool = True) -> None:
    new = [each for each in (folder, *folder.parents) if not each.exists()]
    if link := next((each for each in new if each.is_symlink()), None):
        raise BadInput(f"{link}: is a link that leads nowhere")
    try:
        folder.mkdir(parents=True, exist_ok=exist_ok)
    except (NotADirectoryError, PermissionError, FileNotFoundError) as error:
        raise BadInput(f"{folder}: cannot be created: {error.strerror}") from None
    for each in new:
        with _naming(each):
            _sync_folder(each.parent)


def fresh_folder(runs: Path) -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S")
    for attempt in count(1):
        folder = runs / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            make_folder(folder, exist_ok=False)
        except FileExistsError:
            continue
        return folder
    raise AssertionError("unreachable")


def holds_run(folder: Path) -> bool:
    return (folder / MANIFEST).exists()


def is_empty(folder: Path) -> bool:
    """Files that a file manager leaves do not count, nor do those of a command that was stopped at its start."""
    return all(
        path.name.lower() in (*_LEFT_BY_FILE_MANAGERS, _LOCK)
        or path.name.startswith("._")  # macOS's notes on other files, on a disk of another kind
        or path.suffix == UNFINISHED
        or (path.name == CHUNK_LOG and not path.lstat().st_size)
        for path in folder.iterdir()
    )


def check_unused(folder: Path) -> None:
    if holds_run(folder):
        raise BadInput(f"{folder}: already holds a run; choose another --out, or add --resume to continue it")
    if blocker := next((parent for parent in folder.parents if parent.is_file()), None):
        raise BadInput(f"{folder}: cannot be created, because {blocker} is a file")
    if folder.is_symlink() and not folder.exists():
        raise BadInput(f"{folder}: is a link that leads nowhere")
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: is a file, and --out needs a folder")
    if folder.exists() and not is_empty(folder):
        raise BadInput(f"{folder}: is not empty; --out needs a new or empty folder")


def check_holds_no_way_out(folder: Path) -> None:
    """In someone else's run, a link could lead a write or a deletion to any of the user's folders."""
    for parent, folders, _ in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, _LOCK)):
            if path.is_symlink():
                raise BadInput(f"{path}: is a link, and a run is written only inside its own folder")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    make_folder(folder)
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
