"""Playing variants against a baseline on the same deals, until their headlines are settled."""

import itertools
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kanbansim.experiments.experiment import scaled
from kanbansim.measures.evidence import SECOND_OPINION_SHARE, Evidence
from kanbansim.measures.family import experiments_for
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.match import Match
from kanbansim.simulation.workers import Workers
from kanbansim.stats.differences import chances_by_look, is_settled, looks
from kanbansim.stats.estimates import Margins
from kanbansim.storage import store
from kanbansim.storage.resuming import check_same_rules
from kanbansim.studies.compare.baseline_cache import cached
from kanbansim.studies.compare.comparison import Arm, Comparison, distinct, one_bot_note
from kanbansim.studies.compare.metrics import Metrics
from kanbansim.studies.compare.new_tiles import OTHER_TILE_GAMES, judge_new_tiles, new_tiles
from kanbansim.studies.compare.play_changes import play_changes
from kanbansim.studies.compare.same_game import is_same_game
from kanbansim.studies.kept_run import KeptRun, tiles_that_go_alike, usual_sizes
from kanbansim.studies.unstored_games import PlayedEvidence, blank_evidence
from kanbansim.training.cma.retuning import needs_tuning, retuned
from kanbansim.training.practice import practised

RETUNINGS = 8
_RETUNED = (
    f"The bots were tuned to each rule set {RETUNINGS} times over, and the intervals include the spread of those "
    "tunings."
)


class Pairing(NamedTuple):
    name: str
    baseline: Match
    variant: Match
    metrics: Metrics


def pairings_of(tables: list[tuple[Match, list[Match]]], patterns: list[str], margins: Margins) -> list[Pairing]:
    """`tables` has the baseline and the variants at each player count. This checks all that was asked."""
    pairings = []
    for baseline, variants in tables:
        count = f", {amount(baseline.players, 'player')}" if len(tables) > 1 else ""
        for name, variant in zip(distinct([each.rule_set.name for each in variants]), variants, strict=True):
            metrics = Metrics.shared_by(blank_evidence(baseline), blank_evidence(variant), patterns, margins)
            PlayedEvidence(variant, metrics.needs)  # which refuses an experiment that these bots cannot play
            pairings.append(Pairing(name + count, baseline, variant, metrics))
    return pairings


def compare_matches(
    pairings: list[Pairing], most: int, retune: bool | None, folder: Path, are_kept: bool, pool: Workers
) -> Comparison:
    """The runs go into `folder`. Any that are there already go on."""
    first, arms, notes = pairings[0].baseline, [], []
    is_tuned = needs_tuning(first, retune)
    for number, each in enumerate(pairings, 1):  # before the baseline plays on
        if store.holds_run(begun := folder / f"variant-{number}"):
            check_same_rules(begun, each.variant)
    baselines: list[Match] = []  # a variant that some members practised needs a baseline of those members
    for number, (name, baseline, variant, metrics) in enumerate(pairings, 1):
        if is_same := is_same_game(baseline, variant):
            (baseline,) = practised([baseline], retune, pool)
            variant = replace(baseline, rule_set=variant.rule_set)
        else:
            baseline, variant = practised([baseline, variant], retune, pool)
        pairing = Pairing(name, baseline, variant, metrics)
        if is_tuned:
            arm = _retuned(pairing, most, len(pairings), pool)
        else:
            if baseline not in baselines:
                baselines.append(baseline)
            place = baselines.index(baseline) + 1
            base = KeptRun(baseline, folder / ("baseline" if place == 1 else f"baseline-{place}"), pool)
            own = KeptRun(variant, folder / f"variant-{number}", pool)
            with cached(base, most):
                arm = _played(pairing, base, own, most, len(pairings), is_same)
        arms.append(arm if are_kept else replace(arm, runs=None))
        notes += [*baseline.notes, *_cautions(baseline.rule_set.name, arm.baseline), *_cautions(name, arm.variant)]
    counts, played = dict.fromkeys(each.baseline.players for each in pairings), first.summary
    if len(counts) > 1:
        played = played.replace(amount(first.players, "player"), f"{listing(map(str, counts))} players")
    notes = [_RETUNED] * is_tuned + notes + one_bot_note(arms[0].baseline)
    return Comparison(arms, f"Against {first.rule_set.name}: {played}", list(dict.fromkeys(notes)), metrics.margins)


