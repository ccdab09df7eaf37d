"""A position while it is being set up. The page keeps it and sends it back, so it outlasts the server."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field

from kanbansim.bots.loading import load_bot
from kanbansim.engine.state import Phase
from kanbansim.errors import BadInput
from kanbansim.interactive.web.setup.answers import answers_in, position_from, upgraded_designs
from kanbansim.interactive.web.setup.form import Form, Question
from kanbansim.interactive.web.views import pictures
from kanbansim.notation.actions import Notation
from kanbansim.notation.loading import Loaded, load_position, position_in
from kanbansim.notation.loading.designs import richest_first
from kanbansim.notation.position import Data, view_of
from kanbansim.notation.steps import dealt, steps_of
from kanbansim.reports.board import panels
from kanbansim.reports.wording import sentence
from kanbansim.rules.loading import plain
from kanbansim.rules.terms import MODEL_NAMES, PART_NAMES, title
from kanbansim.simulation.match import Match

_DEALS = 12
_NOT_DRAWN = ("Calendar", "Supply")
_STOCKS = re.compile(r"\.(banked_shifts|books|vouchers|generic)$|^(logistics\.warehouses|assembly\.spaces)\.")
_PATH = re.compile(r"\b(?:players|solo|rnd|assembly|logistics|design|meeting|turn|factory_goals)(?:\.\w+)+|^\w+(?=:)")


class Draft(BaseModel):
    players: int
    variants: list[str] = []
    difficulty: list[int] = []
    answers: dict[str, Any] = {}
    answered: Annotated[list[str], Field(max_length=2000)] = []  # by the person, the latest last; the rest are guesses


class Setup:
    def __init__(self, match: Match, notation: Notation, draft: Draft) -> None:
        self.match, self.notation, self.draft = match, notation, draft
        self._read()

    def _read(self) -> None:
        self.form = Form(self.notation, self.draft.answers.get)
        self._give_way()
        self._guess_upgrade_spaces()
        self.form = Form(self.notation, self.draft.answers.get)  # a guess that gave way may change later questions
        self.draft.answers = {key: question.value for key, question in self.form.questions.items()}

    def begin(self, day: int, seat: int) -> None:
        """From the most ordinary of some games between bots, at the start of the seat's turn on that day."""
        found = [answers for deal in range(_DEALS) if (answers := self._played(deal, day, seat))]
        if not found:
            raise BadInput("By these rules that seat gets no turn, so there is no likely position to start from.")
        often = Counter((key, repr(value)) for answers in found for key, value in answers.items())

        def likeness(answers: dict[str, Any]) -> tuple[int, int]:
            calendar = sum(often[key, repr(answers[key])] for key in ("weeks", "meetings"))
            return calendar, sum(often[key, repr(value)] for key, value in answers.items())

        ordinary = max(found, key=likeness) | {"day": day}
        for answers in (ordinary | _commonest_stocks(found), ordinary):  # the first may outrun a variant's supply
            self.draft.answers, self.draft.answered = answers, ["seat", "day"]
            self._read()
            with suppress(BadInput):
                self.load()
                return

    def _played(self, deal: int, day: int, seat: int) -> dict[str, Any] | None:
        """A game that is over by then gives the seat's last turn."""
        match = self.match
        steps = steps_of(match.rules, match.seed, deal, [load_bot("learned", match.players)] * match.players, deal, day)
        turns = [step.before for step in steps if (step.before.phase, step.before.seat) == (Phase.TURN, seat - 1)]
        if not turns:
            return None
        state = next(state for state in turns if state.day == turns[-1].day)
        form = Form(self.notation, answers_in(view_of(state, seat, self.notation), self.notation).get)
        return {key: question.value for key, question in form.questions.items()}

    def answer(self, key: str, choice: int | None, slot: int | None) -> None:
        """Choose an answer by its place among them. For a list: add it, or empty one slot, or else all.

        The first choice for a list takes the place of all its guesses.
        """
        question = self.form.questions.get(key)
        if question is None or (choice is not None and not 0 <= choice < len(question.answers)):
            raise BadInput("That is not one of the answers.")
        value = None if choice is None else question.answers[choice].value
        if question.slots is not None:
            is_kept = slot is not None or (choice is not None and key in self.draft.answered)
            entries = [each if is_kept and at != slot else None for at, each in enumerate(question.value)]
            if choice is not None:
                entries[entries.index(None) if None in entries else -1] = value
            value = entries
        self.draft.answers[key] = value
        self.draft.answered = [*(each for each in self.draft.answered if each != key), key]
        self._read()

    def _give_way(self) -> None:
        """A guess at a piece that the person has put elsewhere is replaced by a piece that is free."""
        taken, clashes = self._taken(), []
        for question in self.form.questions.values():
            entries = _entries(question)
            for at, value in enumerate(entries if question.key not in self.draft.answered else ()):
                if (answer := question.answer_for(value)) and answer.copies:
                    if taken[question.pool, repr(value)] >= answer.copies:
                        clashes.append((question, entries, at))
                    taken[question.pool, repr(value)] += 1
        for question, entries, at in clashes:
            free = (each.value for each in question.answers if taken[question.pool, repr(each.value)] < each.copies)
            entries[at] = next(free, entries[at])
            taken[question.pool, repr(entries[at])] += 1
            self.draft.answers[question.key] = entries[0] if question.slots is None else entries

    def _guess_upgrade_spaces(self) -> None:
        """As the reader of positions does, from the Upgraded Designs."""
        held = (value for key, value in self.draft.answers.items() if key.endswith((".upgraded", ".retired")))
        designs = [each for entries in held if isinstance(entries, list) for each in entries if isinstance(each, dict)]
        for name, model in self.match.rule_set.models.items():
            if (key := f"rnd.upgrades.{name}.spaces") not in self.draft.answered:
                count = sum(design.get("model") == name for design in designs)
                self.draft.answers[key] = sorted(at + 1 for at in richest_first(model.upgrade_spaces)[:count])

    def _taken(self) -> Counter[tuple[str, str]]:
        answered = [question for key, question in self.form.questions.items() if key in self.draft.answered]
        return Counter((question.pool, repr(value)) for question in answered for value in _entries(question))

    @property
    def file(self) -> Data:
        """What `advise` takes. A variant's rules come with it."""
        position = position_from(self.form, self.draft.answered)
        is_printed = not (self.draft.variants or self.draft.difficulty)
        return position if is_printed else {"position": position, "rules": plain(self.match.rule_set)}

    def load(self) -> Loaded:
        try:
            return load_position(position_in(position_from(self.form, self.draft.answered)), self.notation, 0)
        except BadInput as error:
            raise BadInput(in_words(str(error))) from None

    def shown(self, section: str) -> Data:
        try:
            state, assumed = self.load()
            view, problem = view_of(state, self.form["seat"], self.notation), None
        except BadInput as error:
            view, problem, assumed = self._sketch(), str(error), []
        for awards in view["awards"].values():  # nobody is asked about them
            awards["stack"] = [None] * len(awards["stack"])
        questions, taken = self.form.questions.values(), self._taken()
        names = ["You" * (seat == self.form["seat"]) for seat in self.form.seats]
        answered = {question.section for question in questions if question.key in self.draft.answered}
        return {
            "draft": self.draft.model_dump(),
            "seat": self.form["seat"],
            "board": [
                each for each in pictures(panels(view, self.match.rule_set, names)) if each["name"] not in _NOT_DRAWN
            ],
            "problem": problem,
            "assumed": [in_words(each) for each in assumed],
            "sections": [
                {"name": name, "is_guess": name not in answered}
                for name in dict.fromkeys(each.section for each in questions)
            ],
            "places": [[place, each.section, each.key] for each in questions for place in each.places],
            "questions": [self._question(each, taken) for each in questions if each.section == section],
        }

    def _question(self, question: Question, taken: Counter[tuple[str, str]]) -> Data:
        values = [each.value for each in question.answers]
        shown = {
            "key": question.key,
            "label": question.label,
            "is_guess": question.key not in self.draft.answered,
            "pool": question.pool,
            "is_list": question.slots is not None,
            "chosen": [values.index(value) if value in values else None for value in _entries(question)],
        }
        if question.is_typed:
            return shown | {"least": values[0], "most": values[-1]}
        answers = [
            {
                "label": each.label,
                "art": each.art,
                "size": each.size,
                "is_taken": 0 < each.copies <= taken[question.pool, repr(each.value)],
            }
            for each in question.answers
        ]
        models = [value["model"] for value in values if question.pool == "designs"]
        return shown | {"answers": answers, "across": models.count(models[0]) if models else None}

    def _sketch(self) -> Data:
        """A position that does not add up cannot be loaded, so it is laid over a fresh deal to be drawn."""
        data = position_from(self.form, self.draft.answered)
        board = _over(view_of(dealt(self.match.rules, 0, 0), self.form["seat"], self.notation), data)
        certified = self.match.rule_set.training.certified_step
        for worker in (*board["players"], *(board["solo"] or {}).get("colleagues", {}).values()):
            worker["certification"]["section"] = sum(step >= certified for step in worker["training"].values())
        for player, written in zip(board["players"], data["players"], strict=True):
            player["garages"] = [{"car": None, "tile": None, "unflipped": False} | each for each in written["garages"]]
            player["parts"] = written["parts"]
        for name in MODEL_NAMES:
            board["rnd"]["upgrades"][name]["parts"] = [
                each["part"] for each in upgraded_designs(data) if each["model"] == name
            ]
        board["rnd"]["part_values"] = dict.fromkeys(PART_NAMES, "?")
        board["factory_goals"] = [tile | {"tokens": 0, "earned_by": []} for tile in data["factory_goals"]]
        return board | {"phase": "over", "turn": None}


