"""A game between bots, one step at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kanbansim.bots.loading import Bot
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine.actions import Choices
from kanbansim.engine.game import legal_actions, record_decision, step
from kanbansim.engine.layout import Rules
from kanbansim.engine.setup import set_up
from kanbansim.engine.state import State


@dataclass(frozen=True)
class Step:
    before: State
    legal: list[int]
    taken: int
    after: State

    @property
    def is_decision(self) -> bool:
        return len(self.legal) > 1


def steps_of(rules: Rules, seed: int, deal: int, bots_by_seat: Sequence[Bot], game: int) -> Iterator[Step]:
    """Every step, forced ones too."""
    state, choices = blank(State), blank(Choices)
    roster = Roster(bots_by_seat, len(bots_by_seat))
    seating = roster.seating(range(len(bots_by_seat)))
    set_up(state, rules, seed, deal)
    legal_actions(state, rules, choices)
    before = duplicate(state)
    while choices.count:
        legal = choices.actions[: choices.count].tolist()
        taken = legal[0]
        if len(legal) > 1:
            with roster.blaming_guests(lambda: f"game {game}"):
                taken = int(ask(seating, state, rules, choices))
            record_decision(state, taken)
        step(state, rules, taken)
        legal_actions(state, rules, choices)
        after = duplicate(state)
        yield Step(before, legal, taken, after)
        before = after
