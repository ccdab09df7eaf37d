"""rebalance."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_path, print_table, print_text, print_texts


class _WithManyKeys(options.InOrder):
    """Lets one --vary take several keys, which click cannot."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        spelled: list[str] = []
        for word in arguments:
            follows_a_key = spelled[-2:-1] == ["--vary"] or "".join(spelled[-1:]).startswith("--vary=")
            spelled += ["--vary", word] if follows_a_key and not word.startswith("-") else [word]
        return super().parse_args(context, spelled)


@click.command(cls=_WithManyKeys)
@click.option("--out", metavar="FIX.toml", required=True, help="The variant to write. Its page goes beside it.")
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY...",
    help="The keys of the rules that may change. * matches any text, and KEY=LOW..HIGH keeps a value in a range. "
    "Default: final_goals awards.",
)
@options.count("--most-edits", "Make at most this many edits. Default: as many as are worth making.")
@click.option("--suite", metavar="SUITE.toml", help="Aim at this suite's bounds, and not at the verdicts of balance.")
@click.option(
    "--players", metavar="N,N,...", help="The player counts that the fix must suit. Default: 2,3,4, or the suite's."
)
@options.games("Games that test the fix at each player count. The search grows in proportion. Default: 24,000.")
@options.retune
@options.bots("Who plays: names, bot files or FILE.py:NAME. Default: panel, or the suite's.")
@click.option("--resume", is_flag=True, help="Go on with a search that was stopped.")
@options.together(options.playing_at_any_count, options.margin, options.as_json)
def rebalance(as_json: bool, **chosen: Any) -> None:
    """Find the smallest edits that balance the game, and prove them."""
    result = kanbansim.rebalance(**options.given(chosen))
    if as_json:
        print_json(result.document)
        return
    print_texts(f"{result.summary}.", *result.notes)
    if edits := result.document["edits"]:
        click.echo(f"\n{result.tables['edits'].title}")
    for row in edits:
        left = "" if row["shortfall"] is None else f" (shortfall {row['shortfall']:.1f})"
        print_text(f"{row['edit']:2}. {row['what']}: {row['was']} -> {row['now']}{left}", "    ")
    if edits:
        start = result.document["before"]["shortfall"]
        print_text(f"The shortfall is how far the rules are from the aim. It began at {start:.1f}.")
    print_table(result.tables["aims"], "table", "aim", *["before"] * bool(edits), "verdict", "retuned")
    print_path("\nVariant", result.path)
    print_path("Report", result.document["report"])
