"""Finds a symmetric equilibrium by Newton's method on its complementarity conditions.

At an equilibrium each move has a chance and a regret (what it earns less than the best move), and
one of the two is zero. We ask instead that their product be `barrier`, and follow the solution as
the barrier falls. Exploitability is then at most the barrier times the number of moves.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.policy import Floats


class Slopes(NamedTuple):
    """How payoffs follow the mixes, where one move feels another only through its total."""

    within: Floats
    """(move, hand, other hand): by the other hand's chance of the same move."""
    across: Floats
    """(move, hand, other move): by the other move's chance, summed over all hands."""


Payoffs = Callable[[Floats], Floats]
"""From everyone's mixes (hands, moves) to each move's payoff, in the same shape."""

NUDGE = 1e-7

# Beyond two seats a path can stall. Each try is (the boldest cut of the barrier, most steps).
TRIES = ((0.15, 120), (0.5, 120), (0.8, 160))


def symmetric_equilibrium(
    payoffs: Payoffs,
    slopes: Callable[[Floats], Slopes],
    shape: tuple[int, int],
    *,
    good_enough: float,
    negligible: float,
) -> Floats:
    """The first mixes whose exploitability is `good_enough`, or failing that the best seen.

    Chances below `negligible` become zero, except those of moves with next to no regret.
    """
    best, least = np.full(shape, 1 / shape[1]), np.inf
    for fall, most_steps in TRIES:
        for mixes, regrets in islice(_path(payoffs, slopes, shape, fall), most_steps):
            tidy = np.where(mixes > np.minimum(100 * regrets, negligible), mixes, 0)
            tidy /= tidy.sum(axis=1, keepdims=True)
            gain = exploitability(tidy, payoffs(tidy))
            if gain < good_enough:
                return tidy
            if gain < least:
                best, least = tidy, gain
    return best


def exploitability(mixes: Floats, worth: Floats) -> float:
    return float((mixes * (worth.max(axis=1, keepdims=True) - worth)).sum(axis=1).mean())


def _path(
    payoffs: Payoffs, slopes: Callable[[Floats], Slopes], shape: tuple[int, int], fall: float
) -> Iterator[tuple[Floats, Floats]]:
    """Mixes and their regrets, step by step from even mixes."""
    mixes = np.full(shape, 1 / shape[1])
    worth = payoffs(mixes)
    values = worth.max(axis=1) + (np.ptp(worth) + 1) * shape[1]
    regrets = values[:, None] - worth
    length = 1.0
    while True:
        # A short step means that the path is near an edge: a gentler cut draws it back.
        barrier = max(fall, 0.7 * (1 - length)) * (mixes * regrets).mean()
        wanted = values[:, None] - payoffs(mixes) - barrier / mixes
        try:
            mix_change, value_change = _newton(slopes(mixes), mixes, regrets, wanted)
        except np.linalg.LinAlgError:
            return
        regret_change = barrier / mixes - regrets - regrets / mixes * mix_change
        steepest_fall = max((-mix_change / mixes).max(), (-regret_change / regrets).max())
        length = 0.9 / max(steepest_fall, 0.9)
        mixes = mixes + length * mix_change
        regrets = regrets + length * regret_change
        values = values + length * value_change
        yield mixes, regrets


def _newton(
    slopes: Slopes, mixes: Floats, regrets: Floats, wanted: Floats
) -> tuple[Floats, Floats]:
    """The changes in mixes and in values.

    Each move is solved by itself, in terms of the changes in values and in the moves' totals.
    That leaves hands + moves unknowns, where the whole system has hands * moves.
    """
    hands, moves = mixes.shape
    identity = np.eye(hands)
    blocks = slopes.within - (regrets / mixes).T[..., None] * identity
    causes = (np.broadcast_to(identity, blocks.shape), -slopes.across, wanted.T[..., None])
    effects = np.linalg.solve(blocks, np.concatenate(causes, axis=2))
    # Each hand's chances must sum to one, and each move's to its total.
    sums = np.concatenate([effects.sum(axis=0), effects.sum(axis=1)])
    sums[hands:, hands:-1] -= np.eye(moves)
    missing = np.append(1 - mixes.sum(axis=1), np.zeros(moves))
    changes = np.linalg.solve(sums[:, :-1], missing - sums[:, -1])
    return (effects @ np.append(changes, 1)).T, changes[:hands]
