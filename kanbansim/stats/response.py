"""Where a measure that responds to one value crosses a target."""

import itertools

import numpy as np

from kanbansim.stats.estimates import Estimate

_STEPS = 200  # between two neighbouring values


def crossing(
    values: list[float], responses: list[Estimate], target: float
) -> tuple[float | None, float | None, float | None]:
    """The value, by straight lines between those tried, and the values whose interval holds the target (Fieller's).

    None stands for beyond the values tried.
    """
    points = sorted(zip(values, responses, strict=True), key=lambda point: point[0])
    estimate, plausible = None, []
    for (left, at_left), (right, at_right) in itertools.pairwise(points):
        if estimate is None and (at_left.value - target) * (at_right.value - target) <= 0:
            rise = at_right.value - at_left.value
            estimate = left + (right - left) * ((target - at_left.value) / rise if rise else 0.5)
        for share in np.linspace(0, 1, _STEPS + 1):
            low, high = (at_left * (1 - share) + at_right * share).interval()
            if low <= target <= high:
                plausible.append(left + (right - left) * float(share))
    plausible += [] if estimate is None else [estimate]
    if not plausible:
        return None, None, None
    least, most = min(plausible), max(plausible)
    return estimate, least if least > points[0][0] else None, most if most < points[-1][0] else None
