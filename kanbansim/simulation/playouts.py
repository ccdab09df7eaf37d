"""Playing out some scripts of one position, many times, on reshuffles of what a seat cannot see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import Seating
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import clear, copy_into, local
from kanbansim.compiler.records import Ints, Reals, Record, blanks
from kanbansim.engine.actions import CHOICES, Choices, Verb
from kanbansim.engine.chance import mix
from kanbansim.engine.game import legal_actions
from kanbansim.engine.hidden import reshuffle
from kanbansim.engine.layout import Rules
from kanbansim.engine.loop import play
from kanbansim.engine.sandra import sandra_department
from kanbansim.engine.scoring import track_pp
from kanbansim.engine.state import STATE, Phase, Player, State
from kanbansim.notation.history import state_from
from kanbansim.rules.limits import MAX_ACHIEVEMENTS, MAX_PLAYERS
from kanbansim.rules.terms import DEPARTMENTS, SOURCES, Source
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records, win_share
from kanbansim.simulation.scripts import CURSOR, Actions, Script, ask_unless_scripted, packed

DAYS_TOLD, MEETINGS_TOLD = 3, 2


class Result(Record):
    """How one playout ended, for the seat that it is about."""

    win: float
    pp: float
    lead: float  # over the rivals' mean; solo, the score
    pp_from: Annotated[Ints, SOURCES]
    wins: Annotated[Reals, MAX_PLAYERS]  # by seat


class Evening(Record):
    players: Annotated[Sequence[Player], MAX_PLAYERS]
    unused_shifts: int  # of the seat's workstation
    sandra_department: int


class Meeting(Record):
    day: int  # 0 if the game ended first
    tokens: int  # the seat's, as it opened
    unspent: int
    pp: Annotated[Ints, MAX_PLAYERS]  # from all meetings so far, as it closed


class Story(Record):
    """What happened in one playout, in enough detail to say why it went as it did."""

    result: Result
    evening_count: int
    evenings: Annotated[Sequence[Evening], DAYS_TOLD]  # the last one is repeated if the game ended sooner
    meeting_count: int
    meetings: Annotated[Sequence[Meeting], MEETINGS_TOLD]
    week_pp: int  # the seat's from all weeks so far, after the next one
    last_day: int
    scores: Annotated[Ints, MAX_PLAYERS]
    achievement_pp: Annotated[Ints, MAX_ACHIEVEMENTS]
    track_pp: Annotated[Ints, DEPARTMENTS]


@entry
def _play_out(
    start: State,
    rules: Rules,
    seat: int,
    scripts: Sequence[Script],
    seating: Seating,
    seed: int,
    first: int,
    stories: Sequence[Story],
) -> None:
    state, choices, cursor = local(STATE), local(CHOICES), local(CURSOR)
    for number in range(len(stories)):
        story, script = stories[number], scripts[number % len(scripts)]
        copy_into(state, start)
        reshuffle(state, rules, seat, mix(mix(1, seed), first + number // len(scripts)))
        legal_actions(state, rules, choices)
        clear(cursor)
        seating.playout += 1
        play(state, rules, choices, ask_unless_scripted, (script, cursor, start, seating), _note, (story, start, seat))
        _note_end(story, state, rules, seat)


@kernel
def _note(telling: tuple[Story, State, int], state: State, rules: Rules, choices: Choices, action: int) -> bool:
    story, start, seat = telling
    player = state.players[seat]
    if state.weeks <= start.weeks + 1:
        story.week_pp = player.pp_from[Source.WEEKS.value]
    if state.phase == Phase.MEETING or state.phase == Phase.COLLEAGUE_SPEAKS:
        _note_meeting(story, state, player)
    elif story.evening_count < DAYS_TOLD:
        if state.phase == Phase.END_OF_DAY:
            _note_evening(story, state)
        elif action == Verb.END_TURN and state.seat == seat:
            story.evenings[story.evening_count].unused_shifts = state.turn.workstation_shifts
    return True


@kernel
def _note_meeting(story: Story, state: State, player: Player) -> None:
    count = story.meeting_count
    if count == 0 or (count <= MEETINGS_TOLD and story.meetings[count - 1].day != state.day):
        story.meeting_count += 1
    if story.meeting_count > MEETINGS_TOLD:
        return
    meeting = story.meetings[story.meeting_count - 1]
    if meeting.day == 0:
        meeting.day, meeting.tokens = state.day, player.slotted_speech
    meeting.unspent = player.slotted_speech
    for seat in range(state.player_count):
        meeting.pp[seat] = state.players[seat].pp_from[Source.MEETINGS.value]


@kernel
def _note_evening(story: Story, state: State) -> None:
    """It stands for the later evenings too, in case there are none."""
    for later in range(story.evening_count, DAYS_TOLD):
        story.evenings[later].sandra_department = sandra_department(state)
        for seat in range(state.worker_count):
            copy_into(story.evenings[later].players[seat], state.players[seat])
    story.evening_count += 1


@kernel
def _note_end(story: Story, state: State, rules: Rules, seat: int) -> None:
    result, player, everyone = story.result, state.players[seat], 0
    if story.evening_count == 0:
        _note_evening(story, state)
    for each in range(state.player_count):
        story.scores[each], result.wins[each] = state.players[each].pp, win_share(state, each)
        everyone += state.players[each].pp
    result.win, result.pp, story.last_day = result.wins[seat], player.pp, state.day
    result.lead = player.pp - (everyone - player.pp) / max(1, state.player_count - 1)
    for source in range(SOURCES):
        result.pp_from[source] = player.pp_from[source]
    for number in range(MAX_ACHIEVEMENTS):
        story.achievement_pp[number] = state.ledger.seats[seat].achievement_pp[number]
    for department in range(DEPARTMENTS):
        story.track_pp[department] = 0 if player.fired else track_pp(state, rules, seat, department)


@dataclass(frozen=True)
class Playouts:
    """A job whose games are reshuffles. Each gives a row, with a `Result` or a whole `Story` for each script."""

    match: Match  # its first seating plays
    position: bytes  # since a pickled record would lose its type
    seat: int  # from 0. What it cannot see is dealt again.
    scripts: tuple[Actions, ...]  # an empty one leaves everything to the bots
    tells_stories: bool = False

    @property
    def cost(self) -> float:
        return self.match.cost * len(self.scripts)

    def play(self, first: int, count: int) -> Records:
        match, stories = self.match, blanks(Story, count * len(self.scripts))
        roster, start, scripts = Roster(match.bots, match.players), state_from(self.position), packed(self.scripts)
        seating = roster.seating(match.seatings[0])
        with roster.blaming_guests(lambda: "a playout"):
            _play_out(start, match.rules, self.seat, scripts, seating, match.seed, first, stories)
        stories = stories.reshape(count, len(self.scripts))
        return stories if self.tells_stories else np.ascontiguousarray(stories["result"])
