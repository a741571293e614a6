"""What each move is worth against modelled players, and so the best response to them."""

from collections.abc import Sequence
from itertools import combinations
from math import factorial

import numpy as np

from engine.modelling.layout import Layout
from engine.policy import Floats, Node, Policy
from engine.solvers.best_response import evaluate

# Telling rivals apart doubles the work with each one. Beyond this many, their average stands in.
MOST_TOLD_APART = 3


def best_response(layout: Layout, mover: int, rivals: Sequence[Policy]) -> dict[str, Node]:
    """One move for each range, at each of the mover's spots that the rivals can bring about."""
    if layout.root:
        worths = evaluate(layout.root, layout.chances, mover, rivals[0])[1]
    else:
        worths = {"": worth_against_each(layout, [rival[""].rows for rival in rivals])}
    return {
        line: Node(layout.spots[line].moves, _only_the_best(worth))
        for line, worth in worths.items()
        if line in layout.spots
    }


def worth_against_each(
    layout: Layout, rivals: Sequence[Floats], most_told_apart: int = MOST_TOLD_APART
) -> Floats:
    """Ranges by moves, against rivals who play differently. A payoff is linear in each one's play.

    So the polarisation identity gives it exactly from tables whose rivals all play alike.
    """
    count = len(rivals)
    if count > most_told_apart:
        alike: Floats = layout.worth(np.mean(rivals, axis=0)[None])[0]
        return alike
    teams = [team for size in range(1, count + 1) for team in combinations(rivals, size)]
    weights = [(-1) ** (count - len(team)) * len(team) ** count for team in teams]
    averages = [sum(team[1:], team[0]) / len(team) for team in teams]
    worths = layout.worth(np.array(averages))
    worth: Floats = np.einsum("i,ijk->jk", weights, worths) / factorial(count)
    return worth


def _only_the_best(worth: Floats) -> Floats:
    rows = np.zeros_like(worth)
    rows[np.arange(len(worth)), worth.argmax(axis=1)] = 1
    return rows
