"""The whole search: measure the rules, then edit their numbers, Awards, powers, seats and tiles, in that order.

A number such as the length of a lap changes everything else, so it is settled first. The search has deals of its own,
which leaves those of the user's seed fresh for the proof.
"""

import heapq
import itertools
import math
from typing import get_args

from kanbansim.errors import BadInput
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.studies.rebalance.aims import Aim, Judged
from kanbansim.studies.rebalance.award_and_power_search import gain_parameters, levelled_gains
from kanbansim.studies.rebalance.edits import Area, Edit
from kanbansim.studies.rebalance.number_search import MOST_NUMBERS, NumberSearch
from kanbansim.studies.rebalance.parameters import Freedom
from kanbansim.studies.rebalance.seat_search import SEAT_BONUS, levelled_seats
from kanbansim.studies.rebalance.tile_search import TileSearch, can_search_tiles
from kanbansim.studies.rebalance.trials import Trials

NO_CAP = 1000
ALL_AREAS: tuple[Area, ...] = get_args(Area)
_SEARCH_SEED = 2**61  # added to the user's: far from any that people type
_SURVEY_SHARE, _SETTING_SHARE = 1 / 3, 1 / 30  # of the proof's games
_LEAST_GAMES = 200
_KEYS: dict[Area, str] = {"tiles": "final_goals", "awards": "awards", "powers": "effects", "seats": SEAT_BONUS}


def usual_keys(aim: Aim, base: RuleSet) -> list[str]:
    """A suite that bounds no tile has no use for the tiles' many numbers."""
    has = {"final_goals": can_search_tiles(aim), "awards": in_box(base.awards), "effects": aim.bears_on("powers")}
    if not any(has.values()):
        raise BadInput("name in --vary the numbers that may change, such as --vary test_track.lap")
    return [key for key in has if has[key]]


def part_of_games(games: int, share: float, aim: Aim) -> int:
    """Whole rounds of the seatings, so that every bot has every seat alike."""
    round_ = math.lcm(*(match.games_a_round for match in aim.tables))
    return min(games, math.ceil(max(games * share, _LEAST_GAMES) / round_) * round_)


class Search:
    """Making one checks what it is asked, and plays nothing."""

    def __init__(self, aim: Aim, freedom: Freedom, most_edits: int, seed: int) -> None:
        self.aim, self.freedom, self.most_edits, self.seed = aim, freedom, most_edits, (seed + _SEARCH_SEED) % MOST_SEED
        free, rule_set = [each for each in freedom.parameters.values() if len(each.values) > 1], aim.tables[0].rule_set
        keys = [*(each.key for each in free), *freedom.words]
        # The areas that have a search of their own, and whose numbers the search by play can then leave alone.
        self.areas: set[Area] = {
            area for area, key in _KEYS.items() if aim.bears_on(area) and any(each.startswith(key) for each in keys)
        }
        if SEAT_BONUS not in freedom.whole:
            self.areas.discard("seats")
        if not can_search_tiles(aim):
            self.areas.discard("tiles")
        claimed = [_KEYS[area] for area in self.areas - {"powers"}]
        claimed += gain_parameters("powers", freedom, rule_set) if "powers" in self.areas else []
        forecast = [
            each
            for area in self.areas & {"awards", "powers"}
            for own in gain_parameters(area, freedom, rule_set).values()
            for each in own
        ]
        self._numbers = [
            each
            for each in free
            if not each.key.startswith(tuple(claimed))
            or (each.has_range and each.key.startswith(("awards", "effects")) and each not in forecast)
        ]
        if len(self._numbers) > MOST_NUMBERS:
            raise BadInput(
                f"--vary names {len(self._numbers)} numbers that only play can judge, and the most is {MOST_NUMBERS}; "
                "name those that bear on the aim"
            )
        tiles = list(in_box(rule_set.final_goals))
        free_tiles = [tile for tile in tiles if any(key.startswith(f"final_goals.{tile}.") for key in keys)]
        if aim.cases is None and not self._numbers and 0 < len(free_tiles) < len(tiles):
            self.aim = aim.for_tiles(free_tiles)
        self._number_search: NumberSearch | None = None
        self._fails_outsiders = False

    def can_touch(self, area: Area) -> bool:
        """Whether --vary lets anything change that could mend that area of the aim."""
        return area in self.areas or bool(self._numbers)

    def run(self, trials: Trials, games: int) -> list[Edit]:
        """The edits, with the most useful first."""
        aim, size = self.aim, part_of_games(games, _SURVEY_SHARE, self.aim)
        # The Awards' experiment is slow, so it is played only where they may change.
        varies_awards = any(key.startswith("awards") for key in self.freedom.parameters)
        areas = [area for area in ALL_AREAS if area != "awards" or varies_awards]
        survey, numbers = trials.play(aim.matches([], self.seed), size, areas), list[Edit]()
        if not any(map(self.can_touch, aim.failing(survey.evidence))):  # then look as closely as the proof will
            size, survey = games, trials.play(aim.matches([], self.seed), games, areas)
        if self._numbers and aim.failing(survey.evidence) - self.areas:
            self._number_search = NumberSearch(self._numbers, set(areas) - self.areas, trials, self.seed)
            if numbers := self._number_search.run(part_of_games(games, _SETTING_SHARE, aim), self.most_edits):
                survey = trials.play(aim.matches(numbers, self.seed), size, areas)
        if any(evidence.is_mostly_cut_off for evidence in survey.evidence):
            return numbers  # games that never end say nothing of the rest
        failing, gains = aim.failing(survey.evidence) & self.areas, list[Edit]()
        for area in sorted(failing & {"awards", "powers"}):
            gains += levelled_gains(area, self.freedom, survey, numbers, trials, self.seed)
        if "seats" in failing:
            bonuses = levelled_seats(survey, numbers, trials, self.seed)
            gains, self._fails_outsiders = gains + (bonuses or []), bonuses is None
        room, tiles = self.most_edits - len(numbers), list[Edit]()
        gains = sorted(gains, key=lambda edit: -edit.gain)[:room]
        if "tiles" in failing and room:
            if gains:
                survey = trials.play(aim.matches([*numbers, *gains], self.seed), size, ())
            tiles = TileSearch(aim, self.freedom, survey).run(trials, [*numbers, *gains], room, self.seed)
        # Each list keeps its order, and the greater gain goes first.
        return [*numbers, *itertools.islice(heapq.merge(tiles, gains, key=lambda edit: -edit.gain), room)]

    def obstacle(self, failed: Judged, edits: int) -> str:
        """Why an aim was not met."""
        if not self.can_touch(failed.area):
            key = _KEYS.get(failed.area)
            return f"Add {key} to --vary." if key else "Name in --vary the numbers that bear on it."
        if failed.area == "seats" and self._fails_outsiders:
            return "The starting PP that level the panel did not measurably help bots outside it, so none are offered."
        if edits >= self.most_edits:
            return f"--most-edits allows no more than {amount(self.most_edits, 'edit')}."
        if failed.area in self.areas or not (search := self._number_search):
            return (
                "No further edit that a designer would make gains enough. More --games, or wider ranges, may find one."
            )
        settings = amount(len(search.failing), "setting")
        tried = f"all {settings} that --vary allows" if search.tried_all else f"the {settings} tried"
        if not (meeting := [each for each in search.failing.values() if failed.topic not in each]):
            return f"Of {tried}, none met it."
        if broken := min(meeting, key=len):
            return f"The aims conflict: of {tried}, all that met it broke another, the best {listing(sorted(broken))}."
        return "Some settings seemed to meet it in the search, on fewer games. More --games would tell them apart."
