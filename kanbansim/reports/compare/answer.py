"""The answer to “Should you ship this rule?”: what it does to the game, why, and what to do."""

import math
from collections.abc import Iterator

from kanbansim.measures.tile_verdict import Reason
from kanbansim.measures.tile_wording import fault_sentence
from kanbansim.reports.answer_bars import Bar, Sketch
from kanbansim.reports.finding import Finding, to_narrow
from kanbansim.reports.measure_names import plain_name
from kanbansim.reports.wording import sentence
from kanbansim.rules.phrases import listing
from kanbansim.rules.terms import title
from kanbansim.stats.estimates import Estimate, side_of
from kanbansim.stats.table import estimate_in, number, phrase, rounded_up
from kanbansim.studies.compare.comparison import Arm
from kanbansim.studies.compare.new_tiles import NewTile
from kanbansim.studies.compare.play_changes import Change

_MOST_REASONS = 3
_MOST_OTHERS = 4  # further headlines that changed
_LEAST_SIZE = 0.1  # of a change in play that is worth telling, in standard deviations between players
_LEAST_PP = 0.5  # likewise, of a change in the score or one of its sources
_TOLD_APART = ("pp.mean", "days.mean", "win_share.seat_")


def answer_for(arm: Arm) -> Finding:
    if arm.is_same_game:
        said = ["This is the same game as the baseline: the same moves give the same scores."]
    else:
        said = [*_faults(arm), *_score(arm), *_length(arm), *_seats(arm), *_others(arm), *_why(arm)]
        said += _old_faults(arm)
    bars = [
        Bar(title(each.what), each.difference, number(each.difference.value, signed=True), "")
        for each in sorted(_sources(arm), key=lambda each: -abs(each.difference.value))[:5]
    ]
    when = ", in the games with a new or changed Final Goal" if arm.play.is_of_new_tiles else ""
    caption = f"The change in a player's PP by source{when}. The lines are 95% intervals."
    return Finding(
        "variant",
        " ".join(said) or "None of the measures that were asked for changed measurably.",
        arm.decision,
        support=_practice(arm),
        question=f"Should you ship {arm.name}?",
        next=_next_step(arm),
        sketch=Sketch(caption, bars, 1, (0, "before"), is_captioned=True) if bars else None,
    )


def _practice(arm: Arm) -> str:
    if not (practice := arm.practice):
        return ""
    if practice.stages or practice.was_skipped or practice.is_for_tiles:
        return practice.found
    return f"{practice.found} A whole table that had practised might still score differently; `--retune` tries that."


def tile_name(tile: NewTile) -> str:
    forms = {
        "final_goals": "Final Goal {}",
        "performance_goals": "Performance Goal {}",
        "awards": "the {} Award",
        "garage_tiles": "the garage tile of {}",
        "effects": "the power {}" if tile.is_power else "the effect {}",
    }
    return forms[tile.kind].format(tile.name)


def _faults(arm: Arm) -> Iterator[str]:
    """In brief. The cards have the rest."""
    faulty = [tile for tile in arm.tiles if tile.new_faults]
    if len(faulty) > 1:
        named = (f"{tile_name(tile)} ({', '.join(tile.judgement.reasons)})" for tile in faulty)
        yield f"These are unbalanced: {listing(named)}."
    elif faulty:
        (tile,) = faulty
        gravest = min(tile.new_faults, key=lambda fault: list(Reason).index(fault.reason))
        yield f"{sentence(tile_name(tile))} is unbalanced. {fault_sentence(gravest, tile.judgement.tests)}"


def _old_faults(arm: Arm) -> Iterator[str]:
    kept = [tile for tile in arm.tiles if tile.old_faults and not tile.new_faults]
    if named := [f"{tile_name(tile)} ({', '.join(tile.judgement.reasons)})" for tile in kept]:
        yield f"It leaves faults that were there before, in {listing(named)}."


def _sources(arm: Arm) -> list[Change]:
    return [each for each in arm.play.changes if each.aspect == "source" and each.size]


def _score(arm: Arm) -> Iterator[str]:
    if not (row := arm.rows.get("pp.mean")):
        return
    gap = estimate_in(row, "difference")
    if abs(gap.value) < _LEAST_PP:
        yield f"Scores move by no more than {rounded_up(_reach(gap))} PP."
        return
    way = math.copysign(1, gap.value)
    sources = sorted(_sources(arm), key=lambda each: -way * each.difference.value)[:2]
    large = [each for each in sources if each.difference.value / gap.value >= 1 / 4 and not arm.play.is_of_new_tiles]
    named = [f"{title(each.what)} ({number(each.difference.value, signed=True)})" for each in large]
    share = "mostly" if sum(each.difference.value for each in large) / gap.value > 1 / 2 else "partly"
    before = estimate_in(row, "baseline").value
    cause = f", {share} from {listing(named)}" if named else ""
    move = f"{'' if _is_sure(gap) else 'seem to '}{'rise' if way > 0 else 'fall'}"
    yield f"Scores {move} by {phrase(gap * way)} on a mean of {before:.0f}{cause}."


