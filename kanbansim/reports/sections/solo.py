"""The solo game: how often one wins, why one is fired, and what each tile and difficulty card costs."""

from kanbansim.reports.figures import Chart, bars, by_bot, dots, one
from kanbansim.reports.section import Shown, Topic
from kanbansim.rules.phrases import tile_phrase
from kanbansim.rules.terms import FIRING_NAMES, title
from kanbansim.stats.estimates import BALANCE, CHANGE, Margins
from kanbansim.stats.evidence import RunEvidence
from kanbansim.stats.experiments import DIFFICULTY
from kanbansim.stats.measures import solo as measured
from kanbansim.stats.measures.family import solo
from kanbansim.stats.measures.final_goals import dealt
from kanbansim.stats.measures.seats import of_bot
from kanbansim.stats.table import Row, Table

TOPIC = Topic("solo", "The solo game", place=10)
_WIN_RATE = {"win_share": "Win rate"}
_CARD_EFFECTS = {
    "1": "Lacerda always has his extra",
    "2": "Speech tokens pay colleagues more",
    "3": "colleagues score certification spaces",
    "4": "colleagues score upgrade spaces",
    "5": "colleagues score Shift and Book spaces",
    "6": "upgrades score more each week",
    "7": "training past Expert takes Banked Shifts",
    "8": "colleagues score a bonus each week",
    "9": "fired at once on 0 PP",
}


@TOPIC.section(applies=solo)
def solo_wins(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {"bot": bot, "win_share": of_bot(evidence, bot)["win_share"], **measured.winning(evidence, bot)}
        for bot in evidence.bots
    ]
    return Table("Win rate", "A game is won by not being fired.", rows, headings=_WIN_RATE)


def _rank_chart(table: Table) -> Chart:
    return dots(table, lambda row: title(str(row["rank"])), by_bot(table, "share"), "Share of games")


@TOPIC.section(_rank_chart, solo, Shown.FOLDED)
def solo_ranks(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {"bot": bot, "rank": rank, **measured.bot_of_rank(evidence, bot, rank)}
        for bot in evidence.bots
        for rank in measured.ranks(evidence)
    ]
    return Table("Ranks", "Shares of all games. A winner who meets no rank's conditions is unranked.", rows)


@TOPIC.section(applies=solo)
def firings(evidence: RunEvidence, margins: Margins) -> Table:
    rows: list[Row] = [
        {"bot": bot, "fired_after": when, **measured.firing(evidence, bot, when)}
        for bot in evidence.bots
        for when in FIRING_NAMES
        if when in evidence.tallies.solo.names("fired_after", bot=bot)
    ]
    note = "Shares of all games, with what Sandra and the colleagues had taken by then."
    return Table("When and why players are fired", note, rows)


@TOPIC.section(lambda table: bars(table, "days", "Days"), solo, Shown.FOLDED)
def firing_days(evidence: RunEvidence, margins: Margins) -> Table:
    days = evidence.tallies.firing_days.numbers("fired_day")
    rows: list[Row] = [{"days": day, **measured.fired_on(evidence, day)} for day in days if day]
    return Table("The day of a firing", "Shares of all games.", rows)


@TOPIC.section(applies=solo)
def solo_final_goals(evidence: RunEvidence, margins: Margins) -> Table:
    tiles = dealt(evidence)
    rows: list[Row] = []
    for name in tiles:
        gap = measured.tile_against_others(evidence, name)["against_others"]
        rows.append(
            {
                "final_goal": name,
                "asks": tile_phrase(evidence.rule_set.final_goals[name]),
                "against_others": gap,
                "verdict": BALANCE[margins.side(gap, 0, len(tiles))],
                **measured.with_tile(evidence, name),
            }
        )
    note = "How the win rate with each tile differs from the others'. Tiles are dealt at random, so they cause the gap."
    heading = "Each Final Goal's difficulty"
    return Table(heading, note, rows, tests=len(rows), signed=("against_others",), headings=_WIN_RATE)


def _difficulty(heading: str, hands: dict[str, Row], evidence: RunEvidence, margins: Margins) -> Table:
    """`hands` has the first cells of each one's row."""
    played = evidence.sums(DIFFICULTY).names("cards")
    tried = [hand for hand in hands if hand in played]
    rows: list[Row] = []
    for hand in tried:
        change = measured.cost_of_cards(evidence, hand)["win_change"]
        verdict = CHANGE[margins.side(change, 0, len(tried))]
        rows.append({**hands[hand], "win_change": change, "verdict": verdict, **measured.with_cards(evidence, hand)})
    note = "Each is compared with the same deals played with no cards. A firing counts as 0 PP."
    return Table(heading, note, rows, tests=max(1, len(rows)), signed=("win_change", "pp_change"), headings=_WIN_RATE)


def _card_chart(table: Table) -> Chart:
    axis = "Change in win rate, points"
    return dots(table, "{cards}: {effect}".format_map, one(table, "win_change"), axis, (0, 0), lines=2)


@TOPIC.section(_card_chart, solo)
def difficulty_cards(evidence: RunEvidence, margins: Margins) -> Table:
    hands: dict[str, Row] = {card: {"cards": card, "effect": effect} for card, effect in _CARD_EFFECTS.items()}
    return _difficulty("What each difficulty card costs", hands, evidence, margins)


@TOPIC.section(applies=solo, shown=Shown.FOLDED)
def difficulty_pairs(evidence: RunEvidence, margins: Margins) -> Table:
    hands: dict[str, Row] = {hand: {"cards": hand} for hand in measured.HANDS if "+" in hand}
    return _difficulty("What each pair of difficulty cards costs", hands, evidence, margins)
