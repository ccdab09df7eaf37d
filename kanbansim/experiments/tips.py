"""Does a tip help a weaker player who keeps to it? Every seat has a weaker bot, and a tip or none by lot."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
import polars as pl

from kanbansim.bots.loading import load_bot
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import SEATING, Seat, Seating, ask, take_seats
from kanbansim.compiler.jit import entry, kernel
from kanbansim.compiler.memory import local
from kanbansim.compiler.records import Ints, Long, Reals, Record, blanks, duplicate
from kanbansim.engine.actions import CHOICES, Choices
from kanbansim.engine.chance import mix
from kanbansim.engine.game import new_game
from kanbansim.engine.layout import UNBOUNDED, Rules
from kanbansim.engine.loop import play, record_nothing
from kanbansim.engine.state import STATE, State
from kanbansim.experiments.experiment import RESULTS, Experiment, Totals
from kanbansim.experiments.rematches import casual
from kanbansim.experiments.rules_of_thumb import Rule, RuleOfThumb, Wanted, kept_to
from kanbansim.notation.actions import workstation_phrase
from kanbansim.rules.limits import MAX_PLAYERS
from kanbansim.rules.terms import WORKSTATION_NAMES
from kanbansim.simulation.outcomes import Records, win_share
from kanbansim.simulation.tables import named


class Tip(NamedTuple):
    when: str
    what: str
    rule: Rule
    detail: int = 0
    first_day: int = 1
    last_day: int = UNBOUNDED


NO_TIP = "nothing"
# The guide's own bots with a shaky hand, and one that plays like a beginner.
CASUAL, GREEDY = FOLLOWERS = ("casual", "greedy")
_UNTIPPED = 6  # lots. Every tip is measured against none, so that gets more.
_EARLY, _LATE = 4, 9  # the last early day, and the first late one
_FIRST_DAYS = ("rnd_bottom", "assembly_bottom", "logistics_bottom", "design_top", "design_bottom")
_A_GAIN = "when a space, a garage or an Award gives you a choice"
_AT_THE_END = "before you end a turn"
_STOCKS = {Wanted.SHIFTS: "Banked Shifts", Wanted.BOOKS: "Books", Wanted.VOUCHERS: "Vouchers"}
TIPS = {
    **{
        f"start_with_{kind.name.lower()}": Tip(
            "when you pick a starting space", f"take the one with most {noun}", Rule.GAIN, kind, 0, 0
        )
        for kind, noun in _STOCKS.items()
    },
    **{
        f"open_{name}": Tip("on day 1, if it is free", f"go to {workstation_phrase(at)}", Rule.WORKSTATION, at, 1, 1)
        for at, name in enumerate(WORKSTATION_NAMES)
        if name in _FIRST_DAYS
    },
    **{
        f"early_{kind.name.lower()}": Tip(f"up to day {_EARLY}, {_A_GAIN}", f"take {noun}", Rule.GAIN, kind, 1, _EARLY)
        for kind, noun in _STOCKS.items()
    },
    "late_speech": Tip(f"from day {_LATE}, {_A_GAIN}", "take Speech tokens", Rule.GAIN, Wanted.SPEECH, _LATE),
    "late_pp": Tip(f"from day {_LATE}, {_A_GAIN}", "take the most PP", Rule.GAIN, Wanted.PP, _LATE),
    "bottom": Tip("when both workstations of your department are free", "take the bottom one", Rule.BOTTOM),
    "go_to_claim": Tip(
        "when you have a free garage and the design for a car on the test track", "go to R&D", Rule.GO_TO_CLAIM
    ),
    "assemble_for_yourself": Tip(
        "when you hold no design for a car on a last plate", "stay out of Assembly", Rule.ASSEMBLE_FOR_YOURSELF
    ),
    "claim": Tip("whenever you can claim a car", "claim it first", Rule.CLAIM),
    "upgrade": Tip("whenever you can upgrade, and are not about to claim", "upgrade", Rule.UPGRADE),
    "upgrade_own_models": Tip("when you upgrade", "pick a model that is in your garages", Rule.UPGRADE_OWN_MODELS),
    "keep_double_upgrade": Tip("up to day 6", "keep your Double Upgrade", Rule.KEEP_DOUBLE_UPGRADE, 0, 1, 6),
    "design_with_bonus": Tip("when you take a design", "take one whose column gives a bonus", Rule.DESIGN_WITH_BONUS),
    "design_for_test_track": Tip(
        "when you take a design", "take one that you lack for a car on the test track", Rule.DESIGN_FOR_TEST_TRACK
    ),
    "design_of_own_models": Tip(
        "when you take a design", "take one with a part, of a model in your garages", Rule.DESIGN_OF_OWN_MODELS
    ),
    "order": Tip("whenever you work in Logistics", "start with a Kanban order", Rule.ORDER),
    "spare_shifts": Tip(_AT_THE_END, "train with any shifts left on your workstation", Rule.TRAIN_WITH_SPARE_SHIFTS),
    "spend_books": Tip(_AT_THE_END, "train with all your Books", Rule.TRAIN_WITH_BOOKS),
    "spend_bank": Tip(
        f"up to day {_EARLY}, {_AT_THE_END}", "train with your Banked Shifts", Rule.TRAIN_WITH_BANK, 0, 1, _EARLY
    ),
    "keep_bank": Tip("when your workstation's shifts are spent", "keep your Banked Shifts for R&D", Rule.KEEP_BANK),
    "sandra": Tip(
        "when Sandra comes next to the department where you work",
        "train first, until your place on its track suits her",
        Rule.TRAIN_FOR_SANDRA,
    ),
    "certify": Tip("when you are one step from a certification", "take that step first", Rule.CERTIFY),
    "best_speech": Tip("when you speak", "pick the goal that pays you most now", Rule.BEST_SPEECH),
    "no_cheap_speech": Tip("when a speech would pay under 4 PP", "keep the token", Rule.NO_CHEAP_SPEECH, 4),
    "best_next_goal": Tip(
        "when you pick a goal for the next meeting", "pick the one that would pay you most now", Rule.BEST_NEXT_GOAL
    ),
    "final_goal": Tip("all through the game", "play as if the Final Goal paid double", Rule.FINAL_GOAL),
}
_LOTS = [*TIPS, *[NO_TIP] * _UNTIPPED]


class TippedGame(Record):
    """The caller fills in `deal`, `bots` and `lots`."""

    deal: Long
    bots: Annotated[Ints, MAX_PLAYERS]
    lots: Annotated[Ints, MAX_PLAYERS]
    overruled: Annotated[Ints, MAX_PLAYERS]  # how often the tip changed a move
    pp: Annotated[Ints, MAX_PLAYERS]
    win: Annotated[Reals, MAX_PLAYERS]


@entry
def _play_with_tips(
    rules: Rules,
    doubled: Rules,
    thumbs: Sequence[RuleOfThumb],
    roster: Sequence[Seat],
    seed: int,
    games: Sequence[TippedGame],
) -> None:
    state, choices, seating = local(STATE), local(CHOICES), local(SEATING)
    seating.playout = 0
    for number in range(len(games)):
        game = games[number]
        take_seats(seating, roster, game.bots, rules.player_count)
        new_game(state, rules, choices, seed, game.deal)
        play(state, rules, choices, _ask_with_tip, (game, doubled, thumbs, seating), record_nothing, None)
        for seat in range(state.player_count):
            game.pp[seat], game.win[seat] = state.players[seat].pp, win_share(state, seat)


@kernel
def _ask_with_tip(
    table: tuple[TippedGame, Rules, Sequence[RuleOfThumb], Seating], state: State, rules: Rules, choices: Choices
) -> int:
    game, doubled, thumbs, seating = table
    thumb = thumbs[game.lots[state.seat]]
    if thumb.rule == Rule.FINAL_GOAL:
        return ask(seating, state, doubled, choices)
    wish = ask(seating, state, rules, choices)
    action = kept_to(thumb, wish, seating, state, rules, choices)
    game.overruled[state.seat] += action != wish
    return action


class Tips(Experiment):
    """Each deal is played once by each of the `FOLLOWERS`, which is the second axis of its records."""

    name, subject, guide_share = "tips", "tips for weaker players", 4

    @property
    def details(self) -> dict[str, Any]:
        return {"tips": _LOTS}

    @property
    def cost(self) -> float:
        return self.match.cost + 1

    def play(self, first: int, count: int) -> Records:
        match, flat, thumbs = self.match, blanks(TippedGame, count * len(FOLLOWERS)), blanks(RuleOfThumb, len(_LOTS))
        for thumb, tip in zip(thumbs, TIPS.values(), strict=False):
            thumb.rule, thumb.detail, thumb.first_day, thumb.last_day = tip[2:]
        doubled: Any = duplicate(match.rules)
        for pay in ("pp", "pp_each"):
            doubled["final_goals"]["achievements"][pay] *= 2
        bots = [*(casual(bot, match.players) for bot in match.bots), load_bot(GREEDY, match.players)]
        games, seats = flat.reshape(count, len(FOLLOWERS)), np.arange(match.players, dtype=np.int32)
        for follower in range(len(FOLLOWERS)):
            match.dealt(games[:, follower], first)
        games["bots"][:, FOLLOWERS.index(GREEDY)] = len(bots) - 1
        games["bots"][..., : match.players] += len(bots) * seats  # a mind for each seat, since their beliefs differ
        keys = (mix(mix(3, match.seed), game) for game in range(first, first + count))
        lots = [[mix(key, seat) % len(_LOTS) for seat in range(MAX_PLAYERS)] for key in keys]
        games["lots"] = np.array(lots, int).reshape(count, 1, MAX_PLAYERS)
        roster = Roster(bots * match.players, match.players)
        _play_with_tips(match.rules, doubled, thumbs, roster.seats, match.seed, flat)
        return games

    def rows(self, first: int, games: Records) -> pl.DataFrame:
        game, follower, seat = where = np.nonzero(np.ones((*games.shape, self.match.players), bool))
        return self.seat_rows(
            first + game,
            seat,
            games["pp"][game, follower],
            games["win"][game, follower],
            follower=named(list(FOLLOWERS), follower),
            tip=named(_LOTS, games["lots"][where]),
            overruled=games["overruled"][where],
        )


TIPPED = Totals(Tips, ("follower", "tip"), (*RESULTS, "overruled"))
