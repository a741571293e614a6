"""Plain ways to play the cave, and the equilibrium together with the answer to each."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.game import AnyGame
from engine.phrases import phrase
from engine.policy import Floats
from engine.solvers.cave.best_response import best_response
from engine.solvers.cave.equilibrium import equilibrium
from engine.solvers.cave.layers import Cavern, Columns, cavern_of, is_asked
from engine.solvers.cave.policies import Chances


class Style(NamedTuple):
    goes_home: Callable[[Columns], Any]
    """Of one point, or of many at once."""
    habit: str

    def chances(self, cavern: Cavern) -> Floats:
        forks = cavern.forks
        return np.where(is_asked(forks) & self.goes_home(forks), 1.0, 0.0)


def _with_gems(gems: int) -> Style:
    habit = phrase("You go home once your hand and the floor come to about {gems} gems.", gems=gems)
    return Style(lambda point: point.carried + point.floor >= gems, habit)


TIMID = Style(lambda point: point.dangers >= 1, phrase("You go home at the first danger."))
RECKLESS = Style(lambda point: point.dangers >= 3, phrase("You stay until all three dangers show."))
STYLES = (
    Style(lambda point: point.dangers >= 0, phrase("You go home at the first treasure.")),
    TIMID,
    Style(lambda point: point.dangers >= 2, phrase("You go home when two dangers show.")),
    RECKLESS,
    Style(lambda point: point.inside == 0, phrase("You never go home.")),
    *map(_with_gems, (6, 10, 16)),
)


class Solution(Chances):
    """The equilibrium. What the coach and the shark need is too slow to work out at a move."""

    def __init__(self, game: AnyGame, seats: int) -> None:
        cavern = cavern_of(seats)
        home, self.gems = equilibrium(cavern)
        super().__init__(cavern, home)
        self.worth = best_response(cavern, home).worth
        """Forks by moves, against the equilibrium."""
        self.urges = np.empty((len(home), 1 + len(STYLES)), np.float32)
        """Forks by rivals, the equilibrium and then each style: what going home gains."""
        self.urges[:, 0] = self.worth[:, 1] - self.worth[:, 0]
        for column, style in enumerate(STYLES, 1):
            worth = best_response(cavern, style.chances(cavern)).worth
            self.urges[:, column] = worth[:, 1] - worth[:, 0]
