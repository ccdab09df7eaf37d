"""Fit the expert's value network to self-play by TD(lambda), at 2, 3 and 4 players and under the variants.

python scripts/fit_expert.py --bots heuristic --rounds 300 --games 600 --fresh
"""

import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numba
import numpy as np

from kanbansim.bots.expert import network
from kanbansim.bots.expert.features import FEATURE_COUNT
from kanbansim.bots.expert.network import OUTPUT_PP, Inputs, Network, final_lead, read_inputs
from kanbansim.bots.roster import Roster
from kanbansim.bots.seats import ask
from kanbansim.compiler.records import blank, blanks, dtype_of
from kanbansim.engine.actions import Choices, Verb
from kanbansim.engine.chance import luck_of, mix
from kanbansim.engine.game import legal_actions, record_decision, step
from kanbansim.engine.setup import set_up
from kanbansim.engine.state import Phase, State
from kanbansim.rules.loading import built_in_variants
from kanbansim.simulation.match import Match

FIRST_SEED = 1 << 50  # far from any seed that results are measured on
EXPLORE = 40  # one decision in so many is random, so that the network sees what the bots would avoid
LAMBDA = 0.8  # between two recorded positions, of which a day has about two
MOST_POSITIONS = 120  # a game
MINIBATCH = 512


@dataclass
class Games:
    """Positions in order of play, each from every seat's side."""

    inputs: Any
    banked_lead: Any
    final_lead: Any
    is_last: Any


@numba.njit(nogil=True)
def play(seating, state, rules, choices, seed, games, inputs, banked, final, is_last):  # type: ignore[no-untyped-def]
    players, row = rules.player_count, 0
    for deal in range(games):
        seating.playout += 1
        set_up(state, rules, seed, deal)
        first, day = row, 0
        while state.phase != Phase.OVER:
            legal_actions(state, rules, choices)
            action, luck = choices.actions[0], mix(luck_of(state), state.arrivals)
            if choices.count > 1:
                exploring = luck % EXPLORE == 0
                action = (
                    choices.actions[(luck >> 20) % choices.count] if exploring else ask(seating, state, rules, choices)
                )
                record_decision(state, action)
            step(state, rules, action)
            # The expert judges positions at the start of a day and after a turn.
            judged = state.day > day or (action == Verb.END_TURN and (luck >> 30) % players == 0)
            if judged and state.phase != Phase.OVER and row - first < MOST_POSITIONS:
                for seat in range(players):
                    banked[row, seat] = read_inputs(inputs[row, seat], state, rules, seat)
                row += 1
            day = state.day
        for seat in range(players):
            final[row - 1, seat] = final_lead(state, rules, seat)
        is_last[row - 1] = True
    return row


@numba.njit
def lambda_returns(values, final, is_last):  # type: ignore[no-untyped-def]
    returns = final.copy()
    for row in range(len(values) - 1, -1, -1):
        if not is_last[row]:
            returns[row] = LAMBDA * returns[row + 1] + (1 - LAMBDA) * values[row + 1]
    return returns


def self_play(bots: str, solo: bool, seed: int, games: int, layers: list[Any]) -> Games:
    chance = np.random.default_rng(seed)
    variants = [name for name in built_in_variants() if chance.random() < 0.08]
    players = 1 if solo else int(chance.choice([2, 3, 4], p=[0.2, 0.2, 0.6]))
    cards = [card for card in range(1, 10) if solo and chance.random() < 0.05]
    match = Match.of(players, bots, rules=variants, settings={"solo.difficulty": cards})
    for name, layer in zip(dtype_of(Network).names or (), layers, strict=True):
        network.shipped_network(solo)[name] = layer  # an expert plays with the network as it now stands
    roster = Roster(match.bots, match.players)
    rows = games * MOST_POSITIONS
    inputs = blanks(Inputs, rows * players).reshape(rows, players)
    banked, final, is_last = np.zeros((rows, players)), np.zeros((rows, players)), np.zeros(rows, bool)
    seating = roster.seating(match.seatings[0])
    rows = play(seating, blank(State), match.rules, blank(Choices), seed, games, inputs, banked, final, is_last)
    return Games(inputs["numbers"][:rows].copy(), banked[:rows], final[:rows], is_last[:rows])


