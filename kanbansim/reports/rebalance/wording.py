"""Each edit in the game's words, and its reason: the figure that it mends, before and after."""

from typing import NamedTuple

from kanbansim.measures.final_goals import payout
from kanbansim.measures.seat_verdict import present_bonus
from kanbansim.measures.tile_verdict import GIFT, RARE
from kanbansim.reports.measure_names import plain_name
from kanbansim.rules.phrases import achievement_phrase, effect_phrase, gain_phrase, listing, pay_phrase
from kanbansim.stats.estimates import Estimate
from kanbansim.stats.table import number, phrase
from kanbansim.studies.rebalance.aims import Bound
from kanbansim.studies.rebalance.edits import Edit
from kanbansim.studies.rebalance.proof import Proof

_FIGURES = {"changes_winner": "the games that the tile decides", "swing": "what it adds to its scorer's chance"}


class Worded(NamedTuple):
    what: str
    was: str
    now: str


def in_game_words(edit: Edit, proof: Proof) -> Worded:
    _, name, *rest = edit.thing.split(".")
    old, new = (stage.evidence[-1].rule_set for stage in (proof.before, proof.after))
    if edit.area == "tiles":
        achievements = (each.final_goals[name].achievements[int(rest[1]) - 1] for each in (old, new))
        return Worded(f"Tile {name}", *(f"{achievement_phrase(each)} for {pay_phrase(each)}" for each in achievements))
    if edit.area == "awards":
        return Worded(f"The {name} Award", *(gain_phrase(each.awards[name].gain) for each in (old, new)))
    if edit.area == "powers":
        return Worded(f"The power {name}", *(effect_phrase(each.effects[name]) for each in (old, new)))
    if edit.area == "seats":
        table = next((table for table, each in enumerate(proof.before.evidence) if rest == [str(each.players)]), -1)
        was, now = (listing(map(str, present_bonus(stage.evidence[table]))) for stage in (proof.before, proof.after))
        return Worded("The seats' extra starting PP" + (f", with {rest[0]} players" if rest else ""), was, now)
    return Worded(edit.thing, str(proof.search.freedom.parameters[edit.thing].value), str(edit.changes[0][1]))


def reason_for(edit: Edit, proof: Proof) -> str:
    """At the table where the figure was furthest from the aim."""
    aim = proof.search.aim
    found = [
        (table, each) for table, bounds in enumerate(aim.bounds) for each in bounds if each.measure.name == edit.mends
    ]
    if not found:
        if edit.mends:
            return "It lets the games end."
        return "It keeps a harder achievement from paying less than an easier one."

    def figures(table: int, bound: Bound) -> list[Estimate]:
        return [bound.measure.of(stage.evidence[table]) for stage in (proof.before, proof.after)]

    table, bound = max(found, key=lambda each: each[1]._replace(is_capped=False).shortfall(figures(*each)[0].value))
    before, after = figures(table, bound)
    if not (before.count and after.count):
        return "Too few games were played to measure it again."
    where = f"{'With' if aim.cases is None else 'In'} {aim.names[table]}"
    was_sound = not bound.shortfall(before.value)
    figure, item = bound.measure.figure, bound.measure.item
    if figure == "met_otherwise" and not was_sound:
        kind = "a gift" if before.value > GIFT else "nearly a gift"
        was = f"{where.lower()}, {before.value:.0%} met it with another tile in play"
        return f"It was {kind}: {was}. Now {after.value:.0%} do."
    if figure == "met" and before.value < bound.least and aim.cases is None:
        kind = "rarely met" if before.value < RARE else "nearly rare"
        return f"It was {kind}: {where.lower()}, {before.value:.0%} managed it. Now {after.value:.0%} do."
    if figure == "above_typical":
        paid = [payout(stage.evidence[table], str(item[0]))["pp"].value for stage in (proof.before, proof.after)]
        fault = f"The tile paid too {'much' if before.value > 0 else 'little'}."
        lead = "With the other edits, it keeps the tile's pay even." if was_sound else fault
        return (
            f"{lead} {where}, it paid {number(paid[0])} PP where the typical tile paid "
            f"{number(paid[0] - before.value)}. Now it pays {number(paid[1])}, and the typical tile "
            f"{number(paid[1] - after.value)}."
        )
    if figure == "above_others":
        was, now = number(before.value, True), number(after.value, True)
        return f"{where}, it was worth {was} PP beside the other Awards. Now that is {now}."
    what = _FIGURES.get(figure) or ("its holder's wins" if edit.area == "powers" else f"“{plain_name(edit.mends)}”")
    return f"{where}, it takes {what} from {phrase(before)} to {phrase(after)}."
