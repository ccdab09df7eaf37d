"""Editing what an Award or a seat gains. PP add up, so a few games say well what another gain would do."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kanbansim.experiments.awards_and_garages import AWARDS
from kanbansim.measures import awards, seats
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.seat_verdict import bonus_to_try, helps_outsiders, levelling_bonus, present_bonus
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.terms import GAIN_NAMES
from kanbansim.stats.estimates import Margins
from kanbansim.studies.rebalance.aims import Verdicts
from kanbansim.studies.rebalance.bench import Bench, Trial
from kanbansim.studies.rebalance.edits import Edit, Part, cost_of
from kanbansim.studies.rebalance.varying import Dial

SEAT_BONUS = "setup.seat_bonus"
_ROUNDS = 3
_MOST_PP, _MOST_THINGS = 100, 8  # in one gain


class Proposal(NamedTuple):
    edit: Edit
    gain: float  # in shortfall, as forecast


Improve = Callable[[list[Proposal], list[Trial]], list[Proposal]]  # from the proposals so far, and their games


def is_award_gain(dial: Dial) -> bool:
    section, _, *rest = dial.key.split(".")
    return section == "awards" and len(rest) > 1 and rest[0] == "gain" and rest[1] in GAIN_NAMES


def _is_off(aim: Verdicts, table: int, trial: Trial, part: Part) -> bool:
    return any(miss.is_sure for miss in aim.misses(table, trial.evidence).values() if miss.part == part)


def refined(
    aim: Verdicts, part: Part, improve: Improve, others: list[Edit], trials: list[Trial], bench: Bench, seed: int
) -> list[Proposal]:
    """If the part is surely off: forecast the best gains, play them, and correct the forecast while it is wrong."""
    chosen: list[Proposal] = []
    for number in range(_ROUNDS):
        is_off = any(_is_off(aim, table, trial, part) for table, trial in enumerate(trials))
        better = improve(chosen, trials) if is_off or chosen else []
        if [each.edit for each in better] == [each.edit for each in chosen] or number == _ROUNDS - 1:
            return better
        chosen = better
        matches = aim.matches([*others, *(each.edit for each in chosen)], seed)
        needs = [[need for need in each if (need == AWARDS) == (part == "awards")] for each in aim.needs]
        trials = bench.trials(f"Trying the {part}", matches, trials[0].evidence.tallies.game_count, needs)
    return chosen


def better_awards(aim: Verdicts, dials: Sequence[Dial], so_far: list[Proposal], trials: list[Trial]) -> list[Proposal]:
    """One number at a time, while that gains more than it costs."""

    def shortfall(edits: list[Edit]) -> float:
        values = {dial.key: dial.value for dial in dials} | {edit.key: edit.now for edit in edits}
        return float(np.mean([_forecast(aim, trial.evidence, dials, values) for trial in trials]))

    def turned(edits: list[Edit], dial: Dial, value: int) -> list[Edit]:
        new = [Edit("awards", dial.key, dial.value, value, abs(value - dial.value))] * (value != dial.value)
        return [*(edit for edit in edits if edit.key != dial.key), *new]

    def is_allowed(dial: Dial, value: int) -> bool:
        return 0 <= value <= (_MOST_PP if dial.key.split(".")[3] == "pp" else _MOST_THINGS)

    best = [each.edit for each in so_far]
    while True:
        options = [turned(best, dial, value) for dial in dials for value in dial.values if is_allowed(dial, value)]
        better = min([best, *options], key=lambda edits: round(shortfall(edits) + cost_of(edits), 9))
        if better is best:
            return [Proposal(one, shortfall([edit for edit in best if edit != one]) - shortfall(best)) for one in best]
        best = better


def _forecast(aim: Verdicts, evidence: Evidence, dials: Sequence[Dial], values: dict[str, int]) -> float:
    """An Award's PP are worth themselves. The rest of its worth goes by the number of other things that it gives."""
    kinds, worths = awards.awards_tried(evidence), []
    for kind in kinds:
        old = evidence.rule_set.awards[kind].gain.model_dump(include=set(GAIN_NAMES))
        new = old | {
            dial.key.split(".")[3]: values[dial.key]
            for dial in dials
            if dial.key.split(".")[1] == kind and dial.players in (None, evidence.players)
        }
        before, after = (sum(gain.values()) - gain["pp"] for gain in (old, new))
        rest = awards.award_worth(evidence, kind)["value_pp"].value - old["pp"]
        worths.append(new["pp"] + (rest * after / before if before > 0 else rest + after - before))
    gaps = [(worth * len(kinds) - sum(worths)) / (len(kinds) - 1) for worth in worths] if len(kinds) > 1 else []
    return sum(aim.of_gap("pp", gap) for gap in gaps)


