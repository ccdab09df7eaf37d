"""What has just happened, and the numbered moves that can follow."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kanbansim.compiler.records import duplicate
from kanbansim.engine import game as engine
from kanbansim.engine.actions import Verb, verb_of
from kanbansim.engine.state import State
from kanbansim.interactive.terminal.layout import WIDTH, wrapped
from kanbansim.notation.actions import Notation
from kanbansim.notation.narration import lines_of
from kanbansim.notation.steps import Step
from kanbansim.rules.phrases import amount
from kanbansim.rules.terms import PART_NAMES, title

# Where one decision offers several tasks, they come in this order. A department's own come first.
_TASKS = {
    Verb.NAME_DEPARTMENT: "Choose a second department",
    Verb.CLAIM: "Claim a car",
    Verb.UPGRADE: "Upgrade a design",
    Verb.PROVIDE: "Provide a part",
    Verb.KANBAN_ORDER: "Issue a Kanban order",
    Verb.COLLECT: "Collect parts",
    Verb.TAKE_VOUCHER: "Receive a Voucher",
    Verb.SELECT_DESIGN: "Select a design",
    Verb.TRAIN: "Train",
    Verb.FLIP_TILE: "Flip a garage tile",
    Verb.RECYCLE: "Recycle",
    Verb.SPEAK: "Speak",
    Verb.PLAY_GOAL: "Play a goal",
    Verb.RESTOCK: "Swap",
    Verb.END_TURN: "Finish",
    Verb.PASS: "Finish",
}
_PLACES = {verb: place for place, verb in enumerate(_TASKS)}
_WITH_EFFECTS = (Verb.KANBAN_ORDER, Verb.CLAIM, Verb.UPGRADE, Verb.PROVIDE, Verb.FORK, Verb.SPEAK, Verb.PLAY_GOAL)


def news(steps: Sequence[Step], notation: Notation, seat: int) -> Iterator[str]:
    for step in steps:
        for line in lines_of(step, notation, seat):
            indent = line[: len(line) - len(line.lstrip())]
            yield from wrapped(line.lstrip(), indent, indent + "    ")


class Menu:
    def __init__(self, state: State, legal: Sequence[int], notation: Notation) -> None:
        self._state, self._notation = state, notation
        ordered = sorted(legal, key=lambda action: _PLACES.get(Verb(verb_of(action)), -1))
        self.actions = {number: notation.action(state, action) for number, action in enumerate(ordered, 1)}

    def lines(self) -> Iterator[str]:
        digits = len(str(len(self.actions)))
        for task, group in groupby(self.actions.items(), lambda each: _TASKS.get(Verb(verb_of(each[1].code)))):
            entries = [(f"  {number:{digits}}. ", action.name + self._effects(action.code)) for number, action in group]
            yield from [task] if task else ()
            cells = [line for number, words in entries for line in wrapped(words, number)]
            if max(len(number + words) for number, words in entries) > WIDTH // 2:
                yield from cells
                continue
            rows = (len(cells) + 1) // 2
            yield from ("".join(cell.ljust(WIDTH // 2) for cell in cells[row::rows]).rstrip() for row in range(rows))

    def _effects(self, action: int) -> str:
        """What a move's name leaves out, and a player would otherwise work out from the board."""
        before, verb, seat = self._state, verb_of(action), self._state.seat
        if verb not in _WITH_EFFECTS:
            return ""
        after = duplicate(before)
        engine.step(after, self._notation.rules, action)
        added = zip(PART_NAMES, (after.warehouses - before.warehouses).tolist(), strict=True)
        effects = [f"+{number} {title(part)}" for part, number in added if number > 0]
        if verb == Verb.CLAIM:
            effects.append(amount(int(after.turn.shifts_spent - before.turn.shifts_spent), "shift"))
        if gained := int(after.players[seat].pp - before.players[seat].pp):
            effects.append(f"{gained:+} PP")
        return f" [{', '.join(effects)}]" if effects else ""
