"""Margins, precisions and bounds, as people write them."""

import re
from collections.abc import Iterable, Iterator, Mapping

from kanbansim.errors import BadInput, unknown
from kanbansim.rules.files import canonical
from kanbansim.rules.numbers import number_or_percentage, quoted
from kanbansim.rules.sizes import checked_value
from kanbansim.stats.estimates import SHARES, Estimate, Margins

Sizes = str | float | Iterable[str | float] | Mapping[str, float | str] | None

_KINDS = list(vars(Margins()))
_LEAST_SIZE, _MOST_SIZE = 1e-12, 100
_WHOLE_THEN_BARE = re.compile(r"(?<![\d.])\d+,\s*\d")  # 1,5 is one and a half to some, and a list to others


def margins_of(margin: Sizes) -> Margins:
    sizes = sizes_by_kind("--margin", margin)
    return Margins(**({"score": sizes["pp"]} if "pp" in sizes else {}) | sizes)


def sizes_by_kind(option: str, sizes: Sizes) -> dict[str, float]:
    """Shares are given in points and returned as fractions. A bare number is for both win share and PP."""
    by_kind = {}
    for written_kind, written in _pairs(option, checked_value(sizes, option)):
        kind = canonical(written_kind)
        where = f"{option} {written_kind}".rstrip()
        if kind and kind not in _KINDS:
            raise BadInput(f"{option}: {unknown('kind of measure', written_kind, _KINDS)}")
        size, is_percentage = number_or_percentage(where, written)
        if is_percentage and kind and kind not in SHARES:
            raise BadInput(f"{where}: is no share, so {quoted(written)} cannot be a percentage")
        if not _LEAST_SIZE <= size <= _MOST_SIZE:
            raise BadInput(
                f"{where}: should be above 0 (at least {_LEAST_SIZE}) and at most {_MOST_SIZE}, not {quoted(written)}"
            )
        for each in [kind] if kind else ["win_share", "pp"]:
            by_kind[each] = size / 100 if each in SHARES else size
    return by_kind


def _pairs(option: str, sizes: object) -> Iterator[tuple[str, object]]:
    """Each kind, or nothing for a bare number, with its size."""
    if isinstance(sizes, Mapping):
        yield from ((str(kind), size) for kind, size in sizes.items())
    elif isinstance(sizes, str):
        if _WHOLE_THEN_BARE.search(sizes):
            raise BadInput(
                f"{option} {quoted(sizes)}: has a comma between digits; write a decimal with a point, as in pp=1.5, "
                "and a list with its kinds, as in win_share=1,pp=5"
            )
        for piece in sizes.split(","):
            kind, _, size = piece.rpartition("=")
            yield kind.strip(), size
    elif isinstance(sizes, Iterable):
        for each in sizes:
            yield from _pairs(option, each)
    elif sizes is not None:
        yield "", sizes


def level(written: object, like: Estimate, where: str) -> float:
    """A value of a measure like this one. A share is a fraction, or a percentage with its sign."""
    number, is_percentage = number_or_percentage(where, written)
    if like.kind not in SHARES:
        if is_percentage:
            raise BadInput(f"{where}: is no share, so {quoted(written)} should be a number without a percent sign")
        return number
    number, least = number / 100 if is_percentage else number, 0 if like.is_proportion else -1
    if not least <= number <= 1:
        raise BadInput(
            f'{where}: a share is a fraction from {least} to 1, or a percentage such as "27%", not {quoted(written)}'
        )
    return number
