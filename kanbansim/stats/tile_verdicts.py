"""Judging a Final Goal as a designer would: on its pay, on what it asks, and on how often it decides the game."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from kanbansim.rules.phrases import achievement_phrase, amount, listing
from kanbansim.stats.estimates import Estimate, Margins, side_of
from kanbansim.stats.evidence import Evidence
from kanbansim.stats.measures import final_goals as measured
from kanbansim.stats.measures.family import with_rivals
from kanbansim.stats.table import phrase, rounded_up
from kanbansim.stats.tiles import label_of

SELDOM, OFTEN = 0.02, 0.2  # of the games. The printed tiles decide from 4% to 13%.
MOST_SWING = 0.25  # of win share, for whoever scores an achievement. A printed one gives about 0.1.
_PAY_MARGINS = 3  # everyone shares the tile, so a gap in its pay matters less than a gap between players
_MOST_NAMED = 3  # tiles in a sentence; more are counted

TOO_MUCH, TOO_LITTLE = PAY_REASONS = "pays too much", "pays too little"
TOO_OFTEN, TOO_SELDOM = "decides too often", "decides too seldom"
SWINGS = "swings the game too far"
GIVES_AWAY, OUT_OF_REACH = "gift", "rarely met"
_REASON_OF_LABEL = dict.fromkeys(("free", "gift"), GIVES_AWAY) | dict.fromkeys(
    ("rare", "out of reach", "impossible"), OUT_OF_REACH
)


@dataclass(frozen=True)
class Asked:
    """An achievement in words, and the shares of players who meet it."""

    asks: str
    met: Estimate
    otherwise: Estimate  # with another tile in play
    chased: Estimate | None = None
    swing: Estimate | None = None  # the win share that the tile adds for those who score it


@dataclass(frozen=True)
class Fault:
    reason: str
    text: str


@dataclass(frozen=True)
class Judgement:
    faults: tuple[Fault, ...] = ()
    doubts: tuple[str, ...] = ()  # each ends "cannot tell whether"
    labels: tuple[str, ...] = ()  # of its achievements

    @property
    def verdict(self) -> str:
        return "unbalanced" if self.faults else "inconclusive" if self.doubts else "balanced"

    @property
    def reasons(self) -> str:
        return ", ".join(dict.fromkeys(fault.reason for fault in self.faults))

    @property
    def why(self) -> str:
        if self.faults or not self.doubts:
            return " ".join(fault.text for fault in self.faults)
        return f"No fault shows, but these games cannot tell whether {', or whether '.join(self.doubts)}."

    def count(self, reason: str) -> int:
        return sum(fault.reason == reason for fault in self.faults)


def pay_tolerance(margins: Margins) -> float:
    return _PAY_MARGINS * margins.pp


def judge(gap: Estimate, decides: Estimate | None, asked: Sequence[Asked], margins: Margins, tests: int) -> Judgement:
    """`gap` is its pay above the typical tile's. `decides` is None in the solo game."""
    labels = tuple(label_of(each.met, each.otherwise, each.chased, tests) for each in asked)
    found = [
        *_of_pay(gap, pay_tolerance(margins), tests),
        *(_of_deciding(decides, tests) if decides else ()),
        *(each for one in asked for each in _of_swing(one, tests)),
        *(each for one, label in zip(asked, labels, strict=True) for each in _of_achievement(one, label, tests)),
    ]
    faults = tuple(each for each in found if isinstance(each, Fault))
    return Judgement(faults, tuple(each for each in found if isinstance(each, str)), labels)


def _of_pay(gap: Estimate, tolerance: float, tests: int) -> Iterator[Fault | str]:
    side = side_of(gap, -tolerance, tolerance, tests)
    if not gap.count:
        yield "it pays as other tiles do, since no other was in play"
    elif side == "across":
        yield f"it pays within {tolerance:g} PP of the typical tile: the gap is {phrase(gap, tests, signed=True)}"
    elif side == "outside" and gap.value > 0:
        yield Fault(TOO_MUCH, f"It pays {phrase(gap, tests)} more than the typical tile.")
    elif side == "outside":
        yield Fault(TOO_LITTLE, f"It pays {phrase(gap * -1, tests)} less than the typical tile.")


def _of_deciding(decides: Estimate, tests: int) -> Iterator[Fault | str]:
    side, share = side_of(decides, SELDOM, OFTEN, tests), phrase(decides, tests)
    if side == "across":
        yield f"it decides from {SELDOM:.0%} to {OFTEN:.0%} of games: it measures {share}"
    elif side == "outside" and decides.value > OFTEN:
        yield Fault(TOO_OFTEN, f"It decides {share} of games, which is too many.")
    elif side == "outside":
        yield Fault(TOO_SELDOM, f"It decides only {share} of games, so it hardly matters.")


def _of_swing(asked: Asked, tests: int) -> Iterator[Fault | str]:
    if asked.swing is None or not asked.swing.count:
        return
    side, gain = side_of(asked.swing, -1, MOST_SWING, tests), phrase(asked.swing, tests, signed=True)
    if side == "across":
        yield f"“{asked.asks}” swings the game too far: its scorer's win share moves by {gain}"
    elif side == "outside":
        yield Fault(SWINGS, f"Whoever scores “{asked.asks}” is handed the game: their win share moves by {gain}.")


