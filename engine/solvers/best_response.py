"""What each move of a turn-based game is worth to each hand, and so the best response."""

from typing import Any

import numpy as np

from engine.game import TurnBased
from engine.policy import Floats, Measure, Policy
from engine.solvers.tree import Leaf, Point, hand_chances, public_tree


def mixes_at(policy: Policy, point: Point, hands: int) -> Floats:
    """Hands by the point's moves. A policy leaves out points that offer no choice."""
    if len(point.after) == 1:
        return np.ones((hands, 1))
    node = policy[point.line]
    rows = node.rows[:, [node.actions.index(move) for move in point.after]]
    return rows.repeat(hands // len(rows), axis=0)


def evaluate(
    root: Point, chances: Floats, seat: int, rival: Policy, own: Policy | None = None
) -> tuple[float, dict[str, Floats]]:
    """A seat's value playing `own`, or its best response without one; and each move's worth.

    Worths are hands by moves, for each point where the seat moves and the rival can bring it.
    """
    hands, worths = chances.shape[1], {}

    def walk(point: Point | Leaf, reach: Floats) -> Floats:
        if isinstance(point, Leaf):
            return point.seen_from(seat).worth(reach)
        if point.fresh and seat == 1:
            reach = chances[0] * reach.sum()
        children = point.after.values()
        if point.mover == seat:
            by_move = np.stack([walk(child, reach) for child in children], axis=1)
            if reach.any():
                worths[point.line] = by_move / reach.sum()
            if own is None:
                worth: Floats = by_move.max(axis=1)
            else:
                worth = (by_move * mixes_at(own, point, hands)).sum(axis=1)
        else:
            shares = mixes_at(rival, point, hands).T
            worth = np.sum(
                [walk(c, reach * s) for c, s in zip(children, shares, strict=True)], axis=0
            )
        return np.full(hands, chances[0] @ worth) if point.fresh and seat == 0 else worth

    return float(chances[seat] @ walk(root, chances[1 - seat])), worths


def gap(root: Point, chances: Floats, policy: Policy) -> float:
    """What the two seats' best responses gain, added together."""
    return sum(evaluate(root, chances, seat, policy)[0] for seat in (0, 1))


def measure(game: TurnBased[Any], seats: int, policy: Policy) -> Measure:
    root, chances = public_tree(game), hand_chances(game, game.hand_values)
    value = evaluate(root, chances, 0, policy, policy)[0]
    first, second = (evaluate(root, chances, seat, policy)[0] for seat in (0, 1))
    return Measure(value, max(first - value, second + value))
