"""How the game's other components get used. Players choose these, so none of it shows a cause."""

import numpy as np

from kanbansim.rules.phrases import count_phrase, gain_phrase
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, PART_NAMES
from kanbansim.stats.estimates import Margins, ratio, side_of
from kanbansim.stats.measures import median_days
from kanbansim.stats.table import Row, Table
from kanbansim.stats.tallies import CLOSE_MARGIN, MOST_MARGIN, WIN_PARTS, Tallies

DEAD_PP = 2.0


def _award_row(tallies: Tallies, kind: str, **where: str) -> Row:
    awards = tallies.awards
    return {
        "award": kind,
        "gain": gain_phrase(tallies.rule_set.awards[kind].gain),
        "chosen": awards.mean("rate", f"chosen.{kind}", f"choices.{kind}", **where),
        "offered": awards.mean("rate", f"offers.{kind}", **where),
        "taken": awards.mean("rate", f"taken.{kind}", **where),
        "takers_win_share": ratio(
            "win_share", awards.totals(f"wins.{kind}", **where) / WIN_PARTS, awards.totals(f"taken.{kind}", **where)
        ),
    }


_AWARD_NOTE = (
    "A correlation: those who take Awards are already ahead. Offered and taken are shares of all looks at a stack. "
    "Chosen is the share taken when it was offered beside another kind."
)


def awards(tallies: Tallies, margins: Margins) -> Table:
    return Table(
        "Awards offered and taken", _AWARD_NOTE, [_award_row(tallies, kind) for kind in in_box(tallies.rule_set.awards)]
    )


def awards_by_department(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {"department": department} | _award_row(tallies, kind, department=department)
        for department in DEPARTMENT_NAMES
        for kind in in_box(tallies.rule_set.awards)
    ]
    return Table("Awards by department", _AWARD_NOTE, rows)


def performance_goals(tallies: Tallies, margins: Margins) -> Table:
    cards, goals, rows = in_box(tallies.rule_set.performance_goals), tallies.goals, []
    games = tallies.games.totals("rows")
    for name, card in cards.items():
        pp = goals.mean("pp", "pp", "meetings", goal=name)
        plays = goals.totals("plays", goal=name)
        plays = np.pad(plays, (0, len(games) - len(plays)))  # the last games may have had no meeting
        rows.append(
            {
                "goal": name,
                "counts": count_phrase(card),
                "pp": pp,
                "label": {"inside": "dead", "outside": "live", "across": "inconclusive"}[
                    side_of(pp, float("-inf"), DEAD_PP, len(cards))
                ],
                "speeches": goals.mean("count", "speeches", "meetings", goal=name),
                "plays": ratio("count", plays, games),
            }
        )
    note = (
        "A correlation, since players choose which cards reach the table. PP and speeches are for all players "
        f"together, in a meeting with the card on the table. A dead card pays under {DEAD_PP:g} PP. Plays are from the "
        "hand, in a game."
    )
    return Table("Performance Goals", note, rows, tests=len(cards))


def factory_goals(tallies: Tallies, margins: Margins) -> Table:
    sums = tallies.factory_goals
    rows = [
        {
            "group": name,
            "asks": f"{number} {count_phrase(group)}",
            "earned": sums.mean("rate", "earned", group=name, number=number),
            "tokens": sums.mean("count", "tokens", group=name, number=number),
        }
        for name, group in in_box(tallies.rule_set.factory_goals.groups).items()
        for number in sums.values("number", group=name)
    ]
    return Table(
        "Factory Goals", "Of the games with the tile: those in which anyone earns it, and the tokens taken.", rows
    )


def models(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {
            "model": name,
            "value": tallies.rule_set.models[name].value,
            "cars": tallies.players.mean("count", f"cars_{name}"),
        }
        for name in MODEL_NAMES
    ]
    return Table("Models", "Cars that a player claims in a game.", rows)


def parts(tallies: Tallies, margins: Margins) -> Table:
    rows = [
        {
            "part": name,
            "upgrades": tallies.players.mean("count", f"upgrades_{name}"),
            "final_value": tallies.games.mean("pp", f"value_{name}"),
        }
        for name in PART_NAMES
    ]
    return Table("Parts", "Upgrades that a player makes in a game, and the part's value at the end.", rows)


def habits(tallies: Tallies, margins: Margins) -> Table:
    counted = ("cars", "upgrades", "tested", "certifications", "awards", "speeches", "penalties")
    rows = [
        {"bot": bot, **{name: tallies.players.mean("count", name, bot=bot) for name in counted}}
        | {"sandra_pp": tallies.players.mean("pp", "pp_sandra", bot=bot)}
        for bot in tallies.bots
    ]
    return Table("A player's game, and Sandra's penalties", "The mean for one player.", rows)


def game_length(tallies: Tallies, margins: Margins) -> Table:
    rows = [{"days": days, "share": tallies.lengths.share(days=days)} for days in tallies.lengths.values("days")]
    return Table("Game length", "", rows)


def winning_margins(tallies: Tallies, margins: Margins) -> Table:
    rows = [{"margin": pp, "share": tallies.margins.share(margin=pp)} for pp in tallies.margins.values("margin")]
    return Table("Winning margins", f"PP over second place; {MOST_MARGIN} stands for that or more.", rows)


def endings(tallies: Tallies, margins: Margins) -> Table:
    games = tallies.games
    figures = {
        "days.mean": ("Mean days", games.mean("days", "days")),
        "days.median": ("Median days", median_days(tallies)),
        "weeks.mean": ("Weeks scored", games.mean("count", "weeks")),
        "meetings.mean": ("Meetings held", games.mean("count", "meetings")),
        "ending.weeks": ("Ends with only the Week marker on its last space", games.mean("rate", "by_weeks")),
        "ending.meetings": ("Ends with only the Production Cycle marker there", games.mean("rate", "by_meetings")),
        "ending.both": ("Ends with both there", games.mean("rate", "by_both")),
        "cut_off.rate": ("Cut off at the last day allowed", games.mean("rate", "cut_off")),
        "pp.winner": ("Winning score", games.mean("pp", "winning_pp")),
        "pp.margin": ("Winning margin", games.mean("pp", "full_margin")),
        "close.rate": (f"Won by {CLOSE_MARGIN} PP or fewer", games.mean("rate", "close")),
        "tie_break.rate": ("Won on a tie-break", games.mean("rate", "on_tie_break")),
        "shared.rate": ("The win is shared", games.mean("rate", "shared")),
        "comeback.rate": (
            "The winner was not leading after the first meeting",
            games.mean("rate", "comeback", "had_meeting"),
        ),
        "from_last.rate": (
            "The winner was last after the first meeting",
            games.mean("rate", "from_last", "had_meeting"),
        ),
    }
    if tallies.player_count == 1:
        figures = dict(list(figures.items())[: list(figures).index("pp.winner")])  # the rest are about rivals
    rows = [{"metric": name, "measure": text, "value": estimate} for name, (text, estimate) in figures.items()]
    return Table("How games end", "", rows)
