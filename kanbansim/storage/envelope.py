"""Unfinished work on disk. Each file says what it is, in which format, what it belongs to, and whether it is whole.

That label is a line of JSON. It lies wherever the file's own format has room for a note, so that the usual tools still
open the file, and its checksum covers every byte.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kanbansim.errors import BadInput
from kanbansim.rules.files import read_at_most
from kanbansim.rules.showing import differences
from kanbansim.storage.files import write_file

_START = b'{"kanbansim_sha256": "'
_BLANK = b"0" * 64  # in place of the checksum, while that is worked out
_MOST_LABEL_BYTES = 10_000
MOST_BYTES = 1_000_000_000


def digest(data: Any) -> str:
    """A short stand-in for a large part of an identity, such as the rules."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def check_resume(path: Path, work: str, is_begun: bool, resume: bool) -> None:
    """Unfinished work is never dropped, and a mistyped --out never starts it all again."""
    if is_begun and not resume:
        raise BadInput(f"{path}: holds an unfinished {work}; add --resume to continue it, or delete it")
    if resume and not is_begun:
        raise BadInput(f"{path}: there is no {work} here to resume; check --out, or leave out --resume to start one")


@dataclass(frozen=True)
class Envelope:
    path: Path
    work: str  # such as "tuning"
    version: int  # of the format of its contents
    identity: dict[str, Any]  # all that must be the same for the work to go on, by the names that a refusal gives
    remedy: str = "delete it to start again"  # for a damaged one

    @property
    def damaged(self) -> BadInput:
        return BadInput(f"{self.path}: damaged; {self.remedy}")

    def write(self, pack: Callable[[str], bytes]) -> None:
        """`pack` gives the file, with the label in it letter for letter."""
        label = {"work": self.work, "format_version": self.version, "identity": self.identity}
        before, blank, after = pack(json.dumps({"kanbansim_sha256": _BLANK.decode(), **label})).rpartition(
            _START + _BLANK
        )
        assert blank, "the label was left out"
        write_file(self.path, before + _START + _checksum(before, after) + after)

    def read(self, identity_in_format_1: Callable[[bytes], Any] | None = None) -> tuple[int, bytes]:
        """The file's version and content. Format 1 had no label, so each kind finds its identity in its own way."""
        content = read_at_most(self.path, MOST_BYTES, f"{MOST_BYTES // 10**6:,} MB")
        try:
            if identity_in_format_1 and _START not in content:
                version, identity = 1, identity_in_format_1(content)
            else:
                version, identity = self._label_in(content)
            changed = next(differences(dict(identity), self.identity), None)
        except BadInput:
            raise
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self.damaged from None
        if changed:
            raise BadInput(f"{self.path}: cannot be resumed: it was started with other {changed[0]}")
        return version, content

    def write_after(self, content: bytes) -> None:
        """For a file that nothing else opens, whose label can simply follow its content."""
        self.write(lambda label: content + label.encode())

    def read_after(self) -> bytes:
        return self.read()[1].rpartition(_START)[0]

    def _label_in(self, content: bytes) -> tuple[int, Any]:
        before, start, rest = content.rpartition(_START)
        checksum, after = rest[: len(_BLANK)], rest[len(_BLANK) :]
        if checksum != _checksum(before, after):
            raise self.damaged
        label, _ = json.JSONDecoder().raw_decode((start + rest[:_MOST_LABEL_BYTES]).decode("latin-1"))
        if label["work"] != self.work:
            raise BadInput(f"{self.path}: holds other work than a {self.work}")
        if label["format_version"] > self.version:
            raise BadInput(f"{self.path}: its format is newer than this kanbansim reads; upgrade it")
        return label["format_version"], label["identity"]


def _checksum(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + _START + _BLANK + after).hexdigest().encode()
