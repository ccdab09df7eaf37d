"""Gains, counts, tiles and effects in the rulebook's words."""

import re
from collections.abc import Iterable

from kanbansim.rules.effects import Effect, Standing
from kanbansim.rules.forms import Achievement, BoundedCount, Count, Gain, Option, Requirement
from kanbansim.rules.limits import MAX_FOR_EACH
from kanbansim.rules.ruleset import FinalGoal
from kanbansim.rules.terms import COUNTS, EVENTS, Who, title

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
    if gain.power:
        given.append(f"the {title(gain.power)} power")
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


def achievement_phrase(requirement: Requirement) -> str:
    """What it asks for, such as `5 cars`, `the most Books` or `each Upgraded Design, up to 6`."""
    if requirement.all_of or requirement.any_of:
        return (" and " if requirement.all_of else " or ").join(map(_bounded_phrase, requirement.conditions))
    end = "most" if requirement.most else "fewest" if requirement.fewest else ""
    if isinstance(requirement, Achievement) and requirement.pp_each:
        clauses = [f"each {count_phrase(requirement, singular=True)}"]
        clauses += [f"up to {requirement.up_to}"] if requirement.up_to else []
        clauses += [f"with the {end}"] if end else []
    elif end:
        clauses = [f"the {end} {count_phrase(requirement)}"]
    else:
        return _bounded_phrase(requirement)
    if requirement.has_bound:
        clauses.append(f"with {'at least ' * (requirement.at_most is None)}{_bounds_phrase(requirement)}")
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


def effect_phrase(effect: Effect) -> str:
    """A sentence, such as `At the end of a week, whoever has the fewest PP gains 1 Book.`"""
    gain = gain_phrase(effect.gain)
    if each := effect.for_each:
        gain += (
            f" for each {count_phrase(each, singular=True) if each.per == 1 else f'{each.per} {count_phrase(each)}'}"
        )
        gain += f", up to {amount(each.up_to, 'time')}" * (each.up_to < MAX_FOR_EACH)
    condition = f" if they have {achievement_phrase(effect.condition)}" if effect.condition else ""
    limits = ((effect.most_times, "for a player"), (effect.most_times_in_all, "in a game"))
    most = [f"{'once' if times == 1 else f'{times} times'} {whose}" for times, whose in limits if times]
    limit = f" This happens at most {listing(most)}." if most else ""
    when = _event_phrase(effect)
    return f"{when[0].upper()}{when[1:]}, {_recipients_phrase(effect)} gains {gain}{condition}.{limit}"


def _event_phrase(effect: Effect) -> str:
    phrase = EVENTS[effect.when].phrase
    if kinds := [listing(map(title, names), "or") for names in (effect.model, effect.part) if names]:
        phrase += f" ({', '.join(kinds)})"
    if effect.department:
        phrase += f" in {listing(map(title, effect.department), 'or')}"
    days = [f"{word} day {day}" for word, day in (("from", effect.from_day), ("up to", effect.to_day)) if day]
    return ", ".join([phrase, " ".join(days)]) if days else phrase


def _recipients_phrase(effect: Effect) -> str:
    who, is_power = effect.recipients, bool(effect.power or effect.part_of)
    if isinstance(effect.who, Standing):
        standing = f"the {who.name.lower()} {count_phrase(effect.who.count)}{' alone' * (not effect.who.ties)}"
        return f"its holder, with {standing}," if is_power else f"whoever has {standing}"
    for_all, for_holder = {
        Who.ACTOR: ("that player", "that player, if they hold the power,"),
        Who.RIVALS: ("each rival", "a rival who holds the power"),
        Who.EVERYONE: ("everyone", "its holder"),
    }[who]
    return for_holder if is_power else for_all
