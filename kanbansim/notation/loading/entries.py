"""The values of a position, as a program wrote them or a person typed them."""

import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from kanbansim.compiler.bits import bit
from kanbansim.engine.state import Deck
from kanbansim.errors import BadInput, clipped, printable, unknown
from kanbansim.rules.files import canonical
from kanbansim.rules.numbers import quoted, whole_number
from kanbansim.rules.terms import NONE

MOST = 10_000  # of anything that is counted: far past any game, and well within the state's narrowest counter
_KNOWN_BY_NUMBER = "Final Goal", "Performance Goal"
_WHERE_LISTED = "; `kanbansim rules show` lists each one with its number"


@dataclass(slots=True)
class Entry:
    """A value and where it stands, such as `players.2.desk.1`. A null is the same as a value left out."""

    value: Any
    path: str = ""

    @property
    def given(self) -> bool:
        return self.value is not None

    def refuse(self, reason: str) -> NoReturn:
        raise BadInput(printable(f"{self.path}: {reason}" if self.path else reason))

    def require(self, holds: object, reason: str) -> None:
        if not holds:
            self.refuse(reason)

    def needed(self, what: str) -> "Entry":
        self.require(self.given, f"is missing, and cannot be worked out: give {what}")
        return self

    def agrees(self, read: Callable[["Entry"], object], worked_out: object, why: str) -> None:
        """Check a value that follows from others. It may be left out, but if it is given it must be right."""
        if self.given and read(self) != worked_out:
            self.refuse(f"is {quoted(self.value)}, but {why}; correct it, or leave it out")

    def __getitem__(self, key: str) -> "Entry":
        """The entry under a key. Call `table` first, which checks that this is an object."""
        return Entry((self.value or {}).get(key), f"{self.path}.{key}" if self.path else key)

    def __contains__(self, key: str) -> bool:
        return key in (self.value or {})

    def table(self, keys: Iterable[str], spelling: Callable[[str], str] = canonical) -> "Entry":
        if not self.given:
            return self
        if not isinstance(self.value, dict):
            self.refuse(f"should be an object in braces, not {quoted(self.value)}")
        names, tidy = list(keys), {}
        for written, value in self.value.items():
            key = written if written in names else spelling(str(written))
            if key not in names:
                self.refuse(unknown("key", written, names))
            self.require(key not in tidy, f"has the key {key!r} twice")
            tidy[key] = value
        return Entry(tidy, self.path)

    def table_or_its(self, key: str, others: Iterable[str]) -> "Entry":
        """An object, or the value of its main key alone."""
        whole = self.value if isinstance(self.value, dict) else {key: self.value}
        return Entry(whole, self.path).table((key, *others))

    def items(self, most: int = MOST, what: str = "entries") -> list["Entry"]:
        values = self.value if self.given else []
        if not isinstance(values, list | tuple):
            self.refuse(f"should be a list in square brackets, not {quoted(values)}")
        self.require(len(values) <= most, f"has {len(values)} {what}, and there is room for {most}")
        return [Entry(value, f"{self.path}.{place}") for place, value in enumerate(values, 1)]

    def number(self, least: int = 0, most: int = MOST, default: int = 0) -> int:
        if type(self.value) is int and least <= self.value <= most:
            return self.value
        return whole_number(f"{self.path}:", self.value, least, most) if self.given else default

    def switch(self, default: bool = False) -> bool:
        self.require(isinstance(self.value, bool | None), f"should be true or false, not {quoted(self.value)}")
        return self.value if self.given else default

    def word(self) -> str:
        """Cards are named by numbers, which a person types without quotes."""
        if isinstance(self.value, float) and self.value.is_integer():
            return str(int(self.value))
        if type(self.value) not in (str, int):
            self.refuse(f"should be a name, not {quoted(self.value)}")
        return clipped(str(self.value))

    def among(self, what: str, names: Sequence[str], spelling: Callable[[str], str] = canonical) -> int:
        """Its place among the names, or NONE if it is left out."""
        if not self.given:
            return NONE
        word = self.word() if self.value not in names else self.value
        if word not in names and (word := spelling(word)) not in names:
            self.refuse(unknown(what, self.value, names) + _WHERE_LISTED * (what in _KNOWN_BY_NUMBER))
        return names.index(word)

    def one_of(self, what: str, names: Sequence[str]) -> int:
        return self.needed(f"the {what}").among(what, names)

    def set_of(self, read: Callable[["Entry"], int]) -> int:
        found = 0
        for item in self.items():
            member = bit(read(item.needed("a value in place of null")))
            item.require(not found & member, f"{quoted(item.value)} is listed twice")
            found |= member
        return int(found)

    def names(self, what: str, names: Sequence[str]) -> int:
        return self.set_of(lambda item: item.among(what, names))

    def counts(self, what: str, names: Sequence[str]) -> list[int]:
        """How many there are of each name, from `{"motor": 2}` or from `["motor", "motor"]`."""
        if isinstance(self.value, list | tuple):
            listed = [item.one_of(what, names) for item in self.items()]
            return [listed.count(number) for number in range(len(names))]
        table = self.table(names)
        return [table[name].number() for name in names]


