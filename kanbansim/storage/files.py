"""Every file is written here: whole or not at all, and never over one that is not ours to replace."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from kanbansim.errors import BadInput

UNFINISHED = ".unfinished"
_PAUSES = (0.02, 0.1, 0.4, 1.5)  # seconds
_MOST_REPLACED_BYTES = 50_000_000


class Replaceable(NamedTuple):
    """A kind of file that a command may make again."""

    name: str  # such as "a JUnit report"
    recognises: Callable[[bytes], bool]


def check_free(path: Path, replaceable: Replaceable | None = None) -> None:
    """Refuse a path at which writing would lose something. Commands ask before their work, and again after it."""
    if blocker := next((parent for parent in path.parents if parent.is_file()), None):
        raise BadInput(f"{path}: cannot be written, because {blocker} is a file")
    if path.is_dir():
        raise BadInput(f"{path}: already exists, and is a folder; a file's name is needed")
    if replaceable is None:
        if os.path.lexists(path):
            raise BadInput(f"{path}: already exists; choose another --out")
    elif path.exists() and not _holds(path, replaceable.recognises):
        raise BadInput(f"{path}: already exists, and is not {replaceable.name}")


def write_output(path: Path, content: bytes, replaceable: Replaceable | None = None) -> None:
    check_free(path, replaceable)
    make_folder(path.parent)
    write_file(path, content)


def write_outputs(files: Mapping[Path, bytes]) -> None:
    """The results of work that can be resumed, in order. After a stop, some may be there with this very content."""
    missing = {path: content for path, content in files.items() if not _holds(path, content.__eq__)}
    for path in filter(os.path.lexists, missing):
        raise BadInput(f"{path}: was made by something else meanwhile; move it away, and finish with --resume")
    for path, content in missing.items():
        write_output(path, content)


def _holds(path: Path, is_expected: Callable[[bytes], bool]) -> bool:
    return path.is_file() and path.stat().st_size <= _MOST_REPLACED_BYTES and is_expected(path.read_bytes())


def write_file(path: Path, content: bytes | memoryview) -> None:
    """For a file that is known to be ours, as in a run's folder. Any other takes `write_output`."""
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
        _sync(file.fileno())


def _sync(descriptor: int) -> None:
    """On macOS, `fsync` leaves the data in the drive's cache. It is still the best that some network disks offer."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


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
            _sync(descriptor)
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
