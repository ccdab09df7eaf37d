"""Variants against a baseline on the same deals: played until settled, played by retuned bots, or already stored."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kanbansim.bots.user.functions import as_compared, not_fully_known
from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import Totals, scaled
from kanbansim.measures.catalogue import Catalogue
from kanbansim.measures.evidence import SECOND_OPINION, SECOND_OPINION_SHARE, Evidence, RunEvidence
from kanbansim.measures.family import Measure
from kanbansim.measures.tallies import CORE_TABLES
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.differences import chances_by_look, compared, is_settled, looks
from kanbansim.stats.estimates import SINGLE_DEALS, Margins
from kanbansim.stats.table import NO_TABLE, Row, Table
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.compare.new_tiles import TileJudge
from kanbansim.studies.played_evidence import PlayedEvidence, blank_evidence, one_bot_note
from kanbansim.training.retuning import check_retunable, retuned, retuning_games

RETUNINGS = 8
_RETUNED = (
    f"The bots were tuned to each rule set {RETUNINGS} times over, and the intervals include the spread of those "
    "tunings."
)
_RETRAINED = "Each member of the panel first had a short training on each rule set, the baseline included."


@dataclass(frozen=True)
class Arm:
    name: str
    rule_set: RuleSet
    games: int
    metrics: Table
    tiles: Table = NO_TABLE
    paired: bool = True


@dataclass(frozen=True, eq=False)
class Comparison:
    baseline: RuleSet
    arms: list[Arm]
    summary: str
    notes: list[str]
    margins: Margins
    members: int = 0  # of the panel, if one played

    def table(self, of_each: Sequence[Table]) -> Table:
        """The arms' own tables as one."""
        own = {arm.name: table for arm, table in zip(self.arms, of_each, strict=True)}
        rows = [{"name": name, **row} for name, table in own.items() for row in table.rows]
        first, tests = of_each[0], max(table.tests for table in of_each)
        return _Joined(first.title, first.note, rows, tests, first.signed, own=own)


@dataclass(frozen=True, kw_only=True)
class _Joined(Table):
    """Each row keeps the intervals that its verdict rests on, since variants may stop at different looks."""

    own: dict[str, Table]  # by the variant's name

    def interval(self, row: Row, name: str) -> tuple[float, float]:
        return self.own[str(row["name"])].interval(row, name)


@dataclass(frozen=True)
class _Pairing:
    """A variant, and the measures on which it is set against the baseline."""

    name: str
    baseline: Evidence
    variant: Evidence
    measures: list[Measure]

    def table(self, margins: Margins, chances: float, paired: bool = True) -> Table:
        before, after = ({each.name: each.of(arm) for each in self.measures} for arm in (self.baseline, self.variant))
        return compared(self.name, before, after, margins, chances, paired)


def _names(wanted: list[str]) -> list[str]:
    """The tables tell variants apart by name."""
    return [f"{name} ({place})" if wanted.count(name) > 1 else name for place, name in enumerate(wanted, 1)]


def _shared_measures(baseline: Evidence, variant: Evidence, patterns: list[str]) -> list[Measure]:
    ours, theirs = Catalogue(baseline), Catalogue(variant)
    if not patterns:
        main = {measure.name for measure in theirs.main}
        return [each for each in ours.main if each.name in main and _can_occur(each, baseline, variant)]
    found: dict[str, Measure] = {}
    for pattern in patterns:
        shared = {each.name: each for each in _matching(ours, baseline, pattern) if each.name in theirs}
        if not shared:
            raise BadInput(f"{variant.rule_set.name}: has no measure {pattern!r} in common with the baseline")
        found |= shared
    return list(found.values())


def _matching(menu: Catalogue, baseline: Evidence, pattern: str) -> list[Measure]:
    try:
        return menu.matching(pattern)
    except BadInput as error:
        raise BadInput(f"the baseline, {baseline.rule_set.name}: {error}") from None


def _can_occur(measure: Measure, *arms: Evidence) -> bool:
    """A measure of one Final Goal cannot occur where another is always dealt."""
    always_dealt = {arm.rule_set.deal.final_goal for arm in arms if arm.rule_set.deal.final_goal_percent == 100}
    return not measure.name.startswith("final_goals.") or always_dealt <= {"any", measure.item[0]}


