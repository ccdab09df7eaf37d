"""play and serve."""

import contextlib
import json
import sys
from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json


@click.command(cls=options.InOrder)
@options.count("--seat", "The seat that you take. Default: 1.")
@options.count("--players", "How many play, counting you. 1 is the solo game. Default: 4.")
@options.bots("Your rivals, in the order of their seats. A short list is repeated. Default: learned.")
@options.count("--seed", "The same seed gives the same deal. Default: a new deal.", "S")
@options.rule_set
@click.option("--start", metavar="DIR|POSITION.json", help="Take up a stored game, or play on from a position.")
@options.count("--game", "Which of the games in --start, from 0.")
@options.count("--day", "Take it up at your seat's first choice on this day.")
@options.count("--decision", "Or just before this decision, counted from 0 as in a replay.")
@options.out()
@click.option("--resume", is_flag=True, help="Go on with the game in --out, or with your last unfinished one.")
@options.workers
@click.option("--json", "as_json", is_flag=True, help="Show the game on stderr, and print how it stands as JSON.")
def play(as_json: bool, **chosen: Any) -> None:
    """Play a game yourself, against bots or solo."""
    with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
        run = kanbansim.play(**options.given(chosen))
    if as_json:
        scores = None if run.partial else run.players.collect()["pp"].to_list()
        print_json(run.document | {"seat": run.manifest.persons_seat, "over": not run.partial, "scores": scores})


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@options.count("--port", "The port to listen on. Default: a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.games("How many times, at most, bots finish the game from a plan to judge it. Default: as in review.")
@options.workers
@click.option("--json", "as_json", is_flag=True, help="Print the address as a JSON document, on one line.")
def serve(as_json: bool, **chosen: Any) -> None:
    """Play, study and set up positions on a board in your browser.

    DIR holds the games, and is runs/ by default.
    """

    def announce(address: str) -> None:
        click.echo(json.dumps({"address": address}) if as_json else address)
        click.echo("Open that address in a browser on this machine. Ctrl-C stops, and every move is saved.", err=True)

    kanbansim.serve(**options.given(chosen), announce=announce)
