"""Equilibria and best responses, by game."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.game import AnyGame
from engine.games.sealed_poker import SealedPoker
from engine.games.smallest_number import SmallestNumber
from engine.solvers import lowest_unique, sealed_bets, water_filling
from engine.solvers.policy import Measure, Policy


class Solver(NamedTuple):
    equilibrium: Callable[[Any, int], Policy]
    measure: Callable[[Any, int, Policy], Measure]


SOLVERS: dict[type[AnyGame], Solver] = {
    SealedPoker: Solver(water_filling.equilibrium, sealed_bets.measure),
    SmallestNumber: Solver(lowest_unique.equilibrium, lowest_unique.measure),
}


def solve(game: AnyGame, seats: int) -> Policy:
    """The policy that `nash` plays."""
    return SOLVERS[type(game)].equilibrium(game, game.check_seats(seats))


def measure(game: AnyGame, seats: int, policy: Policy) -> Measure:
    """A policy's value and exploitability, by a best response on the game as it is dealt."""
    return SOLVERS[type(game)].measure(game, seats, policy)
