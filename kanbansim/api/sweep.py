from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from kanbansim.api.results import Location, PageOutput, Result
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.reports.sweep_page import response_charts, sweep_page
from kanbansim.rules.files import parse_value
from kanbansim.rules.loading import Settings, Variants
from kanbansim.rules.phrases import amount
from kanbansim.rules.prices import printed_range
from kanbansim.rules.showing import toml_value
from kanbansim.simulation.match import MOST_GAMES, Match, whole_number
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.measures import level, matching, measures
from kanbansim.stats.response import crossing
from kanbansim.stats.table import Table
from kanbansim.studies.playing import empty_tallies, play_into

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
    output, games = PageOutput(out, "sweep"), whole_number("--games", games, 1, MOST_GAMES)
    values = _values(values)
    match = Match.of(players, bots, seed, rules, set, fixed_seats)
    arms = [match.with_settings({key: value}) for value in values]
    numeric = all(type(value) in (int, float) for value in values)
    known = measures(empty_tallies(arms[0]))
    aims = {} if target is None else _aim(target, known, numeric)
    shown = _shown(key, [metrics] if isinstance(metrics, str) else list(metrics), list(aims), list(known))
    with Workers(workers, scheduler) as pool:
        match.play(0, 0)
        with progress("Sweeping", games * len(arms)) as advance:
            found = [measures(play_into(empty_tallies(arm), arm, range(games), pool, advance)) for arm in arms]

    def rows_of(names: Iterable[str]) -> list[dict[str, Any]]:
        return [
            {"metric": name, "value": value if numeric else toml_value(value), "estimate": each[name]}
            for name in names
            for value, each in zip(values, found, strict=True)
            if name in each
        ]

    everything = Table("Every measure", "", rows_of(known))
    response = replace(everything, title=f"The response to {key}", rows=rows_of(shown))
    document: dict[str, Any] = {"key": key, "games": games, "metrics": everything.records, "target": None}
    notes, prices = match.notes, list(values) if numeric else []
    for metric, wanted in aims.items():
        value, low, high = crossing(values, [each[metric] for each in found], wanted)
        document["target"] = {"metric": metric, "target": wanted, "value": value, "low": low, "high": high}
        notes.append(_crossing_note(key, **document["target"]))
        prices += [] if value is None else [round(value, 1)]
    usual = printed_range(key)
    outside = sorted({price for price in prices if not usual[0] <= price <= usual[1]}) if usual else []
    if usual and outside:
        flagged = ", ".join(f"{price:g}" for price in outside)
        notes.append(f"Outside the printed range of this price, {usual[0]} to {usual[1]}: {flagged}.")
    document |= {"printed_range": usual and list(usual), "outside_printed_range": outside, "notes": notes}

    summary = f"{key} at {len(values)} values, {amount(games, 'game')} each: {match.summary}"
    charts = response_charts(key, response, aims)
    page = sweep_page(key, summary, match.rule_set.name, response, everything, charts, notes)
    return Result(
        summary, document, {"response": response, "metrics": everything}, output.write(page, document), notes, charts
    )


def _values(given: Iterable[Any]) -> list[Any]:
    plain = (value.item() if isinstance(value, np.generic) else value for value in given)
    values = [parse_value(value) if isinstance(value, str) else value for value in plain]
    if not 2 <= len(values) <= MOST_VALUES or len({repr(value) for value in values}) < len(values):
        raise BadInput(f"a sweep needs from 2 to {MOST_VALUES} values, all different")
    return values


def _aim(target: str, known: dict[str, Estimate], numeric: bool) -> dict[str, float]:
    pattern, equals, number = target.rpartition("=")
    if not equals:
        raise BadInput(f"--target {target}: should be METRIC=VALUE, such as win_share.seat_4=0.25")
    name, *others = matching(pattern, list(known))
    if others or not numeric:
        raise BadInput(f"--target {target}: needs one measure, and values that are numbers")
    return {name: level(number, known[name].kind, f"--target {target}")}


def _shown(key: str, patterns: list[str], aimed_at: list[str], known: list[str]) -> list[str]:
    tile = ".".join(key.split(".")[:2]) + "."
    usual = [*(name for name in known if name.startswith(tile)), "win_share.*", "pp.mean", "days.mean"]
    return list(dict.fromkeys([*aimed_at, *(name for each in patterns or usual for name in matching(each, known))]))


def _crossing_note(
    key: str, metric: str, target: float, value: float | None, low: float | None, high: float | None
) -> str:
    if value is None:
        reach = "" if low is None and high is None else ", though its interval reaches it"
        return f"The measured {metric} does not cross {target:g} between the values tried{reach}."
    ends = [
        "below those tried" if low is None else f"{low:.2f}",
        "above those tried" if high is None else f"{high:.2f}",
    ]
    return f"{metric} reaches {target:g} at {key} = {value:.2f} (from {ends[0]} to {ends[1]})."
