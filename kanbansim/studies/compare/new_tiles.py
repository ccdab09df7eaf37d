"""Tiles that a variant adds or changes, put into play on purpose and judged beside the others of their kind."""

import math
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from kanbansim.engine.packing import garage_tiles
from kanbansim.experiments.awards_and_garages import AWARDS, GARAGE_TILES
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.final_goals import payouts
from kanbansim.measures.tile_verdict import Doubt, Fault, Judgement, Question, Reason, judge_tiles, tests_of
from kanbansim.measures.tile_wording import why
from kanbansim.rules.forms import Gain
from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import count_phrase, gain_phrase, tile_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.match import Match
from kanbansim.simulation.progress import progress
from kanbansim.simulation.workers import Workers
from kanbansim.stats.differences import against_range
from kanbansim.stats.estimates import Estimate, Margins
from kanbansim.stats.table import Row, Table
from kanbansim.studies.played_evidence import PlayedEvidence, blank_evidence

TILE_GAMES = 3000  # for each tile put into play
_OTHER_TILE_GAMES = 1000
_RANGE_GAMES = 10_000
_BRANCHED_GAMES = 2000

_Judged = tuple[str, Estimate, Judgement]  # a tile's name, its worth and its verdict


def _tiles(rule_set: RuleSet, players: int) -> dict[str, dict[str, tuple[object, str]]]:
    """By kind and name: what a tile is, and that in words."""
    garages = [tile for seat in range(players) for tile in garage_tiles(rule_set, seat) if tile != Gain()]
    return {
        "final_goals": {name: (tile, tile_phrase(tile)) for name, tile in in_box(rule_set.final_goals).items()},
        "performance_goals": {
            name: (card, f"{card.pp} PP for {count_phrase(card)}")
            for name, card in in_box(rule_set.performance_goals).items()
        },
        "awards": {
            name: (award.gain, gain_phrase(award.gain))
            for name, award in in_box(rule_set.awards).items()
            if award.tiles
        },
        "garage_tiles": {gain_phrase(tile): (tile, gain_phrase(tile)) for tile in garages},
    }


class TileJudge:
    def __init__(self, baseline: Match, most_games: int, margins: Margins, workers: Workers) -> None:
        self.baseline, self.most_games, self.margins, self.workers = baseline, most_games, margins, workers
        self._range_of: Callable[[str], dict[str, Estimate]] = cache(self._printed_range)

    def table(self, variant: Match, variants: int) -> Table:
        """`variants` is how many such tables share the error rate."""
        before, after = (_tiles(match.rule_set, match.players) for match in (self.baseline, variant))
        new = [(kind, name) for kind in after for name in after[kind] if after[kind][name] != before[kind].get(name)]
        rows: list[Row] = []
        tests = max(1, len(new) * variants)
        for kind in dict.fromkeys(kind for kind, _ in new):
            printed = list(self._range_of(kind).values())
            low, high = (round(end(each.value for each in printed), 2) if printed else None for end in (min, max))
            names = [name for each, name in new if each == kind]
            judged = (
                self._final_goals(variant, names, variants)
                if kind == "final_goals"
                else self._by_range(variant, kind, names, tests)
            )
            for name, worth, judgement in judged:
                rows.append(
                    {
                        "tile": f"{kind}.{name}",
                        "is": after[kind][name][1],
                        "pp": worth,
                        "printed_low": low,
                        "printed_high": high,
                        "verdict": judgement.verdict,
                        "reasons": ", ".join(judgement.reasons),
                        "why": why(judgement),
                    }
                )
        note = (
            "Each was put into play on purpose. PP is what a Final Goal pays a player, less tokens; what a "
            "Performance Goal pays the table in a meeting; or what an Award or garage tile adds to its taker's final "
            "score. A Final Goal is judged as balance would judge it, among the variant's other tiles. The rest are "
            "judged against the range of the printed ones."
        )
        return Table("New and changed tiles", note, rows, tests=tests)

    def _final_goals(self, match: Match, names: list[str], variants: int) -> Iterator[_Judged]:
        """The other tiles are played too: they give the typical pay, and show what is met without trying."""
        games = {
            name: min(TILE_GAMES if name in names else _OTHER_TILE_GAMES, self.most_games)
            for name in in_box(match.rule_set.final_goals)
        }
        evidence = PlayedEvidence(match)
        with progress("Final Goals", sum(games.values())) as advance:
            for name, more in games.items():
                pinned = match.with_final_goal(name)
                evidence.play_up_to(evidence.tallies.game_count + more, self.workers, advance, pinned)
        judged = judge_tiles(evidence, self.margins, tests_of(evidence, names) * variants)
        return ((name, payouts(evidence)[name], judged[name]) for name in names)

    def _by_range(self, match: Match, kind: str, names: list[str], tests: int) -> Iterator[_Judged]:
        for name, worth in self._worths(match, kind, names):
            side, gap = against_range(worth, list(self._range_of(kind).values()), self.margins, tests)
            if gap and side == "outside":
                yield name, worth, Judgement((Fault(Reason.TOO_MUCH if gap.value > 0 else Reason.TOO_LITTLE, gap),))
            else:
                yield name, worth, Judgement(doubts=(Doubt(Question.PAY, gap or worth),) * (side == "across"))

    def _printed_range(self, kind: str) -> dict[str, Estimate]:
        printed, own = (
            _tiles(load_rules(), self.baseline.players)[kind],
            _tiles(self.baseline.rule_set, self.baseline.players)[kind],
        )
        names = [name for name in own if own[name] == printed.get(name)]
        if kind == "final_goals":
            worths = payouts(self._baseline_evidence)
        elif kind == "performance_goals":
            worths = {name: _goal_pp(self._baseline_evidence, name) for name in names}
        else:
            worths = dict(self._worths(self.baseline, kind, names))
        return {name: worths[name] for name in names if name in worths and worths[name].count}

    @cached_property
    def _baseline_evidence(self) -> Evidence:
        unpinned = self.baseline.with_settings({"deal.final_goal": "any", "deal.performance_goals": []})
        return self._play(unpinned, _RANGE_GAMES, "The printed tiles")

    def _worths(self, match: Match, kind: str, names: list[str]) -> Iterator[tuple[str, Estimate]]:
        if kind in ("awards", "garage_tiles"):
            totals = AWARDS if kind == "awards" else GARAGE_TILES
            job, games = totals.experiment(match), min(_BRANCHED_GAMES, math.ceil(self.most_games / 10))
            with progress(f"Trying {kind.replace('_', ' ')}", games) as advance:
                played = job.rows(0, self.workers.play(job, 0, games, advance))
            sums = blank_evidence(match).empty_sums(totals)
            totals.add(sums, played, match.rule_set)
            yield from ((name, sums.mean("pp", "pp", arm=name)) for name in names)
            return
        for name in names:
            if match.rule_set.meeting.room:
                pinned = match.with_settings({"deal.performance_goals": [name]})
                yield name, _goal_pp(self._play(pinned, TILE_GAMES, f"Performance Goal {name}"), name)

    def _play(self, match: Match, games: int, label: str) -> Evidence:
        evidence, games = PlayedEvidence(match, ["goals"]), min(games, self.most_games)
        with progress(label, games) as advance:
            evidence.play_up_to(games, self.workers, advance)
        return evidence


def _goal_pp(evidence: Evidence, name: str) -> Estimate:
    """Only where chance put it in the room: a card played from the hand suits its player."""
    return evidence.tallies.goals.mean("pp", "pp", "meetings", goal=name, dealt_to_room=True)
