"""What each move in the cave is worth against copies of a fixed bot."""

from engine.games.cave_trail import Point
from engine.solvers.cave.best_response import best_response
from engine.solvers.cave.layers import cavern_of


def answer(seats, policy):
    """The best response's value, and by point the worth of each move to the one hand."""
    gain, worth = best_response(cavern_of(seats), policy.home)
    return gain, {line: worth[None, policy.row(Point.of(line))] for line in policy}
