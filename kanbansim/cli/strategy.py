"""strategy and export."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_path


@click.command()
@click.argument("folder", metavar="DIR")
@options.out("The folder for days.parquet and moves.parquet. Default: a fresh one under runs/.")
@click.option("--table", "tables", multiple=True, metavar="days|moves", help="Only this one. Default: both.")
@click.option("--first", type=options.COUNT, metavar="GAME", help="The first game to write. Default: 0.")
@options.games("The most games to write. Default: all.")
@click.option("--workers", type=options.COUNT, metavar="N", help="Default: the usable cores.")
@options.as_json
def export(folder: str, as_json: bool, **chosen: Any) -> None:
    """Write a run's tables by day and by move as Parquet."""
    paths = kanbansim.export(folder, **options.given(chosen))
    if as_json:
        print_json({name: str(path) for name, path in paths.items()})
        return
    for name, path in paths.items():
        print_path(name.capitalize(), path)
