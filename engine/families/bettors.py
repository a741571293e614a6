"""Fixed styles for the games with a ladder of bets: sealed poker, the duel and the clock."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.games.clock import Clock
from engine.games.sealed_bets import SealedBets
from engine.policy import Floats, Indexes, Node, Policy
from engine.solvers import FEW_HANDS, measure

Laddered = SealedBets | Clock
Rungs = Indexes
"""For each hand, the place of its bet on the ladder."""

# Tried in turn, to keep a policy under 8 MB however long the ladder is.
RANGE_COUNTS = (10_000, 5_000, 2_000, 1_000)
MOST_CELLS = 1_000_000


def curve(hands: Floats, ante: float, rivals: int) -> Floats:
    """The equilibrium if bets could be any real size. The ante and the bets are in stacks."""
    best = hands**rivals
    return np.minimum(1, ante * (1 + (rivals - 1) * best) / (1 - best) ** 2)


def least_bad_threshold(ante: float, rivals: int) -> float:
    """Where all or ante should go all-in from, if bets could be any real size. `ante` is in stacks.

    The counter bets a hair over the ante up to some hand, and goes all-in above it. A higher
    threshold gives more to the first kind of bet, and less to the second.
    """

    def counter_gain_slope(threshold: float) -> float:
        def all_in_over_hair(hand: float) -> float:
            all_in = hand ** (rivals - 1) * ((rivals + 1) * hand - rivals * threshold * (1 - ante))
            return all_in - 1 - ante * ((rivals + 1) * threshold**rivals - 1)

        switch = _root(all_in_over_hair, threshold)
        stolen = switch * ante * (rivals + 1) * rivals * threshold ** (rivals - 1)
        return stolen - (1 - ante) * (1 - switch**rivals)

    return _root(counter_gain_slope, 0)


def _root(rising: Callable[[float], float], low: float) -> float:
    high = 1.0
    for _ in range(32):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return middle


@lru_cache(maxsize=64)
def textbook(game: Laddered, seats: int) -> Rungs:
    """The legal bet nearest to the curve."""
    ladder = np.array(game.ladder)
    bets = game.stack * curve(_strengths(game), game.ante / game.stack, seats - 1)
    return np.searchsorted((ladder[:-1] + ladder[1:]) / 2, bets)


@lru_cache(maxsize=64)
def rock(game: Laddered, seats: int) -> Rungs:
    def all_in_from(threshold: float) -> Rungs:
        return np.where(_strengths(game) < threshold, 0, len(game.ladder) - 1)

    if game.hand_values > FEW_HANDS:
        return all_in_from(least_bad_threshold(game.ante / game.stack, seats - 1))
    # Equal hands and shoot-outs spoil the formula, but there are few enough thresholds to try.
    candidates = map(all_in_from, _strengths(game)[1:])
    return min(
        candidates, key=lambda rungs: measure(game, seats, as_policy(game, rungs)).exploitability
    )


def _strengths(game: Laddered) -> Floats:
    """The middle of each hand's share of [0, 1]."""
    return (np.arange(game.hand_values, dtype=np.float64) + 0.5) / game.hand_values


def as_policy(game: Laddered, rungs: Rungs) -> Policy:
    """One bet a hand, as a policy. Above 100 bets, each row averages up to ten hands."""
    hands, bets = len(rungs), len(game.ladder)
    ranges = min(hands, next(count for count in RANGE_COUNTS if count * bets <= MOST_CELLS))
    rows = np.zeros((ranges, bets))
    np.add.at(rows, (np.arange(hands) * ranges // hands, rungs), ranges / hands)
    return {"": Node(game.ladder, rows)}


def maniac(game: Laddered, seats: int) -> Policy:
    return _whatever_the_hand(game, (np.array(game.ladder) == game.stack).astype(np.float64))


def uniform(game: Laddered, seats: int) -> Policy:
    return _whatever_the_hand(game, np.full(len(game.ladder), 1 / len(game.ladder)))


def _whatever_the_hand(game: Laddered, mix: Floats) -> Policy:
    ranges = game.hand_values if game.hand_values <= FEW_HANDS else 1
    return {"": Node(game.ladder, np.tile(mix, (ranges, 1)))}
