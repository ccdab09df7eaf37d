"""The game's fixed words: what no variant can add to."""

from enum import IntEnum
from typing import NamedTuple


class Department(IntEnum):
    """From the top of the board to the bottom."""

    RND = 0
    ASSEMBLY = 1
    LOGISTICS = 2
    DESIGN = 3
    ADMINISTRATION = 4


class Counted(IntEnum):
    """What a goal, an achievement or Sandra can count."""

    CARS = 0
    DIFFERENT_MODELS = 1
    CARS_OF_ONE_MODEL = 2
    UPGRADED_DESIGNS = 3
    UPGRADED_DIFFERENT_PARTS = 4
    UPGRADED_OF_ONE_PART = 5
    TESTED_DESIGNS = 6
    TESTED_DIFFERENT_PARTS = 7
    CERTIFICATIONS = 8
    EXPERT_DEPARTMENTS = 9
    TRAINING_STEPS = 10
    STORED_PARTS = 11
    DESK_DESIGNS = 12
    BANKED_SHIFTS = 13
    BOOKS = 14
    VOUCHERS = 15
    SPEECH_TOKENS = 16
    CARS_ROLLED_OUT = 17
    PENALTIES = 18
    SPEECHES = 19
    AWARDS_TAKEN = 20
    PP = 21


class Event(IntEnum):
    """What can set off an effect."""

    TURN_START = 0
    TURN_END = 1
    MEETING_START = 2
    MEETING_END = 3
    DAY_END = 4
    WEEK_END = 5
    FINAL_SCORING = 6
    CLAIM = 7
    UPGRADE = 8
    ROLL_OUT = 9
    PROVIDE = 10
    SELECT_DESIGN = 11
    ORDER = 12
    COLLECT = 13
    TRAIN = 14
    CERTIFY = 15
    EXPERT = 16
    SPEECH = 17
    PENALTY = 18


class Who(IntEnum):
    """Who gets an effect's gain."""

    ACTOR = 0
    RIVALS = 1
    EVERYONE = 2
    MOST = 3
    FEWEST = 4


class Source(IntEnum):
    """Where PP come from."""

    START = 0
    CERTIFICATION = 1
    AWARDS = 2
    UPGRADES = 3
    ASSEMBLY = 4
    BONUSES = 5  # garage tiles, design columns, claims and Kanban orders: none pays PP in the printed game
    SANDRA = 6
    WEEKS = 7
    MEETINGS = 8
    FINAL_GOAL = 9
    BANKED_SHIFTS = 10
    LEFTOVERS = 11
    CARS = 12
    TRAINING = 13
    TESTED = 14
    COLLEAGUES = 15  # solo: what they score is taken off
    EFFECTS = 16


def names(words: type[IntEnum]) -> tuple[str, ...]:
    return tuple(word.name.lower() for word in words)


MODEL_NAMES = ("city", "suv", "truck", "sports", "concept")
PART_NAMES = ("motor", "autopilot", "battery", "drivetrain", "body", "electronics")
DEPARTMENT_NAMES = names(Department)
WORKSTATION_NAMES = tuple(f"{name}_{place}" for name in DEPARTMENT_NAMES for place in ("top", "bottom"))
COUNT_NAMES = names(Counted)
EVENT_NAMES = names(Event)
SOURCE_NAMES = names(Source)
GAIN_NAMES = ("pp", "shifts", "books", "vouchers", "speech", "training", "parts", "designs")

MODELS = len(MODEL_NAMES)
PARTS = len(PART_NAMES)
DEPARTMENTS = len(Department)
EVENT_COUNT = len(Event)
SOURCES = len(Source)
NONE = -1
COLLEAGUE_NAMES = ("lacerda", "turczi")
FIRING_NAMES = ("week", "meeting", "final_scoring", "at_once")


class Meaning(NamedTuple):
    phrase: str
    filters: tuple[str, ...] = ()


COUNTS = {
    "cars": Meaning("cars", ("model", "garage")),
    "different_models": Meaning("different models", ("model",)),
    "cars_of_one_model": Meaning("cars of one model", ("model",)),
    "upgraded_designs": Meaning("Upgraded Designs", ("model", "part")),
    "upgraded_different_parts": Meaning("Upgraded Designs of different parts", ("model", "part")),
    "upgraded_of_one_part": Meaning("Upgraded Designs of one part", ("model", "part")),
    "tested_designs": Meaning("Tested Designs", ("model", "part")),
    "tested_different_parts": Meaning("Tested Designs of different parts", ("model", "part")),
    "certifications": Meaning("certifications", ("department",)),
    "expert_departments": Meaning("Expert departments", ("department",)),
    "training_steps": Meaning("training steps", ("department",)),
    "stored_parts": Meaning("stored parts", ("part",)),
    "desk_designs": Meaning("desk designs"),
    "banked_shifts": Meaning("Banked Shifts"),
    "books": Meaning("Books"),
    "vouchers": Meaning("Vouchers"),
    "speech_tokens": Meaning("slotted Speech tokens"),
    "cars_rolled_out": Meaning("cars rolled out", ("model",)),
    "penalties": Meaning("penalties from Sandra"),
    "speeches": Meaning("speeches"),
    "awards_taken": Meaning("Awards taken"),
    "pp": Meaning("PP"),
}
FILTERS = ("model", "part", "department", "garage")

EVENTS = {
    "turn_start": Meaning("before a player's turn", ("department",)),
    "turn_end": Meaning("after a player's turn", ("department",)),
    "meeting_start": Meaning("before a meeting"),
    "meeting_end": Meaning("after a meeting"),
    "day_end": Meaning("at the end of a day"),
    "week_end": Meaning("at the end of a week"),
    "final_scoring": Meaning("at final scoring"),
    "claim": Meaning("when a player claims a car", ("model",)),
    "upgrade": Meaning("when a player upgrades a design", ("model", "part")),
    "roll_out": Meaning("when a player rolls out a car", ("model",)),
    "provide": Meaning("when a player provides a part", ("model", "part")),
    "select_design": Meaning("when a player selects a design", ("model", "part")),
    "order": Meaning("when a player issues a Kanban order"),
    "collect": Meaning("when a player collects parts", ("part",)),
    "train": Meaning("when a player trains", ("department",)),
    "certify": Meaning("when a player is certified", ("department",)),
    "expert": Meaning("when a player becomes an Expert", ("department",)),
    "speech": Meaning("when a player speaks on a goal"),
    "penalty": Meaning("when Sandra penalises a player", ("department",)),
}
EVENT_FILTERS = ("model", "part", "department")
EVENTS_WITHOUT_ACTOR = ("meeting_start", "meeting_end", "day_end", "week_end", "final_scoring")

_TITLES = {
    "rnd": "R&D",
    "suv": "SUV",
    "pp": "PP",
    "ceo": "CEO",
    "musk_a_tier": "Musk-a-tier",
    "final_goal": "Final Goal",
    "banked_shifts": "Banked Shifts",
}


def title(name: str) -> str:
    """A name as the rulebook prints it."""
    return _TITLES.get(name) or name.replace("_", " ").capitalize()
