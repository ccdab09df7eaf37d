"""strategy."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_path, print_table, print_text, print_texts


@click.command(cls=options.InOrder)
@options.games("How many ordinary games to play. The experiments add 28 times as much work. Default: 12,000.")
@options.out()
@options.bots("Who plays: names, bot files or FILE.py:NAME. A short list is repeated. Default: panel.")
@options.playing
@options.together(options.fixed_seats, options.margin, options.resume, options.as_json)
def strategy(as_json: bool, **chosen: Any) -> None:
    """Write a player's guide: what wins, and what everything is worth."""
    guide = kanbansim.strategy(**options.given(chosen))
    if as_json:
        print_json(guide.document)
        return
    print_texts(guide.summary, *guide.cautions)
    print_table(guide.contents.price_list)
    click.echo("\nIn brief")
    for number, claim in enumerate(guide.contents.headlines, 1):
        print_text(f"{number:2}. [{claim.basis}] {claim.text}", "    ")
    print_path("\nGuide", guide.page)
    print_path("Crib", guide.crib)
