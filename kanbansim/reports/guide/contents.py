"""The whole guide of one stored run: its chapters, its tables by name, and its two pages."""

from pathlib import Path

from kanbansim.errors import BadInput, unknown
from kanbansim.reports.figures import Chart
from kanbansim.reports.guide import bans, final_goals, openings, prices, shape, winners
from kanbansim.reports.guide.chapter import Chapter, Claim, GuideEvidence
from kanbansim.reports.pages import write_page
from kanbansim.reports.wording import house_rules, made_with, number
from kanbansim.stats.estimates import Margins
from kanbansim.stats.strategy.terms import CHECK, EXPERIMENTS
from kanbansim.stats.table import Row, Table
from kanbansim.storage.stored import StoredRun

PAGE, CRIB = "strategy.html", "crib.html"
_CHAPTERS = (prices, bans, openings, winners, final_goals, shape)


class Contents:
    def __init__(self, run: StoredRun, margins: Margins) -> None:
        self._run, evidence = run, GuideEvidence(run, margins)
        self.chapters: list[Chapter] = [topic.chapter(evidence) for topic in _CHAPTERS]
        self._exhibits = {exhibit.name: exhibit for chapter in self.chapters for exhibit in chapter.exhibits}
        self._result = evidence.result
        self.tables = {
            "advice": _claims("Advice", {chapter.anchor: chapter.claims for chapter in self.chapters}),
            **{name: exhibit.table for name, exhibit in self._exhibits.items()},
            "crib": _claims("A crib for players", {chapter.anchor: chapter.crib for chapter in self.chapters}),
        }

    @property
    def headlines(self) -> list[Claim]:
        return [claim for chapter in self.chapters for claim in chapter.claims if claim.is_headline]

    @property
    def price_list(self) -> Table:
        return self._exhibits["prices_by_stage"].shown

    def table(self, name: str) -> Table:
        if name not in self.tables:
            raise BadInput(unknown("table", name, self.tables))
        return self.tables[name]

    def chart(self, name: str) -> Chart:
        charts = {each: exhibit.charts[0] for each, exhibit in self._exhibits.items() if exhibit.charts}
        if name not in charts:
            raise BadInput(unknown("figure", name, charts))
        if not self.tables[name].rows:
            raise BadInput(f"{self._run.path}: has no rows for the figure {name!r}")
        return charts[name]

    def write(self, folder: Path, cautions: list[str]) -> None:
        run, stages = self._run, self.tables["prices_by_stage"]
        shared = {
            "summary": run.summary,
            "warnings": cautions,
            "chapters": [chapter for chapter in self.chapters if chapter.on_page],
            "result": self._result,
            "price_headings": [
                heading.replace(" to ", "–").replace("The l", "L") for heading in stages.headings.values()
            ],
            "price_rows": [
                [row["name"], *(number(record[name]) for name in stages.headings if name != "name")]  # type: ignore[arg-type]
                for row, record in zip(stages.rows, stages.records, strict=True)
                if row["item"] != CHECK
            ],
        }
        name = run.rule_set.name
        write_page(
            folder / PAGE,
            "strategy",
            "guide.html",
            title=f"Strategy guide: {name}",
            method=self._method(),
            changes=house_rules(run.rule_set),
            **shared,
        )
        write_page(folder / CRIB, "strategy", "guide_crib.html", title=f"A crib for players: {name}", **shared)

    def _method(self) -> dict[str, str]:
        run, played = self._run, self._run.manifest.experiments
        experiments = (
            f"{words}, on {played[name].played:,} games" for name, words in EXPERIMENTS.items() if name in played
        )
        return {
            "Games": run.summary,
            "Rules": run.rule_set.name,
            "Experiments": "; ".join(experiments),
            **made_with(run.manifest),
        }


def _claims(title: str, by_topic: dict[str, list[Claim]]) -> Table:
    rows: list[Row] = [
        {"topic": topic, "case": claim.case, "advice": claim.text, "basis": claim.basis}
        for topic, claims in by_topic.items()
        for claim in claims
    ]
    return Table(title, "From bots' games, which are not people's.", rows)
