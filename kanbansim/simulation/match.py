"""What to play: a rule set, bots in their seatings, and a seed."""

import itertools
import math
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kanbansim.bots.loading import Bot, BotSpecs, load_bots, split_specs
from kanbansim.bots.panel import MOST_MEMBERS, NAME, OUTSIDERS, Panel, default_bots, in_words, member_specs
from kanbansim.bots.practice import Practice
from kanbansim.bots.roster import Roster
from kanbansim.compiler.records import blanks, sequence
from kanbansim.engine.chance import mix
from kanbansim.engine.layout import Rules
from kanbansim.engine.moves import Move
from kanbansim.engine.packing import pack
from kanbansim.errors import BadInput
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.loading import Settings, Variant, Variants, load_rules
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import amount
from kanbansim.rules.ruleset import RuleSet
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.mixing import mixed_deals
from kanbansim.simulation.outcomes import Outcome, Outcomes, Recorded, Records, play_games

MIN_PLAYERS = 2  # with rivals
MOST_BOTS = MOST_MEMBERS + 16  # a whole panel, and others
_CIRCLES = 120
MOVES_A_GAME, SPARE_MOVES = 1000, 50_000  # room on the tape; the printed game takes under 700


@dataclass(frozen=True)
class Match:
    """Game number g plays deal g // games_a_deal, in seating g % len(seatings)."""

    rule_set: RuleSet
    players: int
    bots: tuple[Bot, ...]
    seatings: tuple[tuple[int, ...], ...]  # each gives the number of the bot in every seat
    games_a_deal: int
    seed: int
    member_count: int = 0  # of a panel, whose members are the first of the bots
    practice: Practice | None = None  # what came of letting its learned bots try its rules

    def __post_init__(self) -> None:
        object.__setattr__(self, "rule_set", self.rule_set.at(self.players))

    @classmethod
    def of(
        cls,
        players: int = 4,
        bots: BotSpecs = "heuristic",
        seed: int = 0,
        rules: Variants = None,
        settings: Settings = None,
        fixed_seats: bool = False,
    ) -> "Match":
        players = whole_number("--players", players, 1, MAX_PLAYERS)
        seed = whole_number("--seed", seed, 0, MOST_SEED)
        rule_set = load_rules(rules, settings)
        return cls(rule_set, players, (), (), 1, seed).with_bots(bots, fixed_seats)

    @classmethod
    def judging(
        cls, players: int, bots: BotSpecs | None, seed: int, rules: Variants, settings: Settings, fixed_seats: bool
    ) -> "Match":
        """As `of`, for a command that judges a rule set: without bots, the panel plays."""
        players = whole_number("--players", players, 1, MAX_PLAYERS)
        return cls.of(players, default_bots(players) if bots is None else bots, seed, rules, settings, fixed_seats)

    def with_bots(self, bots: BotSpecs, fixed_seats: bool = False) -> "Match":
        if self.practice:
            return replace(self, practice=None).with_bots(bots, fixed_seats)
        specs = split_specs(bots)
        if any(len(member_specs(spec, self.players)) > 1 for spec in specs):
            return self._with_panel(specs, fixed_seats)
        listed = load_bots(specs, self.players)
        if self.players == 1 and not fixed_seats:
            return self.in_circles(listed)  # each bot plays every deal
        if len(listed) > self.players:
            raise BadInput(f"--bots names {len(listed)} bots for {self.players} players")
        distinct = {bot.name: bot for bot in listed}
        table = tuple(list(distinct).index(listed[seat % len(listed)].name) for seat in range(self.players))
        seatings = (table,) if fixed_seats else tuple(dict.fromkeys(itertools.permutations(table)))
        return self.seated(tuple(distinct.values()), seatings, len(seatings))

    def seated(
        self, bots: tuple[Bot, ...], seatings: tuple[tuple[int, ...], ...], games_a_deal: int, member_count: int = 0
    ) -> "Match":
        return replace(self, bots=bots, seatings=seatings, games_a_deal=games_a_deal, member_count=member_count)

    def _with_panel(self, specs: list[Any], fixed_seats: bool) -> "Match":
        """Each seat that the list gives to the panel gets a different member."""
        panels = [member_specs(spec, self.players) for spec in specs]
        written, *others = {tuple(members) for members in panels if members}
        if others:
            raise BadInput("--bots names two different panels, and a table can have only one")
        if any(member_specs(member, self.players) for member in written):
            raise BadInput("--bots: a member of a panel is one bot, and `panel` names several bots")
        loaded = load_bots(
            [*written, *(spec for spec, members in zip(specs, panels, strict=True) if not members)], self.players
        )
        members, rivals = loaded[: len(written)], loaded[len(written) :]
        names = [member.name for member in members]
        if len(set(names)) < len(names) or any(bot.name in (NAME, *names) for bot in rivals):
            raise BadInput("--bots names a member of the panel twice, or another bot that is called panel")
        following = iter(rivals)
        table = self.with_bots([members[0] if each else next(following) for each in panels], fixed_seats)
        bots = tuple({bot.name: bot for bot in loaded}.values())
        numbers = [[bot.name for bot in bots].index(bot.name) for bot in table.bots]
        places = [[numbers[bot] for bot in seating] for seating in table.seatings]  # with 0 for each of the panel's
        deals = mixed_deals(len(members), places[0].count(0), len(places))
        seatings = tuple(_filled(seating, deal) for deal in deals for seating in places)
        return self.seated(bots, seatings, len(places), len(members))

    @property
    def members(self) -> tuple[Bot, ...]:
        """Of the panel, if one plays."""
        return self.bots[: self.member_count]

    @cached_property
    def panel(self) -> Panel | None:
        return Panel.of(self.member_names, self.seatings, self.games_a_deal)

    @property
    def is_panel(self) -> bool:
        """Whether a panel has every seat."""
        return self.member_count == len(self.bots)

    @property
    def is_mixed(self) -> bool:
        """Whether a panel plays at mixed tables, as it does in all but some stored runs."""
        return self.panel is not None and not self.panel.is_copies

    @property
    def games_a_round(self) -> int:
        """In so many games, the bots at a table have had every seat that they are to have."""
        if self.panel and self.is_mixed:
            return self.panel.deals_at_a_table * self.games_a_deal
        return len(self.seatings)

    @property
    def member_names(self) -> list[str]:
        return [member.name for member in self.members]

    @property
    def bot_names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    def alone(self, players: int | None = None) -> "Match":
        """With the panel, or else the first bot, in every seat; and at another player count if one is given."""
        count = players or self.players
        bots = tuple(bot.at(count) for bot in self.members or self.bots[:1])
        if self.is_mixed:
            seatings = mixed_deals(len(bots), count)
        else:
            seatings = tuple((number,) * count for number in range(len(bots)))
        return replace(self, players=count).seated(bots, seatings, 1, self.member_count)

    def at_outsiders_table(self) -> "Match | None":
        """With bots that are no members of its panel, if there are any."""
        members = {name.partition(":")[0] for name in self.member_names}
        outsiders = [name for name in OUTSIDERS if name not in members]
        return self.in_circles(outsiders) if outsiders else None

    def in_circles(self, bots: BotSpecs) -> "Match":
        """Any number of bots. A deal goes once round a circle of them, which puts every bot in every seat."""
        distinct = tuple({bot.name: bot for bot in load_bots(bots, self.players)}.values())
        count = len(distinct)
        if count > MOST_BOTS:
            raise BadInput(f"--bots names {count} bots, and the most is {MOST_BOTS}")
        if self.players == 1:
            circles = [tuple(range(count))]
        elif math.factorial(count - 1) <= _CIRCLES:
            circles = [(0, *others) for others in itertools.permutations(range(1, count))]
        else:
            circles = [tuple(sorted(range(count), key=partial(mix, circle))) for circle in range(_CIRCLES)]
        seatings = (
            tuple(circle[(turn + seat) % count] for seat in range(self.players))
            for circle in circles
            for turn in range(count)
        )
        return replace(self, practice=None).seated(distinct, tuple(seatings), count)

    def with_settings(self, settings: Settings) -> "Match":
        return self.with_variants([], settings)

    def with_variants(self, variants: list[Variant], settings: Settings = None) -> "Match":
        return replace(self, rule_set=load_rules([self.rule_set, *variants], settings))

    def with_final_goal(self, tile: str, percent: int = 100) -> "Match":
        """With that tile dealt in this share of the games."""
        return self.with_settings({"deal.final_goal": tile, "deal.final_goal_percent": percent})

    @cached_property
    def rules(self) -> Rules:
        return pack(self.rule_set, self.players)

    def plays_like(self, other: "Match") -> bool:
        """Whether the engine is given the very same rules."""
        return self.rules.tobytes() == other.rules.tobytes()  # type: ignore[attr-defined]

    @cached_property
    def cost(self) -> float:
        """A game's rough time, as a multiple of one between heuristic bots. It sizes batches and defaults."""
        costs = [bot.cost for bot in self.bots]
        return max(sum(costs[bot] for bot in seating) for seating in self.seatings) / self.players

    @cached_property
    def _seating_array(self) -> NDArray[np.int_]:
        return np.array(self.seatings)

    def __getstate__(self) -> dict[str, Any]:
        """Without the packed rules: a pickled record loses its type."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def summary(self) -> str:
        bots = in_words(self.bot_names, self.member_names)
        return f"{amount(self.players, 'player')}, {bots}, seed {self.seed}"

    @property
    def notes(self) -> list[str]:
        """To show with any result."""
        return [SOLO_SOURCE] * (self.players == 1) + (self.panel.cautions if self.panel else [])

    @property
    def cautions(self) -> list[str]:
        """Reasons to doubt that these bots play these rules well."""
        if self.practice and not self.practice.was_skipped:
            return []
        cautions = {bot.name: caution for bot in self.bots if (caution := bot.kind.caution(bot, self.rule_set))}
        first, *alike = [name for name in self.member_names if name in cautions] or [""]
        if alike:
            cautions[first] += f" The like holds for {amount(len(alike), 'more member')} of the panel."
        skipped = self.practice.cautions if self.practice else []
        return skipped + [caution for name, caution in cautions.items() if name not in alike]

    def dealt(self, games: Records, first: int) -> Records:
        """Fill in the deal and the bots of consecutive games."""
        numbers = np.arange(first, first + len(games))
        games["deal"] = numbers // self.games_a_deal
        games["bots"][:, : self.players] = self._seating_array[numbers % len(self.seatings)]
        return games

    def play(self, first: int, count: int) -> Outcomes:
        return self.play_onto(blanks(Move, 0), first, count)

    def play_onto(self, moves: Records, first: int, count: int) -> Outcomes:
        """Play, and write the games' moves into `moves` as far as it has room."""
        outcomes = self.dealt(blanks(Outcome, count), first)
        roster = Roster(self.bots, self.players)
        with roster.blaming_guests(lambda: f"game {first + outcomes['finished'].sum()}"):
            play_games(self.rules, roster.seats, self.seed, sequence(outcomes), sequence(moves))
        return outcomes


def _filled(seating: list[int], members: tuple[int, ...]) -> tuple[int, ...]:
    """With the members, in order, in the seats that hold 0."""
    following = iter(members)
    return tuple(bot or next(following) for bot in seating)


@dataclass(frozen=True)
class Recording:
    """The job of playing a match and keeping its moves."""

    match: Match

    @property
    def cost(self) -> float:
        return self.match.cost

    def play(self, first: int, count: int) -> Recorded:
        room = count * MOVES_A_GAME + SPARE_MOVES
        while True:
            moves = blanks(Move, room)
            outcomes = self.match.play_onto(moves, first, count)
            if (needed := int(outcomes["decisions"].sum())) <= room:
                return Recorded(outcomes, moves[:needed].tobytes())
            room = needed  # a variant with very long games
