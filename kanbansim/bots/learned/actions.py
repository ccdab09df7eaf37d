"""Describing every action of a decision."""

from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned import meetings, tasks, workstations
from kanbansim.bots.learned.conveyor import LINES, Lines, trace_lines
from kanbansim.bots.learned.effects import describe_effects
from kanbansim.bots.learned.race import Race
from kanbansim.bots.learned.race_features import OUTCOMES, describe_racing
from kanbansim.bots.learned.sheet import Sheet, flag
from kanbansim.bots.learned.survey import Survey
from kanbansim.compiler.bits import bit, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.vectors import cell
from kanbansim.engine.actions import Choices, Verb, decode
from kanbansim.engine.layout import Rules
from kanbansim.engine.state import Phase, State
from kanbansim.engine.training import free_certification_spaces
from kanbansim.rules.limits import MAX_CERTIFICATION_SPACES
from kanbansim.rules.terms import Department


@kernel
def describe_actions(sheet: Sheet, survey: Survey, race: Race, state: State, rules: Rules, choices: Choices) -> None:
    lines, outcomes, sheet.count = local(LINES), local(OUTCOMES), 0
    outcomes.known = 0
    to_name = survey.in_turn and state.turn.departments == bit(Department.ADMINISTRATION)
    if survey.can_assemble or to_name or state.phase == Phase.SELECTION or state.phase == Phase.FORK:
        trace_lines(lines, state, rules)
    best = meetings.best_on_table(state, rules) if state.phase == Phase.MEETING else 0
    for number in range(choices.count):
        _describe(sheet, survey, lines, state, rules, choices.actions[number], best)
        if rules.effect_count:
            describe_effects(sheet, survey, lines, state, rules, choices.actions[number])
        if race.is_run:
            describe_racing(sheet, outcomes, race, survey, state, rules, choices.actions[number])
        sheet.ends[number] = sheet.count


@kernel
def _describe(sheet: Sheet, survey: Survey, lines: Lines, state: State, rules: Rules, action: int, best: int) -> None:
    verb, first, second, third = decode(action)
    player, tiles = state.players[state.seat], rules.garage_sets[state.seat].tiles
    if verb == Verb.END_TURN:
        flag(sheet, cell(f.END_TURN, state.turn.workstation_shifts, survey.shifts, player.books))
    elif verb == Verb.TRAIN:
        tasks.describe_step(sheet, survey, state, rules, first, tasks.BY_BOOK if second else tasks.BY_SHIFT)
    elif verb == Verb.WORKSTATION:
        workstations.describe_workstation(sheet, survey, lines, state, rules, first)
    elif verb == Verb.NAME_DEPARTMENT:
        workstations.describe_naming(sheet, survey, lines, state, rules, first)
    elif verb == Verb.SELECT_DESIGN or verb == Verb.STARTING_DESIGN or verb == Verb.GAIN_DESIGN:
        tasks.describe_design(sheet, survey, state, rules, first, verb == Verb.SELECT_DESIGN)
    elif verb == Verb.PROVIDE:
        tasks.describe_providing(sheet, survey, lines, state, rules, first, second, third)
    elif verb == Verb.FORK:
        tasks.describe_fork(sheet, survey, lines, state, rules, first)
    elif verb == Verb.RECYCLE:
        tasks.describe_swap(sheet, survey, lines, state, rules, first, second)
    elif verb == Verb.COLLECT:
        tasks.describe_collecting(sheet, survey, state, rules, first, second)
    elif verb == Verb.KANBAN_ORDER:
        tasks.describe_order(sheet, survey, state, rules, first, second)
    elif verb == Verb.UPGRADE:
        tasks.describe_upgrade(sheet, survey, state, rules, first, second, third)
    elif verb == Verb.CLAIM:
        tasks.describe_claim(sheet, survey, state, rules, first, second)
    elif verb == Verb.PARK:
        tasks.describe_parking(sheet, survey, state, rules, first, second)
    elif verb == Verb.PLACE_TILE:
        tasks.describe_gain(sheet, survey, state, rules, tiles[first])
    elif verb == Verb.FLIP_TILE:
        flag(sheet, cell(f.FLIP_TILE, survey.stage))
        tasks.describe_gain(sheet, survey, state, rules, tiles[player.garage_tiles[first]])
    elif verb == Verb.UPGRADE_SPACE:
        tasks.describe_gain(sheet, survey, state, rules, rules.models[state.turn.model].upgrade_spaces[first])
    elif verb == Verb.TAKE_AWARD:
        tasks.describe_gain(sheet, survey, state, rules, rules.award_gains[first])
    elif verb == Verb.CHOOSE_GAIN:
        tasks.describe_gain(sheet, survey, state, rules, rules.gain_options[first])
    elif verb == Verb.GAIN_STEP:
        tasks.describe_step(sheet, survey, state, rules, first, tasks.AS_GAIN)
    elif verb == Verb.CERTIFICATION_SPACE:
        _certification_space(sheet, survey, state, rules, first)
    elif verb == Verb.TAKE_VOUCHER:
        flag(sheet, cell(f.TAKE_VOUCHER, 0))
        tasks.describe_gain(sheet, survey, state, rules, rules.voucher_gain)
        tasks.spend_shifts(sheet, survey, state, rules.voucher_shifts)
    elif verb == Verb.STARTING_PART or verb == Verb.GAIN_PART:
        tasks.describe_part(sheet, survey, state, rules, first, tasks.GIVEN)
    elif verb == Verb.RESTOCK:
        tasks.describe_part(sheet, survey, state, rules, second, tasks.SWAPPED)
    elif verb == Verb.SPEAK:
        card, speakers = state.table.goals[first], state.table.speakers[first]
        meetings.describe_speech(sheet, survey, state, rules, card, speakers, False, best)
        if state.player_count == 1:
            meetings.describe_blocking(sheet, state, rules, first)
    elif verb == Verb.PLAY_GOAL:
        meetings.describe_playing(sheet, survey, state, rules, first, second, best)
    elif verb == Verb.PASS:
        flag(sheet, cell(f.PASS, player.slotted_speech - 1, (best + 1) // 2, survey.stage))
    elif verb == Verb.NEXT_GOAL:
        meetings.describe_picking(sheet, state, rules, first)
    else:
        raise AssertionError("an action that the learned bot does not know")


@kernel
def _certification_space(sheet: Sheet, survey: Survey, state: State, rules: Rules, space: int) -> None:
    section = size(state.players[state.seat].certified)
    if section == 0:
        flag(sheet, cell(f.STARTING_SPACE, state.player_count - 1, state.seat, space))
    taken = ~free_certification_spaces(state, rules, section) & bit(rules.certification_space_counts[section]) - 1
    flag(sheet, cell(f.CERTIFICATION_SPACE, section, space, taken >> space == 0))
    gain = rules.certification_spaces[section * MAX_CERTIFICATION_SPACES + space]
    tasks.describe_gain(sheet, survey, state, rules, gain)
