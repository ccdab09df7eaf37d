"""The three questions of a report's first screen. Each gets one sentence, one small picture and what to do next."""

from collections.abc import Iterator

from kanbansim.reports.finding import ORDER, Finding, in_words, to_narrow
from kanbansim.reports.sections.awards import award_values
from kanbansim.reports.sections.seats import confounding
from kanbansim.reports.sketch import Bar, Sketch
from kanbansim.reports.wording import house_rules, sentence
from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import Estimate, Margins, side_of
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures import final_goals, gains
from kanbansim.stats.measures.seats import of_seat
from kanbansim.stats.panel import agreeing, is_mostly_disagreement
from kanbansim.stats.seat_verdict import SeatVerdict, judge_bonus, judge_seats, present_bonus, seat_bonus
from kanbansim.stats.table import estimate_in, phrase, rounded_up
from kanbansim.stats.tile_verdicts import PAY_REASONS, are_tiles_balanced, judge_tiles, pay_tolerance

_MAY_BE_SMALL = "though the gap may be too small to matter."
_SMALLER = "but this run cannot tell about a smaller one."
_NOTHING = "Nothing needs changing."
_COMPARED = "less than", "about as much as", "more than"
_TOO_WIDE = 3  # margins: a run that cannot rule out a gap of this size is no reason to leave anything alone


def _rebalance(evidence: RunEvidence) -> str:
    same_rules = ", with the same rules," if house_rules(evidence.rule_set) else ""
    return f"Run `kanbansim rebalance --out fix.toml`{same_rules} to find the smallest fix."


def _while_unsettled(estimate: Estimate, margins_ruled_out: float) -> str:
    if margins_ruled_out > _TOO_WIDE and not is_mostly_disagreement(estimate):
        return "These are too few games to tell. Run it again with a larger `--games`."
    return f"Leave them. {to_narrow(estimate)}"


