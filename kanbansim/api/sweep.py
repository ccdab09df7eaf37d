from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from kanbansim.api.results import Location, PageOutput, Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.reports.figures import Chart, curves
from kanbansim.reports.pages import Exhibit, Page, Section
from kanbansim.rules.files import parse_value
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.prices import printed_range
from kanbansim.rules.showing import toml_value
from kanbansim.runs.match import MOST_GAMES, Match, whole_number
from kanbansim.runs.progress import progress
from kanbansim.runs.workers import Workers
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.measures import level, matching, measures
from kanbansim.stats.playing import empty_tallies, play_into
from kanbansim.stats.response import crossing
from kanbansim.stats.table import Table

DEFAULT_GAMES = 20_000
MOST_VALUES = 50


def sweep(
    key: str,
    values: Iterable[Any],
    target: str | None = None,
    games: int = DEFAULT_GAMES,
    players: int = 4,
    bots: BotSpecs = "heuristic",
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    metrics: str | Iterable[str] = (),
    fixed_seats: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Play each value of one key on the same deals.

    `target` is such as "win_share.seat_4=0.25"; `metrics` are those to show.
    """
    page, games = PageOutput(out, "sweep"), whole_number("--games", games, 1, MOST_GAMES)
    values = [
        parse_value(value) if isinstance(value, str) else getattr(value, "item", lambda v=value: v)()
        for value in values
    ]
    if not 2 <= len(values) <= MOST_VALUES or len({repr(value) for value in values}) < len(values):
        raise BadInput(f"a sweep needs from 2 to {MOST_VALUES} values, all different")
    match = Match.of(players, bots, seed, rules, set, fixed_seats)
    arms = [match.with_settings({key: value}) for value in values]
    numeric = all(type(value) in (int, float) for value in values)
    known = measures(empty_tallies(arms[0]))
    aim = _aim(target, known, numeric)
    patterns = [metrics] if isinstance(metrics, str) else list(metrics)
    shown = [
        *aim[:1],
        *(name for pattern in patterns or _usual(key, list(known)) for name in matching(pattern, list(known))),
    ]
    with Workers(workers, scheduler) as pool:
        match.play(0, 0)
        with progress("Sweeping", games * len(arms)) as advance:
            found = [measures(play_into(empty_tallies(arm), arm, range(games), pool, advance)) for arm in arms]

    places = values if numeric else [toml_value(value) for value in values]
    rows = [
        {"metric": name, "value": place, "estimate": each[name]}
        for name in known
        for place, each in zip(places, found, strict=True)
        if name in each
    ]
    everything = Table("Every measure", "", rows)
    response = replace(
        everything,
        title=f"The response to {key}",
        rows=[row for name in dict.fromkeys(shown) for row in rows if row["metric"] == name],
    )
    summary = (
        f"{key} at {len(values)} values, {amount(games, 'game')} each: {amount(players, 'player')}, "
        f"{listing(bot.name for bot in match.bots)} bots, seed {seed}"
    )
    document: dict[str, Any] = {"key": key, "games": games, "metrics": everything.records, "target": None}
    notes, prices = match.notes, list(values)
    if aim:
        value, low, high = crossing(values, [each[aim[0]] for each in found], aim[1])
        document["target"] = {"metric": aim[0], "target": aim[1], "value": value, "low": low, "high": high}
        notes.append(_crossing_note(key, aim, value, low, high))
        prices += [] if value is None else [round(value, 1)]
    usual = printed_range(key)
    outside = sorted({price for price in prices if not usual[0] <= price <= usual[1]}) if usual and numeric else []
    if usual and outside:
        notes.append(
            f"Outside the printed range of this price, {usual[0]} to {usual[1]}: "
            f"{', '.join(f'{price:g}' for price in outside)}."
        )
    document |= {"printed_range": usual and list(usual), "outside_printed_range": outside, "notes": notes}

    families = {
        family: [name for name in dict.fromkeys(shown) if _family(name) == family] for family in map(_family, shown)
    }
    charts = {family: partial(_chart, response, key, family, names, aim) for family, names in families.items()}
    sections = [
        Section("response", response.title, [Exhibit(response, [chart() for chart in charts.values()])]),
        Section("all", everything.title, [Exhibit(everything, folded=True)]),
    ]
    path = page.write(
        Page(f"Sweep of {key}", summary, sections, {"Rules": match.rule_set.name, "Games": summary}, warnings=notes),
        document,
    )
    return Result(summary, document, {"response": response, "metrics": everything}, path, notes, dict(charts))


def _aim(target: str | None, known: dict[str, Estimate], numeric: bool) -> tuple[Any, ...]:
    if target is None:
        return ()
    pattern, equals, number = target.rpartition("=")
    if not equals:
        raise BadInput(f"--target {target}: should be METRIC=VALUE, such as win_share.seat_4=0.25")
    name, *others = matching(pattern, list(known))
    if others or not numeric:
        raise BadInput(f"--target {target}: needs one measure, and values that are numbers")
    return name, level(number, known[name].kind, f"--target {target}")


def _usual(key: str, known: list[str]) -> list[str]:
    tile = ".".join(key.split(".")[:2]) + "."
    return [*(name for name in known if name.startswith(tile)), "win_share.*", "pp.mean", "days.mean"]


def _family(name: str) -> str:
    """Measures that can share a figure."""
    return "win_share" if name.startswith("win_share") else "met" if name.endswith(".met") else name


def _chart(table: Table, key: str, family: str, names: list[str], aim: tuple[Any, ...]) -> Chart:
    lines = {}
    for name in names:
        rows = [row for row in table.rows if row["metric"] == name]
        rows = rows if isinstance(rows[0]["value"], str) else sorted(rows, key=lambda row: row["value"])
        lines[name.removeprefix("win_share.").replace(".achievements", "")] = (
            [row["value"] for row in rows],
            table,
            rows,
        )
    return curves(dict(lines), "estimate", (key, family), aim[1] if aim and aim[0] in names else None)


def _crossing_note(key: str, aim: tuple[Any, ...], value: float | None, low: float | None, high: float | None) -> str:
    if value is None:
        return f"The measured {aim[0]} does not cross {aim[1]:g} between the values tried" + (
            "." if low is None and high is None else ", though its interval reaches it."
        )
    ends = [
        "below those tried" if low is None else f"{low:.2f}",
        "above those tried" if high is None else f"{high:.2f}",
    ]
    return f"{aim[0]} reaches {aim[1]:g} at {key} = {value:.2f} (from {ends[0]} to {ends[1]})."
