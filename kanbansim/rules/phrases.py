"""Gains, counts and tiles in the rulebook's words."""

import re
from collections.abc import Iterable

from kanbansim.rules.ruleset import Achievement, Count, FinalGoal, Gain
from kanbansim.rules.terms import COUNTS, title

GAIN_NOUNS = {"pp": "PP", "shifts": "Banked Shift", "books": "Book", "vouchers": "Voucher", "speech": "Speech token"}


def amount(number: int, noun: str, sign: str = "") -> str:
    return f"{number:{sign},} {noun}{'' if abs(number) == 1 or noun == 'PP' else 's'}"


def listing(words: Iterable[str], conjunction: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def gain_phrase(gain: Gain) -> str:
    amounts = [amount(getattr(gain, name), noun) for name, noun in GAIN_NOUNS.items() if getattr(gain, name)]
    return listing(amounts or ["nothing"])


def count_phrase(count: Count, singular: bool = False) -> str:
    """Such as `Truck cars` or `certifications in R&D or Design`."""
    phrase = COUNTS[count.count].phrase
    if singular:
        phrase = re.sub(r"s\b", "", phrase, count=1)
    for names in (count.part, count.model):
        if names:
            kind = listing(map(title, names), "or")
            phrase = phrase.replace("part", f"{kind} part") if count.count == "stored_parts" else f"{kind} {phrase}"
    if count.department:
        phrase += f" in {listing(map(title, count.department), 'or')}"
    if count.garage:
        phrase += f" in garage {listing(map(str, count.garage), 'or')}"
    return phrase


def achievement_phrase(achievement: Achievement) -> str:
    least, most, departments = achievement.at_least, achievement.at_most, achievement.department
    standing = {"certifications": "certified", "expert_departments": "Expert"}.get(achievement.count)
    if standing and departments and least == len(departments) and most is None:
        return f"{standing} in {listing(map(title, departments))}"
    bound = f"{least}" if most is None else f"at most {most}" if not least else f"{least} to {most}"
    return f"{bound} {count_phrase(achievement, (least if most is None else most) == 1)}"


def tile_phrase(tile: FinalGoal) -> str:
    return " / ".join(map(achievement_phrase, tile.achievements))
