"""rebalance."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_path, print_result


class _WithManyKeys(options.InOrder):
    """Lets one --vary take several keys, which click cannot."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        spelled: list[str] = []
        for word in arguments:
            follows_a_key = spelled[-2:-1] == ["--vary"] or "".join(spelled[-1:]).startswith("--vary=")
            spelled += ["--vary", word] if follows_a_key and not word.startswith("-") else [word]
        return super().parse_args(context, spelled)


@click.command(cls=_WithManyKeys)
@click.option(
    "--out", metavar="FIX.toml", required=True, help="The variant to write. Its page and errata go beside it."
)
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY...",
    help="The keys of the rules that may change. * matches any text, and KEY=LOW..HIGH keeps a value in a range. "
    "Default: final_goals awards, and effects if powers are dealt.",
)
@options.count("--most-edits", "Make at most this many edits. Default: as many as are worth making.")
@click.option("--suite", metavar="SUITE.toml", help="Aim at this suite's bounds, and not at the verdicts of balance.")
@click.option(
    "--players", metavar="N,N,...", help="The player counts that the fix must suit. Default: 2,3,4, or the suite's."
)
@options.games("Games that test the fix at each player count. The search grows in proportion. Default: 12,000.")
@options.retune
@options.bots("Who plays: names, bot files or FILE.py:NAME. Default: panel, or the suite's.")
@click.option("--resume", is_flag=True, help="Go on with a search that was stopped.")
@options.together(options.playing_at_any_count, options.margin, options.as_json)
def rebalance(as_json: bool, **chosen: Any) -> None:
    """Find the smallest edits that balance the game, and prove them."""
    result = kanbansim.rebalance(**options.given(chosen))
    print_result(result, as_json, "Variant")
    if not as_json:
        print_path("Report", result.document["report"])
        print_path("Errata", result.document["errata"])
