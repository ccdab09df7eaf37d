"""A game as a page shows it: the board after any step, the story so far, and the scoring."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from kanbansim.compiler.bits import members
from kanbansim.engine.actions import Verb
from kanbansim.engine.phases import colleague_acts, in_meeting, in_selection, is_automatic
from kanbansim.engine.state import LACERDA, Phase, State
from kanbansim.notation.actions import Action, Notation, design_name
from kanbansim.notation.history import bytes_of
from kanbansim.notation.narration import deed_lines
from kanbansim.notation.outlook import outlook_of
from kanbansim.notation.position import Data, view_of
from kanbansim.notation.quick import quick
from kanbansim.notation.steps import Step
from kanbansim.reports.board import frame, marked, panels
from kanbansim.reports.board.drawing import WIDTH, Panel
from kanbansim.reports.board.pieces import Figure, figure
from kanbansim.reports.wording import sentence
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.phrases import achievement_phrase, count_phrase
from kanbansim.rules.terms import COLLEAGUE_NAMES, title

_SOURCES = {
    "start": "At the start",
    "certification": "Certifications",
    "awards": "Awards",
    "upgrades": "Upgrades",
    "assembly": "Cars rolled out",
    "bonuses": "Tiles and bonuses",
    "sandra": "Sandra's evaluations",
    "weeks": "Ends of weeks",
    "meetings": "Meetings",
    "effects": "House rules",
    "final_goal": "Final Goal",
    "banked_shifts": "Banked Shifts",
    "leftovers": "Books, Vouchers and tokens left",
    "cars": "Cars in garages",
    "training": "Training tracks",
    "tested": "Tested Designs",
    "colleagues": "What the colleagues scored",
}
_BRIEFLY = {
    "certification_space": "take a Certification space",
    "upgrade_space": "cover an upgrade space",
    "take_award": "take an Award",
    "kanban_order": "issue a Kanban order",
}


def pictures(now: dict[Panel, bool], earlier: dict[Panel, bool] | None = None) -> list[Data]:
    """Cell by cell, so that a page replaces only those that differ."""
    drawn = marked(now, earlier or now, with_places=True)
    return [{"name": each.name, "size": [WIDTH, each.height], "cells": [frame(each), *each.cells]} for each in drawn]


@dataclass
class GameView:
    notation: Notation
    names: Sequence[str]  # by seat
    seat: int  # whose side of the table it is seen from
    is_secret: bool  # whether the story too tells only what that seat may know
    _told: list[tuple[Step, Data | None]] = field(default_factory=list)
    _latest: tuple[bytes, Data, dict[Panel, bool]] | None = None  # one move's result is where the next begins

    def board(self, state: State, earlier: State | None = None) -> list[Data]:
        """With whatever differs from `earlier` marked."""
        was = None if earlier is None else self._drawn(earlier)[1]
        return pictures(self._drawn(state)[1], was)

    def position(self, state: State) -> Data:
        return self._drawn(state)[0]

    def _drawn(self, state: State) -> tuple[Data, dict[Panel, bool]]:
        latest = self._latest
        if latest is None or latest[0] != bytes_of(state):
            view, outlook = view_of(state, self.seat, self.notation), outlook_of(state, self.seat, self.notation)
            self._latest = latest = bytes_of(state), view, panels(view, self.notation.rule_set, self.names, outlook)
        return latest[1:]

    @property
    def figures(self) -> Data:
        """Each one's name and shape, for the story."""
        names: dict[Figure, str] = dict(enumerate(self.names, 1))
        names |= {name: title(name) for name in ("sandra", *COLLEAGUE_NAMES)}
        return {str(who): {"name": name, "art": figure(who, 0, 0)} for who, name in names.items()}

    def story(self, steps: Sequence[Step]) -> list[Data]:
        """A line for each step that there is something to say of. `step` counts the steps up to and with it."""
        kept = next(
            (at for at, ((told, _), step) in enumerate(zip(self._told, steps, strict=False)) if told is not step),
            len(steps),
        )
        del self._told[kept:]
        self._told += [
            (step, self._line(step, at)) for at, step in enumerate(steps[len(self._told) :], len(self._told) + 1)
        ]
        return [line for _, line in self._told if line]

    def _line(self, step: Step, count: int) -> Data | None:
        before, who = quick(step.before), _actor(step.before)
        lines = [line.strip() for line in deed_lines(step, self.notation, self.seat if self.is_secret else None)]
        if before.phase == Phase.FINAL_SCORING:
            lines = ["final scoring"]
        elif step.taken == Verb.END_TURN:
            lines.insert(0, "end the turn")
        elif step.taken != Verb.PROCEED:
            action = self.notation.action(before, step.taken)
            lines[0] = lines[0].replace(action.name, _briefly(action, self.notation))
        if not lines:
            return None
        told = " · ".join(lines).removeprefix(f"Seat {who}: ").removeprefix(f"{title(str(who))}: ")
        if self.names[self.seat - 1] == "You":
            told = re.sub(rf"\bseat {self.seat}\b", "you", told)
        words, *outcome = re.split(": | · ", re.sub(r"(?<= )-(?=\d)", "−", told), maxsplit=1)
        part = "selection" if in_selection(before) else "meeting" if in_meeting(before) else "work"
        when = {"step": count, "day": int(before.day), "part": part}
        return when | {"who": who, "words": sentence(words), "outcome": "".join(outcome)}

    def result(self, state: State) -> Data | None:
        """The scoring, line by line."""
        if state.phase != Phase.OVER:
            return None
        end = self.position(state)
        players, rows = end["players"], []
        for source in sorted(self.notation.pp_sources, key=list(_SOURCES).index):
            if any(pp := [player["pp_by_source"][source] for player in players]):
                rows.append({"name": _SOURCES[source], "pp": pp})
            if source == "final_goal":
                rows += self._achievements(state, end["final_goal"])
        return {
            "headline": self._headline(end),
            "note": SOLO_SOURCE if end["solo"] else "The game ran out of days." * end["cut_off"],
            "rows": rows,
            "totals": [player["pp"] for player in players],
            "places": [player["rank"] for player in players],
        }

    def _achievements(self, state: State, tile: str) -> list[Data]:
        ledgers = state.ledger.seats[: len(self.names)]
        paid = [{at: int(each.achievement_pp[at]) for at in members(each.achievements_scored)} for each in ledgers]
        return [
            {"name": achievement_phrase(achievement), "pp": [each.get(at, 0) for each in paid], "is_detail": True}
            for at, achievement in enumerate(self.notation.rule_set.final_goals[tile].achievements)
            if any(at in each for each in paid)
        ]

    def _headline(self, end: Data) -> str:
        if solo := end["solo"]:
            rank = f", as {title(solo['rank'])}" if solo["rank"] else ""
            return f"Fired on day {end['day']}" if solo["fired_after"] else f"A win{rank}"
        winners = [player["seat"] for player in end["players"] if player["rank"] == 1]
        if len(winners) > 1:
            return f"Seats {' and '.join(map(str, winners))} share the win"
        name = self.names[winners[0] - 1]
        return "You win" if name == "You" else f"Seat {winners[0]} ({name}) wins"


def _briefly(action: Action, notation: Notation) -> str:
    """Without the numbers that the board makes needless, or the gain that the story tells next."""
    details = action.details
    if "goal" in details:
        counted = count_phrase(notation.rule_set.performance_goals[details["goal"]])
        return action.name.replace(f"goal {details['goal']} ({counted})", f"“{counted}”")
    if action.verb == "select_design" and details["from"] == "display":
        return f"take the {design_name(details['design'])} design"
    if action.verb == "claim":
        return f"claim a car with the {design_name(details['design'])} design"
    if action.verb == "park" and not notation.rule_set.garages.delayed:
        return f"park in garage {details['garage']}"
    return _BRIEFLY.get(action.verb, action.name)


def _actor(state: State) -> Figure | None:
    if colleague_acts(state):
        return COLLEAGUE_NAMES[state.seat - LACERDA]
    if state.phase in (Phase.SANDRA_MOVES, Phase.SANDRA_WORKS):
        return "sandra"
    return None if is_automatic(state) else int(state.seat) + 1
