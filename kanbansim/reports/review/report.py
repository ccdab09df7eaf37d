"""The report of `review`, on one game or on several."""

from kanbansim.reports.report import Report, topics_in
from kanbansim.reports.review.evidence import ReviewEvidence
from kanbansim.reports.wording import house_rules_listing

TEMPLATE = "review.html"


def review_report(evidence: ReviewEvidence) -> Report[ReviewEvidence]:
    games = evidence.games
    first, analyser = games[0], games[0].review.analyser
    title = f"Review of {first.label if evidence.is_one_game else f'{len(games)} games'}"
    if evidence.is_one_game and len(first.review.seats) < analyser.match.players:
        title += f", seat {first.review.seats[0]}"
    unfinished = [
        f"{'The game' if evidence.is_one_game else game.label} is not over, so this is a review of its moves so far."
        for game in games
        if not game.is_over
    ]
    notes = [*unfinished, *dict.fromkeys(note for game in games for note in game.review.analyser.notes)]
    rules = ", ".join(dict.fromkeys(game.review.analyser.match.rule_set.name for game in games))
    about = {"rules": rules, "over": not unfinished, **analyser.settings}
    about |= first.identity if evidence.is_one_game else {"games": [dict(game.identity) for game in games]}
    measure = "final score" if analyser.match.players == 1 else "final lead over the rivals' average"
    caveat = (
        f"A cost is in PP of {measure}, when bots finish the game from the better plan and from the one played. Each "
        "turn is judged only on what its player could see. A plan that the bots would not follow up may be "
        "marked wrongly."
    )
    return Report(
        "review",
        title,
        f"{title}, by {analyser.method}",
        topics_in(__package__),
        evidence,
        notes,
        about,
        {"Rules": rules, "Playouts": analyser.method},
        house_rules_listing(analyser.match.rule_set) if evidence.is_one_game else {},
        caveat,
    )
