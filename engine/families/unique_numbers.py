"""Fixed styles for the games won by the lowest unique number."""

import numpy as np

from engine.policy import Policy
from engine.solvers.lowest_unique import picking

# Even the patient picker would count this far under once in 100 million hands.
LONGEST_COUNT = 40
# An even draw from a million numbers would never matter to anyone.
LARGEST_RANDOM_PICK = 10


def geometric(stop: float, largest: int) -> Policy:
    """Counts up from 1, and stops at each number with the chance `stop`."""
    chances = (1 - stop) ** np.arange(min(largest, LONGEST_COUNT), dtype=np.float64)
    chances[:-1] *= stop  # The last number takes all that is left.
    return picking(chances)


def uniform(largest: int) -> Policy:
    numbers = min(largest, LARGEST_RANDOM_PICK)
    return picking(np.full(numbers, 1 / numbers))
