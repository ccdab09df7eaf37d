"""Playing stored moves again, and noting what each day and each decision did."""

from collections.abc import Sequence
from typing import Annotated

from kanbansim.bots.learned.policy import LearnedMind
from kanbansim.compiler.bits import size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, local
from kanbansim.compiler.records import Ints, Long, Record, dtype_of
from kanbansim.engine.actions import CHOICES, Choices, Verb, decode
from kanbansim.engine.counts import tested
from kanbansim.engine.design import design_at
from kanbansim.engine.game import legal_actions
from kanbansim.engine.garages import tiles_placed
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.moves import CURSOR, Cursor, Move, WrongMoves, read_move
from kanbansim.engine.phases import at_task, in_turn
from kanbansim.engine.setup import set_up
from kanbansim.engine.state import STATE, Phase, State
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.terms import DEPARTMENTS, MODELS, NONE, PARTS, SOURCES
from kanbansim.simulation.win_chance import FORECAST, read_forecast


class PlayedGame(Record):
    """As it was stored. Its moves are refused unless they end like this."""

    deal: Long
    moves_hash: Long
    days: int
    decisions: int
    pp: Annotated[Ints, MAX_PLAYERS]


class Holdings(Record):
    """Each is a column of `days`, and its change is one of `moves`."""

    pp: int
    cars: int
    upgrades: int
    tested: int
    certifications: int
    training: int
    banked_shifts: int
    books: int
    vouchers: int
    speech_tokens: int
    parts: int
    designs: int


class SeatDay(Record):
    day: int
    weeks: int
    meetings: int
    workstation: int
    shifts_used: int
    holdings: Holdings
    expert_departments: int
    awards: int
    penalties: int
    speeches: int
    double_upgraded: bool
    pp_from: Annotated[Ints, SOURCES]
    cars: Annotated[Ints, MODELS]
    upgrades: Annotated[Ints, PARTS]
    training: Annotated[Ints, DEPARTMENTS]
    win_chance: float


class Decision(Record):
    wording: Long  # equal for two decisions only if they are put into the same words
    day: int
    seat: int
    workstation: int
    options: int
    shifts_used: int
    before: Holdings
    after: Holdings


class _Diary(Record):
    first_row: Long  # of the game under way
    days: int
    judging: bool
    shifts_used: Annotated[Ints, MAX_PLAYERS]  # today


class _Minutes(Record):
    written: Long
    is_open: bool  # the last decision's task is not finished
    shifts_before: int  # spent in the turn; NONE unless the decision was a task


_DIARY, _MINUTES = dtype_of(_Diary), dtype_of(_Minutes)


@entry
def trace_days(
    rules: Rules,
    seed: int,
    games: Sequence[PlayedGame],
    moves: Sequence[Move],
    judge: LearnedMind,
    judging: bool,
    rows: Sequence[SeatDay],
) -> None:
    """`rows` has room for every seat on every day. Without `judging` their win chances are left out."""
    state, choices, cursor, diary = local(STATE), local(CHOICES), local(CURSOR), local(_DIARY)
    clear(diary)
    cursor.at, diary.judging = 0, judging
    for number in range(len(games)):
        start, diary.days = cursor.at, games[number].days
        _deal(state, rules, choices, seed, games[number])
        play(state, rules, choices, read_move, (moves, cursor), _note_evenings, (diary, judge, rows))
        _check(games[number], state, cursor, start)
        if state.day > 0:
            _note_day(diary, judge, rows, state, rules)
        diary.first_row += state.day * state.player_count


@entry
def trace_decisions(
    state: State, rules: Rules, seed: int, games: Sequence[PlayedGame], moves: Sequence[Move], rows: Sequence[Decision]
) -> None:
    """It stops before the first decision that `rows` has no room for, and leaves that position in `state`."""
    choices, cursor, minutes = local(CHOICES), local(CURSOR), local(_MINUTES)
    clear(minutes)
    cursor.at = 0
    for number in range(len(games)):
        start = cursor.at
        _deal(state, rules, choices, seed, games[number])
        play(state, rules, choices, read_move, (moves, cursor), _note_decision, (minutes, rows))
        if choices.count:
            return
        _check(games[number], state, cursor, start)
        _follow_up(minutes, rows, state, False)


@kernel
def _deal(state: State, rules: Rules, choices: Choices, seed: int, game: PlayedGame) -> None:
    set_up(state, rules, seed, game.deal)
    legal_actions(state, rules, choices)


@kernel
def _check(game: PlayedGame, state: State, cursor: Cursor, start: int) -> None:
    if state.ledger.moves != game.moves_hash or state.day != game.days or cursor.at - start != game.decisions:
        raise WrongMoves
    for seat in range(state.player_count):
        if state.players[seat].pp != game.pp[seat]:
            raise WrongMoves


