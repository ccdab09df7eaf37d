"""What a designer would never do to the Final Goals. An old fault counts only where it is edited."""

import itertools
from collections import Counter

from kanbansim.rules.forms import Achievement
from kanbansim.rules.phrases import achievement_phrase
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, FILTERS

# Each pair takes the same filters, and whatever has the second has the first.
_EASIER = {
    "expert_departments": "certifications",
    "tested_designs": "upgraded_designs",
    "tested_different_parts": "upgraded_different_parts",
}
NEIGHBOURS = _EASIER | {easier: harder for harder, easier in _EASIER.items()}


def price_of(achievement: Achievement) -> int:
    return achievement.pp_each or achievement.pp or 0


def ask_of(achievement: Achievement) -> str:
    """The same for achievements that differ only in their price, or in the order of a filter."""
    data = achievement.model_dump(exclude={"pp"}) | {"pp_each": bool(achievement.pp_each)}
    return repr(data | {name: sorted(getattr(achievement, name) or ()) for name in FILTERS})


def is_harder(one: Achievement, other: Achievement) -> bool:
    """Whether two plain achievements are of a kind, and whoever meets the first has met the second."""
    is_plain = all(each.count and not (each.most or each.fewest or each.pp_each) for each in (one, other))
    is_of_a_kind = other.count in (one.count, _EASIER.get(one.count or ""))
    if not (is_plain and is_of_a_kind) or ask_of(one) == ask_of(other):
        return False
    if one.at_least is None and other.at_least is None:
        is_alike = all(getattr(one, name) == getattr(other, name) for name in ("count", *FILTERS))
        return is_alike and (one.at_most or 0) < (other.at_most or 0)
    if one.at_most is not None or other.at_most is not None:
        return False
    surely = one.at_least or 0  # of what the other counts
    for name in FILTERS:
        ours, theirs = getattr(one, name), getattr(other, name)
        if theirs and name == "department":  # each department counts once
            surely -= len(set(ours or DEPARTMENT_NAMES) - set(theirs))
        elif theirs and not (ours and set(ours) <= set(theirs)):
            return False
    return surely >= (other.at_least or 0)


def breaches(before: RuleSet, after: RuleSet) -> list[str]:
    """In words. Both must have the same tiles."""
    old, new = (
        [each for tile in in_box(rules.final_goals).values() for each in tile.achievements] for rules in (before, after)
    )
    found = []
    for (was, one), (other_was, other) in itertools.permutations(zip(old, new, strict=True), 2):
        if ask_of(one) == ask_of(other) and ask_of(one) != ask_of(was):
            found.append(f"“{achievement_phrase(one)}” stands twice")
        if is_harder(one, other) and price_of(one) < price_of(other) and (one, other) != (was, other_was):
            found.append(f"“{achievement_phrase(one)}” pays less than “{achievement_phrase(other)}”")
    counts, commonest = Counter(each.count for each in new), max(Counter(each.count for each in old).values())
    return found + [f"{count} is counted {times} times" for count, times in counts.items() if times > commonest]
