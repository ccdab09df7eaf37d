"""The engine in the game's words. Only this module of tests/rules knows the record's layout and the action encoding.

Seats, garages, columns, spaces and places in the queue count from 1. A design is "city/motor" or "city/none", a gain
is "2 pp + speech" or "nothing", and every deck is listed from the top. `Game.words` spells the actions.
"""

from functools import cache

from kanbansim.compiler.bits import members
from kanbansim.compiler.records import blank, duplicate
from kanbansim.engine import game as engine
from kanbansim.engine import hidden, packing
from kanbansim.engine.actions import FIRST_STACK, Choices, Verb, decode
from kanbansim.engine.layout import DESK
from kanbansim.engine.state import CENTRAL, SANDRA, Phase, State
from kanbansim.rules.consistency import plates_in_order
from kanbansim.rules.limits import MAX_COLUMNS
from kanbansim.rules.loading import load_rules
from kanbansim.rules.terms import DEPARTMENT_NAMES, GAIN_NAMES, MODEL_NAMES, NONE, PART_NAMES, SOURCE_NAMES

MODELS, PARTS, DEPARTMENTS = MODEL_NAMES, PART_NAMES, DEPARTMENT_NAMES
WORKSTATIONS = [f"{department} {half}" for department in DEPARTMENTS for half in ("top", "bottom")] + ["desk"]
ROWS = ("top", "bottom")
STACKS = {"top": 0, "bottom": 1, "central": CENTRAL}


def gain_words(pp=0, shifts=0, books=0, vouchers=0, speech=0, training=0, parts=0, designs=0):
    words = [f"{pp} pp"] if pp else []
    nouns = ("shift", "book", "voucher", "speech", "step", "part", "design")
    for number, noun in zip((shifts, books, vouchers, speech, training, parts, designs), nouns, strict=True):
        if number:
            words.append(noun if number == 1 else f"{number} {noun}{'' if noun == 'speech' else 's'}")
    return " + ".join(words) or "nothing"


def _gain(gain):
    return "choice" if gain.option_count else gain_words(*(gain[name] for name in GAIN_NAMES))


def _named(bits, names):
    return {names[number] for number in members(bits)}


def _bits(things, names):
    return sum(1 << names.index(thing) for thing in set(things))


def _counted(array, names):
    return {name: int(number) for name, number in zip(names, array, strict=True) if number}


def _listed(deck, names):
    return [None if card == NONE else names[card] for card in deck.cards[: deck.height][::-1]]


def _stack(deck, things, names):
    deck.height = len(things)
    deck.cards[: len(things)] = [names.index(thing) for thing in reversed(things)]


def _number(field):
    return property(lambda self: self.record[field].item(), lambda self, value: self.record.__setitem__(field, value))


def _set_of(field, names):
    def write(self, things):
        self.record[field] = _bits(things, names(self))

    return property(lambda self: _named(self.record[field], names(self)), write)


def _counts(field, names):
    def write(self, counts):
        self.record[field][:] = [counts.get(name, 0) for name in names]

    return property(lambda self: _counted(self.record[field], names), write)


def _deck(field, names):
    return property(
        lambda self: _listed(self.record[field], names(self)),
        lambda self, things: _stack(self.record[field], things, names(self)),
    )


class _View:
    __slots__ = ()  # so that setting a misspelt name is an error

    def set(self, **values):
        for name, value in values.items():
            setattr(self, name, value)
        return self


