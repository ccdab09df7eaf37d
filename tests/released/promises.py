"""What a program may rely on, as lines of text. The same code lists a release and today's kanbansim."""

import contextlib
import dataclasses
import enum
import hashlib
import inspect
import io
import json
import tempfile

import click
import polars as pl

import kanbansim
from kanbansim import botkit
from kanbansim.api.results import Result
from kanbansim.cli import main

# The stored runs: the command that made each, its games, and its other options.
RUNS = {
    "thorough": ("balance", 24, {"thorough": True}),
    "tournament": ("tournament", 12, {"bots": "heuristic,cautious.toml,random", "players": 3, "seed": 1}),
    "solo": ("balance", 24, {"players": 1, "seed": 2}),
    "expert": ("simulate", 2, {"bots": "expert,greedy", "players": 2, "seed": 3}),
    "stopped": ("simulate", 72, {"rules": ["house-rules.toml", "promo-pack.toml"], "seed": 4}),
    "own-bot": ("simulate", 4, {"bots": "my_bot.py:builder,random", "players": 2, "seed": 5}),
}
BOT_FILES = ("tuned.toml", "cautious.toml")
TUNING = {"players": 2, "generations": 3, "population": 4, "games": 16, "test_games": 8}
SUITE = """\
games = 40
checks = [{ metric = "pp.mean", at_least = 20, drift = 0.001 }, { metric = "win_share.seat_*", drift = "0.1%" }]
cases = [{ name = "Printed" }, { name = "House", rules = "house-rules.toml", bots = "tuned.toml", players = 2 }]
"""
COMMANDS = {
    "simulate": "simulate --games 12 --bots greedy,random",
    "compare": "compare promo-pack.toml --games 48",
    "sweep": "sweep models.truck.value 2 9 --games 12 --target pp.mean=140",
    "check": "check suite.toml",
    "tune": "tune --out again.toml --players 2 --generations 1 --population 4 --games 8 --test-games 8",
    "rules list": "rules list",
    "rules show": "rules show",
    "rules check": "rules check nice-sandra",
    "rules vocabulary": "rules vocabulary",
}

_TAKE_INTERNALS = ("read", "verify")  # methods of a Run whose argument is of a type that is not exported

# The fields of a user's bot's arguments that docs/bots.md promises.
_RECORDS = {
    "view": (
        "luck seat phase day weeks meetings meeting_due player_count workstations pace_car queue queue_length "
        "part_steps warehouses demand_tokens final_goal table.goals table.count recycling assembly "
        "turn.workstation_shifts turn.shifts_spent turn.departments players.pp players.banked_shifts players.books "
        "players.vouchers players.slotted_speech players.generic_speech players.parts players.cars players.training "
        "players.desk players.upgraded players.certified players.expert players.goal_hand"
    ),
    "rules": (
        "design_model design_part models.value part_values claim_shifts lap goals.pp goals.multipliers "
        "final_goals.achievement_count final_goals.achievements.at_least final_goals.achievements.at_most "
        "final_goals.achievements.pp"
    ),
}


def python_names():
    exported = {name: getattr(kanbansim, name) for name in kanbansim.__all__}
    exported |= {f"rules.{name}": getattr(kanbansim.rules, name) for name in main.kanbansim.commands["rules"].commands}
    exported |= {f"botkit.{name}": getattr(botkit, name) for name in botkit.__all__}
    exported |= {"Result": Result, "Action": type(kanbansim.Game().legal_actions()[0])}
    for name, thing in exported.items():
        yield f"python {name}"
        if isinstance(thing, enum.EnumType):
            yield from (f"python {name}.{member.name} = {member.value}" for member in thing)
        elif isinstance(thing, tuple):
            yield f"python {name} = {thing}"
        elif inspect.isfunction(thing):
            yield from _arguments(name, thing)
        elif inspect.isclass(thing) and not issubclass(thing, Exception):
            yield from _members(name, thing)


def _members(name, kind):
    if dataclasses.is_dataclass(kind):  # results, which programs read and never make
        yield from (f"python {name}.{field.name}" for field in dataclasses.fields(kind))
    else:
        yield from _arguments(name, kind)
    for member, thing in inspect.getmembers(kind):
        if not member.startswith("_"):
            yield f"python {name}.{member}"
            if inspect.isroutine(thing) and callable(thing) and member not in _TAKE_INTERNALS:
                yield from _arguments(f"{name}.{member}", thing)


