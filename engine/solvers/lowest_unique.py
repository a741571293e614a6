"""Games won by the lowest unique number: exact chances, best response and equilibrium."""

from functools import partial
from math import factorial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.games.smallest_number import SmallestNumber
from engine.policy import Floats, Measure, Node, Policy
from engine.solvers.interior_point import NUDGE, Payoffs, Slopes, symmetric_equilibrium

# Three seats have the longest tail. It halves at each number, so this leaves under 1e-6 out.
NUMBERS = 20
GOOD_ENOUGH = 1e-11
NEGLIGIBLE = 1e-5


def _multipliers(series: Floats) -> Floats:
    """Matrices that multiply a row of terms by each power series, and cut it to that length."""
    length = series.shape[-1]
    padded = np.concatenate([np.zeros_like(series[..., 1:]), series], axis=-1)
    return sliding_window_view(padded, length, axis=-1)[..., ::-1, :]


def _times(series: Floats, multipliers: Floats) -> Floats:
    product: Floats = np.einsum("...i,...ij->...j", series, multipliers)
    return product


def outcomes(chances: Floats, rivals: int) -> tuple[Floats, Floats]:
    """For each pick: the chance that it wins, and the chance that nobody does.

    Each rival picks 1, 2, ... with `chances` (the last axis). Number k brings the series
    exp(p z), whose z^j term stands for j rivals picking it; without its z term, k is not unique.
    """
    powers = np.arange(rivals + 1)
    inverse_factorials = np.array([1 / factorial(power) for power in powers])

    def exponential(chance: Floats) -> Floats:
        series: Floats = chance[..., None] ** powers * inverse_factorials
        return series

    def all_rivals(left: Floats, right: Floats) -> Floats:
        chance: Floats = (left * right[..., ::-1]).sum(axis=-1) * float(factorial(rivals))
        return chance

    anyhow = exponential(chances)
    not_unique, taken = _multipliers(anyhow * (powers != 1)), _multipliers(anyhow * (powers != 0))
    below, above = np.zeros_like(anyhow), np.zeros_like(anyhow)
    below[..., 0, 0] = above[..., -1, 0] = 1
    for k in range(1, chances.shape[-1]):
        below[..., k, :] = _times(below[..., k - 1, :], not_unique[..., k - 1, :, :])
        above[..., -k - 1, :] = _times(above[..., -k, :], not_unique[..., -k, :, :])
    higher = chances[..., ::-1].cumsum(axis=-1)[..., ::-1] - chances
    return all_rivals(below, exponential(higher)), all_rivals(_times(below, taken), above)


def payoffs(game: SmallestNumber, seats: int, chances: Floats) -> Floats:
    """Each pick's payoff in stakes, against rivals who all pick with `chances`."""
    wins, nobody = outcomes(chances, seats - 1)
    prices = np.arange(1, chances.shape[-1] + 1) / game.stake if game.winner_pays_pick else 0
    return (seats - prices) * wins - (1 - nobody)


def equilibrium(game: SmallestNumber, seats: int) -> Policy:
    return solve_picks(partial(payoffs, game, seats), game.largest_pick(seats))


def measure(game: SmallestNumber, seats: int, policy: Policy) -> Measure:
    return measure_picks(partial(payoffs, game, seats), game.largest_pick(seats), policy)


def solve_picks(worth: Payoffs, largest: int) -> Policy:
    """The equilibrium of a game of picks. `worth` must take many rows of chances at once."""
    identity = np.eye(min(NUMBERS, largest))

    def slopes(chances: Floats) -> Slopes:
        each = worth(np.concatenate([chances, chances + NUDGE * identity]))
        changes = (each[1:] - each[0]).T / NUDGE
        # With one hand a chance is its own total, so any split is true. This one is never singular.
        return Slopes(-np.ones((len(identity), 1, 1)), (changes + identity)[:, None])

    (chances,) = symmetric_equilibrium(
        worth, slopes, (1, len(identity)), good_enough=GOOD_ENOUGH, negligible=NEGLIGIBLE
    )
    return picking(np.trim_zeros(chances, "b"))


def measure_picks(worth: Payoffs, largest: int, policy: Policy) -> Measure:
    # One more number stands for all that no rival picks: none of the others is worth more.
    chances = np.append(policy[""].rows[0], 0)[:largest]
    each = worth(chances)
    value = float(chances @ each)
    return Measure(value, float(each.max()) - value)


def picking(chances: Floats) -> Policy:
    """The policy that picks 1, 2, ... with `chances`."""
    return {"": Node(tuple(range(1, len(chances) + 1)), chances[None])}
