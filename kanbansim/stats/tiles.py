"""Judging a tile against the printed ones of its kind, and labelling an achievement by how often it is met."""

from kanbansim.stats.estimates import Estimate, Margins, Side, side_of

FREE, GIFT, RARE, IMPOSSIBLE = 0.99, 0.75, 0.1, 0.01


def against_range(
    payout: Estimate, others: list[Estimate], margins: Margins, tests: int
) -> tuple[Side, Estimate | None]:
    """Which side of the others' range, widened by the margin, a tile is on; and its distance from the nearer end."""
    if not others:
        return "across", None
    gaps = [payout - other for other in others]
    # Beyond the range means beyond every one of them, which needs no further correction. Within it, any one will do.
    over = [side_of(gap, float("-inf"), margins.pp, tests) for gap in gaps]
    under = [side_of(gap, -margins.pp, float("inf"), tests) for gap in gaps]
    above, below = min(gaps, key=lambda gap: gap.value), max(gaps, key=lambda gap: gap.value)
    nearer = above if above.value > -below.value else below
    if set(over) == {"outside"} or set(under) == {"outside"}:
        return "outside", nearer
    strict = tests * len(others)
    sides = side_of(above, float("-inf"), margins.pp, strict), side_of(below, -margins.pp, float("inf"), strict)
    return "inside" if set(sides) == {"inside"} else "across", nearer


def label_of(met: Estimate, otherwise: Estimate, chased: Estimate | None, tests: int) -> str:
    def under(estimate: Estimate, limit: float) -> Side:
        return side_of(estimate, 0, limit, tests) if estimate.count else "across"

    never = all(not each.value > 0 for each in (met, otherwise, chased or met))
    if never and under(met, IMPOSSIBLE) == "inside":
        return "impossible"
    if under(met, RARE) == "inside":
        return "out of reach" if chased and under(chased, RARE) == "inside" else "rare"
    if under(otherwise, GIFT) == "outside":
        return "free" if under(otherwise, FREE) == "outside" else "gift"
    return "earned" if (under(met, RARE), under(otherwise, GIFT)) == ("outside", "inside") else "inconclusive"
