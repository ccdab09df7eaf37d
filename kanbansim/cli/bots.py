"""tournament, train and tune."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_result


@click.command(cls=options.InOrder)
@options.bots("The bots to rate: two or more names, bot files or FILE.py:NAME.")
@options.games("Games in all, rounded up to whole deals. Default: 20,000, or fewer for slow bots.")
@options.out()
@options.together(options.playing, options.resume, options.as_json)
def tournament(as_json: bool, **chosen: Any) -> None:
    """Rate bots, by playing each in every seat of the same deals."""
    print_result(kanbansim.tournament(**options.given(chosen)), as_json)


@click.command(cls=options.InOrder)
@click.option("--out", metavar="BOT.toml", required=True, help="The bot file to write. Its network goes beside it.")
@click.option("--start", metavar="BOT|none", help="The learned bot to start from. Default: learned.")
@click.option("--against", metavar="BOT", help="Play only against this bot, to look for a weakness in it.")
@options.bots("Opponents for half of the games. Default: it plays only itself.")
@options.games("How many games to practise. Default: 50,000.")
@click.option("--players", metavar="N,N,...", help="1, or one or more counts from 2 to 4. Default: 4.")
@click.option("--variety", metavar="SHARE", help="The share of games with random house rules, such as 20%.")
@options.count("--test-games", "Games against each opponent in the final test. Default: 4,000.")
@options.together(options.playing_at_any_count, options.resume, options.as_json)
def train(as_json: bool, **chosen: Any) -> None:
    """Train a learned bot by letting it practise under your rules."""
    print_result(kanbansim.train(**options.given(chosen)), as_json, "Bot")


@click.command(cls=options.InOrder)
@click.option("--out", metavar="BOT.toml", required=True, help="The bot file to write.")
@click.option("--start", metavar="BOT", help="The bot to start from. Default: heuristic.")
@options.bots(
    "Opponents to draw from, where `self` is another candidate. Default: two in three are self, and the rest "
    "heuristic and its styles."
)
@options.count("--generations", "How many rounds of candidates to try. Default: 60.")
@options.count("--population", "Candidates in a generation. Default: 64.")
@options.games("Games in each generation. Default: 4,000.")
@click.option("--step", metavar="SIZE", help="How far the first candidates stray from --start. Default: 0.2.")
@options.count("--test-games", "Games in the final test, on fresh deals. Default: 20,000.")
@options.together(options.playing, options.resume, options.as_json)
def tune(as_json: bool, **chosen: Any) -> None:
    """Fit a heuristic bot's weights to a rule set."""
    print_result(kanbansim.tune(**options.given(chosen)), as_json, "Bot")
