import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from kanbansim.api.results import Location, PageOutput, Result
from kanbansim.bots.loading import Bot, BotSpecs
from kanbansim.errors import BadInput
from kanbansim.reports.comparison_page import comparison_page, difference_chart
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.loading import Settings, Variant, Variants, listed, load_rules
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.match import MOST_GAMES, MOST_SEED, Match, whole_number
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.comparison import compared, is_settled, looks
from kanbansim.stats.estimates import Margins, Sizes
from kanbansim.stats.table import Table
from kanbansim.stats.tallies import CORE_TABLES, Tallies
from kanbansim.storage.store import MANIFEST
from kanbansim.storage.stored import StoredRun
from kanbansim.studies.new_tiles import TileJudge
from kanbansim.studies.playing import empty_tallies, play_into
from kanbansim.training.tuning import Budget, Tuner

DEFAULT_GAMES = 100_000
RETUNINGS = 8
RETUNE_BUDGET = Budget(generations=12, population=32, games=1500, step=0.2)
MOST_VARIANTS = 20


@dataclass(frozen=True)
class Arm:
    rule_set: RuleSet
    games: int
    metrics: Table
    tiles: Table
    paired: bool = True


def compare(
    variants: Variants | StoredRun | Iterable[StoredRun] = None,
    baseline: Variants | StoredRun = None,
    games: int | None = None,
    players: int = 4,
    bots: BotSpecs = "heuristic",
    seed: int = 0,
    rules: Variants = None,
    out: Location | None = None,
    *,
    set: Settings = None,
    retune: bool = False,
    margin: Sizes = None,
    fixed_seats: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Play each variant and the baseline on the same deals, or compare stored runs.

    `rules` lies under every arm. `set` changes the variants and not the baseline, so alone it is a variant.
    """
    margins, page = Margins.of(margin), PageOutput(out, "compare")
    given: list[Any] = [variants] if isinstance(variants, StoredRun) else listed(variants)  # type: ignore[arg-type]
    bases: list[Any] = [baseline] if isinstance(baseline, StoredRun) else listed(baseline)
    if len(given) > MOST_VARIANTS:
        raise BadInput(f"compare takes at most {MOST_VARIANTS} variants, not {len(given)}")
    if any(map(_is_run, [*bases, *given])):
        if games is not None or rules or set or retune or (players, bots, seed) != (4, "heuristic", 0):
            raise BadInput("stored runs are compared as they were played: leave out the options that say what to play")
        base_rules, arms, summary, notes = _compare_runs([*bases, *given], len(bases), margins)
    else:
        if not given and not set:
            raise BadInput("name at least one variant to compare, or give --set")
        games = whole_number("--games", DEFAULT_GAMES if games is None else games, 1, MOST_GAMES)
        match = Match.of(players, bots, seed, [*listed(rules), *bases], None, fixed_seats)
        others = [
            replace(match, rule_set=load_rules([*listed(rules), *each], set))
            for each in ([[one] for one in given] or [bases])
        ]
        if retune and (untunable := [bot.name for bot in match.bots if not bot.kind.can_be_tuned]):
            raise BadInput(f"--retune needs heuristic bots, and {untunable[0]!r} is not one")
        with Workers(workers, scheduler) as pool:
            match.play(0, 0)
            results = (_play_retuned if retune else _play_until_settled)(match, others, games, margins, pool)
            judge = TileJudge(match, games, margins, pool)
            arms = [
                Arm(other.rule_set, *result, judge.table(other, len(others)))
                for other, result in zip(others, results, strict=True)
            ]
        base_rules, summary = match.rule_set, match.summary
        notes = [
            f"The bots were tuned to each rule set {RETUNINGS} times over, and the intervals include the spread of "
            "those tunings."
        ] * retune + match.notes
    return _result(base_rules, arms, f"Against {base_rules.name}: {summary}", notes, margins, page)


def _is_run(arm: Variant | StoredRun) -> bool:
    return isinstance(arm, StoredRun) or (isinstance(arm, str | os.PathLike) and (Path(arm) / MANIFEST).is_file())


def _play_until_settled(
    baseline: Match, variants: list[Match], most: int, margins: Margins, pool: Workers
) -> list[tuple[int, Table]]:
    schedule = looks(most, baseline.games_a_deal)
    base, tallies = empty_tallies(baseline), [empty_tallies(variant) for variant in variants]
    results: list[Any] = [None] * len(variants)
    with progress("Comparing (at most)", most * (1 + len(variants))) as advance:
        for games in schedule:
            waiting = [place for place, result in enumerate(results) if result is None or not is_settled(result[1])]
            if not waiting:
                break
            more = range(base.game_count, games)
            play_into(base, baseline, more, pool, advance)
            for place in waiting:
                play_into(tallies[place], variants[place], more, pool, advance)
                results[place] = (
                    games,
                    compared(
                        variants[place].rule_set.name, base, tallies[place], margins, len(schedule) * len(variants)
                    ),
                )
    return results


def _play_retuned(
    baseline: Match, variants: list[Match], most: int, margins: Margins, pool: Workers
) -> list[tuple[int, Table]]:
    """Each tuning plays deals of its own and counts as one block, so the spread between tunings is in the interval."""
    arms, each = [baseline, *variants], max(1, most // RETUNINGS // baseline.games_a_deal) * baseline.games_a_deal
    tallies = [empty_tallies(arm, singles=0) for arm in arms]
    tuning_games = len(baseline.bots) * RETUNE_BUDGET.generations * RETUNE_BUDGET.games
    with progress("Retuning and comparing", RETUNINGS * len(arms) * (each + tuning_games)) as advance:
        for tuning in range(RETUNINGS):
            for arm, tally in zip(arms, tallies, strict=True):
                adapted = tuple(
                    _adapted(replace(arm, seed=(arm.seed + tuning) % MOST_SEED), bot, pool, advance) for bot in arm.bots
                )
                play_into(
                    tally,
                    replace(arm, bots=adapted),
                    range(tuning * each, (tuning + 1) * each),
                    pool,
                    advance,
                    block=tuning,
                )
    return [
        (each * RETUNINGS, compared(arm.rule_set.name, tallies[0], tally, margins, len(variants)))
        for arm, tally in zip(variants, tallies[1:], strict=True)
    ]


def _adapted(match: Match, bot: Bot, pool: Workers, advance: Any) -> Bot:
    tuner = Tuner(match, bot, [*[None] * 2 * len(match.bots), *match.bots], RETUNE_BUDGET)
    for _ in range(RETUNE_BUDGET.generations):
        tuner.learn(tuner.try_generation(pool))
        advance(RETUNE_BUDGET.games)
    return tuner.result()


def _compare_runs(given: list[Any], baselines: int, margins: Margins) -> tuple[RuleSet, list[Arm], str, list[str]]:
    if not all(map(_is_run, given)) or len(given) < 2 or baselines > 1:
        odd = next((f"; {arm} is not a run's folder" for arm in given if not _is_run(arm)), "")
        raise BadInput(f"to compare stored runs, give a baseline run and at least one other{odd}")
    base, *others = (arm if isinstance(arm, StoredRun) else StoredRun(arm) for arm in given)
    arms, notes = [], [SOLO_SOURCE] * (base.player_count == 1)
    for run in (base, *others):
        if not run.game_count:
            raise BadInput(f"{run.path}: holds no games")
        if run.player_count != base.player_count:
            raise BadInput(
                f"{run.path} has {run.player_count} players and {base.path} has {base.player_count}, so they cannot be "
                "compared"
            )
    for run in others:
        paired = run.manifest.seed == base.manifest.seed
        deals = min(each.game_count // each.manifest.games_a_deal for each in (base, run))
        pair = [
            Tallies.of(each, CORE_TABLES, deals * each.manifest.games_a_deal if paired and deals else None)
            for each in (base, run)
        ]
        if not paired:
            notes.append(
                f"{run.path} cannot be paired with {base.path}: their seeds differ. The intervals are wider for it."
            )
        elif run.game_count != base.game_count:
            notes.append(f"{run.path} and {base.path} are paired on the {deals:,} deals that both played.")
        if run.manifest.bots != base.manifest.bots:
            notes.append(
                f"{run.path} has other bots than {base.path}, so a difference may be theirs and not the rules'."
            )
        if run.manifest.engine_fingerprint != base.manifest.engine_fingerprint:
            notes.append(f"{run.path} was played by another version of the engine than {base.path}.")
        rule_set = run.rule_set.model_copy(update={"name": f"{run.path} ({run.rule_set.name})"})
        metrics = compared(rule_set.name, pair[0], pair[1], margins, len(others), paired)
        arms.append(Arm(rule_set, pair[1].game_count, metrics, Table("", "", []), paired))
    return base.rule_set, arms, f"the stored run {base.path}", notes


def _result(
    baseline: RuleSet, arms: list[Arm], summary: str, notes: list[str], margins: Margins, output: PageOutput
) -> Result:
    names = [arm.rule_set.name for arm in arms]
    for place, name in enumerate(names):
        if names.count(name) > 1:  # the tables tell variants apart by name
            arms[place] = replace(
                arms[place], rule_set=arms[place].rule_set.model_copy(update={"name": f"{name} ({place + 1})"})
            )
    document = {
        "baseline": baseline.name,
        "notes": notes,
        "variants": [
            {
                "name": arm.rule_set.name,
                "games": arm.games,
                "paired": arm.paired,
                "metrics": arm.metrics.records,
                "tiles": arm.tiles.records,
            }
            for arm in arms
        ],
    }
    page = comparison_page(
        summary, baseline, [(arm.rule_set, arm.games, arm.metrics, arm.tiles) for arm in arms], notes, margins
    )
    tables = {
        name: replace(
            getattr(arms[0], name),
            rows=[{"name": arm.rule_set.name} | row for arm in arms for row in getattr(arm, name).rows],
            tests=max(getattr(arm, name).tests for arm in arms),
        )
        for name in ("metrics", "tiles")
    }
    charts = {
        kind: partial(difference_chart, tables["metrics"], kind, margins)
        for kind in ("win_share", "pp", "rate", "days")
    }
    return Result(summary, document, tables, output.write(page, document), notes, dict(charts))