def compare_matches(
    baseline: Match,
    variants: list[Match],
    most: int,
    patterns: list[str],
    retune: bool,
    margins: Margins,
    pool: Workers,
) -> Comparison:
    if retune:
        check_retunable(baseline)
    singles = 0 if retune and not baseline.members else SINGLE_DEALS
    wanted = [_shared_measures(blank_evidence(baseline), blank_evidence(each), patterns) for each in variants]
    base = PlayedEvidence(baseline, (each.family.needs for measures in wanted for each in measures), singles)
    others = [
        PlayedEvidence(variant, (each.family.needs for each in measures), singles)
        for variant, measures in zip(variants, wanted, strict=True)
    ]
    names = _names([variant.rule_set.name for variant in variants])
    pairings = [
        _Pairing(name, base, other, measures) for name, other, measures in zip(names, others, wanted, strict=True)
    ]
    baseline.play(0, 0)  # compile before the progress is timed
    contest = _Contest(base, others, pairings, most, margins, pool)
    play = contest.until_settled if not retune else contest.retrained if baseline.members else contest.retuned
    tables = contest.with_second_opinions(play())
    judge = TileJudge(baseline, most, margins, pool)
    arms = [
        Arm(name, other.rule_set, other.tallies.game_count, table, judge.table(other.match, len(variants)))
        for name, other, table in zip(names, others, tables, strict=True)
    ]
    notes = [_RETRAINED if baseline.members else _RETUNED] * retune + baseline.notes
    for name, arm in zip((baseline.rule_set.name, *names), (base, *others), strict=True):
        notes += [f"{name}: {caution}" for caution in arm.cautions]
    notes += [
        f"{name} makes no difference to a game of {amount(baseline.players, 'player')}: it is played by the very same "
        "rules as the baseline."
        for name, variant in zip(names, variants, strict=True)
        if variant.plays_like(baseline)
    ]
    summary = f"Against {baseline.rule_set.name}: {baseline.summary}"
    return Comparison(baseline.rule_set, arms, summary, notes + one_bot_note(base), margins, len(base.members))


