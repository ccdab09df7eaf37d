"""Reading a stored run."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from pydantic import ValidationError

from kanbansim.bots.panel import Panel, as_one, in_words
from kanbansim.errors import BadInput, unknown
from kanbansim.paths import Location, settled, shortened
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.columns import DAYS, MOST_GAMES, MOVES, STORED_MOVES, TABLES, TRACED
from kanbansim.simulation.polars_after_fork import check_polars_works
from kanbansim.storage.chunks import Chunk
from kanbansim.storage.manifest import Manifest, Series, checksum_of, experiment_table, read_manifest
from kanbansim.storage.store import MANIFEST, RERUNS, holds_run

if TYPE_CHECKING:
    from kanbansim.bots.loading import BotSpecs
    from kanbansim.simulation.match import Match
    from kanbansim.storage.calibration import Calibration
    from kanbansim.storage.tracing import TracedTable


class StoredRun:
    """The tables of a run's folder, as they were when it was opened. Only listed chunks are read, so they agree."""

    def __init__(self, folder: Location, verify: bool = True) -> None:
        self.path = settled(folder)
        self.label = shortened(self.path)
        self.manifest = read_manifest(self.path)
        self._unfinished_reruns = [name for name in self.manifest.reruns if not _is_finished(self.path / RERUNS / name)]
        self._verified: dict[tuple[int, str], tuple[int, ...] | None] = {}  # each file's stamp when it was last checked
        if verify:
            for series in self.manifest.series.values():
                for chunk in series.chunks:
                    self.verify(chunk)
            self._check_rows_fit_manifest()

    def verify(self, chunk: Chunk, *tables: str) -> None:
        """Check a chunk's files against their checksums, unless they are untouched since the last time."""
        for table in tables or chunk.sha256:
            path, key = chunk.path(self.path, table), (chunk.first, table)
            stamp = _stamp(path)
            if stamp is not None and stamp == self._verified.get(key):
                continue
            problem = chunk.damage(self.path, [table])
            if problem and key in self._verified:
                raise BadInput(f"{path} has changed or gone since the run was opened; load the run again")
            if problem:
                raise BadInput(f"{problem}; run the same command with --resume to make it again")
            self._verified[key] = stamp

    def _check_rows_fit_manifest(self) -> None:
        """Checksums vouch for the files, but not for what run.json says of them."""
        manifest = self.manifest
        for chunk in manifest.chunks[:1]:
            numbers = range(chunk.first, chunk.first + min(chunk.games, len(manifest.seatings)))
            names, games, players = self.bot_names, self.read(chunk, "games"), self.read(chunk, "players")
            seated = [names[bot] for game in numbers for bot in manifest.seatings[game % len(manifest.seatings)]]
            tiles = manifest.rules.get("final_goals")  # as stored, since the whole rule set is slow to load
            deals = [game // manifest.games_a_deal for game in numbers]
            fits = {
                "players": len(players) == len(games) * manifest.players,
                "bots": players["bot"][: len(seated)].to_list() == seated,
                "deals": games["deal"][: len(numbers)].to_list() == deals or "start" in manifest.details,
                "Final Goals": not isinstance(tiles, dict) or set(games["final_goal"].unique()) <= set(tiles),
                "seed or rules": manifest.checksum in (None, checksum_of(manifest.seed, manifest.rules)),
            }
            if wrong := [what for what, fit in fits.items() if not fit]:
                raise BadInput(f"{self.path / MANIFEST}: damaged: its {wrong[0]} are not those of its games")

    @property
    def games(self) -> pl.LazyFrame:
        """A row for each game."""
        return self.scan("games")

    @property
    def players(self) -> pl.LazyFrame:
        """A row for each seat of each game."""
        return self.scan("players")

    @property
    def game_count(self) -> int:
        return self.manifest.played

    @property
    def player_count(self) -> int:
        return self.manifest.players

    @property
    def partial(self) -> bool:
        """Whether it was stopped before all its games were played, with those of its experiments and reruns."""
        return self.manifest.partial or bool(self._unfinished_reruns)

    @property
    def shortfall(self) -> str:
        """What a partial run has or lacks, as the end of a sentence."""
        manifest = self.manifest
        if self.game_count < manifest.games:
            return f"has {self.game_count:,} of {manifest.games:,} games"
        lacking = [f"the experiment {name}" for name, each in manifest.experiments.items() if each.played < each.games]
        lacking += [f"the rerun {name}" for name in self._unfinished_reruns]
        return f"has not finished {listing(lacking) if lacking else 'its experiments and reruns'}"

    @cached_property
    def rule_set(self) -> RuleSet:
        return stored_rules(self.path, self.manifest).at(self.manifest.players)

    @property
    def bot_names(self) -> list[str]:
        return [bot["name"] for bot in self.manifest.bots]

    @property
    def member_names(self) -> list[str]:
        """The names of the bots that played as a panel."""
        return self.bot_names[: self.manifest.members]

    @cached_property
    def panel(self) -> Panel | None:
        return Panel.of(self.member_names, self.manifest.seatings, self.manifest.games_a_deal)

    @property
    def summary(self) -> str:
        played = f"{amount(self.game_count, 'game')} of {amount(self.player_count, 'player')}"
        return f"{played}, by {in_words(self.bot_names, self.member_names)}, from seed {self.manifest.seed}"

    @property
    def stored_cautions(self) -> list[str]:
        """What whoever reads its figures should know first, as far as its manifest tells."""
        deal, found = self.rule_set.deal, list(self.manifest.cautions)
        if self.player_count == 1:
            found.append(SOLO_SOURCE)
        if self.panel:
            found += self.panel.cautions
        if self.partial:
            found.append(f"This run is partial: it was stopped early, and {self.shortfall}.")
        if deal.final_goal != "any":
            found.append(
                f"Final Goal {deal.final_goal} was put into {deal.final_goal_percent}% of the games, so figures "
                "over all games lean on it."
            )
        return found

    def scan(self, table: str, games: range | None = None) -> pl.LazyFrame:
        """Any table, such as `awards`, `days`, `moves` or `experiments/awards`: whole, or for a range of games."""
        if table in TRACED:
            return self.traced(table, games).lazy()
        rows = self._scan_files(MOVES if table == STORED_MOVES else table)
        if games is None:
            return rows
        games, number = _checked_range(games), "game" if "game" in rows.collect_schema() else "deal"
        return rows.filter(pl.col(number).is_between(games.start, games.stop, closed="left"))

    def traced(
        self, table: str, games: range | None = None, workers: int | None = None, calibrated: bool = True
    ) -> "TracedTable":
        from kanbansim.storage.start import Start
        from kanbansim.storage.tracing import TracedTable

        if Start.of(self.path, self.manifest).position:
            raise BadInput(f"{self.path}: began from a position, so it has no table of {table}; use `replay`")
        check_polars_works()
        self._series(MOVES)
        games = range(MOST_GAMES) if games is None else _checked_range(games)
        for chunk in self.manifest.chunks_with(games):
            self.verify(chunk, "games", "players", MOVES)
        calibration = partial(getattr, self, "calibration") if calibrated else None
        return TracedTable(self.path, self.manifest, self.rule_set, self.read, table, games, workers, calibration)

    @cached_property
    def calibration(self) -> "Calibration":
        """Of the win chances in `days`."""
        from kanbansim.storage.calibration import COLUMNS, FITTED_GAMES, Calibration, doubt_about, games_needed

        plain, needed = Calibration(self.rule_set, self.player_count, self.bot_names), games_needed(len(self.bot_names))
        first = self.traced(DAYS, range(FITTED_GAMES), calibrated=False)
        if first.game_count >= needed:
            return plain.fitted(pl.concat(first.batches(COLUMNS)))
        bots = as_one(self.bot_names, self.panel.members if self.panel else ())
        if doubt := doubt_about(self.rule_set, self.player_count, bots):
            reason = (
                f"The win chance is left out, since {doubt}, and it takes a run of {needed} games to allow for that."
            )
            warnings.warn(f"{self.path}: {reason}", stacklevel=1)
            return replace(plain, withheld=reason)
        return plain

    def _scan_files(self, table: str) -> pl.LazyFrame:
        check_polars_works()
        series = self._series(table)
        if not series.chunks:
            return pl.LazyFrame(schema={name: getattr(pl, kind) for name, kind in series.columns[table].items()})
        for chunk in series.chunks:
            self.verify(chunk, table)
        paths = [chunk.path(self.path, table) for chunk in series.chunks]
        return pl.scan_parquet(paths, glob=False, hive_partitioning=False)

    def chunks(self, *tables: str) -> Iterator[list[pl.DataFrame]]:
        """These tables a chunk at a time, which bounds the memory that an analysis takes."""
        for chunk in [self._series(table) for table in tables][0].chunks:  # noqa: RUF015 - each name is checked
            yield [self.read(chunk, table) for table in tables]

    def read(self, chunk: Chunk, table: str) -> pl.DataFrame:
        self.verify(chunk, table)
        series = self.manifest if table in self.manifest.columns else self._series(table)
        return read_rows(self.path, series, chunk, table)

    def match(self, bots: "BotSpecs | None" = None) -> "Match":
        """What was played. A user's function must be given again in `bots`: a run is data, and never runs code."""
        from kanbansim.bots.loading import load_bots, restore_bot
        from kanbansim.simulation.match import Match

        manifest = self.manifest
        given = {bot.name: bot for bot in load_bots(bots, manifest.players)} if bots is not None else {}
        for bot in manifest.bots:
            if bot["name"] not in given and ("function" in bot or bot.get("kind") == "function"):
                raise BadInput(
                    f"{self.path}: the bot {bot['name']!r} is a user's function, and a run never runs code by itself. "
                    f"If you trust it, pass it again as bots=, or as --bots FILE.py:{bot['name']}"
                )
        try:
            restored = tuple(given.get(bot["name"]) or restore_bot(bot) for bot in manifest.bots)
        except ValidationError as error:
            first = error.errors()[0]
            raise BadInput(f"{self.path / MANIFEST}: damaged: bots: {first['loc'][0]}: {first['msg']}") from None
        seatings = tuple(map(tuple, manifest.seatings))
        return Match(
            self.rule_set, manifest.players, restored, seatings, manifest.games_a_deal, manifest.seed, manifest.members
        )

    def _series(self, table: str) -> Series:
        manifest = self.manifest
        if table == MOVES and (MOVES not in manifest.columns or any(MOVES not in c.sha256 for c in manifest.chunks)):
            raise BadInput(f"{self.path}: has games that were stored in format 1, which kept no moves")
        tables = dict.fromkeys((*TABLES, MOVES), self.manifest.series[None])
        tables |= {experiment_table(name): series for name, series in manifest.experiments.items()}
        if table not in tables:
            raise BadInput(f"{self.path}: {unknown('table', table, dict.fromkeys([*tables, *TRACED, STORED_MOVES]))}")
        return tables[table]


def _checked_range(games: object) -> range:
    if not isinstance(games, range) or games.step != 1 or games.start < 0:
        raise BadInput(f"games should be a range of game numbers such as range(100, 200), not {games!r:.60}")
    return range(min(games.start, MOST_GAMES), min(max(games.start, games.stop), MOST_GAMES))


def stored_rules(folder: Path, manifest: Manifest) -> RuleSet:
    try:
        return _rules_from(json.dumps(manifest.rules))
    except BadInput as error:
        raise BadInput(f"{folder / MANIFEST}: damaged: {error}") from None


@lru_cache(maxsize=32)
def _rules_from(text: str) -> RuleSet:
    """Checking a whole rule set takes longer than opening a small run, and many runs share theirs."""
    return load_rules(json.loads(text))


def read_rows(folder: Path, series: Series, chunk: Chunk, table: str) -> pl.DataFrame:
    """The rows of one file, which is refused unless it has the columns and games that the manifest says."""
    check_polars_works()
    path = chunk.path(folder, table)
    try:
        rows = pl.read_parquet(path, glob=False, hive_partitioning=False)
    except pl.exceptions.PolarsError as error:
        raise BadInput(f"{path}: damaged: {error!s:.100}") from None
    fits = {name: str(kind) for name, kind in rows.schema.items()} == series.columns[table]
    if fits and table in ("games", MOVES):
        fits = rows["game"].equals(pl.int_range(chunk.first, chunk.stop, eager=True))
    if not fits:
        raise BadInput(f"{path}: has other columns or games than {MANIFEST} says")
    return rows


def _is_finished(folder: Path) -> bool:
    return holds_run(folder) and not read_manifest(folder).partial


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
