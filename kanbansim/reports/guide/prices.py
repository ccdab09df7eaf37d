"""The price list: what one more of each thing is worth, on each day."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kanbansim.experiments.prices import CHECK, GIFTS, PRICES
from kanbansim.reports.figures import Chart, curves
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import GuideEvidence, shown_by_experiment
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.wording import sentence
from kanbansim.rules.forms import Gain
from kanbansim.rules.phrases import amount, gain_phrase, listing
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import GAIN_NAMES
from kanbansim.stats.estimates import Estimate, is_above, is_below
from kanbansim.stats.sums import Keys
from kanbansim.stats.table import Row, Table, number, phrase

TOPIC = Topic[GuideEvidence]("prices", "What everything is worth", place=10)
_ITEMS = [item for item in GIFTS if item != CHECK]
NO_DIFFERENCE = "no measurable difference"
_RARE_DAY = 0.05  # of the games: a day that fewer reach has no row of its own


class _Stage(NamedTuple):
    words: str
    prices: dict[str, Estimate]  # by item


def _stages(evidence: GuideEvidence) -> dict[str, _Stage]:
    """Thirds of a usual game. A game's last day is apart, since nothing can be spent after it."""
    sums, third = evidence.sums(PRICES), evidence.third
    days = sums.numbers("day", is_last_day=False)
    spans: dict[str, tuple[str, dict[str, Keys]]] = {
        "early": (f"days 1 to {third}", {"day": [day for day in days if day <= third]}),
        "middle": (f"days {third + 1} to {2 * third}", {"day": [day for day in days if third < day <= 2 * third]}),
        "late": (f"day {2 * third + 1} on", {"day": [day for day in days if day > 2 * third]}),
        "last_day": ("the last day", {"day": sums.numbers("day"), "is_last_day": True}),
    }
    stages = {}
    for name, (words, keys) in spans.items():
        where = {"is_last_day": False} | keys
        if where["day"] and sums.names("item", **where):
            stages[name] = _Stage(words, {item: sums.mean("pp", "lead", item=item, **where) for item in GIFTS})
    return stages


class _Cost(NamedTuple):
    shifts: int | None  # of the task that gives it, if one does
    how: str


def _costs(evidence: GuideEvidence) -> dict[str, _Cost]:
    rules = evidence.rule_set
    logistics, costs = rules.logistics, dict.fromkeys(GIFTS, _Cost(None, "only as a bonus"))
    for shifts, gain, how in (
        (logistics.order_shifts, logistics.order_gain, "with a Kanban order"),
        (logistics.voucher_shifts, logistics.voucher_gain, "in Logistics, once certified"),
    ):
        for item in _ITEMS:
            if any(getattr(GIFTS[item].gain, name) and getattr(gain, name) > 0 for name in GAIN_NAMES):
                costs[item] = _Cost(shifts, f"{how}, once a turn")
    return costs | {
        "part": _Cost(logistics.collect_shifts, "for a whole warehouse"),
        "design": _Cost(rules.design.shifts, "in Design"),
        "training": _Cost(rules.training.shifts, f"or {amount(rules.training.books, 'Book')}"),
        CHECK: _Cost(None, ""),
    }


@TOPIC.section(
    hidden=("item",), printed=("name", "shifts", "early_pp", "middle_pp", "late_pp", "last_day_pp"), basis="experiment"
)
def prices_by_stage(evidence: GuideEvidence) -> Table:
    stages, costs = _stages(evidence), _costs(evidence)
    rows: list[Row] = [
        {
            "item": item,
            "name": "5 PP, as a check" if item == CHECK else sentence(gift.noun),
            **costs[item]._asdict(),
            **{f"{name}_pp": stage.prices[item] for name, stage in stages.items()},
        }
        for item, gift in (GIFTS.items() if stages else ())
    ]
    note = (
        f"The PP that one more adds to {evidence.result}. It was given in a copy of the game as the player's turn "
        "ended, and the bot chose which part, design or track. A player who had no room for it went without. "
        "A thing is worth a task only if it beats the shifts that it costs, each at about the price of a Banked Shift."
    )
    headings = {"name": "One more", "shifts": "Costs, shifts", "how": "How"} | {
        f"{name}_pp": sentence(stage.words) for name, stage in stages.items()
    }
    return Table("The price list", note, rows, headings=headings)


def _chart(table: Table) -> Chart:
    rows = {sentence(GIFTS[item].noun): [row for row in table.rows if row["item"] == item] for item in _ITEMS}
    lines = {noun: ([row["day"] for row in own], table, own) for noun, own in rows.items() if own}
    return curves(lines, "value_pp", ("The day on which you get it", "Worth, in PP"), target=0)


def _in_two(evidence: GuideEvidence, table: Table) -> Iterator[Table]:
    """One chart of them all would be a tangle."""
    for items in (_ITEMS[:4], _ITEMS[4:]):
        rows = [row for row in table.rows if row["item"] in items]
        yield replace(table, title=f"{table.title}: {_nouns(items)}", rows=rows)