def activations(layers: list[Any], inputs: Any) -> list[Any]:
    outputs = [inputs]
    for layer in layers:
        sums = outputs[-1] @ layer[:-1] + layer[-1]
        outputs.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
    return outputs


def examples(layers: list[Any], games: Games) -> tuple[Any, Any]:
    inputs = games.inputs.reshape(-1, FEATURE_COUNT)
    values = games.banked_lead + OUTPUT_PP * activations(layers, inputs)[-1].reshape(games.banked_lead.shape)
    targets = (lambda_returns(values, games.final_lead, games.is_last) - games.banked_lead) / OUTPUT_PP
    return inputs, targets.reshape(-1, 1).astype(np.float32)


class Adam:
    def __init__(self, layers: list[Any]) -> None:
        self.layers, self.steps = layers, 0
        self.means, self.squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))

    def learn(self, inputs: Any, targets: Any, rate: float) -> float:
        outputs = activations(self.layers, inputs)
        error = outputs.pop() - targets
        loss = float(np.mean(error**2))
        self.steps += 1
        rate *= min(1, self.steps / 200)
        for layer, mean, square in reversed(list(zip(self.layers, self.means, self.squares, strict=True))):
            below = outputs.pop()
            gradient = np.vstack([below.T @ error, error.sum(axis=0)]) / len(inputs)
            if outputs:
                error = (error @ layer[:-1].T) * (below > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.02 * layer)
        return loss


@click.command(help=__doc__)
@click.option("--bots", default="expert:budget=9", show_default=True, help="Who plays.")
@click.option("--rounds", default=300, show_default=True)
@click.option("--games", default=40, show_default=True, help="New games a round.")
@click.option("--window", default=200, show_default=True, help="The recent rounds that are kept.")
@click.option("--replays", default=12, show_default=True, help="How many of those each round learns from.")
@click.option("--rate", default=1e-3, show_default=True, help="The first learning rate; it falls to 0.")
@click.option("--seed", default=0, show_default=True)
@click.option("--solo", is_flag=True, help="Fit the solo game's network.")
@click.option("--fresh", is_flag=True, help="Start from random weights, not from the shipped network.")
@click.option("--out", type=Path, help="Default: replace the shipped network.")
def main(
    bots: str,
    rounds: int,
    games: int,
    window: int,
    replays: int,
    rate: float,
    seed: int,
    fresh: bool,
    solo: bool,
    out: Path | None,
) -> None:
    chance, names = np.random.default_rng(seed), dtype_of(Network).names or ()
    layers = [network.shipped_network(solo)[name].copy() for name in names]
    if fresh:
        layers = [chance.normal(0, len(layer) ** -0.5, layer.shape).astype(np.float32) for layer in layers]
    optimiser, started = Adam(layers), time.monotonic()
    recent: deque[Games] = deque(maxlen=window)
    with ThreadPoolExecutor(2) as threads:
        first = FIRST_SEED + (seed << 20)
        playing = deque(threads.submit(self_play, bots, solo, first + number, games, layers) for number in range(2))
        for number in range(rounds):
            recent.append(playing.popleft().result())
            playing.append(
                threads.submit(self_play, bots, solo, first + number + 2, games, [layer.copy() for layer in layers])
            )
            chosen = chance.permutation(len(recent))[: min(replays, 1 + len(recent) // 8)]
            inputs, targets = map(
                np.concatenate, zip(*(examples(layers, recent[place]) for place in chosen), strict=True)
            )
            batches = np.array_split(chance.permutation(len(inputs)), max(1, len(inputs) // MINIBATCH))
            loss = np.mean(
                [optimiser.learn(inputs[rows], targets[rows], rate * (1 - number / rounds)) for rows in batches]
            )
            if number % 50 == 49 or number == rounds - 1:
                click.echo(
                    f"round {number + 1}: error {OUTPUT_PP * loss**0.5:.2f} PP, {time.monotonic() - started:.0f} s"
                )
                np.savez(out or network.network_file(solo), **dict(zip(names, layers, strict=True)))


if __name__ == "__main__":
    main()
