"""Playing games straight into totals, for the commands that store none."""

from collections.abc import Collection, Iterable, Iterator

from kanbansim.errors import BadInput
from kanbansim.experiments.experiment import Totals, scaled
from kanbansim.measures.evidence import SECOND_OPINION, Evidence
from kanbansim.measures.family import Need, experiments_for, tables_for
from kanbansim.measures.tallies import CORE_TABLES, Tallies
from kanbansim.simulation.match import Match
from kanbansim.simulation.outcomes import Records
from kanbansim.simulation.progress import Advance
from kanbansim.simulation.tables import tables_of
from kanbansim.simulation.workers import Job, Workers, cut, joined
from kanbansim.stats.estimates import SINGLE_DEALS
from kanbansim.stats.sums import Sums
from kanbansim.storage.writing import chunk_games


def blank_evidence(match: Match) -> Evidence:
    return Evidence(match.rule_set, match.players, match.bot_names, match.panel)


def empty_tallies(match: Match, tables: Collection[str] = CORE_TABLES, singles: int = SINGLE_DEALS) -> Tallies:
    most_in_a_deal = match.games_a_deal * match.players
    return Tallies(match.rule_set, match.players, match.bot_names, tables, singles, most_in_a_deal, match.panel)


def in_chunks(job: Job[Records], games: range, workers: Workers, advance: Advance) -> Iterator[tuple[int, Records]]:
    """The number of each chunk's first game, and its outcomes."""
    for played, batches in workers.play_batches(job, cut(games, chunk_games(job)), advance):
        yield played.start, joined(batches)


def play_into(
    tallies: Tallies, match: Match, games: range, workers: Workers, advance: Advance, block: int | None = None
) -> Tallies:
    for first, outcomes in in_chunks(match, games, workers, advance):
        tallies.add(tables_of(match, first, outcomes, tallies.tables), block)
    return tallies


def evidence_from(match: Match, games: int, workers: Workers, advance: Advance) -> Evidence:
    """Its cautions are only those that the games give, and say nothing of the bots."""
    evidence = blank_evidence(match)
    evidence.tallies = play_into(empty_tallies(match), match, range(games), workers, advance)
    return evidence


class PlayedEvidence(Evidence):
    """It grows as it plays, and plays only the experiments that are needed, each at the size that `balance` would."""

    def __init__(self, match: Match, needs: Iterable[Need | None] = (), singles: int = SINGLE_DEALS) -> None:
        super().__init__(match.rule_set, match.players, match.bot_names, match.panel)
        self._needs = needs = list(needs)
        self.match = match
        self.tallies = empty_tallies(match, tables_for(needs), singles)
        self._sums = {need: self.empty_sums(need, singles) for need in needs if isinstance(need, Totals)}
        self._experiments = experiments_for(needs)
        for kind in self._experiments:
            if not kind.can_be_played(match):
                name = match.bots[0].name
                raise BadInput(f"the experiment on {kind.subject} cannot be played by {name!r}; use heuristic or panel")

    def sums(self, totals: Totals) -> Sums:
        return self._sums.get(totals) or super().sums(totals)

    @property
    def cautions(self) -> list[str]:
        return self.match.cautions + super().cautions

    def second_opinion(self) -> "PlayedEvidence | None":
        """For a panel, the same measures from the hand-written bot, as a check of another kind. It is yet to play."""
        if not self.is_panel:
            return None
        return PlayedEvidence(self.match.with_bots(SECOND_OPINION), self._needs)

    def work(self, games: int) -> int:
        """How many games it plays in all for a run of this size, counting those of its experiments."""
        return games + sum(scaled(games, kind.share) for kind in self._experiments)

    def play_up_to(
        self, games: int, workers: Workers, advance: Advance, match: Match | None = None, block: int | None = None
    ) -> None:
        """`match` stands in for its own, with bots of the same names. `block` is as for `Tallies.add`."""
        match, played = match or self.match, self.tallies.game_count
        self.worked_out.clear()
        play_into(self.tallies, match, range(played, games), workers, advance, block)
        for kind in self._experiments:
            job, more = kind(match), range(scaled(played, kind.share), scaled(games, kind.share))
            for first, outcomes in in_chunks(job, more, workers, advance):
                rows = job.rows(first, outcomes)
                for totals, sums in self._sums.items():
                    if totals.experiment is kind:
                        totals.add(sums, rows, self.rule_set, block)
