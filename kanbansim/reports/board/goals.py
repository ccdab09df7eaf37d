"""What everyone shares beyond the departments: the calendar, the supply and the three kinds of goal."""

from collections.abc import Sequence

from kanbansim.notation.outlook import Outlook, Progress, Visit
from kanbansim.notation.position import Data
from kanbansim.notation.summary import waiting_for
from kanbansim.reports.board.drawing import INNER, WIDTH, Box, Panel, lines, place_of, text, tip
from kanbansim.reports.board.pieces import Figure, car, figure, part, socket, stock
from kanbansim.reports.wording import sentence
from kanbansim.rules.forms import Achievement
from kanbansim.rules.phrases import achievement_phrase, amount, count_phrase, effect_phrase, pay_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import title

GOAL_HEIGHT = 48
_IN_SESSION = ("meeting", "colleague_speaks")
_LINE_HEIGHT, _LETTERS_IN_A_LINE = 13, 52


def calendar(board: Data, rules: RuleSet, outlook: Outlook | None) -> Panel:
    """With an outlook it says where Sandra goes. Without one, it says what the game waits for."""
    panel, end = Panel("Calendar"), rules.end
    panel.heading(f"Day {board['day']}" if board["day"] else "Setup", "plain", 70)
    ending = f"The game ends with one count on {end.leading_marker} and the other on {end.trailing_marker} or more"
    for left, name, number in ((82, "Weeks", board["weeks"]), (170, "Meetings", board["meetings"])):
        words = text(f"{name} {number}/{end.leading_marker}", 42, 14.5, 80, "bold")
        panel.put(Box(left, 4, 84, 20), "station", tip(ending), words, place="calendar")
    if board["meeting_due"]:
        panel.put(Box(258, 4, 96, 20), "truck", text("Meeting tonight", 48, 14.5, 92, "bold"))
    if outlook is None or not outlook.visits:
        (box,) = panel.row(1, 27)
        panel.note(box, lines(waiting_for(board), box.width, box.height, "bold left"))
        panel.caption(ending * (board["phase"] != "over"))
        return panel
    is_last = outlook.is_last_day
    visits = [visit for visit in outlook.visits if visit.is_today or not is_last]
    boxes = panel.row(2, 26, across=1)
    for box, visit in zip(boxes, visits, strict=False):
        _visit(panel, box, visit, rules, "today" if visit.is_today else "tomorrow" if board["day"] else "on day 2")
    if len(visits) < len(boxes):
        words, style = ("The game ends tonight", "big bad left") if is_last else (ending, "small left")
        panel.note(boxes[len(visits)], lines(words, INNER, 26, style))
    return panel


def _visit(panel: Panel, box: Box, visit: Visit, rules: RuleSet, when: str) -> None:
    sandra, counted = rules.sandra, count_phrase(rules.sandra.counts[visit.department])
    where = "end of week" if visit.department == "administration" else title(visit.department)
    whom = (
        f"Rewards the most trained with {sandra.nice_at_least} or more"
        if sandra.nice
        else f"Fines the least trained with {sandra.at_most} or fewer"
    )
    verdict = (
        f"you {'risk' if visit.pp < 0 else 'get'} {abs(visit.pp)} PP" if visit.pp or sandra.nice else "you are safe"
    )
    panel.note(
        box,
        figure("sandra", 10, 13),
        text(f"Sandra {when}: {where}", 25, 11, 230, "bold left"),
        text(f"{whom} {counted}", 25, 23, box.width - 27, "small left"),
        text(verdict, box.width - 2, 11, 84, f"bold right {'bad' if visit.pp < 0 else 'good'}"),
    )


def supply(board: Data) -> Panel:
    panel, left = Panel("Supply"), board["supply"]
    parts = [(title(name), part(name, 8, 9, 0.9), number) for name, number in left["parts"].items()]
    cars = [(f"{title(name)} cars", car(name, 13, 9, 0.5), number) for name, number in left["cars"].items()]
    others = [
        ("Books", stock("books", 8, 9), left["books"]),
        ("Vouchers", stock("vouchers", 8, 9), left["vouchers"]),
        ("Generic Speech tokens", stock("generic", 8, 9), left["generic_speech"]),
    ]
    panel.label("Supply", 44, 18)
    for things, indent, across in ((parts + others[:2], 18, 8), (cars + others[2:], 29, 6)):
        for box, (name, icon, number) in zip(panel.row(len(things), 18, across, left=44), things, strict=True):
            panel.note(box, tip(f"{name} in the supply"), icon, text(str(number), indent, 13, 18, "small left"))
    return panel