class Box:
    """All the cards or tiles of one kind. Those that a position names are taken out, and the others are dealt."""

    def __init__(
        self, what: str, faces: Sequence[Hashable], read: Callable[[Entry], Hashable], chance: random.Random
    ) -> None:
        self.what, self._faces, self._read, self._chance = what, faces, read, chance
        self._taken: dict[int, str] = {}

    @classmethod
    def of_names(cls, what: str, names: Sequence[str], chance: random.Random) -> "Box":
        different = list(dict.fromkeys(names))
        return cls(what, names, lambda entry: different[entry.among(what, different)], chance)

    @property
    def left(self) -> list[int]:
        return [card for card in range(len(self._faces)) if card not in self._taken]

    def take(self, entry: Entry) -> int:
        """Take out the card that an entry names, and return its number. A null gives NONE."""
        if not entry.given:
            return NONE
        face = self._read(entry)
        copies = [card for card, other in enumerate(self._faces) if other == face]
        if not copies:
            entry.refuse(f"the game has no such {self.what} as {quoted(entry.value)}")
        for card in copies:
            if card not in self._taken:
                self._taken[card] = entry.path
                return card
        others = ", ".join(self._taken[card] for card in copies)
        entry.refuse(f"the {self.what} {quoted(entry.value)} is also at {others}, and the game has {len(copies)}")

    def take_each(self, entry: Entry) -> list[int]:
        return [self.take(item) for item in entry.items()]

    def take_seen(self, entry: Entry) -> list[int]:
        """Take out a list of cards that lie face up, so that none may be null."""
        return [self.take(item.needed(f"the {self.what}")) for item in entry.items()]

    def deal(self, entry: Entry, cards: list[int], among: int = -1) -> list[int]:
        """These cards, with each NONE replaced at random by one that is still in the box."""
        left = [card for card in self.left if among >> card & 1]
        hidden = cards.count(NONE)
        entry.require(hidden <= len(left), f"needs {hidden} more, and the game has only {len(left)} left over")
        dealt = self._chance.sample(left, hidden)
        self._taken |= dict.fromkeys(dealt, entry.path)
        return [dealt.pop() if card == NONE else card for card in cards]

    def deal_the_rest(self, entry: Entry, cards: list[int]) -> list[int]:
        """Deal these cards, and put all that are still in the box under them."""
        return self.deal(entry, cards + [NONE] * (len(self.left) - cards.count(NONE)))


def stack(deck: Deck, from_the_top: Sequence[int]) -> None:
    deck.height = len(from_the_top)
    deck.cards[: deck.height] = from_the_top[::-1]


def as_set(members: Iterable[int]) -> int:
    return sum(1 << int(member) for member in members)
