"""Tiles, effects and powers that a variant adds or changes, put into play on purpose and judged beside their kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kanbansim.experiments.awards_and_garages import AWARDS, GARAGE_TILES, garage_gains
from kanbansim.measures.components import dealt_goal
from kanbansim.measures.evidence import Evidence, RunEvidence
from kanbansim.measures.family import experiments_for, with_rivals
from kanbansim.measures.final_goals import dealt, payouts
from kanbansim.measures.powers import effect_use, power_worth, powers
from kanbansim.measures.tile_verdict import (
    GIFT,
    RARE,
    Doubt,
    Fault,
    Judgement,
    Question,
    Reason,
    asked_by,
    judge_tiles,
    tests_of,
)
from kanbansim.rules.forms import Gain
from kanbansim.rules.phrases import count_phrase, effect_phrase, gain_phrase, tile_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.differences import against_range
from kanbansim.stats.estimates import Estimate, Margins, is_below, unmeasured
from kanbansim.studies.kept_run import KeptRun, usual_sizes
from kanbansim.studies.unstored_games import play_into

NEW_TILE_GAMES, OTHER_TILE_GAMES = 3000, 800  # at the least, with each Final Goal or new Performance Goal in play
_SELDOM_PAYS = 0.05  # times a game, for one player


@dataclass(frozen=True)
class NewTile:
    kind: str  # the section of the rules
    name: str
    words: str
    pp: Estimate  # what it is worth
    judgement: Judgement
    others: Sequence[Estimate] = ()  # the worths of those of its kind that the variant leaves alone
    evidence: Evidence | None = None  # for a Final Goal's card
    is_power: bool = False
    times: Estimate | None = None  # that an effect pays a player in a game
    old_faults: Sequence[Fault] = ()  # those that it had in the baseline too

    @property
    def new_faults(self) -> list[Fault]:
        return [fault for fault in self.judgement.faults if not any(fault is old for old in self.old_faults)]


def _tiles(rule_set: RuleSet) -> dict[str, dict[str, tuple[object, str]]]:
    """By kind and name: what a tile is, and that in words."""
    cards, awards = in_box(rule_set.performance_goals), in_box(rule_set.awards)
    return {
        "final_goals": {name: (tile, tile_phrase(tile)) for name, tile in in_box(rule_set.final_goals).items()},
        "performance_goals": {name: (card, f"{card.pp} PP for {count_phrase(card)}") for name, card in cards.items()},
        "awards": {name: (award.gain, gain_phrase(award.gain)) for name, award in awards.items() if award.tiles},
        "garage_tiles": {words: (gain, words) for words, gain in garage_gains(rule_set).items()},
        "effects": {name: (effect, effect_phrase(effect)) for name, effect in in_box(rule_set.effects).items()},
    }


def new_tiles(baseline: RuleSet, variant: RuleSet) -> dict[str, dict[str, str]]:
    """By kind and name, in words."""
    old = _tiles(baseline)
    return {
        kind: {name: tile[1] for name, tile in tiles.items() if tile != old[kind].get(name)}
        for kind, tiles in _tiles(variant).items()
    }


def judge_new_tiles(baseline: Evidence, run: KeptRun, games: int, variants: int, margins: Margins) -> list[NewTile]:
    """`variants` is how many such lists share the error rate."""
    new = new_tiles(baseline.rule_set, run.match.rule_set)
    if not (tests := variants * sum(map(len, new.values()))):
        return []
    branched = {"awards": AWARDS, "garage_tiles": GARAGE_TILES}
    experiments = experiments_for(totals for kind, totals in branched.items() if new[kind])
    run.play_up_to(games, usual_sizes(experiments, games, least=games))
    evidence, judged = run.evidence(games, (), margins), []
    for kind, tiles in _tiles(run.match.rule_set).items():
        if kind == "effects":
            judged += [_effect(evidence, name, words, tests) for name, words in new[kind].items()]
        elif kind == "final_goals" and new[kind]:
            goals = _final_goals(run, games, new[kind], variants, margins)
            judged += [replace(tile, old_faults=_faults_kept(tile, baseline)) for tile in goals]
        elif new[kind]:
            if kind in branched:
                worths = {name: evidence.sums(branched[kind]).mean("pp", "pp", arm=name) for name in tiles}
            else:
                worths = {name: _card_pp(run, evidence, name, name in new[kind]) for name in tiles}
            others = [worth for name, worth in worths.items() if name not in new[kind] and worth.count]
            judged += [
                NewTile(kind, name, words, worths[name], _by_range(worths[name], others, margins, tests), others)
                for name, words in new[kind].items()
            ]
    return judged


def _more_games(evidence: RunEvidence, match: Match, games: int, pool: Workers, label: str) -> None:
    """Add games on further deals, which are not stored."""
    first = evidence.tallies.game_count
    with progress(label, games) as advance:
        play_into(evidence.tallies, match, range(first, first + games), pool, advance)


def _final_goals(run: KeptRun, games: int, new: dict[str, str], variants: int, margins: Margins) -> list[NewTile]:
    """The other tiles give the typical pay, and show what is met without trying."""
    evidence = run.evidence(games, (), margins)
    for name in in_box(run.match.rule_set.final_goals):
        wanted = min(games, NEW_TILE_GAMES if name in new else OTHER_TILE_GAMES)
        if (more := wanted - round(evidence.tallies.games.totals("rows", final_goal=name).sum())) > 0:
            _more_games(evidence, run.match.with_final_goal(name), more, run.pool, f"Final Goal {name}")
    judged, paid = judge_tiles(evidence, margins, tests_of(evidence, new) * variants), payouts(evidence)
    others = [pay for name, pay in paid.items() if name not in new]
    return [NewTile("final_goals", name, new[name], paid[name], judged[name], others, evidence) for name in new]


def _faults_kept(tile: NewTile, baseline: Evidence) -> list[Fault]:
    """Its gifts and its rarely met achievements that were so already, whatever they paid."""
    before = list(asked_by(baseline, tile.name)) if tile.name in dealt(baseline) else []
    were = {
        Reason.GIFT: [each.asks for each in before if each.otherwise.value > GIFT],
        Reason.RARE: [each.asks for each in before if each.met.value < RARE],
    }
    return [fault for fault in tile.judgement.faults if fault.asked and fault.asked.asks in were.get(fault.reason, ())]


def _card_pp(run: KeptRun, evidence: RunEvidence, name: str, is_new: bool) -> Estimate:
    if is_new and run.match.rule_set.meeting.room:
        games, evidence = evidence.tallies.game_count, run.evidence(evidence.tallies.game_count, (), evidence.margins)
        pinned = run.match.with_settings({"deal.performance_goals": [name]})
        _more_games(evidence, pinned, min(games, OTHER_TILE_GAMES), run.pool, f"Performance Goal {name}")
    return dealt_goal(evidence, name)["dealt_pp"]


def _by_range(worth: Estimate, others: list[Estimate], margins: Margins, tests: int) -> Judgement:
    side, gap = against_range(worth, others, margins, tests)
    if gap and side == "outside":
        return Judgement((Fault(Reason.ABOVE_ALL if gap.value > 0 else Reason.BELOW_ALL, gap),), tests=tests)
    return Judgement(doubts=(Doubt(Question.RANGE, worth),) if side == "across" else (), tests=tests)


def _effect(evidence: RunEvidence, name: str, words: str, tests: int) -> NewTile:
    """A power that is dealt at random is worth its holder's lead. Of another effect, only plain PP can be counted."""
    times = effect_use(evidence, name)["times"]
    faults, doubts = [Fault(Reason.SELDOM_PAYS, times)] * is_below(times, _SELDOM_PAYS, tests), []
    effect = evidence.rule_set.effects[name]
    is_plain_pp = effect.gain == Gain(pp=effect.gain.pp) and not effect.for_each
    worth = replace(times * effect.gain.pp, kind="pp") if is_plain_pp else unmeasured("pp")
    if name in powers(evidence) and with_rivals(evidence):
        share, worth = power_worth(evidence, name).values()
        side = evidence.margins.side(share, 1 / evidence.players, tests)
        if side == "outside":
            faults.append(Fault(Reason.TOO_STRONG if share.value > 1 / evidence.players else Reason.TOO_WEAK, share))
        elif side == "across":
            doubts.append(Doubt(Question.STRENGTH, share))
    judgement = Judgement(tuple(faults), tuple(doubts), tests=tests)
    return NewTile("effects", name, words, worth, judgement, is_power=effect.power, times=times)
