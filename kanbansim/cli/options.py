"""Options that several commands share.

One left out is not passed on, so each default stands once, in the Python call.
"""

from collections.abc import Callable
from typing import Any

import click

from kanbansim.rules.numbers import count_in

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _Count(click.ParamType):
    """A whole number as people type it: 1000000, 1,000,000, 1e6 or 1M. The Python call checks its range."""

    name = "count"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return count_in(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)


COUNT = _Count()


class InOrder(click.Command):
    """Keeps the order of --rules and --set, which click would collect apart."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        typed = [option.name for option in self.make_parser(context).parse_args(list(arguments))[2]]
        remaining = super().parse_args(context, arguments)
        chosen = context.params
        if "rules" in typed and "set" in typed:
            from kanbansim.rules.loading import Setting

            values = {"rules": iter(chosen["rules"]), "set": map(Setting, chosen["set"])}
            up_to_last_rules = typed[: len(typed) - typed[::-1].index("rules")]
            chosen["rules"] = tuple(next(values[name]) for name in up_to_last_rules if name in values)
            chosen["set"] = tuple(map(str, values["set"]))
        return remaining


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None and value != ()}


def count(flag: str, meaning: str, metavar: str = "N") -> Decorator:
    return click.option(flag, type=COUNT, metavar=metavar, help=meaning)


def games(meaning: str) -> Decorator:
    return count("--games", meaning)


def out(meaning: str = "A new or empty folder for the results. Default: one under runs/.") -> Decorator:
    return click.option("--out", metavar="PATH", help=meaning)


def bots(
    meaning: str = "Who plays: names, bot files or FILE.py:NAME. A short list is repeated. Default: heuristic.",
) -> Decorator:
    return click.option("--bots", metavar="A,B,...", help=meaning)


def metrics(meaning: str) -> Decorator:
    help = f"{meaning}. Can be repeated, and * matches any text."
    return click.option("--metric", "metrics", multiple=True, metavar="NAME", help=help)


judging_bots = bots(
    "Who plays: names, bot files or FILE.py:NAME. Default: panel, which is different learned bots at each table. "
    "In the solo game, heuristic."
)
rule_set = together(
    click.option("--rules", multiple=True, metavar="NAME|FILE", help="A variant to apply. Can be repeated."),
    click.option(
        "--set", multiple=True, metavar="KEY=VALUE", help="One value of the rules to change. Can be repeated."
    ),
)
workers = count("--workers", "How many cores to use. Default: all.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
playing_at_any_count = together(
    count("--seed", "The same seed gives the same games. Default: 0.", "S"),
    rule_set,
    workers,
    scheduler,
)
playing = together(count("--players", "From 1 to 4. Default: 4."), playing_at_any_count)
fixed_seats = click.option("--fixed-seats", is_flag=True, help="Keep the bots in the seats in which you list them.")
no_retune = click.option(
    "--no-retune", "retune", flag_value=False, default=None, help="Do not let learned bots practise house rules first."
)
retune = click.option(
    "--retune/--no-retune",
    default=None,
    help="Let every bot adapt to the rules first, or none. Default: learned bots practise if that helps them.",
)
resume = click.option("--resume", is_flag=True, help="Continue what was begun with the same --out.")
margin = click.option(
    "--margin",
    multiple=True,
    metavar="KIND=SIZE",
    help="The least difference that matters to you. Shares are in percentage points. "
    "Default: win_share=2,pp=0.5,score=2,rate=2,days=0.25.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON document.")
