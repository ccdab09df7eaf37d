"""Editing what an Award or a power gains. PP add up, so a few games say well what another gain would do."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from kanbansim.measures.awards import award_worth, awards_tried
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.powers import effect_use, power_worth
from kanbansim.rules.forms import Gain, Option
from kanbansim.rules.loading import load_rules
from kanbansim.rules.overlay import Overlay
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import GAIN_NAMES
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.studies.rebalance.edits import Area, Edit
from kanbansim.studies.rebalance.parameters import Freedom, Parameter
from kanbansim.studies.rebalance.trials import Trial, Trials

_ROUNDS = 3
_THING_PP = 2  # what a Book, a Banked Shift or the like is roughly worth. Play corrects that.
_OF_A_GAIN = re.compile(
    rf"(?:awards|effects)\.[^.]+\.(?:gain\.(?:one_of\.\d+\.)?(?:{'|'.join(GAIN_NAMES)})|most_times)"
)


def gain_parameters(area: Area, freedom: Freedom, rule_set: RuleSet) -> dict[str, list[Parameter]]:
    """By the key of each Award or dealt power: those of its numbers whose effect can be forecast."""
    names = [f"awards.{name}" for name in in_box(rule_set.awards)]
    if area == "powers":
        names = [f"effects.{name}" for name in rule_set.random_powers()]
    free = [each for each in freedom.parameters.values() if _OF_A_GAIN.fullmatch(each.key)]
    return {name: own for name in names if (own := [each for each in free if each.key.startswith(f"{name}.")])}


def levelled_gains(
    area: Area, freedom: Freedom, survey: Trial, others: list[Edit], trials: Trials, seed: int
) -> list[Edit]:
    """Forecast the gains that bring each stray one to the typical worth, play them, and correct the forecast."""
    aim, trial, edits = trials.aim, survey, dict[str, Edit]()
    free = gain_parameters(area, freedom, survey.evidence[0].rule_set)
    for number in range(_ROUNDS):
        gaps = [_gaps_from_typical(area, evidence) for evidence in trial.evidence]
        even = aim.margins.around(0, "pp")
        stray = {name for each in gaps for name, gap in each.items() if side_of(gap, *even, len(each)) == "outside"}
        better = dict(edits)
        for name in (name for name in free if name in stray):
            better[name] = _nearest_typical(
                area, name, free[name], trial, [each[name].value for each in gaps if name in each]
            )
        better = {name: edit for name, edit in better.items() if edit.changes}
        if better == edits or number == _ROUNDS - 1:
            edits = better
            break
        edits, trial = better, trials.play(aim.matches([*others, *better.values()], seed), survey.games, [area])
    shortfalls = aim.shortfalls(survey.evidence)
    measures = {
        name: f"{name}.above_others" if area == "awards" else f"powers.{name.partition('.')[2]}.win_share"
        for name in edits
    }
    return [replace(edit, gain=shortfalls[measures[name]], mends=measures[name]) for name, edit in edits.items()]


def _gaps_from_typical(area: Area, evidence: Evidence) -> dict[str, Estimate]:
    """In PP. Unlike a mean, the typical one stays put when one of them strays, so the sound ones are left alone."""
    if area == "awards":
        worths = {f"awards.{name}": award_worth(evidence, name)["value_pp"] for name in awards_tried(evidence)}
    else:
        worths = {f"effects.{name}": power_worth(evidence, name)["lead"] for name in evidence.rule_set.random_powers()}
    printed = {f"awards.{name}": award.gain for name, award in load_rules().awards.items()}
    ranked = sorted((name for name in worths if worths[name].count), key=lambda name: worths[name].value)
    middle = ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1]  # of two, one that is as printed is the sound one
    typical = max(middle, key=lambda name: printed.get(name) == _thing(evidence.rule_set, name).gain, default=None)
    return {name: worths[name] - worths[typical] for name in ranked if typical and name != typical}


def _thing(rule_set: RuleSet, key: str) -> Any:
    section, name = key.split(".")
    return getattr(rule_set, section)[name]


def _rough_pp(gain: Gain) -> float:
    def of(option: Option) -> float:
        return option.pp + _THING_PP * sum(getattr(option, name) for name in GAIN_NAMES if name != "pp")

    return of(gain) + max(map(of, gain.one_of or ()), default=0)


def _nearest_typical(area: Area, name: str, free: list[Parameter], trial: Trial, gaps: list[float]) -> Edit:
    """One number at a time from the rules as they came, while that gains more than it costs."""
    rule_set = trial.evidence[-1].rule_set
    played, short = _thing(rule_set, name), name.partition(".")[2]
    times = np.mean([effect_use(each, short)["times"].value for each in trial.evidence]) if area == "powers" else 1.0

    def miss(values: dict[str, int]) -> float:
        overlay = Overlay(type(played), played.model_dump(exclude_defaults=True, by_alias=True))
        for each in free:
            overlay.assign(each.key.removeprefix(f"{name}."), values.get(each.key, each.value), name)
        try:
            thing = type(played).model_validate(overlay.data)
        except ValidationError:
            return math.inf
        worth = min(times, getattr(thing, "most_times", None) or math.inf) * _rough_pp(thing.gain)
        off = np.abs(np.add(gaps, worth - times * _rough_pp(played.gain))).mean()
        return round(
            off + sum(0.3 + 0.02 * abs(values[each.key] - each.value) for each in free if each.key in values), 9
        )

    best: dict[str, int] = {}
    while True:
        options = (best | {each.key: value} for each in free for value in each.values if value != each.value)
        if (better := min([best, *options], key=miss)) is best:
            size = sum(abs(best[each.key] - each.value) for each in free if each.key in best)
            return Edit(area, name, tuple(best.items()), size)
        best = better
