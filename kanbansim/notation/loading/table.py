"""A position while it is being read: what was written, and the state that it is becoming."""

import random

from kanbansim.compiler.records import blank
from kanbansim.engine.state import LACERDA, SANDRA, Firing, Phase, Player, State
from kanbansim.notation.actions import Notation
from kanbansim.notation.loading.entries import Entry
from kanbansim.notation.quick import quick
from kanbansim.rules.terms import COLLEAGUE_NAMES, title

# The keys of docs/reference.md.
_KEYS = {
    "position": "phase seat day weeks meetings meeting_due cut_off final_goal sandra sandra_beside order turn owed "
    "pause players supply recycling rnd assembly logistics design awards factory_goals meeting solo",
    "player": "seat pp pp_by_source rank workstation banked_shifts books vouchers speech parts desk upgraded "
    "double_upgraded garages spare_tiles training arrivals certification awards_seen performance_goals played_goal "
    "next_goal kanban_cards cars_rolled_out penalties speeches awards_taken powers effects_used effects_owed",
    "colleague": "workstation cars selection_card training arrivals certification",
    "turn": "departments workstation_shifts_left shifts_spent swaps claims ordered took_voucher just_parked waiting "
    "award_department model car car_at",
    "owed": "choices training parts designs sources before_day_1",
    "pause": "moment figure waiting award_department",
    "supply": "parts cars books vouchers generic_speech",
    "rnd": "pace_car test_track part_values double_upgraded_parts upgrades",
    "assembly": "spaces conveyor demand demand_stack",
    "logistics": "warehouses kanban_deck",
    "design": "display first_office central",
    "meeting": "table passes deck discards",
    "solo": "colleagues pile upgraded retired kept_parts plan_column plans_taken plan_deck plan_discards "
    "selection_deck selection_discards evening_part highest_pp fired_after rank",
}


def with_keys_of(kind: str, entry: Entry) -> Entry:
    return entry.table(_KEYS[kind].split())


class Table:
    def __init__(self, position: Entry, notation: Notation, seed: int) -> None:
        self.position, self.notation, self.rules = position, notation, notation.quick_rules
        self.record = blank(State)
        self.state = quick(self.record)
        self.chance = random.Random(seed)
        self.assumed: list[str] = []
        self.players = [with_keys_of("player", entry) for entry in position["players"].items()]
        count = self.rules.player_count
        position["players"].require(len(self.players) == count, f"should have {count}, which these rules are for")
        self.workers = list(self.players)  # and any colleagues
        if self.is_solo:
            colleagues = self["solo"]["colleagues"].table(COLLEAGUE_NAMES)
            self.workers += [with_keys_of("colleague", colleagues[name]) for name in COLLEAGUE_NAMES]
        else:
            position["solo"].require(not position["solo"].given, "belongs only in a game of one player")
        self.state.player_count, self.state.worker_count = len(self.players), len(self.workers)

    def __getitem__(self, section: str) -> Entry:
        return with_keys_of(section, self.position[section])

    @property
    def is_solo(self) -> bool:
        return len(self.players) == 1

    @property
    def phase(self) -> Phase:
        return Phase(self.state.phase)

    @property
    def is_over(self) -> bool:
        return self.phase == Phase.OVER

    @property
    def broke_off(self) -> bool:
        """Difficulty card 9 ends the game at any moment, and leaves a task or a meeting as it stood."""
        return self.state.players[0].fired == Firing.AT_ONCE

    def each_player(self) -> list[tuple[int, Entry, Player]]:
        return self.each_worker()[: len(self.players)]

    def each_worker(self) -> list[tuple[int, Entry, Player]]:
        return [(seat, entry, self.state.players[seat]) for seat, entry in enumerate(self.workers)]

    def name(self, figure: int) -> str:
        if figure < len(self.players):
            return f"seat {figure + 1}"
        return title(COLLEAGUE_NAMES[figure - LACERDA]) if figure < len(self.workers) else "Sandra"

    def figure(self, entry: Entry) -> int:
        """A seat's number, `sandra`, or a colleague's name."""
        names = [*map(str, range(1, len(self.players) + 1)), *COLLEAGUE_NAMES[: 2 * self.is_solo], "sandra"]
        number = entry.one_of("seat or figure", names)
        return number if number < len(self.workers) else SANDRA

    def assume(self, entry: Entry, guess: str) -> None:
        """Note a guess at something that is in plain view at a table, but was left out and cannot be worked out."""
        self.assumed.append(f"{entry.path}: {guess}")