def _arguments(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"python {name} needs ({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for place, each in enumerate(parameters):
        yield f"python {name} takes {each.name}" + ("" if each.default is each.empty else f"={each.default!r}")
        if each.kind == each.POSITIONAL_OR_KEYWORD:
            yield f"python {name} takes {each.name} in place {place}"


def flags(command=main.kanbansim, name="kanbansim"):
    yield f"command {name} needs ({', '.join(each.name for each in command.params if each.required)})"
    for place, argument in enumerate(each for each in command.params if isinstance(each, click.Argument)):
        yield f"command {name} takes {'any number of arguments' if argument.nargs < 0 else 'an argument'} at {place}"
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for spelling in option.opts:
            yield f"command {name} {spelling}{'' if option.is_flag else ' VALUE'}"
            yield from [f"command {name} {spelling} repeats"] * option.multiple
            yield from (f"command {name} {spelling} {choice}" for choice in getattr(option.type, "choices", ()))
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{name} {word}")


def bots_view():
    """Each documented field's values over a whole game, so that its meaning is held as well as its name."""
    seen = {f"{record}.{field}": hashlib.sha256() for record, fields in _RECORDS.items() for field in fields.split()}
    seen |= {name: hashlib.sha256() for name in ("actions", "count_of")}

    def watcher(view, rules, actions):
        goals = rules.goals[view.table.goals[: view.table.count]]
        counts = [int(botkit.count_of(view.players[view.seat], rules, goal.count)) for goal in goals]
        for name, digest in seen.items():
            record, *fields = name.split(".")
            value = {"view": view, "rules": rules, "actions": actions, "count_of": counts}[record]
            for field in fields:
                value = value[field]
            digest.update(repr(value if record == "count_of" else value.tolist()).encode())
        return int(actions[view.luck % len(actions)])

    kanbansim.Game(players=2).play_out(watcher)
    return [f"bot {name} {digest.hexdigest()[:12]}" for name, digest in seen.items()]


def command(name):
    return _printed(*COMMANDS[name].split())


def resumed(name):
    """Finish or extend a stored run in the current folder, and return what --json prints."""
    word, games, options = RUNS[name]
    arguments = [word, "--games", games + games // 2, "--out", name, "--resume"]
    for option, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            arguments += [f"--{option}"] if value is True else [f"--{option}", value]
    return _printed(*arguments)


def _printed(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        status = main.run([*map(str, arguments), "--json"])
    assert status == 0, f"{arguments} gave exit status {status}"
    return json.loads(out.getvalue())


def outputs(name, document):
    """Of a run that was just resumed: the keys of its JSON and its replay, and the columns of its files."""
    yield from json_keys(f"{RUNS[name][0]} ({name})", document)
    if name in ("thorough", "solo"):
        for line in kanbansim.replay(name, 0, "jsonl").splitlines():
            yield from json_keys(f"replay ({name})", json.loads(line))
        run = kanbansim.Run(name)
        for table in ("games", "players", "achievements", "awards", "goals", *sorted(run.path.glob("experiments/*"))):
            table = table if isinstance(table, str) else f"experiments/{table.name}"
            schema = pl.scan_parquet(run.path / table / "*.parquet").collect_schema()
            yield from (f"column ({name}) {table}.{column} {kind}" for column, kind in schema.items())


def json_keys(name, value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"json {name}: {path}{key}"
            if (
                key != "rules" and name != "rules show"
            ):  # below these are the keys of rule files, which are tested apart
                yield from json_keys(name, inner, f"{path}{key}.")
    elif isinstance(value, list):
        for inner in value:
            yield from json_keys(name, inner, path)


def results_of(run, replayed=(0, -1)):
    """What a stored run holds, what its report says of it, and how some of its games went."""
    tables = ("games", "players", "achievements", "awards", "goals")
    bots = "my_bot.py:builder" if "builder" in run.bot_names else None
    figures = run.table("solo_wins" if run.player_count == 1 else "seats")
    return {
        "games": run.game_count,
        "partial": run.partial,
        "rows": {table: _digest(run.scan(table).collect().rows()) for table in tables},
        "wins": [round(share, 9) for share in figures["win_share"]],
        "replays": [_moves(kanbansim.replay(run, game % run.game_count, "jsonl", bots=bots)) for game in replayed],
    }


def games_of(bot):
    with tempfile.TemporaryDirectory() as folder:
        return _digest(kanbansim.simulate(8, 2, bot, out=folder).games.collect()["moves_hash"].to_list())


def _moves(replay):
    records = map(json.loads, replay.splitlines())
    return _digest(
        [(each["seat"], each["action"]["verb"], len(each["legal"])) for each in records if each["type"] == "decision"]
    )


def _digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
