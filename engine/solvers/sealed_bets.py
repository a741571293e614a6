"""What each sealed bet is worth to each hand, and so the best response to a policy."""

from collections.abc import Iterator

import numpy as np

from engine.games.sealed_poker import SealedPoker
from engine.solvers.policy import Floats, Measure, Node, Policy

# Hands at a time: all 10,000 against 1,000 bets would take 80 MB for each intermediate array.
BLOCK = 100


def payoffs(game: SealedPoker, seats: int, node: Node) -> Iterator[tuple[Floats, Floats]]:
    """Blocks of hands, lowest first: their mixes, and each bet's payoff in antes against `node`."""
    bets = np.array(game.ladder) / game.ante
    shares = node.rows.mean(axis=0)
    lower_bets = shares.cumsum() - shares
    lower_weight = (shares * bets).cumsum() - shares * bets
    values = game.hand_values
    passed = np.zeros(len(bets))
    for first in range(0, values, BLOCK):
        hands = np.arange(first, min(first + BLOCK, values))
        mixes = node.rows[hands * len(node.rows) // values]
        tied = mixes / values
        weaker = passed + tied.cumsum(axis=0) - tied
        passed = weaker[-1] + tied[-1]
        yield mixes, _payoff(lower_bets + weaker, tied, lower_weight + weaker * bets, bets, seats)


def _payoff(beneath: Floats, tied: Floats, weighted: Floats, bets: Floats, seats: int) -> Floats:
    """One rival ranks `beneath` me, bringing `weighted` chips, or is `tied` in bet and hand.

    Summing over how many share the pot gives, with r = beneath + tied and n rivals,
    bet * (r^n - 1) + weighted * (r^(n-1) + r^(n-2) * beneath + ... + beneath^(n-1)).
    """
    unbeaten = beneath + tied
    series, power = np.ones_like(beneath), unbeaten.copy()
    for _ in range(seats - 2):
        series *= beneath
        series += power
        power *= unbeaten
    return bets * (power - 1) + weighted * series


def measure(game: SealedPoker, seats: int, policy: Policy) -> Measure:
    value = best = 0.0
    for mixes, worth in payoffs(game, seats, policy[""]):
        value += float((mixes * worth).sum())
        best += float(worth.max(axis=1).sum())
    return Measure(value / game.hand_values, (best - value) / game.hand_values)