class Player(_View):
    __slots__ = ("game", "index", "record")

    def __init__(self, game, seat):
        self.game, self.index, self.record = game, seat - 1, game.record.players[seat - 1]

    pp = _number("pp")
    shifts = _number("banked_shifts")
    books = _number("books")
    vouchers = _number("vouchers")
    slotted = _number("slotted_speech")
    aside = _number("aside_speech")
    generic = _number("generic_speech")
    rank = _number("rank")
    penalties = _number("penalties")
    speeches = _number("speeches")
    awards_taken = _number("awards_taken")
    rolled_out = _counts("rolled_out", MODELS)
    desk = _set_of("desk", lambda self: self.game.designs)
    goals = _set_of("goal_hand", lambda self: self.game.goal_cards)
    kanban = _set_of("kanban_hand", lambda self: self.game.kanban_cards)

    @property
    def holdings(self):
        """In a bare position, this is all that the player has gained."""
        return gain_words(self.pp, self.shifts, self.books, self.vouchers, self.slotted + self.generic)

    def pp_from(self, source):
        return int(self.record.pp_from[SOURCE_NAMES.index(source)])

    @property
    def powers(self):
        return _named(self.record.powers, list(self.game.source.effects))

    def speak_with(self, tokens):
        """Put this many of their five tokens in slots."""
        return self.set(slotted=tokens, aside=5 - tokens)

    @property
    def parts(self):
        return sorted(part for part, number in _counted(self.record.parts, PARTS).items() for _ in range(number))

    @parts.setter
    def parts(self, parts):
        self.record.parts[:] = [list(parts).count(part) for part in PARTS]
        self.record.stored = len(parts)

    @property
    def upgraded(self):
        return _named(self.record.upgraded, self.game.designs)

    @upgraded.setter
    def upgraded(self, designs):
        """Each part covers its model's first free upgrade space. Part values stay as they are."""
        self.record.upgraded = _bits(designs, self.game.designs)
        state = self.game.record
        for model, part in (design.split("/") for design in designs):
            state.covered_spaces[MODELS.index(model)] |= state.covered_spaces[MODELS.index(model)] + 1
            state.upgraded_parts[MODELS.index(model)] |= 1 << PARTS.index(part)

    @property
    def cars(self):
        return {garage + 1: MODELS[self.record.garages[garage]] for garage in members(self.record.parked)}

    @cars.setter
    def cars(self, cars):
        """By garage, or a list from garage 1 on."""
        cars = cars if isinstance(cars, dict) else dict(enumerate(cars, 1))
        record = self.record
        record.garages[:], record.parked, record.testable = NONE, 0, 0
        record.cars[:] = [list(cars.values()).count(model) for model in MODELS]
        for garage, model in cars.items():
            record.garages[garage - 1] = MODELS.index(model)
            record.parked |= 1 << garage - 1
            record.testable |= self.game.rules.model_designs[MODELS.index(model)]

    def tile(self, number):
        return None if number == NONE else _gain(self.game.rules.garage_sets[self.index].tiles[number])

    @property
    def garage_tiles(self):
        return [self.tile(number) for number in self.record.garage_tiles[:5]]

    def garage_with(self, tile):
        return self.garage_tiles.index(tile) + 1

    @property
    def training(self):
        return _counted(self.record.training, DEPARTMENTS)

    @training.setter
    def training(self, steps):
        """The markers arrive now, and the player takes the leftmost free space of their section."""
        record, state = self.record, self.game.record
        record.training[:] = [steps.get(department, 0) for department in DEPARTMENTS]
        state.arrivals += 1
        record.arrival[:] = [state.arrivals if steps.get(department) else 0 for department in DEPARTMENTS]
        record.certified = _bits([name for name, step in steps.items() if step >= 3], DEPARTMENTS)
        record.expert = _bits([name for name, step in steps.items() if step >= 5], DEPARTMENTS)
        taken = {rival.position for rival in self.game.players if rival.index != self.index}
        self.space = min(space for space in (1, 2, 3, 4) if (len(self.certified), space) not in taken)

    @property
    def certified(self):
        return _named(self.record.certified, DEPARTMENTS)

    @certified.setter
    def certified(self, departments):
        self.training = dict.fromkeys(departments, 3)

    @property
    def space(self):
        return int(self.record.certification_space) + 1

    @space.setter
    def space(self, space):
        self.record.certification_space = space - 1

    @property
    def position(self):
        """Section and space on the Certification Track."""
        return len(self.certified), self.space

    @property
    def workstation(self):
        return WORKSTATIONS[self.game.record.workstations[self.index]]

    @property
    def pick(self):
        return None if self.record.next_goal == NONE else self.game.goal_cards[self.record.next_goal]


