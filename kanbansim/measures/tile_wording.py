"""The verdicts on Final Goals in sentences."""

import math
from collections import Counter
from dataclasses import replace

from kanbansim.measures import final_goals as measured
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.tile_verdict import OFTEN, SELDOM, Asked, Fault, Judgement, Question, Reason
from kanbansim.rules.phrases import amount, listing
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.table import phrase, rounded_up

_MOST_NAMED = 3  # tiles in a sentence; more are counted
_FAULTS = {
    Reason.FORCED: "It forces one plan on everybody: {figure} of players meet “{asks}”{anyway}.",
    Reason.APART: "It puts the players {figure} further apart than the typical tile does.",
    Reason.ABOVE_ALL: "It pays {figure} more than any other of its kind.",
    Reason.BELOW_ALL: "It pays {less} less than any other of its kind.",
    Reason.TOO_STRONG: "Whoever is dealt it wins {figure} of games, which is too many.",
    Reason.TOO_WEAK: "Whoever is dealt it wins only {figure} of games.",
    Reason.SELDOM_PAYS: "It pays a player only {figure} times in a game.",
    Reason.TOO_MUCH: "It pays {figure} more than the typical tile.",
    Reason.TOO_LITTLE: "It pays {less} less than the typical tile.",
    Reason.TOO_OFTEN: "It decides {figure} of games, which is too many.",
    Reason.TOO_SELDOM: "It decides only {figure} of games, so it hardly matters.",
    Reason.SWINGS: "Whoever scores “{asks}” is handed the game: their win share moves by {change}.",
    Reason.GIFT: "“{asks}” is a gift: {figure} of players meet it with another tile in play.",
    Reason.RARE: "“{asks}” is rarely met: {figure} of players manage it.",
}
_DOUBTS = {
    Question.PAY: "it pays near enough the typical tile: the gap is {change}",
    Question.DECIDING: f"it decides from {SELDOM:.0%} to {OFTEN:.0%} of games: it measures {{figure}}",
    Question.SWING: "“{asks}” swings the game too far: its scorer's win share moves by {change}",
    Question.EFFORT: "“{asks}” takes effort and can be reached: {figure} meet it{anyway}",
    Question.APART: "it puts the players too far apart: against the typical tile, that is {change}",
    Question.RANGE: "it pays as the others of its kind do",
    Question.STRENGTH: "it is fair: whoever is dealt it wins {figure} of games",
    Question.UNFINISHED: "it is balanced, since most of them were cut off",
}
_OF_SEVERAL = {
    Reason.FORCED: "force one plan",
    Reason.APART: "put players too far apart",
    Reason.SWINGS: "swing the game too far",
    Reason.TOO_OFTEN: "decide too often",
    Reason.TOO_LITTLE: "pay too little",
    Reason.TOO_MUCH: "pay too much",
    Reason.TOO_SELDOM: "decide too seldom",
}


def _filled(form: str, figure: Estimate, asked: Asked | None, tests: int) -> str:
    if not figure.count and not asked:
        return "it is like the others of its kind, since none was in play"
    otherwise = asked and asked.otherwise.count and phrase(asked.otherwise, tests)
    return form.format(
        figure=phrase(figure, tests),
        less=phrase(figure * -1, tests),
        change=phrase(figure, tests, signed=True),
        asks=asked and asked.asks,
        anyway=f", and {otherwise} with another tile in play" if otherwise else "",
    )


def fault_sentence(fault: Fault, tests: int) -> str:
    return _filled(_FAULTS[fault.reason], fault.figure, fault.asked, tests)


def why(tile: Judgement) -> str:
    if tile.faults or not tile.doubts:
        return " ".join(fault_sentence(fault, tile.tests) for fault in tile.faults)
    doubts = (_filled(_DOUBTS[question], figure, asked, tile.tests) for question, figure, asked in tile.doubts)
    return f"No fault shows, but these games cannot tell whether {', or whether '.join(doubts)}."


def tile_sentence(evidence: Evidence, name: str, tile: Judgement) -> str:
    """With all its faults, or with the first thing that is open."""
    pay, briefly = phrase(measured.payout(evidence, name)["pp"], tile.tests), replace(tile, doubts=tile.doubts[:1])
    return f"Final Goal {name} pays a player {pay}. {why(briefly) or 'It has no fault.'}"


def set_sentence(evidence: Evidence, judged: dict[str, Judgement]) -> str:
    """For the whole set, which is as good as its worst tile."""
    if any(tile.faults for tile in judged.values()):
        return _what_is_wrong(judged)
    gaps = (
        measured.above_typical(evidence, name)["above_typical"].interval(each.tests) for name, each in judged.items()
    )
    reach = max(abs(end) for gap in gaps for end in gap)
    pay = f"each pays within {rounded_up(reach)} PP of the typical tile"
    if not (unsettled := [name for name, tile in judged.items() if tile.doubts]):
        return f"The Final Goals are balanced: {pay}, and every achievement takes effort and can be reached."
    if len(judged) == 1:
        return f"No fault shows in {_tiles(unsettled)}, but no other Final Goal was in play to judge it against."
    bound = f" and {pay}" if reach < math.inf else ""
    return f"No Final Goal shows a fault{bound}, but these games cannot settle {_tiles(unsettled)}."


def _what_is_wrong(judged: dict[str, Judgement]) -> str:
    clauses = []
    for reason, of_several in _OF_SEVERAL.items():
        if names := [name for name, tile in judged.items() if reason in tile.reasons]:
            clauses.append(f"{_tiles(names)} {of_several if len(names) > 1 else reason}")
    counts = Counter(fault.reason for tile in judged.values() for fault in tile.faults)
    kinds = [
        f"{counts[reason]} {one if counts[reason] == 1 else several}"
        for reason, one, several in (
            (Reason.GIFT, "is a gift", "are gifts"),
            (Reason.RARE, "is rarely met", "are rarely met"),
        )
        if counts[reason]
    ]
    if kinds:
        clauses.append(
            f"of {amount(sum(len(tile.labels) for tile in judged.values()), 'achievement')}, {listing(kinds)}"
        )
    faulty = sum(bool(tile.faults) for tile in judged.values())
    which = f"{faulty} of the {len(judged)} Final Goals" if len(judged) > 1 else "The Final Goal"
    which = f"All {faulty} Final Goals" if faulty == len(judged) > 2 else which
    return f"{which} {'has' if faulty == 1 else 'have'} a fault: {'; '.join(clauses)}."


def _tiles(names: list[str]) -> str:
    return amount(len(names), "tile") if len(names) > _MOST_NAMED else f"tile{'s' * (len(names) > 1)} {listing(names)}"
