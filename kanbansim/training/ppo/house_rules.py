"""Rule sets drawn at random, of the kinds that designers try. Training on them teaches a network to read the rules."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from kanbansim.errors import BadInput
from kanbansim.rules.loading import built_in_variants, load_rules
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import (
    COUNTS,
    DEPARTMENT_NAMES,
    EVENTS,
    EVENTS_WITHOUT_ACTOR,
    GAIN_NAMES,
    MODEL_NAMES,
    PART_NAMES,
)

T = TypeVar("T")

_VARIANT_CHANCE = 0.22  # of each official variant
_NUMBER_CHANCE = 0.045  # of each number or switch
_TRIES = 20  # a draw can contradict itself or the base rule set

# For each count, a threshold that takes some effort: unfiltered, and with a filter.
_THRESHOLDS = {
    "cars": (4, 2),
    "different_models": (3, 2),
    "cars_of_one_model": (2, 2),
    "upgraded_designs": (5, 2),
    "upgraded_different_parts": (4, 2),
    "upgraded_of_one_part": (2, 2),
    "tested_designs": (4, 2),
    "tested_different_parts": (3, 2),
    "certifications": (4, 1),
    "expert_departments": (3, 1),
    "training_steps": (18, 5),
    "stored_parts": (4, 2),
    "desk_designs": (3, 3),
    "banked_shifts": (5, 5),
    "books": (3, 3),
    "vouchers": (3, 3),
    "speech_tokens": (3, 3),
    "cars_rolled_out": (4, 2),
    "penalties": (1, 1),
    "speeches": (6, 6),
    "awards_taken": (2, 2),
    "pp": (45, 45),
}
_FREQUENT_EVENTS = ("turn_start", "turn_end", "day_end", "provide", "select_design", "train", "speech")
_OFTEN = ("cars", "cars", "cars", "upgraded_designs", "upgraded_designs", "certifications", "different_models")
_FILTERS: dict[str, Sequence[Any]] = {
    "model": MODEL_NAMES,
    "part": PART_NAMES,
    "department": DEPARTMENT_NAMES,
    "garage": range(1, 6),
}
_NUMBERS: dict[str, Sequence[Any]] = {
    "setup.pp": (0, 5, 10, 20, 30),
    "setup.shifts": (1, 2, 3),
    "setup.books": (1, 2),
    "setup.vouchers": (0, 2, 3),
    "setup.slotted_speech": (0, 2),
    "setup.performance_goals": (2, 4),
    "setup.kanban_cards": (1, 3),
    "supply.books": (8, 24),
    "supply.vouchers": (6, 18),
    "player.bank": (6, 8, 12),
    "player.desk": ({"uncertified": 3, "certified": 4}, {"uncertified": 5, "certified": 6}),
    "player.storage": ({"uncertified": 4, "certified": 5}, {"uncertified": 6, "certified": 8}),
    "turn.most_shifts": (3, 5),
    "turn.gains_wait": (False,),
    "workstations.administration": ([1, 1], [2, 2], [2, 3]),
    **{f"workstations.{name}": ([2, 2], [3, 3], [3, 2]) for name in DEPARTMENT_NAMES[:-1]},
    "recycling.parts": (0, 2, 4),
    "recycling.swaps": (0, 1, 20),
    "training.certified_step": (2, 4),
    "training.expert_step": (4, 6),
    "training.award_stack": (1, 2, 3, 4),
    "training.award_tokens": (0, 2),
    "training.awards_face_up": (True,),
    "test_track.lap": (2, 3, 4, 5, 6, 7),
    "test_track.claim_shifts": ([1, 1, 2, 2], [1, 2, 3], [2, 2, 2, 3], [1, 2, 2, 3, 3]),
    "upgrades.pp": (0, 1, 3, 4),
    "upgrades.part_values": ([0, 1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 6], [0, 2, 4, 5, 6, 8]),
    "garages.padlock_delayed": (True,),
    "assembly.demand_tiles": (1, 3),
    "sandra.at_most": (1, 3),
    "sandra.penalty": (0, 2, 3, 5),
    "sandra.safe_shifts": (0, 3, 4, 6),
    "sandra.nice_counts_step_0": (False,),
    "sandra.most_penalty": (0, 2, 3, 4),
    "sandra.first_day": (3, 6, 8),
    "sandra.pace_car": (0, 2),
    "sandra.warehouse_limit": (0, 2, 3),
    "sandra.bars_department": (True, False),
    "sandra.direction": ("up",),
    "sandra.start": DEPARTMENT_NAMES,
    "sandra.skips_full": (False,),
    "sandra.skips": tuple([name] for name in DEPARTMENT_NAMES[:-1]),
    "meeting.room": (3, 5),
    "meeting.spoken_token_counts": (True,),
    "scoring.floor_at_0": (True,),
    **{f"scoring.{name}": (0, 2) for name in ("week_upgrade", "week_tested", "shift", "book", "voucher", "speech")},
    "scoring.training": ([3, 2, 1], [7, 4, 2], [5, 3, 1, 1], [4, 2, 0]),
    "end.leading_marker": (2, 4),
    "end.trailing_marker": (1, 3),
}
_SOLO_SWITCHES = ("spaces_from_right", "swap_only_at_desk", "speak_on_played_goal", "player_scores_firsts")


def random_house_rules(base: RuleSet, chance: np.random.Generator) -> RuleSet:
    """The base rule set with some changes, or unchanged if no draw fits it."""
    for _ in range(_TRIES):
        draw = _Draw(base, chance)
        try:
            return load_rules([base, *draw.variants()], draw.settings()).at(base.players)
        except BadInput:
            continue
    return base


class _Draw:
    def __init__(self, base: RuleSet, chance: np.random.Generator) -> None:
        self.base, self.chance = base, chance

    def variants(self) -> list[Any]:
        tiles: dict[str, Any] = {}
        if self._sometimes(0.7):
            tiles["final_goals"] = {name: self._final_goal() for name in in_box(self.base.final_goals)}
        if self._sometimes(0.4):
            names = (*in_box(self.base.awards), "promo")
            awards = {name: {"tiles": self._between(2, 8), "gain": self._gain(10)} for name in names}
            tiles["awards"] = dict(self._some(list(awards.items()), 0.5))
        if self._sometimes(0.25):
            cards = self._some(list(in_box(self.base.performance_goals)), 0.4)
            tiles["performance_goals"] = {name: self._performance_goal() for name in cards}
        if self._sometimes(0.06):
            count, usual = self._count()
            tiles["factory_goals"] = {"groups": {"promo": count | {"tiles": [max(1, usual - 1), usual, usual + 1]}}}
        if self._sometimes(0.45):
            tiles["effects"] = {f"house_rule_{number}": self._effect() for number in range(self._between(1, 3))}
        powers = [self._powers()] if self._sometimes(0.25) else []
        return [*self._some(list(built_in_variants()), _VARIANT_CHANCE), tiles, *powers]

    def settings(self) -> dict[str, Any]:
        base = self.base
        settings = {key: self._one_of(_NUMBERS[key]) for key in self._some(list(_NUMBERS), _NUMBER_CHANCE)}
        for name in self._some(MODEL_NAMES, 0.08):
            settings[f"models.{name}.value"] = self._between(0, self._one_of((8, 8, 20)))
        for name in self._some(MODEL_NAMES, 0.02):
            settings[f"models.{name}.demand_tokens"] = self._between(0, 4)
        for name in self._some(MODEL_NAMES, 0.015):
            settings[f"models.{name}.wild"] = True
        if self._sometimes(0.15):
            bonuses = (self._one_of((0, self._between(-5, 12), self._gain(5))) for _ in range(base.players))
            settings["setup.seat_bonus"] = list(bonuses)
        spaces = [
            *(f"certification_track.{section}.{space}" for section in range(6) for space in range(1, 5)),
            *(f"models.{name}.upgrade_spaces.{space}" for name in MODEL_NAMES for space in range(1, 7)),
            *(f"garages.sets.basic.tiles.{tile}" for tile in range(1, 5)),
            *(f"design.columns.{column}" for column in range(1, 5)),
            *(f"conveyor.exits.{name}.gain" for name in in_box(base.conveyor.exits)),
            "garages.sets.basic.padlock",
        ]
        if self._sometimes(0.3):
            settings |= {key: self._gain(6) for key in self._some(spaces, 0.08)}
        if self._sometimes(0.06):
            settings["test_track.claim_gain"] = self._one_of((self._gain(3), {"pp": -3}, {"shifts": -1}, {"books": -1}))
        if base.players == 1:
            settings["solo.difficulty"] = self._some(range(1, 10), 0.15)
            settings |= {f"solo.{name}": not getattr(base.solo, name) for name in self._some(_SOLO_SWITCHES, 0.15)}
            settings["solo.pp"] = self._one_of((base.solo.pp, self._between(10, 60)))
        return settings

    def _count(self) -> tuple[dict[str, Any], int]:
        """With the threshold that suits it."""
        name = self._one_of((*COUNTS, *_OFTEN))
        if self._sometimes(0.2):  # it takes the longest plan of all, and so the most practice
            return {"count": "cars", "model": [self._one_of(MODEL_NAMES)]}, _THRESHOLDS["cars"][1]
        if not COUNTS[name].filters or self._sometimes(0.5):
            return {"count": name}, _THRESHOLDS[name][0]
        kind = self._one_of(COUNTS[name].filters)
        chosen = {self._one_of(_FILTERS[kind]) for _ in range(self._one_of((1, 1, 2)))}
        return {"count": name, kind: sorted(chosen)}, _THRESHOLDS[name][1] + (len(chosen) - 1) * (kind == "department")

    def _condition(self) -> dict[str, Any]:
        count, usual = self._count()
        bound = "at_most" if self._sometimes(0.7 if count["count"] == "penalties" else 0.08) else "at_least"
        return count | {bound: max(int(bound == "at_least"), usual + self._one_of((-2, -1, -1, 0, 0, 0, 1, 2)))}

    def _final_goal(self) -> dict[str, Any]:
        return {"achievements": [self._achievement() for _ in range(self._one_of((1, 2, 3, 3, 3, 3, 4)))]}

    def _achievement(self) -> dict[str, Any]:
        form, pp = self.chance.random(), self._between(1, self._one_of((10, 16, 32, 40)))
        if form < 0.9:
            return self._requirement() | {"pp": pp}
        count, usual = self._count()
        return count | {"pp_each": self._between(1, 10 // usual + 1), "up_to": self._between(usual, 2 * usual)}

    def _requirement(self) -> dict[str, Any]:
        form = self.chance.random()
        if form < 0.72:
            return self._condition()
        if form < 0.86:
            return {self._one_of(("all_of", "all_of", "any_of")): [self._condition(), self._condition()]}
        return self._count()[0] | {self._one_of(("most", "most", "most", "fewest")): True}

    def _powers(self) -> dict[str, Any]:
        """Dealt at random, or one that a kind of Award grants."""
        powers = {f"power_{number}": self._effect() | {"power": True} for number in range(self._between(1, 5))}
        if self._sometimes(0.8):
            return {"effects": powers, "deal": {"powers": "random"}}
        award = {"tiles": self._between(2, 8), "gain": {"power": "power_0"}}
        return {"effects": {"power_0": powers["power_0"]}, "awards": {"patent": award}}

    def _effect(self) -> dict[str, Any]:
        when = self._one_of((*EVENTS, "claim", "upgrade", "week_end", "final_scoring"))
        effect: dict[str, Any] = {"when": when}
        for kind in self._some(EVENTS[when].filters, 0.35):
            effect[kind] = sorted({self._one_of(_FILTERS[kind]) for _ in range(self._one_of((1, 1, 2)))})
        is_frequent = when in _FREQUENT_EVENTS and len(effect) == 1
        if self._sometimes(0.4 if when in EVENTS_WITHOUT_ACTOR else 0.04):
            count = "pp" if self._sometimes(0.4) else self._count()[0]
            effect["who"] = {self._one_of(("most", "fewest")): count}
        elif when not in EVENTS_WITHOUT_ACTOR and self._sometimes(0.08):
            effect["who"], is_frequent = self._one_of(("rivals", "everyone")), True
        if self._sometimes(0.5 if when in EVENTS_WITHOUT_ACTOR else 0.15):
            effect["if"] = self._requirement()
        if self._sometimes(0.5 if when == "final_scoring" else 0.12):
            count, usual = self._count()
            effect["for_each"] = count | {"per": 1 + usual // 6, "up_to": self._between(2, 8)}
        effect["gain"] = self._effect_gain(is_frequent or "for_each" in effect, when == "final_scoring")
        if self._sometimes(0.5 if is_frequent else 0.15):
            effect[self._one_of(("most_times", "most_times", "most_times_in_all"))] = self._between(1, 5)
        if when != "final_scoring" and self._sometimes(0.12):
            effect[self._one_of(("from_day", "to_day"))] = self._between(2, 10)
        return effect

    def _effect_gain(self, is_repeated: bool, is_final: bool) -> dict[str, Any]:
        if self._sometimes(0.1):
            return {"pp": -self._between(1, 2 if is_repeated else 5)}
        if is_final or self._sometimes(0.4):
            return {"pp": self._between(1, 3 if is_repeated else 20 if is_final else 8)}
        return {self._one_of(GAIN_NAMES): 1} if is_repeated or self._sometimes(0.5) else self._gain(4)

    def _performance_goal(self) -> dict[str, Any]:
        multipliers = self._one_of(([1], [2, 1], [2, 1], [3, 2, 1], [3, 2, 1], [4, 3, 2, 1]))
        return self._count()[0] | {"pp": self._between(1, 8 - len(multipliers)), "multipliers": multipliers}

    def _gain(self, most_pp: int) -> dict[str, Any]:
        if self._sometimes(0.15):
            return {"one_of": [self._bundle(most_pp) for _ in range(self._between(2, 3))]}
        return self._bundle(most_pp)

    def _bundle(self, most_pp: int) -> dict[str, int]:
        most = {
            "pp": most_pp,
            "shifts": 3,
            "books": 3,
            "vouchers": 3,
            "speech": 2,
            "training": 2,
            "parts": 3,
            "designs": 2,
        }
        names = [self._one_of(("pp", *most)) for _ in range(self._one_of((1, 1, 2)))]
        cost = {self._one_of(("pp", "shifts", "books", "vouchers", "speech")): -1} if self._sometimes(0.1) else {}
        return cost | {name: self._between(1, most[name]) for name in names}

    def _sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def _between(self, least: int, most: int) -> int:
        return int(self.chance.integers(least, most + 1))

    def _one_of(self, things: Sequence[T]) -> T:
        return things[self._between(0, len(things) - 1)]

    def _some(self, things: Sequence[T], share: float) -> list[T]:
        return [thing for thing in things if self._sometimes(share)]
