"""Letting learned bots practise a rule set before it is judged. docs/methods.md gives the method."""

import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kanbansim.bots.learned.files import NetworkFile, packed
from kanbansim.bots.loading import Bot, Parameters, Practised
from kanbansim.bots.practice import Practice, Shift
from kanbansim.compiler.cache import cache_folder
from kanbansim.compiler.sources import source_digest
from kanbansim.errors import BadInput
from kanbansim.rules.forms import Gain
from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import achievement_phrase
from kanbansim.rules.ruleset import FinalGoal, RuleSet, in_box
from kanbansim.simulation.match import Match
from kanbansim.simulation.mixing import mixed_deals
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.estimates import Estimate, Kind, Vector, is_above, ratio, side_of
from kanbansim.storage.envelope import Envelope, check_resume, digest
from kanbansim.storage.files import make_folder
from kanbansim.storage.options import reserved
from kanbansim.storage.store import check_unused, holds_run
from kanbansim.training.ppo.curriculum import Curriculum, for_practice
from kanbansim.training.ppo.selfplay import Recipe, SelfPlay, new_learner
from kanbansim.training.ppo.soap import one_blas_thread

STAGE_GAMES = (2000, 6000)  # the second follows only if it teaches more
PROBE_GAMES = 1000
# A new plan takes a broad change, so the factors and the layers move faster than the single rows.
RECIPE = Recipe(
    rate=(6e-4, 3e-5),
    layer_rate=1.5,
    factor_rate=2.0,
    first_step_games=8,
    round_steps=3,
    warm_up_steps=10,
    entropy_pp=(0.25, 0.12),
)
MOST_GAMES, LEAST_MEMBERS = 48_000, 8  # for a whole panel: the more there is to learn, the fewer members take part
_LEAST_SHIFT = 0.1  # in the share of games in which an achievement is met
_MOST_SHIFTS = 3
_LARGE_PRICE = 15  # PP. A plan for so much may take both stages to find.
_MOST_REPEATS = 9  # of the dearest tile, for each game with an ordinary one
_MOST_CARDS = 6  # changed Performance Goals that get games of their own


class Novelty(NamedTuple):
    """What a rule set has that the printed game does not."""

    tiles: list[str]  # Final Goals
    cards: list[str]  # Performance Goals
    is_general: bool  # something other than Final Goals

    @property
    def is_new(self) -> bool:
        return self.is_general or bool(self.tiles)

    @classmethod
    def of(cls, rule_set: RuleSet) -> "Novelty":
        printed = load_rules().at(rule_set.players)
        tiles, cards = (
            [
                name
                for name, tile in in_box(getattr(rule_set, kind)).items()
                if tile not in getattr(printed, kind).values()
            ]
            for kind in ("final_goals", "performance_goals")
        )
        return cls(tiles, cards, _what_plans_turn_on(rule_set) != _what_plans_turn_on(printed))


def _what_plans_turn_on(rule_set: RuleSet) -> dict[str, Any]:
    """Besides the Final Goals. Among rivals, starting PP change no plan."""
    left_out: dict[str, Any] = {"name": True, "deal": True, "final_goals": True, "end": {"last_day"}}
    if rule_set.players > 1:
        gives_only_pp = not any(isinstance(each, Gain) and each != Gain(pp=each.pp) for each in rule_set.setup.bonuses)
        left_out |= {"solo": True, "setup": {"pp", "seat_bonus"} if gives_only_pp else {"pp"}}
    return rule_set.model_dump(exclude=left_out)


def practised(matches: Sequence[Match], retune: bool | None, pool: Workers) -> list[Match]:
    """Matches that differ only in their rules, with their learned bots ready for those.

    Practice changes a bot a little whatever the rules, so if one match needs it in every game, all get it alike.
    """
    records = practice_needed(matches, retune, pool)
    ready = [as_recorded(replace(match, practice=record), pool) for match, record in zip(matches, records, strict=True)]
    return [
        each if Novelty.of(each.rule_set).is_new or _has_practised(each) else replace(each, practice=None)
        for each in ready
    ]


