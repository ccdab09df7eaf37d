"""The legal actions that are worth a thought. Leaving out the pointless ones also saves most of the bot's time."""

from kanbansim.bots.learned.position import working_in
from kanbansim.compiler.bits import below, bit, has, lowest, members, size
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Bits, Long, Record
from kanbansim.engine.actions import Choices, Verb, decode
from kanbansim.engine.assembly import is_full, parts_accepted
from kanbansim.engine.gains import shifts_available
from kanbansim.engine.layout import Count, Rules
from kanbansim.engine.meeting import speaker_count
from kanbansim.engine.state import Phase, Player, State
from kanbansim.rules.terms import MODELS, PARTS, Counted, Department


class Swaps(Record):
    """The swaps in Recycling since the player's parts were last used or added to."""

    turn: Long  # which turn of which playout
    given: Bits
    taken: Bits


@kernel
def _turn_number(state: State, playout: int) -> int:
    return (playout << 8 | state.day) << 2 | state.seat


@kernel
def remember(swaps: Swaps, state: State, action: int, playout: int) -> None:
    verb, given, taken, _ = decode(action)
    turn = _turn_number(state, playout)
    if swaps.turn != turn or verb == Verb.PROVIDE or verb == Verb.UPGRADE or verb == Verb.COLLECT:
        swaps.turn, swaps.given, swaps.taken = turn, 0, 0
    if verb == Verb.RECYCLE:
        swaps.given |= bit(given)
        swaps.taken |= bit(taken)


@kernel
def shortlist(kept: Choices, state: State, rules: Rules, choices: Choices, swaps: Swaps, playout: int) -> None:
    """There is at least one."""
    player, kept.count = state.players[state.seat], 0
    to_name = state.phase == Phase.TURN and state.turn.departments == bit(Department.ADMINISTRATION)
    needed = worth_taking = worth_any = 0
    if state.phase == Phase.TURN and player.stored:
        needed, worth_taking, worth_any = _parts_worth_taking(state, rules)
    # Giving back what was just taken, or taking back what was just given, could have been one swap.
    same_turn = swaps.turn == _turn_number(state, playout)
    given, taken = swaps.given * same_turn, swaps.taken * same_turn
    for number in range(choices.count):
        action = choices.actions[number]
        verb, first, second, third = decode(action)
        keep = True
        if to_name:  # naming is free, and closes no door
            keep = verb == Verb.NAME_DEPARTMENT
        elif verb == Verb.RECYCLE:
            keep = has((worth_any if has(needed, first) else worth_taking) & ~given, second) and not has(taken, first)
        elif verb == Verb.PROVIDE and third:
            keep = second == _part_for_voucher(state, player, first)
        elif verb == Verb.SPEAK and state.player_count > 1:
            keep = speaker_count(player, rules, rules.goals[state.table.goals[first]]) > 0
        elif verb == Verb.PLAY_GOAL and second:
            keep = speaker_count(player, rules, rules.goals[first]) > 0
        kept.actions[kept.count] = action
        kept.count += keep


@kernel
def _part_for_voucher(state: State, player: Player, model: int) -> int:
    """Of those that the model takes, one that the player could not have provided from their store."""
    accepted, others = 0, 0
    for part in members(parts_accepted(state, model, state.assembly[model])):
        accepted |= int(state.part_supply[part] > 0) << part
        others |= int(player.parts[part] == 0) << part
    return lowest(accepted & others or accepted)


@kernel
def _parts_worth_taking(state: State, rules: Rules) -> tuple[int, int, int]:
    """The parts that desk designs need, those worth a spare part, and those worth even a needed one.

    A swap for later waits until the workstation's shifts are spent, since it would be the same swap then.
    """
    player, department = state.players[state.seat], working_in(state)
    needed = lacking = spare = 0
    for part in range(PARTS):
        designs = size(player.desk & rules.part_designs[part])
        needed |= int(designs >= player.parts[part]) << part
        lacking |= int(designs > player.parts[part]) << part
        spare |= int(designs < player.parts[part]) << part
    can_work, now = shifts_available(state, rules) > 0, 0
    if department == Department.RND and can_work:
        now = lacking
    elif department == Department.ASSEMBLY and can_work:
        for model in range(MODELS):
            accepted = 0 if is_full(state, rules, model) else parts_accepted(state, model, state.assembly[model])
            now |= accepted * (accepted & spare == 0)
    if state.turn.workstation_shifts > 0:
        return needed, now, now
    counted = upgraded = 0
    for place in range(state.table.count):
        counted |= _parts_counted(rules.goals[state.table.goals[place]].count)
    for card in members(player.goal_hand):
        counted |= _parts_counted(rules.goals[card].count)
    tile = rules.final_goals[state.final_goal]
    for number in range(tile.achievement_count):
        counted |= _parts_counted(tile.achievements[number].count)
    for model in range(MODELS):
        upgraded |= state.upgraded_parts[model]
    return needed, now | lacking | counted | upgraded & ~spare, now | lacking | counted


@kernel
def _parts_counted(count: Count) -> int:
    return count.parts * (count.counted == Counted.STORED_PARTS) * (count.parts != below(PARTS))
