"""The things that can differ between the playouts of two plans, each with a clause that says it in the game's words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanbansim.engine.phases import in_meeting
from kanbansim.engine.state import State
from kanbansim.notation.actions import Notation
from kanbansim.rules.phrases import achievement_phrase, amount
from kanbansim.rules.terms import COLLEAGUE_NAMES, DEPARTMENT_NAMES, MODEL_NAMES, MODELS, Source, title
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.playouts import DAYS_TOLD

BETTER, WORSE = 0, 1  # the columns of the stories
_MOSTLY = 0.8
_FADING = 0.9  # for each day that a thing lies ahead, since a nearer cause is of more use
# Rough worths in PP, which only order the facts. Those of things in hand fade over the last days.
_CAR_PP, _UPGRADE_PP, _TESTED_PP, _CERTIFIED_PP, _SHIFT_PP, _FADING_DAYS = 8.0, 4.0, 4.5, 3.5, 2.5, 6
_IN_HAND = {
    "banked_shifts": ("Banked Shift", 2.2),
    "books": ("Book", 2.2),
    "vouchers": ("Voucher", 2.0),
    "stored": ("part", 1.0),
}
_FROM_CARS = (Source.CARS, Source.TESTED, Source.WEEKS, Source.FINAL_GOAL, Source.MEETINGS)
_FROM_UPGRADES = (Source.UPGRADES, Source.TESTED, Source.WEEKS, Source.FINAL_GOAL, Source.MEETINGS)
_FROM_TASKS = (Source.CERTIFICATION, Source.AWARDS, Source.UPGRADES, Source.ASSEMBLY, Source.BONUSES, Source.EFFECTS)


class Habit(Enum):
    """The kind of a mistake, by its main reason."""

    CARS = "Missing a car"
    GIFTS = "Leaving a car to a rival"
    UPGRADES = "Missing an upgrade"
    TESTED = "Too few Tested Designs"
    SANDRA = "Not preparing for Sandra"
    MEETINGS = "Scoring too little in a meeting"
    WEEKS = "Scoring too little at the end of a week"
    TRAINING = "Falling behind in training"
    SHIFTS = "Leaving shifts unused"
    IN_HAND = "Ending the day with too little in hand"
    POINTS = "Passing up PP"
    FINAL_GOAL = "Missing the Final Goal"
    RIVALS = "Letting a rival score"
    ENDING = "Mistiming the end of the game"
    UNCLEAR = "No one cause"


@dataclass(frozen=True)
class Fact:
    key: tuple[object, ...]  # the same in any playouts of one position
    habit: Habit
    clause: str  # with {} for its amount, if it has a noun
    noun: str  # empty if it either happens or does not
    values: NDArray[Any]  # by reshuffle and plan
    worth: float  # of one more, in PP: below 0 for something bad
    most: float = np.inf  # the PP that the better plan gains in the ways that this can pay
    is_of_worse: bool = False  # its clause is about the worse plan
    is_today: bool = False

    @property
    def size(self) -> float:
        """Roughly how much of the better plan's gain it accounts for."""
        return min(self.most, self.worth * _gain(self.values))


def _gain(values: NDArray[Any]) -> float:
    return float(values[:, BETTER].mean() - values[:, WORSE].mean())


def _count(sets: NDArray[Any]) -> NDArray[Any]:
    return np.unpackbits(np.ascontiguousarray(sets)[..., None].view(np.uint8), axis=-1).sum(axis=-1, dtype=int)


def _a(model: int) -> str:
    name = title(MODEL_NAMES[model])
    return f"an {name}" if name == "SUV" else f"a {name}" if name == "Truck" else f"a {name} car"