def _cautions(name: str, evidence: Evidence) -> list[str]:
    shared = [SOLO_SOURCE, *(evidence.panel.cautions if evidence.panel else [])]
    return [f"{name}: {caution}" for caution in evidence.cautions if caution not in shared]


def _played(pairing: Pairing, base: KeptRun, own: KeptRun, most: int, arms: int, is_same: bool) -> Arm:
    name, baseline, variant, metrics = pairing
    experiments = experiments_for(metrics.needs)
    new_kinds = {
        kind for kind, tiles in new_tiles(baseline.rule_set, variant.rule_set).items() if tiles and not is_same
    }
    # An experiment has no chunks small enough for looks. A Final Goal gets more games of its own if it needs them, and
    # anything else that is new is judged among all the games.
    schedule = [most] if experiments or new_kinds - {"final_goals"} else looks(most)
    if new_kinds:
        least = min(most, OTHER_TILE_GAMES * len(in_box(variant.rule_set.final_goals)))
        schedule = [games for games in schedule if games >= least]
    if is_same:  # one look shows that. Its bots would choose other moves than it replays, so its run cannot go on.
        schedule = schedule[:1]
        if store.holds_run(own.folder):
            shutil.rmtree(own.folder)
    chances = chances_by_look(schedule, is_panel=bool(baseline.members))
    for games in schedule:
        base.play_up_to(games, usual_sizes(experiments, games))
        own.play_up_to(games, usual_sizes(experiments, games), base, is_same)
        before, after = (run.evidence(games, metrics.needs, metrics.margins) for run in (base, own))
        if is_settled(metrics.headlines_alone.table(before, after, chances[games] * arms)):
            break
    table = metrics.table(before, after, chances[games] * arms)
    if baseline.is_panel and not is_same:
        ours, theirs, size = base.second_opinion(), own.second_opinion(), scaled(most, SECOND_OPINION_SHARE / 2)
        ours.play_up_to(size, usual_sizes(experiments, size))
        theirs.play_up_to(size, usual_sizes(experiments, size), ours)
        table = metrics.with_second_opinion(
            table, *(run.evidence(size, metrics.needs, metrics.margins) for run in (ours, theirs))
        )
    tiles = judge_new_tiles(before, own, games, arms, metrics.margins) if new_kinds else []
    play = play_changes(before.run, after.run, games, tiles_that_go_alike(baseline, variant))
    return Arm(name, before, after, table, True, tiles, play, variant.practice, is_same, (base.folder, own.folder))


def _retuned(pairing: Pairing, most: int, arms: int, pool: Workers) -> Arm:
    """Each tuning plays deals of its own and counts as one block, so the interval covers how tunings differ."""
    name, baseline, variant, metrics = pairing
    before, after = (PlayedEvidence(match, metrics.needs, singles=0) for match in (baseline, variant))
    each = max(1, most // RETUNINGS // baseline.games_a_deal) * baseline.games_a_deal
    for tuning, arm in itertools.product(range(RETUNINGS), (before, after)):
        bots = retuned(replace(arm.match, seed=(arm.match.seed + tuning) % MOST_SEED), pool).bots
        arm.play_up_to((tuning + 1) * each, pool, lambda _: None, replace(arm.match, bots=bots), block=tuning)
    with tempfile.TemporaryDirectory() as folder:  # new tiles are judged with the bots as they were
        tiles = judge_new_tiles(before, KeptRun(variant, Path(folder), pool), most, arms, metrics.margins)
    return Arm(name, before, after, metrics.table(before, after, arms), tiles=tiles)
