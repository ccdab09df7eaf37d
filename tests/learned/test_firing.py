"""What the solo bot foresees of being fired, and what it plays for. The kernels run here as plain Python."""

from itertools import groupby

from kanbansim.bots.learned.firing import colleagues_speeches_pp
from kanbansim.bots.learned.forecast import rank_progress
from kanbansim.engine.actions import Verb, decode
from kanbansim.engine.state import Phase
from kanbansim.notation.steps import steps_of
from kanbansim.rules.terms import NONE, Source
from kanbansim.simulation.match import Match
from tests.solo.scenario import bare


def test_the_colleagues_score_what_was_foreseen_from_the_players_last_speech_on():
    match, losses = Match.of(1, "heuristic"), []
    for deal in range(12):
        steps = steps_of(match.rules, 0, deal, match.bots, deal)
        for is_meeting, part in groupby(steps, lambda s: s.before.phase in (Phase.MEETING, Phase.COLLEAGUE_SPEAKS)):
            if not is_meeting:
                continue
            meeting = list(part)
            last = [step for step in meeting if decode(step.taken)[0] in (Verb.SPEAK, Verb.PLAY_GOAL)][-1]
            verb, place, _, _ = decode(last.taken)
            position, blocked = (last.before, place) if verb == Verb.SPEAK else (last.after, NONE)
            then, end = (each.players[0].pp_from[Source.COLLEAGUES] for each in (position, meeting[-1].after))
            assert colleagues_speeches_pp(position, match.rules, blocked) == then - end
            losses.append((verb, then - end))
    assert {verb for verb, lost in losses if lost} == {Verb.SPEAK, Verb.PLAY_GOAL}


def test_a_need_for_cars_that_the_garages_can_no_longer_meet_earns_nothing():
    def progress(*cars):
        game = bare().yours(cars=list(cars))
        return rank_progress(game.record, game.rules)

    assert progress("city", "suv") > progress("city") > progress() == progress("city", "suv", "suv")