@cache
def _rules(players, variants, settings):
    source = load_rules(variants, settings).at(players)
    return source, packing.pack(source, players)


class Game(_View):
    """A game as dealt, waiting for its first choice."""

    __slots__ = ("choices", "designs", "goal_cards", "kanban_cards", "players", "record", "rules", "source")

    def __init__(self, players=4, variants=(), settings=(), deal=0, record=None):
        self.source, self.rules = _rules(players, _tuple(variants), _tuple(settings))
        self.designs = ["/".join(design) for design in packing.designs(self.source)]
        self.goal_cards = [int(name) for name in self.source.performance_goals]
        self.kanban_cards = [int(name) for name in self.source.kanban_cards]
        self.choices = blank(Choices)
        self.record = blank(State) if record is None else duplicate(record)
        if record is None:
            engine.new_game(self.record, self.rules, self.choices, 1, deal)
        self.players = [Player(self, seat) for seat in range(1, players + 1)]

    def seat(self, seat):
        return self.players[seat - 1]

    @property
    def you(self):
        return self.players[0]

    @property
    def rival(self):
        return self.players[1]

    # Acting.

    def words(self, action):
        verb, first, second, third = decode(int(action))
        state, rules = self.record, self.rules
        match Verb(verb):
            case Verb.PLACE_TILE:
                return f"place {self.seat(self.to_act).tile(first)}"
            case Verb.CERTIFICATION_SPACE:
                return f"space {first + 1}"
            case Verb.STARTING_PART | Verb.GAIN_PART:
                return f"take {PARTS[first]}"
            case Verb.STARTING_DESIGN | Verb.SELECT_DESIGN | Verb.GAIN_DESIGN:
                if first >= FIRST_STACK:
                    return f"select stack {next(name for name in STACKS if STACKS[name] == first - FIRST_STACK)}"
                return f"select {ROWS[first // MAX_COLUMNS]} {first % MAX_COLUMNS + 1}"
            case Verb.WORKSTATION:
                return f"go {WORKSTATIONS[first]}"
            case Verb.TRAIN:
                return f"train {DEPARTMENTS[first]}" + " with book" * second
            case Verb.TAKE_AWARD:
                return f"award {_gain(rules.award_gains[first])}"
            case Verb.CHOOSE_GAIN:
                return f"choose {_gain(rules.gain_options[first])}"
            case Verb.GAIN_STEP:
                return f"step {DEPARTMENTS[first]}"
            case Verb.NAME_DEPARTMENT:
                return f"name {DEPARTMENTS[first]}"
            case Verb.RECYCLE:
                return f"recycle {PARTS[first]} for {PARTS[second]}"
            case Verb.RESTOCK:
                return f"replace {PARTS[first]} with {PARTS[second]}"
            case Verb.FLIP_TILE:
                return f"flip {first + 1}"
            case Verb.CLAIM:
                return f"claim {first + 1} with {self.designs[second]}"
            case Verb.PARK:
                player = self.seat(self.to_act)
                return f"park {first + 1}" + f" on {player.tile(second)}" * (player.garage_tiles[first] is None)
            case Verb.UPGRADE:
                return "double " * third + f"upgrade {self.designs[first]}" + " with voucher" * second
            case Verb.UPGRADE_SPACE:
                return f"cover {_gain(rules.models[state.turn.model].upgrade_spaces[first])}"
            case Verb.PROVIDE:
                return f"provide {PARTS[second]} to {MODELS[first]}" + " with voucher" * third
            case Verb.FORK:
                return "turn off" if first else "straight on"
            case Verb.KANBAN_ORDER:
                pair_up, above = packing.kanban_way(second)
                return f"order {self.kanban_cards[first]} pair {'up' if pair_up else 'down'} {above} above"
            case Verb.COLLECT:
                return f"collect {second} {PARTS[first]}"
            case Verb.PLAY_GOAL:
                return f"play {self.goal_cards[first]}" + " and speak" * second
            case Verb.SPEAK:
                return f"speak {self.table[first]}"
            case Verb.NEXT_GOAL:
                return f"pick {self.goal_cards[first]}"
        return Verb(verb).name.lower().replace("_", " ")  # proceed, end turn, take voucher, pass

    def _legal(self):
        engine.legal_actions(self.record, self.rules, self.choices)
        actions = {self.words(action): int(action) for action in self.choices.actions[: self.choices.count]}
        assert len(actions) == self.choices.count, "two actions mean the same"
        return actions

    def offers(self, start=""):
        """The legal actions that start with these words."""
        return {words for words in self._legal() if words.startswith(start)}

    def can(self, words):
        return words in self._legal()

    def do(self, *actions):
        """Take these actions one step at a time: nothing that is forced happens unasked."""
        for words in actions:
            legal = self._legal()
            assert words in legal, f"{words!r} is not among {list(legal)}"
            engine.step(self.record, self.rules, legal[words])
        return self

    def decide(self, words):
        """Take an action and run on to the next real choice."""
        engine.apply(self.record, self.rules, self.choices, self._legal()[words])
        return self

    def do_any(self):
        """The first action on offer, which in a turn is to end it."""
        return self.do(next(iter(self._legal())))

    def run_to(self, phase):
        while self.phase != phase:
            self.do_any()
        return self

    # Jumping to a moment of the day.

    def stand(self, *workstations, sandra="desk"):
        """Put the players, in seat order, and Sandra on these workstations."""
        state = self.record
        for figure, name in [*enumerate(workstations), (SANDRA, sandra)]:
            state.workstations[figure] = NONE if name is None else WORKSTATIONS.index(name)
        state.occupied = _bits([name for name in (*workstations, sandra) if name], WORKSTATIONS)
        return self

    def _as_last_figure(self, figure, phase):
        state = self.record
        state.order_index = state.worker_count - (state.day == 1)
        state.order[state.order_index] = figure
        state.phase = phase

    def work(self, department, half="bottom", seat=1):
        """Start a player's turn. Their rivals stand idle outside Assembly, and Sandra at her desk."""
        spare = [name for name in WORKSTATIONS[DESK - 1 :: -1] if name.split()[0] not in (department, "assembly")]
        self.stand(*(None if each == seat else spare[each] for each in range(1, len(self.players) + 1)))
        self._as_last_figure(seat - 1, Phase.SELECTION)
        self.record.seat = seat - 1
        engine.step(self.record, self.rules, Verb.WORKSTATION | WORKSTATIONS.index(f"{department} {half}") << 8)
        while self.to_act != seat:
            self.do("end turn")
        return self

    def morning(self, *workstations, sandra="desk", day=2):
        """Start a day with the figures where they stood the evening before."""
        self.stand(*workstations, sandra=sandra).set(day=day - 1)
        self.record.phase = Phase.END_OF_DAY
        return self.do("proceed")

    def sandra_moves(self):
        """She is the last to move today."""
        self.day = max(self.day, 2)
        self._as_last_figure(SANDRA, Phase.SANDRA_MOVES)
        return self.do("proceed")

    def sandra_works(self, department):
        """She takes the day's last turn there."""
        self.record.workstations[SANDRA] = DESK if department == "administration" else 2 * DEPARTMENTS.index(department)
        self.day = max(self.day, 2)
        self._as_last_figure(SANDRA, Phase.SANDRA_WORKS)
        return self.do("proceed")

    def meet(self):
        """End the day's last turn with a meeting due."""
        self.meeting_due = True
        self._as_last_figure(0, Phase.TURN)
        self.record.seat = 0
        return self.do("end turn")

    def finish_meeting(self):
        """Everyone plays a goal if they have yet to, and passes."""
        return self.run_to("next goal")

    def evening(self):
        return self.morning(*WORKSTATIONS[: len(self.players)], day=self.day + 1)

    def score(self):
        self.record.phase = Phase.FINAL_SCORING
        return self.do("proceed")

    # The shared position.

    day = _number("day")
    weeks = _number("weeks")
    meetings = _number("meetings")
    meeting_due = _number("meeting_due")
    cut_off = _number("cut_off")
    pace_car = _number("pace_car")
    book_supply = _number("book_supply")
    voucher_supply = _number("voucher_supply")
    generic_supply = _number("generic_supply")
    part_supply = _counts("part_supply", PARTS)
    car_supply = _counts("car_supply", MODELS)
    warehouses = _counts("warehouses", PARTS)
    award_tokens = _counts("award_tokens", DEPARTMENTS)
    recycling = _set_of("recycling", lambda _: PARTS)
    goal_discards = _set_of("goal_discards", lambda self: self.goal_cards)
    goal_deck = _deck("goal_deck", lambda self: self.goal_cards)
    kanban_deck = _deck("kanban_deck", lambda self: self.kanban_cards)
    demand_stack = _deck("demand_stack", lambda _: MODELS)

    @property
    def phase(self):
        return Phase(self.record.phase).name.lower().replace("_", " ")

    @property
    def to_act(self):
        return "sandra" if self.phase.startswith("sandra") else int(self.record.seat) + 1

    @property
    def sandra(self):
        return WORKSTATIONS[self.record.workstations[SANDRA]]

    @property
    def final_goal(self):
        return int(list(self.source.final_goals)[self.record.final_goal])

    @final_goal.setter
    def final_goal(self, tile):
        self.record.final_goal = list(self.source.final_goals).index(str(tile))

    @property
    def queue(self):
        return [None if car == NONE else MODELS[car] for car in self.record.queue[: self.record.queue_length]]

    @queue.setter
    def queue(self, cars):
        self.record.queue_length = len(cars)
        self.record.queue[: len(cars)] = [MODELS.index(car) for car in cars]

    @property
    def values(self):
        """Of the parts that are worth anything."""
        return _counted(self.rules.part_values[self.record.part_steps], PARTS)

    @values.setter
    def values(self, values):
        self.record.part_steps[:] = [list(self.rules.part_values).index(values.get(part, 0)) for part in PARTS]

    @property
    def assembly(self):
        return {model: _named(parts, PARTS) for model, parts in zip(MODELS, self.record.assembly, strict=True) if parts}

    @assembly.setter
    def assembly(self, parts):
        self.record.assembly[:] = [_bits(parts.get(model, ()), PARTS) for model in MODELS]

    @property
    def _places(self):
        return [f"{model}_start" for model in MODELS] + plates_in_order(self.source)

    @property
    def conveyor(self):
        return {place: MODELS[car] for place, car in zip(self._places, self.record.conveyor, strict=False) if car >= 0}

    @conveyor.setter
    def conveyor(self, cars):
        self.record.conveyor[:] = NONE
        for place, car in cars.items():
            self.record.conveyor[self._places.index(place)] = MODELS.index(car)

    @property
    def demand(self):
        """The tokens on each face-up tile, in order."""
        tiles = self.record.demand[: self.rules.demand_face_up]
        return {MODELS[model]: int(self.record.demand_tokens[model]) for model in tiles}

    @demand.setter
    def demand(self, tokens):
        self.record.demand[: len(tokens)] = [MODELS.index(model) for model in tokens]
        self.record.demand_tokens[:] = [tokens.get(model, 0) for model in MODELS]
        self.demand_stack = [model for model in MODELS if model not in tokens]

    @property
    def display(self):
        return [[None if tile == NONE else self.designs[tile] for tile in row[:4]] for row in self.record.display[:2]]

    @display.setter
    def display(self, rows):
        self.record.display[:2, :4] = [[self.designs.index(tile) if tile else NONE for tile in row] for row in rows]

    @property
    def stacks(self):
        return {name: _listed(self.record.stacks[number], self.designs) for name, number in STACKS.items()}

    @stacks.setter
    def stacks(self, stacks):
        for name, designs in stacks.items():
            _stack(self.record.stacks[STACKS[name]], designs, self.designs)

    @property
    def _award_tiles(self):
        return [_gain(self.rules.award_gains[kind]) for kind in self.rules.award_kinds[: self.rules.award_tile_count]]

    @property
    def awards(self):
        stacks = zip(DEPARTMENTS, self.record.award_stacks, strict=True)
        return {department: _listed(stack, self._award_tiles) for department, stack in stacks}

    @awards.setter
    def awards(self, stacks):
        for department, tiles in stacks.items():
            _stack(self.record.award_stacks[DEPARTMENTS.index(department)], tiles, self._award_tiles)

    @property
    def awards_in_box(self):
        return [self._award_tiles[tile] for tile in members(self.record.award_box)]

    @property
    def factory_goals(self):
        """For each group, the tokens by tile."""
        state, groups = self.record, self.source.factory_goals.groups
        return {
            name: dict(zip(numbers[:2].tolist(), tokens[:2].tolist(), strict=True))
            for name, numbers, tokens in zip(groups, state.factory_numbers, state.factory_tokens, strict=False)
        }

    @factory_goals.setter
    def factory_goals(self, groups):
        self.record.factory_tokens[:] = 0
        for name, tiles in groups.items():
            group = list(self.source.factory_goals.groups).index(name)
            self.record.factory_numbers[group, :2] = list(tiles)
            self.record.factory_tokens[group, :2] = list(tiles.values())

    @property
    def table(self):
        return [self.goal_cards[goal] for goal in self.record.table.goals[: self.record.table.count]]

    @table.setter
    def table(self, goals):
        self.record.table.count = len(goals)
        self.record.table.goals[: len(goals)] = [self.goal_cards.index(goal) for goal in goals]

    def deal_goals(self, table, *hands):
        """These goals go on the table and into the first hands. The rest fill the other hands and the deck."""
        placed = [*table, *(goal for hand in hands for goal in hand)]
        rest = [goal for goal in self.goal_cards if goal not in placed]
        for player in self.players:
            player.goals = hands[player.index] if player.index < len(hands) else [rest.pop() for _ in range(3)]
        return self.set(table=table, goal_deck=rest, goal_discards=[])

    # What a seat knows. Both change the game in place.

    def mask(self, seat):
        hidden.mask(self.record, seat - 1)
        return self

    def reshuffle(self, seat, key):
        hidden.reshuffle(self.record, self.rules, seat - 1, key)
        return self

    def same_as(self, other):
        return _fields(self.record) == _fields(other.record)


def _fields(value):
    if value.dtype.names is None:
        return value.tolist()
    return [_fields(value[name]) for name in value.dtype.names]


def _tuple(words):
    return (words,) if isinstance(words, str) else tuple(words)


def bare(players=4, variants=(), settings=()):
    """The morning of day 1, with players who own nothing: no PP, parts, designs, Vouchers or slotted tokens.

    No Factory Goal has a token, seat 1 is first in certification order, and 5 Generic tokens are in the supply.
    """
    key = players, _tuple(variants), _tuple(settings)
    return Game(*key, record=_bare_record(*key))


@cache
def _bare_record(players, variants, settings):
    game = Game(players, variants, settings).run_to("selection")
    for player in game.players:
        player.set(pp=0, shifts=0, books=0, vouchers=0, parts=[], desk=[], space=4 - player.index).speak_with(0)
        player.record.pp_from[:] = 0
    game.record.order[:players] = range(players)
    game.record.seat = 0
    return game.set(factory_goals={}, generic_supply=5, warehouses={}, part_supply=dict.fromkeys(PARTS, 5)).record
