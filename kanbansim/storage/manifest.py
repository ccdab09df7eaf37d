"""What a run is, in run.json, and which of its chunks are safe on disk, in chunks.jsonl.

A run may be anyone's, so nothing in either file is trusted until it has been checked here.
"""

import bisect
import json
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from kanbansim.bots.panel import MOST_MEMBERS
from kanbansim.bots.practice import Practice
from kanbansim.errors import BadInput
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.simulation.columns import MOST_GAMES, MOST_SEED, MOVES, TABLES
from kanbansim.storage.chunks import Chunk, Stored
from kanbansim.storage.envelope import digest
from kanbansim.storage.files import append_to, write_file
from kanbansim.storage.store import CHUNK_LOG, MANIFEST

FORMAT = 2
PERSON = "person"  # the name and kind, among the bots, of the seat that `play` gives to a person
MOST_CHUNK_GAMES = 24_000
_MOST_MANIFEST_BYTES = 100 * 10**6  # format 1 lists its chunks there: some 25 MB for a billion games
_MOST_LINE_BYTES = 10_000

# The fingerprint in format 1 played no solo game. This is the whole one of the engine that had it.
_WHOLE_FINGERPRINTS = {"0af3d8435b485dd5": "3c5377c89c55421a"}

_KEY_COLUMNS = {"games": ("game", "deal", "final_goal", "moves_hash"), "players": ("game", "seat", "bot", "pp")}
_FolderName = Annotated[str, Field(pattern=r"^\w[\w.+-]{0,99}$")]
_ColumnType = Literal["Boolean", "Int32", "Int64", "Float64", "String", "Binary"]


def whole_fingerprint(stored: str) -> str:
    """An engine's fingerprint from any release, as `engine_fingerprint` would give it."""
    return _WHOLE_FINGERPRINTS.get(stored, stored)


def checksum_of(seed: int, rules: dict[str, Any]) -> str:
    return digest([seed, rules | {"name": ""}])


class Series(Stored):
    """Games played in chunks: those of the run itself, or of one experiment."""

    games: Annotated[int, Field(ge=1, le=MOST_GAMES)]  # asked for
    chunk_games: Annotated[int, Field(ge=1, le=MOST_CHUNK_GAMES)]
    columns: dict[str, dict[str, _ColumnType]]  # by table, so that a run stopped before its first chunk opens
    details: dict[str, Any] = Field(default_factory=dict)
    chunks: list[Chunk] = Field(default_factory=list, exclude=True)  # in order

    @property
    def played(self) -> int:
        return sum(chunk.games for chunk in self.chunks)

    def add(self, chunk: Chunk) -> None:
        """Add a chunk, in place of any shorter one that begins with the same game."""
        start, stop = (
            bisect.bisect_left(self.chunks, game, key=attrgetter("first")) for game in (chunk.first, chunk.stop)
        )
        self.chunks[start:stop] = [chunk]

    def chunks_with(self, games: range) -> list[Chunk]:
        return [chunk for chunk in self.chunks if chunk.first < games.stop and games.start < chunk.stop]

    def missing(self) -> Iterator[range]:
        """The chunks still to play. A last one that is too short is played again whole."""
        stored = {(chunk.first, chunk.stop) for chunk in self.chunks}
        for first in range(0, self.games, self.chunk_games):
            if (first, stop := min(first + self.chunk_games, self.games)) not in stored:
                yield range(first, stop)


