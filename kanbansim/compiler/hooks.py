"""Overriding numba's private hooks. Were one renamed, numba would pass over ours without a word."""

from typing import Any, TypeVar

import numba

C = TypeVar("C", bound=type)


def require(owner: Any, *hooks: str) -> None:
    if gone := [hook for hook in hooks if not hasattr(owner, hook)]:
        name = getattr(owner, "__name__", type(owner).__name__)
        raise RuntimeError(
            f"numba {numba.__version__} has no {name}.{gone[0]}, which kanbansim relies on; "
            "install the version of numba that kanbansim requires"
        )


def overriding(subclass: C) -> C:
    """For a subclass of one of numba's, all of whose members replace members of its base."""
    require(subclass.__bases__[0], *(name for name in vars(subclass) if not name.startswith("__")))
    return subclass
