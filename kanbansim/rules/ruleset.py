"""The shape of a rule set, and the limits of each value. printed.toml says what the values mean."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, PrivateAttr, Tag, model_validator

from kanbansim.errors import BadInput
from kanbansim.rules import limits, terms
from kanbansim.rules.by_players import NoValue, has_values, resolved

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
Shifts = Annotated[int, between(1, 10)]
Label = Annotated[str, length(1, 40)]
ByPlayers = dict[Literal["1", "2", "3", "4"], T]
_LISTED = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
OneOrMore = Annotated[list[T], length(1, 8), _LISTED]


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


# The tags are in brackets, like the steps that pydantic itself adds to the place of an error.
SeatBonus = Annotated[
    Annotated[SignedPP, Tag("[pp]")] | Annotated[Gain, Tag("[gain]")],
    Discriminator(lambda bonus: "[gain]" if isinstance(bonus, dict | Gain) else "[pp]"),
]


class Count(TomlTable):
    displaces = {"count": terms.FILTERS}

    count: CountName
    model: OneOrMore[ModelName] | None = None
    part: OneOrMore[PartName] | None = None
    department: OneOrMore[DepartmentName] | None = None
    garage: OneOrMore[Annotated[int, between(1, limits.MAX_GARAGES)]] | None = None

    @model_validator(mode="after")
    def _filters_apply(self) -> Self:
        allowed = terms.COUNTS[self.count].filters if self.count else terms.FILTERS
        for name in terms.FILTERS:
            if getattr(self, name) is not None and name not in allowed:
                takes = " and ".join(allowed) or "no filter"
                raise ValueError(f"the count {self.count!r} cannot be limited by {name}; it takes {takes}")
        return self


class BoundedCount(Count):
    at_least: Quantity | None = None
    at_most: Quantity | None = None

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


_OF_ONE_COUNT = (*BoundedCount.model_fields, "most", "pp_each", "up_to")


class Achievement(BoundedCount):
    """It asks for one count or for `all_of` two, and pays `pp` or `pp_each`."""

    displaces = {
        "count": (*terms.FILTERS, "all_of"),
        "all_of": _OF_ONE_COUNT,
        "pp": ("pp_each", "up_to"),
        "pp_each": ("pp",),
    }

    count: CountName | None = None  # type: ignore[assignment]
    most: bool = False
    all_of: Annotated[list[Condition], length(2, 2)] | None = None
    pp: PP | None = None
    pp_each: Annotated[int, between(1, 100)] | None = None
    up_to: Annotated[int, between(1, 100)] | None = None

    @property
    def conditions(self) -> Sequence[BoundedCount]:
        return self.all_of or [self]

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        given = self.model_dump(exclude_defaults=True)
        if self.all_of and (stray := [key for key in _OF_ONE_COUNT if key in given]):
            raise ValueError(f"{stray[0]} cannot stand beside all_of, which takes two conditions and pays pp")
        if not (self.all_of or self.count):
            raise ValueError("an achievement needs count or all_of")
        if ("pp" in given) == ("pp_each" in given):
            raise ValueError("an achievement needs either pp or pp_each")
        if self.up_to and not self.pp_each:
            raise ValueError("up_to needs pp_each")
        if not (self.has_bound or self.most or self.pp_each or self.all_of):
            raise ValueError("an achievement needs at_least or at_most, or else most or pp_each")
        if self.at_most == 0 and (self.most or self.pp_each):
            raise ValueError("most and pp_each need a count of at least 1, and at_most is 0")
        return self


class FinalGoal(Tile):
    achievements: Annotated[list[Achievement], length(1, limits.MAX_ACHIEVEMENTS)]


class PerformanceGoal(Count, Tile):
    pp: PP
    multipliers: Annotated[list[Annotated[int, between(1, 10)]], length(1, limits.MAX_MULTIPLIERS)]


class FactoryGroup(Count, Tile):
    tiles: Annotated[list[Annotated[int, between(1, 100)]], length(1, limits.MAX_FACTORY_TILES)]


class Award(Tile):
    tiles: Annotated[int, between(0, limits.MAX_AWARD_TILES)]
    gain: Gain


class KanbanCard(Tile):
    rows: Annotated[list[Annotated[list[PartName], length(0, 4)]], length(3, 3)]


class Plate(Tile):
    always_stored = ("turning",)

    straight: Label
    turning: Label = "none"


class Exit(Tile):
    gain: Gain


class Setup(TomlTable):
    pp: PP
    seat_bonus: Annotated[list[SeatBonus], length(1, limits.MAX_PLAYERS)]
    shifts: Amount
    books: Amount
    vouchers: Amount
    speech_tokens: Amount
    slotted_speech: Amount
    performance_goals: Annotated[int, between(2, limits.MAX_GOAL_HAND)]
    kanban_cards: Annotated[int, between(0, limits.MAX_KANBAN_HAND)]

    @property
    def seat_pp(self) -> list[int]:
        """The PP in the bonus of each of the four seats."""
        return [bonus.pp if isinstance(bonus, Gain) else bonus for bonus in self.bonuses]

    @property
    def starting_pp(self) -> list[int]:
        """The bonuses that are PP alone. The others are gains, which come with the starting space."""
        return [0 if isinstance(bonus, Gain) else bonus for bonus in self.bonuses]

    @property
    def bonuses(self) -> list[int | Gain]:
        return [*self.seat_bonus, *[0] * (limits.MAX_PLAYERS - len(self.seat_bonus))]

    def seat_bonus_with(self, seat_pp: Sequence[int]) -> list[int | dict[str, Any]]:
        """A value for `seat_bonus` that has these PP, and whatever else each seat gains now."""
        others = [
            bonus.model_dump(exclude_defaults=True, exclude={"pp"}) if isinstance(bonus, Gain) else {}
            for bonus in self.bonuses
        ]
        return [({"pp": pp} if pp else {}) | other if other else pp for pp, other in zip(seat_pp, others, strict=False)]


class Deal(TomlTable):
    final_goal: Label
    performance_goals: Annotated[list[Label], length(0, limits.MAX_ROOM)]
    final_goal_percent: Annotated[int, between(1, 100)]


class Supply(TomlTable):
    books: Quantity
    vouchers: Quantity
    generic_speech: Quantity


class Capacity(TomlTable, Generic[T]):
    uncertified: T
    certified: T


# Each has a class of its own, since pickle finds a class by its name.
class Desk(Capacity[Annotated[int, between(1, limits.MAX_DESK)]]):
    pass


class Storage(Capacity[Annotated[int, between(1, limits.MAX_STORAGE)]]):
    pass


class SpeechSlots(Capacity[Amount]):
    pass


class Player(TomlTable):
    desk: Desk
    storage: Storage
    speech_slots: SpeechSlots
    bank: Amount


class Turn(TomlTable):
    most_shifts: Shifts


class Recycling(TomlTable):
    parts: Annotated[int, between(0, terms.PARTS)]
    swaps: Amount


class Training(TomlTable):
    shifts: Shifts
    books: Shifts
    certified_step: Annotated[int, between(1, limits.MAX_TRAINING)]
    expert_step: Annotated[int, between(2, limits.MAX_TRAINING)]
    award_stack: Annotated[int, between(0, limits.MAX_AWARD_TILES // terms.DEPARTMENTS)]
    award_tokens: Annotated[int, between(0, 4)]
    awards_face_up: bool = False


class Part(TomlTable):
    supply: Quantity
    warehouse: Literal["above", "below"]


class Model(TomlTable):
    value: PP
    cars: Quantity
    demand_tokens: Amount
    assembly_spaces: Annotated[int, between(1, terms.PARTS)]
    upgrade_spaces: Annotated[list[Gain], length(0, limits.MAX_UPGRADE_SPACES)]
    designs: Annotated[list[PartOrNone], length(0, limits.MAX_DESIGNS // terms.MODELS)]
    first_plate: Label


class TestTrack(TomlTable):
    lap: Annotated[int, between(1, 50)]
    claim_shifts: Annotated[list[Shifts], length(1, limits.MAX_QUEUE)]
    pace_per_claim: Amount
    claim_gain: Gain = Field(default_factory=Gain)


class Upgrades(TomlTable):
    shifts: Shifts
    pp: PP
    steps: Amount
    double_steps: Amount
    part_values: Annotated[list[PP], length(1, limits.MAX_VALUE_STEPS)]


class GarageSet(TomlTable):
    tiles: Annotated[list[Gain], length(0, limits.MAX_GARAGES - 1)]
    padlock: Gain


class Garages(TomlTable):
    open: Annotated[int, between(1, limits.MAX_GARAGES - 1)]
    planner: bool
    delayed: bool
    padlock_delayed: bool
    seats: Annotated[list[Label], length(limits.MAX_PLAYERS, limits.MAX_PLAYERS)]
    sets: dict[Label, GarageSet]


class Assembly(TomlTable):
    shifts: Shifts
    demand_tiles: Annotated[int, between(0, terms.MODELS)]


class Conveyor(TomlTable):
    plates: dict[Label, Plate]
    exits: dict[Label, Exit]


class Logistics(TomlTable):
    order_shifts: Shifts
    order_gain: Gain
    collect_shifts: Shifts
    voucher_shifts: Shifts
    voucher_gain: Gain


class Design(TomlTable):
    shifts: Shifts
    rows: Annotated[int, between(1, limits.MAX_ROWS)]
    columns: Annotated[list[Gain], length(1, limits.MAX_COLUMNS)]
    first_office_stack: Annotated[int, between(0, limits.MAX_DESIGNS)]


class Sandra(TomlTable):
    nice: bool
    at_most: Annotated[int, between(-1, 100)]
    penalty: PP
    safe_shifts: Amount
    shift_pp: Amount
    nice_at_least: Quantity
    nice_counts_step_0: bool
    pace_car: Amount
    warehouse_limit: Quantity
    design_columns: Annotated[int, between(0, limits.MAX_COLUMNS)]
    bars_department: bool
    direction: Literal["down", "up"] = "down"
    start: DepartmentName = "administration"
    skips_full: bool = True
    skips: Annotated[list[DepartmentName], length(0, terms.DEPARTMENTS - 1), _LISTED] = Field(default_factory=list)
    counts: dict[DepartmentName, Count]


class FactoryGoals(TomlTable):
    tokens: Annotated[list[Amount], length(0, limits.MAX_FACTORY_DEALT)]
    groups: dict[Label, FactoryGroup]


class Meeting(TomlTable):
    room: Annotated[int, between(0, limits.MAX_ROOM)]
    spoken_token_counts: bool


class Scoring(TomlTable):
    floor_at_0: bool
    week_upgrade: Amount
    week_tested: Amount
    shift: Amount
    book: Amount
    voucher: Amount
    speech: Amount
    training: Annotated[list[PP], length(0, limits.MAX_PLAYERS)]


class End(TomlTable):
    leading_marker: Annotated[int, between(1, 20)]
    trailing_marker: Amount
    last_day: Annotated[int, between(1, 200)]


class Steering(TomlTable):
    model: ModelName
    column: Annotated[int, between(0, limits.MAX_COLUMNS)]
    rows_above: Annotated[int, between(1, 2)]


class SelectionCards(TomlTable):
    top: Annotated[int, between(0, 5)]
    bottom: Annotated[int, between(0, 5)]


class DifficultyCards(TomlTable):
    token_pp: Amount
    marked_space_pp: Amount
    week_upgrade_pp: Amount
    week_pp: Annotated[list[PP], length(1, limits.MAX_WEEK_BONUSES)]


class Need(Count):
    at_least: Quantity


class Rank(Tile):
    pp: Annotated[int, between(0, 1000)]
    tested_pp: Annotated[int, between(0, 1000)] = 0
    always_below: Annotated[int, between(0, 1000)] = 0
    collection: Annotated[int, between(0, limits.MAX_GARAGES)] = 0
    needs: Annotated[list[Need], length(0, limits.MAX_ACHIEVEMENTS)] = Field(default_factory=list)


_Space = Annotated[int, between(1, limits.MAX_PLAYERS)]


class Solo(TomlTable):
    difficulty: Annotated[list[Annotated[int, between(1, limits.DIFFICULTY_CARDS)]], length(0, limits.DIFFICULTY_CARDS)]
    pp: Annotated[int, between(1, 100)]
    performance_goals: Annotated[int, between(2, limits.MAX_GOAL_HAND)]
    goals_picked: Annotated[int, between(1, limits.MAX_PLAYERS)]
    pile: Amount
    starting_steps: Annotated[list[Annotated[int, between(0, limits.MAX_TRAINING)]], length(2, 2)]
    certification_spaces: Annotated[list[Annotated[list[_Space], length(2, 2)]], length(2, 2)]
    spaces_from_right: bool
    plan_column: Annotated[int, between(2, limits.MAX_PLAN_COLUMN)]
    swap_only_at_desk: bool
    speak_on_played_goal: bool
    player_scores_firsts: bool
    first_certified_pp: PP
    first_expert_pp: PP
    token_pp: Amount
    blank_design_pp: PP
    kept_parts: Amount
    week_upgrade_pp: Amount
    turczi_tokens: Amount
    track_pp: PP
    final_upgrade_pp: Amount
    final_pile_pp: Amount
    least_part_pp: PP
    steering: dict[DepartmentName, Steering]
    plan_cards: dict[DepartmentName, Annotated[list[Annotated[list[PartName], length(0, 2)]], length(0, 6)]]
    selection_cards: dict[PartName, SelectionCards]
    cards: DifficultyCards
    ranks: dict[Label, Rank]


class RuleSet(TomlTable):
    """The rules for one player count, in which every number is a plain one. `at` gives those for another count."""

    _players: int = PrivateAttr(limits.MAX_PLAYERS)
    _source: dict[str, Any] = PrivateAttr(default_factory=dict)

    name: Annotated[str, length(1, 400)]
    setup: Setup
    deal: Deal
    supply: Supply
    player: Player
    workstations: dict[DepartmentName, Annotated[list[Annotated[int, between(0, 10)]], length(2, 2)]]
    turn: Turn
    recycling: Recycling
    training: Training
    certification_track: dict[
        Literal["0", "1", "2", "3", "4", "5"],
        Annotated[list[Gain], length(limits.MAX_PLAYERS, limits.MAX_CERTIFICATION_SPACES)],
    ]
    awards: dict[Label, Award]
    parts: dict[PartName, Part]
    models: dict[ModelName, Model]
    test_track: TestTrack
    upgrades: Upgrades
    garages: Garages
    assembly: Assembly
    conveyor: Conveyor
    logistics: Logistics
    kanban_cards: dict[Label, KanbanCard]
    design: Design
    sandra: Sandra
    factory_goals: FactoryGoals
    meeting: Meeting
    performance_goals: dict[Label, PerformanceGoal]
    final_goals: dict[Label, FinalGoal]
    scoring: Scoring
    end: End
    solo: Solo

    @classmethod
    def of(cls, source: dict[str, Any], players: int, like: "RuleSet | None" = None) -> "RuleSet":
        """To save time, it takes from `like`, which is for as many players, each section whose data they share."""
        shared = {key: getattr(like, key) for key in source if like and source[key] is like._source[key]}
        own = {key: value for key, value in source.items() if key not in shared}
        rule_set = cls.model_validate(shared | resolved(own, players))
        rule_set._players, rule_set._source = players, source
        return rule_set

    @property
    def players(self) -> int:
        return self._players

    @property
    def source(self) -> dict[str, Any]:
        """The data for every player count."""
        return self._source | {"name": self.name}

    @property
    def player_counts(self) -> list[int]:
        """Those that it has every value for."""
        return [players for players in range(1, limits.MAX_PLAYERS + 1) if has_values(self._source, players)]

    def at(self, players: int) -> "RuleSet":
        try:
            return self if players == self.players else RuleSet.of(self.source, players)
        except NoValue as gap:
            raise BadInput(f"{self.name}: {'.'.join(gap.path)}: {gap.cause}") from None

    def gains(self) -> Iterator[Gain]:
        """Every gain that a game can give."""
        yield from (bonus for bonus in self.setup.seat_bonus if isinstance(bonus, Gain))
        yield from (gain for section in self.certification_track.values() for gain in section)
        yield from (award.gain for award in in_box(self.awards).values())
        yield from (gain for model in self.models.values() for gain in model.upgrade_spaces)
        yield from (gain for tiles in self.garages.sets.values() for gain in (*tiles.tiles, tiles.padlock))
        yield from (way_out.gain for way_out in in_box(self.conveyor.exits).values())
        yield from (self.test_track.claim_gain, self.logistics.order_gain, self.logistics.voucher_gain)
        yield from self.design.columns

    def choices(self) -> list[list[Option]]:
        """The different `one_of` lists. The engine numbers their options in this order."""
        different = {tuple(gain.one_of): gain.one_of for gain in self.gains() if gain.one_of}
        return list(different.values())


AnyTile = TypeVar("AnyTile", bound=Tile)


def in_box(tiles: dict[str, AnyTile]) -> dict[str, AnyTile]:
    """The tiles that no variant has removed. The engine numbers them in this order."""
    return {name: tile for name, tile in tiles.items() if not tile.removed}
