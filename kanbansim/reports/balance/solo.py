"""The solo game: how often one wins, why one is fired, and what each tile and difficulty card costs."""

from collections.abc import Iterator

from kanbansim.experiments.difficulty import DIFFICULTY, HANDS
from kanbansim.measures import solo as measured
from kanbansim.measures.evidence import Evidence, RunEvidence
from kanbansim.measures.family import solo
from kanbansim.measures.final_goals import dealt
from kanbansim.measures.seats import of_bot, of_seat
from kanbansim.reports.balance.large_effects import largest_in
from kanbansim.reports.figures import Chart, bars, by_bot, dots, one
from kanbansim.reports.finding import Figure, Finding
from kanbansim.reports.report import Shown, Topic
from kanbansim.rules.phrases import tile_phrase
from kanbansim.rules.terms import FIRING_NAMES, title
from kanbansim.stats.estimates import BALANCE, CHANGE, LEAST_DEALS, Estimate
from kanbansim.stats.table import Row, Table, estimate_in, phrase

TOPIC = Topic[RunEvidence]("solo", "The solo game", place=10)
_FIRED = {
    "week": "at the end of a week",
    "meeting": "after a meeting",
    "final_scoring": "at final scoring",
    "at_once": "at once",
}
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
def solo_wins(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"bot": bot, "win_share": of_bot(evidence, bot)["win_share"], **measured.winning(evidence, bot)}
        for bot in evidence.bots
    ]
    return Table("Win rate", "A game is won by not being fired.", rows, headings=_WIN_RATE)


def _rank_chart(table: Table) -> Chart:
    return dots(table, lambda row: title(str(row["rank"])), by_bot(table, "share"), "Share of games")


@TOPIC.section(_rank_chart, solo, Shown.FOLDED)
def solo_ranks(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"bot": bot, "rank": rank, **measured.bot_of_rank(evidence, bot, rank)}
        for bot in evidence.bots
        for rank in measured.ranks(evidence)
    ]
    return Table("Ranks", "Shares of all games. A winner who meets no rank's conditions is unranked.", rows)


@TOPIC.section(applies=solo)
def firings(evidence: RunEvidence) -> Table:
    rows: list[Row] = [
        {"bot": bot, "fired_after": when, **measured.firing(evidence, bot, when)}
        for bot in evidence.bots
        for when in FIRING_NAMES
        if when in evidence.tallies.solo.names("fired_after", bot=bot)
    ]
    note = "Shares of all games, with what Sandra and the colleagues had taken by then."
    return Table("When and why players are fired", note, rows)


@TOPIC.section(lambda table: bars(table, "days", "Days"), solo, Shown.FOLDED)
def firing_days(evidence: RunEvidence) -> Table:
    days = evidence.tallies.firing_days.numbers("fired_day")
    rows: list[Row] = [{"days": day, **measured.fired_on(evidence, day)} for day in days if day]
    return Table("The day of a firing", "Shares of all games.", rows)


@TOPIC.section(applies=solo)
def solo_final_goals(evidence: RunEvidence) -> Table:
    tiles = dealt(evidence)
    rows: list[Row] = []
    for name in tiles:
        gap = measured.tile_against_others(evidence, name)["against_others"]
        rows.append(
            {
                "final_goal": name,
                "asks": tile_phrase(evidence.rule_set.final_goals[name]),
                "against_others": gap,
                "verdict": BALANCE[evidence.margins.side(gap, 0, len(tiles))],
                **measured.with_tile(evidence, name),
            }
        )
    note = "How the win rate with each tile differs from the others'. Tiles are dealt at random, so they cause the gap."
    heading = "Each Final Goal's difficulty"
    return Table(heading, note, rows, tests=len(rows), signed=("against_others",), headings=_WIN_RATE)


def _difficulty(heading: str, hands: dict[str, Row], evidence: RunEvidence) -> Table:
    """`hands` has the first cells of each one's row."""
    played = evidence.sums(DIFFICULTY).names("cards")
    tried = [hand for hand in hands if hand in played]
    rows: list[Row] = []
    for hand in tried:
        change = measured.cost_of_cards(evidence, hand)["win_change"]
        verdict = CHANGE[evidence.margins.side(change, 0, len(tried))]
        rows.append({**hands[hand], "win_change": change, "verdict": verdict, **measured.with_cards(evidence, hand)})
    note = "Each is compared with the same deals played with no cards. A firing counts as 0 PP."
    return Table(heading, note, rows, tests=len(rows), signed=("win_change", "pp_change"), headings=_WIN_RATE)


def _card_chart(table: Table) -> Chart:
    axis = "Change in win rate, points"
    return dots(table, "{cards}: {effect}".format_map, one(table, "win_change"), axis, (0, 0), lines=2)


@TOPIC.section(_card_chart, solo)
def difficulty_cards(evidence: RunEvidence) -> Table:
    hands: dict[str, Row] = {card: {"cards": card, "effect": effect} for card, effect in _CARD_EFFECTS.items()}
    return _difficulty("What each difficulty card costs", hands, evidence)


@TOPIC.section(applies=solo, shown=Shown.FOLDED)
def difficulty_pairs(evidence: RunEvidence) -> Table:
    hands: dict[str, Row] = {hand: {"cards": hand} for hand in HANDS if "+" in hand}
    return _difficulty("What each pair of difficulty cards costs", hands, evidence)


@TOPIC.findings
def _wins(evidence: RunEvidence) -> Iterator[Finding]:
    """These have no par to be judged against."""
    for bot in evidence.bots if solo(evidence) else ():
        of = _win_rate if len(evidence.bots) == 1 else None
        wins = of(evidence) if of else of_bot(evidence, bot)["win_share"]
        fired = {words: measured.firing(evidence, bot, when)["share"] for when, words in _FIRED.items()}
        when, share = max(fired.items(), key=lambda each: each[1].value)
        text = f"The {bot} bot wins {phrase(wins)} of its games."
        if share.value:
            text += f" In {phrase(share)} it is fired {when}."
        yield Finding("solo", text, "measured", Figure(wins, of=of))


def _win_rate(evidence: Evidence) -> Estimate:
    return of_seat(evidence, 1)["win_share"]


@TOPIC.findings
def _hardest_card(evidence: RunEvidence) -> Iterator[Finding]:
    table = difficulty_cards(evidence)
    if rows := [row for row in table.rows if estimate_in(row, "win_change").deals >= LEAST_DEALS]:
        row = min(rows, key=lambda row: estimate_in(row, "win_change").value)
        figure = Figure(estimate_in(row, "win_change"), table.tests, evidence.margins.around(0, "win_share"))
        text = (
            f"Difficulty card {row['cards']} ({row['effect']}) measured the hardest: it moves the win rate by "
            f"{phrase(figure.estimate, table.tests, signed=True)}."
        )
        yield Finding("difficulty", text, str(row["verdict"]), figure)


@TOPIC.findings
def _hardest_tile(evidence: RunEvidence) -> Iterator[Finding]:
    text = "With Final Goal {final_goal} ({asks}) the win rate is {figure} against the other tiles."
    return largest_in(solo_final_goals(evidence), evidence, "final_goals", "against_others", text)
