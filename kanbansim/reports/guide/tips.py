"""The guide's only advice: the tips that help a weaker player who keeps to them."""

from collections.abc import Iterator

from kanbansim.experiments.rules_of_thumb import Rule
from kanbansim.experiments.tips import CASUAL, GREEDY, NO_TIP, TIPPED, TIPS
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import DESCRIPTION, Claim, GuideEvidence, shown_by_experiment
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.wording import sentence
from kanbansim.stats.differences import splits_for_discoveries
from kanbansim.stats.estimates import Estimate, Kind, is_above, is_below, unmeasured
from kanbansim.stats.table import Row, Table, estimate_in, number, phrase

TOPIC = Topic[GuideEvidence]("tips", "Tips that help", place=5)
TIP, BACKFIRES, DEPENDS, NOT_SHOWN = "tip", "backfires", "depends", "not shown"
_HEADLINES = 5
_NOTE = (
    "Weaker bots sat in every seat, and each drew one of these rules by lot, or none. It was made to keep to its rule, "
    "and was otherwise left alone. The gain is against those who drew none, so it allows for all that keeping to the "
    "rule costs. The casual player is the guide's own bot, which often makes its second or third best move. The "
    "greedy bot is written by hand, and plays like a beginner. A tip measurably helps one of them, and shows no sign "
    "of hurting the other. Where one gains and the other loses, it depends on the player."
)


def tip_verdict(casual: Estimate, greedy: Estimate, tests: int) -> str:
    """Harm is judged without the correction for many tests, so that less evidence is enough to withhold a tip."""
    gains = (casual, greedy)
    if any(is_above(gain, 0, tests) for gain in gains):
        return DEPENDS if any(is_below(gain.of_deals, 0) for gain in gains) else TIP
    return BACKFIRES if any(is_below(gain, 0, tests) for gain in gains) else NOT_SHOWN


@TOPIC.section(shown=Shown.FOLDED, hidden=("tip",), basis="experiment")
def tips(evidence: GuideEvidence) -> Table:
    sums, rows = evidence.sums(TIPPED), list[Row]()

    def gain(kind: Kind, column: str, follower: str, tip: str) -> Estimate:
        with_it, without = (sums.mean(kind, column, follower=follower, tip=each) for each in (tip, NO_TIP))
        if not (with_it.count and without.count):
            return unmeasured(kind)
        return (with_it - without).of_deals if follower == GREEDY else with_it - without  # no member plays there

    tried = (name for name in TIPS if name in sums.names("tip"))
    gains = {name: [gain("pp", "lead", follower, name) for follower in (CASUAL, GREEDY)] for name in tried}
    tests = splits_for_discoveries([(each, (0, 0)) for both in gains.values() for each in both]) if gains else 1
    for name, (casual, greedy) in gains.items():
        changed = sums.mean("count", "overruled", follower=CASUAL, tip=name)
        row: Row = {
            "tip": name,
            "when": sentence(TIPS[name].when),
            "what": sentence(TIPS[name].what),
            "gain_pp": casual,
            "greedy_pp": greedy,
            "verdict": tip_verdict(casual, greedy, tests),
            "win_share": gain("win_share", "win", CASUAL, name),
            "changed": unmeasured("count") if TIPS[name].rule == Rule.FINAL_GOAL else changed,
        }
        rows.append(row)
    rows.sort(key=lambda row: -sum(each.value for each in _gains(row) if each.count))
    headings = {
        "gain_pp": "A casual player gains, PP",
        "greedy_pp": "The greedy bot gains, PP",
        "win_share": "Change in the casual player's wins",
        "changed": "Their moves changed, a game",
    }
    signed = ("gain_pp", "greedy_pp", "win_share")
    return Table("Every rule that was tried", _NOTE, rows, tests, signed, headings, judged="greedy_pp")


def _gains(row: Row) -> tuple[Estimate, Estimate]:
    return estimate_in(row, "gain_pp"), estimate_in(row, "greedy_pp")


def _in_words(row: Row) -> str:
    return f"{row['when']}, {TIPS[str(row['tip'])].what}"


def _in_brief(row: Row) -> str:
    return f"{_in_words(row)} ({' and '.join(number(gain.value, True) for gain in _gains(row))})"


def _judged(evidence: GuideEvidence, verdict: str) -> list[Row]:
    return [row for row in tips(evidence).rows if row["verdict"] == verdict]


@TOPIC.findings
def _tips(evidence: GuideEvidence) -> Iterator[Finding]:
    table = tips(evidence)
    for place, row in enumerate(_judged(evidence, TIP)):
        casual, greedy = (phrase(gain, table.tests, True) for gain in _gains(row))
        support = f"Keeping to this is worth {greedy} to a beginner, and {casual} to a casual player."
        yield Claim(str(row["tip"]), f"{_in_words(row)}.", TIP, support=support, is_headline=place < _HEADLINES)
    if not _judged(evidence, TIP):
        more = "More `--games` could show smaller gains." if table.rows else "`strategy --resume` would try some."
        yield Claim("No tips", f"No tip has been shown to help a weaker player. {more}", DESCRIPTION)
    for verdict, lead in ((DEPENDS, "These help one kind of player and not the other"), (BACKFIRES, "These backfire")):
        if rows := _judged(evidence, verdict):
            text = f"{lead}, with the PP for a casual player and the greedy bot. {'. '.join(map(_in_brief, rows))}."
            yield shown_by_experiment(verdict.capitalize(), text)


def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    for row in _judged(evidence, TIP):
        gains = " and ".join(number(gain.value, True) for gain in _gains(row))
        yield Claim(str(row["when"]), f"{TIPS[str(row['tip'])].what} ({gains})", TIP)
