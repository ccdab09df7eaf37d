"""Effects: house rules of the form "when this happens, that player gets this", and the powers among them."""

from kanbansim.compiler.bits import below, bit, has, members, set_of, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.engine.chance import draw, next_key, shuffle_under
from kanbansim.engine.counts import best_rival_count, count_of, least_rival_count, meets, track_position
from kanbansim.engine.gains import give, owe, pay
from kanbansim.engine.layout import GAIN, UNBOUNDED, Effect, Gain, Rules
from kanbansim.engine.state import DECK, Phase, Player, State, Stream
from kanbansim.rules.limits import MAX_EFFECTS, MAX_EFFECTS_PP
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, Event, Source, Who

# These happen within the actor's turn, or within the choices that they make in a pause.
TASK_EVENTS = set_of(
    Event.CLAIM,
    Event.UPGRADE,
    Event.ROLL_OUT,
    Event.PROVIDE,
    Event.SELECT_DESIGN,
    Event.ORDER,
    Event.COLLECT,
    Event.TRAIN,
    Event.CERTIFY,
    Event.EXPERT,
)


@kernel
def deal_powers(state: State, rules: Rules) -> None:
    """With fewer powers than players, blanks make up the number, so that every seat has the same chance."""
    deck = local(DECK)
    deck.height = 0
    blanks = below(max(0, state.player_count - size(rules.random_powers))) << MAX_EFFECTS
    shuffle_under(deck, rules.random_powers | blanks, next_key(state, Stream.POWERS), rules.power_identities)
    for seat in range(state.player_count):
        powers = rules.seat_powers[seat] | bit(draw(deck)) & rules.random_powers
        state.players[seat].powers = state.ledger.seats[seat].dealt_power = powers


@kernel
def fire(state: State, rules: Rules, event: int, actor: int, model: int, part: int, department: int) -> None:
    """Every event comes through here, just after it has happened. Whatever it lacks is NONE."""
    if rules.effects_on[event]:
        fire_effects(state, rules, event, actor, model, part, department)


@kernel
def fire_for_all(state: State, rules: Rules, event: int) -> None:
    """An event in which nobody acts."""
    fire(state, rules, event, NONE, NONE, NONE, NONE)


@entry  # to keep it out of the printed game's code
def fire_effects(state: State, rules: Rules, event: int, actor: int, model: int, part: int, department: int) -> None:
    """In the order written, each seeing what those before it gave (V13)."""
    for number in members(rules.effects_on[event]):
        effect = rules.effects[number]
        if is_set_off(effect, state.day, model, part, department) and not state.players[0].fired:
            seats = 0
            for seat in range(state.player_count):
                is_due = may_use(state, rules, number, seat) and is_named(state, rules, effect, seat, actor)
                seats |= (
                    int(is_due and (not effect.has_condition or meets(state, rules, seat, effect.condition))) << seat
                )
            while seats:
                seat = first_in_order(state, seats)
                _use(state, rules, number, seat, seat == actor and has(TASK_EVENTS, event))
                seats &= ~bit(seat)


@kernel
def is_set_off(effect: Effect, day: int, model: int, part: int, department: int) -> bool:
    passes = _passes(effect.models, model, MODELS) and _passes(effect.parts, part, PARTS)
    return passes and _passes(effect.departments, department, DEPARTMENTS) and effect.from_day <= day <= effect.to_day


@kernel
def _passes(wanted: int, thing: int, kinds: int) -> bool:
    return wanted == below(kinds) if thing == NONE else has(wanted, thing)


@kernel
def uses_left(state: State, rules: Rules, number: int, seat: int) -> int:
    effect, in_all = rules.effects[number], 0
    for each in range(state.player_count):
        in_all += state.effects.uses[each, number]
    return min(effect.most_times - state.effects.uses[seat, number], effect.most_times_in_all - in_all)


@kernel
def may_use(state: State, rules: Rules, number: int, seat: int) -> bool:
    return not rules.effects[number].powers & ~state.players[seat].powers and uses_left(state, rules, number, seat) > 0


