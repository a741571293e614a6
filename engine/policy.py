"""What a solver returns: a mix of moves for each point of a game and each hand."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.game import Move

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

# Running totals make a draw several times quicker, but double the memory of a node.
MOST_ROWS_KEPT = 1_000
MOST_TOTALS_KEPT = 250_000


@dataclass(frozen=True, eq=False)
class Node:
    actions: tuple[Move, ...]
    rows: Floats
    """One distribution over `actions` for each equal range of the mover's hand, lowest first."""

    def mix(self, hand: int | None, hand_values: int) -> Floats:
        row: Floats = self.rows[(hand or 0) * len(self.rows) // hand_values]
        return row

    def draw(self, hand: int | None, hand_values: int, fraction: float) -> Move:
        """The move that a uniform `fraction` lands on."""
        if totals := self._running_totals:
            running = totals[(hand or 0) * len(totals) // hand_values]
            return self.actions[bisect_right(running, fraction * running[-1])]
        summed = self.mix(hand, hand_values).cumsum()
        return self.actions[int(summed.searchsorted(fraction * summed[-1], side="right"))]

    @cached_property
    def _running_totals(self) -> Sequence[Sequence[float]]:
        if len(self.rows) > MOST_ROWS_KEPT or self.rows.size > MOST_TOTALS_KEPT:
            return ()
        return [array("d", row.tobytes()) for row in self.rows.cumsum(axis=1, dtype=np.float64)]


Policy = Mapping[str, Node]
"""Keyed by `View.line`."""


class Packed(Mapping[str, Node]):
    """A policy with too many points to keep a node for each. Its attributes are arrays instead."""


def bytes_in(policy: Policy) -> int:
    if isinstance(policy, Packed):
        return sum(each.nbytes for each in vars(policy).values() if isinstance(each, np.ndarray))
    return sum(node.rows.nbytes for node in policy.values())


class Measure(NamedTuple):
    """In the game's unit, for each hand."""

    value: float
    """The first seat's."""
    exploitability: float
    """The most that one seat gains by switching to its best response."""


class Solver(NamedTuple):
    """Each takes the game and the number of seats first."""

    equilibrium: Callable[[Any, int], Policy]
    measure: Callable[[Any, int, Policy], Measure]
