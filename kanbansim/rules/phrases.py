"""Gains, counts and tiles in the rulebook's words."""

import re
from collections.abc import Iterable

from kanbansim.rules.ruleset import Achievement, BoundedCount, Count, FinalGoal, Gain, Option
from kanbansim.rules.terms import COUNTS, title

GAIN_NOUNS = {
    "pp": "PP",
    "shifts": "Banked Shift",
    "books": "Book",
    "vouchers": "Voucher",
    "speech": "Speech token",
    "training": "training step",
    "parts": "part",
    "designs": "design",
}


def amount(number: int, noun: str, sign: str = "") -> str:
    return f"{number:{sign},} {noun}{'' if abs(number) == 1 or noun == 'PP' else 's'}"


def listing(words: Iterable[str], conjunction: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def gain_phrase(gain: Option) -> str:
    """Such as `2 PP and 1 Book`, `1 design for 1 Banked Shift` or `either 9 PP or 1 Book`."""
    numbers = {noun: getattr(gain, name) for name, noun in GAIN_NOUNS.items()}
    given = [amount(number, noun) for noun, number in numbers.items() if number > 0 or (number and noun == "PP")]
    costs = [amount(-number, noun) for noun, number in numbers.items() if number < 0 and noun != "PP"]
    if isinstance(gain, Gain) and gain.one_of:
        options = [gain_phrase(option) for option in gain.one_of]
        simple = len(options) == 2 and not any(" and " in option or " for " in option for option in options)
        given.append(f"either {(' or ' if simple else ', or ').join(options)}")
    if not costs:
        return listing(given or ["nothing"])
    return f"{listing(given)} for {listing(costs)}" if given else f"a cost of {listing(costs)}"


def count_phrase(count: Count, singular: bool = False) -> str:
    """Such as `Truck cars` or `certifications in R&D or Design`."""
    phrase = COUNTS[count.count].phrase
    if singular:
        phrase = re.sub(r"((?<=ch)e)?s\b", "", phrase.replace("ies ", "ys "), count=1)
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
    """What it asks for, such as `5 cars`, `the most Books` or `each Upgraded Design, up to 6`."""
    if achievement.all_of:
        return " and ".join(map(_bounded_phrase, achievement.all_of))
    if not (achievement.most or achievement.pp_each):
        return _bounded_phrase(achievement)
    most = f"the most {count_phrase(achievement)}"
    clauses = [f"each {count_phrase(achievement, singular=True)}" if achievement.pp_each else most]
    if achievement.up_to:
        clauses.append(f"up to {achievement.up_to}")
    if achievement.pp_each and achievement.most:
        clauses.append("with the most")
    if achievement.has_bound:
        clauses.append(f"with {'at least ' * (achievement.at_most is None)}{_bounds_phrase(achievement)}")
    return ", ".join(clauses)


def pay_phrase(achievement: Achievement) -> str:
    return f"{achievement.pp_each} PP each" if achievement.pp_each else f"{achievement.pp} PP"


def _bounded_phrase(count: BoundedCount) -> str:
    least, most, departments = count.at_least, count.at_most, count.department
    standing = {"certifications": "certified", "expert_departments": "Expert"}.get(count.count)
    if standing and departments and least == len(departments) and most is None:
        return f"{standing} in {listing(map(title, departments))}"
    return f"{_bounds_phrase(count)} {count_phrase(count, (least if most is None else most) == 1)}"


def _bounds_phrase(count: BoundedCount) -> str:
    least, most = count.at_least, count.at_most
    return f"{least}" if most is None else f"at most {most}" if not least else f"{least} to {most}"


def tile_phrase(tile: FinalGoal) -> str:
    return " / ".join(map(achievement_phrase, tile.achievements))
