"""Editing the seats' starting PP, until they are level."""

from dataclasses import replace

import numpy as np

from kanbansim.measures.evidence import Evidence
from kanbansim.measures.seat_verdict import bonus_to_try, helps_outsiders, judge_seats, present_bonus
from kanbansim.measures.seats import levelling_pp, of_seat, seats
from kanbansim.rules.ruleset import RuleSet
from kanbansim.stats.estimates import Margins, side_of
from kanbansim.stats.levelling import MOST_BONUS
from kanbansim.studies.rebalance.edits import Edit
from kanbansim.studies.rebalance.trials import Trial, Trials

SEAT_BONUS = "setup.seat_bonus"
_ROUNDS = 3


def levelled_seats(survey: Trial, others: list[Edit], trials: Trials, seed: int) -> list[Edit] | None:
    """None if starting PP level the panel but do not help bots outside it."""
    aim, trial, edits = trials.aim, survey, list[Edit]()
    for number in range(_ROUNDS):
        if "seats" not in aim.failing(trial.evidence):
            break
        edits = _seat_edits(survey, [_levelling(evidence, aim.margins) for evidence in trial.evidence])
        if number < _ROUNDS - 1:
            trial = trials.play(aim.matches([*others, *edits], seed), survey.games, ())
    pairs = zip(aim.matches(others, seed), aim.matches([*others, *edits], seed), survey.evidence, strict=True)
    for without, with_edits, evidence in pairs:
        if without.is_panel and judge_seats(evidence, aim.margins).verdict == "unbalanced" and edits:
            tables = [table for each in (without, with_edits) if (table := each.at_outsiders_table())]
            if not tables or not helps_outsiders(*trials.play(tables, survey.games, ()).evidence):
                return None
    own = {name: size for name, size in aim.shortfalls(survey.evidence).items() if name.startswith("win_share.seat_")}
    return [replace(edit, gain=sum(own.values()) / len(edits), mends=max(own, key=own.__getitem__)) for edit in edits]


def _seat_edits(survey: Trial, wanted: list[list[int]]) -> list[Edit]:
    """One bonus for all player counts if that comes within 1 PP at each, and otherwise one for each that needs it."""
    rule_sets = [evidence.rule_set for evidence in survey.evidence]

    def apart(one: list[int], other: list[int]) -> int:
        return int(np.ptp([ours - theirs for ours, theirs in zip(one, other, strict=False)]))

    def edit(key: str, rule_set: RuleSet, bonus: list[int]) -> Edit:
        size = sum(abs(new - old) for new, old in zip(bonus, rule_set.setup.seat_pp, strict=False))
        return Edit("seats", key, ((key, rule_set.setup.seat_bonus_with(bonus)),), size)

    if isinstance(rule_sets[0].source["setup"]["seat_bonus"], list):
        most, present = max(wanted, key=len), rule_sets[0].setup.seat_pp
        for bonus in ([0] * len(present), [*most, *present[len(most) :]]):
            if bonus != present and all(apart(bonus, each) <= 1 for each in wanted):
                return [edit(SEAT_BONUS, rule_sets[0], bonus)]
    pairs = zip(rule_sets, wanted, strict=True)
    return [
        edit(f"{SEAT_BONUS}.{each.players}", each, bonus) for each, bonus in pairs if apart(bonus, each.setup.seat_pp)
    ]


def _levelling(evidence: Evidence, margins: Margins) -> list[int]:
    """A seat that hardly ever wins says little of what a PP is worth to it, so the mean scores are levelled first."""
    figures, present = [of_seat(evidence, seat) for seat in seats(evidence)], present_bonus(evidence)
    if judge_seats(evidence, margins).verdict != "unbalanced":
        return present
    if min(each["win_share"].value for each in figures) > 0.5 / evidence.players:
        return (bonus_to_try(evidence, margins) or present) if evidence.is_mixed_panel else _nearest_bonus(evidence)
    bonus = np.round([pp - each["pp"].value for pp, each in zip(present, figures, strict=True)])
    return np.minimum(bonus - bonus.min(), MOST_BONUS).astype(int).tolist()


def _nearest_bonus(evidence: Evidence) -> list[int]:
    """As a value for setup.seat_bonus: whole PP, the least of them 0. No change unless a seat is measurably off par."""
    wanted = np.array(present_bonus(evidence), float)
    gaps = levelling_pp(evidence)
    if any(side_of(gap, 0, 0, len(gaps)) == "outside" for gap in gaps):
        wanted += [gap.value for gap in gaps]
    roundings = [np.round(wanted + shift) for shift in np.linspace(0, 1, 20, endpoint=False)]
    best = min(roundings, key=lambda bonus: float(np.var(bonus - wanted)))
    return np.minimum(best - best.min(), MOST_BONUS).astype(int).tolist()
