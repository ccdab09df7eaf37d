"""The whole search: measure the rules, then edit their numbers, Awards, seats and tiles, in that order.

A number such as the length of a lap changes everything else, so it is settled first. The search has deals of its own,
which leaves those of the user's seed fresh for the proof.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from kanbansim.errors import BadInput
from kanbansim.rules.forms import Count
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.ruleset import in_box
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.studies.rebalance.aims import FAILING, Aim, Finding, Verdicts
from kanbansim.studies.rebalance.bench import Bench, Trial
from kanbansim.studies.rebalance.edits import Edit, Part
from kanbansim.studies.rebalance.gain_search import (
    SEAT_BONUS,
    Proposal,
    better_awards,
    better_seats,
    is_award_gain,
    refined,
    suits_outsiders,
    with_uneven_seats,
)
from kanbansim.studies.rebalance.number_search import MOST_DIALS, NumberSearch
from kanbansim.studies.rebalance.rescoring import key_of
from kanbansim.studies.rebalance.tile_search import TileSearch
from kanbansim.studies.rebalance.varying import Freedom
from kanbansim.studies.rebalance.wordings import can_be_rescored, leeways_of, wordings_in

NO_CAP = 1000
_SEARCH_SEED = 2**61  # added to the user's: far from any that people type
_KEYS: dict[Part, str] = {"tiles": "final_goals", "awards": "awards", "seats": SEAT_BONUS}


@dataclass(frozen=True)
class SearchSizes:
    """Games at each table. Each is whole rounds of the seatings, so that every bot has every seat alike."""

    proof: int
    survey: int
    batch: int  # for a version of a tile, in one round
    setting: int  # for one setting of the numbers

    @classmethod
    def of(cls, games: int, aim: Aim) -> "SearchSizes":
        round_ = math.lcm(*(match.games_a_round for match in aim.tables))
        tiles = len(in_box(aim.tables[0].rule_set.final_goals))
        parts = 3, 4.5 * tiles, 50
        return cls(games, *(min(games, math.ceil(games / each / round_) * round_) for each in parts))


class Course:
    """Making one checks what it is asked, and plays nothing."""

    def __init__(self, aim: Aim, freedom: Freedom, most_edits: int, sizes: SearchSizes, seed: int) -> None:
        self.aim, self.most_edits, self.sizes = aim, most_edits, sizes
        self.seed = (seed + _SEARCH_SEED) % MOST_SEED
        rule_sets = [match.rule_set for match in aim.tables]
        self.leeways = leeways_of(rule_sets, freedom) if aim.judges_tiles and can_be_rescored(rule_sets) else {}
        by_verdicts = isinstance(aim, Verdicts)
        dials = [dial for dial in freedom.dials.values() if len(dial.values) > 1]
        self._award_dials = [dial for dial in dials if by_verdicts and is_award_gain(dial)]
        self._levels_seats = by_verdicts and SEAT_BONUS in freedom.whole
        self._dials = [
            dial
            for dial in dials
            if not (self.leeways and dial.key.startswith("final_goals."))
            and not (by_verdicts and dial.key.startswith("awards.") and (is_award_gain(dial) or not dial.has_range))
            and not (self._levels_seats and dial.key.startswith(SEAT_BONUS))
        ]
        if len(self._dials) > MOST_DIALS:
            raise BadInput(
                f"--vary names {len(self._dials)} numbers that only play can judge, and the most is {MOST_DIALS}; name "
                "those that bear on the aim"
            )
        keys = (*freedom.dials, *freedom.words)
        self._varied = {part for part, start in _KEYS.items() if any(key.startswith(start) for key in keys)}
        self._fails_outsiders = False
        self._numbers: NumberSearch | None = None
        self._tiles: TileSearch | None = None

    @property
    def counts(self) -> list[Count]:
        """All that the tiles ask about, or might."""
        tiles = (tile for match in self.aim.tables for tile in in_box(match.rule_set.final_goals).values())
        achievements = [each for tile in tiles for each in tile.achievements] + list(wordings_in(self.leeways))
        conditions = {key_of(each): each for one in achievements for each in one.conditions}
        return list(conditions.values()) if self.aim.judges_tiles else []

    def search(self, bench: Bench) -> list[Edit]:
        """The edits, with the most useful first."""
        aim, sizes = self.aim, self.sizes
        trials = bench.trials("Measuring the rules", aim.matches([], self.seed), sizes.survey, aim.needs)
        numbers: list[Edit] = []
        if self._dials and not self._is_sound(trials):
            # The Awards have a search of their own, which spares each setting their slow experiment.
            varies_awards = any(dial.key.startswith("awards.") for dial in self._dials)
            needs = [[] for _ in trials] if isinstance(aim, Verdicts) and not varies_awards else aim.needs
            self._numbers = NumberSearch(aim, needs, self._dials, self.most_edits, bench, self.seed)
            if numbers := self._numbers.run(sizes.setting):
                trials = bench.trials("Measuring again", aim.matches(numbers, self.seed), sizes.survey, aim.needs)
        if any(trial.evidence.is_mostly_cut_off for trial in trials):
            return numbers  # games that never end say nothing of the rest
        proposals: list[Proposal] = []
        if isinstance(aim, Verdicts):
            awards = partial(better_awards, aim, self._award_dials)
            proposals += refined(aim, "awards", awards, numbers, trials, bench, self.seed) if self._award_dials else []
            proposals += self._for_seats(aim, numbers, trials, bench) if self._levels_seats else []
        room = self.most_edits - len(numbers)
        proposals = sorted(proposals, key=lambda each: each.edit.cost - each.gain)[:room]
        if not self.leeways or "tiles" not in self._varied or aim.tiles_are_sound(trials):
            return [*numbers, *(each.edit for each in proposals)]
        forgone = [sum(each.gain - each.edit.cost for each in proposals[room - taken :]) for taken in range(room + 1)]
        self._tiles = TileSearch(aim, self.leeways, [trial.shelf for trial in trials], forgone)
        others = [*numbers, *(each.edit for each in proposals)]
        edits = self._tiles.run(bench, others, self.seed, sizes.survey, sizes.batch)
        return [*numbers, *_merged(self._tiles.by_gain(edits), proposals[: room - len(edits)])]

    def _for_seats(self, aim: Verdicts, numbers: list[Edit], trials: list[Trial], bench: Bench) -> list[Proposal]:
        found = refined(aim, "seats", partial(better_seats, aim, trials), numbers, trials, bench, self.seed)
        uneven, games = with_uneven_seats(aim, trials), self.sizes.survey
        kept = [each for each in found if suits_outsiders(uneven, each.edit, numbers, games, bench, self.seed)]
        self._fails_outsiders = len(kept) < len(found)
        return kept

    def _is_sound(self, trials: Sequence[Trial]) -> bool:
        """Whether no number needs to change. Faulty tiles do not count if they can be edited themselves."""
        misses = (miss for table, each in enumerate(trials) for miss in self.aim.misses(table, each.evidence).values())
        has_own_search = bool(self.leeways) and "tiles" in self._varied
        return not any(miss.is_sure for miss in misses) and (has_own_search or self.aim.tiles_are_sound(trials))

    def obstacles(self, edits: Sequence[Edit], findings: Sequence[Sequence[Finding]]) -> list[str]:
        """Why each aim that still fails, at each table, was not met."""
        failing: dict[tuple[str, Part], list[int]] = {}
        for table, each in enumerate(findings):
            for finding in each:
                if finding.verdict in FAILING:
                    failing.setdefault((finding.topic, finding.part), []).append(table)
        return [
            f"Not met: {topic} ({listing(self.aim.names[table] for table in tables)}). "
            + self._obstacle(topic, part, tables, len(edits) >= self.most_edits)
            for (topic, part), tables in failing.items()
        ]

    def _obstacle(self, topic: str, part: Part, tables: list[int], is_capped: bool) -> str:
        if part != "numbers" and part not in self._varied:
            return f"Add {_KEYS[part]} to --vary, which does not let that change."
        if part == "seats" and self._fails_outsiders:
            return "The starting PP that level the panel did not measurably help bots outside it, so none are offered."
        if is_capped:
            return f"--most-edits allows no more than {amount(self.most_edits, 'edit')}."
        if part == "tiles" and self._tiles and (torn := self._tiles.torn):
            return f"The aims conflict: tile {listing(torn)} could suit any one player count or case, but not all."
        if part == "awards" and len(tables) < len(self.aim.tables):
            return "The aims conflict: its worth differs by player count, and no one gain suits them all."
        if part == "numbers" and self._numbers:
            return self._of_numbers(self._numbers, topic, tables[0])
        if part == "numbers" and not self._dials:
            return "Name in --vary the numbers that bear on it."
        return "No edit that --vary allows was measured to gain enough. More --games, or wider ranges, may find one."

    def _of_numbers(self, search: NumberSearch, name: str, table: int) -> str:
        tried = f"{'all' if search.tried_all else 'the'} {amount(len(search.misses), 'setting')}"
        tried += " that --vary allows" if search.tried_all else " tried"
        meeting = [each for each in search.misses.values() if each[table][name].estimate.count]
        meeting = [each for each in meeting if not each[table][name].is_sure]
        if not meeting:
            values, nearest = min(search.misses.items(), key=lambda each: each[1][table][name].size)
            settings = [setting for edit in search.edits(values) for setting in edit.settings] or ["no edit"]
            value = nearest[table][name].estimate.value
            return f"Of {tried}, none met it. The nearest gave {value:.3g} in the search, with {listing(settings)}."
        broken = min(({key for one in each for key, miss in one.items() if miss.is_sure} for each in meeting), key=len)
        if broken:
            return f"The aims conflict: of {tried}, all that met it broke another, the best {listing(sorted(broken))}."
        return "Some settings seemed to meet it in the search, on fewer games. More --games would tell them apart."


def _merged(first: list[tuple[Edit, float]], second: list[Proposal]) -> Iterator[Edit]:
    """Each list keeps its order, and the greater gain goes first."""
    first, second = list(first), list(second)
    while first or second:
        yield (first if first and (not second or first[0][1] >= second[0][1]) else second).pop(0)[0]