class Manifest(Series):
    format_version: Annotated[int, Field(ge=1)]
    versions: dict[str, str]
    engine_fingerprint: Annotated[str, AfterValidator(whole_fingerprint)]
    seed: Annotated[int, Field(ge=0, le=MOST_SEED)]
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS)]
    bots: Annotated[list[dict[str, Any]], Field(min_length=1)]
    seatings: Annotated[list[list[int]], Field(min_length=1)]
    games_a_deal: Annotated[int, Field(ge=1)]
    members: Annotated[int, Field(ge=0, le=MOST_MEMBERS)] = 0  # how many of the bots, from the first, are a panel
    rules: dict[str, Any]
    checksum: str | None = None  # of the seed and the rules, which the rows do not show. Earlier releases stored none.
    experiments: dict[_FolderName, Series] = Field(default_factory=dict)
    reruns: dict[_FolderName, str] = Field(default_factory=dict)  # the folders under reruns/, with what each changes
    cautions: list[str] = Field(default_factory=list)  # about its bots under its rules
    practice: Annotated[Practice | None, Field(strict=False)] = None
    more_planned: bool = False  # `balance` has not yet played all its experiments and reruns

    @property
    def series(self) -> dict[str | None, Series]:
        """Each experiment's games by its name, and the run's own under None."""
        return dict([(None, self), *self.experiments.items()])

    @property
    def partial(self) -> bool:
        return self.more_planned or any(series.played < series.games for series in self.series.values())

    @property
    def persons_seat(self) -> int | None:
        """The person's seat, counted from 1, if this is a game of `play`."""
        seats = (seat for seat, bot in enumerate(self.seatings[0], 1) if self.bots[bot].get("kind") == PERSON)
        return next(seats, None)

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        names = [bot.get("name") for bot in self.bots]
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            raise ValueError("bots: each needs a name of its own")
        if any(len(each) != self.players or not set(each) <= set(range(len(names))) for each in self.seatings):
            raise ValueError(f"seatings: each should give one of the {len(names)} bots for {self.players} players")
        if len(self.seatings) % self.games_a_deal:
            raise ValueError("games_a_deal: does not divide the seatings")
        if "members" not in self.model_fields_set:
            self.members = _members_that_took_turns(self.seatings, self.games_a_deal)
        if self.members and not self._seats_its_members():
            raise ValueError(f"members: the seatings are not those of a panel of {self.members}")
        if not all(set(names) <= set(self.columns.get(table, ())) for table, names in _KEY_COLUMNS.items()):
            raise ValueError("columns: some that every run has are missing")
        if "kanbansim" not in self.versions:
            raise ValueError("versions: lacks kanbansim")
        for name, series in self.series.items():
            if set(series.columns) - ({MOVES} if name is None else set()) != _tables_of(name):
                raise ValueError(f"columns: should be of the tables {', '.join(sorted(_tables_of(name)))}")
        return self

    def _seats_its_members(self) -> bool:
        tables = [{bot for bot in seating if bot < self.members} for seating in self.seatings]
        is_one_a_deal = all(table == tables[game - game % self.games_a_deal] for game, table in enumerate(tables))
        are_alike = all(len(table) == len(tables[0]) > 0 for table in tables)
        return is_one_a_deal and are_alike and len(set().union(*tables)) == self.members > 1


def _members_that_took_turns(seatings: list[list[int]], games_a_deal: int) -> int:
    """Release 7b72370 did not store their number. It gave deal d of the seatings to member d, and to no other."""
    deals = [set().union(*seatings[first : first + games_a_deal]) for first in range(0, len(seatings), games_a_deal)]
    appearances = Counter(bot for bots in deals for bot in bots)
    own = [[bot for bot in bots if appearances[bot] == 1] for bots in deals]
    return len(own) if 1 < len(own) <= MOST_MEMBERS and own == [[deal] for deal in range(len(own))] else 0


class _Logged(Chunk):
    experiment: str | None = None


def experiment_table(experiment: str) -> str:
    return f"experiments/{experiment}"


