"""Every question about a table, with its possible answers. Most keys are paths in the position."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from kanbansim.engine.packing import plan_cards, selection_cards
from kanbansim.notation.actions import Notation, design_name, gains, place_phrase, short_gain
from kanbansim.reports.board.drawing import Box
from kanbansim.reports.board.pieces import car, design_face, figure, gain, part, placed
from kanbansim.reports.board.players import kanban_face
from kanbansim.rules.phrases import count_phrase, tile_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import (
    COLLEAGUE_NAMES,
    COUNTS,
    DEPARTMENT_NAMES,
    MODEL_NAMES,
    PART_NAMES,
    WORKSTATION_NAMES,
    title,
)

_MOST_BUTTONS = 17  # a number with more values is typed


class Answer(NamedTuple):
    value: Any
    label: str
    art: str = ""  # shown in place of the label, around its own middle
    size: tuple[int, int] = (20, 20)
    copies: int = 0  # how many the question's pool holds; 0 is any number


@dataclass
class Question:
    key: str
    section: str
    label: str
    answers: Sequence[Answer]
    slots: int | None  # for a list: how long it can be. None in it is an empty slot.
    pool: str  # questions with the same pool share its pieces
    places: Sequence[str]  # the starts of the names of its places on the board
    value: Any = None

    @property
    def is_typed(self) -> bool:
        return len(self.answers) > _MOST_BUTTONS and all(type(each.value) is int for each in self.answers)

    def answer_for(self, value: Any) -> Answer | None:
        return next((each for each in self.answers if each.value == value), None)


@cache
def _numbers(most: int, least: int = 0) -> list[Answer]:
    return [Answer(number, str(number)) for number in range(least, most + 1)]


def _cars(copies: int = 0) -> list[Answer]:
    return [Answer(name, title(name), car(name, 0, 1), (54, 26), copies) for name in MODEL_NAMES]


def _parts(copies: int = 0) -> list[Answer]:
    return [Answer(name, title(name), part(name, 0, 0, 1.4), (26, 26), copies) for name in PART_NAMES]


def _tile(value: Any, given: Any, copies: int) -> Answer:
    return Answer(value, short_gain(given), gain(given, 0, 0, 66), (68, 20), copies)


_NO_YES = [Answer(False, "No"), Answer(True, "Yes")]
_NONE = Answer(None, "None")


class Form:
    """`given` looks up an answer by its key. One that is not possible gives way to the first that is."""

    def __init__(self, notation: Notation, given: Callable[[str], Any]) -> None:
        self.notation, self.rules, self._given = notation, notation.rule_set, given
        self.questions: dict[str, Question] = {}
        self.seats = range(1, self.rules.players + 1)
        self.workers: dict[int | str, str] = {seat: f"players.{seat}" for seat in self.seats}  # with their paths
        self.workers |= {name: f"solo.colleagues.{name}" for name in COLLEAGUE_NAMES if self.rules.players == 1}
        self._designs = self._design_answers()
        self._moment()
        self._training()
        for seat in self.seats:
            self._player(seat)
        if self.rules.players == 1:
            self._colleagues()
        self._rnd()
        self._assembly()
        self._logistics_and_design()
        self._goals()

    def __getitem__(self, key: str) -> Any:
        return self.questions[key].value

    def _ask(
        self, key: str, label: str, answers: Sequence[Answer], *places: str, slots: int | None = None, pool: str = ""
    ) -> Any:
        if not answers or slots == 0:
            return [] if slots is not None else None
        question, given = Question(key, self._section, label, answers, slots, pool or key, places), self._given(key)
        if slots is None:
            question.value = (question.answer_for(given) or answers[0]).value
        else:
            found = [question.answer_for(each) for each in (given if isinstance(given, list) else [])[:slots]]
            question.value = [each and each.value for each in found] + [None] * (slots - len(found))
        self.questions[key] = question
        return question.value

    def _figures(self, whom: Iterable[int | str]) -> list[Answer]:
        return [Answer(who, _name(who), figure(who, 0, 0, 1.2), (26, 26), 1) for who in whom]

    def _design_answers(self) -> list[Answer]:
        faces = [self.notation.design(number) for number in range(len(self.notation.designs))]
        answers = {}
        for face in faces:
            tile = (
                f'<rect class="{face["model"]}" width="54" height="31" rx="4"/>{design_face(face, Box(0, 0, 54, 31))}'
            )
            answers[design_name(face)] = Answer(
                face, design_name(face), placed(tile, -27, -15.5), (54, 31), faces.count(face)
            )
        return list(answers.values())

    def _moment(self) -> None:
        self._section, rules = "The moment", self.rules
        moments = {"turn": "Take a turn", "selection": "Choose a workstation", "meeting": "Speak in a meeting"}
        phase = self._ask("phase", "You are about to", [Answer(*each) for each in moments.items()])
        seat = self._ask("seat", "Your seat", [Answer(seat, f"Seat {seat}") for seat in self.seats])
        day = self._ask("day", "Day", _numbers(rules.end.last_day, 1))
        self._ask("weeks", "Weeks ended", _numbers(rules.end.leading_marker + 3))
        self._ask("meetings", "Meetings held", _numbers(rules.end.leading_marker + 3))
        if phase == "turn":
            self._ask("meeting_due", "A meeting is due tonight", _NO_YES)
        shifts = [f"{title(name)} {number}" for name in DEPARTMENT_NAMES for number in rules.workstations[name]]
        stations = [Answer(*each, copies=1) for each in zip(WORKSTATION_NAMES, shifts, strict=True)]
        for who, path in self.workers.items():
            side = {"lacerda": "bottom", "turczi": "top"}.get(str(who), "")
            possible = [each for each in stations if each.value.endswith(side)] + [_NONE] * (day == 1)
            label = f"{_name(who)}'s workstation, by its shifts"
            self._ask(f"{path}.workstation", label, possible, "workstation", pool="workstations")
        self._ask("sandra", "Sandra's workstation", [*stations[:-2], Answer("desk", "Her desk")], pool="workstations")
        if phase == "selection" and day > 1:
            others = self._figures(who for who in (*self.workers, "sandra") if who != seat)
            self._ask("moved", "Have moved today, and now stand below you", others, slots=len(others))
        if phase == "turn":
            self._turn(self[f"players.{seat}.workstation"] or "")

    def _turn(self, workstation: str) -> None:
        spent = self._ask("turn.shifts_spent", "Shifts that you have spent", _numbers(self.rules.turn.most_shifts))
        named = []
        if workstation.startswith("administration"):
            others = [Answer(name, title(name)) for name in DEPARTMENT_NAMES[:-1]]
            named = self._ask("turn.departments", "The other department, if you have named it", others, slots=1)
        if spent:
            for name in ("shifts", "books", "vouchers"):
                self._ask(f"turn.waiting.{name}", f"{title(name)} gained this turn", _numbers(6))
        if spent and (workstation.startswith("logistics") or "logistics" in named):
            self._ask("turn.ordered", "You have issued a Kanban order", _NO_YES)
            self._ask("turn.took_voucher", "You have taken a Voucher", _NO_YES)

    def _training(self) -> None:
        self._section, training = "Training", self.rules.training
        for name in DEPARTMENT_NAMES:
            for who, path in self.workers.items():
                steps = _numbers(training.expert_step)
                self._ask(f"{path}.training.{name}", f"{title(name)}: {_name(who)}", steps, f"step:{name}")
        for who, path in self.workers.items():
            section = sum(self[f"{path}.training.{name}"] >= training.certified_step for name in DEPARTMENT_NAMES)
            tracks: dict[Any, Any] = self.rules.certification_track
            spaces = [_tile(space, given, 1) for space, given in enumerate(tracks[str(section)], 1)]
            label = f"Certification Track, section {section}: {_name(who)}"
            self._ask(f"{path}.certification.space", label, spaces, "certification", pool=f"section {section}")

    def _player(self, seat: int) -> None:
        self._section, path, rules = f"Seat {seat}", f"players.{seat}", self.rules
        self._ask(f"{path}.pp", "PP", _numbers(999, -99), f"pp:{seat}")
        self._ask(f"{path}.banked_shifts", "Banked Shifts", _numbers(rules.player.bank), f"shifts:{seat}")
        self._ask(f"{path}.books", "Books", _numbers(rules.supply.books), f"books:{seat}")
        self._ask(f"{path}.vouchers", "Vouchers", _numbers(rules.supply.vouchers), f"vouchers:{seat}")
        slots = rules.player.speech_slots.certified
        self._ask(f"{path}.speech.slotted", "Speech tokens in slots", _numbers(slots), f"speech:{seat}")
        self._ask(
            f"{path}.speech.generic",
            "Generic tokens",
            _numbers(min(10, rules.supply.generic_speech)),
            f"generic:{seat}",
        )
        self._ask(f"{path}.parts", "Parts", _parts(), f"storage:{seat}", slots=rules.player.storage.certified)
        self._garages(seat)
        self._ask(
            f"{path}.desk", "Desk", self._designs, f"desk:{seat}", slots=rules.player.desk.certified, pool="designs"
        )
        self._ask_for_upgraded(f"{path}.upgraded", "Upgraded Designs", f"upgraded:{seat}")
        if self[f"{path}.training.rnd"] >= rules.training.certified_step:
            self._ask(f"{path}.doubled", "Double Upgrade used on", [_NONE, *_parts(1)], pool="doubled")
        if self["phase"] == "meeting":
            self._ask(f"{path}.played_goal", "Has played a goal in this meeting", _NO_YES)
        self._house_rules(path)

    def _ask_for_upgraded(self, key: str, label: str, *places: str) -> None:
        with_parts = [each for each in self._designs if each.value["part"]]
        self._ask(key, label, with_parts, *places, slots=len(with_parts), pool="designs")

    def _garages(self, seat: int) -> None:
        """The tile under a car has paid, so it matters only with Delayed Tuning."""
        *free, padlock = map(gains, self.notation.garage_tiles[seat - 1])
        count, pool = self.rules.garages.open + 1, f"tiles of {seat}"
        for number in range(1, count + 1):
            key, label, place = f"players.{seat}.garages.{number}", f"Garage {number}", f"garage:{seat}:{number}"
            tiles = [padlock] if number == count else [tile for at, tile in enumerate(free) if tile not in free[:at]]
            copies = [free.count(tile) * (number < count) for tile in tiles]
            if not self.rules.garages.delayed:
                empty = [_tile({"tile": tile}, tile, most) for tile, most in zip(tiles, copies, strict=True)]
                self._ask(
                    key, label, empty + [each._replace(value={"car": each.value}) for each in _cars()], place, pool=pool
                )
            elif self._ask(f"{key}.car", label, [_NONE, *_cars()], place):
                self._ask(f"{key}.tile", "Its tile", list(map(_tile, tiles, tiles, copies)), pool=pool)
                self._ask(f"{key}.unflipped", "The tile is yet to be flipped", _NO_YES)

    def _house_rules(self, path: str) -> None:
        powers = [Answer(name, title(name), copies=1) for name in self.rules.powers()]
        self._ask(f"{path}.powers", "Powers", powers, slots=len(powers))
        for number, name in enumerate(self.notation.effects):
            effect = self.rules.effects[name]
            if most := effect.most_times or effect.most_times_in_all:
                self._ask(f"{path}.uses.{number}", f"Uses of {title(name)}", _numbers(most))
        for name in self.notation.counts_of_the_past:
            if name == "cars_rolled_out":
                self._ask(f"{path}.{name}", "Cars rolled out", _cars(), slots=30)
            else:
                self._ask(f"{path}.{name}", title(COUNTS[name].phrase), _numbers(16))

    def _colleagues(self) -> None:
        self._section, solo = "The colleagues", self.rules.solo
        faces = selection_cards(self.rules)
        cards = [Answer({"part": name, "end": end}, f"{title(name)}, {end}") for name, end in dict.fromkeys(faces)]
        for name in COLLEAGUE_NAMES:
            path = self.workers[name]
            self._ask(f"{path}.cars", f"{title(name)}'s cars", _cars(), f"colleague:{name}", slots=15)
            self._ask(f"{path}.selection_card", "His Selection card of the day", [_NONE, *cards])
        plans = {
            " + ".join(map(title, (name, *parts))): {"department": name, "parts": parts}
            for name, parts in plan_cards(self.rules)
        }
        answers = [Answer(card, label) for label, card in plans.items()]
        self._ask("solo.plan_column", "The Plan column, from the top", answers, "plans", slots=solo.plan_column)
        self._ask("solo.pile", "Designs in their pile", _numbers(16))
        self._ask("solo.kept_parts", "Parts that they keep", _parts(), slots=solo.kept_parts)
        self._ask_for_upgraded("solo.upgraded", "Upgraded this week", "colleague")
        self._ask_for_upgraded("solo.retired", "Upgraded in earlier weeks")

    def _rnd(self) -> None:
        self._section, track = "The factory", self.rules.test_track
        label = "The Pace Car: spaces past a striped one"
        self._ask("rnd.pace_car", label, _numbers(track.lap - 1), "pace_car", "department:rnd")
        claimed = [Answer("gap", "Just claimed")] * bool(self["phase"] == "turn" and self["turn.shifts_spent"])
        self._ask(
            "rnd.test_track",
            "The test track, from the front",
            _cars() + claimed,
            "track",
            slots=len(track.claim_shifts),
        )
        for name in MODEL_NAMES:
            spaces = [
                Answer(space, f"Space {space}: {short_gain(given)}", gain(given, 0, 0, 40), (42, 20), 1)
                for space, given in enumerate(self.rules.models[name].upgrade_spaces, 1)
            ]
            label = f"{title(name)}: upgrade spaces covered"
            self._ask(f"rnd.upgrades.{name}.spaces", label, spaces, f"upgrade:{name}", slots=len(spaces))

    def _assembly(self) -> None:
        models = self.rules.models
        for number in range(1, self.rules.assembly.demand_tiles + 1):
            key = f"assembly.demand.{number}"
            model = self._ask(f"{key}.model", f"Demand tile {number}", _cars(1), "department:assembly", pool="demand")
            self._ask(f"{key}.tokens", "Its Speech tokens", _numbers(models[model].demand_tokens))
        for name in MODEL_NAMES:
            label = f"Parts provided to {title(name)}"
            self._ask(f"assembly.spaces.{name}", label, _parts(1), f"line:{name}", slots=models[name].assembly_spaces)
        first_plates = {model.first_plate for model in models.values() if model.cars > 1}
        for number, name in list(enumerate(self.notation.plates))[len(MODEL_NAMES) :]:
            answers = [_NONE] * (name not in first_plates) + _cars()
            self._ask(f"plates.{number}", place_phrase(name), answers, f"plate:{name}")

    def _logistics_and_design(self) -> None:
        rules = self.rules
        for name in PART_NAMES:
            numbers, places = _numbers(rules.parts[name].supply), (f"warehouse:{name}", "department:logistics")
            self._ask(f"logistics.warehouses.{name}", f"{title(name)} warehouse", numbers, *places)
        self._ask("recycling", "Recycling", _parts(1), "recycling", slots=rules.recycling.parts)
        rows = rules.design.rows
        slots, label = rows * len(rules.design.columns), "The display, row by row from the left"
        self._ask("display", label, self._designs, "display", "department:design", slots=slots, pool="designs")
        label = "The top of Central, and of each row's First Office"
        self._ask("tops", label, self._designs, "central", "first_office", slots=1 + rows, pool="designs")
        for row in range(1, rows + 1):
            self._ask(f"heights.{row}", f"Designs in First Office {row}", _numbers(rules.design.first_office_stack))

    def _goals(self) -> None:
        self._section, rules = "Goals and cards", self.rules
        tiles = [Answer(name, tile_phrase(tile)) for name, tile in in_box(rules.final_goals).items()]
        self._ask("final_goal", "The Final Goal", tiles, "final_goal")
        for number, group in enumerate(in_box(rules.factory_goals.groups).values()):
            sets = dict.fromkeys(combinations(sorted(group.tiles), len(rules.factory_goals.tokens)))
            answers = [Answer(list(each), " and ".join(map(str, each))) for each in sets if each]
            self._ask(f"factory.{number}", f"Factory Goals for {count_phrase(group)}", answers, "factory_goals")
        goals = [Answer(name, count_phrase(goal), copies=1) for name, goal in in_box(rules.performance_goals).items()]
        is_meeting, is_solo = self["phase"] == "meeting", rules.players == 1
        size = max(rules.meeting.room, rules.solo.goals_picked if is_solo else rules.players)
        room = self._ask(
            "room", "The meeting room", goals, "goal", "room", slots=size + rules.players * is_meeting, pool="goals"
        )
        for place, name in enumerate(room if is_meeting else ()):
            if name:
                label, speakers = (
                    f"Have spoken on {count_phrase(rules.performance_goals[name])}",
                    self._figures(self.workers),
                )
                self._ask(f"speakers.{place}", label, speakers, slots=len(speakers))
        if is_meeting:
            self._ask("meeting.passes", "Passes in a row, just now", _numbers(len(self.workers) - 1))
        size = rules.solo.performance_goals if is_solo else rules.setup.performance_goals
        self._ask("hand.performance_goals", "Your Performance Goals", goals, "hand", slots=size, pool="goals")
        cards = [
            Answer(name, f"Kanban card {name}", placed(kanban_face(card.rows, 140), -70, -12), (140, 24), 1)
            for name, card in in_box(rules.kanban_cards).items()
        ]
        self._ask("hand.kanban_cards", "Your Kanban cards", cards, "kanban", slots=rules.setup.kanban_cards)
        if self["meetings"]:
            label = "Goals of past meetings, if you remember them"
            self._ask("meeting.discards", label, goals, slots=len(goals), pool="goals")


def _name(who: int | str) -> str:
    return f"Seat {who}" if isinstance(who, int) else title(who)
