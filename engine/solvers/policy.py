"""What a solver returns: a mix of moves for each point of a game and each hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.game import Move

Floats = NDArray[np.float64]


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
        running = self.mix(hand, hand_values).cumsum()
        return self.actions[int(running.searchsorted(fraction * running[-1], side="right"))]


Policy = Mapping[str, Node]
"""Keyed by `View.line`."""


class Measure(NamedTuple):
    """In the game's unit, for each hand."""

    value: float
    """The first seat's."""
    exploitability: float
    """The most that one seat gains by switching to its best response."""
