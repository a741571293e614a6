"""Finds a symmetric equilibrium by Newton's method on its complementarity conditions.

At an equilibrium each move has a chance and a regret (what it earns less than the best move), and
one of the two is zero. We ask instead that their product be `barrier`, and follow the solution as
the barrier falls. Exploitability is then at most the barrier times the number of moves.
"""

from collections.abc import Callable

import numpy as np

from engine.solvers.policy import Floats

Payoffs = Callable[[Floats], Floats]
"""From everyone's mixes (..., hands, moves) to each move's payoff, in the same shape."""

MOST_STEPS = 300


def slopes_by_differences(payoffs: Payoffs, mixes: Floats) -> Floats:
    nudges = 1e-7 * np.eye(mixes.size).reshape(mixes.size, *mixes.shape)
    return (payoffs(mixes + nudges) - payoffs(mixes)).reshape(mixes.size, -1).T / 1e-7


def symmetric_equilibrium(
    payoffs: Payoffs, hands: int, moves: int, tolerance: float = 1e-15
) -> Floats:
    size = hands * moves
    mixes = np.full((hands, moves), 1 / moves)
    worth = payoffs(mixes)
    barrier = float(np.ptp(worth)) + 1
    values = worth.max(axis=1) + barrier * moves
    regrets = values[:, None] - worth
    of_hand = np.repeat(np.eye(hands), moves, axis=0)
    for _ in range(MOST_STEPS):
        gap = float((mixes * regrets).mean())
        error = worth + regrets - values[:, None]
        if gap < tolerance and np.abs(error).max() < 1000 * tolerance:
            break
        barrier = 0.2 * gap
        system = np.block(
            [
                [
                    slopes_by_differences(payoffs, mixes) - np.diag((regrets / mixes).ravel()),
                    -of_hand,
                ],
                [of_hand.T, np.zeros((hands, hands))],
            ]
        )
        wanted = np.append(-error - barrier / mixes + regrets, 1 - mixes.sum(axis=1))
        change = np.linalg.solve(system, wanted)
        mix_change = change[:size].reshape(hands, moves)
        regret_change = barrier / mixes - regrets - regrets / mixes * mix_change
        steepest_fall = max((-mix_change / mixes).max(), (-regret_change / regrets).max())
        length = 0.9 / max(steepest_fall, 0.9)
        mixes = mixes + length * mix_change
        regrets = regrets + length * regret_change
        values = values + length * change[size:]
        worth = payoffs(mixes)
    mixes = np.where(mixes > np.minimum(100 * regrets, 1e-7), mixes, 0)
    mixes /= mixes.sum(axis=1, keepdims=True)
    return mixes
