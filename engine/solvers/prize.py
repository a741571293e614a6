"""Smallest number with free entry for a prize, where only the chance of winning counts."""

from functools import partial
from math import exp, log1p

import numpy as np

from engine.games.smallest_number import LARGEST_PICK
from engine.policy import Floats, Measure, Policy
from engine.reading import number_between
from engine.solvers.lowest_unique import measure_picks, outcomes, picking, solve_picks

LARGEST_CROWD = 100_000
LARGEST_EXACT = 25

# The entrants expected on a number. Near the end this squares from one number to the next.
NEGLIGIBLE = 1e-7


def equilibrium(entrants: int) -> Policy:
    """Exact up to `LARGEST_EXACT` entrants. Above, it is the Poisson model's: an approximation."""
    number_between("entrants", entrants, 2, LARGEST_CROWD)
    if entrants == 2:
        return picking(np.ones(1))  # A lone rival can only be undercut, and nothing undercuts 1.
    if entrants <= LARGEST_EXACT:
        return solve_picks(partial(wins, entrants), LARGEST_PICK)
    expected, crowd = [], log1p(entrants)
    while crowd > NEGLIGIBLE:
        expected.append(crowd)
        crowd += log1p(-crowd * exp(-crowd))  # Leaves the next number as likely to win as this.
    return picking(np.array(expected) / sum(expected))


def measure(entrants: int, policy: Policy) -> Measure:
    """In prizes, so the value is one entrant's chance of winning.

    Above `LARGEST_EXACT` entrants it is measured within the Poisson model, not on the real game.
    """
    number_between("entrants", entrants, 2, LARGEST_CROWD)
    return measure_picks(partial(wins, entrants), LARGEST_PICK, policy)


def wins(entrants: int, chances: Floats) -> Floats:
    """Each pick's chance of winning, against rivals who all pick with `chances`."""
    if entrants <= LARGEST_EXACT:
        return outcomes(chances, entrants - 1)[0]
    # With a Poisson number of rivals, `entrants` on average, the numbers fill independently.
    expected = entrants * chances
    empty = np.exp(-expected)
    not_unique = 1 - expected * empty
    winning: Floats = not_unique.cumprod(axis=-1) / not_unique * empty
    return winning
