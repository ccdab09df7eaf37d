from collections.abc import Iterable
from pathlib import Path

import pyarrow.parquet as pq

from kanbansim.errors import BadInput, unknown
from kanbansim.paths import Location, settled
from kanbansim.rules.numbers import whole_number
from kanbansim.simulation.columns import MOST_GAMES, TRACED
from kanbansim.simulation.progress import progress, say
from kanbansim.simulation.workers import MOST_WORKERS
from kanbansim.storage import store
from kanbansim.storage.files import check_free, make_folder, writing_whole
from kanbansim.storage.stored import StoredRun
from kanbansim.storage.tracing import TracedTable


def export(
    run: StoredRun | Location,
    out: Location | None = None,
    *,
    tables: str | Iterable[str] = TRACED,
    first: int = 0,
    games: int | None = None,
    workers: int | None = None,
) -> dict[str, Path]:
    """Write a run's `days` and `moves` into a folder, as one Parquet file each. It returns their paths by table."""
    names = list(dict.fromkeys([tables] if isinstance(tables, str) else tables))
    if wrong := [name for name in names if name not in TRACED]:
        raise BadInput(f"--table: {unknown('table', wrong[0], TRACED)}. A run's other tables are Parquet already")
    run = run if isinstance(run, StoredRun) else StoredRun(run, verify=False)
    if not run.game_count:
        raise BadInput(f"{run.path}: was stopped before any games were stored; --resume continues it")
    first = whole_number("--first", first, 0, run.manifest.chunks[-1].stop - 1)
    numbers = range(first, first + (MOST_GAMES if games is None else whole_number("--games", games, 1, MOST_GAMES)))
    workers = None if workers is None else whole_number("--workers", workers, 1, MOST_WORKERS)
    folder = None if out is None else settled(out)
    if folder is not None:
        for name in names:
            check_free(folder / f"{name}.parquet")
    traced = {name: run.traced(name, numbers, workers) for name in names}
    if run.game_count < run.manifest.games:
        say(f"{run.label} is partial: it {run.shortfall}.")
    folder = folder or store.fresh_folder(settled(store.RUNS))
    make_folder(folder)
    return {name: _write(table, folder / f"{name}.parquet") for name, table in traced.items()}


def _write(table: TracedTable, path: Path) -> Path:
    """A row group for each batch of games, so that memory stays flat and a reader can skip games."""
    check_free(path)
    with (
        progress(f"Writing {path.name}", table.game_count) as advance,
        writing_whole(path) as file,
        pq.ParquetWriter(file, table.schema.to_frame().to_arrow().schema, compression="zstd") as writer,
    ):
        for rows in table.batches(advance=advance):
            writer.write_table(rows.to_arrow())
    return path
