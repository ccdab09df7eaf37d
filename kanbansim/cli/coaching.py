"""review and advise."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_path, print_table, print_text, print_texts
from kanbansim.rules.numbers import count_in

_judging = options.together(
    options.games("How many times, at most, bots finish the game from a plan to judge it. Default: 800."),
    options.bots("The bots that finish those games. Default: learned:noise=1."),
    options.count("--seed", "The same seed gives the same result. Default: 0.", "S"),
    options.workers,
    options.scheduler,
    options.as_json,
)


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("game", metavar="[GAME|DIR]...", nargs=-1)
@options.count("--seat", "Review only this seat. Default: every seat, or across several games of `play`, yours.")
@options.out("The page to write. Default: DIR/review-GAME.html.")
@_judging
def review(folder: str, game: tuple[str, ...], as_json: bool, **chosen: Any) -> None:
    """Find the bad turns of stored games, what each cost, and why.

    A number is a game of the folder before it. With several games, it finds the habits that cost most.
    """
    folders: list[tuple[str, list[int]]] = [(folder, [])]
    for word in game:
        try:
            folders[-1][1].append(count_in(word))
        except ValueError:
            folders.append((word, []))
    games: list[Any] = []
    for each, numbers in folders:
        games += [(each, number) for number in numbers] if numbers else [each]
    result = kanbansim.review(games, **options.given(chosen))
    if as_json:
        print_json(result.document)
        return
    print_texts(f"{result.summary}.", *result.notes)
    for number, finding in enumerate(result.headlines, 1):
        print_text("")
        print_text(f"{number}. [{finding.verdict}] {finding.text}", " " * 3)
        for line in finding.support.splitlines():
            print_text(f"   {line}", " " * 5)
    for table, columns in result.printed:
        print_table(table, *columns)
    print_path("\nReview", result.path)


@click.command(cls=options.InOrder)
@click.argument("position", metavar="POSITION.json")
@options.rule_set
@_judging
def advise(as_json: bool, **chosen: Any) -> None:
    """Rank the plans of a position, such as one from your own table."""
    from kanbansim.api.coaching import AdviceResult
    from kanbansim.reports.review.advice import plan_lines, remarks_on

    result = kanbansim.advise(**options.given(chosen))
    if as_json:
        print_json(result.document)
        return
    assert isinstance(result, AdviceResult)
    print_texts(f"{result.summary}.", *result.notes)
    for number, ranked in enumerate(result.plans, 1):
        click.echo()
        print_text(f"Plan {number}: {ranked.plan.words}", " " * 8)
        for line in plan_lines(ranked):
            print_text(f"   {line}", " " * 3)
    print_texts("", " ".join([result.tables["plans"].note, *remarks_on(result.plans)]))
