"""A play-by-play in the game's words."""

from collections.abc import Iterator, Sequence

from kanbansim.compiler.bits import members, size
from kanbansim.engine.actions import Verb, verb_of
from kanbansim.engine.counts import tested
from kanbansim.engine.phases import colleague_acts, in_turn
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.state import SANDRA, Phase, State
from kanbansim.notation.actions import Notation, workstation_phrase
from kanbansim.notation.colleagues import colleague_lines
from kanbansim.notation.costs_and_gains import costs_and_gains
from kanbansim.notation.position import position
from kanbansim.notation.quick import quick
from kanbansim.notation.steps import Step
from kanbansim.notation.summary import face_up_awards
from kanbansim.rules.confidence import SOLO_SOURCE
from kanbansim.rules.forms import Achievement
from kanbansim.rules.phrases import (
    GAIN_NOUNS,
    achievement_phrase,
    amount,
    count_phrase,
    effect_phrase,
    gain_phrase,
    listing,
    pay_phrase,
)
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, SOURCE_NAMES, Department, Source, title

_SPEAKING = (Phase.MEETING, Phase.COLLEAGUE_SPEAKS)
_NOUNS = {"workstation_shifts": "shift"} | {
    name: GAIN_NOUNS[name] for name in ("pp", "shifts", "books", "vouchers", "speech")
}
_SANDRAS_TASKS = (
    "moves the Pace Car",
    "empties the assembly spaces",
    "cuts back the warehouses",
    "clears the oldest designs",
    "ends the week",
)


def narrate(steps: Sequence[Step], notation: Notation, bot_names: Sequence[str]) -> Iterator[str]:
    yield from setup_lines(steps[0].before, notation, bot_names)
    for step in steps:
        yield from lines_of(step, notation)
    yield from result_lines(steps[-1].after, notation, bot_names)


def lines_of(step: Step, notation: Notation, seat: int | None = None) -> Iterator[str]:
    yield from deed_lines(step, notation, seat)
    yield from heading_lines(step, notation)


def deed_lines(step: Step, notation: Notation, seat: int | None = None) -> Iterator[str]:
    """Told to a seat, they keep their one secret: a rival's pick for the next meeting."""
    before, after = quick(step.before), quick(step.after)
    if before.phase == Phase.SANDRA_MOVES:
        beside = " (beside it, as the department is full)" if after.sandra_beside else ""
        yield f"  Sandra: go to {workstation_phrase(after.workstations[SANDRA])}{beside}"
    elif before.phase == Phase.SANDRA_WORKS:
        yield from _sandra(step, notation)
    elif colleague_acts(before):
        yield from colleague_lines(step, notation)
    elif before.phase == Phase.FINAL_SCORING:
        yield from _final_scoring(step, notation)
    elif step.taken == Verb.END_TURN:
        yield from _end_of_turn(step, notation)
    elif step.taken != Verb.PROCEED:
        speaker = "  " if in_turn(before) else f"Seat {before.seat + 1}: "
        events = [*_costs_and_gains(step, notation), *events_of(step)]
        is_secret = verb_of(step.taken) == Verb.NEXT_GOAL and seat not in (None, before.seat + 1)
        deed = "pick a goal for the next meeting" if is_secret else notation.action(before, step.taken)
        yield f"  {speaker}{deed}{': ' if events else ''}{'; '.join(events)}"
    yield from _effects_fired(step, notation)
    if after.meeting_due and not before.meeting_due:
        yield "    a meeting is due"


def _effects_fired(step: Step, notation: Notation) -> Iterator[str]:
    for number, name in enumerate(notation.effects):
        gain = gain_phrase(notation.rule_set.effects[name].gain)
        given = step.after.effects.given[:, number] - step.before.effects.given[:, number]
        for seat, times in enumerate(given.tolist()):
            if times:
                yield f"    {title(name)}, for seat {seat + 1}: {gain}{f', {times} times' * (times > 1)}"


def setup_lines(state: State, notation: Notation, bot_names: Sequence[str]) -> Iterator[str]:
    rule_set, board = notation.rule_set, position(state, notation)
    yield "Players: " + ", ".join(f"seat {seat} {name}" for seat, name in enumerate(bot_names, 1))
    yield f"Final Goal {board['final_goal']}:"
    for achievement in rule_set.final_goals[board["final_goal"]].achievements:
        yield f"  {achievement_phrase(achievement)}, for {pay_phrase(achievement)}"
    groups = rule_set.factory_goals.groups
    factory_goals = [f"{tile['number']} {count_phrase(groups[tile['group']])}" for tile in board["factory_goals"]]
    yield f"Factory Goals: {', '.join(factory_goals) or 'none'}"
    yield f"Meeting room: {_table(state, notation)}"
    yield f"Demand: {', '.join(title(tile['model']) for tile in board['assembly']['demand']) or 'none'}"
    yield f"Recycling: {', '.join(map(title, board['recycling'])) or 'empty'}"
    if notation.rules.awards_face_up:
        yield f"Awards, face up: {face_up_awards(board)}"
    for name in notation.effects:
        yield f"{title(name)}: {effect_phrase(rule_set.effects[name])}"
    if held := [f"seat {each['seat']} {title(name)}" for each in board["players"] for name in each["powers"]]:
        yield f"Powers: {', '.join(held)}"
    if state.day:
        yield from ("", f"From a position on day {state.day}")
        return
    if board["sandra"] != "desk":
        yield f"Sandra starts in {workstation_phrase(state.workstations[SANDRA])}"
    yield ""
    yield "Orientation"


def _table(state: State, notation: Notation) -> str:
    return ", ".join(map(notation.goal_phrase, state.table.goals[: state.table.count])) or "empty"


