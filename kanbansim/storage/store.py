"""A run's folder: finding an unused one, and locking it or any other work in progress."""

import errno
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from kanbansim.errors import BadInput
from kanbansim.storage.files import UNFINISHED, make_folder

RUNS = "runs"  # in the working folder: where results go without --out
MANIFEST = "run.json"
CHUNK_LOG = "chunks.jsonl"
RERUNS = "reruns"
OPTIONS = "options.json"
_LOCK = ".lock"
_LEFT_BY_FILE_MANAGERS = (".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", ".directory", ".localized", "icon\r")
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)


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
        path.name.lower() in (*_LEFT_BY_FILE_MANAGERS, _LOCK, OPTIONS)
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
    with _holding(folder / _LOCK, folder):
        yield


@contextmanager
def locked_file(path: Path) -> Iterator[None]:
    """For a file that takes long to make, such as a bot's."""
    lock_file, was_held = path.with_name(f".{path.name}{_LOCK}"), False
    try:
        with _holding(lock_file, path):
            was_held = True
            yield
    finally:
        if was_held:
            lock_file.unlink(missing_ok=True)


@contextmanager
def _holding(lock_file: Path, work: Path) -> Iterator[None]:
    """The lock is the system's own, which ends with the process. A marker file in its place would outlive a kill."""
    lock = FileLock(lock_file, fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BadInput(f"{work}: another process is writing to it") from None
    except PermissionError as error:
        raise BadInput(f"{work}: cannot be written: {error.strerror}") from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        warnings.warn(f"{work}: its disk has no locks, so run only one command on it at a time", stacklevel=1)
    try:
        yield
    finally:
        lock.release()