def _tables_of(experiment: str | None) -> set[str]:
    """The tables that every chunk has. That leaves out the moves, which format 1 did not store."""
    return set(TABLES) if experiment is None else {experiment_table(experiment)}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise BadInput(f"{folder}: {'holds no run (no run.json)' if folder.is_dir() else 'no such folder'}")
    if path.stat().st_size > _MOST_MANIFEST_BYTES:
        raise BadInput(f"{path}: larger than the limit of {_MOST_MANIFEST_BYTES // 10**6} MB")
    try:
        data = json.loads(path.read_bytes())
        json.dumps(data, ensure_ascii=False, allow_nan=False).encode()  # JSON lets in text that cannot be printed
        version = data["format_version"]
        if version > FORMAT:
            raise BadInput(
                f"{path}: format version {version!r:.20} is newer than this kanbansim reads ({FORMAT}); upgrade it"
            )
        manifest = Manifest.model_validate(_from_format_1(data) if version == 1 else data)
        if version > 1:
            path = folder / CHUNK_LOG
            _read_log(path, manifest)
        for name, series in manifest.series.items():
            series.chunks = _checked_chunks(series, _tables_of(name))
        return manifest
    except ValidationError as error:
        first = error.errors()[0]
        cause = [".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")]
        raise BadInput(f"{path}: damaged: {': '.join(filter(None, cause)):.200}") from None
    except BadInput:
        raise
    except ValueError as error:
        raise BadInput(f"{path}: damaged: {error!s:.200}") from None
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise BadInput(f"{path}: damaged, or not a kanbansim run: {error!r:.100}") from None


def _from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """Format 1 called its chunks parts, and listed them in run.json."""
    for series in (data, *data.get("experiments", {}).values()):
        series["chunk_games"], series["chunks"] = series["part_games"], series["parts"]
    return data


def _read_log(path: Path, manifest: Manifest) -> None:
    if not path.is_file():
        raise BadInput(f"{path} is missing, and it lists the run's games; copy the whole folder")
    by_name = manifest.series
    with path.open("rb") as lines:
        while line := lines.readline(_MOST_LINE_BYTES):
            try:
                chunk = _Logged.model_validate_json(line)
            except ValidationError:
                if line.endswith(b"\n") or len(line) == _MOST_LINE_BYTES:
                    raise
                return  # the last line was being written, so its chunk does not count yet
            if chunk.experiment not in by_name:
                raise ValueError(f"it lists games of {chunk.experiment!r}, and run.json has no such experiment")
            by_name[chunk.experiment].chunks.append(chunk)


def _checked_chunks(series: Series, tables: set[str]) -> list[Chunk]:
    """The chunks in order. Where two begin with the same game, the later one replaced the earlier."""
    chunks = sorted({chunk.first: chunk for chunk in series.chunks}.values(), key=attrgetter("first"))
    for chunk, following in pairwise(chunks):
        if following.first < chunk.stop:
            raise ValueError(f"game {following.first} is listed twice")
    for chunk in chunks:
        games = f"games {chunk.first} to {chunk.stop - 1}"
        if chunk.first % series.chunk_games or chunk.games > series.chunk_games or chunk.stop > series.games:
            raise ValueError(f"{games} do not fit a run of {series.games} games in chunks of {series.chunk_games}")
        if not tables <= set(chunk.sha256) <= set(series.columns):
            raise ValueError(f"{games} are listed with other tables than the run has")
    return chunks


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """This is needed only when the plan changes, since a finished chunk just adds a line to the log."""
    write_file(folder / MANIFEST, manifest.model_dump_json(indent=1).encode())


def write_log(folder: Path, manifest: Manifest) -> None:
    """Write the log anew, without any line that was cut short or has been replaced."""
    lines = (_line(name, chunk) for name, series in manifest.series.items() for chunk in series.chunks)
    write_file(folder / CHUNK_LOG, b"".join(lines))


def log_chunk(folder: Path, experiment: str | None, chunk: Chunk) -> None:
    append_to(folder / CHUNK_LOG, _line(experiment, chunk))


def _line(experiment: str | None, chunk: Chunk) -> bytes:
    return json.dumps(chunk.model_dump() | {"experiment": experiment}).encode() + b"\n"
