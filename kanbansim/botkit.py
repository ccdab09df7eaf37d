"""What a bot of your own may import. Each function works in plain Python and inside `numba.njit`; see docs/bots.md."""

from kanbansim.compiler.bits import has, members, size
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.counts import count_of
from kanbansim.engine.design import design_at
from kanbansim.engine.state import Phase
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, PART_NAMES, Department

__all__ = [
    "DEPARTMENT_NAMES",
    "MODEL_NAMES",
    "PART_NAMES",
    "Department",
    "Phase",
    "Verb",
    "count_of",
    "decode",
    "design_at",
    "has",
    "members",
    "size",
]
