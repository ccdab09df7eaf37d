"""Where a measure that responds to one value crosses a target."""

import itertools

from kanbansim.stats.estimates import LEAST_DEALS, Estimate

_PRECISION = 2**-12  # of the way between two neighbouring values


def crossing(
    values: list[float], responses: list[Estimate], target: float
) -> tuple[float | None, float | None, float | None]:
    """The value, by straight lines between those tried, and the values whose interval holds the target (Fieller's).

    None stands for beyond the values tried.
    """
    points = sorted(zip(values, responses, strict=True), key=lambda point: point[0])
    estimate, plausible = None, []
    for (left, at_left), (right, at_right) in itertools.pairwise(points):
        start, end = at_left - target, at_right - target
        if estimate is None and (zero := _zero(start, end)) is not None:
            estimate = left + (right - left) * zero
        plausible += [left + (right - left) * share for share in _plausible(start, end)]
    if not plausible or min(response.deals for response in responses) < LEAST_DEALS:
        return estimate, None, None
    least, most = min(plausible), max(plausible)
    return estimate, least if least > points[0][0] else None, most if most < points[-1][0] else None


def _zero(start: Estimate, end: Estimate) -> float | None:
    """The share of the way at which the line between them is 0."""
    if not start.value * end.value <= 0:
        return None
    return start.value / (start.value - end.value) if start.value != end.value else 0.5


def _plausible(start: Estimate, end: Estimate) -> list[float]:
    """The least and the greatest share of the way at which the line's interval holds 0, if any does."""

    def holds(share: float) -> bool:
        low, high = (start * (1 - share) + end * share).interval()
        return low <= 0 <= high

    def edge(inner: float, outer: float) -> float:
        if not holds(outer):
            while abs(outer - inner) > _PRECISION:
                middle = (inner + outer) / 2
                inner, outer = (middle, outer) if holds(middle) else (inner, middle)
        return outer

    # The interval's half-width is convex along the line, so if it holds 0 anywhere it does at one of these.
    inner = next((share for share in (_zero(start, end), 0.0, 1.0) if share is not None and holds(share)), None)
    return [] if inner is None else [edge(inner, 0.0), edge(inner, 1.0)]
