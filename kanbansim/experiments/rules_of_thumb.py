"""Rules of thumb that a player could keep in mind, and making a bot keep to one."""

from enum import IntEnum

from kanbansim.bots.seats import Seating, ask
from kanbansim.compiler.bits import has, members, size
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Record
from kanbansim.engine.actions import CHOICES, FIRST_STACK, Choices, Verb, decode, verb_of
from kanbansim.engine.design import design_at
from kanbansim.engine.garages import usable_garages
from kanbansim.engine.layout import STATIONS_EACH, Gain, Rules
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.sandra import is_evaluated, sandra_next_department
from kanbansim.engine.state import State
from kanbansim.rules.limits import MAX_CERTIFICATION_SPACES, MAX_COLUMNS
from kanbansim.rules.terms import NONE, Department


class Rule(IntEnum):
    NOTHING = 0
    WORKSTATION = 1  # the one in `detail`
    BOTTOM = 2
    GO_TO_CLAIM = 3
    ASSEMBLE_FOR_YOURSELF = 4
    GAIN = 5  # the `Wanted` in `detail`
    CLAIM = 6
    UPGRADE = 7
    UPGRADE_OWN_MODELS = 8
    KEEP_DOUBLE_UPGRADE = 9
    DESIGN_WITH_BONUS = 10
    DESIGN_FOR_TEST_TRACK = 11
    DESIGN_OF_OWN_MODELS = 12
    ORDER = 13
    TRAIN_WITH_SPARE_SHIFTS = 14
    TRAIN_WITH_BOOKS = 15
    TRAIN_WITH_BANK = 16
    TRAIN_FOR_SANDRA = 17
    CERTIFY = 18
    KEEP_BANK = 19
    BEST_SPEECH = 20
    NO_CHEAP_SPEECH = 21  # for fewer PP than `detail`
    BEST_NEXT_GOAL = 22
    FINAL_GOAL = 23  # it forces no action: the bot is told that the tile pays double


class Wanted(IntEnum):
    SHIFTS = 0
    BOOKS = 1
    VOUCHERS = 2
    SPEECH = 3
    PP = 4


class RuleOfThumb(Record):
    rule: int
    detail: int
    first_day: int
    last_day: int


@entry
def kept_to(thumb: RuleOfThumb, wish: int, seating: Seating, state: State, rules: Rules, choices: Choices) -> int:
    """The action that the bot wished for, or else its pick of those that suit the rule best."""
    if not thumb.first_day <= state.day <= thumb.last_day:
        return wish
    allowed, own = local(CHOICES), _merit(thumb, wish, wish, state, rules)
    allowed.count, best = 0, own
    for number in range(choices.count):
        merit = _merit(thumb, wish, choices.actions[number], state, rules)
        if merit > best:
            allowed.count, best = 0, merit
        allowed.actions[allowed.count] = choices.actions[number]
        allowed.count += merit == best
    if best == own:
        return wish
    return int(allowed.actions[0]) if allowed.count == 1 else ask(seating, state, rules, allowed)


@kernel
def _merit(thumb: RuleOfThumb, wish: int, action: int, state: State, rules: Rules) -> int:
    """The higher, the better an action suits the rule."""
    rule, player, (verb, first, second, third) = thumb.rule, state.players[state.seat], decode(action)
    is_alike, would_end = verb == verb_of(wish), verb_of(wish) == Verb.END_TURN
    trains_with_shifts = verb == Verb.TRAIN and second == 0
    if verb == Verb.WORKSTATION:
        return _workstation_merit(thumb, decode(wish)[1], first, state, rules)
    if rule == Rule.DESIGN_WITH_BONUS or rule == Rule.DESIGN_FOR_TEST_TRACK or rule == Rule.DESIGN_OF_OWN_MODELS:
        return _design_merit(rule, first, state, rules) if verb == Verb.SELECT_DESIGN and is_alike else 0
    if rule == Rule.GAIN:
        return _gain_merit(thumb.detail, action, state, rules) if is_alike else 0
    if rule == Rule.CLAIM:
        return int(verb == Verb.CLAIM)
    if rule == Rule.UPGRADE:
        return int(verb == Verb.UPGRADE and verb_of(wish) != Verb.CLAIM)
    if rule == Rule.UPGRADE_OWN_MODELS:
        return int(verb == Verb.UPGRADE and is_alike and has(player.testable, first))
    if rule == Rule.KEEP_DOUBLE_UPGRADE:
        return int(verb != Verb.UPGRADE or third == 0)
    if rule == Rule.ORDER:
        return int(verb == Verb.KANBAN_ORDER)
    if rule == Rule.TRAIN_WITH_SPARE_SHIFTS:
        return int(would_end and trains_with_shifts and state.turn.workstation_shifts >= rules.train_shifts)
    if rule == Rule.TRAIN_WITH_BOOKS:
        return int(would_end and verb == Verb.TRAIN and second == 1)
    if rule == Rule.TRAIN_WITH_BANK:
        return int(would_end and trains_with_shifts)
    if rule == Rule.TRAIN_FOR_SANDRA:
        is_next = verb == Verb.TRAIN and first == sandra_next_department(state, rules)
        return int(
            is_next and is_evaluated(state, rules, state.seat, first, player.training[first]) != rules.sandra.nice
        )
    if rule == Rule.CERTIFY:
        return int(verb == Verb.TRAIN and player.training[first] + 1 == rules.certified_step)
    if rule == Rule.KEEP_BANK:
        spends = trains_with_shifts or verb == Verb.SELECT_DESIGN or verb == Verb.COLLECT or verb == Verb.PROVIDE
        return int(not spends or state.turn.workstation_shifts > 0)
    if rule == Rule.BEST_SPEECH:
        return _speech_pp(action, state, rules) if _speech_pp(wish, state, rules) != NONE else 0
    if rule == Rule.NO_CHEAP_SPEECH:
        return int(not NONE < _speech_pp(action, state, rules) < thumb.detail)
    if rule == Rule.BEST_NEXT_GOAL and verb == Verb.NEXT_GOAL:
        return _goal_pp(first, 0, state, rules)
    return 0