@kernel
def is_named(state: State, rules: Rules, effect: Effect, seat: int, actor: int) -> bool:
    """Whether the effect's `who` takes in this seat."""
    if effect.who == Who.ACTOR:
        return seat == actor
    if effect.who == Who.RIVALS:
        return seat != actor
    if effect.who == Who.EVERYONE:
        return True
    have = count_of(state.players[seat], rules, effect.standing)
    if effect.who == Who.MOST:
        return have - effect.margin >= best_rival_count(state, rules, seat, effect.standing)
    if effect.who == Who.FEWEST:
        return have + effect.margin <= least_rival_count(state, rules, seat, effect.standing)
    raise NotImplementedError("a who that nobody handles")


@kernel
def first_in_order(state: State, seats: int) -> int:
    """Of some seats, the one that is furthest along the Certification Track (V14)."""
    first = NONE
    for seat in members(seats):
        if first == NONE or track_position(state.players[seat]) > track_position(state.players[first]):
            first = seat
    return first


@kernel
def times_given(player: Player, effect: Effect, count: int) -> int:
    """For this count of its `for_each`, and as often as the player can pay (V15)."""
    gain, times = effect.gain, min(max(0, count) // effect.per, effect.up_to) if effect.has_multiplier else 1
    times = min(times, _payable(player.banked_shifts, gain.shifts), _payable(player.books, gain.books))
    tokens = player.slotted_speech + player.generic_speech
    return min(times, _payable(player.vouchers, gain.vouchers), _payable(tokens, gain.speech))


@kernel
def _payable(held: int, gained: int) -> int:
    return held // -gained if gained < 0 else UNBOUNDED


@kernel
def add_gain(total: Gain, gain: Gain, times: int) -> None:
    """All but its choice between gains."""
    total.pp += gain.pp * times
    total.shifts += gain.shifts * times
    total.books += gain.books * times
    total.vouchers += gain.vouchers * times
    total.speech += gain.speech * times
    total.training += gain.training * times
    total.parts += gain.parts * times
    total.designs += gain.designs * times
    total.powers |= gain.powers * (times > 0)


@kernel
def _use(state: State, rules: Rules, number: int, seat: int, in_own_turn: bool) -> None:
    effect, player, total = rules.effects[number], state.players[seat], local(GAIN)
    times = times_given(player, effect, count_of(player, rules, effect.multiplier))
    if times == 0:
        return
    state.effects.uses[seat, number] += 1
    state.effects.given[seat, number] += times
    clear(total)
    add_gain(total, effect.gain, times)
    so_far = player.pp_from[Source.EFFECTS.value]
    total.pp = max(-MAX_EFFECTS_PP, min(so_far + total.pp, MAX_EFFECTS_PP)) - so_far
    pay(state, player, total)
    give(state, rules, player, total, Source.EFFECTS, in_own_turn)
    if effect.gain.needs_choices:
        state.effects.owed[seat, number] += times
        state.turn.owed.anything |= in_own_turn


@kernel
def seats_owed_choices(state: State, rules: Rules) -> int:
    seats = 0
    for number in range(rules.effect_count):
        for seat in range(state.player_count):
            seats |= int(state.effects.owed[seat, number] > 0) << seat
    return seats


@kernel
def owe_next_effect(state: State, rules: Rules) -> bool:
    """Line up the choices of one gain that an effect gave the acting player. Returns whether there was one."""
    for number in range(rules.effect_count):
        if state.effects.owed[state.seat, number] > 0:
            state.effects.owed[state.seat, number] -= 1
            owe(state, rules.effects[number].gain, Source.EFFECTS)
            return True
    return False


@kernel
def pauses(state: State, rules: Rules, pause: int) -> bool:
    """Hold up the day if anyone is owed choices (V16). `game.step` then asks for them, and goes on."""
    return rules.effect_count > 0 and _pauses(state, rules, pause)


@entry  # to keep it out of the printed game's code
def _pauses(state: State, rules: Rules, pause: int) -> bool:
    seats = seats_owed_choices(state, rules)
    if seats:
        clear(state.turn)
        state.pause, state.phase, state.seat = pause, Phase.TURN, first_in_order(state, seats)  # as after a task
    return seats != 0