def better_seats(aim: Verdicts, first: list[Trial], so_far: list[Proposal], trials: list[Trial]) -> list[Proposal]:
    """One bonus for all player counts if that comes within 1 PP at each, and otherwise one for each that needs it.

    `first` are the games without any edit to the seats.
    """
    if not any(_is_off(aim, table, trial, "seats") for table, trial in enumerate(trials)):
        return so_far
    rule_sets = [trial.evidence.rule_set for trial in first]
    wanted = [_levelling(trial.evidence, aim.margins) for trial in trials]
    sizes = [
        sum(miss.size for miss in aim.misses(table, trial.evidence).values() if miss.part == "seats") / len(first)
        for table, trial in enumerate(first)
    ]

    def apart(one: list[int], other: list[int]) -> int:
        return int(np.ptp([ours - theirs for ours, theirs in zip(one, other, strict=False)]))

    if isinstance(rule_sets[0].source["setup"]["seat_bonus"], list):
        most, present = max(wanted, key=len), rule_sets[0].setup.seat_pp
        for bonus in ([0] * len(present), [*most, *present[len(most) :]]):
            if bonus != present and all(apart(bonus, each) <= 1 for each in wanted):
                return [Proposal(_seat_edit(SEAT_BONUS, rule_sets[0], bonus), sum(sizes))]
    return [
        Proposal(_seat_edit(f"{SEAT_BONUS}.{rule_set.players}", rule_set, bonus), size)
        for rule_set, bonus, size in zip(rule_sets, wanted, sizes, strict=True)
        if apart(bonus, rule_set.setup.seat_pp) and size
    ]


def suits_outsiders(aim: Verdicts, edit: Edit, others: list[Edit], games: int, bench: Bench, seed: int) -> bool:
    """Whether starting PP that a panel asks for also level bots that are no members, wherever the panel needs them.

    `aim` has only the tables whose seats are unbalanced.
    """
    for without, with_edit in zip(aim.matches(others, seed), aim.matches([*others, edit], seed), strict=True):
        if without.is_panel and not without.plays_like(with_edit):
            tables = [table for each in (without, with_edit) if (table := each.at_outsiders_table())]
            trials = bench.trials("Trying the seats with outsiders", tables, games, [[] for _ in tables])
            if not trials or not helps_outsiders(*(trial.evidence for trial in trials)):
                return False
    return True


def with_uneven_seats(aim: Verdicts, trials: list[Trial]) -> Verdicts:
    tables = [aim.tables[table] for table, trial in enumerate(trials) if _is_off(aim, table, trial, "seats")]
    return Verdicts(tables, aim.margins)


def _levelling(evidence: Evidence, margins: Margins) -> list[int]:
    """A seat that hardly ever wins says little of what a PP is worth to it, so the mean scores are levelled first."""
    figures = [seats.of_seat(evidence, seat) for seat in seats.seats(evidence)]
    if min(each["win_share"].value for each in figures) > 0.5 / evidence.players:
        if evidence.is_mixed_panel:
            return bonus_to_try(evidence, margins) or present_bonus(evidence)
        return levelling_bonus(evidence)
    bonus = np.round(
        [pp - each["pp"].value for pp, each in zip(evidence.rule_set.setup.seat_pp, figures, strict=False)]
    )
    return np.minimum(bonus - bonus.min(), _MOST_PP).astype(int).tolist()


def _seat_edit(key: str, rule_set: RuleSet, bonus: list[int]) -> Edit:
    setup = rule_set.setup
    was = setup.seat_bonus_with(setup.seat_pp[: len(bonus)])
    size = sum(abs(new - old) for new, old in zip(bonus, setup.seat_pp, strict=False))
    return Edit("seats", key, was, setup.seat_bonus_with(bonus), size)
