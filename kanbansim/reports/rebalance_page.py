"""What `rebalance` found: its tables, its figures and its page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from kanbansim.measures import final_goals
from kanbansim.measures.evidence import Evidence
from kanbansim.measures.tile_verdict import judge_tiles, tests_of
from kanbansim.reports.figures import COLOURS, GRID, Chart, Charts, dots, several
from kanbansim.reports.pages import render
from kanbansim.reports.tile_cards import Card, final_goal_cards
from kanbansim.rules.phrases import amount, listing, tile_phrase
from kanbansim.stats.estimates import Margins
from kanbansim.stats.table import Row, Table
from kanbansim.studies.rebalance.aims import Finding, gifts_or_rare, spread_of
from kanbansim.studies.rebalance.proof import Proof, Stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OUTCOMES = {
    "met": "every aim is met",
    "inconclusive": "no aim fails, though the intervals are too wide to confirm them all",
    "not met": "some aims are not met",
}


@dataclass(frozen=True)
class Rebalanced:
    proof: Proof
    margins: Margins

    @property
    def summary(self) -> str:
        edits = len(self.proof.steps)
        made = f"With {amount(edits, 'edit')}" if edits else "With no edit"
        return f"{made}, {_OUTCOMES[self.proof.verdict('after')]}"

    @property
    def gains(self) -> list[str]:
        """The Final Goals in a sentence, and what the retuned bots say."""
        before, after, texts = self.proof.before.tiles, self.proof.after.tiles, []
        if after:
            total = max(sum(each.met.size for each in tiles.values()) for tiles in after)
            spreads, faults = (
                [max(map(measure, each)) for each in (before, after)] for measure in (spread_of, gifts_or_rare)
            )
            was = [f" ({figure} before)" * bool(self.proof.steps) for figure in (f"{spreads[0]:.1f}", faults[0])]
            texts.append(
                f"At worst, the Final Goals measure within {spreads[1]:.1f} PP of each other{was[0]}, and "
                f"{faults[1]} of the {total} achievements are gifts or rarely met{was[1]}."
            )
        if self.proof.retuned:
            texts.append(f"With bots retuned to these rules, {_OUTCOMES[self.proof.verdict('retuned')]}.")
        return texts

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {"edits": self._edits(), "aims": self._aims(), "evenness": self._evenness(), "tiles": self._tiles()}

    @property
    def charts(self) -> Charts:
        charts: Charts = {"edits": partial(_ladder, self.proof.before.shortfall, self.tables["edits"])}
        return charts | ({"tiles": partial(_pay, self.tables["tiles"])} if self.tables["tiles"].rows else {})

    def _edits(self) -> Table:
        rows: list[Row] = [
            {
                "edit": number,
                "what": step.what,
                "was": step.was,
                "now": step.now,
                "why": step.why,
                "key": step.edit.key,
                **standing(step.stage),
            }
            for number, step in enumerate(self.proof.steps, 1)
        ]
        note = "A row's figures include the edits above it. Spreads and counts are the worst of any table."
        return Table("The edits, most useful first", note, rows)

    def _aims(self) -> Table:
        def verdict(when: str, table: int, topic: str) -> str | None:
            found: Sequence[Finding] = self.proof.findings[when][table] if when in self.proof.findings else []
            return next((each.verdict for each in found if each.topic == topic), None)

        rows: list[Row] = [
            {
                "table": self.proof.aim.names[table],
                "aim": finding.topic,
                "before": verdict("before", table, finding.topic),
                "verdict": finding.verdict,
                "retuned": verdict("retuned", table, finding.topic),
                "text": finding.text,
            }
            for table, findings in enumerate(self.proof.findings["after"])
            for finding in findings
        ]
        return Table("The aims, on fresh deals", "", rows, headings={"table": "For", "verdict": "With the fix"})

    def _evidence(self) -> Iterator[tuple[int, Evidence, Evidence]]:
        """At each table, before and after; at none unless the aim judges the tiles."""
        for table, _ in enumerate(self.proof.after.tiles):
            yield table, self.proof.before.trials[table].evidence, self.proof.after.trials[table].evidence

    def _evenness(self) -> Table:
        rows: list[Row] = [
            {
                "table": self.proof.aim.names[table],
                "spread": final_goals.as_a_set(after)["spread"],
                "spread_before": final_goals.as_a_set(before)["spread"],
                "gifts_or_rare": gifts_or_rare(self.proof.after.tiles[table]),
                "gifts_or_rare_before": gifts_or_rare(self.proof.before.tiles[table]),
            }
            for table, before, after in self._evidence()
        ]
        note = (
            "The spread is what the best tile pays a player, less what the worst does. Gifts and rare achievements are "
            "counted by their measured shares, however near the limit those are."
        )
        headings = {"table": "For", "spread": "Spread, PP", "spread_before": "Before", "gifts_or_rare_before": "Before"}
        return Table("How even the Final Goals are", note, rows, headings=headings)

    def _tiles(self) -> Table:
        rows: list[Row] = []
        tests = 1
        for table, before, after in self._evidence():
            old, tests = judge_tiles(before, self.margins), tests_of(after)
            rows += [
                {
                    "table": self.proof.aim.names[table],
                    "final_goal": name,
                    "asks": tile_phrase(after.rule_set.final_goals[name]),
                    **final_goals.payout(after, name),
                    "verdict": tile.verdict,
                    "reasons": ", ".join(tile.reasons),
                    "asks_before": tile_phrase(before.rule_set.final_goals[name]),
                    "pp_before": final_goals.payout(before, name)["pp"],
                    "verdict_before": old[name].verdict if name in old else None,
                    "reasons_before": ", ".join(old[name].reasons) if name in old else None,
                }
                for name, tile in judge_tiles(after, self.margins).items()
            ]
        return Table("Each Final Goal before and after", "", rows, tests, judged="pp_before")

    def _cards(self, before: Evidence, after: Evidence) -> Iterator[list[Card]]:
        """Each tile as it was and as it becomes, or just once if it stays."""
        old = {card.title: card for card in final_goal_cards(before, self.margins)}
        for card in final_goal_cards(after, self.margins):
            was = old.get(card.title, card)
            lines = [
                replace(new, is_edited=(new.asks, new.price) != (each.asks, each.price))
                for each, new in zip(was.lines, card.lines, strict=True)
            ]
            if any(line.is_edited for line in lines):
                yield [
                    replace(was, title=f"{was.title}, before"),
                    replace(card, title=f"{card.title}, after", lines=lines),
                ]
            else:
                yield [replace(card, title=f"{card.title}, unchanged")]

    def page(self, name: str, notes: list[str], method: dict[str, str]) -> str:
        names = self.proof.aim.names
        return render(
            "rebalance.html",
            command="rebalance",
            title=f"A fix for {name}",
            summary=f"Measured on fresh deals: {listing(names)}",
            warnings=[],
            notes=notes,
            answer=[f"{self.summary}.", *self.gains],
            tables=self.tables,
            charts={name: chart() for name, chart in self.charts.items()},
            start=standing(self.proof.before),
            cards={names[table]: list(self._cards(before, after)) for table, before, after in self._evidence()},
            method=method,
        )


def standing(stage: Stage | None) -> dict[str, float | int | None]:
    tiles = stage.tiles if stage else []
    return {
        "shortfall": round(stage.shortfall, 2) if stage else None,
        "spread": round(max(map(spread_of, tiles)), 2) if tiles else None,
        "gifts_or_rare": max(map(gifts_or_rare, tiles), default=None),
    }


def _ladder(start: float, edits: Table) -> Chart:
    points = [(0, start), *((row["edit"], row["shortfall"]) for row in edits.records if row["shortfall"] is not None)]

    def draw(ax: "Axes") -> None:
        ax.plot(*zip(*points, strict=True), color=COLOURS[0], marker="o", markersize=3.5)
        ax.set(xlabel="Edits made", ylabel="Shortfall from the aim", ylim=(0, None))
        ax.locator_params(axis="x", integer=True)
        ax.grid(color=GRID)

    return Chart(draw, 2.4, "How far the rules fall short of the aim after each edit")


def _pay(tiles: Table) -> Chart:
    table = tiles.rows[-1]["table"]
    own = replace(tiles, rows=[row for row in tiles.rows if row["table"] == table])
    series = several(own, pp="With the fix", pp_before="Before")
    return dots(own, "Tile {final_goal}".format_map, series, f"PP paid to a player ({table})")
