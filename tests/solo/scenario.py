"""The solo game in its own words. A Plan card is "rnd" or "rnd motor", and a Selection card is "motor top"."""

from functools import cache

from kanbansim.compiler.bits import members
from kanbansim.engine import packing
from kanbansim.engine.state import Firing, Phase
from kanbansim.rules.terms import NONE
from tests.rules.scenario import MODELS, PARTS, Game, Player, _counted, _listed, _named, _stack, gain_words

SEATS = {"you": 0, "lacerda": 1, "turczi": 2}
START = 50  # the PP of a bare position


def _solo_deck(field, names):
    return property(
        lambda self: _listed(self.record.solo[field], names(self)),
        lambda self, things: _stack(self.record.solo[field], things, names(self)),
    )


class SoloGame(Game):
    __slots__ = ()

    def __init__(self, *settings, variants=(), deal=0, record=None):
        super().__init__(1, variants, settings, deal, record)
        self.players = [Player(self, seat) for seat in (1, 2, 3)]

    lacerda = property(lambda self: self.players[1])
    turczi = property(lambda self: self.players[2])

    def who(self, name):
        return self.players[SEATS[name]]

    def train(self, name, **steps):
        self.who(name).training = steps
        return self

    def yours(self, **values):
        self.you.set(**values)
        return self

    # Jumping to a moment of the day.

    def turn(self, name, department, sandra="administration"):
        """Start the day's last turn. The others are off the board."""
        stations = [None] * 3
        stations[SEATS[name]] = f"{department} {'top' if name == 'turczi' else 'bottom'}"
        beside = f"{sandra} {'bottom' if name == 'turczi' else 'top'}"
        self.stand(*stations, sandra="desk" if sandra == "administration" else beside)
        self._as_last_figure(SEATS[name], Phase.TURN)
        self.record.order_index -= 1
        self.record.seat = 0
        return self.do("end turn")

    def works(self, name, department, sandra="administration"):
        return self.turn(name, department, sandra).do("proceed")

    def moves(self, name):
        """He is the first to select."""
        state = self.record
        state.order_index, state.seat, state.phase = 0, SEATS[name], Phase.COLLEAGUE_MOVES
        return self.do("proceed")

    def next_morning(self):
        return self.morning("rnd top", "assembly bottom", "design top", day=self.day + 1)

    def dusk(self):
        """The day's work is over, and any Selection card is drawn."""
        self.record.phase = Phase.SOLO_EVENING
        return self.do("proceed")

    def meet(self):
        return self.set(meeting_due=True, column=["rnd"]).dusk().do("proceed")

    def week(self):
        return self.sandra_works("administration")

    # The position.

    @property
    def lost(self):
        """What the player has lost since a bare position."""
        return START - self.you.pp

    @property
    def colleagues_pp(self):
        return -self.you.pp_from("colleagues")

    @property
    def fired(self):
        when = Firing(self.you.record.fired)
        return when.name.lower().replace("_", " ") if when else None

    @property
    def title(self):
        return None if self.record.solo.rank == NONE else list(self.source.solo.ranks)[self.record.solo.rank]

    @property
    def _plans(self):
        return [" ".join([name, *parts]) for name, parts in packing.plan_cards(self.source)] + ["reshuffle"]

    @property
    def _selections(self):
        return [" ".join(card) for card in packing.selection_cards(self.source)]

    pile = _solo_deck("pile", lambda self: self.designs)
    plan_deck = _solo_deck("plan_deck", lambda self: self._plans)
    selection_deck = _solo_deck("selection_deck", lambda self: self._selections)

    @property
    def column(self):
        return [self._plans[card] for card in self.record.solo.column[: self.record.solo.column_length]]

    @column.setter
    def column(self, cards):
        self.record.solo.column_length = len(cards)
        self.record.solo.column[: len(cards)] = [self._plans.index(card) for card in cards]

    @property
    def plan_discards(self):
        return _named(self.record.solo.plan_discards, self._plans)

    @plan_discards.setter
    def plan_discards(self, cards):
        self.record.solo.plan_discards = sum(1 << self._plans.index(card) for card in cards)

    @property
    def selection_discards(self):
        return sorted(self._selections[card] for card in members(self.record.solo.selection_discards))

    @selection_discards.setter
    def selection_discards(self, cards):
        self.record.solo.selection_discards = sum(1 << self._selections.index(card) for card in cards)

    @property
    def cards(self):
        """Lacerda's and Turczi's Selection cards of the day."""
        return [None if card == NONE else self._selections[card] for card in self.record.solo.selections]

    @cards.setter
    def cards(self, cards):
        self.record.solo.selections[:] = [self._selections.index(card) for card in cards]

    @property
    def kept(self):
        return _counted(self.record.solo.kept_parts, PARTS)

    @kept.setter
    def kept(self, parts):
        self.record.solo.kept_parts[:] = [parts.get(part, 0) for part in PARTS]

    @property
    def unscored(self):
        """The designs that the colleagues have upgraded since the last end of week."""
        return _named(self.record.solo.upgraded, self.designs)

    @unscored.setter
    def unscored(self, designs):
        self.record.solo.upgraded = sum(1 << self.designs.index(design) for design in designs)

    def cars_of(self, name):
        return _counted(self.who(name).record.cars, MODELS)

    def covered(self, model):
        spaces = self.source.models[model].upgrade_spaces
        bits = self.record.covered_spaces[MODELS.index(model)]
        return sorted(gain_words(**spaces[space].model_dump(exclude_defaults=True)) for space in members(bits))

    def spoken(self, name):
        speakers = self.record.table.speakers
        return [goal for place, goal in enumerate(self.table) if speakers[place] >> SEATS[name] & 1]


def bare(*settings, variants=()):
    """The morning of day 2. The player has 50 PP and space 4, and nothing else.

    Nobody has trained. The pile, the warehouses and the Factory Goals are empty. The supply has 5 of each part and
    5 tokens. Lacerda's card of the day shows a Motor, and Turczi's a Battery.
    """
    return SoloGame(*settings, variants=variants, record=_bare_record(settings, variants))


@cache
def _bare_record(settings, variants):
    game = SoloGame(*settings, variants=variants).do("space 4")
    game.you.set(pp=START, shifts=0, books=0, vouchers=0, parts=[], desk=[]).speak_with(0)
    game.you.record.pp_from[:] = 0
    game.lacerda.record.training[:] = game.lacerda.record.arrival[:] = 0
    game.set(day=2, pile=[], cards=["motor top", "battery top"], factory_goals={}, generic_supply=5, warehouses={})
    return game.set(part_supply=dict.fromkeys(PARTS, 5)).record


def card(*numbers):
    return f"solo.difficulty={list(numbers)}"
