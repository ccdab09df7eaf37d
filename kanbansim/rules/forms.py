"""The forms that every tile, card and effect is made of: gains, counts and conditions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from kanbansim.rules import limits, terms

T = TypeVar("T")

if TYPE_CHECKING:
    ModelName = str
    PartName = str
    PartOrNone = str
    DepartmentName = str
    CountName = str
else:
    ModelName = Literal[terms.MODEL_NAMES]
    PartName = Literal[terms.PART_NAMES]
    PartOrNone = Literal[(*terms.PART_NAMES, "none")]
    DepartmentName = Literal[terms.DEPARTMENT_NAMES]
    CountName = Literal[terms.COUNT_NAMES]


def between(low: int, high: int) -> Any:
    return Field(ge=low, le=high)


def length(low: int, high: int) -> Any:
    return Field(min_length=low, max_length=high)


PP = Annotated[int, between(0, 100)]
SignedPP = Annotated[int, between(-100, 100)]
Amount = Annotated[int, between(0, 20)]
AmountOrCost = Annotated[int, between(-20, 20)]
Quantity = Annotated[int, between(0, 100)]
Bound = Annotated[int, between(0, 1000)]  # high enough for PP
Shifts = Annotated[int, between(1, 10)]
Label = Annotated[str, length(1, 40)]
ByPlayers = dict[Literal["1", "2", "3", "4"], T]
LISTED = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
OneOrMore = Annotated[list[T], length(1, 8), LISTED]


class TomlTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)

    # A change that gives one of these keys drops the old values of the keys listed with it.
    displaces: ClassVar[dict[str, tuple[str, ...]]] = {}
    # Keys that are stored even at their defaults.
    always_stored: ClassVar[tuple[str, ...]] = ()


class Tile(TomlTable):
    removed: bool = False


class Option(TomlTable):
    """A gain that holds no choice between gains. Shifts, Books, Vouchers or tokens below 0 are a cost."""

    pp: SignedPP = 0
    shifts: AmountOrCost = 0
    books: AmountOrCost = 0
    vouchers: AmountOrCost = 0
    speech: AmountOrCost = 0
    training: Annotated[int, between(0, limits.MAX_TRAINING)] = 0
    parts: Annotated[int, between(0, limits.MAX_STORAGE)] = 0
    designs: Annotated[int, between(0, limits.MAX_DESK)] = 0
    power: Label | None = None

    @property
    def has_cost(self) -> bool:
        return min(self.shifts, self.books, self.vouchers, self.speech) < 0

    @property
    def needs_choices(self) -> bool:
        return any((self.training, self.parts, self.designs))


class Gain(Option):
    one_of: Annotated[list[Option], length(2, limits.MAX_OPTIONS)] | None = None

    @property
    def needs_choices(self) -> bool:
        return super().needs_choices or self.one_of is not None

    @model_validator(mode="after")
    def _options_differ(self) -> Self:
        if self.one_of and len(set(self.one_of)) < len(self.one_of):
            raise ValueError("one_of lists the same gain twice")
        return self


# For a key that takes a single value or a table. The tags are in brackets, like the steps that pydantic itself adds to
# the place of an error.
SINGLE, TABLE = Tag("[single]"), Tag("[table]")
SINGLE_OR_TABLE = Discriminator(lambda value: (TABLE if isinstance(value, dict | TomlTable) else SINGLE).tag)
SeatBonus = Annotated[Annotated[SignedPP, SINGLE] | Annotated[Gain, TABLE], SINGLE_OR_TABLE]


def check_filters(table: TomlTable, what: str, allowed: Sequence[str]) -> None:
    for name in terms.FILTERS:
        if getattr(table, name, None) is not None and name not in allowed:
            raise ValueError(f"{what} cannot be limited by {name}; it takes {' and '.join(allowed) or 'no filter'}")


class Count(TomlTable):
    displaces = {"count": terms.FILTERS}

    count: CountName
    model: OneOrMore[ModelName] | None = None
    part: OneOrMore[PartName] | None = None
    department: OneOrMore[DepartmentName] | None = None
    garage: OneOrMore[Annotated[int, between(1, limits.MAX_GARAGES)]] | None = None

    @model_validator(mode="after")
    def _filters_apply(self) -> Self:
        if self.count:
            check_filters(self, f"the count {self.count!r}", terms.COUNTS[self.count].filters)
        return self


class BoundedCount(Count):
    at_least: Bound | None = None
    at_most: Bound | None = None

    @property
    def has_bound(self) -> bool:
        return self.at_least is not None or self.at_most is not None

    @model_validator(mode="after")
    def _bounds_are_in_order(self) -> Self:
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise ValueError("at_least is above at_most")
        return self


class Condition(BoundedCount):
    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if not self.has_bound:
            raise ValueError("a condition needs at_least or at_most")
        return self


_PAIRS = ("all_of", "any_of")
_OF_ONE_COUNT = (*BoundedCount.model_fields, "most", "fewest", "pp_each", "up_to")
_Pair = Annotated[list[Condition], length(2, 2)]


class Requirement(BoundedCount):
    """What an achievement or an effect asks of a player: one count, or `all_of` or `any_of` two."""

    displaces = {
        "count": (*terms.FILTERS, *_PAIRS),
        "all_of": (*_OF_ONE_COUNT, "any_of"),
        "any_of": (*_OF_ONE_COUNT, "all_of"),
    }

    count: CountName | None = None  # type: ignore[assignment]
    most: bool = False
    fewest: bool = False
    all_of: _Pair | None = None
    any_of: _Pair | None = None

    @property
    def conditions(self) -> Sequence[BoundedCount]:
        return self.all_of or self.any_of or [self]

    @property
    def asks_something(self) -> bool:
        return bool(self.has_bound or self.most or self.fewest or self.all_of or self.any_of)

    def check_form(self, what: str) -> None:
        given = self.model_dump(exclude_defaults=True)
        for pair in _PAIRS:
            if pair in given and (stray := [key for key in self.displaces[pair] if key in given]):
                raise ValueError(f"{stray[0]} cannot stand beside {pair}, which takes two conditions")
        if not (self.all_of or self.any_of or self.count):
            raise ValueError(f"{what} needs count, all_of or any_of")
        if self.most and self.fewest:
            raise ValueError("most cannot stand beside fewest")
        if self.at_most == 0 and self.most:
            raise ValueError("most needs a count of at least 1, and at_most is 0")


class Achievement(Requirement):
    """It pays `pp` or `pp_each`."""

    displaces = Requirement.displaces | {"pp": ("pp_each", "up_to"), "pp_each": ("pp",)}

    pp: PP | None = None
    pp_each: Annotated[int, between(1, 100)] | None = None
    up_to: Annotated[int, between(1, 100)] | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        self.check_form("an achievement")
        if (self.pp is None) == (self.pp_each is None):
            raise ValueError("an achievement needs either pp or pp_each")
        if self.up_to and not self.pp_each:
            raise ValueError("up_to needs pp_each")
        if not (self.asks_something or self.pp_each):
            raise ValueError("an achievement needs at_least or at_most, or else most, fewest or pp_each")
        if self.at_most == 0 and self.pp_each:
            raise ValueError("pp_each needs a count of at least 1, and at_most is 0")
        return self
