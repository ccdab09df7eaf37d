"""review and advise."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_path, print_table, print_text, print_texts

_MISTAKES_SHOWN = 5

_judging = options.together(
    options.games("How many times, at most, bots finish the game from a move to judge it. Default: 800."),
    options.bots("The bots that finish those games. Default: learned:noise=1."),
    options.count("--seed", "The same seed gives the same result. Default: 0.", "S"),
    options.workers,
    options.scheduler,
    options.as_json,
)


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("game", type=options.COUNT, required=False)
@options.count("--seat", "Review only this seat. Default: every seat.")
@options.out("The page to write. Default: DIR/review-GAME.html.")
@_judging
def review(folder: str, as_json: bool, **chosen: Any) -> None:
    """Find the mistakes in a stored game, and what each cost."""
    from kanbansim.api.coaching import ReviewResult
    from kanbansim.reports.review.tables import mistake_lines

    result = kanbansim.review(folder, **options.given(chosen))
    if as_json:
        print_json(result.document)
        return
    assert isinstance(result, ReviewResult)
    print_texts(f"{result.summary}.", *result.notes, "", *result.losses)
    mistakes = result.document["mistakes"]
    for number, row in enumerate(mistakes[:_MISTAKES_SHOWN], 1):
        heading, *lines = mistake_lines(row)
        click.echo(f"\n{number}. {heading}")
        for line in lines:
            print_text(f"   {line}", " " * 11)
    click.echo(f"\nThe page has the other {len(mistakes) - _MISTAKES_SHOWN}." * (len(mistakes) > _MISTAKES_SHOWN))
    print_path("Review", result.path)


@click.command(cls=options.InOrder)
@click.argument("position", metavar="POSITION.json")
@options.rule_set
@_judging
def advise(as_json: bool, **chosen: Any) -> None:
    """Rank the moves of a position, such as one from your own table."""
    result = kanbansim.advise(**options.given(chosen))
    if as_json:
        print_json(result.document)
        return
    print_texts(f"{result.summary}.", *result.notes)
    moves = result.tables["moves"]
    print_table(moves, "action", "loss_pp", "verdict", "win_chance")
    click.echo()
    print_text(moves.note)
