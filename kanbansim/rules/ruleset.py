"""The shape of a rule set, and the limits of each value. printed.toml says what the values mean."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field, PrivateAttr

from kanbansim.errors import BadInput
from kanbansim.rules import limits, terms
from kanbansim.rules.by_players import NoValue, has_values, resolved
from kanbansim.rules.effects import Day, Effect
from kanbansim.rules.forms import (
    LISTED,
    PP,
    Achievement,
    Amount,
    Count,
    DepartmentName,
    Gain,
    Label,
    ModelName,
    Option,
    PartName,
    PartOrNone,
    Quantity,
    SeatBonus,
    Shifts,
    Tile,
    TomlTable,
    between,
    length,
)

T = TypeVar("T")
AT_RANDOM = "random"  # as deal.powers
NO_POWER = "none"  # as a seat's entry there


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
    powers: Annotated[list[Label], length(0, limits.MAX_PLAYERS), LISTED] = Field(default_factory=list)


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
    gains_wait: bool = True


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
    wild: bool = False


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
    skips: Annotated[list[DepartmentName], length(0, terms.DEPARTMENTS - 1), LISTED] = Field(default_factory=list)
    most_penalty: Annotated[int, between(0, 500)] = 500
    first_day: Day = 1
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
    last_day: Day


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
    effects: dict[Label, Effect] = Field(default_factory=dict)
    solo: Solo

    @classmethod
    def of(cls, source: dict[str, Any], players: int, like: "RuleSet | None" = None) -> "RuleSet":
        """To save time, it takes from `like`, which is for as many players, each section whose data they share."""
        shared = {key: getattr(like, key) for key in source if like and source[key] is like._source.get(key)}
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
        yield from (effect.gain for effect in in_box(self.effects).values())

    def choices(self) -> list[list[Option]]:
        """The different `one_of` lists. The engine numbers their options in this order."""
        different = {tuple(gain.one_of): gain.one_of for gain in self.gains() if gain.one_of}
        return list(different.values())

    def powers(self) -> list[str]:
        return [name for name, effect in in_box(self.effects).items() if effect.power]

    def granted_powers(self) -> list[str]:
        """The names that gains give as powers."""
        options = (option for gain in self.gains() for option in (gain, *(gain.one_of or ())))
        return list(dict.fromkeys(option.power for option in options if option.power))

    def random_powers(self) -> list[str]:
        """Those that are shuffled and dealt. One that a gain grants has to be earned."""
        if self.deal.powers != [AT_RANDOM]:
            return []
        return [name for name in self.powers() if name not in self.granted_powers()]

    def seat_powers(self) -> dict[int, str]:
        """Those that `deal.powers` names, by seat from 0."""
        return {seat: name for seat, name in enumerate(self.deal.powers) if name not in (AT_RANDOM, NO_POWER)}

    def pp_sources(self) -> dict[str, terms.Source]:
        """Those that a game by these rules can have, by name."""
        absent = {terms.Source.COLLEAGUES: self.players > 1, terms.Source.EFFECTS: not in_box(self.effects)}
        return {source.name.lower(): source for source in terms.Source if not absent.get(source)}


AnyTile = TypeVar("AnyTile", bound=Tile)


def in_box(tiles: dict[str, AnyTile]) -> dict[str, AnyTile]:
    """The tiles that no variant has removed. The engine numbers them in this order."""
    return {name: tile for name, tile in tiles.items() if not tile.removed}