@TOPIC.section(_chart, shown=Shown.FOLDED, split=_in_two, basis="experiment")
def prices(evidence: GuideEvidence) -> Table:
    sums = evidence.sums(PRICES)
    reached = {day: sums.totals("rows", day=day).sum() for day in sums.numbers("day")}
    rows: list[Row] = [
        {
            "item": item,
            "day": day,
            "value_pp": sums.mean("pp", "lead", item=item, day=day),
            "win_share": sums.mean("win_share", "win", item=item, day=day) + 0.0,
        }
        for item in GIFTS
        for day in reached
        if reached[day] >= _RARE_DAY * max(reached.values())
    ]
    note = "Games differ in length, so a late day is the last one of some games and not of others."
    return Table("Prices day by day", note, rows, signed=("win_share",))


def _nouns(items: list[str], conjunction: str = "and") -> str:
    return listing((f"a {GIFTS[item].noun}" for item in items), conjunction)


@TOPIC.findings
def _ranking(evidence: GuideEvidence) -> Iterator[Finding]:
    """It puts a thing only above those that it measurably beats."""
    pairs, costs = math.comb(len(_ITEMS), 2), _costs(evidence)
    for name, (words, prices) in _stages(evidence).items():
        top, *others = sorted(_ITEMS, key=lambda item: -prices[item].value)
        beaten = [item for item in others if is_above(prices[top] - prices[item], 0, pairs)]
        when, noun = f"{'From' if name == 'late' else 'On'} {words}", GIFTS[top].noun
        lead = f"{when}, no free gift measurably beats the rest. A {noun}"
        if beaten:
            lead = (
                f"{when}, a free {noun} beats {'any other one thing' if beaten == others else _nouns(beaten, 'or')}. It"
            )
        each = listing(f"a {GIFTS[item].noun} {number(prices[item].value)}" for item in others)
        bought = listing(
            f"{shifts} for a {GIFTS[item].noun}" for item in _ITEMS if (shifts := costs[item].shifts) is not None
        )
        text = f"{lead} is worth {phrase(prices[top])}, {each}. As tasks, they cost these shifts: {bought}."
        yield shown_by_experiment(sentence(words), text, name == "early")


@TOPIC.findings
def _spending(evidence: GuideEvidence) -> Iterator[Finding]:
    stages = _stages(evidence)
    if "early" not in stages or "last_day" not in stages:
        return
    early, last = stages["early"].prices, stages["last_day"].prices
    fading = [item for item in _ITEMS if is_above(early[item] - last[item], 0.5, len(_ITEMS))]
    if fading:
        text = f"The worth of {_nouns(fading)} falls as the game goes on."
        lasting = [item for item in _ITEMS if is_below(early[item] - last[item], early[item].value / 3, len(_ITEMS))]
        if lasting:
            text += f" That of {_nouns(lasting)} mostly lasts to the end."
        yield shown_by_experiment("Timing", text)
    if worthless := [item for item in _ITEMS if is_below(last[item], 0.5, len(_ITEMS))]:
        text = f"On the last day, {_nouns(worthless, 'or')} that you cannot use at once is worth under half a PP."
        yield shown_by_experiment("The last day", text)


def _best_awards(evidence: GuideEvidence) -> Iterator[tuple[str, str]]:
    """Only if the price list covers every Award: each is one of its things, or plain PP."""
    gains = {gain_phrase(each.gain): each.gain for each in in_box(evidence.rule_set.awards).values() if each.tiles}
    items = {words: item for words, gain in gains.items() for item in _ITEMS if GIFTS[item].gain == gain}
    if len(gains) < 2 or any(words not in items and gain != Gain(pp=gain.pp) for words, gain in gains.items()):
        return
    for words, prices in _stages(evidence).values():
        worths = {each: prices[items[each]] if each in items else prices[CHECK] * 0 + gains[each].pp for each in gains}
        ranked = sorted(worths, key=lambda each: -worths[each].value)
        advice = best_of({each: worths[each] for each in ranked})
        if advice != NO_DIFFERENCE:
            yield words, advice


@TOPIC.findings
def _awards(evidence: GuideEvidence) -> Iterator[Finding]:
    for words, advice in _best_awards(evidence):
        yield shown_by_experiment(f"Awards, {words}", f"Among Awards ({words}), the best by these prices is {advice}.")


def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    return (shown_by_experiment(f"Awards, {words}", f"{advice}.") for words, advice in _best_awards(evidence))


@TOPIC.findings
def _check(evidence: GuideEvidence) -> Iterator[Finding]:
    price = evidence.sums(PRICES).mean("pp", "lead", item=CHECK)
    if price.count:
        yield shown_by_experiment("A check", f"As a check on the method, a gift of 5 PP is priced at {phrase(price)}.")


def best_of(worths: dict[str, Estimate]) -> str:
    """The options that no other measurably beats."""
    gaps = {(one, other): worths[one] - worths[other] for one, other in itertools.permutations(worths, 2)}
    tests = math.comb(len(worths), 2)
    wins = {pair: gap.value for pair, gap in gaps.items() if is_above(gap, 0, tests)}
    beaten = {loser for _, loser in wins}
    tied = [name for name in worths if name not in beaten]
    leads = {pair: gap for pair, gap in wins.items() if pair[0] in tied}
    if not leads:
        return NO_DIFFERENCE
    (winner, runner_up), gap = min(leads.items(), key=lambda lead: lead[1])
    among, behind = (f", with {NO_DIFFERENCE} between them", f" {winner}") if len(tied) > 1 else ("", "")
    return f"{listing(tied, 'or')}{among}; {runner_up} is {gap:.1f} PP behind{behind}"
