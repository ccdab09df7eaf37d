"""A chunk is a range of games, stored as one Parquet file in the folder of each table."""

import hashlib
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from kanbansim.storage.files import UNFINISHED, make_folder, write_file

_OURS = "[0-9]" * 12 + "-" + "[0-9]" * 12 + ".parquet"


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True, strict=True)


class Chunk(Stored):
    first: Annotated[int, Field(ge=0)]
    games: Annotated[int, Field(ge=1)]
    sha256: dict[str, str]  # by table

    @property
    def stop(self) -> int:
        return self.first + self.games

    def path(self, folder: Path, table: str) -> Path:
        return folder / table / f"{self.first:012d}-{self.stop - 1:012d}.parquet"

    def damage(self, folder: Path, tables: Iterable[str] | None = None) -> str | None:
        """What is wrong with its files, if anything."""
        for table in self.sha256 if tables is None else tables:
            path = self.path(folder, table)
            if not path.is_file():
                return f"{path} is missing"
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256[table]:
                    return f"{path} is damaged"
        return None


def write_chunk(folder: Path, games: range, tables: dict[str, pl.DataFrame]) -> Chunk:
    chunk = Chunk(first=games.start, games=len(games), sha256={})
    for table, rows in tables.items():
        buffer = io.BytesIO()
        rows.write_parquet(buffer, compression="zstd", compression_level=1)
        chunk.sha256[table] = hashlib.sha256(buffer.getbuffer()).hexdigest()
        make_folder(folder / table)
        write_file(chunk.path(folder, table), buffer.getbuffer())
    return chunk


def sweep(folder: Path, tables: Iterable[str], kept: list[Chunk]) -> None:
    """Delete the files that an interruption left behind, and those of a chunk that a longer one replaced."""
    for table in tables:
        listed = {chunk.path(folder, table) for chunk in kept if table in chunk.sha256}
        for path in (*(folder / table).glob(_OURS), *(folder / table).glob(f".{_OURS}*{UNFINISHED}")):
            if path not in listed:
                path.unlink()
