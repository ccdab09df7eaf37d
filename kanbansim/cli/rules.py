"""rules list, show, check, vocabulary and schema."""

from typing import Any

import click

import kanbansim
from kanbansim.cli import options
from kanbansim.cli.printing import print_json, print_text, print_texts
from kanbansim.rules.limits import MAX_PLAYERS

_variants = click.argument("variants", metavar="[NAME|FILE]...", nargs=-1)


@click.group()
def rules() -> None:
    """Show the rules, and check that a variant is valid."""


@rules.command("list")
@options.as_json
def list_variants(as_json: bool) -> None:
    """List the built-in rule sets."""
    variants = kanbansim.rules.list()
    if as_json:
        print_json({"variants": variants})
        return
    for variant in variants:
        print_text(f"{variant['rules']:16}{variant['description']}", " " * 16)


@rules.command(cls=options.InOrder)
@_variants
@click.option("--diff", is_flag=True, help="Show only what differs from the printed game.")
@options.together(options.rule_set, options.as_json)
def show(variants: tuple[str, ...], rules: tuple[str, ...], set: tuple[str, ...], diff: bool, as_json: bool) -> None:
    """Print a rule set as TOML, with how sure each value is."""
    import tomllib

    text = kanbansim.rules.show([*variants, *rules], set, diff)
    if as_json:
        print_json(tomllib.loads(text))
    else:
        click.echo(text, nl=False)


@rules.command(cls=options.InOrder)
@_variants
@options.together(options.rule_set, options.as_json)
def check(variants: tuple[str, ...], rules: tuple[str, ...], set: tuple[str, ...], as_json: bool) -> None:
    """Check that variants are valid, each on top of those before it."""
    result = kanbansim.rules.check([*variants, *rules], set)
    if as_json:
        print_json(result)
    else:
        counts = result["players"]
        only = "" if len(counts) == MAX_PLAYERS else f" for a player count of {' or '.join(map(str, counts))}"
        print_text(f"{result['name']}: valid{only}. It changes {', '.join(result['changes']) or 'nothing'}.")


@rules.command()
@options.as_json
def vocabulary(as_json: bool) -> None:
    """List what tiles and effects can ask for and pay."""
    words = kanbansim.rules.vocabulary()
    if as_json:
        print_json(words)
        return

    def with_filters(word: dict[str, Any]) -> str:
        return word["means"] + (f"; by {' and '.join(word['filters'])}" if word["filters"] else "")

    sections = {
        "Counts": [(each["count"], with_filters(each)) for each in words["counts"]],
        "Filters, each a name or a list": [(name, ", ".join(values)) for name, values in words["filters"].items()],
        "Gains": [(each["gain"], each["means"]) for each in words["gains"]],
        "Achievements": [(each["keys"], each["means"]) for each in words["achievements"]],
        "Effects": [(each["keys"], each["means"]) for each in words["effects"]],
        "Events, for an effect's when": [(each["event"], with_filters(each)) for each in words["events"]],
        "Options that the printed game does not use": [(each["key"], each["means"]) for each in words["options"]],
    }
    for heading, entries in sections.items():
        click.echo(heading)
        for name, meaning in entries:
            print_text(f"  {name:26}{meaning}", " " * 28)
        click.echo()
    print_texts(*words["notes"])
    click.echo()
    click.echo("What they cannot express")
    for limit in words["cannot_express"]:
        print_text(f"  - {limit}", "    ")


@rules.command()
def schema() -> None:
    """Print a JSON Schema of variant files, for editors."""
    print_json(kanbansim.rules.schema())
