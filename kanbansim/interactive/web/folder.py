"""The folder that is served: its runs, reports and variants. No name from a browser leads out of it."""

import hmac
import os
import secrets
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from kanbansim.errors import BadInput, clipped
from kanbansim.rules.loading import built_in_variants
from kanbansim.storage import store

REPORTS = "reports"
_DEEPEST = 3  # folders below the one that is served, in which runs and reports are looked for


class Folder:
    def __init__(self, path: Path) -> None:
        if blocker := next((each for each in (path, *path.parents) if each.is_file()), None):
            raise BadInput(f"{blocker}: is a file, and `serve` needs a folder")
        self.path, self._secret = Path(os.path.realpath(path)), secrets.token_bytes()

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def inside(self, name: str) -> Path:
        """The path of this name, unless it leaves the folder or passes through a link."""
        path = self.path.joinpath(*PurePosixPath(name).parts)
        is_plain = name.isprintable() and len(name) < 1000 and path.is_relative_to(self.path)
        if not is_plain or Path(os.path.realpath(path)) != path or not os.path.exists(path):  # noqa: PTH110
            raise BadInput(f"There is no {clipped(name)!r} in the folder that is served.")
        return path

    def run(self, name: str) -> Path:
        path = self.inside(name)
        for parent, folders, files in os.walk(path):
            if link := next((each for each in (*folders, *files) if Path(parent, each).is_symlink()), None):
                raise BadInput(f"{name} holds a link, {link}, which could lead out of the folder that is served.")
        return path

    def files(self) -> Iterator[Path]:
        """All but links, hidden files, and what lies in the folders of a run."""
        for parent, folders, files in os.walk(self.path):
            here = Path(parent)
            is_last = len(here.relative_to(self.path).parts) >= _DEEPEST or (
                store.holds_run(here) and here != self.path
            )
            folders[:] = [] if is_last else [name for name in folders if name[0] != "." and name.isprintable()]
            paths = (here / name for name in files if name[0] != "." and name.isprintable())
            yield from (path for path in paths if not path.is_symlink() and path.is_file())

    def variants(self) -> dict[str, str | Path]:
        """The built-in ones, and the TOML files that lie in the folder itself."""
        files = {
            path.name: path for path in sorted(self.path.glob("*.toml")) if path.is_file() and not path.is_symlink()
        }
        built_in: dict[str, str | Path] = {name: name for name in built_in_variants()}
        return built_in | {name: path for name, path in files.items() if name.isprintable()}

    def report_address(self, path: Path) -> str:
        """A page can read its own address, so this one does not hold the token."""
        return f"/{REPORTS}/{self._key(self.name_of(path))}/{quote(self.name_of(path))}"

    def report(self, key: str, name: str) -> Path | None:
        return self.inside(name) if hmac.compare_digest(key.encode(), self._key(name).encode()) else None

    def _key(self, name: str) -> str:
        return hmac.new(self._secret, name.encode(errors="replace"), "sha256").hexdigest()[:32]