def seats(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    if evidence.players == 1:
        return
    judged, other = judge_seats(evidence, margins), evidence.second_opinion
    seat, par, count = judged.worst, judged.par, evidence.players
    share, level = judged.shares[seat - 1], (par - margins.win_share, par + margins.win_share)
    bars = [
        Bar(f"Seat {number}", each, f"{each.value:.1%}", verdict)
        for number, (each, verdict) in enumerate(zip(judged.shares, judged.verdicts, strict=True), 1)
    ]
    yield Finding(
        "seats",
        _seat_sentence(evidence, judged) + confounding(evidence),
        share,
        count,
        judged.verdict,
        margins.multiples(share, par),
        claim=f"seat {seat} is {in_words(share, *level, 'behind', 'about level', 'ahead')}",
        members_agree=agreeing(share, *level),
        second_opinion=of_seat(other, seat)["win_share"] if other else None,
        rerun_measure=of_seat(evidence, seat)["win_share"].name,
        question="Are the seats fair?",
        next=_for_seats(evidence, judged, margins),
        sketch=Sketch("Each seat's share of the wins", bars, count, (par, "fair"), base=par),
    )


def _seat_sentence(evidence: RunEvidence, judged: SeatVerdict) -> str:
    seat, par = judged.worst, judged.par
    share = judged.shares[seat - 1]
    is_off = (
        f"seat {seat} is {'ahead' if share.value > par else 'behind'}: it wins {phrase(share, evidence.players)} of "
        f"its games, where {par * 100:.3g}% is fair"
    )
    ruled_out = f"an edge of over {rounded_up(judged.most_edge * 100)} points is ruled out"
    unsettled = f"no seat stands out, and {ruled_out}, {_SMALLER}"
    words = {
        "unbalanced": f"{is_off}.",
        "inconclusive": f"{is_off}, {_MAY_BE_SMALL}" if judged.calls_for_bonus else unsettled,
        "balanced": f"the seats are level: {ruled_out}.",
    }[judged.verdict]
    if evidence.is_panel:
        return sentence(words)
    return f"For the {listing(evidence.bots)} bot{'s' * (len(evidence.bots) > 1)}, {words}"


def _for_seats(evidence: RunEvidence, judged: SeatVerdict, margins: Margins) -> str:
    if not evidence.is_panel:
        return "Change nothing on this alone, since it turns on how a bot opens. `--bots panel` judges the game."
    bonus, share = seat_bonus(evidence, margins), judged.shares[judged.worst - 1]
    if bonus == (present := present_bonus(evidence)):
        return {
            "balanced": "No change is needed.",
            "inconclusive": _while_unsettled(share, judged.most_edge / margins.win_share),
            "unbalanced": "These games do not show how many PP would level them. Try a `setup.seat_bonus` of your own.",
        }[judged.verdict]
    new, old = (listing(map(str, each)) for each in (bonus, present))
    if not any(present):
        advice = f"Give the seats, in order, {new} extra PP."
    elif any(bonus):
        advice = f"Change the seats' bonuses, in order, from {old} PP to {new} PP."
    else:
        advice = f"Remove the seats' bonuses of {old} PP."
    if not (checked := judge_bonus(evidence, margins)):
        return f"{advice} That has not been tried yet, and `balance` would try it."
    least, *_, most = sorted(each.value for each in checked.shares)
    result = f"the seats then won {least:.1%} to {most:.1%}"
    if checked.verdict == "unbalanced":
        return f"{advice} That is not enough: on fresh deals {result}. Run `balance` again with it."
    return f"{advice} On fresh deals {result}, level for {checked.members_level} of {len(evidence.members)} members."


def tiles(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    answer, judged = are_tiles_balanced(evidence, margins), judge_tiles(evidence, margins)
    paid, typical, other = final_goals.payouts(evidence), final_goals.typical_tile(evidence), evidence.second_opinion
    furthest = next(
        name for name in paid if final_goals.above_typical(evidence, name)["above_typical"] is answer.estimate
    )
    bars = [
        Bar(name, pay, f"{pay.value:.1f}", "unbalanced" if any(map(judged[name].count, PAY_REASONS)) else "")
        for name, pay in sorted(paid.items(), key=lambda each: each[1].value)
    ]
    advice = {"unbalanced": _rebalance(evidence), "inconclusive": to_narrow(answer.estimate), "balanced": _NOTHING}
    line, even = (paid[typical or furthest].value, "typical"), (-pay_tolerance(margins), pay_tolerance(margins))
    yield Finding(
        "final_goals",
        answer.text,
        answer.estimate,
        answer.tests,
        answer.verdict,
        margins.multiples(answer.estimate),
        claim=f"tile {furthest} pays {in_words(answer.estimate, *even, *_COMPARED)} the typical tile",
        members_agree=agreeing(answer.estimate, *even),
        second_opinion=final_goals.above_typical(other, furthest)["above_typical"] if other else None,
        signed=True,
        question="Are the Final Goals even?",
        next=advice[answer.verdict],
        sketch=Sketch("The PP that each tile pays a player", bars, answer.tests, line),
    )


def awards(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    table, other = award_values(evidence, margins), evidence.second_opinion
    if len(table.rows) < 2:
        return
    row = min(
        table.rows, key=lambda row: (ORDER.index(str(row["verdict"])), -abs(estimate_in(row, "above_others").value))
    )
    kind, verdict, gap = str(row["award"]), str(row["verdict"]), estimate_in(row, "above_others")
    most_gap = max(abs(end) for each in table.rows for end in table.interval(each, "above_others"))
    reach = rounded_up(most_gap)
    worth = (
        f"The {kind} Award ({row['gain']}) is worth {phrase(gap if gap.value > 0 else gap * -1, table.tests)} "
        f"{'more' if gap.value > 0 else 'less'} than the others"
    )
    unsettled = (
        f"{worth}, {_MAY_BE_SMALL}"
        if side_of(gap, 0, 0, table.tests) == "outside"
        else f"No Award stands out: a gap of over {reach} PP is ruled out, {_SMALLER}"
    )
    text, advice = {
        "unbalanced": (f"{worth}.", _rebalance(evidence)),
        "inconclusive": (unsettled, _while_unsettled(gap, most_gap / margins.pp)),
        "balanced": (f"The Awards are even: none is over {reach} PP from the mean of the others.", _NOTHING),
    }[verdict]
    worths = [estimate_in(each, "value_pp") for each in table.rows]
    bars = [
        Bar(str(each["award"]), value, f"{value.value:.1f} PP", str(each["verdict"]))
        for each, value in zip(table.rows, worths, strict=True)
    ]
    mean = sum(each.value for each in worths) / len(worths)
    yield Finding(
        "awards",
        text,
        gap,
        table.tests,
        verdict,
        margins.multiples(gap),
        claim=f"the {kind} Award is worth {in_words(gap, -margins.pp, margins.pp, *_COMPARED)} the others",
        members_agree=agreeing(gap, -margins.pp, margins.pp),
        second_opinion=gains.above_others(other, kind)["above_others"] if other else None,
        signed=True,
        question="Are the Awards even?",
        next=advice,
        sketch=Sketch("The PP that each Award is worth", bars, table.tests, (mean, "mean")),
    )
