"""Split or steal: the chance of stealing at which both choices are worth the same."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np

from engine.game import Result
from engine.games.split_or_steal import CHOICE, MOVES, POINTS, SPLIT, STEAL, Bargain, SplitOrSteal
from engine.policy import Floats, Measure, Node, Policy


def equilibrium(game: SplitOrSteal, seats: int) -> Policy:
    """A promise is drawn like a choice, but apart from it, so it says nothing."""
    low, high = 0.0, 0.75  # All stealing is a root too, and this leaves it out.
    for _ in range(60):
        chance = (low + high) / 2
        thief_breaks_even = seats * (1 - chance) ** (seats - 1) + chance ** (seats - 1) >= 1
        low, high = (chance, high) if thief_breaks_even else (low, chance)
    return dict.fromkeys(POINTS, Node(MOVES, np.array([[1 - chance, chance]])))


def steal_chance(policy: Policy) -> float:
    node = policy[CHOICE]
    return float(node.rows[0, node.actions.index(STEAL)]) if STEAL in node.actions else 0


def measure(game: SplitOrSteal, seats: int, policy: Policy) -> Measure:
    """No policy can heed a promise, so a best response is the better of the two choices."""
    chance = steal_chance(policy)
    each = worth([chance] * (seats - 1))
    value = float(each @ [1 - chance, chance])
    return Measure(value, float(each.max()) - value)


def worth(rivals: Sequence[float]) -> Floats:
    """What splitting and stealing expect, in stakes, from each rival's chance of stealing."""
    thieves = np.ones(1)
    for chance in rivals:
        thieves = np.convolve(thieves, (1 - chance, chance))
    return thieves @ payoffs(len(rivals) + 1)


@cache
def payoffs(seats: int) -> Floats:
    """From the rules, in stakes: by how many rivals steal, and then by one's own choice."""
    game, table = SplitOrSteal(stake=1), np.zeros((seats, len(MOVES)))
    for thieves, own in np.ndindex(table.shape):
        choices = (MOVES[own], *[STEAL] * thieves, *[SPLIT] * (seats - 1 - thieves))
        result = game.next_step(Bargain(seats, 0, choices, choices))
        assert isinstance(result, Result)
        # Odd chips go by lot, so all who choose alike expect the same.
        alike = [seat for seat in range(seats) if choices[seat] == choices[0]]
        table[thieves, own] = fmean(result.payoffs[seat] for seat in alike)
    return table
