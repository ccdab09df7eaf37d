"""compare, sweep and check."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_result, print_text, print_texts

_STATUS = {"passed": 0, "failed": 1, "inconclusive": 3}
_PAGE = "Where the page goes: a folder or an .html file. Default: a new folder under runs/."


@click.command()
@click.argument("variants", metavar="VARIANT...", nargs=-1)
@click.option(
    "--baseline",
    multiple=True,
    metavar="RULES",
    help="What to compare with: a name, a file or a run's folder. Default: the printed game.",
)
@options.games("The most games for each rule set. Default: 38,400.")
@options.metrics("A measure to compare, in place of the main ones")
@options.out("A folder for the page and the runs, or an .html file for the page alone. Default: a new one under runs/.")
@options.judging_bots
@click.option("--players", metavar="N,N,...", help="One or more player counts, from 1 to 4. Default: 4.")
@options.playing_at_any_count
@options.together(options.retune, options.fixed_seats, options.margin, options.resume, options.as_json)
def compare(as_json: bool, **chosen: Any) -> None:
    """Say what variants do to the game, and whether to ship them.

    A VARIANT is a name, a file or a stored run's folder. --rules applies to the baseline and to every variant, and
    --set only to the variants.
    """
    print_result(kanbansim.compare(**options.given(chosen)), as_json)


# Unknown options are let through, so that a value may be negative.
@click.command(cls=options.InOrder, context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("values", metavar="VALUE...", nargs=-1, required=True)
@click.option(
    "--target", metavar="METRIC=VALUE", help="Estimate the value that gives this, such as win_share.seat_4=0.25."
)
@options.metrics("A measure to show")
@options.games("Games for each value. Default: 20,000.")
@options.out(_PAGE)
@options.judging_bots
@options.playing
@options.together(options.no_retune, options.fixed_seats, options.margin, options.as_json)
@click.pass_context
def sweep(context: click.Context, as_json: bool, **chosen: Any) -> None:
    """Try several values of one rule, and plot how the game responds."""
    for word in (chosen["key"], *chosen["values"]):
        if word.startswith("--"):
            known = [name for option in context.command.params for name in option.opts if name.startswith("--")]
            raise click.NoSuchOption(word, possibilities=known)
    print_result(kanbansim.sweep(**options.given(chosen)), as_json)


@click.command(cls=options.InOrder)
@click.argument("suite", metavar="SUITE.toml")
@click.option(
    "--update", is_flag=True, help="Store this run's figures as the baselines that later runs must stay near."
)
@click.option("--junit", metavar="FILE.xml", help="Also write the results as JUnit XML.")
@options.games("Games for each case, in place of the suite's number.")
@options.bots("Who plays, in place of the suite's bots.")
@options.together(options.playing, options.as_json)
def check(as_json: bool, **chosen: Any) -> int:
    """Check that the game's figures stay within a suite's bounds.

    Exits with 0 if all passed, 1 if any failed, and 3 if none failed but one is inconclusive.
    """
    result = kanbansim.check(**options.given(chosen))
    if as_json:
        print_json(result.document)
    else:
        for row in sorted(result.document["checks"], key=lambda row: row["verdict"]):
            if row["verdict"] != "passed":
                print_text(f"{row['verdict'].upper()} {row['case']}: {row['message']}", "    ")
        print_texts(*result.notes, result.summary)
    return _STATUS[result.document["verdict"]]
