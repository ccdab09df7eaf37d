"""A plan in words: a whole turn, a workstation with the turn that it is for, or a player's part in a meeting."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from kanbansim.bots.roster import Roster
from kanbansim.compiler.bits import has
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import FIRST_STACK, Choices, Verb, decode
from kanbansim.engine.chance import mix
from kanbansim.engine.design import design_at
from kanbansim.engine.game import apply, legal_actions
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.state import State
from kanbansim.notation.actions import Action, Notation
from kanbansim.rules.terms import title
from kanbansim.simulation.scripts import (
    LEFT_OPEN,
    Actions,
    Cursor,
    Stage,
    ask_unless_scripted,
    goes_on,
    is_unseen_award,
    packed,
    stage_of,
    takes_unseen_design,
)
from kanbansim.studies.coach.search import Decision

_RESHUFFLES = 7  # to see how a plan usually goes on
UNSEEN_AWARD = Action("take an Award", "take_award", {}, LEFT_OPEN)
_UNSEEN_DESIGN = Action("take a design that turns up", "select_design", {}, LEFT_OPEN)
_UNSEEN_GOAL = Action("speak on a goal that a rival plays", "speak", {}, LEFT_OPEN)
_DETAILS = ("recycle", "fork", "park", "upgrade_space", "certification_space", "take_award", "pass", "end_turn")


@dataclass(frozen=True)
class Plan:
    steps: tuple[Action, ...]  # all that the player can settle on now. One that turns on something unseen has no code.
    then: tuple[Action, ...] = ()  # the main things that are likely to follow, once others have acted

    @property
    def actions(self) -> Actions:
        """The codes that can be played from the position, in order."""
        return tuple(takewhile(lambda code: code != LEFT_OPEN, (step.code for step in self.steps)))

    @property
    def script(self) -> Actions:
        return tuple(step.code for step in self.steps if step.code != LEFT_OPEN or step.verb != UNSEEN_AWARD.verb)

    @property
    def words(self) -> str:
        return in_words(self.steps) + (f"; then probably {in_words(self.then)}" if self.then else "")


def in_words(steps: Sequence[Action]) -> str:
    """Training in a row is one phrase. A turn's end goes without saying, as does the last pass of a meeting."""
    last = max((at for at, step in enumerate(steps) if step.verb not in ("end_turn", "pass")), default=0)
    phrases = []
    for track, group in groupby(steps[: last + 1], lambda step: step.verb == "train" and step.details["department"]):
        run = list(group)
        if track and len(run) > 1:
            books = sum(step.details["book"] for step in run)
            phrases.append(f"train {len(run)} steps in {title(track)}" + f", {books} by Book" * bool(books))
        else:
            phrases += [step.name for step in run]
    return "; ".join(phrases)


def turn_of(state: State) -> tuple[int, int, Stage]:
    """The same for all the decisions of one turn: its seat from 1, its day and its stage. Work includes going there."""
    stage = Stage(stage_of(state))
    return int(state.seat) + 1, int(state.day), Stage.WORK if stage == Stage.WORKSTATION else stage


def plan_of(decision: Decision, script: Actions) -> Plan:
    notation = decision.analyser.notation
    if stage_of(decision.state) not in (Stage.WORKSTATION, Stage.MEETING):
        return Plan(tuple(_line(decision, notation, script, decision.seed, is_all_scripted=True)))
    lines = [_line(decision, notation, script, mix(decision.seed, key)) for key in range(_RESHUFFLES)]
    often = Counter(name for line in lines for name in {step.name for step in line})
    first, *then = max(lines, key=lambda line: sum(often[step.name] for step in line) / len(line))
    return Plan((first,), tuple(step for step in then if step.verb not in _DETAILS))


def _line(
    decision: Decision, notation: Notation, script: Actions, key: int, is_all_scripted: bool = False
) -> list[Action]:
    """The seat's decisions in this turn, on one reshuffle. Their words tell nothing that the seat cannot see."""
    start, match = decision.state, decision.analyser.match
    state, choices, cursor, line = duplicate(start), blank(Choices), blank(Cursor), list[Action]()
    roster = Roster([decision.analyser.network.changed(noise=0.0)], match.players)
    scripted = packed([script])[0], cursor, start, roster.seating([0] * match.players)
    reshuffle(state, match.rules, start.seat, key)
    legal_actions(state, match.rules, choices)
    while choices.count and state.day == start.day and not (is_all_scripted and line and not goes_on(start, state)):
        action = ask_unless_scripted(scripted, state, match.rules, choices)
        if turn_of(state) == turn_of(start):
            line.append(_unseen(start, state, action) or notation.action(state, action))
        apply(state, match.rules, choices, action)
    return line


def _unseen(start: State, state: State, action: int) -> Action | None:
    verb, place, _, _ = decode(action)
    if is_unseen_award(start, state):
        return UNSEEN_AWARD
    if verb == Verb.SPEAK and place >= start.table.count:
        return None if has(start.players[start.seat].goal_hand, state.table.goals[place]) else _UNSEEN_GOAL
    if takes_unseen_design(start, state, action):
        has_slid = place < FIRST_STACK and design_at(state, place) in start.display
        return None if has_slid else _UNSEEN_DESIGN
    return None
