"""What families share in weighing a rival's plans against the play that the coach has seen."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from engine.game import Move
from engine.policy import Floats, Node
from engine.solvers.interior_point import NUDGE


def favourite(made: Sequence[Move]) -> Move:
    return Counter(made).most_common(1)[0][0]


def filled(seen: Node | None, moves: Sequence[Move], usual: Floats) -> tuple[Floats, Floats]:
    """A player's mixes in the shape of `usual`, which stands in for unknown hands; and 1 for those.

    A move that is not among `moves` counts as the last.
    """
    rows, columns = np.zeros_like(usual), {move: column for column, move in enumerate(moves)}
    if seen:
        for move, shares in zip(seen.actions, seen.rows.T, strict=True):
            rows[:, columns.get(move, -1)] += shares.repeat(len(usual) // len(shares))
    unknown = 1 - rows.sum(axis=1)
    return rows + unknown[:, None] * usual, unknown


def against_one(
    worth: Callable[[Floats], Floats], seats: int, player: Floats, usual: Floats
) -> Floats:
    """Ranges by moves and then the `usual` mix, where one rival is `player` and the rest usual.

    `worth` is for rivals who all play alike. A payoff is linear in each one's play, so nudging
    them all toward the player shows what one of them changes.
    """
    before = worth(usual)
    change = (worth(usual + NUDGE * (player - usual)) - before) / NUDGE
    by_move = before + change / (seats - 1)
    return np.column_stack([by_move, (by_move * usual).sum(axis=1)])
