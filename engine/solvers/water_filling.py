"""The exact whole-chip equilibrium of sealed poker, built directly.

The worst hand can only lose its ante, so it must be indifferent among all bets. Going up the
ladder, that fixes how often each bet is made. Within a bet, a better hand earns more, since it wins
more ties. So for any payoff level, each bet has a mass of hands that earn less, and their sum is
the hand at that level. A range of hands mixes the bets as those masses grow across it.

The clock has the same equilibrium, since a drop price is a sealed bet by another name.
"""

from typing import TypeVar

import numpy as np

from engine.games.clock import Clock
from engine.games.sealed_poker import SealedPoker
from engine.policy import Floats, Node, Policy
from engine.solvers.sealed_bets import measure

# Tried in turn, since deeper stacks need finer ranges and each costs memory.
RANGE_COUNTS = (1_000, 5_000, 10_000)
GOOD_ENOUGH = 0.05e-3
LEVELS = 1_000

Number = TypeVar("Number", float, Floats)


def equilibrium(game: SealedPoker | Clock, seats: int) -> Policy:
    bets = np.array(game.ladder) / game.ante
    hands, masses = _fill(bets, seats - 1)
    for ranges in RANGE_COUNTS:
        policy = {"": Node(game.ladder, _rows(hands, masses, ranges))}
        if ranges == RANGE_COUNTS[-1] or measure(game, seats, policy).exploitability < GOOD_ENOUGH:
            break
    return policy


def _level(beneath: Number, weighted: Number, bet: Number, rivals: int) -> Number:
    """A bet's payoff in antes, counted from the worst hand's (which loses one)."""
    return beneath ** (rivals - 1) * (rivals * weighted + bet * beneath) - bet + 1


def _shares(bets: Floats, rivals: int) -> Floats:
    """How often each bet is made: just enough to leave the worst hand indifferent to the next."""
    shares = np.zeros(len(bets))
    beneath = weighted = 0.0
    for rung, (bet, higher) in enumerate(zip(bets.tolist(), bets[1:].tolist(), strict=False)):
        low, high = 0.0, 1 - beneath
        for _ in range(60):
            share = (low + high) / 2
            if _level(beneath + share, weighted + share * bet, higher, rivals) < 0:
                low = share
            else:
                high = share
        shares[rung] = share
        beneath += share
        weighted += share * bet
    shares[-1] = 1 - beneath
    return shares


def _fill(bets: Floats, rivals: int) -> tuple[Floats, Floats]:
    """For rising payoff levels: the hand at that level, and the mass that each bet holds there."""
    shares = _shares(bets, rivals)
    beneath = shares.cumsum() - shares
    weighted = (shares * bets).cumsum() - shares * bets
    full = _level(beneath + shares, weighted + shares * bets, bets, rivals)

    def block_at(roots: Floats) -> Floats:
        levels = roots[:, None] ** rivals
        masses = np.zeros((len(roots), len(bets)))
        # The ante has a closed form, which stays exact where the levels underflow.
        masses[:, 0] = np.minimum(roots / (rivals + 1) ** (1 / rivals), shares[0])
        below, weight, bet = beneath[1:], weighted[1:], bets[1:]
        mass = np.minimum(levels / full[1:], 1) * shares[1:]
        for _ in range(50):  # Newton's method; it is safe because the level is convex in the mass.
            rank, pot = below + mass, weight + mass * bet
            power = rank ** (rivals - 2)  # The costly part, so `_level` is spelled out to share it.
            level = power * rank * (rivals * pot + bet * rank) - bet + 1
            slope = rivals * power * ((rivals - 1) * pot + 2 * bet * rank)
            better = mass - (level - levels) / slope
            np.clip(better, 0, shares[1:], out=better)
            moved, mass = np.abs(better - mass).max(), better
            if moved < 1e-9:
                break
        masses[:, 1:] = mass
        return masses

    def masses_at(roots: Floats) -> Floats:
        # Small blocks stay in the processor's cache, and each stops as soon as it has converged.
        blocks = np.array_split(roots, max(1, len(roots) * len(bets) // 10_000))
        return np.maximum.accumulate(np.concatenate([block_at(block) for block in blocks]))

    # Levels are spaced by their roots, in which the weakest hands are even. A rough pass finds
    # which roots spread all hands evenly; the kinks, where a bet fills up, are always kept.
    kinks = full ** (1 / rivals)
    rough = np.union1d(np.linspace(0, kinks.max(), 100), np.quantile(kinks, np.linspace(0, 1, 100)))
    even = np.interp(np.linspace(0, 1, LEVELS + 1), masses_at(rough).sum(axis=1), rough)
    masses = masses_at(np.union1d(even, kinks))
    return masses.sum(axis=1), masses


def _rows(hands: Floats, masses: Floats, ranges: int) -> Floats:
    """Each range of hands mixes the bets in proportion to how they grow across it."""
    edges = np.linspace(0, 1, ranges + 1)
    places = np.interp(edges, hands, np.arange(len(hands)))
    rows = np.empty((ranges, masses.shape[1]))
    for first in range(0, ranges, 20):  # In blocks, to stay in the processor's cache.
        place = places[first : first + 21, None]
        lower = np.minimum(place[:, 0].astype(int), len(hands) - 2)
        held = masses[lower] + (place - lower[:, None]) * (masses[lower + 1] - masses[lower])
        rows[first : first + 20] = np.diff(held, axis=0)
    np.maximum(rows, 0, out=rows)
    rows /= rows.sum(axis=1, keepdims=True)
    return rows
