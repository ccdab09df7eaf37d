"""The answer to “Are the seats fair?”"""

from kanbansim.measures.evidence import Evidence, RunEvidence
from kanbansim.measures.seat_verdict import Outcome, SeatVerdict, advise_on_seats, judge_seats, present_bonus
from kanbansim.measures.seats import of_seat
from kanbansim.reports.answer_bars import Bar, Sketch
from kanbansim.reports.balance.next_steps import MAY_BE_SMALL, while_unsettled
from kanbansim.reports.finding import Figure, Finding, in_words
from kanbansim.reports.wording import sentence
from kanbansim.rules.phrases import listing
from kanbansim.stats.table import phrase, rounded_up


def seat_answer(evidence: RunEvidence) -> Finding:
    judged, count = judge_seats(evidence, evidence.margins), evidence.players
    seat, par = judged.worst_seat, judged.par
    share, level = judged.figures[seat], evidence.margins.around(par, "win_share")
    bars = [Bar(f"Seat {each}", own, f"{own.value:.1%}", judged.verdicts[each]) for each, own in judged.figures.items()]
    claim = f"seat {seat} is {in_words(share, level, 'behind', 'about level', 'ahead')}"
    return Finding(
        "seats",
        _seat_sentence(evidence, judged) + confounding(evidence),
        judged.verdict,
        Figure(share, count, level, lambda other: of_seat(other, seat)["win_share"], claim),
        question="Are the seats fair?",
        next=_next_step(evidence, judged),
        sketch=Sketch("Each seat's share of the wins", bars, count, (par, "fair"), base=par),
    )


def confounding(evidence: RunEvidence) -> str:
    """A warning to append, if some bot never sat in some seat."""
    rotated = all(len(evidence.tallies.seats.numbers("seat", bot=bot)) == evidence.players for bot in evidence.bots)
    return "" if rotated else " The bots did not play every seat, so a seat's effect cannot be told from its bot's."


def for_whom(evidence: Evidence) -> str:
    """Whose seats they are, if they are not a mixed panel's."""
    if evidence.is_panel:
        return "among copies of one bot"
    return f"for the {listing(evidence.bots)} bot{'s' * (len(evidence.bots) > 1)}"


def _seat_sentence(evidence: RunEvidence, judged: SeatVerdict) -> str:
    seat, par = judged.worst_seat, judged.par
    share = judged.figures[seat]
    is_off = (
        f"seat {seat} is {'ahead' if share.value > par else 'behind'}: it wins {phrase(share, evidence.players)} of "
        f"its games, where {par * 100:.3g}% is fair"
    )
    ruled_out = f"an edge of over {rounded_up(judged.most_gap * 100)} points is ruled out"
    leaning = f"seat {seat} wins {'most' if share.value > par else 'least'}, at {phrase(share, evidence.players)}"
    unsettled = f"no seat is measurably ahead or behind: {leaning}, and {ruled_out}."
    words = {
        "unbalanced": f"{is_off}.",
        "inconclusive": f"{is_off}, {MAY_BE_SMALL}" if judged.is_surely_off(seat) else unsettled,
        "balanced": f"the seats are level: {ruled_out}.",
    }[judged.verdict]
    return sentence(words if evidence.is_mixed_panel else f"{for_whom(evidence)}, {words}")


def _next_step(evidence: RunEvidence, judged: SeatVerdict) -> str:
    margins = evidence.margins
    if not evidence.is_mixed_panel:
        again = "A new run of `balance`" if evidence.is_panel else "`--bots panel`"
        return f"Change nothing on this alone, since it turns on how a bot opens. {again} judges the game."
    if judged.verdict == "balanced":
        return "No change is needed."
    if judged.verdict == "inconclusive":
        return while_unsettled(judged.figures[judged.worst_seat], judged.most_gap / margins.win_share)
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
