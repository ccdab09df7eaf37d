"""What a review leads with: its lessons, each player's best turn, and the habits that cost most."""

from collections.abc import Iterator

from kanbansim.reports.finding import Finding
from kanbansim.reports.report import Shown, Topic
from kanbansim.reports.review.evidence import ReviewedGame, ReviewEvidence
from kanbansim.reports.review.turns import cost_phrase
from kanbansim.reports.wording import sentence
from kanbansim.rules.phrases import amount
from kanbansim.stats.table import Row, Table, phrase

TOPIC = Topic[ReviewEvidence]("habits", "The players and their habits", place=10)
_LESSONS = 3
_PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}


def _player(game: ReviewedGame, seat: int) -> Row:
    review = game.review
    own = [turn for turn in review.turns if turn.seat == seat]
    return {
        "seat": seat,
        "player": game.names[seat - 1] if game.names else None,
        "pp": int(review.steps[-1].after.players[seat - 1].pp),
        "loss_a_turn": review.loss_a_turn(seat),
        **{plural: sum(turn.mark == mark for turn in own) for mark, plural in _PLURALS.items()},
        "turns": review.days_worked(seat),
        "decisions": sum(len(turn.decisions) for turn in own),
    }


@TOPIC.section(hidden=("decisions",), printed=("run", "game", "seat", "player", "loss_a_turn", *_PLURALS.values()))
def players(evidence: ReviewEvidence) -> Table:
    note = (
        "The costs of all a player's choices, marked or not, shared among their days of work. Use it to compare "
        "players and games. The costs overlap, as when one chance is missed twice, so they add up to more than the "
        "score would have gained. For play as good as the playouts' own, it can come out below 0."
    )
    rows = evidence.rows(lambda game: [_player(game, seat) for seat in game.review.seats])
    return Table("Each player's loss a turn", note, rows, headings={"pp": "Score", "loss_a_turn": "Loss a turn, PP"})


@TOPIC.section(printed=("player", "habit", "turns", "games", "loss_pp"))
def habits(evidence: ReviewEvidence) -> Table:
    rows: list[Row] = [
        {
            "player": lesson.player,
            "habit": lesson.habit.value,
            "turns": len(lesson.turns),
            "games": len({place for place, _ in lesson.turns}),
            "loss_pp": lesson.loss_pp,
        }
        for lesson in evidence.lessons
    ]
    note = "The marked turns, by their main reason."
    return Table("The habits that cost most", note, rows, headings={"loss_pp": "Cost in all, PP"})


@TOPIC.section(shown=Shown.NOT)
def lessons(evidence: ReviewEvidence) -> Table:
    rows: list[Row] = []
    for habit, lesson in zip(habits(evidence).rows[:_LESSONS], evidence.lessons, strict=False):
        place, turn = lesson.turns[0]
        example: Row = {"seat": turn.seat, "day": turn.day, "played": turn.played, "better": turn.better}
        identity = {} if evidence.is_one_game else evidence.games[place].identity
        rows.append({**habit, **identity, **example, "why": turn.why})
    return Table("The lessons", "", rows)


@TOPIC.section(shown=Shown.NOT)
def best_turns(evidence: ReviewEvidence) -> Table:
    def rows_of(game: ReviewedGame) -> list[Row]:
        return [
            {
                "seat": best.turn.seat,
                "day": best.turn.day,
                "decision": best.turn.decisions[0],
                "played": best.turn.played,
                "tempting": best.tempting.words,
                "gain_pp": best.gain.pp,
                "why": best.why,
            }
            for best in game.review.best_turns
        ]

    return Table("The best turns", "", evidence.rows(rows_of))


@TOPIC.findings
def _lessons(evidence: ReviewEvidence) -> Iterator[Finding]:
    for lesson in evidence.lessons[:_LESSONS]:
        place, turn = lesson.turns[0]
        assert turn.cost and turn.mark
        when, count = evidence.when(evidence.games[place], turn), len(lesson.turns)
        cost = f"{sentence(when)} cost {lesson.player} {cost_phrase(turn.cost)}."
        if count > 1:
            cost = f"It cost {lesson.player} {phrase(lesson.loss_pp)} in {amount(count, 'turn')}. The worst was {when}."
        support = f"Played: {turn.played}.\nBetter: {turn.better}."
        yield Finding("Lesson", f"{lesson.habit.value}. {cost} {turn.why}", turn.mark, support=support)
    if not evidence.lessons:
        text = "No turn was surely worse than another plan. More playouts, with `--games`, can find smaller mistakes."
        yield Finding("Lesson", text, "no marks")


@TOPIC.findings
def _best_turns(evidence: ReviewEvidence) -> Iterator[Finding]:
    every = [(game, best) for game in evidence.games for best in game.review.best_turns]
    for game, best in every if evidence.is_one_game else sorted(every, key=lambda each: -each[1].gain.pp.value)[:1]:
        text = f"The best turn of {game.who(best.turn.seat)} was {evidence.when(game, best.turn)}: {best.turn.played}."
        if best.gain.is_sure:
            support = f"It gained {phrase(best.gain.pp)} on the most tempting other plan: {best.tempting.words}."
        else:
            support = "No better plan was found, though others may be as good."
        yield Finding("Best turn", text, "best turn", support=f"{support} {best.why}".strip())
