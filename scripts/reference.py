"""Write docs/reference.md: every command's options, the columns of a run, the measures, weights and other keys.

The names come from the code, and the meanings that it does not hold from reference.toml. Each needs the other.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, get_type_hints

import click

from kanbansim import Game
from kanbansim.bots.heuristic.weights import Share, Weights
from kanbansim.cli.main import JOBS
from kanbansim.compiler.records import blanks
from kanbansim.engine.actions import Verb
from kanbansim.experiments.experiment import Totals, declared_experiments
from kanbansim.measures.catalogue import all_measures, main_names
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.family import Measure
from kanbansim.reports.rebalance import report as rebalance_report
from kanbansim.reports.report import Topic, topics_in
from kanbansim.rules.effects import Effect
from kanbansim.rules.forms import Gain
from kanbansim.rules.loading import load_rules
from kanbansim.rules.terms import EVENTS, SOURCE_NAMES
from kanbansim.simulation.columns import MOVES, STORED_MOVES
from kanbansim.simulation.day_and_move_rows import Tapes, Timeline
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Outcome, Recorded
from kanbansim.simulation.tables import recorded_tables

ROOT = Path(__file__).resolve().parent.parent
PAGE, MEANINGS = ROOT / "docs/reference.md", ROOT / "scripts/reference.toml"
SHARED_BY = 4  # an option that so many commands describe alike is listed once

# Between them, these have every column and measure that only some rules have.
RULES: list[Path | dict[str, Any]] = [
    ROOT / "data/examples/powers.toml",
    {"final_goals": {"12": {"achievements": [{"count": "cars", "pp_each": 1}]}}},
]
PLAYERS = (4, 1)

Words = dict[str, Any]


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    first, *rest = ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows))
    return "\n".join([first, "|" + "---|" * first.count(" | ") + "---|", *rest])


def as_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def check_explained(what: str, names: Collection[str], explained: Iterable[str]) -> None:
    """In an explained name, `<part>` and the like stand for any text."""
    forms = {form: re.compile(re.sub("<.+?>", ".+", form)) for form in explained}
    if unexplained := [name for name in names if not any(form.fullmatch(name) for form in forms.values())]:
        raise ValueError(f"{MEANINGS.name} has no meaning for these {what}: {', '.join(unexplained)}")
    if gone := [name for name, form in forms.items() if not any(map(form.fullmatch, names))]:
        raise ValueError(f"{MEANINGS.name} explains {what} that the code lacks: {', '.join(gone)}")


def commands() -> Iterator[tuple[str, click.Command]]:
    for command in (command for job in JOBS.values() for command in job):
        if isinstance(command, click.Group):
            yield from ((f"{command.name} {name}", each) for name, each in command.commands.items())
        else:
            yield str(command.name), command


def options_of(command: click.Command) -> list[tuple[str, str]]:
    context = click.Context(command)
    records = (each.get_help_record(context) for each in command.params if isinstance(each, click.Option))
    return [record for record in records if record]


def option_table(options: Iterable[tuple[str, str]]) -> str:
    return table(("Option", "Meaning"), ((f"`{name}`", text.replace("*", r"\*")) for name, text in options))


def options() -> Iterator[str]:
    uses = Counter(option for _, command in commands() for option in options_of(command))
    shared: dict[str, tuple[str, str]] = {}
    for option, count in uses.most_common():
        if count >= SHARED_BY:
            shared.setdefault(option[0].split()[0], option)
    yield from ("### Shared options", option_table(sorted(shared.values())))
    for name, command in commands():
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        usage = f"`{' '.join([name, *arguments])}`: " if arguments else ""
        yield from (f"### {name}", usage + " ".join((command.help or "").split()))
        if own := [option for option in options_of(command) if option not in shared.values()]:
            yield option_table(own)
        if others := [flag for flag, option in sorted(shared.items()) if option in options_of(command)]:
            yield f"[Shared options](#shared-options): {as_code(others)}."


def columns(words: Words, matches: list[Match]) -> Iterator[str]:
    found: dict[str, set[str]] = {}
    for match in matches:
        tables = recorded_tables(match, 0, [Recorded(blanks(Outcome, 0), b"")])
        tables[STORED_MOVES], timeline = tables.pop(MOVES), Timeline(match, [])
        for name, rows in (tables | {"days": timeline.days(Tapes.none()), MOVES: timeline.moves(Tapes.none())}).items():
            found.setdefault(name, set()).update(rows.columns)
    check_explained("tables", found, words["columns"])
    for name, names in found.items():
        meanings = dict(words["columns"][name])
        yield from (f"### {name}", meanings.pop("_about"))
        check_explained(f"columns of {name}", sorted(names), ", ".join(meanings).split(", "))
        yield table(("Column", "Meaning"), ((as_code(key.split(", ")), text) for key, text in meanings.items()))
    check_explained("sources of PP", SOURCE_NAMES, ", ".join(words["sources"]).split(", "))
    yield "### Sources of PP"
    yield table(("Source", "PP from"), ((as_code(key.split(", ")), text) for key, text in words["sources"].items()))


def form_of(measure: Measure, figure: str) -> str:
    return re.sub(
        r"\{(\w+)\}", lambda field: figure if field[1] == "figure" else field[1].upper(), measure.family.template
    )


def measure_row(like: list[Measure], meaning: str) -> tuple[str, str, str]:
    figures, needs = list(dict.fromkeys(measure.figure for measure in like)), like[0].family.needs
    if len(figures) == 1 or like[0].family.template == "{figure}":
        names = as_code(form_of(like[0], figure) for figure in figures)
    else:
        names = f"`{form_of(like[0], '…')}` with {as_code(figures)}"
    return (
        names,
        meaning,
        str(Fraction(needs.experiment.share).limit_denominator()) if isinstance(needs, Totals) else "",
    )


def measures(words: Words, matches: list[Match]) -> Iterator[str]:
    families: dict[str, list[Measure]] = {}
    main: list[str] = []
    for match in matches:
        blank = Evidence(match.rule_set, match.players, ["one", "other"])
        named = all_measures(blank)
        main += [form_of(named[name], named[name].figure) for name in main_names(blank)]
        for measure in named.values():
            families.setdefault(measure.family.work_out.__name__, []).append(measure)
    check_explained("measures", families, words["measures"])
    yield f"The main measures are {as_code(dict.fromkeys(main))}."
    rows = (measure_row(families[name], meaning) for name, meaning in words["measures"].items())
    yield table(("Name", "Meaning", "Experiment"), rows)


def weights(words: Words) -> Iterator[str]:
    units = {name: "share" if unit is Share else "PP" for name, unit in get_type_hints(Weights).items()}
    check_explained("weights", units, [name for group in words["weights"].values() for name in group])
    units |= words["units"]
    for title, group in words["weights"].items():
        yield f"### {title}"
        yield table(("Weight", "Unit", "Meaning"), ((f"`{name}`", units[name], text) for name, text in group.items()))


def names_by_list() -> dict[str, Collection[str]]:
    def tables(topics: Iterable[Topic[Any]]) -> list[str]:
        return [section.name for topic in topics for section in topic.sections]

    return {
        "gains": Gain.model_fields,
        "effects": Effect.model_fields,
        "events": EVENTS,
        "solo": type(load_rules().solo).model_fields,
        "rebalance": tables(each for each in vars(rebalance_report).values() if isinstance(each, Topic)),
        "review": tables(topics_in("kanbansim.reports.review")),
        "guide": tables(topics_in("kanbansim.reports.guide")),
        "experiments": [kind.name for kind in declared_experiments()],
        "actions": [verb.name.lower() for verb in Verb],
        "position": Game(2, rules="planner").state,
        "verbs": [verb.name for verb in Verb],
    }


def lists(words: Words) -> Iterator[str]:
    for name, names in names_by_list().items():
        entry = words["lists"][name]
        meanings = {key: cells for key, cells in entry.items() if not key.startswith("_")}
        check_explained(f"keys of {name}", names, ", ".join(meanings).split(", "))
        rows = (
            [as_code(key.split(", ")), *([cells] if isinstance(cells, str) else cells)]
            for key, cells in meanings.items()
        )
        yield f"### {entry['_title']}"
        yield from filter(None, (entry.get("_about"), table(entry["_header"], rows), entry.get("_after")))


def reference(words: Words) -> str:
    matches = [Match.of(players=players, bots="random", rules=RULES) for players in PLAYERS]
    text = words["text"]
    parts = [
        "<!-- Written by scripts/reference.py, from the code and scripts/reference.toml. Edit those. -->",
        *("# Reference", text["page"]),
        *("## Commands", text["commands"], *options()),
        *("## Columns", text["columns"], *columns(words, matches)),
        *("## Measures", text["measures"], *measures(words, matches)),
        *("## Keys", *lists(words)),
        *("## Weights", text["weights"], *weights(words)),
    ]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def read_meanings() -> Words:
    return tomllib.loads(MEANINGS.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(reference(read_meanings()), encoding="utf-8", newline="\n")
