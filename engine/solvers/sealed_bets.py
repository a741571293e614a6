"""What each sealed bet is worth to each hand, and so the best response to a policy."""

from collections.abc import Iterator

import numpy as np

from engine.games.clock import Clock
from engine.games.sealed_poker import SealedPoker
from engine.policy import Floats, Measure, Node, Policy

# Hands times bets in one block: few enough that every array stays in the processor's cache.
BLOCK = 15_000


def payoffs(game: SealedPoker | Clock, seats: int, node: Node) -> Iterator[tuple[Floats, Floats]]:
    """Blocks of hands, lowest first: their mixes, and each bet's payoff in antes against `node`."""
    bets = np.array(game.ladder) / game.ante
    beneath, weighted = lower_bets(node.rows, bets)
    values = game.hand_values
    passed = np.zeros(len(bets))
    block = BLOCK // len(bets)
    for first in range(0, values, block):
        hands = np.arange(first, min(first + block, values))
        mixes = node.rows[hands * len(node.rows) // values]
        tied = mixes / values
        weaker = passed + tied.cumsum(axis=0) - tied
        passed = weaker[-1] + tied[-1]
        yield mixes, showdown(beneath + weaker, tied, weighted + weaker * bets, bets, seats)


def lower_bets(rows: Floats, bets: Floats) -> tuple[Floats, Floats]:
    """For each bet: the chance that a rival bets less, and the chips that those cases bring."""
    shares = rows.mean(axis=0)
    return shares.cumsum() - shares, (shares * bets).cumsum() - shares * bets


def showdown(beneath: Floats, tied: Floats, weighted: Floats, bets: Floats, seats: int) -> Floats:
    """One rival ranks `beneath` me, bringing `weighted` chips, or is `tied` in bet and hand.

    Summing over how many share the pot gives, with r = beneath + tied and n rivals,
    bet * (r^n - 1) + weighted * (r^(n-1) + r^(n-2) * beneath + ... + beneath^(n-1)).
    """
    unbeaten = beneath + tied
    series, power = np.ones_like(unbeaten), unbeaten.copy()
    for _ in range(seats - 2):
        series *= beneath
        series += power
        power *= unbeaten
    return bets * (power - 1) + weighted * series


def measure(game: SealedPoker | Clock, seats: int, policy: Policy) -> Measure:
    value = best = 0.0
    for mixes, worth in payoffs(game, seats, policy[""]):
        value += float((mixes * worth).sum())
        best += float(worth.max(axis=1).sum())
    return Measure(value / game.hand_values, (best - value) / game.hand_values)
