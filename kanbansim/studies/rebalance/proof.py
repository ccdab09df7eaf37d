"""Measuring a fix on fresh deals: the rules as they were, and with its best few edits, with more, and with all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kanbansim.bots.practice import Practice
from kanbansim.errors import BadInput
from kanbansim.measures.evidence import STRONGER, Evidence
from kanbansim.measures.final_goals import as_a_set, dealt
from kanbansim.measures.tile_verdict import GIFT, RARE, asked_by
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import say
from kanbansim.stats.estimates import Estimate
from kanbansim.studies.rebalance.aims import Aim, Judged
from kanbansim.studies.rebalance.edits import Area, Edit, edited
from kanbansim.studies.rebalance.search import ALL_AREAS, Search, part_of_games
from kanbansim.studies.rebalance.tile_constraints import breaches
from kanbansim.studies.rebalance.trials import Trial, Trials
from kanbansim.training.cma.retuning import needs_tuning, retuned
from kanbansim.training.practice import as_recorded, practice_needed

TIERS = (3, 8)  # edits
_LESSER_SHARE = 1 / 3  # of the games, for all but the whole fix

Outcome = Literal["met", "not met", "inconclusive"]


@dataclass(frozen=True)
class Stage:
    """The rules with some of the edits."""

    edits: Sequence[Edit]
    evidence: Sequence[Evidence]  # at each table
    judged: list[list[Judged]]
    shortfall: float

    def spread(self, table: int) -> Estimate:
        return as_a_set(self.evidence[table])["spread"]

    def gifts_or_rare(self, table: int) -> set[tuple[str, int]]:
        """The achievements that measure as gifts or as rare, however near the limits they are."""
        evidence = self.evidence[table]
        return {
            (tile, number)
            for tile in dealt(evidence)
            for number, asked in enumerate(asked_by(evidence, tile), 1)
            if asked.met.value < RARE or (asked.otherwise.value > GIFT and not asked.pays_for_each)
        }


@dataclass(frozen=True, eq=False)
class Proof:
    search: Search
    before: Stage
    tiers: list[Stage]  # the last is the whole fix
    confirmed: Stage | None  # the whole fix, played by a bot that is no member of the panel
    retuned: Stage | None
    practice: Practice | None

    @property
    def after(self) -> Stage:
        return self.tiers[-1]

    def outcome(self, stage: Stage) -> Outcome:
        """An aim that --vary cannot touch has no say."""
        own = [each for table in stage.judged for each in table if self.search.can_touch(each.area)]
        is_open = any(each.verdict == "inconclusive" for each in own)
        return "not met" if any(each.fails for each in own) else "inconclusive" if is_open else "met"


def prove(search: Search, edits: list[Edit], trials: Trials, games: int, seed: int, retune: bool | None) -> Proof:
    aim, pool, fewer = search.aim, trials.workers, part_of_games(games, _LESSER_SHARE, search.aim)

    def stage(made: Sequence[Edit], trial: Trial, otherwise: Sequence[Evidence] = ()) -> Stage:
        judged = [aim.judged(table, evidence) for table, evidence in enumerate(trial.evidence)]
        return Stage(made, trial.evidence, judged, sum(aim.shortfalls(trial.evidence, otherwise).values()))

    say("Proving the fix on fresh deals.")
    tables = aim.matches(edits, seed)
    # A suite's cases may have rules of their own. Otherwise the fullest table speaks for all.
    probed = (practice_needed([match], retune, pool)[0] for match in (tables if aim.cases else tables[-1:]))
    practice = max(filter(None, probed), key=lambda each: each.stages, default=None)

    def prepared(match: Match) -> Match:
        """The bots practise the whole fix once, and play every stage with what they learned."""
        alike = [each for each in tables if (each.players == 1) == (match.players == 1)]
        return as_recorded(replace(match, practice=practice), pool, alike)

    fixed = list(map(prepared, tables))
    after = stage(edits, trials.play(fixed, games, ALL_AREAS))
    if not edits:
        return Proof(search, after, [after], None, after if retune else None, practice)
    last = trials.play([prepared(match) for match in aim.matches([], seed)], fewer, ALL_AREAS)
    before, tiers = stage([], last), []
    for count in _tier_sizes(aim, edits):
        made = edits[:count]
        last = trials.play([prepared(match) for match in aim.matches(made, seed)], fewer, _areas(made), last)
        tiers.append(stage(made, last, before.evidence))
    confirmed = retuned_stage = None
    if all(match.is_panel for match in fixed):
        alone = [prepared(match.with_bots(STRONGER)) for match in tables]
        confirmed = stage(edits, trials.play(alone, fewer, _areas(edits)), after.evidence)
    if retune and needs_tuning(fixed[0], retune):
        retuned_stage = stage(edits, trials.play([retuned(match, pool) for match in fixed], games, ALL_AREAS))
    elif retune:
        retuned_stage = after
    return Proof(search, before, [*tiers, after], confirmed, retuned_stage, practice)


def _areas(edits: Sequence[Edit]) -> set[Area]:
    """Those that need measuring again."""
    return {"numbers", *(edit.area for edit in edits)}


def _tier_sizes(aim: Aim, edits: list[Edit]) -> list[int]:
    """A tier grows until it can be played, and breaks no constraint."""

    def stands_alone(count: int) -> bool:
        try:
            return not any(breaches(each.rule_set, edited(each.rule_set, edits[:count])) for each in aim.tables)
        except BadInput:
            return False

    sizes = (next(filter(stands_alone, range(size, len(edits))), 0) for size in TIERS)
    return sorted(set(sizes) - {0})
