"""The shape of a rule set, and the limits of each value. printed.toml says what the values mean."""

from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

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
Amount = Annotated[int, between(0, 20)]
Stock = Annotated[int, between(0, 100)]
Shifts = Annotated[int, between(1, 10)]
Label = Annotated[str, length(1, 40)]
ByPlayers = dict[Literal["1", "2", "3", "4"], T]
OneOrMore = Annotated[list[T], length(1, 8), BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Tile(Table):
    removed: bool = False


class Gain(Table):
    pp: Annotated[int, between(-100, 100)] = 0
    shifts: Amount = 0
    books: Amount = 0
    vouchers: Amount = 0
    speech: Amount = 0


class Count(Table):
    count: CountName
    model: OneOrMore[ModelName] | None = None
    part: OneOrMore[PartName] | None = None
    department: OneOrMore[DepartmentName] | None = None
    garage: OneOrMore[Annotated[int, between(1, limits.MAX_GARAGES)]] | None = None

    @model_validator(mode="after")
    def _filters_apply(self) -> Self:
        allowed = terms.COUNTS[self.count].filters
        for name in terms.FILTERS:
            if getattr(self, name) is not None and name not in allowed:
                takes = " and ".join(allowed) or "no filter"
                raise ValueError(f"the count {self.count!r} cannot be limited by {name}; it takes {takes}")
        return self


class Achievement(Count):
    at_least: Stock | None = None
    at_most: Stock | None = None
    pp: PP

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("an achievement needs at_least or at_most")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise ValueError("at_least is above at_most")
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
    straight: Label
    turning: Label = "none"


class Exit(Tile):
    gain: Gain


class Setup(Table):
    pp: PP
    seat_bonus: Annotated[list[Annotated[int, between(-100, 100)]], length(1, limits.MAX_PLAYERS)]
    shifts: Amount
    books: Amount
    vouchers: Amount
    speech_tokens: Amount
    slotted_speech: Amount
    performance_goals: Annotated[int, between(2, limits.MAX_GOAL_HAND)]
    kanban_cards: Annotated[int, between(0, limits.MAX_KANBAN_HAND)]


class Deal(Table):
    final_goal: Label
    performance_goals: Annotated[list[Label], length(0, limits.MAX_ROOM)]
    final_goal_percent: Annotated[int, between(1, 100)]


class Supply(Table):
    books: Stock
    vouchers: Stock
    generic_speech: Stock


class Capacity(Table, Generic[T]):
    uncertified: T
    certified: T


class Player(Table):
    desk: Capacity[Annotated[int, between(1, limits.MAX_DESK)]]
    storage: Capacity[Annotated[int, between(1, limits.MAX_STORAGE)]]
    speech_slots: Capacity[Amount]
    bank: Amount


class Turn(Table):
    most_shifts: Shifts


class Recycling(Table):
    parts: Annotated[int, between(0, terms.PARTS)]
    swaps: Amount


class Training(Table):
    shifts: Shifts
    books: Shifts
    certified_step: Annotated[int, between(1, limits.MAX_TRAINING)]
    expert_step: Annotated[int, between(2, limits.MAX_TRAINING)]
    award_stack: ByPlayers[Annotated[int, between(0, limits.MAX_AWARD_TILES // terms.DEPARTMENTS)]]
    award_tokens: Annotated[int, between(0, 4)]


class Part(Table):
    supply: Stock
    warehouse: Literal["above", "below"]


class Model(Table):
    value: PP
    cars: Stock
    demand_tokens: Amount
    assembly_spaces: Annotated[int, between(1, terms.PARTS)]
    upgrade_spaces: Annotated[list[Gain], length(0, limits.MAX_UPGRADE_SPACES)]
    designs: Annotated[list[PartOrNone], length(0, limits.MAX_DESIGNS // terms.MODELS)]
    first_plate: Label


class TestTrack(Table):
    lap: ByPlayers[Annotated[int, between(1, 50)]]
    claim_shifts: Annotated[list[Shifts], length(1, limits.MAX_QUEUE)]
    pace_per_claim: Amount


class Upgrades(Table):
    shifts: Shifts
    pp: PP
    steps: Amount
    double_steps: Amount
    part_values: Annotated[list[PP], length(1, limits.MAX_VALUE_STEPS)]


class GarageSet(Table):
    tiles: Annotated[list[Gain], length(0, limits.MAX_GARAGES - 1)]
    padlock: Gain


class Garages(Table):
    open: Annotated[int, between(1, limits.MAX_GARAGES - 1)]
    planner: bool
    delayed: bool
    padlock_delayed: bool
    seats: Annotated[list[Label], length(limits.MAX_PLAYERS, limits.MAX_PLAYERS)]
    sets: dict[Label, GarageSet]


class Assembly(Table):
    shifts: Shifts
    demand_tiles: Annotated[int, between(0, terms.MODELS)]


class Conveyor(Table):
    plates: dict[Label, Plate]
    exits: dict[Label, Exit]


class Logistics(Table):
    order_shifts: Shifts
    order_gain: Gain
    collect_shifts: Shifts
    voucher_shifts: Shifts
    voucher_gain: Gain


class Design(Table):
    shifts: Shifts
    rows: Annotated[int, between(1, limits.MAX_ROWS)]
    columns: Annotated[list[Gain], length(1, limits.MAX_COLUMNS)]
    first_office_stack: Annotated[int, between(0, limits.MAX_DESIGNS)]


class Sandra(Table):
    nice: bool
    at_most: Annotated[int, between(-1, 100)]
    penalty: PP
    safe_shifts: Amount
    shift_pp: Amount
    nice_at_least: Stock
    nice_counts_step_0: bool
    pace_car: Amount
    warehouse_limit: Stock
    design_columns: ByPlayers[Annotated[int, between(0, limits.MAX_COLUMNS)]]
    bars_department: ByPlayers[bool]
    counts: dict[DepartmentName, Count]


class FactoryGoals(Table):
    tokens: ByPlayers[Annotated[list[Amount], length(0, limits.MAX_FACTORY_DEALT)]]
    groups: dict[Label, FactoryGroup]


class Meeting(Table):
    room: Annotated[int, between(0, limits.MAX_ROOM)]
    spoken_token_counts: bool


class Scoring(Table):
    floor_at_0: bool
    week_upgrade: Amount
    week_tested: Amount
    shift: Amount
    book: Amount
    voucher: Amount
    speech: Amount
    training: Annotated[list[PP], length(0, limits.MAX_PLAYERS)]


class End(Table):
    leading_marker: Annotated[int, between(1, 20)]
    trailing_marker: Amount
    last_day: Annotated[int, between(1, 200)]


class Steering(Table):
    model: ModelName
    column: Annotated[int, between(0, limits.MAX_COLUMNS)]
    rows_above: Annotated[int, between(1, 2)]


class SelectionCards(Table):
    top: Annotated[int, between(0, 5)]
    bottom: Annotated[int, between(0, 5)]


class DifficultyCards(Table):
    token_pp: Amount
    marked_space_pp: Amount
    week_upgrade_pp: Amount
    week_pp: Annotated[list[PP], length(1, limits.MAX_WEEK_BONUSES)]


class Need(Count):
    at_least: Stock


class Rank(Tile):
    pp: Annotated[int, between(0, 1000)]
    tested_pp: Annotated[int, between(0, 1000)] = 0
    always_below: Annotated[int, between(0, 1000)] = 0
    collection: Annotated[int, between(0, limits.MAX_GARAGES)] = 0
    needs: Annotated[list[Need], length(0, limits.MAX_ACHIEVEMENTS)] = Field(default_factory=list)


_Space = Annotated[int, between(1, limits.MAX_PLAYERS)]


class Solo(Table):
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


class RuleSet(Table):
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


AnyTile = TypeVar("AnyTile", bound=Tile)


def in_box(tiles: dict[str, AnyTile]) -> dict[str, AnyTile]:
    """The tiles that no variant has removed. The engine numbers them in this order."""
    return {name: tile for name, tile in tiles.items() if not tile.removed}
