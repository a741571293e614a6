"""The cave's policies: arrays with a row for each fork, which make a `Node` only when asked."""

from collections.abc import Iterator

import numpy as np

from engine.game import AnyGame
from engine.games.cave_trail import MOVES, Point
from engine.policy import Floats, Measure, Node, Packed, Policy
from engine.solvers.cave.best_response import best_response
from engine.solvers.cave.layers import Cavern, cavern_of, is_asked, packed, unpacked


class Chances(Packed):
    def __init__(self, cavern: Cavern, home: Floats) -> None:
        self.home = home
        """The chance of going home at each of the cavern's forks."""
        forks = packed(cavern.forks)
        asked = np.flatnonzero(is_asked(cavern.forks))
        self._rows = asked[forks[asked].argsort()]
        self._codes = forks[self._rows]

    def row(self, point: Point) -> int:
        """Where a point is among the cavern's forks."""
        code = packed(point)
        at = self._codes.searchsorted(code)
        if at == len(self._codes) or self._codes[at] != code:
            raise KeyError(point.line)
        return int(self._rows[at])

    def __getitem__(self, line: str) -> Node:
        try:
            home = self.home[self.row(Point.of(line))]
        except (TypeError, ValueError):
            raise KeyError(line) from None
        return Node(MOVES, np.array([[1 - home, home]]))

    def __iter__(self) -> Iterator[str]:
        return (Point._make(each.tolist()).line for each in np.column_stack(unpacked(self._codes)))

    def __len__(self) -> int:
        return len(self._codes)


def measure(game: AnyGame, seats: int, policy: Policy) -> Measure:
    """All seats are alike, so a policy that they share is worth 0."""
    cavern = cavern_of(seats)
    if isinstance(policy, Chances):
        return Measure(0, best_response(cavern, policy.home).gain)
    points = map(Point._make, np.column_stack(cavern.forks).tolist())
    home = [policy[point.line].rows[0, 1] if is_asked(point) else 0 for point in points]
    return Measure(0, best_response(cavern, np.array(home)).gain)
