"""When a game is decided, and by what."""

from collections.abc import Iterator

from kanbansim.experiments.rematches import REMATCHES, shares_of_a_result
from kanbansim.measures.day_tallies import CLEAR_CHANCE
from kanbansim.reports.figures import Chart, curves, dots, one
from kanbansim.reports.finding import Finding
from kanbansim.reports.guide.evidence import GuideEvidence, correlation, share, shown_by_experiment
from kanbansim.reports.guide.winners import PLACES, by_place, usual_evenings
from kanbansim.reports.report import Shown, Topic
from kanbansim.stats.estimates import is_above
from kanbansim.stats.table import Row, Table, estimate_in, number, phrase
from kanbansim.storage.calibration import FITTED_GAMES

TOPIC = Topic[GuideEvidence]("shape", "The shape of the game", place=60)
_CAUSES = {"deal": "The deal and the seat", "skill": "Skill", "play": "How the game happens to go"}
_RACE = {"favourite_wins": "The favourite wins", "leader_wins": "The leader in PP wins", "decided": "Decided by now"}


def _has_win_chance(evidence: GuideEvidence) -> bool:
    return evidence.has_win_chance


@TOPIC.section(
    lambda table: by_place(table, "win_chance", "Win chance"), _has_win_chance, Shown.FOLDED, basis="correlation"
)
def win_chances(evidence: GuideEvidence) -> Table:
    sums = evidence.days.by_day
    rows: list[Row] = [
        {"day": day, "place": place, "win_chance": sums.mean("win_share", "win_chance", day=day, place=place)}
        for day in usual_evenings(evidence)
        for place in PLACES
        if place in sums.names("place", day=day)
    ]
    note = "The chance, each evening, of those who went on to win, and to come last."
    return Table("The win chance over time", note, rows)


def _race_chart(table: Table) -> Chart:
    days = [row["day"] for row in table.rows]
    lines = {legend: (days, table, [{"share": row[name]} for row in table.rows]) for name, legend in _RACE.items()}
    return curves(lines, "share", ("End of day", "Share of games"))


@TOPIC.section(_race_chart, _has_win_chance, Shown.FOLDED, basis="correlation")
def race(evidence: GuideEvidence) -> Table:
    race, games = evidence.days.race, evidence.days.games
    rows: list[Row] = [
        {
            "day": day,
            "favourite_wins": race.mean("win_share", "favourite_wins", day=day),
            "leader_wins": race.mean("win_share", "leader_wins", day=day),
            "clear_favourite": race.mean("rate", "is_clear", day=day),
            "decided": games.share(settled_day=list(range(1, day + 1))),
        }
        for day in (usual_evenings(evidence) if evidence.players > 1 else ())
    ]
    note = (
        "The favourite is the player with the best win chance that evening. A game counts as decided from the day "
        "after which its winner stays the favourite, though nobody can know that at the time."
    )
    headings = _RACE | {"clear_favourite": f"Someone has a chance of {CLEAR_CHANCE:.0%}"}
    return Table("Who is ahead, and who wins", note, rows, headings=headings)


@TOPIC.section(applies=_has_win_chance, hidden=("figure",), basis="correlation")
def lead_changes(evidence: GuideEvidence) -> Table:
    sums = evidence.days.games
    figures = {
        "leader_changes": ("Changes of the leader in PP, with final scoring", sums.mean("count", "leader_changes")),
        "favourite_changes": ("Changes of the favourite", sums.mean("count", "favourite_changes")),
        "decided_on_last_day": (
            "Games won by a player who was not the favourite before the last day",
            sums.mean("rate", "settled_last"),
        ),
    }
    rows: list[Row] = [
        {"figure": figure, "name": name, "value": value}
        for figure, (name, value) in figures.items()
        if value.count and evidence.players > 1
    ]
    return Table(
        "Lead changes", "From one evening to the next.", rows, headings={"name": "Figure", "value": "In a game"}
    )


def _cause_chart(table: Table) -> Chart:
    return dots(table, "{name}".format_map, one(table, "share"), "Share of the differences between results")


@TOPIC.section(_cause_chart, hidden=("cause",), basis="experiment")
def luck_and_skill(evidence: GuideEvidence) -> Table:
    shares = shares_of_a_result(evidence.sums(REMATCHES))
    rows: list[Row] = [{"cause": cause, "name": _CAUSES[cause], "share": part} for cause, part in shares.items()]
    note = (
        "Each deal was played twice, with each seat taken once by a careful bot and once by a casual one, which often "
        "makes its second or third best move. What a seat's two results have in common comes from the deal, and the "
        "steady gap between the two players is skill. The rest is how their choices happen to meet, and which cards "
        "and tiles that turns up for whom. Between closer players, skill would count for less."
    )
    return Table("The deal, skill and the rest", note, rows, headings={"name": "Cause"})


@TOPIC.section(applies=_has_win_chance, shown=Shown.FOLDED, basis="correlation")
def calibration(evidence: GuideEvidence) -> Table:
    sums = evidence.days.deciles
    rows: list[Row] = [
        {
            "decile": f"{10 * decile}% to {10 * decile + 10}%",
            "won": sums.mean("win_share", "win", decile=decile),
            "foretold": sums.mean("win_share", "win_chance", decile=decile),
        }
        for decile in sums.numbers("decile")
    ]
    note = (
        "Every player's chance on every evening of these games, and how often such players won. The two should agree. "
        f"The chances are fitted to at most the first {FITTED_GAMES:,} games, so later ones are the real test."
    )
    return Table("How far to trust the win chance", note, rows, headings={"decile": "Win chance"})


@TOPIC.findings
def crib(evidence: GuideEvidence) -> Iterator[Finding]:
    if not (evenings := race(evidence).rows):
        return
    games = evidence.days.games
    days = games.numbers("settled_day")
    usual = next(day for day in days if games.share(settled_day=list(range(day + 1))).value >= 0.5)
    text = f"A game lasts about {evidence.usual_days} days, and half of all games are decided by day {usual}."
    yield correlation("When it is decided", text)
    row = evenings[: 2 * evidence.third][-1]
    leader, favourite = (share(estimate_in(row, name)) for name in ("leader_wins", "favourite_wins"))
    text = (
        f"After day {row['day']}, the leader on the score track wins {leader} of games. The favourite, judged also by "
        f"cars, upgrades and all that is still to be scored, wins {favourite}."
    )
    yield correlation("Who is ahead", text, True)


@TOPIC.findings
def _change_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    if rows := lead_changes(evidence).rows:
        leader, favourite, last_day = (estimate_in(row, "value") for row in rows)
        text = (
            f"The lead in PP changes hands {number(leader.value)} times in a game, and the favourite changes "
            f"{number(favourite.value)} times. In {share(last_day)} of games the winner was not the favourite going "
            "into the last day."
        )
        yield correlation("Lead changes", text)


@TOPIC.findings
def _cause_claims(evidence: GuideEvidence) -> Iterator[Finding]:
    if rows := luck_and_skill(evidence).rows:
        sums, (deal, skill, _) = evidence.sums(REMATCHES), (estimate_in(row, "share") for row in rows)
        careful, casual = (share(sums.mean("win_share", column)) for column in ("win", "win_casual"))
        dealt = phrase(deal) if is_above(deal, 0) else f"at most {min(1, max(0.01, deal.interval()[1])):.0%}"
        text = (
            f"The deal and the seat explain {dealt} of the differences between results. Between careful and casual "
            f"players, skill explains {phrase(skill)}: a careful one wins {careful} of games, and a casual one "
            f"{casual}."
        )
        yield shown_by_experiment("Luck and skill", text)
