"""A review as tables and sentences: the one source of its page, its JSON and what the terminal shows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from kanbansim.engine.state import Phase
from kanbansim.notation.actions import Notation
from kanbansim.reports.wording import number
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.terms import title
from kanbansim.stats.table import Plain, Table
from kanbansim.studies.coach.continuation import continuation
from kanbansim.studies.coach.review import RIVALS, Cost, Review, Verdict
from kanbansim.studies.coach.turning_points import Passage, passages_of, turning_points

_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_MOST_SOURCES = 3
_SOURCES = {
    "certification": "the Certification Track",
    "awards": "Awards",
    "assembly": "cars rolled out",
    "sandra": "Sandra's evaluations",
    "weeks": "ends of weeks",
    "final_goal": "the Final Goal",
    "banked_shifts": "Banked Shifts",
    "leftovers": "leftover Books, Vouchers and tokens",
    "training": "the training tracks",
    "tested": "Tested Designs",
    "colleagues": "what the colleagues score",
    RIVALS: "the change in the rivals' scores",
}

Record = dict[str, Plain]


class Chances(NamedTuple):
    """What the graph shows."""

    days: list[float]  # each point's day, and how far through it
    lines: dict[str, Sequence[float]]  # by player
    reviewed: Sequence[int]  # seats
    turning_points: list[tuple[float, float]]


def with_interval(value: float, low: float, high: float, unit: str = "", digits: int = 1) -> str:
    return f"{number(value, digits=digits)}{unit} ({number(low, digits=digits)} to {number(high, digits=digits)})"


class ReviewTables:
    def __init__(self, review: Review, names: Sequence[str] = ()) -> None:
        """`names` are the players', by seat."""
        self.review, self.names, self.match = review, names, review.analyser.match
        self.notation = Notation(self.match.rule_set, self.match.rules)
        self.passages = passages_of(review.steps, self.match.rules)
        self.turning_points = turning_points(self.passages, review.seats)

    def who(self, seat: int) -> str:
        return f"Seat {seat} ({self.names[seat - 1]})" if self.names else f"Seat {seat}"

    @property
    def is_over(self) -> bool:
        return bool(self.review.steps[-1].after.phase == Phase.OVER)

    @cached_property
    def tables(self) -> dict[str, Table]:
        review = self.review
        chances: list[Record] = [
            {"day": passage.day, "after": passage.name, "seat": seat, "win_chance": chance}
            for passage in self.passages
            for seat, chance in enumerate(passage.after, 1)
        ]
        return {
            "players": Table("Each player's loss", "", [self._player(seat) for seat in review.seats]),
            "mistakes": Table("Mistakes, the largest first", "", self.mistakes),
            "decisions": Table("Every decision", "", [self._decision(each) for each in review.verdicts]),
            "turning_points": Table("Turning points", "", [self._turning_point(each) for each in self.turning_points]),
            "win_chances": Table("Win chances", "", chances),
        }

    @property
    def document(self) -> dict[str, Any]:
        about = {"rules": self.match.rule_set.name, "over": self.is_over, **self.review.analyser.settings}
        return about | {"notes": self.notes} | {name: table.records for name, table in self.tables.items()}

    def _player(self, seat: int) -> Record:
        review = self.review
        marks = [each.mark for each in review.verdicts if each.seat == seat]
        return {
            "seat": seat,
            "player": self.names[seat - 1] if self.names else None,
            "pp": int(review.steps[-1].after.players[seat - 1].pp),
            "turns": review.turns(seat),
            "decisions": len(marks),
            **dict(zip(("loss_a_turn", "low", "high"), review.loss_a_turn(seat), strict=True)),
            **{plural: marks.count(mark) for mark, plural in _PLURALS.items()},
        }

    def _decision(self, verdict: Verdict) -> Record:
        step, cost = verdict.step, verdict.cost
        pp = (cost.pp.value, *cost.interval) if cost else (0.0,) * 3
        win = (cost.win.value, *cost.win.interval()) if cost else (0.0,) * 3
        return {
            "decision": verdict.decision,
            "day": int(step.before.day),
            "seat": verdict.seat,
            "action": self.notation.action(step.before, step.taken).name,
            "best": self.notation.action(step.before, cost.best if cost else step.taken).name,
            **dict(zip(("loss_pp", "low", "high", "loss_win", "loss_win_low", "loss_win_high"), pp + win, strict=True)),
            "n": cost.pp.count if cost else 0,
            "mark": verdict.mark,
        }

    @cached_property
    def mistakes(self) -> list[Record]:
        return [
            self._decision(verdict)
            | {
                "then": "; ".join(continuation(self.review.analyser, self.notation, verdict.step.before, cost.best)),
                "gain_from": _gain_from(cost),
            }
            for verdict in self.review.mistakes
            if (cost := verdict.cost)
        ]

    def _turning_point(self, passage: Passage) -> Record:
        seat = passage.most_moved(self.review.seats)
        chances = {"before": passage.before[seat - 1], "after": passage.after[seat - 1]}
        return {"day": passage.day, "what": passage.name, "seat": seat, **chances}

    @property
    def losses(self) -> list[str]:
        """A sentence for each player."""
        sentences = []
        for seat in self.review.seats:
            marks = [each.mark for each in self.review.mistakes if each.seat == seat]
            counts = [
                f"{marks.count(mark)} {mark if marks.count(mark) == 1 else plural}"
                for mark, plural in reversed(_PLURALS.items())
                if mark in marks
            ]
            loss, turns = with_interval(*self.review.loss_a_turn(seat), " PP a turn"), self.review.turns(seat)
            made = f"made {listing(counts)}" if counts else "made no move that is surely worse than another"
            sentences.append(f"{self.who(seat)} {made}, and lost {loss} in {amount(turns, 'turn')}.")
            if self.review.loss_a_turn(seat)[0] < 0:
                sentences[-1] += " That is below 0, as the other moves that were tried did worse on the whole."
        return sentences

    @property
    def notes(self) -> list[str]:
        unfinished = [] if self.is_over else ["The game is not over, so this is a review of its moves so far."]
        return [*unfinished, *self.review.analyser.notes]

    @property
    def chances(self) -> Chances:
        passages, seats = self.passages, self.review.seats
        in_day, so_far, days = Counter(each.day for each in passages), Counter[int](), [float(passages[0].day)]
        for passage in passages:
            so_far[passage.day] += 1
            days.append(passage.day + so_far[passage.day] / in_day[passage.day])
        by_seat = zip(passages[0].before, *(each.after for each in passages), strict=True)
        points = [
            (day, passage.after[passage.most_moved(seats) - 1])
            for day, passage in zip(days[1:], passages, strict=True)
            if any(passage is point for point in self.turning_points)
        ]
        lines: dict[str, Sequence[float]] = {self.who(seat): chances for seat, chances in enumerate(by_seat, 1)}
        return Chances(days, lines, seats, points)


