"""balance, simulate, report, replay and export."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import (
    print_json,
    print_path,
    print_result,
    print_table,
    print_text,
    print_texts,
)

if TYPE_CHECKING:
    from kanbansim.api.run import Run


@click.command(cls=options.InOrder)
@options.games("How many games to play. The experiments grow with it. Default: 30,000 for the panel.")
@options.out()
@click.option(
    "--thorough",
    is_flag=True,
    help="Run every experiment, and repeat the run with other bots and other readings of the rules.",
)
@click.option(
    "--focus",
    metavar="ITEM",
    help="Spend the games on one item: final_goals.N, awards.KIND, seats, final_goals, awards, openings or garages.",
)
@click.option(
    "--precision",
    multiple=True,
    metavar="KIND=SIZE",
    help="Play until this precise: win_share=0.2 means within 0.2 points, and pp=0.1 within 0.1 PP.",
)
@options.judging_bots
@options.playing
@options.together(options.no_retune, options.fixed_seats, options.margin, options.resume, options.as_json)
def balance(as_json: bool, **chosen: Any) -> None:
    """Play games and experiments, and report what is unbalanced."""
    run = kanbansim.balance(**options.given(chosen))
    _print_report(run, run.path / "report.html", as_json)


@click.command(cls=options.InOrder)
@options.games("How many games to play. Default: 10,000.")
@options.out()
@options.bots()
@options.playing
@options.together(options.fixed_seats, options.resume, options.as_json)
def simulate(as_json: bool, **chosen: Any) -> None:
    """Play games, and store them as Parquet tables."""
    from kanbansim.measures.evidence import RunEvidence

    run = kanbansim.simulate(**options.given(chosen))
    report = replace(run.report, evidence=RunEvidence(run, ("games", "players")))  # the other tables take time to read
    tables = {name: report.table(name) for name in ("seats", "bots", "seats_by_bot", "solo_wins", "solo_ranks")}
    if as_json:
        print_json(run.document | {name: table.records for name, table in tables.items()})
        return
    print_texts(run.summary, *run.cautions)
    for name in ("seats_by_bot", "solo_wins", "solo_ranks"):
        print_table(tables[name])
    print_table(tables["bots"], "bot", "win_share", "pp", "n")
    print_path("\nRun", run.path)


@click.command()
@click.argument("folder", metavar="DIR")
@options.out("The page to write. Default: DIR/report.html.")
@options.together(options.margin, options.as_json)
def report(folder: str, out: str | None, margin: tuple[str, ...], as_json: bool) -> None:
    """Write the balance report of a stored run."""
    run = kanbansim.Run(folder, margin)
    _print_report(run, kanbansim.report(run, out), as_json)


def _print_report(run: "Run", path: Path, as_json: bool) -> None:
    from kanbansim.api.results import Result

    result = Result.of(run.report, path, **run.document)
    print_result(result, as_json)
    if not as_json and result.document["left_out"]:
        print_text(result.document["left_out"])


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("game", type=options.COUNT)
@click.option("--format", type=click.Choice(["text", "jsonl", "html"]), default="text", show_default=True)
@options.out("Write to this file, not to stdout.")
@click.option(
    "--bots", metavar="FILE.py:NAME,...", help="Your own bots that played. Only old runs, of format 1, need them."
)
def replay(folder: str, game: int, format: str, out: str | None, bots: str | None) -> None:
    """Play one stored game again, move by move."""
    text = kanbansim.replay(folder, game, format, out=out, bots=bots)
    if out is None:
        click.echo(text, nl=False)
    else:
        print_path("Replay", out)


@click.command()
@click.argument("folder", metavar="DIR")
@options.out("The folder for days.parquet and moves.parquet. Default: a fresh one under runs/.")
@click.option("--table", "tables", multiple=True, metavar="days|moves", help="Write only this table. Default: both.")
@options.count("--first", "The first game to write. Default: 0.", "GAME")
@options.games("The most games to write. Default: all.")
@options.workers
@options.as_json
def export(folder: str, as_json: bool, **chosen: Any) -> None:
    """Write a run's tables by day and by move as Parquet."""
    paths = kanbansim.export(folder, **options.given(chosen))
    if as_json:
        print_json({name: str(path) for name, path in paths.items()})
        return
    for name, path in paths.items():
        print_path(name.capitalize(), path)
