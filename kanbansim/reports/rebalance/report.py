"""The report of a fix."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from markupsafe import Markup

from kanbansim.measures.evidence import STRONGER
from kanbansim.measures.final_goals import payout
from kanbansim.measures.tile_verdict import judge_tiles
from kanbansim.reports.figures import COLOURS, GRID, Chart, dots, several
from kanbansim.reports.finding import Finding
from kanbansim.reports.pages import render
from kanbansim.reports.rebalance.wording import in_game_words, reason_for
from kanbansim.reports.report import Report, Topic
from kanbansim.reports.tile_cards import Card, final_goal_cards
from kanbansim.rules.phrases import achievement_phrase, amount, listing, pay_phrase, tile_phrase
from kanbansim.rules.ruleset import RuleSet
from kanbansim.stats.bounded import corrected
from kanbansim.stats.table import Row, Table
from kanbansim.studies.rebalance.aims import Judged
from kanbansim.studies.rebalance.proof import Proof, Stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TIERS = Topic[Proof]("tiers", "What the edits buy")
EDITS = Topic[Proof]("edits", "The edits, most useful first")
AIMS = Topic[Proof]("aims", "The aims, on fresh deals")
TILES = Topic[Proof]("tiles", "Each Final Goal before and after")
_OUTCOMES = {
    "met": "every aim is met",
    "inconclusive": "no aim fails, though the intervals are too wide to confirm them all",
    "not met": "some aims are not met",
}


def _judges_tiles(proof: Proof) -> bool:
    return proof.search.aim.bears_on("tiles")


def standing(proof: Proof, stage: Stage | None) -> dict[str, float | int | None]:
    """Spreads and counts are the worst of any table."""
    if stage is None:
        return dict.fromkeys(("shortfall", "spread", "gifts_or_rare"))
    tables = range(len(stage.evidence)) if _judges_tiles(proof) else ()
    return {
        "shortfall": round(stage.shortfall, 2),
        "spread": max((round(each.value, 2) for each in map(stage.spread, tables) if each.count), default=None),
        "gifts_or_rare": max((len(stage.gifts_or_rare(table)) for table in tables), default=None),
    }


def _ladder(table: Table) -> dict[str, Chart]:
    points = [(row["edit"], row["shortfall"]) for row in table.rows if row["shortfall"] is not None]

    def draw(ax: "Axes") -> None:
        ax.plot(*zip((0, table.band and table.band[0]), *points, strict=True), color=COLOURS[0], marker="o")
        ax.set(xlabel="Edits made", ylabel="Shortfall from the aim", ylim=(0, None))
        ax.locator_params(axis="x", integer=True)
        ax.grid(color=GRID)

    return {"edits": Chart(draw, 2.4, "How far the rules fall short of the aim after each tier of edits")}


def _edit_list(proof: Proof) -> Markup:
    return render("edits.html", rows=edits(proof).rows)


@EDITS.section(_ladder, drawn=_edit_list, printed=("edit", "what", "was", "now"))
def edits(proof: Proof) -> Table:
    tiers = {len(stage.edits): stage for stage in proof.tiers}
    rows: list[Row] = [
        {
            "edit": count,
            **in_game_words(edit, proof)._asdict(),
            "why": reason_for(edit, proof),
            "key": edit.changes[0][0],
            "tier": 1 + sum(size < count for size in tiers),
            **standing(proof, tiers.get(count)),
        }
        for count, edit in enumerate(proof.after.edits, 1)
    ]
    note = "The shortfall adds up how far the rules are from the aim. At 0, every aim is met with room to spare."
    return Table(EDITS.heading, note, rows, band=(proof.before.shortfall, 0))


@TIERS.section(applies=lambda proof: bool(proof.after.edits), printed=())
def tiers(proof: Proof) -> Table:
    rows: list[Row] = [
        {"edits": len(stage.edits), **standing(proof, stage), "verdict": proof.outcome(stage)}
        for stage in (proof.before, *proof.tiers)
    ]
    note = (
        "Each row was played on fresh deals, with that many of the edits below. Its figures are the worst of any table."
    )
    return Table(TIERS.heading, note, rows, headings={"spread": "Tiles' spread, PP"})


@AIMS.section(hidden=("can_vary",), printed=("table", "aim", "before", "verdict", STRONGER, "retuned"))
def aims(proof: Proof) -> Table:
    def verdict(stage: Stage | None, table: int, aim: Judged) -> str | None:
        return next((each.verdict for each in stage.judged[table] if each.topic == aim.topic), None) if stage else None

    rows: list[Row] = [
        {
            "table": proof.search.aim.names[table],
            "aim": aim.topic,
            "before": verdict(proof.before, table, aim),
            "verdict": aim.verdict,
            # Copies of one bot say nothing of the seats.
            STRONGER: None if aim.area == "seats" else verdict(proof.confirmed, table, aim),
            "retuned": verdict(proof.retuned, table, aim),
            "text": aim.text,
            "can_vary": proof.search.can_touch(aim.area),
        }
        for table, judged in enumerate(proof.after.judged)
        for aim in judged
    ]
    headings = {"table": "For", "verdict": "With the fix", STRONGER: f"For the {STRONGER} bot", "text": ""}
    return Table(AIMS.heading, "", rows, headings=headings)


@TILES.section(applies=_judges_tiles)
def evenness(proof: Proof) -> Table:
    rows: list[Row] = [
        {
            "table": name,
            "spread": proof.after.spread(table),
            "spread_before": proof.before.spread(table),
            "gifts_or_rare": len(proof.after.gifts_or_rare(table)),
            "gifts_or_rare_before": len(proof.before.gifts_or_rare(table)),
        }
        for table, name in enumerate(proof.search.aim.names)
    ]
    note = (
        "The spread is what the best tile pays a player, less what the worst does. Gifts and rare achievements are "
        "counted by their measured shares, however near the limit those are."
    )
    headings = {"table": "For", "spread": "Spread, PP", "spread_before": "Before", "gifts_or_rare_before": "Before"}
    return Table("How even the Final Goals are", note, rows, headings=headings)


def _pay(table: Table) -> Chart:
    last = table.rows[-1]["table"]
    own = replace(table, rows=[row for row in table.rows if row["table"] == last])
    series = several(own, pp="With the fix", pp_before="Before")
    return dots(own, "Tile {final_goal}".format_map, series, f"PP paid to a player ({last})")


def _card_pairs(proof: Proof) -> Markup:
    """Each tile as it was and as it becomes, or just once if it stays."""
    tables: dict[str, list[list[Card]]] = {}
    for name, before, after in zip(proof.search.aim.names, proof.before.evidence, proof.after.evidence, strict=True):
        old = {card.title: card for card in final_goal_cards(before)}
        for card in final_goal_cards(after):
            was = old.get(card.title, card)
            pairs = zip(was.lines, card.lines, strict=True)
            lines = [replace(new, is_edited=(new.asks, new.price) != (each.asks, each.price)) for each, new in pairs]
            both = [
                replace(was, title=f"{card.title}, before"),
                replace(card, title=f"{card.title}, after", lines=lines),
            ]
            stays = not any(line.is_edited for line in lines)
            tables.setdefault(name, []).append([replace(card, title=f"{card.title}, unchanged")] if stays else both)
    return render("tile_pairs.html", tables=tables)


@TILES.section(_pay, _judges_tiles, drawn=_card_pairs)
def tiles(proof: Proof) -> Table:
    rows: list[Row] = []
    for name, before, after in zip(proof.search.aim.names, proof.before.evidence, proof.after.evidence, strict=True):
        old = judge_tiles(before, before.margins)
        rows += [
            {
                "table": name,
                "final_goal": tile,
                "asks": tile_phrase(after.rule_set.final_goals[tile]),
                "pp": corrected(payout(after, tile)["pp"], judged.tests),
                "verdict": judged.verdict,
                "reasons": ", ".join(judged.reasons),
                "asks_before": tile_phrase(before.rule_set.final_goals[tile]),
                "pp_before": corrected(payout(before, tile)["pp"], judged.tests),
                "verdict_before": old[tile].verdict if tile in old else None,
                "reasons_before": ", ".join(old[tile].reasons) if tile in old else None,
            }
            for tile, judged in judge_tiles(after, after.margins).items()
        ]
    return Table("What each tile pays", "", rows)


@TIERS.findings
def _findings(proof: Proof) -> Iterator[Finding]:
    aim, was = proof.search.aim, standing(proof, proof.before)
    for each in proof.after.judged[-1] if aim.tiles else ():
        if each.area == "tiles":
            yield Finding("tiles", f"With {aim.names[-1]}, {each.text}", each.verdict)
    for stage in proof.tiers if _judges_tiles(proof) else ():
        now, count = standing(proof, stage), len(stage.edits)
        which = "With the whole fix" if count else "As they are"
        if stage is not proof.after:
            which = f"With the best {amount(count, 'edit')}"
        if now["spread"] is not None and was["spread"] is not None:
            text = (
                f"{which}, the Final Goals pay within {now['spread']:.1f} PP of each other, and {now['gifts_or_rare']} "
                "achievements are gifts or rarely met."
            )
            if stage is proof.tiers[0] and count:
                text += f" Before, it was {was['spread']:.1f} PP and {was['gifts_or_rare']}."
            yield Finding("tiers", text, proof.outcome(stage))
    if proof.confirmed and (theirs := standing(proof, proof.confirmed))["spread"] is not None:
        text = (
            f"For the {STRONGER} bot, which had no part in the search, they pay within "
            f"{theirs['spread']:.1f} PP, and {theirs['gifts_or_rare']} are gifts or rarely met."
        )
        judged = (each for table in proof.confirmed.judged for each in table)
        faulty = dict.fromkeys(each.topic for each in judged if each.fails and each.area != "seats")
        text += f" Judged by that bot alone, a fault remains in: {listing(faulty)}." if faulty else ""
        yield Finding(STRONGER, text, "not met" if faulty else "measured")
    if proof.retuned:
        outcome = proof.outcome(proof.retuned)
        yield Finding("retuned", f"With bots retuned to these rules, {_OUTCOMES[outcome]}.", outcome)
    if proof.practice and proof.practice.found:
        yield Finding("practice", proof.practice.found, "measured")


def _notes(proof: Proof) -> Iterator[str]:
    search, aim, failed = proof.search, proof.search.aim, dict[str, tuple[Judged, list[str]]]()
    for name, judged in zip(aim.names, proof.after.judged, strict=True):
        for each in filter(lambda each: each.fails, judged):
            failed.setdefault(each.topic, (each, []))[1].append(name)
    for each, names in failed.values():
        lead = "Not met" if search.can_touch(each.area) else "Out of --vary's reach, and not counted"
        yield f"{lead}: {each.topic} ({listing(names)}). {search.obstacle(each, len(proof.after.edits))}"
    yield from aim.notes
    yield from (caution for evidence in proof.after.evidence for caution in evidence.cautions)
    if not all(match.members or match.players == 1 for match in aim.tables):
        yield "The fix suits the bots that played, and may not suit others. The panel judges the game."


def rebalance_report(proof: Proof, base: RuleSet, method: dict[str, str]) -> Report[Proof]:
    count, outcome = len(proof.after.edits), proof.outcome(proof.after)
    summary = f"With {amount(count, 'edit') if count else 'no edit'}, {_OUTCOMES[outcome]}"
    about = {
        "verdict": outcome,
        "retuned_verdict": proof.retuned and proof.outcome(proof.retuned),
        "before": standing(proof, proof.before),
        "after": standing(proof, proof.after),
        "edits": [
            row | {"set": edit.settings} for row, edit in zip(edits(proof).records, proof.after.edits, strict=True)
        ],
    }
    notes = list(dict.fromkeys(_notes(proof)))
    return Report(
        "rebalance", f"A fix for {base.name}", summary, [EDITS, TIERS, AIMS, TILES], proof, notes, about, method
    )


def errata(proof: Proof, name: str) -> Markup:
    """Each changed component as it was and as it is."""
    old, new = (stage.evidence[-1].rule_set for stage in (proof.before, proof.after))
    changed = {edit.thing.split(".")[1] for edit in proof.after.edits if edit.area == "tiles"}
    components = []
    for tile in (tile for tile in new.final_goals if tile in changed):
        was, now = (
            [f"{achievement_phrase(each)}: {pay_phrase(each)}" for each in rules.final_goals[tile].achievements]
            for rules in (old, new)
        )
        components.append((f"Final Goal {tile}", list(zip(was, now, strict=True))))
    others = (in_game_words(edit, proof) for edit in proof.after.edits if edit.area != "tiles")
    components += [(each.what, [(each.was, each.now)]) for each in others]
    summary = "Use these in place of what is printed." if components else "Nothing changes."
    title = f"Errata for {name}"
    return render("errata.html", command="rebalance", title=title, summary=summary, warnings=[], components=components)
