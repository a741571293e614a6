"""Sealed bets with so few hands that equal ones are common: the duel, and poker with cards."""

from functools import partial

import numpy as np

from engine.games.duel import MOST_BULLETS, Duel
from engine.games.sealed_bets import SealedBets
from engine.policy import Floats, Measure, Node, Policy
from engine.solvers.interior_point import NUDGE, Slopes, exploitability, symmetric_equilibrium
from engine.solvers.sealed_bets import lower_bets, showdown

GOOD_ENOUGH = 0.01e-3
NEGLIGIBLE = 1e-4

# Gauss-Legendre points on [0, 1], exact below twice their number: the degree of a full shoot-out.
_ROOTS, _WEIGHTS = np.polynomial.legendre.leggauss(MOST_BULLETS * Duel.seat_range[-1] // 2)
_BULLETS = np.arange(MOST_BULLETS + 1)
_POWERS = ((_ROOTS[:, None] + 1) / 2) ** _BULLETS
_INTEGRALS = (_BULLETS * _POWERS * (_WEIGHTS / (_ROOTS + 1))[:, None]).T


def equilibrium(game: SealedBets, seats: int) -> Policy:
    rows = symmetric_equilibrium(
        partial(worth, game, seats),
        partial(_slopes, game, seats),
        (game.hand_values, len(game.ladder)),
        good_enough=GOOD_ENOUGH,
        negligible=NEGLIGIBLE,
    )
    return {"": Node(game.ladder, rows)}


def measure(game: SealedBets, seats: int, policy: Policy) -> Measure:
    hands = game.hand_values
    rows = np.array([policy[""].mix(hand, hands) for hand in range(hands)])
    payoffs = worth(game, seats, rows)
    return Measure(float((rows * payoffs).sum()) / hands, exploitability(rows, payoffs))


def worth(game: SealedBets, seats: int, rows: Floats) -> Floats:
    """Each hand's payoff in antes for each bet, against rivals who all play `rows`, one a hand."""
    bets = np.array(game.ladder) / game.ante
    beneath, weighted = lower_bets(rows, bets)
    contest = _shoot_out if isinstance(game, Duel) else _high_card
    return contest(beneath, rows / len(rows), weighted, bets, seats)


def _high_card(beneath: Floats, tied: Floats, weighted: Floats, bets: Floats, seats: int) -> Floats:
    """A rival bets less (`beneath`, bringing `weighted` chips) or is `tied`, by hand and bet."""
    weaker = tied.cumsum(axis=-2) - tied
    return showdown(beneath + weaker, tied, weighted + weaker * bets, bets, seats)


def _shoot_out(beneath: Floats, tied: Floats, weighted: Floats, bets: Floats, seats: int) -> Floats:
    """With h bullets against s in all I win h / (h + s), the integral of h t^(h-1) t^s on [0, 1].

    Under the integral the rivals are independent: each who ties brings a factor t^bullets.
    """
    fighting = _POWERS @ tied
    unbeaten = beneath + fighting
    pot = bets * unbeaten + (seats - 1) * (weighted + bets * fighting)
    payoffs: Floats = _INTEGRALS @ (unbeaten ** (seats - 2) * pot) - bets
    # An empty gun has only an even chance against other empty guns, like the lowest card.
    payoffs[..., :1, :] = showdown(beneath, tied[..., :1, :], weighted, bets, seats)
    return payoffs


def _slopes(game: SealedBets, seats: int, rows: Floats) -> Slopes:
    """How payoffs follow the mixes. A bet feels the others through two sums, so few nudges do."""
    hands, bets = len(rows), np.array(game.ladder) / game.ante
    beneath, weighted = lower_bets(rows, bets)
    contest = _shoot_out if isinstance(game, Duel) else _high_card
    tied = rows / hands
    before = contest(beneath, tied, weighted, bets, seats)

    def slope(beneath: Floats, tied: Floats, weighted: Floats) -> Floats:
        return (contest(beneath, tied, weighted, bets, seats) - before).T / (NUDGE * hands)

    within = slope(beneath, tied + NUDGE * np.eye(hands)[..., None], weighted)
    by_chance = slope(beneath + NUDGE, tied, weighted)[..., None]
    by_chips = slope(beneath, tied, weighted + NUDGE)[..., None]
    across = (by_chance + by_chips * bets) * np.tri(len(bets), k=-1)[:, None]
    # Moving a hand's effect on itself into its bet's total leaves each block nearly skew. A
    # triangular block would magnify rounding errors from one hand to the next.
    own = within.diagonal(axis1=1, axis2=2)[..., None]
    return Slopes(within - own, across + own * np.eye(len(bets))[:, None])