def _commonest_stocks(games: list[dict[str, Any]]) -> dict[str, Any]:
    """These come and go daily, so the commonest over all games and seats is right more often than one game's."""
    kinds = {key: re.sub(r"\d", "", key) for key in games[0] if _STOCKS.search(key)}
    seen: dict[str, list[Any]] = defaultdict(list)
    for key, kind in kinds.items():
        seen[kind] += [answers[key] for answers in games]
    return {key: max(seen[kind], key=seen[kind].count) for key, kind in kinds.items()}


def _entries(question: Question) -> list[Any]:
    return [question.value] if question.slots is None else list(question.value)


def _over(below: Any, above: Any, key: str = "") -> Any:
    if key == "players":
        return list(map(_over, below, above))
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {name: _over(below.get(name), value, name) for name, value in above.items()}
    return above


def in_words(message: str) -> str:
    """With `players.2.desk.1` as `Seat 2, desk`, and without the advice on editing a file."""

    def named(path: re.Match[str]) -> str:
        first, *rest = re.sub(r"^players\.(\d)", r"seat_\1", path[0]).split(".")
        return ", ".join([title(first), *(title(name).lower() for name in rest if not name.isdigit())])

    words = _PATH.sub(named, re.sub(r"; correct .*|, with null for .*|, such as \{.*", "", message))
    words = re.sub(
        r"\{'model': '(\w+)', 'part': '?(\w+)'?\}",
        lambda design: f"{title(design[1])} {title(design[2])}".replace(" None", " (no part)"),
        words,
    )
    return sentence(words)
