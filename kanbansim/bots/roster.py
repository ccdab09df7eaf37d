"""Bots made ready to play: their code compiled, and a mind for each."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from kanbansim.bots.loading import Bot
from kanbansim.bots.seats import Seat, Seating, seat_bot
from kanbansim.compiler.records import blank, blanks
from kanbansim.errors import BadInput


class Roster:
    """For one thread at a time, since bots write in their minds. Each kind is imported only if it plays."""

    def __init__(self, bots: Sequence[Bot], players: int) -> None:
        self._players = players
        self.seats = blanks(Seat, len(bots))
        self._guests: list[Any] = []
        self._minds = []
        for seat, bot in zip(self.seats, bots, strict=True):
            choose, minds = self._prepare(bot)
            self._minds.append(minds)
            seat_bot(seat, choose, minds)

    def seating(self, bots_by_seat: Sequence[int]) -> Seating:
        seating = blank(Seating)
        seating.playout = 1
        seats: Any = seating.seats
        seats[: len(bots_by_seat)] = self.seats[list(bots_by_seat)]
        return seating

    @contextmanager
    def blaming_guests(self, where: Any) -> Iterator[None]:
        """Turn a failure of a user's function into an error that says `where()` it happened."""
        try:
            yield
        except Exception as error:
            for guest in self._guests:
                if cause := guest.failure(error):
                    raise BadInput(f"{where()}: the bot {guest.function.name!r} {cause}") from guest.error or error
            raise

    def _prepare(self, bot: Bot) -> tuple[Any, Any]:
        if bot.function:
            from kanbansim.bots.user.guest import Guest, choose_guest

            self._guests.append(Guest(bot.function))
            return choose_guest, self._guests[-1].minds
        if bot.parameters.kind == "random":
            from kanbansim.bots.uniform import NoMind, choose_random

            return choose_random, blanks(NoMind, 1)
        if bot.parameters.kind == "expert":
            from kanbansim.bots.expert.search import choose_expert, expert_minds

            minds = expert_minds(bot, self._players)
            teach(minds[0].heuristic, bot)
            return choose_expert, minds
        from kanbansim.bots.heuristic.choosing import choose_heuristic
        from kanbansim.bots.heuristic.outlook import Mind

        minds = blanks(Mind, 1)
        teach(minds[0], bot)
        return choose_heuristic, minds


def teach(mind: Any, bot: Bot) -> None:
    mind.early[:], mind.late[:] = bot.weight_array.T
    mind.noise = bot.parameters.noise
    mind.effort[:] = 1
    mind.effort[: len(bot.parameters.effort)] = bot.parameters.effort
