"""Measuring a fix on fresh deals: before, after, and after each edit on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.measures.tile_verdict import GIFT, MOST_SWING, OFTEN, RARE, SELDOM
from kanbansim.rules.phrases import achievement_phrase, gain_phrase, pay_phrase
from kanbansim.rules.ruleset import RuleSet
from kanbansim.rules.showing import toml_value
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import say
from kanbansim.stats.table import phrase
from kanbansim.studies.rebalance.aims import FAILING, GIFT_ROOM, RARE_ROOM, Aim, Finding, tiles_in
from kanbansim.studies.rebalance.bench import Bench, Trial
from kanbansim.studies.rebalance.course import SearchSizes
from kanbansim.studies.rebalance.edits import Edit
from kanbansim.studies.rebalance.rescoring import TileFigures, version_of
from kanbansim.training.cma.retuning import retuned
from kanbansim.training.practice import practised

_Tiles = list[dict[str, TileFigures]]  # at each table


@dataclass(frozen=True)
class Stage:
    """The rules after some of the edits."""

    rule_sets: list[RuleSet]
    trials: list[Trial]  # the last that played all the tiles
    tiles: _Tiles  # none unless the aim judges them
    shortfall: float


@dataclass(frozen=True)
class Step:
    edit: Edit
    what: str
    was: str
    now: str
    why: str
    stage: Stage | None  # none if no game can be played until the next edit is made too


@dataclass(frozen=True)
class Proof:
    aim: Aim
    before: Stage
    after: Stage
    steps: list[Step]
    retuned: list[Trial]

    @cached_property
    def findings(self) -> dict[str, list[list[Finding]]]:
        """By when they were made, and by table."""
        trials = {"before": self.before.trials, "after": self.after.trials, "retuned": self.retuned}
        return {
            when: [self.aim.findings(table, trial.evidence) for table, trial in enumerate(each)]
            for when, each in trials.items()
            if each
        }

    def verdict(self, when: str) -> str:
        verdicts = {finding.verdict for table in self.findings[when] for finding in table}
        return "not met" if verdicts & set(FAILING) else "inconclusive" if "inconclusive" in verdicts else "met"


def prove(aim: Aim, edits: Sequence[Edit], bench: Bench, sizes: SearchSizes, seed: int, retune: bool) -> Proof:
    def played(label: str, matches: list[Match], games: int) -> Stage:
        trials = bench.trials(label, matches, games, aim.needs)
        tiles = tiles_in(trials) if aim.judges_tiles else []
        return Stage([match.rule_set for match in matches], trials, tiles, aim.shortfall(trials))

    fixed = aim.matches(edits, seed)
    after = played("Proving on fresh deals", fixed, sizes.proof)
    stage = before = played("The rules as they were", aim.matches([], seed), sizes.survey) if edits else after
    if len(edits) > 1:
        say(f"Measuring what each of the {len(edits)} edits buys.")
    steps = []
    for count, edit in enumerate(edits, 1):
        try:
            matches = aim.matches(edits[:count], seed)
        except BadInput:
            steps.append(Step(edit, edit.key, str(edit.was), str(edit.now), "It goes with the next edit.", None))
            continue
        if count == len(edits):
            following = after
        elif edit.part == "tiles":
            following = _with_tile(aim, edit.key.split(".")[1], matches, stage, after, bench, sizes.batch)
        else:
            following = played(f"Edit {count}", matches, sizes.survey)
        why = _why_tile(edit, stage, following, after) if edit.part == "tiles" else _why(aim, stage, following)
        steps.append(Step(edit, *_in_words(edit, stage, following), why, stage := following))
    if not retune:
        return Proof(aim, before, after, steps, [])
    adapted = [retuned(practised([match], True, bench.workers)[0], bench.workers) for match in fixed]
    return Proof(aim, before, after, steps, bench.trials("Proving, retuned", adapted, sizes.proof, aim.needs))


def _with_tile(aim: Aim, tile: str, matches: list[Match], last: Stage, after: Stage, bench: Bench, games: int) -> Stage:
    """Only the edited tile needs playing, and not even that once it is as it will stay."""
    rule_sets = [match.rule_set for match in matches]
    versions = [version_of(each.final_goals[tile]) for each in rule_sets]
    is_final = versions == [version_of(each.final_goals[tile]) for each in after.rule_sets]
    if is_final and all(tile in each for each in after.tiles):
        figures = [each[tile] for each in after.tiles]
    else:
        shelves = [trial.shelf for trial in last.trials]
        bench.shelve(
            f"Tile {tile}", [(one, tile, range(games), shelf) for one, shelf in zip(matches, shelves, strict=True)]
        )
        figures = [
            shelf.figures_of(tile, version, alone=True) for shelf, version in zip(shelves, versions, strict=True)
        ]
    tiles = [each | {tile: own} for each, own in zip(last.tiles, figures, strict=True)]
    return Stage(rule_sets, last.trials, tiles, aim.of_the_rest(last.trials) + aim.of_tiles(tiles))


def _in_words(edit: Edit, last: Stage, following: Stage) -> tuple[str, str, str]:
    """What changes, what it was and what it becomes."""
    section, name, *rest = edit.key.split(".")

    def words(rule_set: RuleSet) -> str:
        if edit.part == "awards":
            return gain_phrase(rule_set.awards[name].gain)
        achievement = rule_set.final_goals[name].achievements[int(rest[1]) - 1]
        return f"{achievement_phrase(achievement)} for {pay_phrase(achievement)}"

    if edit.part == "seats":
        only = f", with {rest[0]} players" if rest else ""
        return f"The seats' starting bonuses{only}", toml_value(edit.was), toml_value(edit.now)
    if edit.part == "numbers":
        return edit.key, toml_value(edit.was), toml_value(edit.now)
    pairs = [
        (words(old), words(new), old.players) for old, new in zip(last.rule_sets, following.rule_sets, strict=True)
    ]
    was, now, players = next((each for each in pairs if each[0] != each[1]), pairs[0])
    only = f", with {players} players" * (edit.key[-1].isdecimal())
    return (f"Tile {name}" if section == "final_goals" else f"The {name} Award") + only, was, now


def _why(aim: Aim, last: Stage, following: Stage) -> str:
    """The reason for an edit: the figure that it brings furthest towards the aim."""
    gains = []
    for table, trials in enumerate(zip(last.trials, following.trials, strict=True)):
        old, new = (aim.misses(table, trial.evidence) for trial in trials)
        for name in old.keys() & new.keys():
            change = f"{phrase(old[name].estimate)} to {phrase(new[name].estimate)}"
            gains.append(
                (old[name].size - new[name].size, f"For {aim.names[table]}, it takes {old[name].about} from {change}.")
            )
    if last.tiles:
        gains.append((aim.of_tiles(last.tiles) - aim.of_tiles(following.tiles), "It evens out the Final Goals."))
    gain, text = max(gains)
    return text if gain > 0 else "On fresh deals it gained nothing measurable by itself."


def _why_tile(edit: Edit, last: Stage, following: Stage, after: Stage) -> str:
    _, tile, _, number, field, *_ = edit.key.split(".")
    if not all(tile in each for stage in (last, following, after) for each in stage.tiles):
        return "Too few games were played to measure the tile again."

    def shares(stage: Stage, figure: str) -> list[float]:
        return [float(getattr(each[tile], figure)[0, int(number) - 1]) for each in stage.tiles]

    def span(values: list[float]) -> str:
        return " to ".join(dict.fromkeys(f"{end(values):.0%}" for end in (min, max)))

    def pay(stage: Stage) -> float:
        return float(np.mean([each[tile].pay for each in stage.tiles]))

    # An earlier edit to the same achievement may have mended it in part, so this speaks of its own step alone.
    if not field.startswith("pp") and max(old := shares(last, "otherwise")) > GIFT - GIFT_ROOM:
        kind, now = "a gift" if max(old) > GIFT else "nearly a gift", span(shares(following, "otherwise"))
        return f"It was {kind}: {span(old)} of players met it with another tile in play. Now {now} do."
    if not field.startswith("pp") and min(old := shares(last, "met")) < RARE + RARE_ROOM:
        kind = "rarely met" if min(old) < RARE else "nearly rare"
        return f"It was {kind}: {span(old)} of players managed it. Now {span(shares(following, 'met'))} do."
    old, new = ([each[tile].decides.item() for each in stage.tiles] for stage in (last, following))
    if max(old) > OFTEN or min(old) < SELDOM or max(shares(last, "swing")) > MOST_SWING:
        return f"The tile decided {span(old)} of games, and now decides {span(new)}."
    typical = np.mean([median_low([each.pay.item() for each in tiles.values()]) for tiles in after.tiles])
    return (
        f"It takes the tile's pay from {pay(last):.1f} PP to {pay(following):.1f}. With the fix, the typical tile "
        f"pays {typical:.1f}."
    )
