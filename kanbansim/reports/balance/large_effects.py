"""Telling of whatever is large in a table, so that nothing important stays folded away."""

from collections.abc import Callable, Iterator

from kanbansim.measures.catalogue import all_measures
from kanbansim.measures.evidence import RunEvidence
from kanbansim.reports.finding import Figure, Finding
from kanbansim.rules.phrases import amount
from kanbansim.stats.table import Row, Table, estimate_in, phrase

_LARGE = 3  # margins. So large an effect is told even if the members cannot settle it.


def largest_in(
    table: Table,
    evidence: RunEvidence,
    topic: str,
    column: str,
    text: str,
    par: Callable[[Row], float] = lambda row: 0.0,
) -> Iterator[Finding]:
    """The largest, if any is large, and how many more there are. `text` has the row's columns, {figure} and {par}."""
    margins, found = evidence.margins, []
    for row in table.rows:
        estimate = estimate_in(row, column)
        size = margins.multiples(estimate, par(row))
        is_sure = margins.side(estimate, par(row), table.tests) == "outside"
        is_large = estimate.is_pooled and size >= _LARGE
        if is_sure or (is_large and margins.side(estimate.of_deals, par(row), table.tests) == "outside"):
            found.append((is_sure, size, row))
    if not found:
        return
    is_sure, _, row = max(found, key=lambda each: each[:2])
    estimate, signed = estimate_in(row, column), column in table.signed
    text = text.format(**row, figure=phrase(estimate, table.tests, signed), par=par(row))
    if len(found) > 1:
        text += f" The table “{table.title}” has {amount(len(found) - 1, 'more such case')}."
    # A figure of other bots or another player count is one that no rerun of these games can check.
    of = None if "bot" in row or "players" in row else all_measures(evidence)[estimate.name].of
    figure = Figure(estimate, table.tests, margins.around(par(row), estimate.kind), of, signed=signed)
    yield Finding(topic, text, "unbalanced" if is_sure else "inconclusive", figure)
