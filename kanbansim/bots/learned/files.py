"""A network's file: NumPy arrays in a zip, with no pickle. docs/bots.md describes the format."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from kanbansim.bots.learned.action_features import ACTION_BLOCKS
from kanbansim.bots.learned.network import Network
from kanbansim.bots.learned.position_features import POSITION_BLOCKS
from kanbansim.bots.learned.reach import Reach
from kanbansim.compiler.records import blanks
from kanbansim.errors import BadInput
from kanbansim.rules.files import read_at_most

FORMAT = 1
MOST_BYTES = 16_000_000  # as a file, and unpacked
_MOST_WEIGHT = 1000  # in a layer: far beyond any that training gives, and too small for a score to overflow
_TABLES = {"position": POSITION_BLOCKS, "action": ACTION_BLOCKS}
LAYERS = ("second", "query", "values")
_ABOUT = "about"
_AXES = {f"{table}.{name}": block.axes for table, blocks in _TABLES.items() for name, block in blocks.items()}


class _Version(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format_version: int


class About(_Version):
    features: dict[str, dict[str, int]]  # the axes of each grid
    games: int  # of training, in all
    reach: Reach


class NetworkFile:
    """Two are equal when their bytes are, wherever they came from."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.path, self.content, self.sha256 = path, content, hashlib.sha256(content).hexdigest()
        # `networks` is an array of one Network, which all who play it share.
        self.about, self.networks = _unpacked(self)

    @cached_property
    def weights_hash(self) -> str:
        """Unlike the file's own, it does not depend on the library that compressed it."""
        return hashlib.sha256(self.networks.tobytes()).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return NetworkFile, (self.path, self.content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NetworkFile) and other.sha256 == self.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)

    def __repr__(self) -> str:
        return f"<network {self.path.name}>"

    @classmethod
    def read(cls, path: Path) -> "NetworkFile":
        return cls(path, read_at_most(path, MOST_BYTES, f"{MOST_BYTES // 10**6} MB for a network"))


def packed(network: Network, games: int, reach: Reach) -> bytes:
    about = About(format_version=FORMAT, features=_AXES, games=games, reach=reach)
    arrays: dict[str, Any] = {_ABOUT: np.frombuffer(about.model_dump_json().encode(), np.uint8)}
    for name, array in arrays_of(network).items():
        is_small = array.dtype == np.int16 and np.abs(array).max() <= np.iinfo(np.int8).max
        arrays[name] = array.astype(np.int8) if is_small else array
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def arrays_of(network: Network) -> dict[str, Any]:
    """Views of a network's memory, by the names that they have in a file."""
    arrays = {name: getattr(network, name) for name in LAYERS}
    for table, blocks in _TABLES.items():
        for name, block in blocks.items():
            arrays[f"{table}.{name}"] = getattr(network, table)[block.rows].reshape(*block.axes.values(), -1)
    return arrays


@contextmanager
def stored_arrays(path: Path, content: bytes, most_bytes: int, damaged: str) -> Iterator[Any]:
    """The arrays of an .npz by name. Any failure in the block is taken for damage, and reported in those words."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise BadInput(f"{path}: unpacks to more than the limit of {most_bytes // 10**6} MB")
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            yield stored
    except BadInput:
        raise
    except Exception:  # zipfile, its decompressors and NumPy raise a dozen kinds between them
        raise BadInput(f"{path}: {damaged}") from None


@lru_cache(maxsize=128)
def _unpacked(file: NetworkFile) -> tuple[About, Any]:
    damaged = "damaged, or not a network that `kanbansim train` wrote"
    with stored_arrays(file.path, file.content, MOST_BYTES, damaged) as stored:
        about = _about(file.path, stored[_ABOUT].tobytes())
        return about, _filled(file.path, stored, about)


def _about(path: Path, text: bytes) -> About:
    version = _Version.model_validate_json(text).format_version
    if version > FORMAT:
        raise BadInput(f"{path}: format version {version} is newer than this kanbansim reads ({FORMAT}); upgrade it")
    about = About.model_validate_json(text)
    for name, axes in about.features.items():
        if name not in _AXES:
            raise BadInput(f"{path}: has the feature {name!r:.60}, which this kanbansim does not know; upgrade it")
        if list(axes.items()) != list(_AXES[name].items()):
            raise BadInput(f"{path}: its feature {name!r} has the axes {axes!r:.100}, and should have {_AXES[name]}")
    return about


def _filled(path: Path, stored: Any, about: About) -> Any:
    """A feature that is newer than the file stays 0, which leaves the network's play as it was."""
    networks = blanks(Network, 1)
    arrays = arrays_of(networks[0])
    for name in (*LAYERS, *about.features):
        found, wanted = stored[name], arrays[name]
        if found.shape != wanted.shape or not np.can_cast(found.dtype, wanted.dtype):
            shapes = f"{found.dtype} {found.shape}, and should be {wanted.dtype} {wanted.shape}"
            raise BadInput(f"{path}: its array {name!r} is {shapes}")
        if not np.isfinite(found).all():
            raise BadInput(f"{path}: its array {name!r} holds a value that is not a number")
        if found.dtype.kind == "f" and np.abs(found).max() > _MOST_WEIGHT:
            raise BadInput(f"{path}: its array {name!r} holds a weight beyond the limit of ±{_MOST_WEIGHT:,}")
        wanted[...] = found
    networks[0].ignores_race = not networks[0].action[ACTION_BLOCKS["race_pp"].rows].any()
    networks.flags.writeable = False
    return networks