@kernel
def _read_holdings(holdings: Holdings, state: State, seat: int) -> None:
    """With what is waiting for the end of the turn."""
    player, turn, waiting = state.players[seat], state.turn, int(state.seat == seat and at_task(state))
    holdings.pp, holdings.cars, holdings.upgrades = player.pp, size(player.parked), size(player.upgraded)
    holdings.tested, holdings.certifications = size(tested(player)), size(player.certified)
    holdings.banked_shifts = player.banked_shifts + turn.waiting_shifts * waiting
    holdings.books = player.books + turn.waiting_books * waiting
    holdings.vouchers = player.vouchers + turn.waiting_vouchers * waiting
    holdings.speech_tokens = player.slotted_speech + player.generic_speech
    holdings.parts, holdings.designs, holdings.training = player.stored, size(player.desk), 0
    for department in range(DEPARTMENTS):
        holdings.training += player.training[department]


@kernel
def _note_evenings(
    notes: tuple[_Diary, LearnedMind, Sequence[SeatDay]], state: State, rules: Rules, choices: Choices, action: int
) -> bool:
    """The last day waits for final scoring."""
    diary, judge, rows = notes
    if in_turn(state):
        diary.shifts_used[state.seat] = state.turn.shifts_spent
    elif state.phase == Phase.END_OF_DAY and state.day < diary.days:
        _note_day(diary, judge, rows, state, rules)
    return True


@kernel
def _note_day(diary: _Diary, judge: LearnedMind, rows: Sequence[SeatDay], state: State, rules: Rules) -> None:
    forecast = local(FORECAST)
    clear(forecast)
    if diary.judging:
        read_forecast(forecast, state, rules, judge)
    for seat in range(state.player_count):
        row, player = rows[diary.first_row + (state.day - 1) * state.player_count + seat], state.players[seat]
        row.day, row.weeks, row.meetings = state.day, state.weeks, state.meetings
        row.win_chance = forecast.chances[seat]
        row.workstation, row.shifts_used, diary.shifts_used[seat] = state.workstations[seat], diary.shifts_used[seat], 0
        _read_holdings(row.holdings, state, seat)
        row.expert_departments, row.double_upgraded = size(player.expert), player.double_upgraded
        row.awards, row.penalties, row.speeches = player.awards_taken, player.penalties, player.speeches
        for source in range(SOURCES):
            row.pp_from[source] = player.pp_from[source]
        for model in range(MODELS):
            row.cars[model] = player.cars[model]
        for part in range(PARTS):
            row.upgrades[part] = size(player.upgraded & rules.part_designs[part])
        for department in range(DEPARTMENTS):
            row.training[department] = player.training[department]


@kernel
def _note_decision(
    notes: tuple[_Minutes, Sequence[Decision]], state: State, rules: Rules, choices: Choices, action: int
) -> bool:
    minutes, rows = notes
    _follow_up(minutes, rows, state, choices.count == 1)
    if choices.count == 1:
        return True
    if minutes.written == len(rows):
        return False
    row, (verb, first, _, _) = rows[minutes.written], decode(action)
    row.wording = _circumstance(state, rules, verb, first) << 32 | action
    row.day, row.seat, row.options = state.day, state.seat, choices.count
    row.workstation = first if verb == Verb.WORKSTATION else state.workstations[state.seat]
    _read_holdings(row.before, state, state.seat)
    minutes.written, minutes.is_open, minutes.shifts_before = minutes.written + 1, True, state.turn.shifts_spent
    if not in_turn(state) or verb == Verb.END_TURN:
        minutes.shifts_before = NONE
    return True


@kernel
def _follow_up(minutes: _Minutes, rows: Sequence[Decision], state: State, is_forced: bool) -> None:
    """A decision gets the credit for forced steps that finish its task, such as parking in the only free garage."""
    if minutes.is_open:
        row = rows[minutes.written - 1]
        _read_holdings(row.after, state, row.seat)
        row.shifts_used = 0 if minutes.shifts_before == NONE else state.turn.shifts_spent - minutes.shifts_before
        minutes.is_open = is_forced and state.seat == row.seat and at_task(state) and state.phase != Phase.TURN


@kernel
def _circumstance(state: State, rules: Rules, verb: int, first: int) -> int:
    """All that `Notation.action` reads from the position to put an action into words."""
    player = state.players[state.seat]
    if verb == Verb.TRAIN or verb == Verb.GAIN_STEP:
        return int(player.training[first])
    if verb == Verb.SELECT_DESIGN or verb == Verb.STARTING_DESIGN or verb == Verb.GAIN_DESIGN:
        return design_at(state, first)
    if verb == Verb.SPEAK:
        return int(state.table.goals[first])
    if verb == Verb.CERTIFICATION_SPACE:
        return size(player.certified)
    if verb == Verb.UPGRADE_SPACE:
        return int(state.turn.model)
    if verb == Verb.FORK:
        return state.turn.car_place * MODELS + state.turn.car
    if verb == Verb.PLACE_TILE:
        return tiles_placed(state, rules) * MAX_PLAYERS + state.seat
    return int(state.seat) if verb == Verb.PARK else 0