def _of_achievement(asked: Asked, label: str, tests: int) -> Iterator[Fault | str]:
    met, otherwise = phrase(asked.met, tests), phrase(asked.otherwise, tests)
    if _REASON_OF_LABEL.get(label) == GIVES_AWAY:
        yield Fault(GIVES_AWAY, f"“{asked.asks}” is a gift: {otherwise} of players meet it with another tile in play.")
    elif _REASON_OF_LABEL.get(label) == OUT_OF_REACH:
        yield Fault(OUT_OF_REACH, f"“{asked.asks}” is rarely met: {met} of players manage it.")
    elif label != "earned":
        anyway = f", and {otherwise} with another tile in play" * bool(asked.otherwise.count)
        yield f"“{asked.asks}” takes effort and can be reached: {met} meet it{anyway}"


def tests_of(evidence: Evidence, tiles: Collection[str] | None = None) -> int:
    """The questions that share the error rate: each tile's pay and deciding, each achievement's label and swing."""
    names = measured.dealt(evidence) if tiles is None else tiles
    return max(1, sum(2 + 2 * len(evidence.rule_set.final_goals[name].achievements) for name in names))


def judge_tiles(evidence: Evidence, margins: Margins, tests: int | None = None) -> dict[str, Judgement]:
    """Each tile that came into play."""
    tests, judged = tests or tests_of(evidence), {}
    for name in measured.dealt(evidence):
        asked = list(asked_by(evidence, name))
        if evidence.is_mostly_cut_off:
            doubt = "it is balanced, since most of them were cut off"
            judged[name] = Judgement(doubts=(doubt,), labels=("inconclusive",) * len(asked))
        else:
            decides = measured.effects(evidence, name)["changes_winner"] if with_rivals(evidence) else None
            gap = measured.above_typical(evidence, name)["above_typical"]
            judged[name] = judge(gap, decides, asked, margins, tests)
    return judged


def asked_by(evidence: Evidence, tile: str) -> Iterator[Asked]:
    for number, achievement in enumerate(evidence.rule_set.final_goals[tile].achievements, 1):
        met, chased = measured.met(evidence, tile, number), measured.chasing(evidence, tile, number)["met_chase"]
        otherwise = measured.earning(evidence, tile, number)["met_otherwise"]
        swing = measured.swing(evidence, tile, number)["swing"] if with_rivals(evidence) else None
        yield Asked(achievement_phrase(achievement), met["met"], otherwise, chased if chased.count else None, swing)


@dataclass(frozen=True)
class Answer:
    verdict: str
    text: str  # one sentence
    estimate: Estimate  # the gap of the tile whose pay is furthest from the typical one's
    tests: int


def are_tiles_balanced(evidence: Evidence, margins: Margins) -> Answer:
    """For the whole set, which is as good as its worst tile. The evidence must hold some games."""
    judged, tests = judge_tiles(evidence, margins), tests_of(evidence)
    gaps = [measured.above_typical(evidence, name)["above_typical"] for name in judged]
    furthest = max(gaps, key=lambda gap: abs(gap.value))
    verdicts = [tile.verdict for tile in judged.values()]
    if "unbalanced" in verdicts:
        return Answer("unbalanced", _what_is_wrong(judged), furthest, tests)
    reach = max(abs(end) for gap in gaps for end in gap.interval(tests))
    pay = f"each pays within {rounded_up(reach)} PP of the typical tile"
    if "inconclusive" not in verdicts:
        text = f"The Final Goals are balanced: {pay}, and every achievement takes effort and can be reached."
        return Answer("balanced", text, furthest, tests)
    unsettled = _tiles([name for name, tile in judged.items() if tile.doubts])
    if len(judged) == 1:
        text = f"No fault shows in {unsettled}, but no other Final Goal was in play to judge it against."
    else:
        bound = f" and {pay}" * (reach < float("inf"))
        text = f"No Final Goal shows a fault{bound}, but these games cannot settle {unsettled}."
    return Answer("inconclusive", text, furthest, tests)


def _what_is_wrong(judged: dict[str, Judgement]) -> str:
    clauses = []
    for reason in (SWINGS, TOO_OFTEN, TOO_LITTLE, TOO_MUCH, TOO_SELDOM):
        if names := [name for name, tile in judged.items() if tile.count(reason)]:
            clauses.append(f"{_tiles(names)} {reason.replace('s ', ' ', 1) if len(names) > 1 else reason}")
    total = amount(sum(len(tile.labels) for tile in judged.values()), "achievement")
    gifts, rare = (sum(tile.count(reason) for tile in judged.values()) for reason in (GIVES_AWAY, OUT_OF_REACH))
    kinds = [f"{gifts} {'is a gift' if gifts == 1 else 'are gifts'}"] * bool(gifts)
    kinds += [f"{rare} {'is' if rare == 1 else 'are'} rarely met"] * bool(rare)
    clauses += [f"of {total}, {listing(kinds)}"] if kinds else []
    faulty = sum(bool(tile.faults) for tile in judged.values())
    which = f"{faulty} of the {len(judged)} Final Goals" if len(judged) > 1 else "The Final Goal"
    which = f"All {faulty} Final Goals" if faulty == len(judged) > 2 else which
    return f"{which} {'has' if faulty == 1 else 'have'} a fault: {'; '.join(clauses)}."


def _tiles(names: list[str]) -> str:
    return amount(len(names), "tile") if len(names) > _MOST_NAMED else f"tile{'s' * (len(names) > 1)} {listing(names)}"
