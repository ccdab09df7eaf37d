"""The shape of an effect: when this happens, that player gets this."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import create_model, model_validator

from kanbansim.rules import limits, terms
from kanbansim.rules.forms import (
    SINGLE,
    SINGLE_OR_TABLE,
    TABLE,
    Count,
    CountName,
    DepartmentName,
    Gain,
    Label,
    ModelName,
    OneOrMore,
    PartName,
    Requirement,
    Tile,
    TomlTable,
    between,
    check_filters,
)
from kanbansim.rules.terms import Who

if TYPE_CHECKING:
    EventName = str
else:
    EventName = Literal[terms.EVENT_NAMES]

Day = Annotated[int, between(1, 200)]
Times = Annotated[int, between(1, 100)]
_CountOrName = Annotated[Annotated[CountName, SINGLE] | Annotated[Count, TABLE], SINGLE_OR_TABLE]


class Standing(TomlTable):
    """The players with the most of a count, or the fewest."""

    displaces: ClassVar = {"most": ("fewest",), "fewest": ("most",)}

    most: _CountOrName | None = None
    fewest: _CountOrName | None = None
    ties: bool = True  # or else nobody gets it when several are level

    @property
    def count(self) -> Count:
        count = self.most or self.fewest
        return count if isinstance(count, Count) else Count(count=str(count))

    @model_validator(mode="after")
    def _has_one_end(self) -> Self:
        if (self.most is None) == (self.fewest is None):
            raise ValueError('needs either most or fewest, as in { fewest = "pp" }')
        return self


class If(Requirement):
    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        self.check_form("a condition")
        if not self.asks_something:
            raise ValueError("a condition needs at_least or at_most, or else most or fewest")
        return self


class ForEach(Count):
    """The gain is given once for each `per` of the count, and at most `up_to` times."""

    per: Times = 1
    up_to: Annotated[int, between(1, limits.MAX_FOR_EACH)] = limits.MAX_FOR_EACH


class _Trigger(Tile):
    power: bool = False
    part_of: Label | None = None  # a power, whose holder alone it works for
    when: EventName
    model: OneOrMore[ModelName] | None = None
    part: OneOrMore[PartName] | None = None
    department: OneOrMore[DepartmentName] | None = None
    from_day: Day | None = None
    to_day: Day | None = None
    who: (
        Annotated[
            Annotated[Literal["actor", "rivals", "everyone"], SINGLE] | Annotated[Standing, TABLE], SINGLE_OR_TABLE
        ]
        | None
    ) = None


if TYPE_CHECKING:
    _Conditional = _Trigger
else:  # a class body cannot declare a field that is called `if`
    _Conditional = create_model("_Conditional", __base__=_Trigger, **{"if": (If | None, None)})


class Effect(_Conditional):
    displaces: ClassVar = {"when": terms.EVENT_FILTERS}

    for_each: ForEach | None = None
    gain: Gain
    most_times: Times | None = None  # for each player
    most_times_in_all: Times | None = None

    @property
    def condition(self) -> If | None:
        return getattr(self, "if")

    @property
    def recipients(self) -> Who:
        if isinstance(self.who, Standing):
            return Who.MOST if self.who.most else Who.FEWEST
        return Who[(self.who or ("everyone" if self.when in terms.EVENTS_WITHOUT_ACTOR else "actor")).upper()]

    @model_validator(mode="after")
    def _can_fire(self) -> Self:
        check_filters(self, f"the event {self.when!r}", terms.EVENTS[self.when].filters)
        if self.who in ("actor", "rivals") and self.when in terms.EVENTS_WITHOUT_ACTOR:
            raise ValueError(f"who cannot be {self.who!r}, since nobody acts at {self.when}")
        if self.from_day and self.to_day and self.from_day > self.to_day:
            raise ValueError("from_day comes after to_day")
        if self.power and self.part_of:
            raise ValueError("part_of cannot stand beside power: it makes this effect a part of another power")
        return self
