"""Comparing runs that are already stored, which plays nothing."""

from collections.abc import Iterator
from contextlib import suppress

from kanbansim.bots.user.functions import as_compared, not_fully_known
from kanbansim.engine.moves import WrongMoves
from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import Totals
from kanbansim.measures.evidence import RunEvidence
from kanbansim.measures.family import Measure, tables_for
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.stats.estimates import Margins
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.compare.comparison import Arm, Comparison, distinct, one_bot_note
from kanbansim.studies.compare.metrics import Metrics
from kanbansim.studies.compare.play_changes import NO_CHANGES, PlayChanges, play_changes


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
    for name, run in zip(distinct([f"{run.label} ({run.rule_set.name})" for run in others]), others, strict=True):
        paired = run.manifest.seed == base.manifest.seed
        deals = min(each.game_count // each.manifest.games_a_deal for each in (base, run)) if paired else 0
        metrics = Metrics.shared_by(RunEvidence(base), RunEvidence(run), patterns, margins)
        before, after = (_stored_evidence(each, metrics.measures, deals) for each in (base, run))
        table, play = metrics.table(before, after, len(others), paired), _play_changes(base, run, deals)
        arms.append(
            Arm(name, before, after, table, paired, (), play, run.manifest.practice, runs=(base.path, run.path))
        )
        notes += _mismatches(base, run, deals)
    for run in (base, *others):
        cautions = dict.fromkeys(RunEvidence(run).cautions)
        notes += [f"{run.label}: {caution}" for caution in cautions if caution != SOLO_SOURCE]
    summary = f"Against {base.rule_set.name}: the stored run {base.label}"
    return Comparison(arms, summary, notes + one_bot_note(RunEvidence(base)), margins)


def _play_changes(base: StoredRun, run: StoredRun, deals: int) -> PlayChanges:
    """Only for runs of the same games, which have kept their moves."""
    ours, theirs = base.manifest, run.manifest
    are_alike = (ours.seatings, ours.games_a_deal) == (theirs.seatings, theirs.games_a_deal)
    with suppress(BadInput, WrongMoves):
        return play_changes(base, run, deals * theirs.games_a_deal) if deals and are_alike else NO_CHANGES
    return NO_CHANGES


def _stored_evidence(run: StoredRun, measures: list[Measure], deals: int) -> RunEvidence:
    """From the run's first `deals`, or from all of them if that is 0."""
    for measure in measures:
        need = measure.family.needs
        if isinstance(need, Totals) and not RunEvidence(run).stored_as(need.experiment):
            raise BadInput(
                f"{run.label}: has no experiment on {need.experiment.subject}, which {measure.name} needs; "
                "`balance --thorough` plays them all"
            )
    tables = tables_for(measure.family.needs for measure in measures)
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
