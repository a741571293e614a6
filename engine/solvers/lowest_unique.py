"""Games won by the lowest unique number: exact chances, best response and equilibrium."""

from math import factorial

import numpy as np

from engine.games.smallest_number import SmallestNumber
from engine.solvers.interior_point import symmetric_equilibrium
from engine.solvers.policy import Floats, Measure, Node, Policy

# Three seats have the longest tail. It halves at each number, so this leaves under 1e-6 out.
NUMBERS = 20


def _times(left: Floats, right: Floats) -> Floats:
    """The product of two power series, cut to their length. The last axis holds the terms."""
    terms = np.arange(left.shape[-1])
    shifts = terms[:, None] - terms
    product: Floats = ((right[..., shifts] * (shifts >= 0)) @ left[..., None])[..., 0]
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
    not_unique, taken = anyhow * (powers != 1), anyhow * (powers != 0)
    below, above = np.zeros_like(anyhow), np.zeros_like(anyhow)
    below[..., 0, 0] = above[..., -1, 0] = 1
    for k in range(1, chances.shape[-1]):
        below[..., k, :] = _times(below[..., k - 1, :], not_unique[..., k - 1, :])
        above[..., -k - 1, :] = _times(above[..., -k, :], not_unique[..., -k, :])
    higher = chances[..., ::-1].cumsum(axis=-1)[..., ::-1] - chances
    return all_rivals(below, exponential(higher)), all_rivals(_times(below, taken), above)


def payoffs(game: SmallestNumber, seats: int, chances: Floats) -> Floats:
    """Each pick's payoff in stakes, against rivals who all pick with `chances`."""
    wins, nobody = outcomes(chances, seats - 1)
    return seats * wins - (1 - nobody)


def equilibrium(game: SmallestNumber, seats: int) -> Policy:
    chances = symmetric_equilibrium(lambda mixes: payoffs(game, seats, mixes), 1, NUMBERS)
    used = int(np.flatnonzero(chances[0])[-1]) + 1
    return {"": Node(tuple(range(1, used + 1)), chances[:, :used])}


def measure(game: SmallestNumber, seats: int, policy: Policy) -> Measure:
    # One more number stands for all that no rival picks: they are worth the same.
    chances = np.append(policy[""].rows[0], 0)
    worth = payoffs(game, seats, chances)
    value = float(chances @ worth)
    return Measure(value, float(worth.max()) - value)
