"""The balance report of one run."""

from collections.abc import Iterator

from kanbansim.reports.analysis import Analysis, topics
from kanbansim.reports.headlines import headlines
from kanbansim.reports.pages import Chapter, Exhibit, Page
from kanbansim.reports.section import Section, Shown
from kanbansim.reports.sketch import Sketch
from kanbansim.reports.wording import house_rules, made_with, margins_phrase
from kanbansim.rules.confidence import confidences
from kanbansim.rules.phrases import amount, listing
from kanbansim.stats.estimates import Margins
from kanbansim.stats.evidence import BONUS_TRIALS, SECOND_OPINION
from kanbansim.stats.experiments import SUBJECTS
from kanbansim.stats.table import Cell
from kanbansim.storage.stored import StoredRun


def _exhibits(analysis: Analysis, sections: list[Section]) -> Iterator[Exhibit]:
    for section in sections:
        if section.shown != Shown.NOT and (table := analysis.table(section.name)).rows:
            cards = section.cards(analysis.evidence, analysis.margins) if section.cards else ()
            yield Exhibit(table, [section.chart(table)] if section.chart else [], section.shown == Shown.FOLDED, cards)


def balance_page(analysis: Analysis) -> Page:
    run = analysis.run
    chapters = [Chapter(topic.anchor, topic.heading, list(_exhibits(analysis, topic.sections))) for topic in topics()]
    listings = {"Printed values in doubt": doubts(run.player_count == 1)}
    if changes := house_rules(run.rule_set):
        listings = {"Changes to the printed game": changes} | listings
    findings = analysis.table("findings").rows
    sketches: dict[Cell, Sketch | None] = {
        finding.topic: finding.sketch for finding in headlines(analysis.evidence, analysis.margins)
    }
    return Page(
        title=f"Balance report: {run.rule_set.name}",
        summary=run.summary,
        chapters=[chapter for chapter in chapters if chapter.exhibits],
        method=_method(run, analysis.margins),
        findings=[row for row in findings if not row["question"]],
        answers=[{**row, "sketch": sketches[row["topic"]]} for row in findings if row["question"]],
        warnings=run.cautions,
        listings=listings,
        caveat=f"{analysis.table('findings').note} {left_out(run)} For advice to players, run `kanbansim strategy`.",
    )


def left_out(run: StoredRun) -> str:
    only_if = {"difficulty": run.player_count == 1, "assigned_spaces": run.member_names}
    missing = [text for name, text in SUBJECTS.items() if name not in run.manifest.experiments and only_if.get(name, 1)]
    if all(name == SECOND_OPINION or name.startswith(BONUS_TRIALS) for name in run.manifest.reruns):
        missing.append("reruns with other bots, readings and player counts")
    return f"Left out: {listing(missing)}. `balance --thorough` adds them." if missing else ""


def doubts(solo: bool) -> str:
    doubtful = (entry for entry in confidences() if entry.level in ("disputed", "one source", "ruling") or entry.note)
    return "\n".join(
        f"{entry.key}: {entry.level}. {entry.note}".rstrip() for entry in doubtful if solo or not entry.is_solo
    )


def _method(run: StoredRun, margins: Margins) -> dict[str, str]:
    manifest = run.manifest
    played = manifest.experiments  # a strategy guide's run has others, which this page does not use
    experiments = [f"{SUBJECTS[name]}, on {played[name].played:,} games" for name in played if name in SUBJECTS]
    return {
        "Games": f"{run.summary}; {amount(manifest.games_a_deal, 'game')} a deal",
        "Bots": listing(run.bot_names),
        "Rules": run.rule_set.name,
        "Experiments": "; ".join(experiments) or "none",
        "Reruns": "; ".join(manifest.reruns.values()) or "none",
        "Margins": margins_phrase(margins),
        **made_with(manifest),
    }