def _length(arm: Arm) -> Iterator[str]:
    if row := arm.rows.get("days.mean"):
        gap = estimate_in(row, "difference")
        if row["verdict"] == "equivalent":
            yield "The game lasts as long as before."
        elif _is_sure(gap):
            yield f"The game is {phrase(gap * math.copysign(1, gap.value))} {'longer' if gap.value > 0 else 'shorter'}."
        else:
            yield f"Its length moves by no more than {rounded_up(_reach(gap))} days."


def _seats(arm: Arm) -> Iterator[str]:
    gaps = {seat: estimate_in(row, "difference") for seat, row in arm.seat_rows.items()}
    if moved := [seat for seat, row in arm.seat_rows.items() if row["verdict"] == "changed"]:
        seat = max(moved, key=lambda seat: abs(gaps[seat].value))
        before, after = (estimate_in(arm.seat_rows[seat], side).value for side in ("baseline", "variant"))
        yield f"Seat {seat}'s share of the wins goes from {before:.1%} to {after:.1%}."
    elif gaps:
        most = rounded_up(100 * max(map(_reach, gaps.values())))
        yield f"No seat's share of the wins moves by over {most} percentage points."


def _others(arm: Arm) -> Iterator[str]:
    told = _TOLD_APART if arm.seat_rows else _TOLD_APART[:2]
    changed = [
        row
        for name, row in arm.rows.items()
        if row["headline"] and row["verdict"] == "changed" and not name.startswith(told)
    ]
    for row in changed[:_MOST_OTHERS]:
        yield f"{plain_name(str(row['metric']))}: {phrase(estimate_in(row, 'difference'), signed=True)}."


def _why(arm: Arm) -> Iterator[str]:
    changes = [each for each in arm.play.changes if each.aspect != "source" and each.size >= _LEAST_SIZE]
    told = [
        f"{each.what} from {_plainly(each.baseline)} to {_plainly(each.variant)}"
        for each in sorted(changes, key=lambda each: -each.size)[:_MOST_REASONS]
    ]
    when = "with a new or changed Final Goal, " if arm.play.is_of_new_tiles else ""
    if told:
        yield sentence(f"{when}what changes most in a player's game is {listing(told)}.")
    elif arm.play.changes:
        yield sentence(f"{when}no large change in how they play can be measured.")


def _plainly(figure: Estimate) -> str:
    return f"{figure.value:.0%}" if figure.kind == "rate" else number(figure.value)


def _is_sure(gap: Estimate) -> bool:
    return side_of(gap, 0, 0, 1) == "outside"


def _reach(gap: Estimate) -> float:
    return max(map(abs, gap.interval()))


def _next_step(arm: Arm) -> str:
    if arm.decision == "ship":
        return "Ship it, if that is what you want of it."
    if arm.decision == "change":
        faulty = [tile_name(tile) for tile in arm.tiles if tile.new_faults]
        steps = [f"Change {listing(faulty)}; `kanbansim rebalance` with these rules finds a fix."] if faulty else []
        if arm.seats_made_unfair:
            steps.append("Level the seats; `kanbansim balance` with these rules looks for starting PP that do.")
        return " ".join([*steps, *["Find what keeps the games from ending."] * arm.stalls])
    unsettled = {
        seat: estimate_in(row, "difference") for seat, row in arm.seat_rows.items() if row["verdict"] == "inconclusive"
    }
    if unsettled:
        seat = max(unsettled, key=lambda seat: _reach(unsettled[seat]))
        end = max(unsettled[seat].interval(), key=abs)
        worst_case = f"seat {seat} {'gains' if end > 0 else 'loses'} {rounded_up(100 * abs(end))} points"
        doubt = f"At worst, {worst_case}, which is more than the margin allows."
        return f"No fault shows, so try it at the table. {doubt} {to_narrow(unsettled[seat])}"
    if doubtful := [tile_name(tile) for tile in arm.tiles if tile.judgement.doubts]:
        return (
            f"No fault shows, so try it at the table, and watch {listing(doubtful)}. The cards say what is still open."
        )
    return "These measures leave out the seats. Compare without `--metric` to learn whether to ship it."
