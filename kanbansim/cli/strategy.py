"""strategy."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_path, print_result


@click.command(cls=options.InOrder)
@options.games("How many ordinary games to play. The experiments add 33 times as much work. Default: 12,000.")
@options.out()
@options.bots("Who plays: names, bot files or FILE.py:NAME. A short list is repeated. Default: panel.")
@options.playing
@options.together(options.no_retune, options.fixed_seats, options.margin, options.resume, options.as_json)
def strategy(as_json: bool, **chosen: Any) -> None:
    """Write a player's guide: what wins, and what everything is worth."""
    from kanbansim.api.results import Result

    guide = kanbansim.strategy(**options.given(chosen))
    print_result(Result.of(guide.report, guide.page, **guide.document), as_json, "Guide")
    if not as_json:
        print_path("Crib", guide.crib)