def cost_phrase(row: Mapping[str, Any]) -> str:
    """Of a row of the decisions."""
    pp = with_interval(row["loss_pp"], row["low"], row["high"], " PP")
    win, low, high = (100 * row[name] for name in ("loss_win", "loss_win_low", "loss_win_high"))
    return f"{pp} and {with_interval(win, low, high, ' points of win chance', 0)}"


def in_brief(mistakes: Table) -> Table:
    """For a notebook."""
    shown = ("decision", "day", "seat", "mark", "action", "best")
    rows = [{name: row[name] for name in shown} | {"cost": cost_phrase(row)} for row in mistakes.records]
    return Table(mistakes.title, "", rows, headings={"action": "Played", "best": "Better"})


def mistake_lines(row: Mapping[str, Any]) -> list[str]:
    """For a terminal: a heading, and then what was played, what was better and what it cost."""
    when = f"day {row['day']}" if row["day"] else "setup"
    heading = f"[{row['mark']}] Seat {row['seat']}, {when}, decision {row['decision']}"
    return [heading, f"Played: {row['action']}", f"Better: {row['best']}", f"Cost:   {cost_phrase(row)}"]


def _gain_from(cost: Cost) -> str:
    """The largest sources that are surely part of a better move's gain, or of what it gives up."""
    tests = len(cost.gains)
    sure = {name: gain.value for name, gain in cost.gains.items() if not _includes_0(gain.interval(tests))}
    largest = sorted(sorted(sure, key=lambda name: -abs(sure[name]))[:_MOST_SOURCES], key=lambda name: -sure[name])
    return "; ".join(
        f"{number(sure[name], signed=True)} PP from {_SOURCES.get(name, title(name).lower())}" for name in largest
    )


def _includes_0(interval: tuple[float, float]) -> bool:
    return interval[0] <= 0 <= interval[1]