def heading_lines(step: Step, notation: Notation) -> Iterator[str]:
    """The heading of the day, the meeting or the turn that this step leads to, if any."""
    before, after = step.before, step.after
    if after.day > before.day:
        scores = ", ".join(str(after.players[seat].pp) for seat in range(after.player_count))
        done = f"{amount(after.weeks, 'week')} and {amount(after.meetings, 'meeting')}"
        yield ""
        yield f"Day {after.day} (PP {scores}; {done} done)"
    if after.phase in _SPEAKING and before.phase not in _SPEAKING:
        yield f"  Meeting {after.meetings + 1}, on {_table(after, notation)}"
    elif after.phase == Phase.TURN and (step.taken == Verb.END_TURN or not in_turn(before)):
        banked = after.players[after.seat].banked_shifts
        shifts = f"{amount(after.turn.workstation_shifts, 'shift')}, {banked} banked"
        yield f"  Seat {after.seat + 1} works in {workstation_phrase(after.workstations[after.seat])} ({shifts})"


def _costs_and_gains(step: Step, notation: Notation) -> Iterator[str]:
    """Parts, designs and steps are left out, since the action's own name gives them."""
    for verb, numbers in zip(("costs", "gains"), costs_and_gains(step, notation.rules), strict=True):
        told = [amount(number, _NOUNS[name]) for name, number in numbers.items() if name in _NOUNS and number > 0]
        if told:
            yield f"{verb} {listing(told)}"
        if numbers.get("pp", 0) < 0:
            yield f"loses {-numbers['pp']} PP"


def events_of(step: Step) -> Iterator[str]:
    before, after, seat = quick(step.before), quick(step.after), step.before.seat
    was, now = before.players[seat], after.players[seat]
    if now.certified != was.certified:
        yield "now certified"
    if now.expert != was.expert:
        yield "now an Expert"
    if now.factory_goals != was.factory_goals:
        yield "reaches a Factory Goal"
    if now.rolled_out.sum() > was.rolled_out.sum():
        yield f"a car rolls out ({title(MODEL_NAMES[after.queue[after.queue_length - 1]])})"


def _end_of_turn(step: Step, notation: Notation) -> Iterator[str]:
    before, seat = step.before, step.before.seat
    if happened := [*_costs_and_gains(step, notation), *events_of(step)]:
        yield f"    {'; '.join(happened)}"
    lost = before.players[seat].banked_shifts + before.turn.waiting_shifts - notation.rules.bank_limit
    if lost > 0:
        yield f"    loses {amount(int(lost), 'Banked Shift')}, as the bank is full"
    if before.turn.claims:
        yield f"    the Pace Car moves {before.turn.claims * notation.rules.pace_per_claim}"


def _changes(step: Step, source: Source) -> list[str]:
    changes = [
        step.after.players[seat].pp_from[source] - step.before.players[seat].pp_from[source]
        for seat in range(step.before.player_count)
    ]
    return [f"seat {seat} {change:+} PP" for seat, change in enumerate(changes, 1) if change]


def _sandra(step: Step, notation: Notation) -> Iterator[str]:
    department = sandra_department(step.before)
    verdicts, weekly = (", ".join(_changes(step, source)) or "no PP" for source in (Source.SANDRA, Source.WEEKS))
    where, judges = title(DEPARTMENT_NAMES[department]), step.before.day >= notation.rules.sandra.first_day
    yield f"  Sandra evaluates {where}: {verdicts}" if judges else f"  Sandra judges nobody yet in {where}"
    week = f": {weekly}" if department == Department.ADMINISTRATION else ""
    yield f"    she {_SANDRAS_TASKS[department]}{week}"
    for change in _changes(step, Source.COLLEAGUES):
        yield f"    the colleagues score their week: {change}"


def _final_scoring(step: Step, notation: Notation) -> Iterator[str]:
    state = step.after
    achievements = notation.rule_set.final_goals[notation.final_goals[state.final_goal]].achievements
    yield ""
    yield f"Final scoring after day {state.day}{' (cut off)' if state.cut_off else ''}"
    for source in Source:
        if changes := _changes(step, source):
            yield f"  {title(SOURCE_NAMES[source])}: {', '.join(changes)}"
    for seat in range(state.player_count):
        ledger = state.ledger.seats[seat]
        numbers = members(ledger.achievements_scored)
        if scored := [_scored(achievements[number], ledger.achievement_pp[number]) for number in numbers]:
            yield f"  Seat {seat + 1} scores for {listing(scored)}"


def _scored(achievement: Achievement, pp: int) -> str:
    return achievement_phrase(achievement) + (f" ({pp} PP)" if achievement.pp_each else "")


def result_lines(state: State, notation: Notation, bot_names: Sequence[str]) -> Iterator[str]:
    yield ""
    if state.phase != Phase.OVER:
        yield "The game is not over yet."
        return
    yield "Result"
    if state.player_count == 1:
        solo = position(state, notation)["solo"]
        fired = f"Fired on day {state.day} ({solo['fired_after']})".replace("_", " ")
        yield f"  {fired if solo['fired_after'] else 'A win, as ' + title(solo['rank'] or 'unranked')}. {SOLO_SOURCE}"
    for seat in sorted(range(state.player_count), key=lambda seat: state.players[seat].rank):
        player = state.players[seat]
        holdings = (
            amount(size(player.parked), "car"),
            f"{amount(size(player.upgraded), 'upgrade')} ({size(tested(player))} tested)",
            amount(size(player.certified), "certification"),
        )
        rank = f"{player.rank}. " if state.player_count > 1 else ""
        yield f"  {rank}Seat {seat + 1} ({bot_names[seat]}): {player.pp} PP, with {listing(holdings)}"
