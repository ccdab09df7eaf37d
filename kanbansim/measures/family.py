"""Declaring measures: the figures that have a name, by which reports, suites, `compare` and `sweep` all know them."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from string import Formatter
from typing import Concatenate, Generic, ParamSpec

from kanbansim.experiments.experiment import Experiment, Totals
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.tallies import CORE_TABLES
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.sums import Key, Keys, Sums

P = ParamSpec("P")
Figures = dict[str, Estimate]
Items = Callable[[Evidence], Iterable[tuple[Key, ...]]]
Need = str | Totals  # a table beyond the core ones, or an experiment


@dataclass(frozen=True)
class Family(Generic[P]):
    """The same figures for each of some items, such as every seat's win share and PP."""

    template: str
    items: Items
    needs: Need | None
    applies: Callable[[Evidence], bool]
    work_out: Callable[Concatenate[Evidence, P], Figures]

    def __call__(self, evidence: Evidence, /, *item: P.args, **none: P.kwargs) -> Figures:
        key = (self.template, self.work_out.__qualname__, *item)
        if key not in evidence.worked_out:
            figures = self.work_out(evidence, *item, **none)
            evidence.worked_out[key] = {name: each.named(self.name(name, item)) for name, each in figures.items()}
        return evidence.worked_out[key]

    def name(self, figure: str, item: tuple[object, ...]) -> str:
        fields = [field for _, field, _, _ in Formatter().parse(self.template) if field and field != "figure"]
        return self.template.format(figure=figure, **dict(zip(fields, item, strict=True)))


FAMILIES: list[Family[...]] = []


def each(*kinds: Callable[[Evidence], Iterable[Key]]) -> Items:
    """Every combination of one of each kind."""
    return lambda evidence: itertools.product(*(kind(evidence) for kind in kinds))


def pairs(kind: Callable[[Evidence], Iterable[Key]]) -> Items:
    return lambda evidence: itertools.permutations(kind(evidence), 2)


def tables_for(needs: Iterable[Need | None]) -> list[str]:
    return [*CORE_TABLES, *(need for need in needs if isinstance(need, str))]


def experiments_for(needs: Iterable[Need | None]) -> list[type[Experiment]]:
    return list(dict.fromkeys(need.experiment for need in needs if isinstance(need, Totals)))


def always(_: Evidence) -> bool:
    return True


def with_rivals(evidence: Evidence) -> bool:
    return evidence.players > 1


def solo(evidence: Evidence) -> bool:
    return evidence.players == 1


def measures(
    template: str, items: Items | None = None, needs: Need | None = None, applies: Callable[[Evidence], bool] = always
) -> Callable[[Callable[Concatenate[Evidence, P], Figures]], Family[P]]:
    """Declare a function's figures as measures.

    The template's `{figure}` is a key of what it returns, and its other fields are the function's arguments, in order.
    `items` lists those from the rules and the bots alone, and the function must also work on evidence of no games.
    """

    def declare(work_out: Callable[Concatenate[Evidence, P], Figures]) -> Family[P]:
        family = Family(template, items or each(), needs, applies, work_out)
        FAMILIES.append(family)
        return family

    return declare


@dataclass(frozen=True)
class Measure:
    name: str
    family: Family[...]
    item: tuple[Key, ...]
    figure: str
    blank: Estimate  # from no games, which shows its kind, and whether it is a share or a difference of shares

    def of(self, evidence: Evidence) -> Estimate:
        return self.family(evidence, *self.item)[self.figure]


def measures_in(family: Family[...], blank: Evidence) -> Iterator[Measure]:
    items = list(family.items(blank))
    figures = family(blank, *items[0]) if items else {}
    for item in items:
        for figure, estimate in figures.items():
            yield Measure(family.name(figure, item), family, item, figure, estimate)


def results(sums: Sums, **where: Keys) -> Figures:
    """Of the rows of an experiment that have these keys."""
    return {
        "value_pp": sums.mean("pp", "pp", **where),
        "lead": sums.mean("pp", "lead", **where),
        "win_share": sums.mean("win_share", "win", **where) + 0.0,  # it may be a difference, and no share of anything
    }