def practice_needed(matches: Sequence[Match], retune: bool | None, pool: Workers) -> Sequence[Practice | None]:
    """Only the first and the last are probed. `retune` forces practice or skips it."""
    novelties = [Novelty.of(match.rule_set) for match in matches]
    is_new = [novelty.is_new for novelty in novelties]
    if not any(is_new) or not _learners(matches[0]):
        return [None] * len(matches)
    if retune is False:
        return [Practice(was_skipped=True)] * len(matches)
    ends = [place for place in {0, len(matches) - 1} if is_new[place]] or [is_new.index(True)]
    probes = {place: _probe(matches[place], bool(retune), pool) for place in ends}
    stages = max(probe.stages for probe in probes.values())
    shared = {"stages": stages, "games": sum(STAGE_GAMES[:stages])}
    shared["is_for_tiles"] = not any(novelty.is_general for novelty in novelties)
    return [probes.get(place, Practice()).model_copy(update=shared) for place in range(len(matches))]


def as_recorded(match: Match, pool: Workers, at: Sequence[Match] = ()) -> Match:
    """With its bots having had the practice that it records, which gives the same networks every time.

    With `at`, they practise at those tables, all in one course, and not at its own.
    """
    if not (record := match.practice) or not record.stages or not _learners(match):
        return match
    members = max(LEAST_MEMBERS, MOST_GAMES // sum(STAGE_GAMES[: record.stages]))
    if match.is_panel and match.is_mixed and members < match.member_count:
        match = match.seated(match.bots[:members], mixed_deals(members, match.players), 1, members)
    names, new = list(in_box(match.rule_set.final_goals)), Novelty.of(match.rule_set).tiles
    tiles = sum(1 << place for place, name in enumerate(names) if name in new or not record.is_for_tiles)
    if not tiles:
        return match
    learners = _learners(match)
    networks = dict(zip(learners, _Practising(at or [match], learners, record.stages).networks(pool), strict=True))
    bots = (
        replace(bot, practised=Practised(networks[bot.parameters.network], tiles)) if bot.parameters.network else bot
        for bot in match.bots
    )
    return replace(match, bots=tuple(bots))


def _has_practised(match: Match) -> bool:
    return any(bot.practised for bot in match.bots)


def _learners(match: Match) -> list[NetworkFile]:
    return list(dict.fromkeys(bot.parameters.network for bot in match.bots if bot.parameters.network))


def _probe(match: Match, is_forced: bool, pool: Workers) -> Practice:
    """The first learned bot tries each stage, and plays against itself as it was."""
    shipped = _learners(match)[0]
    (short,) = _Practising([match], [shipped], 1).networks(pool)
    found = _gain_over(match, short, shipped, pool)
    if not found and not is_forced and max(map(_price, _new_tiles(match).values()), default=0) < _LARGE_PRICE:
        return Practice()
    (long,) = _Practising([match], [shipped], 2).networks(pool)
    if (not found or _gain_over(match, long, short, pool)) and (more := _gain_over(match, long, shipped, pool)):
        return more.model_copy(update={"stages": 2})
    return (found or Practice()).model_copy(update={"stages": int(bool(found) or is_forced)})


def _gain_over(match: Match, network: NetworkFile, earlier: NetworkFile, pool: Workers) -> Practice | None:
    """What a network does that an earlier one does not; None unless that is measurable."""
    bots = [
        Bot(Parameters(name=name, kind="learned", network=each)) for name, each in (("new", network), ("old", earlier))
    ]
    games, leads, shifts = _practice_games(match), [], []
    for game, repeats in games:
        table = replace(game.with_bots([bots[0], *[bots[1]] * max(1, match.players - 1)]), seed=game.seed + 1)
        deals = math.ceil(PROBE_GAMES * repeats / sum(repeats for _, repeats in games) / table.games_a_deal)
        outcomes = pool.play(table, 0, deals * table.games_a_deal)
        seats, is_new = outcomes["seats"][:, : match.players], outcomes["bots"][:, : match.players] == 0
        ours, theirs = (seats[own].reshape(deals, -1) for own in (is_new, ~is_new))
        leads.append(ours["pp"].mean(axis=1) - theirs["pp"].mean(axis=1))
        if (tile := game.rule_set.deal.final_goal) in _new_tiles(match):
            place = list(in_box(game.rule_set.final_goals)).index(tile)
            for number, achievement in enumerate(game.rule_set.final_goals[tile].achievements):
                after, before = ((each["met"][..., place] >> number & 1).mean(axis=1) for each in (ours, theirs))
                if side_of(_mean("rate", after - before) + 0.0, -_LEAST_SHIFT, _LEAST_SHIFT, 1) == "outside":
                    shifts.append(Shift(asks=achievement_phrase(achievement), before=before.mean(), after=after.mean()))
    lead = _mean("pp", np.concatenate(leads))
    if not shifts and not is_above(lead, 0):
        return None
    shifts.sort(key=lambda shift: -abs(shift.after - shift.before))
    return Practice(lead=lead.value, shifts=tuple(shifts[:_MOST_SHIFTS]))


def _mean(kind: Kind, by_deal: Vector) -> Estimate:
    return ratio(kind, by_deal, np.ones(len(by_deal)), len(by_deal))


def _new_tiles(match: Match) -> dict[str, FinalGoal]:
    return {name: match.rule_set.final_goals[name] for name in Novelty.of(match.rule_set).tiles}


def _price(tile: FinalGoal) -> int:
    """The most that one of its achievements is likely to pay."""
    return max(each.pp or (each.pp_each or 0) * min(each.up_to or 4, 4) for each in tile.achievements)


def _practice_games(match: Match) -> list[tuple[Match, int]]:
    """Each with how often it is drawn, so that what is new comes up often, and a dear tile oftenest."""
    novelty, usual = Novelty.of(match.rule_set), match.with_bots("random").with_settings({"deal.final_goal": "any"})
    (usual,) = for_practice([replace(usual, seed=0)])
    cards = novelty.cards[:_MOST_CARDS] if match.rule_set.meeting.room else []
    games = [(usual.with_settings({"deal.performance_goals": [name]}), 1) for name in cards]
    for name, tile in _new_tiles(match).items():
        games.append((usual.with_final_goal(name), min(_MOST_REPEATS, max(1, _price(tile) ** 2 // 100))))
    if novelty.is_general or not games:
        games.append((usual, max(1, sum(repeats for _, repeats in games))))
    return games


@dataclass(frozen=True)
class _Practising:
    """A job whose games are networks. Each practises against itself alone, on one thread."""

    tables: Sequence[Match]
    starts: Sequence[NetworkFile]
    stages: int
    cost: float = math.inf  # so that a batch is one network

    def networks(self, pool: Workers) -> list[NetworkFile]:
        with progress("Practising", len(self.starts), unit="bots") as advance, one_blas_thread():
            played = pool.play_batches(self, [range(len(self.starts))], advance)
            return [network for _, batches in played for batch in batches for network in batch]

    def play(self, first: int, count: int) -> list[NetworkFile]:
        if not count:
            self._self_play(self.starts[0], 0).compile()
        stages = range(self.stages)
        return [reduce(self._after_stage, stages, start) for start in self.starts[first : first + count]]

    def _self_play(self, start: NetworkFile, stage: int) -> SelfPlay:
        """On deals of its own, so that a panel's members stay independent."""
        step = int(start.weights_hash[:12], 16)
        games = [
            each
            for table in self.tables
            for game, times in _practice_games(table)
            for each in [replace(game, seed=game.seed + step)] * times
        ]
        return SelfPlay(Curriculum(games, STAGE_GAMES[stage], 0.0), RECIPE, new_learner(start.networks[0], 0))

    def _after_stage(self, start: NetworkFile, stage: int) -> NetworkFile:
        play = self._self_play(start, stage)
        rules = [hashlib.sha256(game.rules.tobytes()).hexdigest() for game in play.curriculum.matches]  # type: ignore[attr-defined]
        identity = {
            "of": digest(
                [start.weights_hash, rules, STAGE_GAMES[stage], repr(RECIPE), source_digest(SelfPlay.__module__)]
            )
        }
        kept = Envelope(cache_folder() / "practice" / identity["of"], "practice", 1, identity)
        with suppress(BadInput):  # not there, or damaged
            return NetworkFile(start.path, kept.read_after())
        with Workers(1) as alone:
            while play.games < play.curriculum.games:
                play.play_round(alone)
        content = packed(play.network(), start.about.games + play.games, start.about.reach)
        with suppress(OSError):
            make_folder(kept.path.parent)
            kept.write_after(content)
        return NetworkFile(start.path, content)


def ready_for_run(match: Match, retune: bool, out: Path | None, resume: bool, pool: Workers) -> Match:
    """A run that goes on keeps the practice that it began with, which `as_begun` has put in the match."""
    if resume and out is not None and holds_run(out):
        return as_recorded(match, pool)
    if out is not None:
        check_unused(out)  # now, and not after the practice
        check_resume(out, "run", False, resume and not out.exists())
    with reserved(out if Novelty.of(match.rule_set).is_new else None):  # so that a stop during practice can be resumed
        return practised([match], None if retune else False, pool)[0]
