"""The three questions of a report's first screen, each with a sentence, a picture and what to do; and one tip."""

import math
from collections.abc import Iterator

from kanbansim.reports.finding import ORDER, Finding, in_words, to_narrow
from kanbansim.reports.sections.awards import award_values
from kanbansim.reports.sections.seats import assigned_spaces, confounding, for_whom
from kanbansim.reports.sketch import Bar, Sketch
from kanbansim.reports.wording import house_rules, sentence
from kanbansim.rules.phrases import listing
from kanbansim.stats.estimates import LEAST_DEALS, Estimate, Margins, side_of
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.measures import final_goals, gains
from kanbansim.stats.measures.seats import of_seat
from kanbansim.stats.panel import agreeing, is_mostly_disagreement
from kanbansim.stats.seat_verdict import Outcome, SeatVerdict, advise_on_seats, judge_seats, present_bonus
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
    leaning = f"seat {seat} wins {'most' if share.value > par else 'least'}, at {phrase(share, evidence.players)}"
    unsettled = f"no seat is measurably ahead or behind: {leaning}, and {ruled_out}."
    words = {
        "unbalanced": f"{is_off}.",
        "inconclusive": f"{is_off}, {_MAY_BE_SMALL}" if judged.surely_off[seat - 1] else unsettled,
        "balanced": f"the seats are level: {ruled_out}.",
    }[judged.verdict]
    return sentence(words if evidence.is_mixed_panel else f"{for_whom(evidence)}, {words}")


def _for_seats(evidence: RunEvidence, judged: SeatVerdict, margins: Margins) -> str:
    if not evidence.is_mixed_panel:
        again = "A new run of `balance`" if evidence.is_panel else "`--bots panel`"
        return f"Change nothing on this alone, since it turns on how a bot opens. {again} judges the game."
    if judged.verdict == "balanced":
        return "No change is needed."
    if judged.verdict == "inconclusive":
        return _while_unsettled(judged.shares[judged.worst - 1], judged.most_edge / margins.win_share)
    advice, present = advise_on_seats(evidence, evidence, margins), present_bonus(evidence)
    if not (trial := advice.trial):
        if advice.outcome == Outcome.NOT_TRIED:
            return "No starting PP have been tried yet. Run `balance --resume` with this run's options to try some."
        return "These games do not show how many PP would level them. Try a `setup.seat_bonus` of your own."
    new, old = (listing(map(str, each)) for each in (trial.bonus, present))
    fresh = f"on fresh deals the seats then won {_range(trial.fresh)}"
    outside = f"{_range(trial.outsiders_with)}, against {_range(trial.outsiders_without)} before"
    if advice.outcome == Outcome.FAILS_ON_FRESH_DEALS:
        return f"No starting PP are offered. Bonuses of {new} PP were tried, and did not help: {fresh}."
    if advice.outcome == Outcome.FAILS_FOR_OUTSIDERS:
        return (
            f"No starting PP are offered. Bonuses of {new} PP suit the panel, but did not measurably help bots outside "
            f"it, whose seats won {outside}."
        )
    if not any(present):
        change = f"Give the seats, in order, {new} extra PP."
    elif any(trial.bonus):
        change = f"Change the seats' bonuses, in order, from {old} PP to {new} PP."
    else:
        change = f"Remove the seats' bonuses of {old} PP."
    again = " That is not enough, so run `balance` again with it." * (trial.fresh.verdict == "unbalanced")
    return f"{change} {sentence(fresh)}. For bots outside the panel they won {outside}.{again}"


def _range(judged: SeatVerdict) -> str:
    least, *_, most = sorted(share.value for share in judged.shares)
    return f"{least:.1%} to {most:.1%}"


def starting_spaces(evidence: RunEvidence, margins: Margins) -> Iterator[Finding]:
    """A tip for players. Who gets a space depends on how everyone picks, so it is no verdict on the seats."""
    table = assigned_spaces(evidence, margins)
    rows = sorted(table.rows, key=lambda row: estimate_in(row, "win_share").value)
    if len(rows) < 2 or any(estimate_in(row, "win_share").deals < LEAST_DEALS for row in rows):
        return
    (worst, least), (best, most) = (
        (f"space {row['space']} ({row['gain']})", estimate_in(row, "win_share")) for row in (rows[0], rows[-1])
    )
    is_sure = side_of(most - least, 0, 0, math.comb(len(rows), 2)) == "outside"  # any two might have been the ends
    text = (
        f"A tip for players: when the starting spaces are dealt out, {best} wins {phrase(most, table.tests)} of games, "
        f"and {worst} wins {phrase(least, table.tests)}." + " That gap may be luck." * (not is_sure)
    )
    par = 1 / evidence.players
    yield Finding(
        "starting_spaces",
        text,
        most,
        table.tests,
        "measured",
        margins.multiples(most, par),
        claim=f"space {rows[-1]['space']} wins more than a fair share",
        members_agree=agreeing(most, par, par),
    )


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
