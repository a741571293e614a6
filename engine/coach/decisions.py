"""Sets each decision of a finished hand beside what else the player could have done."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.family import NoSolver, family_of
from engine.game import AnyGame, Move, Step, View
from engine.policy import Floats, Policy

# In units. At any one hand a policy is only about this exact, so a smaller loss counts as a tie.
TIE = 0.02


class Side(NamedTuple):
    """One player's side of a finished hand."""

    turns: tuple[tuple[View, Move], ...]
    """What they saw each time that they were asked, and what they did."""
    end: View
    payoff: int


class Decision(NamedTuple):
    view: View
    made: Move
    moves: tuple[Move, ...]
    mix: Floats
    """How often the policy makes each move here."""
    worth: Floats
    """What each move expects, in units, against rivals who play the policy."""

    @property
    def shortfall(self) -> float:
        """What the move expects less than the best one."""
        return float(self.worth.max() - self.worth[self.moves.index(self.made)])

    @property
    def loss(self) -> float:
        """The shortfall, or exactly 0 for a tie."""
        return self.shortfall if self.shortfall > TIE else 0

    @property
    def ties(self) -> list[Move]:
        """The best moves, the policy's favourite first."""
        best = np.flatnonzero(self.worth >= self.worth.max() - TIE)
        return [self.moves[index] for index in sorted(best, key=lambda index: -self.mix[index])]


def side_of(game: AnyGame, states: Sequence[object], moves: Sequence[Move], seat: int) -> Side:
    """From each state of a finished hand, and one seat's moves in order."""
    *steps, result = map(game.next_step, states)
    assert not isinstance(result, Step)
    asked = [
        game.view(state, seat)
        for state, step in zip(states, steps, strict=False)
        if isinstance(step, Step) and seat in step.asks
    ]
    turns = tuple(zip(asked, moves, strict=True))
    return Side(turns, game.view(states[-1], seat), result.payoffs[seat])


class Judge:
    """Weighs moves against rivals who all play one policy."""

    def __init__(self, game: AnyGame, seats: int, policy: Policy) -> None:
        family = family_of(game)
        if family.move_values is None:
            raise NoSolver(game)
        self._policy, self._values = policy, family.move_values(seats, policy)

    def decisions(self, side: Side) -> Iterator[Decision]:
        for view, made in side.turns:
            if view.line in self._policy and (values := self._values(view, made)):
                yield Decision(view, made if made in values.moves else values.moves[-1], *values)