def goals(board: Data, rules: RuleSet, outlook: Outlook | None) -> Panel:
    panel = Panel("Goals")
    panel.heading(f"Final Goal {board['final_goal']}", "plain", 170)
    panel.note(Box(180, 4, 172, 20), text("each takes a Speech token", 170, 14, 170, "small right light"))
    for number, achievement in enumerate(rules.final_goals[board["final_goal"]].achievements):
        progress, phrase = outlook.achievements[number] if outlook else None, achievement_phrase(achievement)
        (box,) = panel.row(1, 20 if len(phrase) < 44 else 30)
        middle, room = box.height / 2 + 4, box.width - 112
        panel.put(
            box,
            "met" if progress and progress.is_met else "space",
            f'<g transform="translate(5 0)">{lines(sentence(phrase), room, box.height, "left")}</g>',
            text(_standing(achievement, progress), box.width - 78, middle, 54, "small dark") if progress else "",
            text(pay_phrase(achievement), box.width - 4, middle, 46, "bold right"),
            place="final_goal",
        )
    _factory_goals(panel, board, rules)
    _effects(panel, rules)
    return panel


def _standing(achievement: Achievement, progress: Progress) -> str:
    if progress.is_met or progress.have is None:
        return "✓ met" if progress.is_met else "not met"
    is_short = achievement.at_least and progress.have < achievement.at_least
    return f"{progress.have} of {achievement.at_least}" if is_short else f"have {progress.have}"


def _factory_goals(panel: Panel, board: Data, rules: RuleSet) -> None:
    groups = in_box(rules.factory_goals.groups)
    by_group = [[tile for tile in board["factory_goals"] if tile["group"] == name] for name in groups]
    if board["factory_goals"]:
        panel.caption("Factory Goals")
    for tiles in zip(*by_group, strict=False):
        for box, tile in zip(panel.row(len(tiles), 31), tiles, strict=True):
            asked = f"{tile['number']} {count_phrase(groups[tile['group']], tile['number'] == 1)}"
            panel.put(
                box,
                "space" if tile["tokens"] else "empty",
                tip(f"{asked}: {amount(tile['tokens'], 'Speech token')} left"),
                text(asked, 4, 12, box.width - 8, "small dark left"),
                *(stock("speech", 11 + 15 * place, 22.5, 0.85) for place in range(min(tile["tokens"], 3))),
                *(figure(seat, box.width - 10 - 14 * place, 22.5, 0.8) for place, seat in enumerate(tile["earned_by"])),
                place="factory_goals",
            )


def _effects(panel: Panel, rules: RuleSet) -> None:
    if effects := in_box(rules.effects):
        panel.caption("House rules")
    for name, effect in effects.items():
        words = f"{title(name)}: {effect_phrase(effect)}"
        (box,) = panel.row(1, 2 + _LINE_HEIGHT * (1 + len(words) // _LETTERS_IN_A_LINE))
        panel.note(box, lines(words, box.width, box.height, "small dark left"))


def meeting_room(board: Data, rules: RuleSet, outlook: Outlook | None) -> Panel:
    panel, table = Panel("Meeting room"), board["meeting"]["table"]
    panel.heading(panel.name, "plain", 150)
    in_session = board["phase"] in _IN_SESSION
    panel.note(Box(WIDTH - 160, 4, 152, 20), text("in session" * in_session, 150, 14.5, 150, "bold right light"))
    boxes = panel.row(max(len(table), rules.meeting.room), GOAL_HEIGHT, across=2 if len(table) <= 4 else 3)
    for box, entry in zip(boxes, table, strict=False):
        put_goal(panel, box, entry["goal"], rules, outlook, "room", entry["speakers"])
    for box in boxes[len(table) :]:
        panel.put(box, "empty", group="room", place="room")
    return panel


def put_goal(
    panel: Panel,
    box: Box,
    name: str,
    rules: RuleSet,
    outlook: Outlook | None,
    group: str,
    speakers: Sequence[Figure] = (),
) -> None:
    """The position says who has spoken on a goal, and not in which order, so no figure stands on one multiplier."""
    goal, low = rules.performance_goals[name], box.height - 11
    free = sorted(goal.multipliers, reverse=True)[len(speakers) :]
    marks = [figure(who, 40 + 16 * place, low, 0.85) for place, who in enumerate(speakers)]
    for place, multiplier in enumerate(free, len(speakers)):
        marks += [
            socket(40 + 16 * place, low, 0.92),
            text(f"×{multiplier}", 40 + 16 * place, low + 3.4, 14, "tiny dark"),
        ]
    count = outlook.goal_counts.get(name) if outlook else None
    room = box.width - 36 - 16 * min(3, len(goal.multipliers))
    had = "" if count is None else f"have {count}"
    panel.put(
        box,
        "card",
        tip(f"Goal {name}: {goal.pp} PP each for {count_phrase(goal)}, up to the multiplier"),
        lines(sentence(count_phrase(goal)), box.width, 26, "small dark bold", top=1),
        text(f"{goal.pp} PP", 4, low + 4, 30, "small dark bold left"),
        *marks,
        text(had, box.width - 3, low + 4, room, f"tiny right {'good bold' * bool(count)}"),
        group=group,
        place=place_of("goal", name),
    )