class Facts:
    def __init__(self, stories: Records, start: State, notation: Notation) -> None:
        self._stories, self._start, self._notation, self._rules = stories, start, notation, notation.rules
        self._seat, self._own = int(start.seat), start.players[start.seat]
        self._evenings = stories["evenings"]["players"][..., self._seat]  # by reshuffle, plan and day
        self._days_left = float(stories["last_day"].mean()) - int(start.day)
        self._lasting = min(1.0, self._days_left / _FADING_DAYS)
        self._near = max(0.3, 1 - 0.17 * self._days_left)  # how much final scoring can teach about this turn

    def __iter__(self) -> Iterator[Fact]:
        for day in range(DAYS_TOLD):
            for facts in (self._cars, self._rivals_cars, self._upgrades, self._sandra, self._training):
                yield from (replace(fact, is_today=day == 0) for fact in facts(day))
        yield from (replace(fact, is_today=True) for fact in self._today())
        for more in (self._meetings, self._final_scoring, self._rivals):
            yield from more()

    def _on(self, day: int) -> str:
        return ("today", "tomorrow")[day] if self._start.day and day < 2 else f"on day {max(1, self._start.day) + day}"

    def _by(self, day: int) -> str:
        if self._start.day and day < 2:
            return ("today", "by tomorrow night")[day]
        return f"by the end of day {max(1, self._start.day) + day}"

    def _gain_from(self, *sources: Source) -> float:
        return _gain(self._stories["result"]["pp_from"][..., list(sources)].sum(axis=-1))

    def _lasts(self, values: NDArray[Any], day: int) -> float:
        """The share of a difference that the later evenings keep, so that mere timing counts for little."""
        gains = [_gain(values[..., later]) for later in range(day, DAYS_TOLD)]
        return _FADING**day * (float(np.clip(gains[-1] / gains[0], 0.3, 1)) if gains[0] else 1.0)

    def _rolled_out(self, model: int, plan: int) -> bool:
        return (self._evenings["rolled_out"][:, plan, 0, model] > self._own.rolled_out[model]).mean() > _MOSTLY

    def _holds_design(self, model: int) -> bool:
        """Tonight, and only with the better plan."""
        return _gain(self._evenings["desk"][..., 0] & self._rules.model_designs[model] != 0) > _MOSTLY

    def _cars(self, day: int) -> Iterator[Fact]:
        cars, most = self._evenings["cars"] - self._own.cars, self._gain_from(*_FROM_CARS)
        total = cars.sum(axis=-1)
        worth = _CAR_PP * self._lasts(total, day)
        yield Fact(("cars", day), Habit.CARS, f"you claim {{}} {self._by(day)}", "car", total[..., day], worth, most)
        for model in range(MODELS):
            claims, how = cars[..., model] > 0, f"you claim {_a(model)}"
            if day and self._rolled_out(model, BETTER) and not self._rolled_out(model, WORSE):
                how = f"you roll out {_a(model)} and claim one"
            elif day and self._holds_design(model):
                how = f"you hold the design for {_a(model)}, and claim one"
            worth = (_CAR_PP + 1) * self._lasts(claims, day)
            yield Fact(("car", model, day), Habit.CARS, f"{how} {self._by(day)}", "", claims[..., day], worth, most)

    def _rivals_cars(self, day: int) -> Iterator[Fact]:
        start, result = self._start, self._stories["result"]
        most = _gain(result["lead"] - result["pp"]) + self._gain_from(Source.COLLEAGUES)
        rivals = [seat for seat in range(start.worker_count) if seat != self._seat]
        held = self._stories["evenings"]["players"]["cars"]
        cars = np.stack([held[..., seat, :] > start.players[seat].cars for seat in rivals], axis=-1)
        for seat in rivals:
            count = (held[..., seat, :] - start.players[seat].cars).sum(axis=-1)
            clause = f"{self._name(seat)} claims {{}} {self._by(day)}"
            worth = -(2 + 7 / len(rivals)) * self._lasts(count, day)
            yield Fact(("gifts", seat, day), Habit.GIFTS, clause, "car", count[..., day], worth, 2 * most, True)
        for model, name in enumerate(MODEL_NAMES):
            car = _a(model)
            if self._rolled_out(model, WORSE) and not self._rolled_out(model, BETTER):
                car = f"the {car.partition(' ')[2]} that you rolled out"
            elif model in start.queue[: start.queue_length]:
                car += " from the test track"
            anyone = "a rival" if start.player_count > 1 else "a colleague"
            by_whom = {anyone: np.asarray(cars[..., model, :].any(axis=-1))}
            by_whom |= {self._name(seat): cars[..., model, place] for place, seat in enumerate(rivals)}
            for place, (who, claims) in enumerate(by_whom.items()):
                # A name says more than "a rival" does. One rival's car may only be another's loss.
                share = min(1.0, _gain(cars[..., day, model, :].sum(axis=-1)) / (_gain(claims[..., day]) or 1.0))
                worth = -(3 + 8 / len(rivals)) * self._lasts(claims, day) * max(0.3, share) * (1.25 if place else 1)
                clause = f"{who} claims {car} {self._by(day)}"
                yield Fact(("gift", name, who, day), Habit.GIFTS, clause, "", claims[..., day], worth, 2 * most, True)

    def _name(self, seat: int) -> str:
        return f"Seat {seat + 1}" if self._start.player_count > 1 else title(COLLEAGUE_NAMES[seat - 1])

    def _upgrades(self, day: int) -> Iterator[Fact]:
        evenings, by = self._evenings, self._by(day)
        upgrades = _count(evenings["upgraded"] & ~self._own.upgraded)
        tested = _count(evenings["upgraded"] & evenings["testable"])
        worth, most = _UPGRADE_PP * self._lasts(upgrades, day), self._gain_from(*_FROM_UPGRADES)
        yield Fact(("upgrades", day), Habit.UPGRADES, f"you make {{}} {by}", "upgrade", upgrades[..., day], worth, most)
        is_a_match = max(_gain(upgrades[..., day]), _gain(evenings["cars"][..., day, :].sum(axis=-1))) < 0.3
        clause = f"{'your cars and upgrades match, giving you' if is_a_match else 'you have'} {{}} "
        clause += by.replace("today", "tonight")
        worth, most = _TESTED_PP * self._lasts(tested, day), self._gain_from(Source.TESTED, Source.WEEKS)
        yield Fact(("tested", day), Habit.TESTED, clause, "Tested Design", tested[..., day], worth, most)

    def _sandra(self, day: int) -> Iterator[Fact]:
        evenings, is_nice = self._stories["evenings"], bool(self._rules.sandra.nice)
        where = "first there, which earns" if is_nice else "last there, which costs"
        for seat, weight in ((self._seat, 1.1), *self._rivals_worth()):
            so_far = evenings["players"]["pp_from"][..., seat, Source.SANDRA]
            pp = so_far[..., day] - (so_far[..., day - 1] if day else self._start.players[seat].pp_from[Source.SANDRA])
            who, most = f"Seat {seat + 1} is", np.inf
            if seat == self._seat:
                who, most = "you are", self._gain_from(Source.SANDRA) + 1
            for department, name in enumerate(DEPARTMENT_NAMES):
                judged = (evenings["sandra_department"][..., day] == department) & (pp != 0)
                if judged.any():
                    size = float(pp[judged].mean())
                    clause = f"Sandra reaches {title(name)} {self._on(day)} and {who} {where} {abs(size):.0f} PP,"
                    worth = weight * size * _FADING**day
                    yield Fact(("sandra", name, day, seat), Habit.SANDRA, clause, "", judged, worth, most, worth < 0)

    def _training(self, day: int) -> Iterator[Fact]:
        for field, words in (("certified", "you are certified"), ("expert", "you become an Expert")):
            for department, name in enumerate(DEPARTMENT_NAMES):
                reached = (self._evenings[field] & ~getattr(self._own, field)) >> department & 1
                worth = _CERTIFIED_PP * max(0.5, self._lasting) * self._lasts(reached, day)
                clause = f"{words} in {title(name)} {self._by(day)}"
                yield Fact((field, name, day), Habit.TRAINING, clause, "", reached[..., day], worth)

    def _today(self) -> Iterator[Fact]:
        tonight, own = self._evenings[..., 0], self._own
        ends = f"you end {'the day' if self._start.day else 'day 1'} with {{}}"
        for field, (noun, worth) in _IN_HAND.items():
            yield Fact((field,), Habit.IN_HAND, ends, noun, tonight[field], max(0.4, self._lasting) * worth)
        yield Fact(("desk",), Habit.IN_HAND, ends, "design", _count(tonight["desk"]), 1.5 * self._lasting)
        tokens = tonight["slotted_speech"] + tonight["generic_speech"]
        most = self._gain_from(Source.MEETINGS, Source.FINAL_GOAL)
        yield Fact(("tokens",), Habit.IN_HAND, ends, "Speech token", tokens, 2.8, most)
        steps = (tonight["training"] - own.training).sum(axis=-1)
        yield Fact(
            ("steps",), Habit.TRAINING, f"you gain {{}} {self._by(0)}", "training step", steps, 2 * self._lasting
        )
        pp = (tonight["pp_from"] - own.pp_from)[..., list(_FROM_TASKS)].sum(axis=-1)
        clause = f"your tasks {self._on(0)} score {{}}"
        yield Fact(("pp",), Habit.POINTS, clause, "PP", pp, 0.9, self._gain_from(*_FROM_TASKS) + 1)
        for day in range(2):
            clause = f"you leave {{}} of your workstation unused {self._on(day)}"
            unused, worth = self._stories["evenings"]["unused_shifts"][..., day], -_SHIFT_PP * 1.4 * _FADING**day
            yield Fact(("unused", day), Habit.SHIFTS, clause, "shift", unused, worth, is_of_worse=True)

    def _meetings(self) -> Iterator[Fact]:
        start, meetings = self._start, self._stories["meetings"]
        before = np.array([start.players[seat].pp_from[Source.MEETINGS] for seat in range(len(start.players))])
        is_under_way = in_meeting(start) and bool((meetings["day"][..., 0] == start.day).all())
        for number, which in enumerate(("this meeting", "the next meeting") if is_under_way else ("the next meeting",)):
            meeting = meetings[..., number]
            pp = np.where(meeting["day"][..., None] > 0, meeting["pp"] - before, 0)
            where = "in the rest of this meeting" if is_under_way and not number else f"at {which}"
            before, clause, is_of_worse = meeting["pp"], f"you score {{}} {where}", False
            there, is_today = ("in the rest of it", True) if is_under_way and not number else ("there", False)
            tokens, unspent = meeting["tokens"].mean(axis=0), meeting["unspent"].mean(axis=0)
            if unspent[WORSE] - unspent[BETTER] > 0.6:
                clause = f"you leave {which} with {_tokens(unspent[WORSE])} unspent, and score {{}} {there}"
                is_of_worse = True
            elif tokens[BETTER] - tokens[WORSE] > 0.6 and round(tokens[BETTER]) != round(tokens[WORSE]):
                clause = f"you bring {_tokens(tokens[BETTER])} to {which} and not {tokens[WORSE]:.0f}, and score {{}}"
            most, days = self._gain_from(Source.MEETINGS) + 1, max(0.0, meeting["day"].mean() - start.day)
            near = max(0.4, _FADING ** (1 + 1.5 * days * (not is_under_way)))
            own = pp[..., self._seat]
            yield Fact(("meeting", number), Habit.MEETINGS, clause, "PP", own, near, most, is_of_worse, is_today)
            for seat, worth in self._rivals_worth():
                clause = f"Seat {seat + 1} scores {{}} {where}"
                yield Fact(
                    ("meeting", number, seat), Habit.RIVALS, clause, "PP", pp[..., seat], near * worth, is_of_worse=True
                )
        week = self._stories["week_pp"] - self._own.pp_from[Source.WEEKS]
        clause = "your cars' upgrades score {} at the end of this week"
        yield Fact(("week",), Habit.WEEKS, clause, "PP", week, 0.6, self._gain_from(Source.WEEKS))

    def _rivals_worth(self) -> Iterator[tuple[int, float]]:
        """What a PP of each rival costs: a share of the lead, and more if that rival takes the win."""
        wins, players = self._stories["result"]["wins"], self._start.player_count
        for seat in range(players):
            if seat != self._seat:
                yield seat, -1 / (players - 1) + 2 * min(0.0, _gain(wins[..., seat]))

    def _final_scoring(self) -> Iterator[Fact]:
        stories, notation, near = self._stories, self._notation, self._near
        tile = notation.rule_set.final_goals[notation.final_goals[self._start.final_goal]]
        for number, achievement in enumerate(tile.achievements):
            pp = stories["achievement_pp"][..., number]
            if pp.any():
                clause = f"you score the Final Goal for {achievement_phrase(achievement)}"
                worth, most = float(pp[pp > 0].mean()) * max(0.8, near), self._gain_from(Source.FINAL_GOAL)
                yield Fact(("achievement", number), Habit.FINAL_GOAL, clause, "", pp > 0, worth, most)
        for department, name in enumerate(DEPARTMENT_NAMES):
            clause = f"your place on the {title(name)} track scores {{}} at the end"
            pp = stories["track_pp"][..., department]
            yield Fact(("track", name), Habit.TRAINING, clause, "PP", pp, near, self._gain_from(Source.TRAINING))
        held = next(
            (f"you hold a design for {_a(each)}, and " for each in range(MODELS) if self._holds_design(each)), ""
        )
        for source, habit, clause in (
            (Source.TESTED, Habit.TESTED, "your Tested Designs score {} at the end"),
            (Source.CARS, Habit.CARS, held + "your cars score {} at the end"),
            (Source.BANKED_SHIFTS, Habit.IN_HAND, "your Banked Shifts score {} at the end"),
            (Source.LEFTOVERS, Habit.IN_HAND, "your leftover Books, Vouchers and tokens score {}"),
        ):
            yield Fact(("final", source), habit, clause, "PP", stories["result"]["pp_from"][..., source], near)

    def _rivals(self) -> Iterator[Fact]:
        stories = self._stories
        for seat, worth in self._rivals_worth():
            clause, scores = f"Seat {seat + 1} finishes with {{}}", stories["scores"][..., seat]
            yield Fact(
                ("score", seat), Habit.RIVALS, clause, "PP", scores, 0.25 * self._near**2 * worth, is_of_worse=True
            )
        if self._start.player_count == 1:
            taken = self._own.pp_from[Source.COLLEAGUES] - stories["result"]["pp_from"][..., Source.COLLEAGUES]
            clause = "the colleagues take {} from you in the rest of the game"
            yield Fact(("colleagues",), Habit.RIVALS, clause, "PP", taken, -0.4, is_of_worse=True)
            yield Fact(
                ("fired",), Habit.ENDING, "you are fired", "", stories["result"]["win"] == 0, -10, is_of_worse=True
            )
        for day in range(2):
            has_ended = stories["last_day"] <= self._start.day + day
            worth, clause = 9 * np.sign(_gain(has_ended)), f"the game ends {self._by(day)}"
            yield Fact(("end", day), Habit.ENDING, clause, "", has_ended, worth * _FADING**day, is_of_worse=worth < 0)


def _tokens(count: float) -> str:
    return amount(round(count), "Speech token")