@kernel
def _workstation_merit(thumb: RuleOfThumb, wish: int, workstation: int, state: State, rules: Rules) -> int:
    player, department = state.players[state.seat], workstation // STATIONS_EACH
    if thumb.rule == Rule.WORKSTATION:
        return int(workstation == thumb.detail)
    if thumb.rule == Rule.BOTTOM:
        return int(department == wish // STATIONS_EACH and workstation % STATIONS_EACH == 1)
    if thumb.rule == Rule.GO_TO_CLAIM:
        can_claim = player.desk & _for_test_track(state, rules) != 0 and usable_garages(player, rules) != 0
        return int(can_claim and department == Department.RND)
    if thumb.rule == Rule.ASSEMBLE_FOR_YOURSELF:
        about_to_roll_out = 0
        for plate in members(rules.last_plates):
            about_to_roll_out |= 0 if state.conveyor[plate] == NONE else rules.model_designs[state.conveyor[plate]]
        return int(department != Department.ASSEMBLY or player.desk & about_to_roll_out != 0)
    return 0


@kernel
def _for_test_track(state: State, rules: Rules) -> int:
    """The designs that would claim a car there."""
    designs = 0
    for place in range(state.queue_length):
        designs |= 0 if state.queue[place] == NONE else rules.model_designs[state.queue[place]]
    return designs


@kernel
def _design_merit(rule: int, place: int, state: State, rules: Rules) -> int:
    player, design = state.players[state.seat], design_at(state, place)
    if rule == Rule.DESIGN_WITH_BONUS and place < FIRST_STACK:
        gain = rules.column_gains[place % MAX_COLUMNS]
        return int(gain.pp + gain.shifts + gain.books + gain.vouchers + gain.speech > 0)
    if rule == Rule.DESIGN_FOR_TEST_TRACK:
        lacks_one = player.desk & rules.model_designs[rules.design_model[design]] == 0
        return int(lacks_one and has(_for_test_track(state, rules), design))
    return int(rule == Rule.DESIGN_OF_OWN_MODELS and has(player.testable & rules.designs_with_parts, design))


@kernel
def _gain_merit(wanted: int, action: int, state: State, rules: Rules) -> int:
    verb, first, second, _ = decode(action)
    if verb == Verb.CERTIFICATION_SPACE:
        section = size(state.players[state.seat].certified)
        return _amount(rules.certification_spaces[section * MAX_CERTIFICATION_SPACES + first], wanted)
    if verb == Verb.TAKE_AWARD:
        return _amount(rules.award_gains[first], wanted)
    if verb == Verb.PARK:
        return _amount(rules.garage_sets[state.seat].tiles[second], wanted)
    if verb == Verb.UPGRADE_SPACE:
        return _amount(rules.models[state.turn.model].upgrade_spaces[first], wanted)
    return 0


@kernel
def _amount(gain: Gain, wanted: int) -> int:
    return max(0, (gain.shifts, gain.books, gain.vouchers, gain.speech, gain.pp)[wanted])


@kernel
def _speech_pp(action: int, state: State, rules: Rules) -> int:
    """NONE unless it is a speech."""
    verb, first, second, _ = decode(action)
    if verb == Verb.SPEAK:
        return _goal_pp(state.table.goals[first], size(state.table.speakers[first]), state, rules)
    return _goal_pp(first, 0, state, rules) if verb == Verb.PLAY_GOAL and second == 1 else NONE


@kernel
def _goal_pp(card: int, speakers: int, state: State, rules: Rules) -> int:
    goal = rules.goals[card]
    return max(0, goal.pp * min(goal.multipliers[speakers], speaker_count(state.players[state.seat], rules, goal)))