@dataclass(frozen=True)
class _Contest:
    """The ways to play a comparison. Each gives a table for every variant."""

    base: PlayedEvidence
    others: list[PlayedEvidence]
    pairings: list[_Pairing]
    most: int  # games of each
    margins: Margins
    pool: Workers

    @property
    def arms(self) -> list[PlayedEvidence]:
        return [self.base, *self.others]

    def until_settled(self) -> list[Table]:
        schedule, count = looks(self.most, self.base.match.games_a_deal), len(self.others)
        chances = chances_by_look(schedule, is_panel=bool(self.base.members))
        tables, waiting = [NO_TABLE] * count, list(range(count))
        with progress("Comparing (at most)", sum(arm.work(self.most) for arm in self.arms)) as advance:
            for games in schedule:
                if waiting:
                    self.base.play_up_to(games, self.pool, advance)
                for place in waiting:
                    self.others[place].play_up_to(games, self.pool, advance)
                    tables[place] = self.pairings[place].table(self.margins, chances[games] * count)
                waiting = [place for place in waiting if not is_settled(tables[place])]
        return tables

    def retuned(self) -> list[Table]:
        """Each tuning plays deals of its own and counts as one block, so the interval covers how tunings differ."""
        match, pool = self.base.match, self.pool
        each = max(1, self.most // RETUNINGS // match.games_a_deal) * match.games_a_deal
        work = sum(arm.work(RETUNINGS * each) + RETUNINGS * retuning_games(match) for arm in self.arms)
        with progress("Retuning and comparing", work) as advance:
            for tuning, arm in itertools.product(range(RETUNINGS), self.arms):
                reseeded = replace(arm.match, seed=(arm.match.seed + tuning) % MOST_SEED)
                adapted = replace(arm.match, bots=retuned(reseeded, pool, advance).bots)
                arm.play_up_to((tuning + 1) * each, pool, advance, adapted, block=tuning)
        return [pairing.table(self.margins, len(self.others)) for pairing in self.pairings]

    def retrained(self) -> list[Table]:
        """A panel needs only one training of each member: its luck is part of how the members differ."""
        work = sum(arm.work(self.most) + retuning_games(arm.match) for arm in self.arms)
        with progress("Retraining and comparing", work) as advance:
            for arm in self.arms:
                arm.play_up_to(self.most, self.pool, advance, retuned(arm.match, self.pool, advance))
        return [pairing.table(self.margins, len(self.others)) for pairing in self.pairings]

    def with_second_opinions(self, tables: list[Table]) -> list[Table]:
        """A panel's tables, with the hand-written bot's difference in each row. That bot is never retuned."""
        arms = [arm for each in self.arms if (arm := each.second_opinion())]
        if not arms:
            return tables
        games = scaled(self.base.tallies.game_count, SECOND_OPINION_SHARE)
        with progress(f"Checking with {SECOND_OPINION}", sum(arm.work(games) for arm in arms)) as advance:
            for arm in arms:
                arm.play_up_to(games, self.pool, advance)
        checked = []
        for table, pairing, variant in zip(tables, self.pairings, arms[1:], strict=True):
            gaps = (measure.of(variant) - measure.of(arms[0]) for measure in pairing.measures)
            rows = [{**row, SECOND_OPINION: gap} for row, gap in zip(table.rows, gaps, strict=True)]
            checked.append(replace(table, rows=rows, signed=(*table.signed, SECOND_OPINION)))
        return checked


def compare_runs(base: StoredRun, others: list[StoredRun], patterns: list[str], margins: Margins) -> Comparison:
    notes = [SOLO_SOURCE] * (base.player_count == 1)
    for run in (base, *others):
        if not run.game_count:
            raise BadInput(f"{run.path}: holds no games")
        if run.player_count != base.player_count:
            raise BadInput(
                f"{run.path} has {run.player_count} players and {base.path} has {base.player_count}, so they cannot be "
                "compared"
            )
    arms = []
    for name, run in zip(_names([f"{run.label} ({run.rule_set.name})" for run in others]), others, strict=True):
        paired = run.manifest.seed == base.manifest.seed
        deals = min(each.game_count // each.manifest.games_a_deal for each in (base, run)) if paired else 0
        measures = _shared_measures(RunEvidence(base), RunEvidence(run), patterns)
        before, after = (_stored_evidence(each, measures, deals) for each in (base, run))
        metrics = _Pairing(name, before, after, measures).table(margins, len(others), paired)
        arms.append(Arm(name, run.rule_set, after.tallies.game_count, metrics, paired=paired))
        notes += _mismatches(base, run, deals)
    for run in (base, *others):
        cautions = dict.fromkeys(RunEvidence(run).cautions)
        notes += [f"{run.label}: {caution}" for caution in cautions if caution != SOLO_SOURCE]
    summary = f"Against {base.rule_set.name}: the stored run {base.label}"
    return Comparison(
        base.rule_set, arms, summary, notes + one_bot_note(RunEvidence(base)), margins, len(base.member_names)
    )


def _stored_evidence(run: StoredRun, measures: list[Measure], deals: int) -> RunEvidence:
    """From the run's first `deals`, or from all of them if that is 0."""
    tables = list(CORE_TABLES)
    for measure in measures:
        need = measure.family.needs
        if isinstance(need, str):
            tables.append(need)
        elif isinstance(need, Totals) and not RunEvidence(run).stored_as(need.experiment):
            raise BadInput(
                f"{run.label}: has no experiment on {need.experiment.subject}, which {measure.name} needs; "
                "`balance --thorough` plays them all"
            )
    return RunEvidence(run, tables, deals * run.manifest.games_a_deal or None)


def _mismatches(base: StoredRun, run: StoredRun, shared_deals: int) -> Iterator[str]:
    """Whatever else than the rules may make two runs differ."""
    ours, theirs = base.manifest, run.manifest
    if theirs.seed != ours.seed:
        yield f"{run.label} cannot be paired with {base.label}: their seeds differ. The intervals are wider for it."
    elif run.game_count != base.game_count:
        yield f"{run.label} and {base.label} are paired on the {shared_deals:,} deals that both played."
    our_bots, their_bots = as_compared(ours.bots, theirs.bots)
    if our_bots != their_bots:
        yield f"{run.label} has other bots than {base.label}, so a difference may be theirs and not the rules'."
    elif _seatings(run) != _seatings(base):
        yield f"{run.label} seats its bots otherwise than {base.label}, so a difference may be that and not the rules."
    for name in sorted({*not_fully_known(ours.bots), *not_fully_known(theirs.bots)}) if our_bots == their_bots else ():
        yield (
            f"The bot {name!r} is a user's function, and {base.label} and {run.label} do not record all that it may "
            "read. If that changed, a difference may be the bot's and not the rules'."
        )
    if theirs.engine_fingerprint != ours.engine_fingerprint:
        yield f"{run.label} was played by another version of the engine than {base.label}."


def _seatings(run: StoredRun) -> list[list[str]]:
    return sorted([run.bot_names[bot] for bot in seating] for seating in run.manifest.seatings)
